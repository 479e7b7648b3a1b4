//! What each launch does with the buffers that it can reach, and where that goes against them.

use std::collections::{BTreeMap, BTreeSet};

use ptxplay_ptx::flow::Flow;
use ptxplay_ptx::{Space, VariableId};
use ptxplay_runtime::{Kernel, KernelArgument, Message, Program};
use serde::{Deserialize, Serialize};

use super::{Slot, Step, fill};
use crate::pointers::{PointerUse, source_types};
use crate::{Argument, Element, LaunchFile};

/// A buffer as one launch uses it, through a parameter or as a variable of the module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PassedBuffer {
    pub name: String,
    /// What the kernel takes its elements for, if the source or the PTX tells.
    pub element: Option<Element>,
    /// 4 for a `float4*`.
    pub lanes: u32,
    /// Whether the buffer holds another type, so that the kernel sees other values.
    pub is_misread: bool,
    /// Whether the kernel writes it, and does not read it.
    pub is_only_written: bool,
}

/// What one kernel does with its pointers.
pub(super) struct KernelPointers {
    /// By parameter, and offset in it.
    fields: BTreeMap<(usize, u64), PointerUse>,
    variables: BTreeMap<VariableId, PointerUse>,
}

impl KernelPointers {
    pub fn of(program: &Program, kernel: &Kernel, flow: &Flow) -> Self {
        let module = &program.modules()[kernel.module];
        let source_types = source_types(program, kernel);
        let fields = flow.argument_fields(module, kernel.id).into_iter();
        let fields = fields.filter(|field| field.ty.bits() >= module.address_bits).map(|field| {
            let how = PointerUse::of(flow, field.node, source_types.get(field.parameter));
            ((field.parameter, field.offset), how)
        });
        let variables =
            flow.variables.iter().filter(|&(&id, _)| module[id].space != Space::Texture);
        let variables = variables.map(|(&id, &node)| (id, PointerUse::of(flow, Some(node), None)));
        Self { fields: fields.collect(), variables: variables.collect() }
    }

    /// One for each time that `arguments`, which became `packed`, name a buffer, and then one for
    /// each buffer that is a variable which the kernel uses.
    pub fn passed(
        &self,
        (arguments, packed): (&[Argument], &[KernelArgument]),
        slots: &[Slot],
    ) -> Vec<PassedBuffer> {
        let given =
            arguments.iter().zip(packed).enumerate().flat_map(|(index, (argument, packed))| {
                buffer_names(argument).zip(&packed.pointers).filter_map(move |(name, pointer)| {
                    let how = self.fields.get(&(index, pointer.position as u64));
                    Some((
                        slots.iter().find(|slot| slot.name == name)?,
                        how.copied().unwrap_or_default(),
                    ))
                })
            });
        let variables =
            slots.iter().filter_map(|slot| Some((slot, *self.variables.get(&slot.symbol?)?)));
        let passed = given.chain(variables).map(|(slot, how)| PassedBuffer {
            name: slot.name.clone(),
            element: how.element,
            lanes: how.lanes.max(1),
            // A table of addresses is `u32` where addresses have 32 bits.
            is_misread: how.element != Some(Element::Ptr) && how.misreads(slot.element),
            is_only_written: how.writes && !how.reads,
        });
        passed.collect()
    }
}

fn buffer_names(argument: &Argument) -> impl Iterator<Item = &str> {
    let fields = match argument {
        Argument::Struct(fields) => fields,
        other => std::slice::from_ref(other),
    };
    fields.iter().filter_map(|field| match field {
        Argument::Buffer { name, .. } | Argument::Texture(name) => Some(name.as_str()),
        _ => None,
    })
}

impl Step {
    /// The buffers that it sets up for later launches, whatever they held.
    pub(crate) fn buffers_set_up(&self) -> impl Iterator<Item = &str> {
        let is_read =
            |name: &str| self.buffers.iter().any(|it| it.name == name && !it.is_only_written);
        let names = self.buffers.iter().map(|buffer| buffer.name.as_str());
        names.filter(move |name| self.once && !is_read(name))
    }
}

/// A note for each buffer whose type is not its pointer's, or whose data no kernel gets to see.
pub(super) fn notes(file: &LaunchFile, steps: &[Step]) -> Vec<Message> {
    let (mut notes, mut misread, mut used) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for step in steps {
        let kernel = &step.kernel.short_name;
        for passed @ PassedBuffer { name, .. } in step.buffers.iter().filter(|it| it.is_misread) {
            if let Some((buffer, taken)) = file.buffer(name).zip(passed.element)
                && misread.insert(name)
            {
                let held = buffer.element;
                let text = format!(
                    "`{name}` holds {held}, but `{kernel}` takes its bytes for {taken}, which gives \
                     other values"
                );
                let help = format!("unless you mean that, give `{name}` the type {taken}");
                notes.push(Message::note(text).help(help).at(format!("buffers.{name}.type")));
            }
        }
        let painted = step.buffers_set_up().filter(|name| !used.contains(name));
        for buffer in
            painted.filter_map(|name| file.buffer(name)).filter(|it| fill::is_data(&it.fill))
        {
            let (name, number) = (&buffer.name, step.number + 1);
            let text =
                format!("`{kernel}` writes over the data in `{name}` before anything reads it");
            let note = Message::note(text).help(format!("to use the data, remove launch {number}"));
            notes.push(note.at(format!("buffers.{name}.{}", buffer.fill.key())));
        }
        used.extend(step.buffers.iter().map(|buffer| buffer.name.as_str()));
    }
    notes
}
