//! `ldmatrix`, `stmatrix` and `movmatrix`, on 8 x 8 tiles of halves. Lane `8 * t + r` has the
//! address of row `r` of tile `t`, and is the one that accesses it.

use ptxplay_ptx::{Instruction, Modifier, Type};

use crate::ir::{Access, Ty, Value};
use crate::lower::Lowerer;

impl Lowerer<'_> {
    pub(super) fn ldmatrix(&mut self, inst: &Instruction) {
        let tiles = inst.operands[0].elements();
        let address = self.address(&inst.operands[1]);
        let zero = self.f.u32(0);
        let row = [(); 4].map(|()| self.f.var("row", Ty::U32));
        row.iter().for_each(|&var| self.f.set(var, zero));
        let has_row = self.has_row(tiles.len());
        self.when(has_row, |this| {
            let loaded = this.f.load(Access::new(inst.space(), 16), address);
            row.iter().zip(this.f.words(loaded)).for_each(|(&var, word)| this.f.set(var, word));
        });

        let row = row.map(|var| self.f.get(var));
        let exchange = self.publish_to_warp(&row);
        let [group, place] = self.group_and_place();
        for (first, tile) in (0..).step_by(8).zip(tiles) {
            let word = if inst.has(Modifier::Trans) {
                let halves = [0, 1].map(|half| {
                    let lane = self.position(place, 2, first + half);
                    self.peek_half(&exchange, 0..4, group, lane)
                });
                self.f.join(&halves, 16)
            } else {
                let lane = self.f.add(group, first);
                self.peek_among(&exchange, 0..4, place, lane)
            };
            self.write(tile, Type::B32, word);
        }
        self.finish(exchange);
    }

    pub(super) fn stmatrix(&mut self, inst: &Instruction) {
        let address = self.address(&inst.operands[0]);
        let tiles = inst.operands[1].elements();
        let words: Vec<_> = tiles.iter().map(|tile| self.read(tile, Type::B32)).collect();
        let exchange = self.publish_to_warp(&words);
        let lane = self.lane();
        let (tile, row) = (self.f.shr(lane, 3), self.f.and(lane, 7));
        let words = [0, 1, 2, 3].map(|place| {
            let peek =
                |this: &mut Self, lane| this.peek_among(&exchange, 0..tiles.len(), tile, lane);
            if inst.has(Modifier::Trans) {
                let place = self.f.u32(place);
                self.transposed_word(row, place, peek)
            } else {
                let lane = self.position(row, 4, place);
                peek(self, lane)
            }
        });
        let has_row = self.has_row(tiles.len());
        self.when(has_row, |this| {
            let whole = this.f.pack(&words);
            this.f.store(Access::new(inst.space(), 16), address, whole);
        });
        self.finish(exchange);
    }

    pub(super) fn movmatrix(&mut self, inst: &Instruction) {
        let word = self.read(&inst.operands[1], Type::B32);
        let exchange = self.publish_to_warp(&[word]);
        let [group, place] = self.group_and_place();
        let word = self.transposed_word(group, place, |this, lane| this.peek(&exchange, 0, lane));
        self.finish(exchange);
        self.write(&inst.operands[0], Type::B32, word);
    }

    fn has_row(&mut self, tiles: usize) -> Value {
        let lane = self.lane();
        self.f.lt(lane, 8 * tiles as u32)
    }

    /// Word `place` of `row` in the transpose of a tile, whose words `peek` gives by lane.
    fn transposed_word(
        &mut self,
        row: Value,
        place: Value,
        peek: impl Fn(&mut Self, Value) -> Value,
    ) -> Value {
        let (pair, half) = (self.f.shr(row, 1), self.f.and(row, 1));
        let (first, shift) = (self.position(place, 8, pair), self.f.mul(half, 16));
        let halves = [0, 4].map(|step| {
            let lane = self.f.add(first, step);
            let word = peek(self, lane);
            self.f.shr(word, shift)
        });
        self.f.join(&halves, 16)
    }
}
