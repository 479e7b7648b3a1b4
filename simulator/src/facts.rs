//! What the checker needs to know of each op besides its steps. The machine never reads it.

use std::collections::HashMap;
use std::ops::Range;

use ptxplay_ptx::Space;

use crate::code::Site;
use crate::lanes::Row;

pub(crate) struct CodeFacts {
    /// One for each op.
    pub ops: Vec<Facts>,
    pub build: Build,
    /// The source's names of registers that may be read before they are written.
    pub variables: HashMap<Row, String>,
}

/// How near the PTX is to its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Build {
    /// From ptxplay's compiler, with its markers.
    Marked,
    /// From `nvcc -G`.
    Debug,
    /// Any other: its compiler may have moved code, and merged it.
    Optimised,
}

#[derive(Default)]
pub(crate) struct Facts {
    pub rule: Rule,
    /// Its source operands in order, but for addresses.
    pub reads: Box<[Row]>,
    pub writes: Box<[Row]>,
    pub addresses: Box<[Address]>,
    /// The bits of a source that count.
    pub source_mask: u64,
    /// The markers that stand before it.
    pub markers: Box<[(Site, Marker)]>,
    /// Whether a marker says that it stores a part of a struct, or of a `memcpy`.
    pub is_copy: bool,
    /// Whether it is an atomic that computes nothing from the old value.
    pub is_exchange: bool,
}

/// A register that is the base of an access.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub base: Row,
    pub space: Option<Space>,
    /// The lanes whose addresses count.
    pub lanes: u32,
}

/// How an op's results follow from its sources.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Rule {
    /// It computes nothing from them: its steps and its flow say what it does.
    #[default]
    Effect,
    /// The result is an address within a shared, local or constant space, or a generic one.
    Address {
        is_generic: bool,
    },
    /// Each bit of a result is a bit of one of the first `data` sources, as the others choose.
    Move {
        data: usize,
    },
    /// As `Move`, but a bit may also be inverted or masked, or the whole shifted or widened.
    Bits {
        data: usize,
    },
    Xor,
    Select,
    /// A comparison with 0 or 1, as a `bool` in memory needs.
    Truth,
    /// Integer arithmetic, where a bit depends on no higher one. The sources from `addends` on
    /// are added, and may be addresses.
    Carry {
        addends: usize,
    },
    /// Arithmetic on the two halves of a register.
    Halves,
    Divide,
    Arithmetic,
    MatrixProduct,
    /// `ldmatrix`, `stmatrix`, and `wmma`'s loads and stores.
    MatrixTransfer(Option<MatrixAlignment>),
    AsyncCopy,
    CommitCopies,
    /// It waits for all groups of copies but this many, or for every copy.
    WaitForCopies(Option<u64>),
}

/// What `wmma` asks of its address and its stride.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MatrixAlignment {
    pub stride: Option<Row>,
    pub element_bytes: u32,
    pub start_bytes: u32,
}

/// A [`ptxplay_ptx::MarkerKind`], in the machine's terms.
pub(crate) enum Marker {
    Unset(Row),
    /// A variable of the frame begins or ends. Its `unset` bytes lose their values.
    Scope {
        slot: u32,
        is_alive: bool,
        unset: Range<usize>,
    },
    Dangling(String),
    Index {
        index: Row,
        bits: u32,
        length: u64,
        name: String,
    },
}
