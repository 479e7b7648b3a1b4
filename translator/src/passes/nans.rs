//! Gives a NaN that the device computes NVIDIA's bits, before anything can look at them. Otherwise
//! `printf` would write `-nan` on most devices where NVIDIA's writes `nan`.

use rustc_hash::FxHashMap;

use crate::ir::{Builtin, Edit, Function, Intrinsic, Lists, Op, Ty, Unary, Value};
use crate::{Math, Request};

pub fn settle_nans(f: &mut Function, request: &Request) {
    if !request.target.floats.other_nans || request.options.math != Math::Native {
        return;
    }
    let is_computed = computed_values(f);
    // A NaN that was only loaded keeps its bits, so it is settled before it can mix with one.
    let is_open = |f: &Function, value: Value| {
        is_computed.get(value.index()) == Some(&true) && f.constant_of(value).is_none()
    };
    let mut settled = FxHashMap::default();
    let mut settle = |f: &mut Function, value: Value| match is_open(f, value) {
        true => *settled
            .entry((f.cursor, value))
            .or_insert_with(|| f.call(Intrinsic::SettleNan, &[value])),
        false => value,
    };
    f.rewrite(|f, value| {
        let exposed = match f[value].op {
            Op::Unary(Unary::ToBits) => 0..1,
            Op::Write(_) => 2..3,
            Op::Select if !is_computed[value.index()] => 1..3,
            _ => 0..0,
        };
        exposed.for_each(|at| f[value].args[at] = settle(f, f[value].args[at]));
        Edit::Keep
    });
    f.convert_moves(
        |phi| (!is_computed[phi.index()]).then(|| [phi].into_iter().collect()),
        |f, source| [settle(f, source)].into_iter().collect(),
    );
}

/// For each value, whether it is an `F32` that only arithmetic could have made a NaN.
fn computed_values(f: &Function) -> Vec<bool> {
    let mut flows = Vec::from_iter(f.blocks.iter().flat_map(|block| block.end.moves()));
    for select in f.placed().filter(|&value| f[value].op == Op::Select) {
        flows.extend(f[select].args[1..].iter().map(|&source| (select, source)));
    }
    let users = Lists::new(f.insts.len(), flows.iter().map(|&(to, from)| (from, to)).collect());
    let values = || (0..f.insts.len() as u32).map(Value);
    let mut is_computed = vec![true; f.insts.len()];
    let mut pending = Vec::from_iter(values().filter(|&value| !may_be_computed(f, value)));
    while let Some(value) = pending.pop() {
        if std::mem::take(&mut is_computed[value.index()]) {
            pending.extend(users.of(value));
        }
    }
    // These are never NaN: they spoil no phi, and need no settling.
    for value in values() {
        is_computed[value.index()] &= !matches!(
            f[value].op,
            Op::Builtin(Builtin::F32) | Op::Call(Intrinsic::FromI32 | Intrinsic::ClampToUnit)
        );
    }
    is_computed
}

fn may_be_computed(f: &Function, value: Value) -> bool {
    f.ty(value) == Ty::F32
        && match f[value].op {
            Op::Const(bits) => !f32::from_bits(bits as u32).is_nan(),
            Op::Call(Intrinsic::Keep) => may_be_computed(f, f[value].args[0]),
            Op::Float(_) | Op::Builtin(_) | Op::Call(_) | Op::Phi | Op::Select => true,
            _ => false,
        }
}
