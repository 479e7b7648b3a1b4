//! The video instructions, which work on bytes and halves of words.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Operand, Selector, Type};

use super::compare::Relation;
use super::integer::Int;
use super::{Decoded, Decoder, UNKNOWN_FORM};

/// The part of a word that a scalar instruction's operand selects.
#[derive(Clone, Copy)]
struct Part {
    int: Int,
    shift: u32,
}

impl Part {
    fn of(operand: &Operand, signed: bool) -> Self {
        let (bits, index) = match selector(operand) {
            Some((bits, digits)) => (bits, digits.first().copied().unwrap_or(0)),
            None => (32, 0),
        };
        Self { int: Int::new(bits, signed), shift: bits * u32::from(index) }
    }

    fn read(self, word: u64) -> i128 {
        self.int.value(word >> self.shift)
    }

    fn merge(self, value: i128, word: u64) -> u64 {
        word & !(self.int.mask << self.shift) | (value as u64 & self.int.mask) << self.shift
    }
}

/// The width of the parts that an operand selects, and their numbers.
fn selector(operand: &Operand) -> Option<(u32, &[u8])> {
    match operand {
        Operand::Selected { selector: Some(Selector::Bytes(digits)), .. } => Some((8, digits)),
        Operand::Selected { selector: Some(Selector::Halves(digits)), .. } => Some((16, digits)),
        _ => None,
    }
}

/// Whether the result and the two sources are signed. A comparison names no type for its result.
fn signs(i: &Instruction) -> Decoded<[bool; 3]> {
    match i.types[..] {
        [d, a, b] => Ok([d, a, b].map(Type::is_signed)),
        [a, b] => Ok([false, a.is_signed(), b.is_signed()]),
        _ => Err(UNKNOWN_FORM),
    }
}

fn operation(i: &Instruction) -> impl Fn(i128, i128) -> i128 + use<> {
    use Opcode::*;
    let (opcode, relation, clamps) = (i.opcode, Relation::of(i).ok(), i.has(Modifier::Clamp));
    let amount = move |n: i128| if clamps { n.min(32) } else { n & 31 };
    move |a: i128, b: i128| match opcode {
        Vadd | Vadd2 | Vadd4 => a + b,
        Vsub | Vsub2 | Vsub4 => a - b,
        Vabsdiff | Vabsdiff2 | Vabsdiff4 => (a - b).abs(),
        Vmin | Vmin2 | Vmin4 => a.min(b),
        Vmax | Vmax2 | Vmax4 => a.max(b),
        Vavrg2 | Vavrg4 => (a + b + i128::from(a + b >= 0)) >> 1,
        Vshl => a << amount(b),
        Vshr => a >> amount(b),
        _ => relation.is_some_and(|relation| relation.holds(a, b)).into(),
    }
}

impl Decoder<'_> {
    pub(super) fn scalar_video(&mut self, i: &Instruction) -> Decoded {
        let signs = signs(i)?;
        let [result, left, right] = [0, 1, 2].map(|n| Part::of(&i.operands[n], signs[n]));
        let (operation, saturates) = (operation(i), i.has(Modifier::Sat));
        let second = [Modifier::Add, Modifier::Min, Modifier::Max].into_iter().find(|&m| i.has(m));
        let (d, sources) = self.operands(i)?;
        self.each(d, sources, move |[a, b, c]| {
            let value = operation(left.read(a), right.read(b));
            let value = if saturates { result.int.clamp(value) } else { value };
            match second {
                Some(Modifier::Add) => (value as u64).wrapping_add(c),
                Some(Modifier::Min) => value.min(result.read(c)) as u64,
                Some(_) => value.max(result.read(c)) as u64,
                None => result.merge(value, c),
            }
        });
        Ok(())
    }

    pub(super) fn video_multiply(&mut self, i: &Instruction) -> Decoded {
        let signs = signs(i)?;
        let [left, right] = [1, 2].map(|n| Part::of(&i.operands[n], signs[n]));
        let negated = |n: usize| matches!(i.operands[n], Operand::Selected { negated: true, .. });
        let (negates_product, negates_addend) = (negated(1) != negated(2), negated(3));
        let result = Int::new(32, signs[1] || signs[2] || negates_product || negates_addend);
        let shift = super::lookup(i, &[(Modifier::Shr7, 7), (Modifier::Shr15, 15)]).unwrap_or(0);
        let (plus_one, saturates) = (i.has(Modifier::Po), i.has(Modifier::Sat));
        let (d, sources) = self.operands(i)?;
        self.each(d, sources, move |[a, b, c]| {
            let signed = |value: i128, negate| if negate { -value } else { value };
            let product = signed(left.read(a) * right.read(b), negates_product);
            let sum = product + signed(result.value(c), negates_addend) + i128::from(plus_one);
            (if saturates { result.clamp(sum >> shift) } else { sum >> shift }) as u64
        });
        Ok(())
    }

    /// An instruction on `count` parts at once.
    pub(super) fn simd_video(&mut self, i: &Instruction, count: u8) -> Decoded {
        let (signs, bits) = (signs(i)?, 32 / u32::from(count));
        // Selectors number the parts of `a` and then those of `b`.
        let parts = |n: usize, first: u8| -> Vec<Part> {
            let digits = match selector(&i.operands[n]) {
                Some((_, digits)) => digits.iter().rev().copied().collect(),
                None => Vec::from_iter(first..first + count),
            };
            let int = Int::new(bits, signs[n]);
            digits.into_iter().map(|digit| Part { int, shift: bits * u32::from(digit) }).collect()
        };
        let (left, right) = (parts(1, 0), parts(2, count));
        let sources_of = |result: Part| {
            let n = (result.shift / bits) as usize;
            Some((result, *left.get(n)?, *right.get(n)?))
        };
        let work: Option<Vec<_>> = parts(0, 0).into_iter().map(sources_of).collect();
        let (work, operation) = (work.ok_or(UNKNOWN_FORM)?, operation(i));
        let (saturates, accumulates) = (i.has(Modifier::Sat), i.has(Modifier::Add));
        let (d, sources) = self.operands(i)?;
        self.each(d, sources, move |[a, b, c]| {
            let both = b << 32 | u64::from(a as u32);
            work.iter().fold(c, |word, &(result, left, right)| {
                let value = operation(left.read(both), right.read(both));
                let value = if saturates { result.int.clamp(value) } else { value };
                if accumulates {
                    word.wrapping_add(value as u64)
                } else {
                    result.merge(value, word)
                }
            })
        });
        Ok(())
    }
}
