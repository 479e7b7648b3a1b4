//! Checks the IR's invariants:
//!
//! - No edge enters the entry block, and a value is in at most one block.
//! - Operands have the types that their operation takes, and a move's sides have one type.
//! - Unless the function is loose, a definition dominates its uses, and an edge moves a value
//!   into each phi of its target and into nothing else.

use super::{Block, Function, Op, Ty, Unary, Value};
use crate::analysis::Cfg;
use crate::library;

/// # Errors
/// The first invariant that does not hold.
pub fn verify(f: &Function) -> Result<(), String> {
    let cfg = Cfg::new(f);
    if !cfg.predecessors(Block::ENTRY).is_empty() {
        return Err("an edge enters the entry block".into());
    }
    let mut places = vec![None; f.insts.len()];
    for &block in &cfg.order {
        for (at, value) in f[block].phis.iter().chain(&f[block].insts).enumerate() {
            if places[value.index()].replace((block, at)).is_some() {
                return Err(format!("{value:?} is placed twice"));
            }
        }
    }
    let available = |value: Value, block: Block, at: usize| {
        let defined = places[value.index()].is_some_and(|(home, position)| {
            if home == block { position < at } else { cfg.dominates(home, block) }
        });
        let fine = defined || f.loose || f[value].op.is_leaf();
        fine.then_some(()).ok_or_else(|| format!("{value:?} is not defined in {block:?}"))
    };
    for &block in &cfg.order {
        let data = &f[block];
        for (at, &value) in data.insts.iter().enumerate() {
            f[value]
                .args
                .iter()
                .try_for_each(|&arg| available(arg, block, data.phis.len() + at))?;
            if !well_typed(f, value) {
                let types: Vec<_> = f[value].args.iter().map(|&arg| f.ty(arg)).collect();
                return Err(format!("{value:?} is given {types:?}: {:?}", f[value]));
            }
        }
        data.end.uses().try_for_each(|used| available(used, block, usize::MAX))?;
        if data.end.condition().is_some_and(|condition| f.ty(condition) != Ty::Bool)
            || data.end.moves().any(|(phi, source)| f.ty(phi) != f.ty(source))
        {
            return Err(format!("the end of {block:?} has a wrong type"));
        }
        for edge in data.end.edges().iter().filter(|_| !f.loose) {
            let mut moved: Vec<_> = edge.moves.iter().map(|&(phi, _)| phi).collect();
            let mut phis = f[edge.to].phis.to_vec();
            moved.sort();
            phis.sort();
            if moved != phis {
                return Err(format!("{block:?} does not fill the phis of {:?}", edge.to));
            }
        }
    }
    Ok(())
}

fn well_typed(f: &Function, value: Value) -> bool {
    let inst = &f[value];
    let types: Vec<_> = inst.args.iter().map(|&arg| f.ty(arg)).collect();
    let all = |ty: Ty| types.iter().all(|&given| given == ty);
    let is_integer = |ty: Ty| matches!(ty, Ty::U32 | Ty::U64);
    match inst.op {
        Op::Const(_) | Op::Input(_) | Op::Base(_) | Op::Phi => false,
        Op::Get(var) => inst.ty == f[var].ty,
        Op::Set(var) => types == [f[var].ty],
        Op::Unary(Unary::Not) => types == [inst.ty] && inst.ty != Ty::F32,
        Op::Unary(Unary::ToBits) => types == [Ty::F32],
        Op::Unary(_) | Op::HeapEntry => types == [Ty::U32],
        Op::Binary(op) if op.shifts() => types == [inst.ty, Ty::U32] && is_integer(inst.ty),
        Op::Binary(_) => types.len() == 2 && all(types[0]) && types[0] != Ty::F32,
        Op::Float(_) | Op::Ieee(_) => all(Ty::F32),
        Op::Select => types == [Ty::Bool, inst.ty, inst.ty],
        Op::Pack => all(Ty::U32) && 32 * types.len() as u32 == inst.ty.bits(),
        Op::Word(index) => 32 * u32::from(index) < types[0].bits() && types[0].bits() > 32,
        Op::Call(name) | Op::Effect(name) => library::parameter_types(name.name()) == types,
        Op::Load(_) | Op::WarpAccess => types.len() == 1 && is_integer(types[0]),
        Op::Store(access) | Op::Atomic(access, _) => {
            is_integer(types[0]) && types[1] == Ty::of_bytes(access.bytes.into())
        }
        Op::Read(_) => types == [Ty::U32],
        Op::Write(_) | Op::Update(..) => types.starts_with(&[Ty::U32, Ty::Bool]),
        Op::Check => types == [Ty::Bool, Ty::U32, Ty::U32, Ty::U32],
        Op::Builtin(_) | Op::Sync(_) | Op::Fence { .. } | Op::Collective(_) => true,
    }
}
