//! Where shared, local and parameter variables lie.
//!
//! Each variable has a slot of addresses to itself, much larger than it is, so an overrun faults
//! and does not land in a neighbour. Their bytes are packed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ptxplay_ptx::{
    Function, FunctionId, Instruction, Module, Opcode, Operand, Space, VariableId, limits, window,
};
use ptxplay_source::Diagnostic;

pub(crate) struct Layout {
    /// Static variables, then the dynamic memory if the kernel names it.
    pub shared: Vec<Placed>,
    pub static_shared_bytes: usize,
    pub shared_slots: Slots,
    pub parameters: Vec<Placed>,
    pub parameter_slots: Slots,
    pub local_slots: Slots,
    pub homes: BTreeMap<VariableId, Home>,
}

/// A variable, and its bytes in the storage of its space or frame.
#[derive(Clone)]
pub(crate) struct Placed {
    pub name: String,
    pub space: Space,
    pub ty: ptxplay_ptx::Type,
    /// Empty for dynamic shared memory.
    pub bytes: Range<usize>,
}

#[derive(Clone)]
pub(crate) enum Home {
    Fixed(u64),
    /// In its function's frame: the bytes, and the slot if it needs an address.
    Frame(Range<usize>, Option<u32>),
}

/// The local variables and call parameters of one call of a function.
#[derive(Clone, Default)]
pub(crate) struct FrameLayout {
    pub bytes: usize,
    /// The variables that have addresses.
    pub slots: Vec<Placed>,
}

/// A window cut into equal slots. The first stays empty, to catch what falls short of the second.
#[derive(Clone, Copy)]
pub(crate) struct Slots {
    origin: u64,
    pub shift: u32,
    pub count: u32,
}

impl Slots {
    /// Room for `wanted` variables, or as many as can be if each may have `largest` bytes.
    fn new(window: Range<u64>, wanted: usize, largest: u64) -> Self {
        let room = window.end - window.start;
        let spread = (room / (wanted as u64 + 2)).max(1).ilog2().min(24);
        let shift = spread.max((largest.max(128) * 2).next_power_of_two().ilog2());
        let count = (room >> shift).saturating_sub(1) as u32;
        Self { origin: window.start + (1 << shift), shift, count }
    }

    pub fn address(self, slot: u32) -> u64 {
        self.origin + (u64::from(slot) << self.shift)
    }

    /// The slot whose variable `address` is in, or most likely meant for.
    pub fn nearest(self, address: u64) -> Option<u32> {
        Some(((address + (1 << self.shift >> 2)).checked_sub(self.origin)? >> self.shift) as u32)
    }
}

