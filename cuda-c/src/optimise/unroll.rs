//! Unrolls two kinds of counted loop, as nvcc does: those that index a local array, so that it can
//! live in registers, and short ones that only read and compute, such as a tile's dot product, which
//! would spend most of their time on counting and bounds checks. Others stay as they are written.

use index_vec::index_vec;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Dominance, stable};
use crate::ir::fold;
use crate::ir::{Code, Inst, Op, Operand, Reg, Symbol, Ty};

const MOST_ITERATIONS: usize = 64;
/// The most instructions that one loop may become, and past which a function grows no more.
const LONGEST_LOOP: usize = 6000;
const LONGEST_FUNCTION: usize = 20_000;
const LONGEST_READING: usize = 640;

/// A label at `top`, a test of the counter and a branch out, the body, and a jump back at `bottom`.
struct Counted {
    top: usize,
    bottom: usize,
    counter: Reg,
    /// The counter's value in each iteration.
    values: Vec<u64>,
}

/// Unrolls loops that hold no other that qualifies. Whether there were any.
pub fn unroll(code: &mut Code, budget: &mut usize) -> bool {
    if code.insts.len() > LONGEST_FUNCTION {
        return false;
    }
    // The first and last instruction that mentions each register, and that jumps to each label.
    let mut mentions = index_vec![(usize::MAX, 0); code.registers.len()];
    let mut jumps = index_vec![(usize::MAX, 0); code.labels.len()];
    for (at, inst) in code.insts.iter().enumerate().filter(|(_, inst)| !inst.is_marker()) {
        let widen = |range: &mut (usize, usize)| *range = (range.0.min(at), at);
        inst.reads().chain(inst.outs.iter().copied()).for_each(|reg| widen(&mut mentions[reg]));
        inst.target().into_iter().for_each(|label| widen(&mut jumps[label]));
    }
    let (places, mut loops, mut length) = (code.places(), Vec::<Counted>::new(), code.insts.len());
    for (bottom, inst) in code.insts.iter().enumerate() {
        let Op::Jump(label) = inst.op else { continue };
        let top = places[label];
        if top > bottom
            || bottom - top > LONGEST_LOOP
            || loops.last().is_some_and(|last| last.bottom >= top)
        {
            continue;
        }
        let closed = code.insts[top + 1..bottom].iter().all(|inst| match inst.op {
            Op::Label(inner) => jumps[inner].0 > top && jumps[inner].1 < bottom,
            _ => true,
        });
        let Some(found) =
            counted(code, top, bottom).filter(|_| closed && jumps[label] == (bottom, bottom))
        else {
            continue;
        };
        let grown = found.values.len() * code.length(top..bottom);
        if grown <= LONGEST_LOOP.min(*budget)
            && length + grown <= LONGEST_FUNCTION
            && (indexes_a_slot(code, &found)
                || grown <= LONGEST_READING && only_reads(code, &found))
        {
            (length, *budget) = (length + grown, *budget - grown);
            loops.push(found);
        }
    }
    if loops.is_empty() {
        return false;
    }
    let stable = stable(code, &Dominance::new(code));
    for found in loops.iter().rev() {
        let own = |reg: Reg| {
            stable.get(reg) == Some(&true)
                && mentions[reg].0 > found.top
                && mentions[reg].1 < found.bottom
        };
        let copies = copies(code, found, own);
        code.insts.splice(found.top..=found.bottom, copies);
    }
    true
}

