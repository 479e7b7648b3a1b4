//! Finds races: checks each access against the earlier ones to the same bytes.

mod clock;
mod conflict;
mod copies;
mod crowd;
mod shadow;
mod signals;

use std::ops::Range;

use clock::BlockOrder;
use conflict::{Class, Record};
use copies::{AsyncCopy, Copies};
use ptxplay_ptx::AllocationId;
use shadow::{Judge, Shadow};
use signals::Signals;

use super::budget::Budget;
use super::data_flow::DataFlow;
use super::report::Issues;
use super::{Detail, Issue, IssueKind};
use crate::code::{Code, Order};
use crate::facts::Rule;
use crate::lanes::{LANES, lanes};
use crate::observe::{AccessKind, Accessed, At, Storage};

/// What is known of global memory in one launch. Nothing races with an earlier launch.
#[derive(Default)]
pub(super) struct LaunchRaces {
    allocations: Vec<(Shadow, Signals)>,
    /// For each block that has started, whether it [`Judge::is_sealed`].
    sealed: Vec<bool>,
}

pub(super) struct BlockRaces {
    pub order: BlockOrder,
    shared: (Shadow, Signals),
    copies: Copies,
    /// The cells of global memory whose crowds it has added to.
    crowded: Vec<(AllocationId, usize)>,
}

impl BlockRaces {
    pub fn new(number: u64, threads: usize) -> Self {
        Self {
            order: BlockOrder::new(number, threads),
            shared: (Shadow::of_shared_memory(), Signals::default()),
            copies: Copies::default(),
            crowded: Vec::new(),
        }
    }
}

impl LaunchRaces {
    fn allocation(&mut self, AllocationId(index): AllocationId) -> &mut (Shadow, Signals) {
        let length = self.allocations.len().max(index as usize + 1);
        self.allocations.resize_with(length, Default::default);
        &mut self.allocations[index as usize]
    }

    /// `malloc` has handed out these bytes anew.
    pub fn forget(&mut self, heap: AllocationId, bytes: Range<usize>, budget: &mut Budget) {
        self.allocation(heap).0.clear(bytes, budget);
    }

    pub fn end_block(&mut self, number: u64, block: BlockRaces, budget: &mut Budget) {
        budget.give(block.shared.0.bytes + block.shared.1.bytes);
        budget.give(size_of_val(&block.crowded[..]));
        if !block.order.has_passed_on {
            self.sealed.resize(self.sealed.len().max(number as usize + 1), false);
            self.sealed[number as usize] = true;
            for (id, offset) in block.crowded {
                self.allocation(id).0.seal(offset, number, budget);
            }
        }
    }

    /// What it has taken from the budget.
    pub fn bytes(&self) -> usize {
        self.allocations.iter().map(|(shadow, signals)| shadow.bytes + signals.bytes).sum()
    }
}

/// Checks what one warp does at one instruction.
pub(super) struct RaceCheck<'a> {
    pub at: &'a At<'a>,
    pub code: &'a Code,
    pub data_flow: &'a DataFlow,
    pub launch: &'a mut LaunchRaces,
    pub block: &'a mut BlockRaces,
    pub issues: &'a mut Issues,
    pub budget: &'a mut Budget,
}

