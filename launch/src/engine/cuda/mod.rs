//! Runs a job's PTX through NVIDIA's driver, which is loaded when it is first needed.

#[allow(unsafe_code)]
mod driver;
mod loadable;
#[allow(unsafe_code)]
mod printf;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use ptxplay_ptx::{AllocationId, Builtin, Precision, Space};

use driver::{Context, Function};

use super::{Ending, Printed};
use crate::job::{Memory, Plan, Relocation, Slot};
use crate::{Job, Step};
use ptxplay_runtime::{Control, Engine, Error, ErrorKind, Message, Result};

pub(crate) fn run(mut job: Job, control: &Control) -> Result<Ending> {
    let mut session = Session::new(&job)?;
    control.report(0.0)?;
    let time = session.launch_all(&job)?;
    let memory = std::mem::take(&mut job.memory);
    session.finish(&job.plan, memory, time)
}

/// A job whose module is loaded and whose buffers are on the device.
pub(crate) struct Session {
    context: Context,
    addresses: HashMap<AllocationId, u64>,
    /// For each launch, with its arguments.
    launches: Vec<(Function, Vec<Vec<u8>>)>,
    prints: bool,
    printed: Printed,
    notes: Vec<Message>,
    pub compile_time: Duration,
}

impl Session {
    pub fn new(job: &Job) -> Result<Self> {
        let (plan, module) = (&*job.plan, job.module());
        let mut context = Context::open()?;
        let refuse = |text: &str| Err(Error::plain(ErrorKind::Untranslatable, text));
        if plan.vf32.is_some_and(|precision| precision != Precision::F32) {
            return refuse("NVIDIA hardware has no `.vf32` precision but f32's");
        }
        if module.address_bits != 64 {
            return refuse("NVIDIA's driver no longer loads PTX with 32-bit addresses");
        }
        let (text, notes) =
            loadable::adapt(&plan.program, module, context.isa, context.architecture);
        let start = Instant::now();
        context.load(&text)?;
        let compile_time = start.elapsed();

        let mut addresses = HashMap::new();
        for slot in &plan.slots {
            let bytes = job.memory[slot.allocation].len();
            let address = match slot.symbol.map(|id| &module[id]) {
                Some(variable) if variable.space != Space::Texture => {
                    context.global(&variable.name, bytes)?
                }
                _ => context.allocate(bytes)?,
            };
            addresses.insert(slot.allocation, address);
        }
        let prints = module.functions.iter().any(|f| f.builtin == Some(Builtin::Vprintf));
        let (launches, printed) = (Vec::new(), Printed::default());
        let mut session =
            Self { context, addresses, launches, prints, printed, notes, compile_time };
        plan.slots.iter().try_for_each(|slot| session.upload(job, slot))?;
        for step in job.steps() {
            let launch = session.prepare(step)?;
            session.launches.push(launch);
        }
        Ok(session)
    }

    fn upload(&mut self, job: &Job, slot: &Slot) -> Result<()> {
        let (bytes, address) = (&job.memory[slot.allocation], self.addresses[&slot.allocation]);
        // The driver has its own addresses in a variable's initialiser.
        let initial = job.plan.addresses.initial_bytes(job.module(), slot.allocation);
        if initial.as_ref() == Some(bytes) {
            return Ok(());
        }
        if slot.relocations.is_empty() {
            return self.context.upload(address, bytes);
        }
        let relocated = self.relocate(bytes, &slot.relocations)?;
        self.context.upload(address, &relocated)
    }

    fn prepare(&mut self, step: &Step) -> Result<(Function, Vec<Vec<u8>>)> {
        let function = self.context.function(&step.kernel.name)?;
        let arguments = step.arguments.iter().zip(&step.relocations);
        let arguments = arguments.map(|(bytes, relocations)| self.relocate(bytes, relocations));
        Ok((function, arguments.collect::<Result<_>>()?))
    }

    /// `bytes` with the driver's addresses and texture handles in place of ours.
    fn relocate(&mut self, bytes: &[u8], relocations: &[Relocation]) -> Result<Vec<u8>> {
        let mut bytes = bytes.to_vec();
        for Relocation { position, allocation, offset, texture } in relocations {
            let address = self.addresses[allocation];
            let value = match texture {
                Some(texture) => self.context.texture_object(address, texture)?,
                None => address.wrapping_add_signed(*offset),
            };
            bytes[*position..][..8].copy_from_slice(&value.to_le_bytes());
        }
        Ok(bytes)
    }

    /// Runs every launch, on the memory as it now is, and gives the time between two events.
    pub fn launch_all(&mut self, job: &Job) -> Result<Duration> {
        self.timed(job, false)
    }

    /// Runs every launch twice and times the second round. The first keeps the device busy
    /// meanwhile, so the time leaves out the host's delay between the event and the launch.
    pub fn launch_all_queued(&mut self, job: &Job) -> Result<Duration> {
        self.timed(job, true)
    }

    fn timed(&mut self, job: &Job, queued: bool) -> Result<Duration> {
        let enqueue = || {
            for (step, (function, arguments)) in job.steps().iter().zip(&self.launches) {
                self.context.launch(*function, step, arguments, job.repetitions(step))?;
            }
            Ok(())
        };
        for texture in &job.steps()[0].facts.textures {
            if let Some(id) = texture.reference {
                let (name, address) = (&job.module()[id].name, self.addresses[&texture.allocation]);
                self.context.bind_reference(name, address, texture)?;
            }
        }
        let work = || {
            if queued {
                enqueue()?;
            }
            self.context.time(enqueue)
        };
        if !self.prints {
            return work();
        }
        let (time, text) = printf::capture(work)?;
        self.printed.push(&text);
        time
    }

    pub fn finish(self, plan: &Plan, mut memory: Memory, kernel_time: Duration) -> Result<Ending> {
        // A table of addresses would come back with the driver's, which mean nothing here.
        for slot in plan.slots.iter().filter(|slot| slot.relocations.is_empty()) {
            let length = std::mem::take(&mut memory[slot.allocation]).len();
            let mut bytes = crate::array::zeros(length as u64).map_err(Error::input)?;
            self.context.download(self.addresses[&slot.allocation], &mut bytes)?;
            memory[slot.allocation] = bytes.into();
        }
        Ok(Ending {
            engine: Engine::Cuda,
            device: format!("{} on CUDA", self.context.name),
            memory,
            printed: self.printed,
            kernel_time,
            notes: self.notes,
            shaders: Vec::new(),
            fault: None,
        })
    }
}
