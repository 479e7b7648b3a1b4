//! The correctly rounded float operations, and the choice between the device and the library.

use ptxplay_ptx::{Instruction, Modifier, Rounding, Space, Type};

use super::format::{Format, SoftFloat};
use crate::ir::{Arg, Args, Builtin, Float, Function, Intrinsic, Ty, Value};
use crate::lower::{Lowered, Lowerer};
use crate::{Floats, Math};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    Fma,
    Div,
    Sqrt,
}

/// What an instruction's modifiers ask of an operation.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub rounding: Rounding,
    /// Whether it names no rounding. A product may then fuse with a sum, and a quotient or root
    /// may be approximate.
    pub loose: bool,
    pub flush: bool,
}

impl Style {
    pub const NEAREST: Self = Self { rounding: Rounding::NearestEven, loose: false, flush: false };

    pub fn of(inst: &Instruction) -> Self {
        Self {
            rounding: inst.rounding().unwrap_or(Rounding::NearestEven),
            loose: inst.rounding().is_none(),
            flush: inst.has(Modifier::Ftz),
        }
    }
}

impl Lowerer<'_> {
    /// What this translation may leave to the device.
    pub(in crate::lower) fn trusted(&self) -> Floats {
        let (target, options) = (self.request.target, self.request.options);
        if options.math == Math::Exact || !target.floats.ieee {
            return Floats::NONE;
        }
        let mut floats = target.floats;
        if options.force.rough_floats {
            let Floats { ieee, fused_fma, close_division, .. } = floats;
            floats = Floats { ieee, fused_fma, close_division, ..Floats::NONE };
        }
        floats.fused_fma &= !options.force.soft_fma;
        floats.ieee_f64 &= target.f64 && target.i64 && !options.force.soft_types;
        floats.rounded_f64_division &= floats.ieee_f64;
        floats.half_widening &= !options.force.soft_types;
        floats.half_rounding &= !options.force.soft_types;
        floats
    }

    pub(in crate::lower) fn operate(
        &mut self,
        operation: Operation,
        format: Format,
        args: &[Value],
        style: Style,
    ) -> Value {
        let trusted = self.trusted();
        let native = is_native(operation, format, style.rounding, trusted);
        let flush = style.flush && !(native && format == Format::F32 && trusted.flushes);
        let f = &mut self.f;
        let args: Args = args.iter().map(|&arg| f.flush_if(flush, format, arg)).collect();
        let result = match format {
            _ if !native => f.soft_operation(operation, format, &args, style.rounding),
            Format::F64 => f.call(double_function(operation), &args),
            Format::F16 => f.half_operation(operation, &args),
            _ => f.on_floats(&args, |f, args| f.single_operation(operation, args, style, trusted)),
        };
        f.flush_if(flush, format, result)
    }

    /// The library function of the old bits and the operand's bits that is an atomic `add`, `min`
    /// or `max` on the float type `ty`. `space` is `None` for a generic address.
    pub(in crate::lower) fn float_atomic(
        &self,
        inst: &Instruction,
        ty: Type,
        space: Option<Space>,
    ) -> Lowered<Intrinsic> {
        let (trusted, adds) = (self.trusted(), inst.has(Modifier::Add));
        let choose = |add, min, max| match () {
            () if adds => add,
            () if inst.has(Modifier::Min) => min,
            () => max,
        };
        Ok(match ty {
            Type::F16 => {
                choose(Intrinsic::AtomicAddF16, Intrinsic::AtomicMinF16, Intrinsic::AtomicMaxF16)
            }
            Type::F16x2 => choose(
                Intrinsic::AtomicAddF16x2,
                Intrinsic::AtomicMinF16x2,
                Intrinsic::AtomicMaxF16x2,
            ),
            Type::Bf16 => {
                choose(Intrinsic::AtomicAddBf16, Intrinsic::AtomicMinBf16, Intrinsic::AtomicMaxBf16)
            }
            Type::Bf16x2 => choose(
                Intrinsic::AtomicAddBf16x2,
                Intrinsic::AtomicMinBf16x2,
                Intrinsic::AtomicMaxBf16x2,
            ),
            Type::F32 if adds && trusted.ieee => Intrinsic::AtomicAddF32Native,
            Type::F32 if adds && space == Some(Space::Shared) => Intrinsic::AtomicAddF32,
            Type::F32 if adds => Intrinsic::AtomicAddF32Flushing,
            Type::F64 if adds && trusted.ieee_f64 => Intrinsic::DoubleAdd,
            Type::F64 if adds => Intrinsic::AtomicAddF64,
            _ => return self.unknown(inst),
        })
    }
}

