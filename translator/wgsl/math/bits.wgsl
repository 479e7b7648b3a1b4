// Instructions on bits and bytes that take more than a few operations.

// The byte of b:a that the low three bits of `choice` name, or its sign if the fourth is set.
fn chosen_byte(a: u32, b: u32, choice: u32) -> u32 {
    let byte = (select(a, b, (choice & 4u) != 0u) >> ((choice & 3u) * 8u)) & 0xffu;
    return select(byte, (byte >> 7u) * 0xffu, (choice & 8u) != 0u);
}

// prmt: each of the low four hex digits of `choices` picks a byte.
fn permute_bytes(a: u32, b: u32, choices: u32) -> u32 {
    let low = chosen_byte(a, b, choices) | (chosen_byte(a, b, choices >> 4u) << 8u);
    return low | (chosen_byte(a, b, choices >> 8u) << 16u) | (chosen_byte(a, b, choices >> 12u) << 24u);
}

// `position`, moved up by `step` if x has fewer than n ones below there.
fn seek_one(x: u32, n: u32, position: u32, step: u32) -> u32 {
    return select(position, position + step, countOneBits(x << (32u - position - step)) < n);
}

// fns: where the `offset`th one of `mask` lies, counting up or down from `base`, or all ones.
fn find_nth_one(mask: u32, base: u32, offset: u32) -> u32 {
    let down = offset >= 0x80000000u;
    let start = select(base, 31u - base, down) & 31u;
    let x = (select(mask, reverseBits(mask), down) >> start) & select(0xffffffffu, 1u, offset == 0u);
    let n = max(select(offset, 0u - offset, down), 1u);
    let coarse = seek_one(x, n, seek_one(x, n, 0u, 16u), 8u);
    let position = start + seek_one(x, n, seek_one(x, n, seek_one(x, n, coarse, 4u), 2u), 1u);
    return select(select(position, 31u - position, down), 0xffffffffu, (countOneBits(x) < n) | (base > 31u));
}
