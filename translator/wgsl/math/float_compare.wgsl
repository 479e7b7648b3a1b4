// Comparisons, signs and clamps of floats of at most 32 bits. See float_format.wgsl.

fn float_unordered(a: u32, b: u32, format: u32) -> bool {
    return max(float_magnitude(a, format), float_magnitude(b, format)) > float_infinity(format);
}

// An integer that is ordered as x is, with the two zeros equal.
fn float_rank(x: u32, format: u32) -> i32 {
    let magnitude = i32(float_magnitude(x, format));
    return select(magnitude, -magnitude, float_is_negative(x, format));
}

fn float_equal(a: u32, b: u32, format: u32) -> bool {
    return (float_rank(a, format) == float_rank(b, format)) & !float_is_nan(a, format);
}

fn float_less(a: u32, b: u32, format: u32) -> bool {
    return (float_rank(a, format) < float_rank(b, format)) & !float_unordered(a, b, format);
}

fn float_at_most(a: u32, b: u32, format: u32) -> bool {
    return (float_rank(a, format) <= float_rank(b, format)) & !float_unordered(a, b, format);
}

// Whether a comes before b, with -0 before +0. Either answer is right for equal bits.
fn float_precedes(a: u32, b: u32, format: u32) -> bool {
    return (a < b) != float_is_negative(a | b, format);
}

// a or b as `first` says, but a number before a NaN.
fn float_choose(a: u32, b: u32, first: bool, format: u32) -> u32 {
    let chosen = select(b, a, (first | float_is_nan(b, format)) & !float_is_nan(a, format));
    return float_canonical(chosen, format);
}

fn float_min(a: u32, b: u32, format: u32) -> u32 {
    return float_choose(a, b, float_precedes(a, b, format), format);
}

fn float_max(a: u32, b: u32, format: u32) -> u32 {
    return float_choose(a, b, float_precedes(b, a, format), format);
}

fn float_canonical(x: u32, format: u32) -> u32 {
    return select(x, float_nan(format), float_is_nan(x, format));
}

fn float_neg(x: u32, format: u32) -> u32 {
    return float_canonical(x ^ float_sign_bit(format), format);
}

fn float_abs(x: u32, format: u32) -> u32 {
    return float_canonical(float_magnitude(x, format), format);
}

// A subnormal number becomes a zero of its sign.
fn float_flush(x: u32, format: u32) -> u32 {
    return select(x, x & float_sign_bit(format), (x & float_infinity(format)) == 0u);
}

// Clamps to [0, 1]. NaN becomes 0.
fn float_saturate(x: u32, format: u32) -> u32 {
    return select(min(x, float_one(format)), 0u, x > float_infinity(format));
}

// A negative number becomes 0.
fn float_relu(x: u32, format: u32) -> u32 {
    return select(select(x, 0u, float_is_negative(x, format)), float_nan(format), float_is_nan(x, format));
}
