//! `ptxplay check`.

use std::path::PathBuf;

use ptxplay_runtime::Engine;
use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::{CaseResult, CheckAll, CheckedCase, OpenGpu};

use super::code::CodeFlags;
use super::flags::EngineFlags;
use super::session::{ask, ask_with_bar};
use super::{Verdict, source};

/// Run launch files and compare each result with its [expect]
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay check conformance/cases --engine gpu --limits baseline
  ptxplay check launch.toml row-sum
  ptxplay check launch.toml --code mine.cu")]
pub struct Args {
    /// Launch files, folders to search for them, or names of the gallery
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// How many files to work on at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let (inputs, mut options) = (source::launches(&args.paths)?, args.engine.options());
    if matches!(options.engine, Engine::Auto | Engine::Gpu) {
        match ask(client, OpenGpu(options.limits))? {
            Ok(name) => note!("checking on {name}"),
            Err(failure) if options.engine == Engine::Gpu => return Err(failure.into()),
            Err(failure) => {
                note!("note: using the simulator: {}", failure.summary());
                options.engine = Engine::Sim;
            }
        }
    }

    let cases = inputs.iter().map(|input| args.code.named(input.clone())).collect();
    let results = ask_with_bar(client, CheckAll { cases, options, threads: args.jobs })??;
    let (mut passed, mut bare) = (0, 0);
    for (input, CheckedCase { result, notes }) in inputs.iter().zip(results) {
        notes.iter().for_each(|note| note!("note: {}", note.summary));
        match result {
            CaseResult::Passed { expects, fallback } => {
                (passed, bare) = (passed + 1, bare + usize::from(!expects));
                fallback.inspect(|why| note!("note: {input}: using the simulator: {why}"));
            }
            CaseResult::Failed(why) => say!("FAILED {input}\n  {}", why.replace('\n', "\n  ")),
        }
    }
    if bare > 0 {
        note!("note: {bare} of them state no expected result, and only ran without a fault");
    }
    say!("{passed} passed, {} failed", inputs.len() - passed);
    Ok(passed == inputs.len())
}