fn is_native(operation: Operation, format: Format, rounding: Rounding, trusted: Floats) -> bool {
    use Operation::*;
    let nearest = rounding == Rounding::NearestEven;
    match (format, operation) {
        (Format::F32, Fma) => trusted.fused_fma,
        _ if !nearest => false,
        (Format::F32, Add | Sub | Mul) => trusted.ieee,
        (Format::F32, Div | Sqrt) => {
            trusted.rounded_division || (trusted.close_division && trusted.fused_fma)
        }
        (Format::F64, Add | Sub | Mul | Fma) => trusted.ieee_f64,
        (Format::F64, Div | Sqrt) => trusted.rounded_f64_division,
        (Format::F16, Add | Sub | Mul | Fma) => trusted.half_widening && trusted.half_rounding,
        _ => false,
    }
}

fn double_function(operation: Operation) -> Intrinsic {
    match operation {
        Operation::Add => Intrinsic::DoubleAdd,
        Operation::Sub => Intrinsic::DoubleSub,
        Operation::Mul => Intrinsic::DoubleMul,
        Operation::Fma => Intrinsic::DoubleFma,
        Operation::Div => Intrinsic::DoubleDiv,
        Operation::Sqrt => Intrinsic::DoubleSqrt,
    }
}

impl Function {
    fn soft_operation(
        &mut self,
        operation: Operation,
        format: Format,
        args: &[Value],
        rounding: Rounding,
    ) -> Value {
        let mut args = Args::from_slice(args);
        let routine: SoftFloat = match operation {
            Operation::Add => SoftFloat::ADD,
            Operation::Sub => {
                args[1] = self.xor(args[1], Arg::Number(format.sign()));
                SoftFloat::ADD
            }
            Operation::Mul => SoftFloat::MUL,
            Operation::Fma => SoftFloat::FMA,
            Operation::Div => SoftFloat::DIV,
            Operation::Sqrt => SoftFloat::SQRT,
        };
        self.soft_rounded(routine, format, &args, rounding)
    }

    fn single_operation(
        &mut self,
        operation: Operation,
        args: &[Value],
        Style { rounding, loose, .. }: Style,
        trusted: Floats,
    ) -> Value {
        let plain = loose || trusted.rounded_division;
        match operation {
            Operation::Add => self.float(Float::Add { fusable: loose }, args),
            Operation::Sub => self.float(Float::Sub { fusable: loose }, args),
            Operation::Mul => self.float(Float::Mul { fusable: loose }, args),
            Operation::Fma if rounding == Rounding::NearestEven => self.float(Float::Fma, args),
            Operation::Fma => {
                let mode = self.mode(rounding);
                self.call(Intrinsic::FmaDirected, &[args, &[mode]].concat())
            }
            Operation::Div if plain => self.float(Float::Div, args),
            Operation::Div => self.call(Intrinsic::Divide, args),
            Operation::Sqrt if plain => self.builtin(Builtin::Sqrt, Ty::F32, args),
            Operation::Sqrt => self.call(Intrinsic::SquareRoot, args),
        }
    }

    /// f32 has over twice the precision of f16, so one operation rounded to each in turn gives
    /// what a single rounding would.
    fn half_operation(&mut self, operation: Operation, args: &[Value]) -> Value {
        let args: Args = args.iter().map(|&arg| self.call(Intrinsic::FromHalf, &[arg])).collect();
        let wide = match operation {
            Operation::Fma => self.call(Intrinsic::HalfFma, &args),
            _ => self.single_operation(operation, &args, Style::NEAREST, Floats::NONE),
        };
        self.call(Intrinsic::ToHalf, &[wide])
    }
}
