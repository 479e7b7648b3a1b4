fn NAME(index: u32, x: u32) -> u32 {
    let shift = index % 2u * 16u;
    var old = atomicLoad(&STORE[index / 2u]);
    loop {
        let word = insertBits(old, COMBINE(extractBits(old, shift, 16u), x), shift, 16u);
        let seen = atomicCompareExchangeWeak(&STORE[index / 2u], old, word);
        if seen.exchanged {
            break;
        }
        old = seen.old_value;
    }
    return extractBits(old, shift, 16u);
}
