//! The forms of instructions that only read and write registers.

use super::Slot::*;
use super::{B32, B64, Form, Of, PRED, Slot, T0, T1, U32, form};
use crate::Opcode::*;

const UNARY: &[Slot] = &[Out(T0), In(T0)];
const BINARY: &[Slot] = &[Out(T0), In(T0), In(T0)];
const TERNARY: &[Slot] = &[Out(T0), In(T0), In(T0), In(T0)];
const PAIRS: &[Slot] = &[Out(B64), In(B64), In(B64)];
const COUNT: &[Slot] = &[Out(U32), In(T0)];
const SHIFT: &[Slot] = &[Out(T0), In(T0), In(U32)];
const DOT: &[Slot] = &[Out(B32), In(T0), In(T1), In(B32)];

#[rustfmt::skip]
pub(super) const INTEGER: &[Form] = &[
    form(Add, "add", "", "INT|u16x2|s16x2", BINARY),
    form(Add, "add", "sat", "s32", BINARY),
    form(Add, "add", "cc", "INT32|INT64", BINARY),
    form(Addc, "addc", "cc?", "INT32|INT64", BINARY),
    form(Sub, "sub", "", "INT", BINARY),
    form(Sub, "sub", "sat", "s32", BINARY),
    form(Sub, "sub", "cc", "INT32|INT64", BINARY),
    form(Subc, "subc", "cc?", "INT32|INT64", BINARY),
    form(Mul, "mul", "lo|hi", "INT", BINARY),
    form(Mul, "mul", "wide", "u16|s16|INT32", &[Out(Of::Double), In(T0), In(T0)]),
    form(Mad, "mad", "lo|hi", "INT", TERNARY),
    form(Mad, "mad", "wide", "u16|s16|INT32", &[Out(Of::Double), In(T0), In(T0), In(Of::Double)]),
    form(Mad, "mad", "hi sat", "s32", TERNARY),
    form(Mad, "mad", "lo|hi cc", "INT32|INT64", TERNARY),
    form(Madc, "madc", "lo|hi cc?", "INT32|INT64", TERNARY),
    form(Mul24, "mul24", "lo|hi", "INT32", BINARY),
    form(Mad24, "mad24", "lo|hi", "INT32", TERNARY),
    form(Mad24, "mad24", "hi sat", "s32", TERNARY),
    form(Div, "div", "", "INT", BINARY),
    form(Rem, "rem", "", "INT", BINARY),
    form(Abs, "abs", "", "SIGNED", UNARY),
    form(Neg, "neg", "", "SIGNED", UNARY),
    form(Min, "min", "", "INT|u16x2", BINARY),
    form(Min, "min", "relu?", "s32|s16x2", BINARY),
    form(Max, "max", "", "INT|u16x2", BINARY),
    form(Max, "max", "relu?", "s32|s16x2", BINARY),
    form(Sad, "sad", "", "INT", TERNARY),
    form(Dp4a, "dp4a", "", "INT32 INT32", DOT),
    form(Dp2a, "dp2a", "lo|hi", "INT32 INT32", DOT),
];

