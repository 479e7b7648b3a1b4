//! Each pass on a few lines of PTX. The snapshot has the IR before and after the pass.

use std::cell::RefCell;

use crate::{LaunchFacts, Math, Options, Target, translate};

struct Change {
    pass: String,
    before: String,
    after: String,
}

thread_local! {
    static CHANGES: RefCell<Vec<Change>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn record(pass: &str, before: String, after: String) {
    if before != after {
        CHANGES.with_borrow_mut(|all| all.push(Change { pass: pass.to_owned(), before, after }));
    }
}

/// A kernel in which `%at` is a buffer and `%n` a number, with 64 threads and no checks.
struct Case {
    body: &'static str,
    target: Target,
    options: Options,
}

impl Case {
    fn new(body: &'static str) -> Self {
        let options = Options { checked: false, ..Options::default() };
        Self { body, target: Target::default(), options }
    }

    /// The PTX, and the first change that `pass` makes.
    fn through(self, pass: &str) -> String {
        let text = format!(
            ".version 8.0\n.target sm_80\n.address_size 64
            .entry k(.param .u64 data, .param .u32 n) {{
                .reg .b32 %n, %r<4>; .reg .f32 %f<4>; .reg .b64 %at, %d<4>; .reg .pred %p;
                ld.param.u64 %at, [data]; ld.param.u32 %n, [n];
                {}
            }}",
            self.body
        );
        let module = &ptxplay_ptx::parse(&text).unwrap()[0];
        let kernel = module.kernels().next().unwrap();
        let facts = LaunchFacts::assumed(module, kernel, [64, 1, 1]).unwrap();
        CHANGES.take();
        translate(module, kernel, &facts, &self.target, &self.options).unwrap();
        let change = CHANGES.take().into_iter().find(|change| change.pass == pass);
        let Change { before, after, .. } = change.expect("the pass changes something");
        let ptx: Vec<_> = self.body.lines().map(str::trim).collect();
        format!("{}\n\n== before {pass}\n{before}\n== after {pass}\n{after}", ptx.join("\n"))
    }
}

macro_rules! passes {
    ($($name:ident: $pass:literal, $case:expr;)*) => {$(
        #[test]
        fn $name() {
            let text = $case.through($pass);
            insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(stringify!($name), text);
            });
        }
    )*};
}

const BARRIER: &str = "st.global.u32 [%at], %n;
    bar.sync 0;
    ld.global.u32 %r0, [%at+4];
    st.global.u32 [%at+8], %r0;";