impl Layout {
    /// The layout for `functions`, of which the first is the kernel, and the frame of each.
    pub fn new(
        module: &Module,
        functions: &[FunctionId],
    ) -> Result<(Self, Vec<FrameLayout>), Diagnostic> {
        let kernel = &module[functions[0]];
        let parameters: Vec<_> = module.kernel_parameters(functions[0]).collect();
        let uses: Vec<_> = functions.iter().map(|&id| Uses::of(module, &module[id])).collect();
        let named: BTreeSet<_> = uses.iter().flat_map(|uses| &uses.named).copied().collect();
        let too_large = |what: &str, limit: u64| {
            let message = format!("`{}` needs more than {limit} bytes of {what}", kernel.name);
            Diagnostic::error(kernel.span, message)
        };
        let total = |ids: &[VariableId]| {
            ids.iter().fold(0u64, |sum, &id| sum.saturating_add(module[id].bytes))
        };
        let mut homes = BTreeMap::new();

        let shared = named.iter().copied().filter(|&id| module[id].space == Space::Shared);
        let (dynamic, mut shared): (Vec<_>, Vec<_>) =
            shared.partition(|&id| module[id].is_dynamic_shared());
        if total(&shared) > limits::SHARED_BYTES {
            return Err(too_large("shared memory", limits::SHARED_BYTES));
        }
        if total(&parameters) > limits::LOCAL_BYTES {
            return Err(too_large("parameters", limits::LOCAL_BYTES));
        }
        let largest = if dynamic.is_empty() { total(&shared) } else { limits::SHARED_BYTES };
        shared.extend(dynamic.first());
        let shared_slots = Slots::new(window::SHARED, shared.len(), largest);
        let parameter_slots = Slots::new(window::PARAM, parameters.len(), total(&parameters));
        for (ids, slots) in [(&shared, shared_slots), (&parameters, parameter_slots)] {
            if ids.len() > slots.count as usize {
                let message = format!("`{}` has too many variables or parameters", kernel.name);
                return Err(Diagnostic::error(kernel.span, message));
            }
            homes.extend(ids.iter().zip(0..).map(|(&id, n)| (id, Home::Fixed(slots.address(n)))));
        }
        for &alias in &dynamic {
            homes.insert(alias, Home::Fixed(shared_slots.address(shared.len() as u32 - 1)));
        }

        // A `.local` variable of the module lives as long as the thread: in the kernel's frame.
        let lasting =
            |id: VariableId| module[id].space == Space::Local && module[id].owner.is_none();
        let mut frames = Vec::new();
        for (index, uses) in uses.iter().enumerate() {
            let own = uses.named.iter().filter(|&&id| !lasting(id) && !homes.contains_key(&id));
            let ids: Vec<_> = (own.chain(named.iter().filter(|&&id| index == 0 && lasting(id))))
                .copied()
                .filter(|&id| matches!(module[id].space, Space::Local | Space::Param))
                .collect();
            if total(&ids) > limits::LOCAL_BYTES {
                return Err(too_large("local memory", limits::LOCAL_BYTES));
            }
            let placed = pack(module, &ids);
            let bytes = placed.last().map_or(0, |last| last.bytes.end.next_multiple_of(16));
            let mut slots = Vec::new();
            for (id, placed) in ids.into_iter().zip(placed) {
                let addressed = module[id].space == Space::Local || uses.addressed.contains(&id);
                let slot = addressed.then_some(slots.len() as u32);
                homes.insert(id, Home::Frame(placed.bytes.clone(), slot));
                slots.extend(addressed.then_some(placed));
            }
            frames.push(FrameLayout { bytes, slots });
        }
        let deepest = frames[1..].iter().map(|frame| frame.slots.len()).max().unwrap_or(0);
        let wanted = frames[0].slots.len() + deepest * crate::limits::SIMULATOR_CALL_DEPTH as usize;
        let sizes = frames.iter().flat_map(|frame| &frame.slots).map(|placed| placed.bytes.len());
        let local_slots = Slots::new(window::LOCAL, wanted, sizes.max().unwrap_or(0) as u64);
        if frames[0].slots.len() > local_slots.count as usize {
            let message = format!("`{}` has too many local variables", kernel.name);
            return Err(Diagnostic::error(kernel.span, message));
        }
        for (&id, home) in &mut homes {
            if let (true, Home::Frame(_, Some(slot))) = (lasting(id), &home) {
                *home = Home::Fixed(local_slots.address(*slot));
            }
        }

        let (shared, parameters) = (pack(module, &shared), pack(module, &parameters));
        let static_shared_bytes = shared.last().map_or(0, |last| last.bytes.end);
        let layout = Self {
            shared,
            static_shared_bytes,
            shared_slots,
            parameters,
            parameter_slots,
            local_slots,
            homes,
        };
        Ok((layout, frames))
    }
}

fn pack(module: &Module, ids: &[VariableId]) -> Vec<Placed> {
    let mut end = 0usize;
    let place = |&id: &VariableId| {
        let variable = &module[id];
        let start = end.next_multiple_of(variable.align.clamp(1, 16) as usize);
        end = start + variable.bytes as usize;
        let (name, space, ty) = (variable.name.clone(), variable.space, variable.ty);
        Placed { name, space, ty, bytes: start..end }
    };
    ids.iter().map(place).collect()
}

/// The variables that a function names.
#[derive(Default)]
struct Uses {
    named: BTreeSet<VariableId>,
    /// Those that it does more with than pass to a call, or load and store within their bounds.
    addressed: BTreeSet<VariableId>,
}

impl Uses {
    fn of(module: &Module, function: &Function) -> Self {
        let mut uses = Self::default();
        for parameter in function.parameters.iter().chain(&function.results) {
            if let ptxplay_ptx::Parameter::Variable(id) = *parameter {
                uses.named.insert(id);
            }
        }
        for instruction in &function.body {
            for operand in &instruction.operands {
                uses.visit(operand, !stays_inside(module, instruction, operand));
            }
        }
        uses
    }

    fn visit(&mut self, operand: &Operand, addressed: bool) {
        match operand {
            Operand::Variable { id, .. } => {
                self.named.insert(*id);
                self.addressed.extend(addressed.then_some(*id));
            }
            Operand::Address { base, .. } => self.visit(base, addressed),
            Operand::Vector(elements) => elements.iter().for_each(|e| self.visit(e, addressed)),
            Operand::Call(call) => {
                call.arguments.iter().chain(&call.results).for_each(|e| self.visit(e, false));
            }
            _ => {}
        }
    }
}

/// Whether `operand` is the address of a load or store that lies inside the variable it names.
fn stays_inside(module: &Module, instruction: &Instruction, operand: &Operand) -> bool {
    let Operand::Address { base, offset } = operand else { return false };
    let Operand::Variable { id, offset: inner } = **base else { return false };
    matches!(instruction.opcode, Opcode::Ld | Opcode::St) && {
        let bytes = u64::from(instruction.types[0].bytes() * instruction.vector());
        let start = u64::try_from(inner.wrapping_add(*offset));
        start.is_ok_and(|start| start + bytes <= module[id].bytes)
    }
}
