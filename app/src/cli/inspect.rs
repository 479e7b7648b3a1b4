//! `ptxplay inspect`.

use std::path::PathBuf;

use ptxplay_runtime::{Kernel, Program};
use serde_json::{Value, json};

use super::Verdict;
use super::source::Source;

/// List the kernels of PTX, with their parameters and resources
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ptxplay inspect library.ptx --json")]
pub struct Args {
    /// PTX or CUDA, a launch file, or a name that `ptxplay list` shows
    #[arg(value_name = "FILE|NAME")]
    source: PathBuf,
    /// Print JSON, with null for what the file does not say
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Verdict {
    let program = Source::new(&args.source)?.program()?;
    program.notes().iter().for_each(|note| note!("{note}\n"));
    if args.json {
        let kernels: Vec<_> = program.kernels().iter().map(|k| to_json(&program, k)).collect();
        say!("{:#}", json!({ "kernels": kernels }));
    } else if program.kernels().is_empty() {
        say!("no kernels");
    } else {
        program.kernels().iter().for_each(|kernel| print(&program, kernel));
    }
    Ok(true)
}

fn to_json(program: &Program, kernel: &Kernel) -> Value {
    let module = &program.modules()[kernel.module];
    let function = &module[kernel.id];
    let parameters = module.kernel_parameters(kernel.id).map(|id| {
        json!({ "name": module[id].name, "type": module[id].ty.name(), "bytes": module[id].bytes })
    });
    json!({
        "name": kernel.name,
        "demangled": kernel.demangled,
        "line": function.span.line,
        "architecture": module.target,
        // PTX's registers are virtual; only `ptxas` knows how many the hardware needs.
        "registers": null,
        "shared_bytes": program.shared_bytes(kernel),
        "required_block": function.required_block,
        "max_threads": function.max_threads,
        "parameters": parameters.collect::<Vec<_>>(),
        "refusals": module.refusals(kernel.id).iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

fn print(program: &Program, kernel: &Kernel) {
    let module = &program.modules()[kernel.module];
    let function = &module[kernel.id];
    say!("{}", kernel.demangled);
    say!("  entry {}, line {}, {}", kernel.name, function.span.line, module.target);
    for (index, id) in module.kernel_parameters(kernel.id).enumerate() {
        say!("  parameter {index}: .{}, {} bytes", module[id].ty.name(), module[id].bytes);
    }
    say!("  shared memory: {} bytes", program.shared_bytes(kernel));
    function.required_block.inspect(|block| say!("  requires a block of {block:?}"));
    function.max_threads.inspect(|most| say!("  at most {most} threads a block"));
    module.refusals(kernel.id).iter().for_each(|why| say!("  cannot run: {why}"));
}
