//! The records of `malloc`. They lie outside the heap, where no kernel can spoil them.

use std::collections::BTreeMap;
use std::ops::Range;

/// Blocks start on this many bytes, with at least as many unused between them.
const GRAIN: u64 = ptxplay_ptx::heap::GRAIN as u64;

/// The blocks that `malloc` has handed out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heap {
    /// The length of each live block, by its offset.
    blocks: BTreeMap<u64, u64>,
    /// Where the search starts, so that freed memory is reused as late as can be.
    rover: u64,
    /// The least size that has been refused since a block was freed.
    refused: Option<u64>,
}

impl Heap {
    /// A heap with the blocks that another engine has handed out, each an offset and a length.
    pub fn with_blocks(blocks: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let blocks = BTreeMap::from_iter(blocks);
        let rover = blocks.last_key_value().map_or(0, |(&start, _)| start + GRAIN);
        Self { blocks, rover, refused: None }
    }

    /// The offset of a new block in a heap of `capacity` bytes.
    pub(crate) fn allocate(&mut self, bytes: u64, capacity: u64) -> Option<u64> {
        if bytes > capacity || self.refused.is_some_and(|refused| bytes >= refused) {
            return None;
        }
        let after = |start: u64, bytes: u64| start + bytes.next_multiple_of(GRAIN) + GRAIN;
        let search = |mut start: u64| {
            if let Some((&before, &length)) = self.blocks.range(..start).next_back() {
                start = start.max(after(before, length));
            }
            for (&next, &length) in self.blocks.range(start..) {
                if after(start, bytes) <= next {
                    break;
                }
                start = after(next, length);
            }
            (start + bytes <= capacity).then_some(start)
        };
        let Some(start) = search(self.rover).or_else(|| search(0)) else {
            self.refused = Some(bytes);
            return None;
        };
        self.blocks.insert(start, bytes);
        self.rover = after(start, bytes);
        Some(start)
    }

    /// Whether a block started at `offset`.
    pub(crate) fn free(&mut self, offset: u64) -> bool {
        self.refused = None;
        self.blocks.remove(&offset).is_some()
    }

    /// The last live block that starts at or before `offset`.
    pub(crate) fn block(&self, offset: u64) -> Option<Range<u64>> {
        self.blocks.range(..=offset).next_back().map(|(&start, &length)| start..start + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_neighbours_make_room_for_a_larger_block() {
        let mut heap = Heap::default();
        let blocks = [(); 4].map(|()| heap.allocate(100, 400));
        assert_eq!(blocks, [Some(0), Some(128), Some(256), None]);
        assert!(heap.free(0) && heap.free(128) && !heap.free(128));
        assert_eq!(heap.allocate(250, 400), None);
        assert_eq!(heap.allocate(240, 400), Some(0));
    }
}
