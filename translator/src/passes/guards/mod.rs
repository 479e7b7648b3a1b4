//! Keeps a driver from changing float results.
//!
//! Drivers treat float arithmetic as real arithmetic: they regroup sums and products, cancel terms,
//! drop zeros and fuse at will. They can only do that to what they can see, so an operand that
//! would let them is passed through `keep`, at the cost of one integer operation. Operations on
//! values from memory, chains of `fma`, and products and sums that PTX lets fuse are left alone.

mod constants;
mod fixable;
mod origins;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Request;
use crate::ir::{Builtin, Edit, Float, Function, Intrinsic, Op, Ty, Unary, Value};
pub use fixable::fixable_arguments;
use origins::{Kind, Origins};

pub fn guards(f: &mut Function, request: &Request) {
    constants::specialise(f);
    let origins = origins::find(f);
    let mut exposed = FxHashMap::<Value, SmallVec<[usize; 3]>>::default();
    for value in f.placed() {
        let Some(kind) = Kind::of(f, value) else { continue };
        for at in 0..f[value].args.len() {
            let origin = origins[f[value].args[at].index()];
            if regroups(f, value, kind, at, origin) || cancels(f, value, kind, at) {
                exposed.entry(value).or_default().push(at);
            }
        }
    }
    constants::hide(f);

    let mut kept = FxHashMap::default();
    let mut products = Vec::new();
    f.rewrite(|f, value| {
        for &at in exposed.get(&value).into_iter().flatten() {
            let operand = f[value].args[at];
            let source = bare(f, operand);
            // Beside a sum the `fma` could itself be regrouped.
            if request.target.floats.fused_fma
                && matches!(f[source].op, Op::Float(Float::Mul { .. }))
                && !matches!(Kind::of(f, value), Some(Kind::Sum { .. } | Kind::Comparison))
            {
                products.push(source);
            } else {
                f[value].args[at] =
                    *kept.entry((f.cursor, operand)).or_insert_with(|| keep(f, operand));
            }
        }
        Edit::Keep
    });
    products.into_iter().for_each(|product| f[product].op = Op::Call(Intrinsic::MulRn));
}

fn keep(f: &mut Function, value: Value) -> Value {
    match f.ty(value) {
        Ty::F32 => f.call(Intrinsic::Keep, &[value]),
        Ty::U64 => f.call(Intrinsic::KeepDouble, &[value]),
        _ => {
            let zero = f.call(Intrinsic::OpaqueZero, &[]);
            f.add(value, zero)
        }
    }
}

/// `value` without the casts and changes of sign that a driver sees through.
fn bare(f: &Function, mut value: Value) -> Value {
    while let Op::Float(Float::Neg)
    | Op::Builtin(Builtin::Abs)
    | Op::Unary(Unary::ToFloat | Unary::ToBits) = f[value].op
    {
        value = f[value].args[0];
    }
    value
}

fn is_constant(f: &Function, value: Value) -> bool {
    f.constant_of(bare(f, value)).is_some()
}

/// Whether a driver could merge `user` with the operation that made its operand number `at`.
fn regroups(f: &Function, user: Value, kind: Kind, at: usize, origin: Origins) -> bool {
    let args = &f[user].args;
    let beside_constant = at < 2 && args.get(1 - at).is_some_and(|&other| is_constant(f, other));
    let constants = if beside_constant { Origins::WITH_CONSTANT } else { Origins::NONE };
    let doubles = matches!(f[user].op, Op::Float(Float::Add { .. })) && args[0] == args[1];
    origin.meets(match kind {
        Kind::Sum { .. } if doubles => Origins::SUM | Origins::PRODUCT | Origins::FUNCTION,
        Kind::Sum { fusable: true } => {
            Origins::SUM | Origins::FMA | Origins::FUNCTION | Origins::ROUNDED_PRODUCT
        }
        Kind::Sum { fusable: false } => {
            Origins::SUM | Origins::FMA | Origins::FUNCTION | Origins::PRODUCT
        }
        Kind::Product { .. } => Origins::PRODUCT | Origins::FUNCTION | constants,
        Kind::Fma if at < 2 => Origins::FUNCTION | constants,
        Kind::Fma => Origins::SUM | Origins::PRODUCT | Origins::FUNCTION,
        Kind::Function => Origins::PRODUCT | Origins::FUNCTION,
        Kind::Comparison if beside_constant => Origins::SUM | Origins::PRODUCT | constants,
        Kind::Comparison => Origins::SUM,
    })
}

/// Whether operand number `at` of `user` shares a term with an earlier one, which a driver could
/// cancel or factor out.
fn cancels(f: &Function, user: Value, kind: Kind, at: usize) -> bool {
    let args = &f[user].args;
    let applies = match kind {
        Kind::Product { .. } => false,
        Kind::Fma => at == 2,
        // Doubling is exact, however it is done.
        Kind::Sum { .. } if matches!(f[user].op, Op::Float(Float::Add { .. })) => {
            args[0] != args[1]
        }
        Kind::Sum { .. } | Kind::Function | Kind::Comparison => true,
    };
    let (mut earlier, mut own) = (Vec::new(), Vec::new());
    if applies {
        args[..at].iter().for_each(|&arg| terms(f, arg, 2, &mut earlier));
        terms(f, args[at], 2, &mut own);
    }
    let same_read = |a: Value, b: Value| {
        matches!(f[a].op, Op::Read(_)) && f[a].op == f[b].op && f[a].args == f[b].args
    };
    own.iter().any(|&a| earlier.iter().any(|&b| a == b || same_read(a, b)))
}

/// Collects `value` and what it is made of, `depth` operations deep.
fn terms(f: &Function, value: Value, depth: u32, found: &mut Vec<Value>) {
    let value = bare(f, value);
    found.push(value);
    let args = f[value].args.as_slice();
    match Kind::of(f, value) {
        _ if depth == 0 => {}
        Some(Kind::Sum { .. } | Kind::Product { .. }) => {
            args.iter().for_each(|&arg| terms(f, arg, depth - 1, found))
        }
        // Two constant multiples of one value, as in a range reduction, could become one.
        Some(Kind::Fma) if args[..2].iter().any(|&arg| is_constant(f, arg)) => {
            found.extend(
                args[..2].iter().filter(|&&arg| !is_constant(f, arg)).map(|&arg| bare(f, arg)),
            );
        }
        _ => {}
    }
}
