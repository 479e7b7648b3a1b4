//! Formats the records that a shader's `printf` leaves.

use ptxplay_ptx::{AllocationId, limits};
use ptxplay_simulator::format_printf;
use ptxplay_translator::{Shader, printf_arguments};

use crate::call::{Layout, QueuedLaunch};
use crate::dispatch::bound_allocations;
use crate::engine::memory::Memory;
use crate::engine::webgpu::{Gpu, words};
use crate::{Printed, Result};

/// The word of a report that counts the words of the records after it.
const COUNT: usize = Shader::FAULT_WORDS;

/// What a launch printed, as far as there is room after `earlier`.
///
/// Gives nothing if the launch must be run by a shader that copies its strings: if one lies in
/// memory that may have changed since it was printed or may not exist, or if a format takes more than its record has.
pub(super) async fn read(
    gpu: &Gpu,
    report: &wgpu::Buffer,
    shader: &Shader,
    QueuedLaunch { layout, .. }: &QueuedLaunch,
    memory: &mut Memory,
    earlier: &Printed,
) -> Result<Option<Printed>> {
    let start = 4 * (COUNT + 1);
    let asked = words(&gpu.read(report, 4 * COUNT..start).await?)[0] as usize;
    let recorded_words = asked.min(limits::PRINTED_BYTES / 4 - earlier.recorded_words);
    let bytes = gpu.read(report, start..start + 4 * recorded_words).await?;
    let records = words(&bytes);
    let empty =
        Printed { overflowed: asked > recorded_words, recorded_words, ..Printed::default() };
    if shader.copies_strings {
        let copy = |word: u64| string_at(&bytes, 4 * word.checked_sub(COUNT as u64 + 1)?);
        return Ok(Some(format(&records, layout, empty, copy).0));
    }
    loop {
        let (mut is_readable, mut missing) = (true, Vec::new());
        let (printed, has_arguments) = format(&records, layout, empty.clone(), |address| {
            let place = layout.addresses.locate(address).filter(|&(id, offset)| {
                let is_heap = Some(id) == layout.addresses.malloc_heap();
                offset < memory.length(id) as u64 && !is_heap && !may_change(shader, id)
            });
            is_readable &= place.is_some() || address == 0;
            let (id, offset) = place?;
            if memory.host(id).is_none() && !missing.contains(&id) {
                missing.push(id);
            }
            string_at(memory.host(id)?, offset)
        });
        if !is_readable || !has_arguments {
            return Ok(None);
        }
        if missing.is_empty() {
            return Ok(Some(printed));
        }
        for id in missing {
            memory.on_host(id).await?;
        }
    }
}

/// Adds records to `printed`, up to the first that did not fit. Also gives whether each has two
/// words for every argument of its format.
fn format(
    mut records: &[u32],
    layout: &Layout,
    mut printed: Printed,
    mut string: impl FnMut(u64) -> Option<Vec<u8>>,
) -> (Printed, bool) {
    let mut has_arguments = true;
    while let [count, low, high, rest @ ..] = records
        && let Some((arguments, rest)) = rest.split_at_checked(*count as usize)
        && printed.text.len() < limits::PRINTED_BYTES
    {
        let format = string(u64::from(*low) | u64::from(*high) << 32).unwrap_or_default();
        has_arguments &= 2 * printf_arguments(&format) <= *count;
        let arguments: Vec<_> = arguments.iter().flat_map(|word| word.to_le_bytes()).collect();
        let address_bits = layout.module().address_bits;
        printed.push(&format_printf(&format, &arguments, address_bits, &mut string));
        records = rest;
    }
    (printed, has_arguments)
}

fn string_at(bytes: &[u8], offset: u64) -> Option<Vec<u8>> {
    let rest = bytes.get(usize::try_from(offset).ok()?..)?;
    rest.split(|&byte| byte == 0).next().map(<[u8]>::to_vec)
}

/// A shader that prints a string in a buffer is not relocatable, so `id` needs no relocating.
fn may_change(shader: &Shader, id: AllocationId) -> bool {
    shader.bindings.iter().any(|it| it.writable && bound_allocations(it).contains(&id))
}
