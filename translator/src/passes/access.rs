//! Turns each load, store and atomic into reads, writes and updates of the stores that hold its
//! targets, with the checks that a checked launch needs.
//!
//! An access that may reach several places is made on each: a write only where the address lies,
//! and a read everywhere, harmlessly where it does not. So no control flow is added.

use ptxplay_ptx::{limits, window};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heap::respects_blocks;
use super::index::Indexer;
use super::narrow_proof::{Candidate, narrow_accesses};
use super::place::Placement;
use crate::analysis::{Provenance, Range, Ranges, given_offsets};
use crate::ir::{
    Access, Arg, Binary, Builtin, Cell, Edit, Frames, Function, Home, Input, Op, RegionId,
    RegionKind, SiteKind, StoreId, Ty, Value,
};
use crate::layout::Layout;
use crate::{Request, Resource, Uniform};

/// Where an access would land in one store.
struct Located {
    store: StoreId,
    /// In units of the access's size.
    index: Value,
    inside: Value,
    /// Whether the word is one thread's own.
    private: bool,
    /// What a fault's record should hold in place of the address: an index from this origin.
    reported: Option<(Value, (u64, bool))>,
}

struct Resolver<'a> {
    request: &'a Request<'a>,
    placement: &'a Placement,
    layout: Layout,
    indexer: Indexer,
    /// The checked accesses whose 64-bit address may be cut to a 32-bit index.
    narrow: FxHashSet<Value>,
    /// The accesses whose targets are right only if no offset leads to another region.
    assumed: FxHashSet<Value>,
}

pub fn resolve_accesses(
    f: &mut Function,
    request: &Request,
    provenance: Provenance,
    placement: &Placement,
    layout: Layout,
) {
    let targets: FxHashMap<_, _> = (f.placed())
        .filter(|&value| f[value].op.access().is_some())
        .map(|value| (value, provenance.targets(f, value)))
        .collect();
    // Unchecked, only the offsets that are likeliest to be distances are worth a test.
    let given = (!request.options.checked).then(|| given_offsets(f, request.module.address_bits));
    let is_assumed = |&value: &Value| {
        let address = f[value].args[0];
        let is_given = given.as_ref().is_none_or(|given| given[address.index()]);
        is_given && !f.far_offsets && !provenance.regions(address).is_empty()
    };
    let assumed = targets.keys().copied().filter(is_assumed).collect();
    drop(provenance);
    fix_bases(f);
    let ranges = Ranges::new(f, request);
    let candidate = |value: Value| {
        let (access, address) = (f[value].op.access()?, f[value].args[0]);
        let [region] = targets[&value][..] else { return None };
        let is_checked = request.options.checked && !access.quiet && f.ty(address) == Ty::U64;
        is_checked.then(|| Candidate { access: value, region, shift: access.bytes.ilog2() })
    };
    let candidates: Vec<_> = f.placed().filter_map(candidate).collect();
    let narrow = narrow_accesses(f, &ranges, &candidates).into_iter().collect();
    let indexer = Indexer::new(f, ranges);
    let mut resolver = Resolver { request, placement, layout, indexer, narrow, assumed };
    f.rewrite(|f, value| match targets.get(&value) {
        None => Edit::Keep,
        Some(targets) => resolver.resolve(f, value, targets).map_or(Edit::Drop, Edit::Replace),
    });
    resolver.indexer.finish(f);
}

/// Makes every region's base a plain number. Provenance cannot be found afterwards.
fn fix_bases(f: &mut Function) {
    for leaf in Vec::from_iter(f.leaves()) {
        if let Op::Base(region) = f[leaf].op {
            f[leaf].op = Op::Const(f[region].address);
        }
    }
}

