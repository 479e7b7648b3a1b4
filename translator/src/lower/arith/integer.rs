//! Integer arithmetic. Narrow operands are extended to 32 bits, and writing cuts the result.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Type};

use crate::ir::{Arg, Binary, Function, Intrinsic, Ty, Value};
use crate::lower::operand::ty_of;
use crate::lower::{Lowered, Lowerer};

impl Lowerer<'_> {
    /// The result, and its type.
    pub(super) fn integer(&mut self, inst: &Instruction) -> Lowered<(Type, Value)> {
        use Opcode::*;
        let ty = inst.types[0];
        let signed = ty.is_signed();
        let result = match inst.opcode {
            Add | Min | Max if matches!(ty, Type::U16x2 | Type::S16x2) => {
                let sources = self.sources(inst, ty);
                let halves = [0, 1].map(|half| {
                    let [a, b] = sources.map(|source| self.f.part(source, half, 16, signed));
                    if inst.opcode == Add { self.f.add(a, b) } else { self.extreme(inst, a, b) }
                });
                self.f.join(&halves, 16)
            }
            Add | Addc | Sub | Subc => {
                let [a, b] = self.sources(inst, ty);
                self.sum(inst, a, b)
            }
            Mul | Mul24 => return Ok(self.product(inst)),
            Mad | Madc | Mad24 => {
                let (ty, product) = self.product(inst);
                let addend = self.read(&inst.operands[3], ty);
                return Ok((ty, self.sum(inst, product, addend)));
            }
            Div | Rem => {
                let [a, b] = self.numbers(inst, ty);
                let op = match (inst.opcode == Div, signed) {
                    (true, true) => Binary::DivS,
                    (true, false) => Binary::DivU,
                    (false, true) => Binary::RemS,
                    (false, false) => Binary::RemU,
                };
                // PTX leaves a division by zero open. NVIDIA's hardware sets every bit.
                let (result, by_zero) = (self.f.binary(op, a, b), self.f.eq(b, 0));
                if self.request.options.checked {
                    let happens = self.guard.map_or(by_zero, |guard| self.f.and(guard, by_zero));
                    self.f.effect(Intrinsic::NoteZeroDivisor, &[happens]);
                }
                self.f.select(by_zero, Arg::Number(u64::MAX), result)
            }
            Neg => {
                let [a] = self.sources(inst, ty);
                self.f.negate(a)
            }
            Abs => {
                let [a] = self.numbers(inst, ty);
                let (negative, negated) = (self.f.is_negative(a), self.f.negate(a));
                self.f.select(negative, negated, a)
            }
            Min | Max => {
                let [a, b] = self.numbers(inst, ty);
                self.extreme(inst, a, b)
            }
            Sad => {
                let [a, b, c] = self.numbers(inst, ty);
                let distance = self.f.distance(a, b, signed);
                self.f.add(c, distance)
            }
            Dp2a | Dp4a => return Ok((Type::B32, self.dot_product(inst))),
            _ => return self.unknown(inst),
        };
        Ok((ty, result))
    }

    fn extreme(&mut self, inst: &Instruction, a: Value, b: Value) -> Value {
        let signed = inst.types[0].is_signed();
        let chosen = match inst.opcode {
            Opcode::Min => self.f.least(a, b, signed),
            _ => self.f.greatest(a, b, signed),
        };
        if inst.has(Modifier::Relu) { self.f.greatest(chosen, 0, true) } else { chosen }
    }

    /// `a + b` or `a - b`, with the carries or saturation that `inst` asks for.
    fn sum(&mut self, inst: &Instruction, a: Value, b: Value) -> Value {
        let subtracts = matches!(inst.opcode, Opcode::Sub | Opcode::Subc);
        let takes_carry = matches!(inst.opcode, Opcode::Addc | Opcode::Subc | Opcode::Madc);
        let f = &mut self.f;
        if !takes_carry && !inst.has(Modifier::Cc) {
            let sum = if subtracts { f.sub(a, b) } else { f.add(a, b) };
            return if inst.has(Modifier::Sat) { f.saturated(sum, a, b, subtracts) } else { sum };
        }

        // The hardware subtracts by adding the complement, so a borrow is the lack of a carry.
        let b = if subtracts { f.not(b) } else { b };
        let carry = if takes_carry { f.get(self.carry) } else { f.u32(subtracts.into()) };
        let carry = f.resize(carry, f.ty(a), false);
        let partial = f.add(a, b);
        let sum = f.add(partial, carry);
        if inst.has(Modifier::Cc) {
            let (first, second) = (f.lt(partial, a), f.lt(sum, partial));
            let carried = f.or(first, second);
            let carry = f.select(carried, 1, 0);
            self.assign(self.carry, carry);
        }
        sum
    }

    /// The part of `a * b` that `inst` keeps, and its type.
    fn product(&mut self, inst: &Instruction) -> (Type, Value) {
        let ty = inst.types[0];
        let signed = ty.is_signed();
        let (high, wide) = (inst.has(Modifier::Hi), inst.has(Modifier::Wide));
        let short = matches!(inst.opcode, Opcode::Mul24 | Opcode::Mad24);
        let mut factors =
            if high || wide { self.numbers(inst, ty) } else { self.sources(inst, ty) };
        let f = &mut self.f;
        let held = match ty.bits() {
            16 if wide => Type::B32,
            _ if wide => Type::B64,
            _ => ty,
        };
        if short {
            factors = factors.map(|factor| f.extend(factor, 24, signed));
        }
        let width = if short && high { Ty::U64 } else { ty_of(held) };
        let [a, b] = factors.map(|factor| f.resize(factor, width, signed));
        let product = if !high {
            f.mul(a, b)
        } else if short || ty.bits() == 16 {
            let whole = f.mul(a, b);
            let upper = f.shr(whole, 16);
            f.low(upper)
        } else {
            f.binary(if signed { Binary::MulHiS } else { Binary::MulHiU }, a, b)
        };
        (held, product)
    }

    fn dot_product(&mut self, inst: &Instruction) -> Value {
        let [a, b, mut sum] = self.sources(inst, Type::B32);
        let terms = if inst.opcode == Opcode::Dp2a { 2 } else { 4 };
        let first_byte = if inst.has(Modifier::Hi) { 2 } else { 0 };
        for term in 0..terms {
            let x = self.f.part(a, term, 32 / terms, inst.types[0].is_signed());
            let y = self.f.part(b, first_byte + term, 8, inst.types[1].is_signed());
            let product = self.f.mul(x, y);
            sum = self.f.add(sum, product);
        }
        sum
    }
}

impl Function {
    /// The wrapped 32-bit `sum` of `a` and `b`, or their difference, clamped where it overflowed.
    pub(in crate::lower) fn saturated(
        &mut self,
        sum: Value,
        a: Value,
        b: Value,
        subtracts: bool,
    ) -> Value {
        let b = if subtracts { self.not(b) } else { b };
        let (left, right) = (self.xor(sum, a), self.xor(sum, b));
        let both = self.and(left, right);
        let overflowed = self.is_negative(both);
        let sign = self.sar(a, 31);
        let limit = self.xor(sign, 0x7fff_ffff);
        self.select(overflowed, limit, sum)
    }
}
