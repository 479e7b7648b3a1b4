//! `ptxplay mark`.

use std::path::PathBuf;

use ptxplay_launch::{Marks, Verdict as Mark};
use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::{ClassMarks, MARKS_COLUMNS, MarkAll};

use super::output_files::OutputFile;
use super::session::ask_with_bar;
use super::{Verdict, handout};

/// Mark answers to an exercise, and write a CSV with a row for each
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay mark tiled-product answer.cu
  ptxplay mark week3/exercise.toml handed-in/ links.txt --out marks.csv")]
pub struct Args {
    /// An exercise's launch file, or a name that `ptxplay list --exercises` shows
    exercise: PathBuf,
    /// CUDA files, saved launch files, share links, files that hold links, or folders of these
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// Write the CSV here, and not to standard output
    #[arg(short, long, value_name = "FILE.csv")]
    out: Option<PathBuf>,
    /// How many submissions to work on at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let question = MarkAll {
        exercise: handout::open(client, &args.exercise)?.1,
        submissions: args.submissions.clone(),
        left_out: args.out.clone(),
        threads: args.jobs,
    };
    let ClassMarks { checks, rows } = ask_with_bar(client, question)??;

    let titles = checks.iter().map(String::as_str);
    let header = MARKS_COLUMNS.into_iter().chain(titles);
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header.chain(["reason"]).map(text))?;
    for (name, marks) in &rows {
        table.write_record(row(name, marks))?;
    }
    let table = table.into_inner()?;
    match &args.out {
        Some(path) => OutputFile::only(client, path)?.write(&[&table])?,
        None => say!("{}", String::from_utf8_lossy(&table).trim_end()),
    }
    let passed = rows.iter().filter(|(_, marks)| marks.is_pass()).count();
    note!("{passed} passed, {} failed", rows.len() - passed);
    Ok(passed == rows.len())
}

fn row(name: &str, marks: &Marks) -> Vec<String> {
    let result = if marks.is_pass() { "pass" } else { "fail" };
    let counts = [marks.passed(), marks.checks().count()].map(|count| count.to_string());
    let checks = marks.checks().map(|check| match check.verdict {
        Mark::Passed => "pass",
        Mark::Failed(_) => "fail",
        _ => "",
    });
    let cells = [text(name), result.to_owned()].into_iter().chain(counts);
    cells.chain(checks.map(str::to_owned)).chain([text(&marks.reasons().join(" | "))]).collect()
}

/// A user's words as one line that a spreadsheet takes for text and a terminal only shows.
fn text(words: &str) -> String {
    // Excel holds 32,767 characters in a cell.
    const LONGEST: usize = 8000;
    let starts_formula =
        |rest: &str| rest.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    let line = String::from_iter(
        words.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }),
    );
    // Where the decimal mark is a comma, spreadsheets start a new cell after a semicolon.
    let parts = line
        .split(';')
        .map(|part| if starts_formula(part) { format!("'{part}") } else { part.to_owned() });
    parts.collect::<Vec<_>>().join(";")
}
