// Neighbouring lanes that write all the parts of one word merge them, and one lane stores it.
fn NAME(index: u32, x: u32) {
    let parts = 32u / BITS;
    let place = own_lane % parts;
    let first = own_lane - place;
    let in_line = index == subgroupShuffle(index & ~(parts - 1u), first) + place;
    let whole = (~subgroupBallot(in_line).x & (((1u << parts) - 1u) << first)) == 0u;
    var word = x << (place * BITS);
    word |= subgroupShuffleXor(word, 1u);
    if parts == 4u {
        word |= subgroupShuffleXor(word, 2u);
    }
    if !whole {
        COMBINE(index, x);
    } else if place == 0u {
        atomicStore(&STORE[index / parts], word);
    }
}
