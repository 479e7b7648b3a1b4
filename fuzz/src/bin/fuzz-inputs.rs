//! Gives damaged files to one target for a while, and writes out each that it does not survive.
//!
//! A stack overflow cannot be caught, so the cases run in a child process. Before each it notes how
//! far it is; when it dies, another starts at the next seed.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::Context;
use clap::{Parser, ValueEnum};
use cpu_time::ProcessTime;
use ptxplay_fuzz::inputs::{Fuzzer, Target};

/// As much as the command and the desktop app give to their work.
const STACK_BYTES: usize = 64 << 20;

/// Gives damaged copies of the repository's files to a reader. Times are processor time.
#[derive(Parser)]
struct Args {
    target: Target,
    /// The first case's seed. Each next case has the next one
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// When to start no more cases
    #[arg(long, default_value_t = 60)]
    seconds: u64,
    /// The most cases to run
    #[arg(long, default_value_t = u64::MAX, hide_default_value = true)]
    cases: u64,
    /// How many seconds a case may take before it counts as a hang
    #[arg(long, default_value_t = 5)]
    timeout: u64,
    /// The repository
    #[arg(long, default_value = ".")]
    root: PathBuf,
    /// Where failing inputs are written, each named for its target and seed
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
    /// Be the child, and note progress in this file
    #[arg(long, hide = true)]
    child: Option<PathBuf>,
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let failed = match &args.child {
        Some(progress) => watch(&args, progress).map(|()| 0)?,
        None => supervise(&args)?,
    };
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Gives the number of failures.
fn supervise(args: &Args) -> anyhow::Result<u64> {
    let fuzzer = Fuzzer::new(args.target, &args.root)?;
    let name = args.target.to_possible_value().context("a target has a name")?;
    let name = name.get_name();
    std::fs::create_dir_all(&args.out)?;
    let progress = tempfile::NamedTempFile::new()?;
    let [mut cases, mut accepted, mut milliseconds, mut failed] = [0; 4];
    while cases < args.cases && milliseconds / 1000 < args.seconds {
        // A minute at a time, so that there is a count to print.
        let seconds = (args.seconds - milliseconds / 1000).min(60);
        let mut child = Command::new(std::env::current_exe()?);
        child.arg(name).arg("--root").arg(&args.root).arg("--child").arg(progress.path());
        child.arg(format!("--seed={}", args.seed + cases)).arg(format!("--seconds={seconds}"));
        child.arg(format!("--cases={}", args.cases - cases));
        let status = child.arg(format!("--timeout={}", args.timeout)).status()?;
        let noted = std::fs::read_to_string(progress.path())?;
        let noted = noted.split_whitespace().map(str::parse).collect::<Result<Vec<u64>, _>>()?;
        let [done, good, spent] = noted[..] else { anyhow::bail!("the child did not start") };
        (cases, accepted, milliseconds) = (cases + done, accepted + good, milliseconds + spent);
        if !status.success() {
            let (seed, input) = (args.seed + cases, fuzzer.input(args.seed + cases));
            let extension = input.path.extension().unwrap_or_default();
            let path = args.out.join(format!("{name}-{seed}")).with_extension(extension);
            std::fs::write(&path, &input.bytes)?;
            println!("FAILED ({status}): {}, from {}", path.display(), input.path.display());
            (cases, failed) = (cases + 1, failed + 1);
        }
        let seconds = milliseconds / 1000;
        println!("{name}: {cases} cases, {accepted} accepted, {failed} failed, in {seconds} s");
    }
    Ok(failed)
}

/// Runs the cases, and ends the process if one panics on any thread or takes too long.
fn watch(args: &Args, progress: &Path) -> anyhow::Result<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    let (start, case_start) = (ProcessTime::now(), AtomicU64::new(0));
    let now = || start.elapsed().as_millis() as u64;
    let work = || -> anyhow::Result<()> {
        let (mut fuzzer, mut accepted) = (Fuzzer::new(args.target, &args.root)?, 0);
        let mut progress = File::create(progress)?;
        for done in 0.. {
            let spent = now();
            case_start.store(spent, Relaxed);
            progress.rewind()?;
            progress.write_all(format!("{done} {accepted} {spent}").as_bytes())?;
            if done == args.cases || spent / 1000 >= args.seconds {
                break;
            }
            accepted += u64::from(fuzzer.accepts(args.seed + done));
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let (sender, result) = channel();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, move || sender.send(work()))?;
        loop {
            match result.recv_timeout(Duration::from_millis(500)) {
                Err(RecvTimeoutError::Timeout) => {}
                over => return over?,
            }
            if now().saturating_sub(case_start.load(Relaxed)) / 1000 >= args.timeout {
                eprintln!("a case has taken more than {} s", args.timeout);
                std::process::exit(102);
            }
        }
    })
}