fn counted(code: &Code, top: usize, bottom: usize) -> Option<Counted> {
    use Operand::{Const, Reg};
    let [test, exit, .., next, step] = &code.insts[top + 1..bottom] else { return None };
    let (Op::Branch(out, leaves), &[Reg(counter), end @ Const(_)]) = (&exit.op, &test.args[..])
    else {
        return None;
    };
    let leaves_loop = !code.insts[top..bottom].iter().any(|inst| inst.op == Op::Label(*out));
    let writes = code.insts[top..bottom].iter().filter(|inst| inst.outs.contains(&counter)).count();
    let (&[stepped], &[Reg(same), by @ Const(_)]) = (&next.outs[..], &next.args[..]) else {
        return None;
    };
    let steps = same == counter
        && step.op == Op::Copy
        && step.outs[..] == [counter]
        && step.args[..] == [Reg(stepped)];
    let tests = matches!(test.op, Op::Compare(_)) && exit.args[..] == [Reg(test.outs[0])];
    let mut before = code.insts[..top].iter().rev().take(256).take_while(|inst| !inst.is_control());
    let start = before.find(|inst| inst.outs.contains(&counter))?;
    let (Op::Copy, &[Const(mut value)]) = (&start.op, &start.args[..]) else { return None };
    if !(leaves_loop && writes == 1 && steps && tests) {
        return None;
    }
    let mut values = Vec::new();
    while fold::instruction(&test.op, test.ty, &[Const(value), end])? != Const((*leaves).into()) {
        values.push(value);
        let Const(stepped) = fold::instruction(&next.op, next.ty, &[Const(value), by])? else {
            return None;
        };
        value = Some(stepped).filter(|_| values.len() <= MOST_ITERATIONS)?;
    }
    Some(Counted { top, bottom, counter, values })
}

fn only_reads(code: &Code, found: &Counted) -> bool {
    let body = &code.insts[found.top + 3..found.bottom];
    body.iter().any(|inst| matches!(inst.op, Op::Load(_))) && !body.iter().any(Inst::has_effect)
}

/// Whether the counter helps to pick an element of a local array.
fn indexes_a_slot(code: &Code, found: &Counted) -> bool {
    let (mut indices, mut pointers) = (FxHashSet::from_iter([found.counter]), FxHashSet::default());
    code.insts[found.top..found.bottom].iter().any(|inst| {
        let counts = inst.reads().any(|reg| indices.contains(&reg));
        let local = inst.op == Op::Offset
            && match inst.args[0] {
                Operand::Reg(reg) => pointers.contains(&reg),
                base => matches!(base, Operand::Address(Symbol::Slot(_), _)),
            };
        if counts && !matches!(inst.op, Op::Load(_) | Op::Call(_)) {
            indices.extend(inst.outs.iter().copied());
        }
        pointers.extend(inst.outs.iter().copied().filter(|_| local));
        local && counts
    })
}

/// The body once for each iteration, and then the test that ends the loop. A register that is the loop's
/// `own` is a new one in each copy.
fn copies(code: &mut Code, found: &Counted, own: impl Fn(Reg) -> bool) -> Vec<Inst> {
    let (body, mut out) = (code.insts[found.top + 1..found.bottom].to_vec(), Vec::new());
    for &value in &found.values {
        let (mut registers, mut labels) = (FxHashMap::default(), FxHashMap::default());
        for inst in &body {
            if let Op::Label(label) = inst.op {
                labels.insert(label, code.label(&code.labels[label].clone()));
            }
        }
        let mut rename = |reg: &mut Reg| {
            if own(*reg) {
                *reg = *registers
                    .entry(*reg)
                    .or_insert_with(|| code.registers.push(code.registers[*reg].clone()));
            }
        };
        for mut inst in body.iter().cloned() {
            for arg in &mut inst.args {
                match arg {
                    Operand::Reg(reg) if *reg == found.counter => *arg = Operand::Const(value),
                    Operand::Reg(reg) => rename(reg),
                    Operand::Const(_) | Operand::Address(..) => {}
                }
            }
            inst.outs.iter_mut().for_each(&mut rename);
            if let Op::Label(label) | Op::Jump(label) | Op::Branch(label, _) = &mut inst.op {
                *label = labels.get(label).copied().unwrap_or(*label);
            }
            out.push(inst);
        }
    }
    out.push(body[0].clone());
    out.extend(
        body[1].target().map(|exit| Inst::new(Op::Jump(exit), Ty::Pred, &[], &[], body[1].span)),
    );
    out
}