#[rustfmt::skip]
pub(super) const FLOAT: &[Form] = &[
    form(Add, "add", "ROUND? ftz? sat?", "f32|vf32", BINARY),
    form(Add, "add", "ROUND? ftz? f32x2", "", PAIRS),
    form(Add, "add", "ROUND?", "f64", BINARY),
    form(Add, "add", "rn? ftz? sat?", "HALF", BINARY),
    form(Add, "add", "rn?", "BFLOAT", BINARY),
    form(Sub, "sub", "ROUND? ftz? sat?", "f32|vf32", BINARY),
    form(Sub, "sub", "ROUND? ftz? f32x2", "", PAIRS),
    form(Sub, "sub", "ROUND?", "f64", BINARY),
    form(Sub, "sub", "rn? ftz? sat?", "HALF", BINARY),
    form(Sub, "sub", "rn?", "BFLOAT", BINARY),
    form(Mul, "mul", "ROUND? ftz? sat?", "f32|vf32", BINARY),
    form(Mul, "mul", "ROUND? ftz? f32x2", "", PAIRS),
    form(Mul, "mul", "ROUND?", "f64", BINARY),
    form(Mul, "mul", "rn? ftz? sat?", "HALF", BINARY),
    form(Mul, "mul", "rn?", "BFLOAT", BINARY),
    form(Fma, "fma", "ROUND ftz? sat?", "f32|vf32", TERNARY),
    form(Fma, "fma", "ROUND ftz? f32x2", "", &[Out(B64), In(B64), In(B64), In(B64)]),
    form(Fma, "fma", "ROUND", "f64", TERNARY),
    form(Fma, "fma", "rn ftz? sat|relu?", "HALF", TERNARY),
    form(Fma, "fma", "rn relu?", "BFLOAT", TERNARY),
    form(Fmam, "fmam", "ROUND? ftz? sat?", "vf32", TERNARY),
    form(Mad, "mad", "ROUND? ftz? sat?", "f32|vf32", TERNARY),
    form(Mad, "mad", "ROUND?", "f64", TERNARY),
    form(Div, "div", "ROUND|approx|full? ftz?", "f32|vf32", BINARY),
    form(Div, "div", "ROUND?", "f64", BINARY),
    form(Abs, "abs", "ftz?", "f32|HALF", UNARY),
    form(Abs, "abs", "", "f64|BFLOAT", UNARY),
    form(Neg, "neg", "ftz?", "f32|HALF", UNARY),
    form(Neg, "neg", "", "f64|BFLOAT", UNARY),
    form(Min, "min", "ftz? NaN?", "f32", &[Out(T0), In(T0), In(T0), Optional(&In(T0))]),
    form(Min, "min", "ftz? NaN? abs", "f32", TERNARY),
    form(Min, "min", "ftz? NaN?", "HALF", BINARY),
    form(Min, "min", "ftz? NaN? xorsign abs", "f32|HALF", BINARY),
    form(Min, "min", "NaN?", "BFLOAT", BINARY),
    form(Min, "min", "NaN? xorsign abs", "BFLOAT", BINARY),
    form(Min, "min", "", "f64", BINARY),
    form(Max, "max", "ftz? NaN?", "f32", &[Out(T0), In(T0), In(T0), Optional(&In(T0))]),
    form(Max, "max", "ftz? NaN? abs", "f32", TERNARY),
    form(Max, "max", "ftz? NaN?", "HALF", BINARY),
    form(Max, "max", "ftz? NaN? xorsign abs", "f32|HALF", BINARY),
    form(Max, "max", "NaN?", "BFLOAT", BINARY),
    form(Max, "max", "NaN? xorsign abs", "BFLOAT", BINARY),
    form(Max, "max", "", "f64", BINARY),
    form(Copysign, "copysign", "", "f32|f64", BINARY),
    form(Rcp, "rcp", "ROUND|approx? ftz?", "f32", UNARY),
    form(Rcp, "rcp", "ROUND?", "f64", UNARY),
    form(Rcp, "rcp", "approx ftz", "f64", UNARY),
    form(Sqrt, "sqrt", "ROUND|approx? ftz?", "f32", UNARY),
    form(Sqrt, "sqrt", "ROUND?", "f64", UNARY),
    form(Rsqrt, "rsqrt", "approx? ftz?", "f32|f64", UNARY),
    form(Sin, "sin", "approx? ftz?", "f32", UNARY),
    form(Cos, "cos", "approx? ftz?", "f32", UNARY),
    form(Lg2, "lg2", "approx? ftz?", "f32", UNARY),
    form(Ex2, "ex2", "approx? ftz?", "f32|vf32", UNARY),
    form(Ex2, "ex2", "approx", "HALF", UNARY),
    form(Ex2, "ex2", "approx ftz", "BFLOAT", UNARY),
    form(Tanh, "tanh", "approx", "f32|HALF|BFLOAT", UNARY),
];

#[rustfmt::skip]
pub(super) const BITS: &[Form] = &[
    form(And, "and", "", "BITS|pred", BINARY),
    form(Or, "or", "", "BITS|pred", BINARY),
    form(Xor, "xor", "", "BITS|pred", BINARY),
    form(Not, "not", "", "BITS|pred", UNARY),
    form(Cnot, "cnot", "", "BITS", UNARY),
    form(Lop3, "lop3", "", "b32", &[Out(T0), In(T0), In(T0), In(T0), Constant(Of::Fixed(crate::Type::U8))]),
    form(Shl, "shl", "", "BITS", SHIFT),
    form(Shr, "shr", "", "BITS|INT", SHIFT),
    form(Shf, "shf", "l|r clamp|wrap", "b32", TERNARY),
    form(Popc, "popc", "", "b32|b64", COUNT),
    form(Clz, "clz", "", "b32|b64", COUNT),
    form(Bfind, "bfind", "shiftamt?", "INT32|INT64", COUNT),
    form(Fns, "fns", "", "b32", TERNARY),
    form(Brev, "brev", "", "b32|b64", UNARY),
    form(Bfe, "bfe", "", "INT32|INT64", &[Out(T0), In(T0), In(U32), In(U32)]),
    form(Bfi, "bfi", "", "b32|b64", &[Out(T0), In(T0), In(T0), In(U32), In(U32)]),
    form(Bmsk, "bmsk", "clamp|wrap", "b32", BINARY),
    form(Szext, "szext", "clamp|wrap", "INT32", SHIFT),
    form(Prmt, "prmt", "f4e|b4e|rc8|ecl|ecr|rc16?", "b32", TERNARY),
];

