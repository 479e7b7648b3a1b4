//! Refuses a kernel whose calls multiply without end. It needs no loop, so no budget would stop it.

use std::collections::HashMap;

use crate::limits;
use ptxplay_ptx::{Callee, Function, FunctionId, Instruction, Module, Opcode, Operand};
use ptxplay_source::Diagnostic;

/// `functions` are the kernel and all that it may call, callers first.
pub(super) fn check(module: &Module, functions: &[FunctionId]) -> Result<(), Diagnostic> {
    let exits = |&id: &FunctionId| module[id].body.iter().any(|i| i.opcode == Opcode::Exit);
    // After such a call, the caller may never make its others.
    if functions.len() == 1 || functions[1..].iter().any(exits) {
        return Ok(());
    }
    let mut fewest = HashMap::new();
    for &id in functions.iter().rev() {
        fewest.insert(id, fewest_calls(&module[id], &fewest));
    }
    if fewest[&functions[0]] <= limits::UNAVOIDABLE_CALLS {
        return Ok(());
    }
    let (kernel, limit) = (&module[functions[0]], limits::UNAVOIDABLE_CALLS);
    let message = format!("each thread would make more than the limit of {limit} nested calls");
    Err(Diagnostic::error(kernel.span, message)
        .with_help("its functions call each other so often that it could not be inlined or run"))
}

/// No way through `function` makes fewer. What is not yet known, such as what follows a jump
/// backwards, counts as none.
fn fewest_calls(function: &Function, known: &HashMap<FunctionId, u64>) -> u64 {
    let mut from = vec![0u64; function.body.len() + 1];
    for (at, instruction) in function.body.iter().enumerate().rev() {
        let next = from[at + 1];
        let taken = match (instruction.opcode, instruction.operands.first()) {
            (Opcode::Bra, Some(&Operand::Label(target))) => from[target as usize],
            (Opcode::Bra | Opcode::Brx | Opcode::Ret | Opcode::Exit | Opcode::Trap, _) => 0,
            _ => next.saturating_add(own_calls(instruction, known)),
        };
        from[at] = if instruction.guard.is_some() { taken.min(next) } else { taken };
    }
    from[0]
}

fn own_calls(instruction: &Instruction, known: &HashMap<FunctionId, u64>) -> u64 {
    match instruction.call().map(|call| call.callee) {
        Some(Callee::Direct(id)) => known.get(&id).map_or(1, |calls| calls.saturating_add(1)),
        Some(Callee::Indirect(_)) => 1,
        None => 0,
    }
}
