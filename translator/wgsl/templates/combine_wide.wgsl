fn NAME(index: u32, x: vec2<u32>) -> vec2<u32> {
    var old = atomicLoad(&STORE[index]);
    loop {
        let seen = atomicCompareExchangeWeak(&STORE[index], old, join64(COMBINE(split64(old), x)));
        if seen.exchanged {
            break;
        }
        old = seen.old_value;
    }
    return split64(old);
}
