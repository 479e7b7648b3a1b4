//! Binary floating-point formats, and arithmetic in every rounding mode.
//!
//! Formats up to f32 are computed in the host's f64. A product of two such numbers is exact there,
//! a sum is rounded to odd, and a quotient or root cannot land on a boundary of the narrow format
//! unless it is exact. So the one rounding that follows gives the correctly rounded result.

use ptxplay_ptx::{Rounding, Type};
use rustc_apfloat::{Float, Round, ieee::Double};

use crate::lanes::low_bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    /// The bits of the largest finite number.
    largest: u64,
}

impl Format {
    pub const F16: Self = Self::new(5, 10);
    pub const BF16: Self = Self::new(8, 7);
    pub const TF32: Self = Self::new(8, 10);
    pub const F32: Self = Self::new(8, 23);
    pub const F64: Self = Self::new(11, 52);
    pub const E5M2: Self = Self::new(5, 2);
    /// It has no infinity, and one NaN of each sign.
    pub const E4M3: Self = Self { largest: 0x7e, ..Self::new(4, 3) };

    pub const fn new(exponent_bits: u32, fraction_bits: u32) -> Self {
        let infinity = ((1 << exponent_bits) - 1) << fraction_bits;
        Self { exponent_bits, fraction_bits, largest: infinity - 1 }
    }

    /// The format of a float type's elements, as a register holds them.
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::F16 | Type::F16x2 => Self::F16,
            Type::Bf16 | Type::Bf16x2 => Self::BF16,
            Type::E4m3x2 => Self::E4M3,
            Type::E5m2x2 => Self::E5M2,
            Type::F64 => Self::F64,
            _ => Self::F32,
        }
    }

    pub fn bits(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The NaN that NVIDIA hardware makes.
    pub fn nan(self) -> u64 {
        if self == Self::F64 { 0xfff8 << 48 } else { self.sign() - 1 }
    }

    pub fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction_bits
    }

    fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    /// The exponent of the smallest normal number.
    pub fn least_exponent(self) -> i32 {
        1 - self.bias()
    }

    pub fn is_subnormal(self, bits: u64) -> bool {
        (1..1 << self.fraction_bits).contains(&(bits & (self.sign() - 1)))
    }

    /// `bits`, or a zero of its sign if it is subnormal.
    pub fn flush(self, bits: u64) -> u64 {
        if self.is_subnormal(bits) { bits & self.sign() } else { bits }
    }

    /// `bits`, or the largest number of its sign if it is infinite. Not for NaN.
    pub fn finite(self, bits: u64) -> u64 {
        bits & self.sign() | (bits & (self.sign() - 1)).min(self.largest)
    }

    /// The bits in format `to` of this format's NaN, made quiet, with its sign and payload.
    pub fn carry_nan(self, bits: u64, to: Self) -> u64 {
        let payload = bits << (64 - self.fraction_bits) >> (64 - to.fraction_bits);
        let sign = if bits & self.sign() == 0 { 0 } else { to.sign() };
        sign | (to.largest + 1) | 1 << (to.fraction_bits - 1) | payload
    }

    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        if self == Self::F32 {
            return f64::from(f32::from_bits(bits as u32));
        } else if self == Self::F64 {
            return f64::from_bits(bits);
        }
        let magnitude = bits & (self.sign() - 1);
        let value = if magnitude <= self.largest {
            let field = (magnitude >> self.fraction_bits).max(1);
            let significand = magnitude - ((field - 1) << self.fraction_bits);
            let exponent = field as i32 - self.bias() - self.fraction_bits as i32;
            f64::from(significand as u32) * power_of_two(exponent)
        } else if magnitude & low_bits(self.fraction_bits) == 0 {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits & self.sign() == 0 { value } else { -value }
    }

    #[inline]
    pub fn encode(self, value: f64, rounding: Rounding) -> u64 {
        let negative = value.is_sign_negative();
        let (field, fraction) = (value.to_bits() >> 52 & 0x7ff, value.to_bits() & low_bits(52));
        match field {
            0x7ff if fraction != 0 => self.nan(),
            0x7ff => (u64::from(negative) * self.sign()) | (self.largest + 1),
            0 => self.round(negative, fraction, -1074, rounding),
            _ => self.round(negative, fraction | 1 << 52, field as i32 - 1075, rounding),
        }
    }

    /// The bits of `significand * 2^exponent`, with a sign.
    pub fn round(self, negative: bool, significand: u64, exponent: i32, rounding: Rounding) -> u64 {
        let sign = u64::from(negative) * self.sign();
        if significand == 0 {
            return sign;
        }
        let zeros = significand.leading_zeros();
        let leading = exponent + 63 - zeros as i32;
        let scale = leading.max(self.least_exponent());
        let dropped = 63 - self.fraction_bits as i32 + scale - leading;
        let wide = u128::from(significand << zeros) << 64 >> dropped.min(65);
        let (kept, rest) = ((wide >> 64) as u64, wide as u64);
        let outward = rounding == if negative { Rounding::Down } else { Rounding::Up };
        let (up, overflows) = match rounding {
            Rounding::NearestEven => (rest | kept & 1 > 1 << 63, true),
            Rounding::NearestAway => (rest >= 1 << 63, true),
            Rounding::Zero | Rounding::Down | Rounding::Up => (outward && rest != 0, outward),
        };
        let field = (scale - self.least_exponent()).min(1 << self.exponent_bits) as u64;
        let magnitude = (field << self.fraction_bits) + kept + u64::from(up);
        sign | magnitude.min(self.largest + u64::from(overflows))
    }
}

