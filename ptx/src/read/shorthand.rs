//! Operands that hide arithmetic: `r + 4` and `array[r]`. Each becomes instructions of its own,
//! placed before the one that holds it, so engines never meet them.

use ptxplay_source::Span;

use super::Parser;
use super::cursor::{Read, error};
use super::value::Wanted;
use crate::{Instruction, Modifier, Opcode, Operand, Register, RegisterId, Type, VariableId};

impl Parser<'_, '_> {
    /// Reads the `+ 4` after a register that began at `first`, and returns the sum.
    pub(super) fn register_sum(&mut self, register: RegisterId, first: Span) -> Read<Operand> {
        let ty = unsigned(self.function[register].ty.bits());
        let addend = self.cursor.constant()?.bits(ty, self.cursor.since(first))?;
        let sources = vec![Operand::Register(register), Operand::Immediate(addend)];
        Ok(self.compute(Opcode::Add, &[ty], &[], sources, first))
    }

    /// Reads the `r + 1]` of `array[r + 1]`, and returns the element's address in `bits` bits.
    pub(super) fn element(&mut self, array: VariableId, bits: u32, first: Span) -> Read<Operand> {
        let name = self.cursor.take();
        let index = self.lookup(name)?;
        let Operand::Register(register) = index else {
            return error(name.span, "expected a register");
        };
        self.check(&index, Wanted::POINTER, name.span)?;
        let ahead = self.cursor.offset()?;
        self.cursor.expect("]")?;
        let from = if self.function[register].ty.bits() == 64 { Type::S64 } else { Type::S32 };
        let stride = self.module[array].ty.bytes();
        let ty = unsigned(bits);
        let index = self.compute(Opcode::Cvt, &[ty, from], &[], vec![index], first);
        let base = Operand::Variable { id: array, offset: ahead.wrapping_mul(stride.into()) };
        let base = self.compute(Opcode::Mov, &[ty], &[], vec![base], first);
        let stride = Operand::Immediate(stride.into());
        Ok(self.compute(Opcode::Mad, &[ty], &[Modifier::Lo], vec![index, stride, base], first))
    }

    pub(super) fn temporary(&mut self, ty: Type) -> Operand {
        let number = self.function.registers.len() as u32;
        self.function.registers.push(Register { name: format!("%step{number}"), ty });
        Operand::Register(RegisterId(number))
    }

    /// Adds an instruction that writes a new register of its first type, and returns that.
    pub(super) fn compute(
        &mut self,
        opcode: Opcode,
        types: &[Type],
        modifiers: &[Modifier],
        mut operands: Vec<Operand>,
        first: Span,
    ) -> Operand {
        let result = self.temporary(types[0]);
        operands.insert(0, result.clone());
        self.function.body.push(Instruction {
            span: self.cursor.since(first),
            source: self.source,
            guard: None,
            opcode,
            types: types.to_vec(),
            modifiers: modifiers.to_vec(),
            operands,
        });
        result
    }
}

fn unsigned(bits: u32) -> Type {
    match bits {
        16 => Type::U16,
        32 => Type::U32,
        _ => Type::U64,
    }
}
