//! `mov`, which also packs and unpacks.

use ptxplay_ptx::{Instruction, Operand, Type};

use crate::lower::{Lowered, Lowerer};

impl Lowerer<'_> {
    pub(super) fn mov(&mut self, inst: &Instruction) -> Lowered {
        let ty = inst.types[0];
        let (to, from) = (inst.operands[0].elements(), inst.operands[1].elements());
        let total = ty.bits() * inst.vector();
        let type_in = |operands: &[Operand]| match total / operands.len() as u32 {
            bits if bits == ty.bits() => ty,
            8 => Type::B8,
            16 => Type::B16,
            _ => Type::B32,
        };
        let (to_type, from_type) = (type_in(to), type_in(from));

        // A destination may also be a source, so all are read first.
        let mut values: Vec<_> = from.iter().map(|source| self.read(source, from_type)).collect();
        if to.len() != from.len() {
            let whole = self.f.join(&values, from_type.bits());
            let part = |index: u32| {
                let bit = index * to_type.bits();
                let word = self.f.word(whole, bit / 32);
                self.f.shr(word, bit % 32)
            };
            values =
                if to.len() == 1 { vec![whole] } else { (0..to.len() as u32).map(part).collect() };
        }
        for (destination, value) in to.iter().zip(values) {
            self.write(destination, to_type, value);
        }
        Ok(())
    }
}
