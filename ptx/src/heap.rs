//! The allocation that `malloc` draws on: [`limits::MALLOC_BYTES`] for blocks, and after them the
//! GPU engine's records. No kernel can reach those, and the simulator keeps its own.
//!
//! The records are a word for each grain of the heap, then a word that stays zero, then two for the
//! allocator. The word of a grain that is free is zero.

use crate::limits;

/// Blocks start on this many bytes, and each is followed by a grain that nothing may touch.
pub const GRAIN: u32 = 16;
pub const GRAINS: u32 = limits::MALLOC_BYTES as u32 / GRAIN;
pub const ALLOCATION_BYTES: u64 = limits::MALLOC_BYTES + 4 * GRAINS as u64 + 16;

/// The bits of a record that say how many bytes of its grain may be used.
pub const USABLE_BYTES: u32 = 31;
/// Set in every record of a block.
pub const TAKEN: u32 = 32;
/// Set in its first.
pub const FIRST: u32 = 64;
/// Above this bit is the number of grains from this one to the end of its block.
pub const REST_SHIFT: u32 = 7;

/// The offset and length of each block that the records in `allocation` name.
pub fn recorded_blocks(allocation: &[u8]) -> Vec<(u64, u64)> {
    let records = allocation.get(limits::MALLOC_BYTES as usize..).unwrap_or_default();
    let mut blocks: Vec<(u64, u64)> = Vec::new();
    for (grain, &record) in (0..GRAINS).zip(records.as_chunks().0) {
        let record = u32::from_le_bytes(record);
        if record & FIRST != 0 {
            blocks.push(((grain * GRAIN).into(), 0));
        }
        if let Some((_, length)) = blocks.last_mut() {
            *length += u64::from(record & USABLE_BYTES);
        }
    }
    blocks
}
