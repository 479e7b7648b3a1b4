//! Turns PTX's ways of ordering memory into sync points, since WGSL orders memory only at barriers
//! and never between workgroups.
//!
//! - A fence yields. If it is for the whole device, blocks must also run one at a time.
//! - A loop that polls memory yields on each iteration, so that the thread it waits for can run.
//! - A warp meets before and after it moves a matrix, if its lanes can tell each other anything there.
//! - Any other `volatile` access first waits for its warp, as older code expects.

use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, LoopId, Loops, Provenance};
use crate::ir::{
    AtomicOp, Block, Edit, Function, Lists, Op, RegionId, RegionKind, Sync, Ty, Value,
};

/// Gives a fence that makes blocks run one at a time, if there is one.
pub fn order_memory(f: &mut Function) -> Option<Value> {
    let matters = |op: Op| {
        matches!(op, Op::Fence { .. } | Op::WarpAccess) || op.access().is_some_and(|a| a.strong)
    };
    if !f.placed().any(|value| matters(f[value].op)) {
        return None;
    }
    let provenance = Provenance::new(f);
    let channels = channels(f, &provenance);
    let communicates = |f: &Function, value: Value| {
        provenance.targets(f, value).iter().any(|region| channels.contains(region))
    };
    let between_blocks = channels.iter().any(|&region| f[region].kind != RegionKind::Shared);
    let cfg = Cfg::new(f);
    let loops = Loops::new(f, &cfg);
    let mut polls = polls(f, &loops);
    polls.retain(|&value| communicates(f, value));

    let mut serial = None;
    let mut in_step = FxHashSet::default();
    f.rewrite(|f, value| {
        let sync = match f[value].op {
            Op::Fence { .. } if channels.is_empty() => return Edit::Drop,
            Op::Fence { device } => {
                serial = serial.or((device && between_blocks).then_some(value));
                f.append(Op::Sync(Sync::Yield), Ty::U32, &[]);
                return Edit::Drop;
            }
            Op::WarpAccess => {
                let regions = provenance.regions(f[value].args[0]);
                let is_unknown = regions.is_empty() && !channels.is_empty();
                if is_unknown || regions.iter().any(|region| channels.contains(region)) {
                    let all = f.u32(u32::MAX);
                    f.append(Op::Sync(Sync::Warp), Ty::U32, &[all]);
                }
                return Edit::Drop;
            }
            _ if polls.contains(&value) => Sync::Yield,
            Op::Load(access) | Op::Store(access) if access.volatile && communicates(f, value) => {
                in_step.extend(loops.innermost(f.cursor));
                Sync::Converge
            }
            _ => return Edit::Keep,
        };
        f.append(Op::Sync(sync), Ty::U32, &[]);
        Edit::Keep
    });
    keep_iterations_in_step(f, &cfg, &loops, &in_step, &polls);
    serial
}

/// The regions through which threads can tell each other anything: written, and read to some end.
pub fn channels(f: &Function, provenance: &Provenance) -> FxHashSet<RegionId> {
    let uses = f.use_counts();
    let (mut read, mut written) = (FxHashSet::default(), FxHashSet::default());
    for value in f.placed() {
        let targets = provenance.targets(f, value);
        let shared = targets.into_iter().filter(|&region| f[region].kind != RegionKind::Local);
        if uses[value.index()] > 0 {
            read.extend(shared.clone());
        }
        if !matches!(f[value].op, Op::Load(_)) {
            written.extend(shared);
        }
    }
    &read & &written
}

/// The strong reads that decide whether a loop goes round again. A compare-and-swap that moves on
/// to another address, or next expects what it last found, makes progress by itself, and is no poll.
fn polls(f: &Function, loops: &Loops) -> FxHashSet<Value> {
    let sources = f.phi_sources();
    let mut homes = vec![None; f.insts.len()];
    for block in f.block_ids() {
        let values = f[block].phis.iter().chain(&f[block].insts);
        values.for_each(|value| homes[value.index()] = Some(block));
    }
    let mut polls = FxHashSet::default();
    for (id, each) in (0..).map(LoopId).zip(&loops.all) {
        let inside = |value: Value| homes[value.index()].is_some_and(|b| loops.contains(id, b));
        let mut seen = FxHashSet::default();
        let mut pending: Vec<_> =
            each.blocks.iter().filter_map(|&b| f[b].end.condition()).collect();
        while let Some(value) = pending.pop() {
            if !inside(value) || !seen.insert(value) {
                continue;
            }
            let args = &f[value].args;
            let is_poll = match f[value].op {
                Op::Atomic(_, AtomicOp::Cas) => {
                    !varies(f, args[0], &inside, 8) && !is_retried(f, &sources, value)
                }
                op => op.access().is_some_and(|access| access.strong && !access.quiet),
            };
            polls.extend(is_poll.then_some(value));
            pending.extend(args.iter().chain(sources.of(value)));
        }
    }
    polls
}

/// Whether a compare-and-swap expects the very value that it gave on the iteration before.
fn is_retried(f: &Function, sources: &Lists, swap: Value) -> bool {
    sources.of(f[swap].args[2]).contains(&swap)
}

/// Whether `value` is found, at most `depth` instructions deep, to come from a phi of the loop.
fn varies(f: &Function, value: Value, inside: &impl Fn(Value) -> bool, depth: u32) -> bool {
    let deeper = |&arg: &Value| depth > 0 && varies(f, arg, inside, depth - 1);
    inside(value) && (f[value].op == Op::Phi || f[value].args.iter().any(deeper))
}

/// Keeps lanes that skip the end of an iteration from starting the next before the others finish. A loop
/// that polls must not wait so: the lanes that it waits for may be outside.
fn keep_iterations_in_step(
    f: &mut Function,
    cfg: &Cfg,
    loops: &Loops,
    in_step: &FxHashSet<LoopId>,
    polls: &FxHashSet<Value>,
) {
    let polling = |f: &Function, block: Block| f[block].insts.iter().any(|v| polls.contains(v));
    for (id, each) in (0..).map(LoopId).zip(&loops.all) {
        if !in_step.contains(&id) || each.blocks.iter().any(|&block| polling(f, block)) {
            continue;
        }
        for &latch in cfg.predecessors(each.entries[0]) {
            if loops.contains(id, latch) {
                (f.cursor, f.span) = (latch, f[latch].span);
                f.append(Op::Sync(Sync::Converge), Ty::U32, &[]);
            }
        }
    }
}
