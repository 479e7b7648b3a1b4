//! Saved states, spread over the time that has run. As there come to be too many, every other one
//! is dropped.

use ptxplay_ptx::limits;

use crate::Timeline;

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
