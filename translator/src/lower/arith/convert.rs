//! `cvt`.

use ptxplay_ptx::{Instruction, Modifier, Rounding, Type};

use super::format::{Format, SoftFloat};
use super::operation::Style;
use super::range;
use crate::ir::{Args, Builtin, Ieee, Intrinsic, Ty, Unary, Value};
use crate::lower::Lowerer;
use crate::lower::operand::ty_of;

impl Lowerer<'_> {
    pub(super) fn cvt(&mut self, inst: &Instruction) -> Value {
        let (to, from) = (inst.types[0], inst.types[1]);
        match (from.is_float(), to.is_float()) {
            (true, true) => self.between_floats(inst),
            (true, false) => self.float_to_integer(inst),
            (false, true) => {
                let result = self.integer_to_float(inst);
                self.clamp_float(inst, Format::of(to), result)
            }
            (false, false) => {
                let [mut x] = self.numbers(inst, from);
                if inst.has(Modifier::Sat) {
                    x = self.f.clamp(x, from.is_signed(), (to.bits(), to.is_signed()));
                }
                self.f.resize(x, ty_of(to), from.is_signed())
            }
        }
    }

    pub(super) fn cvt_pack(&mut self, inst: &Instruction) -> Value {
        let (bits, signed) = (inst.types[0].bits(), inst.types[0].is_signed());
        let [a, b] = self.sources(inst, Type::S32).map(|x| self.f.clamp(x, true, (bits, signed)));
        let pair = self.f.join(&[b, a], bits);
        let Some(rest) = inst.operands.get(3) else { return pair };
        let rest = self.read(rest, Type::B32);
        let rest = self.f.shl(rest, 2 * bits);
        self.f.or(pair, rest)
    }

    fn between_floats(&mut self, inst: &Instruction) -> Value {
        let (to, from) = (Format::of(inst.types[0]), Format::of(inst.types[1]));
        let Style { rounding, flush, .. } = Style::of(inst);
        // The first of two sources goes in the upper half.
        let mut sources = Args::new();
        for operand in inst.operands[1..].iter().rev() {
            let value = self.read(operand, inst.types[1]);
            sources.extend(self.f.elements(value, inst.types[1]));
        }
        let convert = |x: Value| {
            // The hardware ignores `.ftz` on the way to f16.
            let x = self.f.flush_if(flush && from == Format::F32 && to != Format::F16, from, x);
            let result = if inst.rounds_to_integer() {
                let x = self.at_precision(inst.types[1], x, Rounding::Zero);
                let whole = self.integral(x, from, rounding);
                self.at_precision(inst.types[0], whole, Rounding::NearestEven)
            } else if inst.has(Modifier::Satfinite) {
                let args = [x, self.f.u32(from.code()), self.f.u32(to.largest() as u32)];
                self.f.soft_rounded(narrow(Intrinsic::FloatConvertFinite), to, &args, rounding)
            } else {
                self.convert_float(x, from, to, rounding)
            };
            let result = self.f.flush_if(flush && to == Format::F32 && from != to, to, result);
            self.clamp_float(inst, to, result)
        };
        let results: Args = sources.into_iter().map(convert).collect();
        match to {
            Format::TF32 => self.f.shl(results[0], 32 - to.bits()),
            _ => self.f.join(&results, to.bits()),
        }
    }

    pub(in crate::lower) fn convert_float(
        &mut self,
        x: Value,
        from: Format,
        to: Format,
        rounding: Rounding,
    ) -> Value {
        let trusted = self.trusted();
        let f = &mut self.f;
        let source = f.u32(from.code());
        match (from, to) {
            _ if from == to => x,
            (_, Format::F64) => f.call(Intrinsic::F64Widen, &[x, source]),
            (Format::F64, _) => f.soft_rounded(narrow(Intrinsic::F64Narrow), to, &[x], rounding),
            (Format::F16, Format::F32) if trusted.half_widening => {
                let wide = f.call(Intrinsic::FromHalf, &[x]);
                f.unary(Unary::ToBits, wide)
            }
            (Format::F16, Format::F32) => f.call(Intrinsic::F16ToF32, &[x]),
            (Format::F32, Format::F16)
                if trusted.half_rounding && rounding == Rounding::NearestEven =>
            {
                f.call_on_floats(Intrinsic::ToHalf, &[x])
            }
            (Format::BF16, Format::F32) => f.shl(x, 16),
            (Format::F32, Format::BF16 | Format::TF32) => {
                f.soft_rounded(narrow(Intrinsic::FloatShorten), to, &[x, source], rounding)
            }
            (Format::E4M3, Format::F16) => f.call(Intrinsic::E4m3ToF16, &[x]),
            _ => f.soft_rounded(narrow(Intrinsic::FloatConvert), to, &[x, source], rounding),
        }
    }

    /// Rounds to a whole number of the same format.
    fn integral(&mut self, x: Value, format: Format, rounding: Rounding) -> Value {
        let builtin = match rounding {
            Rounding::NearestEven => Some(Builtin::Round),
            Rounding::Zero => Some(Builtin::Trunc),
            Rounding::Down => Some(Builtin::Floor),
            Rounding::Up => Some(Builtin::Ceil),
            Rounding::NearestAway => None,
        };
        match builtin.filter(|_| format == Format::F32 && self.trusted().conversions) {
            Some(Builtin::Floor) => self.single(Ieee::Floor, &[x], false),
            Some(Builtin::Ceil) => self.single(Ieee::Ceil, &[x], false),
            Some(builtin) => self.f.builtin_on_float(builtin, x),
            None => self.f.soft_rounded(SoftFloat::INTEGRAL, format, &[x], rounding),
        }
    }

    fn float_to_integer(&mut self, inst: &Instruction) -> Value {
        let (to, from) = (inst.types[0], Format::of(inst.types[1]));
        let Style { rounding, flush, .. } = Style::of(inst);
        let [mut x] = self.sources(inst, inst.types[1]);
        if rounding != Rounding::Zero {
            x = self.f.flush_if(flush && from == Format::F32, from, x);
            x = self.integral(x, from, rounding);
        }
        let (low, high) = range(to.bits(), to.is_signed());
        let limits = [-low as u64, high as u64];
        if from == Format::F64 || to.bits() == 64 {
            // Here the hardware makes a NaN the top bit alone, where otherwise it makes it 0.
            let x = self.convert_float(x, from, Format::F64, rounding);
            let [below, above, nan] =
                [limits[0], limits[1], 1 << (to.bits() - 1)].map(|n| self.f.u64(n));
            let whole = self.f.call(Intrinsic::F64ToInt, &[x, below, above, nan]);
            return self.f.resize(whole, ty_of(to), false);
        }
        if from == Format::F32 && self.trusted().conversions {
            let whole = self.f.call_on_floats(
                if to.is_signed() { Intrinsic::ToI32 } else { Intrinsic::ToU32 },
                &[x],
            );
            return self.f.clamp(whole, to.is_signed(), (to.bits(), to.is_signed()));
        }
        let [below, above] = limits.map(|limit| self.f.u32(limit as u32));
        self.f.soft(narrow(Intrinsic::FloatToInt), from, &[x, below, above])
    }

    fn integer_to_float(&mut self, inst: &Instruction) -> Value {
        let (to, from) = (Format::of(inst.types[0]), inst.types[1]);
        let rounding = Style::of(inst).rounding;
        let [x] = self.numbers(inst, from);
        let args = [x, self.f.bool(from.is_signed())];
        if from.bits() == 64 {
            return self.f.soft_rounded(SoftFloat::FROM_INT64, to, &args, rounding);
        }
        if to == Format::F64 {
            return self.f.call(Intrinsic::F64FromInt, &args);
        }
        let is_nearest = rounding == Rounding::NearestEven || from.bits() < 32;
        if to == Format::F32 && is_nearest && self.trusted().conversions {
            let float = match from.is_signed() {
                true => self.f.call(Intrinsic::FromI32, &[x]),
                false => self.f.builtin(Builtin::F32, Ty::F32, &[x]),
            };
            return self.f.unary(Unary::ToBits, float);
        }
        self.f.soft_rounded(narrow(Intrinsic::FloatFromInt), to, &args, rounding)
    }
}

/// A routine that is only ever given formats of at most 32 bits.
fn narrow(name: Intrinsic) -> SoftFloat {
    SoftFloat(name, name)
}
