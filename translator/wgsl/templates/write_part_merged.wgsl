// Neighbouring lanes that write all the parts of one word merge them, and one lane stores it.
fn NAME(index: u32, x: u32) {
    let parts = 32u / BITS;
    let first = own_lane - own_lane % parts;
    let in_line = index == (subgroupShuffle(index, first) / parts) * parts + own_lane % parts;
    let all_parts = (1u << parts) - 1u;
    let whole = ((subgroupBallot(in_line).x >> first) & all_parts) == all_parts;
    var word = x << (index % parts * BITS);
    word |= subgroupShuffleXor(word, 1u);
    if parts == 4u {
        word |= subgroupShuffleXor(word, 2u);
    }
    if !whole {
        COMBINE(index, x);
    } else if own_lane == first {
        atomicStore(&STORE[index / parts], word);
    }
}
