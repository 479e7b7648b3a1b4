//! What the host says when it launches a kernel.

use ptxplay_ptx::{Precision, Texture, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The bytes of each parameter, in order.
    pub arguments: Vec<Vec<u8>>,
    pub dynamic_shared_bytes: u32,
    pub textures: Vec<Texture>,
    pub vf32: Precision,
    /// Turns of loops that one thread may take.
    pub loop_budget: u32,
}

impl Launch {
    pub fn new(grid: [u32; 3], block: [u32; 3], arguments: Vec<Vec<u8>>) -> Self {
        Self {
            grid,
            block,
            arguments,
            dynamic_shared_bytes: 0,
            textures: Vec::new(),
            vf32: Precision::F32,
            loop_budget: limits::DEFAULT_LOOP_BUDGET,
        }
    }
}
