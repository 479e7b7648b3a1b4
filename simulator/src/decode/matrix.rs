//! Matrix instructions, which a whole warp runs together.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Rounding, Type};

use super::fragment::{Fragment, Role};
use super::integer::Int;
use super::{Decoded, Decoder, UNKNOWN_FORM};
use crate::code::Step;
use crate::float::{Doubles, Format, double_result, power_of_two};
use crate::lanes::{Values, lanes, low_bits};

pub(super) fn needs_whole_warp(opcode: Opcode) -> bool {
    use Opcode::{Ldmatrix, Mma, Movmatrix, Stmatrix, WmmaLoad, WmmaMma, WmmaStore};
    matches!(opcode, Ldmatrix | Mma | Movmatrix | Stmatrix | WmmaLoad | WmmaMma | WmmaStore)
}

fn shape(i: &Instruction) -> Decoded<[usize; 3]> {
    Ok(i.shape().ok_or(UNKNOWN_FORM)?.map(|size| size as usize))
}

/// The transpose of an 8 x 8 tile of halves, of which each lane holds two.
fn transposed(tile: &Values) -> Values {
    let half = |row: usize, column: usize| tile[4 * row + column / 2] >> (column % 2 * 16) & 0xffff;
    std::array::from_fn(|lane| {
        half(lane % 4 * 2, lane / 4) | half(lane % 4 * 2 + 1, lane / 4) << 16
    })
}

