//! Stepping both ways, breakpoints, and what is shown.

use ptxplay_simulator::{Activity, Breakpoint, Checker, Command, Debugger, Focus, Pause};

use crate::support::Kernel;

fn example() -> Kernel {
    let body = "
        .loc 1 10 0
        add.u32 %r0, %t, 100; // first
        st.shared.u32 [%s], %r0;
        .loc 1 11 0
        setp.lt.u32 %p, %t, 4; // test
        @%p bra JOIN; // branch
        .loc 1 12 0
        add.u32 %r0, %r0, %b; // side
        .loc 1 13 0
        JOIN: bar.sync 0; // barrier
        .loc 1 14 0
        red.global.add.u32 [%own], %r0; // last";
    Kernel::with_items(3, 64, ".file 1 \"example.cu\"", body)
}

/// Carries out a command in small slices.
fn go(debugger: &mut Debugger, command: Command) -> Pause {
    debugger.command(command);
    while !debugger.run(1000) {}
    debugger.pause().unwrap()
}

fn line(debugger: &Debugger) -> u32 {
    debugger.position().unwrap().site.span.line
}

fn register(debugger: &Debugger, name: &str) -> [u64; 32] {
    debugger.registers().into_iter().find(|register| register.name == name).unwrap().values
}

fn focus(block: u32, warp: usize, lane: usize) -> Focus {
    Focus { block: [block, 0, 0], warp, lane }
}

#[test]
fn steps_follow_lines_and_show_the_active_lanes() {
    let kernel = example();
    let mut debugger = Debugger::new(kernel.timeline(&[1]));
    assert_eq!((debugger.pause(), debugger.timeline().time()), (Some(Pause::Arrived), 0));
    for mark in ["// first", "// test"] {
        go(&mut debugger, Command::StepLine);
        assert_eq!(line(&debugger), kernel.line(mark));
    }
    assert_eq!(register(&debugger, "%r0")[..3], [100, 101, 102]);
    assert_eq!(debugger.shared()[0].bytes[4..8], 101u32.to_le_bytes());
    go(&mut debugger, Command::Step);
    assert_eq!(debugger.position().unwrap().active, 0xf);
    go(&mut debugger, Command::Step);
    let paths: Vec<_> =
        debugger.warps()[0].iter().map(|p| (p.lanes, p.site.span.line, p.activity)).collect();
    let (side, barrier) = (kernel.line("// side"), kernel.line("// barrier"));
    assert_eq!(paths, [(!0xf, side, Activity::Next), (0xf, barrier, Activity::Behind)]);
    go(&mut debugger, Command::StepBackLine);
    assert_eq!(line(&debugger), kernel.line("// test"));
}

#[test]
fn any_block_can_be_chosen_and_shows_who_waits() {
    let kernel = example();
    let mut debugger = Debugger::new(kernel.timeline(&[1]));
    go(&mut debugger, Command::Focus(focus(2, 1, 5)));
    go(&mut debugger, Command::StepToBarrier);
    assert_eq!((debugger.focus(), register(&debugger, "%r0")[5]), (focus(2, 1, 5), 139));
    let activities: Vec<_> = debugger.warps().iter().map(|paths| paths[0].activity).collect();
    assert_eq!(activities, [Activity::AtBarrier(0), Activity::Next]);
    assert_eq!(kernel.words(debugger.timeline().memory())[0], 200);

    go(&mut debugger, Command::Focus(focus(1, 0, 0)));
    assert_eq!(kernel.words(debugger.timeline().memory())[0], 100);
    assert_eq!(go(&mut debugger, Command::StepBack), Pause::NothingEarlier);
    go(&mut debugger, Command::Focus(focus(3, 0, 0)));
    assert_eq!(debugger.focus(), focus(1, 0, 0));
    go(&mut debugger, Command::StepToBarrier);
    assert_eq!(go(&mut debugger, Command::StepToBarrier), Pause::WarpExited);
    assert_eq!(debugger.focus(), focus(1, 1, 0));
}

#[test]
fn breakpoints_are_met_by_every_warp_of_every_launch_both_ways() {
    let kernel = example();
    for breakpoint in
        [Breakpoint::Ptx(kernel.line("// test")), Breakpoint::Source { file: 1, line: 11 }]
    {
        let mut debugger = Debugger::new(kernel.timeline(&[2, 0, 1]));
        debugger.breakpoints.insert(breakpoint);
        let mut stops = |command| {
            let stop = || {
                (go(&mut debugger, command) == Pause::Breakpoint).then(|| {
                    assert_eq!(line(&debugger), kernel.line("// test"));
                    (debugger.timeline().stage(), debugger.timeline().time(), debugger.focus())
                })
            };
            std::iter::from_fn(stop).collect::<Vec<_>>()
        };
        let (forward, mut backward) = (stops(Command::Continue), stops(Command::ContinueBack));
        backward.reverse();
        assert_eq!((forward.len(), forward[17].0, forward[17].2), (18, 2, focus(2, 1, 0)));
        assert_eq!(forward, backward);
        go(&mut debugger, Command::Stage(2));
        assert_eq!(kernel.words(debugger.timeline().memory())[0], 600);
    }
}

#[test]
fn stepping_back_restores_each_state_far_into_a_run() {
    let body = "LOOP: add.u32 %r0, %r0, 1; st.global.u32 [%own], %r0; bar.sync 0;
        setp.lt.u32 %p, %r0, 9000; @%p bra LOOP;
        st.global.u32 [%own+-4], 0;";
    let kernel = Kernel::new(1, 64, body);
    let mut debugger = Debugger::new(kernel.timeline(&[1]));
    assert_eq!(go(&mut debugger, Command::Continue), Pause::Fault);
    let state = |d: &Debugger| {
        (d.timeline().time(), line(d), register(d, "%r0"), kernel.words(d.timeline().memory()))
    };
    let mut states = Vec::new();
    for _ in 0..12 {
        assert_eq!(go(&mut debugger, Command::StepBack), Pause::Arrived);
        states.push(state(&debugger));
    }
    assert_eq!([states[0].2[0], states[11].2[0]], [9000, 8998]);
    for want in states.iter().rev() {
        assert_eq!(&state(&debugger), want);
        go(&mut debugger, Command::Step);
    }
    assert_eq!(go(&mut debugger, Command::Step), Pause::Fault);
}

#[test]
fn an_endless_run_can_be_interrupted() {
    let mut debugger =
        Debugger::new(Kernel::new(1, 1, "LOOP: add.u32 %r0, %r0, 1; bra LOOP;").timeline(&[1]));
    debugger.command(Command::Continue);
    assert!(!debugger.run(3000) && debugger.pause().is_none());
    debugger.interrupt();
    assert!(debugger.run(10));
    assert_eq!((debugger.pause(), register(&debugger, "%r0")[0]), (Some(Pause::Interrupted), 998));
}

#[test]
fn a_finding_opens_at_its_thread_and_instruction() {
    let kernel =
        Kernel::new(2, 64, "setp.eq.u32 %p, %t, 37;\n @%p st.global.u32 [%out], %b; // here");
    let mut checker = Checker::new(kernel.timeline(&[1]));
    while !checker.run(10) {}
    let mut debugger = Debugger::new(kernel.timeline(&[1]));
    go(&mut debugger, Command::Visit(checker.issues().next().unwrap().visit));
    assert_eq!((debugger.focus(), line(&debugger)), (focus(1, 1, 5), kernel.line("// here")));
}
