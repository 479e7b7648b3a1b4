//! Chooses the values that a watching shader watches: as few as make every operation's rule hold.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::bounds::{Bounds, Known, Level};
use super::rules::Rule;
use crate::analysis::Cfg;
use crate::ir::{Args, Block, Float, Function, Ieee, Intrinsic, Op, Ty, Unary, Value};

pub struct Watches {
    /// Each is watched where it is made, so one that a loop only uses costs the loop nothing.
    levels: BTreeMap<Value, Level>,
    /// The operations that no watch could make right, as with a tiny constant.
    pub careful: FxHashSet<Value>,
}

struct Chooser<'a> {
    f: &'a Function,
    known: &'a mut Known,
    /// If only a stretch is watched, its values. What it takes from elsewhere is watched as it is.
    within: Option<FxHashSet<Value>>,
    levels: BTreeMap<Value, Level>,
    /// The nodes of the stores that hold integers too, which would look tiny.
    mixed: FxHashSet<Value>,
}

impl Watches {
    /// `None` if a watch would always be set off.
    pub fn choose(f: &Function, cfg: &Cfg, fused: bool) -> Option<Self> {
        let plain = Known::new(f, cfg, |_| false);
        let operations = f.placed().filter(|&value| matches!(f[value].op, Op::Ieee(_)));
        let watched: FxHashSet<_> =
            operations.filter(|&value| can_be_watched(f, &plain, value, fused)).collect();

        let known = &mut Known::new(f, cfg, |value| watched.contains(&value));
        let mixed = mixed_stores(f, known);
        let chooser = Chooser { f, known, within: None, levels: BTreeMap::new(), mixed };
        let values = cfg.order.iter().flat_map(|&block| f[block].insts.iter().copied());
        chooser.choose(values, &watched, fused)
    }

    /// For some `values` of one block alone, on a device with a fused `fma`. `known` ends as it was.
    pub fn choose_within(f: &Function, known: &mut Known, values: &[Value]) -> Option<Self> {
        let operations = values.iter().copied().filter(|&value| matches!(f[value].op, Op::Ieee(_)));
        let watched = operations.filter(|&value| can_be_watched(f, known, value, true)).collect();
        let touched = values.iter().flat_map(|value| f[*value].args.iter().chain([value]));
        let before = Vec::from_iter(touched.map(|&value| (value, known.of(value))));
        let (within, levels) = (Some(values.iter().copied().collect()), BTreeMap::new());
        let chooser = Chooser { f, known, within, levels, mixed: FxHashSet::default() };
        let watches = chooser.choose(values.iter().copied(), &watched, true);
        before.into_iter().for_each(|(value, bounds)| known.set(value, bounds));
        watches
    }

    pub fn values_at(&self, level: Level) -> impl Iterator<Item = Value> {
        self.values().filter(move |value| self.levels[value] == level)
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.levels.keys().copied()
    }

    pub fn insert(&self, f: &mut Function) {
        let leaves = Vec::from_iter(self.values().filter(|&value| f[value].op.is_leaf()));
        for block in f.block_ids() {
            f.cursor = block;
            let insts = std::mem::take(&mut f[block].insts);
            if block == Block::ENTRY {
                leaves.iter().for_each(|&leaf| self.watch(f, leaf));
            }
            for value in insts {
                f[block].insts.push(value);
                self.watch(f, value);
            }
        }
    }

    fn watch(&self, f: &mut Function, value: Value) {
        let function = match self.levels.get(&value) {
            None => return,
            Some(Level::Term) => Intrinsic::WatchTerm,
            Some(Level::Factor) => Intrinsic::WatchFactor,
        };
        f.span = f.span_of(value);
        for float in floats_in(f, value) {
            f.effect(function, &[float]);
        }
    }
}

pub fn floats_in(f: &mut Function, value: Value) -> Args {
    if f.ty(value) == Ty::F32 {
        return Args::from_slice(&[value]);
    }
    f.words(value).into_iter().map(|word| f.unary(Unary::ToFloat, word)).collect()
}

fn can_be_watched(f: &Function, known: &Known, value: Value, fused: bool) -> bool {
    let mut best = known.operands(f, value);
    for (bounds, &arg) in best.iter_mut().zip(f[value].args.iter()) {
        *bounds = if is_constant(f, arg) { *bounds } else { bounds.watched(Level::Factor) };
    }
    !changes_sign(f[value].op) && Rule::of(f, value, fused).holds(best)
}

