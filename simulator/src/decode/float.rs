//! Floating-point arithmetic.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Rounding, Type};

use super::{Decoded, Decoder, UNKNOWN_FORM};
use crate::code::Preset;
use crate::float::{Doubles, Format, double_result, odd_sum, power_of_two, sum};
use crate::lanes::{Row, low_bits};

/// How an instruction reads and writes numbers of one format.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub format: Format,
    pub rounding: Rounding,
    pub flushes: bool,
    saturates: bool,
    relu: bool,
}

impl Style {
    pub fn new(i: &Instruction, ty: Type) -> Self {
        Self {
            format: Format::of(ty),
            rounding: i.rounding().unwrap_or(Rounding::NearestEven),
            flushes: i.has(Modifier::Ftz),
            saturates: i.has(Modifier::Sat),
            relu: i.has(Modifier::Relu),
        }
    }

    /// Whether a result is simply the nearest number.
    pub fn is_plain(self) -> bool {
        self.rounding == Rounding::NearestEven && !self.flushes && !self.saturates && !self.relu
    }

    #[inline]
    pub fn flush(self, bits: u64) -> u64 {
        if self.flushes { self.format.flush(bits) } else { bits }
    }

    #[inline]
    pub fn read(self, bits: u64) -> f64 {
        self.format.decode(self.flush(bits))
    }

    #[inline]
    pub fn write(self, value: f64) -> u64 {
        let value = match value {
            _ if self.saturates && value > 0.0 => value.min(1.0),
            _ if self.saturates || self.relu && value <= 0.0 => 0.0,
            _ => value,
        };
        self.flush(self.format.encode(value, self.rounding))
    }
}

#[inline]
pub(super) fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline]
pub(super) fn single_result(value: f32) -> u64 {
    u64::from(if value.is_nan() { 0x7fff_ffff } else { value.to_bits() })
}

/// `precision` is the value of [`Preset::Precision`].
fn round_to_precision(value: f64, precision: u64, rounding: Rounding) -> f64 {
    let format = Format::new(precision as u32 >> 8, precision as u32 & 0xff);
    format.decode(format.encode(value, rounding))
}

type Operation = fn([f64; 3], Rounding) -> f64;

