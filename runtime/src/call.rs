//! A call of a device that has been checked: what queues, what engines run, and what is recorded.

use std::sync::Arc;

use ptxplay_ptx::{AddressMap, Allocation, AllocationId, Module};
use ptxplay_simulator::MemoryCall;

use crate::{KernelLaunch, PointerField, Program};

/// A device's launches are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LaunchId(pub u64);

/// A point in a device's queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(pub(crate) usize);

#[derive(Clone, Debug)]
pub(crate) enum Call {
    /// With the addresses among the bytes that it writes, which only CUDA needs.
    Memory(MemoryCall, #[cfg_attr(target_arch = "wasm32", expect(dead_code))] Vec<PointerField>),
    Launch(QueuedLaunch),
    /// Events are reached in the order of their numbers.
    Event,
}

#[derive(Clone, Debug)]
pub(crate) struct QueuedLaunch {
    pub id: LaunchId,
    pub launch: Arc<KernelLaunch>,
    /// As it was when the launch was queued.
    pub layout: Arc<Layout>,
}

/// A module, and where its variables and the host's allocations lie.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub program: Program,
    /// An index into [`Program::modules`].
    pub module: usize,
    /// It may have more buffers than have been allocated. Those are empty.
    pub addresses: AddressMap,
    /// One for each buffer of `addresses`.
    pub labels: Vec<String>,
}

impl Layout {
    pub fn module(&self) -> &Module {
        &self.program.modules()[self.module]
    }

    pub fn kind(&self, id: AllocationId) -> Allocation {
        self.addresses.allocations()[id.0 as usize]
    }

    /// The module's variables, and its heap if it has one.
    pub fn own_allocations(&self) -> impl Iterator<Item = AllocationId> + use<> {
        (0..self.addresses.buffer(0).0).map(AllocationId)
    }

    /// For messages.
    pub fn name(&self, id: AllocationId) -> String {
        match self.kind(id) {
            Allocation::Variable(variable) => {
                format!("`{}`", ptxplay_ptx::short_name(&self.module()[variable].name))
            }
            Allocation::MallocHeap => "the heap".to_owned(),
            Allocation::Buffer(number) => match self.labels[number as usize].as_str() {
                "" => format!("the allocation at {:#x}", self.addresses.address(id)),
                label => format!("buffer `{label}`"),
            },
        }
    }

    /// The length that a variable or the heap starts with.
    pub fn initial_length(&self, id: AllocationId) -> usize {
        match self.kind(id) {
            Allocation::Variable(variable) => self.module()[variable].bytes as usize,
            Allocation::MallocHeap => ptxplay_ptx::heap::ALLOCATION_BYTES as usize,
            Allocation::Buffer(_) => 0,
        }
    }

    pub fn has_initialiser(&self, id: AllocationId) -> bool {
        matches!(self.kind(id), Allocation::Variable(it) if self.module()[it].initialiser.is_some())
    }
}
