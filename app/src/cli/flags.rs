//! The flags that several subcommands share.

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use ptxplay_ptx::limits;
use ptxplay_runtime::{Engine, Limits, Options, Specialise};
use ptxplay_session::protocol::commands::LaunchChoice;
use ptxplay_translator::{Math, Routes};

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineFlags {
    /// Where kernels run
    #[arg(long, default_value = "auto")]
    engine: EngineFlag,
    /// The GPU's limits and features
    #[arg(long, default_value = "adapter")]
    limits: LimitsFlag,
    /// Compile integer arguments into the GPU's shaders as constants
    #[arg(long)]
    specialise: bool,
    #[command(flatten)]
    shader: ShaderFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Translation")]
pub struct ShaderFlags {
    /// Leave out the GPU's checks of accesses and loops
    #[arg(long)]
    unchecked: bool,
    /// Float arithmetic on the GPU [default: the launch file's, or native]
    #[arg(long)]
    math: Option<MathFlag>,
    /// Iterations of loops that one thread may take
    #[arg(long, value_name = "N", default_value_t = limits::DEFAULT_LOOP_BUDGET)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    loop_budget: u32,
    /// Take these general routes even where a fast one would do
    #[arg(long, value_name = "ROUTE", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Routes::NAMES))]
    force: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineFlag {
    /// The GPU, or the simulator with a line that says why
    Auto,
    /// WGSL through wgpu; never falls back
    Gpu,
    /// The CPU simulator
    Sim,
    /// The PTX itself, through NVIDIA's driver
    Cuda,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LimitsFlag {
    /// All that this machine's adapter offers
    Adapter,
    /// WebGPU's minimum, which every browser has
    Baseline,
}

#[derive(Clone, Copy, ValueEnum)]
enum MathFlag {
    /// IEEE 754's results, as with nvcc, from the device's own operations where it can
    Native,
    /// NVIDIA's bits for every result that PTX defines
    Exact,
    /// Subnormal floats may become zero, and division and square root are approximate
    Fast,
}

impl From<LimitsFlag> for Limits {
    fn from(flag: LimitsFlag) -> Self {
        match flag {
            LimitsFlag::Adapter => Self::Adapter,
            LimitsFlag::Baseline => Self::Baseline,
        }
    }
}

impl EngineFlags {
    pub fn options(&self) -> Options {
        let mut options = self.shader.options();
        options.engine = match self.engine {
            EngineFlag::Auto => Engine::Auto,
            EngineFlag::Gpu => Engine::Gpu,
            EngineFlag::Sim => Engine::Sim,
            EngineFlag::Cuda => Engine::Cuda,
        };
        options.limits = self.limits.into();
        options.specialise = if self.specialise { Specialise::Always } else { Specialise::Never };
        options
    }
}

impl ShaderFlags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.checked = !self.unchecked;
        options.math = self.math.map(|math| match math {
            MathFlag::Native => Math::Native,
            MathFlag::Exact => Math::Exact,
            MathFlag::Fast => Math::Fast,
        });
        options.loop_budget = self.loop_budget;
        let with = |routes: Routes, name: &String| routes.with(name).unwrap_or(routes);
        options.force = self.force.iter().fold(Routes::default(), with);
        options
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Launch of a bare kernel (what is left out is proposed)")]
pub struct LaunchFlags {
    /// The kernel, if there are several
    #[arg(long, value_name = "K")]
    kernel: Option<String>,
    /// Blocks in the grid
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes)]
    grid: Option<[u32; 3]>,
    /// Threads in a block
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes)]
    block: Option<[u32; 3]>,
    /// Dynamic shared memory of a block
    #[arg(long, value_name = "N")]
    shared_bytes: Option<u32>,
    /// One for each parameter, in order: a number, a data file, a buffer such as
    /// f32[1024]=random, or _ to have it proposed
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    args: Vec<String>,
}

impl LaunchFlags {
    pub fn choice(&self) -> LaunchChoice {
        let Self { grid, block, shared_bytes, .. } = *self;
        LaunchChoice {
            kernel: self.kernel.clone(),
            grid,
            block,
            shared_bytes,
            args: self.args.clone(),
        }
    }
}

/// `X`, `X,Y` or `X,Y,Z`.
pub fn sizes(text: &str) -> Result<[u32; 3], String> {
    let parts = text.trim_matches(['(', ')', '[', ']']).split([',', 'x']);
    match parts.map(|part| part.trim().parse()).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[x]) => Ok([x, 1, 1]),
        Ok(&[x, y]) => Ok([x, y, 1]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("give one to three whole numbers, such as 256 or 16,16".to_owned()),
    }
}
