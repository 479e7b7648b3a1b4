//! The accesses to each part of a storage that a later one could race with.
//!
//! A page's cells are as wide as its narrowest access. Most cells need one record, and hold it
//! themselves.

use std::ops::Range;

use super::conflict::{Class, Record};
use super::crowd::Crowd;
use crate::checker::IssueKind;
use crate::checker::budget::Budget;
use crate::code::Pc;

const PAGE_BYTES: usize = 1024;
const WIDEST_CELL: usize = 16;

/// The order of earlier accesses to one thread's present one.
pub(super) trait Judge {
    fn precedes(&self, old: &Record) -> bool;

    /// Whether a barrier of the thread's whole block has come since.
    fn is_behind_barrier(&self, block: u64, time: u64) -> bool;

    /// Whether `block` has ended without passing anything on, so that nothing is ordered after it.
    fn is_sealed(&self, block: u64) -> bool;

    /// Reports two accesses without an order, if they conflict.
    fn unordered(&mut self, old: &Record, new: &Record) -> Option<IssueKind>;
}

#[derive(Clone, Copy, Default)]
enum Cell {
    #[default]
    Empty,
    /// A [`Record`] in 16 bytes. No launch comes near 2^40 steps or 2^32 blocks that have run.
    One { time: [u8; 5], class: Class, thread: u16, block: u32, pc: Pc },
    /// An index into [`Shadow::crowds`].
    Many(u32),
}

const _: () = assert!(size_of::<Cell>() == 16);

impl From<Record> for Cell {
    #[inline]
    fn from(Record { time, block, pc, thread, class }: Record) -> Self {
        let [a, b, c, d, e, ..] = time.to_le_bytes();
        Self::One { time: [a, b, c, d, e], class, thread, block: block as u32, pc }
    }
}

#[derive(Default)]
pub(super) struct Shadow {
    /// A page that has not been touched has no cells.
    pages: Vec<Box<[Cell]>>,
    crowds: Vec<Crowd>,
    free_crowds: Vec<u32>,
    /// Whether only one block can reach it, so that what lies behind a barrier is past.
    is_shared: bool,
    /// What it has taken from the budget.
    pub bytes: usize,
}

impl Shadow {
    pub fn of_shared_memory() -> Self {
        Self { is_shared: true, ..Self::default() }
    }

    /// The cells that an access to `bytes` covers, made if need be: each one's bytes.
    #[inline]
    pub fn cells(&mut self, bytes: Range<usize>, budget: &mut Budget) -> Option<Range<usize>> {
        let (page, width) = (
            bytes.start / PAGE_BYTES,
            1 << (bytes.start | bytes.len() | WIDEST_CELL).trailing_zeros(),
        );
        let count = self.pages.get(page).map_or(0, |cells| cells.len());
        if count * width < PAGE_BYTES {
            self.refine(page, PAGE_BYTES / width, budget)?;
        }
        Some(bytes.start..bytes.start + (PAGE_BYTES >> self.pages[page].len().trailing_zeros()))
    }

    #[cold]
    fn refine(&mut self, page: usize, count: usize, budget: &mut Budget) -> Option<()> {
        if page >= self.pages.capacity() {
            let room = (page + 1).max(2 * self.pages.len());
            self.take(room * size_of::<Box<[Cell]>>() / 2, budget)?;
            self.pages.reserve_exact(room - self.pages.len());
        }
        self.pages.resize_with(self.pages.len().max(page + 1), Box::default);
        self.take((count - self.pages[page].len()) * size_of::<Cell>(), budget)?;
        let (old, mut cells) = (std::mem::take(&mut self.pages[page]), vec![Cell::Empty; count]);
        for (index, cell) in cells.iter_mut().enumerate().filter(|_| !old.is_empty()) {
            let parts = count / old.len();
            *cell = match old[index / parts] {
                Cell::Many(crowd) if index % parts != 0 => {
                    self.house(self.crowds[crowd as usize].clone(), budget).unwrap_or_default()
                }
                whole => whole,
            };
        }
        self.pages[page] = cells.into();
        Some(())
    }

    fn take(&mut self, bytes: usize, budget: &mut Budget) -> Option<()> {
        self.bytes += bytes;
        budget.take(bytes).then_some(())
    }

