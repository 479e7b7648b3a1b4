// f32 quotients and roots, subnormals included.

// Whether it lies between 2^-60 and 2^60.
fn is_moderate(x: f32) -> bool {
    return magnitude_bits(x) - (67u << 23u) < (120u << 23u);
}

// a / b, correctly rounded, for a device with a rough reciprocal and a fused `fma`. One correction
// comes within a unit. Of that and its neighbour, the one that leaves less over is right.
fn divide(a: f32, b: f32) -> f32 {
    let dividend = keep(a);
    let divisor = keep(b);
    let reciprocal = keep(1.0 / divisor);
    let rough = keep(dividend * reciprocal);
    let near = keep(fma(fma(-rough, divisor, dividend), reciprocal, rough));
    let rest = fma(-near, divisor, dividend);
    let is_short = (bitcast<u32>(rest) ^ bitcast<u32>(dividend)) < 0x80000000u;
    let next = bitcast<f32>(bitcast<u32>(near) + select(0xffffffffu, 1u, is_short));
    var quotient = select(near, next, abs(fma(-next, divisor, dividend)) < abs(rest));
    if !(is_moderate(a) & is_moderate(b)) {
        quotient = rough;
        if !((magnitude_bits(a) == 0u) & is_moderate(b)) {
            quotient = bitcast<f32>(float_div(bitcast<u32>(a), bitcast<u32>(b), 823u, TO_NEAREST));
        }
    }
    return keep(quotient);
}

// a / b, as closely as the device gives it. A quotient that flushing may have spoilt is zero,
// infinite or NaN.
fn device_divide(a: f32, b: f32) -> f32 {
    var quotient = keep(a) / keep(b);
    if (magnitude_bits(quotient) - 0x800000u >= 0x7f000000u) & ((magnitude_bits(a) | magnitude_bits(quotient)) != 0u) {
        quotient = bitcast<f32>(float_div(bitcast<u32>(a), bitcast<u32>(b), 823u, TO_NEAREST));
    }
    return keep(quotient);
}

// sqrt(x), correctly rounded, for a device with a rough root and a fused `fma`. By Tuckerman's
// test, a root is right if x lies between its products with its two neighbours.
fn square_root(x: f32) -> f32 {
    let bits = bitcast<u32>(x);
    let is_small = bits < bitcast<u32>(0x1p-64f);
    let square = keep(select(x, raised(x), is_small));
    let reciprocal = keep(inverseSqrt(square));
    let rough = keep(square * reciprocal);
    let near = keep(fma(fma(-rough, rough, square), 0.5 * reciprocal, rough));
    let is_short = fma(-near, bitcast<f32>(bitcast<u32>(near) + 1u), square) > 0.0;
    let is_long = fma(-near, bitcast<f32>(bitcast<u32>(near) - 1u), square) <= 0.0;
    let root = bitcast<u32>(near) + u32(is_short) - u32(is_long) - select(0u, 40u << 23u, is_small);
    let special = select(0x7fffffffu, bits, (bits == 0x7f800000u) | (magnitude_bits(x) == 0u));
    return bitcast<f32>(select(special, root, bits - 1u < 0x7f7fffffu));
}

// sqrt(x), as closely as the device gives it.
fn device_square_root(x: f32) -> f32 {
    let is_small = is_subnormal(x);
    return keep(sqrt(keep(select(x, raised(x), is_small))) * select(1.0, 0x1p-40f, is_small));
}
