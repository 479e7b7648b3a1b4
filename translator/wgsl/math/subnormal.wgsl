// f32 operations that keep subnormal numbers, on a device that may flush them to zero. Each is the
// device's own operation, unless a test finds numbers near 2^-126. Those are scaled up by 2^80.

// The least normal number, scaled up. Its last bit is worth the least subnormal, scaled up.
const RAISED_NORMAL = 0x1p-46f;

// The mask is hidden, since LLVM turns a test of these bits for zero into a comparison of floats,
// which flushes. For the same reason, a result that may be subnormal passes through `keep`.
fn magnitude_bits(x: f32) -> u32 {
    return bitcast<u32>(x) & (0x7fffffffu ^ opaque_zero());
}

fn with_sign_of(magnitude: u32, x: f32) -> f32 {
    return bitcast<f32>(magnitude | (bitcast<u32>(x) & 0x80000000u));
}

// Orders numbers by size, but puts zero last.
fn nonzero_size(x: f32) -> u32 {
    return (bitcast<u32>(x) << 1u) - 1u;
}

fn is_subnormal(x: f32) -> bool {
    return nonzero_size(x) < 0xffffffu;
}

// x, but a subnormal becomes the least normal number of its sign.
fn at_least_normal(x: f32) -> f32 {
    return select(x, with_sign_of(0x800000u, x), is_subnormal(x));
}

// x * 2^80, for an x below 2^48.
fn raised(x: f32) -> f32 {
    let bits = magnitude_bits(x);
    let subnormal = bitcast<f32>(bitcast<u32>(RAISED_NORMAL) | bits) - RAISED_NORMAL;
    return with_sign_of(select(bits + (80u << 23u), bitcast<u32>(subnormal), bits < 0x800000u), x);
}

// The bits of |x| / 2^80, given |x| + RAISED_NORMAL, which rounds as a subnormal result must.
fn lowered_bits(x: f32, rounded: f32) -> u32 {
    let normal = bitcast<u32>(RAISED_NORMAL);
    return select(magnitude_bits(x) - (80u << 23u), bitcast<u32>(rounded) - normal, magnitude_bits(x) < normal);
}

fn ieee_add(a: f32, b: f32) -> f32 {
    var sum = a + b;
    // Both are below 2^-63.
    if ((bitcast<u32>(a) | bitcast<u32>(b)) & 0x60000000u) == 0u {
        let large = keep(raised(a) + raised(b));
        sum = with_sign_of(lowered_bits(large, abs(large) + RAISED_NORMAL), large);
    }
    return keep(sum);
}

fn ieee_sub(a: f32, b: f32) -> f32 {
    return ieee_add(a, bitcast<f32>(bitcast<u32>(b) ^ 0x80000000u));
}

// Whether a product of numbers that are not zero came out as zero or NaN, as flushing leaves it.
fn may_have_flushed(a: f32, b: f32, product: f32) -> bool {
    return ((bitcast<u32>(product) << 1u) - 0x1000000u > 0xfe000000u) & (max(nonzero_size(a), nonzero_size(b)) < 0xff000000u);
}

fn ieee_mul(a: f32, b: f32) -> f32 {
    var product = a * b;
    if may_have_flushed(a, b, product) {
        let small = raised(bitcast<f32>(min(magnitude_bits(a), magnitude_bits(b))));
        let large = bitcast<f32>(max(magnitude_bits(a), magnitude_bits(b)));
        let bits = lowered_bits(small * large, fma(keep(small), large, RAISED_NORMAL));
        let sign_bit = (bitcast<u32>(a) ^ bitcast<u32>(b)) & 0x80000000u;
        product = bitcast<f32>(select(0x7f800000u, bits, is_finite(large)) | sign_bit);
    }
    return keep(product);
}

fn ieee_fma(a: f32, b: f32, c: f32) -> f32 {
    var result = fma(a, b, c);
    let has_subnormal = min(min(nonzero_size(a), nonzero_size(b)), nonzero_size(c)) < 0xffffffu;
    let vanished = (magnitude_bits(result) < 0x800000u) & (max(nonzero_size(a), nonzero_size(b)) != 0xffffffffu);
    if has_subnormal | vanished {
        result = fma_raised(a, b, c);
    }
    return keep(result);
}

fn fma_raised(a: f32, b: f32, c: f32) -> f32 {
    // Beside a term of 2^44 or more, a subnormal can only break a tie.
    let unscaled = keep(fma(at_least_normal(a), at_least_normal(b), at_least_normal(c)));
    let is_large = max(magnitude_bits(unscaled), magnitude_bits(c)) >= bitcast<u32>(0x1p44f);

    let swap = magnitude_bits(b) < magnitude_bits(a);
    let x = keep(raised(select(a, b, swap)));
    let y = keep(at_least_normal(select(b, a, swap)));
    let z = keep(raised(c));
    let sum = keep(fma(x, y, z));
    let rounded = keep(abs(sum) + RAISED_NORMAL);

    // A second rounding goes wrong only where the first has made a tie. What the first lost, which
    // is exact at a tie, then decides.
    let product = keep(x * y);
    let lost_by_parts = keep(keep(product + z) - sum) + keep(fma(x, y, -product));
    let lost = select(fma(x, y, keep(z - sum)), lost_by_parts, abs(product) >= RAISED_NORMAL);
    let cut = abs(sum) - keep(rounded - RAISED_NORMAL);
    let is_tie = (magnitude_bits(cut) == bitcast<u32>(0x1p-70f)) & (abs(sum) < RAISED_NORMAL);
    let is_beyond = (magnitude_bits(lost) != 0u) & ((bitcast<u32>(lost) ^ bitcast<u32>(sum) ^ bitcast<u32>(cut)) < 0x80000000u);
    let step = select(0u, select(1u, 0xffffffffu, cut < 0.0), is_tie & is_beyond);
    return select(with_sign_of(lowered_bits(sum, rounded) + step, sum), unscaled, is_large);
}

fn ieee_floor(x: f32) -> f32 {
    return floor(at_least_normal(x));
}

fn ieee_ceil(x: f32) -> f32 {
    return ceil(at_least_normal(x));
}

fn ieee_exp2(x: f32) -> f32 {
    var power = exp2(keep(x));
    if magnitude_bits(power) < 0x1000000u {
        power = exp2_approx(x);
    }
    return keep(power);
}

fn ieee_log2(x: f32) -> f32 {
    let is_small = is_subnormal(x);
    return keep(log2(select(x, raised(x), is_small)) - select(0.0, 80.0, is_small));
}

fn ieee_inverse_sqrt(x: f32) -> f32 {
    let is_small = is_subnormal(x);
    return keep(inverseSqrt(select(x, raised(x), is_small)) * select(1.0, 0x1p40f, is_small));
}
