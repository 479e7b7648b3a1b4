//! Replaces 64-bit atomics, which WebGPU lacks.
//!
//! They stay only where the device has them, on buffers that are never accessed more narrowly.
//! A sum or a bitwise operation on memory that nothing else touches becomes two 32-bit atomics.
//! Any other waits until it has its address to itself, and then loads and stores; for global memory
//! that needs blocks to run one at a time.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ordering::channels;
use super::place::needs_no_heap;
use crate::Request;
use crate::analysis::Provenance;
use crate::ir::{
    Access, AtomicOp, Binary, Edit, Function, Op, RegionId, RegionKind, Sync, Ty, Value,
};

/// Gives an atomic that makes blocks run one at a time, if there is one.
pub fn replace_wide_atomics(f: &mut Function, request: &Request) -> Option<Value> {
    let is_wide = |op: Op| op.access().is_some_and(|access| access.strong && access.bytes >= 8);
    if !f.placed().any(|value| is_wide(f[value].op)) {
        return None;
    }
    let provenance = Provenance::new(f);
    // A strong load or store must not be seen half done either. In shared memory the sync points
    // that `ordering` gave it see to that, unless atomics meet it there.
    let mut contested = channels(f, &provenance);
    contested.retain(|&region| f[region].kind != RegionKind::Shared);
    for value in f.placed().filter(|&v| is_wide(f[v].op) && matches!(f[v].op, Op::Atomic(..))) {
        contested.extend(provenance.targets(f, value));
    }
    let native = native_regions(f, request, &provenance);
    let uses = f.use_counts();
    // The one operation that is all that happens to a region, if it can be done by halves.
    let mut sole = FxHashMap::default();
    for value in f.placed() {
        use AtomicOp::{Add, And, Or, Xor};
        let op = match f[value].op {
            Op::Atomic(access, op @ (Add | And | Or | Xor)) if access.bytes == 8 => Some(op),
            _ => None,
        };
        let op = op.filter(|_| uses[value.index()] == 0 && !request.options.force.serial_blocks);
        for region in provenance.targets(f, value) {
            sole.entry(region).and_modify(|old: &mut Option<_>| *old = old.filter(|_| *old == op));
            sole.entry(region).or_insert(op);
        }
    }

    // Found first, since an address may be the result of an atomic that is about to be replaced.
    let wide = f.placed().filter(|&value| is_wide(f[value].op));
    let targets: FxHashMap<_, _> =
        wide.map(|value| (value, provenance.targets(f, value))).collect();
    let mut serial = None;
    f.rewrite(|f, value| {
        let (op, args) = (f[value].op, f[value].args);
        let Some(access) = op.access().filter(|_| is_wide(op)) else { return Edit::Keep };
        let targets = &targets[&value];
        let is_native = access.bytes == 8 && matches!(targets[..], [id] if native.contains(&id));
        let is_atomic = matches!(op, Op::Atomic(..));
        if is_native || !(is_atomic || targets.iter().any(|region| contested.contains(region))) {
            return Edit::Keep;
        }
        if let Op::Atomic(_, op) = op
            && !targets.is_empty()
            && targets.iter().all(|region| sole[region].is_some())
        {
            if request.options.checked {
                f.check_alignment(args[0], 8, true);
            }
            by_halves(f, access, op, args[0], args[1]);
            return Edit::Drop;
        }
        let key = f.low(args[0]);
        f.append(Op::Sync(Sync::Exclusive), Ty::U32, &[key]);
        if targets.iter().any(|&region| f[region].kind != RegionKind::Shared) {
            serial.get_or_insert(value);
        }
        let Op::Atomic(_, op) = op else { return Edit::Keep };
        let access = Access { strong: false, ..access };
        let old = f.load(access, args[0]);
        let new = match op {
            AtomicOp::Add => f.add(old, args[1]),
            AtomicOp::And => f.and(old, args[1]),
            AtomicOp::Or => f.or(old, args[1]),
            AtomicOp::Xor => f.xor(old, args[1]),
            AtomicOp::MinU => f.binary(Binary::MinU, old, args[1]),
            AtomicOp::MaxU => f.binary(Binary::MaxU, old, args[1]),
            AtomicOp::Exchange => args[1],
            AtomicOp::Cas => {
                let matches = f.eq(old, args[2]);
                f.select(matches, args[1], old)
            }
            AtomicOp::Combine(routine) | AtomicOp::AddF32(routine) => {
                f.call(routine, &[old, args[1]])
            }
            AtomicOp::Malloc | AtomicOp::Free => unreachable!("the heap's records are words"),
        };
        f.store(access, args[0], new);
        Edit::Replace(old)
    });
    serial
}

/// The buffers that can be arrays of the device's own 64-bit atomics.
fn native_regions(f: &Function, request: &Request, provenance: &Provenance) -> FxHashSet<RegionId> {
    let (target, force) = (request.target, request.options.force);
    let (mut regions, mut barred) = (FxHashSet::default(), FxHashSet::default());
    let is_offered = target.i64 && target.i64_atomics && !(force.soft_types || force.serial_blocks);
    if !is_offered || !needs_no_heap(f, request, provenance) {
        return regions;
    }
    for value in f.placed() {
        let targets = provenance.targets(f, value);
        let fits = matches!(targets[..], [id] if matches!(f[id].kind, RegionKind::Allocation(_)))
            && f[value].op.access().is_some_and(|access| access.bytes >= 8);
        if !fits {
            barred.extend(targets);
        } else if matches!(f[value].op, Op::Atomic(..)) {
            regions.extend(targets);
        }
    }
    // Its records are read as words.
    barred.extend(request.launch.addresses.malloc_heap().map(|heap| RegionId(heap.0)));
    &regions - &barred
}

fn by_halves(f: &mut Function, access: Access, op: AtomicOp, address: Value, operand: Value) {
    let (low_address, high_address) = (address, f.add(address, 4));
    let (low, mut high) = (f.low(operand), f.high(operand));
    let half = Op::Atomic(Access { bytes: 4, ..access }, op);
    let old = f.append(half, Ty::U32, &[low_address, low]);
    if op == AtomicOp::Add {
        let sum = f.add(old, low);
        let carried = f.lt(sum, old);
        let carry = f.select(carried, 1, 0);
        high = f.add(high, carry);
    }
    f.append(half, Ty::U32, &[high_address, high]);
}
