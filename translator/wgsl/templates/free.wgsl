// Gives 1 if a block started at `offset`. Of two threads that free it, only one finds the mark.
fn NAME(records: u32, offset: u32) -> u32 {
    let first = records + select(HEAP_GRAINS, min(offset / 16u, HEAP_GRAINS), offset % 16u == 0u);
    let record = atomicAnd(&STORE[first], ~HEAP_FIRST);
    if (record & HEAP_FIRST) == 0u {
        return 0u;
    }
    let grains = min(record >> HEAP_REST_SHIFT, records + HEAP_GRAINS - first);
    for (var grain = 0u; grain < grains; grain++) {
        atomicStore(&STORE[first + grain], 0u);
    }
    atomicSub(&STORE[records + HEAP_GRAINS + 2u], grains);
    return 1u;
}
