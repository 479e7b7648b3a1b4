//! Estimates the most that a thread can do, so that a host can end a dispatch before a watchdog does.

use super::{SYNC_TURN_COST, Stmt};
use crate::Work;
use crate::ir::{AtomicOp, Function, Op};

/// `has_rounds` if the whole body is a state machine.
pub fn estimate_work(f: &Function, body: &[Stmt], has_rounds: bool) -> Work {
    let mut work = Work { fixed: 0, per_turn: 0, counts_turns: !has_rounds };
    work.fixed = once(f, body, &mut work);
    if has_rounds {
        work.per_turn = work.per_turn.max(work.fixed.div_ceil(SYNC_TURN_COST.into()));
    }
    work
}

/// The work of `body`, with one turn of each loop that the budget pays for. Notes those in `work`.
fn once(f: &Function, body: &[Stmt], work: &mut Work) -> u64 {
    body.iter().fold(0, |sum: u64, stmt| {
        let inner =
            stmt.bodies().fold(1, |sum: u64, inner| sum.saturating_add(once(f, inner, work)));
        sum.saturating_add(match *stmt {
            Stmt::Inst(value) => {
                work.counts_turns &= !matches!(f[value].op, Op::Update(_, AtomicOp::Malloc));
                weight(f[value].op)
            }
            Stmt::Loop(_, head) if let Some(count) = f[head].bound => {
                inner.saturating_mul(count.into())
            }
            Stmt::Loop(..) => {
                let charged = if stmt.holds_collective(f) { SYNC_TURN_COST } else { 1 };
                work.per_turn = work.per_turn.max(inner.div_ceil(charged.into()));
                work.counts_turns &= charged == 1;
                inner
            }
            Stmt::Moves(..) | Stmt::If(_) | Stmt::Break | Stmt::Continue | Stmt::Turns(_) => inner,
        })
    })
}

fn weight(op: Op) -> u64 {
    match op {
        Op::Call(_) | Op::Update(..) | Op::Collective(_) => 32,
        Op::Read(_) | Op::Write(_) | Op::Builtin(_) | Op::Effect(_) => 8,
        _ => 1,
    }
}
