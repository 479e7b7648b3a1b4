//! Puts functions' bodies in place of their calls.

use super::markers;
use crate::ir::{Code, FunctionId, Inst, Op, Operand, Symbol};

/// Inlines each call for which `body` gives code.
pub fn inline<'a>(code: &mut Code, mut body: impl FnMut(FunctionId) -> Option<&'a Code>) {
    for inst in std::mem::take(&mut code.insts) {
        let callee = match (&inst.op, inst.args.first()) {
            (Op::Call(_), Some(&Operand::Address(Symbol::Function(id), 0))) => body(id),
            _ => None,
        };
        match callee {
            Some(callee) => splice(code, callee, &inst),
            None => code.insts.push(inst),
        }
    }
}

fn splice(code: &mut Code, callee: &Code, call: &Inst) {
    let (registers, slots, labels) = (code.registers.len(), code.slots.len(), code.labels.len());
    code.registers.extend(callee.registers.iter().cloned());
    code.slots.extend(callee.slots.iter().cloned());
    code.labels.extend(callee.labels.iter().cloned());
    let end = code.label("return");
    let [start_markers, end_markers] = markers::around(callee, slots, call);
    code.insts.extend(start_markers);
    for inst in &callee.insts {
        let mut inst = inst.clone();
        // The library has no lines of its own.
        if inst.span.line == 0 {
            inst.span = call.span;
        }
        inst.outs.iter_mut().for_each(|out| *out += registers);
        for arg in &mut inst.args {
            match arg {
                Operand::Reg(reg) => *reg += registers,
                Operand::Address(Symbol::Slot(slot), _) => *slot += slots,
                Operand::Address(..) | Operand::Const(_) => {}
            }
        }
        match &mut inst.op {
            Op::Label(label) | Op::Jump(label) | Op::Branch(label, _) => *label += labels,
            &mut Op::Parameter(index, _) => {
                inst = Inst::new(Op::Copy, inst.ty, &inst.outs, &[call.args[index + 1]], call.span);
            }
            Op::Return => {
                if !inst.args.is_empty() {
                    code.insts.push(Inst::new(
                        Op::Copy,
                        call.ty,
                        &call.outs,
                        &inst.args,
                        inst.span,
                    ));
                }
                inst = Inst::control(Op::Jump(end), inst.span);
            }
            _ => {}
        }
        code.insts.push(inst);
    }
    code.insts.push(Inst::control(Op::Label(end), call.span));
    code.insts.extend(end_markers);
}
