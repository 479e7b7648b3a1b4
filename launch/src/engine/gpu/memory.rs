//! A job's allocations on the device.

use std::collections::BTreeMap;
use std::sync::Arc;

use ptxplay_ptx::{Allocation, AllocationId};
use ptxplay_source::wording::size;
use ptxplay_translator::{Resource, Shader};

use super::device::{Gpu, padded};
use crate::job::{Memory, Plan};
use ptxplay_runtime::{Error, ErrorKind, Limits, Message, Result};

/// Transfers go in pieces of this size, so that no buffer is ever held a third time.
const PIECE: u64 = 32 << 20;

/// The allocations that some shader binds.
pub(super) struct DeviceMemory(BTreeMap<AllocationId, Resident>);

pub(super) struct Resident {
    pub buffer: wgpu::Buffer,
    written: bool,
}

impl DeviceMemory {
    pub async fn upload(
        gpu: &Gpu,
        plan: &Plan,
        memory: &Memory,
        shaders: impl Iterator<Item = &Shader>,
    ) -> Result<Self> {
        let mut written = BTreeMap::new();
        for binding in shaders.flat_map(|shader| &shader.bindings) {
            let allocations = match &binding.resource {
                Resource::Allocation(id) => std::slice::from_ref(id),
                Resource::Heap(ids) => ids,
                _ => continue,
            };
            check_size(gpu, plan, memory, allocations)?;
            allocations.iter().for_each(|&id| *written.entry(id).or_default() |= binding.writable);
        }
        let create = |(id, written)| {
            (id, Resident { buffer: gpu.storage(memory[id].len() as u64), written })
        };
        let resident = Self(gpu.scoped(|| written.into_iter().map(create).collect()).await?);

        let mut queued = 0;
        for (&id, Resident { buffer, .. }) in &resident.0 {
            for (offset, piece) in
                (0..).step_by(PIECE as usize).zip(memory[id].chunks(PIECE as usize))
            {
                gpu.scoped(|| write(gpu, buffer, offset, piece)).await?;
                queued += piece.len() as u64;
                if queued >= PIECE {
                    read(gpu, buffer, 4).await?;
                    queued = 0;
                }
            }
        }
        Ok(resident)
    }

    pub fn buffer(&self, id: AllocationId) -> &wgpu::Buffer {
        &self.0[&id].buffer
    }

    /// Replaces in `memory` whatever a shader may have written.
    pub async fn download(mut self, gpu: &Gpu, memory: &mut Memory) -> Result<()> {
        while let Some((id, Resident { buffer, written })) = self.0.pop_first() {
            if written {
                let length = std::mem::take(&mut memory[id]).len();
                memory[id] = Arc::new(read(gpu, &buffer, length as u64).await?);
            }
            buffer.destroy();
        }
        Ok(())
    }
}

/// A browser would otherwise keep the memory until it next collects garbage.
impl Drop for DeviceMemory {
    fn drop(&mut self) {
        self.0.values().for_each(|resident| resident.buffer.destroy());
    }
}

/// Writes are whole words.
fn write(gpu: &Gpu, buffer: &wgpu::Buffer, offset: u64, bytes: &[u8]) {
    let (words, rest) = bytes.split_at(bytes.len() & !3);
    if !words.is_empty() {
        gpu.queue.write_buffer(buffer, offset, words);
    }
    if !rest.is_empty() {
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        gpu.queue.write_buffer(buffer, offset + words.len() as u64, &last);
    }
}

/// The first `length` bytes of a storage buffer.
pub(super) async fn read(gpu: &Gpu, buffer: &wgpu::Buffer, length: u64) -> Result<Vec<u8>> {
    let mut bytes = crate::array::zeros(length).map_err(Error::input)?;
    let staging = gpu.scoped(|| gpu.staging(padded(length).min(PIECE))).await?;
    for (offset, piece) in (0..).step_by(PIECE as usize).zip(bytes.chunks_mut(PIECE as usize)) {
        let size = padded(piece.len() as u64);
        let copy = |encoder: &mut wgpu::CommandEncoder| {
            encoder.copy_buffer_to_buffer(buffer, offset, &staging, 0, size);
        };
        let take = |mapped: &[u8]| piece.copy_from_slice(&mapped[..piece.len()]);
        gpu.submit_and_read(&staging, size, copy, take).await?;
    }
    staging.destroy();
    Ok(bytes)
}

fn check_size(gpu: &Gpu, plan: &Plan, memory: &Memory, ids: &[AllocationId]) -> Result<()> {
    let bytes: u64 = ids.iter().map(|&id| padded(memory[id].len() as u64)).sum();
    if bytes <= gpu.largest_binding() {
        return Ok(());
    }
    let name = |id: AllocationId| {
        let slot = plan.slots.iter().find(|slot| slot.allocation == id);
        match (slot, plan.addresses.allocations()[id.0 as usize]) {
            (Some(slot), _) => format!("buffer `{}`", slot.name),
            (None, Allocation::Variable(variable)) => format!("`{}`", plan.module()[variable].name),
            (None, _) => "the heap".to_owned(),
        }
    };
    let what = match *ids {
        [id] => format!("{} has", name(id)),
        _ => "the kernel needs its buffers in one binding, and together they have".to_owned(),
    };
    Err(too_large(gpu, &what, bytes))
}

pub(super) fn too_large(gpu: &Gpu, what: &str, bytes: u64) -> Error {
    let whose = match gpu.limits {
        Limits::Adapter => "this device's",
        Limits::Baseline => "WebGPU's baseline",
    };
    let (bytes, limit) = (size(bytes), size(gpu.largest_binding()));
    let message =
        Message::error(format!("{what} {bytes}, past {whose} limit of {limit} a binding"));
    Error::new(ErrorKind::Device, [message.help("the simulator has no such limit".to_owned())])
}