impl Resolver<'_> {
    fn resolve(&mut self, f: &mut Function, value: Value, targets: &[RegionId]) -> Option<Value> {
        let (op, args) = (f[value].op, f[value].args);
        let (access, address) = (op.access()?, args[0]);
        let writes = !matches!(op, Op::Load(_));
        let is_narrow = self.narrow.contains(&value);
        let near = match self.assumed.contains(&value) && !is_narrow && !access.quiet {
            true => self.surroundings(f, address, targets),
            false => Vec::new(),
        };
        let is_checked = (self.request.options.checked || !near.is_empty()) && !access.quiet;
        let is_tested = is_checked || access.quiet;
        let mut places = self.locate(f, access, address, targets, is_tested, is_narrow);
        if let Some(heap) = self.request.launch.addresses.malloc_heap().map(|id| RegionId(id.0))
            && is_checked
            && targets.contains(&heap)
        {
            let heap = (heap, self.placement.places[&heap].store, self.start(f, heap, 2));
            let fine = respects_blocks(f, heap, address, access.bytes.into());
            places.iter_mut().for_each(|place| place.inside = f.and(place.inside, fine));
        }
        let mut reported = places.first().and_then(|place| place.reported);
        let mut fine = places.iter().fold(f.bool(false), |any, place| f.or(any, place.inside));
        if is_checked {
            if self.indexer.zeros(f, address) < access.bytes.ilog2() {
                let low = f.low(address);
                let excess = f.and(low, u32::from(access.bytes) - 1);
                let aligned = f.eq(excess, 0);
                (fine, reported) = (f.and(fine, aligned), None);
            }
            let (bytes, origin) = (access.bytes.into(), reported.map(|(_, origin)| origin));
            let kind = SiteKind::Access { bytes, write: writes, origin, near };
            f.check(fine, kind, reported.map_or(address, |(index, _)| index));
        }

        let mut result = (access.quiet && access.bytes == 1).then(|| f.u32(0));
        for place in &places {
            let given = match op {
                Op::Store(_) => {
                    write(f, place, access, args[1]);
                    continue;
                }
                Op::Atomic(_, op) => {
                    let cell = Cell { store: place.store, bytes: access.bytes };
                    let args = [&[place.index, place.inside], &args[1..]].concat();
                    f.append(Op::Update(cell, op), Ty::of_bytes(access.bytes.into()), &args)
                }
                _ => read(f, place, access, self.request.target.robust_buffers),
            };
            result = Some(result.map_or(given, |others| f.select(place.inside, given, others)));
        }
        match op {
            Op::Store(_) => None,
            _ => Some(result.unwrap_or_else(|| f.constant(f.ty(value), 0))),
        }
    }

    /// The addresses round each target that can be in no other allocation, or nothing if `address`
    /// cannot leave them.
    fn surroundings(
        &mut self,
        f: &Function,
        address: Value,
        targets: &[RegionId],
    ) -> Vec<std::ops::Range<u64>> {
        let margin = self.request.launch.addresses.global_spacing().1 - 3;
        let around = |&region: &RegionId| match f[region].address {
            start @ window::GLOBAL_START.. => start - (1 << margin)..start + (7 << margin),
            _ => 0..window::GLOBAL_START,
        };
        let near = Vec::from_iter(targets.iter().map(around));
        let possible = self.indexer.range(f, address).unsigned(f.ty(address));
        let holds = |it: &std::ops::Range<u64>| possible.within(Range::new(it.start, it.end - 1));
        let is_buffer = |&region: &RegionId| f[region].address >= window::GLOBAL_START;
        if near.iter().any(holds) || !targets.iter().any(is_buffer) { Vec::new() } else { near }
    }

    fn locate(
        &mut self,
        f: &mut Function,
        access: Access,
        address: Value,
        targets: &[RegionId],
        is_tested: bool,
        is_narrow: bool,
    ) -> Vec<Located> {
        let shift = access.bytes.ilog2();
        let in_heap = |region: &RegionId| {
            Some(self.placement.places[region].store) == self.placement.whole_heap
        };
        let (looked_up, mut tested): (Vec<_>, Vec<_>) = targets.iter().copied().partition(in_heap);
        let mut places = Vec::new();
        if let (Some(heap), 2..) = (self.placement.whole_heap, looked_up.len()) {
            let addresses = &self.request.launch.addresses;
            let (constants, all) = (addresses.constants(), addresses.allocations().len() as u32);
            let spans = [
                (0..constants, (window::CONST.start, window::CONST_SHIFT)),
                (constants..all, addresses.global_spacing()),
            ];
            for (numbers, spacing) in spans {
                if looked_up.iter().any(|region| numbers.contains(&region.0)) {
                    places.push(look_up(f, heap, address, shift, numbers, spacing));
                }
            }
        } else {
            tested.extend(looked_up);
        }
        let is_sole = places.len() + tested.len() == 1;
        let is_tested = is_tested || !is_sole;
        for region in tested {
            let mut place = match f[region].frames {
                Some(frames) => self.in_frames(f, region, frames, address, shift),
                None => self.in_region(f, region, address, shift, is_tested, is_narrow),
            };
            place.reported = place.reported.filter(|_| is_sole);
            places.push(place);
        }
        places
    }

    fn in_region(
        &mut self,
        f: &mut Function,
        region: RegionId,
        address: Value,
        shift: u32,
        is_tested: bool,
        is_narrow: bool,
    ) -> Located {
        let (origin, ty) = (f[region].address, f.ty(address));
        let count = match (f[region].bytes, f[region].kind) {
            (None, RegionKind::Allocation(id)) => {
                let bytes = f.uniform(Uniform::Length(id));
                f.binary(Binary::DivU, bytes, 1u32 << shift)
            }
            (bytes, _) => f.u32(bytes.unwrap_or(0) >> shift),
        };
        let offset = f.sub(address, Arg::Number(origin));
        let bytes = self.indexer.range(f, offset).signed(ty);
        let indices = Range::new(bytes.min >> shift, bytes.max >> shift);
        let is_small = indices.within(Range::new(i32::MIN, u32::MAX));
        let is_narrow = is_narrow || is_small || ty == Ty::U32 || !is_tested;

        let (index, inside, reported);
        if is_narrow && !self.request.options.force.wide_addresses {
            index = self.indexer.index(f, address, origin, shift);
            let known = f.constant_of(count).map(|count| Range::new(0, i128::from(count) - 1));
            let is_proved = known.is_some_and(|valid| indices.within(valid));
            inside = if is_tested && !is_proved { f.lt(index, count) } else { f.bool(true) };
            reported = Some((index, (origin, indices.min < 0)));
        } else {
            (index, inside) = wide_index(f, offset, shift, count);
            reported = None;
        }
        let start = self.start(f, region, shift);
        let store = self.placement.places[&region].store;
        let private = f[region].kind == RegionKind::Local;
        Located { store, index: f.add(index, start), inside, private, reported }
    }

    fn in_frames(
        &self,
        f: &mut Function,
        region: RegionId,
        frames: Frames,
        address: Value,
        shift: u32,
    ) -> Located {
        let offset = f.sub(address, Arg::Number(f[region].address));
        let in_some_frame =
            f.lt(offset, Arg::Number(u64::from(limits::GPU_CALL_DEPTH) << frames.shift));
        let offset = f.low(offset);
        let (depth, within) = (f.shr(offset, frames.shift), f.extend(offset, frames.shift, false));
        let (first, element) = (f.mul(depth, frames.stride >> shift), f.shr(within, shift));
        let in_variable = f.lt(element, frames.bytes >> shift);
        let (index, start) = (f.add(first, element), self.start(f, region, shift));
        let (index, inside) = (f.add(index, start), f.and(in_some_frame, in_variable));
        let store = self.placement.places[&region].store;
        Located { store, index, inside, private: true, reported: None }
    }

    /// Where this thread's view of a region starts in its store.
    fn start(&self, f: &mut Function, region: RegionId, shift: u32) -> Value {
        let place = self.placement.places[&region];
        let turn = if self.layout.turns > 1 { f.input(Input::Turn) } else { f.u32(0) };
        match (f[place.store].home.clone(), f[region].kind) {
            (Home::Binding(Resource::Heap(_)), RegionKind::Allocation(id)) => {
                let start = f.uniform(Uniform::HeapStart(id));
                f.shr(start, shift)
            }
            (Home::Binding(Resource::Spill { workgroup_bytes }), kind) => {
                let workgroup = f.input(Input::Workgroup);
                let mut start = f.mul(workgroup, (workgroup_bytes >> shift) as u32);
                if kind == RegionKind::Local {
                    let (invocation, row) = (f.input(Input::Invocation), self.layout.invocations);
                    let earlier = f.mul(turn, row);
                    let thread = f.add(earlier, invocation);
                    let own = f.mul(thread, place.stride >> shift);
                    start = f.add(start, own);
                }
                f.add(start, place.offset >> shift)
            }
            (Home::Private { .. }, _) => f.mul(turn, place.stride >> shift),
            _ => f.u32(0),
        }
    }
}

