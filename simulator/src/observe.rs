//! What the checker, the profile and the debugger hear of a launch. Without an observer, none of
//! it is put together.

use std::ops::Range;

use ptxplay_ptx::AllocationId;
use serde::{Deserialize, Serialize};

use crate::Stage;
use crate::code::{Barrier, Op, Pc, Transfer};
use crate::lanes::{LANES, Values};

pub(crate) trait Observer {
    /// A launch of the timeline's stage of this number starts.
    fn launch(&mut self, _number: usize, _stage: &Stage) {}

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
}

pub(crate) enum Event<'a> {
    /// The instruction starts, with the lanes that pass its guard.
    Executes(u32),
    /// A branch sends its lanes different ways.
    Diverges,
    Access(&'a Accessed<'a>),
    Fence {
        lanes: u32,
        block_only: bool,
    },
    /// These lanes have met at a `bar.warp.sync`, or at another operation with `.sync`.
    Meets(u32),
    Arrives {
        lanes: u32,
        id: usize,
        barrier: &'a Barrier,
    },
    Exits(u32),
    /// A call gave these lanes a new frame.
    Enters {
        lanes: u32,
        frame: Range<usize>,
    },
    /// `malloc` handed out these bytes of the heap.
    Allocates(Range<u64>),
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

/// The part of an access that lies in one extent. It has taken place.
pub(crate) struct Accessed<'a> {
    pub extent: Extent<'a>,
    pub transfer: &'a Transfer,
    pub kind: AccessKind,
    pub lanes: u32,
    /// Where in the storage each lane's bytes start.
    pub offsets: &'a [usize; LANES],
    /// How many bytes each lane touches.
    pub bytes: usize,
    pub file: &'a [Values],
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
