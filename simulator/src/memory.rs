//! The memory that outlives a launch.

use ptxplay_ptx::{AddressMap, AllocationId, Module};

use crate::heap::Heap;

/// The bytes of every allocation of an [`AddressMap`], and what `malloc` has handed out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    addresses: AddressMap,
    allocations: Vec<Vec<u8>>,
    pub(crate) heap: Heap,
}

impl Memory {
    /// Variables hold their initialisers; the host's buffers are empty until [`Self::set`].
    pub fn new(module: &Module, addresses: AddressMap) -> Self {
        let ids = (0..addresses.allocations().len() as u32).map(AllocationId);
        let initial = |id| addresses.initial_bytes(module, id).unwrap_or_default();
        Self { allocations: ids.map(initial).collect(), addresses, heap: Heap::default() }
    }

    /// `allocations` holds the bytes of each of the map's allocations, in order.
    pub fn from_allocations(addresses: AddressMap, mut allocations: Vec<Vec<u8>>) -> Self {
        allocations.resize(addresses.allocations().len(), Vec::new());
        Self { addresses, allocations, heap: Heap::default() }
    }

    pub fn into_allocations(self) -> Vec<Vec<u8>> {
        self.allocations
    }

    pub fn addresses(&self) -> &AddressMap {
        &self.addresses
    }

    pub fn bytes(&self, allocation: AllocationId) -> &[u8] {
        &self.allocations[allocation.0 as usize]
    }

    pub(crate) fn total_bytes(&self) -> u64 {
        self.allocations.iter().map(|bytes| bytes.len() as u64).sum()
    }

    pub(crate) fn bytes_mut(&mut self, allocation: AllocationId) -> &mut [u8] {
        &mut self.allocations[allocation.0 as usize]
    }

    /// Gives `allocation` these bytes, and their length.
    pub fn set(&mut self, allocation: AllocationId, bytes: Vec<u8>) {
        self.allocations[allocation.0 as usize] = bytes;
    }

    /// The bytes from `address` to the next zero, or to the end of its allocation.
    pub fn string(&self, address: u64) -> Option<&[u8]> {
        let (allocation, offset) = self.addresses.locate(address)?;
        let rest = self.bytes(allocation).get(usize::try_from(offset).ok()?..)?;
        rest.split(|&byte| byte == 0).next()
    }
}
