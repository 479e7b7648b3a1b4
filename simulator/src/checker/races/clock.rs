//! What happens before what.
//!
//! A thread knows, for each other thread, the time before which that one's accesses are ordered
//! before its own. Barriers of a whole block and meetings within a warp have cheap records of
//! their own, so that general clocks stay empty unless a kernel uses fences or named barriers.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::lanes::{LANES, first, for_lanes, lanes};
use crate::machine::BARRIERS;

pub(super) type Time = u64;

/// For some blocks, what is known of their threads. Clones share their storage.
#[derive(Clone, Default)]
pub(super) struct Clock(Option<Arc<BTreeMap<u64, Arc<BlockClock>>>>);

#[derive(Clone, Default)]
struct BlockClock {
    /// It holds for all threads.
    floor: Time,
    /// Later times of single threads.
    threads: BTreeMap<u16, Time>,
}

impl BlockClock {
    fn of(&self, thread: u16) -> Time {
        self.threads.get(&thread).map_or(self.floor, |&time| time.max(self.floor))
    }

    fn covers(&self, other: &Self) -> bool {
        self.floor >= other.floor && other.threads.iter().all(|(&t, &time)| self.of(t) >= time)
    }

    fn raise(&mut self, floor: Time, threads: impl Iterator<Item = (u16, Time)>) {
        if floor > self.floor {
            self.floor = floor;
            self.threads.retain(|_, time| *time > floor);
        }
        for (thread, time) in threads {
            if time > self.of(thread) {
                self.threads.insert(thread, time);
            }
        }
    }
}

impl Clock {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn of(&self, block: u64, thread: u16) -> Time {
        self.0.as_ref().and_then(|blocks| blocks.get(&block)).map_or(0, |known| known.of(thread))
    }

    fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    fn block_mut(&mut self, block: u64) -> &mut BlockClock {
        Arc::make_mut(Arc::make_mut(self.0.get_or_insert_default()).entry(block).or_default())
    }

    pub fn join(&mut self, other: &Self) {
        let Some(theirs) = other.0.as_ref().filter(|_| !self.is(other)) else { return };
        let ours = self.0.get_or_insert_with(|| theirs.clone());
        if Arc::ptr_eq(ours, theirs) {
            return;
        }
        for (&block, known) in theirs.iter() {
            match ours.get(&block) {
                Some(own) if Arc::ptr_eq(own, known) || own.covers(known) => {}
                Some(own) if !known.covers(own) => {
                    let own = Arc::make_mut(Arc::make_mut(ours).entry(block).or_default());
                    own.raise(known.floor, known.threads.iter().map(|(&t, &time)| (t, time)));
                }
                _ => _ = Arc::make_mut(ours).insert(block, known.clone()),
            }
        }
    }
}

/// What a thread carries from one synchronisation to the next.
#[derive(Clone, Default)]
pub(super) struct Knowledge {
    pub seen: Clock,
    /// What fences have made ready for a flag or an atomic to pass on: to the thread's own block,
    /// and to all.
    pub fenced: [Clock; 2],
}

impl Knowledge {
    fn clocks(&self) -> [&Clock; 3] {
        [&self.seen, &self.fenced[0], &self.fenced[1]]
    }

    fn is(&self, other: &Self) -> bool {
        self.clocks().into_iter().zip(other.clocks()).all(|(ours, theirs)| ours.is(theirs))
    }

    fn join(&mut self, other: &Self) {
        self.seen.join(&other.seen);
        self.fenced.iter_mut().zip(&other.fenced).for_each(|(ours, theirs)| ours.join(theirs));
    }
}

/// The order among one block's threads, and what they know of other blocks.
pub(in crate::checker) struct BlockOrder {
    number: u64,
    /// The time of the last barrier that every live thread waited at.
    floor: Time,
    pub(super) threads: Vec<Knowledge>,
    /// Whether another block may come to be ordered after one of its threads.
    pub has_passed_on: bool,
    /// For each thread, what it knows of the lanes of its warp. Empty until lanes meet.
    lanes: Vec<[Time; LANES]>,
    /// For each thread, when it last shuffled or voted with each of them.
    exchanges: Vec<[Time; LANES]>,
    /// For each barrier, what has arrived: the knowledge, and each thread's time.
    barriers: [(Knowledge, Vec<Time>); BARRIERS],
    /// The same for threads that have exited, which every barrier takes to have arrived.
    exited: (Knowledge, Vec<Time>),
    live: usize,
}

impl BlockOrder {
    pub fn new(number: u64, live: usize) -> Self {
        let threads = vec![Knowledge::default(); live.next_multiple_of(LANES)];
        let (lanes, exchanges, barriers, exited) = Default::default();
        Self {
            number,
            floor: 0,
            threads,
            has_passed_on: false,
            lanes,
            exchanges,
            barriers,
            exited,
            live,
        }
    }

    /// Whether what `block` did at `time` came before this block's last barrier.
    #[inline]
    pub fn is_behind_barrier(&self, block: u64, time: Time) -> bool {
        block == self.number && time < self.floor
    }

