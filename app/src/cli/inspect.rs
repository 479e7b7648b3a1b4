//! `ptxplay inspect`: gathers what a file says of each kernel.

mod json;
mod text;

use std::path::PathBuf;

use anyhow::Context;
use ptxplay_ptx::limits;
use ptxplay_ptx::report::{Architecture, Occupancy, Resources, Usage};
use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::{Inspect, InspectedKernel, Inspection, KernelCode};

use super::code::CodeFlags;
use super::session::ask;
use super::{Verdict, source};

const DEFAULT_THREADS: u32 = 256;
/// For a kernel whose own architecture is not given, or is not one that we have figures for.
const DEFAULT_ARCHITECTURE: &str = "sm_90";

/// List the kernels of PTX or of a resource report, with their resources and occupancy
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ptxplay inspect library.ptx --json
  nvcc -Xptxas -v -c gemm.cu 2> build.log; ptxplay inspect build.log --sort registers
  ptxplay inspect gemm.ptx --report build.log --arch sm_86 --curve")]
pub struct Args {
    /// PTX, CUDA, `ptxas -v` output, a SASS listing, a launch file, or a name that `ptxplay list` shows
    #[arg(value_name = "FILE|NAME")]
    source: PathBuf,
    /// `ptxas -v` output for the kernels of the PTX
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The GPU for occupancy, such as sm_86 [default: the kernel's own]
    #[arg(long, value_parser = architecture)]
    arch: Option<Architecture>,
    /// The block for occupancy [default: the launch's or the kernel's own, or 256]
    #[arg(long, value_name = "X,Y,Z", value_parser = threads)]
    block: Option<u32>,
    /// Registers a thread, in place of the report's
    #[arg(long, value_name = "N")]
    registers: Option<u8>,
    /// Dynamic shared memory of a block
    #[arg(long, value_name = "N")]
    shared_bytes: Option<u32>,
    /// Only the kernels whose name contains this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Order the kernels: the most costly first, or by name
    #[arg(long, value_name = "COLUMN")]
    sort: Option<Column>,
    /// Also give the occupancy at every block size
    #[arg(long)]
    curve: bool,
    /// Print JSON, with null for what the file does not say
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    code: CodeFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Column {
    Name,
    Registers,
    Shared,
    Constant,
    Stack,
    Spills,
    Occupancy,
}

/// One kernel, and the launch that its occupancy is for.
struct Row {
    resources: Resources,
    demangled: String,
    code: Option<KernelCode>,
    architecture: Architecture,
    threads: u32,
    dynamic_shared_bytes: u64,
}

pub fn run(client: &Client, args: &Args) -> Verdict {
    let question = Inspect {
        named: args.code.named(source::input(&args.source)?),
        report: args.report.clone(),
        architecture: args.arch.map(|architecture| architecture.to_string()),
    };
    let Inspection { notes, kernels } = ask(client, question)??;
    notes.iter().for_each(|note| note!("{note}"));
    let rows = kernels.into_iter().map(|kernel| Row::new(args, kernel));
    show(args, rows.collect::<anyhow::Result<_>>()?)
}

fn show(args: &Args, mut rows: Vec<Row>) -> Verdict {
    if let Some(part) = args.filter.as_deref().map(str::to_lowercase) {
        let has_part = |name: &String| name.to_lowercase().contains(&part);
        rows.retain(|row| has_part(&row.demangled) || has_part(&row.resources.name));
    }
    if let Some(column) = args.sort {
        rows.sort_by_cached_key(|row| (std::cmp::Reverse(row.cost(column)), row.demangled.clone()));
    }
    match args.json {
        true => json::print(&rows, args.curve),
        false => text::print(&rows, args.curve, args.sort.is_none()),
    }
    Ok(true)
}

impl Row {
    fn new(args: &Args, kernel: InspectedKernel) -> anyhow::Result<Self> {
        let InspectedKernel { mut resources, code, launch } = kernel;
        resources.registers = args.registers.map(u32::from).or(resources.registers);
        let (block, launched) = launch.unzip();
        let block = block.or(code.as_ref().and_then(|code| code.required_block));
        let most = code.as_ref().and_then(|code| code.max_threads).unwrap_or(u32::MAX);
        let own = resources.architecture.as_deref().and_then(Architecture::named);
        let architecture = args.arch.or(own).or(Architecture::named(DEFAULT_ARCHITECTURE));
        Ok(Self {
            demangled: resources.demangled(),
            code,
            architecture: architecture.context("no architecture is known")?,
            threads: args.block.or(block.map(product)).unwrap_or(DEFAULT_THREADS.min(most)),
            dynamic_shared_bytes: args.shared_bytes.or(launched).unwrap_or(0).into(),
            resources,
        })
    }

    /// The kernel's needs, with the launch's shared memory added.
    fn launched(&self) -> Resources {
        let mut resources = self.resources.clone();
        if self.dynamic_shared_bytes > 0 {
            let own = resources.shared_bytes.unwrap_or(0);
            resources.shared_bytes = Some(own.saturating_add(self.dynamic_shared_bytes));
        }
        resources
    }

    fn usage(&self) -> Option<Usage> {
        self.launched().usage(self.threads)
    }

    fn occupancy(&self) -> Option<Occupancy> {
        self.usage().map(|usage| self.architecture.occupancy(usage))
    }

    fn webgpu_excesses(&self) -> Option<Vec<String>> {
        self.launched().webgpu_excesses(self.threads)
    }

    fn cost(&self, column: Column) -> Option<u64> {
        let resources = &self.resources;
        match column {
            Column::Name => None,
            Column::Registers => resources.registers.map(u64::from),
            Column::Shared => resources.shared_bytes,
            Column::Constant => resources.constant_bytes,
            Column::Stack => resources.stack_bytes,
            Column::Spills => resources.spill_store_bytes,
            Column::Occupancy => self.occupancy().map(|o| ((1.0 - o.fraction) * 1e6) as u64),
        }
    }
}

fn product(sizes: [u32; 3]) -> u32 {
    sizes.into_iter().fold(1, u32::saturating_mul)
}

fn threads(text: &str) -> Result<u32, String> {
    let threads = product(super::flags::sizes(text)?);
    let fits = (1..=limits::BLOCK_THREADS).contains(&threads);
    fits.then_some(threads).ok_or(format!("a block has 1 to {} threads", limits::BLOCK_THREADS))
}

fn architecture(text: &str) -> Result<Architecture, String> {
    Architecture::named(text).ok_or_else(|| {
        let known: Vec<_> = Architecture::ALL.iter().map(ToString::to_string).collect();
        format!("choose one of {}", known.join(", "))
    })
}
