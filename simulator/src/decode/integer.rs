//! Integer arithmetic.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Type};

use super::{Decoded, Decoder, UNKNOWN_FORM};
use crate::code::Step;
use crate::lanes::{Row, lanes, low_bits};

/// A width and a signedness.
#[derive(Clone, Copy)]
pub(super) struct Int {
    pub mask: u64,
    /// The sign bit, or 0 if there is none.
    pub sign: u64,
}

impl Int {
    pub fn new(bits: u32, signed: bool) -> Self {
        Self { mask: low_bits(bits), sign: u64::from(signed) << (bits - 1) }
    }

    pub fn of(ty: Type) -> Self {
        Self::new(ty.bits(), ty.is_signed())
    }

    /// A number that orders as the value does.
    #[inline]
    pub fn key(self, bits: u64) -> u64 {
        bits & self.mask ^ self.sign
    }

    /// The value, extended to 64 bits.
    #[inline]
    pub fn extend(self, bits: u64) -> u64 {
        self.key(bits).wrapping_sub(self.sign)
    }

    #[inline]
    pub fn value(self, bits: u64) -> i128 {
        i128::from(self.key(bits)) - i128::from(self.sign)
    }

    /// The nearest value that fits.
    pub fn clamp(self, value: i128) -> i128 {
        value.clamp(-i128::from(self.sign), i128::from(self.mask - self.sign))
    }

    pub fn min(self, a: u64, b: u64) -> u64 {
        if self.key(a) < self.key(b) { a } else { b }
    }

    pub fn max(self, a: u64, b: u64) -> u64 {
        if self.key(a) > self.key(b) { a } else { b }
    }

    /// The upper half of a product.
    fn high(self, a: u64, b: u64) -> u64 {
        (self.value(a).wrapping_mul(self.value(b)) >> self.mask.count_ones()) as u64
    }
}

