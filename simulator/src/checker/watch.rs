//! Follows a launch's events, and keeps the checker's records.

use std::collections::BTreeMap;

use ptxplay_ptx::{AllocationId, Space, window};

use super::access::{Reporter, Words};
use super::clock::{BlockOrder, Time};
use super::shadow::WORD;
use super::{Issue, IssueKind, Issues};
use crate::code::{Barrier, Pc};
use crate::lanes::{LANES, first, lanes};
use crate::machine::BARRIERS;
use crate::observe::{AccessKind, Accessed, At, BlockEvent, Event, Observer, Storage};
use crate::timeline::Watched;
use crate::{Stage, limits};

pub(super) struct Watch {
    pub issues: Issues,
    pub is_partial: bool,
    heap: Option<AllocationId>,
    /// Which bytes of the heap `malloc` has handed out and nothing has written since.
    fresh_heap: Vec<bool>,
    launch: Option<LaunchState>,
}

/// Nothing races with an earlier launch, so this starts afresh with each.
struct LaunchState {
    watched: Watched,
    threads: usize,
    shared_bytes: usize,
    blocks: BTreeMap<u64, BlockState>,
    global: Vec<Words>,
    now: Time,
    /// The last access, if it was a read and nothing has happened since. A thread that spins
    /// repeats it, and there is no need to look again.
    last_read: Option<Read>,
}

/// A read's block, warp, op, lanes and storage, and its offsets.
type Read = ((u64, usize, Pc, u32, Storage), [usize; LANES]);

struct BlockState {
    order: BlockOrder,
    shared: Words,
    shared_written: Vec<bool>,
    /// For each thread. Bytes past the end are unwritten.
    local_written: Vec<Vec<bool>>,
    arrivals: [Vec<Arrival>; BARRIERS],
}

#[derive(Clone, Copy)]
struct Arrival {
    time: Time,
    thread: usize,
    pc: Pc,
    /// Whether it is `__syncthreads()`, which the whole block must reach in one place.
    is_for_block: bool,
}

impl Watch {
    pub fn new(heap: Option<AllocationId>) -> Self {
        Self {
            issues: Issues::default(),
            is_partial: false,
            heap,
            fresh_heap: Vec::new(),
            launch: None,
        }
    }
}

impl Observer for Watch {
    fn launch(&mut self, number: usize, stage: &Stage) {
        let (launch, code) = (&stage.simulation.launch, &stage.simulation.program.0);
        self.issues.known.clear();
        self.launch = Some(LaunchState {
            watched: Watched::new(number, stage),
            threads: launch.threads(),
            shared_bytes: launch.shared_bytes(code) as usize,
            blocks: BTreeMap::new(),
            global: Vec::new(),
            now: 0,
            last_read: None,
        });
    }

