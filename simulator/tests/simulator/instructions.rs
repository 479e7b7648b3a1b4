//! Forms of instructions that no recorded case has, against values worked out from the PTX manual.

use ptxplay_ptx::Precision;

use crate::support::Kernel;

/// `%r0` after each body, with `%r1`, `%r2` and `%r3` set first, at a `.vf32` precision of 5 + 3 bits.
fn check(cases: &[(&str, [u32; 3], u32)]) {
    for &(body, [a, b, c], want) in cases {
        let text = format!(
            "mov.b32 %r1, {a}; mov.b32 %r2, {b}; mov.b32 %r3, {c}; {body} st.global.u32 [%out], %r0;"
        );
        let mut kernel = Kernel::new(1, 1, &text);
        kernel.launch.vf32 = Precision { exponent_bits: 5, fraction_bits: 3 };
        let got = kernel.run().unwrap()[0];
        assert_eq!(got, want, "{body} gave {got:#x}");
    }
}

#[test]
fn video_instructions_select_saturate_and_merge() {
    check(&[
        (
            "vadd.u32.u32.u32.sat %r0.b1, %r1.b3, %r2.h0, %r3;",
            [0xf000_0000, 0x20, 0x1122_3344],
            0x1122_ff44,
        ),
        ("vsub.s32.s32.s32.sat %r0.h1, %r1, %r2, %r3;", [0, 40_000, 0x1234], 0x8000_1234),
        ("vmax.s32.s32.s32.min %r0, %r1.b0, %r2, %r3;", [0xff, -5i32 as u32, 7], u32::MAX),
        ("vset.s32.u32.lt.add %r0, %r1, %r2, %r3;", [u32::MAX, 0, 10], 11),
        ("vmad.s32.s32.s32.shr7 %r0, -%r1, %r2, %r3;", [100, 100, 16], -78i32 as u32),
        ("vmad.u32.u32.u32.po.sat %r0, %r1, %r2, %r3;", [1 << 16, 1 << 16, 0], u32::MAX),
        (
            "vadd4.u32.u32.u32 %r0.b20, %r1.b0123, %r2.b4444, %r3;",
            [0x0102_0304, 0x10, 0xaabb_ccdd],
            0xaa13_cc11,
        ),
    ]);
}

#[test]
fn vf32_cuts_operands_and_rounds_results() {
    let bits = |values: [f32; 3]| values.map(f32::to_bits);
    check(&[
        ("add.vf32 %r0, %r1, %r2;", bits([1.24, 0.0625, 0.0]), 1.25f32.to_bits()),
        ("add.rz.vf32 %r0, %r1, %r2;", bits([1.24, 0.0625, 0.0]), 1.125f32.to_bits()),
        ("mul.vf32 %r0, %r1, %r2;", bits([512.0, 512.0, 0.0]), f32::INFINITY.to_bits()),
        (
            "mul.vf32 %r0, %r1, %r2;",
            bits([1.25 / 256.0, 1.0 / 256.0, 0.0]),
            (1f32 / 65536.0).to_bits(),
        ),
        ("fmam.vf32 %r0, %r1, %r2, %r3;", bits([1.125, 1.125, 0.001]), (1.25f32 + 0.001).to_bits()),
        ("setp.eq.vf32 %p, %r1, %r2; selp.b32 %r0, 1, 0, %p;", bits([1.0, 1.1, 0.0]), 1),
        ("cvt.rzi.vf32.vf32 %r0, %r1;", bits([37.9, 0.0, 0.0]), 36f32.to_bits()),
    ]);
}

#[test]
fn a_partial_copy_fills_the_rest_with_zeros() {
    let copy = |length: &str| {
        format!(
            "st.global.u32 [%out+16], %r1; st.shared.u32 [tile], %r2; setp.ne.u32 %p, %r3, 0;
             cp.async.ca.shared.global [tile], [%out+16], 4, {length}; cp.async.wait_all; ld.shared.u32 %r0, [tile];"
        )
    };
    check(&[
        (&copy("%r3"), [0x1122_3344, u32::MAX, 3], 0x22_3344),
        (&copy("%p"), [0x1122_3344, u32::MAX, 0], 0x1122_3344),
        (&copy("%p"), [0x1122_3344, u32::MAX, 1], 0),
    ]);
}