passes! {
    registers_become_values_and_phis: "promote", Case::new(
        "mov.u32 %r0, 1;
        setp.eq.u32 %p, %n, 0;
        @%p bra L;
        ld.global.u32 %r0, [%at+4];
        L: st.global.u32 [%at], %r0;");
    equal_sums_are_shared_and_unused_ones_dropped: "simplify", Case::new(
        "add.u32 %r0, %n, 1;
        add.u32 %r1, %n, 1;
        mul.lo.u32 %r2, %n, 7;
        st.global.u32 [%at], %r0;
        st.global.u32 [%at+4], %r1;");
    local_memory_at_a_fixed_offset_becomes_a_variable: "promote_slots", Case::new(
        ".local .align 4 .b8 stack[8];
        st.local.u32 [stack+4], %n;
        ld.local.u32 %r0, [stack+4];
        st.global.u32 [%at], %r0;");
    the_range_of_a_thread_index_removes_a_mask: "narrow", Case::new(
        "mov.u32 %r0, %tid.x;
        and.b32 %r0, %r0, 255;
        div.s32 %r0, %r0, 3;
        st.global.u32 [%at], %r0;");
    a_polling_loop_yields: "order_memory", Case::new(
        "L: ld.volatile.global.u32 %r0, [%at];
        setp.eq.u32 %p, %r0, 0;
        @%p bra L;
        st.volatile.global.u32 [%at+4], %r0;");
    a_wide_atomic_sum_becomes_two_narrow_ones: "replace_wide_atomics", Case::new(
        "cvt.u64.u32 %d0, %n;
        red.global.add.u64 [%at], %d0;");
    an_access_gets_its_buffer_and_its_check: "resolve_accesses", Case {
        options: Options::default(),
        ..Case::new("st.global.u32 [%at+8], %n;")
    };
    wide_integers_become_words: "split_wide", Case::new(
        "ld.global.u64 %d0, [%at];
        xor.b64 %d0, %d0, 0x100000002;
        st.global.u64 [%at], %d0;");
    neighbouring_bytes_are_read_as_words: "read_bytes", Case::new(
        "cvt.u64.u32 %d0, %n;
        add.u64 %d0, %at, %d0;
        ld.global.u8 %r0, [%d0];
        ld.global.u8 %r1, [%d0+1];
        ld.global.u8 %r2, [%d0+2];
        mad.lo.u32 %r0, %r0, %r1, %r2;
        .global .u32 result;
        st.global.u32 [result], %r0;");
    a_lone_sum_is_made_with_care: "keep_subnormals", Case::new(
        "ld.global.v2.f32 {%f0, %f1}, [%at];
        add.f32 %f0, %f0, %f1;
        fma.rn.f32 %f0, %f0, 0.25, 1.0;
        st.global.f32 [%at], %f0;");
    a_factor_is_watched_on_its_way_into_shared_memory: "keep_subnormals", {
        let mut case = Case::new(
            ".shared .f32 tile[64];
            ld.global.f32 %f0, [%at];
            st.shared.f32 [tile], %f0;
            mov.u32 %r0, tile;
            mov.f32 %f2, 0.0;
            L: ld.shared.f32 %f1, [%r0];
            fma.rn.f32 %f2, %f1, %f1, %f2;
            add.u32 %r0, %r0, 4;
            setp.lt.u32 %p, %r0, %n;
            @%p bra L;
            st.global.f32 [%at], %f2;");
        (case.options.may_rerun, case.target.floats.fused_fma) = (true, true);
        case
    };
    a_stretch_is_done_again_with_care_if_a_number_was_tiny: "keep_subnormals", {
        let mut case = Case::new(
            "ld.global.v2.f32 {%f0, %f1}, [%at];
            fma.rn.f32 %f2, %f0, %f0, %f1;
            fma.rn.f32 %f2, %f1, %f1, %f2;
            st.global.f32 [%at], %f2;");
        case.target.floats.fused_fma = true;
        case
    };
    a_computed_nan_is_settled_before_it_is_stored: "settle_nans", {
        let mut case = Case::new(
            "ld.global.f32 %f0, [%at];
            add.f32 %f0, %f0, 1.0;
            st.global.f32 [%at], %f0;");
        case.target.floats.other_nans = true;
        case
    };
    a_float_is_compared_by_its_bits_where_nan_is_not_trusted: "compare_bits", Case::new(
        "ld.global.f32 %f0, [%at];
        setp.gt.f32 %p, %f0, 2.0;
        @%p st.global.u32 [%at+4], %n;");
    a_barrier_that_all_reach_is_the_workgroups: "syncs_to_barriers", Case::new(BARRIER);
    a_barrier_becomes_a_state_of_the_machine: "syncs_to_machine", {
        let mut case = Case::new(BARRIER);
        case.options.force.state_machine = true;
        case
    };
    a_buffer_of_floats_loses_its_casts: "retype", Case::new(
        "ld.global.f32 %f0, [%at];
        mul.f32 %f0, %f0, %f0;
        st.global.f32 [%at], %f0;");
    a_sum_of_a_sum_is_hidden_from_the_driver: "guards", {
        let mut case = Case::new(
            "ld.global.f32 %f0, [%at];
            ld.global.f32 %f1, [%at+4];
            add.rn.f32 %f2, %f0, %f1;
            sub.rn.f32 %f2, %f2, %f0;
            st.global.f32 [%at], %f2;");
        case.options.math = Math::Fast;
        case
    };
    a_loop_with_two_entries_gets_one: "make_reducible", Case::new(
        "setp.eq.u32 %p, %n, 0;
        @%p bra B;
        A: st.global.u32 [%at], 1;
        B: ld.global.u32 %r0, [%at+4];
        setp.eq.u32 %p, %r0, 0;
        @%p bra A;");
}
