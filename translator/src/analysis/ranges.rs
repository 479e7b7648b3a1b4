//! What is known of integer values: an interval, and how many low bits are zero.

use ptxplay_ptx::limits;
use rustc_hash::FxHashMap;

use super::Cfg;
use crate::ir::{Binary, Block, End, Function, Input, Op, Ty, Unary, Value};
use crate::{Request, Uniform};

/// The value is congruent, modulo 2 to its type's width, to an integer from `min` to `max`. So a
/// range may straddle zero, and it wraps as the value does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i128,
    pub max: i128,
}

impl Range {
    pub fn new(min: impl Into<i128>, max: impl Into<i128>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    fn full(ty: Ty) -> Self {
        Self::new(0, ty.ones())
    }

    /// The same values, as integers from `floor` up.
    fn from(self, floor: i128, ty: Ty) -> Self {
        let modulus = i128::from(ty.ones()) + 1;
        let min = (self.min - floor).rem_euclid(modulus) + floor;
        let max = min + (self.max - self.min);
        if max < floor + modulus {
            Self { min, max }
        } else {
            Self::new(floor, floor + modulus - 1)
        }
    }

    pub fn unsigned(self, ty: Ty) -> Self {
        self.from(0, ty)
    }

    pub fn signed(self, ty: Ty) -> Self {
        self.from(-i128::from(ty.ones() / 2) - 1, ty)
    }

    /// The same values, as integers near zero.
    fn centred(self, ty: Ty) -> Self {
        let modulus = i128::from(ty.ones()) + 1;
        let Some(width) = self.max.checked_sub(self.min).filter(|&width| width < modulus - 1)
        else {
            return Self::full(ty);
        };
        let min = self.min.rem_euclid(modulus);
        let min = if min >= modulus / 2 { min - modulus } else { min };
        Self { min, max: min + width }
    }

    pub fn within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    fn hull(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    fn times(self, other: Self) -> Option<Self> {
        let mut corners = [self.min, self.max]
            .into_iter()
            .flat_map(|a| [other.min, other.max].map(|b| a.checked_mul(b)));
        let first = corners.next()??;
        corners.try_fold(Self::new(first, first), |range, c| Some(range.hull(Self::new(c?, c?))))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fact {
    range: Range,
    zeros: u32,
}

/// A fact whose range is [centred](Range::centred), in half the room.
#[derive(Clone, Copy)]
struct Packed {
    min: i64,
    width: u64,
    zeros: u8,
}

impl From<Fact> for Packed {
    fn from(Fact { range, zeros }: Fact) -> Self {
        Self { min: range.min as i64, width: (range.max - range.min) as u64, zeros: zeros as u8 }
    }
}

impl From<Packed> for Fact {
    fn from(Packed { min, width, zeros }: Packed) -> Self {
        Self { range: Range::new(min, i128::from(min) + i128::from(width)), zeros: zeros.into() }
    }
}

pub struct Ranges {
    facts: Vec<Option<Packed>>,
    threads: u32,
}

/// How often a phi's interval may grow before it is given up on.
const WIDENING_DELAY: u8 = 6;

impl Ranges {
    pub fn new(f: &Function, request: &Request) -> Self {
        let mut this = Self { facts: vec![None; f.insts.len()], threads: request.threads() };
        for value in (0..f.insts.len() as u32).map(Value).filter(|&value| f[value].op.is_leaf()) {
            this.facts[value.index()] = Some(this.derive(f, value).into());
        }
        let cfg = Cfg::new(f);
        let mut growths = vec![0; f.insts.len()];
        // What each phi may hold when it is entered from before.
        let mut starts = FxHashMap::<Value, Range>::default();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &cfg.order {
                for &value in &f[block].insts {
                    this.facts[value.index()] = Some(this.derive(f, value).into());
                }
                for (side, edge) in f[block].end.edges().iter().enumerate() {
                    let goes_back = cfg.position(edge.to) <= cfg.position(block);
                    for &(phi, source) in &edge.moves {
                        let old = this.facts[phi.index()].map(Fact::from);
                        let mut new = this.fact(f, source);
                        if !goes_back {
                            let start = starts.entry(phi).or_insert(new.range);
                            *start = start.hull(new.range);
                        }
                        if let Some(old) = old {
                            new.zeros = new.zeros.min(old.zeros);
                            new.range = new.range.hull(old.range).centred(f.ty(phi));
                            if goes_back && new.range != old.range {
                                let growth = &mut growths[phi.index()];

                                let counted = counted(f, &cfg, &starts, (block, side), phi);
                                new.range = match counted.filter(|_| *growth <= WIDENING_DELAY) {
                                    Some(range) => range.hull(old.range).centred(f.ty(phi)),
                                    None => Range::full(f.ty(phi)),
                                };
                                *growth =
                                    u8::saturating_add(*growth, (new.range != old.range).into());
                            }
                        }
                        changed |= goes_back && old != Some(new);
                        this.facts[phi.index()] = Some(new.into());
                    }
                }
            }
        }
        this
    }

    /// Takes in the values that have been made since.
    pub fn update(&mut self, f: &Function) {
        for value in (self.facts.len() as u32..f.insts.len() as u32).map(Value) {
            let fact = self.derive(f, value);
            self.facts.push(Some(fact.into()));
        }
    }

    fn fact(&self, f: &Function, value: Value) -> Fact {
        let known = self.facts.get(value.index()).copied().flatten();
        known.map_or_else(|| Fact { range: Range::full(f.ty(value)), zeros: 0 }, Fact::from)
    }

    pub fn range(&self, f: &Function, value: Value) -> Range {
        self.fact(f, value).range
    }

    /// How many of the low bits are zero.
    pub fn zeros(&self, f: &Function, value: Value) -> u32 {
        self.fact(f, value).zeros
    }

    fn derive(&self, f: &Function, value: Value) -> Fact {
        let inst = &f[value];
        let ty = inst.ty;
        let of = |index: usize| self.fact(f, inst.args[index]);
        let exactly = |bits: u64| (Range::new(bits, bits), bits.trailing_zeros());
        let (range, zeros) = match inst.op {
            Op::Const(bits) => exactly(bits),
            Op::Base(region) => exactly(f[region].address),
            Op::Input(Input::Thread) => (Range::new(0, self.threads - 1), 0),
            Op::Input(Input::Invocation | Input::Turn) => (Range::new(0, limits::BLOCK_THREADS), 0),
            Op::Input(Input::Block(0)) => (Range::new(0, i32::MAX - 1), 0),
            Op::Input(Input::Block(_)) => (Range::new(0, u16::MAX - 1), 0),
            Op::Input(Input::Uniform(Uniform::Grid(0))) => (Range::new(1, i32::MAX), 0),
            Op::Input(Input::Uniform(Uniform::Grid(_))) => (Range::new(1, u16::MAX), 0),
            Op::Load(access) if access.bytes < 4 => {
                (Range::new(0, (1 << (8 * access.bytes)) - 1), 0)
            }
            Op::Unary(Unary::ZeroExtend) => (of(0).range.unsigned(Ty::U32), of(0).zeros),
            Op::Unary(Unary::SignExtend) => (of(0).range.signed(Ty::U32), of(0).zeros),
            Op::Unary(Unary::LeadingZeros | Unary::CountOnes) => (Range::new(0, 32), 0),
            Op::Unary(Unary::Not) => (Range::new(!of(0).range.max, !of(0).range.min), 0),
            Op::Word(0) if f.ty(inst.args[0]) == Ty::U64 => (of(0).range, of(0).zeros),
            Op::Pack if ty == Ty::U64 => (Range::full(ty), of(0).zeros),
            Op::Select => (of(1).range.hull(of(2).range), of(1).zeros.min(of(2).zeros)),
            Op::Binary(op) if op.compares() => (compare(op, f.ty(inst.args[0]), of(0), of(1)), 0),
            Op::Binary(op) => {
                let range = interval(op, ty, of(0).range, of(1).range);
                (range.unwrap_or(Range::full(ty)), zeros(op, ty, of(0), of(1)))
            }
            _ => (Range::full(ty), 0),
        };
        Fact { range: range.centred(ty), zeros: zeros.min(ty.bits()) }
    }
}

/// The range of `phi`, if the loop's only back edge, `side` of `latch`, adds a constant to it and is
/// taken only until some counter reaches a constant.
fn counted(
    f: &Function,
    cfg: &Cfg,
    starts: &FxHashMap<Value, Range>,
    (latch, side): (Block, usize),
    phi: Value,
) -> Option<Range> {
    let End::Branch(condition, ref edges) = f[latch].end else { return None };
    let edge = &edges[side];
    let is_back = |from: &&Block| cfg.position(**from) >= cfg.position(edge.to);
    (cfg.predecessors(edge.to).iter().filter(is_back).count() == 1).then_some(())?;
    cfg.dominates(edge.to, latch).then_some(())?;
    let step = |phi: Value, next: Value| {
        let (_, step) = f.with_constant(next, Binary::Add).filter(|&(from, _)| from == phi)?;
        edge.moves.contains(&(phi, next)).then(|| i128::from(f.ty(phi).signed(step)))
    };

    let (Op::Binary(op), &[a, b]) = (f[condition].op, f[condition].args.as_slice()) else {
        return None;
    };
    let is_left = f.constant_of(b).is_some();
    let (next, bound) = if is_left { (a, b) } else { (b, a) };
    let (counter, _) = f.with_constant(next, Binary::Add)?;
    let (stride, &start) = (step(counter, next)?, starts.get(&counter)?);
    let bound = i128::from(f.ty(counter).signed(f.constant_of(bound)?));
    let small = Range::new(0, i32::MAX / 2);
    let rises = stride > 0
        && start.hull(Range::new(stride, stride)).hull(Range::new(bound, bound)).within(small);
    let repeats = match (op, is_left, side == 0) {
        (Binary::Ne, _, true) | (Binary::Eq, _, false) if start.min == start.max => {
            let distance = bound - start.min;
            (distance % stride == 0 && distance / stride > 0).then(|| distance / stride - 1)?
        }
        _ if !rises => return None,
        (Binary::LtU | Binary::LtS, true, true) | (Binary::LeU | Binary::LeS, false, false) => {
            (bound - 1 - start.min).max(0) / stride
        }
        (Binary::LeU | Binary::LeS, true, true) | (Binary::LtU | Binary::LtS, false, false) => {
            (bound - start.min).max(0) / stride
        }
        _ => return None,
    };
    let &(_, next) = edge.moves.iter().find(|&&(to, _)| to == phi)?;
    let (travel, &start) = (step(phi, next)?.checked_mul(repeats)?, starts.get(&phi)?);
    Some(Range::new(start.min + travel.min(0), start.max.checked_add(travel.max(0))?))
}

fn compare(op: Binary, ty: Ty, a: Fact, b: Fact) -> Range {
    let view =
        if matches!(op, Binary::LtS | Binary::LeS) { Range::signed } else { Range::unsigned };
    let (a, b) = (view(a.range, ty), view(b.range, ty));
    let apart = a.max < b.min || b.max < a.min;
    let (always, never) = match op {
        Binary::Eq => (false, apart),
        Binary::Ne => (apart, false),
        Binary::LtU | Binary::LtS => (a.max < b.min, a.min >= b.max),
        _ => (a.max <= b.min, a.min > b.max),
    };
    Range::new(always, !never)
}

fn interval(op: Binary, ty: Ty, a: Range, b: Range) -> Option<Range> {
    let (ua, ub) = (a.unsigned(ty), b.unsigned(ty));
    let count = Some(b.unsigned(Ty::U32)).filter(|count| count.max < ty.bits().into());
    let (sa, sb) = (a.signed(ty), b.signed(ty));
    let positive = sa.min >= 0 && sb.min > 0;
    let ceiling = (ua.max.max(ub.max) as u128 + 1).next_power_of_two() as i128 - 1;
    Some(match op {
        Binary::Add => Range::new(a.min + b.min, a.max + b.max),
        Binary::Sub => Range::new(a.min - b.max, a.max - b.min),
        Binary::Mul => a.times(b)?,
        Binary::Shl => a.times(Range::new(1i128 << count?.min, 1i128 << count?.max))?,
        Binary::ShrU => count.map_or(Range::new(0, ua.max), |count| {
            Range::new(ua.min >> count.max, ua.max >> count.min)
        }),
        Binary::ShrS => {
            let by = |count: i128| Range::new(sa.min >> count, sa.max >> count);
            by(count?.min).hull(by(count?.max))
        }
        Binary::And if sb.min == sb.max && (-sb.min).count_ones() == 1 => {
            Range::new(a.min & sb.min, a.max & sb.min)
        }
        Binary::And => Range::new(0, ua.max.min(ub.max)),
        Binary::Or => Range::new(ua.min.max(ub.min), ceiling.min(ua.max + ub.max)),
        Binary::Xor => Range::new(0, ceiling),
        Binary::DivU if ub.min > 0 => Range::new(ua.min / ub.max, ua.max / ub.min),
        Binary::DivS if positive => Range::new(sa.min / sb.max, sa.max / sb.min),
        Binary::RemU => Range::new(0, ua.max.min((ub.max - 1).max(0))),
        Binary::RemS if positive => Range::new(0, sa.max.min(sb.max - 1)),
        Binary::MinU => Range::new(ua.min.min(ub.min), ua.max.min(ub.max)),
        Binary::MaxU => Range::new(ua.min.max(ub.min), ua.max.max(ub.max)),
        Binary::MinS => Range::new(sa.min.min(sb.min), sa.max.min(sb.max)),
        Binary::MaxS => Range::new(sa.min.max(sb.min), sa.max.max(sb.max)),
        _ => return None,
    })
}

fn zeros(op: Binary, ty: Ty, a: Fact, b: Fact) -> u32 {
    use Binary::*;
    let count = Some(b.range.unsigned(Ty::U32)).filter(|count| count.max < ty.bits().into());
    match op {
        Add | Sub | Or | Xor | MinU | MinS | MaxU | MaxS | RemU | RemS => a.zeros.min(b.zeros),
        Mul => a.zeros + b.zeros,
        And => a.zeros.max(b.zeros),
        Shl => a.zeros + count.map_or(0, |count| count.min as u32),
        ShrU | ShrS => count.map_or(0, |count| a.zeros.saturating_sub(count.max as u32)),
        MulHiU | MulHiS | DivU | DivS | Eq | Ne | LtU | LeU | LtS | LeS => 0,
    }
}
