//! When the device's own operation gives IEEE 754's result, though it flushes.

use super::bounds::{Bounds, NORMAL, exponent_of};
use crate::ir::{Float, Function, Ieee, Intrinsic, Op, Unary, Value};

/// A constant term of this exponent or more hides any subnormal that is added to it.
const LARGE: i32 = -40;
/// A subnormal times a factor below this is still hidden by such a term.
const MODEST: i32 = 20;
/// How many operations are searched for the size of a factor.
const SEARCH: u32 = 48;

/// What one operation needs of its operands.
#[derive(Clone, Copy)]
pub enum Rule {
    Always,
    /// None is subnormal.
    Normal,
    Sum {
        fusable: bool,
    },
    Product,
    Fma {
        /// If not, each factor is cut in two, and neither part may be subnormal.
        fused: bool,
        /// If the addend is a large constant: whether each factor, were it tiny, would vanish.
        vanishes: Option<[bool; 2]>,
    },
    Never,
}

impl Rule {
    pub fn of(f: &Function, value: Value, fused: bool) -> Self {
        let Op::Ieee(op) = f[value].op else { return Self::Always };
        let args = &f[value].args;
        let has_constant =
            |least: i32| args.iter().any(|&arg| exponent_of(f, arg).is_some_and(|it| it >= least));
        match op {
            Ieee::Float(Float::Add { .. } | Float::Sub { .. }) if has_constant(LARGE) => {
                Self::Always
            }
            Ieee::Float(Float::Add { fusable } | Float::Sub { fusable }) => Self::Sum { fusable },
            Ieee::Float(Float::Mul { .. }) => Self::Product,
            Ieee::Float(Float::Fma) => {
                let vanishes = |at: usize| {
                    let mut search = SEARCH;
                    greatest(f, args[1 - at], args[at], &mut search).is_some_and(|it| it <= MODEST)
                };
                let is_large = exponent_of(f, args[2]).is_some_and(|exponent| exponent >= LARGE);
                Self::Fma { fused, vanishes: is_large.then(|| [0, 1].map(vanishes)) }
            }
            Ieee::Float(Float::Div) => Self::Never,
            Ieee::Float(Float::Eq | Float::Lt | Float::Le) if has_constant(NORMAL) => Self::Always,
            Ieee::Float(Float::Eq | Float::Lt | Float::Le | Float::Neg)
            | Ieee::Abs
            | Ieee::Min
            | Ieee::Max
            | Ieee::Floor
            | Ieee::Ceil
            | Ieee::Log2
            | Ieee::InverseSqrt => Self::Normal,
        }
    }

    pub fn holds(self, operands: [Bounds; 3]) -> bool {
        let [a, b, c] = operands;
        let are_normal = operands.iter().all(|operand| operand.least >= NORMAL);
        match self {
            Self::Always => true,
            Self::Normal => are_normal,
            Self::Sum { fusable } => {
                are_normal && a.grain_in_sum(fusable).min(b.grain_in_sum(fusable)) >= NORMAL
            }
            Self::Product => are_normal && a.least + b.least >= NORMAL,
            Self::Fma { fused, vanishes } => {
                let is_whole = [a, b].map(|it| if fused { it.least } else { it.grain } >= NORMAL);
                match vanishes {
                    Some(vanishes) => (0..2).all(|at| is_whole[at] || vanishes[at]),
                    None => is_whole == [true; 2] && (a.grain + b.grain).min(c.grain) >= NORMAL,
                }
            }
            Self::Never => false,
        }
    }
}

/// An exponent that `value` stays below while `tiny` is below 2^-103. So a polynomial in a tiny
/// number is about its constant term.
fn greatest(f: &Function, value: Value, tiny: Value, search: &mut u32) -> Option<i32> {
    *search = search.checked_sub(1)?;
    let bits = |float: Value| f.unary_of(float, Unary::ToFloat).unwrap_or(float);
    if bits(value) == bits(tiny) {
        return Some(-103);
    }
    let mut of = |at: usize| greatest(f, f[value].args[at], tiny, search);
    match f[value].op {
        Op::Const(0) => Some(NORMAL),
        Op::Const(_) => exponent_of(f, value).filter(|&it| it < 128).map(|it| it + 1),
        Op::Ieee(Ieee::Float(Float::Neg) | Ieee::Abs) => of(0),
        Op::Ieee(Ieee::Float(Float::Add { .. } | Float::Sub { .. })) => {
            Some(of(0)?.max(of(1)?) + 1)
        }
        Op::Ieee(Ieee::Float(Float::Mul { .. })) => Some(of(0)? + of(1)?),
        Op::Ieee(Ieee::Float(Float::Fma)) => Some((of(0)? + of(1)?).max(of(2)?) + 1),
        Op::Call(Intrinsic::ClampToUnit) => Some(1),
        _ => None,
    }
    // An overflow on the way would leave an infinity.
    .filter(|&exponent| exponent < 128)
}
