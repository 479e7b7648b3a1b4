//! Chooses an engine, keeps devices open, and turns what an engine gives into an outcome.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use ptxplay_ptx::limits;
use ptxplay_source::wording::size;
use ptxplay_translator::Target;

use crate::engine::Ending;
use crate::engine::gpu::Gpu;
use crate::job::Plan;
use crate::{Job, Outcome, RunError, engine, fault};
use ptxplay_runtime::platform::Shared;
use ptxplay_runtime::{Control, Engine, Error, ErrorKind, Limits, Message, Options, Result};

/// Runs jobs. It opens a device when one is first needed, and again if that is lost. Clones share
/// devices and compiled kernels, and natively may run on several threads at once.
#[derive(Clone, Default)]
pub struct Runner {
    gpus: Shared<Mutex<HashMap<Limits, Result<Shared<Gpu>>>>>,
}

/// An open GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// The adapter, its API and its driver.
    pub name: String,
    /// Whether the adapter computes on the CPU.
    pub is_software: bool,
    /// Its limits and features, and what a probe found of its behaviour.
    pub target: Target,
}

impl Runner {
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `job`. In a browser it gives way to the page between slices; natively it blocks.
    ///
    /// # Errors
    /// A fault, or why the engine could not run the job. A result that differs from the expected
    /// one is no error: see [`Outcome::mismatches`].
    pub async fn run(
        &self,
        job: Job,
        options: &Options,
        control: &Control,
    ) -> Result<Outcome, RunError> {
        let (plan, judged) = (job.plan.clone(), !job.continued);
        let mut fallback = None;
        let ending = match options.engine {
            Engine::Sim => engine::sim::run(job, options, control).await?,
            #[cfg(not(target_arch = "wasm32"))]
            Engine::Cuda => engine::cuda::run(job, control)?,
            #[cfg(target_arch = "wasm32")]
            Engine::Cuda => {
                return Err(Error::plain(ErrorKind::Unavailable, "a page cannot reach CUDA").into());
            }
            Engine::Gpu | Engine::Auto => match self.run_on_gpu(job, options, control).await {
                Ok(ending) => ending,
                Err((error, Some(job))) if options.engine == Engine::Auto => {
                    fallback = Some(error.summary());
                    engine::sim::run(job, options, control).await?
                }
                Err((error, _)) => return Err(error.into()),
            },
        };
        conclude(&plan, ending, fallback, judged, options)
    }

    /// Opens the GPU, if it is not open yet.
    ///
    /// # Errors
    /// If there is no adapter, or it gives no device.
    pub async fn device(&self, limits: Limits) -> Result<Device> {
        Ok(self.gpu(limits).await?.info.clone())
    }

    /// An error comes with the job, still unchanged, if the simulator might do better.
    async fn run_on_gpu(
        &self,
        mut job: Job,
        options: &Options,
        control: &Control,
    ) -> Result<Ending, (Error, Option<Job>)> {
        let gpu = match self.gpu(options.limits).await {
            Ok(gpu) => gpu,
            Err(error) => return Err((error, Some(job))),
        };
        let launched = match gpu.launch(&job, options, control).await {
            Ok(launched) => launched,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err((error, None)),
            Err(error) => return Err((error, Some(job))),
        };
        if let Some((step, fault)) = launched.fault().filter(|_| launched.fault_is_the_gpus())
            && options.engine == Engine::Auto
        {
            let message =
                fault::describe(&job.plan, &job.steps()[*step], fault, &job.memory, options);
            return Err((message.into(), Some(job)));
        }
        let memory = std::mem::take(&mut job.memory);
        launched.finish(&job.plan, memory).await.map_err(|error| (error, None))
    }

    pub(crate) async fn gpu(&self, limits: Limits) -> Result<Shared<Gpu>> {
        if let Some(gpu) = self.known_gpu(limits) {
            return gpu;
        }
        let opened = Gpu::open(limits).await.map(Shared::new);
        self.known_gpu(limits).unwrap_or_else(|| {
            // An adapter may be missing just after a loss, so only a first failure is kept.
            if opened.is_ok() || !self.gpus().contains_key(&limits) {
                self.gpus().insert(limits, opened.clone());
            }
            opened
        })
    }

    /// The device that is open and not lost, or why none could be opened.
    pub(crate) fn known_gpu(&self, limits: Limits) -> Option<Result<Shared<Gpu>>> {
        self.gpus().get(&limits).filter(|gpu| !gpu.as_ref().is_ok_and(|gpu| gpu.is_lost())).cloned()
    }

    fn gpus(&self) -> MutexGuard<'_, HashMap<Limits, Result<Shared<Gpu>>>> {
        self.gpus.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn conclude(
    plan: &Plan,
    ending: Ending,
    fallback: Option<String>,
    judged: bool,
    options: &Options,
) -> Result<Outcome, RunError> {
    let Ending { engine, device, memory, printed, kernel_time, notes: own, shaders, fault } =
        ending;
    let mut notes = plan.notes.clone();
    for note in own {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    if printed.overflowed {
        let limit = size(limits::PRINTED_BYTES as u64);
        notes
            .push(Message::note(format!("`printf` passed its limit of {limit}; the rest is lost")));
    }
    let mut outcome = Outcome {
        buffers: plan.arrays(&memory),
        printed: printed.text.lines().map(str::to_owned).collect(),
        kernel_time,
        notes,
        engine,
        device,
        fallback,
        shaders,
        mismatches: Vec::new(),
        expectations: 0,
        expected_buffers: Vec::new(),
        memory,
    };
    if let Some((step, fault)) = fault {
        let message = fault::describe(plan, &plan.steps[step], &fault, &outcome.memory, options);
        let expected =
            plan.expectations.fault.as_deref() == Some(ptxplay_runtime::fault_name(&fault.kind));
        return Err(RunError::faulted(Error::faulted(fault, message), outcome, expected));
    }
    if judged {
        plan.expectations.judge(&mut outcome);
    }
    Ok(outcome)
}
