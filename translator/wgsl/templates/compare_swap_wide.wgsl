fn NAME(index: u32, x: vec2<u32>, expected: vec2<u32>) -> vec2<u32> {
    var seen = atomicCompareExchangeWeak(&STORE[index], join64(expected), join64(x));
    while !seen.exchanged && seen.old_value == join64(expected) {
        seen = atomicCompareExchangeWeak(&STORE[index], join64(expected), join64(x));
    }
    return split64(seen.old_value);
}
