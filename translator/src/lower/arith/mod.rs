//! Instructions that compute on registers alone.

mod bits;
mod compare;
mod convert;
mod float;
mod format;
mod integer;
mod moves;
mod operation;
mod video;

use ptxplay_ptx::{Instruction, Opcode, Type};

pub(super) use format::Format;
pub(super) use operation::{Operation, Style};

use super::{Lowered, Lowerer};
use crate::ir::{Arg, Binary, Function, Value};

impl Lowerer<'_> {
    /// Must add no block and no effect: a guard on `inst` only selects what it writes.
    pub(super) fn arithmetic(&mut self, inst: &Instruction) -> Lowered {
        use Opcode::*;
        let ty = inst.types[0];
        let (ty, result) = match inst.opcode {
            Mov => return self.mov(inst),
            Setp => return self.setp(inst),
            Set => (ty, self.set(inst)),
            Selp => (ty, self.selp(inst)),
            Slct => (ty, self.slct(inst)),
            Testp => (Type::Pred, self.testp(inst)),
            Cvt => (ty, self.cvt(inst)),
            CvtPack => (Type::B32, self.cvt_pack(inst)),
            Popc | Clz | Bfind => (Type::U32, self.count_bits(inst)),
            And | Or | Xor | Not | Cnot | Lop3 | Shl | Shr | Shf | Brev | Bfe | Bfi | Bmsk
            | Szext | Prmt | Fns => (ty, self.bitwise(inst)?),
            Vabsdiff | Vadd | Vmax | Vmin | Vset | Vshl | Vshr | Vsub => {
                (Type::B32, self.scalar_video(inst))
            }
            Vmad => (Type::B32, self.vmad(inst)),
            Vabsdiff2 | Vadd2 | Vavrg2 | Vmax2 | Vmin2 | Vset2 | Vsub2 => {
                (Type::B32, self.packed_video(inst, 2))
            }
            Vabsdiff4 | Vadd4 | Vavrg4 | Vmax4 | Vmin4 | Vset4 | Vsub4 => {
                (Type::B32, self.packed_video(inst, 4))
            }
            _ if ty.is_float() => (ty, self.float(inst)?),
            _ => self.integer(inst)?,
        };
        self.write(&inst.operands[0], ty, result);
        Ok(())
    }

    /// The first `N` source operands, as `ty`s.
    fn sources<const N: usize>(&mut self, inst: &Instruction, ty: Type) -> [Value; N] {
        std::array::from_fn(|index| self.read(&inst.operands[index + 1], ty))
    }

    /// The same, with the sign of a narrow signed type extended.
    fn numbers<const N: usize>(&mut self, inst: &Instruction, ty: Type) -> [Value; N] {
        self.sources(inst, ty).map(|value| match ty.is_signed() {
            true => self.f.extend(value, ty.bits(), true),
            false => value,
        })
    }

    /// The error for an opcode that reached the wrong family.
    fn unknown<T>(&self, inst: &Instruction) -> Lowered<T> {
        Err(self.refuse(inst, "it does not take this type"))
    }
}

/// Small pieces of integer arithmetic that several families use.
impl Function {
    /// Part number `index` of `value`, extended to its type's width.
    pub(in crate::lower) fn part(
        &mut self,
        value: Value,
        index: u32,
        bits: u32,
        signed: bool,
    ) -> Value {
        let lowered = self.shr(value, index * bits);
        self.extend(lowered, bits, signed)
    }

    /// The low `bits` of each part side by side, the first lowest.
    pub(in crate::lower) fn join(&mut self, parts: &[Value], bits: u32) -> Value {
        let per_word = (32 / bits).max(1) as usize;
        let words = parts.chunks(per_word).map(|parts| {
            let mut word = self.extend(parts[0], bits, false);
            for (index, &part) in parts.iter().enumerate().skip(1) {
                let part = self.extend(part, bits, false);
                let raised = self.shl(part, index as u32 * bits);
                word = self.or(word, raised);
            }
            word
        });
        let words: Vec<_> = words.collect();
        self.pack(&words)
    }

    fn negate(&mut self, value: Value) -> Value {
        let zero = self.constant(self.ty(value), 0);
        self.sub(zero, value)
    }

    fn is_negative(&mut self, value: Value) -> Value {
        self.binary(Binary::LtS, value, 0)
    }

    fn least(&mut self, a: Value, b: impl Into<Arg>, signed: bool) -> Value {
        self.binary(if signed { Binary::MinS } else { Binary::MinU }, a, b)
    }

    fn greatest(&mut self, a: Value, b: impl Into<Arg>, signed: bool) -> Value {
        self.binary(if signed { Binary::MaxS } else { Binary::MaxU }, a, b)
    }

    /// `|a - b|`.
    fn distance(&mut self, a: Value, b: Value, signed: bool) -> Value {
        let (high, low) = (self.greatest(a, b, signed), self.least(a, b, signed));
        self.sub(high, low)
    }

    /// Clamps `value`, which is signed if `signed`, to the range of an integer of `bits`.
    pub(in crate::lower) fn clamp(
        &mut self,
        mut value: Value,
        signed: bool,
        (bits, to_signed): (u32, bool),
    ) -> Value {
        let (low, high) = range(bits, to_signed);
        let (own_low, own_high) = range(self.ty(value).bits(), signed);
        if low > own_low {
            value = self.greatest(value, Arg::Number(low as u64), signed);
        }
        if high < own_high {
            value = self.least(value, Arg::Number(high as u64), signed);
        }
        value
    }
}

/// The least and greatest integers of so many bits.
fn range(bits: u32, signed: bool) -> (i128, i128) {
    if signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
}
