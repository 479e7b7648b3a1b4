//! Types and operations.

use super::{Access, AtomicOp, Builtin, Cell, Intrinsic, RegionId, Var};
use crate::Uniform;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Of an instruction that has no result.
    Unit,
    Bool,
    /// Also anything narrower, zero-extended, and the bits of a float.
    U32,
    F32,
    /// Also the bits of an f64. In WGSL, a `vec2<u32>` with the low word first.
    U64,
    /// Sixteen bytes on their way to or from memory.
    Quad,
}

impl Ty {
    /// The type that holds this many bytes of bits.
    pub fn of_bytes(bytes: u32) -> Self {
        match bytes {
            ..=4 => Ty::U32,
            8 => Ty::U64,
            _ => Ty::Quad,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Ty::Unit => 0,
            Ty::Bool => 1,
            Ty::U32 | Ty::F32 => 32,
            Ty::U64 => 64,
            Ty::Quad => 128,
        }
    }

    /// The constant whose bits are all set.
    pub fn ones(self) -> u64 {
        u64::MAX.unbounded_shr(64u32.saturating_sub(self.bits()))
    }

    /// A constant's bits as a signed number.
    pub fn signed(self, bits: u64) -> i64 {
        if self == Ty::U64 { bits as i64 } else { i64::from(bits as i32) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u64),
    Input(Input),
    /// A region's address, as a `U64`.
    Base(RegionId),
    Phi,
    Get(Var),
    Set(Var),

    Unary(Unary),
    Binary(Binary),
    Float(Float),
    /// Until `keep_subnormals` has chosen how.
    Ieee(Ieee),
    /// `(condition, if true, if false)`.
    Select,
    /// A `U64` of two words or a `Quad` of four, the low one first.
    Pack,
    /// This word of a `U64` or a `Quad`.
    Word(u8),
    /// A pure function of the WGSL library.
    Call(Intrinsic),
    /// A pure function of WGSL itself, on operands that are not all constants.
    Builtin(Builtin),

    /// `(address)`.
    Load(Access),
    /// `(address, value)`.
    Store(Access),
    /// `(address, value)`, and for `Cas` then the value expected. Gives the old value.
    Atomic(Access, AtomicOp),
    /// What a `Load` becomes once memory has its place: `(index)`.
    Read(Cell),
    /// `(index, whether to, value)`.
    Write(Cell),
    /// `(index, whether to, value)`, and for `Cas` then the value expected.
    Update(Cell, AtomicOp),
    /// `(allocation)`: its start in the heap and its length, in bytes, as a `U64`.
    HeapEntry,

    Sync(Sync),
    /// Orders this thread's accesses for its block or, if `device`, for all blocks.
    Fence {
        device: bool,
    },
    /// `(address)`: the start or the end of an access that a whole warp makes together.
    WarpAccess,
    /// `(fine, site, low detail, high detail)`: records a fault unless `fine`.
    Check,
    /// A function with effects, or whose result depends on when it is called.
    Effect(Intrinsic),
    /// A function that all invocations of a workgroup must call together. Its result is uniform.
    Collective(Intrinsic),
}

/// What a thread is told. All are `U32`, but an `f32` argument may be `F32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The thread's number in its block.
    Thread,
    /// The block's place along this axis.
    Block(u32),
    /// The workgroup's number in its dispatch.
    Workgroup,
    /// The invocation's number in its workgroup.
    Invocation,
    /// Which of its threads the invocation is running.
    Turn,
    Uniform(Uniform),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// Of a `Bool`, `U32` or `U64`.
    Not,
    /// Of a `U32`, like the next two. Zero has 32 leading zeros.
    LeadingZeros,
    CountOnes,
    ReverseBits,
    /// `U32` to `U64`, like the next.
    ZeroExtend,
    SignExtend,
    /// The `F32` with a `U32`'s bits.
    ToFloat,
    ToBits,
}

