//! Fuses products with the sums and differences that use them, where NVIDIA's tools do.
//!
//! nvcc fuses some, and leaves the rest for `ptxas`. Between them, a product is fused if every use
//! of it is a sum or a difference, perhaps through a negation, and in whichever block. Otherwise it
//! is rounded once for all its uses. Of two such products in one sum, the first is fused.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::flow::{Dominance, stable};
use crate::ir::{Asm, Binary, Code, Constraint, Inst, Op, Operand, Reg, Ty, fold};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Multiply,
    Negate,
    Add,
    Subtract,
}

/// Halves have no operations in the IR, so theirs are inline PTX.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Native(Ty),
    Inline(&'static str),
}

/// A register that holds a product, or its negation.
#[derive(Clone, Copy)]
struct Product {
    /// The place of the multiplication.
    at: usize,
    format: Format,
    negated: bool,
}

fn step(inst: &Inst) -> Option<(Step, Format)> {
    let step = match &inst.op {
        Op::Asm(asm) if !asm.volatile => return inline_step(&asm.text),
        // nvcc makes this a sum.
        Op::Binary(Binary::Mul) if inst.args.iter().any(|&it| is_two(inst.ty, it)) => return None,
        Op::Binary(Binary::Mul) => Step::Multiply,
        Op::Neg => Step::Negate,
        Op::Binary(Binary::Add) => Step::Add,
        Op::Binary(Binary::Sub) => Step::Subtract,
        _ => return None,
    };
    inst.ty.is_float().then_some((step, Format::Native(inst.ty)))
}

fn is_two(ty: Ty, operand: Operand) -> bool {
    matches!(operand, Operand::Const(bits) if fold::real(ty, bits) == 2.0)
}

fn inline_step(text: &str) -> Option<(Step, Format)> {
    let (instruction, operands) = text.split_once(' ')?;
    let (opcode, ty) = instruction.split_once('.')?;
    let step = match (opcode, operands) {
        ("mul", "%0, %1, %2;") => Step::Multiply,
        ("neg", "%0, %1;") => Step::Negate,
        ("add", "%0, %1, %2;") => Step::Add,
        ("sub", "%0, %1, %2;") => Step::Subtract,
        _ => return None,
    };
    let ty = ["f16", "f16x2"].into_iter().find(|&known| known == ty)?;
    Some((step, Format::Inline(ty)))
}

/// Whether `inst` makes a float product or a negation, whose uses [`fuse`] must see directly.
pub fn may_be_fused(inst: &Inst) -> bool {
    matches!(step(inst), Some((Step::Multiply | Step::Negate, _)))
}

/// The multiplications stay, for [`super::dead::remove`] to take out.
pub fn fuse(code: &mut Code) {
    let stable = stable(code, &Dominance::new(code));
    let products = fusable_products(code, &stable);
    let sums: FxHashMap<usize, Sum> = (code.insts.iter().enumerate())
        .filter_map(|(at, inst)| Some((at, Sum::of(inst, &products)?)))
        .collect();
    let (mut factors, mut copies) = (FxHashMap::default(), FxHashMap::default());
    let changed = changed_factors(code, &sums, &stable);
    for at in (0..code.insts.len()).filter(|at| changed.contains_key(at)) {
        let mut own = [0, 1].map(|index| code.insts[at].args[index]);
        for (factor, _) in own.iter_mut().zip(changed[&at]).filter(|(_, changes)| *changes) {
            let Some(ty) = factor.reg().map(|reg| code.registers[reg].ty) else { continue };
            let kept = code.register(ty);
            let copy = Inst::new(Op::Copy, ty, &[kept], &[*factor], code.insts[at].span);
            copies.entry(at).or_insert_with(Vec::new).push(copy);
            *factor = Operand::Reg(kept);
        }
        factors.insert(at, own);
    }
    for (at, inst) in std::mem::take(&mut code.insts).into_iter().enumerate() {
        code.insts.extend(copies.remove(&at).unwrap_or_default());
        match sums.get(&at) {
            Some(sum) => sum.write(code, &inst, factors[&sum.product.at]),
            None => code.insts.push(inst),
        }
    }
}

