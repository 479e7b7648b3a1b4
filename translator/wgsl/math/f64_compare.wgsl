// Comparisons, signs and clamps of f64. See f64_format.wgsl.

fn f64_unordered(a: vec2<u32>, b: vec2<u32>) -> bool {
    return max(f64_top(a), f64_top(b)) > F64_INFINITY;
}

// Whether a comes before b, with -0 before +0. Either answer is right for equal bits.
fn f64_precedes(a: vec2<u32>, b: vec2<u32>) -> bool {
    return less64(a, b) != f64_is_negative(a | b);
}

fn f64_same_number(a: vec2<u32>, b: vec2<u32>) -> bool {
    return ((a.x == b.x) & (a.y == b.y)) | (f64_top(a | b) == 0u);
}

fn f64_equal(a: vec2<u32>, b: vec2<u32>) -> bool {
    return f64_same_number(a, b) & !f64_is_nan(a);
}

fn f64_less(a: vec2<u32>, b: vec2<u32>) -> bool {
    return f64_precedes(a, b) & !f64_same_number(a, b) & !f64_unordered(a, b);
}

fn f64_at_most(a: vec2<u32>, b: vec2<u32>) -> bool {
    return (f64_precedes(a, b) | f64_same_number(a, b)) & !f64_unordered(a, b);
}

// a or b as `first` says, but a number before a NaN.
fn f64_choose(a: vec2<u32>, b: vec2<u32>, first: bool) -> vec2<u32> {
    return f64_canonical(select(b, a, (first | f64_is_nan(b)) & !f64_is_nan(a)));
}

fn f64_min(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return f64_choose(a, b, f64_precedes(a, b));
}

fn f64_max(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return f64_choose(a, b, f64_precedes(b, a));
}

fn f64_canonical(x: vec2<u32>) -> vec2<u32> {
    return f64_pass_nan(x, x);
}

fn f64_neg(x: vec2<u32>) -> vec2<u32> {
    return f64_pass_nan(vec2(x.x, x.y ^ 0x80000000u), x);
}

fn f64_abs(x: vec2<u32>) -> vec2<u32> {
    return f64_pass_nan(f64_magnitude(x), x);
}

// A subnormal number becomes a zero of its sign.
fn f64_flush(x: vec2<u32>) -> vec2<u32> {
    return select(x, vec2(0u, x.y & 0x80000000u), (x.y & F64_INFINITY) == 0u);
}

// Clamps to [0, 1]. NaN becomes 0.
fn f64_saturate(x: vec2<u32>) -> vec2<u32> {
    return select(select(x, vec2(0u, 0x3ff00000u), x.y >= 0x3ff00000u), vec2(0u), f64_is_negative(x) | f64_is_nan(x));
}
