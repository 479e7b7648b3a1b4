//! One answer on one input.

use ptxplay_ptx::FaultKind;
use ptxplay_simulator::{AccessKind, Checker, Profiler, Timeline, Tracer, Visit};

use super::Problem;
use super::measures::Profile;
use crate::{Array, Exercise, Finding, Input, Job, LaunchFile, MemoryFiles, Mismatch, limits};
use ptxplay_runtime::platform::Yielder;
use ptxplay_runtime::{Control, Error, Options, Place, Program, Result};

const KEEP_THE_HEAD: &str = "keep the kernel's name and parameters as the starter has them";

#[derive(Default)]
pub(super) struct Trial {
    /// Why the input fails, if it does.
    pub problem: Option<Problem>,
    /// The checker's, each with its kind.
    pub findings: Vec<(&'static str, Problem)>,
    /// Only of a run that reached its end.
    pub profile: Option<Profile>,
}

/// Runs the simulator's tools in slices, up to the budget.
pub(super) struct ToolDriver<'a> {
    control: &'a Control,
    steps: u64,
    inputs: usize,
    /// The index of the input under way.
    pub input: usize,
    yielder: Yielder,
}

impl<'a> ToolDriver<'a> {
    pub fn new(exercise: &Exercise, control: &'a Control) -> Self {
        let steps = exercise.rules.steps.unwrap_or(limits::DEFAULT_MARKING_STEPS);
        Self { control, steps, inputs: exercise.inputs.len(), input: 0, yielder: Yielder::new() }
    }

    /// Whether `run` came to its end.
    async fn drive(&mut self, run: &mut dyn FnMut(u64) -> bool) -> Result<bool> {
        const SLICE: u64 = 1000;
        let mut left = self.steps;
        while left > 0 {
            self.control.report(self.input as f32 / self.inputs as f32)?;
            self.yielder.yield_if_due().await;
            if run(left.min(SLICE)) {
                return Ok(true);
            }
            left = left.saturating_sub(SLICE);
        }
        Ok(false)
    }

    /// Runs `timeline` as far as it goes, and says why that was not to its end.
    pub async fn profile(
        &mut self,
        job: &Job,
        timeline: Timeline,
    ) -> Result<(Profiler, Option<Problem>)> {
        let mut profiler = Profiler::new(timeline);
        let has_ended = self.drive(&mut |steps| profiler.run(steps)).await?;
        let timeline = profiler.timeline();
        let is_endless = timeline.fault().is_some_and(|fault| fault.kind == FaultKind::Runaway);
        let problem = if is_endless || !has_ended {
            let text = match is_endless {
                true => "a loop never ends".to_owned(),
                false => format!("it had not ended after {} steps", self.steps),
            };
            let advice =
                "check that the loop's variable changes, and that its condition turns false";
            let line = Profile::new(job, &profiler).busiest_branch();
            Some(Problem { line, ..Problem::new(text).advising(advice) })
        } else {
            job.fault_on(timeline, &Options::default()).map(|message| {
                // The rest of the help is for those who may change the launch.
                let advice = match timeline.fault().map(|fault| &fault.kind) {
                    Some(FaultKind::OutOfBounds(_)) => {
                        Some("check the index, and that threads with no element touch nothing")
                    }
                    _ => message.help.as_deref().and_then(|help| help.lines().last()),
                };
                Problem { advice: advice.map(str::to_owned), ..Problem::of(&message) }
            })
        };
        Ok((profiler, problem))
    }
}

/// # Errors
/// Why `program` cannot be launched so.
pub(super) fn prepare(input: &Input, program: &Program) -> Result<(Job, Timeline)> {
    let mut file = LaunchFile::default();
    input.put_in(&mut file);
    let job = Job::with_program(&file, program.clone(), &MemoryFiles::default())?;
    let timeline = job.timeline(&Options::default())?;
    Ok((job, timeline))
}

pub(super) fn printed(timeline: &Timeline) -> Vec<String> {
    timeline.printed().lines().map(str::to_owned).collect()
}

