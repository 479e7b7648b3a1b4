//! The launch that a kernel's occupancy is worked out for.

use ptxplay_ptx::report::{Architecture, Occupancy, Resources, Usage};
use ptxplay_session::protocol::tools::KernelResources;

const DEFAULT_THREADS: u32 = 256;
/// The slider's first guess.
pub const DEFAULT_REGISTERS: u32 = 32;

/// What the user has chosen in place of each kernel's own.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Assumed {
    pub architecture: Option<Architecture>,
    pub threads: Option<u32>,
    pub dynamic_bytes: Option<u64>,
    /// For kernels whose registers are unknown.
    pub registers: Option<u32>,
}

impl Assumed {
    pub fn architecture(&self, row: &KernelResources) -> Architecture {
        let own = row.resources.architecture.as_deref().and_then(Architecture::named);
        let chosen = self.architecture.or(own).or(Architecture::named("sm_90"));
        chosen.unwrap_or(Architecture::ALL[0])
    }

    pub fn threads(&self, row: &KernelResources) -> u32 {
        self.threads.or(row.launch.map(|it| it.0)).unwrap_or(DEFAULT_THREADS)
    }

    pub fn dynamic_bytes(&self, row: &KernelResources) -> u64 {
        self.dynamic_bytes.or(row.launch.map(|it| it.1)).unwrap_or(0)
    }

    /// The kernel's needs, with the launch's shared memory added.
    fn launched(&self, row: &KernelResources) -> Resources {
        let (mut resources, dynamic) = (row.resources.clone(), self.dynamic_bytes(row));
        if dynamic > 0 {
            resources.shared_bytes =
                Some(resources.shared_bytes.unwrap_or(0).saturating_add(dynamic));
        }
        resources
    }

    /// With `guess`, the slider stands in for registers that are unknown.
    pub fn usage(&self, row: &KernelResources, guess: bool) -> Option<Usage> {
        let mut resources = self.launched(row);
        let guessed = guess.then(|| self.registers.unwrap_or(DEFAULT_REGISTERS));
        resources.registers = resources.registers.or(guessed);
        resources.usage(self.threads(row))
    }

    pub fn occupancy(&self, row: &KernelResources, guess: bool) -> Option<Occupancy> {
        self.usage(row, guess).map(|usage| self.architecture(row).occupancy(usage))
    }

    /// Empty if it fits, and `None` if its shared memory is unknown.
    pub fn webgpu_excesses(&self, row: &KernelResources) -> Option<Vec<String>> {
        self.launched(row).webgpu_excesses(self.threads(row))
    }
}

pub fn limits(occupancy: &Occupancy) -> String {
    Vec::from_iter(occupancy.limits.iter().map(ToString::to_string)).join(" and ")
}

pub fn percent(occupancy: &Occupancy) -> String {
    format!("{:.0}%", occupancy.fraction * 100.0)
}
