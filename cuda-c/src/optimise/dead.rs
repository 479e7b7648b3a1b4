//! Removes what nothing needs.

use index_vec::{Idx, IndexVec, index_vec};

use super::markers;
use crate::ir::{Code, Op, Operand, Symbol};

pub fn remove(code: &mut Code) {
    let mut writers = index_vec![Vec::new(); code.registers.len()];
    // For each register, the stretch without control flow in which it is next overwritten unread.
    let (mut overwritten, mut stretch) = (index_vec![0; code.registers.len()], 1);
    let mut work = Vec::new();
    for (at, inst) in code.insts.iter().enumerate().rev() {
        stretch += usize::from(inst.is_control());
        for &out in &inst.outs {
            if std::mem::replace(&mut overwritten[out], stretch) != stretch {
                writers[out].push(at);
            }
        }
        inst.reads().for_each(|reg| overwritten[reg] = 0);
        work.extend(inst.has_effect().then_some(at));
    }
    let mut needed = vec![false; code.insts.len()];
    let mut is_read = index_vec![false; code.registers.len()];
    while let Some(at) = work.pop() {
        if !std::mem::replace(&mut needed[at], true) {
            for reg in code.insts[at].reads() {
                is_read[reg] = true;
                work.append(&mut writers[reg]);
            }
        }
    }
    let mut needed = needed.into_iter();
    code.insts
        .retain(|inst| needed.next() == Some(true) || markers::is_needed(inst, |reg| is_read[reg]));
}

/// Turns `t = a + b; x = t` into `x = a + b`.
pub fn coalesce(code: &mut Code) {
    let mut mentions = index_vec![0; code.registers.len()];
    for inst in &code.insts {
        inst.reads().chain(inst.outs.iter().copied()).for_each(|reg| mentions[reg] += 1);
    }
    // The last instruction that mentions each register, and the last of control flow.
    let (mut touched, mut fence) = (index_vec![None; code.registers.len()], None);
    for inst in std::mem::take(&mut code.insts) {
        if let (Op::Copy, &[out], &[Operand::Reg(temporary)]) =
            (&inst.op, &inst.outs[..], &inst.args[..])
        {
            if out == temporary {
                continue;
            }
            if let Some(at) = touched[temporary].filter(|_| mentions[temporary] == 2)
                && Some(at) > fence
                && Some(at) >= touched[out]
            {
                let maker: &mut crate::ir::Inst = &mut code.insts[at];
                // Inline PTX may write its results before it has read all its operands.
                let careless = matches!(maker.op, Op::Asm(_)) && touched[out] == Some(at);
                let position = maker.outs.iter().position(|&own| own == temporary);
                if let Some(position) = position.filter(|_| !careless && !maker.outs.contains(&out))
                {
                    (maker.outs[position], touched[out]) = (out, Some(at));
                    continue;
                }
            }
        }
        let at = Some(code.insts.len());
        inst.reads().chain(inst.outs.iter().copied()).for_each(|reg| touched[reg] = at);
        fence = if inst.is_control() { at } else { fence };
        code.insts.push(inst);
    }
}

/// Forgets unused registers, slots and labels, so that inlining copies only what is left.
pub fn compact(code: &mut Code) {
    let mut registers = Renumbering::of(&mut code.registers);
    let mut slots = Renumbering::of(&mut code.slots);
    let mut labels = Renumbering::of(&mut code.labels);
    for inst in &mut code.insts {
        for arg in &mut inst.args {
            match arg {
                Operand::Reg(reg) => registers.apply(reg, &mut code.registers),
                Operand::Address(Symbol::Slot(slot), _) => slots.apply(slot, &mut code.slots),
                Operand::Address(..) | Operand::Const(_) => {}
            }
        }
        inst.outs.iter_mut().for_each(|out| registers.apply(out, &mut code.registers));
        if let Op::Label(label) | Op::Jump(label) | Op::Branch(label, _) = &mut inst.op {
            labels.apply(label, &mut code.labels);
        }
    }
}

/// Each old item until it is moved, and then its new number.
struct Renumbering<I: Idx, T>(IndexVec<I, (Option<T>, I)>);

impl<I: Idx, T> Renumbering<I, T> {
    fn of(items: &mut IndexVec<I, T>) -> Self {
        Self(items.drain(..).map(|item| (Some(item), I::from_usize(0))).collect())
    }

    fn apply(&mut self, number: &mut I, kept: &mut IndexVec<I, T>) {
        let (item, new) = &mut self.0[*number];
        if let Some(item) = item.take() {
            *new = kept.push(item);
        }
        *number = *new;
    }
}
