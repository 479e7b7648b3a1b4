//! Logic, shifts and bit fields.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Operand};

use super::integer::Int;
use super::{Decoded, Decoder, UNKNOWN_FORM};
use crate::lanes::low_bits;

const NOT_FOUND: u64 = u32::MAX as u64;

impl Decoder<'_> {
    pub(super) fn bits(&mut self, i: &Instruction) -> Decoded {
        use Opcode::*;
        let (int, width) = (Int::of(i.types[0]), i.types[0].bits());
        let [d, predicate] = self.pair(&i.operands[0])?;
        let [a, b, c, e, f] = self.sources(&i.operands[1..])?;
        let clamps = i.has(Modifier::Clamp);
        // A position or a length, which is either cut to five bits or held at 32.
        let amount = move |n: u64| if clamps { (n as u32).min(32) } else { n as u32 & 31 };
        let fixed_shift = match i.operands.get(2) {
            Some(&Operand::Immediate(n)) if n < width.into() => Some(n as u32),
            _ => None,
        };
        match (i.opcode, fixed_shift) {
            (And, _) => self.map(d, [a, b], |[a, b]| a & b),
            (Or, _) => self.map(d, [a, b], |[a, b]| a | b),
            (Xor, _) => self.map(d, [a, b], |[a, b]| a ^ b),
            (Not, _) => self.map(d, [a], |[a]| !a),
            (Cnot, _) => self.each(d, [a], move |[a]| (a & int.mask == 0).into()),
            (Shl, Some(n)) => self.map(d, [a], move |[a]| a << n),
            (Shl, None) => self.each(d, [a, b], |[a, b]| a.checked_shl(b as u32).unwrap_or(0)),
            (Shr, Some(n)) => {
                self.map(d, [a], move |[a]| (int.key(a) >> n).wrapping_sub(int.sign >> n));
            }
            (Shr, None) => {
                self.each(d, [a, b], move |[a, b]| (int.value(a) >> (b as u32).min(64)) as u64);
            }
            (Shf, _) => {
                let left = i.has(Modifier::L);
                self.map(d, [a, b, c], move |[a, b, c]| {
                    let both = b << 32 | a & int.mask;
                    if left { both << amount(c) >> 32 } else { both >> amount(c) }
                });
            }
            (Popc, _) => self.each(d, [a], move |[a]| (a & int.mask).count_ones().into()),
            (Clz, _) => {
                self.each(d, [a], move |[a]| ((a & int.mask).leading_zeros() - (64 - width)).into())
            }
            (Brev, _) => self.each(d, [a], move |[a]| a.reverse_bits() >> (64 - width)),
            (Bfind, _) => {
                let as_shift = i.has(Modifier::Shiftamt);
                self.each(d, [a], move |[a]| {
                    let magnitude = if a & int.sign == 0 { a } else { !a } & int.mask;
                    let place = |bit| u64::from(if as_shift { width - 1 - bit } else { bit });
                    magnitude.checked_ilog2().map_or(NOT_FOUND, place)
                });
            }
            (Bfe, _) => self.each(d, [a, b, c], move |[a, b, c]| {
                let (start, length) = ((b as u32 & 0xff).min(64), (c as u32 & 0xff).min(64));
                let field = (int.value(a) >> start) as u64;
                if length == 0 { 0 } else { Int::new(length, int.sign != 0).extend(field) }
            }),
            (Bfi, _) => self.each(d, [a, b, c, e], |[a, b, start, length]| {
                let place = |bits: u64| bits.checked_shl(start as u32 & 0xff).unwrap_or(0);
                let field = place(low_bits((length as u32 & 0xff).min(64)));
                b & !field | place(a) & field
            }),
            (Bmsk, _) => self.each(d, [a, b], move |[a, b]| low_bits(amount(b)) << amount(a)),
            (Szext, _) => self.each(d, [a, b], move |[a, b]| match amount(b) {
                0 => 0,
                bits => Int::new(bits, int.sign != 0).extend(a),
            }),
            (Fns, _) => self.each(d, [a, b, c], |[a, b, c]| nth_set(a as u32, b as u32, c as i32)),
            (Lop3, _) => {
                let result = if predicate == self.sink { d } else { self.temporary() };
                self.map(result, [a, b, c, e], |[a, b, c, table]| {
                    let entry = |n: u32| (table >> n & 1).wrapping_neg();
                    let pick = |by: u64, zero: u64, one: u64| zero ^ (zero ^ one) & by;
                    let by_c = |n| pick(c, entry(n), entry(n + 1));
                    pick(a, pick(b, by_c(0), by_c(2)), pick(b, by_c(4), by_c(6)))
                });
                if result != d {
                    let combine = super::compare::combiner(i);
                    self.each(predicate, [result, f], move |[r, q]| {
                        combine(r as u32 != 0, q).into()
                    });
                    self.assign(d, result);
                }
            }
            (Prmt, _) => {
                let selectors = permutation(i);
                self.each(d, [a, b, c], move |[a, b, c]| {
                    let bytes = (b << 32 | a & int.mask).to_le_bytes();
                    let selector = selectors.map_or(c, |table| table[c as usize & 3].into());
                    let byte = |n: usize| {
                        let nibble = selector >> (4 * n);
                        let byte = bytes[nibble as usize & 7];
                        if nibble & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
                    };
                    u32::from_le_bytes(std::array::from_fn(byte)).into()
                });
            }
            _ => return Err(UNKNOWN_FORM),
        }
        Ok(())
    }
}

/// For a mode of `prmt`, the general selector that each value of its two-bit one stands for.
fn permutation(i: &Instruction) -> Option<[u16; 4]> {
    const MODES: [(Modifier, [u16; 4]); 6] = [
        (Modifier::F4e, [0x3210, 0x4321, 0x5432, 0x6543]),
        (Modifier::B4e, [0x5670, 0x6701, 0x7012, 0x0123]),
        (Modifier::Rc8, [0x0000, 0x1111, 0x2222, 0x3333]),
        (Modifier::Ecl, [0x3210, 0x3211, 0x3222, 0x3333]),
        (Modifier::Ecr, [0x0000, 0x1110, 0x2210, 0x3210]),
        (Modifier::Rc16, [0x1010, 0x3232, 0x1010, 0x3232]),
    ];
    super::lookup(i, &MODES)
}

/// The position of the `offset`-th set bit, counting up or down from `base`.
fn nth_set(mask: u32, base: u32, offset: i32) -> u64 {
    let is_set = |bit: &u32| mask >> bit & 1 == 1;
    let skipped = offset.unsigned_abs().saturating_sub(1) as usize;
    let found = match offset {
        _ if base > 31 => None,
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped),
        _ => (0..=base).rev().filter(is_set).nth(skipped),
    };
    found.map_or(NOT_FOUND, u64::from)
}