/// The index of the byte `offset`, and whether it is below `count`.
fn wide_index(f: &mut Function, offset: Value, shift: u32, count: Value) -> (Value, Value) {
    let offset = f.resize(offset, Ty::U64, false);
    let (low, high) = (f.low(offset), f.high(offset));
    let index = f.shr(low, shift);
    let (near, below) = (f.eq(high, 0), f.lt(index, count));
    (index, f.and(near, below))
}

/// Finds an address among the allocations `numbers`, which lie `1 << spacing` apart from `origin`.
fn look_up(
    f: &mut Function,
    store: StoreId,
    address: Value,
    shift: u32,
    numbers: std::ops::Range<u32>,
    (origin, spacing): (u64, u32),
) -> Located {
    let address = f.resize(address, Ty::U64, false);
    let relative = f.sub(address, Arg::Number(origin));
    let slot = f.shr(relative, spacing);
    let listed = f.lt(slot, numbers.len() as u32);
    let slot = f.low(slot);
    let slot = f.select(listed, slot, 0);
    let number = f.add(slot, numbers.start);
    let entry = f.pure(Op::HeapEntry, Ty::U64, &[number]);
    let [start, count] = [f.low(entry), f.high(entry)].map(|bytes| f.shr(bytes, shift));
    let offset = f.extend(relative, spacing, false);
    let (index, inside) = wide_index(f, offset, shift, count);
    let (index, inside) = (f.add(start, index), f.and(listed, inside));
    Located { store, index, inside, private: false, reported: None }
}

