//! `ptxplay list`.

use std::io::IsTerminal;

use ptxplay_launch::LaunchFile;

use super::{Verdict, output};

/// List the gallery, or the exercises
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ptxplay list --exercises")]
pub struct Args {
    /// List the exercises that `mark` and `handout` take by name
    #[arg(long)]
    exercises: bool,
}

pub fn run(args: &Args) -> Verdict {
    let exercises = ptxplay_kernels::exercises();
    let mut rows = Vec::new();
    if args.exercises {
        for exercise in exercises {
            let LaunchFile { title, about, .. } =
                LaunchFile::parse(exercise.name, exercise.launch)?;
            rows.push(
                [Some(exercise.name.to_owned()), title, about].map(Option::unwrap_or_default),
            );
        }
    } else {
        let entries = ptxplay_kernels::entries().iter();
        rows.extend(entries.map(|entry| [entry.name, entry.title, entry.group].map(str::to_owned)));
    }
    output::table(&rows);
    // Scripts take every line for a name that `run` accepts.
    if !args.exercises && std::io::stdout().is_terminal() {
        note!("\n`ptxplay list --exercises` shows {} exercises to solve", exercises.len());
    }
    Ok(true)
}
