//! Instructions in which a warp holds a matrix.
//!
//! Each matrix is made of tiles of eight rows. Four neighbouring lanes hold a row, so a lane's
//! `group`, its number over four, is its row, and its `place` in the group picks its columns.

mod dot;
mod fragment;
mod multiply;
mod tiles;

use std::ops::Range;

use ptxplay_ptx::{Instruction, Opcode};

use super::warp::Exchange;
use super::{Lowered, Lowerer};
use crate::ir::{Arg, Value};

impl Lowerer<'_> {
    pub(super) fn matrix(&mut self, inst: &Instruction) -> Lowered {
        match inst.opcode {
            Opcode::Ldmatrix => self.ldmatrix(inst),
            Opcode::Stmatrix => self.stmatrix(inst),
            Opcode::Movmatrix => self.movmatrix(inst),
            Opcode::WmmaLoad | Opcode::WmmaStore => self.move_fragment(inst)?,
            _ => self.multiply(inst)?,
        }
        Ok(())
    }

    fn matrix_shape(&self, inst: &Instruction) -> Lowered<[u32; 3]> {
        inst.shape().ok_or_else(|| self.refuse(inst, "it names no shape"))
    }

    fn group_and_place(&mut self) -> [Value; 2] {
        let lane = self.lane();
        [self.f.shr(lane, 2), self.f.and(lane, 3)]
    }

    /// `major * size + minor`.
    fn position(&mut self, major: Value, size: u32, minor: impl Into<Arg>) -> Value {
        let start = self.f.mul(major, size);
        self.f.add(start, minor)
    }

    fn publish_to_warp(&mut self, words: &[Value]) -> Exchange {
        let all = self.f.u32(u32::MAX);
        self.publish(all, words)
    }

    /// The word of `lane` that `choice` picks, counting from the first of `slots`.
    fn peek_among(
        &mut self,
        exchange: &Exchange,
        slots: Range<usize>,
        choice: Value,
        lane: Value,
    ) -> Value {
        let mut word = self.peek(exchange, slots.start, lane);
        for (index, slot) in slots.enumerate().skip(1) {
            let (other, chosen) =
                (self.peek(exchange, slot, lane), self.f.eq(choice, index as u32));
            word = self.f.select(chosen, other, word);
        }
        word
    }

    /// The half of those words that `index` picks.
    fn peek_half(
        &mut self,
        exchange: &Exchange,
        slots: Range<usize>,
        index: Value,
        lane: Value,
    ) -> Value {
        let (choice, half) = (self.f.shr(index, 1), self.f.and(index, 1));
        let word = self.peek_among(exchange, slots, choice, lane);
        let shift = self.f.mul(half, 16);
        let lowered = self.f.shr(word, shift);
        self.f.and(lowered, 0xffff)
    }
}
