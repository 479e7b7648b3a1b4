//! Member functions of a struct template that are defined after it: `T Stack<T>::pop() { ... }`.

use super::Parser;
use crate::error::Result;
use crate::lex::Position;
use crate::sema::Entity;
use crate::tree::{Argument, Kind, Template, Type};

impl Parser<'_> {
    /// Passes over such a definition, if one comes next. `own` has its parameters and its text.
    pub fn outside_definition(&mut self, own: &Template) -> Result<bool> {
        let (start, extent) = (self.at(), self.tokens.extent(self.at()));
        let Some(name) =
            extent.body.and(extent.function).and_then(|at| self.qualifier_of(start, at))
        else {
            return Ok(false);
        };
        self.seek(name);
        let entity = self.path_step(None, self.span()).ok().and_then(|found| found.entity);
        self.seek(start);
        let Some(Entity::Type(Type { kind: Kind::Instance(primary, arguments), .. })) = entity
        else {
            return Ok(false);
        };
        let is_plain = |(index, argument): (usize, &Argument)| match argument {
            Argument::Type(ty) => *ty == Kind::Parameter(index).into(),
            other => *other == Argument::Parameter(index),
        };
        if arguments.len() != own.parameters.len() || !arguments.iter().enumerate().all(is_plain) {
            return Ok(false);
        }
        self.sema.define_outside(primary, own.clone());
        self.seek(extent.end);
        Ok(true)
    }

    /// Where `S` is in `S<...>::name`, whose last token is at `function`.
    fn qualifier_of(&self, start: Position, function: Position) -> Option<Position> {
        let places: Vec<_> = self.tokens.outside_brackets(start, function).collect();
        let text = |index: usize| self.tokens.text(places[index]);
        let colons = (1..places.len()).rfind(|&index| text(index) == "::")?;
        let is_last = colons + 1 == places.len() || matches!(text(colons + 1), "~" | "operator");
        if !is_last || text(colons - 1) != ">" || text(0) == "template" {
            return None;
        }
        let open = (1..colons).rfind(|&index| text(index) == "<")?;
        Some(places[open - 1])
    }
}
