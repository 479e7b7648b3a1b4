//! Brings code within PTX's rules, and finds which state space each pointer is in.
//!
//! A register that only ever points into one space holds an address in that space, so that its
//! accesses can be `ld.shared` or `st.global`. Any other use of it goes through `cvta`.

use index_vec::{IndexVec, index_vec};

use rustc_hash::FxHashMap;

use crate::ir::{
    self, Code, Compare, Constraint, Function, Inst, Module, Op, Operand, Space, Symbol, Ty,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Points {
    NotYetKnown,
    Into(Space),
    Anywhere,
}

pub struct Spaces<'a> {
    module: &'a Module,
    registers: IndexVec<ir::Reg, Points>,
}

impl Spaces<'_> {
    /// None for a generic address.
    pub fn of(&self, operand: Operand) -> Option<Space> {
        if let Points::Into(space) = self.points(operand) { Some(space) } else { None }
    }

    fn points(&self, operand: Operand) -> Points {
        match operand {
            Operand::Reg(reg) => self.registers.get(reg).copied().unwrap_or(Points::Anywhere),
            Operand::Address(Symbol::Slot(_), _) => Points::Into(Space::Local),
            Operand::Address(Symbol::Global(id), _) => Points::Into(self.module.globals[id].space),
            Operand::Address(..) | Operand::Const(_) => Points::Anywhere,
        }
    }

    /// Whether it settled. Generic addresses are always right, so it need not.
    fn infer(&mut self, code: &Code) -> bool {
        let meet = |a, b| match (a, b) {
            (Points::NotYetKnown, other) | (other, Points::NotYetKnown) => other,
            _ if a == b => a,
            _ => Points::Anywhere,
        };
        (0..32).any(|_| {
            let mut settled = true;
            for inst in code.insts.iter().filter(|inst| !inst.is_marker()) {
                let given = match inst.op {
                    Op::ToGlobal => Points::Into(Space::Global),
                    _ => (inst.args[..passed_on(inst)].iter().map(|&arg| self.points(arg)))
                        .reduce(meet)
                        .unwrap_or(Points::Anywhere),
                };
                for &out in &inst.outs {
                    let points = meet(self.registers[out], given);
                    settled &= std::mem::replace(&mut self.registers[out], points) == points;
                }
            }
            settled
        })
    }
}

/// How many of the first operands are pointers that the result stays beside.
fn passed_on(inst: &Inst) -> usize {
    match inst.op {
        Op::Copy | Op::Offset => 1,
        Op::Select => 2,
        _ => 0,
    }
}

/// The type of an instruction's nth operand.
pub fn operand_type(inst: &Inst, index: usize) -> Ty {
    match (&inst.op, index) {
        (Op::Load(_) | Op::Store(_) | Op::Call(_), 0) => Ty::U64,
        (Op::Call(types), _) => types[index - 1],
        (Op::Asm(asm), _) => asm.inputs[index].1,
        (Op::Select, 2) => Ty::Pred,
        (Op::Binary(op), 1) if op.is_shift() => Ty::U32,
        (Op::Convert(from), _) => *from,
        (Op::Offset, _) => Ty::S64,
        (Op::Pack, _) => Ty::unsigned(inst.ty.size() / 2),
        (Op::Low | Op::High, _) => Ty::unsigned(inst.ty.size() * 2),
        _ => inst.ty,
    }
}

pub fn legalise<'a>(module: &'a Module, function: &Function, code: &mut Code) -> Spaces<'a> {
    for inst in std::mem::take(&mut code.insts) {
        expand(function, code, inst);
    }
    let mut spaces =
        Spaces { module, registers: index_vec![Points::NotYetKnown; code.registers.len()] };
    if !spaces.infer(code) {
        spaces.registers.raw.fill(Points::Anywhere);
    }
    let mut legaliser =
        Legaliser { code, spaces, entry: Vec::new(), addresses: FxHashMap::default() };
    for mut inst in std::mem::take(&mut legaliser.code.insts) {
        for index in 0..if inst.is_marker() { 0 } else { inst.args.len() } {
            inst.args[index] = legaliser.operand(&inst, index);
        }
        legaliser.code.insts.push(inst);
    }
    let Legaliser { code, spaces, mut entry, .. } = legaliser;
    entry.iter_mut().for_each(|inst| inst.span = function.span);
    code.insts.splice(..0, entry);
    spaces
}

