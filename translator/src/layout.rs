//! How a block's threads are laid on a workgroup's invocations.

use crate::Request;

/// The size of a workgroup of packed blocks.
const PACKED_INVOCATIONS: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub threads: u32,
    pub invocations: u32,
    /// How many threads an invocation runs. In turn `t`, invocation `i` is thread
    /// `t * invocations + i`.
    pub turns: u32,
    /// How many blocks share the workgroup. If several, `turns` is 1.
    pub blocks: u32,
}

impl Layout {
    /// One block to a workgroup.
    pub fn new(request: &Request) -> Self {
        let threads = request.threads();
        let forced = if request.options.force.several_threads { threads.min(2) } else { 1 };
        let fewest = threads.div_ceil(request.target.max_invocations.max(1)).max(forced);
        let even = (fewest..=2 * fewest).find(|&turns| threads.is_multiple_of(turns));
        let turns = even.unwrap_or(fewest);
        Self { threads, invocations: threads.div_ceil(turns), turns, blocks: 1 }
    }

    /// Several small blocks to a workgroup, for a kernel whose threads never meet.
    pub fn packed(self, request: &Request) -> Self {
        let blocks = PACKED_INVOCATIONS.min(request.target.max_invocations) / self.threads;
        if blocks < 4 || self.turns > 1 || request.options.force.unpacked {
            return self;
        }
        Self { invocations: blocks * self.threads, blocks, ..self }
    }

    /// Whether some turns of some invocations are no thread.
    pub fn is_padded(self) -> bool {
        self.invocations * self.turns > self.threads * self.blocks
    }

    /// Whether each warp is 32 neighbouring invocations in one turn.
    pub fn fits_subgroups(self) -> bool {
        self.turns == 1 || (self.invocations.is_multiple_of(32) && !self.is_padded())
    }

    pub fn warps(self) -> u32 {
        (self.invocations * self.turns).div_ceil(32)
    }
}
