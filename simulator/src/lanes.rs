//! A warp's 32 lanes, as masks and as rows of values.

/// Lanes in a warp.
pub const LANES: usize = 32;

/// The mask of a whole warp.
pub(crate) const ALL: u32 = u32::MAX;

/// One register across a warp. Bits above the register's type are unspecified, so whatever reads
/// a value cuts it to the width that it needs.
pub(crate) type Values = [u64; LANES];

/// An index into a warp's register file.
pub(crate) type Row = usize;

/// The lanes of `mask`, lowest first.
#[inline]
pub(crate) fn lanes(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Calls `visit` on the lanes of `mask`, in a counted loop when that is all of them.
#[inline(always)]
pub(crate) fn for_lanes(mask: u32, visit: impl FnMut(usize)) {
    if mask == ALL { (0..LANES).for_each(visit) } else { lanes(mask).for_each(visit) }
}

/// The lowest lane of a mask that is not empty.
#[inline]
pub(crate) fn first(mask: u32) -> usize {
    mask.trailing_zeros() as usize % LANES
}

/// The lanes of `mask` for which `test` holds.
#[inline]
pub(crate) fn select(mask: u32, mut test: impl FnMut(usize) -> bool) -> u32 {
    lanes(mask).fold(0, |chosen, lane| chosen | u32::from(test(lane)) << lane)
}

/// The lanes in which a predicate is true.
#[inline]
pub(crate) fn truths(values: &Values) -> u32 {
    values.iter().rev().fold(0, |mask, &value| mask << 1 | value as u32 & 1)
}

/// A mask of the lowest `bits` bits, up to 64.
#[inline]
pub(crate) fn low_bits(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}

/// The number that up to eight bytes hold, least significant first.
#[inline]
pub(crate) fn from_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
