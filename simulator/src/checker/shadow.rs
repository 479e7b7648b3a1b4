//! The recent accesses to each word of memory, and which pairs of accesses are a race.

use smallvec::SmallVec;

use super::IssueKind;
use super::clock::Time;
use crate::code::{Order, Pc};
use crate::lanes::LANES;
use crate::observe::AccessKind;

pub(super) const WORD: usize = 4;
const PAGE_WORDS: usize = 256;

/// One thread's access to some bytes of a word.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub time: Time,
    pub block: u64,
    /// What a store wrote, in its place in the word.
    pub value: u32,
    pub pc: Pc,
    pub thread: u16,
    /// A bit for each byte.
    pub bytes: u8,
    pub kind: AccessKind,
    pub order: Order,
}

impl Record {
    fn is_in_warp_of(&self, other: &Self) -> bool {
        self.block == other.block && self.thread / LANES as u16 == other.thread / LANES as u16
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.order, self.bytes) == (other.kind, other.order, other.bytes)
    }

    /// What is wrong if nothing orders this access and a later one by another thread.
    fn conflict(&self, later: &Self) -> Option<IssueKind> {
        use AccessKind::{CompareAndSwap, Read, Write};
        let common = self.bytes & later.bytes;
        if common == 0 || (self.kind, later.kind) == (Read, Read) {
            return None;
        }
        let either = |test: &dyn Fn(&Self) -> bool| test(self) || test(later);
        let is_volatile = |record: &Self| matches!(record.order, Order::Volatile { .. });
        let is_signal = |record: &Self| match record.order {
            Order::Plain => false,
            Order::Volatile { flag } => flag,
            Order::Strong { .. } => true,
        };
        let is_narrow =
            |record: &Self| matches!(record.order, Order::Strong { block_only: true, .. });
        let is_covered = !either(&|record| record.order == Order::Plain) && either(&is_signal);
        // A read that only gives a compare-and-swap its first guess can do no harm.
        let is_guess =
            either(&|record| record.kind == Read) && either(&|r| r.kind == CompareAndSwap);
        let differing = (self.value ^ later.value).to_le_bytes();
        let agree = (0..WORD).all(|byte| common >> byte & 1 == 0 || differing[byte] == 0);
        if is_guess || is_covered && (self.block == later.block || !either(&is_narrow)) {
            None
        } else if (self.kind, later.kind) == (Write, Write) && agree {
            Some(IssueKind::SameValue)
        } else if self.is_in_warp_of(later) && self.time != later.time && either(&is_volatile) {
            Some(IssueKind::Lockstep)
        } else {
            Some(IssueKind::Race)
        }
    }
}

/// A word's records, oldest first.
#[derive(Clone, Default)]
pub(super) struct Cell(SmallVec<[Record; 2]>);

impl Cell {
    /// Adds an access, and reports each earlier one that it conflicts with.
    ///
    /// Of like accesses that are not ordered, it keeps the first, the last, and one from another
    /// warp between them. So a race can be missed only if a write is ordered after those three
    /// and not after the others; none is ever made up.
    #[inline]
    pub fn add(
        &mut self,
        new: Record,
        precedes: impl Fn(&Record) -> bool,
        mut report: impl FnMut(IssueKind, &Record),
    ) {
        let overwrites = new.kind == AccessKind::Write && new.order == Order::Plain;
        let (mut kept, mut likes, mut second_like, mut last_like) = (0, 0, 0, 0);
        let records = self.0.as_mut_slice();
        for index in 0..records.len() {
            let old = records[index];
            if !precedes(&old) {
                old.conflict(&new).into_iter().for_each(|kind| report(kind, &old));
            } else if old.is_like(&new) || overwrites && old.bytes & !new.bytes == 0 {
                continue;
            }
            if old.is_like(&new) {
                (likes, second_like, last_like) = (likes + 1, last_like, kept);
            }
            records[kept] = old;
            kept += 1;
        }
        self.0.truncate(kept);
        if likes >= 3 {
            let is_redundant = self.0[last_like].is_in_warp_of(&new);
            self.0.remove(if is_redundant { last_like } else { second_like });
        }
        self.0.push(new);
    }
}

/// The cells of one storage, in pages that are made when first touched.
#[derive(Default)]
pub(super) struct Shadow {
    pages: Vec<Option<Box<[Cell]>>>,
    /// How many cells it has made.
    pub cells: u64,
}

impl Shadow {
    /// `None` if the cell's page is not there and it `may_grow` no more.
    #[inline]
    pub fn cell(&mut self, word: usize, may_grow: bool) -> Option<&mut Cell> {
        let page = word / PAGE_WORDS;
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        if self.pages[page].is_none() && may_grow {
            self.pages[page] = Some(vec![Cell::default(); PAGE_WORDS].into());
            self.cells += PAGE_WORDS as u64;
        }
        Some(&mut self.pages[page].as_mut()?[word % PAGE_WORDS])
    }

    /// Forgets the accesses to these words.
    pub fn clear(&mut self, words: std::ops::Range<usize>) {
        for word in words {
            self.cell(word, false).into_iter().for_each(|cell| cell.0.clear());
        }
    }
}
