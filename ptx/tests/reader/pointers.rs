//! Which parameters are pointers.

use ptxplay_ptx::flow::ArgumentKind::{self, Pointer, Scalar, Texture};
use ptxplay_ptx::flow::Flow;

fn kinds(items: &str) -> Vec<(usize, u64, ArgumentKind)> {
    let text = format!(".version 8.0\n.target sm_50\n.address_size 64\n{items}");
    let module = &ptxplay_ptx::parse(&text).unwrap()[0];
    let kernel = module.kernels().next().unwrap();
    let fields = Flow::of(module, kernel).argument_fields(module, kernel);
    fields.iter().map(|field| (field.parameter, field.offset, field.kind)).collect()
}

#[test]
fn use_tells_a_base_from_an_index_and_a_texture() {
    let kernel = ".entry k(.param .u64 a, .param .u64 b, .param .u64 c) {
        .reg .b64 i, p, t; .reg .f32 x<4>;
        ld.param.u64 i, [a]; ld.param.u64 p, [b]; ld.param.u64 t, [c];
        tex.1d.v4.f32.s32 {x0, x1, x2, x3}, [t, {0}];
        shl.b64 i, i, 2; add.u64 p, i, p; st.f32 [p], x0; }";
    assert_eq!(kinds(kernel), [(0, 0, Scalar), (1, 0, Pointer), (2, 0, Texture)]);
}

#[test]
fn a_mangled_name_tells_of_a_pointer_that_is_never_used() {
    let kernel = ".entry _Z1kPfy(.param .u64 a, .param .u64 b) { ret; }";
    assert_eq!(kinds(kernel), [(0, 0, Pointer), (1, 0, Scalar)]);
}

#[test]
fn a_field_is_followed_through_the_registers_of_calls() {
    let items = ".func (.reg .u64 r) next(.reg .u64 q) { add.u64 r, q, 4; ret; }
    .entry k(.param .align 8 .b8 s[16]) {
        .reg .b64 p; .reg .b32 n;
        ld.param.u32 n, [s]; ld.param.u64 p, [s+8];
        call (p), next, (p); st.u32 [p], n; }";
    assert_eq!(kinds(items), [(0, 0, Scalar), (0, 8, Pointer)]);
}
