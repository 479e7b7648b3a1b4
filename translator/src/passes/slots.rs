//! Turns local memory into variables where every access to it has a constant offset, and drops
//! stores to local memory that is never loaded. Gives whether there are new variables to promote.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dead::{keep_only, live_values};
use crate::analysis::{Provenance, constant_offset};
use crate::ir::{Edit, Function, Op, RegionId, RegionKind, Ty, Value, Var};

pub fn promote_slots(f: &mut Function) -> bool {
    let is_local =
        |arg: &Value| matches!(f[*arg].op, Op::Base(id) if f[id].kind == RegionKind::Local);
    if !f.placed().any(|value| f[value].args.iter().any(is_local)) {
        return false;
    }
    let provenance = Provenance::new(f);
    drop_unread_stores(f, &provenance);

    let mut pinned = FxHashSet::default();
    let mut slots = FxHashMap::default();
    // The aligned groups of eight bytes that are accessed other than whole.
    let mut narrow = FxHashSet::default();
    let mut outside = FxHashSet::default();
    for value in f.placed() {
        let Some(access) = f[value].op.access() else { continue };
        let targets = provenance.targets(f, value);
        let bytes = i64::from(access.bytes);
        match constant_offset(f, f[value].args[0]) {
            Some((region, offset))
                if f[region].kind == RegionKind::Local
                    && f[region].frames.is_none()
                    && targets[..] == [region] =>
            {
                let room = i64::from(f[region].bytes.unwrap_or(0)) - bytes;
                if !(0..=room).contains(&offset) && access.quiet {
                    outside.insert(value);
                } else if (0..=room).contains(&offset) && (offset % bytes == 0) {
                    slots.insert(value, (region, offset as u32));
                    narrow.extend((bytes < 8).then_some((region, offset as u32 & !7)));
                } else {
                    pinned.insert(region);
                }
            }
            _ => pinned.extend(targets),
        }
    }
    slots.retain(|_, (region, _)| !pinned.contains(region));
    if slots.is_empty() && outside.is_empty() {
        return false;
    }

    let mut cells = Cells { narrow, vars: FxHashMap::default() };
    f.rewrite(|f, value| match (f[value].op, slots.get(&value)) {
        (Op::Load(_), None) if outside.contains(&value) => {
            Edit::Replace(f.constant(f.ty(value), 0))
        }
        (Op::Store(_), None) if outside.contains(&value) => Edit::Drop,
        (Op::Load(access), Some(&(region, offset))) => {
            Edit::Replace(cells.load(f, region, offset, access.bytes.into()))
        }
        (Op::Store(access), Some(&(region, offset))) => {
            cells.store(f, region, offset, access.bytes.into(), f[value].args[1]);
            Edit::Drop
        }
        _ => Edit::Keep,
    });
    true
}

fn drop_unread_stores(f: &mut Function, provenance: &Provenance) {
    let mut stores = FxHashMap::<RegionId, Vec<Value>>::default();
    let mut optional = FxHashSet::default();
    for value in f.placed() {
        // Any other store might fault, which is observable.
        if let Op::Store(access) = f[value].op
            && let [region] = provenance.targets(f, value)[..]
            && access.quiet
            && f[region].kind == RegionKind::Local
        {
            stores.entry(region).or_default().push(value);
            optional.insert(value);
        }
    }
    let is_root = |value: Value| f.is_observable(value) && !optional.contains(&value);
    let live = live_values(f, is_root, |value, pending| {
        if let Op::Load(_) = f[value].op {
            let targets = provenance.targets(f, value);
            pending.extend(targets.iter().filter_map(|region| stores.remove(region)).flatten());
        }
    });
    keep_only(f, &live);
}

/// The variables that stand for memory: one for each word or, so that an address stays one value,
/// for each pair of words that is only accessed whole.
struct Cells {
    narrow: FxHashSet<(RegionId, u32)>,
    vars: FxHashMap<(RegionId, u32), Var>,
}

impl Cells {
    /// The cell that holds the byte at `offset`.
    fn var(&mut self, f: &mut Function, region: RegionId, offset: u32) -> Var {
        let bytes = if self.narrow.contains(&(region, offset & !7)) { 4 } else { 8 };
        let start = offset & !(bytes - 1);
        *self
            .vars
            .entry((region, start))
            .or_insert_with(|| f.var(format!("{}_{start}", f[region].name), Ty::of_bytes(bytes)))
    }

    fn load(&mut self, f: &mut Function, region: RegionId, offset: u32, bytes: u32) -> Value {
        let mut words = Vec::new();
        while 4 * (words.len() as u32) < bytes {
            let var = self.var(f, region, offset + 4 * words.len() as u32);
            let cell = f.get(var);
            words.extend(f.words(cell));
        }
        let value = f.pack(&words);
        if bytes >= 4 {
            return value;
        }
        let lowered = f.shr(value, 8 * (offset % 4));
        f.extend(lowered, 8 * bytes, false)
    }

    fn store(&mut self, f: &mut Function, region: RegionId, offset: u32, bytes: u32, value: Value) {
        let mut words = f.words(value);
        if bytes < 4 {
            let (var, shift) = (self.var(f, region, offset), 8 * (offset % 4));
            let (old, part) = (f.get(var), f.extend(value, 8 * bytes, false));
            let others = f.and(old, !(((1 << (8 * bytes)) - 1) << shift));
            let part = f.shl(part, shift);
            words[0] = f.or(others, part);
        }
        let mut done = 0;
        while done < words.len() {
            let var = self.var(f, region, offset + 4 * done as u32);
            let count = f[var].ty.bits() as usize / 32;
            let cell = f.pack(&words[done..][..count]);
            f.set(var, cell);
            done += count;
        }
    }
}
