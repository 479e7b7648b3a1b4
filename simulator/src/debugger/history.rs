//! Saved states, spread over the time that has run. As there come to be too many, every other one
//! is dropped.

use crate::{Timeline, limits};

const FIRST_INTERVAL: u64 = 20_000;
const MOST_STATES: usize = 64;

pub(super) struct History {
    /// In the order of time. The first is the start.
    states: Vec<Timeline>,
    interval: u64,
}

impl History {
    pub fn new(start: &Timeline) -> Self {
        Self { states: vec![start.clone()], interval: FIRST_INTERVAL }
    }

    /// The last state that is not after `time`.
    pub fn latest(&self, time: u64) -> &Timeline {
        &self.states[self.states.partition_point(|state| state.time() <= time).saturating_sub(1)]
    }

    /// How long `timeline` may run before it should be offered to [`Self::save`].
    pub fn steps_to_next(&self, timeline: &Timeline) -> u64 {
        self.due().saturating_sub(timeline.time()).max(1)
    }

    /// Keeps the state, if one is due.
    pub fn save(&mut self, timeline: &Timeline) {
        if timeline.time() < self.due() {
            return;
        }
        self.states.push(timeline.clone());
        let bytes: u64 = self.states.iter().map(size).sum();
        if self.states.len() > MOST_STATES || bytes > limits::DEBUGGER_HISTORY_BYTES {
            let mut keeps = [true, false].into_iter().cycle();
            self.states.retain(|_| keeps.next() == Some(true));
            self.interval *= 2;
        }
    }

    fn due(&self) -> u64 {
        self.states.last().map_or(0, Timeline::time) + self.interval
    }
}

fn size(state: &Timeline) -> u64 {
    let blocks =
        state.simulation.as_ref().map_or(0, |s| (s.resident.len() as u64 + 1) * s.block_bytes);
    state.memory.total_bytes() + blocks + state.printed.len() as u64
}

#[cfg(test)]
mod tests {
    use ptxplay_ptx::AddressMap;

    use super::*;
    use crate::Memory;

    #[test]
    fn states_are_thinned_only_past_the_limit() {
        let module = &ptxplay_ptx::parse(".version 8.0\n.target sm_70\n").unwrap()[0];
        let kept_of_four = |bytes: u64| {
            let addresses = AddressMap::new(module, 1).unwrap();
            let memory = Memory::from_allocations(
                addresses,
                vec![vec![0; bytes as usize].into()],
                Default::default(),
            );
            let mut timeline = Timeline::new(memory, Vec::new());
            let mut history = History::new(&timeline);
            for _ in 1..4 {
                timeline.launch_time += history.steps_to_next(&timeline);
                history.save(&timeline);
            }
            Vec::from_iter(history.states.iter().map(|state| state.time() / FIRST_INTERVAL))
        };
        assert_eq!(kept_of_four(limits::DEBUGGER_HISTORY_BYTES / 4), [0, 1, 2, 3]);
        assert_eq!(kept_of_four(limits::DEBUGGER_HISTORY_BYTES / 4 + 1), [0, 2]);
    }
}
