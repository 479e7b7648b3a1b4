//! Steers round what drivers' compilers get wrong, or leave undefined.

use crate::analysis::Ranges;
use crate::ir::{Binary, Edit, Function, Intrinsic, Op, Ty, Value};
use crate::{Request, Uniform};

pub fn avoid_quirks(f: &mut Function, request: &Request) {
    let ranges = Ranges::new(f, request);
    f.rewrite(|f, value| {
        match f[value].op {
            Op::Binary(op) if op.shifts() => {
                mask_count(f, &ranges, value);
                if op != Binary::Shl {
                    hide_negation(f, value);
                }
            }
            Op::Call(Intrinsic::DeviceMin | Intrinsic::DeviceMax) => hide_constants(f, value),
            _ => {}
        }
        Edit::Keep
    });
}

/// WGSL takes a count modulo 32, but naga hands it to SPIR-V as it is, where too large a one is
/// undefined.
fn mask_count(f: &mut Function, ranges: &Ranges, shift: Value) {
    let count = f[shift].args[1];
    if ranges.range(f, count).unsigned(Ty::U32).max >= 32 {
        f[shift].args[1] = f.and(count, 31);
    }
}

/// NVIDIA's Vulkan compiler (580) gets `(-x >> 30) + y` wrong among other shifts and sums. The
/// negation is made one that it cannot see.
fn hide_negation(f: &mut Function, shift: Value) {
    let shifted = f[shift].args[0];
    let negated = match f.binary_of(shifted, Binary::Sub) {
        Some((zero, x)) => (f.constant_of(zero) == Some(0)).then_some(x),
        None => f.with_constant(shifted, Binary::Mul).filter(|&(_, c)| c as i32 == -1).map(|m| m.0),
    };
    if let Some(x) = negated {
        let zero = f.uniform(Uniform::Zero);
        f[shift].args[0] = f.sub(zero, x);
    }
}

/// A driver would make `max(min(x, 1), 0)` into a clamp, which treats NaN otherwise.
fn hide_constants(f: &mut Function, extreme: Value) {
    for at in 0..2 {
        let operand = f[extreme].args[at];
        if f.constant_of(operand).is_some() {
            f[extreme].args[at] = f.call(Intrinsic::Keep, &[operand]);
        }
    }
}
