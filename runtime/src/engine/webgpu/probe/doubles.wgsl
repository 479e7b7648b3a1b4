// Applies each f64 operation to one row of operands an invocation. `doubles.rs` judges the results,
// in this order.

enable wgpu_f64;

@group(0) @binding(0) var<storage, read> operands: array<f64>;
@group(0) @binding(1) var<storage, read_write> results: array<f64>;

const OPERANDS = 3u;
const RESULTS = 6u;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) row: u32) {
    let a = operands[row * OPERANDS];
    let b = operands[row * OPERANDS + 1u];
    let c = operands[row * OPERANDS + 2u];

    let at = row * RESULTS;
    results[at] = a + b;
    results[at + 1u] = a - b;
    results[at + 2u] = a * b;
    results[at + 3u] = fma(a, b, c);
    results[at + 4u] = a / b;
    results[at + 5u] = sqrt(a);
}
