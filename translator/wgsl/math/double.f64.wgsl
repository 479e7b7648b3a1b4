// The device's own f64 operations, on bits. The guard pass knows these names.

fn double_add(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(bitcast<f64>(a) + bitcast<f64>(b));
}

fn double_sub(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(bitcast<f64>(a) - bitcast<f64>(b));
}

fn double_mul(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(bitcast<f64>(a) * bitcast<f64>(b));
}

fn double_fma(a: vec2<u32>, b: vec2<u32>, c: vec2<u32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(fma(bitcast<f64>(a), bitcast<f64>(b), bitcast<f64>(c)));
}

fn double_div(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(bitcast<f64>(a) / bitcast<f64>(b));
}

fn double_sqrt(a: vec2<u32>) -> vec2<u32> {
    return bitcast<vec2<u32>>(sqrt(bitcast<f64>(a)));
}
