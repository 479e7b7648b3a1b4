//! Every launch file of `conformance/` as a test of its own, named `VARIANT::PATH`.
//!
//! Each case runs on the simulator and on the GPU. The other variants take turns, so that each
//! meets a sample of the cases; `PTXPLAY_CONFORMANCE=all` runs every variant on every case.
//!
//! A `PATH` that ends in `kernel` is a program's CUDA through our own compiler, on the same launch.

mod sanitize;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use libtest_mimic::{Arguments, Failed, Trial};
use ptxplay_launch::{Folder, Job, Outcome, Runner, read_text};
use ptxplay_runtime::{Control, Engine, Limits, Options, Program, Specialise, fault_name};
use ptxplay_translator::{Math, Routes};

/// Routes concern memory, control flow and synchronisation, which instruction cases hardly have.
const INSTRUCTION_STRIDE: usize = 4;
/// The findings in `faulty/` that end a launch on every engine. The checker finds the others.
const FAULTS: [&str; 4] = ["out-of-bounds", "misaligned", "assert", "runaway"];

fn main() -> std::process::ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance");
    let everything = std::env::var("PTXPLAY_CONFORMANCE").is_ok_and(|value| value == "all");
    let engines =
        [Engine::Sim, Engine::Gpu].map(|engine| (engine.to_string(), Options::on(engine)));
    let (variants, mut trials) = (variants(), Vec::new());
    let mut add = |path: &Path, (name, options): &(String, Options), test: Test| {
        let case = path.strip_prefix(&root).unwrap().with_extension("");
        let (path, options) = (path.to_owned(), options.clone());
        let name = format!("{name}::{}", case.display());
        let run = move |runner: &Runner| on_large_stack(|| test(runner, &path, &options));
        trials.push(Trial::test(name, move || with_idle_runner(run)));
    };

    for (folder, stride) in
        [("programs", 1), ("producers", 1), ("instructions", INSTRUCTION_STRIDE)]
    {
        for (index, path) in launch_files(&root.join("cases").join(folder)).iter().enumerate() {
            // An odd period does not fall in step with a program's four builds.
            let is_turn = |turn: usize| index % ((stride * variants.len()) | 1) == turn * stride;
            let chosen =
                variants.iter().enumerate().filter(|&(turn, _)| everything || is_turn(turn));
            for variant in engines.iter().chain(chosen.map(|(_, variant)| variant)) {
                add(path, variant, meets_expectation);
            }
        }
    }
    for path in launch_files(&root.join("fuzzed")) {
        engines.iter().chain(&variants).for_each(|variant| add(&path, variant, meets_expectation));
    }
    let checker = ("sanitize".to_owned(), Options::default());
    for path in launch_files(&root.join("cases")) {
        add(&path, &checker, sanitize::finds_nothing_false);
    }
    for path in sources(&root.join("cases/programs")) {
        engines.iter().for_each(|engine| add(&path, engine, meets_expectation));
        add(&path, &checker, sanitize::finds_nothing_false);
    }
    for path in [launch_files, sources].into_iter().flat_map(|list| list(&root.join("faulty"))) {
        add(&path, &checker, sanitize::finds_the_marked_bug);
        if FAULTS.contains(&finding(&path).unwrap().as_str()) {
            engines.iter().chain(&variants[..1]).for_each(|variant| add(&path, variant, faults));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// A software device compiles one shader at a time, so tests that run together get one each.
fn with_idle_runner<T>(run: impl FnOnce(&Runner) -> T) -> T {
    static IDLE: Mutex<Vec<Runner>> = Mutex::new(Vec::new());
    let runner = IDLE.lock().unwrap().pop().unwrap_or_default();
    let result = run(&runner);
    IDLE.lock().unwrap().push(runner);
    result
}

type Test = fn(&Runner, &Path, &Options) -> Result<(), Failed>;

fn variants() -> Vec<(String, Options)> {
    let variant = |name: &str, change: &dyn Fn(&mut Options)| {
        let mut options = Options::on(Engine::Gpu);
        change(&mut options);
        (name.to_owned(), options)
    };
    let mut variants = vec![
        variant("baseline", &|options| options.limits = Limits::Baseline),
        variant("unchecked", &|options| options.checked = false),
        variant("exact", &|options| options.math = Some(Math::Exact)),
        variant("specialised", &|options| options.specialise = Specialise::Always),
    ];
    variants.extend(Routes::NAMES.map(|route| {
        variant(route, &|options| options.force = Routes::default().with(route).unwrap())
    }));
    variants
}

fn launch_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let within = |path: PathBuf| if path.is_dir() { launch_files(&path) } else { vec![path] };
    let files = paths.into_iter().flat_map(within);
    files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut sources: Vec<_> =
        launch_files(folder).iter().map(|path| path.with_file_name("kernel.cu")).collect();
    sources.dedup();
    sources
}

/// `path`, or the launch file for the CUDA at `path`.
fn launch_file(path: &Path) -> PathBuf {
    if path.ends_with("kernel.cu") {
        return launch_files(path.parent().unwrap()).pop().unwrap();
    }
    path.to_owned()
}

fn open(path: &Path) -> ptxplay_runtime::Result<Job> {
    let launch = launch_file(path);
    if launch == path {
        return Job::open(path);
    }
    let program = |_: &mut _| Program::compile("kernel.cu", &read_text(path)?);
    Job::from_toml_with("launch.toml", &read_text(&launch)?, &Folder::of(&launch), program)
}

/// Shader compilers recurse as deeply as a kernel nests.
fn on_large_stack(test: impl FnOnce() -> Result<(), Failed> + Send) -> Result<(), Failed> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, test)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn run(
    runner: &Runner,
    path: &Path,
    options: &Options,
) -> Result<Outcome, ptxplay_launch::RunError> {
    pollster::block_on(runner.run(open(path)?, options, &Control::new()))
}

fn meets_expectation(runner: &Runner, path: &Path, options: &Options) -> Result<(), Failed> {
    let outcome = run(runner, path, options)?;
    assert_eq!(outcome.engine, options.engine);
    assert!(outcome.expectations > 0, "the case expects nothing");
    outcome.mismatches.first().map_or(Ok(()), |mismatch| Err(mismatch.into()))
}

fn finding(path: &Path) -> Option<String> {
    let text = std::fs::read_to_string(launch_file(path)).unwrap();
    text.lines().find_map(|line| line.strip_prefix("# finding: ")).map(str::to_owned)
}

fn marked_line(path: &Path) -> u32 {
    let cuda = std::fs::read_to_string(path.with_file_name("kernel.cu")).unwrap();
    1 + cuda.lines().position(|line| line.contains("// fault")).unwrap() as u32
}

/// The launch ends in the marked kind of fault, on the CUDA line that is marked.
fn faults(runner: &Runner, path: &Path, options: &Options) -> Result<(), Failed> {
    let mut options = options.clone();
    options.loop_budget = 10_000;
    let error = run(runner, path, &options).err().ok_or("it ran without a fault")?;
    let fault = error.fault().ok_or_else(|| error.clone())?;
    assert_eq!(fault_name(&fault.kind), finding(path).unwrap());
    let line = marked_line(path);
    assert!(error.to_string().contains(&format!("kernel.cu:{line}")), "{error}");
    Ok(())
}
