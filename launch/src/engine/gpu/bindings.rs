//! What one launch binds.

use ptxplay_ptx::{AllocationId, limits};
use ptxplay_translator::{Resource, Shader, Uniform};

use super::device::{Gpu, padded};
use super::memory::{DeviceMemory, too_large};
use super::pipeline::Compiled;
use crate::Step;
use crate::job::Memory;
use ptxplay_runtime::{Error, ErrorKind, Result};

/// Dispatches in one submission, each of which may need uniforms of its own.
pub(super) const DISPATCHES: usize = 512;
/// Scratch memory beyond one workgroup's is bought for speed alone.
const SPILL_BYTES: u64 = 128 << 20;

pub(super) struct Bindings {
    pub group: wgpu::BindGroup,
    pub uniforms: Option<wgpu::Buffer>,
    /// The distance between two dispatches' uniforms.
    pub stride: usize,
    pub report: Option<wgpu::Buffer>,
    pub heaps: Vec<Heap>,
    /// The most workgroups that one dispatch may have.
    pub max_workgroups: u32,
    /// The buffers that only this launch uses.
    scratch: Vec<wgpu::Buffer>,
}

pub(super) struct Heap {
    buffer: wgpu::Buffer,
    /// Each with its start.
    parts: Vec<(wgpu::Buffer, u64)>,
    writable: bool,
}

impl Bindings {
    pub async fn new(
        gpu: &Gpu,
        kernel: &Compiled,
        step: &Step,
        memory: &DeviceMemory,
    ) -> Result<Self> {
        let shader = &kernel.shader;
        let uniform_bytes = padded(4 * shader.uniforms.len() as u64);
        let alignment = gpu.device.limits().min_uniform_buffer_offset_alignment;
        let stride = (uniform_bytes as usize).next_multiple_of(alignment as usize);
        let max_workgroups = max_workgroups(gpu, shader, step)?;
        let (mut uniforms, mut report, mut heaps, mut scratch) =
            (None, None, Vec::new(), Vec::new());

        let group = gpu.scoped(|| {
            let mut buffers = Vec::new();
            for binding in &shader.bindings {
                let buffer = match &binding.resource {
                    Resource::Allocation(id) => {
                        buffers.push((memory.buffer(*id).clone(), None));
                        continue;
                    }
                    Resource::Uniforms => {
                        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
                        uniforms.insert(gpu.buffer((stride * DISPATCHES) as u64, usage)).clone()
                    }
                    Resource::Heap(ids) => {
                        let heap = Heap::new(gpu, ids, memory, binding.writable);
                        let buffer = heap.buffer.clone();
                        heaps.push(heap);
                        buffer
                    }
                    Resource::Report { prints } => {
                        report.insert(gpu.storage(report_bytes(*prints))).clone()
                    }
                    Resource::Spill { workgroup_bytes } => {
                        gpu.storage(workgroup_bytes * u64::from(max_workgroups))
                    }
                    other => return Err(format!("the runtime cannot bind {other:?}")),
                };
                let is_uniform = binding.resource == Resource::Uniforms;
                scratch.push(buffer.clone());
                buffers.push((buffer, wgpu::BufferSize::new(uniform_bytes).filter(|_| is_uniform)));
            }
            let entries = (0..).zip(&buffers).map(|(binding, (buffer, size))| {
                let bound = wgpu::BufferBinding { buffer, offset: 0, size: *size };
                wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(bound) }
            });
            Ok(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &kernel.layout,
                entries: &entries.collect::<Vec<_>>(),
            }))
        });
        let group = group.await?.map_err(|text| Error::plain(ErrorKind::Device, text))?;
        Ok(Self { group, uniforms, stride, report, heaps, max_workgroups, scratch })
    }
}

impl Drop for Bindings {
    fn drop(&mut self) {
        self.scratch.iter().for_each(wgpu::Buffer::destroy);
    }
}

