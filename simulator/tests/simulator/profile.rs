//! Counts for each line, and who touched what.

use ptxplay_simulator::{AccessKind, Counts, Profiler, Region, Subject, Tracer};

use crate::support::Kernel;

/// The counts of the line marked `// here`.
fn counts(threads: u32, body: &str) -> Counts {
    let kernel = Kernel::new(1, threads, body);
    let mut profiler = Profiler::new(kernel.timeline(&[1]));
    while !profiler.run(100) {}
    profiler.ptx_lines()[&kernel.line("// here")]
}

#[test]
fn sectors_follow_the_stride_and_the_alignment() {
    for (stride, offset, sectors, ideal) in
        [(4, 0, 4, 4), (4, 4, 5, 4), (8, 0, 8, 4), (128, 0, 32, 4), (0, 0, 1, 1)]
    {
        let body =
            format!("mad.wide.u32 %d0, %t, {stride}, %out;\n ld.u32 %r0, [%d0+{offset}]; // here");
        let counts = counts(64, &body);
        assert_eq!(
            (counts.global_requests, counts.sectors, counts.ideal_sectors),
            (2, 2 * sectors, 2 * ideal)
        );
    }
}

#[test]
fn bank_conflicts_follow_the_stride_and_the_width() {
    let [byte, word, pair, quad] = ["u8 %r0", "u32 %r0", "u64 %d0", "v4.u32 {%r0, %r1, %r2, %r3}"];
    let cases = [
        (word, 4, 0),
        (word, 0, 0),
        (word, 8, 1),
        (word, 128, 31),
        (word, 132, 0),
        (byte, 1, 0),
        (pair, 8, 0),
        (pair, 16, 2),
        (quad, 16, 0),
        (quad, 0, 0),
        (quad, 128, 28),
    ];
    for (load, stride, conflicts) in cases {
        let body = format!(
            "mov.u32 %r9, tile; mad.lo.u32 %r9, %t, {stride}, %r9;\n ld.shared.{load}, [%r9]; // here"
        );
        assert_eq!(counts(32, &body).conflicts_per_request(), Some(conflicts.into()), "{body}");
    }
}

#[test]
fn divergence_is_counted_by_warp() {
    let body =
        "setp.lt.u32 %p, %t, 40;\n @%p bra END; // branch\n add.u32 %r0, %t, 1; // side\n END:";
    let branch = counts(96, &body.replace("// branch", "// here"));
    assert_eq!((branch.runs, branch.branches, branch.divergent_branches), (3, 3, 1));
    let side = counts(96, &body.replace("// side", "// here"));
    assert_eq!((side.runs, side.partial_runs, side.lanes), (2, 1, 56));
}

#[test]
fn a_source_line_runs_as_often_as_its_instructions() {
    let body = ".loc 1 7 0\n LOOP: add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 5; @%p bra LOOP;\n .loc 1 8 0";
    let mut profiler =
        Profiler::new(Kernel::with_items(1, 64, ".file 1 \"a.cu\"", body).timeline(&[1, 2]));
    assert!(profiler.run(u64::MAX));
    let (counts, times) = profiler.source_lines(1)[&7];
    assert_eq!((counts.runs, times), (90, 30));
}

#[test]
fn an_element_lists_its_threads_and_a_thread_its_elements() {
    let body = "ld.global.v2.u32 {%r0, %r1}, [%out+8]; st.shared.u32 [%s], %r0; st.global.u32 [%own], %r0;";
    let kernel = Kernel::new(2, 4, body);
    let trace = |subject| {
        let mut tracer = Tracer::new(kernel.timeline(&[1]), subject);
        while !tracer.run(3) {}
        assert_eq!(tracer.count(), tracer.touches().len() as u64);
        tracer.touches().to_vec()
    };
    let element = trace(Subject::Global { allocation: kernel.out(), bytes: 12..16 });
    let writers = element.iter().filter(|touch| touch.kind == AccessKind::Write);
    let writers: Vec<_> =
        writers.map(|touch| (touch.visit.block[0], touch.visit.thread[0])).collect();
    assert_eq!((element.len(), writers), (10, vec![(0, 3), (1, 3)]));

    let block = [1, 0, 0];
    let shared = trace(Subject::Shared { stage: 0, block, variable: "tile".into(), bytes: 4..8 });
    assert_eq!(
        shared.iter().map(|t| (t.visit.block, t.visit.thread[0])).collect::<Vec<_>>(),
        [(block, 1)]
    );

    let thread = trace(Subject::Thread { stage: 0, block, thread: [2, 0, 0] });
    let is_global = |region: &Region| *region == Region::Allocation(kernel.out());
    let places: Vec<_> = thread
        .iter()
        .map(|t| (is_global(&t.location.region), t.location.offset, t.bytes))
        .collect();
    assert_eq!(places, [(true, 8, 8), (false, 8, 4), (true, 8, 4)]);
}
