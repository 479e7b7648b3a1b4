//! The `.approx` instructions stay within the PTX manual's error bounds.

use std::f64::consts::TAU;

use ptxplay_runtime::Options;

use crate::harness::{exact, native, run};
use crate::operands::{F32, Random, Row, row_count};

struct Promise {
    instruction: &'static str,
    function: fn(f64) -> f64,
    /// Operands are drawn evenly from this far around zero, and from all numbers.
    spread: f64,
    /// The error allowed for an operand and the size of its result.
    bound: fn(f64, f64) -> f64,
}

fn ulp(size: f64) -> f64 {
    f64::from_bits(size.to_bits() & 0x7ff << 52).max(f32::MIN_POSITIVE.into())
        * f64::from(f32::EPSILON)
}

fn sine_bound(x: f64, _: f64) -> f64 {
    match x.abs() {
        size if size <= TAU => (-20.5f64).exp2(),
        size if size <= 50.0 * TAU => (-14.7f64).exp2(),
        _ => 2.0,
    }
}

const PROMISES: [Promise; 7] = [
    Promise {
        instruction: "ex2",
        function: f64::exp2,
        spread: 150.0,
        // The manual counts these from the correctly rounded result.
        bound: |_, size| 2.0 * ulp(size) + (f64::from(size as f32) - size).abs(),
    },
    Promise {
        instruction: "lg2",
        function: f64::log2,
        spread: 3.0,
        bound: |_, size| size.max(1.0) * (-22f64).exp2(),
    },
    Promise { instruction: "sin", function: f64::sin, spread: TAU, bound: sine_bound },
    Promise { instruction: "cos", function: f64::cos, spread: 50.0 * TAU, bound: sine_bound },
    Promise {
        instruction: "tanh",
        function: f64::tanh,
        spread: 2.0,
        bound: |_, size| size * (-11f64).exp2(),
    },
    Promise {
        instruction: "rsqrt",
        function: |x| x.sqrt().recip(),
        spread: 4.0,
        bound: |_, size| size * (-22.9f64).exp2(),
    },
    Promise { instruction: "rcp", function: f64::recip, spread: 4.0, bound: |_, size| ulp(size) },
];

fn check(options: &Options) {
    for Promise { instruction, function, spread, bound } in PROMISES {
        let mut random = Random(3);
        let mut even = || ((random.next() as i64 as f64 / 2f64.powi(63) * spread) as f32).to_bits();
        let mut rows: Vec<Row> = (0..row_count()).map(|_| [even().into(), 0, 0]).collect();
        rows.extend(F32.rows());
        let results = run(&[format!("{instruction}.approx.f32 d32, a32")], &rows, "", options);
        for (row, &found) in rows.iter().zip(&results[0]) {
            let (x, found) = (f32::from_bits(row[0] as u32), f32::from_bits(found as u32));
            let wanted = function(x.into());
            let is_fine = (f64::from(found) - wanted).abs() <= bound(x.into(), wanted.abs())
                || found == wanted as f32
                || (found.is_nan() && wanted.is_nan());
            assert!(is_fine, "{instruction}({x:e}) gave {found:e}, not {wanted:e}");
        }
    }
}

#[test]
fn in_exact_math() {
    check(&exact());
}

#[test]
fn in_native_math() {
    check(&native(&[]));
}

#[test]
fn f64_estimates_have_20_bits() {
    let rows = crate::operands::F64.rows();
    let snippets = ["rcp", "rsqrt"].map(|name| format!("{name}.approx.ftz.f64 d64, a64"));
    let functions: [fn(f64) -> f64; 2] = [f64::recip, |x| x.sqrt().recip()];
    let flush = |x: f64| if x.is_subnormal() { 0f64.copysign(x) } else { x };
    for (results, function) in run(&snippets, &rows, "", &exact()).into_iter().zip(functions) {
        for (row, found) in rows.iter().zip(results.into_iter().map(f64::from_bits)) {
            // They read the high word alone.
            let x = f64::from_bits(row[0]);
            let wanted = flush(function(if x.is_nan() {
                x
            } else {
                flush(f64::from_bits(row[0] >> 32 << 32))
            }));
            let is_fine = found == wanted
                || (found / wanted - 1.0).abs() < 1e-6
                || (found.is_nan() && wanted.is_nan());
            assert!(is_fine, "{x:e} gave {found:e}, not {wanted:e}");
        }
    }
}
