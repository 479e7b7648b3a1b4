//! A wrong kernel ends with the right fault, at the right line and thread.

use ptxplay_ptx::{Access, FaultKind};
use ptxplay_simulator::Simulation;

use crate::support::Kernel;

const HEAP: &str = ".extern .func (.param .b64 address) malloc(.param .b64 bytes);
    .extern .func free(.param .b64 address);";

/// The kind of the fault, and its thread. It must be on the line marked `// here`.
fn fault(items: &str, body: &str) -> (FaultKind, u32) {
    let mut kernel = Kernel::with_items(2, 64, items, body);
    (kernel.launch.loop_budget, kernel.launch.dynamic_shared_bytes) = (100_000, 16);
    let fault = kernel.run().unwrap_err();
    assert_eq!(fault.span.line, kernel.line("// here"), "{fault:?}");
    (fault.kind, fault.thread[0])
}

/// The variable that an out-of-bounds access names, the offset in it, and the thread.
fn overrun(items: &str, body: &str) -> (String, i64, u32) {
    match fault(items, body) {
        (FaultKind::OutOfBounds(Access { address, variable, .. }), thread) => {
            let (name, start, _) = variable.unwrap_or((String::new(), address, 0));
            (name, address.wrapping_sub(start) as i64, thread)
        }
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_overrun_does_not_land_in_a_neighbour() {
    let shared = ".shared .u32 a[10]; .shared .u32 b[10]; .extern .shared .align 4 .b8 rest[];";
    let body = "st.shared.u32 [b], 1; mov.u32 %r0, a; mad.lo.u32 %r0, %t, 4, %r0; st.shared.u32 [%r0], 1; // here";
    assert_eq!(overrun(shared, body), ("a".into(), 40, 10));
    assert_eq!(
        overrun(shared, "st.shared.u32 [a], 1; st.shared.u32 [b+-4], 1; // here"),
        ("b".into(), -4, 0)
    );
    assert_eq!(
        overrun(shared, "st.shared.u32 [rest+12], 1;\n st.shared.u8 [rest+16], 1; // here"),
        ("rest".into(), 16, 0)
    );
    let body = ".local .u32 x[2]; .local .u32 y[2]; st.local.u32 [y], 1;
        mov.u64 %d0, x; mad.wide.u32 %d0, %t, 4, %d0; ld.u32 %r0, [%d0]; // here";
    assert_eq!(overrun("", body), ("x".into(), 8, 2));
    assert_eq!(overrun("", "ld.param.u32 %r0, [out+8]; // here"), ("out".into(), 8, 0));
}

#[test]
fn an_address_must_be_of_the_instructions_space() {
    assert_eq!(overrun("", "cvt.u64.u32 %d0, %s; ld.global.u32 %r0, [%d0]; // here").0, "tile");
    overrun(".const .u32 fixed;", "cvta.const.u64 %d0, fixed; st.u32 [%d0], 1; // here");
}

#[test]
fn the_heap_is_checked_block_by_block() {
    let allocate = "call (%d0), malloc, (12); st.u32 [%d0+8], 1;\n";
    overrun(HEAP, &format!("{allocate} st.u32 [%d0+12], 1; // here"));
    overrun(HEAP, &format!("{allocate} call free, (%d0);\n ld.u32 %r0, [%d0]; // here"));
    overrun(HEAP, &format!("{allocate} call free, (%d0);\n call free, (%d0); // here"));
}

#[test]
fn dynamic_shared_arrays_are_one_memory() {
    let items = ".extern .shared .align 4 .b8 one[]; .extern .shared .align 4 .b8 other[];";
    let body = "st.shared.u32 [one+4], 9; ld.shared.u32 %r0, [other+4]; st.global.u32 [%out], %r0;";
    let mut kernel = Kernel::with_items(1, 1, items, body);
    kernel.launch.dynamic_shared_bytes = 8;
    assert_eq!(kernel.run().unwrap()[0], 9);
}

#[test]
fn the_first_misaligned_lane_is_named() {
    let (kind, thread) = fault("", "ld.global.v2.u32 {%r0, %r1}, [%own]; // here");
    assert!(matches!(kind, FaultKind::Misaligned(Access { bytes: 8, write: false, .. })));
    assert_eq!(thread, 1);
}

#[test]
fn endless_loops_of_every_sort_use_up_the_budget() {
    for turn in
        ["", "bar.sync 0;", "ld.volatile.global.u32 %r0, [%out];", "red.global.add.u32 [%out], 1;"]
    {
        assert_eq!(fault("", &format!("LOOP: {turn}\n bra LOOP; // here")).0, FaultKind::Runaway);
    }
}

#[test]
fn a_block_that_repeats_a_state_does_not_wait_for_its_budget() {
    let endless =
        "mov.u32 %r0, 64; LOOP: shr.u32 %r0, %r0, 1; xor.b32 %r1, %r1, 1; st.shared.u32 [%s], %r1;
        bar.sync 0; setp.ge.s32 %p, %r0, 0; @%p bra LOOP; // here";
    let kernel = Kernel::new(1, 64, endless);
    let mut simulation = Simulation::new(&kernel.program, kernel.launch.clone()).unwrap();
    let fault = simulation.run(&mut kernel.memory(&[]), 1_000_000).unwrap_err();
    assert_eq!((fault.kind, fault.span.line), (FaultKind::Runaway, kernel.line("// here")));

    // The registers repeat here, but memory moves on.
    for cell in ["[%out]", "[tile]"] {
        let body = format!(
            "LOOP: ld.u32 %r0, {cell}; add.u32 %r0, %r0, 1; st.u32 {cell}, %r0;
             setp.lt.u32 %p, %r0, 40000; mov.u32 %r0, 0; @%p bra LOOP;"
        );
        assert!(Kernel::new(1, 1, &body).run().is_ok());
    }
}

#[test]
fn a_loop_may_take_exactly_its_budget() {
    let mut kernel =
        Kernel::new(1, 1, "LOOP: add.u32 %r0, %r0, 1; setp.le.u32 %p, %r0, 10; @%p bra LOOP;");
    kernel.launch.loop_budget = 10;
    assert!(kernel.run().is_ok());
    kernel.launch.loop_budget = 9;
    assert_eq!(kernel.run().unwrap_err().kind, FaultKind::Runaway);
}

#[test]
fn control_faults_are_told_apart() {
    let body = "setp.lt.u32 %p, %t, 3; @%p bar.warp.sync -1; // here\n bar.sync 0;";
    assert_eq!(fault("", body), (FaultKind::Deadlock, 0));
    let items = ".func again() {\n call again; // here\n ret; }";
    assert_eq!(fault(items, "call again;").0, FaultKind::StackOverflow);
    let body = "TABLE: .branchtargets A, A;\n brx.idx %t, TABLE; // here\n A:";
    assert_eq!(fault("", body), (FaultKind::BadTarget, 2));
    assert_eq!(fault("", "setp.eq.u32 %p, %t, 40; @%p trap; // here"), (FaultKind::Trap, 40));
    let body = "tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%out, {%t}]; // here";
    assert_eq!(fault("", body).0, FaultKind::BadTexture);
}

#[test]
fn a_launch_that_does_not_suit_the_kernel_is_refused() {
    let kernel = Kernel::new(1, 1, "ld.shared.u32 %r0, [%s];");
    let refusal = |change: fn(&mut ptxplay_simulator::Launch)| {
        let mut launch = kernel.launch.clone();
        change(&mut launch);
        Simulation::new(&kernel.program, launch).unwrap_err().message
    };
    assert!(refusal(|launch| launch.block = [1025, 1, 1]).contains("1024"));
    assert!(refusal(|launch| launch.grid[1] = 0).contains("at least 1"));
    assert!(refusal(|launch| launch.arguments[0].truncate(4)).contains("8 bytes"));
    assert!(refusal(|launch| launch.dynamic_shared_bytes = u32::MAX).contains("shared memory"));
}
