//! The comments that are [`Marker`]s. One that cannot be read is a comment like any other.

use ptxplay_source::Span;

use super::Parser;
use super::scope::Binding;
use crate::{MARKER, Marker, MarkerKind, Operand, RegisterId, Space, VariableId};

impl<'a> Parser<'a, '_> {
    /// Reads those between the last token and the next.
    pub(super) fn markers(&mut self) {
        if !self.module.has_markers {
            return;
        }
        let Span { end: mut start, line: first_line, .. } = self.cursor.previous;
        for (text, line) in self.cursor.gap().split_inclusive('\n').zip(first_line..) {
            let comment = text.trim();
            if let Some(kind) = comment.strip_prefix(MARKER).and_then(|rest| self.marker(rest)) {
                let from = start + (text.len() - text.trim_start().len()) as u32;
                let span = Span::new(from, from + comment.len() as u32, line);
                let (before, source) = (self.function.body.len() as u32, self.source);
                self.function.markers.push(Marker { before, span, source, kind });
            }
            start += text.len() as u32;
        }
    }

    fn marker(&mut self, text: &'a str) -> Option<MarkerKind> {
        Some(match Vec::from_iter(text.split_whitespace())[..] {
            ["unset", register, name] => {
                MarkerKind::Unset { register: self.marked_register(register)?, name: name.into() }
            }
            ["declare", name] => MarkerKind::Declare(self.marked_variable(name)?),
            ["alive", name] => MarkerKind::Alive(self.marked_variable(name)?),
            ["dead", name] => MarkerKind::Dead(self.marked_variable(name)?),
            ["dangling", ref name @ ..] => MarkerKind::Dangling { name: name.concat() },
            ["index", index, "below", length, ref rest @ ..] => {
                let index = match index.parse::<i64>() {
                    Ok(number) => Operand::Immediate(number as u64),
                    Err(_) => Operand::Register(self.marked_register(index)?),
                };
                let name = rest.get(1).copied().unwrap_or_default().into();
                MarkerKind::Index { index, length: length.parse().ok()?, name }
            }
            ["copy"] => MarkerKind::Copy,
            _ => return None,
        })
    }

    fn marked_register(&mut self, name: &'a str) -> Option<RegisterId> {
        match self.scopes.resolve(name, &mut self.function)? {
            Binding::Register { first, .. } => first,
            _ => None,
        }
    }

    fn marked_variable(&mut self, name: &'a str) -> Option<VariableId> {
        match self.scopes.resolve(name, &mut self.function)? {
            Binding::Variable(id) if self.module[id].space == Space::Local => Some(id),
            _ => None,
        }
    }
}
