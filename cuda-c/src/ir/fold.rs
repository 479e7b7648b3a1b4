//! Arithmetic on constants, giving what the device would.

use std::cmp::Ordering;

use super::{Binary, Compare, Op, Operand, Ty};

/// The result of an instruction, if its operands decide it.
pub fn instruction(op: &Op, ty: Ty, args: &[Operand]) -> Option<Operand> {
    use Operand::{Address, Const};
    let half = 8 * ty.size();
    Some(Const(match (op, args) {
        (Op::Copy, &[value]) => return Some(value),
        (Op::Select, &[yes, no, Const(test)]) => return Some(if test != 0 { yes } else { no }),
        (Op::Offset, &[Address(symbol, at), Const(by)]) => {
            return Some(Address(symbol, at.wrapping_add(by as i64)));
        }
        (Op::Offset, &[Const(a), Const(b)]) => a.wrapping_add(b),
        (Op::Bitcast, &[Const(a)]) => a,
        (Op::Neg, &[Const(a)]) => negate(ty, a),
        (Op::Not, &[Const(a)]) => ty.wrap(!a),
        (&Op::Binary(op), &[Const(a), Const(b)]) => binary(op, ty, a, b)?,
        (Op::Binary(Binary::Sub), &[Address(s, a), Address(t, b)]) if s == t => {
            a.wrapping_sub(b) as u64
        }
        (&Op::Compare(op), &[Const(a), Const(b)]) => compare(op, ty, a, b).into(),
        (&Op::Compare(op), &[Address(s, a), Address(t, b)]) if s == t => {
            compare(op, Ty::S64, a as u64, b as u64).into()
        }
        (&Op::Compare(op @ (Compare::Eq | Compare::Ne)), &[Address(..), Const(0)]) => {
            (op == Compare::Ne).into()
        }
        (&Op::Convert(from), &[Const(a)]) => convert(ty, from, a)?,
        (Op::MulWide, &[Const(a), Const(b)]) => (ty.value(a) * ty.value(b)) as u64,
        (Op::Pack, &[Const(low), Const(high)]) => low | high << (half / 2),
        (Op::Low, &[Const(a)]) => ty.wrap(a),
        (Op::High, &[Const(a)]) => a >> half,
        _ => return None,
    }))
}

pub fn real(ty: Ty, bits: u64) -> f64 {
    if ty == Ty::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
}

/// A NaN gets the device's bits, so that the output is the same on every host.
fn round(ty: Ty, value: f64) -> u64 {
    match (ty, value.is_nan()) {
        (Ty::F32, true) => 0x7fff_ffff,
        (Ty::F32, false) => (value as f32).to_bits().into(),
        (_, true) => 0xfff8 << 48,
        (_, false) => value.to_bits(),
    }
}

/// A NaN keeps its sign and the top of its payload, and becomes quiet.
fn convert_nan(to: Ty, from: Ty, bits: u64) -> u64 {
    let wide = if from == Ty::F32 { (bits >> 31) << 63 | (bits & 0x7f_ffff) << 29 } else { bits };
    match to {
        Ty::F32 => (wide >> 63) << 31 | 0x7fc0_0000 | (wide >> 29) & 0x7f_ffff,
        _ => wide | 0x7ff8 << 48,
    }
}

pub fn negate(ty: Ty, bits: u64) -> u64 {
    if ty.is_float() { bits ^ 1 << (8 * ty.size() - 1) } else { ty.wrap(bits.wrapping_neg()) }
}

/// None for an integer division by zero.
pub fn binary(op: Binary, ty: Ty, a: u64, b: u64) -> Option<u64> {
    if ty.is_float() {
        // Only in doubles does the device pass a NaN on.
        if let Some(nan) = [b, a].into_iter().find(|&bits| ty == Ty::F64 && real(ty, bits).is_nan())
        {
            return Some(convert_nan(ty, ty, nan));
        }
        // A double has enough bits that rounding twice cannot change a float's result.
        let (a, b) = (real(ty, a), real(ty, b));
        let value = match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => a * b,
            Binary::Div => a / b,
            _ => return None,
        };
        return Some(round(ty, value));
    }
    let (x, y) = (ty.value(a), ty.value(b));
    let value = match op {
        Binary::Add => x + y,
        Binary::Sub => x - y,
        Binary::Mul => x.wrapping_mul(y),
        Binary::Div => x.checked_div(y)?,
        Binary::Rem => x.checked_rem(y)?,
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::Shl => x << b.min(64),
        Binary::Shr => x >> b.min(64),
    };
    Some(ty.wrap(value as u64))
}

pub fn compare(op: Compare, ty: Ty, a: u64, b: u64) -> bool {
    let order = match ty.is_float() {
        true => real(ty, a).partial_cmp(&real(ty, b)),
        false => Some(ty.value(a).cmp(&ty.value(b))),
    };
    match op {
        Compare::Eq => order.is_some_and(Ordering::is_eq),
        Compare::Ne => !order.is_some_and(Ordering::is_eq),
        Compare::Lt => order.is_some_and(Ordering::is_lt),
        Compare::Le => order.is_some_and(Ordering::is_le),
        Compare::Gt => order.is_some_and(Ordering::is_gt),
        Compare::Ge => order.is_some_and(Ordering::is_ge),
    }
}

/// C's conversion. None for a NaN made an integer, which is left to the device.
pub fn convert(to: Ty, from: Ty, bits: u64) -> Option<u64> {
    if to == Ty::Pred {
        return Some(compare(Compare::Ne, from, bits, 0).into());
    }
    Some(match (to.is_float(), from.is_float()) {
        (false, false) => to.wrap(from.value(bits) as u64),
        (true, false) if to == Ty::F32 => (from.value(bits) as f32).to_bits().into(),
        (true, false) => (from.value(bits) as f64).to_bits(),
        (true, true) if real(from, bits).is_nan() => convert_nan(to, from, bits),
        (true, true) => round(to, real(from, bits)),
        (false, true) => {
            let value = Some(real(from, bits)).filter(|value| !value.is_nan())?;
            to.wrap(match to.passed() {
                Ty::S32 => value as i32 as u64,
                Ty::U32 => (value as u32).into(),
                Ty::S64 => value as i64 as u64,
                _ => value as u64,
            })
        }
    })
}
