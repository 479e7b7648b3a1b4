//! How small each value can be without being zero, if its bits are read as f32s.

use super::F32_FORMAT;
use crate::analysis::Cfg;
use crate::ir::{
    Builtin, Float, Function, Home, Ieee, Intrinsic, Lists, Op, StoreId, Ty, Unary, Value,
};

/// The exponent of the least normal number.
pub const NORMAL: i32 = -126;
/// The exponent of the least subnormal.
const LEAST: i32 = -149;
/// Above that of any number.
const NONE: i32 = 128;
const FRACTION_BITS: i32 = 23;
/// The most bits below the first that an exact product has.
const PRODUCT_BITS: i32 = 47;
/// Loops whose bounds have not settled after so many sweeps get none.
const SWEEPS: usize = 12;

/// Exponents of two. They hold for zero, the infinities and NaN, whatever they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The number is at least this large.
    pub least: i32,
    /// It is a multiple of this. Rounding keeps that so, and so does summing such multiples.
    pub grain: i32,
    /// If it may be a product that a driver fuses with a sum: its grain before rounding.
    unrounded: Option<i32>,
}

/// What watching a value makes sure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// At least 2^-103, so a multiple of 2^-126. No sum of such is subnormal.
    Term,
    /// At least 2^-40, so a multiple of 2^-63. A product of two such is a term.
    Factor,
}

impl Bounds {
    pub const UNKNOWN: Self = Self::multiple_of(LEAST);
    const ZERO: Self = Self::multiple_of(NONE);

    const fn multiple_of(grain: i32) -> Self {
        Self { least: grain, grain, unrounded: None }
    }

    fn at_least(least: i32) -> Self {
        Self::UNKNOWN.and_at_least(least)
    }

    fn of_constant(bits: u32) -> Self {
        let field = (bits >> FRACTION_BITS & 0xff) as i32;
        match field {
            _ if bits << 1 == 0 || field == 0xff => Self::ZERO,
            0 => Self::UNKNOWN,
            _ => {
                let zeros = (bits | 1 << FRACTION_BITS).trailing_zeros() as i32;
                let least = field - 127;
                Self { least, grain: least - FRACTION_BITS + zeros, unrounded: None }
            }
        }
    }

    /// The grain that a sum sees.
    pub fn grain_in_sum(self, fusable: bool) -> i32 {
        self.unrounded.filter(|_| fusable).unwrap_or(self.grain)
    }

    pub fn watched(self, level: Level) -> Self {
        match level {
            Level::Term => self.and(Self::multiple_of(NORMAL)),
            Level::Factor => self.and_at_least(-40),
        }
    }

    fn and_at_least(self, least: i32) -> Self {
        let least = self.least.max(least.min(NONE));
        let unrounded = self.unrounded.map(|grain| grain.max(least - PRODUCT_BITS));
        Self { least, grain: self.grain.max(least - FRACTION_BITS), unrounded }
    }

    /// For a value that has these bounds and `other` too.
    fn and(self, other: Self) -> Self {
        let unrounded = self.unrounded.map(|own| own.max(other.unrounded.unwrap_or(own)));
        Self { least: self.least.max(other.least), grain: self.grain.max(other.grain), unrounded }
    }

    /// For a value that has these bounds or `other`.
    fn or(self, other: Self) -> Self {
        let unrounded = self.unrounded.or(other.unrounded);
        let unrounded = unrounded.map(|_| self.grain_in_sum(true).min(other.grain_in_sum(true)));
        Self { least: self.least.min(other.least), grain: self.grain.min(other.grain), unrounded }
    }

    fn times(self, other: Self, fusable: bool) -> Self {
        let grain = (self.grain + other.grain).clamp(LEAST - PRODUCT_BITS, NONE);
        let product =
            Self { unrounded: fusable.then_some(grain), ..Self::multiple_of(grain.max(LEAST)) };
        product.and_at_least(self.least + other.least)
    }

    /// Lowered to one of a few steps, so that a loop's bounds soon settle.
    fn coarse(self) -> Self {
        let step = |exponent: i32| {
            let steps = [NONE, 0, -40, -63, -80, -103, NORMAL];
            steps.into_iter().find(|&step| step <= exponent).unwrap_or(LEAST)
        };
        Self {
            least: step(self.least),
            grain: step(self.grain),
            unrounded: self.unrounded.map(step),
        }
    }
}

/// The bounds of every value, and of what each store holds. Stores are numbered after values.
pub struct Known {
    bounds: Vec<Bounds>,
    first_store: usize,
    /// What flows into each phi, and into each store whose every word is accounted for.
    sources: Lists,
    is_followed: Vec<bool>,
}

