//! Runs PTX on the CPU as NVIDIA hardware does.

mod launch;
mod memory;
mod printf;

pub use launch::Launch;
pub use memory::Memory;
pub use printf::format_printf;

use ptxplay_ptx::{AddressMap, Diagnostic, Fault, FunctionId, Module, Span};

/// A decoded kernel. Cheap to clone, and good for any number of launches.
#[derive(Clone, Debug)]
pub struct Program {}

impl Program {
    /// # Errors
    /// Each thing that keeps the kernel from running.
    pub fn new(_: &Module, _: FunctionId, _: &AddressMap) -> Result<Self, Vec<Diagnostic>> {
        Err(vec![Diagnostic::error(Span::default(), "the simulator cannot run kernels yet")])
    }
}

/// A launch under way.
#[derive(Clone, Debug)]
pub struct Simulation {}

impl Simulation {
    /// # Errors
    /// If the launch does not suit the kernel.
    pub fn new(_: &Program, _: Launch) -> Result<Self, Diagnostic> {
        Ok(Self {})
    }

    /// Runs about `steps` warp instructions, and says whether the launch has ended.
    ///
    /// # Errors
    /// The fault that ended the launch.
    pub fn run(&mut self, _memory: &mut Memory, _steps: u64) -> Result<bool, Fault> {
        Ok(true)
    }

    /// How many blocks have ended.
    pub fn blocks_done(&self) -> u64 {
        0
    }

    /// How many instructions have run, summed over threads.
    pub fn thread_instructions(&self) -> u64 {
        0
    }

    /// What `printf` has written since the last call.
    pub fn take_printed(&mut self) -> String {
        String::new()
    }
}
