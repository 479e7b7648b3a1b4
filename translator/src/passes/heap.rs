//! Checks an access to the heap against the blocks that `malloc` has handed out.

use ptxplay_ptx::{heap, limits};

use super::access::read_cell;
use crate::ir::{Arg, Binary, Function, RegionId, StoreId, Ty, Value};

/// Whether an aligned access lies in a live block, or else nowhere in the heap's allocation. That
/// is `region`, and starts at the word `start` of `store`.
pub fn respects_blocks(
    f: &mut Function,
    (region, store, start): (RegionId, StoreId, Value),
    address: Value,
    bytes: u32,
) -> Value {
    let address = f.resize(address, Ty::U64, false);
    let offset = f.sub(address, Arg::Number(f[region].address));
    let in_allocation = f.lt(offset, Arg::Number(heap::ALLOCATION_BYTES));
    let offset = f.low(offset);
    let grain = f.shr(offset, heap::GRAIN.ilog2());
    let grain = f.binary(Binary::MinU, grain, heap::GRAINS);
    let records = f.add(start, Arg::Number(limits::MALLOC_BYTES / 4));
    let index = f.add(records, grain);
    let record = read_cell(f, store, 4, index);
    let (usable, within) = (f.and(record, heap::USABLE_BYTES), f.and(offset, heap::GRAIN - 1));
    let end = f.add(within, bytes);
    let (fits, elsewhere) = (f.le(end, usable), f.not(in_allocation));
    f.or(fits, elsewhere)
}
