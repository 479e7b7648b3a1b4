// Applies each f32 operation to one row of operands an invocation. `floats.rs` judges the results,
// in this order.

@group(0) @binding(0) var<storage, read> operands: array<u32>;
@group(0) @binding(1) var<storage, read_write> results: array<u32>;

const OPERANDS = 7u;
const RESULTS = 24u;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) row: u32) {
    let a = bitcast<f32>(operands[row * OPERANDS]);
    let b = bitcast<f32>(operands[row * OPERANDS + 1u]);
    let c = bitcast<f32>(operands[row * OPERANDS + 2u]);
    let small = bitcast<f32>(operands[row * OPERANDS + 3u]);
    let power = bitcast<f32>(operands[row * OPERANDS + 4u]);
    let angle = bitcast<f32>(operands[row * OPERANDS + 5u]);
    let integer = operands[row * OPERANDS + 6u];

    let at = row * RESULTS;
    results[at] = bitcast<u32>(a + b);
    results[at + 1u] = bitcast<u32>(a - b);
    results[at + 2u] = bitcast<u32>(a * b);
    results[at + 3u] = bitcast<u32>(fma(a, b, c));
    // No comparison is used twice, so that a driver is free to invert it or to make it a minimum.
    results[at + 4u] = u32(a == b) | (u32(!(a < b)) << 1u) | (u32(!(b <= a)) << 2u) | (u32(!(a == c)) << 3u);
    results[at + 5u] = bitcast<u32>(select(c, a, a < c));
    results[at + 6u] = bitcast<u32>(select(c, b, b > c));
    results[at + 7u] = bitcast<u32>(f32(i32(integer)));
    results[at + 8u] = bitcast<u32>(f32(integer));
    results[at + 9u] = bitcast<u32>(round(small));
    results[at + 10u] = bitcast<u32>(floor(small));
    results[at + 11u] = bitcast<u32>(ceil(small));
    results[at + 12u] = bitcast<u32>(trunc(small));
    results[at + 13u] = bitcast<u32>(a / b);
    results[at + 14u] = bitcast<u32>(sqrt(a));
    results[at + 15u] = bitcast<u32>(unpack2x16float(integer).x);
    results[at + 16u] = pack2x16float(vec2(small, 0.0));
    results[at + 17u] = bitcast<u32>(exp2(power));
    results[at + 18u] = bitcast<u32>(log2(a));
    results[at + 19u] = bitcast<u32>(inverseSqrt(b));
    results[at + 20u] = bitcast<u32>(sin(angle));
    results[at + 21u] = bitcast<u32>(cos(angle));
    results[at + 22u] = bitcast<u32>(min(a, b));
    results[at + 23u] = bitcast<u32>(max(a, b));
}
