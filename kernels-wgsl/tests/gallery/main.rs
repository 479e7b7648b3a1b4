//! Each entry's files, WGSL and results.

mod contents;
mod exercises;
mod lessons;
mod runs;
mod wgsl;

use libtest_mimic::{Arguments, Failed, Trial};
use ptxplay_kernels::{Entry, LAUNCH, entries};
use ptxplay_launch::{Job, LaunchFile, MemoryFiles, Runner};
use ptxplay_runtime::Engine;

type Checked = Result<(), Failed>;

fn main() -> std::process::ExitCode {
    let runner = Runner::new();
    let mut trials = vec![
        Trial::test("course", contents::course),
        Trial::test("lessons", lessons::quoted_counts),
    ];
    for entry in entries() {
        let mut add = |kind: &str, check: fn(&Entry, &Runner) -> Checked| {
            let runner = runner.clone();
            trials
                .push(Trial::test(format!("{kind}/{}", entry.name), move || check(entry, &runner)));
        };
        add("files", |entry, _| contents::files(entry));
        add("wgsl", |entry, _| wgsl::is_fresh(entry));
        add("checker", |entry, _| lessons::findings(entry, false));
        add("compiled/checker", |entry, _| lessons::findings(entry, true));
        add("sim", |entry, runner| runs::expectation(entry, runner, Engine::Sim));
        add("gpu", |entry, runner| runs::expectation(entry, runner, Engine::Gpu));
        add("compiled/sim", |entry, runner| runs::compiled(entry, runner, Engine::Sim));
        add("compiled/gpu", |entry, runner| runs::compiled(entry, runner, Engine::Gpu));
        let Ok(file) = launch_file(entry) else { continue };
        if !file.sliders.is_empty() {
            add("sliders", runs::sliders);
        }
        if file.play {
            add("play", runs::play);
        }
    }
    trials.push(Trial::test("exercises", exercises::course));
    for shipped in ptxplay_kernels::exercises() {
        let (name, runner) = (shipped.name, runner.clone());
        trials.push(Trial::test(format!("exercise/marks/{name}"), || exercises::marks(shipped)));
        let results = move || exercises::results(shipped, &runner);
        trials.push(Trial::test(format!("exercise/results/{name}"), results));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn launch_file(entry: &Entry) -> Result<LaunchFile, Failed> {
    Ok(LaunchFile::parse(LAUNCH, entry.text(LAUNCH).ok_or("there is no launch file")?)?)
}

/// A job that reads the embedded files, as an installed program does.
fn job(entry: &Entry, file: &LaunchFile) -> Result<Job, Failed> {
    let files = entry.files().iter().filter_map(|file| Some((file.name, file.bytes?)));
    Ok(Job::new(file, &files.collect::<MemoryFiles>())?)
}

fn folder() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("gallery")
}
