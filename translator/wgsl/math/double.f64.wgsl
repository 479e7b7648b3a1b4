// The device's own f64 operations, on bits. The guard pass knows these names.

fn double_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return double_bits(as_double(a) + as_double(b));
}

fn double_sub(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return double_bits(as_double(a) - as_double(b));
}

fn double_mul(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return double_bits(as_double(a) * as_double(b));
}

fn double_fma(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
    return double_bits(fma(as_double(a), as_double(b), as_double(c)));
}

fn double_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return double_bits(as_double(a) / as_double(b));
}

fn double_sqrt(a: vec2<u32>) -> vec2<u32> {
    return double_bits(sqrt(as_double(a)));
}

fn as_double(bits: vec2<u32>) -> f64 {
    return bitcast<f64>(join64(bits));
}

fn double_bits(x: f64) -> vec2<u32> {
    return split64(bitcast<u64>(x));
}
