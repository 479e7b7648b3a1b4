// The device's own f32 operations, mended where WGSL promises less than PTX.

// `keep` for the bits of an f64.
fn keep_double(x: vec2<u32>) -> vec2<u32> {
    return vec2(x.x + opaque_zero(), x.y);
}

// a * b, in a form that costs the same but that a driver cannot regroup with another product.
fn mul_rn(a: f32, b: f32) -> f32 {
    return fma(a, b, bitcast<f32>(0x80000000u ^ opaque_zero()));
}

// Drivers may assume that there is no NaN, so this looks at the bits.
fn is_nan(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
}

// x, but a NaN gets the bits that NVIDIA's arithmetic gives it.
fn settle_nan(x: f32) -> f32 {
    return bitcast<f32>(select(bitcast<u32>(x), 0x7fffffffu, is_nan(x)));
}

fn is_finite(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u;
}

// The lesser, or the number if one is NaN.
fn fmin(a: f32, b: f32) -> f32 {
    return select(b, a, (float_precedes(bitcast<u32>(a), bitcast<u32>(b), 823u) & !is_nan(a)) | is_nan(b));
}

// The greater, or the number if one is NaN.
fn fmax(a: f32, b: f32) -> f32 {
    return select(b, a, (float_precedes(bitcast<u32>(b), bitcast<u32>(a), 823u) & !is_nan(a)) | is_nan(b));
}

fn device_min(a: f32, b: f32) -> f32 {
    return min(a, b);
}

fn device_max(a: f32, b: f32) -> f32 {
    return max(a, b);
}

// Clamps to [0, 1]. NaN becomes 0.
fn clamp_to_unit(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    return bitcast<f32>(select(min(bits, 0x3f800000u), 0u, bits > 0x7f800000u));
}

fn from_i32(x: u32) -> f32 {
    return f32(i32(x));
}

// Cuts toward zero and clamps. NaN becomes 0.
fn to_i32(x: f32) -> u32 {
    return select(select(u32(i32(x)), 0x7fffffffu, x >= 0x1p31f), 0u, is_nan(x));
}

// Cuts toward zero and clamps. NaN becomes 0.
fn to_u32(x: f32) -> u32 {
    return select(select(u32(x), 0xffffffffu, x >= 0x1p32f), 0u, bitcast<u32>(x) > 0x7f800000u);
}

// a * b + c in a directed mode, where the nearest result has the sign and exponent of c, so that
// their difference is exact, and the product does not underflow.
fn fma_near_addend(a: f32, b: f32, c: f32, mode: u32) -> f32 {
    let nearest = keep(fma(a, b, c));
    let bits = bitcast<u32>(nearest);
    let error = bitcast<u32>(fma(a, b, keep(c - nearest)));
    let outward = rounds_outward(bits >= 0x80000000u, mode);
    let short = (error ^ bits) < 0x80000000u;
    let inexact = (error << 1u) != 0u;
    return bitcast<f32>(bits + select(0u, select(0xffffffffu, 1u, outward), inexact & (short == outward)));
}

// a * b + c in a directed mode. Its usual job, as in expf, is to round a product to a whole number
// by adding a large constant, which needs no integer arithmetic.
fn fma_directed(a: f32, b: f32, c: f32, mode: u32) -> f32 {
    let addend = keep(c);
    let same_scale = (bitcast<u32>(fma(a, b, addend)) ^ bitcast<u32>(c)) < 0x800000u;
    let in_range = (abs(c) > 0x1p-64f) & is_finite(c) & ((abs(a * b) > 0x1p-64f) | (min(magnitude_bits(a), magnitude_bits(b)) == 0u));
    if same_scale & in_range {
        return fma_near_addend(a, b, addend, mode);
    }
    return bitcast<f32>(float_fma(bitcast<u32>(a), bitcast<u32>(b), bitcast<u32>(c), 823u, mode));
}

// Exact.
fn from_half(x: u32) -> f32 {
    return unpack2x16float(x).x;
}

// The nearest f16. Hidden, so that a driver cannot skip the rounding when it is widened again.
fn to_half(x: f32) -> u32 {
    return pack2x16float(vec2(keep(x), 0.0)) ^ opaque_zero();
}

// a * b + c for widened f16s, with the last bit set if it is inexact, so that rounding it again
// to f16 gives what one rounding would.
fn half_fma(a: f32, b: f32, c: f32) -> f32 {
    let product = keep(a * b);
    let sum = keep(product + c);
    return select(sum, rounded_to_odd(sum, sum_error(product, c, sum)), is_finite(sum));
}
