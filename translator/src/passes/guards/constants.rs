//! What constant operands let the translator simplify, and what they must not let a driver.

use rustc_hash::FxHashSet;

use super::keep;
use super::origins::{Kind, passed_on};
use crate::ir::{Edit, Float, Function, Intrinsic, Op, Ty, Value};

/// The number that a constant stands for. Other integers are taken as f32 bits.
fn number(f: &Function, value: Value) -> Option<f64> {
    let bits = f.constant_of(value)?;
    Some(if f.ty(value) == Ty::U64 {
        f64::from_bits(bits)
    } else {
        f32::from_bits(bits as u32).into()
    })
}

/// Drops the parts of library functions that their constant operands rule out.
pub fn specialise(f: &mut Function) {
    f.rewrite(|f, value| {
        let args = f[value].args;
        let constant = |at: usize| number(f, args[at]);
        match f[value].op {
            Op::Call(Intrinsic::ApproxDivisor)
                if constant(0).is_some_and(|x| x.abs() <= 2f64.powi(126)) =>
            {
                return Edit::Replace(args[0]);
            }
            // What the device has computed is no subnormal that it would then flush.
            Op::Call(Intrinsic::FmaDirected)
                if f[args[0]].op == Op::Call(Intrinsic::ClampToUnit)
                    && matches!(f[f[args[0]].args[0]].op, Op::Float(_)) =>
            {
                let scale = |x: f64| (x as f32).to_bits() >> 23;
                if let (Some(b), Some(c)) = (constant(1), constant(2))
                    && b.abs() >= 1.0
                    && (c as f32).is_normal()
                    && scale(c) == scale(b + c)
                {
                    f[value].op = Op::Call(Intrinsic::FmaNearAddend);
                }
            }
            _ => {}
        }
        Edit::Keep
    });
}

/// Hides the constants whose identities hold for real numbers only, wherever they come from.
pub fn hide(f: &mut Function) {
    let carriers = carriers(f);
    // The emitter hides the f32 constants that are not finite.
    let is_treacherous = |f: &Function, value: Value| {
        number(f, value).is_some_and(|x| x == 0.0 || (!x.is_finite() && f.ty(value) == Ty::U64))
    };
    f.rewrite(|f, value| {
        let passed = if carriers.contains(&value) { passed_on(f, value) } else { 0..0 };
        for at in 0..f[value].args.len() {
            let operand = f[value].args[at];
            let is_used = passed.contains(&at) || computes(f, value);
            if (is_used && is_treacherous(f, operand)) || changes_operation(f, value, at) {
                f[value].args[at] = keep(f, operand);
            }
        }
        Edit::Keep
    });
    f.convert_moves(
        |phi| carriers.contains(&phi).then(|| [phi].into_iter().collect()),
        |f, source| {
            [if is_treacherous(f, source) { keep(f, source) } else { source }].into_iter().collect()
        },
    );
}

fn computes(f: &Function, value: Value) -> bool {
    Kind::of(f, value).is_some_and(|kind| kind != Kind::Comparison)
        || matches!(f[value].op, Op::Call(Intrinsic::HalfFma))
}

/// Whether a constant operand would turn an `fma` into a sum, or a quotient into an inexact product.
fn changes_operation(f: &Function, user: Value, at: usize) -> bool {
    let Some(x) = number(f, f[user].args[at]) else { return false };
    match f[user].op {
        Op::Float(Float::Fma) | Op::Call(Intrinsic::DoubleFma | Intrinsic::IeeeFma) => {
            at < 2 && x.abs() == 1.0
        }
        Op::Float(Float::Div) | Op::Call(Intrinsic::DoubleDiv) => at == 1 && x.to_bits() << 12 != 0,
        _ => false,
    }
}

/// The phis, selects and casts through which values reach float arithmetic.
fn carriers(f: &Function) -> FxHashSet<Value> {
    let sources = f.phi_sources();
    let users = f.placed().filter(|&value| computes(f, value));
    let mut pending: Vec<_> = users.flat_map(|value| f[value].args.iter().copied()).collect();
    let mut carriers = FxHashSet::default();
    while let Some(value) = pending.pop() {
        // These choose by bits, which a driver does not take apart.
        if !matches!(f[value].op, Op::Call(_)) && carriers.insert(value) {
            pending.extend(&f[value].args[passed_on(f, value)]);
            pending.extend(sources.of(value));
        }
    }
    carriers
}
