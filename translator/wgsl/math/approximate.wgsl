// The `.approx` instructions, within the PTX manual's error bounds on any device. WGSL's own
// functions promise less, and nothing at all for subnormals, infinities and NaN.

fn exp2_approx(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    // Past 160 the result is zero or infinite anyway.
    let bounded = bitcast<f32>((bits & 0x80000000u) | min(bits & 0x7fffffffu, 0x43200000u));
    let whole = round(bounded);
    let t = bounded - whole;
    let tail = 0.0555035695 + t * (0.00961808302 + t * (0.00133908633 + t * 0.000154531634));
    let power = bitcast<u32>(1.0 + t * (0.693147182 + t * (0.240226507 + t * tail)));
    let field = i32(power >> 23u) + i32(whole);
    let normal = min(power + (u32(i32(whole)) << 23u), 0x7f800000u);
    let subnormal = ((((power & 0x7fffffu) | 0x800000u) >> u32(clamp(-field, 0, 31))) + 1u) >> 1u;
    return bitcast<f32>(select(select(normal, subnormal, field < 1), 0x7fffffffu, is_nan(x)));
}

fn log2_approx(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    let s = float_normalised(bits, 823u);
    // x = (1 + t) * 2^exponent, with 1 + t between the roots of 1/2 and 2.
    let high = s.significand > 0xb504f300u;
    let t = f32(i32(s.significand >> 8u) - select(0x800000, 0x1000000, high)) * select(0x1p-23f, 0x1p-24f, high);
    let tail = 0.287903249 + t * (-0.239169881 + t * (0.216078222 + t * (-0.205861881 + t * 0.123109683)));
    let fraction = t * (1.44269502 + t * (-0.721347451 + t * (0.480910748 + t * (-0.360693276 + t * tail))));
    let finite = bitcast<u32>(f32(s.exponent + 31 + i32(high)) + fraction);
    let special = select(select(0x7fffffffu, bits, bits == 0x7f800000u), 0xff800000u, s.significand == 0u);
    return bitcast<f32>(select(special, finite, bits - 1u < 0x7f7fffffu));
}

// sin(x - turns * pi), negated if `flip` is odd, for `turns` within a half of x / pi.
fn reduced_sine(x: f32, turns: f32, flip: f32) -> f32 {
    // The first part of pi is short, so that its multiples are exact.
    let r = clamp(keep(keep(x) - turns * 3.140625) - turns * 0.000967653589793, -1.6, 1.6);
    let s = r * r;
    let tail = -0.000198410649 + s * (2.75348884e-06 + s * -2.40443949e-08);
    let sine = min(abs(r + r * s * (-0.166666672 + s * (0.00833333284 + s * tail))), 1.0);
    let sign_bit = (bitcast<u32>(r) & 0x80000000u) ^ (u32(i32(flip)) << 31u);
    return bitcast<f32>(select(0x7fffffffu, bitcast<u32>(sine) | sign_bit, is_finite(x)));
}

fn sin_approx(x: f32) -> f32 {
    let turns = round(x * 0.318309886);
    return select(reduced_sine(x, turns, turns), bitcast<f32>(float_flush(bitcast<u32>(x), 823u)), is_tiny(x));
}

fn cos_approx(x: f32) -> f32 {
    let below = floor(x * 0.318309886);
    return select(reduced_sine(x, keep(below + 0.5), below + 1.0), 1.0, is_tiny(x));
}

// Whether x^2 vanishes beside 1.
fn is_tiny(x: f32) -> bool {
    return (bitcast<u32>(x) & 0x7fffffffu) < 0x39000000u;
}

fn tanh_approx(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    let m = bitcast<f32>(min(bits & 0x7fffffffu, 0x41200000u));
    let near = m - m * m * m * 0.333333333;
    let far = 1.0 - 2.0 / (exp2(m * 2.88539008) + 1.0);
    let number = select(bitcast<u32>(select(far, near, m < 0.0625)) | (bits & 0x80000000u), bits, is_tiny(x));
    return bitcast<f32>(select(number, 0x7fffffffu, is_nan(x)));
}

// div.approx multiplies by a reciprocal, which is 0 for a divisor above 2^126.
fn approx_divisor(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    let huge = (bits & 0x7fffffffu) - 0x7e800001u < 0xffffffu;
    return bitcast<f32>(select(bits, (bits & 0x80000000u) | 0x7f800000u, huge));
}
