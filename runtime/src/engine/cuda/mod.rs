//! Runs the PTX itself through NVIDIA's driver, which is loaded when it is first needed.
//!
//! The driver has addresses of its own. They replace ours wherever the host says that bytes hold a
//! pointer, and nothing turns them back.

#[allow(unsafe_code)]
mod driver;
mod loadable;
#[allow(unsafe_code)]
mod printf;

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use ptxplay_ptx::{Allocation, AllocationId, Builtin, Precision, Texture, VariableId};
use ptxplay_simulator::MemoryCall;

use super::{Failure, Results};
use crate::bytes::zeros;
use crate::call::{Call, Layout, QueuedLaunch};
use crate::{Control, Engine, Error, ErrorKind, LaunchReport, Output, PointerField, Result};
use driver::{Context, Event, Function};

pub(crate) struct Cuda {
    /// The last event that was reached, with the device's clock there. It ends before `context`.
    last_event: Option<(Event, Duration)>,
    context: Context,
    /// As it was when the module was loaded.
    layout: Layout,
    /// The driver's address of each allocation that is live, and of each variable that was used.
    addresses: HashMap<AllocationId, u64>,
    /// By the driver's address of their memory.
    texture_objects: HashMap<(u64, Texture), u64>,
    bound_references: HashMap<VariableId, (u64, Texture)>,
    prints: bool,
}

impl Cuda {
    pub fn open(layout: &Layout, output: &mut Output) -> Result<Self> {
        let (mut context, module) = (Context::open()?, layout.module());
        if module.address_bits != 64 {
            return Err(refusal("NVIDIA's driver no longer loads PTX with 32-bit addresses"));
        }
        let (text, notes) =
            loadable::adapt(&layout.program, module, context.isa, context.architecture);
        let start = Instant::now();
        context.load(&text)?;
        output.build_times.compile += start.elapsed();
        output.notes.extend(notes);
        Ok(Self {
            last_event: None,
            context,
            layout: layout.clone(),
            addresses: HashMap::new(),
            texture_objects: HashMap::new(),
            bound_references: HashMap::new(),
            prints: module.functions.iter().any(|it| it.builtin == Some(Builtin::Vprintf)),
        })
    }

    pub fn name(&self) -> String {
        format!("{} on CUDA", self.context.name)
    }

    pub fn read(&mut self, id: AllocationId, range: Range<usize>) -> Result<Vec<u8>> {
        let (address, mut bytes) = (self.address(id)?, zeros(range.len())?);
        self.context.download(address + range.start as u64, &mut bytes)?;
        Ok(bytes)
    }

    /// The driver cannot stop a kernel, and a fault spoils its context.
    pub fn run(
        &mut self,
        mut calls: Vec<Call>,
        layout: &Layout,
        control: &Control,
        results: &mut Results,
    ) -> Result<(), Failure> {
        let is_launch = |call: &Call| matches!(call, Call::Launch(_));
        let launched = if calls.iter().any(is_launch) { control.report(0.0) } else { Ok(()) };
        calls.retain(|call| match call {
            Call::Launch(queued) => launched.is_ok() && queued.launch.repeat > 0,
            Call::Memory(..) | Call::Event => true,
        });
        let prints = self.prints && calls.iter().any(is_launch);
        let mut events = Vec::new();
        let mut work = || {
            let queued = self.enqueue(&calls, layout, &mut events, &mut results.output);
            self.context.synchronise().and(queued)
        };
        let finished = if prints {
            let (finished, text) = printf::capture(work).map_err(Failure::Device)?;
            results.output.printed.push(&text);
            finished
        } else {
            work()
        };
        finished.and_then(|()| self.read_clock(events, results)).map_err(Failure::Device)?;
        launched.map_err(Failure::Launch)
    }

    fn enqueue(
        &mut self,
        calls: &[Call],
        layout: &Layout,
        events: &mut Vec<Event>,
        output: &mut Output,
    ) -> Result<()> {
        let is_memory = |call: &Call| matches!(call, Call::Memory(..));
        for series in calls.chunk_by(|a, b| !is_memory(a) && !is_memory(b)) {
            // Launches are made ready first, so that none of that falls between two events.
            let mut prepared = Vec::new();
            for call in series {
                match call {
                    Call::Memory(call, pointers) => self.apply(call, pointers, layout)?,
                    Call::Launch(queued) => prepared.push(self.prepare(queued, output)?),
                    Call::Event => events.push(self.context.create_event()?),
                }
            }
            let is_event = |call: &&Call| matches!(call, Call::Event);
            let mut events = events[events.len() - series.iter().filter(is_event).count()..].iter();
            let mut prepared = prepared.iter();
            for call in series {
                if let Call::Launch(QueuedLaunch { launch, .. }) = call
                    && let Some((function, arguments)) = prepared.next()
                {
                    launch.textures.iter().try_for_each(|texture| self.bind(texture))?;
                    self.context.launch(*function, launch, arguments)?;
                } else if let Call::Event = call
                    && let Some(event) = events.next()
                {
                    self.context.record(event)?;
                }
            }
        }
        Ok(())
    }

