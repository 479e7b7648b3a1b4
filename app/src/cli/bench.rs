//! `ptxplay bench`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use ptxplay_launch::{Benchmark, Timing};
use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::{Bench, Input};

use serde_json::{Value, json};

use super::code::CodeFlags;
use super::flags::EngineFlags;
use super::session::{ask, define};
use super::{Verdict, output, source};

/// Time launch files, beside CUDA where NVIDIA's driver is installed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay bench conformance/bench
  ptxplay bench conformance/bench --unchecked --limits baseline --json")]
pub struct Args {
    /// Launch files, folders to search for them, or names of the gallery
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print JSON, with times in milliseconds
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

struct Row {
    name: String,
    result: anyhow::Result<Benchmark>,
    /// CUDA leaves most lanes idle in blocks smaller than a warp, and would flatter the mean.
    in_mean: bool,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let sources = source::launches(&args.paths)?;
    let bar = output::progress_bar(sources.len() as u64);
    let measure = |source: &Input| {
        bar.set_message(source.to_string());
        let job = define(client, args.code.named(source.clone()), args.engine.options());
        let report = ask(client, Bench(job.id())).and_then(|report| Ok(report?));
        for note in report.iter().flat_map(|report| &report.summary.data_notes) {
            bar.suspend(|| note!("note: {}", note.summary));
        }
        let mut launches = report.iter().flat_map(|report| &report.summary.launches);
        let in_mean = launches.all(|launch| launch.block_threads() >= 32);
        let result = report.map(|report| report.benchmark);
        if let Err(error) = &result {
            bar.suspend(|| note!("FAILED {source}\n{error}"));
        }
        bar.inc(1);
        Row { name: source.to_string(), result, in_mean }
    };
    let rows: Vec<_> = sources.iter().map(measure).collect();
    bar.finish_and_clear();

    let ratios =
        rows.iter().filter(|row| row.in_mean).filter_map(|row| row.result.as_ref().ok()?.ratio());
    let logarithms: Vec<_> = ratios.map(f64::ln).collect();
    let mean = (!logarithms.is_empty())
        .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp());
    notes(&rows).iter().for_each(|note| note!("note: {note}"));
    if args.json {
        let launches: Vec<_> = rows.iter().map(to_json).collect();
        say!("{:#}", json!({ "launches": launches, "geometric_mean": mean }));
    } else {
        let heading = ["launch", "kernel", "CUDA", "ratio", "translate", "compile", "specialised"]
            .map(str::to_owned);
        output::table(&[heading].into_iter().chain(rows.iter().map(cells)).collect::<Vec<_>>());
        mean.inspect(|mean| say!("geometric mean of {} ratios: {mean:.3}", logarithms.len()));
    }
    Ok(rows.iter().all(|row| row.result.is_ok()))
}

fn notes(rows: &[Row]) -> BTreeSet<String> {
    let mut notes = BTreeSet::new();
    for Row { name, result, in_mean } in rows {
        let Ok(benchmark) = result else { continue };
        let timings = [&benchmark.timing].into_iter().chain(&benchmark.cuda);
        notes.extend(timings.map(|timing| format!("timed on {}", timing.device)));
        notes.extend(benchmark.no_cuda.iter().map(|why| format!("no times on CUDA: {why}")));
        notes.extend(
            benchmark.fallback.iter().map(|why| format!("{name}: using the simulator: {why}")),
        );
        if !benchmark.verified {
            notes.insert("without CUDA or an expected result, a result is not checked".to_owned());
        }
        if !in_mean && benchmark.cuda.is_some() {
            notes.insert(format!(
                "the mean leaves out {name}, whose blocks are smaller than a warp"
            ));
        }
    }
    notes
}

fn cells(row: &Row) -> [String; 7] {
    let Ok(benchmark) = &row.result else {
        return [&row.name, "failed", "", "", "", "", ""].map(str::to_owned);
    };
    let timing = &benchmark.timing;
    [
        row.name.clone(),
        output::duration(timing.kernel),
        benchmark.cuda.as_ref().map_or("-".to_owned(), |cuda| output::duration(cuda.kernel)),
        benchmark.ratio().map_or("-".to_owned(), |ratio| format!("{ratio:.3}")),
        output::duration(timing.translate),
        output::duration(timing.compile),
        match (benchmark.specialised.map(output::duration), benchmark.specialised_ratio()) {
            (Some(time), Some(ratio)) => format!("{time} ({ratio:.3})"),
            (time, _) => time.unwrap_or("-".to_owned()),
        },
    ]
}

fn to_json(row: &Row) -> Value {
    let milliseconds = |time: Duration| time.as_nanos() as f64 / 1e6;
    let timing = |timing: &Timing| {
        json!({
            "engine": timing.engine,
            "device": timing.device,
            "kernel_ms": milliseconds(timing.kernel),
            "runs": timing.runs,
            "translate_ms": milliseconds(timing.translate),
            "compile_ms": milliseconds(timing.compile),
        })
    };
    match &row.result {
        Err(error) => json!({ "name": row.name, "error": error.to_string() }),
        Ok(benchmark) => json!({
            "name": row.name,
            "timing": timing(&benchmark.timing),
            "cuda": benchmark.cuda.as_ref().map(timing),
            "ratio": benchmark.ratio(),
            "specialised_ms": benchmark.specialised.map(milliseconds),
            "specialised_ratio": benchmark.specialised_ratio(),
            "verified": benchmark.verified,
            "in_mean": row.in_mean,
        }),
    }
}
