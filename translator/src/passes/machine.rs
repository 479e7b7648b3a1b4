//! The general route for sync points: a state machine that all invocations step through together.
//!
//! In each round, every thread that is ready runs to its next sync point and says what it waits
//! for. After a barrier, each sees whether that has come. The rounds end when no thread is ready.
//! The rules of waiting are in `machine.wgsl`. Leaves the function loose.

use ptxplay_ptx::FaultKind;
use smallvec::smallvec;

use super::direct::{barrier, load_together};
use crate::ir::{
    Block, BlockData, Edge, End, Function, Input, Intrinsic, Op, Operands, SiteKind, Sync, Ty,
    Value,
};
use crate::layout::Layout;
use crate::structure::SYNC_TURN_COST;
use crate::{Request, Uniform};

/// What a thread waits for, numbered as in `machine.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wait {
    Nothing,
    Gone,
    Round,
    Block,
    Vote,
    Warp,
    Lanes,
    Converge,
    Named,
    Exclusive,
}

impl Wait {
    fn of(f: &Function, value: Value, is_used: bool) -> Option<Self> {
        let Op::Sync(sync) = f[value].op else { return None };
        Some(match sync {
            Sync::Yield => Wait::Round,
            Sync::Barrier if is_used => Wait::Vote,
            Sync::Barrier => Wait::Block,
            Sync::Warp if f.constant_of(f[value].args[0]) == Some(u32::MAX.into()) => Wait::Warp,
            Sync::Warp => Wait::Lanes,
            Sync::Converge => Wait::Converge,
            Sync::Named { .. } => Wait::Named,
            Sync::Exclusive => Wait::Exclusive,
        })
    }

    /// The library's functions that announce this wait, and that see whether it is over.
    fn functions(self) -> (&'static [Intrinsic], Option<Intrinsic>) {
        match self {
            Wait::Nothing | Wait::Gone => (&[], None),
            Wait::Round => (&[], Some(Intrinsic::PollRound)),
            Wait::Block => (&[Intrinsic::PostBlock], Some(Intrinsic::PollBlock)),
            Wait::Vote => (&[Intrinsic::PostBlock, Intrinsic::PostVote], Some(Intrinsic::PollVote)),
            Wait::Warp => (&[Intrinsic::PostLanes], Some(Intrinsic::PollWarp)),
            Wait::Lanes => {
                (&[Intrinsic::PostLanes, Intrinsic::PostDetail], Some(Intrinsic::PollLanes))
            }
            Wait::Converge => {
                (&[Intrinsic::PostLanes, Intrinsic::PostDetail], Some(Intrinsic::PollConverge))
            }
            Wait::Named => {
                (&[Intrinsic::PostLanes, Intrinsic::PostDetail], Some(Intrinsic::PollNamed))
            }
            Wait::Exclusive => (&[Intrinsic::PostExclusive], Some(Intrinsic::PollExclusive)),
        }
    }
}

/// Each sync point's wait. Lanes that name the whole warp must be able to meet lanes whose mask is
/// only known at run time, so if there are any of those, all are treated so.
fn waits(f: &Function) -> Vec<Option<Wait>> {
    let uses = f.use_counts();
    let mut waits = vec![None; f.insts.len()];
    for value in f.placed() {
        waits[value.index()] = Wait::of(f, value, uses[value.index()] > 0);
    }
    if waits.contains(&Some(Wait::Lanes)) {
        waits
            .iter_mut()
            .flatten()
            .filter(|wait| **wait == Wait::Warp)
            .for_each(|w| *w = Wait::Lanes);
    }
    waits
}

