//! `atom` and `red`.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Operand, Type};

use super::operand::ty_of;
use super::{Lowered, Lowerer};
use crate::Math;
use crate::ir::{Access, AtomicOp, Intrinsic, Op};

impl Lowerer<'_> {
    pub(super) fn atomic(&mut self, inst: &Instruction) -> Lowered {
        let ty = inst.types[0];
        let (results, operands) = match inst.opcode {
            Opcode::Atom => (inst.operands[0].elements(), &inst.operands[1..]),
            _ => (&[] as &[Operand], &inst.operands[..]),
        };
        let op = self.atomic_op(inst, ty)?;
        let access = Access { strong: true, ..Access::new(inst.space(), ty.bytes()) };
        let address = self.address(&operands[0]);
        let expected = (op == AtomicOp::Cas).then(|| self.read(&operands[1], ty));
        let elements = operands[operands.len() - 1].elements();
        let values: Vec<_> = elements.iter().map(|element| self.read(element, ty)).collect();

        if values.len() > 1 && self.request.options.checked {
            self.f.check_alignment(address, ty.bytes() * values.len() as u32, true);
        }
        self.release(inst);
        for (index, value) in values.into_iter().enumerate() {
            let address = self.f.add(address, ty.bytes() * index as u32);
            let (op, args) = match expected {
                Some(expected) if ty.bytes() == 2 => {
                    let raised = self.f.shl(expected, 16);
                    (
                        AtomicOp::Combine(Intrinsic::SwapIfEqual16),
                        vec![address, self.f.or(raised, value)],
                    )
                }
                _ => (op, [address, value].into_iter().chain(expected).collect()),
            };
            let old = self.f.append(Op::Atomic(access, op), ty_of(ty), &args);
            if let Some(result) = results.get(index) {
                self.write(result, ty, old);
            }
        }
        self.acquire(inst);
        Ok(())
    }

    fn atomic_op(&self, inst: &Instruction, ty: Type) -> Lowered<AtomicOp> {
        use AtomicOp::*;
        let pick = |unsigned, signed_32, signed_64| match ty {
            Type::S32 => Combine(signed_32),
            Type::S64 => Combine(signed_64),
            _ => unsigned,
        };
        Ok(match () {
            () if inst.has(Modifier::Cas) => Cas,
            () if inst.has(Modifier::Exch) => Exchange,
            () if ty.is_float() => {
                let name = self.float_atomic(inst, ty)?;
                let is_plain = ty == Type::F32 && self.request.options.math != Math::Exact;
                if is_plain && inst.has(Modifier::Add) { AddF32(name) } else { Combine(name) }
            }
            () if inst.has(Modifier::Add) => Add,
            () if inst.has(Modifier::And) => And,
            () if inst.has(Modifier::Or) => Or,
            () if inst.has(Modifier::Xor) => Xor,
            () if inst.has(Modifier::Min) => pick(MinU, Intrinsic::LeastS32, Intrinsic::LeastS64),
            () if inst.has(Modifier::Max) => {
                pick(MaxU, Intrinsic::GreatestS32, Intrinsic::GreatestS64)
            }
            () if inst.has(Modifier::Inc) => Combine(Intrinsic::CountUp),
            () if inst.has(Modifier::Dec) => Combine(Intrinsic::CountDown),
            () => return Err(self.refuse(inst, "it names no operation")),
        })
    }
}
