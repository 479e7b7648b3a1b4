// Correctly rounded arithmetic on floats of at most 32 bits. See float_format.wgsl.

fn float_add(a: u32, b: u32, format: u32, mode: u32) -> u32 {
    let swap = float_magnitude(a, format) < float_magnitude(b, format);
    let large = select(a, b, swap);
    let small = select(b, a, swap);
    let l = float_split(large, format);
    let s = float_split(small, format);
    let room = 30u - fraction_bits(format);
    let addend = shr_sticky(s.significand << room, u32(l.exponent - s.exponent));
    let negative = float_is_negative(large, format);
    let small_negative = float_is_negative(small, format);
    let sum = (l.significand << room) + select(addend, 0u - addend, negative != small_negative);
    let sum_negative = select(negative, zero_sum_is_negative(negative, small_negative, mode), sum == 0u);
    let finite = float_round(sum_negative, Scaled(sum, l.exponent - i32(room)), format, mode);

    let infinite = float_magnitude(large, format) == float_infinity(format);
    let nan = float_is_nan(large, format) | (infinite & ((a ^ b) == float_sign_bit(format)));
    return select(select(finite, large, infinite), float_nan(format), nan);
}

fn float_mul(a: u32, b: u32, format: u32, mode: u32) -> u32 {
    let x = float_split(a, format);
    let y = float_split(b, format);
    let negative = float_is_negative(a ^ b, format);
    let product = mul_wide(x.significand, y.significand);
    let finite = float_round64(negative, product, x.exponent + y.exponent, format, mode);

    let large = max(float_magnitude(a, format), float_magnitude(b, format));
    let infinite = large == float_infinity(format);
    let nan = (large > float_infinity(format)) | (infinite & (min(x.significand, y.significand) == 0u));
    return float_result(finite, infinite, negative, nan, format);
}

// a * b + c, rounded once.
fn float_fma(a: u32, b: u32, c: u32, format: u32, mode: u32) -> u32 {
    let x = float_normalised(a, format);
    let y = float_normalised(b, format);
    let z = float_normalised(c, format);
    let product_negative = float_is_negative(a ^ b, format);
    let addend_negative = float_is_negative(c, format);

    // Both terms lie below 2^62 and end in 14 zeros, so a term loses bits only when it is too
    // small to cancel the other.
    let product = mul_wide(x.significand >> 1u, y.significand >> 1u);
    let product_exponent = x.exponent + y.exponent + 2;
    let addend = vec2(0u, z.significand >> 2u);
    let addend_exponent = z.exponent - 30;
    let swap = product_exponent < addend_exponent;
    let aligned = shr64_sticky(select(addend, product, swap), u32(abs(product_exponent - addend_exponent)));
    let sum = add64(select(product, addend, swap), negate64_if(aligned, product_negative != addend_negative));
    let flipped = sum.y >= 0x80000000u;
    let negative = select(
        select(product_negative, addend_negative, swap) != flipped,
        zero_sum_is_negative(product_negative, addend_negative, mode),
        (sum.x | sum.y) == 0u,
    );
    let finite = float_round64(negative, negate64_if(sum, flipped), max(product_exponent, addend_exponent), format, mode);

    let infinity = float_infinity(format);
    let factor = max(float_magnitude(a, format), float_magnitude(b, format));
    let term = float_magnitude(c, format);
    let invalid = (min(x.significand, y.significand) == 0u) | ((term == infinity) & (product_negative != addend_negative));
    let nan = (max(factor, term) > infinity) | ((factor == infinity) & invalid);
    let infinity_negative = select(addend_negative, product_negative, factor == infinity);
    return float_result(finite, max(factor, term) == infinity, infinity_negative, nan, format);
}

// The significand of a result that lies strictly within 1 of `estimate`, on the side of the sign of
// `remainder`, with a sticky bit appended.
fn settle(estimate: u32, remainder: i32) -> u32 {
    return (estimate << 1u) + u32(sign(remainder));
}

// The device's floats only estimate the quotient, to no more accuracy than WGSL guarantees. An
// integer remainder decides.
fn float_div(a: u32, b: u32, format: u32, mode: u32) -> u32 {
    let x = float_normalised(a, format);
    let y = float_normalised(b, format);
    let dividend = x.significand >> 8u;
    let divisor = (y.significand >> 8u) | 0x800000u;
    let reciprocal = 1.0 / f32(divisor);
    let rough = u32(f32(dividend) * reciprocal * 0x1p25f);
    let quotient = rough + u32(i32(round(f32(i32((dividend << 25u) - rough * divisor)) * reciprocal)));
    let significand = settle(quotient, i32((dividend << 25u) - quotient * divisor));

    let infinity = float_infinity(format);
    let top = float_magnitude(a, format);
    let bottom = float_magnitude(b, format);
    let negative = float_is_negative(a ^ b, format);
    let exact = Scaled(select(significand, 0u, bottom == infinity), x.exponent - y.exponent - 26);
    let infinite = (top == infinity) | (bottom == 0u);
    let nan = (max(top, bottom) > infinity) | (infinite & (top == bottom));
    return float_result(float_round(negative, exact, format, mode), infinite, negative, nan, format);
}

// Estimates and decides as `float_div` does.
fn float_sqrt(a: u32, format: u32, mode: u32) -> u32 {
    let x = float_normalised(a, format);
    let odd = u32(x.exponent) & 1u;
    // The root of square * 2^25 has 25 bits.
    let square = (x.significand | 0x80000000u) >> (7u + odd);
    let estimate = sqrt(f32(square) * 0x1p25f);
    let rough = u32(estimate);
    let root = rough + u32(i32(round(f32(i32((square << 25u) - rough * rough)) * (0.5 / estimate))));
    let significand = settle(root, i32((square << 25u) - root * root));
    let finite = float_round(false, Scaled(significand, (x.exponent + i32(odd) - 20) >> 1u), format, mode);

    let number = select(finite, float_nan(format), a > float_infinity(format));
    return select(number, a, (x.significand == 0u) | (a == float_infinity(format)));
}
