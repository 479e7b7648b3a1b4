//! A job on a device, where its memory stays from one run to the next.

use std::sync::Arc;
use std::time::Duration;

use ptxplay_ptx::{AllocationId, limits};
use ptxplay_runtime::{
    Control, Device, Engine, Error, ErrorKind, GpuPool, LaunchReport, Message, Options, Output,
    Result, fault_name,
};
use ptxplay_source::wording::size;

use crate::job::{Memory, Plan};
use crate::{Job, Outcome, RunError, fault};

pub(crate) const SIMULATOR: &str = "the simulator";

/// Dropping it frees the device's memory.
pub struct Execution {
    pool: GpuPool,
    options: Options,
    device: Device,
    plan: Arc<Plan>,
    /// Of each allocation.
    lengths: Vec<usize>,
    /// As it was last read. During the first run, only what the device might not give back.
    memory: Memory,
    has_run: bool,
    /// Whether the next run goes on from an earlier one.
    continued: bool,
    /// Why the simulator has taken over from a GPU that was lost.
    lost: Option<String>,
}

impl Execution {
    pub(crate) fn new(pool: &GpuPool, job: Job, options: &Options) -> Result<Self> {
        let device = job.load(pool, options, false)?;
        let Job { plan, memory, continued } = job;
        let lengths = plan.allocations().map(|id| memory[id].len()).collect();
        let (pool, options) = (pool.clone(), options.clone());
        Ok(Self {
            pool,
            options,
            device,
            plan,
            lengths,
            memory,
            has_run: false,
            continued,
            lost: None,
        })
    }

    /// Runs every launch, and judges the result by the launch file's `[expect]`. If it has run
    /// before, this is a [`Self::step`] of the same job.
    ///
    /// # Errors
    /// As [`crate::Runner::run`].
    pub async fn run(&mut self, control: &Control) -> Result<Outcome, RunError> {
        let is_auto = self.options.engine == Engine::Auto;
        let may_lose_gpu =
            is_auto && self.lost.is_none() && self.pool.adapter(self.options.limits).await.is_ok();
        if !self.has_run && !may_lose_gpu {
            // The device may then change or free what nothing else holds.
            for id in self.plan.allocations() {
                if self.is_read_back(id) {
                    self.memory[id] = Arc::default();
                }
            }
        }
        let (plan, continued) = (self.plan.clone(), self.continued);
        let start = may_lose_gpu.then(|| Job { plan, memory: self.memory.clone(), continued });
        match (self.run_on_device(control).await, start) {
            // What only the GPU held is gone, so this is the one fallback that starts over.
            (Err(error), Some(start)) if error.kind() == ErrorKind::Device => {
                let mut options = self.options.clone();
                options.engine = Engine::Sim;
                *self =
                    Self { lost: Some(error.summary()), ..Self::new(&self.pool, start, &options)? };
                self.options.engine = Engine::Auto;
                self.run_on_device(control).await
            }
            (ran, _) => ran,
        }
    }

    async fn run_on_device(&mut self, control: &Control) -> Result<Outcome, RunError> {
        let is_continued = std::mem::replace(&mut self.continued, true);
        self.has_run = true;
        let start = self.device.record_event();
        let launches = self.plan.launch_all(&mut self.device, is_continued)?;
        let end = self.device.record_event();
        let waited = self.device.wait(control).await;
        let output = self.device.take_output();
        let fault = match waited {
            Ok(()) => None,
            Err(error) => Some(error.fault().cloned().ok_or(error)?),
        };
        self.read_back().await?;
        let last = output.launches.last().map(|report| report.id);
        let mut outcome = self.outcome(output, self.device.elapsed(start, end).unwrap_or_default());

        let plan = &self.plan;
        if let Some(fault) = fault {
            let step = launches.iter().position(|&id| Some(id) == last).unwrap_or_default();
            let message =
                fault::describe(plan, &plan.steps[step], &fault, &self.memory, &self.options);
            let expected = plan.expectations.fault.as_deref() == Some(fault_name(&fault.kind));
            return Err(RunError::faulted(Error::faulted(fault, message), outcome, expected));
        }
        if !is_continued {
            plan.expectations.judge(&mut outcome);
        }
        Ok(outcome)
    }

