//! Translates PTX kernels to WGSL.

mod analysis;
mod assume;
mod emit;
mod fault;
mod ir;
mod layout;
mod library;
mod lower;
mod notes;
mod passes;
mod pipeline;
mod request;
mod shader;
mod structure;
mod target;

use request::Request;
pub use request::{LaunchFacts, Math, Options, Pointer, Routes};
pub use shader::{Binding, Dispatch, Resource, Shader, Uniform};
pub use target::{Floats, Target};

use ptxplay_ptx::{Diagnostic, FunctionId, Module};

/// Translates one kernel for one kind of launch and device.
///
/// # Errors
/// Each thing that stands in the way, with its line.
pub fn translate(
    module: &Module,
    kernel: FunctionId,
    launch: &LaunchFacts,
    target: &Target,
    options: &Options,
) -> Result<Shader, Vec<Diagnostic>> {
    let target = &options.force.weaken(target);
    let request = Request { module, kernel, launch, target, options };
    request.validate()?;
    pipeline::run(&request)
}
