//! Compares the device's f32 operations with the host's, on edge and random operands.

use std::cmp::Ordering;
use std::f32::consts::TAU;

use half::f16;
use ptxplay_translator::Floats;

use super::{ROWS, noise};

pub const SHADER: &str = include_str!("floats.wgsl");
pub const RESULTS: usize = 24;

/// The last is subnormal.
const EDGES: [f32; 11] =
    [0.0, -0.0, 1.0, -3.0, 0.3, 1e9, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 1e-39];

/// Ties and limits of rounding to a whole number and to f16.
const SMALL_EDGES: [f32; 12] =
    [0.5, -0.5, 1.5, -2.5, 2049.0, 2051.0, 65519.0, 65520.0, -1e-7, 3e-8, 1e-8, 8_388_609.0];

/// Ties of rounding to f32, and the edges of f16.
const INTEGER_EDGES: [u32; 10] = [
    0x0100_0001,
    0x0100_0003,
    0x8000_0080,
    0x8000_0081,
    0xffff_ffff,
    0x8000,
    0x83ff,
    0x7c00,
    0xfc00,
    0x7fff_ff40,
];

/// The operands of one invocation.
#[derive(Clone, Copy)]
struct Row {
    a: f32,
    b: f32,
    c: f32,
    small: f32,
    power: f32,
    angle: f32,
    integer: u32,
}

fn row(index: usize) -> Row {
    let bits = |column: usize| (noise(8 * index + column) >> 32) as u32;
    // Close exponents make ties and cancellation common.
    let float = |column, exponents: u32| {
        let exponent = 127 - exponents / 2 + bits(column) / 256 % exponents;
        f32::from_bits(bits(column).rotate_left(13) & 0x807f_ffff | exponent << 23)
    };
    let within = |column, limit: f32| bits(column) as i32 as f32 / 2f32.powi(31) * limit;
    let edge = |at: usize| EDGES.get(at).copied();
    let (a, b) = match edge(index / EDGES.len()) {
        Some(a) => (a, EDGES[index % EDGES.len()]),
        None => (float(0, 6), float(1, 6)),
    };
    let small = edge(index).or_else(|| SMALL_EDGES.get(index - EDGES.len()).copied());
    Row {
        a,
        b,
        c: if index.is_multiple_of(2) { -(a * b) } else { float(2, 6) },
        small: small.unwrap_or(float(3, 44)),
        power: edge(index).unwrap_or(within(4, if index.is_multiple_of(2) { 125.0 } else { 2.0 })),
        angle: edge(index)
            .unwrap_or(within(5, if index.is_multiple_of(4) { 50.0 * TAU } else { TAU })),
        integer: INTEGER_EDGES.get(index).copied().unwrap_or(bits(6)),
    }
}

pub fn operands() -> Vec<u32> {
    let words = |Row { a, b, c, small, power, angle, integer }| {
        [a, b, c, small, power, angle].map(f32::to_bits).into_iter().chain([integer])
    };
    (0..ROWS).map(row).flat_map(words).collect()
}

/// What the device's `results` show. The f64 fields are left false.
pub fn judge(results: &[u32]) -> Floats {
    let rows = || (0..ROWS).map(row).zip(results.chunks(RESULTS));
    // Subnormal operands and results may flush, so they are judged apart.
    let is_ordinary =
        |row: &Row| ![row.a, row.b, row.c, row.small].iter().any(|x| x.is_subnormal());
    let all = |column: usize, test: &dyn Fn(Row, u32) -> bool| {
        rows().filter(|(row, _)| is_ordinary(row)).all(|(row, found)| test(row, found[column]))
    };
    let exact = |column, host: fn(Row) -> f32| {
        all(column, &|row, found| {
            host(row).is_subnormal() || same(f32::from_bits(found), host(row))
        })
    };
    let close = |column, host: fn(Row) -> f64, bound: fn(Row, f64) -> f64| {
        all(column, &|row, found| {
            let (found, wanted) = (f32::from_bits(found), host(row));
            let bound = bound(row, wanted.abs());
            same(found, wanted as f32)
                || (wanted as f32).is_subnormal()
                || bound.is_nan()
                || (wanted.is_finite() && (f64::from(found) - wanted).abs() <= bound)
        })
    };

    let mut floats = Floats::NONE;
    floats.ieee = exact(0, |r| r.a + r.b) && exact(1, |r| r.a - r.b) && exact(2, |r| r.a * r.b);
    floats.flushes = rows()
        .filter(|(r, _)| r.b.is_finite() && (r.a.is_subnormal() || (r.a * r.b).is_subnormal()))
        .all(|(_, found)| found[2] << 1 == 0)
        && rows().all(|(_, found)| !f32::from_bits(found[13]).is_subnormal());
    let mut basic = rows().flat_map(|(_, found)| &found[..4]);
    floats.other_nans = basic.any(|&bits| f32::from_bits(bits).is_nan() && bits != u32::MAX >> 1);
    floats.fused_fma = exact(3, |r| r.a.mul_add(r.b, r.c));
    floats.ordered_comparisons = all(4, &|r, found| found == comparisons(r))
        && exact(5, |r| if r.a < r.c { r.a } else { r.c })
        && exact(6, |r| if r.b > r.c { r.b } else { r.c });
    floats.extremes =
        exact(22, |r| extreme(r, Ordering::Less)) && exact(23, |r| extreme(r, Ordering::Greater));
    floats.conversions = exact(7, |r| r.integer as i32 as f32)
        && exact(8, |r| r.integer as f32)
        && exact(9, |r| r.small.round_ties_even())
        && exact(10, |r| r.small.floor())
        && exact(11, |r| r.small.ceil())
        && exact(12, |r| r.small.trunc());

    // A bound of NaN means that nothing is promised.
    let quotient_bound = |r: Row, size| if r.b == f32::MAX { f64::NAN } else { 3.0 * ulp(size) };
    floats.close_division = close(13, |r| f64::from(r.a) / f64::from(r.b), quotient_bound)
        && close(14, |r| f64::from(r.a).sqrt(), |_, size| 3.0 * ulp(size));
    floats.rounded_division = exact(13, |r| r.a / r.b) && exact(14, |r| r.a.sqrt());

    floats.half_widening = exact(15, |r| f16::from_bits(r.integer as u16).to_f32());
    floats.half_rounding = all(16, &|r, found| {
        found >> 16 == 0
            && same(f16::from_bits(found as u16).to_f32(), f16::from_f32(r.small).to_f32())
    });

    // The bounds are the PTX manual's.
    floats.close_exp2 = close(17, |r| f64::from(r.power).exp2(), |_, size| 2.5 * ulp(size));
    floats.close_log2 =
        close(18, |r| f64::from(r.a).log2(), |_, size| size.max(1.0) * 2f64.powi(-22));
    floats.close_inverse_sqrt =
        close(19, |r| f64::from(r.b).sqrt().recip(), |_, size| size * 2f64.powf(-22.9));
    let sine_bound = |r: Row, _| match r.angle.abs() {
        size if size <= TAU => 2f64.powf(-20.5),
        size if size <= 50.0 * TAU || !size.is_finite() => 2f64.powf(-14.7),
        _ => f64::NAN,
    };
    floats.close_sines = close(20, |r| f64::from(r.angle).sin(), sine_bound)
        && close(21, |r| f64::from(r.angle).cos(), sine_bound);
    floats
}

