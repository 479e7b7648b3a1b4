//! Kernel times on an engine and on CUDA, side by side.

use std::time::{Duration, Instant};

use crate::{Job, Mismatch, Outcome, Runner};
use ptxplay_runtime::{
    BuildTimes, Control, Engine, Error, ErrorKind, Message, Options, Result, Specialise,
};
use serde::{Deserialize, Serialize};

/// Untimed runs go on for this long, so that clocks rise and slices grow.
const WARM_UP: Duration = Duration::from_millis(200);
/// Timed runs go on for this long, within the bounds on their number.
const MEASURE: Duration = Duration::from_millis(500);
const RUNS: std::ops::RangeInclusive<usize> = 5..=201;

#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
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
        let first = self.run_once(job, &options)?;
        reject("the expected one", &first.mismatches)?;
        options.engine = first.engine;

        let mut no_cuda = None;
        let reference = match options.engine {
            Engine::Cuda => None,
            _ => match self.run_once(job, &Options::on(Engine::Cuda)) {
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
        if let Some(outcome) = &reference {
            reject("CUDA's", &job.compare(&first, outcome))?;
        }

        let specialised = self.time_specialised(job, &options, &first)?;
        let timing = self.time(job, &options, &first)?;
        let verified = reference.is_some() || first.expectations > 0;
        let cuda = reference.map(|first| self.time(job, &Options::on(Engine::Cuda), &first));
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
        let mut shaders = general.launches.iter().filter_map(|report| report.shader.as_ref());
        if options.engine != Engine::Gpu || shaders.all(|shader| shader.fixable.is_empty()) {
            return Ok(None);
        }
        let mut options = options.clone();
        options.specialise = Specialise::Always;
        let outcome = self.run_once(job, &options)?;
        reject("the general shader's", &job.compare(&outcome, general))?;
        Ok(Some(self.time(job, &options, &outcome)?.kernel))
    }

    /// `first` is the first run with these options, which had to build the kernels.
    fn time(&self, job: &Job, options: &Options, first: &Outcome) -> Result<Timing> {
        let (kernel, runs) = if options.engine == Engine::Sim {
            median(|| Ok(self.run_once(job, options)?.kernel_time))?
        } else {
            let mut execution = self.load(job.clone(), options)?;
            // This one uploads the buffers, which is no part of the warm-up.
            execution.time_launches()?;
            let text = "the launches fault when they are repeated on their own results";
            median(|| execution.time_launches()).map_err(|error| match error.fault() {
                Some(_) => Error::plain(ErrorKind::Fault, text),
                None => error,
            })?
        };
        let BuildTimes { translate, compile, .. } = first.build_times;
        let (engine, device) = (options.engine, first.device.clone());
        let device =
            if engine == Engine::Sim { crate::execution::SIMULATOR.into() } else { device };
        Ok(Timing { engine, device, kernel, runs, translate, compile })
    }

    fn run_once(&self, job: &Job, options: &Options) -> Result<Outcome> {
        Ok(pollster::block_on(self.run(job.clone(), options, &Control::new()))?)
    }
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
