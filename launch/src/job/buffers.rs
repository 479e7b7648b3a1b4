//! Gives each buffer its allocation, shape and first contents. Sizes are checked before anything
//! large is allocated.

use std::sync::Arc;

use ptxplay_ptx::{AddressMap, Allocation, AllocationId, Module, Space, VariableId, short_name};
use ptxplay_source::suggest;
use ptxplay_source::wording::{count, size};

use super::arguments::Scope;
use super::{Memory, all, fill};
use crate::array::byte_length;
use crate::{Buffer, Element, Files, Fill, LaunchFile};
use ptxplay_runtime::{ErrorKind, Message, PointerField, Program, Result, limits, reserve_bytes};

/// A buffer of the launch file, placed.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub element: Element,
    pub shape: Vec<u64>,
    pub allocation: AllocationId,
    /// The variable that it is, or the `.texref` that reads it.
    pub symbol: Option<VariableId>,
    /// The addresses among its first contents.
    pub pointers: Vec<PointerField>,
}

impl Slot {
    fn bytes(&self) -> u64 {
        byte_length(self.element, &self.shape).unwrap_or(0)
    }

    fn error(&self, key: &str, text: String) -> Message {
        Message::error(text).at(format!("buffers.{}.{key}", self.name))
    }
}

pub(super) fn lay_out(
    file: &LaunchFile,
    program: &Program,
    module: &Module,
) -> Result<(AddressMap, Vec<Slot>)> {
    let symbols = all(file.buffers.iter().map(|buffer| find_symbol(module, buffer)))?;
    let is_variable = |id: &VariableId| module[*id].space != Space::Texture;
    let own = symbols.iter().filter(|symbol| !symbol.is_some_and(|id| is_variable(&id))).count();
    let addresses = AddressMap::new(module, own as u32)
        .map_err(|error| program.error(ErrorKind::Input, vec![error]))?;

    let mut next = 0;
    let slots =
        all(file.buffers.iter().zip(&symbols).enumerate().map(|(index, (buffer, &symbol))| {
            let variable = symbol.filter(is_variable);
            let allocation = variable.and_then(|id| addresses.variable(id)).unwrap_or_else(|| {
                next += 1;
                addresses.buffer(next - 1)
            });
            let element = match (buffer.element, module.address_bits) {
                (Element::Ptr, 32) => Element::U32,
                (element, _) => element,
            };
            let (name, mut shape) = (buffer.name.clone(), buffer.shape.clone());
            let is_data = fill::is_data(&buffer.fill);
            match (&buffer.fill, variable) {
                _ if !shape.is_empty() || is_data => {}
                (Fill::Addresses(list), _) => shape.push(list.len() as u64),
                (_, Some(id)) => shape.push(module[id].bytes / element.bytes() as u64),
                (_, None) => {}
            }
            let slot = Slot { name, element, shape, allocation, symbol, pointers: Vec::new() };
            if file.buffers[..index].iter().any(|other| other.name == slot.name) {
                return Err(slot.error("name", format!("two buffers are called `{}`", slot.name)));
            }
            if symbol.is_some() && symbols[..index].contains(&symbol) {
                return Err(slot.error("symbol", "another buffer is this symbol".to_owned()));
            }
            match (slot.shape.is_empty(), is_data) {
                (true, true) => Ok(slot),
                (true, false) => {
                    Err(slot.error("shape", format!("`{}` needs a `shape`", slot.name)))
                }
                (false, _) => check_size(&slot, module, &addresses).map(|()| slot),
            }
        }))?;
    check_total(module, &addresses, &slots)?;
    Ok((addresses, slots))
}

fn find_symbol(module: &Module, buffer: &Buffer) -> Result<Option<VariableId>, Message> {
    let Some(name) = &buffer.symbol else { return Ok(None) };
    let visible = |id: &VariableId| {
        matches!(module[*id].space, Space::Global | Space::Const | Space::Texture)
    };
    let ids = || module.variable_ids().filter(visible);
    let exact = ids().find(|&id| module[id].name == *name);
    exact.or_else(|| ids().find(|&id| short_name(&module[id].name) == *name)).map(Some).ok_or_else(
        || {
            Message::error(format!(
                "the PTX has no `.global`, `.const` or `.texref` called `{name}`"
            ))
            .help(suggest(name, ids().map(|id| module[id].name.as_str())))
            .at(format!("buffers.{}.symbol", buffer.name))
        },
    )
}

