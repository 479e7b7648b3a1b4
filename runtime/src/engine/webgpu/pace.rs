//! How much of a launch one submission may hold.
//!
//! Systems reset a GPU that one submission keeps busy for two seconds. So a launch goes out in
//! slices of whole blocks, each sized from the time that the last took. A block cannot be cut, so
//! the loop budget starts low as well, and is raised while the block that used it up was quick.

use std::time::Duration;

use ptxplay_translator::Work;

/// How long a slice should take.
const SLICE_TIME: Duration = Duration::from_millis(60);
/// How long a slice may take, if none of its blocks can run beside another.
const LONGEST_SLICE: Duration = Duration::from_millis(1200);
/// How long one block may take under a watchdog.
pub(crate) const LONGEST_BLOCK: Duration = Duration::from_millis(600);
/// How much larger than the last a slice or a budget may be. Early blocks may be the cheap ones.
const GROWTH: f64 = 16.0;
/// The same for a slice, once some blocks are known to be slow.
const WARY_GROWTH: f64 = 4.0;
/// A budget that cannot grow by this much is not worth another try.
const LEAST_RAISE: f64 = 1.25;
/// The instructions of one thread at the first budget. Even a GPU takes 50 ms for so many in a row.
const FIRST_THREAD_WORK: u64 = 1 << 22;

/// What is known of one launch's speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub loop_budget: u32,
    /// Whether the launch has once run to its end.
    pub has_finished: bool,
    /// The workgroups of the first slice, and of the next.
    first: u64,
    next: u64,
    /// What even the smallest slice takes: one block's time, or a tick of the browser's timer.
    floor: Duration,
    /// If the last slice took too long: its time, and whether it had been shrunk in vain.
    overdue: Option<(Duration, bool)>,
    /// The start of the slice that used up a budget.
    slow_from: Option<u64>,
}

/// A slice that has run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    /// How many workgroups came before it, over all repetitions.
    pub start: u64,
    pub workgroups: u64,
    pub time: Duration,
}

impl Pace {
    /// For workgroups of `threads`, on a device that runs `speed` instructions a second, and
    /// whose slices seem to take at least `latency`.
    pub fn new(work: Work, threads: u64, speed: u64, latency: Duration, most_turns: u32) -> Self {
        let affordable = FIRST_THREAD_WORK.min(speed / 2 / threads).checked_div(work.per_turn);
        let turns = affordable.map_or(u64::MAX, |turns| turns.max(32)).min(most_turns.into());
        let worst = work.fixed.saturating_add(work.per_turn.saturating_mul(turns));
        // The estimate knows nothing of contention, so it is trusted only so far.
        let most = (speed >> 24).clamp(1, 1024);
        let first = (speed / 8 / threads / worst.max(1)).clamp(1, most);
        Self {
            loop_budget: turns as u32,
            has_finished: false,
            first,
            next: first,
            floor: latency,
            overdue: None,
            slow_from: None,
        }
    }

    /// The most workgroups that the slice at `start` may have.
    pub fn slice_at(&mut self, start: u64) -> u64 {
        if start == 0 {
            (self.next, self.overdue) = (self.first, None);
        }
        match self.slow_from {
            Some(slow) if start < slow => return self.next.min(slow - start),
            Some(slow) if start == slow => (self.next, self.overdue) = (1, None),
            Some(_) | None => {}
        }
        self.next
    }

    pub fn record(&mut self, slice: Slice) {
        let Slice { workgroups, time, .. } = slice;
        // Once may be because its blocks were slower than the last one's.
        let in_vain = self.overdue.take().filter(|&(last, _)| 4 * time >= 3 * last);
        let is_floor = workgroups == 1 || in_vain.is_some_and(|(_, once_before)| once_before);
        self.floor = if is_floor { time } else { self.floor.min(time) };
        let target = (2 * self.floor).clamp(SLICE_TIME, LONGEST_SLICE * 3 / 4);
        let scaled = |factor: f64| (workgroups as f64 * factor) as u64;
        if time > target {
            self.overdue = Some((time, in_vain.is_some()));
            self.next = scaled(ratio(target, time).min(0.5)).max(1);
            return;
        }
        // At the floor, its size has not yet shown in its time.
        let room = ratio(if 4 * time <= 5 * self.floor { LONGEST_SLICE } else { target }, time);
        let growth = if self.slow_from.is_some() { WARY_GROWTH } else { GROWTH };
        // A slice that was short of its size says nothing against that.
        self.next = self.next.max(scaled(room.min(growth)));
    }

    /// Notes that all `workgroups` have run, in `time`.
    pub fn finish(&mut self, workgroups: u64, time: Duration) {
        // The last slices may have been the cheap ones.
        let affordable = workgroups as f64 * ratio(LONGEST_SLICE / 4, time);
        self.first = self.next.min(affordable as u64).max(1);
        self.slow_from = self.slow_from.filter(|_| time > LONGEST_SLICE / 4);
        self.has_finished = true;
    }

