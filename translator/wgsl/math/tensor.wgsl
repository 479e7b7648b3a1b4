// A dot product as an H100's tensor core takes it. The products are exact. They and the addend are
// aligned to the largest exponent and cut 25 bits below it; the sum is cut to f32 or rounded to f16.
//
// A term is a pair: its sign above a significand with 25 fraction bits, then its scale. A scale is
// the exponent plus 1024, or 0 for zero, under flags for the infinities. Both flags mean NaN.

const PLUS_INFINITE = 0x1000u;

const MINUS_INFINITE = 0x2000u;

fn tensor_term(negative: bool, x: Scaled, point: u32, infinite: bool, nan: bool) -> vec2<u32> {
    let scale = select(u32(x.exponent + i32(point) + 1024), 0u, x.significand == 0u);
    let flags = select(0u, PLUS_INFINITE, nan | (infinite & !negative)) | select(0u, MINUS_INFINITE, nan | (infinite & negative));
    return vec2((x.significand << (25u - point)) | (u32(negative) << 31u), scale | flags);
}

fn tensor_addend(c: u32, format: u32) -> vec2<u32> {
    let infinite = float_magnitude(c, format) == float_infinity(format);
    return tensor_term(float_is_negative(c, format), float_split(c, format), fraction_bits(format), infinite, float_is_nan(c, format));
}

fn tensor_product(a: u32, b: u32, format: u32) -> vec2<u32> {
    let x = float_split(a, format);
    let y = float_split(b, format);
    let product = Scaled(x.significand * y.significand, x.exponent + y.exponent);
    let infinite = max(float_magnitude(a, format), float_magnitude(b, format)) == float_infinity(format);
    let nan = float_unordered(a, b, format) | (infinite & (product.significand == 0u));
    return tensor_term(float_is_negative(a ^ b, format), product, 2u * fraction_bits(format), infinite, nan);
}

// The scale of a sum that had `scale`, once it has this term too.
fn tensor_scale(scale: u32, term: vec2<u32>) -> u32 {
    return max(scale & 0xfffu, term.y & 0xfffu) | ((scale | term.y) & ~0xfffu);
}

fn tensor_accumulate(sum: vec2<u32>, scale: u32, term: vec2<u32>) -> vec2<u32> {
    let aligned = (term.x & 0x7fffffffu) >> min((scale - term.y) & 0xfffu, 31u);
    return add64(sum, negate64_if(vec2(aligned, 0u), term.x >= 0x80000000u));
}

fn tensor_round(sum: vec2<u32>, scale: u32, format: u32) -> u32 {
    let negative = sum.y >= 0x80000000u;
    let n = normalise64(negate64_if(sum, negative));
    let exact = Scaled(n.bits.y, i32(scale & 0xfffu) - 1017 - n.shift);
    // Even a sum that is cut overflows to infinity.
    let magnitude = min(float_round_magnitude(negative, exact, format, u32(format == 823u)), float_infinity(format));
    let nan = scale >= PLUS_INFINITE + MINUS_INFINITE;
    return float_result(float_signed(negative & (magnitude != 0u), magnitude, format), scale >= PLUS_INFINITE, scale >= MINUS_INFINITE, nan, format);
}
