//! Instructions that compute on registers alone.

use ptxplay_ptx::{Instruction, Space, Type};

use super::{Lowered, Lowerer};

impl Lowerer<'_> {
    /// Must add no block and no effect: a guard on `inst` only selects what it writes.
    pub(super) fn arithmetic(&mut self, inst: &Instruction) -> Lowered {
        Err(self.refuse(inst, "it is not lowered"))
    }

    /// The library function of the old bits and the operand's bits that is an atomic `add`, `min`
    /// or `max` on the float type `ty`. `space` is `None` for a generic address.
    pub(super) fn float_atomic(
        &self,
        inst: &Instruction,
        _ty: Type,
        _space: Option<Space>,
    ) -> Lowered<&'static str> {
        Err(self.refuse(inst, "it is not lowered"))
    }
}