impl Chooser<'_> {
    fn choose(
        mut self,
        values: impl Iterator<Item = Value>,
        watched: &FxHashSet<Value>,
        fused: bool,
    ) -> Option<Watches> {
        let (f, mut careful) = (self.f, FxHashSet::default());
        for value in values {
            let rule = Rule::of(f, value, fused);
            if watched.contains(&value) {
                self.satisfy(value, rule)?;
            } else if !rule.holds(self.known.operands(f, value)) {
                careful.insert(value);
            }
            self.known.refresh(f, value);
        }
        // A later watch may have settled what an earlier change of sign could not count on.
        careful.retain(|&it| !Rule::of(f, it, fused).holds(self.known.operands(f, it)));
        Some(Watches { levels: self.levels, careful })
    }

    /// Adds the cheapest watches of the operands of `value` that make `rule` hold.
    fn satisfy(&mut self, value: Value, rule: Rule) -> Option<()> {
        const CHOICES: [Option<Level>; 3] = [None, Some(Level::Term), Some(Level::Factor)];
        let (f, args) = (self.f, self.f[value].args);
        // A cast may have been made before its operand was watched.
        args.iter().filter(|&&arg| is_cast(f[arg].op)).for_each(|&arg| self.known.refresh(f, arg));
        let operands = self.known.operands(f, value);
        if rule.holds(operands) {
            return Some(());
        }
        let plans = (0..27).map(|number| [1, 3, 9].map(|place| CHOICES[number / place % 3]));
        let is_possible = |plan: &[Option<Level>; 3]| {
            let is_open = |at: usize| args.get(at).is_some_and(|&arg| !is_constant(f, arg));
            let after = |at: usize| plan[at].map_or(operands[at], |it| operands[at].watched(it));
            (0..3).all(|at| plan[at].is_none() || is_open(at)) && rule.holds([0, 1, 2].map(after))
        };
        // A factor's limit is more often met for nothing, and a watch that is there is nearly free.
        let cost = |plan: &[Option<Level>; 3]| -> u32 {
            let costs = plan.iter().zip(args.iter()).map(|(level, &arg)| {
                let is_there = [arg, uncast(f, arg)].iter().any(|it| self.levels.contains_key(it));
                level.map_or(0, |it| {
                    1 + u32::from(it == Level::Factor) + if is_there { 0 } else { 4 }
                })
            });
            costs.sum()
        };
        let plan = plans.filter(is_possible).min_by_key(cost)?;
        let wanted = plan.into_iter().zip(args.iter());
        wanted
            .filter_map(|(level, &arg)| Some((arg, level?)))
            .try_for_each(|(arg, level)| self.require(arg, level))
    }

    /// Watches `node` or, if it only passes values on, those of them that need it. So a number is
    /// watched once on its way into shared memory, and not each time that it is read.
    fn require(&mut self, node: Value, level: Level) -> Option<()> {
        let f = self.f;
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            let before: Bounds = self.known.of(node);
            if before.watched(level) == before {
                continue;
            }
            self.known.watch(node, level);
            if self.within.as_ref().is_some_and(|it| !it.contains(&node)) && !is_constant(f, node) {
                self.add(node, level);
                continue;
            }
            if self.known.is_store(node) || f[node].op == Op::Phi {
                pending.extend(self.known.sources(node));
                continue;
            }
            let args = f[node].args.as_slice();
            let whole = if let Op::Word(_) = f[node].op { args[0] } else { node };
            match (f[node].op, self.store_read_by(whole)) {
                (Op::Const(_), _) => return None,
                (_, Some(store)) => pending.push(store),
                (op, _) if is_cast(op) || changes_sign(op) || op == Op::Pack => {
                    pending.extend(args)
                }
                _ => self.add(node, level),
            }
        }
        Some(())
    }

    fn add(&mut self, value: Value, level: Level) {
        let known = self.levels.entry(value).or_insert(level);
        *known = level.max(*known);
    }

    fn store_read_by(&self, value: Value) -> Option<Value> {
        let Op::Read(cell) = self.f[value].op else { return None };
        let is_followed = |store: &Value| self.within.is_none() && !self.mixed.contains(store);
        self.known.node_of(cell.store).filter(is_followed)
    }
}

fn is_constant(f: &Function, value: Value) -> bool {
    f.constant_of(value).is_some()
}

fn is_cast(op: Op) -> bool {
    matches!(op, Op::Unary(Unary::ToFloat | Unary::ToBits))
}

fn uncast(f: &Function, value: Value) -> Value {
    if is_cast(f[value].op) { f[value].args[0] } else { value }
}

/// These cost no more on bits, so nothing is watched for their sake.
fn changes_sign(op: Op) -> bool {
    matches!(op, Op::Ieee(Ieee::Abs | Ieee::Float(Float::Neg)))
}

fn mixed_stores(f: &Function, known: &Known) -> FxHashSet<Value> {
    let integers = f.placed().flat_map(|value| match f[value].op {
        Op::Binary(_) => f[value].args.as_slice(),
        op if op.cell().is_some() => &f[value].args[..1],
        _ => &[],
    });
    let store_of = |&integer: &Value| {
        let whole = if let Op::Word(_) = f[integer].op { f[integer].args[0] } else { integer };
        known.node_of(f[whole].op.cell()?.store)
    };
    integers.filter_map(store_of).collect()
}
