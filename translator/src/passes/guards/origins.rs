//! Which float operations may have made each value, as far as a driver could tell.

use std::ops::BitOr;

use super::is_constant;
use crate::analysis::reverse_postorder;
use crate::ir::{Builtin, Float, Function, Home, Intrinsic, Lists, Op, Sync, Unary, Value};

/// One of the device's own f32 or f64 operations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Sum {
        fusable: bool,
    },
    Product {
        fusable: bool,
    },
    Fma,
    /// A quotient, root, power or logarithm.
    Function,
    Comparison,
}

impl Kind {
    pub fn of(f: &Function, value: Value) -> Option<Self> {
        Some(match f[value].op {
            Op::Float(Float::Add { fusable } | Float::Sub { fusable }) => Kind::Sum { fusable },
            Op::Call(
                Intrinsic::DoubleAdd
                | Intrinsic::DoubleSub
                | Intrinsic::IeeeAdd
                | Intrinsic::IeeeSub,
            ) => Kind::Sum { fusable: false },
            Op::Float(Float::Mul { fusable }) => Kind::Product { fusable },
            Op::Call(Intrinsic::DoubleMul | Intrinsic::IeeeMul | Intrinsic::IeeeMulUnfused) => {
                Kind::Product { fusable: false }
            }
            Op::Float(Float::Fma) | Op::Call(Intrinsic::DoubleFma | Intrinsic::IeeeFma) => {
                Kind::Fma
            }
            Op::Float(Float::Div)
            | Op::Builtin(Builtin::Sqrt | Builtin::Exp2 | Builtin::Log2)
            | Op::Call(Intrinsic::DoubleDiv | Intrinsic::DoubleSqrt) => Kind::Function,
            Op::Call(Intrinsic::IeeeLog2 | Intrinsic::IeeeInverseSqrt) => Kind::Function,
            Op::Float(Float::Eq | Float::Lt | Float::Le) => Kind::Comparison,
            _ => return None,
        })
    }
}

/// A set of kinds of operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origins(u8);

impl Origins {
    pub const NONE: Self = Self(0);
    pub const SUM: Self = Self(1);
    pub const FUSABLE_PRODUCT: Self = Self(2);
    pub const ROUNDED_PRODUCT: Self = Self(4);
    pub const PRODUCT: Self = Self(Self::FUSABLE_PRODUCT.0 | Self::ROUNDED_PRODUCT.0);
    pub const FMA: Self = Self(8);
    pub const FUNCTION: Self = Self(16);
    /// Any operation that has a constant operand.
    pub const WITH_CONSTANT: Self = Self(32);

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn of(f: &Function, value: Value) -> Self {
        let kind = match Kind::of(f, value) {
            _ if hides_result(f[value].op) => return Self::NONE,
            _ if f[value].op == Op::Call(Intrinsic::FmaWatched) => Self::SUM,
            Some(Kind::Sum { .. }) => Self::SUM,
            Some(Kind::Product { fusable: true }) => Self::FUSABLE_PRODUCT,
            Some(Kind::Product { fusable: false }) => Self::ROUNDED_PRODUCT,
            Some(Kind::Fma) => Self::FMA,
            Some(Kind::Function) => Self::FUNCTION,
            Some(Kind::Comparison) | None => return Self::NONE,
        };
        if f[value].args.iter().any(|&arg| is_constant(f, arg)) {
            kind | Self::WITH_CONSTANT
        } else {
            kind
        }
    }
}

/// Whether it is a library function that ends in `keep`.
fn hides_result(op: Op) -> bool {
    use Intrinsic::*;
    matches!(
        op,
        Op::Call(
            IeeeAdd | IeeeSub | IeeeMul | IeeeMulUnfused | IeeeFma | IeeeLog2 | IeeeInverseSqrt
        )
    )
}

impl BitOr for Origins {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The operands that `value` passes on unchanged, or all but their sign.
pub fn passed_on(f: &Function, value: Value) -> std::ops::Range<usize> {
    match f[value].op {
        Op::Select => 1..3,
        Op::Unary(Unary::ToFloat | Unary::ToBits)
        | Op::Float(Float::Neg)
        | Op::Builtin(Builtin::Abs)
        | Op::Call(Intrinsic::DeviceMin | Intrinsic::DeviceMax)
        | Op::Call(
            Intrinsic::SettleNan
            | Intrinsic::Fmin
            | Intrinsic::Fmax
            | Intrinsic::F64Neg
            | Intrinsic::F64Abs
            | Intrinsic::F64Min
            | Intrinsic::F64Max,
        )
        | Op::Pack
        | Op::Word(_) => 0..f[value].args.len(),
        _ => 0..0,
    }
}

/// The origins of each value, by its number.
pub fn find(f: &Function) -> Vec<Origins> {
    // The nodes are the values, then the stores.
    let first_store = f.insts.len();
    let mut origins = vec![Origins::NONE; first_store + f.stores.len()];
    let node_of = |store: usize| Value((first_store + store) as u32);
    let moves = f.blocks.iter().flat_map(|block| block.end.moves());
    let mut flows: Vec<_> = moves.map(|(phi, source)| (source, phi)).collect();
    for value in f.placed() {
        origins[value.index()] = Origins::of(f, value);
        let inst = &f[value];
        flows.extend(inst.args[passed_on(f, value)].iter().map(|&arg| (arg, value)));
        if let Op::Write(cell) = inst.op {
            flows.push((inst.args[2], node_of(cell.store.0 as usize)));
        }
    }
    flows.extend(forwarded_reads(f).into_iter().map(|(store, read)| (node_of(store), read)));
    let flows = Lists::new(origins.len(), flows);

    let mut pending: Vec<_> =
        (0..first_store).filter(|&node| origins[node] != Origins::NONE).collect();
    while let Some(node) = pending.pop() {
        for next in flows.of(Value(node as u32)).iter().map(|next| next.index()) {
            let both = origins[next] | origins[node];
            if std::mem::replace(&mut origins[next], both) != both {
                pending.push(next);
            }
        }
    }
    origins
}

/// The reads that a driver could answer with what the thread wrote before, each with its store.
pub fn forwarded_reads(f: &Function) -> Vec<(usize, Value)> {
    // A set of stores is a word, in which many stores share bits.
    let bit = |store: usize| 1u64 << (store % 64);
    let stores = f.stores.iter().enumerate();
    let private = stores.filter(|(_, store)| matches!(store.home, Home::Private { .. }));
    let private = private.fold(0, |set, (store, _)| set | bit(store));

    let order = reverse_postorder(f);
    let mut written_at_entry = vec![0; f.blocks.len()];
    loop {
        let (mut reads, mut changed) = (Vec::new(), false);
        let mut visited = vec![false; f.blocks.len()];
        for &block in &order {
            let mut written = written_at_entry[block.index()];
            for &value in &f[block].insts {
                match f[value].op {
                    Op::Write(cell) if !f[cell.store].atomic => {
                        written |= bit(cell.store.0 as usize)
                    }
                    Op::Read(cell) if written & bit(cell.store.0 as usize) != 0 => {
                        reads.push((cell.store.0 as usize, value));
                    }
                    Op::Sync(Sync::Barrier)
                    | Op::Collective(Intrinsic::WorkgroupBarrier | Intrinsic::WarpBarrier) => {
                        written &= private
                    }
                    _ => {}
                }
            }
            visited[block.index()] = true;
            for edge in f[block].end.edges() {
                let known = &mut written_at_entry[edge.to.index()];
                changed |= visited[edge.to.index()] && written & !*known != 0;
                *known |= written;
            }
        }
        if !changed {
            return reads;
        }
    }
}
