//! Lifts warps' barriers out of branches that only some warps take, which WGSL would refuse.
//!
//! The whole workgroup then passes each barrier, and the stretches between them run under a flag.
//! That is right where a warp's lanes all go one way: they meet at the same instruction, and other
//! warps lose nothing but time by waiting too.

use ptxplay_source::Span;
use smallvec::smallvec;

use super::uniformity::{Among, divergence};
use super::{If, Stmt};
use crate::ir::{Binary, Function, Op, Ty, Unary, Value};
use crate::passes::is_warp_barrier;

pub fn lift_warp_barriers(f: &mut Function, body: &mut Vec<Stmt>) {
    let has_any = f.placed().any(|value| is_warp_barrier(f[value].op));
    if has_any && divergence(f, body, Among::Warp).1 {
        let (differs, _) = divergence(f, body, Among::Workgroup);
        visit(f, &differs, body);
    }
}

fn visit(f: &mut Function, differs: &[bool], body: &mut Vec<Stmt>) {
    for mut stmt in std::mem::take(body) {
        let is_liftable = stmt.holds_collective(f) && is_liftable(f, &stmt) && !stmt.escapes();
        match stmt {
            Stmt::If(branch) if is_liftable && differs[branch.condition.index()] => {
                lift(f, *branch, None, body);
            }
            _ => {
                stmt.bodies_mut().for_each(|inner| visit(f, differs, inner));
                body.push(stmt);
            }
        }
    }
}

/// Whether all its collectives are warps' barriers, outside its loops.
fn is_liftable(f: &Function, stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Inst(value) if is_warp_barrier(f[*value].op) => true,
        Stmt::If(_) => stmt.bodies().flatten().all(|inner| is_liftable(f, inner)),
        _ => !stmt.holds_collective(f),
    }
}

/// Appends the arms of `branch`, which only threads that have the flag `outer` would have come to.
fn lift(f: &mut Function, branch: If, outer: Option<Value>, out: &mut Vec<Stmt>) {
    let If { condition, negated, yes, no, span } = branch;
    f.span = span;
    // An arm may assign the condition, so both flags are set before either runs.
    let arms = [(yes, negated), (no, !negated)].into_iter().filter(|(arm, _)| !arm.is_empty());
    let arms: Vec<_> =
        arms.map(|(arm, negated)| (arm, flag(f, condition, negated, outer, out))).collect();
    for (arm, active) in arms {
        let mut stretch = Vec::new();
        for stmt in arm {
            if !stmt.holds_collective(f) {
                stretch.push(stmt);
                continue;
            }
            end_stretch(&mut stretch, active, span, out);
            match stmt {
                Stmt::If(inner) => lift(f, *inner, Some(active), out),
                barrier => out.push(barrier),
            }
        }
        end_stretch(&mut stretch, active, span, out);
    }
}

fn flag(
    f: &mut Function,
    mut condition: Value,
    negated: bool,
    outer: Option<Value>,
    out: &mut Vec<Stmt>,
) -> Value {
    if negated {
        condition = f.create(Op::Unary(Unary::Not), Ty::Bool, &[condition]);
        out.push(Stmt::Inst(condition));
    }
    if let Some(outer) = outer {
        condition = f.create(Op::Binary(Binary::And), Ty::Bool, &[outer, condition]);
        out.push(Stmt::Inst(condition));
    }
    let active = f.variable("warp_is_active", Ty::Bool);
    out.push(Stmt::Moves(smallvec![(active, condition)], f.span));
    active
}

fn end_stretch(stretch: &mut Vec<Stmt>, active: Value, span: Span, out: &mut Vec<Stmt>) {
    if !stretch.is_empty() {
        out.push(Stmt::when(active, std::mem::take(stretch), span));
    }
}
