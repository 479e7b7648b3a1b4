//! Lanes part and rejoin, and no waiting thread starves another.

use crate::support::Kernel;

/// Each thread adds 1 to `out[1]` under a lock in `out[0]`.
pub const LOCKED_COUNT: &str = "
    LOCK: atom.global.cas.b32 %r0, [%out], 0, 1; setp.ne.u32 %p, %r0, 0; @%p bra LOCK;
    membar.gl; ld.global.u32 %r1, [%out+4]; add.u32 %r1, %r1, 1; st.global.u32 [%out+4], %r1;
    membar.gl; atom.global.exch.b32 %r0, [%out], 0;";

#[test]
fn lanes_rejoin_although_one_side_is_written_after_the_join() {
    let body = "setp.lt.u32 %p, %t, 8; @%p bra COLD; activemask.b32 %r0;
        JOIN: activemask.b32 %r1; st.global.u32 [%own], %r0; st.global.u32 [%own+128], %r1; ret;
        COLD: activemask.b32 %r0; bra JOIN;";
    let out = Kernel::new(1, 32, body).run().unwrap();
    assert_eq!([out[0], out[8]], [0xff, !0xff]);
    assert_eq!(out[32..64], [u32::MAX; 32]);
}

#[test]
fn lanes_that_continue_wait_for_the_rest_of_the_turn() {
    let body = "mov.u32 %r2, -1;
        LOOP: activemask.b32 %r1; and.b32 %r2, %r2, %r1; add.u32 %r0, %r0, 1;
        setp.gt.u32 %p, %r0, 5; @%p bra END; setp.lt.u32 %p, %t, %r0; @%p bra LOOP;
        add.u32 %r3, %r3, 1; bra LOOP;
        END: st.global.u32 [%own], %r2;";
    assert_eq!(Kernel::new(1, 32, body).run().unwrap()[..32], [u32::MAX; 32]);
}

#[test]
fn lanes_rejoin_after_a_call_and_after_a_long_loop_of_volatile_reads() {
    let items = ".func (.reg .b32 mask) here() { activemask.b32 mask; ret; }";
    let body = "setp.lt.u32 %p, %t, 4; @%p call (%r0), here, ();
        mov.u64 %d0, %own; mul.lo.u32 %r2, %t, 9;
        LOOP: ld.volatile.global.u32 %r3, [%d0+1024]; add.u64 %d0, %d0, 4; sub.s32 %r2, %r2, 1;
        setp.ge.s32 %p, %r2, 0; @%p bra LOOP;
        activemask.b32 %r1; st.global.u32 [%own], %r0; st.global.u32 [%own+128], %r1;";
    let out = Kernel::with_items(1, 32, items, body).run().unwrap();
    assert_eq!([out[3], out[4], out[32], out[63]], [0xf, 0, u32::MAX, u32::MAX]);
}

#[test]
fn a_lock_is_passed_among_lanes_warps_and_blocks() {
    assert_eq!(Kernel::new(3, 70, LOCKED_COUNT).run().unwrap()[..2], [0, 210]);
}

#[test]
fn a_block_may_wait_for_later_ones() {
    for counts_its_spins in ["", "red.global.add.u32 [%out+8], 1;"] {
        let body = format!(
            "red.global.add.u32 [%out], 1;
             WAIT: {counts_its_spins} ld.volatile.global.u32 %r0, [%out]; setp.lt.u32 %p, %r0, 240; @%p bra WAIT;
             red.global.add.u32 [%out+4], 1;"
        );
        assert_eq!(Kernel::new(6, 40, &body).run().unwrap()[..2], [240, 240]);
    }
}

#[test]
fn slices_change_nothing() {
    let body = format!(
        "{LOCKED_COUNT} bar.sync 0; mov.u32 %r2, %clock; red.global.add.u32 [%own+8], %r2;"
    );
    let kernel = Kernel::new(2, 40, &body);
    let whole = kernel.run_sliced(&[], u64::MAX).unwrap();
    for steps in [1, 7] {
        assert_eq!(kernel.run_sliced(&[], steps).unwrap(), whole);
    }
}

#[test]
fn partners_of_a_shuffle_may_be_at_different_instructions() {
    let body = "setp.lt.u32 %p, %t, 16; @%p bra LOW;
        add.u32 %r1, %t, 200; shfl.sync.bfly.b32 %r0, %r1, 16, 31, -1; bra END;
        LOW: add.u32 %r2, %t, 100; shfl.sync.bfly.b32 %r3, %r2, 17, 31, -1; mov.u32 %r0, %r3;
        END: st.global.u32 [%own], %r0;";
    let out = Kernel::new(1, 32, body).run().unwrap();
    assert_eq!([out[0], out[16]], [217, 100]);
}

#[test]
fn a_vote_and_a_named_barrier_go_on_without_threads_that_exit() {
    let body = "setp.ge.u32 %p, %t, 5; @%p bra LEAVE; setp.eq.u32 %q, 0, 0;
        vote.sync.ballot.b32 %r0, %q, -1; bar.sync 3, 64; st.global.u32 [%own], %r0; LEAVE:";
    assert_eq!(Kernel::new(1, 64, body).run().unwrap()[4..6], [0x1f, 0]);
}

#[test]
fn a_warp_that_only_arrives_does_not_wait() {
    let body = "setp.ge.u32 %p, %t, 32; @%p bra LATE;
        bar.arrive 1, 64; st.shared.u32 [%s], 7; bar.arrive 2, 64; ret;
        LATE: bar.sync 2, 64; bar.sync 1, 64; ld.shared.u32 %r0, [%s+-128]; st.global.u32 [%own], %r0;";
    assert_eq!(Kernel::new(1, 64, body).run().unwrap()[32..64], [7; 32]);
}

#[test]
fn each_level_of_a_recursion_has_its_own_registers_and_locals() {
    let items = ".func (.reg .b32 sum) total(.reg .b32 n, .reg .b64 above) {
        .local .align 4 .b8 mine[4]; .reg .b64 %at; .reg .b32 %less, %below; .reg .pred %p;
        ld.u32 sum, [above]; st.local.u32 [mine], n; cvta.local.u64 %at, mine;
        setp.eq.u32 %p, n, 0; @%p ret;
        sub.u32 %less, n, 1; call (%below), total, (%less, %at); add.u32 sum, sum, %below; ret; }";
    let body = "call (%r0), total, (%t, %own); st.global.u32 [%own], %r0;";
    let out = Kernel::with_items(1, 32, items, body).run().unwrap();
    assert_eq!(out[..32], Vec::from_iter((0..32).map(|n| n * (n + 1) / 2)));
}
