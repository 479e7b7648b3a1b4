//! Runs a job as WGSL, through wgpu.

pub(crate) mod bindings;
mod device;
mod memory;
mod pipeline;
mod probe;
mod slices;
mod variants;

use std::sync::Arc;
use std::time::Duration;

use ptxplay_ptx::{Allocation, AllocationId, Fault, FaultKind, limits};
use ptxplay_simulator::format_printf;
use ptxplay_translator::{Resource, Shader, Target};

use bindings::Bindings;
pub(crate) use device::Gpu;
use memory::DeviceMemory;
use pipeline::Compiled;
use slices::{Slices, Status};
use variants::Subject;

use super::{Ending, Printed, Progress};
use crate::job::{Memory, Plan};
use crate::{Job, Step};
use ptxplay_runtime::platform::Shared;
use ptxplay_runtime::{Control, Engine, Error, ErrorKind, Options, Result, Specialise};

/// A job whose kernels are compiled and whose memory is on the device. The host's copy stays as
/// it was until [`Self::finish`], so that the job can start again elsewhere.
pub(crate) struct Session<'a> {
    gpu: &'a Gpu,
    kernels: Vec<Compiled>,
    /// The shaders for any arguments, which are shown even where a variant runs.
    general: Vec<Arc<Shader>>,
    memory: DeviceMemory,
    status: Status,
    /// Of the last pass over the launches.
    pub kernel_time: Duration,
    printed: Printed,
    /// How many words of `printf` records have been read.
    recorded: usize,
    fault: Option<(usize, Fault)>,
}

impl Gpu {
    /// Runs the job's launches, and leaves the results on the device.
    pub async fn launch(
        self: &Shared<Self>,
        job: &Job,
        options: &Options,
        control: &Control,
    ) -> Result<Session<'_>> {
        let mut target = self.info.target.clone();
        loop {
            let mut session = Session::new(self, job, &target, options, control).await?;
            session.launch_all(job, options, control).await?;
            // A driver may choose another subgroup layout for each pipeline.
            let wrong_lanes = session.fault().is_some_and(|(_, f)| f.kind == FaultKind::LaneLayout);
            if !(wrong_lanes && std::mem::take(&mut target.warp_subgroups)) {
                return Ok(session);
            }
        }
    }
}

impl<'a> Session<'a> {
    async fn new(
        gpu: &'a Shared<Gpu>,
        job: &Job,
        target: &Target,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let when = options.specialise;
        let specialises = match when {
            Specialise::Never => false,
            Specialise::WhenSteady => gpu.compiles_aside(),
            Specialise::Always => true,
        };
        let options = job.plan.translator_options(options);
        let (mut kernels, mut general) = (Vec::new(), Vec::new());
        for step in job.steps() {
            control.report(0.0)?;
            let mut kernel = gpu.compile(&job.plan, step, target, &options).await?;
            general.push(kernel.shader.clone());
            if specialises {
                let (plan, step) = (job.plan.clone(), step.clone());
                let subject =
                    Subject { plan, step, target: target.clone(), options: options.clone() };
                kernel = gpu.variant(&kernel, subject, when).await?.unwrap_or(kernel);
            }
            kernels.push(kernel);
        }
        let shaders = kernels.iter().map(|kernel| &*kernel.shader);
        let memory = DeviceMemory::upload(gpu, &job.plan, &job.memory, shaders).await?;
        let status = gpu.scoped(|| Status::new(gpu)).await?;
        let (kernel_time, printed) = (Duration::ZERO, Printed::default());
        Ok(Self {
            gpu,
            kernels,
            general,
            memory,
            status,
            kernel_time,
            printed,
            recorded: 0,
            fault: None,
        })
    }

    /// Runs every launch, on the memory as it now is, up to the first fault.
    pub async fn launch_all(
        &mut self,
        job: &Job,
        options: &Options,
        control: &Control,
    ) -> Result<()> {
        let mut progress = Progress::new(job, control);
        self.kernel_time = Duration::ZERO;
        for step in job.steps().iter().filter(|step| job.repetitions(step) > 0) {
            if let Some(fault) = self.launch(job, step, options, &progress).await? {
                self.fault = Some((step.number, fault));
                break;
            }
            progress.finish(step, job.repetitions(step));
        }
        Ok(())
    }

