//! An open GPU, with its buffers, shaders and pipelines. It knows nothing of a device's memory.

mod cache;
mod device;
mod pipeline;
mod pool;
#[cfg(target_arch = "wasm32")]
mod precompile;
mod probe;
mod shaders;
mod transfer;
mod variants;

pub use device::Adapter;
pub(super) use device::Gpu;
pub(super) use pipeline::Compiled;
pub use pool::GpuPool;
pub(super) use shaders::{Relocation, ShaderKey, ShaderRequest, Translation};
pub(super) use transfer::{GpuBuffer, words};
