// What every float format shares. A `mode` is one of the constants below, or 1 for toward zero.

const TO_NEAREST = 0u;

const DOWNWARD = 2u;

const UPWARD = 3u;

const TO_NEAREST_AWAY = 4u;

// The exponent given to zero, so that it is the smaller operand of any sum.
const ZERO_EXPONENT = -8192i;

// Whether a directed mode rounds a number of this sign away from zero.
fn rounds_outward(negative: bool, mode: u32) -> bool {
    return mode == select(UPWARD, DOWNWARD, negative);
}

// 1 if a magnitude grows by a unit when `rest`, a fraction of that unit, is cut from `kept`.
fn round_increment(negative: bool, kept: u32, rest: u32, mode: u32) -> u32 {
    let nearest = (mode == TO_NEAREST) & ((rest | (kept & 1u)) > 0x80000000u);
    let away = (mode == TO_NEAREST_AWAY) & (rest >= 0x80000000u);
    return u32(nearest | away | (rounds_outward(negative, mode) & (rest != 0u)));
}

// Whether a result that is too large becomes infinite, and not the largest finite number.
fn overflows_to_infinity(negative: bool, mode: u32) -> bool {
    return (mode == TO_NEAREST) | (mode == TO_NEAREST_AWAY) | rounds_outward(negative, mode);
}

// The sign of a sum that is exactly zero.
fn zero_sum_is_negative(a_negative: bool, b_negative: bool, mode: u32) -> bool {
    return select(a_negative & b_negative, a_negative | b_negative, mode == DOWNWARD);
}

// x >> count, with the last bit set if any bit was lost, which is all that rounding needs of them.
fn shr_sticky(x: u32, count: u32) -> u32 {
    let n = min(count, 31u);
    let kept = x >> n;
    return kept | u32((kept << n) != x);
}

fn shr64_sticky(x: vec2<u32>, count: u32) -> vec2<u32> {
    let n = min(count, 63u);
    let bits = n & 31u;
    let far = n > 31u;
    let low = select(x.x, x.y, far);
    let high = select(x.y, 0u, far);
    let lost = u32(far & (x.x != 0u));
    return vec2(shr_sticky(low, bits) | ((high << 1u) << (31u - bits)) | lost, high >> bits);
}

struct Normalised {
    bits: vec2<u32>,
    shift: i32,
}

// x shifted left until its top bit is set. Zero stays zero.
fn normalise64(x: vec2<u32>) -> Normalised {
    let short = x.y == 0u;
    let high = select(x.y, x.x, short);
    let low = select(x.x, 0u, short);
    let n = countLeadingZeros(high | 1u);
    let bits = vec2(low << n, (high << n) | ((low >> 1u) >> (31u - n)));
    return Normalised(bits, i32(n + select(0u, 32u, short)));
}

// -x if `negate`, otherwise x.
fn negate64_if(x: vec2<u32>, negate: bool) -> vec2<u32> {
    return select(x, vec2(0u - x.x, ~x.y + u32(x.x == 0u)), negate);
}
