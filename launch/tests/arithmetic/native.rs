//! Native math keeps its promises, whichever of the device's operations it trusts.

use crate::harness::{ROUTES, compare, forms, identical, native, run};
use crate::operands::{F16, F32, F64, Random, Row, integer_rows, row_count};

#[test]
fn f32_rounds_as_ieee_says() {
    let forms = [
        "{add|sub|mul}.{rn|rm}.f32 d32, a32, b32",
        "fma.{rn|rz|rm|rp}.f32 d32, a32, b32, c32",
        "{min|max|min.NaN|copysign}.f32 d32, a32, b32",
        "{neg|abs|cvt.sat.f32}.f32 d32, a32",
        "setp.{eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan}.f32 p, a32, b32",
        "cvt.{rni|rzi|rmi|rpi}.{f32|s32|u32|u8}.f32 d32, a32",
    ];
    for routes in ROUTES {
        for rows in [F32.ordinary_rows(), F32.rows()] {
            compare(&forms, &rows, "", &native(routes), |a, b| F32.both_nan(a, b));
        }
    }
    identical(&["cvt.rn.f32.{s32|u32|s16|u8} d32, a32"], &integer_rows(), &native(&[]));
}

#[test]
fn ftz_flushes() {
    let forms =
        ["{add|min}.ftz.f32 d32, a32, b32", "abs.ftz.f32 d32, a32", "setp.lt.ftz.f32 p, a32, b32"];
    for routes in &ROUTES[..2] {
        compare(&forms, &F32.rows(), "", &native(routes), |a, b| F32.both_nan(a, b));
    }
}

#[test]
fn a_product_rounds_to_a_whole_number_in_any_direction() {
    let forms = [
        "fma.{rz|rm|rp}.f32 d32, a32, b32, {0f4B400001|0fCB400001|0f4B000000}",
        "cvt.sat.f32.f32 t32, a32; fma.{rz|rm|rp}.f32 d32, t32, {252.0|-252.0}, {0f4B400001|0fCB400001|0f4B000000}",
        "mul.rn.f32 t32, a32, 1e-30; fma.{rm|rp}.f32 d32, t32, 1e-30, 1.5",
    ];
    compare(&forms, &F32.ordinary_rows(), "", &native(&[]), |a, b| F32.both_nan(a, b));
}

#[test]
fn division_and_roots_are_correctly_rounded() {
    let forms = [
        "div.rn{|.ftz}.f32 d32, a32, b32",
        "{sqrt|rcp}.rn{|.ftz}.f32 d32, a32",
        // The nearest floats to a tie are those of a rounded product.
        "mul.rn.f32 t32, a32, b32; div.rn.f32 d32, t32, {b32|3.0}",
        "add.u32 t32, a32, 1; mul.rn.f32 t32, a32, t32; sqrt.rn.f32 d32, t32",
    ];
    for routes in ROUTES {
        for rows in [F32.ordinary_rows(), F32.rows()] {
            compare(&forms, &rows, "", &native(routes), |a, b| F32.both_nan(a, b));
        }
    }
}

#[test]
fn a_computed_nan_has_nvidias_bits() {
    let forms = [
        "{add|mul|div}.rn.f32 d32, a32, b32",
        "sqrt.rn.f32 d32, a32",
        "mul.rn.f32 t32, a32, b32; setp.lt.u32 q, c32, 0x80000000; selp.b32 d32, t32, c32, q",
        "sub.rn.f32 t32, a32, a32; cvt.f64.f32 d64, t32",
    ];
    identical(&forms, &F32.rows(), &native(&[]));
}

#[test]
fn a_division_by_zero_sets_every_bit() {
    let rows: Vec<Row> = integer_rows().into_iter().take(64).map(|[a, ..]| [a, 0, 0]).collect();
    for bits in [16, 32, 64] {
        let forms = forms(&[&"{div|rem}.{s|u}# d#, a#, {b#|0}".replace('#', &bits.to_string())]);
        let results = run(&forms, &rows, "", &native(&[]));
        assert!(results.iter().flatten().all(|&result| result == u64::MAX >> (64 - bits)));
    }
}

#[test]
fn exact_quotients_and_roots_are_exact() {
    let mut random = Random(7);
    let mut whole = || u64::from(((1 + random.below(4095)) as f32).to_bits());
    let rows: Vec<Row> = (0..row_count()).map(|_| [whole(), whole(), 0]).collect();
    let forms = [
        "mul.rn.f32 t32, a32, b32; div.rn.f32 d32, t32, b32",
        "mul.rn.f32 t32, a32, 41.0; div.rn.f32 d32, t32, 41.0",
        "mul.rn.f32 t32, a32, a32; sqrt.rn.f32 d32, t32",
    ];
    for routes in &ROUTES[..2] {
        identical(&forms, &rows, &native(routes));
    }
}

#[test]
fn f16_is_real_f16() {
    let forms = [
        "{add|sub|mul|add.ftz|mul.sat}.f16 d16, a16, b16",
        "fma.rn{|.relu}.f16 d16, a16, b16, c16",
        "mul.rn.f16 t16, a16, b16; add.rn.f16 d16, t16, c16",
        "mul.rn.f16 t16, a16, b16; neg.f16 t16, t16; fma.rn.f16 d16, a16, b16, t16",
    ];
    compare(&forms, &F16.rows(), "", &native(&[]), |a, b| F16.both_nan(a, b));
    compare(&["cvt.f32.f16 d32, a16"], &F16.rows(), "", &native(&[]), |a, b| F32.both_nan(a, b));
    let round_trip = ["cvt.rn.f16.f32 t16, a32; cvt.f32.f16 d32, t16"];
    compare(&round_trip, &F32.rows(), "", &native(&[]), |a, b| F32.both_nan(a, b));
}

#[test]
fn f64_is_real_f64() {
    let forms = [
        "{add|sub|mul|div}.rn.f64 d64, a64, b64",
        "fma.rn.f64 d64, a64, b64, c64",
        "sqrt.rn.f64 d64, a64",
    ];
    compare(&forms, &F64.rows(), "", &native(&[]), |a, b| F64.both_nan(a, b));
}
