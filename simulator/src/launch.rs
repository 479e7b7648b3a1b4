//! What the host says when it launches a kernel.

use ptxplay_ptx::{Precision, Texture, limits};

use crate::code::Code;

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
    /// Iterations of loops that one thread may take.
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

    pub(crate) fn blocks(&self) -> u64 {
        product(self.grid)
    }

    /// Those of one block.
    pub(crate) fn threads(&self) -> usize {
        product(self.block) as usize
    }

    pub(crate) fn shared_bytes(&self, code: &Code) -> u64 {
        code.layout.static_shared_bytes as u64 + u64::from(self.dynamic_shared_bytes)
    }

    /// Says what keeps the launch from starting, if anything does.
    pub(crate) fn validate(&self, code: &Code) -> Result<(), String> {
        let (name, parameters) = (&code.routines[0].name, &code.layout.parameters);
        let (block, threads, shared) = (self.block, product(self.block), self.shared_bytes(code));
        let most = code.max_threads.unwrap_or(u32::MAX).min(limits::BLOCK_THREADS);
        let Precision { exponent_bits, fraction_bits } = self.vf32;
        let misfit = parameters.iter().zip(&self.arguments).find(|(p, a)| p.bytes.len() != a.len());
        Err(if threads == 0 || self.blocks() == 0 {
            "a grid and a block need at least 1 in each dimension".into()
        } else if threads > most.into() {
            format!("a block of `{name}` may have at most {most} threads, not {threads}")
        } else if let Some(required) = code.required_block.filter(|&required| required != block) {
            format!("`{name}` requires a block of {required:?}, not {block:?}")
        } else if shared > limits::SHARED_BYTES {
            format!(
                "a block may have {} bytes of shared memory, not {shared}",
                limits::SHARED_BYTES
            )
        } else if parameters.len() != self.arguments.len() {
            format!("`{name}` takes {} arguments, not {}", parameters.len(), self.arguments.len())
        } else if let Some((parameter, argument)) = misfit {
            let (name, bytes) = (&parameter.name, parameter.bytes.len());
            format!("`{name}` takes {bytes} bytes, not {}", argument.len())
        } else if !(2..=8).contains(&exponent_bits) || !(1..=23).contains(&fraction_bits) {
            "`.vf32` takes 2 to 8 exponent bits and 1 to 23 fraction bits".into()
        } else {
            return Ok(());
        })
    }
}

fn product(sizes: [u32; 3]) -> u64 {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size.into()))
}

/// The place of a block in its grid, or of a thread in its block. `x` counts fastest.
pub(crate) fn coordinates(number: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = sizes.map(u64::from);
    [number % width, number / width % height, number / width / height].map(|n| n as u32)
}

/// The inverse of [`coordinates`], for a place that lies inside.
pub(crate) fn number(place: [u32; 3], sizes: [u32; 3]) -> Option<u64> {
    (0..3).rev().try_fold(0u64, |number, axis| {
        let (at, size) = (u64::from(place[axis]), u64::from(sizes[axis]));
        number.checked_mul(size)?.checked_add(at).filter(|_| at < size)
    })
}