impl Decoder<'_> {
    pub(super) fn float(&mut self, i: &Instruction) -> Decoded {
        use Opcode::*;
        let ty = i.types[0];
        let style = Style::new(i, ty);
        let (d, sources) = self.operands(i)?;
        let sign = style.format.sign();
        match i.opcode {
            Copysign => self.map(d, sources, move |[a, b, _]| a & sign | b & !sign),
            Abs | Neg => {
                let kept = if i.opcode == Abs { !sign } else { !0 };
                let flipped = if i.opcode == Neg { sign } else { 0 };
                self.elementwise(ty, d, sources, move |[a, ..]| match style.read(a) {
                    value if value.is_nan() && ty == Type::F64 => double_result(value, [a]),
                    value if value.is_nan() => style.format.nan(),
                    _ => style.flush(a) & kept ^ flipped,
                });
            }
            Min | Max => self.extreme(i, style, d, sources),
            _ if ty == Type::F64 => self.double(i, style, d, sources)?,
            _ if ty == Type::Vf32 => self.variable_precision(i, style, d, sources)?,
            _ if ty == Type::F32 && style.is_plain() && self.host_single(i, d, sources) => {}
            _ => {
                let operation = operation(i)?;
                self.elementwise(ty, d, sources, move |operands| {
                    style.write(operation(operands.map(|bits| style.read(bits)), style.rounding))
                });
            }
        }
        Ok(())
    }

    /// Applies `f` to a scalar, or to each half of a packed pair.
    fn elementwise(
        &mut self,
        ty: Type,
        d: Row,
        sources: [Row; 3],
        f: impl Fn([u64; 3]) -> u64 + Send + Sync + 'static,
    ) {
        let bits = Format::of(ty).bits();
        let (parts, mask) = (ty.bits() / bits, low_bits(bits));
        self.each(d, sources, move |operands| {
            let part = |shift: u32| f(operands.map(|all| all >> shift & mask)) << shift;
            (0..parts).fold(0, |result, n| result | part(n * bits))
        });
    }

    /// Uses the host's own f32 operation, if it has this one.
    fn host_single(&mut self, i: &Instruction, d: Row, [a, b, c]: [Row; 3]) -> bool {
        match i.opcode {
            Opcode::Add => self.map(d, [a, b], |[a, b]| single_result(single(a) + single(b))),
            Opcode::Sub => self.map(d, [a, b], |[a, b]| single_result(single(a) - single(b))),
            Opcode::Mul => self.map(d, [a, b], |[a, b]| single_result(single(a) * single(b))),
            Opcode::Div if !i.has(Modifier::Approx) => {
                self.map(d, [a, b], |[a, b]| single_result(single(a) / single(b)));
            }
            Opcode::Sqrt => self.map(d, [a], |[a]| single_result(single(a).sqrt())),
            Opcode::Fma | Opcode::Mad => self.map(d, [a, b, c], |[a, b, c]| {
                let wide = |bits| f64::from(single(bits));
                single_result(odd_sum(wide(a) * wide(b), wide(c)) as f32)
            }),
            _ => return false,
        }
        true
    }

    fn double(&mut self, i: &Instruction, style: Style, d: Row, [a, b, c]: [Row; 3]) -> Decoded {
        let (math, x) = (Doubles(style.rounding), f64::from_bits);
        match i.opcode {
            Opcode::Add => {
                self.each(d, [a, b], move |[a, b]| double_result(math.add(x(a), x(b)), [b, a]));
            }
            Opcode::Sub => {
                self.each(d, [a, b], move |[a, b]| double_result(math.add(x(a), -x(b)), [b, a]));
            }
            Opcode::Mul => {
                self.each(d, [a, b], move |[a, b]| double_result(math.mul(x(a), x(b)), [b, a]));
            }
            Opcode::Div => {
                self.each(d, [a, b], move |[a, b]| double_result(math.div(x(a), x(b)), [a, b]));
            }
            Opcode::Fma | Opcode::Mad => self.each(d, [a, b, c], move |[a, b, c]| {
                double_result(math.fma(x(a), x(b), x(c)), [b, c, a])
            }),
            Opcode::Sqrt => self.each(d, [a], move |[a]| double_result(math.sqrt(x(a)), [a])),
            // These forms read and write only the upper word.
            Opcode::Rcp | Opcode::Rsqrt if style.flushes => {
                let (operation, upper) = (operation(i)?, !low_bits(32));
                self.each(d, [a], move |[a]| {
                    match operation([style.read(a & upper); 3], style.rounding) {
                        result if result.is_nan() => 0x7fff_ffff << 32,
                        result => style.flush(result.to_bits()) & upper,
                    }
                });
            }
            Opcode::Rcp => self.each(d, [a], move |[a]| double_result(math.div(1.0, x(a)), [a])),
            Opcode::Rsqrt => self.each(d, [a], move |[a]| double_result(1.0 / x(a).sqrt(), [a])),
            _ => return Err(UNKNOWN_FORM),
        }
        Ok(())
    }

    /// `.vf32`: operands are cut to the launch's precision, and the result is rounded to it.
    fn variable_precision(
        &mut self,
        i: &Instruction,
        style: Style,
        d: Row,
        [a, b, c]: [Row; 3],
    ) -> Decoded {
        let (operation, adds_in_f32) = (operation(i)?, i.opcode == Opcode::Fmam);
        let precision = self.preset(Preset::Precision);
        self.each(d, [a, b, c, precision], move |[a, b, c, precision]| {
            let round = |value, rounding| round_to_precision(value, precision, rounding);
            let cut = [a, b, c].map(|bits| round(style.read(bits), Rounding::Zero));
            if adds_in_f32 {
                let product = round(cut[0] * cut[1], style.rounding);
                let nearest = Style { rounding: Rounding::NearestEven, ..style };
                return nearest.write(odd_sum(product, style.read(c)));
            }
            style.write(round(operation(cut, style.rounding), style.rounding))
        });
        Ok(())
    }

    /// `d` is the f32 in `source`, rounded to the launch's precision.
    pub(super) fn narrow(&mut self, d: Row, source: Row, rounding: Rounding) {
        let precision = self.preset(Preset::Precision);
        self.each(d, [source, precision], move |[a, precision]| {
            single_result(round_to_precision(single(a).into(), precision, rounding) as f32)
        });
    }

    /// The row of an operand as an instruction of type `ty` sees it.
    pub(super) fn cut(&mut self, source: Row, ty: Type) -> Row {
        if ty != Type::Vf32 {
            return source;
        }
        let row = self.temporary();
        self.narrow(row, source, Rounding::Zero);
        row
    }

    fn extreme(&mut self, i: &Instruction, style: Style, d: Row, sources: [Row; 3]) {
        let (wants_less, spreads_nan) = (i.opcode == Opcode::Min, i.has(Modifier::NaN));
        let (format, three) = (style.format, i.operands.len() == 4);
        let kept = if i.has(Modifier::Abs) { !format.sign() } else { !0 };
        let xor_sign = if i.has(Modifier::Xorsign) { format.sign() } else { 0 };
        let choose = move |a: u64, b: u64| {
            let (x, y) = (format.decode(a), format.decode(b));
            match (x.is_nan(), y.is_nan()) {
                (true, true) if format == Format::F64 => double_result(x, [b, a]),
                (true, true) => format.nan(),
                (true, _) | (_, true) if spreads_nan => format.nan(),
                (true, _) => b,
                (_, true) => a,
                _ if x.total_cmp(&y).is_lt() == wants_less => a,
                _ => b,
            }
        };
        self.elementwise(i.types[0], d, sources, move |operands| {
            let [a, b, c] = operands.map(|bits| style.flush(bits) & kept);
            let result = if three { choose(choose(a, b), c) } else { choose(a, b) };
            let sign = (operands[0] ^ operands[1]) & xor_sign;
            if sign == 0 || format.decode(result).is_nan() { result } else { result | sign }
        });
    }
}

