//! Where a template must write `typename` or `template`.
//!
//! An instance is read with its arguments known, so neither word tells this parser anything. Other
//! compilers need them, and whether they do is seen from the names that a type is written with.

use super::Parser;
use crate::error::{Result, advise};
use crate::lex::{Class, Position};
use crate::sema::{Entity, Found};
use crate::tree::{Callable, Expr};

impl Parser<'_> {
    /// Whether the user's tokens from `start` and before `end` name a template's parameter, or
    /// something whose type was written with one.
    pub fn is_dependent(&self, start: Position, end: Position) -> bool {
        if self.mode.pattern
            || self.tokens[start].span.line == 0
            || !self.sema.unit.is_in_template(self.sema.context.scope)
        {
            return false;
        }
        self.tokens.between(start.previous(), end).windows(2).any(|pair| {
            pair[1].class == Class::Word
                && !matches!(&*pair[0].text, "::" | "." | "->")
                && self.sema.is_dependent_name(&pair[1].text)
        })
    }

    /// Whether `found`, which was read from `start` on, is a member of a dependent struct other than
    /// the one being defined.
    fn has_dependent_qualifier(&self, found: &Found, start: Position) -> bool {
        let owner = found.within.and_then(|scope| self.sema.unit.record_of(scope));
        if owner.is_none_or(|id| self.sema.is_within(id)) {
            return false;
        }
        let (mut angles, mut last) = (0, start);
        for at in self.tokens.outside_brackets(start, self.at()) {
            match self.tokens.text(at) {
                "<" => angles += 1,
                ">" => angles -= 1,
                "::" if angles == 0 => last = at,
                _ => {}
            }
        }
        self.is_dependent(start, last)
    }

    /// For a type that was read from `start` on.
    pub fn check_typename(&self, found: &Found, start: Position) -> Result<()> {
        let is_marked = self.tokens[start.previous()].is("typename") || self.mode.implies_typename;
        if is_marked || !self.has_dependent_qualifier(found, start) {
            return Ok(());
        }
        let message = "this type depends on a template's parameter, so it must be marked as a type";
        advise(found.span, message, "put `typename` before it")
    }

    /// For a function after `::`, which was read from `start` on.
    pub fn check_qualified_template(&self, found: &Found, start: Position) -> Result<()> {
        if self.lacks_template(found) && self.has_dependent_qualifier(found, start) {
            return missing_template(found);
        }
        Ok(())
    }

    /// For a member of `object`, whose `.` or `->` is at `sign`.
    pub fn check_member_template(
        &self,
        object: &Expr,
        found: &Found,
        sign: Position,
    ) -> Result<()> {
        let is_own = object.ty.record().is_some_and(|id| self.sema.is_within(id));
        // A template of the same name outside the struct lets the `<` be read rightly.
        if self.lacks_template(found)
            && !is_own
            && self.is_dependent(sign.previous(), sign)
            && !matches!(
                self.sema.lookup(&found.name),
                Some(Entity::Functions(_) | Entity::Template(_))
            )
        {
            return missing_template(found);
        }
        Ok(())
    }

    /// Whether `found`, which was just read, is a function template with arguments but no `template`.
    fn lacks_template(&self, found: &Found) -> bool {
        let Some(Entity::Functions(all)) = &found.entity else { return false };
        self.is("<")
            && all.iter().any(|(each, _)| matches!(each, Callable::Template(_)))
            && !self.tokens[self.at().previous().previous()].is("template")
    }
}

fn missing_template(found: &Found) -> Result<()> {
    let name = &found.name;
    let message = format!(
        "what `{name}` belongs to depends on a template's parameter, so this `<` means \"less than\""
    );
    advise(found.span, message, format!("write `template {name}<...>`"))
}
