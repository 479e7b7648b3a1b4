//! Where a driver cannot be trusted with NaN, a float comparison comes with a test of each operand.
//! Against a positive constant, one comparison of bits can often do the work of all three.

use crate::ir::{Binary, Builtin, Float, Function, Intrinsic, Op, Unary, Value};

const INFINITY: u32 = f32::INFINITY.to_bits();
/// How deep a sign is looked for.
const DEPTH: u32 = 6;

pub fn compare_bits(f: &mut Function) {
    if f.placed().any(|value| f[value].op == Op::Call(Intrinsic::IsNan)) {
        f.rewrite(|f, value| by_bits(f, value).into());
    }
}

fn by_bits(f: &mut Function, value: Value) -> Option<Value> {
    let (rest, b) = without_nan_test(f, value)?;
    let (comparison, a) = without_nan_test(f, rest)?;
    let is_strict = match f[comparison].op {
        Op::Float(Float::Lt) => 1,
        Op::Float(Float::Le) => 0,
        _ => return None,
    };
    (f[comparison].args[..] == [a, b]).then_some(())?;
    // Whether a subnormal is flushed makes no difference beside a normal number.
    let bound = |side: Value| {
        let bits = f.constant_of(side)? as u32;
        (f32::MIN_POSITIVE.to_bits()..=INFINITY).contains(&bits).then_some(bits)
    };
    match (bound(a), bound(b)) {
        (None, Some(top)) if is_positive_or_nan(f, a, DEPTH) => {
            let bits = f.unary(Unary::ToBits, a);
            Some(f.lt(bits, top + 1 - is_strict))
        }
        (Some(bottom), None) => {
            let (bits, least) = (f.unary(Unary::ToBits, b), bottom + is_strict);
            let above = f.sub(bits, least);
            Some(f.lt(above, INFINITY + 1 - least))
        }
        _ => None,
    }
}

/// The `truth` and `x` of `truth & !is_nan(x)`.
fn without_nan_test(f: &Function, value: Value) -> Option<(Value, Value)> {
    let (truth, is_number) = f.binary_of(value, Binary::And)?;
    let test = &f[f.unary_of(is_number, Unary::Not)?];
    (test.op == Op::Call(Intrinsic::IsNan)).then(|| (truth, test.args[0]))
}

/// Whether it is neither negative nor -0, as a sum of squares or a magnitude is.
fn is_positive_or_nan(f: &Function, value: Value, depth: u32) -> bool {
    let args = &f[value].args;
    let of = |at: usize| depth > 0 && is_positive_or_nan(f, args[at], depth - 1);
    let product = || args[0] == args[1] || (of(0) && of(1));
    match f[value].op {
        Op::Const(bits) => bits < 1 << 31,
        Op::Builtin(Builtin::Abs) => true,
        Op::Float(Float::Mul { .. }) => product(),
        Op::Float(Float::Fma) => product() && of(2),
        Op::Float(Float::Add { .. }) => of(0) && of(1),
        _ => false,
    }
}
