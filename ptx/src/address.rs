//! The address model.
//!
//! All state spaces share one range of numbers, so `cvta` changes nothing and a generic address
//! says which space it is in. Every allocation and variable is followed by a gap, so an overrun
//! cannot land in a neighbour.

use ptxplay_source::{Diagnostic, Span};

use crate::{Builtin, FunctionId, Module, Space, Symbol, VariableId, heap};

/// The spaces whose addresses must fit 32 bits. An engine lays out its shared, local and
/// parameter variables inside their windows as it likes.
pub mod window {
    use std::ops::Range;

    pub const CONST: Range<u64> = 0x0100_0000..0x1000_0000;
    pub const SHARED: Range<u64> = 0x1000_0000..0x2000_0000;
    pub const LOCAL: Range<u64> = 0x2000_0000..0x3e00_0000;
    pub const PARAM: Range<u64> = 0x3e00_0000..0x4000_0000;
    /// Global memory is everything from here up.
    pub const GLOBAL_START: u64 = 0x4000_0000;
    /// `.const` variables lie `1 << CONST_SHIFT` bytes apart.
    pub const CONST_SHIFT: u32 = 17;
}

/// An index into [`AddressMap::allocations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AllocationId(pub u32);

/// Memory that outlives a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Allocation {
    /// A `.const` or `.global` variable.
    Variable(VariableId),
    /// The [`heap`] of `malloc`, which starts as zeros.
    MallocHeap,
    /// The host's buffer with this number.
    Buffer(u32),
}

/// Where a module's variables and the host's buffers lie. Fixed across launches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AddressMap {
    /// `.const` variables, `.global` variables (each kind in order), the heap, the buffers.
    allocations: Vec<Allocation>,
    constants: u32,
    variables: u32,
    origin: u64,
    shift: u32,
}

impl AddressMap {
    /// # Errors
    /// If the allocations do not fit the address space.
    pub fn new(module: &Module, buffers: u32) -> Result<Self, Diagnostic> {
        let of = |space| {
            let ids = module.variable_ids().filter(move |&id| module[id].space == space);
            ids.map(Allocation::Variable)
        };
        let mut allocations: Vec<_> = of(Space::Const).collect();
        let constants = allocations.len() as u32;
        allocations.extend(of(Space::Global));
        let variables = allocations.len() as u32;
        if module.functions.iter().any(|function| function.builtin == Some(Builtin::Malloc)) {
            allocations.push(Allocation::MallocHeap);
        }
        allocations.extend((0..buffers).map(Allocation::Buffer));

        let most = (window::CONST.end - window::CONST.start) >> window::CONST_SHIFT;
        if u64::from(constants) > most {
            let message = format!("the module has more than {most} `.const` variables");
            return Err(Diagnostic::error(Span::default(), message));
        }
        let globals = (allocations.len() as u64 - u64::from(constants)).max(1);
        let (origin, shift) = match module.address_bits {
            64 => (1 << 40, 40),
            _ => (window::GLOBAL_START, (((1 << 32) - window::GLOBAL_START) / globals).ilog2()),
        };
        Ok(Self { allocations, constants, variables, origin, shift })
    }

    pub fn allocations(&self) -> &[Allocation] {
        &self.allocations
    }

    /// The allocation of a `.const` or `.global` variable.
    pub fn variable(&self, variable: VariableId) -> Option<AllocationId> {
        let find = |range: std::ops::Range<u32>| {
            let run = &self.allocations[range.start as usize..range.end as usize];
            let at = run.partition_point(|a| matches!(a, Allocation::Variable(v) if *v < variable));
            let found = run.get(at) == Some(&Allocation::Variable(variable));
            found.then_some(AllocationId(range.start + at as u32))
        };
        find(0..self.constants).or_else(|| find(self.constants..self.variables))
    }

    pub fn malloc_heap(&self) -> Option<AllocationId> {
        let next = self.allocations.get(self.variables as usize);
        (next == Some(&Allocation::MallocHeap)).then_some(AllocationId(self.variables))
    }

    pub fn buffer(&self, number: u32) -> AllocationId {
        AllocationId(self.variables + u32::from(self.malloc_heap().is_some()) + number)
    }

    /// How many allocations are `.const` variables. They come first.
    pub fn constants(&self) -> u32 {
        self.constants
    }

    /// The address of the first allocation that is no `.const` variable, and the base-2
    /// logarithm of the distance to each next one.
    pub fn global_spacing(&self) -> (u64, u32) {
        (self.origin, self.shift)
    }

    pub fn address(&self, AllocationId(index): AllocationId) -> u64 {
        match index.checked_sub(self.constants) {
            None => window::CONST.start + (u64::from(index) << window::CONST_SHIFT),
            Some(global) => self.origin + (u64::from(global) << self.shift),
        }
    }

    /// The most bytes that `allocation` may hold, leaving a gap after it.
    pub fn capacity(&self, allocation: AllocationId) -> u64 {
        let shift = if allocation.0 < self.constants { window::CONST_SHIFT } else { self.shift };
        (1 << shift) - (1 << shift >> 2)
    }

    /// The allocation whose range holds `address`, and the offset, which may be past its end.
    #[inline]
    pub fn locate(&self, address: u64) -> Option<(AllocationId, u64)> {
        let (first, count, origin, shift) = if address < self.origin {
            (0, self.constants, window::CONST.start, window::CONST_SHIFT)
        } else {
            let globals = self.allocations.len() as u32 - self.constants;
            (self.constants, globals, self.origin, self.shift)
        };
        let relative = address.checked_sub(origin)?;
        let slot = relative >> shift;
        (slot < u64::from(count))
            .then(|| (AllocationId(first + slot as u32), relative & ((1 << shift) - 1)))
    }

    /// The allocation that a stray `address` was most likely meant for, and the offset from its
    /// start, which may be negative.
    pub fn nearest(&self, address: u64) -> Option<(AllocationId, i64)> {
        let shift = if address < window::CONST.end { window::CONST_SHIFT } else { self.shift };
        let before = 1u64 << shift >> 3;
        let (allocation, offset) = self.locate(address.wrapping_add(before))?;
        Some((allocation, offset as i64 - before as i64))
    }

    /// A function's address, which no access can reach.
    pub fn function_address(function: FunctionId) -> u64 {
        0x1000 + 8 * u64::from(function.0)
    }

    /// What an allocation holds before the host fills it; `None` for a host buffer.
    pub fn initial_bytes(&self, module: &Module, allocation: AllocationId) -> Option<Vec<u8>> {
        let variable = match self.allocations[allocation.0 as usize] {
            Allocation::Variable(id) => &module[id],
            Allocation::MallocHeap => return Some(vec![0; heap::ALLOCATION_BYTES as usize]),
            Allocation::Buffer(_) => return None,
        };
        let mut bytes = vec![0; variable.bytes as usize];
        let Some(initialiser) = &variable.initialiser else { return Some(bytes) };
        bytes[..initialiser.bytes.len()].copy_from_slice(&initialiser.bytes);
        for relocation in &initialiser.relocations {
            let base = match relocation.symbol {
                Symbol::Function(id) => Self::function_address(id),
                Symbol::Variable(id) => self.variable(id).map_or(0, |a| self.address(a)),
            };
            let value = base.wrapping_add_signed(relocation.addend) >> relocation.shift;
            let size = relocation.bytes as usize;
            bytes[relocation.offset as usize..][..size]
                .copy_from_slice(&value.to_le_bytes()[..size]);
        }
        Some(bytes)
    }
}