    fn give(&mut self, bytes: usize, budget: &mut Budget) {
        self.bytes -= bytes;
        budget.give(bytes);
    }

    #[inline]
    fn cell(&mut self, offset: usize) -> Option<&mut Cell> {
        let cells = self.pages.get_mut(offset / PAGE_BYTES)?;
        cells.get_mut(offset % PAGE_BYTES * cells.len() / PAGE_BYTES)
    }

    fn house(&mut self, crowd: Crowd, budget: &mut Budget) -> Option<Cell> {
        self.take(crowd.spilled_bytes(), budget)?;
        if let Some(index) = self.free_crowds.pop() {
            self.crowds[index as usize] = crowd;
            return Some(Cell::Many(index));
        }
        if self.crowds.len() == self.crowds.capacity() {
            let more = (self.crowds.len() / 2).max(32);
            self.take(more * size_of::<Crowd>(), budget)?;
            self.crowds.reserve_exact(more);
        }
        self.crowds.push(crowd);
        Some(Cell::Many(self.crowds.len() as u32 - 1))
    }

    fn replace(&mut self, offset: usize, new: Cell, budget: &mut Budget) {
        if let Some(Cell::Many(index)) = self.cell(offset).map(|cell| std::mem::replace(cell, new))
        {
            let crowd = std::mem::take(&mut self.crowds[index as usize]);
            self.give(crowd.spilled_bytes(), budget);
            self.free_crowds.push(index);
        }
    }

    /// Adds an access to the cell at `offset`, and reports the earlier ones that it conflicts
    /// with. True if the cell is now a crowd that another block, or none, last added to.
    #[inline]
    pub fn add(
        &mut self,
        offset: usize,
        new: Record,
        judge: &mut impl Judge,
        budget: &mut Budget,
    ) -> bool {
        let is_shared = self.is_shared;
        let Some(cell) = self.cell(offset) else { return false };
        match *cell {
            Cell::Empty => *cell = new.into(),
            Cell::One { time: [a, b, c, d, e], class, thread, block, pc } => {
                let time = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]);
                let old = Record { time, block: block.into(), pc, thread, class };
                let is_ordered = judge.precedes(&old);
                if !is_ordered && class.conflicts(new.class, false) {
                    judge.unordered(&old, &new);
                }
                let is_past = is_shared && judge.is_behind_barrier(old.block, time);
                if is_past || is_ordered && [class, Class::Write].contains(&new.class) {
                    *cell = new.into();
                } else if ![new.class, Class::Write].contains(&class) || !judge.is_sealed(old.block)
                {
                    let mut crowd = Crowd::default();
                    crowd.push(&old, judge);
                    crowd.push(&new, judge);
                    let many = self.house(crowd, budget).unwrap_or_default();
                    self.replace(offset, many, budget);
                    return true;
                }
            }
            Cell::Many(index) => {
                let crowd = &mut self.crowds[index as usize];
                let (time, block) = crowd.newest.unwrap_or_default();
                if is_shared && judge.is_behind_barrier(block, time) {
                    self.replace(offset, new.into(), budget);
                    return false;
                }
                let before = crowd.spilled_bytes();
                crowd.check(&new, judge);
                let is_alone = crowd.is_empty();
                crowd.push(&new, judge);
                let after = crowd.spilled_bytes();
                if before != after {
                    self.give(before, budget);
                    self.take(after, budget);
                }
                if is_alone {
                    self.replace(offset, new.into(), budget);
                }
                return !is_alone && block != new.block;
            }
        }
        false
    }

    /// As [`Crowd::seal`], for the cell at `offset`.
    pub fn seal(&mut self, offset: usize, block: u64, budget: &mut Budget) {
        let Some(&mut Cell::Many(index)) = self.cell(offset) else { return };
        let crowd = &mut self.crowds[index as usize];
        let (before, only, after) =
            (crowd.spilled_bytes(), crowd.seal(block), crowd.spilled_bytes());
        self.give(before - after, budget);
        if let Some(record) = only {
            self.replace(offset, record.into(), budget);
        }
    }

    /// Forgets the accesses to these bytes.
    pub fn clear(&mut self, bytes: Range<usize>, budget: &mut Budget) {
        bytes.for_each(|offset| self.replace(offset, Cell::Empty, budget));
    }
}