fn kinds(waits: &[Option<Wait>]) -> Vec<Wait> {
    let mut kinds: Vec<_> = waits.iter().flatten().copied().collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// At least as much workgroup memory as the machine's part of the library declares.
pub fn scratch_bytes(f: &Function, layout: Layout) -> u32 {
    let needs = |kind: Wait| match kind {
        Wait::Lanes | Wait::Converge => 128 * layout.warps(),
        Wait::Named => 136 * layout.warps() + 320,
        _ => 0,
    };
    let details = kinds(&waits(f)).into_iter().map(needs).max().unwrap_or(0);
    details + 32 * layout.warps() + 272
}

/// A thread's state between rounds.
struct State {
    /// Where it goes on: 0 for the kernel's start, then the sync points in order.
    point: Value,
    wait: Value,
    detail: Value,
    /// What its last wait gave.
    result: Value,
    /// Whether it ran in this round.
    ran: Value,
    round: Value,
}

/// If `counted`, the rounds are held to the loop budget.
pub fn syncs_to_machine(f: &mut Function, request: &Request, layout: Layout, counted: bool) {
    let waits = waits(f);
    let order = loop_order(f);
    f.loose = true;
    f.span = request.module[request.kernel].span;
    let state = State {
        point: f.variable("point", Ty::U32),
        wait: f.variable("wait", Ty::U32),
        detail: f.variable("detail", Ty::U32),
        result: f.variable("result", Ty::U32),
        ran: f.variable("ran", Ty::Bool),
        round: f.variable("round_number", Ty::U32),
    };
    let [start, head, dispatch, meet] = [(); 4].map(|()| f.block());
    f[start] = std::mem::take(&mut f[Block::ENTRY]);
    f[head].bound = Some(1);
    let first_site = stuck_sites(f);

    let mut resumes = vec![Edge::from(start)];
    for block in order.into_iter().map(|block| if block == Block::ENTRY { start } else { block }) {
        cut(f, block, &waits, &state, meet, &mut resumes);
    }

    (f.cursor, f.span) = (Block::ENTRY, request.module[request.kernel].span);
    let thread = f.input(Input::Thread);
    let kinds = kinds(&waits);
    for name in setups(&kinds) {
        f.effect(name, &[thread]);
    }
    barrier(f, false);
    // Ranges take every thread's number to be below the block's size, so they must not see this.
    let exists = f.lt(thread, layout.threads);
    let exists = if layout.is_padded() { exists } else { f.bool(true) };
    let wait = f.select(exists, Wait::Nothing as u32, Wait::Gone as u32);
    let moves = smallvec![(state.wait, wait), (state.point, f.u32(0)), (state.round, f.u32(1))];
    f.jump(Edge { to: head, moves });

    f.cursor = head;
    let ready = f.eq(state.wait, Wait::Nothing as u32);
    let [runs, idles] = [(dispatch, true), (meet, false)]
        .map(|(to, ran)| Edge { to, moves: smallvec![(state.ran, f.bool(ran))] });
    f.branch(ready, runs, idles);
    f.cursor = dispatch;
    f.switch(state.point, resumes);
    f.cursor = meet;
    end_round(f, request, &kinds, &state, head, first_site, counted);
}

/// The blocks in an order in which each loop is whole, and a branch's arms precede their join.
/// Lanes that wait to converge go on in this order.
fn loop_order(f: &Function) -> Vec<Block> {
    let cfg = crate::analysis::Cfg::new(f);
    let loops = crate::analysis::Loops::new(f, &cfg);
    let mut order = cfg.order.clone();
    order.sort_by_cached_key(|&block| {
        let heads = loops.around(block).map(|id| cfg.position(loops.all[id.0].blocks[0]));
        let mut path: Vec<_> = heads.collect();
        path.reverse();
        path.push(cfg.position(block));
        path
    });
    order
}

/// Adds the two sites of a point: a deadlock there, and a budget that ran out there.
fn stuck_sites(f: &mut Function) -> u32 {
    let first = f.site(SiteKind::Plain(FaultKind::Deadlock));
    f.site(SiteKind::Plain(FaultKind::Runaway));
    first
}

/// Ends `block` at each of its sync points, and where it exits, with a jump to `meet`.
fn cut(
    f: &mut Function,
    block: Block,
    waits: &[Option<Wait>],
    state: &State,
    meet: Block,
    resumes: &mut Vec<Edge>,
) {
    let BlockData { insts, end, span, .. } = f[block].clone();
    f[block].insts.clear();
    f.cursor = block;
    for value in insts {
        let Some(wait) = waits[value.index()] else {
            f.blocks[f.cursor.index()].insts.push(value);
            continue;
        };
        f.span = f.span_of(value);
        stuck_sites(f);
        let point = f.u32(resumes.len() as u32);
        let mut moves = smallvec![(state.point, point), (state.wait, f.u32(wait as u32))];
        moves.extend(detail(f, value, wait, point).map(|detail| (state.detail, detail)));
        f.jump(Edge { to: meet, moves });
        f.cursor = f.block();
        (f[value].op, f[value].args) = (Op::Phi, Operands::NONE);
        resumes.push(Edge { to: f.cursor, moves: smallvec![(value, state.result)] });
    }
    f.span = span;
    match end {
        End::Exit => {
            let gone = f.u32(Wait::Gone as u32);
            f.jump(Edge { to: meet, moves: smallvec![(state.wait, gone)] });
        }
        end => f.end(end),
    }
}

fn detail(f: &mut Function, sync: Value, wait: Wait, point: Value) -> Option<Value> {
    let args = f[sync].args;
    Some(match wait {
        Wait::Nothing | Wait::Gone | Wait::Round | Wait::Block | Wait::Warp => return None,
        Wait::Vote => f.select(args[0], 1, 0),
        Wait::Lanes | Wait::Exclusive => args[0],
        Wait::Converge => point,
        Wait::Named => {
            let waits = f.bool(f[sync].op == Op::Sync(Sync::Named { wait: true }));
            f.call(Intrinsic::NamedDetail, &[args[0], args[1], args[2], waits])
        }
    })
}

fn setups(kinds: &[Wait]) -> Vec<Intrinsic> {
    let uses_lanes = kinds.iter().any(|kind| kind.functions().0.contains(&Intrinsic::PostLanes));
    let optional = [
        (uses_lanes, Intrinsic::StartLanes),
        (kinds.contains(&Wait::Named), Intrinsic::StartNamed),
    ];
    let wanted = optional.into_iter().filter_map(|(wanted, name)| wanted.then_some(name));
    [Intrinsic::StartMachine].into_iter().chain(wanted).collect()
}

fn end_round(
    f: &mut Function,
    request: &Request,
    kinds: &[Wait],
    state: &State,
    head: Block,
    first_site: u32,
    counted: bool,
) {
    let thread = f.input(Input::Thread);
    let waiter = f.pack(&[state.round, thread, state.wait, state.detail]);
    let mut posts: Vec<_> = kinds.iter().flat_map(|kind| kind.functions().0).copied().collect();
    posts.sort_unstable_by_key(|post| post.name());
    posts.dedup();
    for name in posts {
        let args =
            if name == Intrinsic::PostExclusive { &[waiter, state.ran][..] } else { &[waiter] };
        f.effect(name, args);
    }
    let is_storage = |store: &crate::ir::Store| matches!(store.home, crate::ir::Home::Binding(_));
    barrier(f, f.stores.iter().any(|store| store.written && is_storage(store)));
    if kinds.contains(&Wait::Named) {
        f.effect(Intrinsic::ScheduleNamed, &[waiter]);
        barrier(f, false);
    }
    let (mut over, mut result) = (f.u32(0), f.u32(0));
    for name in kinds.iter().filter_map(|kind| kind.functions().1) {
        let answer = f.effect(name, &[waiter]);
        let (low, high) = (f.low(answer), f.high(answer));
        (over, result) = (f.or(over, low), f.or(result, high));
    }
    let ready = f.ne(over, 0);
    f.effect(Intrinsic::NoteProgress, &[state.round, ready]);
    let copied = [Intrinsic::CopyProgress, Intrinsic::CopiedProgress];
    let latest = load_together(f, request.target, Intrinsic::LatestProgress, copied);
    let moving = f.eq(latest, state.round);
    let mut again = moving;
    if counted {
        let budget = f.uniform(Uniform::LoopBudget);
        let rounds = f.shr(budget, SYNC_TURN_COST.ilog2());
        // Sync points outside loops take a round each, and must not count.
        let rounds = f.add(rounds, f.sites.len() as u32 - first_site);
        let affordable = f.lt(state.round, rounds);
        again = f.and(moving, affordable);
    }
    let wait = f.select(ready, Wait::Nothing as u32, state.wait);
    let moves =
        smallvec![(state.wait, wait), (state.result, result), (state.round, f.add(state.round, 1))];
    let done = f.block();
    f.branch(again, Edge { to: head, moves }, done);

    f.cursor = done;
    let (gone, zero) = (f.eq(state.wait, Wait::Gone as u32), f.u32(0));
    let (site, kind) = (f.mul(state.point, 2), f.select(moving, first_site + 1, first_site));
    let site = f.add(site, kind);
    f.append(Op::Check, Ty::Unit, &[gone, site, zero, zero]);
}
