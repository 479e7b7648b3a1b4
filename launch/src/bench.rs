//! Kernel times on an engine and on CUDA, side by side.

use std::time::{Duration, Instant};

use crate::engine::cuda;
use crate::runner::conclude;
use crate::{Job, Mismatch, Outcome, Runner};
use ptxplay_runtime::{Control, Engine, Error, ErrorKind, Message, Options, Result, Specialise};

/// Untimed runs go on for this long, so that clocks rise and slices grow.
const WARM_UP: Duration = Duration::from_millis(200);
/// Timed runs go on for this long, within the bounds on their number.
const MEASURE: Duration = Duration::from_millis(500);
const RUNS: std::ops::RangeInclusive<usize> = 5..=201;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Benchmark {
    /// On the engine that was asked for.
    pub timing: Timing,
    /// The kernel time with [`Specialise::Always`]. `None` off the GPU, or if no argument is fixable.
    pub specialised: Option<Duration>,
    /// `None` if that engine is CUDA, or if CUDA cannot run the job here.
    pub cuda: Option<Timing>,
    /// Why there is no time on CUDA.
    pub no_cuda: Option<String>,
    /// Why [`Engine::Auto`] did not use the GPU.
    pub fallback: Option<String>,
    /// Whether the result was compared with CUDA's or with an expected one.
    pub verified: bool,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    pub engine: Engine,
    pub device: String,
    /// The median over the runs, of all the job's launches together.
    pub kernel: Duration,
    pub runs: usize,
    /// From PTX to WGSL.
    pub translate: Duration,
    /// From WGSL to a pipeline, or from PTX to CUDA's module.
    pub compile: Duration,
}

impl Benchmark {
    /// The kernel time as a multiple of CUDA's.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.timing.kernel.div_duration_f64(self.cuda.as_ref()?.kernel))
    }

    /// The same for [`Self::specialised`].
    pub fn specialised_ratio(&self) -> Option<f64> {
        Some(self.specialised?.div_duration_f64(self.cuda.as_ref()?.kernel))
    }
}

impl Runner {
    /// Compares one run on each engine from fresh buffers, then times many on the buffers that
    /// each leaves to the next. It blocks.
    ///
    /// # Errors
    /// As [`Self::run`]; and a wrong result has no time.
    pub fn bench(&self, job: &Job, options: &Options) -> Result<Benchmark> {
        let mut options = options.clone();
        options.specialise = Specialise::Never;
        let built = || match self.known_gpu(options.limits) {
            Some(Ok(gpu)) => gpu.caches().times,
            _ => Default::default(),
        };
        let before = built();
        let first = pollster::block_on(self.run(job.clone(), &options, &Control::new()))?;
        let after = built();
        reject("the expected one", &first.mismatches)?;
        options.engine = first.engine;

        let mut no_cuda = None;
        let reference = match options.engine {
            Engine::Cuda => None,
            _ => match on_cuda(job, &options) {
                Ok(reference) => Some(reference),
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::Unavailable | ErrorKind::Untranslatable
                    ) =>
                {
                    no_cuda = Some(error.summary());
                    None
                }
                Err(error) => return Err(error),
            },
        };
        if let Some((outcome, _)) = &reference {
            reject("CUDA's", &job.compare(&first, outcome))?;
        }

        let specialised = self.time_specialised(job, &options, &first)?;
        let mut timing = self.time(job, &options, first.device)?;
        timing.translate = after.translate.saturating_sub(before.translate);
        timing.compile += after.compile.saturating_sub(before.compile);
        let verified = reference.is_some() || first.expectations > 0;
        let cuda = reference.map(|(outcome, compile)| {
            let timing = self.time(job, &Options::on(Engine::Cuda), outcome.device)?;
            Ok::<_, Error>(Timing { compile, ..timing })
        });
        Ok(Benchmark {
            timing,
            specialised,
            cuda: cuda.transpose()?,
            no_cuda,
            fallback: first.fallback,
            verified,
        })
    }

    fn time_specialised(
        &self,
        job: &Job,
        options: &Options,
        general: &Outcome,
    ) -> Result<Option<Duration>> {
        if general.shaders.iter().all(|shader| shader.fixable.is_empty()) {
            return Ok(None);
        }
        let mut options = options.clone();
        options.specialise = Specialise::Always;
        let outcome = pollster::block_on(self.run(job.clone(), &options, &Control::new()))?;
        reject("the general shader's", &job.compare(&outcome, general))?;
        Ok(Some(self.time(job, &options, outcome.device)?.kernel))
    }

    fn time(&self, job: &Job, options: &Options, device: String) -> Result<Timing> {
        let (control, mut compile) = (&Control::new(), Duration::ZERO);
        let (kernel, runs) = match options.engine {
            Engine::Gpu => {
                let gpu = pollster::block_on(self.gpu(options.limits))?;
                let mut session = pollster::block_on(gpu.launch(job, options, control))?;
                median(|| {
                    pollster::block_on(session.launch_all(job, options, control))?;
                    let text = "the launches fault when they are repeated on their own results";
                    session.fault().map_or(Ok(session.kernel_time), |_| {
                        Err(Error::plain(ErrorKind::Fault, text))
                    })
                })?
            }
            Engine::Cuda => {
                let mut session = cuda::Session::new(job)?;
                compile = session.compile_time;
                median(|| session.launch_all_queued(job))?
            }
            Engine::Sim | Engine::Auto => median(|| {
                Ok(pollster::block_on(self.run(job.clone(), options, control))?.kernel_time)
            })?,
        };
        Ok(Timing {
            engine: options.engine,
            device,
            kernel,
            runs,
            translate: Duration::ZERO,
            compile,
        })
    }
}

/// One run from fresh buffers, and the time to compile it.
fn on_cuda(job: &Job, options: &Options) -> Result<(Outcome, Duration)> {
    let mut session = cuda::Session::new(job)?;
    let (time, compile) = (session.launch_all(job)?, session.compile_time);
    let ending = session.finish(&job.plan, job.memory.clone(), time)?;
    Ok((conclude(&job.plan, ending, None, false, options)?, compile))
}

fn reject(reference: &str, mismatches: &[Mismatch]) -> Result<()> {
    let Some(first) = mismatches.first() else { return Ok(()) };
    Err(Message::error(format!("the result is not {reference}, so it has no time: {first}")).into())
}

fn median(mut run: impl FnMut() -> Result<Duration>) -> Result<(Duration, usize)> {
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        run()?;
    }
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < *RUNS.start() || times.len() < *RUNS.end() && start.elapsed() < MEASURE {
        times.push(run()?);
    }
    times.sort();
    Ok((times[times.len() / 2], times.len()))
}
