//! How long translation takes: for the programs in `conformance/`, beside `ptxas` if it is on the
//! `PATH`, and for generated modules of growing size.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

use ptxplay_translator::{LaunchFacts, Options, Target, translate};

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter_map(|word| word.parse().ok()).collect();
    if let [kernels, steps] = arguments[..] {
        // One size alone, so that a tool can measure the process's memory.
        println!("{:?}", time(&module(kernels, steps)));
        return Ok(());
    }
    beside_ptxas(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance/cases/programs"))?;
    for (what, small, large) in [("kernel", (1, 500), (1, 5000)), ("module", (50, 20), (500, 20))] {
        let [small, large] = [small, large].map(|(kernels, steps)| {
            let text = module(kernels, steps);
            (0..5).map(|_| time(&text)).min().unwrap_or_default()
        });
        let growth = large.as_secs_f64() / small.as_secs_f64();
        println!("a {what} ten times as large: {small:.1?} to {large:.1?}, {growth:.1} times");
    }
    Ok(())
}

/// From text to the WGSL of every kernel.
fn time(text: &str) -> Duration {
    let start = Instant::now();
    for module in ptxplay_ptx::parse(text).expect("the PTX is valid") {
        for kernel in module.kernels() {
            let block = module[kernel].required_block.unwrap_or([256, 1, 1]);
            let facts = LaunchFacts::assumed(&module, kernel, block).expect("the kernel lowers");
            let shader =
                translate(&module, kernel, &facts, &Target::default(), &Options::default());
            std::hint::black_box(shader.expect("the kernel translates"));
        }
    }
    start.elapsed()
}

fn beside_ptxas(folder: &Path) -> io::Result<()> {
    let mut files = Vec::<PathBuf>::new();
    for program in fs::read_dir(folder)? {
        for file in fs::read_dir(program?.path())? {
            files.push(file?.path());
        }
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ptx"));
    let cubin = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed.cubin");
    let (mut ours, mut theirs, mut accepted) = (Duration::ZERO, Duration::ZERO, 0);
    for file in &files {
        let start = Instant::now();
        let ptxas =
            Command::new("ptxas").arg("-arch=sm_90").arg(file).arg("-o").arg(&cubin).output();
        if ptxas.is_ok_and(|output| output.status.success()) {
            theirs += start.elapsed();
            ours += time(&fs::read_to_string(file)?);
            accepted += 1;
        }
    }
    println!(
        "ptxas accepts {accepted} of {} files: it takes {theirs:.2?}, we {ours:.2?}",
        files.len()
    );
    Ok(())
}

/// Kernels of `steps` steps, each with a load, arithmetic, a branch and a store.
fn module(kernels: usize, steps: usize) -> String {
    let mut text = String::from(".version 8.0\n.target sm_75\n.address_size 64\n");
    for kernel in 0..kernels {
        _ = writeln!(
            text,
            ".entry k{kernel}(.param .u64 data) {{
            .reg .b32 %i, %sum, %r<{steps}>; .reg .b64 %base, %at; .reg .pred %p<{steps}>;
            ld.param.u64 %base, [data]; mov.u32 %i, %tid.x; mov.u32 %sum, 0;
            mad.wide.u32 %at, %i, 4, %base;"
        );
        for n in 0..steps {
            _ = writeln!(
                text,
                "ld.global.u32 %r{n}, [%at+{}]; mad.lo.u32 %sum, %sum, 3, %r{n};
                setp.lt.u32 %p{n}, %sum, %i; @%p{n} bra L{n};
                xor.b32 %sum, %sum, {n}; st.global.u32 [%at], %sum;
                L{n}:",
                4 * n
            );
        }
        text += "ret; }\n";
    }
    text
}
