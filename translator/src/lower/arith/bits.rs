//! Logic, shifts and bit fields.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Operand, Type};

use crate::ir::{Binary, Function, Intrinsic, Ty, Unary, Value};
use crate::lower::{Lowered, Lowerer};

/// For each mode of `prmt`, the four selectors that the low two bits of its operand choose from.
const PERMUTATIONS: [(Modifier, u64); 6] = [
    (Modifier::F4e, 0x6543_5432_4321_3210),
    (Modifier::B4e, 0x0123_7012_6701_5670),
    (Modifier::Rc8, 0x3333_2222_1111_0000),
    (Modifier::Ecl, 0x3333_3222_3211_3210),
    (Modifier::Ecr, 0x3210_2210_1110_0000),
    (Modifier::Rc16, 0x3232_1010_3232_1010),
];

impl Lowerer<'_> {
    pub(super) fn bitwise(&mut self, inst: &Instruction) -> Lowered<Value> {
        use Opcode::*;
        let ty = inst.types[0];
        let [a] = self.numbers(inst, ty);
        Ok(match inst.opcode {
            And | Or | Xor => {
                let b = self.read(&inst.operands[2], ty);
                match inst.opcode {
                    And => self.f.and(a, b),
                    Or => self.f.or(a, b),
                    _ => self.f.xor(a, b),
                }
            }
            Not => self.f.not(a),
            Cnot => {
                let (zero, one) = (self.f.eq(a, 0), self.f.constant(self.f.ty(a), 1));
                self.f.select(zero, one, 0)
            }
            Lop3 => {
                let Operand::Immediate(table) = inst.operands[4] else {
                    return Err(self.refuse(inst, "its table is not a constant"));
                };
                let inputs: [Value; 3] = self.sources(inst, ty);
                self.f.truth_table(table as u32 & 0xff, &inputs)
            }
            Shl | Shr => {
                let count = self.read(&inst.operands[2], Type::U32);
                match inst.opcode {
                    Shl => self.f.shift_left(a, count),
                    _ => self.f.shift_right(a, count, ty.is_signed()),
                }
            }
            Shf => self.funnel_shift(inst),
            Brev => {
                let words = self.f.words(a).into_iter().rev();
                let words: Vec<_> =
                    words.map(|word| self.f.unary(Unary::ReverseBits, word)).collect();
                self.f.pack(&words)
            }
            Bfe => {
                let [start, length] = [2, 3].map(|at| self.read(&inst.operands[at], Type::U8));
                let lowered = self.f.shift_right(a, start, ty.is_signed());
                self.f.low_field(lowered, length, ty.is_signed())
            }
            Bfi => {
                let base = self.read(&inst.operands[2], ty);
                let [start, length] = [3, 4].map(|at| self.read(&inst.operands[at], Type::U8));
                let ones = self.f.low_ones(self.f.ty(a), length);
                let [mask, field] = [ones, a].map(|value| self.f.shift_left(value, start));
                self.f.blend(mask, field, base)
            }
            Bmsk => {
                let [start, length] = [1, 2].map(|at| self.bit_count(inst, at));
                let ones = self.f.low_ones(Ty::U32, length);
                self.f.shift_left(ones, start)
            }
            Szext => {
                let length = self.bit_count(inst, 2);
                self.f.low_field(a, length, ty.is_signed())
            }
            Prmt => self.permute(inst),
            Fns => {
                let operands: [Value; 3] = self.sources(inst, ty);
                self.f.call(Intrinsic::FindNthOne, &operands)
            }
            _ => return self.unknown(inst),
        })
    }

    /// `popc`, `clz` and `bfind`.
    pub(super) fn count_bits(&mut self, inst: &Instruction) -> Value {
        let ty = inst.types[0];
        let [mut a] = self.sources(inst, ty);
        let f = &mut self.f;
        if ty.is_signed() {
            let sign = f.sar(a, ty.bits() - 1);
            a = f.xor(a, sign);
        }
        let op = if inst.opcode == Opcode::Popc { Unary::CountOnes } else { Unary::LeadingZeros };
        let words = f.words(a);
        let mut count = f.unary(op, words[0]);
        if let Some(&high) = words.get(1) {
            if op == Unary::LeadingZeros {
                let empty = f.eq(high, 0);
                count = f.select(empty, count, 0);
            }
            let upper = f.unary(op, high);
            count = f.add(count, upper);
        }
        if inst.opcode != Opcode::Bfind {
            return count;
        }
        if inst.has(Modifier::Shiftamt) {
            let none = f.eq(count, ty.bits());
            return f.select(none, u32::MAX, count);
        }
        let top = f.u32(ty.bits() - 1);
        f.sub(top, count)
    }

    /// An operand that counts bits, under `.wrap` or `.clamp`.
    pub(super) fn limit_count(&mut self, inst: &Instruction, count: Value) -> Value {
        if inst.has(Modifier::Wrap) {
            self.f.and(count, 31)
        } else {
            self.f.least(count, 32, false)
        }
    }

    fn bit_count(&mut self, inst: &Instruction, at: usize) -> Value {
        let count = self.read(&inst.operands[at], Type::U32);
        self.limit_count(inst, count)
    }

    fn funnel_shift(&mut self, inst: &Instruction) -> Value {
        let [low, high] = self.sources(inst, Type::B32);
        let count = self.bit_count(inst, 3);
        let f = &mut self.f;
        let width = f.u32(32);
        let rest = f.sub(width, count);
        let (up, down) = if inst.has(Modifier::L) { (count, rest) } else { (rest, count) };
        let (high, low) = (f.shift_left(high, up), f.shift_right(low, down, false));
        f.or(high, low)
    }

    fn permute(&mut self, inst: &Instruction) -> Value {
        let [a, b, mut choices] = self.sources(inst, Type::B32);
        let f = &mut self.f;
        if let Some(&(_, selectors)) = PERMUTATIONS.iter().find(|(mode, _)| inst.has(*mode)) {
            let (selectors, row) = (f.u64(selectors), f.and(choices, 3));
            let offset = f.mul(row, 16);
            let selector = f.shr(selectors, offset);
            choices = f.low(selector);
        }
        f.call(Intrinsic::PermuteBytes, &[a, b, choices])
    }
}