const SETP: &[Slot] = &[OutWithFlag(PRED), In(T0), In(T0)];
const SETP_PACKED: &[Slot] = &[OutAndFlag(PRED), In(T0), In(T0)];
const SET: &[Slot] = &[Out(T0), In(T1), In(T1)];

/// A form with `LOGIC?` takes one more operand, a condition, when it has that modifier.
#[rustfmt::skip]
pub(super) const COMPARISON: &[Form] = &[
    form(Setp, "setp", "ORDER|UNSIGNED LOGIC?", "INT", SETP),
    form(Setp, "setp", "eq|ne LOGIC?", "BITS", SETP),
    form(Setp, "setp", "ORDER|UNORDERED LOGIC? ftz?", "f32|vf32|f16", SETP),
    form(Setp, "setp", "ORDER|UNORDERED LOGIC?", "f64|bf16", SETP),
    form(Setp, "setp", "ORDER|UNORDERED LOGIC? ftz?", "f16x2", SETP_PACKED),
    form(Setp, "setp", "ORDER|UNORDERED LOGIC?", "bf16x2", SETP_PACKED),
    form(Set, "set", "ORDER|UNSIGNED LOGIC? ftz?", "INT32|f32|f16|bf16 INT", SET),
    form(Set, "set", "eq|ne LOGIC? ftz?", "INT32|f32|f16|bf16 BITS", SET),
    form(Set, "set", "ORDER|UNORDERED LOGIC? ftz?", "INT32|f32|f16|bf16 f32|f64", SET),
    form(Set, "set", "ORDER|UNORDERED LOGIC? ftz?", "u16|s16|INT32|f16|bf16 f16|bf16", SET),
    form(Set, "set", "ORDER|UNORDERED LOGIC? ftz?", "INT32|f16x2 f16x2", SET),
    form(Set, "set", "ORDER|UNORDERED LOGIC?", "INT32|bf16x2 bf16x2", SET),
    form(Selp, "selp", "", "BITS|INT|f32|vf32|f64", &[Out(T0), In(T0), In(T0), Condition]),
    form(Slct, "slct", "ftz?", "BITS|INT|f32|f64 s32|f32", &[Out(T0), In(T0), In(T0), In(T1)]),
    form(Testp, "testp", "finite|infinite|number|notanumber|normal|subnormal", "f32|f64", &[Out(PRED), In(T0)]),
];

const CONVERT: &[Slot] = &[OutData(T0), InData(T1)];
const CONVERT_TWO: &[Slot] = &[Out(T0), In(T1), In(T1)];

