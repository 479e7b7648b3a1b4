// A watching shader computes with the device's own floats, and keeps the least size of the numbers
// that could lead to a subnormal one. `passes/subnormals` gives the reasons for the two limits.

// The `nonzero_size` of 2^-103.
const TERM_SIZE = (24u << 24u) - 1u;

// The `nonzero_size` of 2^-40.
const FACTOR_SIZE = (87u << 24u) - 1u;

fn is_tiny_term(size: u32) -> bool {
    return size < TERM_SIZE;
}

fn is_tiny_factor(size: u32) -> bool {
    return size < FACTOR_SIZE;
}

var<private> least_term: u32 = 0xffffffffu;

var<private> least_factor: u32 = 0xffffffffu;

fn watch_term(x: f32) {
    least_term = min(least_term, nonzero_size(x));
}

fn watch_factor(x: f32) {
    least_factor = min(least_factor, nonzero_size(x));
}

// The device may have flushed a subnormal number to zero, so the launch must run again.
fn report_tiny_floats() {
    if is_tiny_term(least_term) || is_tiny_factor(least_factor) {
        atomicOr(&report[0], 256u);
    }
}
