//! Translates PTX kernels to WGSL.
//!
//! [`translate`] takes a kernel, the [`LaunchFacts`] that a shader is specialised on, and a
//! [`Target`] device. The [`Shader`] says what a host must bind and dispatch; `ptxplay-runtime` is
//! such a host.
//!
//! ```
//! use ptxplay_translator::{LaunchFacts, Options, Target, translate};
//!
//! let text = "
//!     .version 8.0
//!     .target sm_50
//!     .address_size 64
//!     .entry answer(.param .u64 out) {
//!         .reg .u64 %out;
//!         ld.param.u64 %out, [out];
//!         st.global.u32 [%out], 42;
//!     }";
//! let module = &ptxplay_ptx::parse(text)?[0];
//! let kernel = module.kernels().next().unwrap();
//! let facts = LaunchFacts::assumed(module, kernel, [64, 1, 1])?;
//! let shader = translate(module, kernel, &facts, &Target::default(), &Options::default())?;
//!
//! assert!(shader.bindings.iter().any(|binding| binding.name == "out" && binding.writable));
//! let mut lines = shader.wgsl.lines().zip(&shader.ptx_lines);
//! assert!(lines.any(|(wgsl, &ptx_line)| ptx_line == 8 && wgsl.contains("42")));
//! # Ok::<(), Vec<ptxplay_source::Diagnostic>>(())
//! ```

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

pub use lower::printf_arguments;
use ptxplay_ptx::{FunctionId, Module};
use ptxplay_source::Diagnostic;
use request::Request;
pub use request::{LaunchFacts, Math, Options, Pointer, Routes};
pub use shader::{Binding, Dispatch, Resource, Shader, Subnormals, Uniform, Work};
pub use target::{Floats, Target};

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