impl Heap {
    fn new(gpu: &Gpu, ids: &[AllocationId], memory: &DeviceMemory, writable: bool) -> Self {
        let mut end = 0;
        let place = |&id: &AllocationId| {
            let (part, start) = (memory.buffer(id).clone(), end);
            end += part.size();
            (part, start)
        };
        let parts = ids.iter().map(place).collect();
        Self { buffer: gpu.storage(end), parts, writable }
    }

    pub fn copy_in(&self, encoder: &mut wgpu::CommandEncoder) {
        for (part, start) in &self.parts {
            encoder.copy_buffer_to_buffer(part, 0, &self.buffer, *start, part.size());
        }
    }

    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder) {
        for (part, start) in self.parts.iter().filter(|_| self.writable) {
            encoder.copy_buffer_to_buffer(&self.buffer, *start, part, 0, part.size());
        }
    }
}

pub(crate) fn report_bytes(prints: bool) -> u64 {
    let records = if prints { 4 + limits::PRINTED_BYTES } else { 0 };
    (4 * Shader::FAULT_WORDS + records) as u64
}

/// Spilled memory is indexed by a workgroup's place in its dispatch, so it caps the dispatch.
fn max_workgroups(gpu: &Gpu, shader: &Shader, step: &Step) -> Result<u32> {
    let largest = gpu.largest_binding();
    spill_cap(shader, step, largest)
        .map_err(|bytes| too_large(gpu, "one block's shared and local memory has", bytes))
}

/// The most workgroups of a dispatch whose scratch memory fits `largest_binding`, or else the
/// bytes that one needs.
pub(crate) fn spill_cap(shader: &Shader, step: &Step, largest_binding: u64) -> Result<u32, u64> {
    let mut most = if shader.serial { 1 } else { workgroups(shader, step).min(u32::MAX.into()) };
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

/// How many workgroups run the grid once.
pub(super) fn workgroups(shader: &Shader, step: &Step) -> u64 {
    let [x, y, z] = step.grid;
    u64::from(x.div_ceil(shader.blocks_per_workgroup)) * u64::from(y) * u64::from(z)
}

/// The uniforms of a launch's first dispatch. Only [`Uniform::FirstBlock`] differs in the others.
pub(crate) fn uniform_words(
    shader: &Shader,
    step: &Step,
    memory: &Memory,
    loop_budget: u32,
) -> Result<Vec<u32>> {
    let length = |id: AllocationId| memory[id].len() as u64;
    let heap_start = |id: AllocationId| {
        shader.bindings.iter().find_map(|binding| {
            let Resource::Heap(ids) = &binding.resource else { return None };
            let before = &ids[..ids.iter().position(|&other| other == id)?];
            Some(before.iter().map(|&id| padded(length(id))).sum::<u64>() as u32)
        })
    };
    let word = |uniform: &Uniform| match *uniform {
        Uniform::Zero | Uniform::FirstBlock(_) => Some(0),
        Uniform::Argument { .. } => argument_word(step, *uniform),
        Uniform::Grid(axis) => step.grid.get(axis as usize).copied(),
        Uniform::Length(id) => Some(length(id) as u32),
        Uniform::HeapStart(id) => heap_start(id),
        Uniform::LoopBudget => Some(loop_budget),
        _ => None,
    };
    let unknown =
        |uniform| Error::plain(ErrorKind::Device, format!("the runtime has no {uniform:?}"));
    shader.uniforms.iter().map(|uniform| word(uniform).ok_or_else(|| unknown(uniform))).collect()
}

pub(super) fn argument_word(step: &Step, uniform: Uniform) -> Option<u32> {
    let Uniform::Argument { parameter, word } = uniform else { return None };
    let bytes = step.arguments.get(parameter as usize)?.chunks(4).nth(word as usize);
    Some(crate::array::little_endian(bytes.unwrap_or_default()) as u32)
}