/// An operation on numbers no wider than f32, precise enough to be rounded once more. The
/// `.approx` ones are more accurate than the hardware's.
fn operation(i: &Instruction) -> Decoded<Operation> {
    Ok(match i.opcode {
        Opcode::Add => |[a, b, _], rounding| sum(a, b, rounding),
        Opcode::Sub => |[a, b, _], rounding| sum(a, -b, rounding),
        Opcode::Mul => |[a, b, _], _| a * b,
        Opcode::Fma | Opcode::Fmam | Opcode::Mad => |[a, b, c], rounding| sum(a * b, c, rounding),
        // It multiplies by a reciprocal, which is flushed if the divisor is huge.
        Opcode::Div if i.has(Modifier::Approx) => {
            |[a, b, _], _| if b.abs() > power_of_two(126) { a * 0f64.copysign(b) } else { a / b }
        }
        Opcode::Div => |[a, b, _], _| a / b,
        Opcode::Rcp => |[a, ..], _| 1.0 / a,
        Opcode::Sqrt => |[a, ..], _| a.sqrt(),
        Opcode::Rsqrt => |[a, ..], _| 1.0 / a.sqrt(),
        Opcode::Sin => |[a, ..], _| a.sin(),
        Opcode::Cos => |[a, ..], _| a.cos(),
        Opcode::Lg2 => |[a, ..], _| a.log2(),
        Opcode::Ex2 => |[a, ..], _| a.exp2(),
        Opcode::Tanh => |[a, ..], _| a.tanh(),
        _ => return Err(UNKNOWN_FORM),
    })
}
