//! Lambdas. Each is a struct of what it captures, with an `operator()`.

use std::rc::Rc;

use ptxplay_source::Span;

use super::Parser;
use super::convert::temporary;
use super::declarators::Declarator;
use super::specifiers::Specifiers;
use crate::error::{Result, fail, refuse};
use crate::lex::{Class, Name};
use crate::tables::{At, Body, Callable, Definition, Entity, Function};
use crate::tree::{Expr, Init, Node};
use crate::types::{Kind, Signature, Type};

/// What stands in the square brackets. Each `bool` is whether the capture is by reference.
#[derive(Default)]
struct Captures {
    default: Option<bool>,
    named: Vec<(Name, bool)>,
}

impl Parser {
    pub(super) fn lambda(&mut self) -> Result<Expr> {
        let (span, mut captures) = (self.span(), Captures::default());
        self.list("[", |this| this.capture(&mut captures))?;
        self.eat("__device__");
        let id = self.new_record(None, self.scope);
        let ty = Type::from(Kind::Record(id));
        self.tables.records[id].closure = true;
        let inner = self.tables.records[id].scope;
        let function = self.inside(inner, |this| this.call_operator(span))?;
        let Body::Unread(body) = function.body else { return self.expected("`{`") };

        let mut parts = Vec::new();
        for (name, variable, by_reference) in self.captured(body, &captures, span) {
            let member =
                if by_reference { variable.ty.clone().reference() } else { variable.ty.clone() };
            let offset = self
                .inside(inner, |this| this.add_field(id, &name, member.clone(), None, 1, span))?;
            let array = matches!(member.kind, Kind::Array(..));
            if array && self.tables.records[id].member_copy {
                return super::initialise::refuse_member_copy(span);
            }
            parts.push((
                offset,
                if array { Init::Value(variable) } else { self.initialise(&member, variable)? },
            ));
        }
        let record = &mut self.tables.records[id];
        record.size = record.size.max(1).next_multiple_of(record.align);
        (record.state, record.needs_construction) = (Definition::Complete, false);
        self.declare_function(&function, Callable::Function(self.tables.functions.len()))?;
        self.tables.functions.push(function);
        Ok(temporary(Init::Parts(parts), &ty, span))
    }

    fn capture(&mut self, captures: &mut Captures) -> Result<()> {
        let by_reference = self.eat("&");
        if self.is("*") || self.ahead(1).is("=") {
            return refuse(self.span(), "this kind of capture");
        } else if let Some(name) = self.word() {
            captures.named.push((name, by_reference));
        } else if by_reference || self.eat("=") {
            captures.default = Some(by_reference);
        } else if !self.eat("this") {
            return self.expected("what to capture");
        }
        Ok(())
    }

    fn call_operator(&mut self, span: Span) -> Result<Function> {
        let auto = Type::from(Kind::Auto);
        let mut specifiers =
            Specifiers { ty: Some(auto.clone()), device: true, ..Specifiers::default() };
        let mut declarator = Declarator::of(auto.clone(), span);
        self.suffixes(&mut declarator)?;
        if self.is("mutable") {
            return refuse(self.span(), "`mutable`");
        }
        match declarator.ty.kind {
            Kind::Function(_) => {}
            Kind::Auto => {
                declarator.ty =
                    Kind::Function(Rc::new(Signature { result: auto, parameters: Vec::new() }))
                        .into()
            }
            _ => return fail(span, "expected a lambda's parameters"),
        }
        (declarator.name, declarator.const_object) = (Some("operator()".into()), true);
        self.attributes(&mut specifiers)?;
        // Host code has lambdas too, so one is read only if it is called.
        self.function_head(&specifiers, declarator)
            .map(|function| Function { checked: false, ..function })
    }

    /// Each variable that a word of the body may mean, and whether it is captured by reference.
    fn captured(&self, body: At, captures: &Captures, span: Span) -> Vec<(Name, Expr, bool)> {
        let mut found: Vec<(Name, Expr, bool)> = Vec::new();
        for at in body..self.partners[body] {
            let (word, before) = (&self.tokens[at], &*self.tokens[at - 1].text);
            if word.class != Class::Word
                || matches!(before, "." | "->" | "::")
                || found.iter().any(|each| each.0 == word.text)
            {
                continue;
            }
            let named =
                captures.named.iter().find(|(name, _)| *name == word.text).map(|(_, by)| *by);
            let (variable, by_reference) = match (self.lookup(&word.text), &self.frame.object) {
                (Some(Entity::Value(variable)), _) if is_local(&variable) => {
                    (variable.at(span), named.or(captures.default))
                }
                (Some(Entity::Field(id, ty, offset)), Some(object))
                    if object.ty.record() == Some(id) =>
                {
                    // A struct's members are reached through `this`, so they are never copied.
                    let by_reference = if self.tables.records[id].closure {
                        named.or(captures.default)
                    } else {
                        Some(true)
                    };
                    (object.at(span).part(&ty, offset, span).through_reference(), by_reference)
                }
                _ => continue,
            };
            found.extend(
                by_reference.map(|by_reference| (word.text.clone(), variable, by_reference)),
            );
        }
        found
    }
}

fn is_local(variable: &Expr) -> bool {
    match &*variable.node {
        Node::Deref(inner) | Node::Load(inner) => is_local(inner),
        node => matches!(node, Node::Local(..)),
    }
}
