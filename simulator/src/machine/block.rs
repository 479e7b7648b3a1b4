//! A block: turns among its warps, and its barriers.
//!
//! As in the hardware, a barrier counts warps. A warp arrives when all of its lanes that have not
//! exited have come to the barrier, at whichever instructions.

use ptxplay_ptx::{Fault, FaultKind};

use super::execute::Executor;
use super::repetition::Earlier;
use super::warp::{State, Warp};
use super::{Context, PollingLimit, Stop};
use crate::Launch;
use crate::code::{Barrier, Code, Flow, Pc, Tally};
use crate::lanes::{LANES, first, lanes, truths};
use crate::launch::coordinates;
use crate::observe::BlockEvent;

pub(crate) const BARRIERS: usize = 16;

#[derive(Clone)]
pub(crate) struct Block {
    pub number: u64,
    pub warps: Vec<Warp>,
    pub shared: Vec<u8>,
    barriers: [Arrivals; BARRIERS],
    /// The warp whose turn it is.
    cursor: usize,
    /// The first warp that could run when the block's turn began.
    oldest: usize,
    live_warps: usize,
    earlier: Option<Box<Earlier>>,
}

#[derive(Clone, Copy, Default)]
struct Arrivals {
    warps: usize,
    /// How many warps are awaited, if not all.
    expected: Option<usize>,
    /// How many threads have brought a predicate, and how many a true one.
    votes: u32,
    ayes: u32,
}

impl Block {
    /// Block `number` at its start, in the storage of `spare` if there is one.
    pub fn start(code: &Code, launch: &Launch, number: u64, spare: Option<Self>) -> Self {
        let (mut warps, mut shared) = spare.map(|old| (old.warps, old.shared)).unwrap_or_default();
        let live_warps = launch.threads().div_ceil(LANES);
        warps.extend((warps.len()..live_warps).map(|warp| Warp::new(code, launch, warp)));
        let place = coordinates(number, launch.grid);
        for (index, warp) in warps.iter_mut().enumerate() {
            warp.start(code, place, launch.threads() - index * LANES);
        }
        shared.clear();
        shared.resize(launch.shared_bytes(code) as usize, 0);
        Self {
            number,
            warps,
            shared,
            barriers: Default::default(),
            cursor: 0,
            oldest: 0,
            live_warps,
            earlier: None,
        }
    }

    pub(super) fn run(
        &mut self,
        context: &mut Context,
        polling_limits: [PollingLimit; 2],
    ) -> Result<Stop, Box<Fault>> {
        loop {
            while let Some(index) = self.next_warp() {
                self.cursor = index;
                let mut executor = Executor {
                    context,
                    block: self.number,
                    number: index,
                    warp: &mut self.warps[index],
                    shared: &mut self.shared,
                    path: 0,
                    polling_limit: polling_limits[usize::from(index != self.oldest)],
                    due: None,
                };
                if executor.run()? == Stop::Paused {
                    return Ok(Stop::Paused);
                }
                if let Some(iterations) = executor.due {
                    self.look_for_repetition(context, index, iterations);
                }
                self.settle(context, index);
            }
            let mut polling = None;
            for (index, warp) in self.warps.iter_mut().enumerate().rev() {
                for path in warp.paths.iter_mut().filter(|path| path.state == State::Yielded) {
                    (path.state, polling) = (State::Ready, Some(index));
                }
            }
            if let Some(index) = polling {
                (self.cursor, self.oldest) = (index, index);
                return Ok(Stop::Stalled);
            }
            let Some(index) = self.warps.iter().position(|warp| warp.live != 0) else {
                return Ok(Stop::Ended);
            };
            // A barrier that waits only for warps that have exited lets go.
            let exited = self.warps.len() - self.live_warps;
            match (0..BARRIERS).find(|&id| self.is_complete(id, exited)) {
                Some(id) => self.release(context, id),
                None => return Err(self.deadlock(context, index)),
            }
        }
    }

    /// Compares the block with how it was when warp `index` passed a power of two in turns.
    fn look_for_repetition(&mut self, context: &Context, index: usize, iterations: u32) {
        let effects = context.totals.effects;
        let Self { earlier, warps, shared, .. } = self;
        if iterations.is_power_of_two() {
            // Of warps that loop together, only one need be watched.
            let is_watched = |e: &Earlier| {
                e.iterations == iterations && warps[e.warp].iterations.contains(&iterations)
            };
            if !earlier.as_deref().is_some_and(is_watched) {
                let (warps, shared) = (warps.clone(), shared.clone());
                *earlier =
                    Some(Box::new(Earlier { warp: index, iterations, effects, warps, shared }));
            }
        } else if let Some(earlier) = earlier
            && (earlier.warp, earlier.effects) == (index, effects)
            && earlier.is_repeated_by(warps, shared)
        {
            for (now, &then) in
                warps[index].iterations.iter_mut().zip(&earlier.warps[index].iterations)
            {
                *now = if *now == then { then } else { context.launch.loop_budget };
            }
        }
    }

