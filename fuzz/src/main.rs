//! Fuzzes for a while, and writes out each failure, shrunk.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use clap::Parser;
use ptxplay_fuzz::{FailureKind, generate, save, shrink, trial};
use ptxplay_launch::Runner;
use ptxplay_runtime::Limits;

/// Shader compilers recurse as deeply as a kernel nests.
const STACK_BYTES: usize = 64 << 20;

/// Runs random kernels on the GPU engine and on the simulator, and compares their results.
#[derive(Parser)]
struct Args {
    /// The first case's seed. Each next case has the next one
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// When to start no more cases
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The most cases to run
    #[arg(long, default_value_t = u64::MAX, hide_default_value = true)]
    cases: u64,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// How long to spend on shrinking each failure, in seconds
    #[arg(long, default_value_t = 120)]
    shrink_seconds: u64,
    /// Where failures are written, each in a folder named for its seed
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
    /// Print each seed before it runs, to find one that hangs or crashes the driver
    #[arg(long)]
    verbose: bool,
}

fn main() -> anyhow::Result<ExitCode> {
    let (args, runner) = (Args::parse(), Runner::new());
    println!(
        "fuzzing from seed {} on {}",
        args.seed,
        pollster::block_on(runner.adapter(Limits::Adapter))?.name
    );
    // A panic is reported once, with its case, and not at each step of shrinking.
    std::panic::set_hook(Box::new(|_| {}));
    let (start, [started, done, failed]) = (Instant::now(), [0; 3].map(AtomicU64::new));
    let work = || -> anyhow::Result<()> {
        while start.elapsed().as_secs() < args.seconds {
            let number = started.fetch_add(1, Relaxed);
            if number >= args.cases {
                break;
            }
            failed.fetch_add(
                u64::from(!passes(args.seed.wrapping_add(number), &runner, &args)?),
                Relaxed,
            );
            let done = done.fetch_add(1, Relaxed) + 1;
            if done.is_multiple_of(500) {
                println!(
                    "{done} cases in {} s, {} failed",
                    start.elapsed().as_secs(),
                    failed.load(Relaxed)
                );
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let spawn =
            |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let threads = (0..args.threads.max(1)).map(spawn).collect::<Result<Vec<_>, _>>()?;
        threads.into_iter().try_for_each(|thread| {
            thread.join().unwrap_or(Err(anyhow::anyhow!("the fuzzer panicked")))
        })
    })?;
    let (done, failed) = (done.into_inner(), failed.into_inner());
    println!("{} passed, {failed} failed, in {} s", done - failed, start.elapsed().as_secs());
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn passes(seed: u64, runner: &Runner, args: &Args) -> anyhow::Result<bool> {
    if args.verbose {
        println!("seed {seed}");
    }
    let mut case = generate(seed);
    let Err(mut failure) = trial(&case, runner) else { return Ok(true) };
    // Most ways of cutting a kernel down can make it invalid for some other reason.
    if failure.kind != FailureKind::Invalid {
        let (start, time_limit) = (Instant::now(), Duration::from_secs(args.shrink_seconds));
        case = shrink(case, |smaller| {
            let found =
                (start.elapsed() < time_limit).then(|| trial(smaller, runner).err()).flatten();
            found.filter(|found| found.kind == failure.kind).map(|found| failure = found).is_some()
        });
    }
    let folder = args.out.join(seed.to_string());
    save(&case, &folder)?;
    println!(
        "FAILED seed {seed}: {:?}\n  ptxplay check {} {}",
        failure.kind,
        folder.display(),
        case.flags()
    );
    println!("  {}", failure.text.trim_end().replace('\n', "\n  "));
    Ok(false)
}
