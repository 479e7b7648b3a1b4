//! Float formats, and the library's routines that take any of them. Floats are bits here.

use ptxplay_ptx::{Precision, Rounding, Type};

use crate::ir::{Args, Builtin, Function, Intrinsic, Ty, Unary, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u32,
    pub fraction_bits: u32,
}

impl Format {
    pub const E4M3: Self = Self::new(4, 3);
    pub const E5M2: Self = Self::new(5, 2);
    pub const F16: Self = Self::new(5, 10);
    pub const BF16: Self = Self::new(8, 7);
    /// Less the 13 low bits that it leaves unused in a register.
    pub const TF32: Self = Self::new(8, 10);
    pub const F32: Self = Self::new(8, 23);
    pub const F64: Self = Self::new(11, 52);

    const fn new(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self { exponent_bits, fraction_bits }
    }

    /// The format of each element of a float type.
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::E4m3x2 => Self::E4M3,
            Type::E5m2x2 => Self::E5M2,
            Type::F16 | Type::F16x2 => Self::F16,
            Type::Bf16 | Type::Bf16x2 => Self::BF16,
            Type::Tf32 => Self::TF32,
            Type::F64 => Self::F64,
            _ => Self::F32,
        }
    }

    pub fn bits(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub fn ty(self) -> Ty {
        Ty::of_bytes(self.bits().div_ceil(8))
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn least_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    pub fn infinity(self) -> u64 {
        self.sign() - self.least_normal()
    }

    pub fn one(self) -> u64 {
        (self.infinity() >> 1) & self.infinity()
    }

    /// The NaN that NVIDIA's arithmetic gives, f64 aside.
    pub fn nan(self) -> u64 {
        self.sign() - 1
    }

    pub fn largest(self) -> u64 {
        // e4m3 spends its top exponent on numbers, and has no infinity.
        if self == Self::E4M3 { self.nan() - 1 } else { self.infinity() - 1 }
    }

    /// How the library names it.
    pub fn code(self) -> u32 {
        100 * self.exponent_bits + self.fraction_bits
    }
}

impl From<Precision> for Format {
    fn from(precision: Precision) -> Self {
        Self::new(precision.exponent_bits, precision.fraction_bits)
    }
}

/// A library function for formats of at most 32 bits, and its twin for f64.
#[derive(Clone, Copy)]
pub struct SoftFloat(pub Intrinsic, pub Intrinsic);

impl SoftFloat {
    pub const ABS: Self = Self(Intrinsic::FloatAbs, Intrinsic::F64Abs);
    pub const ADD: Self = Self(Intrinsic::FloatAdd, Intrinsic::F64Add);
    pub const AT_MOST: Self = Self(Intrinsic::FloatAtMost, Intrinsic::F64AtMost);
    pub const CANONICAL: Self = Self(Intrinsic::FloatCanonical, Intrinsic::F64Canonical);
    pub const DIV: Self = Self(Intrinsic::FloatDiv, Intrinsic::F64Div);
    pub const EQUAL: Self = Self(Intrinsic::FloatEqual, Intrinsic::F64Equal);
    pub const FLUSH: Self = Self(Intrinsic::FloatFlush, Intrinsic::F64Flush);
    pub const FMA: Self = Self(Intrinsic::FloatFma, Intrinsic::F64Fma);
    pub const FROM_INT64: Self = Self(Intrinsic::FloatFromInt64, Intrinsic::F64FromInt64);
    pub const INTEGRAL: Self = Self(Intrinsic::FloatIntegral, Intrinsic::F64Integral);
    pub const LESS: Self = Self(Intrinsic::FloatLess, Intrinsic::F64Less);
    pub const MAX: Self = Self(Intrinsic::FloatMax, Intrinsic::F64Max);
    pub const MIN: Self = Self(Intrinsic::FloatMin, Intrinsic::F64Min);
    pub const MUL: Self = Self(Intrinsic::FloatMul, Intrinsic::F64Mul);
    pub const NEG: Self = Self(Intrinsic::FloatNeg, Intrinsic::F64Neg);
    /// PTX has no `.relu` on f64.
    pub const RELU: Self = Self(Intrinsic::FloatRelu, Intrinsic::FloatRelu);
    pub const SATURATE: Self = Self(Intrinsic::FloatSaturate, Intrinsic::F64Saturate);
    pub const SQRT: Self = Self(Intrinsic::FloatSqrt, Intrinsic::F64Sqrt);
    pub const UNORDERED: Self = Self(Intrinsic::FloatUnordered, Intrinsic::F64Unordered);
}

impl Function {
    pub(super) fn soft(&mut self, routine: SoftFloat, format: Format, args: &[Value]) -> Value {
        self.soft_rounded(routine, format, args, None)
    }

    pub(super) fn soft_rounded(
        &mut self,
        SoftFloat(narrow, wide): SoftFloat,
        format: Format,
        args: &[Value],
        rounding: impl Into<Option<Rounding>>,
    ) -> Value {
        let mut args = Args::from_slice(args);
        if format != Format::F64 {
            args.push(self.u32(format.code()));
        }
        args.extend(rounding.into().map(|rounding| self.mode(rounding)));
        self.call(if format == Format::F64 { wide } else { narrow }, &args)
    }

    /// How the library names a rounding mode.
    pub(super) fn mode(&mut self, rounding: Rounding) -> Value {
        self.u32(match rounding {
            Rounding::NearestEven => 0,
            Rounding::Zero => 1,
            Rounding::Down => 2,
            Rounding::Up => 3,
            Rounding::NearestAway => 4,
        })
    }

    pub(super) fn flush_if(&mut self, flush: bool, format: Format, x: Value) -> Value {
        if flush { self.soft(SoftFloat::FLUSH, format, &[x]) } else { x }
    }

    /// The elements of a float type's bits, the low one first.
    pub(super) fn elements(&mut self, value: Value, ty: Type) -> Args {
        let bits = Format::of(ty).bits();
        match ty.bits() / bits {
            1 => Args::from_slice(&[value]),
            count => (0..count).map(|index| self.part(value, index, bits, false)).collect(),
        }
    }

    /// Gives `build` these bits as `F32`s, and takes the bits of its result if that is an `F32`.
    pub(super) fn on_floats(
        &mut self,
        args: &[Value],
        build: impl FnOnce(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let floats: Args = args.iter().map(|&arg| self.unary(Unary::ToFloat, arg)).collect();
        let result = build(self, &floats);
        if self.ty(result) == Ty::F32 { self.unary(Unary::ToBits, result) } else { result }
    }

    /// Calls a library function of `F32`s, on bits.
    pub(super) fn call_on_floats(&mut self, name: Intrinsic, args: &[Value]) -> Value {
        self.on_floats(args, |f, floats| f.call(name, floats))
    }

    /// Calls a function of WGSL from `F32` to `F32`, on bits.
    pub(super) fn builtin_on_float(&mut self, name: Builtin, x: Value) -> Value {
        self.on_floats(&[x], |f, floats| f.builtin(name, Ty::F32, floats))
    }
}
