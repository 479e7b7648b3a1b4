//! Formats the records that a shader's `printf` leaves.

use ptxplay_ptx::{AllocationId, limits};
use ptxplay_simulator::format_printf;
use ptxplay_translator::{Resource, Shader};

use crate::call::{Layout, QueuedLaunch};
use crate::engine::memory::Memory;
use crate::engine::webgpu::{Gpu, words};
use crate::{Error, ErrorKind, Printed, Result};

/// What a launch printed, as far as there is room after `earlier`.
///
/// # Errors
/// A record holds only the addresses of its strings, so they must lie in memory that the launch
/// left as it was.
pub(super) async fn read(
    gpu: &Gpu,
    report: &wgpu::Buffer,
    shader: &Shader,
    QueuedLaunch { launch, layout, .. }: &QueuedLaunch,
    memory: &mut Memory,
    earlier: &Printed,
) -> Result<Printed> {
    const COUNT: usize = 4 * Shader::FAULT_WORDS;
    let asked = words(&gpu.read(report, COUNT..COUNT + 4).await?)[0] as usize;
    let recorded_words = asked.min(limits::PRINTED_BYTES / 4 - earlier.recorded_words);
    let records = words(&gpu.read(report, COUNT + 4..COUNT + 4 + 4 * recorded_words).await?);
    loop {
        let mut printed =
            Printed { overflowed: asked > recorded_words, recorded_words, ..Printed::default() };
        let (mut is_readable, mut missing) = (true, Vec::new());
        format(&records, layout, &mut printed, |address| {
            let place = layout.addresses.locate(address);
            let place = place.filter(|&(id, _)| !may_change(shader, layout, id));
            is_readable &= place.is_some() || address == 0;
            let (id, offset) = place?;
            if memory.host(id).is_none() && !missing.contains(&id) {
                missing.push(id);
            }
            let rest = memory.host(id)?.get(usize::try_from(offset).ok()?..)?;
            rest.split(|&byte| byte == 0).next().map(<[u8]>::to_vec)
        });
        if !is_readable {
            let text = format!(
                "`{}` gives `printf` a string in shared, local or written memory, which only the \
                 simulator can print",
                launch.kernel.demangled
            );
            return Err(Error::plain(ErrorKind::Untranslatable, text));
        }
        if missing.is_empty() {
            return Ok(printed);
        }
        for id in missing {
            memory.on_host(id).await?;
        }
    }
}

/// Formats records up to the first that did not fit.
fn format(
    mut records: &[u32],
    layout: &Layout,
    printed: &mut Printed,
    mut string: impl FnMut(u64) -> Option<Vec<u8>>,
) {
    while let [count, low, high, rest @ ..] = records
        && let Some((arguments, rest)) = rest.split_at_checked(*count as usize)
        && printed.text.len() < limits::PRINTED_BYTES
    {
        let format = string(u64::from(*low) | u64::from(*high) << 32).unwrap_or_default();
        let arguments: Vec<_> = arguments.iter().flat_map(|word| word.to_le_bytes()).collect();
        let address_bits = layout.module().address_bits;
        printed.push(&format_printf(&format, &arguments, address_bits, &mut string));
        records = rest;
    }
}

/// Whether the shader may write this allocation. A heap is writable as a whole, so there a
/// variable with an initialiser, which is what a literal is, is taken to stay as it was.
///
/// A shader that prints a string in a buffer is not relocatable, so `id` needs no relocating.
fn may_change(shader: &Shader, layout: &Layout, id: AllocationId) -> bool {
    let mut writable = shader.bindings.iter().filter(|binding| binding.writable);
    writable.any(|binding| match &binding.resource {
        Resource::Allocation(own) => *own == id,
        Resource::Heap(all) => all.contains(&id) && !layout.has_initialiser(id),
        _ => false,
    })
}
