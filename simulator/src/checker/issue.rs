//! What the checker finds.

use ptxplay_ptx::Space;

use crate::observe::AccessKind;
use crate::{Location, Region, Visit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IssueKind {
    /// Two threads reach the same bytes, one of them writes, and nothing orders them.
    Race,
    /// A use of a variable, a register or memory that nothing has given a value.
    Uninitialised,
    /// Threads skip a barrier, or are let through one from different places.
    DivergentBarrier,
    /// The lanes that run a warp operation are not those that it names.
    WarpMask,
    /// A use of what a shuffle got from a lane that took no part.
    MissingLane,
    /// An access to shared memory that an asynchronous copy may still be writing.
    MissingWait,
    /// A `wmma` load or store whose address or stride is not aligned.
    MatrixAlignment,
    /// An access to a local variable whose scope has ended.
    DanglingPointer,
    /// An access through another thread's local address, or another block's shared address.
    ForeignPointer,
    /// An address within a state space is used as a generic one, or the reverse.
    AddressSpace,
    /// An index past the end of an array that lies inside a larger object.
    PastRow,
    /// An integer division or remainder by zero.
    DivisionByZero,
    /// Lanes of a warp talk through `volatile` memory, and rely on moving together.
    Lockstep,
    /// Threads store one same value without order.
    SameValue,
}

impl IssueKind {
    /// Whether it is only worth knowing, and no bug in itself.
    pub fn is_note(self) -> bool {
        matches!(self, Self::Lockstep | Self::SameValue)
    }
}

/// The first case of something that happened on some lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Issue {
    pub kind: IssueKind,
    /// The thread to look at: in a race, the one that reads, if one does.
    pub visit: Visit,
    /// The thread that it conflicts with, or the other place that a value or a pointer passed.
    pub other: Option<Visit>,
    /// What `visit` and `other` do to memory.
    pub accesses: Vec<AccessKind>,
    pub location: Option<Location>,
    pub detail: Detail,
    /// How many cases were seen.
    pub count: u64,
}

impl Issue {
    pub(super) fn new(kind: IssueKind, visit: Visit, detail: Detail) -> Self {
        Self { kind, visit, other: None, accesses: Vec::new(), location: None, detail, count: 0 }
    }

    pub(super) fn region(&self) -> Option<&Region> {
        self.location.as_ref().map(|location| &location.region)
    }
}

/// What else there is to say of an [`Issue`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    None,
    /// The race is between lanes of one warp.
    SameWarp,
    /// The race is with the end of an asynchronous copy.
    AsyncCopy,
    /// `visit` reads unset memory, and the value is used there or at `other`.
    UnsetRead(Usage),
    /// `visit` uses unset local memory.
    UnsetMemory(Usage),
    /// `visit` uses a variable of the source that is unset.
    UnsetVariable(String, Usage),
    UnsetRegister(String, Usage),
    /// `visit` shuffles from this lane, and the value is used there or at `other`.
    MissingLane(u32, Usage),
    /// `other` has skipped the instruction, and gone on with code that `visit` runs too.
    Skipped,
    /// `other` waits at the same barrier, but in another iteration of a loop or another call.
    OtherPass,
    /// The lane's own bit is not in this mask.
    NotInMask(u32),
    /// This mask names `other`, which gave another.
    MasksDiffer(u32),
    /// A shuffle's width is no power of two.
    Width(u32),
    /// Only this many lanes run an instruction that needs 32.
    PartialWarp(u32),
    /// The stride, in elements, is no multiple of the second number.
    Stride(i64, u32),
    /// The address is no multiple of this many bytes.
    Start(u32),
    /// The variable whose scope has ended, if its name is known.
    Variable(String),
    /// The space that a foreign pointer points into.
    Space(Space),
    /// An address within this space is used as a generic one.
    NotGeneric(Space),
    /// A generic address is used as one within this space.
    Generic(Space),
    /// `array` is as the source spells it, or empty.
    Index {
        array: String,
        index: i64,
        length: u64,
    },
}

/// What a value is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Arithmetic,
    Branch,
    Address,
    Printing,
    /// It is stored to global memory.
    Store,
}
