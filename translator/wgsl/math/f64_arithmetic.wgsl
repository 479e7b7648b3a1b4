// Correctly rounded f64 arithmetic. See f64_format.wgsl.

fn f64_add(a: vec2<u32>, b: vec2<u32>, mode: u32) -> vec2<u32> {
    let swap = less64(f64_magnitude(a), f64_magnitude(b));
    let large = select(a, b, swap);
    let small = select(b, a, swap);
    let l = f64_split(large);
    let s = f64_split(small);
    let addend = shr64_sticky(shl64_by(s.significand, 10u), u32(l.exponent - s.exponent));
    let opposite = f64_is_negative(a ^ b);
    let sum = add64(shl64_by(l.significand, 10u), negate64_if(addend, opposite));
    let zero_negative = zero_sum_is_negative(f64_is_negative(a), f64_is_negative(b), mode);
    let negative = select(f64_is_negative(large), zero_negative, (sum.x | sum.y) == 0u);
    let finite = f64_round(negative, Scaled64(sum, l.exponent - 10), mode);

    let invalid = opposite & (f64_top(small) == F64_INFINITY);
    return f64_pass_nan(f64_result(finite, f64_top(large) == F64_INFINITY, negative, invalid), large);
}

fn f64_mul(a: vec2<u32>, b: vec2<u32>, mode: u32) -> vec2<u32> {
    let x = f64_normalised(a);
    let y = f64_normalised(b);
    let negative = f64_is_negative(a ^ b);
    let product = significand_product(x.significand, y.significand);
    let finite = f64_round(negative, Scaled64(high128_sticky(product), x.exponent + y.exponent + 44), mode);

    let infinite = max(f64_top(a), f64_top(b)) == F64_INFINITY;
    let invalid = infinite & (min(f64_top(a), f64_top(b)) == 0u);
    return f64_pass_nan(f64_pass_nan(f64_result(finite, infinite, negative, invalid), a), b);
}

// a * b + c, rounded once.
fn f64_fma(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>, mode: u32) -> vec2<u32> {
    let x = f64_normalised(a);
    let y = f64_normalised(b);
    let z = f64_normalised(c);
    let product_negative = f64_is_negative(a ^ b);
    let addend_negative = f64_is_negative(c);

    // Both terms lie below 2^126 and end in 20 zeros, so a term loses bits only when it is too
    // small to cancel the other.
    let product = significand_product(x.significand, y.significand);
    let product_exponent = x.exponent + y.exponent - 20;
    let addend = vec4(0u, 0u, shl64_by(z.significand, 9u));
    let addend_exponent = z.exponent - 73;
    let swap = product_exponent < addend_exponent;
    let aligned = shr128_sticky(select(addend, product, swap), u32(abs(product_exponent - addend_exponent)));
    let sum = add128(select(product, addend, swap), negate128_if(aligned, product_negative != addend_negative));
    let flipped = sum.w >= 0x80000000u;
    let negative = select(
        select(product_negative, addend_negative, swap) != flipped,
        zero_sum_is_negative(product_negative, addend_negative, mode),
        (sum.x | sum.y | sum.z | sum.w) == 0u,
    );
    let finite = f64_round(negative, shorten128(negate128_if(sum, flipped), max(product_exponent, addend_exponent)), mode);

    let product_infinite = max(f64_top(a), f64_top(b)) == F64_INFINITY;
    let addend_infinite = f64_top(c) == F64_INFINITY;
    let invalid = (min(f64_top(a), f64_top(b)) == 0u) | (addend_infinite & (product_negative != addend_negative));
    let infinity_negative = select(addend_negative, product_negative, product_infinite);
    let number = f64_result(finite, product_infinite | addend_infinite, infinity_negative, product_infinite & invalid);
    return f64_pass_nan(f64_pass_nan(f64_pass_nan(number, a), c), b);
}

// A quotient or root so far, and what it leaves of the operand, which may be negative.
struct Digits {
    result: vec2<u32>,
    remainder: vec2<u32>,
}

// The whole number nearest to (remainder >> cut) * scale, in 64 bits. The device's floats only
// estimate digits, to no more accuracy than WGSL guarantees: the next remainder corrects them.
fn next_digit(remainder: vec2<u32>, cut: u32, scale: f32) -> vec2<u32> {
    let digit = i32(round(f32(i32(shr64_by(remainder, cut).x)) * scale));
    return vec2(u32(digit), u32(digit >> 31u));
}

