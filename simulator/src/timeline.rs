//! A series of launches on one memory, and the terms in which the tools speak of it.

use std::sync::Arc;

use ptxplay_ptx::{AllocationId, Fault, Space, Type, limits};
use ptxplay_source::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::code::Pc;
use crate::lanes::LANES;
use crate::launch::coordinates;
use crate::observe::{Accessed, At, Observer, Storage};
use crate::{Launch, Memory, MemoryCall, Program, Simulation, Site};

/// A launch, and how many times in a row it runs.
#[derive(Clone, Debug)]
pub struct Stage {
    /// At its start.
    pub(crate) simulation: Simulation,
    repeat: u32,
    /// What the host does once the last repetition has ended.
    afterwards: Vec<MemoryCall>,
}

impl Stage {
    /// # Errors
    /// If the launch does not suit the kernel.
    pub fn new(program: &Program, launch: Launch, repeat: u32) -> Result<Self, Diagnostic> {
        Ok(Self { simulation: Simulation::new(program, launch)?, repeat, afterwards: Vec::new() })
    }

    /// Adds to what the host does between this stage and the next.
    pub fn then(&mut self, call: MemoryCall) {
        self.afterwards.push(call);
    }
}

/// Launches that run one after another. Time is counted in steps, from the start of the first.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub(crate) stages: Arc<[Stage]>,
    pub(crate) memory: Memory,
    /// The launch under way, or the last one.
    pub(crate) simulation: Option<Simulation>,
    pub(crate) stage: usize,
    /// How many launches of the stage have started.
    pub(crate) started: u32,
    /// The time at which the launch under way started.
    pub(crate) launch_time: u64,
    between_launches: bool,
    /// How many stages have been followed by their calls of the host.
    completed: usize,
    pub(crate) printed: String,
    pub(crate) fault: Option<Fault>,
}

impl Timeline {
    pub fn new(memory: Memory, stages: Vec<Stage>) -> Self {
        Self {
            stages: stages.into(),
            memory,
            simulation: None,
            stage: 0,
            started: 0,
            launch_time: 0,
            between_launches: true,
            completed: 0,
            printed: String::new(),
            fault: None,
        }
    }

    pub fn time(&self) -> u64 {
        self.launch_time + self.simulation.as_ref().map_or(0, |simulation| simulation.totals.steps)
    }

    /// The number of the stage under way, or of the last one that ran.
    pub fn stage(&self) -> usize {
        self.stage
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What `printf` has written so far.
    pub fn printed(&self) -> &str {
        &self.printed
    }

    /// The fault that ended it, if one has.
    pub fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    /// The fault's thread and instruction.
    pub fn fault_visit(&self) -> Option<Visit> {
        let (fault, simulation) = (self.fault.as_ref()?, self.simulation.as_ref()?);
        let site = simulation.program.0.ops.iter().find(|op| op.site.span == fault.span)?.site;
        let (time, stage, block, thread) = (self.time(), self.stage, fault.block, fault.thread);
        Some(Visit { time, stage, block, thread, site })
    }

    /// The share of all blocks that have ended, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let blocks = |stage: &Stage| stage.simulation.launch.blocks() as f64;
        let all =
            |stages: &[Stage]| stages.iter().map(|s| blocks(s) * f64::from(s.repeat)).sum::<f64>();
        let Some(simulation) = &self.simulation else { return 0.0 };
        let repeated = blocks(&self.stages[self.stage]) * f64::from(self.started - 1);
        let done = all(&self.stages[..self.stage]) + repeated + simulation.blocks_done() as f64;
        (done / all(&self.stages)) as f32
    }

    /// Runs up to `steps`, or until the observer pauses. True once all has run, or at a fault.
    pub(crate) fn advance(&mut self, steps: u64, observer: &mut dyn Observer) -> bool {
        let end = self.time().saturating_add(steps);
        while self.fault.is_none() && (!self.between_launches || self.start_next(observer)) {
            let left = end - self.time();
            let Some(simulation) = &mut self.simulation else { break };
            let result = simulation.observe(&mut self.memory, left, Some(observer));
            let printed = simulation.take_printed();
            if self.printed.len() < limits::PRINTED_BYTES {
                self.printed += &printed;
            }
            match result {
                Ok(false) => return false,
                Ok(true) => self.between_launches = true,
                Err(fault) => self.fault = Some(fault),
            }
        }
        true
    }

    /// False if no launch is left.
    fn start_next(&mut self, observer: &mut dyn Observer) -> bool {
        let started = |stage| if stage == self.stage { self.started } else { 0 };
        let mut later = self.stage..self.stages.len();
        let next = later.find(|&n| started(n) < self.stages[n].repeat);
        let completed = next.unwrap_or(self.stages.len());
        for stage in &self.stages[self.completed..completed] {
            for call in &stage.afterwards {
                observer.host(call);
                self.memory.apply(call);
            }
        }
        self.completed = completed;
        let Some(next) = next else { return false };
        (self.stage, self.started, self.launch_time) = (next, started(next) + 1, self.time());
        self.simulation.insert(self.stages[next].simulation.clone()).totals.earlier_steps =
            self.launch_time;
        self.between_launches = false;
        observer.launch(next, &self.stages[next], self.launch_time);
        true
    }
}

/// A thread at an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Visit {
    /// When it is about to run the instruction.
    pub time: u64,
    /// An index into the timeline's stages.
    pub stage: usize,
    pub block: [u32; 3],
    pub thread: [u32; 3],
    pub site: Site,
}

/// A byte of memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    pub region: Region,
    pub offset: u64,
    /// The size of the elements that the instruction moves, which PTX seldom declares.
    pub element_bytes: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Region {
    Allocation(AllocationId),
    /// A shared, local or parameter variable, by its name in the PTX.
    Variable {
        name: String,
        space: Space,
        ty: Type,
    },
}

impl Accessed<'_> {
    /// The byte at `offset` of the storage.
    pub fn location(&self, offset: usize) -> Option<Location> {
        let (region, offset) = match (self.extent.storage, self.extent.variable) {
            (Storage::Allocation(id), _) => (Region::Allocation(id), offset),
            (_, placed) => {
                let (name, space, ty) = (placed?.name.clone(), placed?.space, placed?.ty);
                (Region::Variable { name, space, ty }, offset - self.extent.start)
            }
        };
        Some(Location { region, offset: offset as u64, element_bytes: self.transfer.bytes as u32 })
    }
}

/// The launch that an observer is watching.
#[derive(Clone)]
pub(crate) struct Watched {
    pub stage: usize,
    pub program: Program,
    pub grid: [u32; 3],
    pub block: [u32; 3],
}

impl Watched {
    pub fn new(number: usize, Stage { simulation, .. }: &Stage) -> Self {
        let Launch { grid, block, .. } = simulation.launch;
        Self { stage: number, program: simulation.program.clone(), grid, block }
    }

    pub fn visit(&self, time: u64, block: u64, thread: usize, pc: Pc) -> Visit {
        let (block, thread) =
            (coordinates(block, self.grid), coordinates(thread as u64, self.block));
        Visit { time, stage: self.stage, block, thread, site: self.program.0.ops[pc as usize].site }
    }

    pub fn visit_by(&self, at: &At, lane: usize) -> Visit {
        self.visit(at.time, at.block, at.warp * LANES + lane, at.pc)
    }
}
