//! How long an edit takes to reach WGSL: for `scene.cu`, and for the programs in `conformance/`.

use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use ptxplay_translator::{LaunchFacts, Options, Target, translate};

const RUNS: usize = 21;

fn main() -> io::Result<()> {
    let scene = include_str!("scene.cu");
    let [compiled, total] = time(scene);
    println!("scene.cu, {} lines", scene.lines().count());
    println!("    at first: {compiled:.1} ms to PTX, {total:.1} ms to WGSL");
    let [compiled, total] = median(scene);
    println!("    median:   {compiled:.1} ms to PTX, {total:.1} ms to WGSL");

    let mut totals = Vec::new();
    for entry in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/cases/programs").read_dir()?
    {
        let folder = entry?.path();
        totals.push((median(&fs::read_to_string(folder.join("kernel.cu"))?)[1], folder));
    }
    totals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (middle, (worst, folder)) = (totals[totals.len() / 2].0, &totals[totals.len() - 1]);
    let name = folder.file_name().unwrap_or_default().display();
    println!(
        "{} programs to WGSL: median {middle:.1} ms, worst {worst:.1} ms ({name})",
        totals.len()
    );
    Ok(())
}

fn median(source: &str) -> [f64; 2] {
    let mut runs: Vec<_> = (0..RUNS).map(|_| time(source)).collect();
    runs.sort_by(|a, b| a[1].total_cmp(&b[1]));
    runs[RUNS / 2]
}

/// Milliseconds to PTX, and to the checked WGSL of every kernel.
fn time(source: &str) -> [f64; 2] {
    let start = Instant::now();
    let ptx = ptxplay_cuda_c::compile(
        ptxplay_source::SourceFile::new("kernel.cu", source),
        &Default::default(),
        &ptxplay_cuda_c::NoHeaders,
    )
    .expect("the source compiles")
    .ptx;
    let compiled = start.elapsed();
    for module in ptxplay_ptx::parse(&ptx).expect("the PTX is valid") {
        for kernel in module.kernels() {
            let facts =
                LaunchFacts::assumed(&module, kernel, [256, 1, 1]).expect("the kernel lowers");
            let shader =
                translate(&module, kernel, &facts, &Target::default(), &Options::default());
            std::hint::black_box(shader.expect("the kernel translates"));
        }
    }
    [compiled, start.elapsed()].map(|time| time.as_secs_f64() * 1e3)
}
