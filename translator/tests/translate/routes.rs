//! Which route a kernel takes, and what is refused.

use ptxplay_translator::{Math, Resource, Shader, Target};

use crate::{roomy, translate_with, try_translate};

/// A kernel in which `%i` is the thread's number, `%n` an argument and `%at` the thread's word.
fn kernel(body: &str) -> String {
    format!(
        ".version 8.0\n.target sm_75\n.address_size 64
        .entry k(.param .u64 data, .param .u32 n) {{
        .reg .b32 %i, %n, %r<200>; .reg .b64 %at, %d<4>; .reg .pred %p<200>;
        ld.param.u64 %d0, [data]; ld.param.u32 %n, [n]; mov.u32 %i, %tid.x;
        mad.wide.u32 %at, %i, 4, %d0;
        {body}
        END: ret; }}"
    )
}

pub fn shader(body: &str, target: &Target) -> Shader {
    try_translate(&kernel(body), [64, 1, 1], target, true).unwrap()
}

fn is_machine(shader: &Shader) -> bool {
    shader.notes.iter().any(|note| note.message.contains("state machine"))
}

#[test]
fn only_a_barrier_that_threads_may_miss_needs_the_state_machine() {
    for (left, needed) in [("%n", false), ("%i", true)] {
        let body =
            format!("setp.ge.u32 %p0, {left}, 9; @%p0 bra END; bar.sync 0; st.u32 [%at], 1;");
        assert_eq!(is_machine(&shader(&body, &roomy())), needed, "{left}");
    }
}

#[test]
fn a_polling_loop_yields_but_a_retried_swap_does_not() {
    let poll =
        "L: ld.volatile.u32 %r0, [%d0]; setp.eq.u32 %p0, %r0, 0; @%p0 bra L; st.u32 [%at], 1;";
    assert!(is_machine(&shader(poll, &roomy())));
    let retry = "mov.u32 %r0, 0; L: mov.u32 %r1, %r0; mul.lo.u32 %r2, %r1, 3;
        atom.cas.b32 %r0, [%d0], %r1, %r2; setp.ne.u32 %p0, %r0, %r1; @%p0 bra L;";
    assert!(!is_machine(&shader(retry, &roomy())));
    let lock_bit = retry.replace("mov.u32 %r1, %r0;", "and.b32 %r1, %r0, -2;");
    assert!(is_machine(&shader(&lock_bit, &roomy())));
}

#[test]
fn shuffles_use_subgroups_only_where_those_are_warps() {
    let body = "shfl.sync.bfly.b32 %r0, %i, 1, 31, -1; st.u32 [%at], %r0;";
    assert!(shader(body, &roomy()).wgsl.contains("subgroupShuffle"));
    assert!(!shader(body, &Target::default()).wgsl.contains("subgroup"));
}

#[test]
fn blocks_are_packed_only_if_their_threads_never_meet() {
    assert_eq!(shader("st.u32 [%at], 1;", &roomy()).blocks_per_workgroup, 4);
    assert_eq!(shader("bar.sync 0; st.u32 [%at], 1;", &roomy()).blocks_per_workgroup, 1);
}

#[test]
fn a_fence_serialises_blocks_only_if_they_could_tell() {
    assert!(!shader("st.u32 [%at], 1; membar.gl; red.add.u32 [%d0], 1;", &roomy()).serial);
    let told = "st.u32 [%at], 1; membar.gl; atom.add.u32 %r0, [%d0], 1; st.u32 [%at], %r0;";
    assert!(shader(told, &roomy()).serial);
}

#[test]
fn a_volatile_double_word_that_blocks_share_cannot_tear() {
    let body = "ld.volatile.u64 %d1, [%d0]; add.u64 %d1, %d1, 1; st.volatile.u64 [%d0], %d1;";
    assert!(shader(body, &Target::default()).serial);
    assert!(!shader("st.volatile.u64 [%d0], 1;", &Target::default()).serial);
}

#[test]
fn shared_memory_is_spilled_only_past_the_limit() {
    for (bytes, spilled) in [(16384, false), (16388, true)] {
        let body = format!(
            ".shared .align 4 .b8 s[{bytes}]; mov.u32 %r0, s; add.u32 %r0, %r0, %n;
            st.shared.u32 [%r0], %i; bar.sync 0; ld.shared.u32 %r1, [s]; st.u32 [%at], %r1;"
        );
        let bindings = shader(&body, &Target::default()).bindings;
        let spills =
            bindings.iter().any(|binding| matches!(binding.resource, Resource::Spill { .. }));
        assert_eq!(spills, spilled, "{bytes}");
    }
}

