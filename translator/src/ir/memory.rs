//! Memory as PTX sees it (regions) and as WGSL does (stores), and the places that can fault.

use std::ops::Range;
use std::rc::Rc;

use ptxplay_ptx::{AllocationId, FaultKind, FunctionId, Space};
use ptxplay_source::Span;
use rustc_hash::FxHashSet;

use super::{Intrinsic, Ty};
use crate::Resource;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionId(pub u32);

/// A buffer or a variable: a range of addresses that an access must stay inside.
#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    pub kind: RegionKind,
    pub address: u64,
    /// `None` for a buffer, whose length is a uniform.
    pub bytes: Option<u32>,
    /// If it is a local variable of a recursive function: where its copies lie.
    pub frames: Option<Frames>,
    /// If it is a local variable of a function that returns: those that can run before then.
    pub scope: Option<Rc<FxHashSet<FunctionId>>>,
}

/// A copy of a variable for each depth. Their bytes are packed, but their addresses lie far apart,
/// so that an overrun faults.
#[derive(Clone, Copy, Debug)]
pub struct Frames {
    /// The length of one copy.
    pub bytes: u32,
    /// The distance between two copies' bytes: a multiple of 16.
    pub stride: u32,
    /// The base-2 logarithm of the distance between their addresses.
    pub shift: u32,
}

impl Region {
    pub fn new(name: String, kind: RegionKind, address: u64, bytes: Option<u32>) -> Self {
        Self { name, kind, address, bytes, frames: None, scope: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// Global or constant memory.
    Allocation(AllocationId),
    Shared,
    /// One for each thread: local variables and parameters.
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// `None` for a generic address.
    pub space: Option<Space>,
    /// 1, 2, 4, 8 or 16. The value's type is [`Ty::of_bytes`].
    pub bytes: u8,
    pub volatile: bool,
    /// Whether it may race with other threads' accesses, as an atomic, `.relaxed` or `.volatile`
    /// one may.
    pub strong: bool,
    /// Whether it is a load that goes past the first cache, and so may see another block's stores.
    pub uncached: bool,
    /// Whether being out of bounds is no fault. A byte is then read as 0, and more as anything.
    pub quiet: bool,
    /// The number of the function whose `ld` or `st` it is.
    pub function: Option<u16>,
}

impl Access {
    pub fn new(space: Option<Space>, bytes: u32) -> Self {
        Self {
            space,
            bytes: bytes as u8,
            volatile: false,
            strong: false,
            uncached: false,
            quiet: false,
            function: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Add,
    And,
    Or,
    Xor,
    MinU,
    MaxU,
    Exchange,
    Cas,
    /// Stores what this library function makes of the old value and the operand.
    Combine(Intrinsic),
    /// The same, for a function that a device's own f32 atomic add may stand in for.
    AddF32(Intrinsic),
    /// On the heap's first record, with a size: gives the offset of a new block.
    Malloc,
    /// On the same, with an offset: gives 1 if a block started there.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StoreId(pub u32);

/// A WGSL array that holds one region or several.
#[derive(Clone, Debug)]
pub struct Store {
    pub name: String,
    pub home: Home,
    pub element: Ty,
    pub atomic: bool,
    pub written: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    Binding(Resource),
    Workgroup { bytes: u32 },
    Private { bytes: u32 },
}

/// An access to a store, whose index counts in units of `bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub store: StoreId,
    pub bytes: u8,
}

/// A place that can fault. A fault's record holds the site's number, from 1, and two words of
/// detail.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub span: Span,
    pub kind: SiteKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SiteKind {
    /// The details are the address or, if there is an `origin`, the low one is an index from it in
    /// units of `bytes`, which is signed unless `origin` says otherwise.
    Access {
        bytes: u32,
        write: bool,
        origin: Option<(u64, bool)>,
        /// If the address may have been meant for other memory than the access can reach: the
        /// addresses round what it can reach, which are plain overruns.
        near: Vec<Range<u64>>,
    },
    /// The details are the address of the message.
    Assert,
    Plain(FaultKind),
}
