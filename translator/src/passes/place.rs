//! Decides which WGSL array holds each region.
//!
//! A buffer gets a binding of its own, and a shared or local variable an array of its own. What
//! does not fit goes to the heap, one binding for many buffers, or is spilled to a storage buffer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::Provenance;
use crate::ir::{AtomicOp, Function, Home, Op, RegionId, RegionKind, Store, StoreId, Ty};
use crate::layout::Layout;
use crate::{Request, Resource};

/// An access that may reach more buffers than this looks its buffer up in a table.
const MOST_TESTED: usize = 4;
/// WGSL's limit on all private variables together, less what the library's can take.
const PRIVATE_BYTES: u32 = (8 << 10) - 256;

#[derive(Clone, Copy)]
pub struct Place {
    pub store: StoreId,
    /// Where a spilled region starts in its workgroup's part, in bytes.
    pub offset: u32,
    /// The distance between two threads' copies of a local region, in bytes.
    pub stride: u32,
}

pub struct Placement {
    pub places: BTreeMap<RegionId, Place>,
    /// The heap, if it holds every allocation and so may be reached through the table.
    pub whole_heap: Option<StoreId>,
}

/// How a region, or all the regions of a store, are accessed.
#[derive(Clone, Copy, Default)]
struct Usage {
    widest_read: u8,
    narrowest_write: Option<u8>,
    strong: bool,
    narrow_shared_write: bool,
    wide_atomic: bool,
    float_add: bool,
    /// Whether any access could not be made on an `atomic<f32>`.
    not_float: bool,
}

impl Usage {
    fn of(op: Op, kind: RegionKind) -> Self {
        let Some(access) = op.access() else { return Self::default() };
        let writes = !matches!(op, Op::Load(_));
        let float_add = matches!(op, Op::Atomic(_, AtomicOp::AddF32(_)));
        Self {
            widest_read: if writes { 0 } else { access.bytes },
            narrowest_write: writes.then_some(access.bytes),
            strong: access.strong && kind != RegionKind::Local,
            narrow_shared_write: writes && access.bytes < 4 && kind != RegionKind::Local,
            wide_atomic: matches!(op, Op::Atomic(..)) && access.bytes == 8,
            float_add,
            not_float: access.bytes < 4 || (matches!(op, Op::Atomic(..)) && !float_add),
        }
    }

    fn and(self, other: Self) -> Self {
        Self {
            widest_read: self.widest_read.max(other.widest_read),
            narrowest_write: self.narrowest_write.into_iter().chain(other.narrowest_write).min(),
            strong: self.strong || other.strong,
            narrow_shared_write: self.narrow_shared_write || other.narrow_shared_write,
            wide_atomic: self.wide_atomic || other.wide_atomic,
            float_add: self.float_add || other.float_add,
            not_float: self.not_float || other.not_float,
        }
    }

    /// Writing part of a vector may write all of it, so an element is no wider than any write.
    fn store(self, name: &str, home: Home, request: &Request) -> Store {
        let written = self.narrowest_write.is_some();
        let atomic = (self.strong && written) || self.narrow_shared_write;
        let has_float_atomics = request.target.f32_atomics && matches!(home, Home::Binding(_));
        let element = match self.narrowest_write.unwrap_or(self.widest_read) {
            _ if self.float_add && !self.not_float && has_float_atomics => Ty::F32,
            _ if self.wide_atomic => Ty::U64,
            _ if atomic => Ty::U32,
            bytes => Ty::of_bytes(bytes.into()),
        };
        Store { name: name.to_owned(), home, element, atomic, written }
    }
}

struct Placer<'a> {
    f: &'a mut Function,
    request: &'a Request<'a>,
    usages: BTreeMap<RegionId, Usage>,
    places: BTreeMap<RegionId, Place>,
}

/// Whether every buffer is sure to get a binding of its own, whatever is spilled.
pub fn needs_no_heap(f: &Function, request: &Request, provenance: &Provenance) -> bool {
    let mut used = BTreeSet::new();
    for value in f.placed() {
        let mut buffers = provenance.targets(f, value);
        buffers.retain(|id| matches!(f[*id].kind, RegionKind::Allocation(_)));
        if buffers.len() > MOST_TESTED {
            return false;
        }
        used.extend(buffers);
    }
    !request.options.force.heap && used.len() + 2 <= request.target.max_storage_buffers as usize
}

