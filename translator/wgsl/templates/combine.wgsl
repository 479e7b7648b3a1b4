fn NAME(index: u32, x: u32) -> u32 {
    var old = atomicLoad(&STORE[index]);
    loop {
        let seen = atomicCompareExchangeWeak(&STORE[index], old, COMBINE(old, x));
        if seen.exchanged {
            break;
        }
        old = seen.old_value;
    }
    return old;
}
