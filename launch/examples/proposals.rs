//! Measures how often a proposed launch works: `cargo run --example proposals -- FILE.ptx...`.
//!
//! A launch works if the simulator runs it without a fault and some buffer changes. Only kernels
//! that translate count.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use ptxplay_launch::{Job, MemoryFiles, Runner, Sketch, propose};
use ptxplay_runtime::{Control, Engine, Kernel, Options, Program, Result};
use ptxplay_translator::Target;

fn main() -> Result<()> {
    let (mut tally, mut slowest) = (BTreeMap::<_, u32>::new(), Duration::ZERO);
    for path in std::env::args().skip(1) {
        let program = Program::parse(&path, &ptxplay_launch::read_text(Path::new(&path))?)?;
        for kernel in program.kernels() {
            let start = Instant::now();
            let (verdict, detail) =
                judge(&program, kernel).unwrap_or_else(|error| ("refused", error.summary()));
            slowest = slowest.max(start.elapsed());
            println!("{verdict}\t{path}\t{}\t{detail}", kernel.name);
            *tally.entry(verdict).or_default() += 1;
        }
    }
    println!("{tally:?}; the slowest took {slowest:.1?} to propose, translate and run");
    Ok(())
}

fn judge(program: &Program, kernel: &Kernel) -> Result<(&'static str, String)> {
    let file = propose(program, kernel, &Sketch::default())?;
    let job = Job::with_program(&file, program.clone(), &MemoryFiles::default())?;
    let mut options = Options::on(Engine::Sim);
    options.loop_budget = 100_000;
    job.shaders(&Target::default(), &options)?;
    let (before, threads) = (job.buffers(), job.steps()[0].block().iter().product::<u32>());
    Ok(match pollster::block_on(Runner::new().run(job, &options, &Control::new())) {
        Err(error) => ("faults", error.summary()),
        Ok(outcome) if outcome.buffers == before => ("changes nothing", String::new()),
        Ok(_) if threads < 32 => ("works, on blocks below a warp", String::new()),
        Ok(_) => ("works", String::new()),
    })
}
