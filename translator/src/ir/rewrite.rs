//! The walk that passes share: visit each instruction, and keep, drop or replace it.

use super::{Block, End, Function, Value};
use crate::analysis::Cfg;

pub enum Edit {
    Keep,
    Drop,
    Replace(Value),
}

impl From<Option<Value>> for Edit {
    fn from(replacement: Option<Value>) -> Self {
        replacement.map_or(Edit::Keep, Edit::Replace)
    }
}

/// What replaced values now stand for.
#[derive(Default)]
pub struct Aliases(Vec<Option<Value>>);

impl Aliases {
    pub fn insert(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.resize(old.index() + 1, None);
        }
        self.0[old.index()] = Some(new);
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.0.get(value.index()) {
            value = next;
        }
        value
    }
}

impl Function {
    /// Visits definitions before their uses. What `edit` appends comes before the instruction that
    /// it is given, whose operands are already the replaced ones.
    pub fn rewrite(&mut self, edit: impl FnMut(&mut Function, Value) -> Edit) {
        let order = Cfg::new(self).order;
        self.rewrite_blocks(&order, Aliases::default(), edit);
    }

    /// Like [`Self::rewrite`], in the given order and with some replacements known already.
    pub fn rewrite_blocks(
        &mut self,
        order: &[Block],
        mut aliases: Aliases,
        mut edit: impl FnMut(&mut Function, Value) -> Edit,
    ) {
        for &block in order {
            self.cursor = block;
            for value in std::mem::take(&mut self[block].insts) {
                self[value].args.iter_mut().for_each(|arg| *arg = aliases.resolve(*arg));
                self.span = self[value].span;
                match edit(self, value) {
                    Edit::Keep => self[block].insts.push(value),
                    Edit::Drop => {}
                    Edit::Replace(new) => {
                        self[new].name = self[new].name.or(self[value].name);
                        aliases.insert(value, new);
                    }
                }
            }
        }
        self.apply(&aliases);
    }

    /// Replaces values wherever they are used.
    pub fn apply(&mut self, aliases: &Aliases) {
        let resolve = |value: &mut Value| *value = aliases.resolve(*value);
        for block in &mut self.blocks {
            for value in &block.insts {
                self.insts[value.index()].args.iter_mut().for_each(resolve);
            }
            if let End::Branch(condition, _) = &mut block.end {
                resolve(condition);
            }
            for edge in block.end.edges_mut() {
                edge.moves.iter_mut().for_each(|(_, source)| resolve(source));
            }
        }
    }

    /// Replaces each phi of `phis` with new ones, which come with it. `convert` makes their
    /// sources from the old phi's, at the end of the block that moves it.
    pub fn convert_moves(
        &mut self,
        new_phis: impl Fn(Value) -> Option<super::Args>,
        mut convert: impl FnMut(&mut Function, Value) -> super::Args,
    ) {
        for block in self.block_ids() {
            (self.cursor, self.span) = (block, self[block].span);
            let mut end = std::mem::take(&mut self[block].end);
            for edge in end.edges_mut() {
                for (phi, source) in std::mem::take(&mut edge.moves) {
                    match new_phis(phi) {
                        Some(new) => edge.moves.extend(new.into_iter().zip(convert(self, source))),
                        None => edge.moves.push((phi, source)),
                    }
                }
            }
            self[block].end = end;
        }
    }
}
