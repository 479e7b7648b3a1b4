// f64, held as bits (x low, y high) and handled with integers alone.

// The high word of infinity.
const F64_INFINITY = 0x7ff00000u;

// The high word of the magnitude, with its last bit set if the low word is not zero. That keeps
// its order against any number whose low 33 bits are zero.
fn f64_top(x: vec2<u32>) -> u32 {
    return (x.y & 0x7fffffffu) | u32(x.x != 0u);
}

fn f64_is_nan(x: vec2<u32>) -> bool {
    return f64_top(x) > F64_INFINITY;
}

fn f64_is_negative(x: vec2<u32>) -> bool {
    return x.y >= 0x80000000u;
}

fn f64_magnitude(x: vec2<u32>) -> vec2<u32> {
    return vec2(x.x, x.y & 0x7fffffffu);
}

fn f64_signed(negative: bool, magnitude: vec2<u32>) -> vec2<u32> {
    return vec2(magnitude.x, magnitude.y | select(0u, 0x80000000u, negative));
}

// `result`, unless `operand` is a NaN, which NVIDIA's f64 arithmetic passes on, made quiet.
fn f64_pass_nan(result: vec2<u32>, operand: vec2<u32>) -> vec2<u32> {
    return select(result, vec2(operand.x, operand.y | 0x80000u), f64_is_nan(operand));
}

// `finite`, unless the result is infinite or the operation invalid.
fn f64_result(finite: vec2<u32>, infinite: bool, negative: bool, invalid: bool) -> vec2<u32> {
    let number = select(finite, f64_signed(negative, vec2(0u, F64_INFINITY)), infinite);
    return select(number, vec2(0u, 0xfff80000u), invalid);
}

// The number significand * 2^exponent.
struct Scaled64 {
    significand: vec2<u32>,
    exponent: i32,
}

// The magnitude of x. Infinity reads as 2^1024.
fn f64_split(x: vec2<u32>) -> Scaled64 {
    let high = x.y & 0x7fffffffu;
    let field = max(high >> 20u, 1u);
    return Scaled64(vec2(x.x, high - ((field - 1u) << 20u)), i32(field) - 1075);
}

// The same, with bit 52 of the significand set unless x is zero.
fn f64_normalised(x: vec2<u32>) -> Scaled64 {
    let s = f64_split(x);
    let n = normalise64(s.significand);
    return Scaled64(shr64_by(n.bits, 11u), select(s.exponent + 11 - n.shift, ZERO_EXPONENT, n.bits.y == 0u));
}

// Shifts by 1 to 31 bits.
fn shl64_by(x: vec2<u32>, n: u32) -> vec2<u32> {
    return vec2(x.x << n, (x.y << n) | (x.x >> (32u - n)));
}

// Shifts by 1 to 31 bits.
fn shr64_by(x: vec2<u32>, n: u32) -> vec2<u32> {
    return vec2((x.x >> n) | (x.y << (32u - n)), x.y >> n);
}

fn f64_round(negative: bool, x: Scaled64, mode: u32) -> vec2<u32> {
    let n = normalise64(x.significand);
    let field = select(x.exponent + 1085 - n.shift, 0, n.bits.y == 0u);
    let aligned = shr64_sticky(n.bits, u32(max(-field, 0)));
    let kept = shr64_by(aligned, 11u);
    let increment = round_increment(negative, kept.x, aligned.x << 21u, mode);
    // The leading one of `kept` adds the 1 that `field` lacks, and a carry out of it another.
    let bits = add64(kept, vec2(increment, u32(clamp(field, 0, 2046)) << 20u));
    let limit = select(vec2(0xffffffffu, F64_INFINITY - 1u), vec2(0u, F64_INFINITY), overflows_to_infinity(negative, mode));
    return f64_signed(negative, select(bits, limit, bits.y >= F64_INFINITY));
}
