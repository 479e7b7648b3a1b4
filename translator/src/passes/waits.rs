//! Finds the loops that may wait for another block, which WebGPU need not be running.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ordering::channels;
use crate::analysis::{Cfg, LoopId, Loops, Provenance};
use crate::ir::{
    AtomicOp, Binary, Block, Function, Intrinsic, Lists, Op, RegionId, RegionKind, Value,
};

#[derive(Clone, Copy, Default)]
pub struct Waits {
    /// Whether a loop looks at memory that another block may be changing.
    pub are_possible: bool,
    /// The read of a loop that does nothing but wait, and gives up after a time. No budget shows
    /// that it waited in vain.
    pub timed: Option<Value>,
}

/// Also makes a load strong if it goes past the cache to the same address on every iteration.
pub fn find_waits(f: &mut Function) -> Waits {
    let may_poll = |f: &Function, value: Value| {
        f[value].op.access().is_some_and(|it| (it.strong || it.uncached) && !it.quiet)
    };
    let mut waits = Waits::default();
    if !f.placed().any(|value| may_poll(f, value)) {
        return waits;
    }
    let (provenance, uses, sources) = (Provenance::new(f), f.use_counts(), f.phi_sources());
    let channels = channels(f, &provenance);
    let loops = Loops::new(f, &Cfg::new(f));
    for id in (0..loops.all.len()).map(LoopId) {
        let reads = loops.all[id.0].blocks.iter().flat_map(|&block| &f[block].insts);
        let reads = reads.copied().filter(|&value| {
            may_poll(f, value)
                && uses[value.index()] > 0
                && provenance.targets(f, value).iter().any(|region| channels.contains(region))
        });
        let reads = Vec::from_iter(reads);
        if reads.is_empty() {
            continue;
        }
        let body = Body::new(f, &loops, id, &sources);
        let mut polls = Vec::new();
        for value in reads {
            let is_steady = !body.varying.contains(&f[value].args[0]);
            if let Op::Load(access) = &mut f[value].op {
                access.strong |= is_steady;
            }
            let is_strong = f[value].op.access().is_some_and(|access| access.strong);
            polls.extend((is_strong && is_global(f, &provenance, value)).then_some(value));
        }
        waits.are_possible |= !polls.is_empty();
        waits.timed = waits.timed.or_else(|| body.timed_wait(f, &provenance, &polls));
    }
    waits
}

fn is_global(f: &Function, provenance: &Provenance, value: Value) -> bool {
    let is_global = |&region: &RegionId| matches!(f[region].kind, RegionKind::Allocation(_));
    provenance.targets(f, value).iter().any(is_global)
}

/// One loop, with those inside it.
struct Body {
    /// What each of its values is made from.
    inputs: FxHashMap<Value, Vec<Value>>,
    /// The values that one iteration hands to the next.
    carried: Vec<Value>,
    /// Those, and all that is computed from them.
    varying: FxHashSet<Value>,
    /// What its branches test, and whether each may leave it.
    conditions: Vec<(Value, bool)>,
}

impl Body {
    fn new(f: &Function, loops: &Loops, id: LoopId, sources: &Lists) -> Self {
        let each = &loops.all[id.0];
        let values = each.blocks.iter().flat_map(|&it| f[it].phis.iter().chain(&f[it].insts));
        let inputs: FxHashMap<_, Vec<_>> = values
            .map(|&it| (it, f[it].args.iter().chain(sources.of(it)).copied().collect()))
            .collect();
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for (&value, inputs) in &inputs {
            inputs.iter().for_each(|&input| users.entry(input).or_default().push(value));
        }
        let carried = Vec::from_iter(each.entries.iter().flat_map(|&it| &f[it].phis).copied());
        let varying = reach(carried.clone(), &users, |_| true);
        let leaves = |it: Block| f[it].end.edges().iter().any(|edge| !loops.contains(id, edge.to));
        let conditions =
            each.blocks.iter().filter_map(|&it| Some((f[it].end.condition()?, leaves(it))));
        Self { inputs, carried, varying, conditions: conditions.collect() }
    }

    /// One of `polls`, if those and a count or the clock decide when it ends, and it does no work.
    fn timed_wait(&self, f: &Function, provenance: &Provenance, polls: &[Value]) -> Option<Value> {
        let is_idle = |&value: &Value| {
            let is_steady = || f[value].args.iter().all(|arg| !self.varying.contains(arg));
            match f[value].op {
                _ if polls.contains(&value) => is_steady() && only_looks(f, value),
                Op::Load(_) => is_steady(),
                Op::Store(_) | Op::Atomic(..) => !is_global(f, provenance, value),
                Op::Binary(Binary::Mul | Binary::MulHiU | Binary::MulHiS | Binary::Xor)
                | Op::Float(_)
                | Op::Call(_) => is_steady(),
                _ => true,
            }
        };
        self.inputs.keys().all(is_idle).then_some(())?;

        let tested = |all: bool| {
            let conditions = self.conditions.iter().filter(|&&(_, leaves)| leaves || all);
            reach(conditions.map(|&(value, _)| value).collect(), &self.inputs, |_| true)
        };
        // A value that comes through a join or through memory may depend on any branch.
        let is_indirect = |value: &Value| match f[*value].op {
            Op::Phi => self.inputs.contains_key(value) && !self.carried.contains(value),
            op => matches!(op, Op::Load(_) | Op::Sync(_)) && !polls.contains(value),
        };
        let is_direct = !tested(false).iter().any(is_indirect);
        let deciding = tested(!is_direct);
        let is_timer = |&value: &Value| match f[value].op {
            Op::Effect(Intrinsic::ClockTick) => self.inputs.contains_key(&value),
            _ => self.carried.contains(&value) && self.counts(f, value),
        };
        let poll = polls.iter().find(|poll| !is_direct || deciding.contains(poll));
        poll.copied().filter(|_| deciding.iter().any(is_timer))
    }

    /// Whether each iteration adds to `phi`, or shifts it.
    fn counts(&self, f: &Function, phi: Value) -> bool {
        let is_computed = |value: Value| value != phi && f[value].op.access().is_none();
        let steps = reach(self.inputs[&phi].clone(), &self.inputs, is_computed);
        steps.iter().any(|&step| {
            matches!(f[step].op, Op::Binary(Binary::Add | Binary::Sub | Binary::Shl))
                && f[step].args.contains(&phi)
        })
    }
}

/// Whether doing it again changes nothing.
fn only_looks(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::Atomic(_, AtomicOp::Add) => f.constant_of(f[value].args[1]) == Some(0),
        Op::Atomic(_, op) => {
            use AtomicOp::{And, Cas, Exchange, MaxU, MinU, Or};
            matches!(op, And | Cas | Exchange | MaxU | MinU | Or)
        }
        _ => true,
    }
}

/// The values that `edges` lead to from those `pending`, by way of those that are `open`.
fn reach(
    mut pending: Vec<Value>,
    edges: &FxHashMap<Value, Vec<Value>>,
    open: impl Fn(Value) -> bool,
) -> FxHashSet<Value> {
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if seen.insert(value) && open(value) {
            pending.extend(edges.get(&value).into_iter().flatten());
        }
    }
    seen
}
