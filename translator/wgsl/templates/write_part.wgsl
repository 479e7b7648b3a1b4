// Other threads write the word's other parts. It tries again if one wrote this part meanwhile, so
// that the two values are never left mixed.
fn NAME(index: u32, x: u32) {
    let shift = index % (32u / BITS) * BITS;
    let zeros = (x ^ ((1u << BITS) - 1u)) << shift;
    loop {
        atomicAnd(&STORE[index / (32u / BITS)], ~zeros);
        if (atomicOr(&STORE[index / (32u / BITS)], x << shift) & zeros) == 0u {
            break;
        }
    }
}
