//! Float arithmetic, of every format and packed or not.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Rounding, Type};

use super::format::{Format, SoftFloat};
use super::operation::{Operation, Style};
use crate::ir::{Arg, Args, Builtin, Float, Ieee, Intrinsic, Value};
use crate::lower::{Lowered, Lowerer};

impl Lowerer<'_> {
    pub(super) fn float(&mut self, inst: &Instruction) -> Lowered<Value> {
        let ty = inst.types[0];
        let format = Format::of(ty);
        let sources = inst.operands[1..].iter().map(|operand| {
            let value = self.read(operand, ty);
            self.f.elements(value, ty)
        });
        let sources: Vec<Args> = sources.collect();
        let mut results = Args::new();
        for index in 0..sources[0].len() {
            let args: Args = sources.iter().map(|elements| elements[index]).collect();
            let result = self.float_element(inst, format, &args)?;
            results.push(self.clamp_float(inst, format, result));
        }
        Ok(self.f.join(&results, format.bits()))
    }

    /// Applies `.sat` and `.relu`.
    pub(super) fn clamp_float(&mut self, inst: &Instruction, format: Format, x: Value) -> Value {
        let is_native = format == Format::F32 && self.trusted().ieee;
        match () {
            () if inst.has(Modifier::Sat) && is_native => {
                self.f.call_on_floats(Intrinsic::ClampToUnit, &[x])
            }
            () if inst.has(Modifier::Sat) => self.f.soft(SoftFloat::SATURATE, format, &[x]),
            // The library would take e4m3's largest numbers for NaNs, but its own NaN is positive.
            () if inst.has(Modifier::Relu) && format == Format::E4M3 => {
                let positive = self.f.lt(x, Arg::Number(format.sign()));
                self.f.select(positive, x, 0)
            }
            () if inst.has(Modifier::Relu) => self.f.soft(SoftFloat::RELU, format, &[x]),
            () => x,
        }
    }

    fn float_element(
        &mut self,
        inst: &Instruction,
        format: Format,
        args: &[Value],
    ) -> Lowered<Value> {
        use Opcode::*;
        let mut style = Style::of(inst);
        let approximate = inst.has(Modifier::Approx);
        let one = self.f.constant(format.ty(), format.one());
        let operation = match inst.opcode {
            Add => Operation::Add,
            Sub => Operation::Sub,
            Mul => Operation::Mul,
            Fma | Mad => Operation::Fma,
            Sqrt => Operation::Sqrt,
            Div if approximate => {
                let divisor = self.f.call_on_floats(Intrinsic::ApproxDivisor, &args[1..]);
                return Ok(self.operate_as(inst, Operation::Div, &[args[0], divisor], style));
            }
            Div => {
                // The device's own division need not cover the largest divisors.
                style.loose = false;
                Operation::Div
            }
            Fmam => {
                style.loose = false;
                let product = self.operate_as(inst, Operation::Mul, &args[..2], style);
                style.rounding = Rounding::NearestEven;
                return Ok(self.operate(Operation::Add, format, &[product, args[2]], style));
            }
            Rcp if approximate && format == Format::F64 => {
                return Ok(self.f.call(Intrinsic::F64RcpApprox, args));
            }
            Rcp => return Ok(self.operate(Operation::Div, format, &[one, args[0]], style)),
            Rsqrt => return Ok(self.reciprocal_root(format, args[0], style)),
            Ex2 | Lg2 | Sin | Cos | Tanh => return Ok(self.approximation(inst, format, args[0])),
            Abs | Neg => return Ok(self.change_sign(inst, format, args[0])),
            Min | Max => return Ok(self.float_extreme(inst, format, args[0], args[1])),
            Copysign => {
                let sign = self.f.constant(format.ty(), format.sign());
                return Ok(self.f.blend(sign, args[0], args[1]));
            }
            _ => return self.unknown(inst),
        };
        Ok(self.operate_as(inst, operation, args, style))
    }

    /// An operation at the precision of the instruction's type, which the launch sets for `.vf32`.
    fn operate_as(
        &mut self,
        inst: &Instruction,
        op: Operation,
        args: &[Value],
        style: Style,
    ) -> Value {
        let held = Format::of(inst.types[0]);
        let format =
            if inst.types[0] == Type::Vf32 { self.request.options.vf32.into() } else { held };
        if format == held {
            return self.operate(op, format, args, style);
        }
        let cut = |&arg: &Value| {
            let arg = self.f.flush_if(style.flush, held, arg);
            self.convert_float(arg, held, format, Rounding::Zero)
        };
        let args: Args = args.iter().map(cut).collect();
        let result = self.operate(op, format, &args, Style { flush: false, ..style });
        let result = self.convert_float(result, format, held, Rounding::Zero);
        self.f.flush_if(style.flush, held, result)
    }

    /// Rounds an f32 to the launch's precision, if `ty` is `.vf32`.
    pub(super) fn at_precision(&mut self, ty: Type, x: Value, rounding: Rounding) -> Value {
        if ty != Type::Vf32 {
            return x;
        }
        let format = self.request.options.vf32.into();
        let narrow = self.convert_float(x, Format::F32, format, rounding);
        self.convert_float(narrow, format, Format::F32, rounding)
    }

    fn reciprocal_root(&mut self, format: Format, x: Value, style: Style) -> Value {
        let trusted = self.trusted();
        if format == Format::F64 && style.flush {
            return self.f.call(Intrinsic::F64RsqrtApprox, &[x]);
        }
        if format == Format::F32 && trusted.close_inverse_sqrt {
            let x = self.f.flush_if(style.flush && !trusted.flushes, format, x);
            return self.single(Ieee::InverseSqrt, &[x], style.flush);
        }
        // Two correct roundings are within the bound.
        let style = Style { loose: false, ..style };
        let root = self.operate(Operation::Sqrt, format, &[x], style);
        let one = self.f.constant(format.ty(), format.one());
        self.operate(Operation::Div, format, &[one, root], style)
    }

    fn approximation(&mut self, inst: &Instruction, format: Format, x: Value) -> Value {
        let trusted = self.trusted();
        let (function, builtin) = match inst.opcode {
            Opcode::Ex2 => (Intrinsic::Exp2Approx, trusted.close_exp2.then_some(Builtin::Exp2)),
            Opcode::Lg2 => (Intrinsic::Log2Approx, trusted.close_log2.then_some(Builtin::Log2)),
            Opcode::Sin => (Intrinsic::SinApprox, trusted.close_sines.then_some(Builtin::Sin)),
            Opcode::Cos => (Intrinsic::CosApprox, trusted.close_sines.then_some(Builtin::Cos)),
            _ => (Intrinsic::TanhApprox, None),
        };
        let flush = inst.has(Modifier::Ftz) && !(builtin.is_some() && trusted.flushes);
        let x = self.convert_float(x, format, Format::F32, Rounding::NearestEven);
        let x = self.f.flush_if(flush, Format::F32, x);
        let x = self.at_precision(inst.types[0], x, Rounding::Zero);
        let keeps_subnormals = !self.may_flush(inst.has(Modifier::Ftz));
        let result = match builtin {
            Some(Builtin::Exp2) if keeps_subnormals => {
                self.f.call_on_floats(Intrinsic::IeeeExp2, &[x])
            }
            Some(Builtin::Log2) if keeps_subnormals => self.single(Ieee::Log2, &[x], false),
            Some(builtin) => self.f.builtin_on_float(builtin, x),
            None => self.f.call_on_floats(function, &[x]),
        };
        let result = self.at_precision(inst.types[0], result, Rounding::NearestEven);
        let result = self.f.flush_if(flush, Format::F32, result);
        self.convert_float(result, Format::F32, format, Rounding::NearestEven)
    }

    fn change_sign(&mut self, inst: &Instruction, format: Format, x: Value) -> Value {
        let negates = inst.opcode == Opcode::Neg;
        let is_native = format == Format::F32 && self.trusted().ieee;
        let result = match (is_native, negates) {
            (true, true) => self.single(Ieee::Float(Float::Neg), &[x], inst.has(Modifier::Ftz)),
            (true, false) => self.single(Ieee::Abs, &[x], inst.has(Modifier::Ftz)),
            (false, true) => self.f.soft(SoftFloat::NEG, format, &[x]),
            (false, false) => self.f.soft(SoftFloat::ABS, format, &[x]),
        };
        self.f.flush_if(inst.has(Modifier::Ftz), format, result)
    }

    fn float_extreme(&mut self, inst: &Instruction, format: Format, a: Value, b: Value) -> Value {
        let is_native = format == Format::F32 && self.trusted().ieee;
        let has_extremes = self.trusted().extremes;
        let kept = if inst.has(Modifier::Abs) { format.nan() } else { u64::MAX };
        let args = [a, b].map(|x| self.f.and(x, Arg::Number(kept)));
        let has_ftz = inst.has(Modifier::Ftz);
        let mut result = match (is_native, inst.opcode == Opcode::Min) {
            (true, true) if has_extremes => self.single(Ieee::Min, &args, has_ftz),
            (true, false) if has_extremes => self.single(Ieee::Max, &args, has_ftz),
            (true, true) => self.f.call_on_floats(Intrinsic::Fmin, &args),
            (true, false) => self.f.call_on_floats(Intrinsic::Fmax, &args),
            (false, true) => self.f.soft(SoftFloat::MIN, format, &args),
            (false, false) => self.f.soft(SoftFloat::MAX, format, &args),
        };
        let f = &mut self.f;
        // Flushing keeps the order, so it can follow the choice.
        result = f.flush_if(has_ftz, format, result);
        if inst.has(Modifier::Xorsign) {
            let signs = f.xor(a, b);
            let sign = f.and(signs, Arg::Number(format.sign()));
            let signed = f.or(result, sign);
            result = f.soft(SoftFloat::CANONICAL, format, &[signed]);
        }
        if inst.has(Modifier::NaN) {
            let unordered = f.soft(SoftFloat::UNORDERED, format, &[a, b]);
            result = f.select(unordered, Arg::Number(format.nan()), result);
        }
        result
    }
}
