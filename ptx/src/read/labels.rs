//! Labels, which may be used before they are declared and belong to their block.

use ptxplay_source::{Diagnostic, closest};
use rustc_hash::FxHashMap;

use super::lexer::Token;
use crate::{Instruction, Operand, limits};

pub(super) enum Meaning {
    Instruction(u32),
    /// A `.branchtargets` list, as references.
    List(Vec<u32>),
    /// A `.callprototype` or a `.calltargets` list.
    Callees,
}

#[derive(Default)]
pub(super) struct Labels<'a> {
    /// The enclosing block of each block but the outermost, which is block 0.
    parents: Vec<usize>,
    block: usize,
    declared: FxHashMap<(usize, &'a str), Meaning>,
    references: Vec<(usize, Token<'a>)>,
}

impl<'a> Labels<'a> {
    pub fn open(&mut self) {
        self.parents.push(self.block);
        self.block = self.parents.len();
    }

    pub fn close(&mut self) {
        self.block = self.parent(self.block).unwrap_or(0);
    }

    fn parent(&self, block: usize) -> Option<usize> {
        block.checked_sub(1).map(|index| self.parents[index])
    }

    /// Returns whether the label is new to its block.
    pub fn declare(&mut self, name: &'a str, meaning: Meaning) -> bool {
        self.declared.insert((self.block, name), meaning).is_none()
    }

    /// A number that stands for the label until [`Self::resolve`].
    pub fn refer(&mut self, name: Token<'a>) -> u32 {
        self.references.push((self.block, name));
        self.references.len() as u32 - 1
    }

    fn meaning(&self, reference: u32) -> Result<&Meaning, Diagnostic> {
        let (block, name) = self.references[reference as usize];
        let mut blocks = std::iter::successors(Some(block), |&block| self.parent(block));
        blocks.find_map(|block| self.declared.get(&(block, name.text))).ok_or_else(|| {
            let known = self.declared.keys().map(|&(_, name)| name).take(limits::SUGGESTIONS);
            let error =
                Diagnostic::error(name.span, format!("there is no label `{}` here", name.text));
            if known.clone().any(|known| known == name.text) {
                return error.with_help("a label inside `{ }` cannot be reached from outside them");
            }
            error.suggesting("", closest(name.text, known))
        })
    }

    fn mismatch(&self, reference: u32, wanted: &str) -> Diagnostic {
        let name = self.references[reference as usize].1;
        Diagnostic::error(name.span, format!("`{}` does not mark {wanted}", name.text))
    }

    fn target(&self, reference: u32) -> Result<u32, Diagnostic> {
        match self.meaning(reference)? {
            Meaning::Instruction(index) => Ok(*index),
            Meaning::List(_) | Meaning::Callees => Err(self.mismatch(reference, "an instruction")),
        }
    }

    fn targets(&self, reference: u32, room: &mut usize) -> Result<Vec<u32>, Diagnostic> {
        let Meaning::List(list) = self.meaning(reference)? else {
            return Err(self.mismatch(reference, "a `.branchtargets` list"));
        };
        *room = room.checked_sub(list.len()).ok_or_else(|| {
            let message = format!("the jump tables hold more than {} labels", limits::JUMP_TARGETS);
            Diagnostic::error(self.references[reference as usize].1.span, message)
        })?;
        list.iter().map(|&reference| self.target(reference)).collect()
    }

    /// Replaces each reference in `body` with the instruction that it means. Each `brx` gets a
    /// copy of its list, out of `room`.
    pub fn resolve(
        &self,
        body: &mut [Instruction],
        room: &mut usize,
        errors: &mut Vec<Diagnostic>,
    ) {
        for operand in body.iter_mut().filter_map(|instruction| instruction.operands.last_mut()) {
            let resolved = match operand {
                Operand::Label(reference) => self.target(*reference).map(Operand::Label),
                Operand::Labels(list) => self.targets(list[0], room).map(Operand::Labels),
                _ => continue,
            };
            match resolved {
                Ok(resolved) => *operand = resolved,
                Err(_) if errors.len() >= limits::ERRORS => return,
                Err(error) => errors.push(error),
            }
        }
    }
}
