//! Lambdas.

use std::rc::Rc;

use ptxplay_source::Span;
use rustc_hash::FxHashSet;

use super::Parser;
use super::declarators::Declarator;
use super::specifiers::Specifiers;
use crate::error::{Result, fail, refuse};
use crate::lex::Class;
use crate::sema::{Captures, Mention};
use crate::tree::{Body, Expr, Function, Kind, Signature, Type};

impl Parser<'_> {
    pub fn lambda(&mut self) -> Result<Expr> {
        let (span, mut captures) = (self.span(), Captures::default());
        self.list("[", |this| this.capture(&mut captures))?;
        self.eat("__device__");
        let id = self.sema.new_record(None, self.sema.context.scope);
        self.sema.unit.records[id].closure = true;
        let function =
            self.inside(self.sema.unit.records[id].scope, |this| this.call_operator(span))?;
        let Body::Unread(body) = function.body else { return self.expected("`{`") };

        let mut seen: FxHashSet<_> =
            function.parameters.iter().filter_map(|each| each.name.as_ref()).collect();
        let mut words = Vec::new();
        for three in self.tokens.between(body.previous(), self.tokens.partner(body)).windows(3) {
            let [earlier, before, word] = three else { continue };
            let is_member = matches!(&*before.text, "." | "->" | "::");
            if word.class == Class::Word && !is_member && seen.insert(&word.text) {
                let is_doubtful = before.class == Class::Word && !before.is("return")
                    || matches!(&*before.text, "*" | "&" | "&&" | ">" | ",")
                    || matches!(&*earlier.text, "sizeof" | "decltype");
                words.push(Mention { name: word.text.clone(), is_doubtful });
            }
        }
        // What is captured by name is copied, even if the body does not use it.
        let unused = captures.named.iter().filter(|(name, _)| seen.insert(name));
        words.extend(unused.map(|(name, _)| Mention { name: name.clone(), is_doubtful: false }));
        self.sema.closure(id, function, &captures, &words, span)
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
}