    /// Whether `thread` has shuffled or voted with thread `other` of `block` since `time`.
    pub fn has_exchanged(&self, block: u64, other: u16, time: Time, thread: usize) -> bool {
        let index = usize::from(other);
        block == self.number
            && index / LANES == thread / LANES
            && self.exchanges.get(thread).is_some_and(|times| time < times[index % LANES])
    }

    /// Whether what thread `other` of `block` did at `time` is ordered before `thread`'s present.
    #[inline]
    pub fn precedes(&self, block: u64, other: u16, time: Time, thread: usize) -> bool {
        let index = usize::from(other);
        let in_warp = || {
            index / LANES == thread / LANES
                && self.lanes.get(thread).is_some_and(|known| time < known[index % LANES])
        };
        block == self.number && (index == thread || time < self.floor || in_warp())
            || time < self.threads[thread].seen.of(block, other)
    }

    /// Everything that is ordered before `thread`'s step at `now`, and the step itself.
    pub(super) fn past(&self, thread: usize, now: Time) -> Clock {
        let mut clock = self.threads[thread].seen.clone();
        let warp = (thread / LANES * LANES) as u16..;
        let lanes = warp.zip(self.lanes.get(thread).into_iter().flatten().copied());
        clock.block_mut(self.number).raise(self.floor, lanes.chain([(thread as u16, now + 1)]));
        clock
    }

    pub fn fence(&mut self, warp: usize, mask: u32, block_only: bool, now: Time) {
        for thread in lanes(mask).map(|lane| warp * LANES + lane) {
            let past = self.past(thread, now);
            let scopes = if block_only { 1 } else { 2 };
            self.threads[thread].fenced[..scopes].fill(past);
        }
    }

    pub fn meet(&mut self, warp: usize, mask: u32, now: Time) {
        self.lanes.resize(self.threads.len(), [0; LANES]);
        let (mut knowledge, mut times) = (Knowledge::default(), [0; LANES]);
        self.gather(warp, mask, now, &mut knowledge, &mut times);
        for thread in lanes(mask).map(|lane| warp * LANES + lane) {
            (self.threads[thread], self.lanes[thread]) = (knowledge.clone(), times);
        }
    }

    /// A shuffle or a vote orders none of its lanes' writes. It does pass on what one of them has
    /// learnt from a flag, since a reader needs no fence.
    pub fn exchange(&mut self, warp: usize, mask: u32, now: Time) {
        self.exchanges.resize(self.threads.len(), [0; LANES]);
        let threads = &mut self.threads[warp * LANES..][..LANES];
        let mut seen = Clock::default();
        lanes(mask).for_each(|lane| seen.join(&threads[lane].seen));
        for lane in lanes(mask) {
            threads[lane].seen = seen.clone();
            let times = &mut self.exchanges[warp * LANES + lane];
            for_lanes(mask, |other| times[other] = now + 1);
        }
    }

    /// Some lanes arrive at barrier `id`, or exit if there is none.
    pub fn arrive(&mut self, warp: usize, mask: u32, id: Option<usize>, now: Time) {
        let (mut knowledge, mut times) = std::mem::take(self.arrivals(id));
        times.resize(self.threads.len(), 0);
        self.gather(warp, mask, now, &mut knowledge, &mut times[warp * LANES..][..LANES]);
        *self.arrivals(id) = (knowledge, times);
        self.live -= if id.is_none() { mask.count_ones() as usize } else { 0 };
    }

    /// Barrier `id` lets go these lanes of each warp.
    pub fn release(&mut self, id: usize, released: &[u32], now: Time) {
        let (mut knowledge, times) = std::mem::take(&mut self.barriers[id]);
        knowledge.join(&self.exited.0);
        if released.iter().map(|mask| mask.count_ones() as usize).sum::<usize>() == self.live {
            self.floor = now + 1;
        } else {
            let arrived = (0..).zip(times).chain((0..).zip(self.exited.1.iter().copied()));
            knowledge.seen.block_mut(self.number).raise(self.floor, arrived);
        }
        for (warp, &mask) in released.iter().enumerate() {
            lanes(mask).for_each(|lane| self.threads[warp * LANES + lane] = knowledge.clone());
        }
    }

    fn arrivals(&mut self, id: Option<usize>) -> &mut (Knowledge, Vec<Time>) {
        id.map_or(&mut self.exited, |id| &mut self.barriers[id])
    }

    /// Adds what some lanes know to `knowledge`, and to the `times` of their warp.
    fn gather(
        &self,
        warp: usize,
        mask: u32,
        now: Time,
        knowledge: &mut Knowledge,
        times: &mut [Time],
    ) {
        let threads = &self.threads[warp * LANES..][..LANES];
        let mut joined = &threads[first(mask)];
        knowledge.join(joined);
        for lane in lanes(mask) {
            if !threads[lane].is(joined) {
                joined = &threads[lane];
                knowledge.join(joined);
            }
            if let Some(known) = self.lanes.get(warp * LANES + lane).filter(|_| mask != u32::MAX) {
                times.iter_mut().zip(known).for_each(|(time, &known)| *time = known.max(*time));
            }
            times[lane] = now + 1;
        }
    }
}