fn fusable_products(code: &Code, stable: &IndexVec<Reg, bool>) -> IndexVec<Reg, Option<Product>> {
    let mut products: IndexVec<Reg, Option<Product>> = index_vec![None; code.registers.len()];
    for (at, inst) in code.insts.iter().enumerate() {
        let Some(&out) = inst.outs.first().filter(|&&out| stable[out]) else { continue };
        products[out] = match (step(inst), &inst.args[..]) {
            (Some((Step::Multiply, format)), [_, _]) => {
                Some(Product { at, format, negated: false })
            }
            (Some((Step::Negate, format)), &[Operand::Reg(inner)]) => products[inner]
                .filter(|product| product.format == format)
                .map(|product| Product { negated: !product.negated, ..product }),
            _ => None,
        };
    }
    let mut is_rounded = vec![false; code.insts.len()];
    for inst in &code.insts {
        for product in inst.reads().filter_map(|reg| products[reg]) {
            is_rounded[product.at] |= match (step(inst), &inst.args[..]) {
                (Some((_, format)), _) if format != product.format => true,
                (Some((Step::Add, _)), [_, _]) => false,
                (Some((Step::Subtract, _)), [a, b]) => a == b,
                (Some((Step::Negate, _)), _) => {
                    inst.outs.iter().any(|&out| products[out].is_none())
                }
                _ => true,
            };
        }
    }
    products.into_iter().map(|product| product.filter(|it| !is_rounded[it.at])).collect()
}

/// For each multiplication that is fused, whether each factor may change before one of its sums.
fn changed_factors(
    code: &Code,
    sums: &FxHashMap<usize, Sum>,
    stable: &IndexVec<Reg, bool>,
) -> FxHashMap<usize, [bool; 2]> {
    let mut changed = FxHashMap::<usize, [bool; 2]>::default();
    let (mut written, mut label) = (index_vec![0; code.registers.len()], 0);
    for (at, inst) in code.insts.iter().enumerate() {
        if let Some(made) = sums.get(&at).map(|sum| sum.product.at) {
            let is_near = (label..at).contains(&made);
            let changes = |reg: Reg| !stable[reg] && (!is_near || written[reg] > made);
            for (flag, factor) in
                changed.entry(made).or_default().iter_mut().zip(&code.insts[made].args)
            {
                *flag |= factor.reg().is_some_and(changes);
            }
        }
        inst.outs.iter().for_each(|&out| written[out] = at);
        if let Op::Label(_) = inst.op {
            label = at;
        }
    }
    changed
}

/// A sum or a difference as a product, with its sign, plus an addend.
struct Sum {
    product: Product,
    addend: Operand,
    subtracts: bool,
}

impl Sum {
    fn of(inst: &Inst, products: &IndexVec<Reg, Option<Product>>) -> Option<Self> {
        let (Some((step @ (Step::Add | Step::Subtract), _)), &[a, b]) =
            (step(inst), &inst.args[..])
        else {
            return None;
        };
        let subtracts = step == Step::Subtract;
        let [first, second] = [a, b].map(|operand| products[operand.reg()?]);
        let second = second.map(|it| Product { negated: it.negated != subtracts, ..it });
        // nvcc turns `-p + q` into `q - p`.
        let is_turned = |it: &Product| it.negated && second.is_some_and(|other| !other.negated);
        match first.filter(|it| !is_turned(it)) {
            Some(product) => Some(Self { product, addend: b, subtracts }),
            None => second.map(|product| Self { product, addend: a, subtracts: false }),
        }
    }

    fn write(&self, code: &mut Code, sum: &Inst, mut factors: [Operand; 2]) {
        let (format, ty) = (self.product.format, code.registers[sum.outs[0]].ty);
        let inline = |text: String, count| {
            let inputs = vec![(Constraint::Register, ty); count];
            Op::Asm(Rc::new(Asm { text, inputs, volatile: false }))
        };
        let mut negate = |value: Operand| {
            let op = match (format, value) {
                (Format::Native(ty), Operand::Const(bits)) => {
                    return Operand::Const(fold::negate(ty, bits));
                }
                (Format::Native(_), _) => Op::Neg,
                (Format::Inline(name), _) => inline(format!("neg.{name} %0, %1;"), 1),
            };
            let out = code.register(ty);
            code.insts.push(Inst::new(op, sum.ty, &[out], &[value], sum.span));
            Operand::Reg(out)
        };
        if self.product.negated {
            let cheaper = usize::from(matches!(factors[1], Operand::Const(_)));
            factors[cheaper] = negate(factors[cheaper]);
        }
        let addend = if self.subtracts { negate(self.addend) } else { self.addend };
        let op = match format {
            Format::Native(_) => Op::MulAdd,
            Format::Inline(name) => inline(format!("fma.rn.{name} %0, %1, %2, %3;"), 3),
        };
        code.insts.push(Inst::new(
            op,
            sum.ty,
            &sum.outs,
            &[factors[0], factors[1], addend],
            sum.span,
        ));
    }
}
