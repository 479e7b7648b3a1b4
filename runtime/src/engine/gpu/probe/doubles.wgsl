// Applies each f64 operation to one row of operands an invocation. `doubles.rs` judges the results,
// in this order.

@group(0) @binding(0) var<storage, read> operands: array<vec2<u32>>;
@group(0) @binding(1) var<storage, read_write> results: array<vec2<u32>>;

const OPERANDS = 3u;
const RESULTS = 6u;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) row: u32) {
    let a = bitcast<f64>(operands[row * OPERANDS]);
    let b = bitcast<f64>(operands[row * OPERANDS + 1u]);
    let c = bitcast<f64>(operands[row * OPERANDS + 2u]);

    let at = row * RESULTS;
    results[at] = bitcast<vec2<u32>>(a + b);
    results[at + 1u] = bitcast<vec2<u32>>(a - b);
    results[at + 2u] = bitcast<vec2<u32>>(a * b);
    results[at + 3u] = bitcast<vec2<u32>>(fma(a, b, c));
    results[at + 4u] = bitcast<vec2<u32>>(a / b);
    results[at + 5u] = bitcast<vec2<u32>>(sqrt(a));
}
