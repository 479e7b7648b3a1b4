//! Comparisons and selections.

use ptxplay_ptx::{Compare, Instruction, Modifier, Opcode, Type};

use super::float::{Style, single};
use super::integer::Int;
use super::{Decoded, Decoder, UNKNOWN_FORM, lookup};
use crate::float::Format;
use crate::lanes::{Row, low_bits};

/// The outcomes for which a comparison holds.
#[derive(Clone, Copy)]
pub(super) struct Relation {
    less: bool,
    equal: bool,
    greater: bool,
    unordered: bool,
}

impl Relation {
    pub fn of(i: &Instruction) -> Decoded<Self> {
        use Compare::*;
        let compare = i.compare().ok_or(UNKNOWN_FORM)?;
        Ok(Self {
            less: matches!(compare, Ne | Lt | Le | Neu | Ltu | Leu | Num),
            equal: matches!(compare, Eq | Le | Ge | Equ | Leu | Geu | Num),
            greater: matches!(compare, Ne | Gt | Ge | Neu | Gtu | Geu | Num),
            unordered: matches!(compare, Equ | Neu | Ltu | Leu | Gtu | Geu | Nan),
        })
    }

    #[inline]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        let (less, equal, greater) = (a < b, a == b, a > b);
        let unordered = !(less | equal | greater);
        less & self.less | equal & self.equal | greater & self.greater | unordered & self.unordered
    }
}

/// How an instruction joins its outcome with a further predicate.
pub(super) fn combiner(i: &Instruction) -> impl Fn(bool, u64) -> bool + Copy + use<> {
    // Truth tables, indexed by the outcome and then the predicate.
    let tables = [(Modifier::And, 0b1000), (Modifier::Or, 0b1110), (Modifier::Xor, 0b0110)];
    let table: u64 = lookup(i, &tables).unwrap_or(0b1100);
    move |outcome, predicate| table >> (2 * u64::from(outcome) + (predicate & 1)) & 1 == 1
}

impl Decoder<'_> {
    pub(super) fn compare(&mut self, i: &Instruction) -> Decoded {
        let ty = *i.types.last().ok_or(UNKNOWN_FORM)?;
        let [d, other] = self.pair(&i.operands[0])?;
        let [a, b, c] = self.sources(&i.operands[1..])?;
        let [a, b] = [a, b].map(|row| self.cut(row, ty));
        let packed = matches!(ty, Type::F16x2 | Type::Bf16x2);
        if i.opcode == Opcode::Setp && i.operands.len() == 3 && other == self.sink {
            return self.outcome(i, ty, d, [a, b]);
        }
        let (outcome, combine) = (self.temporary(), combiner(i));
        self.outcome(i, ty, outcome, [a, b])?;
        if i.opcode == Opcode::Setp {
            let second = self.temporary();
            self.each(second, [outcome, c], move |[t, c]| {
                combine(if packed { t & 2 != 0 } else { t & 1 == 0 }, c).into()
            });
            self.each(d, [outcome, c], move |[t, c]| combine(t & 1 != 0, c).into());
            self.assign(other, second);
            return Ok(());
        }
        let truth = match i.types[0] {
            result if result.is_float() => Format::of(result).one(),
            _ if packed => low_bits(16),
            _ => u64::MAX,
        };
        self.each(d, [outcome, c], move |[t, c]| {
            let part = |n: u32| u64::from(combine(t >> n & 1 != 0, c)) * truth;
            if packed { part(0) | part(1) << 16 } else { part(0) }
        });
        Ok(())
    }

    /// Sets bit 0 of `d` if the comparison holds, and bit 1 for the upper halves of packed pairs.
    fn outcome(&mut self, i: &Instruction, ty: Type, d: Row, sources: [Row; 2]) -> Decoded {
        let (relation, int, style) = (Relation::of(i)?, Int::of(ty), Style::new(i, ty));
        if ty == Type::F32 && !style.flushes {
            self.map(d, sources, move |[a, b]| relation.holds(single(a), single(b)).into());
        } else if ty.is_float() {
            let holds = move |a, b| u64::from(relation.holds(style.read(a), style.read(b)));
            let packed = ty.bits() > style.format.bits();
            self.each(d, sources, move |[a, b]| {
                holds(a, b) | if packed { holds(a >> 16, b >> 16) << 1 } else { 0 }
            });
        } else if ty.bits() == 64 {
            self.map(d, sources, move |[a, b]| relation.holds(int.key(a), int.key(b)).into());
        } else {
            let (mask, sign) = (int.mask as u32, int.sign as u32);
            let key = move |bits: u64| bits as u32 & mask ^ sign;
            self.map(d, sources, move |[a, b]| relation.holds(key(a), key(b)).into());
        }
        Ok(())
    }

    pub(super) fn choose(&mut self, i: &Instruction) -> Decoded {
        let (d, sources) = self.operands(i)?;
        match i.types.get(1) {
            None => self.map(d, sources, |[a, b, p]| b ^ (a ^ b) & (p & 1).wrapping_neg()),
            Some(&ty) if ty.is_float() => {
                let style = Style::new(i, ty);
                self.each(d, sources, move |[a, b, c]| if style.read(c) >= 0.0 { a } else { b });
            }
            Some(_) => self.each(d, sources, |[a, b, c]| if c as i32 >= 0 { a } else { b }),
        }
        Ok(())
    }

    pub(super) fn classify(&mut self, i: &Instruction) -> Decoded {
        // The classes that pass: normal or zero, subnormal, infinite, NaN.
        const TESTS: [(Modifier, [bool; 4]); 6] = [
            (Modifier::Finite, [true, true, false, false]),
            (Modifier::Infinite, [false, false, true, false]),
            (Modifier::Number, [true, true, true, false]),
            (Modifier::Notanumber, [false, false, false, true]),
            (Modifier::Normal, [true, false, false, false]),
            (Modifier::Subnormal, [false, true, false, false]),
        ];
        let (passes, format) = (lookup(i, &TESTS).ok_or(UNKNOWN_FORM)?, Format::of(i.types[0]));
        let (d, sources) = self.operands(i)?;
        self.each(d, sources, move |[a]| {
            let class = match format.decode(a) {
                value if value.is_nan() => 3,
                value if value.is_infinite() => 2,
                _ => usize::from(format.is_subnormal(a)),
            };
            passes[class].into()
        });
        Ok(())
    }
}
