//! Runs a case on both engines, and writes one out.

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use pollster::block_on;
use ptxplay_launch::{Job, MemoryFiles, Outcome, Runner};
use ptxplay_runtime::{Control, Engine, Error, ErrorKind, Options};

use crate::Case;

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The reader, the simulator or its checker objects to the kernel.
    Invalid,
    Mismatch,
    /// The GPU engine ended with an error of this kind.
    Error(ErrorKind),
    Panic,
}

/// The job and its result, if the simulator runs it and the checker finds nothing.
///
/// # Errors
/// What they object to.
pub fn simulate(case: &Case) -> Result<(Job, Outcome), Failure> {
    let invalid = |text: String| Failure { kind: FailureKind::Invalid, text };
    let refused = |error: Error| invalid(error.to_string());
    let files = MemoryFiles::from_iter([("kernel.ptx", case.ptx().as_bytes())]);
    let job = Job::from_toml("launch.toml", &case.launch_file(), &files).map_err(refused)?;
    let (mut options, control) = (Options::on(Engine::Sim), Control::new());
    options.loop_budget = case.gpu_options().loop_budget;
    let report = block_on(job.sanitize(&options, &control)).map_err(refused)?;
    if let Some(finding) = report.findings.iter().chain(&report.notes).next() {
        return Err(invalid(finding.message.to_string()));
    }
    let outcome = block_on(Runner::new().run(job.clone(), &options, &control))
        .map_err(|error| refused(error.into()))?;
    Ok((job, outcome))
}

/// # Errors
/// How the GPU engine failed to give the simulator's result.
pub fn trial(case: &Case, runner: &Runner) -> Result<(), Failure> {
    // Unchecked, a loop that is translated wrongly would never end.
    if !case.checked {
        trial(&Case { checked: true, ..case.clone() }, runner)?;
    }
    let compare = || {
        let (job, want) = simulate(case)?;
        let got = block_on(runner.run(job.clone(), &case.gpu_options(), &Control::new())).map_err(
            |error| Failure { kind: FailureKind::Error(error.kind()), text: error.to_string() },
        )?;
        match job.compare(&got, &want).first() {
            Some(mismatch) => {
                Err(Failure { kind: FailureKind::Mismatch, text: mismatch.to_string() })
            }
            None => Ok(()),
        }
    };
    catch_unwind(AssertUnwindSafe(compare)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure { kind: FailureKind::Panic, text: text.unwrap_or_default().to_owned() })
    })
}

/// Writes a launch file that expects the simulator's result, and its PTX, into `folder`.
///
/// # Errors
/// If a file cannot be written.
pub fn save(case: &Case, folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut launch = format!(
        "# Found by the fuzzer with: {}\n# The expected results are the simulator's, not recorded on hardware.\n{}",
        case.flags(),
        case.launch_file()
    );
    let ptx = case.ptx();
    if let Ok(Ok((_, outcome))) = catch_unwind(|| simulate(case)) {
        let is_output = |name: &str| name != "input" && ptx.contains(&format!("[{name}]"));
        for (name, array) in outcome.buffers.iter().filter(|(name, _)| is_output(name)) {
            std::fs::write(folder.join(format!("{name}.expected.npy")), array.to_npy())?;
            _ = write!(launch, "\n[expect.buffers.{name}]\nfile = \"{name}.expected.npy\"\n");
        }
    }
    std::fs::write(folder.join("kernel.ptx"), ptx)?;
    std::fs::write(folder.join("launch.toml"), launch)
}
