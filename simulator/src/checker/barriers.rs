//! Finds threads that do not come to a barrier, or to a warp operation that names them.
//!
//! A thread may exit in place of coming. It may not skip the instruction and go on with the others'
//! code, although the simulator lets it run on to its exit and so frees those that wait. Each lane
//! therefore leaves a trail, which is judged when its exit has let others go.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::control_flow::{ControlFlow, Loop};
use super::data_flow::DataFlow;
use super::report::{Issues, Moment};
use super::{Detail, IssueKind};
use crate::code::{Barrier, Code, Flow, Pc, Step};
use crate::facts::Build;
use crate::lanes::{LANES, first, lanes, select};
use crate::machine::{BARRIERS, Frame};
use crate::observe::At;

/// Only recursion makes a trail this long.
const LONGEST_TRAIL: usize = 1 << 16;

/// An op, by way of certain calls.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    /// A digest of the calls.
    calls: u64,
    depth: usize,
    pc: Pc,
}

impl Place {
    const KERNEL: Self = Self { calls: 0, depth: 0, pc: 0 };

    /// Where a thread at `pc` is in each function under way, outermost first.
    fn chain(frames: &[Frame], pc: Pc) -> impl Iterator<Item = Self> {
        frames.iter().map(|frame| frame.site).chain([pc]).scan(Self::KERNEL, |next, pc| {
            let place = Self { pc, ..*next };
            next.calls = (place.calls.rotate_left(23) ^ (u64::from(pc) + 1))
                .wrapping_mul(0x9e37_79b9_7f4a_7c15);
            next.depth += 1;
            Some(place)
        })
    }

    #[inline]
    fn of(at: &At) -> Self {
        Self::chain(at.frames, at.pc).last().unwrap_or(Self::KERNEL)
    }
}

pub(super) struct BlockBarriers {
    warps: Vec<Trail>,
    arrivals: [Vec<Arrival>; BARRIERS],
    /// The place of the last barrier of the whole block.
    last_barrier: Vec<Place>,
    /// Work that a thread did after it skipped something. It has rejoined any thread that does it too.
    suspects: HashMap<Place, Vec<Suspect>>,
}

/// What a warp's lanes have done since the last barrier of the whole block.
#[derive(Clone, Default)]
struct Trail {
    /// The work in the present iteration of each loop: its place, its lanes and its time.
    work: Vec<(Place, u32, u64)>,
    /// For the end of each loop that may wait, how often each lane has passed it.
    iterations: Vec<(Place, [u32; LANES])>,
    exited: u32,
    /// Of those, the lanes that no warp operation has judged.
    newly_exited: u32,
}

struct Arrival {
    moment: Moment,
    lanes: u32,
    chain: Vec<Place>,
    is_aligned: bool,
    is_for_block: bool,
}

#[derive(Clone, Copy)]
struct Suspect {
    kind: IssueKind,
    waiter: Moment,
    skipper: Moment,
}

impl BlockBarriers {
    pub fn new(threads: usize) -> Self {
        let warps = vec![Trail::default(); threads.div_ceil(LANES)];
        Self {
            warps,
            arrivals: Default::default(),
            last_barrier: Vec::new(),
            suspects: HashMap::new(),
        }
    }

    pub fn exit(&mut self, warp: usize, mask: u32) {
        self.warps[warp].exited |= mask;
        self.warps[warp].newly_exited |= mask;
    }
}

impl Trail {
    fn iterations(&self, call: Place, of: &Loop, lane: usize) -> u32 {
        let end = Place { pc: *of.ops.end(), ..call };
        self.iterations
            .iter()
            .find(|(place, _)| *place == end)
            .map_or(0, |(_, counts)| counts[lane])
    }
}

pub(super) struct BarrierCheck<'a> {
    pub code: &'a Code,
    pub control_flow: &'a mut ControlFlow,
    pub data_flow: &'a DataFlow,
    pub block: &'a mut BlockBarriers,
    pub issues: &'a mut Issues,
}

