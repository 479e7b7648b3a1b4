//! What any WebGPU host must work out to dispatch a shader: the GPU engine, or an exported page.

use ptxplay_ptx::{AllocationId, limits};
use ptxplay_translator::{Binding, Resource, Shader, Uniform};

use crate::kernel_launch::little_endian;
use crate::{Error, ErrorKind, Result};

/// Scratch memory beyond one workgroup's is bought for speed alone.
const SPILL_BYTES: u64 = 128 << 20;

/// The allocations that a binding holds.
pub fn bound_allocations(binding: &Binding) -> &[AllocationId] {
    match &binding.resource {
        Resource::Allocation(id) => std::slice::from_ref(id),
        Resource::Heap(ids) => ids,
        _ => &[],
    }
}

/// The size of a [`Resource::Report`].
pub fn report_bytes(prints: bool) -> u64 {
    let records = if prints { 4 + limits::PRINTED_BYTES } else { 0 };
    (4 * Shader::FAULT_WORDS + records) as u64
}

/// The most workgroups that one dispatch may have. Spilled memory is indexed by a workgroup's
/// place in its dispatch, and must fit `largest_binding`.
///
/// # Errors
/// The bytes that one workgroup needs, if even those do not fit.
pub fn max_workgroups(shader: &Shader, grid: [u32; 3], largest_binding: u64) -> Result<u32, u64> {
    let mut most = if shader.serial { 1 } else { workgroups(shader, grid).min(u32::MAX.into()) };
    for binding in &shader.bindings {
        if let Resource::Spill { workgroup_bytes } = binding.resource {
            if workgroup_bytes > largest_binding {
                return Err(workgroup_bytes);
            }
            most = most.min((SPILL_BYTES.min(largest_binding) / workgroup_bytes.max(1)).max(1));
        }
    }
    Ok(most as u32)
}

/// The uniforms of a launch's first dispatch. Only [`Uniform::FirstBlock`] differs in the others.
///
/// # Errors
/// If the shader asks for one that the launch does not have.
pub fn uniform_words(
    shader: &Shader,
    grid: [u32; 3],
    arguments: &[Vec<u8>],
    length: impl Fn(AllocationId) -> u64,
    loop_budget: u32,
) -> Result<Vec<u32>> {
    let heap_start = |id: AllocationId| {
        shader.bindings.iter().find_map(|binding| {
            let Resource::Heap(ids) = &binding.resource else { return None };
            let before = &ids[..ids.iter().position(|&other| other == id)?];
            Some(before.iter().map(|&id| padded(length(id))).sum::<u64>() as u32)
        })
    };
    let word = |uniform: &Uniform| match *uniform {
        Uniform::Zero | Uniform::FirstBlock(_) => Some(0),
        Uniform::Argument { .. } => argument_word(arguments, *uniform),
        Uniform::Grid(axis) => grid.get(axis as usize).copied(),
        Uniform::Length(id) => Some(length(id) as u32),
        Uniform::HeapStart(id) => heap_start(id),
        Uniform::LoopBudget => Some(loop_budget),
        _ => None,
    };
    let unknown =
        |uniform| Error::plain(ErrorKind::Device, format!("the runtime has no {uniform:?}"));
    shader.uniforms.iter().map(|uniform| word(uniform).ok_or_else(|| unknown(uniform))).collect()
}

pub(crate) fn argument_word(arguments: &[Vec<u8>], uniform: Uniform) -> Option<u32> {
    let Uniform::Argument { parameter, word } = uniform else { return None };
    let bytes = arguments.get(parameter as usize)?.chunks(4).nth(word as usize);
    Some(little_endian(bytes.unwrap_or_default()) as u32)
}

/// How many workgroups run the grid once.
pub(crate) fn workgroups(shader: &Shader, [x, y, z]: [u32; 3]) -> u64 {
    u64::from(x.div_ceil(shader.blocks_per_workgroup)) * u64::from(y) * u64::from(z)
}

/// The size of the buffer that holds `size` bytes.
pub(crate) fn padded(size: u64) -> u64 {
    size.max(1).next_multiple_of(16)
}