impl Decoder<'_> {
    pub(super) fn transpose_tile(&mut self, i: &Instruction) -> Decoded {
        let (d, [a]) = self.operands(i)?;
        self.compute(move |file, _| file[d] = transposed(&file[a]));
        Ok(())
    }

    /// `ldmatrix` and `stmatrix`: lane `8 * t + r` gives the address of row `r` of tile `t`.
    pub(super) fn move_tiles(&mut self, i: &Instruction) -> Decoded {
        let loads = i.opcode == Opcode::Ldmatrix;
        let (address, tiles) = match loads {
            true => (&i.operands[1], self.destination_vector(&i.operands[0])?),
            false => (&i.operands[0], self.source_vector(&i.operands[1])?),
        };
        if i.types[0].bits() != 16 || tiles.len() > 4 {
            return Err(UNKNOWN_FORM);
        }
        let words = [(); 4].map(|()| self.temporary());
        let mut access = self.transfer(address, i.space(), 4, words.into())?;
        access.lanes = low_bits(8 * tiles.len() as u32) as u32;
        let transposes = i.has(Modifier::Trans);
        let turned = move |tile: Values| if transposes { transposed(&tile) } else { tile };
        if loads {
            self.steps.push(Step::Load { access, signed: false });
            self.compute(move |file, _| {
                for (t, &tile) in tiles.iter().enumerate() {
                    let word = |lane: usize| file[words[lane % 4]][8 * t + lane / 4];
                    file[tile] = turned(std::array::from_fn(word));
                }
            });
        } else {
            self.compute(move |file, _| {
                for (t, &tile) in tiles.iter().enumerate() {
                    for (lane, word) in turned(file[tile]).into_iter().enumerate() {
                        file[words[lane % 4]][8 * t + lane / 4] = word;
                    }
                }
            });
            self.steps.push(Step::Store(access));
        }
        Ok(())
    }

    /// `wmma.load` and `wmma.store`, as one access for each element or, where they are
    /// neighbours in memory, for each register.
    pub(super) fn move_fragment(&mut self, i: &Instruction) -> Decoded {
        let (loads, ty, [m, n, k]) = (i.opcode == Opcode::WmmaLoad, i.types[0], shape(i)?);
        let (address, rows) = match loads {
            true => (&i.operands[1], self.destination_vector(&i.operands[0])?),
            false => (&i.operands[0], self.source_vector(&i.operands[1])?),
        };
        let roles = [(Modifier::A, (Role::A, [m, k])), (Modifier::B, (Role::B, [n, k]))];
        let (role, [height, width]) =
            super::lookup(i, &roles).unwrap_or((Role::Accumulator, [m, n]));
        let fragment = Fragment::new(role, [m, n, k], ty, rows).ok_or(UNKNOWN_FORM)?;
        let by_rows = i.has(Modifier::Row) != (role == Role::B);
        let given_stride = match i.operands.get(2) {
            Some(stride) => self.source(stride)?,
            None => self.constant(if by_rows { width } else { height } as u64),
        };
        let together = if by_rows && role != Role::Accumulator { fragment.per_register } else { 1 };
        let (bits, unit) = (fragment.bits, together as u32 * fragment.bits);
        if unit < 8 {
            return Err(UNKNOWN_FORM);
        }
        // The address and the stride may be in registers that the load fills.
        let [base, stride, at, value] = [(); 4].map(|()| self.temporary());
        let given_base = self.transfer(address, i.space(), 0, Vec::new())?.base;
        self.assign(base, given_base);
        self.assign(stride, given_stride);
        for (element, &places) in fragment.places.iter().enumerate().step_by(together) {
            self.compute(move |file, mask| {
                for lane in lanes(mask) {
                    let (row, column) = places[lane];
                    let (major, minor) = if by_rows { (row, column) } else { (column, row) };
                    let index = major as i64 * i64::from(file[stride][lane] as i32) + minor as i64;
                    file[at][lane] =
                        file[base][lane].wrapping_add_signed(index * i64::from(bits) / 8);
                }
            });
            let mut access = self.transfer(address, i.space(), unit / 8, vec![value])?;
            access.base = at;
            let (register, shift) = fragment.position(element);
            if loads {
                self.steps.push(Step::Load { access, signed: false });
                self.map(register, [register, value], move |[held, value]| {
                    held & low_bits(shift) | value << shift
                });
            } else {
                self.map(value, [register], move |[held]| held >> shift);
                self.steps.push(Step::Store(access));
            }
        }
        Ok(())
    }

    pub(super) fn multiply_matrices(&mut self, i: &Instruction) -> Decoded {
        let [m, n, k] = shape(i)?;
        let [d_type, a_type, b_type, c_type] = match i.types[..] {
            [d, c] => [d, Type::F16, Type::F16, c],
            [d, a, b, c] => [d, a, b, c],
            _ => return Err(UNKNOWN_FORM),
        };
        let [d, a, b, c] = &i.operands[..] else { return Err(UNKNOWN_FORM) };
        let quads = a_type == Type::F16 && k == 4;
        let mut layouts = i.modifiers.iter().filter(|m| matches!(m, Modifier::Row | Modifier::Col));
        let a_along_k = layouts.next() == Some(&Modifier::Row);
        let b_along_k = layouts.next() == Some(&Modifier::Col);
        let fragment = |role, along_k, ty, rows| match quads {
            true => Fragment::of_quads(role, along_k, ty, rows).ok_or(UNKNOWN_FORM),
            false => Fragment::new(role, [m, n, k], ty, rows).ok_or(UNKNOWN_FORM),
        };
        let d = fragment(Role::Accumulator, false, d_type, self.destination_vector(d)?)?;
        let a = fragment(Role::A, a_along_k, a_type, self.source_vector(a)?)?;
        let b = fragment(Role::B, b_along_k, b_type, self.source_vector(b)?)?;
        let c = fragment(Role::Accumulator, false, c_type, self.source_vector(c)?)?;
        let product = Product { fragments: [d, a, b, c], n, k, quads };
        let finite = i.has(Modifier::Satfinite);

        if d_type == Type::F64 {
            let math = Doubles(i.rounding().unwrap_or(Rounding::NearestEven));
            self.compute(move |file, _| {
                product.run(
                    file,
                    |_, bits| bits,
                    |a, b, c| {
                        a.iter().zip(b).fold(c, |c, (&a, &b)| {
                            let [x, y, z] = [a, b, c].map(f64::from_bits);
                            double_result(math.fma(x, y, z), [b, c, a])
                        })
                    },
                );
            });
        } else if d_type.is_float() {
            let (types, result) = ([a_type, b_type, c_type], Format::of(d_type));
            let run = match a_type {
                Type::Tf32 if i.opcode == Opcode::WmmaMma => 4,
                Type::Tf32 => 8,
                _ => 16,
            };
            self.compute(move |file, _| {
                product.run(
                    file,
                    |n, bits| Term::new(types[n], bits),
                    |a, b, c| {
                        let sum = a
                            .chunks(run)
                            .zip(b.chunks(run))
                            .fold(c, |c, (a, b)| Term::new(d_type, tensor_sum(a, b, c, result)));
                        result.encode(sum.value, Rounding::Zero)
                    },
                );
            });
        } else {
            let (ints, xor) = ([a_type, b_type, c_type].map(Int::of), i.has(Modifier::Xor));
            self.compute(move |file, _| {
                product.run(
                    file,
                    |n, bits| ints[n].extend(bits) as i64,
                    |a, b, c| {
                        let terms = a.iter().zip(b).map(|(a, b)| if xor { a ^ b } else { a * b });
                        let sum = c + terms.sum::<i64>();
                        if finite { ints[2].clamp(sum.into()) as u64 } else { sum as u64 }
                    },
                );
            });
        }
        Ok(())
    }
}

