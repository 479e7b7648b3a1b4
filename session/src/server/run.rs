//! Runs jobs, and keeps what a run leaves on the device for Play's next step.

use std::sync::Mutex;

use futures_channel::{mpsc, oneshot};
use ptxplay_launch::{Job, MemoryFiles, Outcome, RunError, Runner};
use ptxplay_runtime::{Control, Engine, Error, ErrorKind, Options};

use super::jobs::DefinedJob;
use crate::platform::{Tasks, lock};
use crate::protocol::{self, Buffers, Run, RunId, RunKind, RunResult, TestCase};

type Ran = Result<Outcome, RunError>;

/// The run whose result the client has, and any later one that it may be about to get.
#[derive(Default)]
pub(super) struct Runs(Mutex<Vec<KeptRun>>);

struct KeptRun {
    id: RunId,
    outcome: Outcome,
    /// The device that still holds the outcome, until another run has begun.
    loaded: Option<Loaded>,
}

/// An execution on a task of its own, since it cannot move between threads. Dropping this frees
/// its memory.
struct Loaded {
    options: Options,
    steps: mpsc::UnboundedSender<(Job, Control, oneshot::Sender<Ran>)>,
}

impl Loaded {
    /// Loads `job` and runs it. `None` if that panicked.
    async fn start(
        (runner, tasks): (&Runner, &Tasks),
        job: Job,
        options: &Options,
        control: &Control,
    ) -> Option<(Self, Ran)> {
        let (steps, mut orders) = mpsc::unbounded();
        let loaded = Self { options: options.clone(), steps };
        let (runner, options, control) = (runner.clone(), options.clone(), control.clone());
        let (first, ran) = oneshot::channel();
        tasks.spawn(async move || {
            let mut execution = match runner.load(job, &options) {
                Ok(execution) => execution,
                Err(error) => return drop(first.send(Err(error.into()))),
            };
            _ = first.send(execution.run(&control).await);
            while let Ok((job, control, reply)) = orders.recv().await {
                _ = reply.send(execution.step(&job, &control).await);
            }
        });
        Some((loaded, ran.await.ok()?))
    }

    async fn step(self, job: Job, control: &Control) -> Option<(Self, Ran)> {
        let (reply, ran) = oneshot::channel();
        self.steps.unbounded_send((job, control.clone(), reply)).ok()?;
        Some((self, ran.await.ok()?))
    }
}

impl Runs {
    /// Forgets every run but `last`, and gives that. Whatever runs next, and however it ends, the
    /// device no longer holds this outcome.
    fn take(&self, last: Option<RunId>) -> Option<(Outcome, Option<Loaded>)> {
        let mut kept = lock(&self.0);
        kept.retain(|run| Some(run.id) == last);
        kept.first_mut().map(|run| (run.outcome.clone(), run.loaded.take()))
    }

    /// `None` if it was cancelled, or panicked.
    pub async fn run(
        &self,
        (runner, tasks): (&Runner, &Tasks),
        defined: &DefinedJob,
        call: &Run,
        control: &Control,
    ) -> Option<RunResult> {
        let options = &defined.source.options;
        let last = self.take(call.last).filter(|_| call.kind == RunKind::Step);
        let mut result = RunResult {
            continued: last.is_some(),
            outcome: None,
            failure: None,
            differences: None,
        };
        let job = match if call.kind == RunKind::SetUp { set_up(defined) } else { defined.job() } {
            Ok(job) => job,
            Err(error) => return Some(RunResult { failure: Some(error.into()), ..result }),
        };
        let before = last.as_ref().map_or_else(|| job.buffers(), |it| it.0.buffers.clone());
        let (loaded, ran) = match last {
            Some((_, Some(loaded))) if loaded.options == *options => {
                loaded.step(job, control).await?
            }
            Some((outcome, _)) => {
                Loaded::start((runner, tasks), job.continued(&outcome), options, control).await?
            }
            None if call.kind == RunKind::Compare => {
                let on = |engine| {
                    let mut options = options.clone();
                    options.engine = engine;
                    options
                };
                let (loaded, mut ran) =
                    Loaded::start((runner, tasks), job.clone(), &on(Engine::Gpu), control).await?;
                if let Ok(gpu) = &ran {
                    match runner.run(job.clone(), &on(Engine::Sim), control).await {
                        Ok(simulated) => {
                            let differences = job.compare(gpu, &simulated).into_iter();
                            result.differences =
                                Some(differences.map(|it| it.to_string()).collect());
                        }
                        Err(error) => ran = Err(error),
                    }
                }
                (loaded, ran)
            }
            None => Loaded::start((runner, tasks), job, options, control).await?,
        };
        match ran {
            Ok(outcome) => {
                result.outcome = Some(changes(&outcome, &before));
                lock(&self.0).push(KeptRun { id: call.id, outcome, loaded: Some(loaded) });
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return None,
            Err(error) => {
                result.outcome = error.outcome().map(|outcome| changes(outcome, &before));
                result.failure = Some((&*error).into());
            }
        }
        Some(result)
    }
}

pub(super) async fn test_case(
    runner: &Runner,
    call: &TestCase,
    control: &Control,
) -> Result<protocol::Outcome, Error> {
    let job = Job::from_toml(&call.name, &call.text, &MemoryFiles::default())?;
    let outcome = runner.run(job, &call.options, control).await?;
    Ok(protocol::Outcome { buffers: Vec::new(), ..(&outcome).into() })
}

/// The job with only the launches that run once, before the first step, and nothing expected.
fn set_up(defined: &DefinedJob) -> Result<Job, Error> {
    let Some(mut file) = defined.file().cloned() else { return defined.job() };
    file.launches.retain(|launch| launch.once);
    (file.expect, file.sliders) = Default::default();
    Job::with_program(&file, defined.program()?, &MemoryFiles::default())
}

/// `outcome` without the buffers that are as they were `before`, which the client has.
fn changes(outcome: &Outcome, before: &Buffers) -> protocol::Outcome {
    let mut changes = protocol::Outcome::from(outcome);
    let mut before = before.iter();
    changes.buffers.retain(|(name, array)| {
        before.next().is_none_or(|(old_name, old)| {
            name != old_name || !(array.shares_bytes(old) || array == old)
        })
    });
    changes
}