    /// Runs the launches of `job`, less those marked `once`, on memory as the last run left it and
    /// with nothing expected. An array that does not change [shares its bytes] with the last one.
    ///
    /// `job` may have other arguments than before. If it has another program or other buffers, it
    /// gets a new device, and memory whose size has changed starts afresh.
    ///
    /// # Errors
    /// As [`crate::Runner::run`].
    ///
    /// [shares its bytes]: crate::Array::shares_bytes
    pub async fn step(&mut self, job: &Job, control: &Control) -> Result<Outcome, RunError> {
        if !self.has_run {
            *self = Self::new(&self.pool, job.clone(), &self.options)?;
        } else if self.suits(job) {
            self.plan = job.plan.clone();
        } else {
            // The last run may have been stopped before it was read.
            self.read_back().await?;
            let memory = job.memory.overlaid(&self.memory);
            let job = Job { plan: job.plan.clone(), memory, continued: true };
            *self = Self::new(&self.pool, job, &self.options)?;
        }
        self.run(control).await
    }

    /// Runs every launch and gives their time, with nothing read back.
    ///
    /// On CUDA they run twice, and the second round is timed. The first keeps the device busy
    /// meanwhile, so the time leaves out the host's delay between the event and the launch.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn time_launches(&mut self) -> Result<Duration> {
        if self.options.engine == Engine::Cuda {
            self.plan.launch_all(&mut self.device, false)?;
        }
        let start = self.device.record_event();
        self.plan.launch_all(&mut self.device, false)?;
        let end = self.device.record_event();
        pollster::block_on(self.device.wait(&Control::new()))?;
        self.device.take_output();
        Ok(self.device.elapsed(start, end).unwrap_or_default())
    }

    /// Whether the device has `job`'s module and buffers.
    fn suits(&self, job: &Job) -> bool {
        let (old, new) = (&*self.plan, &*job.plan);
        (old.program.id(), old.module, &old.addresses)
            == (new.program.id(), new.module, &new.addresses)
            && old.labels() == new.labels()
            && new.allocations().all(|id| job.memory[id].len() == self.lengths[id.0 as usize])
    }

    /// CUDA would give addresses of its own, and has no use for variables that no kernel reads.
    fn is_read_back(&self, id: AllocationId) -> bool {
        self.options.engine != Engine::Cuda
            || self.plan.slot(id).is_some_and(|slot| slot.pointers.is_empty())
    }

    async fn read_back(&mut self) -> Result<()> {
        for id in self.plan.allocations() {
            if !self.is_read_back(id) {
                continue;
            }
            let bytes =
                self.device.read(self.plan.address(id), self.lengths[id.0 as usize]).await?;
            // A kernel may have written what was there already.
            if !Arc::ptr_eq(&bytes, &self.memory[id]) && bytes != self.memory[id] {
                self.memory[id] = bytes;
            }
        }
        Ok(())
    }

    fn outcome(&self, output: Output, kernel_time: Duration) -> Outcome {
        let time_limit = output.time_limit();
        let Output { launches, printed, notes: own, build_times, .. } = output;
        let shaders = launches.iter().filter_map(|report| report.shader.as_ref());
        let translated = shaders.flat_map(|shader| &shader.notes);
        let mut notes = self.plan.notes.clone();
        for note in translated.map(|note| self.plan.program.message(note.clone())).chain(own) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        if launches.iter().any(|report| report.has_divided_by_zero) {
            notes.insert(0, Outcome::division_warning());
        }
        if printed.overflowed {
            let limit = size(limits::PRINTED_BYTES as u64);
            let text = format!("`printf` passed its limit of {limit}; the rest is lost");
            notes.push(Message::note(text));
        }
        let (engine, device) = self.engine_of(&launches);
        Outcome {
            buffers: self.plan.arrays(&self.memory),
            printed: printed.text.lines().map(str::to_owned).collect(),
            kernel_time,
            time_limit,
            notes,
            engine,
            device,
            fallback: launches
                .iter()
                .find_map(|report| report.fallback.clone())
                .or(self.lost.clone()),
            launches,
            mismatches: Vec::new(),
            expectations: 0,
            expected_buffers: Vec::new(),
            memory: self.memory.clone(),
            build_times,
        }
    }

    /// What ran these launches, and its name.
    fn engine_of(&self, launches: &[LaunchReport]) -> (Engine, String) {
        let uses = |engine| launches.iter().any(|report| report.engine == engine);
        match self.device.gpu_name() {
            Some(gpu) if self.options.engine == Engine::Cuda => (Engine::Cuda, gpu),
            Some(gpu) if !uses(Engine::Sim) => (Engine::Gpu, gpu),
            Some(gpu) if uses(Engine::Gpu) => (Engine::Sim, format!("{SIMULATOR} and {gpu}")),
            _ => (Engine::Sim, SIMULATOR.to_owned()),
        }
    }
}
