//! Moves variables from memory to registers, one for each member or element.
//!
//! A slot qualifies if it is only ever loaded and stored, at fixed places.

use index_vec::{IndexVec, index_vec};

use std::collections::{BTreeMap, BTreeSet};

use ptxplay_source::Span;

use super::markers;
use crate::ir::{Code, Inst, Marker, Op, Operand, Reg, Register, SlotId, Symbol, Ty};

/// The register that holds the bytes from each offset on.
type Parts = BTreeMap<u64, Reg>;

/// Whether any slot was promoted.
pub fn promote(code: &mut Code) -> bool {
    let mut accesses: IndexVec<SlotId, Option<Vec<(u64, Ty)>>> =
        index_vec![Some(Vec::new()); code.slots.len()];
    for inst in code.insts.iter().filter(|inst| !inst.is_marker()) {
        let direct = access(code, inst);
        if let Some((slot, at, count)) = direct
            && let Some(list) = &mut accesses[slot]
        {
            list.extend((0..count).map(|n| (at + n * inst.ty.size(), inst.ty)));
        }
        for arg in &inst.args[usize::from(direct.is_some())..] {
            if let Operand::Address(Symbol::Slot(slot), _) = *arg {
                accesses[slot] = None;
            }
        }
    }
    let split = |(slot, list): (SlotId, Option<Vec<_>>)| split(code, slot, &list?);
    let parts: IndexVec<SlotId, _> = accesses.into_iter_enumerated().map(split).collect();
    if parts.iter().all(Option::is_none) {
        return false;
    }
    markers::mark_dangling(code, |slot| parts[slot].is_some());
    for inst in std::mem::take(&mut code.insts) {
        if let (Some(marker), &[Operand::Address(Symbol::Slot(slot), _)]) =
            (inst.marker(), &inst.args[..])
            && let Some(parts) = &parts[slot]
        {
            let declare =
                |&part: &Reg| Inst::new(inst.op.clone(), inst.ty, &[part], &[], inst.span);
            code.insts.extend(parts.values().filter(|_| *marker == Marker::Declare).map(declare));
            continue;
        }
        let found = access(code, &inst).and_then(|(slot, at, _)| Some((parts[slot].as_ref()?, at)));
        let Some((parts, at)) = found else {
            code.insts.push(inst);
            continue;
        };
        let mut rewriter = Rewriter { code, parts, span: inst.span };
        let places = (at..).step_by(inst.ty.size() as usize);
        for (&out, at) in inst.outs.iter().zip(places.clone()) {
            rewriter.read(out, at, inst.ty);
        }
        for (&value, at) in inst.args[1..].iter().zip(places) {
            rewriter.write(value, at, inst.ty);
        }
    }
    true
}

/// The slot, offset and number of scalars of a load or store that is aligned and within its slot.
fn access(code: &Code, inst: &Inst) -> Option<(SlotId, u64, u64)> {
    let (Op::Load(access) | Op::Store(access)) = inst.op else { return None };
    let Operand::Address(Symbol::Slot(slot), at) = inst.args[0] else { return None };
    let at = u64::try_from(at.checked_add(access.offset)?).ok()?;
    let (count, size) = ((inst.outs.len() + inst.args.len() - 1) as u64, inst.ty.size());
    (at % size == 0 && at + count * size <= code.slots[slot].size).then_some((slot, at, count))
}

/// Cuts a slot so that each access is one part, or halves that are, and so on down to 16 bits.
fn split(code: &mut Code, slot: SlotId, accesses: &[(u64, Ty)]) -> Option<Parts> {
    let cuts: BTreeSet<_> = accesses.iter().flat_map(|&(at, ty)| [at, at + ty.size()]).collect();
    let mut types = BTreeMap::new();
    let mut work: Vec<_> = accesses.iter().rev().copied().collect();
    while let Some((at, ty)) = work.pop() {
        if cuts.range(at + 1..at + ty.size()).next().is_none() {
            let first = *types.entry(at).or_insert(ty);
            if (first == Ty::Pred) != (ty == Ty::Pred) || first.size() != ty.size() {
                return None;
            }
        } else if ty.size() > 2 {
            let half = Ty::unsigned(ty.size() / 2);
            work.extend([(at, half), (at + half.size(), half)]);
        } else {
            return None;
        }
    }
    let slot = code.slots[slot].clone();
    let parts = types.into_iter().map(|(at, ty)| {
        let name = slot.name.as_ref().map(|name| {
            let mut name = name.to_string();
            slot.shape.spell_path(at, &mut name);
            name.into()
        });
        (at, code.registers.push(Register { ty, name }))
    });
    Some(parts.collect::<Parts>()).filter(|parts| !parts.is_empty())
}

struct Rewriter<'a> {
    code: &'a mut Code,
    parts: &'a Parts,
    span: Span,
}

impl Rewriter<'_> {
    fn whole(&self, at: u64, ty: Ty) -> Option<(Reg, Ty)> {
        let part = self.parts.get(&at).map(|&reg| (reg, self.code.registers[reg].ty));
        part.filter(|(_, own)| own.size() == ty.size())
    }

    fn push(&mut self, op: Op, ty: Ty, out: Reg, args: &[Operand]) {
        self.code.insts.push(Inst::new(op, ty, &[out], args, self.span));
    }

    fn read(&mut self, out: Reg, at: u64, ty: Ty) {
        if let Some((part, own)) = self.whole(at, ty) {
            let op = if own.like(ty) { Op::Copy } else { Op::Bitcast };
            return self.push(op, ty, out, &[Operand::Reg(part)]);
        }
        let half = Ty::unsigned(ty.size() / 2);
        let halves = [at, at + half.size()].map(|at| {
            let reg = self.code.register(half);
            self.read(reg, at, half);
            Operand::Reg(reg)
        });
        self.push(Op::Pack, ty, out, &halves);
    }

    fn write(&mut self, value: Operand, at: u64, ty: Ty) {
        if let Some((part, own)) = self.whole(at, ty) {
            return self.push(
                if own.like(ty) { Op::Copy } else { Op::Bitcast },
                own,
                part,
                &[value],
            );
        }
        let half = Ty::unsigned(ty.size() / 2);
        for (op, at) in [(Op::Low, at), (Op::High, at + half.size())] {
            let reg = self.code.register(half);
            self.push(op, half, reg, &[value]);
            self.write(Operand::Reg(reg), at, half);
        }
    }
}
