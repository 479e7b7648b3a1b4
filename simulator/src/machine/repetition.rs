//! Notices a block that has come back to a state that it was in, and so will never end.
//!
//! Such a block would use up its loop budget, which for many warps or a long loop takes minutes.
//! Its budget is spent at once instead, and the fault is the one that would have come.

use super::warp::Warp;

/// Whether a warp that has taken this many iterations should have its block looked at: for a few
/// iterations after each large power of two.
#[inline]
pub(super) fn is_due(iterations: u32) -> bool {
    const FIRST: u32 = 1 << 15;
    const LONGEST_CYCLE: u32 = 64;
    iterations >= FIRST && iterations - (1 << iterations.ilog2()) <= LONGEST_CYCLE
}

/// A block's state as one of its warps ended an iteration.
#[derive(Clone)]
pub(super) struct Earlier {
    pub warp: usize,
    pub iterations: u32,
    /// The launch's count of [`super::Totals::effects`].
    pub effects: u64,
    pub warps: Vec<Warp>,
    pub shared: Vec<u8>,
}

impl Earlier {
    pub fn is_repeated_by(&self, warps: &[Warp], shared: &[u8]) -> bool {
        let is_same = |(then, now): (&Warp, &Warp)| {
            then.paths == now.paths
                && then.file == now.file
                && then.private == now.private
                && then.saved == now.saved
        };
        self.warps.iter().zip(warps).all(is_same) && self.shared == shared
    }
}
