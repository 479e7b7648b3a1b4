//! Arithmetic whose every bit PTX defines. A NaN's payload never becomes an integer.

use super::{Feature, Generator};

const INTEGER: &[&str] = &[
    "<add|sub>.<u32|s32> $R, $R, $r;",
    "<add|sub|mul.lo|mul.hi|min|max>.<u32|s32> $R, $r, $r;",
    "<and|or|xor>.b32 $R, $R, $r;",
    "<mad.lo|mad.hi|mad24.lo|sad>.<u32|s32> $R, $R, $r, $r;",
    "<shl.b32|shr.u32|shr.s32> $R, $r, <$k|$k|$R|40>;",
    "and.b32 %t0, $R, <31|63>; <shl.b32|shr.u32|shr.s32> $R, $r, %t0;",
    "<not.b32|neg.s32|abs.s32|popc.b32|clz.b32|brev.b32|bfind.u32|bfind.s32|cnot.b32|mov.b32> $R, $r;",
    "or.b32 %t0, $R, 1; <div|rem>.u32 $R, $r, %t0;",
    "shl.b32 %t0, $R, 2; or.b32 %t0, %t0, 2; <div|rem>.s32 $R, $r, %t0;",
    "<div|rem>.<u32|s32> $R, $R, <1|2|7|16|1000|-3>;",
    "<add|sub>.sat.s32 $R, $R, $r;",
    "bfe.<u32|s32> $R, $R, $k, $k;",
    "bfi.b32 $R, $r, $R, $k, $k;",
    "prmt.b32 $R, $R, $r, $r;",
    "lop3.b32 $R, $R, $R, $r, $b;",
    "shf.<l|r>.<wrap|clamp>.b32 $R, $R, $r, <$k|$R>;",
    "add.cc.u32 $R, $R, $r; addc.cc.u32 $R, $R, $r; addc.u32 $R, $r, 0;",
    "sub.cc.u32 $R, $R, $r; subc.u32 $R, $R, $r;",
    "dp4a.<u32|s32>.<u32|s32> $R, $R, $R, $r;",
    "setp.<eq|ne|lt|le|gt|ge>.<u32|s32> $P, $R, $r;",
    "setp.<lt|ge>.<and|or|xor>.<u32|s32> $P, $R, $r, <|!>$P;",
    "set.<eq|lt|ge>.u32.<u32|s32> $R, $R, $r;",
    "<and|or|xor>.pred $P, $P, $P;",
    "not.pred $P, $P;",
    "selp.b32 $R, $r, $r, $P;",
    "@<|!>$P <add|sub>.u32 $R, $R, $r;",
    "mov.b32 %t0, %r0; mov.b32 %r0, %r1; mov.b32 %r1, %t0;",
    "cvt.<u32|s32>.<u8|s8|u16|s16> $R, $R;",
];

const WIDE: &[&str] = &[
    "<add|sub>.<u64|s64> $D, $D, $d;",
    "<add|sub|mul.lo|mul.hi|min|max>.<u64|s64> $D, $d, $d;",
    "<and|or|xor>.b64 $D, $D, $d;",
    "mad.lo.s64 $D, $D, $d, $d;",
    "mul.wide.<u32|s32> $D, $R, $r;",
    "mad.wide.<u32|s32> $D, $R, $r, $d;",
    "<shl.b64|shr.u64|shr.s64> $D, $d, <$k|32|33|63|64|$R>;",
    "and.b32 %t0, $R, <63|127>; <shl.b64|shr.u64|shr.s64> $D, $D, %t0;",
    "<not.b64|neg.s64|abs.s64|brev.b64|mov.b64> $D, $d;",
    "<popc.b64|clz.b64|bfind.u64|bfind.s64> $R, $D;",
    "shr.s64 %a0, $D, <0|33>; shl.b64 %a0, %a0, 2; or.b64 %a0, %a0, 2; <div|rem>.<u64|s64> $D, $d, %a0;",
    "<div|rem>.<u64|s64> $D, $D, <2|10|4294967296>;",
    "cvt.<u64|s64>.<u32|s32> $D, $R;",
    "cvt.<|sat.><u32|s32>.<u64|s64> $R, $D;",
    "mov.b64 $D, {$R, $R};",
    "mov.b64 {%t0, %t1}, $D; xor.b32 $R, <%t0|%t1>, $r;",
    "bfe.<u64|s64> $D, $D, <$k|40>, $k;",
    "setp.<eq|ne|lt|le|gt|ge>.<u64|s64> $P, $D, $d;",
    "selp.b64 $D, $d, $d, $P;",
    "@<|!>$P add.u64 $D, $D, $d;",
];

const NARROW: &[&str] = &[
    "<add|sub|mul.lo|mul.hi|min|max>.<u16|s16> $H, $H, $h;",
    "<and|or|xor>.b16 $H, $H, $h;",
    "<shl.b16|shr.u16|shr.s16> $H, $H, <$k|$R>;",
    "<not.b16|neg.s16|abs.s16> $H, $H;",
    "<div|rem>.<u16|s16> $H, $H, <3|10|256>;",
    "mul.wide.<u16|s16> $R, $H, $h;",
    "cvt.<|sat.><u16|s16|u8|s8>.<u32|s32> $H, $R;",
    "cvt.<u32|s32>.<u16|s16|u8|s8> $R, $H;",
    "cvt.<u64|s64>.<u16|s16> $D, $H;",
    "mov.b32 $R, {$H, $H};",
    "mov.b32 {%h0, %h1}, $R;",
    "setp.<eq|lt|ge>.<u16|s16> $P, $H, $h;",
    "selp.b16 $H, $h, $h, $P;",
];

