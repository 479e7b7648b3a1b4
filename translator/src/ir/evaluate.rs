//! What the integer operations compute.

use super::{Binary, Ty, Unary};

/// The result may have bits beyond its type's width.
pub fn unary(op: Unary, a: u64) -> u64 {
    match op {
        Unary::Not => !a,
        Unary::LeadingZeros => (a as u32).leading_zeros().into(),
        Unary::CountOnes => a.count_ones().into(),
        Unary::ReverseBits => (a as u32).reverse_bits().into(),
        Unary::SignExtend => i64::from(a as i32) as u64,
        Unary::ZeroExtend | Unary::ToFloat | Unary::ToBits => a,
    }
}

/// `ty` is the type of `a`. The result may have bits beyond its type's width.
pub fn binary(op: Binary, ty: Ty, a: u64, b: u64) -> u64 {
    let (sa, sb) = (ty.signed(a), ty.signed(b));
    let count = b as u32 % ty.bits();
    match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Sub => a.wrapping_sub(b),
        Binary::Mul => a.wrapping_mul(b),
        Binary::MulHiU => ((u128::from(a) * u128::from(b)) >> ty.bits()) as u64,
        Binary::MulHiS => ((i128::from(sa) * i128::from(sb)) >> ty.bits()) as u64,
        Binary::DivU => a.checked_div(b).unwrap_or(a),
        Binary::DivS => sa.checked_div(sb).unwrap_or(sa) as u64,
        Binary::RemU => a.checked_rem(b).unwrap_or(0),
        Binary::RemS => sa.checked_rem(sb).unwrap_or(0) as u64,
        Binary::MinU => a.min(b),
        Binary::MinS => sa.min(sb) as u64,
        Binary::MaxU => a.max(b),
        Binary::MaxS => sa.max(sb) as u64,
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::Shl => a << count,
        Binary::ShrU => a >> count,
        Binary::ShrS => (sa >> count) as u64,
        Binary::Eq => (a == b).into(),
        Binary::Ne => (a != b).into(),
        Binary::LtU => (a < b).into(),
        Binary::LeU => (a <= b).into(),
        Binary::LtS => (sa < sb).into(),
        Binary::LeS => (sa <= sb).into(),
    }
}