impl BarrierCheck<'_> {
    /// The lanes run an op that [`ControlFlow::is_work`].
    pub fn work(&mut self, at: &At) {
        let (place, trail) = (Place::of(at), &mut self.block.warps[at.warp]);
        if trail.work.len() < LONGEST_TRAIL {
            trail.work.push((place, at.present, at.time));
        }
        if self.block.suspects.is_empty() {
            return;
        }
        if let Some(suspects) = self.block.suspects.get_mut(&place) {
            let has_waited = |suspect: &mut Suspect| {
                let thread = usize::from(suspect.waiter.thread);
                suspect.kind == IssueKind::DivergentBarrier
                    || thread / LANES == at.warp && at.present >> (thread % LANES) & 1 == 1
            };
            for Suspect { kind, waiter, skipper } in suspects.extract_if(.., has_waited) {
                self.issues.report(kind, waiter, Some(skipper), Detail::Skipped);
            }
        }
    }

    /// The lanes are at the end of a loop's iteration.
    pub fn iterate(&mut self, at: &At) {
        let (ops, mask, trail) = (at.op.next..=at.pc, at.present, &mut self.block.warps[at.warp]);
        if trail.work.is_empty() {
            return;
        }
        let end = Place::of(at);
        let is_inside = |place: &Place| {
            place.depth > end.depth || place.calls == end.calls && ops.contains(&place.pc)
        };
        let kept =
            trail.work.iter().rposition(|(place, lanes, _)| lanes & mask != 0 && !is_inside(place));
        let is_spent = |(_, lanes, _): &mut (Place, u32, u64)| {
            *lanes &= !mask;
            *lanes == 0
        };
        trail.work.extract_if(kept.map_or(0, |index| index + 1).., is_spent).for_each(drop);
    }

    /// As [`Self::iterate`], for a loop that may wait.
    pub fn count_iteration(&mut self, at: &At, ops: &RangeInclusive<Pc>) {
        let (end, iterations) = (Place::of(at), &mut self.block.warps[at.warp].iterations);
        if !iterations.iter().any(|(place, _)| *place == end) {
            iterations.push((end, [0; LANES]));
        }
        for (place, counts) in iterations {
            if *place == end {
                lanes(at.present).for_each(|lane| counts[lane] += 1);
            } else if place.depth > end.depth || place.calls == end.calls && ops.contains(&place.pc)
            {
                lanes(at.present).for_each(|lane| counts[lane] = 0);
            }
        }
    }

    pub fn arrive(&mut self, at: &At, mask: u32, id: usize, barrier: &Barrier) {
        if !barrier.waits {
            return;
        }
        let new = Arrival {
            moment: self.issues.now(at, first(mask)),
            lanes: mask,
            chain: Place::chain(at.frames, at.pc).collect(),
            is_aligned: barrier.aligned,
            is_for_block: id == 0 && barrier.threads.is_none(),
        };
        let must_match = |old: &&Arrival| {
            let is_in_warp = usize::from(old.moment.thread) / LANES == at.warp;
            old.is_aligned && new.is_aligned && (is_in_warp || old.is_for_block && new.is_for_block)
        };
        let earlier = &self.block.arrivals[id];
        if let Some(old) = earlier.iter().filter(must_match).find(|old| old.chain != new.chain) {
            // The earlier instruction is the one that some threads passed by.
            let pcs =
                |arrival: &Arrival| Vec::from_iter(arrival.chain.iter().map(|place| place.pc));
            let [own, other] = if pcs(old) < pcs(&new) { [old, &new] } else { [&new, old] };
            let detail = if old.moment.pc == at.pc { Detail::OtherPass } else { Detail::None };
            self.issues.report(IssueKind::DivergentBarrier, own.moment, Some(other.moment), detail);
        }
        self.block.arrivals[id].push(new);
    }

    /// Barrier `id` lets its threads go.
    pub fn release(&mut self, id: usize) {
        let arrivals = std::mem::take(&mut self.block.arrivals[id]);
        let Some(leader) = arrivals.first().filter(|_| arrivals.iter().all(|it| it.is_for_block))
        else {
            return;
        };
        if leader.is_aligned && self.block.warps.iter().any(|trail| !trail.iterations.is_empty()) {
            let alike = arrivals.iter().filter(|arrival| arrival.chain == leader.chain);
            alike.for_each(|arrival| self.compare_iterations(leader, arrival));
        }
        for warp in 0..self.block.warps.len() {
            let exited = self.block.warps[warp].exited;
            self.judge(IssueKind::DivergentBarrier, leader.moment, &leader.chain, warp, exited);
        }
        for trail in &mut self.block.warps {
            trail.work.clear();
            trail.iterations.clear();
            (trail.exited, trail.newly_exited) = (0, 0);
        }
        self.block.last_barrier.clone_from(&leader.chain);
    }

    /// The lanes at a warp operation go on, although it names these `absent` ones too.
    pub fn go_on_without(&mut self, at: &At, team: u32, absent: u32) {
        let trail = &mut self.block.warps[at.warp];
        let skippers = trail.newly_exited & absent;
        trail.newly_exited &= !skippers;
        if skippers != 0 {
            let (waiter, chain) =
                (self.issues.now(at, first(team)), Vec::from_iter(Place::chain(at.frames, at.pc)));
            self.judge(IssueKind::WarpMask, waiter, &chain, at.warp, skippers);
        }
    }

    fn compare_iterations(&mut self, leader: &Arrival, arrival: &Arrival) {
        let [leading, thread] = [leader, arrival].map(|it| usize::from(it.moment.thread));
        let [own, other] = [leading, thread].map(|thread| &self.block.warps[thread / LANES]);
        for &place in &leader.chain {
            for it in &self.control_flow.surroundings(self.code, place.pc).loops {
                if !it.is_counted {
                    return;
                }
                let count = own.iterations(place, it, leading % LANES);
                let strays =
                    select(arrival.lanes, |lane| other.iterations(place, it, lane) != count);
                if strays != 0 {
                    let stray = Moment {
                        thread: (thread / LANES * LANES + first(strays)) as u16,
                        ..arrival.moment
                    };
                    return self.issues.report(
                        IssueKind::DivergentBarrier,
                        leader.moment,
                        Some(stray),
                        Detail::OtherPass,
                    );
                }
            }
        }
    }

    /// Looks at the trails of the `skippers` of a warp, which exited while `waiter` waited.
    fn judge(
        &mut self,
        kind: IssueKind,
        waiter: Moment,
        chain: &[Place],
        warp: usize,
        mut skippers: u32,
    ) {
        let (waiting, trail) = (usize::from(waiter.thread), &self.block.warps[warp]);
        let skipper = |lanes: u32, time, pc| Moment {
            time,
            pc,
            thread: (warp * LANES + first(lanes)) as u16,
            ..waiter
        };
        for &wait in chain {
            if skippers == 0 {
                return;
            }
            let surroundings = self.control_flow.surroundings(self.code, wait.pc);
            // For some lanes, only what lies past this op can come after the wait.
            let mut bounds = Vec::new();
            for it in &surroundings.loops {
                let count = self.block.warps[waiting / LANES].iterations(wait, it, waiting % LANES);
                let ahead = select(skippers, |lane| {
                    it.is_counted && trail.iterations(wait, it, lane) > count
                });
                if ahead != 0 {
                    let last =
                        trail.work.iter().rfind(|(_, lanes, _)| lanes >> first(ahead) & 1 == 1);
                    let (pc, time) =
                        last.map_or((wait.pc, waiter.time), |&(place, _, time)| (place.pc, time));
                    return self.issues.report(
                        kind,
                        waiter,
                        Some(skipper(ahead, time, pc)),
                        Detail::Skipped,
                    );
                }
                let level = select(skippers, |lane| {
                    it.is_counted && trail.iterations(wait, it, lane) == count
                });
                bounds.push((skippers & !level, *it.ops.end()));
                skippers = level;
            }
            bounds.push((skippers, wait.pc));
            // All threads leave such a loop in the same way, so what follows it is no merged `return`.
            let is_in_plain_loop = surroundings.loops.iter().any(|it| {
                let holds = |last: &Place| last.calls == wait.calls && it.ops.contains(&last.pc);
                it.has_one_exit && self.block.last_barrier.iter().any(holds)
            });
            let may_be_merged = self.code.facts.build == Build::Optimised && !is_in_plain_loop;
            for (mask, bound) in bounds.into_iter().filter(|&(mask, _)| mask != 0) {
                let common = trail.work.iter().filter(|(place, lanes, _)| {
                    let is_past = place.calls == wait.calls && place.pc > bound;
                    lanes & mask != 0 && is_past && surroundings.is_common[place.pc as usize]
                });
                // An optimiser makes one store of those before two `return`s, with a value from either way.
                let is_merged = |pc: Pc| may_be_merged && self.data_flow.is_merged[pc as usize];
                let has_merged = common.clone().any(|(place, ..)| is_merged(place.pc));
                let is_excused = |pc: Pc| is_merged(pc) || has_merged && only_writes(self.code, pc);
                for &(place, lanes, time) in common.filter(|(place, ..)| !is_excused(place.pc)) {
                    let suspects = self.block.suspects.entry(place).or_default();
                    let is_known = |old: &Suspect| {
                        (old.waiter.pc, old.waiter.thread) == (waiter.pc, waiter.thread)
                    };
                    if !suspects.iter().any(is_known) {
                        suspects.push(Suspect {
                            kind,
                            waiter,
                            skipper: skipper(lanes & mask, time, place.pc),
                        });
                    }
                }
            }
        }
    }
}

fn only_writes(code: &Code, pc: Pc) -> bool {
    let op = &code.ops[pc as usize];
    matches!(op.flow, Flow::Next) && op.steps.iter().all(|step| !matches!(step, Step::Load { .. }))
}
