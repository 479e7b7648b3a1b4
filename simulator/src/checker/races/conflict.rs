//! Which pairs of accesses are a race, if nothing orders them.

use crate::checker::IssueKind;
use crate::code::{Order, Pc};
use crate::lanes::LANES;
use crate::observe::AccessKind;

/// All about an access that decides what it conflicts with, in one byte.
#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Class {
    Read, Write,
    /// `Flag` is a `volatile` read whose value is only compared.
    VolatileRead, Flag, VolatileWrite,
    /// These have the scope of the whole GPU, and the next four that of a block.
    StrongRead, StrongWrite, Update, Swap,
    BlockRead, BlockWrite, BlockUpdate, BlockSwap,
}

impl Class {
    pub fn new(kind: AccessKind, order: Order) -> Self {
        let [read, write, update, swap] = match order {
            Order::Plain => [Self::Read, Self::Write, Self::Update, Self::Swap],
            Order::Volatile { flag: true } => {
                [Self::Flag, Self::VolatileWrite, Self::Update, Self::Swap]
            }
            Order::Volatile { .. } => {
                [Self::VolatileRead, Self::VolatileWrite, Self::Update, Self::Swap]
            }
            Order::Strong { block_only: false, .. } => {
                [Self::StrongRead, Self::StrongWrite, Self::Update, Self::Swap]
            }
            Order::Strong { .. } => {
                [Self::BlockRead, Self::BlockWrite, Self::BlockUpdate, Self::BlockSwap]
            }
        };
        match kind {
            AccessKind::Read => read,
            AccessKind::Write => write,
            AccessKind::Update => update,
            AccessKind::CompareAndSwap => swap,
        }
    }

    #[inline]
    pub fn kind(self) -> AccessKind {
        use Class::*;
        match self {
            Read | VolatileRead | Flag | StrongRead | BlockRead => AccessKind::Read,
            Write | VolatileWrite | StrongWrite | BlockWrite => AccessKind::Write,
            Update | BlockUpdate => AccessKind::Update,
            Swap | BlockSwap => AccessKind::CompareAndSwap,
        }
    }

    fn is_plain(self) -> bool {
        matches!(self, Self::Read | Self::Write)
    }

    fn is_volatile(self) -> bool {
        matches!(self, Self::VolatileRead | Self::Flag | Self::VolatileWrite)
    }

    fn is_signal(self) -> bool {
        self == Self::Flag || !self.is_plain() && !self.is_volatile()
    }

    fn is_narrow(self) -> bool {
        matches!(self, Self::BlockRead | Self::BlockWrite | Self::BlockUpdate | Self::BlockSwap)
    }

    /// Whether two accesses of these classes need an order, in one block or in two.
    #[inline]
    pub fn conflicts(self, other: Self, in_one_block: bool) -> bool {
        use AccessKind::{CompareAndSwap, Read};
        let either = |test: fn(Self) -> bool| test(self) || test(other);
        match (self.kind(), other.kind()) {
            // A read that only gives a compare-and-swap its first guess can do no harm.
            (Read, Read | CompareAndSwap) | (CompareAndSwap, Read) => false,
            _ if either(Self::is_plain) || !either(Self::is_signal) => true,
            _ => !in_one_block && either(Self::is_narrow),
        }
    }
}

/// One thread's access.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub time: u64,
    pub block: u64,
    pub pc: Pc,
    pub thread: u16,
    pub class: Class,
}

impl Record {
    pub fn is_in_warp_of(&self, other: &Self) -> bool {
        self.block == other.block && self.thread / LANES as u16 == other.thread / LANES as u16
    }

    /// What is wrong if nothing orders this access and a later one by another thread.
    pub fn conflict(&self, later: &Self, agree: impl FnOnce() -> bool) -> Option<IssueKind> {
        let both_write = [self, later].iter().all(|it| it.class.kind() == AccessKind::Write);
        let is_volatile = self.class.is_volatile() || later.class.is_volatile();
        if !self.class.conflicts(later.class, self.block == later.block) {
            None
        } else if both_write && agree() {
            Some(IssueKind::SameValue)
        } else if self.is_in_warp_of(later) && self.time != later.time && is_volatile {
            Some(IssueKind::Lockstep)
        } else {
            Some(IssueKind::Race)
        }
    }
}
