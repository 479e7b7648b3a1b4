//! What the checker, the profile and the debugger hear of a launch. Without an observer, none of
//! it is put together.

use std::ops::Range;

use ptxplay_ptx::AllocationId;
use serde::{Deserialize, Serialize};

use crate::code::{Barrier, CallSite, Collective, Exchange, Op, Pc, Transfer};
use crate::lanes::{LANES, Values};
use crate::machine::Frame;
use crate::{MemoryCall, Stage};

pub(crate) trait Observer {
    /// A launch of the timeline's stage of this number starts.
    fn launch(&mut self, _number: usize, _stage: &Stage, _time: u64) {}

    /// The host changes memory between two launches.
    fn host(&mut self, _call: &MemoryCall) {}

    /// Whether the launch should pause before this instruction. It is asked again on resuming.
    fn pauses(&mut self, _at: &At) -> bool {
        false
    }

    fn event(&mut self, _at: &At, _event: &Event) {}

    fn block_event(&mut self, _block: u64, _event: &BlockEvent) {}
}

/// A warp at an instruction.
pub(crate) struct At<'a> {
    /// The block's number, with `x` counting fastest.
    pub block: u64,
    pub warp: usize,
    pub pc: Pc,
    pub op: &'a Op,
    /// The lanes that are here, whatever the guard says.
    pub present: u32,
    /// The lanes that have not exited.
    pub live: u32,
    /// How many steps were taken before this one, in this launch and those before it.
    pub time: u64,
    /// The calls under way, outermost first.
    pub frames: &'a [Frame],
    pub file: &'a [Values],
}

pub(crate) enum Event<'a> {
    /// The instruction starts, with the lanes that pass its guard.
    Executes(u32),
    /// A branch sends its lanes different ways.
    Diverges,
    /// The lanes are at the end of a loop's iteration.
    Iterates,
    Access(&'a Accessed<'a>),
    /// `printf` or the texture unit reads memory for a lane.
    Peeks(&'a Accessed<'a>),
    Fence {
        lanes: u32,
        block_only: bool,
    },
    Exchanges(&'a Exchanged<'a>),
    Arrives {
        lanes: u32,
        id: usize,
        barrier: &'a Barrier,
    },
    Exits(u32),
    /// The lanes are about to get a new frame.
    Enters {
        site: &'a CallSite,
        frame: Frame,
    },
    /// The lanes are about to go back to this call.
    Leaves(&'a CallSite),
    /// `malloc` handed out these bytes of the heap.
    Allocates(Range<u64>),
}

/// A warp operation that is about to take place.
pub(crate) struct Exchanged<'a> {
    pub kind: Exchange,
    /// The lanes that take part, and those that they name.
    pub team: u32,
    pub members: u32,
    /// The instruction of each lane of the team.
    pub collectives: &'a [Option<&'a Collective>; LANES],
}

pub(crate) enum BlockEvent<'a> {
    /// A barrier lets go these lanes of each warp.
    Releases {
        id: usize,
        lanes: &'a [u32],
    },
    Ends,
}

/// Where bytes are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Storage {
    Allocation(AllocationId),
    /// The block's.
    Shared,
    /// Each lane's own frames.
    Private,
    Parameters,
}

/// A variable, an allocation or a block of the heap.
#[derive(Clone, Copy)]
pub(crate) struct Extent<'a> {
    pub storage: Storage,
    pub address: u64,
    /// Where in the storage it starts.
    pub start: usize,
    pub bytes: usize,
    /// `None` in an allocation.
    pub variable: Option<&'a crate::layout::Placed>,
}

/// The part of an access that lies in one extent. It is about to take place.
pub(crate) struct Accessed<'a> {
    pub extent: Extent<'a>,
    pub transfer: &'a Transfer,
    pub kind: AccessKind,
    pub lanes: u32,
    /// Where in the storage each lane's bytes start.
    pub offsets: &'a [usize; LANES],
    /// How many bytes each lane touches.
    pub bytes: usize,
    /// The storage's bytes; none for a lane's own.
    pub memory: &'a [u8],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AccessKind {
    Read,
    Write,
    /// An atomic other than a compare-and-swap.
    Update,
    CompareAndSwap,
}
