// Conversions to and from floats of at most 32 bits. See float_format.wgsl.

fn float_convert(x: u32, source: u32, format: u32, mode: u32) -> u32 {
    let negative = float_is_negative(x, source);
    let finite = float_round(negative, float_split(x, source), format, mode);
    let infinite = float_magnitude(x, source) == float_infinity(source);
    return float_result(finite, infinite, negative, float_is_nan(x, source), format);
}

// Converts to a format that lacks only the low bits of the fraction, as bf16 does of f32.
fn float_shorten(x: u32, source: u32, format: u32, mode: u32) -> u32 {
    let cut = fraction_bits(source) - fraction_bits(format);
    let kept = x >> cut;
    let increment = round_increment(float_is_negative(x, source), kept, x << (32u - cut), mode);
    return select(kept + increment, float_nan(format), float_is_nan(x, source));
}

// Converts to a format with no more range, giving at most the magnitude whose bits are `largest`.
fn float_convert_finite(x: u32, source: u32, largest: u32, format: u32, mode: u32) -> u32 {
    let negative = float_is_negative(x, source);
    let magnitude = min(float_round_magnitude(negative, float_split(x, source), format, mode), largest);
    return select(float_signed(negative, magnitude, format), float_nan(format), float_is_nan(x, source));
}

// e4m3 has no infinity, and one NaN of each sign.
fn e4m3_to_f16(x: u32) -> u32 {
    let number = float_round(x >= 0x80u, float_split(x, 403u), 510u, TO_NEAREST);
    return select(number, 0x7fffu, (x & 0x7fu) == 0x7fu);
}

// Rounds to a whole number.
fn float_integral(x: u32, format: u32, mode: u32) -> u32 {
    let magnitude = float_magnitude(x, format);
    let negative = float_is_negative(x, format);
    let s = float_split(x, format);
    let cut = u32(clamp(-s.exponent, 0, 31));
    let increment = round_increment(negative, s.significand >> cut, (s.significand << 1u) << (31u - cut), mode);
    let whole = select(((magnitude >> cut) + increment) << cut, increment * float_one(format), magnitude < float_one(format));
    return select(float_signed(negative, whole, format), float_nan(format), float_is_nan(x, format));
}

// Cuts toward zero and clamps to [-below, above]. NaN becomes 0.
fn float_to_int(x: u32, below: u32, above: u32, format: u32) -> u32 {
    let s = float_split(x, format);
    let negative = float_is_negative(x, format);
    let whole = (s.significand << u32(clamp(s.exponent, 0, 31))) >> u32(clamp(-s.exponent, 0, 31));
    let huge = (s.exponent + i32(fraction_bits(format)) > 31) | (float_magnitude(x, format) == float_infinity(format));
    let magnitude = min(select(whole, 0xffffffffu, huge), select(above, below, negative));
    return select(select(magnitude, 0u - magnitude, negative), 0u, float_is_nan(x, format));
}

fn float_from_int(x: u32, signed: bool, format: u32, mode: u32) -> u32 {
    let negative = signed & (x >= 0x80000000u);
    return float_round(negative, Scaled(select(x, 0u - x, negative), 0), format, mode);
}

fn float_from_int64(x: vec2<u32>, signed: bool, format: u32, mode: u32) -> u32 {
    let negative = signed & (x.y >= 0x80000000u);
    return float_round64(negative, negate64_if(x, negative), 0, format, mode);
}

// Exact. A subnormal f16 is a small whole number times a power of two, which no device rounds.
fn f16_to_f32(x: u32) -> u32 {
    let magnitude = x & 0x7fffu;
    let normal = (magnitude << 13u) + select(0x38000000u, 0x70000000u, magnitude == 0x7c00u);
    let number = select(normal, bitcast<u32>(f32(magnitude) * 0x1p-24f), magnitude < 0x400u);
    return select(number | ((x & 0x8000u) << 16u), 0x7fffffffu, magnitude > 0x7c00u);
}