fn read(f: &mut Function, place: &Located, access: Access, robust_buffers: bool) -> Value {
    let is_harmless = robust_buffers && matches!(f[place.store].home, Home::Binding(_));
    let index = if is_harmless { place.index } else { f.select(place.inside, place.index, 0) };
    let (bytes, element) = (u32::from(access.bytes), f[place.store].element.bits() / 8);
    if bytes == 1 && is_harmless && !f[place.store].written {
        // Left for `read_bytes`, which shares words among neighbours.
        return read_cell(f, place.store, 1, index);
    }
    if bytes < 4 {
        return read_part(f, place.store, bytes, index);
    }
    let unit = if bytes >= element { element } else { 4 };
    let mut words = Vec::new();
    for at in 0..bytes / unit {
        let index = piece(f, index, bytes / unit, at);
        let cell = read_cell(f, place.store, unit, index);
        words.extend(f.words(cell));
    }
    f.pack(&words)
}

fn write(f: &mut Function, place: &Located, access: Access, value: Value) {
    let (bytes, element) = (u32::from(access.bytes), f[place.store].element.bits() / 8);
    let put = |f: &mut Function, bytes: u32, index: Value, value: Value| {
        let cell = Cell { store: place.store, bytes: bytes as u8 };
        f.append(Op::Write(cell), Ty::Unit, &[index, place.inside, value]);
    };
    if bytes < 4 {
        let part = f.extend(value, 8 * bytes, false);
        if !place.private {
            return put(f, bytes, place.index, part);
        }
        let index = f.select(place.inside, place.index, 0);
        let (word, shift) = part_of_word(f, index, bytes);
        let (old, width) = (read_cell(f, place.store, 4, word), f.u32(8 * bytes));
        let new = f.builtin(Builtin::InsertBits, Ty::U32, &[old, part, shift, width]);
        return put(f, 4, word, new);
    }
    let words = f.words(value);
    for (at, words) in (0..).zip(words.chunks(element as usize / 4)) {
        let (index, value) = (piece(f, place.index, bytes / element, at), f.pack(words));
        put(f, element, index, value);
    }
}

pub fn read_part(f: &mut Function, store: StoreId, bytes: u32, index: Value) -> Value {
    let (word, shift) = part_of_word(f, index, bytes);
    let word = read_cell(f, store, 4, word);
    let part = f.shr(word, shift);
    f.extend(part, 8 * bytes, false)
}

pub fn read_cell(f: &mut Function, store: StoreId, bytes: u32, index: Value) -> Value {
    f.append(Op::Read(Cell { store, bytes: bytes as u8 }), Ty::of_bytes(bytes), &[index])
}

/// The index of piece `at` of the element `index`, which has `count` pieces.
fn piece(f: &mut Function, index: Value, count: u32, at: u32) -> Value {
    let first = f.mul(index, count);
    f.add(first, at)
}

/// The word that holds the narrow element `index`, and its first bit there.
fn part_of_word(f: &mut Function, index: Value, bytes: u32) -> (Value, Value) {
    let parts = 4 / bytes;
    // A GPU's shift can take its count modulo 32 by itself, so the mask comes last.
    let bit = f.mul(index, 8 * bytes);
    (f.shr(index, parts.ilog2()), f.and(bit, 31))
}
