//! Compares the device's f64 operations with the host's, on edge and random operands.

use ptxplay_translator::Floats;

use super::{ROWS, noise};

pub const SHADER: &str = include_str!("doubles.wgsl");
/// In words.
pub const RESULTS: usize = 12;

const EDGES: [f64; 11] = [
    0.0,
    -0.0,
    1.0,
    -3.0,
    0.3,
    1e-310,
    f64::MIN_POSITIVE,
    f64::MAX,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];

fn row(index: usize) -> [f64; 3] {
    // Close exponents make ties and cancellation common.
    let [a, b, c] = [0, 1, 2]
        .map(|column| f64::from_bits(noise(3 * index + column) & !(0x7fc << 52) | 0x3fc << 52));
    let (a, b) =
        EDGES.get(index / EDGES.len()).map_or((a, b), |&a| (a, EDGES[index % EDGES.len()]));
    [a, b, if index.is_multiple_of(2) { -(a * b) } else { c }]
}

pub fn operands() -> Vec<u32> {
    (0..ROWS)
        .flat_map(row)
        .map(f64::to_bits)
        .flat_map(|bits| [bits as u32, (bits >> 32) as u32])
        .collect()
}

/// Sets the f64 fields of `floats` by the device's `results`.
pub fn judge(results: &[u32], floats: &mut Floats) {
    let exact = |column: usize, host: fn([f64; 3]) -> f64| {
        (0..ROWS).map(row).zip(results.chunks(RESULTS)).all(|(row, found)| {
            let bits = u64::from(found[2 * column + 1]) << 32 | u64::from(found[2 * column]);
            bits == host(row).to_bits() || (host(row).is_nan() && f64::from_bits(bits).is_nan())
        })
    };
    floats.ieee_f64 = exact(0, |[a, b, _]| a + b)
        && exact(1, |[a, b, _]| a - b)
        && exact(2, |[a, b, _]| a * b)
        && exact(3, |[a, b, c]| a.mul_add(b, c));
    floats.rounded_f64_division = exact(4, |[a, b, _]| a / b) && exact(5, |[a, ..]| a.sqrt());
}
