//! How many thread-instructions a second the simulator runs on one core.

use std::time::{Duration, Instant};

use ptxplay_ptx::AddressMap;
use ptxplay_simulator::{Launch, Memory, Program, Simulation};

const PTX: &str = include_str!("../../conformance/bench/matmul-tiled/kernel.ptx");
const SIZE: u32 = 256;
const RUNS: u32 = 10;

/// The time that this thread has spent on a core, where the system tells.
fn cpu_time() -> Option<Duration> {
    let statistics = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
    Some(Duration::from_nanos(statistics.split(' ').next()?.parse().ok()?))
}

fn main() {
    let module = ptxplay_ptx::parse(PTX).unwrap().remove(0);
    let addresses = AddressMap::new(&module, 3).unwrap();
    let program = Program::new(&module, module.kernels().next().unwrap(), &addresses).unwrap();
    let element = |index: u32| (index * 7 % 17) as f32 / 8.0 - 1.0;
    let mut memory = Memory::new(&module, addresses.clone());
    let mut arguments = Vec::new();
    for buffer in (0..3).map(|number| addresses.buffer(number)) {
        memory.set(buffer, (0..SIZE * SIZE).flat_map(|i| element(i).to_le_bytes()).collect());
        arguments.push(addresses.address(buffer).to_le_bytes().to_vec());
    }
    arguments.push(SIZE.to_le_bytes().to_vec());
    let launch = Launch::new([SIZE / 32, SIZE / 32, 1], [32, 32, 1], arguments);

    let (start, cpu_start, mut instructions) = (Instant::now(), cpu_time(), 0);
    for _ in 0..RUNS {
        let mut simulation = Simulation::new(&program, launch.clone()).unwrap();
        while !simulation.run(&mut memory, 50_000).unwrap() {}
        instructions += simulation.thread_instructions();
    }
    let (wall, cpu) = (start.elapsed(), cpu_time().zip(cpu_start).map(|(end, start)| end - start));

    let corner: f32 = (0..SIZE).map(|k| element(k) * element(k * SIZE)).sum();
    assert_eq!(memory.bytes(addresses.buffer(2))[..4], corner.to_le_bytes());
    println!("matmul-tiled, {SIZE} x {SIZE}, {RUNS} runs: {instructions} thread-instructions");
    for (clock, time) in [("wall", Some(wall)), ("CPU", cpu)] {
        if let Some(seconds) = time.map(|time| time.as_secs_f64()) {
            let rate = instructions as f64 / seconds / 1e6;
            println!("{clock:>4} time {seconds:.3} s: {rate:.0} million a second");
        }
    }
}
