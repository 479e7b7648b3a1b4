//! The correctly rounded float operations, and the choice between the device and the library.

use ptxplay_ptx::{Instruction, Modifier, Rounding, Type};

use super::format::{Format, SoftFloat};
use crate::ir::{Arg, Args, Builtin, Float, Function, Ieee, Intrinsic, Ty, Value};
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
        let is_fast = self.request.options.math == Math::Fast;
        let loose =
            style.loose || (is_fast && matches!(operation, Operation::Div | Operation::Sqrt));
        let style = Style { loose, ..style };
        let native = is_native(operation, format, style, trusted);
        let is_direct =
            native && self.may_flush(style.flush) && is_direct(operation, style, trusted);
        let flush = style.flush && !(is_direct && format == Format::F32 && trusted.flushes);
        let f = &mut self.f;
        let args: Args = args.iter().map(|&arg| f.flush_if(flush, format, arg)).collect();
        let result = match format {
            _ if !native => f.soft_operation(operation, format, &args, style.rounding),
            Format::F64 => f.call(double_function(operation), &args),
            Format::F16 => f.half_operation(operation, &args),
            _ if is_direct => {
                f.on_floats(&args, |f, args| f.direct_operation(operation, args, loose))
            }
            _ => f.on_floats(&args, |f, args| f.ieee_operation(operation, args, style, trusted)),
        };
        f.flush_if(flush, format, result)
    }

    /// Whether an f32 instruction may be left to a device that flushes, given whether it has `.ftz`.
    pub(super) fn may_flush(&self, has_ftz: bool) -> bool {
        has_ftz || self.request.options.math == Math::Fast
    }

    /// An operation on f32 bits that keeps subnormals, unless it may flush them.
    pub(super) fn single(&mut self, op: Ieee, args: &[Value], has_ftz: bool) -> Value {
        let may_flush = self.may_flush(has_ftz);
        self.f.on_floats(
            args,
            |f, args| if may_flush { f.on_device(op, args) } else { f.ieee(op, args) },
        )
    }

    /// The library function of the old bits and the operand's bits that is an atomic `add`, `min`
    /// or `max` on the float type `ty`, in global memory.
    pub(in crate::lower) fn float_atomic(
        &self,
        inst: &Instruction,
        ty: Type,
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
            Type::F32 if adds && trusted.flushes => Intrinsic::AtomicAddF32Native,
            Type::F32 if adds && trusted.ieee => Intrinsic::AtomicAddF32NativeFlushing,
            Type::F32 if adds => Intrinsic::AtomicAddF32Flushing,
            Type::F64 if adds && trusted.ieee_f64 => Intrinsic::DoubleAdd,
            Type::F64 if adds => Intrinsic::AtomicAddF64,
            _ => return self.unknown(inst),
        })
    }
}

fn is_native(operation: Operation, format: Format, style: Style, trusted: Floats) -> bool {
    use Operation::*;
    let nearest = style.rounding == Rounding::NearestEven;
    match (format, operation) {
        (Format::F32, Fma) if !nearest => trusted.fused_fma,
        _ if !nearest => false,
        (Format::F32, Add | Sub | Mul | Fma) => trusted.ieee,
        (Format::F32, Div | Sqrt) => {
            trusted.rounded_division
                || (trusted.close_division && (style.loose || trusted.fused_fma))
        }
        (Format::F64, Add | Sub | Mul | Fma) => trusted.ieee_f64,
        (Format::F64, Div | Sqrt) => trusted.rounded_f64_division,
        (Format::F16, Add | Sub | Mul | Fma) => trusted.half_widening && trusted.half_rounding,
        _ => false,
    }
}

/// Whether one operation of the device gives the f32 result, subnormals aside.
fn is_direct(operation: Operation, style: Style, trusted: Floats) -> bool {
    match operation {
        Operation::Add | Operation::Sub | Operation::Mul => true,
        Operation::Fma => trusted.fused_fma && style.rounding == Rounding::NearestEven,
        Operation::Div | Operation::Sqrt => style.loose || trusted.rounded_division,
    }
}

/// `None` for a root, which is no operator.
fn operator(operation: Operation, fusable: bool) -> Option<Float> {
    Some(match operation {
        Operation::Add => Float::Add { fusable },
        Operation::Sub => Float::Sub { fusable },
        Operation::Mul => Float::Mul { fusable },
        Operation::Fma => Float::Fma,
        Operation::Div => Float::Div,
        Operation::Sqrt => return None,
    })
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

    fn direct_operation(&mut self, operation: Operation, args: &[Value], loose: bool) -> Value {
        match operator(operation, loose) {
            Some(op) => self.float(op, args),
            None => self.builtin(Builtin::Sqrt, Ty::F32, args),
        }
    }

    fn ieee_operation(
        &mut self,
        operation: Operation,
        args: &[Value],
        Style { rounding, loose, .. }: Style,
        trusted: Floats,
    ) -> Value {
        let is_close_enough = loose || trusted.rounded_division;
        match operator(operation, loose) {
            Some(Float::Fma) if rounding != Rounding::NearestEven => {
                let mode = self.mode(rounding);
                self.call(Intrinsic::FmaDirected, &[args, &[mode]].concat())
            }
            Some(Float::Div) if !is_close_enough => self.call(Intrinsic::Divide, args),
            Some(op) => self.ieee(Ieee::Float(op), args),
            None if is_close_enough => self.call(Intrinsic::DeviceSquareRoot, args),
            None => self.call(Intrinsic::SquareRoot, args),
        }
    }

    /// f32 has over twice the precision of f16, so one operation rounded to each in turn gives
    /// what a single rounding would.
    fn half_operation(&mut self, operation: Operation, args: &[Value]) -> Value {
        let args: Args = args.iter().map(|&arg| self.call(Intrinsic::FromHalf, &[arg])).collect();
        let wide = match operation {
            Operation::Fma => self.call(Intrinsic::HalfFma, &args),
            _ => self.direct_operation(operation, &args, false),
        };
        self.call(Intrinsic::ToHalf, &[wide])
    }
}