impl Known {
    /// `is_watched` tells the operations whose operands will be watched as far as they need.
    pub fn new(f: &Function, cfg: &Cfg, is_watched: impl Fn(Value) -> bool) -> Self {
        let first_store = f.insts.len();
        let stores = f.stores.iter();
        let is_own = stores.map(|store| !matches!(store.home, Home::Binding(_)) && !store.atomic);
        let mut is_followed = Vec::from_iter(is_own);
        let mut flows = Vec::from_iter(f.blocks.iter().flat_map(|block| block.end.moves()));
        for value in f.placed() {
            let Some(cell) = f[value].op.cell() else { continue };
            is_followed[cell.store.0 as usize] &= cell.bytes >= 4;
            if let Op::Write(_) = f[value].op {
                flows.push((Value(first_store as u32 + cell.store.0), f[value].args[2]));
            }
        }
        let count = first_store + f.stores.len();
        let mut known = Self {
            bounds: vec![Bounds::UNKNOWN; count],
            first_store,
            sources: Lists::new(count, flows),
            is_followed,
        };
        known.solve(f, cfg, is_watched);
        known
    }

    /// Starts from the hope that phis and stores hold only zeros, and lowers them until it is true.
    fn solve(&mut self, f: &Function, cfg: &Cfg, is_watched: impl Fn(Value) -> bool) {
        for value in (0..self.first_store as u32).map(Value) {
            let placed = if f[value].op.is_leaf() { self.result(f, value) } else { Bounds::ZERO };
            self.bounds[value.index()] = placed;
        }
        let stores = (0..f.stores.len() as u32).filter_map(|store| self.node_of(StoreId(store)));
        let stores = Vec::from_iter(stores);
        stores.iter().for_each(|store| self.bounds[store.index()] = Bounds::ZERO);
        for sweep in 1..=SWEEPS {
            let (gives_up, mut changed) = (sweep == SWEEPS, false);
            stores.iter().for_each(|&store| changed |= self.lower(store, gives_up));
            for &block in &cfg.order {
                f[block].phis.iter().for_each(|&phi| changed |= self.lower(phi, gives_up));
                for &value in &f[block].insts {
                    let result = self.result(f, value);
                    self.bounds[value.index()] = match f[value].op {
                        Op::Ieee(op) if is_watched(value) => watched_result(op, result),
                        _ => result,
                    };
                }
            }
            if !changed && sweep > 1 {
                return;
            }
        }
    }

    /// Makes a phi or a store allow for its sources. Tells whether that changed it.
    fn lower(&mut self, node: Value, gives_up: bool) -> bool {
        let old = self.of(node);
        let new = match gives_up {
            true => Bounds { unrounded: Some(LEAST), ..Bounds::UNKNOWN },
            false => self.sources(node).iter().fold(old, |all, &it| all.or(self.of(it))).coarse(),
        };
        self.bounds[node.index()] = new;
        new != old
    }

    pub fn of(&self, node: Value) -> Bounds {
        self.bounds[node.index()]
    }

    pub fn operands(&self, f: &Function, value: Value) -> [Bounds; 3] {
        [0, 1, 2].map(|at| f[value].args.get(at).map_or(Bounds::ZERO, |&arg| self.of(arg)))
    }

    pub fn sources(&self, node: Value) -> &[Value] {
        self.sources.of(node)
    }

    /// The node of a store whose contents are followed.
    pub fn node_of(&self, store: StoreId) -> Option<Value> {
        self.is_followed[store.0 as usize].then_some(Value(self.first_store as u32 + store.0))
    }

    pub fn is_store(&self, node: Value) -> bool {
        node.index() >= self.first_store
    }

    pub fn set(&mut self, node: Value, bounds: Bounds) {
        self.bounds[node.index()] = bounds;
    }

    pub fn watch(&mut self, node: Value, level: Level) {
        self.bounds[node.index()] = self.of(node).watched(level);
    }

    /// Lets `value` gain from what has been watched of its operands.
    pub fn refresh(&mut self, f: &Function, value: Value) {
        self.bounds[value.index()] = self.result(f, value).and(self.of(value));
    }

