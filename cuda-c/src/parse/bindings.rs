//! Structured bindings: `auto [x, y] = pair;`.

use super::Parser;
use super::specifiers::Specifiers;
use crate::error::{Result, fail, refuse};
use crate::lex::{Class, Name};
use crate::sema::{Entity, Found};
use crate::tree::{Expr, Kind, Length, Owner, ReferenceKind, Stmt, Type};

impl Parser<'_> {
    /// Whether the names of a binding come next, in a block.
    pub fn at_bindings(&self, specifiers: &Specifiers) -> bool {
        let open = usize::from(matches!(self.text(), "&" | "&&"));
        specifiers.ty.as_ref().is_some_and(|ty| ty.kind == Kind::Auto)
            && self.ahead(open).is("[")
            && self.ahead(open + 1).class == Class::Word
            && self.sema.unit.scopes[self.sema.context.scope].owner == Owner::Block
    }

    /// Declares one variable with no name, and the names of its parts.
    pub fn bindings(&mut self, specifiers: &Specifiers) -> Result<Stmt> {
        let (span, mut ty) = (self.span(), specifiers.ty.clone().unwrap_or(Type::VOID));
        if specifiers.is_static || specifiers.shared || specifiers.constexpr {
            return fail(span, "a structured binding is a plain local variable");
        }
        if self.eat("&") {
            ty = ty.reference();
        } else if self.eat("&&") {
            ty = ty.reference_of(ReferenceKind::Rvalue);
        }
        let names = self.list("[", |this| Ok((this.span(), this.name()?)))?;
        let written = self.initialiser()?;
        let init = self.sema.initialiser(&mut ty, written, span)?;
        let id = self.sema.new_local(None, &ty, span);
        let parts = self.parts(self.sema.local(id, span).through_reference(), names.len())?;
        for ((span, name), part) in names.into_iter().zip(parts) {
            self.sema.declare(&name, span, Entity::Value(part))?;
        }
        self.expect(";")?;
        Ok(self.sema.declaration_statement(id, init, self.since(span)))
    }

    fn parts(&mut self, whole: Expr, count: usize) -> Result<Vec<Expr>> {
        let (sema, span) = (&mut *self.sema, whole.span);
        sema.complete(&whole.ty, span)?;
        let record = whole.ty.record().map(|id| &sema.unit.records[id]);
        match (&whole.ty.kind, record.filter(|it| it.bases.is_empty() && !it.union && !it.closure))
        {
            (Kind::Array(of, Length::Known(length)), _) if *length == count as u64 => Ok((0
                ..*length)
                .map(|n| whole.clone().part(of, n * sema.unit.size(of), span))
                .collect()),
            (_, Some(record)) if record.fields.len() == count => {
                let names: Vec<_> = record.fields.iter().map(|field| field.name.clone()).collect();
                let scope = record.scope;
                let member = |name: Option<Name>| {
                    let Some(name) = name else {
                        return fail(span, "a member with no name cannot be bound");
                    };
                    let found = Found {
                        entity: sema.lookup_in(scope, &name),
                        name,
                        span,
                        within: Some(scope),
                    };
                    sema.member(whole.clone(), found, None, span)
                };
                names.into_iter().map(member).collect()
            }
            (Kind::Array(..), _) | (_, Some(_)) => {
                fail(span, format!("{} does not have {count} parts", sema.unit.describe(&whole.ty)))
            }
            _ => refuse(
                span,
                "structured bindings of anything but a plain struct, or an array by reference",
            ),
        }
    }
}
