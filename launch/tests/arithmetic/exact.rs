//! Exact math gives the simulator's bits, on operands beyond those of the recorded cases.

use crate::harness::{compare, exact, identical};
use crate::operands::{BF16, F16, F32, F64, integer_rows};

#[test]
fn f32_arithmetic() {
    let forms = [
        "{add|sub|mul|div}.{rn|rz|rm|rp|rn.ftz}.f32 d32, a32, b32",
        "fma.{rn|rz|rm|rp|rn.ftz}.f32 d32, a32, b32, c32",
        "mul.rn.f32 t32, a32, b32; neg.f32 t32, t32; fma.{rn|rm}.f32 d32, a32, b32, t32",
        "{sqrt|rcp}.{rn|rz|rp}.f32 d32, a32",
        "mul.rn.f32 t32, a32, a32; sqrt.{rz|rp}.f32 d32, t32",
        "{min|max}{|.NaN|.ftz.xorsign.abs}.f32 d32, a32, b32",
        "setp.{lt|leu|ne|equ.ftz}.f32 p, a32, b32",
    ];
    identical(&forms, &F32.rows(), &exact());
}

#[test]
fn f64_arithmetic() {
    let forms = [
        "{add|sub|mul|div}.{rn|rz|rm|rp}.f64 d64, a64, b64",
        "fma.{rn|rz|rm|rp}.f64 d64, a64, b64, c64",
        "mul.rn.f64 t64, a64, b64; neg.f64 t64, t64; fma.{rn|rm}.f64 d64, a64, b64, t64",
        "sqrt.{rn|rz|rp}.f64 d64, a64",
        "mul.rn.f64 t64, a64, a64; sqrt.{rz|rp}.f64 d64, t64",
        "{min|max}.f64 d64, a64, b64",
        "setp.{lt|leu|ne|eq}.f64 p, a64, b64",
    ];
    compare(&forms, &F64.rows(), "", &exact(), |a, b| F64.both_nan(a, b));
}

#[test]
fn long_runs_share_their_calls() {
    for (size, format) in [("32", F32), ("64", F64)] {
        let steps = "mul.rm.f# t#, d#, a#; add.rn.f# v#, t#, b#; mul.rn.f# w#, v#, c#; sub.rm.f# d#, w#, t#;
            fma.rz.f# d#, d#, v#, a#; div.rn.f# d#, d#, v#; setp.nan.f# q, d#, d#; selp.f# d#, t#, d#, q;";
        let chain = format!("mov.f# d#, c#; {} neg.f# d#, d#", steps.repeat(12)).replace('#', size);
        compare(&[&chain], &format.rows(), "", &exact(), |a, b| format.both_nan(a, b));
    }
}

#[test]
fn half_arithmetic() {
    let halves =
        ["{add|mul}{|.ftz|.sat}.f16 d16, a16, b16", "fma.rn{|.ftz|.relu}.f16 d16, a16, b16, c16"];
    identical(&halves, &F16.rows(), &exact());
    let brains = ["{add|sub|mul}.bf16 d16, a16, b16", "fma.rn.bf16 d16, a16, b16, c16"];
    identical(&brains, &BF16.rows(), &exact());
}

#[test]
fn conversions() {
    let from_f32 = [
        "cvt.{rn|rz|rm|rp|rn.satfinite|rz.relu.satfinite}.{f16|bf16}.f32 d16, a32",
        "cvt.rn.satfinite{|.relu}.{e4m3x2|e5m2x2}.f32 d16, a32, b32",
        "cvt.{rn|rz|rna|rna.satfinite}.tf32.f32 t32, a32; testp.number.f32 p, a32; and.b32 t32, t32, ~8191; selp.b32 d32, t32, 0, p",
        "cvt.{rni|rzi|rmi|rpi}.{f32|s32|u32|s8}.f32 d32, a32",
        "cvt.{rni|rmi}.{s64|u64}.f32 d64, a32",
        "cvt.f64.f32 d64, a32",
    ];
    identical(&from_f32, &F32.rows(), &exact());
    let from_f64 = [
        "cvt.{rn|rz|rm|rp}.f32.f64 d32, a64",
        "cvt.{rn|rp}.{f16|bf16}.f64 d16, a64",
        "cvt.{rni|rzi|rmi|rpi}.{f64|s64|u64|s32}.f64 d64, a64",
    ];
    identical(&from_f64, &F64.rows(), &exact());
    let from_integers = [
        "cvt.{rn|rz|rm}.f32.{s32|u32|s64|u64} d32, a64",
        "cvt.{rn|rp}.f64.{s32|u32|s64|u64} d64, a64",
        "cvt.{rn|rz}.{f16|bf16}.{s32|u64} d16, a64",
        "cvt.rn.f16x2.{e4m3x2|e5m2x2} d32, a16",
    ];
    identical(&from_integers, &integer_rows(), &exact());
}

#[test]
fn variable_precision() {
    let forms = [
        "{add|mul|div|sub.rz}.vf32 d32, a32, b32",
        "{fma.rn|fmam|fmam.rz}.vf32 d32, a32, b32, c32",
        "setp.le.vf32 p, a32, b32",
        "cvt.{rzi|rni}.vf32.vf32 d32, a32",
    ];
    for (exponent, fraction) in [(2, 1), (5, 10), (8, 7), (4, 23), (8, 22), (8, 23)] {
        let keys = format!("vf32 = {{ exponent_bits = {exponent}, fraction_bits = {fraction} }}");
        compare(&forms, &F32.rows(), &keys, &exact(), |a, b| F32.both_nan(a, b));
    }
}

#[test]
fn integers_and_bits() {
    let forms = [
        "{add|sub}.cc.u32 t32, a32, b32; {addc|subc}.cc.u32 t32, c32, t32; {addc|subc}.u32 d32, t32, 0",
        "mad.hi.cc.s64 t64, a64, b64, c64; madc.lo.u64 d64, t64, a64, b64",
        "{add|sub}.sat.s32 d32, a32, b32",
        "{mad24.hi|mad24.lo|sad}.{s32|u32} d32, a32, b32, c32",
        "bfe.{s32|u32} d32, a32, b32, c32",
        "and.b32 t32, b32, 31; fns.b32 d32, a32, t32, c32",
        "{prmt.b32|prmt.b32.b4e|shf.l.clamp.b32|shf.r.wrap.b32} d32, a32, b32, c32",
    ];
    identical(&forms, &integer_rows(), &exact());
}

#[test]
fn video() {
    let forms = [
        "{vadd|vsub|vabsdiff}.{s32.u32.s32|u32.s32.s32}.sat{ d32, a32, b32.h1|.min d32, a32, b32, c32}",
        "vmax.s32.s32.u32.sat {d32.b2|d32.h1}, a32, b32.b3, c32",
        "{vshl|vshr}.s32.s32.u32{|.sat}.clamp d32, a32, b32",
        "vset.s32.u32.lt.max d32, a32, b32, c32",
        "vmad.s32.{u32.u32|s32.u32}{|.sat|.sat.shr15} d32, {-a32, b32, c32|a32, b32.h0, -c32}",
        "vmad.u32.u32.u32.po{|.sat}.shr7 d32, a32, b32, c32",
        "{vavrg4|vsub4}.s32.u32.s32{.sat|.add} d32.b310, a32.b7052, b32.b1144, c32",
    ];
    identical(&forms, &integer_rows(), &exact());
}
