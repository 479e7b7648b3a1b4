//! How a device runs kernels.

use std::fmt;

use ptxplay_ptx::{Precision, limits};
use ptxplay_translator::{self as translator, Math, Routes};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    pub engine: Engine,
    pub limits: Limits,
    /// Whether the GPU checks accesses and loops. The simulator always does.
    pub checked: bool,
    /// Overrides the launch file's.
    pub math: Option<Math>,
    /// Turns of loops that one thread may take.
    pub loop_budget: u32,
    pub force: Routes,
    pub specialise: Specialise,
}

/// When the GPU runs a variant of a shader that has integer arguments as constants. It gives the
/// same results, often sooner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Specialise {
    #[default]
    Never,
    /// Once a launch has run twice in a row with the same values, and the variant has been
    /// compiled in the background. Pages and software adapters cannot do that, and never do.
    WhenSteady,
    /// From the first run, which waits for it.
    Always,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// The GPU or, where that cannot run a launch, the simulator.
    #[default]
    Auto,
    /// WGSL through wgpu. It never falls back.
    Gpu,
    Sim,
    /// The PTX itself, through NVIDIA's driver.
    Cuda,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Limits {
    /// All that the adapter offers.
    #[default]
    Adapter,
    /// WebGPU's minimum limits, and no optional feature but timestamps.
    Baseline,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            limits: Limits::Adapter,
            checked: true,
            math: None,
            loop_budget: limits::DEFAULT_LOOP_BUDGET,
            force: Routes::default(),
            specialise: Specialise::Never,
        }
    }
}

impl Options {
    /// The defaults, on `engine`.
    pub fn on(engine: Engine) -> Self {
        Self { engine, ..Self::default() }
    }

    pub fn for_translator(&self, math: Math, vf32: Option<Precision>) -> translator::Options {
        let mut options = translator::Options::default();
        options.checked = self.checked;
        options.math = self.math.unwrap_or(math);
        options.vf32 = vf32.unwrap_or(Precision::F32);
        options.force = self.force;
        options
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Sim => "sim",
            Self::Cuda => "cuda",
        })
    }
}