/// These leave a result in `%ft`.
const SINGLE_RESULTS: &[&str] = &[
    "<add|sub|mul>.rn.f32 %ft, $f, $f;",
    "<add|sub|mul>.<rn|rn|rz|rm|rp><||.sat>.f32 %ft, $F, $f;",
    "fma.<rn|rn|rm|rz>.f32 %ft, $F, $f, $f;",
    "add.rn.f32 %ft, %f0, %f1; sub.rn.f32 %ft, %ft, %f0; sub.rn.f32 %ft, %ft, $F;",
    "<min|max>.f32 %ft, $F, $f;",
    "<abs|neg>.f32 %ft, $F;",
    "cvt.<rn|rz|rm|rp>.f32.<u32|s32> %ft, $R;",
    "cvt.rn.f32.<u64|s64> %ft, $D;",
    "cvt.<rni|rzi|rmi|rpi>.f32.f32 %ft, $F;",
    "selp.f32 %ft, $f, $f, $P;",
];

/// The same, for what often gives a subnormal.
const TINY_RESULTS: &[&str] = &[
    "div.<rn|rz|rp><|.ftz>.f32 %ft, $f, $F;",
    "<sqrt|rcp>.<rn|rm>.f32 %ft, $F;",
    "<add|mul>.rn.ftz.f32 %ft, $F, $f;",
    "mov.b32 %ft, $R;",
    "mul.rn.f32 %ft, $F, 0f00A00000;",
];

const SINGLE_USES: &[&str] = &[
    "setp.<eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan>.f32 $P, $F, $f;",
    "cvt.<rni|rzi|rmi|rpi>.<u32|s32|u8|s16>.f32 $R, $F;",
    "cvt.rzi.<u64|s64>.f32 $D, $F;",
    "mov.f32 %ft, $F; setp.num.f32 %q0, %ft, %ft; mov.b32 %t0, %ft; selp.b32 $R, %t0, 7, %q0;",
];

const DOUBLE: &[&str] = &[
    "<add|sub|mul>.<rn|rn|rz|rm|rp>.f64 $G, $G, $g;",
    "fma.<rn|rz>.f64 $G, $G, $g, $g;",
    "div.rn.f64 $G, $g, $G;",
    "<sqrt.rn|rcp.rn|abs|neg>.f64 $G, $G;",
    "<min|max>.f64 $G, $G, $g;",
    "cvt.f64.f32 $G, $F;",
    "cvt.<rn|rz>.f64.<s64|u64> $G, $D;",
    "cvt.<rni|rzi|rmi>.<s32|u32>.f64 $R, $G;",
    "cvt.rzi.<s64|u64>.f64 $D, $G;",
    "cvt.<rni|rpi>.f64.f64 $G, $G;",
    "setp.<eq|lt|ge|neu|ltu|nan>.f64 $P, $G, $g;",
    "selp.f64 $G, $g, $g, $P;",
    "mov.b64 $G, $D;",
];

/// These leave an f16 in `%s0`.
const HALF_RESULTS: &[&str] = &[
    "<add|sub|mul>.rn.f16 %s0, $H, $H;",
    "fma.rn.f16 %s0, $H, $H, $H;",
    "<min|max>.f16 %s0, $H, $H;",
    "cvt.<rn|rz>.f16.f32 %s0, $F;",
    "cvt.rn.f16.s32 %s0, $R;",
];

impl Generator {
    pub(super) fn arithmetic(&mut self, feature: Feature) -> String {
        let random = &mut self.random;
        let single = match feature {
            Feature::Single if random.one_in(4) => return random.pick(SINGLE_USES).to_owned(),
            Feature::Single if self.tiny_floats && random.one_in(3) => random.pick(TINY_RESULTS),
            Feature::Single => random.pick(SINGLE_RESULTS),
            Feature::Double if random.one_in(10) => "cvt.<rn|rz>.f32.f64 %ft, $G;",
            Feature::Double => return random.pick(DOUBLE).to_owned(),
            Feature::Half if random.one_in(5) => "cvt.f32.f16 %ft, $H;",
            Feature::Half => {
                let result = random.pick(HALF_RESULTS);
                return format!("{result} setp.num.f16 %q0, %s0, %s0; selp.b16 $H, %s0, 9, %q0;");
            }
            Feature::Wide => return random.pick(WIDE).to_owned(),
            Feature::Narrow => return random.pick(NARROW).to_owned(),
            _ => return random.pick(INTEGER).to_owned(),
        };
        if self.tiny_floats {
            return format!("{single} mov.f32 $F, %ft;");
        }
        // What is below 2^-30 becomes 0, so that a watching shader's result is the one compared.
        format!(
            "{single} setp.lt.f32 %q0, %ft, 0f30800000; setp.gt.and.f32 %q0, %ft, 0fB0800000, %q0;
             selp.f32 $F, 0f00000000, %ft, %q0;"
        )
    }
}
