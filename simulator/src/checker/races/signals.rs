//! What threads pass to each other through atomic and `volatile` words.

use std::collections::HashMap;

use super::clock::{BlockOrder, Clock};
use crate::checker::budget::Budget;
use crate::code::Order;
use crate::lanes::LANES;
use crate::observe::{AccessKind, Accessed, At};

const WORD: usize = 4;
/// About what a signal takes for each block that writes it.
const SIGNAL_BYTES: usize = 512;

/// What reading a word of one storage tells a thread, by the word's number.
#[derive(Default)]
pub(super) struct Signals {
    words: HashMap<usize, Signal>,
    /// What it has taken from the budget.
    pub bytes: usize,
}

#[derive(Default)]
struct Signal {
    for_all: Clock,
    for_blocks: HashMap<u64, Clock>,
}

impl Signals {
    /// An atomic or `volatile` read learns what writes of the word have passed on, and such a
    /// write passes on what a fence before it made ready.
    pub fn pass(
        &mut self,
        access: &Accessed,
        lane: usize,
        at: &At,
        order: &mut BlockOrder,
        budget: &mut Budget,
    ) {
        let (word, thread) = (access.offsets[lane] / WORD, at.warp * LANES + lane);
        if access.kind != AccessKind::Write
            && let Some(signal) = self.words.get(&word)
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
            order.has_passed_on |= !for_all.is_empty();
            let signal = self.words.entry(word).or_default();
            signal.for_all.join(&for_all);
            let for_its_block = signal.for_blocks.entry(at.block).or_insert_with(|| {
                self.bytes += SIGNAL_BYTES;
                budget.take(SIGNAL_BYTES);
                Clock::default()
            });
            for_its_block.join(&for_block);
        }
    }
}
