//! What a run gives.

use std::sync::Arc;
use std::time::Duration;

use ptxplay_translator::Shader;

use crate::job::Memory;
use crate::{Array, Engine, Message, Mismatch};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// By name, in the launch file's order.
    pub buffers: Vec<(String, Array)>,
    /// The lines that `printf` wrote.
    pub printed: Vec<String>,
    /// The time that the launches took on this device, without compiling or transfers.
    pub kernel_time: Duration,
    pub notes: Vec<Message>,
    /// Never [`Engine::Auto`].
    pub engine: Engine,
    /// The adapter's name, or the simulator's.
    pub device: String,
    /// Why [`Engine::Auto`] did not use the GPU.
    pub fallback: Option<String>,
    /// On the GPU, one for each launch.
    pub shaders: Vec<Arc<Shader>>,
    /// Where the result differs from the launch file's `[expect]`.
    pub mismatches: Vec<Mismatch>,
    /// How many things `[expect]` states, met or not.
    pub expectations: usize,
    /// The buffers that `[expect]` gives contents for.
    pub expected_buffers: Vec<String>,
    pub(crate) memory: Memory,
}

impl Outcome {
    pub fn buffer(&self, name: &str) -> Option<&Array> {
        self.buffers.iter().find(|(known, _)| known == name).map(|(_, array)| array)
    }
}