#[test]
fn a_long_chain_of_early_exits_nests_no_deeper_than_tint_allows() {
    let step = |n| {
        format!(
            "ld.u32 %r{n}, [%at]; setp.eq.u32 %p{n}, %r{n}, {n}; @%p{n} bra END; st.u32 [%d0], {n};"
        )
    };
    let wgsl = shader(&(0..200).map(step).collect::<String>(), &roomy()).wgsl;
    let deepest = wgsl.lines().map(|line| (line.len() - line.trim_start().len()) / 4).max();
    assert!(deepest < Some(62), "{deepest:?}");
}

#[test]
fn loops_nested_too_deeply_are_refused_with_a_line() {
    let heads = (0..80).map(|n| format!("L{n}: st.u32 [%at], {n};\n"));
    let tails = (0..80)
        .rev()
        .map(|n| format!("ld.u32 %r0, [%d0]; setp.eq.u32 %p0, %r0, {n}; @%p0 bra L{n};\n"));
    let ptx = kernel(&heads.chain(tails).collect::<String>());
    let errors = try_translate(&ptx, [64, 1, 1], &roomy(), true).unwrap_err();
    assert!(errors[0].message.contains("nest too deeply") && errors[0].span.line > 0);
}

#[test]
fn an_impossible_block_is_refused() {
    for block in [[0, 1, 1], [1025, 1, 1], [u32::MAX, u32::MAX, 2]] {
        let errors = try_translate(&kernel(""), block, &roomy(), true).unwrap_err();
        assert!(errors[0].message.contains("1 to 1024 threads"), "{block:?}");
    }
}

#[test]
fn dispatches_cover_each_block_once() {
    let shader = shader("st.u32 [%at], 1;", &roomy());
    for (grid, most) in
        [([300_001, 1, 1], u32::MAX), ([9, 5, 3], 7), ([9, 5, 3], 2), ([1, 70, 2], 100)]
    {
        let (mut next, mut blocks) = (Some([0; 3]), std::collections::HashSet::new());
        while let Some(first) = next {
            let dispatch;
            (dispatch, next) = shader.dispatch(grid, first, most);
            let [x, y, z] = dispatch.workgroups;
            assert!(x * y * z <= most && x <= 65_535);
            let end = grid[0].min(first[0] + x * shader.blocks_per_workgroup);
            for (y, z) in
                (first[1]..first[1] + y).flat_map(|y| (first[2]..first[2] + z).map(move |z| (y, z)))
            {
                assert!(
                    (first[0]..end).all(|x| y < grid[1] && z < grid[2] && blocks.insert([x, y, z]))
                );
            }
        }
        assert_eq!(blocks.len() as u32, grid.iter().product::<u32>());
    }
}

#[test]
fn an_argument_is_fixable_only_if_no_float_could_change() {
    let repeated = |start: &str, step: &str| {
        format!(
            "{start} mov.u32 %r1, 0; L: ld.u32 %r2, [%at]; {step} st.u32 [%at], %r0;
            add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, %n; @%p0 bra L;"
        )
    };
    let loaded = "ld.u32 %r0, [%d0];";
    for (body, fixable) in [
        (repeated("mov.u32 %r0, 1;", "rem.u32 %r0, %r2, %n;"), true),
        (repeated(loaded, "fma.rn.f32 %r0, %r0, %r2, %r2;"), true),
        (repeated(loaded, "cvt.rn.f32.s32 %r3, %n; div.rn.f32 %r0, %r0, %r3;"), false),
        (repeated(loaded, "cvt.rn.f32.s32 %r3, %r1; div.rn.f32 %r0, %r0, %r3;"), false),
        (repeated("mov.f32 %r0, 2.0;", "fma.rn.f32 %r0, %r0, %r2, %r2;"), false),
        (repeated(loaded, "add.f32 %r3, %r0, %r2; mul.f32 %r0, %r3, %r2;"), false),
    ] {
        // A careful shader hides every result from the driver, so the device's own floats are the hard case.
        let mut target = roomy();
        target.floats.fused_fma = true;
        let shader = translate_with(&kernel(&body), [64, 1, 1], &target, |it| it.math = Math::Fast);
        assert_eq!(shader.unwrap().fixable.len(), usize::from(fixable), "{body}");
    }
}

#[test]
fn a_cut_loop_is_looked_for_where_drivers_cut_and_outranks_other_faults() {
    let body = "L: ld.u32 %r0, [%at]; st.u32 [%d0], %r0; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;";
    assert!(!shader(body, &roomy()).wgsl.contains("report_cut_loops"));
    let mut cutting = roomy();
    cutting.cuts_loops = true;
    for checked in [true, false] {
        let shader = try_translate(&kernel(body), [64, 1, 1], &cutting, checked).unwrap();
        assert!(shader.wgsl.contains("    report_cut_loops();"));
        assert!(shader.bindings.iter().any(|b| matches!(b.resource, Resource::Report { .. })));
        let fault = shader.fault(&[4 | 1, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        assert_eq!(fault.kind, ptxplay_ptx::FaultKind::LoopCut);
    }
}
