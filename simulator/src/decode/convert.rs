//! Moves and conversions.

use ptxplay_ptx::{Instruction, Modifier, Rounding, Type};

use super::float::{Style, single, single_result};
use super::integer::Int;
use super::{Decoded, Decoder, UNKNOWN_FORM};
use crate::float::{Format, round_to_integer};
use crate::lanes::{Row, low_bits};

impl Decoder<'_> {
    /// `mov`, which also packs and unpacks, and `cvta`, which changes no address.
    pub(super) fn mov(&mut self, i: &Instruction) -> Decoded {
        let to = self.destination_vector(&i.operands[0])?;
        let from = self.source_vector(&i.operands[1])?;
        let bits = i.types[0].bits() / to.len().max(from.len()) as u32;
        let mask = low_bits(bits);
        match (&to[..], &from[..]) {
            (&[d], &[a]) => self.assign(d, a),
            (&[d], &[a, b]) => self.map(d, [a, b], move |[a, b]| a & mask | b << bits),
            (&[d], &[a, b, c, e]) => self.each(d, [a, b, c, e], move |parts| {
                parts.iter().rev().fold(0, |whole, part| whole << bits | part & mask)
            }),
            (_, &[whole]) => {
                for (&d, n) in to.iter().zip(0..) {
                    self.map(d, [whole], move |[whole]| whole >> (n * bits) & mask);
                }
            }
            _ if to.len() == from.len() => {
                // The two vectors may share registers.
                let held: Vec<_> = from.iter().map(|_| self.temporary()).collect();
                for (&d, &a) in held.iter().zip(&from).chain(to.iter().zip(&held)) {
                    self.assign(d, a);
                }
            }
            _ => return Err(UNKNOWN_FORM),
        }
        Ok(())
    }

    pub(super) fn convert(&mut self, i: &Instruction) -> Decoded {
        let &[to, from] = &i.types[..] else { return Err(UNKNOWN_FORM) };
        let (d, [a, b]) = self.operands(i)?;
        let a = self.cut(a, from);
        let (wide, narrow) = (Int::of(from), Int::of(to));
        // `.ftz` is about f32 numbers only, and the hardware ignores it on the way to f16.
        let style = |ty| {
            let mut style = Style::new(i, ty);
            style.flushes &= style.format == Format::F32 && to != Type::F16;
            style
        };
        let (input, output) = (style(from), style(to));
        match (from.is_float(), to.is_float()) {
            (false, false) if i.has(Modifier::Sat) => {
                self.each(d, [a], move |[a]| narrow.clamp(wide.value(a)) as u64);
            }
            (false, false) => self.map(d, [a], move |[a]| narrow.extend(wide.extend(a))),
            (false, true) if from.bits() <= 32 && to == Type::F32 && output.is_plain() => {
                self.map(d, [a], move |[a]| single_result(wide.extend(a) as i64 as f32));
            }
            (false, true) => {
                let saturates = i.has(Modifier::Sat);
                self.each(d, [a], move |[a]| {
                    let value = if saturates { wide.value(a).clamp(0, 1) } else { wide.value(a) };
                    output.format.round(value < 0, value.unsigned_abs() as u64, 0, output.rounding)
                });
            }
            (true, false) => {
                // What the hardware makes of a NaN.
                let nan =
                    if from == Type::F64 || to.bits() == 64 { 1 << (to.bits() - 1) } else { 0 };
                let rounding = i.rounding().unwrap_or(Rounding::Zero);
                self.each(d, [a], move |[a]| match input.read(a) {
                    value if value.is_nan() => narrow.extend(nan),
                    value => match (round_to_integer(value, rounding), narrow.sign) {
                        (whole, 0) => (whole as u64).min(narrow.mask),
                        (whole, _) => narrow.clamp((whole as i64).into()) as u64,
                    },
                });
            }
            (true, true) => self.convert_float(i, [input, output], d, [a, b]),
        }
        if to == Type::Vf32 {
            self.narrow(d, d, Rounding::NearestEven);
        }
        Ok(())
    }

    fn convert_float(&mut self, i: &Instruction, styles: [Style; 2], d: Row, [a, b]: [Row; 2]) {
        let ([input, mut output], to, from) = (styles, i.types[0], i.types[1]);
        let to_integer = i.rounds_to_integer().then_some(input.rounding);
        if to_integer.is_none() && input.is_plain() && output.is_plain() {
            if from == to && from.bits() >= 32 {
                return self.assign(d, a);
            } else if (from, to) == (Type::Bf16, Type::F32) {
                return self.map(d, [a], |[a]| a << 16);
            } else if (from, to) == (Type::F32, Type::F64) {
                return self.each(d, [a], |[a]| match single(a) {
                    value if value.is_nan() => Format::F32.carry_nan(a, Format::F64),
                    value => f64::from(value).to_bits(),
                });
            }
        }
        // A `.tf32` number lies in the upper bits of its register.
        let padding = if to == Type::Tf32 { 13 } else { 0 };
        if to == Type::Tf32 {
            output.format = Format::TF32;
        }
        let finite = i.has(Modifier::Satfinite);
        let keeps_nan = (from == Type::F64 || to == Type::F64) && !i.has(Modifier::Sat);
        let one = move |bits: u64| {
            let value = input.read(bits);
            let result = output.write(to_integer.map_or(value, |r| round_to_integer(value, r)));
            match value.is_nan() {
                true if output.rounding == Rounding::NearestAway => bits >> padding << padding,
                true if keeps_nan && input.flushes => {
                    input.format.carry_nan(input.format.nan(), output.format)
                }
                true if keeps_nan => input.format.carry_nan(bits, output.format),
                false if finite => output.format.finite(result) << padding,
                _ => result << padding,
            }
        };
        let (from_bits, to_bits) = (input.format.bits(), output.format.bits());
        if i.operands.len() == 3 {
            self.each(d, [a, b], move |[a, b]| one(a) << to_bits | one(b));
        } else if from.bits() > from_bits {
            self.each(d, [a], move |[a]| one(a >> from_bits) << to_bits | one(a));
        } else {
            self.each(d, [a], move |[a]| one(a));
        }
    }

    pub(super) fn convert_and_pack(&mut self, i: &Instruction) -> Decoded {
        let (d, sources) = self.operands(i)?;
        let (narrow, bits) = (Int::of(i.types[0]), i.types[0].bits());
        let part = move |a: u64| narrow.clamp((a as i32).into()) as u64 & narrow.mask;
        self.each(d, sources, move |[a, b, c]| (c << bits | part(a)) << bits | part(b));
        Ok(())
    }
}
