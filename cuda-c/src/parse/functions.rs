//! Functions' headings.

use super::Parser;
use super::declarators::Declarator;
use super::specifiers::Specifiers;
use crate::error::{Result, advise, fail, refuse};
use crate::sema::{Entity, Initialiser, ObjectPart};
use crate::tree::{
    Body, CONSTRUCTOR, CONVERSION, DESTRUCTOR, Function, Kind, Owner, RecordId, Side, Type,
};

impl Parser<'_> {
    /// Declares a function. Whether it had a body, after which no `;` is needed.
    pub fn function(&mut self, specifiers: &Specifiers, declarator: Declarator) -> Result<bool> {
        if self.sema.unit.scopes[self.sema.context.scope].owner == Owner::Block {
            let help = "define functions outside others; for a variable, leave out the `()`";
            return advise(declarator.span, "this declares a function inside a function", help);
        }
        let qualified = declarator.within.is_some();
        let function = self.function_head(specifiers, declarator)?;
        let braced = matches!(function.body, Body::Unread(_));
        self.sema.declare_function(function, qualified).map(|()| braced)
    }

    /// Makes a function of a declarator, and passes over its body.
    pub fn function_head(
        &mut self,
        specifiers: &Specifiers,
        declarator: Declarator,
    ) -> Result<Function> {
        let (Some(name), Kind::Function(signature)) = (declarator.name, declarator.ty.kind) else {
            return refuse(declarator.span, "variable templates");
        };
        let home = declarator.within.unwrap_or(if specifiers.friend {
            self.sema.unit.namespace_of(self.sema.context.scope)
        } else {
            self.sema.home()
        });
        let record = self.sema.unit.record_of(home).filter(|_| !specifiers.is_static);
        if record.is_none() && matches!(&*name, CONSTRUCTOR | DESTRUCTOR | CONVERSION) {
            return fail(declarator.span, "this function needs a result type");
        }
        let side = match specifiers {
            Specifiers { kernel: true, .. } => Side::Kernel,
            Specifiers { device: true, .. } => Side::Device,
            _ => Side::Host,
        };
        if side == Side::Kernel && (!signature.result.is_void() || record.is_some()) {
            let help = "a kernel gives its results through pointers";
            return advise(
                declarator.span,
                "a `__global__` function returns `void`, and is no member",
                help,
            );
        }
        if &*name == DESTRUCTOR && !declarator.parameters.is_empty() {
            return fail(declarator.span, "a destructor has no parameters");
        }
        let plain = !self.sema.unit.is_in_template(self.sema.context.scope);
        let body = self.skip_body()?;
        Ok(Function {
            span: declarator.span,
            home,
            scope: declarator.within.filter(|_| plain).unwrap_or(self.sema.context.scope),
            signature,
            parameters: declarator.parameters,
            object: record
                .map(|id| Type::from(Kind::Record(id)).qualified(declarator.const_object, false)),
            side,
            constexpr: specifiers.constexpr,
            explicit: specifiers.explicit,
            noinline: specifiers.noinline,
            c_linkage: self.mode.c_linkage && self.sema.unit.record_of(home).is_none(),
            most_threads: specifiers.most_threads,
            instance: None,
            wanted: plain,
            checked: plain
                && !specifiers.host
                && declarator.span.line != 0
                && matches!(body, Body::Unread(_)),
            defaulted: matches!(body, Body::Default),
            is_empty: matches!(body, Body::Unread(at) if self.tokens.partner(at) == at + 1),
            is_refusal: matches!(body, Body::Unread(at) if self.tokens[at + 1].is("__refuse")),
            body,
            first_use: None,
            name,
        })
    }

    fn skip_body(&mut self) -> Result<Body> {
        if self.eat("=") {
            if self.eat("default") {
                return Ok(Body::Default);
            }
            return if self.eat("delete") {
                Ok(Body::Deleted)
            } else {
                self.expected("`default` or `delete`")
            };
        }
        let start = self.at();
        if self.eat(":") {
            while self.at_path() {
                self.skip_member_initialiser();
                self.eat(",");
            }
            if !self.is("{") {
                return self.expected("a member's initialiser or the constructor's body");
            }
        }
        if !self.is("{") {
            return Ok(Body::Missing);
        }
        self.skip();
        Ok(Body::Unread(start))
    }

    fn skip_member_initialiser(&mut self) {
        let mut angles = 0;
        while !self.at_close() && !self.is(";") {
            let is_last = angles <= 0 && matches!(self.text(), "(" | "{");
            angles += i32::from(self.is("<")) - i32::from(self.is(">"));
            self.skip();
            if is_last {
                break;
            }
        }
    }

    /// A constructor's `: Base(1), member(2)`, if it has that.
    pub fn member_initialisers(&mut self, id: RecordId) -> Result<Vec<(ObjectPart, Initialiser)>> {
        let mut given: Vec<(ObjectPart, _)> = Vec::new();
        let mut more = self.eat(":");
        while more {
            let (span, part) = (self.span(), self.initialised_part(id)?);
            if given.iter().any(|(earlier, _)| *earlier == part) {
                return fail(self.since(span), "this is initialised twice");
            }
            given.push((part, self.initialiser()?));
            more = self.eat(",");
        }
        Ok(given)
    }

    fn initialised_part(&mut self, id: RecordId) -> Result<ObjectPart> {
        let scope = self.sema.unit.records[id].scope;
        if let Some(Entity::Field(owner, ty, offset)) =
            self.sema.names.own(scope, self.text()).cloned()
            && owner == id
        {
            return Ok(ObjectPart { name: Some(self.name()?), ty, offset });
        }
        let found = self.path()?;
        let named = match &found.entity {
            Some(Entity::Type(ty)) => ty.record(),
            _ => None,
        };
        match self.sema.unit.records[id].bases.iter().find(|base| Some(base.record) == named) {
            Some(base) => Ok(ObjectPart::base(base)),
            None if named == Some(id) => {
                Ok(ObjectPart { name: None, ty: Kind::Record(id).into(), offset: 0 })
            }
            None => fail(
                found.span,
                format!("there is no member or direct base `{}` to initialise", found.name),
            ),
        }
    }
}
