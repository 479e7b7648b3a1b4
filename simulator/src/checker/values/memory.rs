//! The shades that loads, stores and atomics move.

use std::ops::Range;

use ptxplay_ptx::Space;

use super::ValueCheck;
use super::bytes::ShadedBytes;
use super::calls::cut;
use super::compute::worse;
use super::shade::{Handling, Origin, Shade, Unset};
use crate::Region;
use crate::checker::Usage;
use crate::checker::data_flow::Copying;
use crate::code::Step;
use crate::facts::Rule;
use crate::lanes::{ALL, first, lanes, low_bits, select};
use crate::observe::{AccessKind, Accessed, Storage};

static ALL_SET: ShadedBytes = ShadedBytes::SET;

/// The shade of a value in memory. `origin` is asked if it is unset, and nothing has stored it.
pub(super) fn read(
    memory: &ShadedBytes,
    bytes: Range<usize>,
    origin: impl FnOnce() -> Origin,
) -> Shade {
    let bits = memory.bits(bytes.clone());
    let is_whole = bits == low_bits(8 * bytes.len() as u32);
    let notes = memory.notes(bytes.clone());
    if bits == 0 {
        let mut addresses = notes
            .filter(|(offset, shade)| *offset == bytes.start && !matches!(shade, Shade::Unset(_)));
        return cut(addresses.next().map_or(Shade::Set, |(_, shade)| shade), bytes.len());
    }
    let causes =
        notes.filter_map(|(_, shade)| if let Shade::Unset(it) = shade { Some(it) } else { None });
    let cause = causes.reduce(worse).unwrap_or_else(|| Unset::new(bits, origin(), is_whole));
    Shade::Unset(Unset { bits, is_whole, ..cause })
}

/// The shade of a value of `bytes`, in a wider register.
pub(super) fn extended(shade: Shade, bytes: usize, signed: bool) -> Shade {
    match shade {
        Shade::Unset(unset) => unset.with_bits(crate::machine::extend(unset.bits, bytes, signed)),
        other => other,
    }
}

