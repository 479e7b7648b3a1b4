fn NAME(index: u32, x: u32, expected: u32) -> u32 {
    var seen = atomicCompareExchangeWeak(&STORE[index], expected, x);
    while !seen.exchanged && seen.old_value == expected {
        seen = atomicCompareExchangeWeak(&STORE[index], expected, x);
    }
    return seen.old_value;
}
