//! An open GPU, with its buffers, shaders and pipelines. It knows nothing of a device's memory.

mod cache;
mod device;
#[cfg(target_arch = "wasm32")]
mod older_browsers;
mod pace;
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
#[cfg(test)]
pub(super) use device::find_adapter;
pub(super) use pace::{Pace, Slice};
pub(super) use pipeline::Compiled;
pub use pool::GpuPool;
pub(super) use shaders::{Relocation, ShaderKey, ShaderRequest, Translation};
pub(super) use transfer::{GpuBuffer, words};