    async fn launch(
        &mut self,
        job: &Job,
        step: &Step,
        options: &Options,
        progress: &Progress<'_>,
    ) -> Result<Option<Fault>> {
        let (gpu, kernel) = (self.gpu, &self.kernels[step.number]);
        let bindings = &Bindings::new(gpu, kernel, step, &self.memory).await?;
        let uniforms =
            &bindings::uniform_words(&kernel.shader, step, &job.memory, options.loop_budget)?;
        let slices = Slices { gpu, kernel, step, bindings, uniforms, status: &self.status };
        let (time, fault) = slices.run(job.repetitions(step), progress).await?;
        self.kernel_time += time;
        if options.specialise == Specialise::WhenSteady {
            gpu.caches().variants.record(kernel, step.number, time / job.repetitions(step));
        }
        let prints = Resource::Report { prints: true };
        if kernel.shader.bindings.iter().any(|binding| binding.resource == prints)
            && let Some(report) = &bindings.report
        {
            let records = self.take_records(report).await?;
            let mut printed = std::mem::take(&mut self.printed);
            let readable = print(&records, job, |id| self.may_change(job, id), &mut printed);
            self.printed = printed;
            if !readable {
                let text = format!(
                    "`{}` gives `printf` a string in shared, local or written memory, which only \
                     the simulator can print",
                    step.kernel.demangled
                );
                return Err(Error::plain(ErrorKind::Untranslatable, text));
            }
        }
        Ok(fault)
    }

    async fn take_records(&mut self, report: &wgpu::Buffer) -> Result<Vec<u32>> {
        const HEADER: usize = Shader::FAULT_WORDS + 1;
        let header = words(&memory::read(self.gpu, report, 4 * HEADER as u64).await?);
        let room = limits::PRINTED_BYTES / 4 - self.recorded;
        let asked = header[HEADER - 1] as usize;
        self.printed.overflowed |= asked > room;
        self.recorded += asked.min(room);
        let bytes = memory::read(self.gpu, report, 4 * (HEADER + asked.min(room)) as u64).await?;
        Ok(words(&bytes[4 * HEADER..]))
    }

    /// Whether a kernel may write this allocation. A heap is writable as a whole, so there a
    /// variable with an initialiser, which is what a literal is, is taken to stay as it was.
    fn may_change(&self, job: &Job, id: AllocationId) -> bool {
        let is_literal = match job.plan.addresses.allocations()[id.0 as usize] {
            Allocation::Variable(variable) => job.plan.module()[variable].initialiser.is_some(),
            Allocation::MallocHeap | Allocation::Buffer(_) => false,
        };
        let bindings = self.kernels.iter().flat_map(|kernel| &kernel.shader.bindings);
        bindings.filter(|binding| binding.writable).any(|binding| match &binding.resource {
            Resource::Allocation(own) => *own == id,
            Resource::Heap(all) => all.contains(&id) && !is_literal,
            _ => false,
        })
    }

    /// Whether the fault, if any, may come of how the GPU runs the kernel, and not of the kernel.
    /// Where blocks run one at a time, one that waits for a later one runs away.
    pub fn fault_is_the_gpus(&self) -> bool {
        self.fault.as_ref().is_some_and(|(step, fault)| {
            crate::fault::is_gpu_limit(&fault.kind)
                || (fault.kind == FaultKind::Runaway && self.kernels[*step].shader.serial)
        })
    }

    pub fn fault(&self) -> Option<&(usize, Fault)> {
        self.fault.as_ref()
    }

    /// Reads the results back into `memory`, the job's.
    pub async fn finish(self, plan: &Plan, mut memory: Memory) -> Result<Ending> {
        self.memory.download(self.gpu, &mut memory).await?;
        let shaders = self.general;
        let notes = shaders.iter().flat_map(|shader| &shader.notes);
        Ok(Ending {
            engine: Engine::Gpu,
            device: self.gpu.info.name.clone(),
            memory,
            printed: self.printed,
            kernel_time: self.kernel_time,
            notes: notes.map(|note| plan.program.message(note.clone())).collect(),
            shaders,
            fault: self.fault,
        })
    }
}

/// Formats records up to the first that did not fit. A record holds only the addresses of its
/// strings, so this gives whether they all lie in memory that stays as the host has it.
fn print(
    mut records: &[u32],
    job: &Job,
    may_change: impl Fn(AllocationId) -> bool,
    printed: &mut Printed,
) -> bool {
    let (addresses, mut readable) = (&job.plan.addresses, true);
    let mut string = |address| {
        let is_fixed = addresses.locate(address).is_some_and(|(id, _)| !may_change(id));
        readable &= is_fixed || address == 0;
        job.memory.string(addresses, address).map(<[u8]>::to_vec)
    };
    while let [count, low, high, rest @ ..] = records
        && let Some((arguments, rest)) = rest.split_at_checked(*count as usize)
        && printed.text.len() < limits::PRINTED_BYTES
    {
        let format = string(u64::from(*low) | u64::from(*high) << 32).unwrap_or_default();
        let arguments: Vec<_> = arguments.iter().flat_map(|word| word.to_le_bytes()).collect();
        let address_bits = job.plan.module().address_bits;
        printed.push(&format_printf(&format, &arguments, address_bits, &mut string));
        records = rest;
    }
    readable
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
