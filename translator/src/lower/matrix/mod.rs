//! Instructions in which a warp holds a matrix.

use ptxplay_ptx::Instruction;

use super::{Lowered, Lowerer};

impl Lowerer<'_> {
    pub(super) fn matrix(&mut self, inst: &Instruction) -> Lowered {
        Err(self.refuse(inst, "it is not lowered"))
    }
}
