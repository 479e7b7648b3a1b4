//! Comparison and selection.

use ptxplay_ptx::{Compare, Instruction, Modifier, Operand, Rounding, Type};

use super::format::{Format, SoftFloat};
use crate::ir::{Arg, Args, Binary, Float, Function, Ieee, Intrinsic, Value};
use crate::lower::operand::ty_of;
use crate::lower::{Lowered, Lowerer};

impl Lowerer<'_> {
    pub(super) fn setp(&mut self, inst: &Instruction) -> Lowered {
        let mut truths = self.comparisons(inst, inst.types[0]);
        let destinations = match &inst.operands[0] {
            Operand::Pair(pair) => pair.as_slice(),
            single => std::slice::from_ref(single),
        };
        if destinations.len() > truths.len() {
            truths.push(self.f.not(truths[0]));
        }
        let truths: Args = truths.into_iter().map(|truth| self.combine(inst, truth)).collect();
        for (destination, truth) in destinations.iter().zip(truths) {
            self.write(destination, Type::Pred, truth);
        }
        Ok(())
    }

    pub(super) fn set(&mut self, inst: &Instruction) -> Value {
        let ty = inst.types[0];
        let truths = self.comparisons(inst, inst.types[1]);
        let bits = ty.bits() / truths.len() as u32;
        let yes = if ty.is_float() { Format::of(ty).one() as u32 } else { u32::MAX >> (32 - bits) };
        let results = truths.into_iter().map(|truth| {
            let truth = self.combine(inst, truth);
            self.f.select(truth, yes, 0)
        });
        let results: Args = results.collect();
        self.f.join(&results, bits)
    }

    pub(super) fn selp(&mut self, inst: &Instruction) -> Value {
        let [a, b] = self.sources(inst, inst.types[0]);
        let condition = self.read(&inst.operands[3], Type::Pred);
        self.f.select(condition, a, b)
    }

    pub(super) fn slct(&mut self, inst: &Instruction) -> Value {
        let [a, b] = self.sources(inst, inst.types[0]);
        let ty = inst.types[1];
        let (c, zero) = (self.read(&inst.operands[3], ty), self.f.constant(ty_of(ty), 0));
        let condition = match ty.is_float() {
            true => {
                self.compare_floats(Compare::Ge, Format::F32, [c, zero], inst.has(Modifier::Ftz))
            }
            false => self.f.compare_integers(Compare::Ge, c, zero, true),
        };
        self.f.select(condition, a, b)
    }

    pub(super) fn testp(&mut self, inst: &Instruction) -> Value {
        let format = Format::of(inst.types[0]);
        let [x] = self.sources(inst, inst.types[0]);
        let f = &mut self.f;
        let magnitude = f.and(x, Arg::Number(format.nan()));
        let infinity = f.constant(format.ty(), format.infinity());
        let below = f.sub(magnitude, 1);
        let subnormal = f.lt(below, Arg::Number(format.least_normal() - 1));
        match () {
            () if inst.has(Modifier::Finite) => f.lt(magnitude, infinity),
            () if inst.has(Modifier::Infinite) => f.eq(magnitude, infinity),
            () if inst.has(Modifier::Number) => f.le(magnitude, infinity),
            () if inst.has(Modifier::Notanumber) => f.lt(infinity, magnitude),
            () if inst.has(Modifier::Subnormal) => subnormal,
            // To PTX, zero is normal.
            () => {
                let finite = f.lt(magnitude, infinity);
                f.ne(finite, subnormal)
            }
        }
    }

    /// The comparison of each element of the first two sources.
    fn comparisons(&mut self, inst: &Instruction, ty: Type) -> Args {
        let compare = inst.compare().unwrap_or(Compare::Eq);
        if !ty.is_float() {
            let orders = !matches!(compare, Compare::Eq | Compare::Ne);
            let [a, b] = if orders { self.numbers(inst, ty) } else { self.sources(inst, ty) };
            return Args::from_slice(&[self.f.compare_integers(compare, a, b, ty.is_signed())]);
        }
        let format = Format::of(ty);
        let flush = inst.has(Modifier::Ftz) && matches!(format, Format::F32 | Format::F16);
        let [a, b] = self.sources(inst, ty).map(|source| {
            let source = self.at_precision(ty, source, Rounding::Zero);
            self.f.elements(source, ty)
        });
        a.into_iter()
            .zip(b)
            .map(|(a, b)| self.compare_floats(compare, format, [a, b], flush))
            .collect()
    }

    /// Applies `.and`, `.or` or `.xor` with the last operand.
    fn combine(&mut self, inst: &Instruction, truth: Value) -> Value {
        let Some(other) = inst.operands.get(3) else { return truth };
        let other = self.read(other, Type::Pred);
        match () {
            () if inst.has(Modifier::And) => self.f.and(truth, other),
            () if inst.has(Modifier::Or) => self.f.or(truth, other),
            () => self.f.xor(truth, other),
        }
    }

    fn compare_floats(
        &mut self,
        compare: Compare,
        format: Format,
        args: [Value; 2],
        flush: bool,
    ) -> Value {
        use Compare::*;
        let trusted = self.trusted();
        let native = format == Format::F32 && trusted.ieee;
        let may_flush = self.may_flush(flush);
        let f = &mut self.f;
        let [a, b] = args.map(|x| f.flush_if(flush && !(native && trusted.flushes), format, x));
        let ordered = |f: &mut Function, op: Float, args: [Value; 2]| match op {
            _ if native => {
                let truth = f.on_floats(&args, |f, floats| match may_flush {
                    true => f.float(op, floats),
                    false => f.ieee(Ieee::Float(op), floats),
                });
                // A driver that assumes there is no NaN is still right about numbers.
                args.iter().filter(|_| !trusted.ordered_comparisons).fold(truth, |truth, &x| {
                    let is_nan = f.call_on_floats(Intrinsic::IsNan, &[x]);
                    let is_number = f.not(is_nan);
                    f.and(truth, is_number)
                })
            }
            Float::Eq => f.soft(SoftFloat::EQUAL, format, &args),
            Float::Lt => f.soft(SoftFloat::LESS, format, &args),
            _ => f.soft(SoftFloat::AT_MOST, format, &args),
        };
        // Each unordered comparison is the negation of an ordered one.
        let truth = match compare {
            Eq | Neu => ordered(f, Float::Eq, [a, b]),
            Lt | Geu => ordered(f, Float::Lt, [a, b]),
            Gt | Leu => ordered(f, Float::Lt, [b, a]),
            Le | Gtu => ordered(f, Float::Le, [a, b]),
            Ge | Ltu => ordered(f, Float::Le, [b, a]),
            Ne | Equ => {
                let (less, more) = (ordered(f, Float::Lt, [a, b]), ordered(f, Float::Lt, [b, a]));
                f.or(less, more)
            }
            Nan | Num if native => {
                let [a, b] = [a, b].map(|x| f.call_on_floats(Intrinsic::IsNan, &[x]));
                f.or(a, b)
            }
            Nan | Num => f.soft(SoftFloat::UNORDERED, format, &[a, b]),
        };
        if matches!(compare, Neu | Geu | Leu | Gtu | Ltu | Equ | Num) {
            f.not(truth)
        } else {
            truth
        }
    }
}

impl Function {
    pub(super) fn compare_integers(
        &mut self,
        compare: Compare,
        a: Value,
        b: Value,
        signed: bool,
    ) -> Value {
        use Compare::*;
        let (less, at_most) =
            if signed { (Binary::LtS, Binary::LeS) } else { (Binary::LtU, Binary::LeU) };
        match compare {
            Eq | Equ => self.eq(a, b),
            Ne | Neu => self.ne(a, b),
            Lt | Ltu => self.binary(less, a, b),
            Le | Leu => self.binary(at_most, a, b),
            Gt | Gtu => self.binary(less, b, a),
            Ge | Geu => self.binary(at_most, b, a),
            Num | Nan => self.bool(compare == Num),
        }
    }
}