impl Function {
    /// PTX's shifts take any count, where the IR's wrap it.
    fn shift_left(&mut self, value: Value, count: Value) -> Value {
        let (shifted, within) = (self.shl(value, count), self.lt(count, self.ty(value).bits()));
        self.select(within, shifted, 0)
    }

    fn shift_right(&mut self, value: Value, count: Value, signed: bool) -> Value {
        let bits = self.ty(value).bits();
        if signed {
            let count = self.binary(Binary::MinU, count, bits - 1);
            return self.sar(value, count);
        }
        let (shifted, within) = (self.shr(value, count), self.lt(count, bits));
        self.select(within, shifted, 0)
    }

    fn low_ones(&mut self, ty: Ty, length: Value) -> Value {
        let ones = self.constant(ty, u64::MAX);
        let above = self.shift_left(ones, length);
        self.not(above)
    }

    /// The low `length` bits of `value`, extended.
    fn low_field(&mut self, value: Value, length: Value, signed: bool) -> Value {
        let ty = self.ty(value);
        if !signed {
            let mask = self.low_ones(ty, length);
            return self.and(value, mask);
        }
        let (width, length) = (self.u32(ty.bits()), self.least(length, ty.bits(), false));
        let spare = self.sub(width, length);
        let raised = self.shift_left(value, spare);
        self.sar(raised, spare)
    }

    /// The bits of `yes` where `mask` has ones, and those of `no` elsewhere.
    pub(super) fn blend(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        let others = self.not(mask);
        let (yes, no) = (self.and(yes, mask), self.and(no, others));
        self.or(yes, no)
    }

    /// The function of `inputs` whose truth table is `table`. The first input picks its upper half.
    fn truth_table(&mut self, table: u32, inputs: &[Value]) -> Value {
        let Some((&first, rest)) = inputs.split_first() else {
            return self.u32(table.wrapping_neg());
        };
        let rows = 1 << rest.len();
        let all = (1 << rows) - 1;
        let (upper, lower) = (table >> rows, table & all);
        let no = self.truth_table(lower, rest);
        if upper == lower {
            return no;
        }
        if upper ^ lower == all {
            return self.xor(first, no);
        }
        let yes = self.truth_table(upper, rest);
        self.blend(first, yes, no)
    }
}