impl ValueCheck<'_> {
    pub fn access(&mut self, access: &Accessed) {
        if access.extent.storage == Storage::Private {
            self.check_scope(access);
        }
        match (self.facts.rule, access.kind) {
            (Rule::AsyncCopy, _) => self.copy(access),
            (Rule::MatrixTransfer(_), AccessKind::Read) => self.load_matrix(access),
            (_, AccessKind::Read) => self.load(access),
            (_, AccessKind::Write) => self.store(access),
            (_, AccessKind::Update | AccessKind::CompareAndSwap) => self.atomic(access),
        }
    }

    /// `printf` or the texture unit reads memory, which is a use.
    pub fn peek(&mut self, access: &Accessed, usage: Usage) {
        if access.extent.storage == Storage::Private {
            self.check_scope(access);
        }
        for lane in lanes(access.lanes) {
            self.first_unset(access, lane).into_iter().for_each(|it| self.report(it, lane, usage));
        }
    }

    fn memory(&self, storage: Storage, lane: usize) -> &ShadedBytes {
        match storage {
            Storage::Allocation(id) => {
                self.lasting.allocations.get(id.0 as usize).unwrap_or(&ALL_SET)
            }
            Storage::Shared => self.shared,
            Storage::Private => &self.warp.stacks[lane].bytes,
            Storage::Parameters => &ALL_SET,
        }
    }

    /// Changes the shades of `lane`'s storage. Unless it `may_grow`, it only marks bytes as set.
    #[inline]
    fn change(
        &mut self,
        access: &Accessed,
        lane: usize,
        may_grow: bool,
        change: impl FnOnce(&mut ShadedBytes),
    ) {
        match access.extent.storage {
            Storage::Allocation(id) => {
                let end = if may_grow { access.offsets[lane] + access.bytes } else { 0 };
                self.lasting.change(id, end, self.budget, change);
            }
            Storage::Shared => change(self.shared),
            Storage::Private => change(&mut self.warp.stacks[lane].bytes),
            Storage::Parameters => {}
        }
    }

    /// The lanes whose bytes are not all set, or hold an address.
    #[inline]
    fn unusual_lanes(&self, access: &Accessed) -> u32 {
        let storage = access.extent.storage;
        if self.memory(storage, first(access.lanes)).is_plain() {
            return 0;
        }
        select(access.lanes, |lane| !self.memory(storage, lane).is_plain_at(span(access, lane)))
    }

    /// The shade of `size` bytes, `skipped` bytes into a lane's access.
    fn read(&mut self, access: &Accessed, lane: usize, skipped: usize, size: usize) -> Shade {
        let (start, now) = (access.offsets[lane] + skipped, self.now(lane));
        let placeholder = Origin::Register { stage: now.stage, row: usize::MAX };
        match read(self.memory(access.extent.storage, lane), start..start + size, || placeholder) {
            Shade::Unset(mut unset) => {
                match &mut unset.origin {
                    Origin::Register { row: usize::MAX, .. } => {
                        let first_byte = unset.bits.trailing_zeros() as usize / 8;
                        let Some(location) = access.location(start + first_byte) else {
                            return Shade::Set;
                        };
                        let (offset, element_bytes) = (location.offset, location.element_bytes);
                        unset.origin = Origin::Memory {
                            read: now,
                            region: self.number(location.region),
                            offset,
                            element_bytes,
                        };
                    }
                    // The line to name is the last that reads it, and not one that copied it.
                    Origin::Memory { read, .. } if unset.handling == Handling::Moved => *read = now,
                    _ => {}
                }
                Shade::Unset(unset)
            }
            address => self.received(address, lane),
        }
    }

    fn number(&mut self, region: Region) -> u32 {
        let regions = &mut self.lasting.regions;
        *self.lasting.region_numbers.entry(region).or_insert_with_key(|region| {
            regions.push(region.clone());
            regions.len() as u32 - 1
        })
    }

    /// What is first unset in a lane's bytes, however many they are.
    fn first_unset(&mut self, access: &Accessed, lane: usize) -> Option<Unset> {
        if self.memory(access.extent.storage, lane).is_plain_at(span(access, lane)) {
            return None;
        }
        (0..access.bytes).step_by(8).find_map(|skipped| {
            match self.read(access, lane, skipped, (access.bytes - skipped).min(8)) {
                Shade::Unset(unset) => Some(unset),
                _ => None,
            }
        })
    }

    #[inline]
    fn load(&mut self, access: &Accessed) {
        let (rows, size) = (&access.transfer.rows, access.transfer.bytes);
        rows.iter().for_each(|&row| self.warp.file[row].clear(access.lanes));
        for lane in lanes(self.unusual_lanes(access)) {
            let signed =
                self.at.op.steps.iter().any(|step| matches!(step, Step::Load { signed: true, .. }));
            for (number, &row) in rows.iter().enumerate() {
                let shade = self.read(access, lane, number * size, size);
                self.assign(row, lane, extended(shade, size, signed));
            }
        }
    }

    /// Which lane and register an element goes to is not followed: one that is unset spoils the fragment.
    fn load_matrix(&mut self, access: &Accessed) {
        let unset =
            lanes(self.unusual_lanes(access)).find_map(|lane| self.first_unset(access, lane));
        for (unset, &row) in unset.into_iter().cycle().zip(&self.facts.writes) {
            lanes(ALL).for_each(|lane| self.assign(row, lane, unset.with_bits(u64::MAX)));
        }
    }

    #[inline]
    fn store(&mut self, access: &Accessed) {
        let is_matrix = matches!(self.facts.rule, Rule::MatrixTransfer(_));
        let (rows, size) = (&self.facts.reads, access.transfer.bytes);
        let shaded = |row: &super::RowShades| row.unusual() | row.relative | row.generic;
        let unusual =
            access.lanes & rows.iter().fold(0, |mask, &row| mask | shaded(&self.warp.file[row]));
        for lane in lanes(self.unusual_lanes(access) & !unusual) {
            self.change(access, lane, false, |memory| memory.fill(span(access, lane), 0));
        }
        for lane in lanes(unusual) {
            for number in 0..access.transfer.rows.len() {
                let shade = match is_matrix {
                    true => rows
                        .iter()
                        .find_map(|&row| self.unset(row, lane))
                        .map_or(Shade::Set, |it| it.with_bits(u64::MAX)),
                    false => self.sent(rows[number], lane, self.shade(rows[number], lane)),
                };
                let mut shade = cut(shade, size);
                let is_global = matches!(access.extent.storage, Storage::Allocation(_));
                if let Shade::Unset(unset) = shade
                    && is_global
                    && self.is_used_by_store(&unset, size)
                {
                    self.report(unset, lane, Usage::Store);
                    shade = Shade::Set;
                }
                // The padding of a large array of structs needs no notes.
                let has_note = !(is_global && matches!(shade, Shade::Unset(_)));
                let start = access.offsets[lane] + number * size;
                self.change(access, lane, true, |memory| {
                    memory.write(start..start + size, shade, has_note)
                });
            }
        }
    }

    /// Whether storing `size` bytes of a value to global memory is more than copying a struct.
    fn is_used_by_store(&self, unset: &Unset, size: usize) -> bool {
        let is_scalar = unset.is_whole || unset.bits == low_bits(8 * size as u32);
        let is_shared = |region: u32| {
            matches!(
                self.lasting.regions[region as usize],
                Region::Variable { space: Space::Shared, .. }
            )
        };
        match (self.data_flow.copying[self.at.pc as usize], unset.origin) {
            (_, Origin::Lane { .. }) => true,
            _ if unset.handling == Handling::Computed => true,
            (Copying::No, _) => is_scalar || unset.handling == Handling::Reshaped,
            (Copying::Perhaps, Origin::Memory { region, .. }) => is_scalar && is_shared(region),
            (Copying::Perhaps | Copying::Yes, _) => false,
        }
    }

    fn atomic(&mut self, access: &Accessed) {
        let (row, size) = (access.transfer.rows[0], access.bytes);
        let usage = if self.facts.is_exchange { Usage::Store } else { Usage::Arithmetic };
        self.facts.reads.iter().for_each(|&operand| self.demand(operand, access.lanes, usage));
        self.warp.file[row].clear(access.lanes);
        for lane in lanes(self.unusual_lanes(access)) {
            match self.read(access, lane, 0, size) {
                Shade::Unset(unset) if !self.facts.is_exchange => self.report(unset, lane, usage),
                shade => self.assign(row, lane, shade),
            }
            self.change(access, lane, false, |memory| memory.fill(span(access, lane), 0));
        }
    }

    /// The bytes that `cp.async` does not read are zeros, and so are set.
    fn copy(&mut self, access: &Accessed) {
        if access.kind == AccessKind::Read {
            for lane in lanes(self.unusual_lanes(access)) {
                self.warp.copied[lane] =
                    self.memory(access.extent.storage, lane).part(span(access, lane));
            }
        } else {
            lanes(access.lanes)
                .for_each(|lane| self.shared.paste(span(access, lane), &self.warp.copied[lane]));
        }
    }
}

fn span(access: &Accessed, lane: usize) -> Range<usize> {
    access.offsets[lane]..access.offsets[lane] + access.bytes
}
