// Takes the next gap round the heap, so that freed memory is reused as late as can be. No thread
// waits for another: of two that claim the same grain, the later lets go and looks further on.
// Gives the block's offset, 1 if the heap is full, or 2 if no gap was found.
fn NAME(records: u32, bytes: u32) -> u32 {
    let rover = records + HEAP_GRAINS + 1u;
    let used = records + HEAP_GRAINS + 2u;
    let grains = (min(bytes, 16u * HEAP_GRAINS) + 15u) / 16u + 1u;
    if first_fault.x != 0u || atomicLoad(&STORE[used]) + grains > HEAP_GRAINS {
        return 1u;
    }
    if atomicAdd(&STORE[used], grains) + grains > HEAP_GRAINS {
        atomicSub(&STORE[used], grains);
        return 1u;
    }
    var steps = 0u;
    while steps < 2u * HEAP_GRAINS {
        var first = atomicAdd(&STORE[rover], grains) % HEAP_GRAINS;
        if first + grains > HEAP_GRAINS {
            first = 0u;
            atomicStore(&STORE[rover], grains);
        }
        var claimed = 0u;
        while claimed < grains && atomicOr(&STORE[records + first + claimed], HEAP_TAKEN) == 0u {
            claimed++;
        }
        for (var grain = 0u; grain < claimed; grain++) {
            let usable = min(bytes - min(bytes, 16u * grain), 16u);
            let marks = HEAP_TAKEN | select(0u, HEAP_FIRST, grain == 0u);
            let record = usable | marks | ((grains - grain) << HEAP_REST_SHIFT);
            atomicStore(&STORE[records + first + grain], select(0u, record, claimed == grains));
        }
        steps += claimed + 1u;
        if claimed == grains {
            spend_turns(steps);
            return 16u * first;
        }
        // Passes the blocks that are in the way, unless another thread has moved the rover.
        var next = first + claimed;
        for (var passed = 0u; passed < 64u; passed++) {
            let rest = atomicLoad(&STORE[records + min(next, HEAP_GRAINS)]) >> HEAP_REST_SHIFT;
            if rest == 0u {
                break;
            }
            next += rest;
            steps++;
        }
        let seen = atomicLoad(&STORE[rover]);
        if seen % HEAP_GRAINS == (first + grains) % HEAP_GRAINS {
            atomicCompareExchangeWeak(&STORE[rover], seen, next);
        }
    }
    atomicSub(&STORE[used], grains);
    return 2u;
}
