//! `ptxplay run`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ptxplay_runtime::{Array, Control, Job, Options, Outcome, Runner, file_stems};

use super::flags::EngineFlags;
use super::source::Source;
use super::{Verdict, output};

/// Run a launch file, an entry of the gallery, or a kernel
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay run mandelbrot
  ptxplay run launch.toml --engine sim --out results")]
pub struct Args {
    /// A launch file (*.toml), or a name that `ptxplay list` shows
    #[arg(value_name = "FILE|NAME")]
    source: PathBuf,
    /// Write each buffer into this folder as NAME.npy
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(args: &Args) -> Verdict {
    let job = Source::new(&args.source)?.job()?;
    let outcome = match run_with_bar(job, &args.engine.options()) {
        Ok(outcome) => outcome,
        Err(error) => {
            error.outcome().into_iter().for_each(narrate);
            note!("{error}");
            if error.is_expected() {
                say!("passed: the launch file expects this fault");
            }
            return Ok(error.is_expected());
        }
    };
    narrate(&outcome);
    for (name, array) in &outcome.buffers {
        say!("{name}: {array:?} = {}", preview(array));
    }
    if let Some(folder) = &args.out {
        save(&outcome, folder)?;
    }
    outcome.mismatches.iter().for_each(|mismatch| note!("error: {mismatch}"));
    if outcome.expectations > 0 && outcome.mismatches.is_empty() {
        say!("passed: the result is the expected one");
    }
    Ok(outcome.mismatches.is_empty())
}

fn run_with_bar(job: Job, options: &Options) -> ptxplay_runtime::Result<Outcome> {
    const STEPS: f32 = 1000.0;
    let control = &Control::new();
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut bar = None;
            while ended.recv_timeout(Duration::from_millis(250)) == Err(RecvTimeoutError::Timeout) {
                let bar = bar.get_or_insert_with(|| output::progress_bar(STEPS as u64));
                bar.set_position((control.progress() * STEPS) as u64);
            }
            bar.inspect(indicatif::ProgressBar::finish_and_clear);
        });
        pollster::block_on(Runner::new().run(job, options, control))
    })
}

/// The notes, the engine, and what the kernels printed.
fn narrate(outcome: &Outcome) {
    outcome.notes.iter().for_each(|note| note!("{note}\n"));
    if let Some(why) = &outcome.fallback {
        note!("note: using the simulator: {why}");
    }
    let time = output::duration(outcome.kernel_time);
    note!("ran on {} (engine {}): kernel time {time}", outcome.device, outcome.engine);
    outcome.printed.iter().for_each(|line| say!("{line}"));
}

/// All of a short array, or both ends of a long one.
fn preview(array: &Array) -> String {
    const WHOLE: usize = 16;
    const END: usize = 4;
    let list =
        |range: std::ops::Range<usize>| range.map(|i| array.text(i)).collect::<Vec<_>>().join(", ");
    match array.len() {
        length @ ..=WHOLE => format!("[{}]", list(0..length)),
        length => format!("[{}, ..., {}]", list(0..END), list(length - END..length)),
    }
}

fn save(outcome: &Outcome, folder: &Path) -> anyhow::Result<()> {
    let stems = file_stems(outcome.buffers.iter().map(|(name, _)| name.as_str()));
    for ((name, array), stem) in outcome.buffers.iter().zip(stems) {
        if stem != *name {
            note!("note: buffer {name:?} is saved as {stem}.npy");
        }
        output::save(&folder.join(stem + ".npy"), &[&array.npy_header(), array.bytes()])?;
    }
    Ok(())
}
