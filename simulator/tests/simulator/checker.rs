//! Each bug is found, and its correct twin is not.

use ptxplay_simulator::IssueKind::{
    self, DivergentBarrier, Lockstep, Race, SameValue, Uninitialised,
};
use ptxplay_simulator::{Checker, Issue};

use crate::scheduling::LOCKED_COUNT;
use crate::support::Kernel;

fn issues(kernel: &Kernel) -> Vec<Issue> {
    let mut checker = Checker::new(kernel.timeline(&[1]));
    while !checker.run(1000) {}
    assert_eq!(checker.timeline().fault(), None);
    checker.issues().cloned().collect()
}

#[track_caller]
fn expect(blocks: u32, threads: u32, body: &str, want: &[IssueKind]) {
    let issues = issues(&Kernel::new(blocks, threads, body));
    let mut kinds: Vec<_> = issues.iter().map(|issue| issue.kind).collect();
    kinds.dedup();
    assert_eq!(kinds, want, "{issues:#?}");
}

/// Each thread writes its word of the tile, and reads that of thread `t ^ distance`.
fn swap(distance: u32, between: &str) -> String {
    format!(
        "st.shared.u32 [%s], %t; // write\n {between}\n xor.b32 %r0, %s, {}; ld.shared.u32 %r1, [%r0]; // read",
        4 * distance
    )
}

#[test]
fn a_race_names_both_threads_and_the_element() {
    let kernel = Kernel::new(1, 64, &swap(32, ""));
    let [race] = &issues(&kernel)[..] else { panic!("not one issue") };
    let other = race.other.unwrap();
    assert_eq!((race.kind, race.location.as_ref().unwrap().offset), (Race, 128));
    assert_eq!((race.visit.site.span.line, race.visit.thread[0]), (kernel.line("// read"), 0));
    assert_eq!((other.site.span.line, other.thread[0]), (kernel.line("// write"), 32));
}

#[test]
fn barriers_order_those_who_take_part() {
    expect(2, 64, &swap(32, "bar.sync 0;"), &[]);
    expect(1, 64, &swap(1, ""), &[Race]);
    expect(1, 64, &swap(1, "bar.warp.sync -1;"), &[]);
    expect(1, 64, &swap(32, "bar.warp.sync -1;"), &[Race]);
    let halves = "setp.lt.u32 %p, %t, 16; selp.b32 %r2, 0xffff, 0xffff0000, %p; bar.warp.sync %r2;";
    expect(1, 32, &swap(8, halves), &[]);
    expect(1, 32, &swap(16, halves), &[Race]);
    let teams = "shr.u32 %r2, %t, 6; add.u32 %r2, %r2, 1; bar.sync %r2, 64;";
    expect(1, 128, &swap(32, teams), &[]);
    expect(1, 128, &swap(64, teams), &[Race]);
    expect(1, 64, &swap(32, "setp.ge.u32 %p, %t, 40; @%p ret; bar.sync 0;"), &[]);
}

#[test]
fn a_write_races_with_earlier_reads() {
    expect(1, 64, &(swap(32, "bar.sync 0;") + "\n st.shared.u32 [%s], 0;"), &[Race]);
}

#[test]
fn nothing_races_with_an_earlier_launch() {
    let body = "ld.global.u32 %r0, [%out]; add.u32 %r1, %r0, 1; st.global.u32 [%out], %r1;";
    let body =
        format!("ld.global.u32 %r0, [%out]; bar.sync 0; setp.eq.u32 %p, %t, %r0; @!%p ret; {body}");
    let kernel = Kernel::new(1, 4, &body);
    let mut checker = Checker::new(kernel.timeline(&[2, 1]));
    assert!(checker.run(u64::MAX));
    assert_eq!((checker.issues().count(), kernel.words(checker.timeline().memory())[0]), (0, 3));
}

#[test]
fn bytes_of_one_word_do_not_race() {
    expect(1, 64, "cvt.u64.u32 %d0, %t; add.u64 %d0, %d0, %out; st.global.u8 [%d0], %t;", &[]);
}

#[test]
fn atomics_race_only_with_plain_accesses_or_beyond_their_scope() {
    expect(3, 64, "red.global.add.u32 [%out], 1;", &[]);
    expect(1, 64, "red.global.add.u32 [%out], 1; ld.global.u32 %r0, [%out];", &[Race]);
    expect(1, 64, "red.cta.global.add.u32 [%out], 1;", &[]);
    expect(2, 64, "red.cta.global.add.u32 [%out], 1;", &[Race]);
    let retry = "ld.global.u32 %r0, [%out]; AGAIN: mov.u32 %r1, %r0; add.u32 %r2, %r1, 1;
        atom.global.cas.b32 %r0, [%out], %r1, %r2; setp.ne.u32 %p, %r0, %r1; @%p bra AGAIN;";
    expect(2, 40, retry, &[]);
}

#[test]
fn a_lock_needs_a_fence_of_enough_scope() {
    expect(3, 40, LOCKED_COUNT, &[]);
    expect(3, 40, &LOCKED_COUNT.replace("membar.gl;", ""), &[Race]);
    expect(1, 40, &LOCKED_COUNT.replace(".gl;", ".cta;"), &[]);
    expect(3, 40, &LOCKED_COUNT.replace(".gl;", ".cta;"), &[Race]);
}