/// For exponents of normal f64 numbers.
#[inline]
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// `a + b` rounded to odd. It has no branch, so that lanes are computed together.
#[inline]
pub(crate) fn odd_sum(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let from_b = sum - a;
    let error = (a - (sum - from_b)) + (b - from_b);
    let inexact = u64::from(error.abs() > 0.0);
    let overshot = (sum.to_bits() ^ error.to_bits()) >> 63 & inexact;
    f64::from_bits((sum.to_bits() - overshot) | inexact)
}

/// [`odd_sum`], with the sign that `rounding` gives an exact zero.
pub(crate) fn sum(a: f64, b: f64, rounding: Rounding) -> f64 {
    if rounding == Rounding::Down { -odd_sum(-a, -b) } else { odd_sum(a, b) }
}

pub(crate) fn round_to_integer(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::NearestEven => value.round_ties_even(),
        Rounding::NearestAway => value.round(),
        Rounding::Zero => value.trunc(),
        Rounding::Down => value.floor(),
        Rounding::Up => value.ceil(),
    }
}

/// f64 arithmetic in one rounding mode: the host's for the nearest, and soft float for the rest.
#[derive(Clone, Copy)]
pub(crate) struct Doubles(pub Rounding);

impl Doubles {
    pub fn add(self, a: f64, b: f64) -> f64 {
        self.directed().map_or(a + b, |round| host(soft(a).add_r(soft(b), round).value))
    }

    pub fn mul(self, a: f64, b: f64) -> f64 {
        self.directed().map_or(a * b, |round| host(soft(a).mul_r(soft(b), round).value))
    }

    pub fn div(self, a: f64, b: f64) -> f64 {
        self.directed().map_or(a / b, |round| host(soft(a).div_r(soft(b), round).value))
    }

    pub fn fma(self, a: f64, b: f64, c: f64) -> f64 {
        match self.directed() {
            None => a.mul_add(b, c),
            Some(round) => host(soft(a).mul_add_r(soft(b), soft(c), round).value),
        }
    }

    pub fn sqrt(self, a: f64) -> f64 {
        let root = a.sqrt();
        if self.directed().is_none() || !root.is_normal() {
            return root;
        }
        // Scaled so that the residual cannot underflow.
        let scale = if a < 1.0 { power_of_two(200) } else { 1.0 };
        let residual = (root * scale).mul_add(root * scale, -(a * scale * scale));
        match self.0 {
            Rounding::Up if residual < 0.0 => root.next_up(),
            Rounding::Down | Rounding::Zero if residual > 0.0 => root.next_down(),
            _ => root,
        }
    }

    fn directed(self) -> Option<Round> {
        match self.0 {
            Rounding::NearestEven => None,
            Rounding::NearestAway => Some(Round::NearestTiesToAway),
            Rounding::Zero => Some(Round::TowardZero),
            Rounding::Down => Some(Round::TowardNegative),
            Rounding::Up => Some(Round::TowardPositive),
        }
    }
}

fn soft(value: f64) -> Double {
    Double::from_bits(value.to_bits().into())
}

fn host(value: Double) -> f64 {
    f64::from_bits(value.to_bits() as u64)
}

/// The bits of an f64 result. A NaN is the first one among `operands`, made quiet, whatever the
/// host would have made.
#[inline]
pub(crate) fn double_result<const N: usize>(result: f64, operands: [u64; N]) -> u64 {
    if !result.is_nan() {
        return result.to_bits();
    }
    let given = operands.into_iter().find(|&bits| f64::from_bits(bits).is_nan());
    given.map_or(Format::F64.nan(), |bits| bits | 1 << 51)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rustc_apfloat::ieee::Single;

    use super::*;

    const MODES: [(Rounding, Round); 4] = [
        (Rounding::NearestEven, Round::NearestTiesToEven),
        (Rounding::Zero, Round::TowardZero),
        (Rounding::Down, Round::TowardNegative),
        (Rounding::Up, Round::TowardPositive),
    ];

    /// Mostly numbers of like size with few bits set, whose sums tie and cancel.
    fn single() -> impl Strategy<Value = u32> {
        let sparse = (any::<u32>(), any::<u32>(), 100..150u32)
            .prop_map(|(a, b, exponent)| a & b & 0x807f_ffff | exponent << 23);
        prop_oneof![any::<u32>(), any::<u32>().prop_map(|bits| bits & 0x80ff_ffff), sparse]
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(20_000))]
        #[test]
        fn f32_through_f64_is_correctly_rounded(a in single(), b in single(), c in single()) {
            let [x, y, z] = [a, b, c].map(|bits| Format::F32.decode(bits.into()));
            let [p, q, r] = [a, b, c].map(|bits| Single::from_bits(bits.into()));
            for (rounding, round) in MODES {
                let pairs = [
                    (sum(x, y, rounding), p.add_r(q, round)),
                    (x * y, p.mul_r(q, round)),
                    (x / y, p.div_r(q, round)),
                    (sum(x * y, z, rounding), p.mul_add_r(q, r, round)),
                ];
                for (got, want) in pairs {
                    let want = if want.value.is_nan() { 0x7fff_ffff } else { want.value.to_bits() };
                    prop_assert_eq!(u128::from(Format::F32.encode(got, rounding)), want);
                }
            }
        }
    }

    #[test]
    fn every_half_decodes_and_encodes_to_itself() {
        for bits in 0..=u16::MAX {
            let (value, want) = (Format::F16.decode(bits.into()), half::f16::from_bits(bits));
            assert_eq!(value.is_nan(), want.is_nan());
            if !value.is_nan() {
                assert_eq!(value.to_bits(), want.to_f64().to_bits());
                assert_eq!(Format::F16.encode(value, Rounding::Up), u64::from(bits));
            }
        }
    }
}