#[rustfmt::skip]
pub(super) const CONVERSION: &[Form] = &[
    form(Mov, "mov", "", "INT|f32|f64|pred", UNARY),
    form(Mov, "mov", "", "BITS", &[OutParts, InParts]),
    form(Mov, "mov", "v2|v4", "BITS|INT|f32|f64", &[OutData(T0), InData(T0)]),
    form(Cvt, "cvt", "sat?", "BYTE|INT BYTE|INT", CONVERT),
    form(Cvt, "cvt", "WHOLE ftz? sat?", "BYTE|INT f16|bf16|f32|f64", CONVERT),
    form(Cvt, "cvt", "ROUND ftz? sat?", "f16|bf16|f32|f64 BYTE|INT", CONVERT),
    form(Cvt, "cvt", "WHOLE? ftz? sat?", "f32 f32", CONVERT),
    form(Cvt, "cvt", "WHOLE ftz? sat?", "vf32 vf32", CONVERT),
    form(Cvt, "cvt", "WHOLE? sat?", "f64 f64", CONVERT),
    form(Cvt, "cvt", "WHOLE? sat?", "f16 f16", CONVERT),
    form(Cvt, "cvt", "WHOLE?", "bf16 bf16", CONVERT),
    form(Cvt, "cvt", "ftz? sat?", "f64 f32", CONVERT),
    form(Cvt, "cvt", "ROUND? ftz? sat?", "f32|f64 f16|bf16", CONVERT),
    form(Cvt, "cvt", "ROUND ftz? sat?", "f32 f64", CONVERT),
    form(Cvt, "cvt", "ROUND ftz? sat?", "f16|bf16 f32|f64", CONVERT),
    form(Cvt, "cvt", "ROUND? sat?", "f16 bf16", CONVERT),
    form(Cvt, "cvt", "ROUND?", "bf16 f16", CONVERT),
    form(Cvt, "cvt", "rn|rz relu? satfinite?", "f16|bf16|tf32 f32", CONVERT),
    form(Cvt, "cvt", "rna satfinite?", "tf32 f32", CONVERT),
    form(Cvt, "cvt", "rn|rz relu? satfinite?", "f16x2|bf16x2 f32", CONVERT_TWO),
    form(Cvt, "cvt", "rn satfinite relu?", "e4m3x2|e5m2x2 f32", CONVERT_TWO),
    form(Cvt, "cvt", "rn satfinite relu?", "e4m3x2|e5m2x2 f16x2", CONVERT),
    form(Cvt, "cvt", "rn relu?", "f16x2 e4m3x2|e5m2x2", CONVERT),
    form(CvtPack, "cvt.pack", "sat", "u16|s16 s32", &[Out(B32), In(T1), In(T1)]),
    form(CvtPack, "cvt.pack", "sat", "u2|s2|u4|s4|BYTE s32 b32", &[Out(B32), In(T1), In(T1), In(B32)]),
];

const SCALAR: &[Slot] = &[OutVideo(1), InVideo(1), InVideo(1), Optional(&In(B32))];
const HALVES: &[Slot] = &[OutVideo(2), InVideo(2), InVideo(2), In(B32)];
const BYTES: &[Slot] = &[OutVideo(4), InVideo(4), InVideo(4), In(B32)];
const THREE: &str = "INT32 INT32 INT32";

#[rustfmt::skip]
pub(super) const VIDEO: &[Form] = &[
    form(Vadd, "vadd", "sat? add|min|max?", THREE, SCALAR),
    form(Vsub, "vsub", "sat? add|min|max?", THREE, SCALAR),
    form(Vabsdiff, "vabsdiff", "sat? add|min|max?", THREE, SCALAR),
    form(Vmin, "vmin", "sat? add|min|max?", THREE, SCALAR),
    form(Vmax, "vmax", "sat? add|min|max?", THREE, SCALAR),
    form(Vshl, "vshl", "sat? clamp|wrap add|min|max?", "INT32 INT32 u32", SCALAR),
    form(Vshr, "vshr", "sat? clamp|wrap add|min|max?", "INT32 INT32 u32", SCALAR),
    form(Vmad, "vmad", "po? sat? shr7|shr15?", THREE, &[Out(B32), InVideo(1), InVideo(1), InVideo(1)]),
    form(Vset, "vset", "ORDER add|min|max?", "INT32 INT32", SCALAR),
    form(Vadd2, "vadd2", "sat|add?", THREE, HALVES),
    form(Vsub2, "vsub2", "sat|add?", THREE, HALVES),
    form(Vavrg2, "vavrg2", "sat|add?", THREE, HALVES),
    form(Vabsdiff2, "vabsdiff2", "sat|add?", THREE, HALVES),
    form(Vmin2, "vmin2", "sat|add?", THREE, HALVES),
    form(Vmax2, "vmax2", "sat|add?", THREE, HALVES),
    form(Vset2, "vset2", "ORDER add?", "INT32 INT32", HALVES),
    form(Vadd4, "vadd4", "sat|add?", THREE, BYTES),
    form(Vsub4, "vsub4", "sat|add?", THREE, BYTES),
    form(Vavrg4, "vavrg4", "sat|add?", THREE, BYTES),
    form(Vabsdiff4, "vabsdiff4", "sat|add?", THREE, BYTES),
    form(Vmin4, "vmin4", "sat|add?", THREE, BYTES),
    form(Vmax4, "vmax4", "sat|add?", THREE, BYTES),
    form(Vset4, "vset4", "ORDER add?", "INT32 INT32", BYTES),
];
