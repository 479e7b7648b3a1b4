//! Translates PTX kernels to WGSL.

mod analysis;
mod ir;
mod library;
mod lower;
mod request;
mod shader;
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
    _launch: &LaunchFacts,
    _target: &Target,
    _options: &Options,
) -> Result<Shader, Vec<Diagnostic>> {
    Err(vec![Diagnostic::error(module[kernel].span, "not translated")])
}
