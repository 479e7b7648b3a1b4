//! The runtime through its public interface.

mod arguments;
mod data_files;
mod engines;
mod expectations;
mod launch_files;
mod limits;
mod proposals;

use ptxplay_runtime::{Array, Control, Engine, Job, MemoryFiles, Options, Outcome, Result, Runner};

const KERNELS: &str = include_str!("kernels.ptx");
const ENGINES: [Engine; 2] = [Engine::Sim, Engine::Gpu];

fn files() -> MemoryFiles {
    MemoryFiles::from_iter([("kernels.ptx", KERNELS)])
}

/// A launch file of `kernels.ptx` with these further keys.
fn job(keys: &str) -> Result<Job> {
    Job::from_toml("launch.toml", &format!("format = 1\nptx = 'kernels.ptx'\n{keys}"), &files())
}

/// The keys of one launch of one block.
fn launch(kernel: &str, threads: u32, args: &str) -> String {
    format!(
        "\n[[launches]]\nkernel = '{kernel}'\ngrid = [1]\nblock = [{threads}]\nargs = [{args}]\n"
    )
}

fn run(job: Job, options: &Options) -> Result<Outcome> {
    static RUNNER: std::sync::LazyLock<Runner> = std::sync::LazyLock::new(Runner::new);
    pollster::block_on(RUNNER.run(job, options, &Control::new()))
}

fn values(array: &Array) -> Vec<f64> {
    (0..array.len()).map(|index| array.get_f64(index)).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, parts: &[&str]) {
    let Err(error) = result else { panic!("accepted; expected an error with {parts:?}") };
    let text = error.to_string();
    assert!(parts.iter().all(|part| text.contains(part)), "expected {parts:?} in:\n{text}");
}