    /// Raises the budget that `slice` used up, unless a block would then run past `longest`.
    pub fn raise_budget(&mut self, slice: Slice, longest: Option<Duration>, most: u32) -> bool {
        let room = longest.map_or(GROWTH, |longest| ratio(longest, slice.time));
        // Only a slice of one workgroup tells that one's time, and the next try will have one.
        if self.loop_budget >= most || (room < LEAST_RAISE && slice.workgroups == 1) {
            return false;
        }
        let raised = f64::from(self.loop_budget) * room.clamp(LEAST_RAISE, GROWTH);
        self.loop_budget = (raised as u32).min(most);
        self.slow_from = Some(slice.start);
        true
    }
}

fn ratio(a: Duration, b: Duration) -> f64 {
    a.as_secs_f64() / b.as_secs_f64().max(1e-6)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WATCHDOG: Duration = Duration::from_secs(2);
    const MOST_TURNS: u32 = 1 << 24;

    /// A device that holds `width` workgroups at once, and answers at the ticks of a timer.
    #[derive(Clone, Copy)]
    struct Model {
        speed: u64,
        width: u64,
        turn: Duration,
        tick: Duration,
        /// What the probe found of that.
        latency: Duration,
    }

    const INTEGRATED: Model = Model {
        speed: 1 << 37,
        width: 24,
        turn: Duration::from_nanos(400),
        tick: Duration::from_nanos(1),
        latency: Duration::ZERO,
    };

    impl Model {
        /// Runs `count` workgroups that each take `turns(number)`. Gives the slices of every try,
        /// and whether the last reached the end.
        fn run(self, count: u64, turns: impl Fn(u64) -> u32) -> (Vec<Slice>, bool) {
            let mut work = Work::default();
            (work.fixed, work.per_turn) = (60, 40);
            let mut pace = Pace::new(work, 256, self.speed, self.latency, MOST_TURNS);
            let (mut slices, mut start) = (Vec::new(), 0);
            while start < count {
                let workgroups = pace.slice_at(start).min(count - start);
                let each = || (start..start + workgroups).map(&turns);
                let taken = || each().map(|turns| u64::from(turns.min(pace.loop_budget)));
                let longest = taken().max().unwrap().max(taken().sum::<u64>() / self.width);
                let time = self.turn.as_nanos() as u64 * longest;
                let time = Duration::from_nanos(time.next_multiple_of(self.tick.as_nanos() as u64));
                assert!(time < WATCHDOG, "{workgroups} workgroups at {start} take {time:?}");
                let slice = Slice { start, workgroups, time };
                slices.push(slice);
                if each().all(|turns| turns <= pace.loop_budget) {
                    pace.record(slice);
                    start += workgroups;
                } else if pace.raise_budget(slice, Some(LONGEST_BLOCK), MOST_TURNS) {
                    start = 0;
                } else {
                    return (slices, false);
                }
            }
            (slices, true)
        }
    }

    #[test]
    fn slices_shrink_to_what_a_small_gpu_holds() {
        let (slices, has_ended) =
            INTEGRATED.run(20_000, |at| if at < 200 { 10_000 } else { 90_000 });
        assert!(has_ended);
        let last = slices[slices.len() - 2];
        assert!(last.workgroups < 100 && last.time <= SLICE_TIME * 2, "{last:?}");
    }

    #[test]
    fn slow_blocks_still_fill_a_large_gpu() {
        let large = Model { speed: 1 << 43, width: 1000, ..INTEGRATED };
        let (slices, has_ended) = large.run(20_000, |_| 1_000_000);
        assert!(has_ended && slices.len() < 40, "{slices:?}");
    }

    #[test]
    fn slices_grow_where_every_wait_takes_a_tenth_of_a_second() {
        for speed in [1 << 30, 1 << 34] {
            let firefox = Model { speed, tick: Duration::from_millis(100), ..INTEGRATED };
            let (slices, has_ended) = firefox.run(1_000_000, |_| 10);
            assert!(has_ended && slices.len() <= 10, "{slices:?}");
            let (slices, _) = Model { latency: firefox.tick, ..firefox }.run(1_000_000, |_| 10);
            let growing = &slices[..slices.len() - 1];
            assert!(growing.is_sorted_by(|a, b| a.workgroups < b.workgroups), "{slices:?}");
        }
    }

    #[test]
    fn an_endless_loop_is_given_up_before_the_watchdog_bites() {
        let phone = Model { speed: 1 << 33, width: 4, turn: INTEGRATED.turn * 10, ..INTEGRATED };
        for model in [INTEGRATED, phone, Model { tick: Duration::from_millis(100), ..phone }] {
            let (slices, has_ended) = model.run(5000, |_| u32::MAX);
            assert!(!has_ended && slices.len() < 10, "{slices:?}");
        }
    }

    #[test]
    fn a_few_long_blocks_among_short_ones_get_their_turns() {
        let turns = |at| if at % 10_000 == 7000 { 1_200_000 } else { 20 };
        let (slices, has_ended) = INTEGRATED.run(50_000, turns);
        assert!(has_ended && slices.len() < 100, "{}", slices.len());
    }
}