    #[inline]
    fn event(&mut self, at: &At, event: &Event) {
        let Some(launch) = &mut self.launch else { return };
        launch.now = at.time;
        let last_read = match event {
            Event::Executes(_) | Event::Diverges => return,
            Event::Access(access) if access.extent.storage == Storage::Parameters => return,
            Event::Access(access) if access.extent.address < window::CONST.end => return,
            Event::Access(access) if access.kind == AccessKind::Read => Some((
                (at.block, at.warp, at.pc, access.lanes, access.extent.storage),
                *access.offsets,
            )),
            _ => None,
        };
        if last_read.is_some() && last_read == launch.last_read {
            return;
        }
        launch.last_read = last_read;
        let LaunchState { watched, blocks, global, .. } = launch;
        let block = blocks.entry(at.block).or_insert_with(|| BlockState {
            order: BlockOrder::new(at.block, launch.threads),
            shared: Words::default(),
            shared_written: vec![false; launch.shared_bytes],
            local_written: vec![Vec::new(); launch.threads],
            arrivals: Default::default(),
        });
        let mut reporter = Reporter { issues: &mut self.issues, watched, at };
        match *event {
            Event::Executes(_) | Event::Diverges => {}
            Event::Access(access) => match access.extent.storage {
                Storage::Parameters => {}
                Storage::Private => block.check_locals(access, &mut reporter),
                Storage::Shared => {
                    for lane in lanes(access.lanes) {
                        reporter.check_written(access, lane, &mut block.shared_written, true);
                    }
                    block.shared.check(access, &mut block.order, true, &mut reporter);
                }
                Storage::Allocation(id) => {
                    for lane in lanes(if Some(id) == self.heap { access.lanes } else { 0 }) {
                        reporter.check_written(access, lane, &mut self.fresh_heap, false);
                    }
                    let cells: u64 = global.iter().map(|words| words.shadow.cells).sum();
                    let may_grow = cells * (WORD as u64) < limits::CHECKED_BYTES;
                    let words = words_of(global, id);
                    self.is_partial |=
                        !words.check(access, &mut block.order, may_grow, &mut reporter);
                }
            },
            Event::Fence { lanes, block_only } => {
                block.order.fence(at.warp, lanes, block_only, at.time)
            }
            Event::Meets(lanes) => block.order.meet(at.warp, lanes, at.time),
            Event::Arrives { lanes, id, barrier } => {
                block.order.arrive(at.warp, lanes, Some(id), at.time);
                block.check_arrival(first(lanes), id, barrier, &mut reporter);
            }
            Event::Exits(lanes) => block.order.arrive(at.warp, lanes, None, at.time),
            Event::Enters { lanes: entering, ref frame } => {
                for lane in lanes(entering) {
                    block.local_written[at.warp * LANES + lane].truncate(frame.start);
                }
            }
            Event::Allocates(ref bytes) => {
                let (start, end) = (bytes.start as usize, bytes.end as usize);
                self.fresh_heap.resize(self.fresh_heap.len().max(end), false);
                self.fresh_heap[start..end].fill(true);
                if let Some(heap) = self.heap {
                    words_of(global, heap).shadow.clear(start / WORD..end.div_ceil(WORD));
                }
            }
        }
    }

    fn block_event(&mut self, block: u64, event: &BlockEvent) {
        let Some(launch) = &mut self.launch else { return };
        launch.last_read = None;
        match (event, launch.blocks.get_mut(&block)) {
            (&BlockEvent::Releases { id, lanes }, Some(state)) => {
                state.order.release(id, lanes, launch.now);
                state.arrivals[id].clear();
            }
            _ => _ = launch.blocks.remove(&block),
        }
    }
}

fn words_of(global: &mut Vec<Words>, AllocationId(index): AllocationId) -> &mut Words {
    global.resize_with(global.len().max(index as usize + 1), Words::default);
    &mut global[index as usize]
}

impl BlockState {
    fn check_locals(&mut self, access: &Accessed, reporter: &mut Reporter) {
        // A parameter is written by its call.
        let is_local = access.extent.variable.is_some_and(|placed| placed.space == Space::Local);
        if is_local && !access.transfer.is_passed_on {
            for lane in lanes(access.lanes) {
                let written = &mut self.local_written[reporter.at.warp * LANES + lane];
                reporter.check_written(access, lane, written, true);
            }
        }
    }

    fn check_arrival(
        &mut self,
        lane: usize,
        id: usize,
        barrier: &Barrier,
        reporter: &mut Reporter,
    ) {
        let (at, is_for_block) = (reporter.at, id == 0 && barrier.threads.is_none());
        if !barrier.aligned || !barrier.waits {
            return;
        }
        let new =
            Arrival { time: at.time, thread: at.warp * LANES + lane, pc: at.pc, is_for_block };
        let must_match =
            |old: &Arrival| old.thread / LANES == at.warp || old.is_for_block && is_for_block;
        if let Some(&old) = self.arrivals[id].iter().find(|old| old.pc != new.pc && must_match(old))
        {
            // The earlier instruction is the one that some threads passed by.
            let pair = if old.pc < new.pc { [old, new] } else { [new, old] };
            let [visit, other] =
                pair.map(|a| reporter.watched.visit(a.time, at.block, a.thread, a.pc));
            let (kind, other, accesses) = (IssueKind::DivergentBarrier, Some(other), Vec::new());
            let issue = || Issue { kind, visit, other, accesses, location: None, count: 0 };
            reporter.issues.add((kind, 0, pair.map(|arrival| arrival.pc)), issue);
        }
        self.arrivals[id].push(new);
    }
}