fn comparisons(Row { a, b, c, .. }: Row) -> u32 {
    let truths = [a == b, a < b, b <= a, a == c];
    (0..).zip(truths).fold(0b1110, |bits, (at, truth)| bits ^ u32::from(truth) << at)
}

fn same(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// PTX's `min` or `max`.
fn extreme(Row { a, b, .. }: Row, side: Ordering) -> f32 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b) == side) { a } else { b }
}

/// The spacing of f32s of this size.
fn ulp(size: f64) -> f64 {
    f64::from_bits(size.to_bits() & 0x7ff << 52) * f64::from(f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The results of a device that computes as the host does, but for what `spoil` changes.
    fn device(spoil: impl Fn(Row, &mut [f32; RESULTS])) -> Floats {
        let results = (0..ROWS).map(row).flat_map(|r| {
            let Row { a, b, c, small, power, angle, integer } = r;
            let half = f32::from_bits(f16::from_f32(small).to_bits().into());
            #[rustfmt::skip]
            let mut results = [
                a + b, a - b, a * b, a.mul_add(b, c), f32::from_bits(comparisons(r)),
                if a < c { a } else { c }, if b > c { b } else { c },
                integer as i32 as f32, integer as f32,
                small.round_ties_even(), small.floor(), small.ceil(), small.trunc(),
                a / b, a.sqrt(), f16::from_bits(integer as u16).to_f32(), half,
                power.exp2(), a.log2(), b.sqrt().recip(), angle.sin(), angle.cos(),
                extreme(r, Ordering::Less), extreme(r, Ordering::Greater),
            ];
            spoil(r, &mut results);
            results.map(f32::to_bits)
        });
        judge(&results.collect::<Vec<_>>())
    }

    #[test]
    fn each_shortcoming_withdraws_its_own_trust() {
        type Case = (fn(Row, &mut [f32; RESULTS]), fn(&mut Floats) -> &mut bool);
        let cases: [Case; 9] = [
            (|r, found| found[2] = if r.b == 0.0 { 0.0 } else { r.a * r.b }, |f| &mut f.ieee),
            (|r, found| found[3] = r.a * r.b + r.c, |f| &mut f.fused_fma),
            (|r, found| found[5] = r.a.min(r.c), |f| &mut f.ordered_comparisons),
            (|r, found| found[9] = r.small.round(), |f| &mut f.conversions),
            (|r, found| found[13] = r.a * r.b.recip(), |f| &mut f.rounded_division),
            (
                |_, found| found[15] *= f32::from(found[15].abs() >= 6.1e-5 || found[15].is_nan()),
                |f| &mut f.half_widening,
            ),
            (|_, found| found[17] *= 1.0 + 4.0 * f32::EPSILON, |f| &mut f.close_exp2),
            (|r, found| found[23] = if r.a > r.b { r.a } else { r.b }, |f| &mut f.extremes),
            (|_, found| found[20] += 1e-5, |f| &mut f.close_sines),
        ];
        for (spoil, field) in cases {
            let mut expected = device(|_, _| {});
            assert!(std::mem::take(field(&mut expected)));
            assert_eq!(device(spoil), expected);
        }
    }
}