/// `reserved` bytes of workgroup memory are left free.
pub fn place(
    f: &mut Function,
    request: &Request,
    provenance: &Provenance,
    layout: Layout,
    reserved: u32,
) -> Placement {
    let mut usages = BTreeMap::<RegionId, Usage>::new();
    let mut needs_table = false;
    for value in f.placed() {
        let targets = provenance.targets(f, value);
        let buffers = targets.iter().filter(|&&id| matches!(f[id].kind, RegionKind::Allocation(_)));
        needs_table |= buffers.count() > MOST_TESTED;
        for region in targets {
            let usage = usages.entry(region).or_default();
            *usage = usage.and(Usage::of(f[value].op, f[region].kind));
        }
    }
    let mut placer = Placer { f, request, usages, places: BTreeMap::new() };
    let force = request.options.force;
    let room = |bytes: u32| if force.spill { 0 } else { bytes };
    let shared_room = request.target.max_workgroup_bytes.saturating_sub(reserved);
    let mut spilled = placer.arrays(RegionKind::Shared, room(shared_room), 1);
    spilled.extend(placer.arrays(RegionKind::Local, room(PRIVATE_BYTES), layout.turns));
    placer.spill(&spilled, layout);
    // One binding is kept for the report.
    let bindings =
        request.target.max_storage_buffers.saturating_sub(1 + u32::from(!spilled.is_empty()));
    let whole_heap = placer.buffers(bindings as usize, needs_table || force.heap);
    Placement { places: placer.places, whole_heap }
}

impl Placer<'_> {
    fn padded(&self, region: RegionId) -> u32 {
        self.f[region].bytes.unwrap_or(0).clamp(1, 1 << 24).next_multiple_of(16)
    }

    fn add_store(&mut self, name: &str, home: Home, regions: &[RegionId]) -> StoreId {
        let usage = regions.iter().filter_map(|region| self.usages.get(region).copied());
        self.f.stores.push(usage.fold(Usage::default(), Usage::and).store(
            name,
            home,
            self.request,
        ));
        let store = StoreId(self.f.stores.len() as u32 - 1);
        for &region in regions {
            self.places.insert(region, Place { store, offset: 0, stride: self.padded(region) });
        }
        store
    }

    /// Gives arrays to the regions of `kind` while there is room, and returns the others.
    fn arrays(&mut self, kind: RegionKind, mut room: u32, copies: u32) -> Vec<RegionId> {
        let mut regions: Vec<_> = self.usages.keys().copied().collect();
        regions.retain(|&region| self.f[region].kind == kind);
        regions.sort_by_key(|&region| self.padded(region));
        regions.retain(|&region| {
            let bytes = self.padded(region) * copies;
            let Some(left) = room.checked_sub(bytes) else { return true };
            room = left;
            let home = match kind {
                RegionKind::Shared => Home::Workgroup { bytes },
                _ => Home::Private { bytes },
            };
            self.add_store(&self.f[region].name.clone(), home, &[region]);
            false
        });
        regions
    }

    fn spill(&mut self, regions: &[RegionId], layout: Layout) {
        if regions.is_empty() {
            return;
        }
        let store = self.add_store("spilled", Home::Private { bytes: 0 }, regions);
        let mut total = 0u64;
        for &region in regions {
            let stride = self.padded(region);
            self.places.insert(region, Place { store, offset: total as u32, stride });
            let is_shared = self.f[region].kind == RegionKind::Shared;
            let copies = if is_shared { 1 } else { layout.invocations * layout.turns };
            total += u64::from(stride) * u64::from(copies);
        }
        self.f[store].home = Home::Binding(Resource::Spill { workgroup_bytes: total });
        self.f[store].written = true;
    }

    fn buffers(&mut self, bindings: usize, all_in_heap: bool) -> Option<StoreId> {
        let allocation = |region: RegionId| match self.f[region].kind {
            RegionKind::Allocation(id) => Some((region, id)),
            RegionKind::Shared | RegionKind::Local => None,
        };
        let mut own: Vec<_> = self.usages.keys().copied().filter_map(allocation).collect();
        let mut heap = Vec::new();
        if all_in_heap && !own.is_empty() {
            own.clear();
            heap.extend((0..self.f.regions.len() as u32).map(RegionId).filter_map(allocation));
        } else if own.len() > bindings {
            // The heap is cheapest when it is small and only read.
            own.sort_by_key(|&(region, _)| {
                (Reverse(self.usages[&region].narrowest_write.is_some()), self.f[region].bytes)
            });
            heap = own.split_off(bindings.saturating_sub(1));
            own.sort();
        }
        for (region, id) in own {
            let name = self.f[region].name.clone();
            self.add_store(&name, Home::Binding(Resource::Allocation(id)), &[region]);
        }
        let (regions, allocations): (Vec<_>, Vec<_>) = heap.into_iter().unzip();
        let home = Home::Binding(Resource::Heap(allocations));
        let store = (!regions.is_empty()).then(|| self.add_store("heap", home, &regions));
        store.filter(|_| all_in_heap)
    }
}
