//! What runs a device's queue: CUDA, or wgpu and the simulator on memory that they share.

#[cfg(not(target_arch = "wasm32"))]
mod cuda;
mod gpu;
mod memory;
mod portable;
mod progress;
mod simulator;
mod webgpu;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use ptxplay_ptx::AllocationId;

use crate::call::{Call, Layout};
use crate::{Control, Engine, Error, ErrorKind, Options, Output, Result};
use portable::Portable;
pub(crate) use simulator::Decoded;
pub use webgpu::{Adapter, GpuPool};

pub(crate) enum Backend {
    Closed,
    Portable(Box<Portable>),
    #[cfg(not(target_arch = "wasm32"))]
    Cuda(Box<cuda::Cuda>),
}

pub(crate) enum Failure {
    /// A launch did not reach its end. Every call that was no launch has run.
    Launch(Error),
    /// Some call that was no launch has not run, so memory is not what it should be.
    Device(Error),
}

#[derive(Default)]
pub(crate) struct Results {
    pub output: Output,
    /// The device's clock at each event that has been reached.
    pub event_times: Vec<Duration>,
}

impl Backend {
    #[cfg_attr(target_arch = "wasm32", expect(unused_variables))]
    pub async fn open(
        pool: &GpuPool,
        layout: &Layout,
        options: &Options,
        results: &mut Results,
    ) -> Result<Self> {
        match options.engine {
            Engine::Auto | Engine::Gpu | Engine::Sim => {
                Ok(Self::Portable(Box::new(Portable::open(pool, layout, options).await?)))
            }
            #[cfg(not(target_arch = "wasm32"))]
            Engine::Cuda => {
                Ok(Self::Cuda(Box::new(cuda::Cuda::open(layout, &mut results.output)?)))
            }
            #[cfg(target_arch = "wasm32")]
            Engine::Cuda => Err(Error::plain(ErrorKind::Unavailable, "a page cannot reach CUDA")),
        }
    }

    /// `layout` has every allocation that `calls` name.
    #[cfg_attr(target_arch = "wasm32", expect(unused_variables))]
    pub async fn run(
        &mut self,
        calls: Vec<Call>,
        layout: &Layout,
        control: &Control,
        results: &mut Results,
    ) -> Result<(), Failure> {
        match self {
            Self::Closed => Err(Failure::Device(closed())),
            Self::Portable(portable) => portable.run(calls, control, results).await,
            #[cfg(not(target_arch = "wasm32"))]
            Self::Cuda(cuda) => cuda.run(calls, layout, control, results),
        }
    }

    pub async fn read(&mut self, id: AllocationId, range: Range<usize>) -> Result<Arc<Vec<u8>>> {
        match self {
            Self::Closed => Err(closed()),
            Self::Portable(portable) => portable.read(id, range).await,
            #[cfg(not(target_arch = "wasm32"))]
            Self::Cuda(cuda) => cuda.read(id, range).map(Arc::new),
        }
    }

    pub fn gpu_name(&self) -> Option<String> {
        match self {
            Self::Closed => None,
            Self::Portable(portable) => portable.gpu_name(),
            #[cfg(not(target_arch = "wasm32"))]
            Self::Cuda(cuda) => Some(cuda.name()),
        }
    }
}

fn closed() -> Error {
    Error::plain(ErrorKind::Device, "the device has not been opened")
}
