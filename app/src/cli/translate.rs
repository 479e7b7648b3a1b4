//! `ptxplay translate`.

use std::path::PathBuf;

use ptxplay_launch::file_stems;
use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::{Input, Translate, Translated};

use super::code::CodeFlags;
use super::flags::{LimitsFlag, ShaderFlags, sizes};
use super::output_files::OutputFile;
use super::session::{ask, define};
use super::{Verdict, source};

/// Translate kernels to WGSL
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay translate saxpy.ptx --unchecked
  ptxplay translate library.ptx --block 16,16 --out shaders
  ptxplay translate launch.toml --limits adapter")]
pub struct Args {
    /// PTX or CUDA, a launch file, or a name that `ptxplay list` shows
    #[arg(value_name = "FILE|NAME")]
    source: PathBuf,
    /// Translate only this kernel
    #[arg(long, value_name = "K")]
    kernel: Option<String>,
    /// The block's size [default: what the kernel requires, or 256]
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes)]
    block: Option<[u32; 3]>,
    /// Write one .wgsl a kernel into this folder, instead of printing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The limits and features that the WGSL may use
    #[arg(long, default_value = "baseline")]
    limits: LimitsFlag,
    /// Write for a browser's compiler, which wants `enable subgroups;`
    #[arg(long)]
    browser: bool,
    #[command(flatten)]
    code: CodeFlags,
    #[command(flatten)]
    shader: ShaderFlags,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let input = source::input(&args.source)?;
    let is_bare = matches!(input, Input::Code(_));
    anyhow::ensure!(is_bare || args.block.is_none(), "`{input}` sets its own blocks");
    let job = define(client, args.code.named(input), args.shader.options());
    let question = Translate {
        job: job.id(),
        kernel: args.kernel.clone(),
        block: args.block,
        limits: args.limits.into(),
        for_browser: args.browser,
    };
    let Translated { notes, shaders } = ask(client, question)??;
    notes.iter().for_each(|note| note!("{note}\n"));
    let stems = file_stems(shaders.iter().map(|(kernel, _)| kernel.as_str()));
    let paths =
        stems.iter().filter_map(|stem| Some(args.out.as_ref()?.join(format!("{stem}.wgsl"))));
    let files = OutputFile::all(client, paths.collect())?;
    for (index, (_, shader)) in shaders.iter().enumerate() {
        let Ok(shader) = shader.as_ref().inspect_err(|error| note!("{error}\n")) else { continue };
        shader.notes.iter().for_each(|note| note!("note: {}", note.summary));
        match files.get(index) {
            Some(file) => file.write(&[shader.wgsl.as_bytes()])?,
            None => say!("{}", shader.wgsl),
        }
    }
    Ok(shaders.iter().all(|(_, shader)| shader.is_ok()))
}