fn check_size(slot: &Slot, module: &Module, addresses: &AddressMap) -> Result<(), Message> {
    let error = |text| slot.error("shape", text);
    let bytes = byte_length(slot.element, &slot.shape).map_err(error)?;
    let capacity = addresses.capacity(slot.allocation);
    match addresses.allocations()[slot.allocation.0 as usize] {
        Allocation::Variable(id) if module[id].bytes != bytes => {
            let (name, needed) = (&module[id].name, count(module[id].bytes, "byte"));
            Err(error(format!("`{name}` has {needed}, but this buffer has {bytes}")))
        }
        _ if bytes > capacity => Err(error(format!(
            "with 32-bit addresses and this many buffers, the limit for each is {}",
            size(capacity)
        ))),
        _ => Ok(()),
    }
}

fn check_total(module: &Module, addresses: &AddressMap, slots: &[Slot]) -> Result<(), Message> {
    let mut total = 0u64;
    for (id, allocation) in (0..).map(AllocationId).zip(addresses.allocations()) {
        let Allocation::Variable(variable) = *allocation else { continue };
        let (name, bytes) = (&module[variable].name, module[variable].bytes);
        let limit = addresses.capacity(id).min(limits::BUFFER_BYTES);
        if bytes > limit {
            let (bytes, limit) = (size(bytes), size(limit));
            return Err(Message::error(format!("`{name}` needs {bytes}; its limit is {limit}")));
        }
        total += bytes;
    }
    let own =
        slots.iter().filter(|slot| slot.symbol.is_none_or(|id| addresses.variable(id).is_none()));
    total += own.map(Slot::bytes).sum::<u64>();
    if total > limits::TOTAL_BYTES {
        let (total, limit) = (size(total), size(limits::TOTAL_BYTES));
        let text = format!("the buffers need {total} in all; the limit is {limit}");
        return Err(Message::error(text).at("buffers"));
    }
    Ok(())
}

/// The module's variables, and the buffers whose contents, and perhaps shapes, are given.
pub(super) fn read_data(
    file: &LaunchFile,
    files: &dyn Files,
    module: &Module,
    addresses: &AddressMap,
    slots: &mut [Slot],
    notes: &mut Vec<Message>,
) -> Result<Memory> {
    let initial = |id: AllocationId| {
        if let Allocation::Variable(variable) = addresses.allocations()[id.0 as usize] {
            // `initial_bytes` would abort where this fails.
            reserve_bytes(module[variable].bytes).map_err(Message::error)?;
        }
        Ok(addresses.initial_bytes(module, id).unwrap_or_default())
    };
    let ids = (0..addresses.allocations().len() as u32).map(AllocationId);
    let mut memory = Memory::new(ids.map(initial).collect::<Result<Vec<_>, Message>>()?);
    for (index, buffer) in file.buffers.iter().enumerate() {
        let slot = &mut slots[index];
        let key = format!("buffers.{}.{}", slot.name, buffer.fill.key());
        let Some(array) = fill::read(&buffer.fill, slot, files, &key, notes)? else { continue };
        slot.shape = array.shape().to_vec();
        memory[slot.allocation] = array.into_bytes();
        check_size(slot, module, addresses)?;
        check_total(module, addresses, slots)?;
    }
    Ok(memory)
}

/// Fills the other buffers.
pub(super) fn generate(
    file: &LaunchFile,
    module: &Module,
    addresses: &AddressMap,
    slots: &mut [Slot],
    memory: &mut Memory,
) -> Result<()> {
    for (index, buffer) in file.buffers.iter().enumerate() {
        let slot = &slots[index];
        let allocation = slot.allocation;
        let is_variable =
            matches!(addresses.allocations()[allocation.0 as usize], Allocation::Variable(_));
        match &buffer.fill {
            Fill::Zeros if is_variable => {}
            Fill::Addresses(list) => {
                let table = Scope { module, addresses, slots }.table(slot, list)?;
                memory[allocation] = Arc::new(table.bytes);
                slots[index].pointers = table.pointers;
            }
            other => {
                let array = fill::generate(other, slot.element, &slot.shape);
                if let Some(array) = array.map_err(|text| slot.error(other.key(), text))? {
                    memory[allocation] = array.into_bytes();
                }
            }
        }
    }
    Ok(())
}