#[test]
fn a_flag_passes_on_what_was_fenced_or_released() {
    let message = |signal: &str| {
        format!(
            "setp.eq.u32 %q, %t, 0; setp.eq.u32 %p, %b, 0; @%p bra WAIT; st.global.u32 [%own+4], %t; {signal} ret;
             WAIT: ld.volatile.global.u32 %r0, [%out]; setp.eq.u32 %p, %r0, 0; @%p bra WAIT;
             ld.global.u32 %r1, [%own+4];"
        )
    };
    let raise = "@%q st.volatile.global.u32 [%out], 1;";
    expect(2, 64, &message(&format!("membar.gl; bar.sync 0; {raise}")), &[]);
    expect(2, 64, &message(&format!("bar.sync 0; @%q membar.gl; {raise}")), &[]);
    expect(2, 64, &message("bar.sync 0; @%q st.release.gpu.global.u32 [%out], 1;"), &[]);
    expect(2, 64, &message(&format!("bar.sync 0; {raise}")), &[Race]);
    expect(2, 64, &message(&format!("membar.gl; {raise}")), &[Race]);
}

#[test]
fn lockstep_and_same_values_are_notes() {
    let volatile = |distance| swap(distance, "").replace(".shared", ".volatile.shared");
    expect(1, 64, &volatile(1), &[Lockstep]);
    expect(1, 64, &volatile(32), &[Race]);
    expect(2, 64, "st.global.u32 [%out], 1;", &[SameValue]);
    expect(1, 32, "st.global.u32 [%out], %t;", &[Race]);
    assert!(Lockstep.is_note() && SameValue.is_note() && !Race.is_note());
}

#[test]
fn a_write_races_with_the_one_reader_that_nothing_orders() {
    for late in [1, 4, 9, 30] {
        let body = format!(
            "mov.u32 %r2, 0; TURN: setp.eq.u32 %p, %t, %r2; @%p ld.global.u32 %r0, [%out];
             add.u32 %r2, %r2, 1; setp.lt.u32 %p, %r2, 32; @%p bra TURN;
             setp.ne.u32 %p, %t, {late}; @%p bar.warp.sync {};
             setp.eq.u32 %p, %t, 0; @%p st.global.u32 [%out], 1;",
            !(1_u32 << late)
        );
        let [race] = &issues(&Kernel::new(1, 32, &body))[..] else { panic!("not one issue") };
        assert_eq!((race.kind, race.visit.thread[0]), (Race, late));
    }
}

#[test]
fn a_register_is_unset_on_the_paths_that_do_not_write_it() {
    let set_below = |bound: u32| format!("setp.lt.u32 %p, %t, {bound}; @%p mov.u32 %r0, 0;");
    for usage in [
        "st.global.u32 [%own], %r0;",
        "add.u32 %r1, %r0, 1; st.global.u32 [%own], %r1;",
        "setp.eq.u32 %q, %r0, 7; @%q ret;",
        "add.u32 %r1, %s, %r0; st.shared.u32 [%r1], 1;",
    ] {
        expect(1, 32, &(set_below(31) + usage), &[Uninitialised]);
        expect(1, 32, &(set_below(32) + usage), &[]);
    }
    expect(1, 32, &(set_below(1) + "selp.b32 %r1, %r0, 1, %p; st.global.u32 [%own], %r1;"), &[]);
}

#[test]
fn unwritten_memory_is_found_in_each_space() {
    let keep = "\n st.global.u32 [%own], %r1;";
    expect(1, 32, &(swap(32, "bar.sync 0;") + keep), &[Uninitialised]);
    expect(1, 32, &swap(32, "bar.sync 0;"), &[]);
    expect(1, 32, "red.shared.add.u32 [tile], 1;", &[Uninitialised]);
    let local = ".local .u32 x[2]; st.local.u32 [x], 1;";
    expect(1, 1, &format!("{local} ld.local.u32 %r1, [x]; {keep}"), &[]);
    expect(1, 1, &format!("{local} ld.local.u32 %r1, [x+4]; {keep}"), &[Uninitialised]);
    let malloc = ".extern .func (.param .b64 address) malloc(.param .b64 bytes);";
    let body = "call (%d0), malloc, (8); st.u32 [%d0], 1; ld.u32 %r0, [%d0];\n ld.u32 %r1, [%d0+4]; // here";
    let kernel = Kernel::with_items(1, 4, malloc, &format!("{body}{keep}"));
    let lines: Vec<_> = issues(&kernel).iter().map(|i| (i.kind, i.visit.site.span.line)).collect();
    assert_eq!(lines, [(Uninitialised, kernel.line("// here"))]);
}

#[test]
fn a_barrier_that_some_pass_by_is_divergent() {
    let split = |bound: u32, barrier: &str| {
        format!("setp.lt.u32 %p, %t, {bound}; @%p bra LOW; {barrier}; ret;\n LOW: {barrier};")
    };
    expect(1, 64, &split(16, "bar.sync 0"), &[DivergentBarrier]);
    expect(1, 64, &split(32, "bar.sync 0"), &[DivergentBarrier]);
    expect(1, 64, &split(16, "barrier.sync 0"), &[]);
    expect(1, 64, &split(32, "bar.sync 1, 64"), &[]);
}