/// On two `U32`s or two `U64`s, wrapping. `And`, `Or`, `Xor`, `Eq` and `Ne` also take `Bool`s.
///
/// A shift's count is a `U32`, taken modulo the width. As in WGSL, a division by zero or one that
/// overflows gives the dividend, and such a remainder is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[rustfmt::skip]
pub enum Binary {
    Add, Sub, Mul, MulHiU, MulHiS, DivU, DivS, RemU, RemS, MinU, MinS, MaxU, MaxS,
    And, Or, Xor, Shl, ShrU, ShrS,
    Eq, Ne, LtU, LeU, LtS, LeS,
}

impl Binary {
    pub fn compares(self) -> bool {
        use Binary::*;
        matches!(self, Eq | Ne | LtU | LeU | LtS | LeS)
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | MulHiU | MulHiS | MinU | MinS | MaxU | MaxS)
            || matches!(self, And | Or | Xor | Eq | Ne)
    }

    pub fn shifts(self) -> bool {
        matches!(self, Binary::Shl | Binary::ShrU | Binary::ShrS)
    }
}

/// WGSL's own operators on `F32`. The translator never folds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    /// `fusable` where PTX lets a multiply and an add become an `fma`.
    Add {
        fusable: bool,
    },
    Sub {
        fusable: bool,
    },
    Mul {
        fusable: bool,
    },
    Div,
    Fma,
    Neg,
    Eq,
    Lt,
    Le,
}

/// An operation on `F32`s that must not flush a subnormal number, as the device's own may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ieee {
    Float(Float),
    Abs,
    Min,
    Max,
    Floor,
    Ceil,
    Log2,
    InverseSqrt,
}

impl Float {
    pub fn result_type(self) -> Ty {
        if matches!(self, Float::Eq | Float::Lt | Float::Le) { Ty::Bool } else { Ty::F32 }
    }
}

/// A point at which a thread waits for others. Each orders the memory accesses of those that meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sync {
    /// `(vote)`: all the block's live threads. Gives the number of true votes, plus that of false
    /// ones shifted left by 16.
    Barrier,
    /// `(vote, barrier, threads)`: so many threads, or all if 0. Gives what `Barrier` gives.
    Named { wait: bool },
    /// `(mask)`: these lanes of the warp. Gives those of them that are live.
    Warp,
    /// The lanes of the warp that are still on their way here. Gives those that came.
    Converge,
    /// Nobody, but lets other threads run.
    Yield,
    /// `(address)`: until no other thread of the block will run with the same address before this
    /// one's next sync point.
    Exclusive,
}

impl Op {
    pub fn is_leaf(self) -> bool {
        matches!(self, Op::Const(_) | Op::Input(_) | Op::Base(_))
    }

    /// Whether the result depends on the operands alone, and nothing else happens.
    pub fn is_pure(self) -> bool {
        use Op::*;
        match self {
            Const(_) | Input(_) | Base(_) | Unary(_) | Binary(_) | Float(_) | Ieee(_) | Select
            | Pack | Word(_) | Call(_) | Builtin(_) | HeapEntry => true,
            Phi
            | Get(_)
            | Set(_)
            | Load(_)
            | Store(_)
            | Atomic(..)
            | Read(_)
            | Write(_)
            | Update(..)
            | Sync(_)
            | Fence { .. }
            | WarpAccess
            | Check
            | Effect(_)
            | Collective(_) => false,
        }
    }

    /// Whether it must stay even if its result is unused.
    pub fn has_effect(self) -> bool {
        !self.is_pure() && !matches!(self, Op::Phi | Op::Get(_) | Op::Load(_) | Op::Read(_))
    }

    /// Whether it may find a float too small, or too large, for a watching shader.
    pub fn watches(self) -> bool {
        use Intrinsic::{FmaWatched, WatchFactor, WatchTerm};
        matches!(self, Op::Effect(WatchTerm | WatchFactor) | Op::Call(FmaWatched))
    }

    /// The access of a `Load`, `Store` or `Atomic`.
    pub fn access(self) -> Option<Access> {
        match self {
            Op::Load(access) | Op::Store(access) | Op::Atomic(access, _) => Some(access),
            _ => None,
        }
    }

    /// The cell of a `Read`, `Write` or `Update`.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Op::Read(cell) | Op::Write(cell) | Op::Update(cell, _) => Some(cell),
            _ => None,
        }
    }
}