/// A kernel's pointers are global, and memory holds a predicate as a byte.
fn expand(function: &Function, code: &mut Code, inst: Inst) {
    use Operand::{Const, Reg};
    let new = |op, ty, out: &[ir::Reg], args: &[Operand]| Inst::new(op, ty, out, args, inst.span);
    let pair = match inst.op {
        Op::Parameter(index, _) if function.parameters[index].is_global_pointer => {
            let raw = code.register(Ty::U64);
            [
                new(inst.op.clone(), inst.ty, &[raw], &[]),
                new(Op::ToGlobal, inst.ty, &inst.outs, &[Reg(raw)]),
            ]
        }
        Op::Load(_) if inst.ty == Ty::Pred => {
            let byte = code.register(Ty::U16);
            let test = new(Op::Compare(Compare::Ne), Ty::U16, &inst.outs, &[Reg(byte), Const(0)]);
            [new(inst.op.clone(), Ty::U8, &[byte], &inst.args), test]
        }
        Op::Store(_) if inst.ty == Ty::Pred => {
            let Reg(_) = inst.args[1] else { return code.insts.push(Inst { ty: Ty::U8, ..inst }) };
            let byte = code.register(Ty::U16);
            let select = new(Op::Select, Ty::U16, &[byte], &[Const(1), Const(0), inst.args[1]]);
            [select, new(inst.op.clone(), Ty::U8, &[], &[inst.args[0], Reg(byte)])]
        }
        _ => return code.insts.push(inst),
    };
    code.insts.extend(pair);
}

struct Legaliser<'a, 'b> {
    code: &'b mut Code,
    spaces: Spaces<'a>,
    /// The addresses of variables go into registers once, at the start.
    entry: Vec<Inst>,
    addresses: FxHashMap<Operand, Operand>,
}

impl Legaliser<'_, '_> {
    fn operand(&mut self, inst: &Inst, index: usize) -> Operand {
        let (mut arg, ty) = (inst.args[index], operand_type(inst, index));
        let constraint = if let Op::Asm(asm) = &inst.op { Some(asm.inputs[index].0) } else { None };
        let accessed = index == 0 && matches!(inst.op, Op::Load(_) | Op::Store(_))
            || constraint == Some(Constraint::Address);
        let called = index == 0 && matches!(inst.op, Op::Call(_));
        let stays = accessed
            || index < passed_on(inst) && self.spaces.of(Operand::Reg(inst.outs[0])).is_some();
        let space = self.spaces.of(arg).filter(|_| !stays);

        if let Operand::Address(symbol, offset) = arg {
            let function = matches!(symbol, Symbol::Function(_) | Symbol::Service(_));
            let direct = if function { called && offset == 0 } else { accessed };
            if !direct && (inst.op != Op::Copy || space.is_some()) {
                arg = self.address(arg, symbol);
            }
        }
        let needs_register = accessed
            || called
            || constraint == Some(Constraint::Register)
            || matches!(inst.op, Op::Pack | Op::Convert(_))
            || ty == Ty::Pred && inst.op != Op::Copy;
        let op = match space {
            Some(space) => Op::ToGeneric(space),
            None if needs_register && matches!(arg, Operand::Const(_)) => Op::Copy,
            None => return arg,
        };
        let out = self.code.register(ty);
        self.code.insts.push(Inst::new(op, ty, &[out], &[arg], inst.span));
        Operand::Reg(out)
    }

    fn address(&mut self, address: Operand, symbol: Symbol) -> Operand {
        *self.addresses.entry(address).or_insert_with(|| {
            let out = self.code.register(Ty::U64);
            self.code.registers[out].name = match symbol {
                Symbol::Slot(slot) => self.code.slots[slot].name.clone(),
                Symbol::Global(id) => Some(self.spaces.module.globals[id].name.clone()),
                Symbol::Function(_) | Symbol::Service(_) => None,
            };
            self.entry.push(Inst::new(Op::Copy, Ty::U64, &[out], &[address], Default::default()));
            Operand::Reg(out)
        })
    }
}
