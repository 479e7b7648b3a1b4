//! Native math survives what drivers like to simplify. `#` stands for the operands' size.

use crate::harness::{compare, native};
use crate::operands::{F32, F64};

const TRAPS: &[&str] = &[
    // A step of Kahan's sum, then the same through memory.
    "add.f# t#, a#, b#; sub.f# v#, t#, a#; sub.f# d#, v#, b#",
    "add.f# t#, a#, b#; st.local.f# [cell], t#; and.b32 w32, c32, 8; cvt.u64.u32 w64, w32; add.u64 w64, w64, cell;
        st.local.f# [w64], t#; ld.local.f# t#, [w64]; sub.f# d#, t#, a#",
    "add.f# t#, a#, 12582912.0; {sub|add}.f# d#, t#, {12582912.0|-12582912.0}",
    "fma.rn.f# t#, a#, b#, 12582912.0; sub.f# d#, t#, 12582912.0",
    "{sub|div.rn}.f# d#, a#, a#",
    "neg.f# t#, a#; add.f# d#, a#, t#",
    "{add|mul|div.rn}.f# d#, a#, 0.0",
    "{sub|div.rn}.f# d#, 0.0, a#",
    "fma.rn.f# d#, {a#, b#, 0.0|a#, 0.0, b#}",
    "fma.rn.f# t#, a#, b#, c#; add.f# d#, t#, t#",
    "fma.rn.f# t#, a#, 1.0, b#; sub.f# d#, t#, a#",
    "{mul|add}.f# d#, 0.0, {0.0|-0.0}",
    "mul.rn.f# t#, a#, b#; {add|add.rn|sub.rn}.f# d#, t#, c#",
    "mul.f# t#, a#, b#; add.rn.f# d#, t#, c#",
    "mul.f# t#, a#, b#; neg.f# t#, t#; fma.rn.f# d#, a#, b#, t#",
    "mul.f# t#, a#, 0.1; mul.f# d#, t#, 10.0",
    "mul.f# t#, a#, 0.1; fma.rn.f# d#, t#, 10.0, b#",
    "add.f# t#, a#, 0.1; mul.f# d#, t#, 10.0",
    "fma.rn.f# t#, a#, 0.3, b#; fma.rn.f# d#, a#, 0.001, t#",
    "sub.f# t#, b#, a#; fma.rn.f# d#, c#, t#, a#",
    "setp.{eq|neu|le|ne}.f# p, a#, a#",
    "add.f# t#, a#, b#; setp.eq.f# p, t#, a#",
    "add.f# t#, a#, 1e7; setp.gt.f# p, t#, 1e7",
    "mul.f# t#, a#, a#; setp.ge.f# p, t#, 0.0",
    "setp.lt.f# q, a#, b#; selp.f# d#, a#, b#, q",
    "setp.lt.f# q, a#, b#; selp.f# t#, 1.0, 0.0, q; mul.f# d#, t#, c#",
];

/// Kahan's sum in a loop that a driver can unroll, from a zero that it can see.
const LOOP: &str = "mov.f# d#, 0.0; mov.f# v#, 0.0; mov.u16 t16, 0;
    again: sub.f# w#, a#, v#; add.f# t#, d#, w#; sub.f# v#, t#, d#; sub.f# v#, v#, w#; mov.f# d#, t#;
    add.u16 t16, t16, 1; setp.lt.u16 q, t16, 7; @q bra again; sub.f# d#, d#, v#";

#[test]
fn drivers_fold_nothing() {
    for (bits, format) in [("32", F32), ("64", F64)] {
        let traps: Vec<_> =
            TRAPS.iter().chain([&LOOP]).map(|trap| trap.replace('#', bits)).collect();
        let traps: Vec<_> = traps.iter().map(String::as_str).collect();
        compare(&traps, &format.ordinary_rows(), "", &native(&[]), |a, b| format.both_nan(a, b));
    }
}

#[test]
fn converted_constants_are_guarded_like_literals() {
    let traps = [
        "mov.u32 w32, 0; cvt.rn.f32.s32 t32, w32; {mul|add}.f32 d32, a32, t32",
        "mov.u32 w32, 1; cvt.rn.f32.s32 t32, w32; fma.rn.f32 v32, a32, t32, b32; sub.f32 d32, v32, a32",
    ];
    compare(&traps, &F32.ordinary_rows(), "", &native(&[]), |a, b| F32.both_nan(a, b));
}

#[test]
fn comparisons_of_bits_agree_with_those_of_floats() {
    let traps = [
        "setp.{lt|le|gt|ge|ltu|geu}.f32 p, a32, {1.0|-1.0|0f7F800000}",
        "abs.f32 t32, a32; setp.{lt|le|gtu}.f32 p, t32, {1.0|0f7F800000}",
        "mul.rn.f32 t32, a32, {a32|b32}; fma.rn.f32 t32, b32, b32, t32; setp.{le|geu}.f32 p, t32, 1.0",
    ];
    compare(&traps, &F32.ordinary_rows(), "", &native(&["rough-floats"]), |_, _| false);
}

#[test]
fn infinite_constants_behave() {
    let traps = [
        "{mul|sub}.f32 d32, a32, 0f7F800000",
        "mul.f32 d32, 0f7F800000, 0.0",
        "setp.{lt|le|eq}.f32 p, a32, 0f7F800000",
    ];
    compare(&traps, &F32.ordinary_rows(), "", &native(&[]), |a, b| F32.both_nan(a, b));
}
