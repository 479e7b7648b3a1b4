//! Loads, stores and atomics. Every byte is checked against the variable that it lies in.

use std::ops::Range;

use ptxplay_ptx::{Access, Fault, FaultKind, Space, window};

use super::execute::{Executed, Executor};
use super::warp::Frame;
use crate::code::{Order, Transfer, Update};
use crate::lanes::{ALL, LANES, Row, Values, first, for_lanes, from_bytes, lanes, select};
use crate::layout::{Placed, Slots};
use crate::observe::{AccessKind, Accessed, Event, Extent, Storage};

/// The lanes of an access that fall in one extent, and where in its storage.
struct Group<'a, 'g> {
    extent: Extent<'a>,
    lanes: u32,
    offsets: &'g [usize; LANES],
}

/// The bytes that a group's lanes reach.
enum Bytes<'m> {
    /// An allocation that is being read, which need not be copied for that.
    Readable(&'m [u8]),
    Common(&'m mut [u8]),
    Private(&'m mut [Vec<u8>; LANES]),
}

impl Bytes<'_> {
    #[inline]
    fn of(&self, lane: usize) -> &[u8] {
        match self {
            Bytes::Readable(bytes) => bytes,
            Bytes::Common(bytes) => bytes,
            Bytes::Private(lanes) => &lanes[lane],
        }
    }

    #[inline]
    fn of_mut(&mut self, lane: usize) -> &mut [u8] {
        match self {
            Bytes::Readable(_) => unreachable!("only reads are given these"),
            Bytes::Common(bytes) => bytes,
            Bytes::Private(lanes) => &mut lanes[lane],
        }
    }
}

impl<'a> Executor<'_, 'a, '_> {
    pub fn load(&mut self, access: &Transfer, signed: bool, active: u32) -> Executed {
        let size = access.total_bytes();
        self.by_group(access, AccessKind::Read, size, active, |bytes, file, group| {
            for (n, &row) in access.rows.iter().enumerate() {
                let (skip, values) = (n * access.bytes, &mut file[row]);
                match access.bytes {
                    1 => read::<1>(&bytes, group, skip, values),
                    2 => read::<2>(&bytes, group, skip, values),
                    4 => read::<4>(&bytes, group, skip, values),
                    _ => read::<8>(&bytes, group, skip, values),
                }
                if signed {
                    for_lanes(group.lanes, |lane| {
                        values[lane] = extend(values[lane], access.bytes, true)
                    });
                }
            }
        })
    }

    pub fn store(&mut self, access: &Transfer, active: u32) -> Executed {
        let size = access.total_bytes();
        self.by_group(access, AccessKind::Write, size, active, |mut bytes, file, group| {
            for (n, &row) in access.rows.iter().enumerate() {
                let (skip, values) = (n * access.bytes, &file[row]);
                match access.bytes {
                    1 => write::<1>(&mut bytes, group, skip, values),
                    2 => write::<2>(&mut bytes, group, skip, values),
                    4 => write::<4>(&mut bytes, group, skip, values),
                    _ => write::<8>(&mut bytes, group, skip, values),
                }
            }
        })
    }

    pub fn atomic(
        &mut self,
        access: &Transfer,
        [b, c]: [Row; 2],
        update: &Update,
        compares: bool,
        active: u32,
    ) -> Executed {
        let kind = if compares { AccessKind::CompareAndSwap } else { AccessKind::Update };
        self.by_group(access, kind, access.bytes, active, |mut bytes, file, group| {
            for lane in lanes(group.lanes) {
                let cell = &mut bytes.of_mut(lane)[group.offsets[lane]..][..access.bytes];
                let (old, shared) = (from_bytes(cell), group.extent.storage == Storage::Shared);
                let new = update(old, file[b][lane], file[c][lane], shared);
                cell.copy_from_slice(&new.to_le_bytes()[..access.bytes]);
                file[access.rows[0]][lane] = old;
            }
        })
    }

    pub fn load_part(&mut self, access: &Transfer, length: Row, mut active: u32) -> Executed {
        while active != 0 {
            let lengths = &self.warp.file[length];
            let size_of = |lane: usize| (lengths[lane] as u32 as usize).min(access.total_bytes());
            let size = size_of(first(active));
            let same = select(active, |lane| size_of(lane) == size);
            active &= !same;
            for &row in &access.rows {
                lanes(same).for_each(|lane| self.warp.file[row][lane] = 0);
            }
            let reading = if size == 0 { 0 } else { same };
            self.by_group(access, AccessKind::Read, size, reading, |bytes, file, group| {
                for lane in lanes(group.lanes) {
                    let source = &bytes.of(lane)[group.offsets[lane]..][..size];
                    for (element, &row) in source.chunks(access.bytes).zip(&access.rows) {
                        file[row][lane] = from_bytes(element);
                    }
                }
            })?;
        }
        Ok(())
    }

    pub fn frame_access(
        &mut self,
        write: bool,
        range: Range<usize>,
        signed: bool,
        row: Row,
        active: u32,
    ) {
        let start = self.current().frame().start + range.start;
        for lane in lanes(active) {
            let cell = &mut self.warp.private[lane][start..][..range.len()];
            let value = &mut self.warp.file[row][lane];
            if write {
                cell.copy_from_slice(&value.to_le_bytes()[..range.len()]);
            } else {
                *value = extend(from_bytes(cell), range.len(), signed);
            }
        }
    }

    /// Has `transfer` move `size` bytes for each group of lanes. Mostly there is only one.
    #[inline(always)]
    fn by_group(
        &mut self,
        access: &Transfer,
        kind: AccessKind,
        size: usize,
        active: u32,
        mut transfer: impl FnMut(Bytes, &mut [Values], &Group),
    ) -> Executed {
        let (mut left, mut offsets) = (active & access.lanes, [0; LANES]);
        while left != 0 {
            let group = self.group(access, kind != AccessKind::Read, size, left, &mut offsets)?;
            if self.context.observer.is_some() {
                let Group { extent, lanes, offsets } = group;
                let access = Accessed {
                    extent,
                    transfer: access,
                    kind,
                    lanes,
                    offsets,
                    bytes: size,
                    memory: &[],
                };
                self.tell_access(&access, false);
            }
            let bytes = match group.extent.storage {
                Storage::Allocation(id) if kind == AccessKind::Read => {
                    Bytes::Readable(self.context.memory.bytes(id))
                }
                Storage::Allocation(id) => Bytes::Common(self.context.memory.bytes_mut(id)),
                Storage::Shared => Bytes::Common(self.shared),
                Storage::Parameters => Bytes::Common(self.context.parameters),
                Storage::Private => Bytes::Private(&mut self.warp.private),
            };
            transfer(bytes, &mut self.warp.file, &group);
            let Group { extent, lanes, offsets } = group;
            left &= !lanes;
            if kind != AccessKind::Read && matches!(extent.storage, Storage::Allocation(_)) {
                self.context.totals.effects += 1;
            }
            if access.order != Order::Plain && kind != AccessKind::Write {
                let (values, mut digest) = (&self.warp.file[access.rows[0]], 0u64);
                for_lanes(lanes, |lane| {
                    digest = digest.wrapping_add(values[lane] ^ (offsets[lane] as u64) << 20);
                });
                self.polled(digest);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn tell_access(&mut self, access: &Accessed, is_peek: bool) {
        self.observe(move |observer, at, (memory, shared)| {
            let memory = match access.extent.storage {
                Storage::Allocation(id) => memory.bytes(id),
                Storage::Shared => shared,
                Storage::Private | Storage::Parameters => &[],
            };
            let access = Accessed { memory, ..*access };
            observer
                .event(at, &if is_peek { Event::Peeks(&access) } else { Event::Access(&access) });
        });
    }

    /// Tells the observer that `printf` or the texture unit reads `count` elements for `lane`.
    pub fn peek(&mut self, address: u64, element_bytes: usize, count: usize, lane: usize) {
        if self.context.observer.is_none() {
            return;
        }
        let Some(extent) = self.nearest(address).filter(|extent| extent.holds(address)) else {
            return;
        };
        let offset = (address - extent.address) as usize;
        let transfer = &Transfer {
            base: 0,
            offset: 0,
            address_mask: 0,
            space: None,
            bytes: element_bytes,
            rows: Vec::new(),
            lanes: ALL,
            order: Order::Plain,
        };
        let (offsets, bytes) =
            (&[extent.start + offset; LANES], (element_bytes * count).min(extent.bytes - offset));
        let (kind, lanes) = (AccessKind::Read, 1 << lane);
        self.tell_access(
            &Accessed { extent, transfer, kind, lanes, offsets, bytes, memory: &[] },
            true,
        );
    }

    /// The lanes of `left` that reach the same extent as the first of them.
    #[inline(always)]
    fn group<'g>(
        &self,
        access: &Transfer,
        write: bool,
        size: usize,
        left: u32,
        offsets: &'g mut [usize; LANES],
    ) -> Executed<Group<'a, 'g>> {
        let bases = &self.warp.file[access.base];
        let Transfer { offset: added, address_mask, .. } = *access;
        let address = |lane: usize| bases[lane].wrapping_add(added) & address_mask;
        let (lane, misalignment) = (first(left), access.total_bytes() as u64 - 1);
        let nearest = self.nearest(address(lane)).filter(|e| permits(e, access.space, write));
        if let Some(extent) = nearest.filter(|extent| extent.bytes >= size) {
            let last = (extent.bytes - size) as u64;
            // Zero for a lane that is inside and aligned. It has no branch or comparison, so
            // that the host computes several lanes at once.
            let stray = |offset: u64| {
                (offset | last.wrapping_sub(offset)) & (1 << 63) | offset & misalignment
            };
            let offset = |lane| address(lane).wrapping_sub(extent.address);
            let mut strays = 0;
            for_lanes(left, |lane| {
                strays |= stray(offset(lane));
                offsets[lane] = extent.start.wrapping_add(offset(lane) as usize);
            });
            let lanes =
                if strays == 0 { left } else { select(left, |lane| stray(offset(lane)) == 0) };
            if lanes >> lane & 1 == 1 {
                return Ok(Group { extent, lanes, offsets });
            }
        }
        let is_inside = nearest.is_some_and(|extent| extent.holds(address(lane)));
        let misaligned = is_inside && address(lane) & misalignment != 0;
        Err(self.access_fault(address(lane), size, write, misaligned, lane))
    }

    #[cold]
    pub fn access_fault(
        &self,
        address: u64,
        size: usize,
        write: bool,
        misaligned: bool,
        lane: usize,
    ) -> Box<Fault> {
        let named = |e: Extent| Some((e.variable?.name.clone(), e.address, e.bytes as u64));
        let variable = self.nearest(address).and_then(named);
        let access = Access { address, bytes: size as u32, write, variable };
        let kind =
            if misaligned { FaultKind::Misaligned(access) } else { FaultKind::OutOfBounds(access) };
        self.fault(kind, lane)
    }

    /// The extent that holds `address`, if one does, or else perhaps one near it.
    #[inline]
    pub fn nearest(&self, address: u64) -> Option<Extent<'a>> {
        let (code, memory) = (self.context.code, &*self.context.memory);
        let layout = &code.layout;
        let variable = |storage, slots: Slots, slot: u32, placed: &'a Placed, base: usize| Extent {
            storage,
            address: slots.address(slot),
            start: base + placed.bytes.start,
            bytes: placed.bytes.len(),
            variable: Some(placed),
        };
        if window::SHARED.contains(&address) {
            let slot = layout.shared_slots.nearest(address)?;
            let placed = layout.shared.get(slot as usize)?;
            let mut extent = variable(Storage::Shared, layout.shared_slots, slot, placed, 0);
            if extent.bytes == 0 {
                extent.bytes = self.context.launch.dynamic_shared_bytes as usize;
            }
            Some(extent)
        } else if window::LOCAL.contains(&address) {
            let slot = layout.local_slots.nearest(address)?;
            let mut frames = self.warp.paths[self.path].frames.iter().rev().copied();
            let Frame { routine, start, first_slot, .. } =
                frames.find(|frame| frame.first_slot <= slot).unwrap_or_default();
            let placed =
                code.routines[routine as usize].frame.slots.get((slot - first_slot) as usize)?;
            Some(variable(Storage::Private, layout.local_slots, slot, placed, start))
        } else if window::PARAM.contains(&address) {
            let slot = layout.parameter_slots.nearest(address)?;
            let placed = layout.parameters.get(slot as usize)?;
            Some(variable(Storage::Parameters, layout.parameter_slots, slot, placed, 0))
        } else {
            let (id, offset) = memory.addresses().locate(address)?;
            let range = match memory.addresses().malloc_heap() {
                Some(heap) if heap == id => memory.heap.block(offset)?,
                _ => 0..memory.bytes(id).len() as u64,
            };
            Some(Extent {
                storage: Storage::Allocation(id),
                address: address - offset + range.start,
                start: range.start as usize,
                bytes: (range.end - range.start) as usize,
                variable: None,
            })
        }
    }

    /// The bytes that `lane` sees from `address` to the end of its extent.
    pub fn bytes_from(&self, address: u64, lane: usize) -> Option<&[u8]> {
        let extent = self.nearest(address).filter(|extent| extent.holds(address))?;
        let storage = match extent.storage {
            Storage::Allocation(id) => self.context.memory.bytes(id),
            Storage::Shared => &*self.shared,
            Storage::Parameters => &*self.context.parameters,
            Storage::Private => &self.warp.private[lane],
        };
        Some(&storage[extent.start..][(address - extent.address) as usize..extent.bytes])
    }
}

impl Extent<'_> {
    fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.bytes as u64
    }
}

