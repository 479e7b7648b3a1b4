//! What the caller tells the translator about the launch, and the choices that it makes.

use ptxplay_ptx::{AddressMap, AllocationId, FunctionId, Module, Precision, Texture, limits};
use ptxplay_source::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::{Target, Uniform};

/// Everything that one translation depends on.
pub(crate) struct Request<'a> {
    pub module: &'a Module,
    pub kernel: FunctionId,
    pub launch: &'a LaunchFacts,
    pub target: &'a Target,
    pub options: &'a Options,
}

impl Request<'_> {
    /// How many threads a block has.
    pub fn threads(&self) -> u32 {
        self.launch.block.iter().product()
    }

    /// Refuses what no engine can run, and blocks that the passes could not reckon with.
    pub fn validate(&self) -> Result<(), Vec<Diagnostic>> {
        let mut errors = self.module.refusals(self.kernel);
        let threads = self.launch.block.iter().fold(1u32, |all, &size| all.saturating_mul(size));
        if !(1..=limits::BLOCK_THREADS).contains(&threads) {
            let message =
                format!("a block has 1 to {} threads, not {threads}", limits::BLOCK_THREADS);
            errors.push(Diagnostic::error(self.module[self.kernel].span, message));
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }
}

/// What a shader is specialised on. Lengths, the grid and, unless `fixed`, scalar arguments are
/// not here: they are uniforms, so changing them compiles nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LaunchFacts {
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    pub addresses: AddressMap,
    /// The names of the host's buffers, by number. Any text will do.
    pub buffer_names: Vec<String>,
    /// Every address and texture handle among the arguments.
    pub pointers: Vec<Pointer>,
    pub textures: Vec<Texture>,
    /// Words of arguments to write as constants, each with its bits.
    pub fixed: Vec<(Uniform, u32)>,
}

impl LaunchFacts {
    pub fn new(block: [u32; 3], addresses: AddressMap, buffer_names: Vec<String>) -> Self {
        let (pointers, textures, fixed) = (Vec::new(), Vec::new(), Vec::new());
        Self { block, dynamic_shared_bytes: 0, addresses, buffer_names, pointers, textures, fixed }
    }
}

/// An address among a kernel's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pointer {
    pub parameter: u32,
    /// Where in the parameter it lies: 0 but in a struct.
    pub field: u32,
    pub allocation: AllocationId,
    /// `None` if it is the allocation's start; otherwise a power of two that divides its offset.
    pub offset_alignment: Option<u32>,
}

impl Pointer {
    pub fn new(parameter: u32, field: u32, allocation: AllocationId, offset: i64) -> Self {
        let offset_alignment = (offset != 0).then(|| 1 << offset.trailing_zeros().min(4));
        Self { parameter, field, allocation, offset_alignment }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Whether accesses and loops are checked.
    pub checked: bool,
    pub math: Math,
    pub vf32: Precision,
    pub force: Routes,
    /// Whether the host can run a launch again, as [`Subnormals`](crate::Subnormals) may ask.
    pub may_rerun: bool,
}

impl Default for Options {
    fn default() -> Self {
        let force = Routes::default();
        Self { checked: true, math: Math::Native, vf32: Precision::F32, force, may_rerun: false }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Math {
    /// IEEE 754's results, from the device's own operations wherever they give those.
    #[default]
    Native,
    /// Every result that PTX defines has NVIDIA's bits.
    Exact,
    /// As `Native`, but f32 subnormals may flush, and quotients and roots are approximate.
    Fast,
}

/// General routes to take even where a fast one would do, so that tests can cover them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Routes {
    /// Run sync points through the state machine.
    pub state_machine: bool,
    /// Exchange between lanes through memory.
    pub memory_warps: bool,
    /// Run several threads in each invocation.
    pub several_threads: bool,
    /// Give every block a workgroup of its own.
    pub unpacked: bool,
    /// Put all allocations in one binding.
    pub heap: bool,
    /// Keep shared and local memory in a storage buffer.
    pub spill: bool,
    /// Compute addresses at full width.
    pub wide_addresses: bool,
    /// Let an address plus an offset lie in any buffer or variable.
    pub far_offsets: bool,
    /// Have `printf` read its format, and copy that and its strings.
    pub copied_strings: bool,
    /// Use no native 64-bit type, and no native float atomic.
    pub soft_types: bool,
    /// Run one block at a time, with 64-bit atomics as sync points.
    pub serial_blocks: bool,
    /// Reach every basic block by a flag.
    pub flat_control: bool,
    /// Trust the device with f32 sums, products, `fma` and a rough division, and nothing more.
    pub rough_floats: bool,
    /// Do without a fused `fma`.
    pub soft_fma: bool,
}

impl Routes {
    /// The names that [`Self::with`] takes.
    pub const NAMES: [&str; 14] = [
        "state-machine",
        "memory-warps",
        "several-threads",
        "unpacked",
        "heap",
        "spill",
        "wide-addresses",
        "far-offsets",
        "copied-strings",
        "soft-types",
        "serial-blocks",
        "flat-control",
        "rough-floats",
        "soft-fma",
    ];

    /// These routes and the one called `name`, if there is one.
    pub fn with(mut self, name: &str) -> Option<Self> {
        let switches = [
            &mut self.state_machine,
            &mut self.memory_warps,
            &mut self.several_threads,
            &mut self.unpacked,
            &mut self.heap,
            &mut self.spill,
            &mut self.wide_addresses,
            &mut self.far_offsets,
            &mut self.copied_strings,
            &mut self.soft_types,
            &mut self.serial_blocks,
            &mut self.flat_control,
            &mut self.rough_floats,
            &mut self.soft_fma,
        ];
        *Self::NAMES.iter().zip(switches).find(|(known, _)| **known == name)?.1 = true;
        Some(self)
    }

    /// `target`, less the features that these routes do without.
    pub(crate) fn weaken(self, target: &Target) -> Target {
        let mut target = target.clone();
        target.floats.fused_fma &= !self.soft_fma;
        if self.soft_types {
            (target.f64, target.i64) = (false, false);
            (target.f32_atomics, target.i64_atomics) = (false, false);
        }
        target
    }
}