    /// The bounds of the result that IEEE 754 gives, from those of the operands.
    fn result(&self, f: &Function, value: Value) -> Bounds {
        let (args, [a, b, c]) = (&f[value].args, self.operands(f, value));
        let is_single = |at: usize| f.constant_of(args[at]) == Some(F32_FORMAT.into());
        match f[value].op {
            Op::Const(bits) => {
                Bounds::of_constant(bits as u32).or(Bounds::of_constant((bits >> 32) as u32))
            }
            Op::Unary(Unary::ToFloat | Unary::ToBits) | Op::Word(_) | Op::Ieee(Ieee::Abs) => a,
            Op::Effect(Intrinsic::SubgroupWord) => a,
            Op::Select => b.or(c),
            Op::Pack => args.iter().fold(Bounds::ZERO, |all, &word| all.or(self.of(word))),
            Op::Read(cell) => self.node_of(cell.store).map_or(Bounds::UNKNOWN, |it| self.of(it)),
            Op::Ieee(Ieee::Float(op)) => self.arithmetic(f, op, value),
            Op::Ieee(Ieee::Min | Ieee::Max) => a.or(b),
            Op::Ieee(Ieee::Floor | Ieee::Ceil) => Bounds::multiple_of(0),
            Op::Ieee(Ieee::InverseSqrt) | Op::Builtin(Builtin::InverseSqrt) => {
                Bounds::at_least(-65)
            }
            Op::Ieee(Ieee::Log2) => Bounds::UNKNOWN,
            // What is asked of the device directly is flushed, by the device or after it.
            Op::Float(op) => self.arithmetic(f, op, value).and_at_least(NORMAL),
            Op::Builtin(Builtin::Exp2 | Builtin::Sqrt | Builtin::Log2) => Bounds::at_least(NORMAL),
            Op::Builtin(
                Builtin::Round | Builtin::Trunc | Builtin::Floor | Builtin::Ceil | Builtin::F32,
            ) => Bounds::multiple_of(0),
            Op::Call(name) => match name {
                Intrinsic::Fmin | Intrinsic::Fmax | Intrinsic::DeviceMin | Intrinsic::DeviceMax => {
                    a.or(b)
                }
                Intrinsic::ClampToUnit => a.or(Bounds::multiple_of(0)),
                Intrinsic::FromI32 => Bounds::multiple_of(0),
                Intrinsic::FloatFromInt | Intrinsic::FloatFromInt64 if is_single(2) => {
                    Bounds::multiple_of(0)
                }
                Intrinsic::FloatIntegral if is_single(1) => Bounds::multiple_of(0),
                Intrinsic::FromHalf | Intrinsic::F16ToF32 => Bounds::multiple_of(-24),
                Intrinsic::FloatFlush if is_single(1) => a.and_at_least(NORMAL),
                Intrinsic::FmaDirected => self.arithmetic(f, Float::Fma, value),
                Intrinsic::FloatFma if is_single(3) => self.arithmetic(f, Float::Fma, value),
                Intrinsic::SquareRoot | Intrinsic::DeviceSquareRoot => {
                    Bounds::at_least(a.least.div_euclid(2) - 1)
                }
                _ => Bounds::UNKNOWN,
            },
            _ => Bounds::UNKNOWN,
        }
    }

    fn arithmetic(&self, f: &Function, op: Float, value: Value) -> Bounds {
        let (args, [a, b, c]) = (&f[value].args, self.operands(f, value));
        // A term that cancels much of a constant is as large, and so has no far smaller bits.
        let beside = |sum: Bounds, term: Value| {
            exponent_of(f, term)
                .map_or(sum, |exponent| sum.and_at_least(exponent - PRODUCT_BITS - 1))
        };
        match op {
            Float::Add { fusable } | Float::Sub { fusable } => {
                let grain = a.grain_in_sum(fusable).min(b.grain_in_sum(fusable));
                beside(beside(Bounds::multiple_of(grain.max(LEAST)), args[0]), args[1])
            }
            Float::Mul { fusable } => a.times(b, fusable),
            Float::Fma => {
                beside(Bounds::multiple_of((a.grain + b.grain).min(c.grain).max(LEAST)), args[2])
            }
            Float::Neg => a,
            Float::Div | Float::Eq | Float::Lt | Float::Le => Bounds::UNKNOWN,
        }
    }
}

/// What is true of a result once its operands make the device's own operation right.
fn watched_result(op: Ieee, result: Bounds) -> Bounds {
    match op {
        Ieee::Float(Float::Add { .. } | Float::Sub { .. } | Float::Fma) => {
            result.watched(Level::Term)
        }
        Ieee::Float(Float::Mul { .. }) | Ieee::Min | Ieee::Max => result.and_at_least(NORMAL),
        _ => result,
    }
}

/// The exponent of a constant that is neither zero nor subnormal. An infinity's or NaN's is 128.
pub fn exponent_of(f: &Function, value: Value) -> Option<i32> {
    let bits = f.constant_of(value).filter(|_| f.ty(value) != Ty::U64)?;
    let field = (bits >> FRACTION_BITS & 0xff) as i32;
    (field != 0).then_some(field - 127)
}
