//! Compiling, and running on the simulator.

use ptxplay_cuda_c::{Compiled, Options};
use ptxplay_ptx::AddressMap;
use ptxplay_simulator::{Checker, Issue, Launch, Memory, Program, Simulation, Stage, Timeline};
use ptxplay_source::{Diagnostic, SourceFile};

pub fn compile(source: &str, name: &str) -> Result<Compiled, Vec<Diagnostic>> {
    let headers = vec![SourceFile::new("trace.h", include_str!("programs/trace.h"))];
    ptxplay_cuda_c::compile(SourceFile::new(name, source), &Options::default(), &headers)
        .map_err(|failure| failure.errors)
}

pub fn ptx(source: &str) -> String {
    let rendered = |errors: Vec<Diagnostic>| errors[0].render("test.cu", source);
    compile(source, "test.cu").unwrap_or_else(|errors| panic!("{}", rendered(errors))).ptx
}

pub fn errors(source: &str) -> Vec<Diagnostic> {
    compile(source, "test.cu").err().unwrap_or_else(|| panic!("this compiles: {source:.300}"))
}

/// Runs the only kernel, which takes an `int`, in one thread with the argument 1. Gives its fault.
pub fn fault(source: &str) -> Option<String> {
    fault_of_ptx(&ptx(source))
}

fn prepare(ptx: &str) -> (Program, Launch, Memory) {
    let module = ptxplay_ptx::parse(ptx).unwrap().remove(0);
    let addresses = AddressMap::new(&module, 0).unwrap();
    let program = Program::new(&module, module.kernels().next().unwrap(), &addresses).unwrap();
    let mut launch = Launch::new([1; 3], [1; 3], vec![1_i32.to_le_bytes().to_vec()]);
    launch.dynamic_shared_bytes = 64;
    (program, launch, Memory::new(&module, addresses))
}

/// What the checker finds in the launch that [`fault`] makes.
pub fn issues(ptx: &str) -> Vec<Issue> {
    let (program, launch, memory) = prepare(ptx);
    let stages = vec![Stage::new(&program, launch, 1).unwrap()];
    let mut checker = Checker::new(Timeline::new(memory, stages));
    while !checker.run(u64::MAX) {}
    checker.issues().cloned().collect()
}

pub fn fault_of_ptx(ptx: &str) -> Option<String> {
    let (program, launch, mut memory) = prepare(ptx);
    let mut simulation = Simulation::new(&program, launch).unwrap();
    loop {
        match simulation.run(&mut memory, u64::MAX) {
            Ok(false) => {}
            done => return done.err().map(|fault| format!("{fault:?}")),
        }
    }
}