/// `d = a * b + c`.
struct Product {
    fragments: [Fragment; 4],
    n: usize,
    k: usize,
    quads: bool,
}

impl Product {
    /// `read` decodes an element of `a`, `b` or `c`, by number. `dot` gives one element of `d`.
    fn run<T: Copy + Default>(
        &self,
        file: &mut [Values],
        read: impl Fn(usize, u64) -> T,
        dot: impl Fn(&[T], &[T], T) -> u64,
    ) {
        let Self { fragments: [d, a, b, c], n, k, quads } = self;
        let a = a.gather(file, *k, |bits| read(0, bits));
        let b = b.gather(file, *k, |bits| read(1, bits));
        let c = c.gather(file, *n, |bits| read(2, bits));
        d.scatter(file, |row, column| {
            let of_b = if *quads { row / 8 * 8 + column } else { column };
            dot(&a[row * k..][..*k], &b[of_b * k..][..*k], c[row * n + column])
        });
    }
}

/// A number, and the exponent that its format stores.
#[derive(Clone, Copy, Default)]
struct Term {
    value: f64,
    exponent: i32,
}

impl Term {
    /// Below any other, even in a product.
    const ZERO_EXPONENT: i32 = -500;

    fn new(ty: Type, bits: u64) -> Self {
        let format = Format::of(ty);
        let value = format.decode(if ty == Type::Tf32 { bits & !low_bits(13) } else { bits });
        let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(format.least_exponent());
        Self { value, exponent: if value == 0.0 { Self::ZERO_EXPONENT } else { exponent } }
    }
}

/// One pass of an H100's tensor core. The products are exact. They and `c` are aligned to the
/// largest exponent and cut 25 bits below it, and the sum is cut to f32 or rounded to f16. A zero
/// is always positive.
fn tensor_sum(a: &[Term], b: &[Term], c: Term, result: Format) -> u64 {
    let products = a.iter().zip(b).map(|(a, b)| (a.value * b.value, a.exponent + b.exponent));
    let terms = products.chain([(c.value, c.exponent)]);
    let (plain, top) = terms
        .clone()
        .fold((0.0, Term::ZERO_EXPONENT), |(sum, top), term| (sum + term.0, top.max(term.1)));
    if !f64::is_finite(plain) {
        return result.encode(plain, Rounding::Zero);
    }
    let scale = power_of_two(25 - top);
    let sum = terms.map(|(value, _)| (value * scale) as i64).sum::<i64>() as f64 / scale;
    let cuts = result == Format::F32 && sum.abs() < power_of_two(128);
    let bits = result.encode(sum, if cuts { Rounding::Zero } else { Rounding::NearestEven });
    if result.decode(bits) == 0.0 { 0 } else { bits }
}
