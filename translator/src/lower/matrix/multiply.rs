//! `mma` and `wmma.mma`: finding the factors that each of a lane's sums needs.
//!
//! A row of either factor is spread over four lanes, so the sums take four iterations of a loop.

use std::ops::Range;

use ptxplay_ptx::{Instruction, Modifier, Type};

use super::fragment::{Fragment, Role, per_register, register_type};
use crate::ir::Value;
use crate::lower::warp::Exchange;
use crate::lower::{Lowered, Lowerer};

pub struct Product {
    pub factor_types: [Type; 2],
    pub addend_type: Type,
    pub result_type: Type,
    exchange: Exchange,
    /// Where each factor's words start in the exchange.
    first_slots: [usize; 2],
    layout: Layout,
}

enum Layout {
    Tiles {
        factors: [Fragment; 2],
        sums: Fragment,
    },
    /// `mma.m8n8k4` on f16, where each pair of groups has a product of its own. For each factor,
    /// whether a lane's elements run along `k`.
    Quads {
        along_k: [bool; 2],
    },
}

/// Two elements to multiply, or for single bits two words of them.
pub type Factors = [Value; 2];

impl Product {
    /// How many tiles lie along `k`.
    pub fn depth(&self) -> u32 {
        match &self.layout {
            Layout::Tiles { factors, .. } => factors[0].across,
            Layout::Quads { .. } => 1,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn multiply(&mut self, inst: &Instruction) -> Lowered {
        let shape = self.matrix_shape(inst)?;
        let [result_type, a_type, b_type, addend_type] = match inst.types[..] {
            [d, c] => [d, Type::F16, Type::F16, c],
            [d, a, b, c] => [d, a, b, c],
            _ => return Err(self.refuse(inst, "it needs the types of its matrices")),
        };
        let (layout, registers) = if a_type == Type::F16 && shape[2] == 4 {
            let mut orders =
                inst.modifiers.iter().filter(|it| matches!(it, Modifier::Row | Modifier::Col));
            let along_k = [Modifier::Row, Modifier::Col].map(|order| orders.next() == Some(&order));
            (Layout::Quads { along_k }, [2, 2])
        } else {
            let factors =
                [Fragment::new(Role::A, shape, a_type), Fragment::new(Role::B, shape, b_type)];
            let registers = factors.each_ref().map(|factor| factor.tiles() as usize);
            (
                Layout::Tiles {
                    factors,
                    sums: Fragment::new(Role::Accumulator, shape, result_type),
                },
                registers,
            )
        };

        let mut words = Vec::new();
        let first_slots = [0, 1].map(|side| {
            let first = words.len();
            for register in inst.operands[side + 1].elements().iter().take(registers[side]) {
                let value = self.read(register, register_type(a_type));
                words.extend(self.f.words(value));
            }
            first
        });
        let mut addends = self.read_pieces(&inst.operands[3], addend_type, addend_type.bits());
        // Quads lay out f16 and f32 accumulators differently.
        let moves_addends = matches!(layout, Layout::Quads { .. }) && addend_type != result_type;
        let first_addend = words.len();
        if moves_addends {
            if addend_type == Type::F32 {
                return Err(self.refuse(inst, "an f32 addend needs an f32 result"));
            }
            words.extend(self.read_pieces(&inst.operands[3], addend_type, 32));
        }
        let exchange = self.publish_to_warp(&words);
        if moves_addends {
            let lane = self.lane();
            let group = self.f.and(lane, !3);
            for (sum, addend) in (0..).zip(&mut addends) {
                let [row, column] = self.quad_place(result_type, sum);
                let lane = self.f.add(group, row);
                *addend = self.peek_half(&exchange, first_addend..words.len(), column, lane);
            }
        }
        let factor_types = [a_type, b_type];
        let product =
            Product { factor_types, addend_type, result_type, exchange, first_slots, layout };
        let sums = self.dot_products(inst, &product, &addends);
        self.finish(product.exchange);
        self.write_pieces(&inst.operands[0], result_type, result_type.bits(), &sums);
        Ok(())
    }

    /// Folds `step` over the factors of each sum that lie in the tiles `depths` along `k`. `step`
    /// is given the sum's number, and its state, which begins as in `start`.
    pub(super) fn fold_factors(
        &mut self,
        product: &Product,
        depths: Range<u32>,
        start: &[Value],
        step: impl Fn(&mut Self, usize, Value, Factors) -> Value,
    ) -> Vec<Value> {
        self.repeat(4, start, |this, iteration, mut states| {
            for depth in depths {
                let factors = match &product.layout {
                    Layout::Tiles { factors, sums } => {
                        this.tile_factors(product, factors, sums, depth, iteration)
                    }
                    Layout::Quads { along_k } => this.quad_factors(product, *along_k, iteration),
                };
                for (sum, pair) in factors {
                    states[sum] = step(this, sum, states[sum], pair);
                }
            }
            states
        })
    }

    fn tile_factors(
        &mut self,
        product: &Product,
        factors: &[Fragment; 2],
        sums: &Fragment,
        depth: u32,
        iteration: Value,
    ) -> Vec<(usize, Factors)> {
        let [group, place] = self.group_and_place();
        // A sum's row picks a row of one factor, and its column a row of the other.
        let (tall, wide) = if sums.transposed { (1, 0) } else { (0, 1) };
        let [even, odd] = [0, 1].map(|column| self.position(place, 2, column));
        let mut rows_of = |side: usize, row: Value| -> Vec<Vec<Value>> {
            let lane = self.position(row, 4, iteration);
            let registers = (0..factors[side].down).map(|down| factors[side].run_of([down, depth]));
            registers.map(|register| self.peek_elements(product, side, register, lane)).collect()
        };
        let (rows, columns) = (rows_of(tall, group), [rows_of(wide, even), rows_of(wide, odd)]);

        let mut found = Vec::new();
        for sum in 0..2 * sums.tiles() as usize {
            let [down, across] = sums.tile(sum as u32 / 2).map(|tile| tile as usize);
            for (&x, &y) in rows[down].iter().zip(&columns[sum % 2][across]) {
                found.push((sum, if sums.transposed { [y, x] } else { [x, y] }));
            }
        }
        found
    }

    /// The elements in a register of one factor at `lane`, integers extended.
    fn peek_elements(
        &mut self,
        product: &Product,
        side: usize,
        register: u32,
        lane: Value,
    ) -> Vec<Value> {
        let ty = product.factor_types[side];
        let size = ty.bits().div_ceil(32) as usize;
        let first = product.first_slots[side] + register as usize * size;
        let words: Vec<_> =
            (first..first + size).map(|slot| self.peek(&product.exchange, slot, lane)).collect();
        let value = self.f.pack(&words);
        if ty == Type::B1 {
            return vec![value];
        }
        (0..per_register(ty)).map(|at| self.f.part(value, at, ty.bits(), ty.is_signed())).collect()
    }

    /// The row, within its group's four, and the column of a lane's element of an accumulator.
    fn quad_place(&mut self, ty: Type, element: u32) -> [Value; 2] {
        let lane = self.lane();
        let [odd, second, place] = [1, 2, 3].map(|bits| self.f.and(lane, bits));
        match ty {
            Type::F32 => [self.f.or(odd, element & 2), self.f.or(second, element & 5)],
            _ => [place, self.f.u32(element)],
        }
    }

    fn quad_factors(
        &mut self,
        product: &Product,
        along_k: [bool; 2],
        k: Value,
    ) -> Vec<(usize, Factors)> {
        let lane = self.lane();
        let [pair, upper] = [12, 16].map(|bits| self.f.and(lane, bits));
        let upper = self.f.shr(upper, 2);
        let factors = (0..8).map(|sum| {
            let [row, column] = self.quad_place(product.result_type, sum);
            let rows = [self.f.or(row, upper), column];
            let pair = [0, 1].map(|side| {
                // The first four rows are in the lower group of the pair, the rest 16 lanes on.
                let (within, beyond) = (self.f.and(rows[side], 3), self.f.and(rows[side], 4));
                let group = self.position(beyond, 4, pair);
                let (place, index) = if along_k[side] { (within, k) } else { (k, within) };
                let (lane, first) = (self.f.add(group, place), product.first_slots[side]);
                self.peek_half(&product.exchange, first..first + 2, index, lane)
            });
            (sum as usize, pair)
        });
        factors.collect()
    }
}
