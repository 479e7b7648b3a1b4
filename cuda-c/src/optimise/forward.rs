//! Turns `y[i] *= a; y[i] += b;` into one load and one store, as nvcc does, so that it can be fused.

use super::fuse::may_be_fused;
use crate::ir::{Code, Inst, Op, Operand};

/// Takes out the store of a product that is at once read back and then overwritten.
pub fn forward_products(code: &mut Code) {
    let insts = &mut code.insts;
    let accesses: Vec<_> = (0..insts.len())
        .filter(|&at| insts[at].has_effect() || matches!(insts[at].op, Op::Load(_) | Op::Asm(_)))
        .collect();
    for window in accesses.windows(3) {
        let &[first, load, last] = window else { continue };
        let (Op::Store(_), &[address, value @ Operand::Reg(product)]) =
            (&insts[first].op, &insts[first].args[..])
        else {
            continue;
        };
        let is_written = |reg| insts[first..last].iter().any(|inst| inst.outs.contains(&reg));
        let maker =
            || insts[..first].iter().rev().take(NEAR).find(|inst| inst.outs.contains(&product));
        if matches!((&insts[load].op, &insts[last].op), (Op::Load(_), Op::Store(_)))
            && [load, last].iter().all(|&at| same_place(&insts[first], &insts[at]))
            && maker().is_some_and(may_be_fused)
            && !is_written(product)
            && !address.reg().is_some_and(is_written)
        {
            // A copy with no result does nothing, and is removed as dead.
            (insts[first].op, insts[first].args) = (Op::Copy, Default::default());
            (insts[load].op, insts[load].args) = (Op::Copy, [value].into_iter().collect());
        }
    }
}

/// How far before its store a product is looked for.
const NEAR: usize = 32;

/// Whether both move one value, which is not `volatile`, at the same address.
fn same_place(a: &Inst, b: &Inst) -> bool {
    let place = |inst: &Inst| match inst.op {
        Op::Load(access) | Op::Store(access)
            if !access.volatile && inst.outs.len() + inst.args.len() == 2 =>
        {
            Some((inst.args[0], access.offset, inst.ty))
        }
        _ => None,
    };
    place(a).is_some() && place(a) == place(b)
}
