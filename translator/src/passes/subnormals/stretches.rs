//! Makes a careful shader quick: a stretch of float operations is done the device's way under a few
//! watches, and done again with care only by the threads that met a tiny number.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::{Known, Level};
use super::watch::{Watches, floats_in};
use super::{WATCH_COST, care_cost};
use crate::ir::{
    Args, Binary, Block, Edge, Float, Function, Ieee, Intrinsic, Moves, Op, Operands, Value,
};
use crate::passes::share_calls::is_large;

const BRANCH_COST: u64 = 4;
/// A stretch holds on to its operands until its end, so a longer one would take many registers.
const MOST_CAREFUL: usize = 32;

/// Operations that need care, and the pure ones of their block that use their results.
pub struct Stretch {
    block: Block,
    values: Vec<Value>,
    watches: Watches,
    /// What it saves when no number is tiny.
    pub saving: u64,
}

impl Stretch {
    pub fn first(&self) -> Value {
        self.values[0]
    }
}

/// Those that save anything, in the order of their blocks' instructions.
pub fn find(f: &Function, known: &mut Known, careful: &FxHashSet<Value>) -> Vec<Stretch> {
    let care =
        |value: &Value| if careful.contains(value) { care_cost(f[*value].op, true) } else { 0 };
    let mut found = Vec::new();
    for block in f.block_ids() {
        let mut rest = f[block].insts.as_slice();
        while !rest.is_empty() {
            let (values, length) = first_of(f, rest, |value| care(&value) > 0);
            rest = &rest[length..];
            let Some(watches) = Watches::choose_within(f, known, &values) else { continue };
            let cost = BRANCH_COST
                + WATCH_COST * watches.values().count() as u64
                + watches.careful.iter().map(care).sum::<u64>();
            let saving = values.iter().map(care).sum::<u64>().saturating_sub(cost);
            found.extend((saving > 0).then_some(Stretch { block, values, watches, saving }));
        }
    }
    found
}

/// The values of the first stretch, and how many of `insts` it spans.
fn first_of(
    f: &Function,
    insts: &[Value],
    needs_care: impl Fn(Value) -> bool,
) -> (Vec<Value>, usize) {
    let (mut values, mut members, mut careful) = (Vec::new(), FxHashSet::default(), 0);
    for (at, &value) in insts.iter().enumerate() {
        let op = f[value].op;
        let is_cheap = op.is_pure() && !is_large(op) && op != Op::Ieee(Ieee::Float(Float::Div));
        let follows = f[value].args.iter().any(|arg| members.contains(arg));
        if (follows && !is_cheap) || careful == MOST_CAREFUL {
            return (values, at);
        }
        if follows || (is_cheap && needs_care(value)) {
            careful += usize::from(needs_care(value));
            members.insert(value);
            values.push(value);
        }
    }
    (values, insts.len())
}

/// Writes each stretch twice, and adds the copies that need care to `careful`.
pub fn insert(f: &mut Function, stretches: &[Stretch], careful: &mut FxHashSet<Value>) {
    let mut uses = f.use_counts();
    for stretches in stretches.chunk_by(|a, b| a.block == b.block) {
        let block = stretches[0].block;
        let mut insts = std::mem::take(&mut f[block].insts).into_iter();
        let (end, end_span) = (std::mem::take(&mut f[block].end), f[block].span);
        f.cursor = block;
        for stretch in stretches {
            for &member in &stretch.values {
                let others = insts.by_ref().take_while(|&value| value != member);
                f.blocks[f.cursor.index()].insts.extend(others);
            }
            write_twice(f, stretch, &mut uses, careful);
        }
        let last = f.cursor;
        f[last].insts.extend(insts);
        (f[last].end, f[last].span) = (end, end_span);
    }
}

/// Leaves the cursor where the two ways meet. There the stretch's results become phis.
fn write_twice(
    f: &mut Function,
    stretch: &Stretch,
    uses: &mut [u32],
    careful: &mut FxHashSet<Value>,
) {
    let Stretch { values, watches, .. } = stretch;
    let quick = copy(f, values);
    let is_tiny = meets_tiny(f, watches, &quick);
    for arg in values.iter().flat_map(|&value| f[value].args.iter()) {
        uses[arg.index()] -= u32::from(quick.contains_key(arg));
    }
    let results: Args = values.iter().copied().filter(|value| uses[value.index()] > 0).collect();
    let (again, meeting) = (f.block(), f.block());
    let edge = |copies: &FxHashMap<Value, Value>| Edge {
        to: meeting,
        moves: Moves::from_iter(results.iter().map(|result| (*result, copies[result]))),
    };
    f.branch(is_tiny, again, edge(&quick));
    f.cursor = again;
    let slow = copy(f, values);
    f.jump(edge(&slow));
    for value in values {
        if careful.remove(value) {
            careful.insert(slow[value]);
            careful.extend(watches.careful.contains(value).then(|| quick[value]));
        }
    }
    for &result in &results {
        (f[result].op, f[result].args) = (Op::Phi, Operands::NONE);
    }
    f[meeting].phis = results;
    f.cursor = meeting;
}

fn copy(f: &mut Function, values: &[Value]) -> FxHashMap<Value, Value> {
    let mut copies = FxHashMap::default();
    for &value in values {
        let args: Args = f[value].args.iter().map(|arg| *copies.get(arg).unwrap_or(arg)).collect();
        f.span = f.span_of(value);
        let copy = f.append(f[value].op, f.ty(value), &args);
        f.offer_name(copy, f.name_of(value));
        copies.insert(value, copy);
    }
    copies
}

fn meets_tiny(f: &mut Function, watches: &Watches, copies: &FxHashMap<Value, Value>) -> Value {
    let mut is_tiny = f.bool(false);
    for (level, test) in
        [(Level::Term, Intrinsic::IsTinyTerm), (Level::Factor, Intrinsic::IsTinyFactor)]
    {
        let mut least = None;
        for value in watches.values_at(level) {
            for float in floats_in(f, *copies.get(&value).unwrap_or(&value)) {
                let size = f.call(Intrinsic::NonzeroSize, &[float]);
                least = Some(least.map_or(size, |least| f.binary(Binary::MinU, least, size)));
            }
        }
        if let Some(least) = least {
            let found = f.call(test, &[least]);
            is_tiny = f.or(is_tiny, found);
        }
    }
    is_tiny
}
