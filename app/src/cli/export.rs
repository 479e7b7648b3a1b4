//! `ptxplay export`.

use std::path::PathBuf;

use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::{Describe, Export, FindOutside};

use super::code::CodeFlags;
use super::flags::ShaderFlags;
use super::output_files::OutputFile;
use super::outside::OutsideFlag;
use super::session::{ask, define};
use super::{Verdict, source};

/// Write a launch as WGSL with a small JavaScript page that runs it
#[derive(clap::Args)]
#[command(after_help = "Example:
  ptxplay export row-sum --out site && python3 -m http.server --directory site")]
pub struct Args {
    /// A launch file, or a name that `ptxplay list` shows
    #[arg(value_name = "FILE|NAME")]
    source: PathBuf,
    /// The folder to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    outside: OutsideFlag,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    shader: ShaderFlags,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let named = args.code.named(source::input(&args.source)?);
    let job = define(client, named.clone(), args.shader.options());
    ask(client, Describe(job.id()))??.notes.iter().for_each(|note| note!("{note}\n"));
    args.outside.check(client, FindOutside { named, is_export: true })?;
    let page = ask(client, Export(job.id()))??;
    let paths = page.iter().map(|(name, _)| args.out.join(name)).collect();
    for (file, (_, bytes)) in OutputFile::all(client, paths)?.iter().zip(page.iter()) {
        file.write(&[bytes])?;
        say!("{}", file.path().display());
    }
    Ok(true)
}
