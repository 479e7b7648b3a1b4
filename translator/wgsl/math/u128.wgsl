// The 128-bit integers (x lowest, w highest) in which f64 products are exact.

// a * b * 2^20, for numbers of 53 bits.
fn significand_product(a: vec2<u32>, b: vec2<u32>) -> vec4<u32> {
    let x = shl64_by(a, 10u);
    let y = shl64_by(b, 10u);
    let low = mul_wide(x.x, y.x);
    // The high words are below 2^31, so this sum cannot overflow.
    let middle = add64(add64(mul_wide(x.x, y.y), mul_wide(x.y, y.x)), vec2(low.y, 0u));
    return vec4(low.x, middle.x, add64(mul_wide(x.y, y.y), vec2(middle.y, 0u)));
}

fn add128(a: vec4<u32>, b: vec4<u32>) -> vec4<u32> {
    let low = add64(a.xy, b.xy);
    return vec4(low, add64(add64(a.zw, b.zw), vec2(u32(less64(low, a.xy)), 0u)));
}

// -x if `negate`, otherwise x.
fn negate128_if(x: vec4<u32>, negate: bool) -> vec4<u32> {
    let carries = vec4(1u, u32(x.x == 0u), u32((x.x | x.y) == 0u), u32((x.x | x.y | x.z) == 0u));
    return select(x, ~x + carries, negate);
}

fn shr128_sticky(x: vec4<u32>, count: u32) -> vec4<u32> {
    let n = min(count, 127u);
    let halves = select(x, vec4(x.z | u32((x.x | x.y) != 0u), x.w, 0u, 0u), n > 63u);
    let words = select(halves, vec4(halves.y | u32(halves.x != 0u), halves.zw, 0u), (n & 32u) != 0u);
    let bits = n & 31u;
    let carried = (words.yzw << vec3(1u)) << vec3(31u - bits);
    return vec4(shr_sticky(words.x, bits), words.yzw >> vec3(bits)) | vec4(carried, 0u);
}

fn high128_sticky(x: vec4<u32>) -> vec2<u32> {
    return vec2(x.z | u32((x.x | x.y) != 0u), x.w);
}

// x * 2^exponent, cut to its leading 64 bits with the last one sticky.
fn shorten128(x: vec4<u32>, exponent: i32) -> Scaled64 {
    let short = (x.z | x.w) == 0u;
    let halves = select(x, vec4(0u, 0u, x.xy), short);
    let words = select(halves, vec4(0u, halves.xyz), halves.w == 0u);
    let n = countLeadingZeros(words.w | 1u);
    let carried = (words.yz >> vec2(1u)) >> vec2(31u - n);
    let shifted = (words.yzw << vec3(n)) | vec3(0u, carried);
    let shift = select(0, 64, short) + select(0, 32, halves.w == 0u) + i32(n);
    return Scaled64(high128_sticky(vec4(words.x, shifted)), exponent + 64 - shift);
}
