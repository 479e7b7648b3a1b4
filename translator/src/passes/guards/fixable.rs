//! Which arguments can become constants without changing a bit of any result.
//!
//! Integer results never change. Float ones can: a driver works out operations on constants in a
//! way of its own, and fuses what it is free to as it sees fit. So an argument that reaches float
//! arithmetic must stay a uniform. Any other may still decide branches and unroll loops, so none
//! is fixable if that could show a float operation a constant, or change what is fused.

use std::collections::BTreeSet;

use super::origins::{self, Kind, Origins, forwarded_reads};
use crate::ir::{Binary, Function, Input, Intrinsic, Lists, Op, Ty, Value};
use crate::{Uniform, library};

/// `f` must have its guards.
pub fn fixable_arguments(f: &Function) -> Vec<Uniform> {
    let users: Vec<_> = f.placed().filter(|&value| uses_floats(f, value)).collect();
    let mut reaches_floats = vec![false; f.insts.len() + f.stores.len()];
    if !users.is_empty() {
        let flows = flows(f);
        let mut pending: Vec<_> = users.iter().flat_map(|&user| &f[user].args).copied().collect();
        let constant = may_be_constant(f, &flows);
        let is_unsettled = |&operand: &Value| constant[operand.index()] && !is_literal(f, operand);
        if pending.iter().any(is_unsettled) || may_fuse(f, &users) {
            return Vec::new();
        }
        let sources = Lists::new(reaches_floats.len(), flows);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reaches_floats[node.index()], true) {
                pending.extend(sources.of(node));
            }
        }
    }
    let uses = f.use_counts();
    let fixable = |leaf: Value| match f[leaf].op {
        Op::Input(Input::Uniform(Uniform::Argument { parameter, word })) => {
            (uses[leaf.index()] > 0 && !reaches_floats[leaf.index()]).then_some((parameter, word))
        }
        _ => None,
    };
    let words: BTreeSet<_> = f.leaves().filter_map(fixable).collect();
    words.into_iter().map(|(parameter, word)| Uniform::Argument { parameter, word }).collect()
}

/// Whether it gives operands to the device's own float operations.
fn uses_floats(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::Float(_) => true,
        Op::Builtin(_) => f.ty(value) == Ty::F32,
        Op::Call(name) => {
            !is_guard(name) && !is_conversion(name) && library::uses_floats(name.name())
        }
        _ => false,
    }
}

fn is_guard(name: Intrinsic) -> bool {
    matches!(name, Intrinsic::Keep | Intrinsic::KeepDouble | Intrinsic::OpaqueZero)
}

/// These give the same whoever works them out.
fn is_conversion(name: Intrinsic) -> bool {
    matches!(name, Intrinsic::FromI32 | Intrinsic::IsNan)
}

/// Pairs of a node and one that a driver can see it made from. Stores are numbered after values.
fn flows(f: &Function) -> Vec<(Value, Value)> {
    let node_of = |store: usize| Value((f.insts.len() + store) as u32);
    let mut flows: Vec<_> = f.blocks.iter().flat_map(|block| block.end.moves()).collect();
    for value in f.placed() {
        let inst = &f[value];
        match inst.op {
            Op::Call(name) if is_guard(name) => {}
            Op::Write(cell) => flows.push((node_of(cell.store.0 as usize), inst.args[2])),
            op if op.is_pure() => flows.extend(inst.args.iter().map(|&arg| (value, arg))),
            _ => {}
        }
    }
    flows.extend(forwarded_reads(f).into_iter().map(|(store, read)| (read, node_of(store))));
    flows
}

/// For each node, whether it could be a constant in some iteration of a loop or arm of a branch.
fn may_be_constant(f: &Function, flows: &[(Value, Value)]) -> Vec<bool> {
    let mut constant = vec![false; f.insts.len() + f.stores.len()];
    let users = Lists::new(constant.len(), flows.iter().map(|&(to, from)| (from, to)).collect());
    let values = (0..f.insts.len() as u32).map(Value);
    let mut pending: Vec<_> = values.filter(|&value| f.constant_of(value).is_some()).collect();
    while let Some(node) = pending.pop() {
        if std::mem::replace(&mut constant[node.index()], true) {
            continue;
        }
        let follows = |user: &&Value| {
            let Some(inst) = f.insts.get(user.index()) else { return true };
            match inst.op {
                Op::Phi | Op::Read(_) => true,
                Op::Select => inst.args[1..].contains(&node),
                // One operand can decide these, as zero does a product.
                Op::Binary(op) if !matches!(op, Binary::Add | Binary::Sub | Binary::Xor) => {
                    !is_literal(f, node) || inst.args.iter().all(|arg| constant[arg.index()])
                }
                _ => inst.args.iter().all(|arg| constant[arg.index()]),
            }
        };
        pending.extend(users.of(node).iter().filter(follows));
    }
    constant
}

/// Whether it is the same constant whatever the arguments.
fn is_literal(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::Const(_) => true,
        Op::Pack => f[value].args.iter().all(|&arg| f.constant_of(arg).is_some()),
        _ => false,
    }
}

fn may_fuse(f: &Function, users: &[Value]) -> bool {
    let origins = origins::find(f);
    let sums = users.iter().filter(|&&user| Kind::of(f, user) == Some(Kind::Sum { fusable: true }));
    let mut terms = sums.flat_map(|&sum| &f[sum].args);
    terms.any(|term| origins[term.index()].meets(Origins::FUSABLE_PRODUCT))
}