    fn next_warp(&self) -> Option<usize> {
        let mut order = (self.cursor..self.warps.len()).chain(0..self.cursor);
        order.find(|&index| self.warps[index].ready().is_some())
    }

    fn is_complete(&self, id: usize, excused: usize) -> bool {
        match self.barriers[id] {
            Arrivals { warps: 0, .. } => false,
            Arrivals { warps, expected: Some(expected), .. } => warps + excused >= expected,
            Arrivals { warps, expected: None, .. } => warps >= self.live_warps,
        }
    }

    /// Counts a warp that can run no further, if it has arrived at a barrier or exited.
    fn settle(&mut self, context: &mut Context, index: usize) {
        let warp = &mut self.warps[index];
        let ids = match warp.paths.first().map(|path| path.state) {
            None => {
                self.live_warps -= 1;
                0..BARRIERS
            }
            Some(state @ State::AtBarrier { id, counted: false })
                if warp.paths.iter().all(|path| path.state == state) =>
            {
                let arrivals = &mut self.barriers[id];
                arrivals.warps += 1;
                for path in &mut warp.paths {
                    let Some(barrier) = barrier_at(context.code, path.pc) else { continue };
                    let threads = |row: usize| warp.file[row][first(path.lanes)] as u32 as usize;
                    arrivals.expected = barrier.threads.map(|row| threads(row).div_ceil(LANES));
                    if let Some((_, predicate, _)) = barrier.reduction {
                        arrivals.votes += path.lanes.count_ones();
                        arrivals.ayes += (path.lanes & truths(&warp.file[predicate])).count_ones();
                    }
                    path.state = State::AtBarrier { id, counted: true };
                    if !barrier.waits {
                        (path.state, path.pc) =
                            (State::Ready, context.code.ops[path.pc as usize].next);
                    }
                }
                warp.tidy();
                id..id + 1
            }
            Some(_) => return,
        };
        for id in ids {
            if self.is_complete(id, 0) {
                self.release(context, id);
            }
        }
    }

    fn release(&mut self, context: &mut Context, id: usize) {
        let Arrivals { votes, ayes, .. } = std::mem::take(&mut self.barriers[id]);
        let mut released = [0; LANES];
        for (warp, released) in self.warps.iter_mut().zip(&mut released) {
            let waiting = State::AtBarrier { id, counted: true };
            for path in warp.paths.iter_mut().filter(|path| path.state == waiting) {
                let barrier = barrier_at(context.code, path.pc);
                if let Some((tally, _, result)) = barrier.and_then(|barrier| barrier.reduction) {
                    let value = match tally {
                        Tally::All => (ayes == votes).into(),
                        Tally::Any => (ayes != 0).into(),
                        Tally::Count => ayes.into(),
                    };
                    lanes(path.lanes).for_each(|lane| warp.file[result][lane] = value);
                }
                (path.state, path.pc) = (State::Ready, context.code.ops[path.pc as usize].next);
                *released |= path.lanes;
            }
            warp.tidy();
        }
        // After a barrier of the whole block, the warps take their turns in order again.
        if released.iter().filter(|&&lanes| lanes != 0).count() == self.live_warps {
            self.cursor = 0;
        }
        if let Some(observer) = &mut context.observer {
            let lanes = &released[..self.warps.len()];
            observer.block_event(self.number, &BlockEvent::Releases { id, lanes });
        }
    }

    /// Blames a warp operation if one waits, since that keeps its warp from any barrier.
    fn deadlock(&self, context: &Context, first_live: usize) -> Box<Fault> {
        let mut paths = (self.warps.iter().enumerate())
            .flat_map(|(index, warp)| warp.paths.iter().map(move |path| (index, path)));
        let (index, path) = paths
            .find(|(_, path)| matches!(path.state, State::Meeting | State::Gathering))
            .unwrap_or((first_live, &self.warps[first_live].paths[0]));
        context.fault(FaultKind::Deadlock, path.pc, self.number, index * LANES + first(path.lanes))
    }
}

fn barrier_at(code: &Code, pc: Pc) -> Option<&Barrier> {
    match &code.ops[pc as usize].flow {
        Flow::Barrier(barrier) => Some(barrier),
        _ => None,
    }
}

impl Context<'_, '_> {
    #[cold]
    pub fn fault(&self, kind: FaultKind, pc: Pc, block: u64, thread: usize) -> Box<Fault> {
        let block = coordinates(block, self.launch.grid);
        let thread = coordinates(thread as u64, self.launch.block);
        Box::new(Fault::new(kind, self.code.ops[pc as usize].site.span, block, thread))
    }
}
