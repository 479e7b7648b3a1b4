//! The fast route for sync points: each becomes a workgroup barrier. It is right only if all
//! invocations reach each one together, which the structured code is then checked for.

use crate::Target;
use crate::analysis::{Cfg, Loops};
use crate::ir::{Block, Edit, Function, Home, Intrinsic, Op, Operands, Sync, Ty, Value};
use crate::layout::Layout;

/// Workgroup memory that counting a barrier's votes needs.
pub const VOTE_BYTES: u32 = 32;

/// For storage buffers, and for workgroup memory.
const BLOCK_BARRIERS: [Intrinsic; 2] = [Intrinsic::StorageBarrier, Intrinsic::WorkgroupBarrier];
const WARP_BARRIERS: [Intrinsic; 2] = [Intrinsic::WarpStorageBarrier, Intrinsic::WarpBarrier];

/// Turns named barriers into plain ones if every one waits for the whole block. Threads at two
/// barriers must not let each other go, so their numbers may differ only if `in_step`: if the
/// block will be shown to reach each one together.
pub fn simplify_barriers(f: &mut Function, layout: Layout, in_step: bool) {
    let everyone =
        |threads: u64| threads == 0 || threads == layout.threads.next_multiple_of(32).into();
    let is_named = |f: &Function, value: Value| matches!(f[value].op, Op::Sync(Sync::Named { .. }));
    let named: Vec<_> = f.placed().filter(|&value| is_named(f, value)).collect();
    let is_plain = |&value: &Value| {
        let number = f[value].args[1];
        f[value].op == Op::Sync(Sync::Named { wait: true })
            && f.constant_of(number).is_some()
            && (in_step || number == f[named[0]].args[1])
            && f.constant_of(f[value].args[2]).is_some_and(everyone)
    };
    if named.iter().all(is_plain) {
        for value in named {
            f[value].op = Op::Sync(Sync::Barrier);
            f[value].args = Operands::new(&f[value].args[..1]);
        }
    }
}

/// Whether a workgroup barrier can stand for this operation.
pub fn can_be_direct(op: Op) -> bool {
    !matches!(op, Op::Sync(Sync::Named { .. } | Sync::Exclusive))
}

pub fn counts_votes(f: &Function) -> bool {
    let uses = f.use_counts();
    f.placed().any(|value| f[value].op == Op::Sync(Sync::Barrier) && uses[value.index()] > 0)
}

pub fn syncs_to_barriers(f: &mut Function, layout: Layout, target: &Target) {
    let uses = f.use_counts();
    let orders_storage = orders_storage(f);
    // The block of the last barrier, and whether it was a warp's, if no memory was touched since.
    let mut settled = None;
    f.rewrite(|f, value| {
        let Op::Sync(sync) = f[value].op else {
            settled = settled.filter(|_| f[value].op.cell().is_none());
            return Edit::Keep;
        };
        let of_warp = matches!(sync, Sync::Warp | Sync::Converge);
        if settled != Some((f.cursor, false)) && settled != Some((f.cursor, of_warp)) {
            settled = Some((f.cursor, of_warp));
            let names = if of_warp { WARP_BARRIERS } else { BLOCK_BARRIERS };
            append_barriers(f, names, orders_storage[value.index()]);
        }
        if uses[value.index()] == 0 {
            return Edit::Drop;
        }
        let thread = f.input(crate::ir::Input::Thread);
        let lanes = match layout.threads % 32 {
            0 => f.u32(!0),
            _ => f.call(Intrinsic::LanesOfWarp, &[thread]),
        };
        Edit::Replace(match sync {
            Sync::Barrier => {
                f.effect(Intrinsic::OpenVote, &[thread]);
                barrier(f, false);
                f.effect(Intrinsic::CastVote, &[f[value].args[0]]);
                let copied = [Intrinsic::CopyVotes, Intrinsic::CountCopiedVotes];
                load_together(f, target, Intrinsic::CountVotes, copied)
            }
            Sync::Warp => f.and(f[value].args[0], lanes),
            _ => lanes,
        })
    });
}

/// Gives every invocation the value of an atomic: by `direct`, or else by a `copy` and its `load`.
pub fn load_together(
    f: &mut Function,
    target: &Target,
    direct: Intrinsic,
    [copy, load]: [Intrinsic; 2],
) -> Value {
    if target.uniform_atomic_loads {
        return f.append(Op::Collective(direct), Ty::U32, &[]);
    }
    barrier(f, false);
    let thread = f.input(crate::ir::Input::Thread);
    f.effect(copy, &[thread]);
    f.append(Op::Collective(load), Ty::U32, &[])
}

pub fn barrier(f: &mut Function, orders_storage: bool) {
    append_barriers(f, BLOCK_BARRIERS, orders_storage);
}

fn append_barriers(f: &mut Function, [storage, own]: [Intrinsic; 2], orders_storage: bool) {
    if orders_storage {
        f.append(Op::Collective(storage), Ty::Unit, &[]);
    }
    f.append(Op::Collective(own), Ty::Unit, &[]);
}

/// Whether it is a barrier that other warps may pass at any time.
pub fn is_warp_barrier(op: Op) -> bool {
    matches!(op, Op::Collective(name) if WARP_BARRIERS.contains(&name))
}

/// For each sync point, whether a storage buffer may be written on one side of it and accessed on
/// the other.
fn orders_storage(f: &Function) -> Vec<bool> {
    let cfg = Cfg::new(f);
    let loops = Loops::new(f, &cfg);
    // Control only goes forward in time, once all of a loop is taken to happen at once.
    let times = |block, at: usize| match loops.around(block).last() {
        Some(id) => {
            let blocks = &loops.all[id.0].blocks;
            ((cfg.position(blocks[0]), 0), (cfg.position(blocks[blocks.len() - 1]), usize::MAX))
        }
        None => ((cfg.position(block), at), (cfg.position(block), at)),
    };
    let placed = || {
        let in_block =
            |&block: &Block| f[block].insts.iter().enumerate().map(move |(at, &v)| (block, at, v));
        cfg.order.iter().flat_map(in_block).map(|(block, at, value)| (value, times(block, at)))
    };
    let mut lifetimes = vec![None; f.stores.len()];
    for (value, (start, end)) in placed() {
        let Some(cell) = f[value].op.cell() else { continue };
        if f[cell.store].written && matches!(f[cell.store].home, Home::Binding(_)) {
            let (first, last) = lifetimes[cell.store.0 as usize].get_or_insert((start, end));
            (*first, *last) = (start.min(*first), end.max(*last));
        }
    }
    let mut needed = vec![false; f.insts.len()];
    for (value, (start, end)) in placed().filter(|&(value, _)| matches!(f[value].op, Op::Sync(_))) {
        let spans = |&(first, last): &(_, _)| first < end && start < last;
        needed[value.index()] = lifetimes.iter().flatten().any(spans);
    }
    needed
}
