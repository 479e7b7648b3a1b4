//! The tools replay what a device was asked to do.

use ptxplay_runtime::Engine;
use ptxplay_simulator::{Checker, Command, Debugger, IssueKind, Timeline};

use crate::{Host, bytes};

#[test]
fn a_replay_has_the_hosts_calls_between_its_launches() {
    let mut host = Host::on(Engine::Gpu);
    let (x, y) = (host.ints(&[1, 2]), host.ints(&[0, 0]));
    host.start("add", 2, &[x, x], &[10]);
    host.copy(y, x.offset(4), 4).unwrap();
    host.finish().unwrap();
    host.free(x).unwrap();
    let total = host.ints(&[0, -1]);
    host.write(y.offset(4), bytes(&[100])).unwrap();
    host.start("add", 2, &[y, y], &[1]);
    host.start("sum", 1, &[total, y], &[2]);
    host.fill(total.offset(4), 0, 4).unwrap();
    assert_eq!(host.get(total, 2), [114, 0]);

    let start = host.record().unwrap().timeline().unwrap();
    let held = |timeline: &Timeline, address: ptxplay_runtime::Address| {
        timeline.memory().bytes(host.addresses().locate(address.0).unwrap().0).to_vec()
    };
    let mut checker = Checker::new(start.clone());
    while !checker.run(1000) {}
    assert_eq!(checker.issues().count(), 0);
    assert_eq!([total, x].map(|at| held(checker.timeline(), at)), [bytes(&[114, 0]), vec![]]);

    let mut debugger = Debugger::new(start);
    for (stage, wanted) in [(2, [13, 101]), (1, [12, 100]), (0, [0, 0])] {
        debugger.command(Command::Stage(stage));
        while !debugger.run(1000) {}
        assert_eq!(held(debugger.timeline(), y), bytes(&wanted), "stage {stage}");
    }
}

#[test]
fn a_finding_has_the_number_of_its_launch() {
    let mut host = Host::on(Engine::Sim);
    let (x, y) = (host.ints(&[0; 64]), host.ints(&[0]));
    host.start("add", 64, &[x, x], &[1]);
    let racy = host.launch(crate::launch("sum", 64, &[y, x], &[2])).unwrap();
    let mut checker = Checker::new(host.record().unwrap().timeline().unwrap());
    while !checker.run(1000) {}
    let race = checker.issues().find(|issue| issue.kind == IssueKind::Race).unwrap();
    assert_eq!(race.visit.stage as u64, racy.0);
}