/// Whether an instruction that names `space` may reach the extent.
#[inline]
fn permits(extent: &Extent, space: Option<Space>, write: bool) -> bool {
    let is_constant = extent.address < window::CONST.end;
    let is_in_space = match (space, extent.storage) {
        (None, _) => true,
        (Some(Space::Const), _) => is_constant,
        (Some(space), Storage::Allocation(_)) => space == Space::Global,
        (Some(space), Storage::Shared) => space == Space::Shared,
        (Some(space), Storage::Private) => matches!(space, Space::Local | Space::Param),
        (Some(space), Storage::Parameters) => matches!(space, Space::Param | Space::Global),
    };
    is_in_space && !(write && (is_constant || extent.storage == Storage::Parameters))
}

#[inline(always)]
pub(crate) fn extend(value: u64, bytes: usize, signed: bool) -> u64 {
    let sign = u64::from(signed) << (8 * bytes - 1);
    (value ^ sign).wrapping_sub(sign)
}

#[inline(always)]
fn read<const N: usize>(bytes: &Bytes, group: &Group, skip: usize, values: &mut Values) {
    let get = |bytes: &[u8], lane: usize| {
        let mut value = [0; 8];
        value[..N].copy_from_slice(&bytes[group.offsets[lane]..][..N]);
        u64::from_le_bytes(value)
    };
    match bytes {
        Bytes::Readable(_) | Bytes::Common(_) if group.lanes == ALL => {
            let bytes = &bytes.of(0)[skip..];
            (0..LANES).for_each(|lane| values[lane] = get(bytes, lane));
        }
        _ => lanes(group.lanes).for_each(|lane| values[lane] = get(&bytes.of(lane)[skip..], lane)),
    }
}

#[inline(always)]
fn write<const N: usize>(bytes: &mut Bytes, group: &Group, skip: usize, values: &Values) {
    for lane in lanes(group.lanes) {
        let cell = &mut bytes.of_mut(lane)[group.offsets[lane] + skip..][..N];
        cell.copy_from_slice(&values[lane].to_le_bytes()[..N]);
    }
}
