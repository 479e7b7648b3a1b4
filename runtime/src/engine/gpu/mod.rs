//! Runs a job as WGSL, through wgpu.

pub(crate) mod bindings;
mod device;
mod memory;
mod pipeline;
mod probe;
mod slices;

use std::time::Duration;

use ptxplay_ptx::{Fault, FaultKind, limits};
use ptxplay_simulator::format_printf;
use ptxplay_translator::{Resource, Shader, Target};

use bindings::Bindings;
pub(crate) use device::Gpu;
use memory::DeviceMemory;
use pipeline::Compiled;
use slices::{Slices, Status};

use super::{Ending, Printed, Progress};
use crate::job::{Memory, Plan};
use crate::{Control, Engine, Job, Options, Result, Step};

/// A job whose kernels are compiled and whose memory is on the device. The host's copy stays as
/// it was until [`Self::finish`], so that the job can start again elsewhere.
pub(crate) struct Session<'a> {
    gpu: &'a Gpu,
    kernels: Vec<Compiled>,
    memory: DeviceMemory,
    status: Status,
    /// Of the last pass over the launches.
    pub kernel_time: Duration,
    /// The `printf` records of each launch that has any.
    records: Vec<Vec<u32>>,
    records_lost: bool,
    fault: Option<(usize, Fault)>,
}

impl Gpu {
    /// Runs the job's launches, and leaves the results on the device.
    pub async fn launch(
        &self,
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
        gpu: &'a Gpu,
        job: &Job,
        target: &Target,
        options: &Options,
        control: &Control,
    ) -> Result<Self> {
        let options = job.plan.translator_options(options);
        let mut kernels = Vec::new();
        for step in job.steps() {
            control.report(0.0)?;
            kernels.push(gpu.compile(&job.plan, step, target, &options).await?);
        }
        let shaders = kernels.iter().map(|kernel| &*kernel.shader);
        let memory = DeviceMemory::upload(gpu, &job.plan, &job.memory, shaders).await?;
        let status = gpu.scoped(|| Status::new(gpu)).await?;
        let (kernel_time, records) = (Duration::ZERO, Vec::new());
        Ok(Self {
            gpu,
            kernels,
            memory,
            status,
            kernel_time,
            records,
            records_lost: false,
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
        let prints = Resource::Report { prints: true };
        if kernel.shader.bindings.iter().any(|binding| binding.resource == prints)
            && let Some(report) = &bindings.report
        {
            self.take_records(report).await?;
        }
        Ok(fault)
    }

    async fn take_records(&mut self, report: &wgpu::Buffer) -> Result<()> {
        const HEADER: usize = Shader::FAULT_WORDS + 1;
        let header = words(&memory::read(self.gpu, report, 4 * HEADER as u64).await?);
        let room = limits::PRINTED_BYTES / 4 - self.records.iter().map(Vec::len).sum::<usize>();
        let asked = header[HEADER - 1] as usize;
        self.records_lost |= asked > room;
        let bytes = memory::read(self.gpu, report, 4 * (HEADER + asked.min(room)) as u64).await?;
        self.records.push(words(&bytes[4 * HEADER..]));
        Ok(())
    }

    pub fn fault(&self) -> Option<&(usize, Fault)> {
        self.fault.as_ref()
    }

    /// Reads the results back into `memory`, the job's.
    pub async fn finish(self, plan: &Plan, mut memory: Memory) -> Result<Ending> {
        self.memory.download(self.gpu, &mut memory).await?;
        let mut printed = Printed { overflowed: self.records_lost, ..Printed::default() };
        self.records.iter().for_each(|records| print(records, plan, &memory, &mut printed));
        let shaders: Vec<_> = self.kernels.into_iter().map(|kernel| kernel.shader).collect();
        let notes = shaders.iter().flat_map(|shader| &shader.notes);
        Ok(Ending {
            engine: Engine::Gpu,
            device: self.gpu.info.name.clone(),
            memory,
            printed,
            kernel_time: self.kernel_time,
            notes: notes.map(|note| plan.program.message(note.clone())).collect(),
            shaders,
            fault: self.fault,
        })
    }
}

/// Formats records up to the first that did not fit.
fn print(mut records: &[u32], plan: &Plan, memory: &Memory, printed: &mut Printed) {
    let string = |address| memory.string(&plan.addresses, address).map(<[u8]>::to_vec);
    while let [count, low, high, rest @ ..] = records
        && let Some((arguments, rest)) = rest.split_at_checked(*count as usize)
        && printed.text.len() < limits::PRINTED_BYTES
    {
        let address = u64::from(*low) | u64::from(*high) << 32;
        let format = match string(address) {
            Some(format) => format,
            None if address == 0 => Vec::new(),
            None => b"(printf's format is not in global or constant memory)\n".to_vec(),
        };
        let arguments: Vec<_> = arguments.iter().flat_map(|word| word.to_le_bytes()).collect();
        printed.push(&format_printf(&format, &arguments, plan.module().address_bits, string));
        records = rest;
    }
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}
