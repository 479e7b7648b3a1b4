//! The arithmetic of a matrix product's sums, for each kind of element.

use std::ops::Range;

use ptxplay_ptx::{Instruction, Modifier, Opcode, Rounding, Type};

use super::multiply::Product;
use crate::ir::{Intrinsic, Ty, Unary, Value};
use crate::lower::Lowerer;
use crate::lower::arith::{Format, Operation, Style};

impl Lowerer<'_> {
    /// The lane's elements of the result, given those of the addend.
    pub(super) fn dot_products(
        &mut self,
        inst: &Instruction,
        product: &Product,
        addends: &[Value],
    ) -> Vec<Value> {
        match product.result_type {
            Type::S32 => self.integer_sums(inst, product, addends),
            Type::F64 => self.double_sums(inst, product, addends),
            _ if self.trusted().ieee => self.native_sums(product, addends),
            // The hardware takes these in two passes.
            _ if inst.opcode == Opcode::WmmaMma && product.factor_types[0] == Type::Tf32 => {
                let halfway = self.tensor_core_sums(product, 0..1, addends);
                self.tensor_core_sums(product, 1..2, &halfway)
            }
            _ => self.tensor_core_sums(product, 0..product.depth(), addends),
        }
    }

    fn integer_sums(
        &mut self,
        inst: &Instruction,
        product: &Product,
        addends: &[Value],
    ) -> Vec<Value> {
        let zeros = vec![self.f.u32(0); addends.len()];
        let sums =
            self.fold_factors(product, 0..product.depth(), &zeros, |this, _, sum, [a, b]| {
                let term = if inst.has(Modifier::Popc) {
                    let bits =
                        if inst.has(Modifier::Xor) { this.f.xor(a, b) } else { this.f.and(a, b) };
                    this.f.unary(Unary::CountOnes, bits)
                } else {
                    this.f.mul(a, b)
                };
                this.f.add(sum, term)
            });
        let totals = sums.into_iter().zip(addends).map(|(sum, &addend)| {
            let total = self.f.add(sum, addend);
            if inst.has(Modifier::Satfinite) {
                self.f.saturated(total, sum, addend, false)
            } else {
                total
            }
        });
        totals.collect()
    }

    /// A chain of `fma`s in the order of `k`.
    fn double_sums(
        &mut self,
        inst: &Instruction,
        product: &Product,
        addends: &[Value],
    ) -> Vec<Value> {
        (0..product.depth()).fold(addends.to_vec(), |sums, depth| {
            self.fold_factors(product, depth..depth + 1, &sums, |this, _, sum, [a, b]| {
                this.operate(Operation::Fma, Format::F64, &[a, b, sum], Style::of(inst))
            })
        })
    }

    /// PTX leaves the order and rounding open. The products are exact in f32, fused or not.
    fn native_sums(&mut self, product: &Product, addends: &[Value]) -> Vec<Value> {
        let start: Vec<_> = addends.iter().map(|&c| self.widen(c, product.addend_type)).collect();
        let sums =
            self.fold_factors(product, 0..product.depth(), &start, |this, _, sum, factors| {
                let [a, b] = factors.map(|x| this.widen(x, product.factor_types[0]));
                if this.trusted().fused_fma {
                    return this.operate(Operation::Fma, Format::F32, &[a, b, sum], Style::NEAREST);
                }
                let term = this.operate(Operation::Mul, Format::F32, &[a, b], Style::NEAREST);
                this.operate(Operation::Add, Format::F32, &[term, sum], Style::NEAREST)
            });
        let results = sums.into_iter().map(|bits| {
            self.convert_float(
                bits,
                Format::F32,
                Format::of(product.result_type),
                Rounding::NearestEven,
            )
        });
        results.collect()
    }

    fn widen(&mut self, x: Value, ty: Type) -> Value {
        match ty {
            Type::Tf32 => self.f.and(x, u32::MAX << (32 - Format::TF32.bits())),
            _ => self.convert_float(x, Format::of(ty), Format::F32, Rounding::NearestEven),
        }
    }

    /// One pass finds each sum's largest exponent, and a second adds its terms at that scale.
    fn tensor_core_sums(
        &mut self,
        product: &Product,
        depths: Range<u32>,
        addends: &[Value],
    ) -> Vec<Value> {
        let types = [product.factor_types[0], product.addend_type, product.result_type];
        let [factor, addend, result] = types.map(|ty| self.f.u32(Format::of(ty).code()));
        let term = |this: &mut Self, factors: [Value; 2]| {
            let unused = if types[0] == Type::Tf32 { 32 - Format::TF32.bits() } else { 0 };
            let [a, b] = factors.map(|x| this.f.shr(x, unused));
            this.f.call(Intrinsic::TensorProduct, &[a, b, factor])
        };
        let addends: Vec<_> =
            addends.iter().map(|&c| self.f.call(Intrinsic::TensorAddend, &[c, addend])).collect();

        let start: Vec<_> = addends.iter().map(|&addend| self.f.high(addend)).collect();
        let scales =
            self.fold_factors(product, depths.clone(), &start, |this, _, scale, factors| {
                let term = term(this, factors);
                this.f.call(Intrinsic::TensorScale, &[scale, term])
            });

        let accumulate = |this: &mut Self, at: usize, sum, term| {
            this.f.call(Intrinsic::TensorAccumulate, &[sum, scales[at], term])
        };
        let zero = self.f.constant(Ty::U64, 0);
        let start: Vec<_> =
            (0..addends.len()).map(|at| accumulate(self, at, zero, addends[at])).collect();
        let sums = self.fold_factors(product, depths, &start, |this, at, sum, factors| {
            let term = term(this, factors);
            accumulate(this, at, sum, term)
        });
        sums.into_iter()
            .zip(&scales)
            .map(|(sum, &scale)| self.f.call(Intrinsic::TensorRound, &[sum, scale, result]))
            .collect()
    }
}
