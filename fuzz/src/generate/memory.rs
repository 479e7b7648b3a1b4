//! Accesses that cannot race: reads of the input, a thread's own bytes, and atomics that commute.

use super::{Feature, Generator};

/// For each size of access: a load and a store of `[@]` in the space `~`.
#[rustfmt::skip]
const ACCESSES: [(u32, &str, &str); 8] = [
    (1, "ld~.<u8|s8> $R, [@];", "st~.u8 [@], $r;"),
    (2, "ld~.<u16|s16> $R, [@];", "st~.u16 [@], $R;"),
    (4, "ld~.u32 $R, [@];", "st~.u32 [@], $r;"),
    (4, "ld~.<u32|s32> $R, [@];", "@<|!>$P st~.u32 [@], $R;"),
    (4, "ld~.v2.u16 {%h0, %h1}, [@];", "st~.v4.u8 [@], {$H, $H, $H, $H};"),
    (8, "ld~.u64 $D, [@];", "st~.u64 [@], $d;"),
    (8, "ld~.v2.u32 {%r1, %r2}, [@];", "st~.v2.u32 [@], {$R, $R};"),
    (16, "ld~.v4.u32 {%r0, %t1, %r2, %r3}, [@];", "st~.v4.u32 [@], {$R, $R, $R, $R};"),
];

/// Ways to add the small offset in `%t0` to the address `@`, into `%a0`.
const INDEXINGS: &[&str] = &[
    "cvt.<u64|s64>.<u32|s32> %a0, %t0; add.u64 %a0, @, %a0;",
    "mad.wide.<u32|s32> %a0, %t0, 1, @;",
    "neg.s32 %t0, %t0; cvt.s64.s32 %a0, %t0; sub.s64 %a0, @, %a0;",
    "sub.s32 %t0, %t0, 4096; mul.wide.s32 %a0, %t0, 1; add.s64 %a0, %a0, @; add.s64 %a0, %a0, 4096;",
    "cvt.u64.u32 %a0, %t0; mov.b64 %a1, $D; add.u64 %a0, %a0, %a1; add.u64 %a0, @, %a0; sub.u64 %a0, %a0, %a1;",
];

pub const BYTES: &[&str] = &[
    "st.global.u8 [%byte_global+<0|1|2>], $r;",
    "ld.global.<u8|s8> $R, [%byte_global+<0|1|2>];",
    "st.shared.u8 [%byte_shared+<0|1|2>], $r;",
    "ld.shared.<u8|s8> $R, [%byte_shared+<0|1|2>];",
];

/// Each common word meets one operation only, and its old value goes unread.
pub const ATOMICS: &[&str] = &[
    "and.b32 %t0, $R, 12; mad.wide.u32 %a0, %t0, 1, %totals; <red.add.u32|atom.global.add.u32 %t1,> [%a0], $r;",
    "red.global.<max.u32 [%totals+16]|min.s32 [%totals+20]|max.s32 [%totals+24]>, $R;",
    "red.global.<or.b32 [%totals+28]|xor.b32 [%totals+32]>, $R;",
    "atom.global.inc.u32 %t0, [%totals+36], 100;",
    "and.b32 %t0, $R, 1; cvt.rn.f32.u32 %ft, %t0; red.global.add.f32 [%totals+40], %ft;",
    "red.shared.<add.u32 [sums]|min.s32 [sums+4]|max.u32 [sums+8]|xor.b32 [sums+12]>, $R;",
    "atom.global.<add.u32|exch.b32|min.s32|and.b32|inc.u32|dec.u32> $R, [%in_global+<0|4|12>], $r;",
    "atom.shared.<add.u32|exch.b32|max.u32|or.b32> $R, [%in_shared+<0|8>], $r;",
    "ld.global.u32 %t0, [%in_global+4]; atom.global.cas.b32 $R, [%in_global+4], <%t0|$r>, $r;",
    "mov.b32 %t2, $R; mov.b32 %t0, 0; {AGAIN: add.u32 %t1, %t0, %t2; mov.b32 %t3, %t0;
     setp.lt.u32 %q1, %index, 8; @%q1 atom.global.cas.b32 %t0, [%totals+44], %t3, %t1;
     setp.ne.u32 %q0, %t0, %t3; @%q0 bra AGAIN; }",
];

pub const WIDE_ATOMICS: &[&str] = &[
    "red.global.<add.u64 [%totals+64]|xor.b64 [%totals+72]|or.b64 [%totals+80]>, $D;",
    "red.global.<max.u64 [%totals+88]|min.s64 [%totals+96]>, $D;",
    "red.shared.<add.u64 [sums+16]|max.s64 [sums+24]>, $D;",
    "atom.global.<add.u64|exch.b64|max.s64> $D, [%in_global+<0|8>], $d;",
    "membar.<cta|gl>;",
];

impl Generator {
    pub(super) fn read_input(&mut self) -> String {
        let (size, load, _) = self.random.pick(&ACCESSES);
        let address = self.random.pick(INDEXINGS).replace('@', "%input");
        let load = load.replace('~', "<.global|.global.nc|>").replace("[@]", "[%a0]");
        format!("and.b32 %t0, $R, {}; {address} {load}", 4096 - size)
    }

    pub(super) fn own_memory(&mut self, feature: Feature) -> String {
        match feature {
            Feature::Shared => self.slice_access("%in_shared", ".shared"),
            Feature::Local => self.slice_access("%in_local", ".local"),
            _ => self.slice_access("%in_global", ".global"),
        }
    }

    /// `%pointer` is always the generic address of one of the thread's slices.
    pub(super) fn pointers(&mut self) -> String {
        let target = self.random.pick(&[
            "cvta.global.u64 %a2, %in_global;",
            "cvt.u64.u32 %a2, %in_shared; cvta.shared.u64 %a2, %a2;",
            "cvta.local.u64 %a2, %in_local;",
        ]);
        let change = match self.random.below(6) {
            0 => format!("{target} mov.u64 %pointer, %a2;"),
            1 | 2 => format!("{target} selp.b64 %pointer, %a2, %pointer, $P;"),
            3 => format!(
                "{target} st.local.u64 [%stash], %a2; st.local.u64 [%stash+8], %pointer; and.b32 %t0, $R, 8;
                 mad.wide.u32 %a0, %t0, 1, %stash; ld.local.u64 %pointer, [%a0];"
            ),
            4 => format!("{target} <setp.eq.u64 $P, %pointer, %a2|isspacep.shared $P, %pointer>;"),
            _ => String::new(),
        };
        change + &self.slice_access("%pointer", "")
    }

    fn slice_access(&mut self, base: &str, space: &str) -> String {
        let (size, load, store) = self.random.pick(&ACCESSES);
        let access = self.random.pick(&[load, store]).replace('~', space);
        let offset = format!("and.b32 %t0, $R, {};", 16 - size);
        let (before, address) = if self.random.one_in(2) {
            (String::new(), format!("{base}+{}", self.random.below(16 / size) * size))
        } else if space == ".shared" {
            (format!("{offset} add.u32 %t0, %t0, {base};"), "%t0".to_owned())
        } else {
            (offset + &self.random.pick(INDEXINGS).replace('@', base), "%a0".to_owned())
        };
        before + &access.replace("[@]", &format!("[{address}]"))
    }
}
