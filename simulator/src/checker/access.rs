//! Checks one access: against earlier ones to the same words, and for bytes that nothing wrote.

use std::collections::HashMap;

use super::clock::{BlockOrder, Clock};
use super::shadow::{Record, Shadow, WORD};
use super::{Issue, IssueKind, Issues};
use crate::code::Order;
use crate::lanes::{LANES, lanes};
use crate::observe::{AccessKind, Accessed, At};
use crate::timeline::Watched;

/// What is known of the words of one storage.
#[derive(Default)]
pub(super) struct Words {
    pub shadow: Shadow,
    /// What reading a word tells a thread, by the word's number.
    signals: HashMap<usize, Signal>,
}

#[derive(Default)]
struct Signal {
    for_all: Clock,
    for_blocks: HashMap<u64, Clock>,
}

impl Words {
    /// Looks for races. False if some word had no cell and the shadow may not grow.
    pub fn check(
        &mut self,
        access: &Accessed,
        order: &mut BlockOrder,
        may_grow: bool,
        reporter: &mut Reporter,
    ) -> bool {
        let (at, mut is_complete) = (reporter.at, true);
        for lane in lanes(access.lanes) {
            let (start, thread) = (access.offsets[lane], at.warp * LANES + lane);
            if access.transfer.order != Order::Plain {
                self.signal(start / WORD, access, order, at, thread);
            }
            for done in (0..access.bytes).step_by(WORD) {
                let (offset, length) = (start + done, WORD.min(access.bytes - done));
                let Some(cell) = self.shadow.cell(offset / WORD, may_grow) else {
                    is_complete = false;
                    continue;
                };
                let new = Record {
                    time: at.time,
                    block: at.block,
                    value: stored(access, lane, done, length) << (offset % WORD * 8),
                    pc: at.pc,
                    thread: thread as u16,
                    bytes: ((1 << length) - 1) << (offset % WORD),
                    kind: access.kind,
                    order: access.transfer.order,
                };
                let precedes =
                    |old: &Record| order.precedes(old.block, old.thread, old.time, thread);
                cell.add(new, precedes, |kind, old| {
                    reporter.conflict(kind, [*old, new], access, offset)
                });
            }
        }
        is_complete
    }

    /// An atomic or `volatile` read learns what writes of the word have passed on, and such a
    /// write passes on what a fence before it made ready.
    fn signal(
        &mut self,
        word: usize,
        access: &Accessed,
        order: &mut BlockOrder,
        at: &At,
        thread: usize,
    ) {
        if access.kind != AccessKind::Write
            && let Some(signal) = self.signals.get(&word)
        {
            let seen = &mut order.threads[thread].seen;
            seen.join(&signal.for_all);
            signal.for_blocks.get(&at.block).into_iter().for_each(|clock| seen.join(clock));
        }
        if access.kind == AccessKind::Read {
            return;
        }
        let [for_block, for_all] = match access.transfer.order {
            Order::Strong { releases: true, block_only: false } => {
                [Clock::default(), order.past(thread, at.time)]
            }
            Order::Strong { releases: true, .. } => [order.past(thread, at.time), Clock::default()],
            _ => order.threads[thread].fenced.clone(),
        };
        if !for_block.is_empty() || !for_all.is_empty() {
            let signal = self.signals.entry(word).or_default();
            signal.for_all.join(&for_all);
            signal.for_blocks.entry(at.block).or_default().join(&for_block);
        }
    }
}

/// `length` bytes of what a lane's store wrote, from byte `skipped` on; 0 for any other access.
fn stored(access: &Accessed, lane: usize, skipped: usize, length: usize) -> u32 {
    let (size, rows) = (access.transfer.bytes, &access.transfer.rows);
    let byte = |n: usize| (access.file[rows[n / size]][lane] >> (n % size * 8)) as u8;
    match access.kind {
        AccessKind::Write if size >= WORD => {
            (access.file[rows[skipped / size]][lane] >> (skipped % size * 8)) as u32
        }
        AccessKind::Write => {
            (skipped..skipped + length).rev().fold(0, |word, n| word << 8 | u32::from(byte(n)))
        }
        _ => 0,
    }
}

pub(super) struct Reporter<'r> {
    pub issues: &'r mut Issues,
    pub watched: &'r Watched,
    pub at: &'r At<'r>,
}

impl Reporter<'_> {
    /// Keeps track of which bytes are written: those whose `marks` are `written`. Bytes past the
    /// end of `marks` count as false.
    ///
    /// Compilers load padding and unused neighbours along with a value, so a read is reported only
    /// if none of its bytes is written.
    pub fn check_written(
        &mut self,
        access: &Accessed,
        lane: usize,
        marks: &mut Vec<bool>,
        written: bool,
    ) {
        let start = access.offsets[lane];
        if marks.len() < start + access.bytes {
            marks.resize(start + access.bytes, false);
        }
        let marks = &mut marks[start..][..access.bytes];
        if access.kind != AccessKind::Write && !marks.contains(&written) {
            let (kind, visit) = (IssueKind::Uninitialised, self.watched.visit_by(self.at, lane));
            self.issues.add((kind, region_key(access), [self.at.pc; 2]), || {
                let (accesses, location) = (vec![access.kind], access.location(start));
                Issue { kind, visit, other: None, accesses, location, count: 0 }
            });
        }
        if access.kind != AccessKind::Read {
            marks.fill(written);
        }
    }

    #[cold]
    fn conflict(
        &mut self,
        kind: IssueKind,
        [old, new]: [Record; 2],
        access: &Accessed,
        offset: usize,
    ) {
        let pair = if old.kind == AccessKind::Read { [old, new] } else { [new, old] };
        self.issues.add((kind, region_key(access), pair.map(|record| record.pc)), || {
            let [visit, other] =
                pair.map(|r| self.watched.visit(r.time, r.block, r.thread.into(), r.pc));
            let byte = offset / WORD * WORD + (old.bytes & new.bytes).trailing_zeros() as usize;
            let (accesses, location) =
                (pair.map(|record| record.kind).into(), access.location(byte));
            Issue { kind, visit, other: Some(other), accesses, location, count: 0 }
        });
    }
}

/// The address of an access's variable or allocation.
fn region_key(access: &Accessed) -> u64 {
    let Accessed { extent, .. } = access;
    extent.address - if extent.variable.is_some() { 0 } else { extent.start as u64 }
}
