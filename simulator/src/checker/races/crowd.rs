//! The accesses to one cell, when one record cannot stand for them all.
//!
//! An access is dropped only if another that is kept conflicts with all that it would. So no race
//! is missed, however many threads read.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::conflict::{Class, Record};
use super::shadow::Judge;
use crate::checker::IssueKind;
use crate::code::Pc;
use crate::lanes::{LANES, first, select};

/// After this many conflicts of one access with one class, more would tell nothing new.
const ENOUGH_CONFLICTS: usize = 8;
const FIRST_PRUNING: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Crowd {
    groups: SmallVec<[Group; 2]>,
    /// The time and the block of the last access.
    pub newest: Option<(u64, u64)>,
}

/// The accesses of one class, oldest first.
#[derive(Clone)]
struct Group {
    class: Class,
    prune_at: u32,
    entries: SmallVec<[Entry; 2]>,
}

/// Lanes of one warp, at one instruction.
#[derive(Clone, Copy)]
struct Entry {
    time: u64,
    block: u32,
    pc: Pc,
    lanes: u32,
    warp: u8,
}

impl Entry {
    fn record(&self, class: Class, lane: usize) -> Record {
        let thread = (usize::from(self.warp) * LANES + lane) as u16;
        Record { time: self.time, block: self.block.into(), pc: self.pc, thread, class }
    }
}

impl Crowd {
    /// What it holds besides itself, in bytes.
    #[inline]
    pub fn spilled_bytes(&self) -> usize {
        let spilled = self.groups.iter().filter(|group| group.entries.spilled());
        let groups = if self.groups.spilled() { self.groups.capacity() } else { 0 };
        spilled.map(|group| group.entries.capacity() * size_of::<Entry>()).sum::<usize>()
            + groups * size_of::<Group>()
    }

    /// Reports what `new` conflicts with, and drops what it stands for from now on.
    #[inline]
    pub fn check(&mut self, new: &Record, judge: &mut impl Judge) {
        let mut has_emptied = false;
        for group in self.groups.iter_mut().filter(|it| it.class.conflicts(new.class, false)) {
            group.check(new, judge);
            has_emptied |= group.entries.is_empty();
        }
        if has_emptied {
            self.groups.retain(|group| !group.entries.is_empty());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    #[inline]
    pub fn push(&mut self, new: &Record, judge: &impl Judge) {
        self.newest = Some((new.time, new.block));
        let index = self.groups.iter().position(|group| group.class == new.class);
        let index = index.unwrap_or_else(|| {
            let (class, prune_at) = (new.class, FIRST_PRUNING as u32);
            self.groups.push(Group { class, prune_at, entries: SmallVec::new() });
            self.groups.len() - 1
        });
        self.groups[index].push(new, judge);
    }

    /// Nothing will ever be ordered after `block`, so one of its accesses stands for its whole
    /// class, and one of its plain writes for all. Gives the access if only one is left.
    pub fn seal(&mut self, block: u64) -> Option<Record> {
        for group in &mut self.groups {
            if let Some(&entry) = group.entries.iter().rfind(|it| u64::from(it.block) == block) {
                if group.class == Class::Write {
                    return Some(entry.record(group.class, first(entry.lanes)));
                }
                group.entries =
                    SmallVec::from_slice(&[Entry { lanes: 1 << first(entry.lanes), ..entry }]);
            }
        }
        let [Group { class, entries, .. }] = &self.groups[..] else { return None };
        let [only] = entries[..] else { return None };
        only.lanes.is_power_of_two().then(|| only.record(*class, first(only.lanes)))
    }
}

impl Group {
    fn check(&mut self, new: &Record, judge: &mut impl Judge) {
        let (class, mut conflicts) = (self.class, 0);
        let is_replaced = new.class == Class::Write || new.class == class;
        let mut has_emptied = false;
        for entry in self.entries.iter_mut().rev() {
            let unordered = match judge.is_behind_barrier(entry.block.into(), entry.time) {
                true => 0,
                false => select(entry.lanes, |lane| !judge.precedes(&entry.record(class, lane))),
            };
            if is_replaced {
                (entry.lanes, has_emptied) = (unordered, has_emptied || unordered == 0);
            }
            if unordered != 0 {
                let found = judge.unordered(&entry.record(class, first(unordered)), new);
                conflicts += usize::from(found.is_some_and(|kind| kind != IssueKind::Lockstep));
            }
            if conflicts == ENOUGH_CONFLICTS {
                break;
            }
        }
        if has_emptied {
            self.entries.retain(|entry| entry.lanes != 0);
        }
    }

    #[inline]
    fn push(&mut self, new: &Record, judge: &impl Judge) {
        let (warp, lanes) = ((new.thread / LANES as u16) as u8, 1 << (new.thread % LANES as u16));
        match &mut self.entries[..] {
            [.., last] if last.time == new.time => return last.lanes |= lanes,
            [oldest, ..] if judge.is_sealed(oldest.block.into()) => return,
            _ => {}
        }
        while self
            .entries
            .last()
            .is_some_and(|it| judge.is_behind_barrier(it.block.into(), it.time))
        {
            self.entries.pop();
        }
        if self.entries.len() >= self.prune_at as usize {
            self.prune();
        }
        self.entries.push(Entry {
            time: new.time,
            block: new.block as u32,
            pc: new.pc,
            lanes,
            warp,
        });
    }

    /// Keeps only each thread's latest access.
    #[cold]
    fn prune(&mut self) {
        let mut later = HashMap::<_, u32>::new();
        for entry in self.entries.iter_mut().rev() {
            let seen = later.entry((entry.block, entry.warp)).or_default();
            (entry.lanes, *seen) = (entry.lanes & !*seen, entry.lanes | *seen);
        }
        self.entries.retain(|entry| entry.lanes != 0);
        self.prune_at = (2 * self.entries.len()).max(FIRST_PRUNING) as u32;
    }
}
