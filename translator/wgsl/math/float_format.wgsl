// Floats of at most 32 bits, held as bits and handled with integers alone. A `format` is 100 times
// the exponent's bits plus the fraction's: 823 is f32, 510 is f16 and 807 is bf16. Formats and
// modes are constants at every call, so the driver folds away all that depends on them.

fn fraction_bits(format: u32) -> u32 {
    return format % 100u;
}

fn float_bias(format: u32) -> i32 {
    return i32(1u << (format / 100u - 1u)) - 1;
}

fn float_sign_bit(format: u32) -> u32 {
    return 1u << (format / 100u + fraction_bits(format));
}

fn float_least_normal(format: u32) -> u32 {
    return 1u << fraction_bits(format);
}

fn float_one(format: u32) -> u32 {
    return u32(float_bias(format)) << fraction_bits(format);
}

fn float_infinity(format: u32) -> u32 {
    return float_sign_bit(format) - float_least_normal(format);
}

// The NaN that NVIDIA's arithmetic gives.
fn float_nan(format: u32) -> u32 {
    return float_sign_bit(format) - 1u;
}

fn float_magnitude(x: u32, format: u32) -> u32 {
    return x & (float_sign_bit(format) - 1u);
}

fn float_is_negative(x: u32, format: u32) -> bool {
    return x >= float_sign_bit(format);
}

fn float_is_nan(x: u32, format: u32) -> bool {
    return float_magnitude(x, format) > float_infinity(format);
}

fn float_signed(negative: bool, magnitude: u32, format: u32) -> u32 {
    return magnitude | select(0u, float_sign_bit(format), negative);
}

// The number significand * 2^exponent.
struct Scaled {
    significand: u32,
    exponent: i32,
}

// The magnitude of x. Infinity reads as the power of two after the largest finite number.
fn float_split(x: u32, format: u32) -> Scaled {
    let magnitude = float_magnitude(x, format);
    let f = fraction_bits(format);
    let field = max(magnitude >> f, 1u);
    return Scaled(magnitude - ((field - 1u) << f), i32(field) - float_bias(format) - i32(f));
}

// The same, with the significand's top bit set unless x is zero.
fn float_normalised(x: u32, format: u32) -> Scaled {
    let s = float_split(x, format);
    let n = countLeadingZeros(s.significand | 1u);
    return Scaled(s.significand << n, select(s.exponent - i32(n), ZERO_EXPONENT, s.significand == 0u));
}

// The bits of the rounded magnitude, counting on past infinity if it overflows.
fn float_round_magnitude(negative: bool, x: Scaled, format: u32, mode: u32) -> u32 {
    let f = fraction_bits(format);
    let n = countLeadingZeros(x.significand | 1u);
    let field = x.exponent + 30 - i32(n) + float_bias(format);
    let aligned = shr_sticky(x.significand << n, u32(max(-field, 0)));
    let kept = aligned >> (31u - f);
    let increment = round_increment(negative, kept, aligned << (f + 1u), mode);
    // The leading one of `kept` adds the 1 that `field` lacks, and a carry out of it another.
    let bits = (u32(clamp(field, 0, 2 * float_bias(format) + 1)) << f) + kept + increment;
    return select(bits, 0u, x.significand == 0u);
}

fn float_round(negative: bool, x: Scaled, format: u32, mode: u32) -> u32 {
    let limit = float_infinity(format) - u32(!overflows_to_infinity(negative, mode));
    return float_signed(negative, min(float_round_magnitude(negative, x, format, mode), limit), format);
}

// Rounds significand * 2^exponent, for a 64-bit significand.
fn float_round64(negative: bool, significand: vec2<u32>, exponent: i32, format: u32, mode: u32) -> u32 {
    let n = normalise64(significand);
    return float_round(negative, Scaled(n.bits.y | u32(n.bits.x != 0u), exponent + 32 - n.shift), format, mode);
}

// `finite`, unless the result is infinite or NaN.
fn float_result(finite: u32, infinite: bool, negative: bool, nan: bool, format: u32) -> u32 {
    let number = select(finite, float_signed(negative, float_infinity(format), format), infinite);
    return select(number, float_nan(format), nan);
}
