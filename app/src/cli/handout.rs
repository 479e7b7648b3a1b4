//! `ptxplay handout`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use ptxplay_launch::{CompileOptions, Exercise, LaunchFile};
use ptxplay_session::client::Client;
use ptxplay_session::file::FileKind;
use ptxplay_session::protocol::commands::{FindOutside, Input, ReadExercise};
use ptxplay_session::protocol::{MakeHandout, Mark, text_of};

use super::Verdict;
use super::code::CodeFlags;
use super::output_files::OutputFile;
use super::outside::OutsideFlag;
use super::session::ask;

/// Test an exercise, and write the one file that students get: no solution, no hidden input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay handout week3/exercise.toml --out site/week3.toml
  ptxplay handout tiled-product --out answer.cu")]
pub struct Args {
    /// An exercise's launch file, or a name that `ptxplay list --exercises` shows
    exercise: PathBuf,
    /// Write it here, and not to standard output. FILE.cu gets the task and the starter alone
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    outside: OutsideFlag,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let (file, exercise) = open(client, &args.exercise)?;
    if args.exercise.is_file() {
        let named = CodeFlags::default().named(Input::LaunchFile(args.exercise.clone()));
        args.outside.check(client, FindOutside { named, is_export: false })?;
    }
    let handout = ask(client, MakeHandout(file))??;
    let toml = handout.to_toml()?;
    // The recorded results may have taken it past the limit on a launch file.
    LaunchFile::parse("the handout", &toml)?;
    let mark = |source, compile: &CompileOptions| {
        let mut exercise = exercise.clone();
        exercise.compile.clone_from(compile);
        ask(client, Mark { exercise, answer: text_of(source).to_owned() })
    };
    if let Some(solution) = &exercise.solution {
        let marks = mark(solution, &exercise.compile_solution)??;
        note!("the solution passes all {} checks, and measures at most:", marks.passed());
        marks.measures.iter().for_each(|(key, value)| note!("  {key} = {value}"));
    }
    let marks = mark(&exercise.starter, &exercise.compile)??;
    note!("the starter passes {} of {} checks", marks.passed(), marks.checks().count());
    marks.reasons().iter().for_each(|reason| note!("  {reason}"));
    anyhow::ensure!(!marks.is_pass(), "the starter passes as it is, so there is nothing to solve");
    if !exercise.compile.headers.is_empty() {
        let names = Vec::from_iter(exercise.compile.headers.keys().map(String::as_str));
        note!("students get these headers in a .toml handout: {}", names.join(", "));
    }
    for name in exactly_compared_floats(&handout) {
        note!(
            "note: `{name}` must match bit for bit. If an answer may add in another order, \
             give [expect.buffers.{name}] an `rtol` or `atol`"
        );
    }

    let Some(path) = &args.out else {
        say!("{}", toml.trim_end());
        return Ok(true);
    };
    let written = if FileKind::of_name(path) == FileKind::Cuda {
        // An answer may be under way there.
        anyhow::ensure!(!path.exists(), "`{}` exists, and is left as it is", path.display());
        let task = exercise.task.trim().lines().map(|line| format!("// {line}"));
        let task: String = task.map(|line| format!("{}\n", line.trim_end())).collect();
        format!("{task}\n{}", text_of(&exercise.starter))
    } else {
        toml
    };
    OutputFile::only(client, path)?.write(&[written.as_bytes()])?;
    Ok(true)
}

/// The self-contained launch file at `path`, or of the exercise of that name, and its exercise.
pub fn open(client: &Client, path: &Path) -> anyhow::Result<(LaunchFile, Exercise)> {
    let (file, notes) = ask(client, ReadExercise(path.to_owned()))??;
    notes.iter().for_each(|note| note!("{note}"));
    let exercise = file.exercise.clone();
    Ok((file, exercise.with_context(|| format!("`{}` has no [exercise] table", path.display()))?))
}

fn exactly_compared_floats(file: &LaunchFile) -> impl Iterator<Item = &str> {
    let exact = file.expect.buffers.iter().filter(|it| it.atol.or(it.rtol).is_none());
    let is_float = |name: &&str| file.buffer(name).is_some_and(|it| it.element.is_float());
    exact.map(|expected| expected.name.as_str()).filter(is_float)
}