impl Decoder<'_> {
    pub(super) fn integer(&mut self, i: &Instruction) -> Decoded {
        use Opcode::*;
        let ty = i.types[0];
        let (int, saturates, high) = (Int::of(ty), i.has(Modifier::Sat), i.has(Modifier::Hi));
        let (d, [a, b, c]) = self.operands(i)?;
        let relu = i.has(Modifier::Relu);
        match i.opcode {
            _ if i.has(Modifier::Cc) || matches!(i.opcode, Addc | Subc | Madc) => {
                self.carrying(i, d, [a, b, c]);
            }
            Add | Min | Max if relu || matches!(ty, Type::U16x2 | Type::S16x2) => {
                let bits = if matches!(ty, Type::U16x2 | Type::S16x2) { 16 } else { 32 };
                let (part, opcode) = (Int::new(bits, ty.is_signed()), i.opcode);
                let one = move |a: u64, b: u64| {
                    let result = match opcode {
                        Add => a.wrapping_add(b),
                        Min => part.min(a, b),
                        _ => part.max(a, b),
                    };
                    (if relu { part.max(result, 0) } else { result }) & part.mask
                };
                self.each(d, [a, b], move |[a, b]| one(a, b) | one(a >> bits, b >> bits) << bits);
            }
            Add | Sub if saturates => {
                let sign = if i.opcode == Add { 1 } else { -1 };
                self.each(d, [a, b], move |[a, b]| {
                    int.clamp(int.value(a) + sign * int.value(b)) as u64
                });
            }
            Add => self.map(d, [a, b], |[a, b]| a.wrapping_add(b)),
            Sub => self.map(d, [a, b], |[a, b]| a.wrapping_sub(b)),
            Neg => self.map(d, [a], |[a]| a.wrapping_neg()),
            Abs => self.each(d, [a], move |[a]| (int.extend(a) as i64).unsigned_abs()),
            Min => self.map(d, [a, b], move |[a, b]| int.min(a, b)),
            Max => self.map(d, [a, b], move |[a, b]| int.max(a, b)),
            Sad => self.each(d, [a, b, c], move |[a, b, c]| {
                c.wrapping_add(int.key(a).abs_diff(int.key(b)))
            }),
            // A product without an addend has zero for `c`.
            Mul | Mad if high => self.each(d, [a, b, c], move |[a, b, c]| {
                let sum = int.value(int.high(a, b)) + int.value(c);
                (if saturates { int.clamp(sum) } else { sum }) as u64
            }),
            Mul | Mad if i.has(Modifier::Wide) => self.map(d, [a, b, c], move |[a, b, c]| {
                int.extend(a).wrapping_mul(int.extend(b)).wrapping_add(c)
            }),
            Mul | Mad if ty.bits() == 64 => {
                self.map(d, [a, b, c], |[a, b, c]| a.wrapping_mul(b).wrapping_add(c));
            }
            Mul | Mad => self.map(d, [a, b, c], |[a, b, c]| {
                (u64::from(a as u32) * u64::from(b as u32)).wrapping_add(c)
            }),
            Mul24 | Mad24 => {
                let (narrow, shift) = (Int::new(24, ty.is_signed()), if high { 16 } else { 0 });
                self.each(d, [a, b, c], move |[a, b, c]| {
                    let product = (narrow.value(a) * narrow.value(b)) >> shift;
                    let sum = int.value(product as u64) + int.value(c);
                    (if saturates { int.clamp(sum) } else { sum }) as u64
                });
            }
            Div | Rem => {
                let remainder = i.opcode == Rem;
                self.steps.push(Step::Divisor { row: b, mask: int.mask });
                self.each(d, [a, b], move |[a, b]| {
                    let (a, b) = (int.extend(a), int.extend(b));
                    match (int.sign != 0, remainder) {
                        // PTX leaves it open; the hardware sets every bit.
                        _ if b == 0 => u64::MAX,
                        (false, false) => a / b,
                        (false, true) => a % b,
                        (true, false) => (a as i64).wrapping_div(b as i64) as u64,
                        (true, true) => (a as i64).wrapping_rem(b as i64) as u64,
                    }
                });
            }
            Dp2a | Dp4a => {
                let bits = if i.opcode == Dp2a { 16 } else { 8 };
                let (left, right) =
                    (Int::new(bits, ty.is_signed()), Int::new(8, i.types[1].is_signed()));
                let skipped = if high { 16 } else { 0 };
                self.each(d, [a, b, c], move |[a, b, c]| {
                    (0..32 / bits).fold(c, |sum, n| {
                        let (a, b) = (a >> (n * bits), b >> (skipped + n * 8));
                        sum.wrapping_add(left.extend(a).wrapping_mul(right.extend(b)))
                    })
                });
            }
            _ => return Err(UNKNOWN_FORM),
        }
        Ok(())
    }

    /// The instructions that read or write the carry flag. As in the hardware, a subtraction adds
    /// the complement, so the flag is set when it does not borrow.
    fn carrying(&mut self, i: &Instruction, d: Row, [a, b, c]: [Row; 3]) {
        let (int, flag) = (Int::of(i.types[0]), self.carry);
        let (high, writes) = (i.has(Modifier::Hi), i.has(Modifier::Cc));
        let reads = matches!(i.opcode, Opcode::Addc | Opcode::Subc | Opcode::Madc);
        let subtracts = matches!(i.opcode, Opcode::Sub | Opcode::Subc);
        let multiplies = matches!(i.opcode, Opcode::Mad | Opcode::Madc);
        self.compute(move |file, mask| {
            for lane in lanes(mask) {
                let [a, b, c, carry] = [a, b, c, flag].map(|row| file[row][lane]);
                let (x, y) = match (multiplies, high) {
                    (true, true) => (int.high(a, b), c),
                    (true, false) => (a.wrapping_mul(b), c),
                    (false, _) => (a, if subtracts { !b } else { b }),
                };
                let carry = if reads { carry } else { subtracts.into() };
                let sum = u128::from(x & int.mask) + u128::from(y & int.mask) + u128::from(carry);
                file[d][lane] = sum as u64;
                if writes {
                    file[flag][lane] = (sum > int.mask.into()).into();
                }
            }
        });
    }
}
