//! The video instructions. The scalar ones have 33-bit operands, so they work in 64 bits.

use ptxplay_ptx::{Compare, Instruction, Modifier, Opcode, Operand, Selector, Type};

use crate::ir::{Arg, Ty, Value};
use crate::lower::Lowerer;

impl Lowerer<'_> {
    pub(super) fn scalar_video(&mut self, inst: &Instruction) -> Value {
        let (signed, [a_signed, b_signed]) = signs(inst);
        let a = self.selected(&inst.operands[1], a_signed);
        let b = self.selected(&inst.operands[2], b_signed);
        let mut result = match inst.opcode {
            Opcode::Vshl | Opcode::Vshr => {
                let count = self.f.low(b);
                let count = self.limit_count(inst, count);
                match inst.opcode {
                    Opcode::Vshr => self.f.sar(a, count),
                    _ => {
                        // Only a count of 32 can reach the sign, and it leaves the low word zero.
                        let shifted = self.f.shl(a, count);
                        let changed = self.f.xor(shifted, a);
                        let overflowed = self.f.is_negative(changed);
                        self.f.select(overflowed, Arg::Number(1 << 62), shifted)
                    }
                }
            }
            _ => self.video_operation(inst, a, b),
        };
        let (bits, place) =
            selector(&inst.operands[0]).map_or((32, 0), |(bits, at)| (bits, at[0].into()));
        if inst.has(Modifier::Sat) {
            result = self.f.clamp(result, true, (bits, signed));
        }
        let Some(c) = inst.operands.get(3) else { return self.f.low(result) };
        let c = self.read(c, Type::B32);
        let f = &mut self.f;
        let wide = f.resize(c, Ty::U64, signed);
        result = match () {
            () if inst.has(Modifier::Add) => f.add(result, wide),
            () if inst.has(Modifier::Min) => f.least(result, wide, true),
            () if inst.has(Modifier::Max) => f.greatest(result, wide, true),
            () => result,
        };
        let result = f.low(result);
        let raised = f.shl(result, place * bits);
        let mask = f.u32((u32::MAX >> (32 - bits)) << (place * bits));
        f.blend(mask, raised, c)
    }

    pub(super) fn vmad(&mut self, inst: &Instruction) -> Value {
        let (_, [a_signed, b_signed]) = signs(inst);
        let negated =
            |at: usize| matches!(inst.operands[at], Operand::Selected { negated: true, .. });
        let (negates_product, negates_addend) = (negated(1) != negated(2), negated(3));
        let signed = a_signed || b_signed || negates_product || negates_addend;
        let a = self.selected(&inst.operands[1], a_signed);
        let b = self.selected(&inst.operands[2], b_signed);
        let mut addend = self.selected(&inst.operands[3], signed);
        let f = &mut self.f;
        let mut product = f.mul(a, b);
        if inst.has(Modifier::Sat) && signed && !a_signed && !b_signed {
            // This leaves room for a sign, and what it cuts would saturate anyway.
            product = f.least(product, Arg::Number(1 << 62), false);
        }
        if negates_product {
            product = f.negate(product);
        } else if negates_addend {
            addend = f.negate(addend);
        }
        let sum = f.add(product, addend);
        let sum = f.add(sum, u32::from(inst.has(Modifier::Po)));
        let scales = [(Modifier::Shr7, 7), (Modifier::Shr15, 15)];
        let scale =
            scales.into_iter().find(|(scale, _)| inst.has(*scale)).map_or(0, |(_, bits)| bits);
        let mut result = if signed { f.sar(sum, scale) } else { f.shr(sum, scale) };
        if inst.has(Modifier::Sat) {
            result = f.clamp(result, signed, (32, signed));
        }
        f.low(result)
    }

    pub(super) fn packed_video(&mut self, inst: &Instruction, lanes: u32) -> Value {
        let (signed, source_signs) = signs(inst);
        let bits = 32 / lanes;
        let [a, b, mut result] = self.sources(inst, Type::B32);
        let written = selector(&inst.operands[0]).map(|(_, lanes)| lanes);
        for lane in
            (0..lanes).filter(|&lane| written.is_none_or(|written| written.contains(&(lane as u8))))
        {
            // A selector numbers the parts of `a`, then those of `b`.
            let [x, y] = [0, 1].map(|side| {
                let part = match selector(&inst.operands[side + 1]) {
                    Some((_, parts)) => parts[(lanes - 1 - lane) as usize].into(),
                    None => side as u32 * lanes + lane,
                };
                self.f.part(
                    if part < lanes { a } else { b },
                    part % lanes,
                    bits,
                    source_signs[side],
                )
            });
            let mut value = self.video_operation(inst, x, y);
            let f = &mut self.f;
            if inst.has(Modifier::Sat) {
                value = f.clamp(value, true, (bits, signed));
            }
            result = if inst.has(Modifier::Add) {
                f.add(result, value)
            } else {
                let (mask, raised) =
                    (f.u32(((1 << bits) - 1) << (lane * bits)), f.shl(value, lane * bits));
                f.blend(mask, raised, result)
            };
        }
        result
    }

    /// On signed numbers with room to spare.
    fn video_operation(&mut self, inst: &Instruction, a: Value, b: Value) -> Value {
        use Opcode::*;
        let f = &mut self.f;
        match inst.opcode {
            Vsub | Vsub2 | Vsub4 => f.sub(a, b),
            Vabsdiff | Vabsdiff2 | Vabsdiff4 => f.distance(a, b, true),
            Vmin | Vmin2 | Vmin4 => f.least(a, b, true),
            Vmax | Vmax2 | Vmax4 => f.greatest(a, b, true),
            Vavrg2 | Vavrg4 => {
                // Halves round away from zero.
                let sum = f.add(a, b);
                let (negative, above) = (f.is_negative(sum), f.add(sum, 1));
                let rounded = f.select(negative, sum, above);
                f.sar(rounded, 1)
            }
            Vset | Vset2 | Vset4 => {
                let truth = f.compare_integers(inst.compare().unwrap_or(Compare::Eq), a, b, true);
                let one = f.constant(f.ty(a), 1);
                f.select(truth, one, 0)
            }
            _ => f.add(a, b),
        }
    }

    /// The part of a scalar operand that its selector names, extended to 64 bits.
    fn selected(&mut self, operand: &Operand, signed: bool) -> Value {
        let value = self.read(operand, Type::B32);
        let (bits, index) = selector(operand).map_or((32, 0), |(bits, at)| (bits, at[0].into()));
        let part = self.f.part(value, index, bits, signed);
        self.f.resize(part, Ty::U64, signed)
    }
}

/// Whether the result is signed, and each source. `vset` names no type for its result.
fn signs(inst: &Instruction) -> (bool, [bool; 2]) {
    let sources = inst.types.len() - 2;
    (
        sources > 0 && inst.types[0].is_signed(),
        [0, 1].map(|side| inst.types[sources + side].is_signed()),
    )
}

/// The size in bits of the parts that an operand selects, and their numbers.
fn selector(operand: &Operand) -> Option<(u32, &[u8])> {
    match operand {
        Operand::Selected { selector: Some(Selector::Bytes(parts)), .. } => Some((8, parts)),
        Operand::Selected { selector: Some(Selector::Halves(parts)), .. } => Some((16, parts)),
        _ => None,
    }
}
