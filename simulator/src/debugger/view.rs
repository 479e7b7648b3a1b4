//! What the debugger shows of the focused block, warp and lane.

use ptxplay_ptx::{FunctionId, Type};
use serde::{Deserialize, Serialize};

use super::Debugger;
use crate::Site;
use crate::code::Code;
use crate::lanes::{LANES, low_bits, truths};
use crate::layout::Placed;
use crate::machine::{Block, Path, State, Warp};

/// Lanes of a warp that are at one instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PathView {
    /// A bit for each lane.
    pub lanes: u32,
    /// Those of them that pass the instruction's guard.
    pub active: u32,
    /// The instruction that they run next, or wait at.
    pub site: Site,
    pub function: FunctionId,
    /// The calls by which they came there, outermost first.
    pub calls: Vec<Site>,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Activity {
    /// They are the ones to run when their warp next does.
    Next,
    /// They let other lanes of their warp go first.
    Behind,
    /// They poll memory, and have let other threads run.
    Polling,
    /// They wait for other lanes, at a warp operation.
    AwaitingLanes,
    /// They wait at the barrier of this number.
    AtBarrier(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegisterView<'a> {
    pub name: &'a str,
    pub ty: Type,
    /// Each lane's bits.
    pub values: [u64; LANES],
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VariableView<'a> {
    /// As the PTX has it, often mangled.
    pub name: &'a str,
    /// As declared. Compilers declare most arrays `.b8`.
    pub ty: Type,
    pub address: u64,
    pub bytes: &'a [u8],
}

impl Debugger {
    /// For each warp of the focused block, its paths in the order in which they run. A warp that
    /// has exited has none; a block that is not under way has no warps.
    pub fn warps(&self) -> Vec<Vec<PathView>> {
        let (Some(code), Some(block)) = (self.code(), self.block()) else { return Vec::new() };
        let paths = |warp: &Warp| (0..warp.paths.len()).map(|n| view(code, warp, n)).collect();
        block.warps.iter().map(paths).collect()
    }

    /// Where the focused warp stands: the path that runs next or, if all wait, the first.
    pub fn position(&self) -> Option<PathView> {
        let warp = self.warp().filter(|warp| !warp.paths.is_empty())?;
        let at_fault = self.lane_path().filter(|_| self.timeline.fault.is_some());
        Some(view(self.code()?, warp, at_fault.or(warp.ready()).unwrap_or(0)))
    }

    /// The focused warp's registers, of the function that the focused lane is in. They start as 0.
    pub fn registers(&self) -> Vec<RegisterView<'_>> {
        let (Some(code), Some(warp)) = (self.code(), self.warp()) else { return Vec::new() };
        let routine =
            self.lane_path().map_or(0, |index| code.ops[warp.paths[index].pc as usize].routine);
        let routine = &code.routines[routine as usize];
        let registers = routine.registers.iter().zip(&warp.file[routine.rows.clone()]);
        registers
            .map(|(register, row)| RegisterView {
                name: &register.name,
                ty: register.ty,
                values: row.map(|bits| bits & low_bits(register.ty.bits())),
            })
            .collect()
    }

    /// The focused block's shared variables.
    pub fn shared(&self) -> Vec<VariableView<'_>> {
        let (Some(code), Some(block)) = (self.code(), self.block()) else { return Vec::new() };
        let variables = code.layout.shared.iter().zip(0..).map(|(placed, slot)| {
            let end = if placed.bytes.is_empty() { block.shared.len() } else { placed.bytes.end };
            variable(
                placed,
                code.layout.shared_slots.address(slot),
                &block.shared[placed.bytes.start..end],
            )
        });
        variables.collect()
    }

    /// The focused lane's local variables, in the call that it is in.
    pub fn locals(&self) -> Vec<VariableView<'_>> {
        let (Some(code), Some(warp)) = (self.code(), self.warp()) else { return Vec::new() };
        let Some(frame) = self.lane_path().map(|index| warp.paths[index].frame()) else {
            return Vec::new();
        };
        let bytes = &warp.private[self.focus.lane][frame.start..];
        let slots =
            code.routines[frame.routine as usize].frame.slots.iter().zip(frame.first_slot..);
        let address = |slot| code.layout.local_slots.address(slot);
        slots
            .map(|(placed, slot)| variable(placed, address(slot), &bytes[placed.bytes.clone()]))
            .collect()
    }

    fn code(&self) -> Option<&Code> {
        Some(&self.timeline.simulation.as_ref()?.program.0)
    }

    pub(super) fn block(&self) -> Option<&Block> {
        let number = self.block_number(self.focus)?;
        self.timeline.simulation.as_ref()?.resident.iter().find(|block| block.number == number)
    }

    pub(super) fn warp(&self) -> Option<&Warp> {
        self.block()?.warps.get(self.focus.warp)
    }

    fn lane_path(&self) -> Option<usize> {
        self.warp()?.paths.iter().position(|path| path.lanes >> self.focus.lane & 1 == 1)
    }
}

fn view(code: &Code, warp: &Warp, index: usize) -> PathView {
    let Path { lanes, pc, ref frames, state, .. } = warp.paths[index];
    let op = &code.ops[pc as usize];
    PathView {
        lanes,
        active: op
            .guard
            .map_or(lanes, |(row, inversion)| lanes & (truths(&warp.file[row]) ^ inversion)),
        site: op.site,
        function: code.routines[op.routine as usize].id,
        calls: frames.iter().map(|frame| code.ops[frame.site as usize].site).collect(),
        activity: match state {
            State::Ready if warp.ready() == Some(index) => Activity::Next,
            State::Ready => Activity::Behind,
            State::Yielded => Activity::Polling,
            State::Gathering | State::Meeting => Activity::AwaitingLanes,
            State::AtBarrier { id, .. } => Activity::AtBarrier(id as u32),
        },
    }
}

fn variable<'a>(placed: &'a Placed, address: u64, bytes: &'a [u8]) -> VariableView<'a> {
    VariableView { name: &placed.name, ty: placed.ty, address, bytes }
}
