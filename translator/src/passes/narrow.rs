//! Simplifies by what ranges prove: decided comparisons, needless masks and clamps, and signed
//! operations on values that are never negative. Also marks loops that take few iterations.

use crate::Request;
use crate::analysis::{Cfg, Loops, Range, Ranges};
use crate::ir::{Binary, Block, End, Function, Op, Ty, Unary, Value};

/// Iterations that a loop, with those around it, may take without being counted.
const FEW_ITERATIONS: i128 = 1 << 12;

pub fn narrow(f: &mut Function, request: &Request) {
    let mut ranges = Ranges::new(f, request);
    mark_short_loops(f, &ranges);
    f.rewrite(|f, value| {
        ranges.update(f);
        simpler(f, &ranges, value).into()
    });
}

fn simpler(f: &mut Function, ranges: &Ranges, value: Value) -> Option<Value> {
    let (Op::Binary(op), &[a, b]) = (f[value].op, f[value].args.as_slice()) else {
        let source = f.unary_of(value, Unary::SignExtend)?;
        let is_positive = ranges.range(f, source).signed(Ty::U32).min >= 0;
        return is_positive.then(|| f.unary(Unary::ZeroExtend, source));
    };
    let (ty, result) = (f.ty(a), ranges.range(f, value));
    if op.compares() && result.min == result.max {
        return Some(f.bool(result.min != 0));
    }
    if matches!(op, Binary::ShrU | Binary::ShrS) && (result.min, result.max) == (0, 0) {
        return Some(f.constant(ty, 0));
    }
    let [ua, ub] = [a, b].map(|operand| ranges.range(f, operand).unsigned(ty));
    let positive = |range: Range| range.max <= i128::from(ty.ones() / 2);
    let constant = f.constant_of(b);
    let unsigned = match op {
        Binary::And if constant.is_some_and(|mask| ua.max < 1 << mask.trailing_ones()) => {
            return Some(a);
        }
        Binary::MinU if ua.max <= ub.min => return Some(a),
        Binary::RemU if ua.max < ub.min => return Some(a),
        // The halves of a funnel shift, which drivers recognise only so.
        Binary::Or
            if [a, b].iter().any(|&half| f[half].op == Op::Binary(Binary::ShrU))
                && [a, b].iter().any(|&half| f[half].op == Op::Binary(Binary::Shl)) =>
        {
            return None;
        }
        // Setting bits that are clear is adding them, which addresses can be taken apart at.
        Binary::Or if ty != Ty::Bool && ub.max < 1 << ranges.zeros(f, a) => Binary::Add,
        Binary::Or if ty != Ty::Bool && ua.max < 1 << ranges.zeros(f, b) => Binary::Add,
        Binary::ShrS if positive(ua) => Binary::ShrU,
        _ if !positive(ua) || !positive(ub) => return None,
        Binary::LtS => Binary::LtU,
        Binary::LeS => Binary::LeU,
        Binary::DivS => Binary::DivU,
        Binary::RemS => Binary::RemU,
        Binary::MinS => Binary::MinU,
        Binary::MaxS => Binary::MaxU,
        _ => return None,
    };
    Some(f.binary(unsigned, a, b))
}

/// A loop is short if each of its back edges raises one counter that stays in a small range.
fn mark_short_loops(f: &mut Function, ranges: &Ranges) {
    let cfg = Cfg::new(f);
    let loops = Loops::new(f, &cfg);
    // For each short loop, its iterations times those of the short loops around it.
    let mut totals = vec![1; loops.all.len()];
    for (index, each) in loops.all.iter().enumerate() {
        let [head] = each.entries[..] else { continue };
        let latches = cfg.predecessors(head).iter().filter(|&&from| cfg.dominates(head, from));
        let latches: Vec<_> = latches.copied().collect();
        let iterations =
            f[head].phis.iter().filter_map(|&phi| iterations(f, ranges, phi, &latches)).min();
        let outer = each.parent.map_or(1, |parent| totals[parent.0]);
        let total = iterations
            .map(|iterations| iterations.saturating_mul(outer))
            .filter(|&t| t <= FEW_ITERATIONS);
        totals[index] = total.unwrap_or(outer);
        f[head].bound = f[head].bound.or(total.and(iterations).map(|count| count as u32));
    }
}

fn iterations(f: &Function, ranges: &Ranges, phi: Value, latches: &[Block]) -> Option<i128> {
    let ends = latches.iter().map(|&latch| &f[latch].end);
    let steps = ends.flat_map(End::moves).filter(|&(to, _)| to == phi).map(|(_, next)| {
        let (_, step) = f.with_constant(next, Binary::Add).filter(|&(from, _)| from == phi)?;
        Some(i128::from(f.ty(phi).signed(step))).filter(|&step| step > 0)
    });
    let range = ranges.range(f, phi);
    let width = Some(range.max - range.min).filter(|&width| width < i32::MAX.into())?;
    Some(width / steps.min()?? + 1)
}
