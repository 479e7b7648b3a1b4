// Conversions to and from f64. See f64_format.wgsl, and float_format.wgsl for `format`.

// Exact. A NaN keeps its payload.
fn f64_widen(x: u32, format: u32) -> vec2<u32> {
    let s = float_normalised(x, format);
    let magnitude = float_magnitude(x, format);
    let field = select(u32(max(s.exponent + 1054, 0)), 0x7ffu, magnitude >= float_infinity(format));
    let quiet = select(0u, 0x80000u, float_is_nan(x, format));
    let high = (field << 20u) | ((s.significand >> 11u) & 0xfffffu) | quiet;
    return f64_signed(float_is_negative(x, format), vec2(s.significand << 21u, high));
}

// A NaN keeps as much of its payload as fits.
fn f64_narrow(x: vec2<u32>, format: u32, mode: u32) -> u32 {
    let s = f64_split(x);
    let negative = f64_is_negative(x);
    let top = shl64_by(s.significand, 11u);
    let finite = float_round(negative, Scaled(top.y | u32(top.x != 0u), s.exponent + 21), format, mode);
    let payload = ((top.y << 1u) | 0x80000000u) >> (32u - fraction_bits(format));
    let special = float_infinity(format) | select(0u, payload, f64_is_nan(x));
    return select(finite, float_signed(negative, special, format), f64_top(x) >= F64_INFINITY);
}

// Rounds to a whole number.
fn f64_integral(x: vec2<u32>, mode: u32) -> vec2<u32> {
    let s = f64_split(x);
    let negative = f64_is_negative(x);
    let cut = u32(clamp(-s.exponent, 0, 63));
    // Two bits of the fraction, the second sticky, decide the rounding.
    let quarters = shr64_sticky(shl64_by(s.significand, 2u), cut).x;
    let increment = round_increment(negative, quarters >> 2u, quarters << 30u, mode);
    let unit = shl64(vec2(1u, 0u), cut);
    let whole = add64(f64_magnitude(x) & negate64_if(unit, true), unit * increment);
    let magnitude = select(whole, vec2(0u, increment * 0x3ff00000u), f64_top(x) < 0x3ff00000u);
    return f64_pass_nan(f64_signed(negative, magnitude), x);
}

// Cuts toward zero and clamps to [-below, above].
fn f64_to_int(x: vec2<u32>, below: vec2<u32>, above: vec2<u32>, nan: vec2<u32>) -> vec2<u32> {
    let s = f64_split(x);
    let negative = f64_is_negative(x);
    let whole = shr64(shl64_by(s.significand, 11u), u32(clamp(11 - s.exponent, 0, 63)));
    let limit = select(above, below, negative);
    let clamped = select(whole, limit, (s.exponent > 11) | less64(limit, whole));
    let magnitude = select(clamped, vec2(0u), s.exponent < -52);
    return select(negate64_if(magnitude, negative), nan, f64_is_nan(x));
}

// Exact.
fn f64_from_int(x: u32, signed: bool) -> vec2<u32> {
    let negative = signed & (x >= 0x80000000u);
    let magnitude = select(x, 0u - x, negative);
    let n = countLeadingZeros(magnitude | 1u);
    let high = ((1053u - n) << 20u) + ((magnitude << n) >> 11u);
    return f64_signed(negative, vec2((magnitude << n) << 21u, select(high, 0u, x == 0u)));
}

fn f64_from_int64(x: vec2<u32>, signed: bool, mode: u32) -> vec2<u32> {
    let negative = signed & (x.y >= 0x80000000u);
    return f64_round(negative, Scaled64(negate64_if(x, negative), 0), mode);
}