impl Trial {
    pub async fn run(
        input: &Input,
        program: &Program,
        driver: &mut ToolDriver<'_>,
    ) -> Result<Self> {
        let (job, start) = match prepare(input, program) {
            Ok(prepared) => prepared,
            Err(error) => return Ok(Self { problem: Some(misfit(&error)), ..Self::default() }),
        };
        // The profiler is much the quicker, so it is the one to meet an endless loop.
        let (profiler, problem) = driver.profile(&job, start.clone()).await?;
        if problem.is_some() {
            return Ok(Self { problem, ..Self::default() });
        }
        let mut checker = Checker::new(start.clone());
        driver.drive(&mut |steps| checker.run(steps)).await?;
        let report = job.report(&checker, &Options::default());
        let findings = report.findings.iter().map(|it| (it.kind, finding(it))).collect();

        let end = profiler.timeline();
        let buffers = job.buffers_on(end);
        let mismatch = job.plan.expectations.first_mismatch(&buffers, &printed(end));
        let problem = match (mismatch, report.gap) {
            (Some(mismatch), _) if report.findings.iter().any(|it| it.kind == "race") => {
                let problem = explain(&job, start, &buffers, &mismatch, driver).await?;
                Some(problem.advising("mend the race first: it makes the result differ by device"))
            }
            (Some(mismatch), _) => Some(explain(&job, start, &buffers, &mismatch, driver).await?),
            (None, gap) => gap.map(|gap| Problem::new(gap.text)),
        };
        Ok(Self { problem, findings, profile: Some(Profile::new(&job, &profiler)) })
    }
}

/// Why the answer does not fit the input's launches.
fn misfit(error: &Error) -> Problem {
    let Some(message) = error.messages().first() else { return Problem::default() };
    let problem = Problem::of(message);
    let Place::Key(key) = &message.place else { return problem };
    match Vec::from_iter(key.split('.'))[..] {
        ["launches", _, "kernel" | "args"] => problem.advising(KEEP_THE_HEAD),
        ["launches", _, "args", index] if let Ok(index) = index.parse::<usize>() => {
            let text = format!("parameter {} is not the starter's: {}", index + 1, problem.text);
            Problem::new(text).advising(KEEP_THE_HEAD)
        }
        _ => problem,
    }
}

fn finding(finding: &Finding) -> Problem {
    let problem = Problem::of(&finding.message).advising(&finding.advice);
    // The rule's title names the kind.
    let text = problem.text.split_once(": ").map_or(&*problem.text, |(_, rest)| rest).to_owned();
    Problem { text, ..problem }
}

/// Names the first wrong element, and finds the line that last wrote it.
async fn explain(
    job: &Job,
    start: Timeline,
    buffers: &[(String, Array)],
    mismatch: &Mismatch,
    driver: &mut ToolDriver<'_>,
) -> Result<Problem> {
    let element = mismatch.buffer.as_deref().zip(mismatch.index).and_then(|(name, index)| {
        let (_, got) = buffers.iter().find(|(known, _)| known == name)?;
        let want = job.plan.expectations.wanted(name)?;
        Some((name, index, got, want, job.element(name, index as u64)?))
    });
    let Some((name, index, got, want, subject)) = element else {
        return Ok(Problem::new(mismatch.to_string()));
    };
    let mut tracer = Tracer::new(start, subject);
    driver.drive(&mut |steps| tracer.run(steps)).await?;
    let writer = tracer.touches().iter().rfind(|touch| touch.kind != AccessKind::Read);
    let is_whole = tracer.count() == tracer.touches().len() as u64;

    let place = match *got.shape() {
        [_, width] => format!(" (row {}, column {})", index as u64 / width, index as u64 % width),
        _ => String::new(),
    };
    let (value, wanted) = (got.text(index), want.text(index));
    let mut text = format!("`{name}[{index}]`{place} is {value}, and should be {wanted}");
    if got.len() > 1 {
        let verb = if mismatch.count == 1 { "is" } else { "are" };
        text += &format!("; {} of {} elements {verb} wrong", mismatch.count, got.len());
    }
    let visit = writer.map(|touch| touch.visit);
    let advice = is_whole.then(|| match visit {
        Some(Visit { thread: [x, y, z], block: [a, b, c], .. }) => {
            format!("thread ({x}, {y}, {z}) of block ({a}, {b}, {c}) wrote it last")
        }
        None => "no thread wrote it".to_owned(),
    });
    let line = visit.filter(|_| is_whole).and_then(|it| job.program().cuda_line(it.site.span));
    Ok(Problem { text, advice, line, input: None })
}