    fn read_clock(&mut self, events: Vec<Event>, results: &mut Results) -> Result<()> {
        for event in events {
            let clock = match &self.last_event {
                Some((last, clock)) => *clock + self.context.elapsed(last, &event)?,
                None => Duration::ZERO,
            };
            results.event_times.push(clock);
            self.last_event = Some((event, clock));
        }
        Ok(())
    }

    fn apply(
        &mut self,
        call: &MemoryCall,
        pointers: &[PointerField],
        layout: &Layout,
    ) -> Result<()> {
        match *call {
            MemoryCall::Allocate { allocation, bytes } => {
                let address = self.context.allocate(bytes)?;
                self.addresses.insert(allocation, address);
                self.context.fill(address, 0, bytes)
            }
            MemoryCall::Free { allocation } => {
                self.addresses.remove(&allocation).map_or(Ok(()), |at| self.context.free(at))
            }
            MemoryCall::Write { allocation, offset, ref bytes } => {
                let address = self.address(allocation)? + offset as u64;
                if pointers.is_empty() {
                    return self.context.upload(address, bytes);
                }
                let relocated = self.relocate(bytes, pointers, layout)?;
                self.context.upload(address, &relocated)
            }
            MemoryCall::Copy { from, ref range, to, offset } => {
                let target = self.address(to)? + offset as u64;
                // The driver does not say what a copy does whose ranges overlap.
                if from == to && range.start.abs_diff(offset) < range.len() {
                    let bytes = self.read(from, range.clone())?;
                    return self.context.upload(target, &bytes);
                }
                let source = self.address(from)? + range.start as u64;
                self.context.copy(target, source, range.len())
            }
            MemoryCall::Fill { allocation, ref range, value } => {
                let address = self.address(allocation)? + range.start as u64;
                self.context.fill(address, value, range.len())
            }
        }
    }

    /// The function, and its arguments as the driver takes them.
    fn prepare(
        &mut self,
        QueuedLaunch { id, launch, layout }: &QueuedLaunch,
        output: &mut Output,
    ) -> Result<(Function, Vec<Vec<u8>>)> {
        if launch.vf32 != Precision::F32 {
            return Err(refusal("NVIDIA hardware has no `.vf32` precision but f32's"));
        }
        let function = self.context.function(&launch.kernel.name)?;
        let arguments = launch.arguments.iter();
        let arguments = arguments.map(|it| self.relocate(&it.bytes, &it.pointers, layout));
        let arguments = arguments.collect::<Result<_>>()?;
        let report = LaunchReport::new(*id, Engine::Cuda, Duration::ZERO..=Duration::ZERO);
        output.launches.push(report);
        Ok((function, arguments))
    }

    /// Binds a texture to its `.texref`, if it has one.
    fn bind(&mut self, texture: &Texture) -> Result<()> {
        let Some(reference) = texture.reference else { return Ok(()) };
        let binding = (self.address(texture.allocation)?, *texture);
        if self.bound_references.insert(reference, binding) == Some(binding) {
            return Ok(());
        }
        self.context.bind_reference(&self.layout.module()[reference].name, binding.0, texture)
    }

    /// `bytes` with the driver's addresses and texture handles in place of ours. A pointer to
    /// nothing, or to what has been freed, stays as it is, and faults if it is followed.
    fn relocate(
        &mut self,
        bytes: &[u8],
        pointers: &[PointerField],
        layout: &Layout,
    ) -> Result<Vec<u8>> {
        let mut relocated = bytes.to_vec();
        for field in pointers {
            let place = field.read(bytes, 64).and_then(|ours| layout.addresses.nearest(ours));
            let Some((id, offset)) = place else { continue };
            if matches!(layout.kind(id), Allocation::Buffer(_)) && !self.addresses.contains_key(&id)
            {
                continue;
            }
            let address = self.address(id)?;
            let value = match field.texture {
                Some(texture) => self.texture_object(address, texture)?,
                None => address.wrapping_add_signed(offset),
            };
            relocated[field.position..][..8].copy_from_slice(&value.to_le_bytes());
        }
        Ok(relocated)
    }

    fn texture_object(&mut self, address: u64, texture: Texture) -> Result<u64> {
        if let Some(&handle) = self.texture_objects.get(&(address, texture)) {
            return Ok(handle);
        }
        let handle = self.context.texture_object(address, &texture)?;
        self.texture_objects.insert((address, texture), handle);
        Ok(handle)
    }

    /// A variable is looked for only when it is used, since the driver drops those that are not.
    fn address(&mut self, id: AllocationId) -> Result<u64> {
        if let Some(&address) = self.addresses.get(&id) {
            return Ok(address);
        }
        let kind = self.layout.addresses.allocations().get(id.0 as usize);
        let Some(&Allocation::Variable(variable)) = kind else {
            return Err(refusal("on CUDA the host cannot reach the memory of `malloc`"));
        };
        let variable = &self.layout.module()[variable];
        let address = self.context.global(&variable.name, variable.bytes as usize)?;
        self.addresses.insert(id, address);
        Ok(address)
    }
}

fn refusal(text: &str) -> Error {
    Error::plain(ErrorKind::Untranslatable, text)
}