impl RaceCheck<'_> {
    /// An access to shared or global memory.
    pub fn access(&mut self, access: &Accessed) {
        let (at, class) = (self.at, Class::new(access.kind, access.transfer.order));
        let Accessed { extent, .. } = access;
        let variable =
            extent.address - if extent.variable.is_some() { 0 } else { extent.start as u64 };
        for lane in lanes(access.lanes) {
            let bytes = access.offsets[lane]..access.offsets[lane] + access.bytes;
            if extent.storage == Storage::Shared {
                self.check_copies(access, lane, &bytes, variable);
            }
            if access.transfer.order != Order::Plain {
                let signals = match extent.storage {
                    Storage::Allocation(id) => &mut self.launch.allocation(id).1,
                    _ => &mut self.block.shared.1,
                };
                signals.pass(access, lane, at, &mut self.block.order, self.budget);
            }
            self.add(Subject::Access(access), extent.storage, variable, lane, class, bytes);
        }
    }

    fn check_copies(
        &mut self,
        access: &Accessed,
        lane: usize,
        bytes: &Range<usize>,
        variable: u64,
    ) {
        let (copies, now) = (&mut self.block.copies, self.issues.now(self.at, lane));
        if self.code.facts.ops[self.at.pc as usize].rule == Rule::AsyncCopy {
            self.budget.take(size_of::<AsyncCopy>());
            copies.start(now, bytes.clone(), variable);
        } else if copies.is_under_way(bytes) {
            let kind = IssueKind::MissingWait;
            self.issues.add((kind, variable, [now.pc; 2]), |launches| Issue {
                other: copies.find(bytes).map(|started| launches.visit(started)),
                accesses: vec![access.kind, AccessKind::Write],
                location: access.location(bytes.start),
                ..Issue::new(kind, launches.visit(now), Detail::None)
            });
        }
    }

    pub fn commit_copies(&mut self, active: u32) {
        lanes(active).for_each(|lane| self.block.copies.commit(self.at.warp * LANES + lane));
    }

    /// A copy may write as late as its wait, so that is when others must be ordered after it.
    pub fn wait_for_copies(&mut self, active: u32, left: Option<u64>) {
        for lane in lanes(active) {
            while let Some(copy) = self.block.copies.finish(self.at.warp * LANES + lane, left) {
                self.budget.give(size_of::<AsyncCopy>());
                self.add(
                    Subject::CopyEnd,
                    Storage::Shared,
                    copy.variable,
                    lane,
                    Class::Write,
                    copy.bytes,
                );
            }
        }
    }

    #[inline]
    fn add(
        &mut self,
        subject: Subject,
        storage: Storage,
        variable: u64,
        lane: usize,
        class: Class,
        bytes: Range<usize>,
    ) {
        let (at, thread) = (self.at, self.at.warp * LANES + lane);
        let new =
            Record { time: at.time, block: at.block, pc: at.pc, thread: thread as u16, class };
        if let Storage::Allocation(id) = storage {
            self.launch.allocation(id);
        }
        let (LaunchRaces { allocations, sealed }, block) = (&mut *self.launch, &mut *self.block);
        let shadow = match storage {
            Storage::Allocation(id) => &mut allocations[id.0 as usize].0,
            _ => &mut block.shared.0,
        };
        let (code, data_flow, issues, order) =
            (self.code, self.data_flow, &mut *self.issues, &block.order);
        let mut judge = ThreadJudge {
            at,
            code,
            data_flow,
            issues,
            order,
            sealed,
            subject,
            variable,
            thread,
            cell: 0..0,
        };
        let mut start = bytes.start;
        while start < bytes.end {
            let Some(cell) = shadow.cells(start..bytes.end, self.budget) else { return };
            (start, judge.cell) = (cell.end, cell.clone());
            if shadow.add(cell.start, new, &mut judge, self.budget)
                && let Storage::Allocation(id) = storage
                && self.budget.take(size_of::<(AllocationId, usize)>())
            {
                block.crowded.push((id, cell.start));
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    Access(&'a Accessed<'a>),
    CopyEnd,
}

struct ThreadJudge<'a> {
    at: &'a At<'a>,
    code: &'a Code,
    data_flow: &'a DataFlow,
    issues: &'a mut Issues,
    order: &'a BlockOrder,
    sealed: &'a [bool],
    subject: Subject<'a>,
    /// The address of the variable or the allocation.
    variable: u64,
    thread: usize,
    cell: Range<usize>,
}

impl Judge for ThreadJudge<'_> {
    #[inline]
    fn precedes(&self, old: &Record) -> bool {
        // A value that went into a shuffle or a vote had been read by then.
        let was_exchanged = || {
            old.class.kind() == AccessKind::Read
                && self.data_flow.feeds_exchange[old.pc as usize]
                && self.order.has_exchanged(old.block, old.thread, old.time, self.thread)
        };
        self.order.precedes(old.block, old.thread, old.time, self.thread) || was_exchanged()
    }

    #[inline]
    fn is_behind_barrier(&self, block: u64, time: u64) -> bool {
        self.order.is_behind_barrier(block, time)
    }

    #[inline]
    fn is_sealed(&self, block: u64) -> bool {
        self.sealed.get(block as usize) == Some(&true)
    }

    #[cold]
    fn unordered(&mut self, old: &Record, new: &Record) -> Option<IssueKind> {
        // All that a copy could conflict with was reported as it started, or while it was under way.
        let Subject::Access(access) = self.subject else { return None };
        let kind = old.conflict(new, || self.agree(access, old))?;
        let pair = if old.class.kind() == AccessKind::Read { [old, new] } else { [new, old] };
        let moments = pair.map(|it| self.issues.moment(it.time, it.block, it.thread.into(), it.pc));
        let detail = match self.code.facts.ops[old.pc as usize].rule {
            Rule::WaitForCopies(_) => Detail::AsyncCopy,
            _ if old.is_in_warp_of(new) => Detail::SameWarp,
            _ => Detail::None,
        };
        self.issues.add((kind, self.variable, pair.map(|record| record.pc)), |launches| Issue {
            other: Some(launches.visit(moments[1])),
            accesses: pair.map(|record| record.class.kind()).into(),
            location: access.location(self.cell.start),
            ..Issue::new(kind, launches.visit(moments[0]), detail)
        });
        Some(kind)
    }
}

impl ThreadJudge<'_> {
    /// Whether the store writes to the cell what `old` did, which is there still unless it is a
    /// part of this same store.
    fn agree(&self, access: &Accessed, old: &Record) -> bool {
        let (size, rows) = (access.transfer.bytes, &access.transfer.rows);
        let stored = |thread: usize, offset: usize| {
            let byte = offset.checked_sub(access.offsets[thread % LANES])?;
            Some((self.at.file[*rows.get(byte / size)?][thread % LANES] >> (byte % size * 8)) as u8)
        };
        self.cell.clone().all(|offset| {
            let before = match old.time == self.at.time {
                true => stored(old.thread.into(), offset),
                false => access.memory.get(offset).copied(),
            };
            stored(self.thread, offset) == before
        })
    }
}