// The significand of a result that lies strictly within 1 of the digits, with a sticky bit appended.
fn settle64(digits: Digits) -> vec2<u32> {
    let r = digits.remainder;
    return add64(shl64_by(digits.result, 1u), negate64_if(vec2(u32((r.x | r.y) != 0u), 0u), r.y >= 0x80000000u));
}

// 19 more bits of a quotient.
fn divide_step(so_far: Digits, divisor: vec2<u32>, scale: f32) -> Digits {
    let digit = next_digit(so_far.remainder, 24u, scale);
    let remainder = sub64(shl64_by(so_far.remainder, 19u), mul64(digit, divisor));
    return Digits(add64(shl64_by(so_far.result, 19u), digit), remainder);
}

fn f64_div(a: vec2<u32>, b: vec2<u32>, mode: u32) -> vec2<u32> {
    let x = f64_normalised(a);
    let y = f64_normalised(b);
    let divisor = y.significand | vec2(0u, 0x100000u);
    let scale = 0x1p19f / f32(shr64_by(divisor, 24u).x);
    let first = divide_step(Digits(vec2(0u), x.significand), divisor, scale);
    let quotient = settle64(divide_step(divide_step(first, divisor, scale), divisor, scale));

    let negative = f64_is_negative(a ^ b);
    let exact = Scaled64(select(quotient, vec2(0u), f64_top(b) == F64_INFINITY), x.exponent - y.exponent - 58);
    let infinite = (f64_top(a) == F64_INFINITY) | (f64_top(b) == 0u);
    let number = f64_result(f64_round(negative, exact, mode), infinite, negative, infinite & (f64_top(a) == f64_top(b)));
    return f64_pass_nan(f64_pass_nan(number, b), a);
}

// `bits` more bits of a root, by Newton's rule.
fn root_step(so_far: Digits, bits: u32, scale: f32) -> Digits {
    let digit = next_digit(so_far.remainder, 9u, scale);
    let before = shl64_by(so_far.result, bits);
    let after = add64(before, digit);
    let remainder = shl64_by(shl64_by(so_far.remainder, bits), bits);
    return Digits(after, sub64(remainder, mul64(digit, add64(before, after))));
}

fn f64_sqrt(a: vec2<u32>, mode: u32) -> vec2<u32> {
    let x = f64_normalised(a);
    let significand = x.significand | vec2(0u, 0x100000u);
    let square = select(significand, shl64_by(significand, 1u), (x.exponent & 1) == 1);
    let estimate = sqrt(f32(shr64_by(square, 24u).x) * 0x1p24f);
    let rough = u32(estimate);
    let first = Digits(vec2(rough, 0u), sub64(square, mul_wide(rough, rough)));
    let root = settle64(root_step(root_step(first, 11u, 0x1p19f / estimate), 18u, 0x1p15f / estimate));
    let finite = f64_round(false, Scaled64(root, (x.exponent >> 1u) - 30), mode);

    let number = f64_result(finite, f64_top(a) == F64_INFINITY, false, f64_is_negative(a));
    return f64_pass_nan(select(number, a, f64_top(a) == 0u), a);
}

// 1 / x to 20 bits, from the high word alone, flushing subnormals.
fn f64_rcp_approx(x: vec2<u32>) -> vec2<u32> {
    let field = (x.y >> 20u) & 0x7ffu;
    let reciprocal = bitcast<u32>(1.0 / bitcast<f32>(0x3f800000u | ((x.y & 0xfffffu) << 3u)));
    let high = i32((reciprocal + 4u) >> 3u) + ((1919 - i32(field)) << 20u);
    let magnitude = select(select(u32(high), 0u, high < 0x100000), F64_INFINITY, field == 0u);
    return vec2(0u, select(magnitude | (x.y & 0x80000000u), 0x7fffffffu, f64_is_nan(x)));
}

// 1 / sqrt(x) to 20 bits, from the high word alone, flushing subnormals.
fn f64_rsqrt_approx(x: vec2<u32>) -> vec2<u32> {
    let exponent = i32((x.y >> 20u) & 0x7ffu) - 1023;
    let reduced = bitcast<f32>(((127u + (u32(exponent) & 1u)) << 23u) | ((x.y & 0xfffffu) << 3u));
    let high = ((bitcast<u32>(inverseSqrt(reduced)) + 4u) >> 3u) + (u32(896 - (exponent >> 1u)) << 20u);
    let number = select(select(high, 0u, exponent == 1024), 0x7fffffffu, f64_is_negative(x) | f64_is_nan(x));
    return vec2(0u, select(number, F64_INFINITY | (x.y & 0x80000000u), exponent == -1023));
}
