//! The host's copy of every allocation.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use ptxplay_ptx::{AddressMap, AllocationId};
use ptxplay_simulator as simulator;

/// In the order of an [`AddressMap`]. What a run does not write stays shared with the job.
#[derive(Clone, Default)]
pub(crate) struct Memory(Vec<Arc<Vec<u8>>>);

impl Memory {
    pub fn new(allocations: impl IntoIterator<Item = impl Into<Arc<Vec<u8>>>>) -> Self {
        Self(allocations.into_iter().map(Into::into).collect())
    }

    pub fn into_simulator(self, addresses: &AddressMap) -> simulator::Memory {
        simulator::Memory::from_allocations(addresses.clone(), self.0, simulator::Heap::default())
    }

    /// `later`'s allocations wherever they have the sizes of these.
    pub fn overlaid(&self, later: &Self) -> Self {
        let pick = |(index, ours): (usize, &Arc<Vec<u8>>)| {
            later.0.get(index).filter(|theirs| theirs.len() == ours.len()).unwrap_or(ours).clone()
        };
        Self(self.0.iter().enumerate().map(pick).collect())
    }
}

impl Index<AllocationId> for Memory {
    type Output = Arc<Vec<u8>>;
    fn index(&self, id: AllocationId) -> &Self::Output {
        &self.0[id.0 as usize]
    }
}

impl IndexMut<AllocationId> for Memory {
    fn index_mut(&mut self, id: AllocationId) -> &mut Self::Output {
        &mut self.0[id.0 as usize]
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|bytes| bytes.len())).finish()
    }
}
