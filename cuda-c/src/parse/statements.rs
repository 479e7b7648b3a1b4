//! Blocks and simple statements.

use ptxplay_source::{Diagnostic, Span};

use super::Parser;
use crate::error::{Result, advise, fail, refuse};
use crate::ir::{Label, Op, Operand, Ty};
use crate::lex::{Class, Name};
use crate::limits;
use crate::tables::{Entity, Owner};
use crate::tree::{Expr, Node, Operator};

impl Parser {
    /// Reads `{ ... }` in the present scope, going on after each error.
    pub(super) fn statements(&mut self) -> Result<()> {
        self.bracketed("{", |this| {
            while !this.at_close() {
                let start = this.at;
                if let Err(error) = this.statement() {
                    this.recover(error)?;
                    this.at = start;
                    this.skip_statement();
                    let declared = this.declared_words(start, this.at);
                    this.suspects.extend(declared);
                }
            }
            Ok(())
        })
    }

    /// Passes over a statement by its brackets and keywords alone.
    pub(super) fn skip_statement(&mut self) {
        // For each `if` or `do` whose end is still to come, whether it is an `if`.
        let mut open = Vec::new();
        loop {
            match self.text() {
                word @ ("if" | "for" | "while" | "switch" | "do") => {
                    let headed = word != "do";
                    open.extend(matches!(word, "if" | "do").then_some(headed));
                    self.bump();
                    self.eat("constexpr");
                    if headed && self.is("(") {
                        self.skip();
                    }
                    continue;
                }
                "[" if self.ahead(1).is("[") => {
                    self.skip();
                    continue;
                }
                word if word == "case"
                    || self.token().class == Class::Word && self.ahead(1).is(":") =>
                {
                    self.skip_until(":");
                    if self.eat(":") {
                        continue;
                    }
                }
                "{" => self.skip(),
                _ => _ = (self.skip_until(";"), self.eat(";")),
            }
            loop {
                match open.pop() {
                    None => return,
                    Some(true) if self.eat("else") => break,
                    Some(true) => {}
                    Some(false) => _ = (self.skip_until(";"), self.eat(";")),
                }
            }
        }
    }

    /// The body of an `if` or a loop, which has a scope of its own.
    pub(super) fn substatement(&mut self) -> Result<()> {
        self.scoped(Owner::Block, |this| {
            if this.is("{") { this.nested(Self::statements) } else { this.statement() }
        })
    }

    fn statement(&mut self) -> Result<()> {
        let span = self.span();
        self.labels()?;
        match self.text() {
            "}" if self.tokens[self.at - 1].is(":") => Ok(()),
            "{" => self.substatement(),
            "if" => self.nested(|this| this.scoped(Owner::Block, Self::if_chain)),
            "for" | "while" | "do" | "switch" => {
                self.nested(|this| this.scoped(Owner::Block, Self::loop_or_switch))
            }
            _ => self.simple_statement(),
        }?;
        if let Some(span) = self.frame.draft.foreign.take() {
            return fail(span, "this variable belongs to an enclosing function");
        }
        if self.spent.instructions + self.frame.draft.code.insts.len() > limits::INSTRUCTIONS {
            return self.exhaust(
                span,
                "the source makes more instructions than",
                limits::INSTRUCTIONS,
            );
        }
        Ok(())
    }

    fn labels(&mut self) -> Result<()> {
        loop {
            let span = self.span();
            if matches!(self.text(), "case" | "default") {
                self.case()?;
            } else if self.at_word() && self.ahead(1).is(":") {
                let name = self.name()?;
                let known =
                    self.frame.labels.get(&name).is_some_and(|(_, undefined)| undefined.is_none());
                if known {
                    return fail(span, format!("there are two labels `{name}`"));
                }
                let label = self.named_label(&name, span);
                self.frame.labels.insert(name, (label, None));
                self.lower(span).place(label);
                self.bump();
            } else if self.is("[") && self.ahead(1).is("[") {
                self.attributes(&mut Default::default())?;
            } else {
                return Ok(());
            }
        }
    }

    fn named_label(&mut self, name: &Name, span: Span) -> Label {
        let code = &mut self.frame.draft.code;
        self.frame.labels.entry(name.clone()).or_insert_with(|| (code.label(name), Some(span))).0
    }

    fn simple_statement(&mut self) -> Result<()> {
        let span = self.span();
        let target = match self.text() {
            "return" => return self.return_statement(),
            "asm" | "__asm__" | "__asm" => return self.asm(),
            "try" => return refuse(span, "exceptions"),
            "else" => {
                return advise(
                    span,
                    "this `else` has no `if`",
                    "put braces round the statements after the `if`",
                );
            }
            "namespace" if self.ahead(2).is("=") => return self.namespace(),
            "break" => self.frame.break_to,
            "continue" => self.frame.continue_to,
            "goto" => {
                self.bump();
                let name = self.name()?;
                self.at -= 1;
                Some(self.named_label(&name, span))
            }
            _ => return self.declaration_or_expression(),
        };
        let Some(target) = target else {
            return fail(span, format!("this `{}` is not in a loop", self.text()));
        };
        self.bump();
        self.lower(span).jump(target);
        self.expect(";").map(drop)
    }

    /// With its `;`.
    pub(super) fn declaration_or_expression(&mut self) -> Result<()> {
        if matches!(self.text(), ";" | "using" | "static_assert") || self.at_declaration() {
            return self.declaration();
        }
        let expr = self.expression()?;
        self.expect(";")?;
        let computes = matches!(
            *expr.node,
            Node::Infix(Operator::Binary(_) | Operator::Compare(_), ..)
                | Node::Neg(_)
                | Node::Const(_)
        );
        if computes && !expr.ty.is_void() {
            self.notes.push(Diagnostic::note(
                expr.span,
                "this statement computes a value and does nothing with it",
            ));
        }
        self.perform(expr)
    }

    pub(super) fn perform(&mut self, expr: Expr) -> Result<()> {
        let expr = self.discarded(expr)?;
        self.lower(expr.span).expr(&expr);
        Ok(())
    }

    fn return_statement(&mut self) -> Result<()> {
        let start = self.bump();
        let value = if self.is(";") { None } else { Some(self.expression()?) };
        self.expect(";")?;
        let span = self.since(start);
        let Some(id) = self.frame.function else {
            return fail(span, "`return` is only for functions");
        };
        let mut result = self.tables.functions[id].signature.result.clone();
        if let Some(value) = value.as_ref().filter(|_| result.has_auto()) {
            result = self.deduce_auto(&result, value)?;
            self.set_result(id, result.clone());
        }
        match value {
            None if result.is_void() || result.has_auto() => {}
            None => {
                return fail(span, format!("this must return {}", self.tables.describe(&result)));
            }
            Some(value) if result.is_void() && value.ty.is_void() => self.perform(value)?,
            Some(value) if result.is_void() => {
                return fail(value.span, "a `void` function cannot return a value");
            }
            Some(value) if result.record().is_some() => {
                let (init, code) = (self.initialise(&result, value)?, &mut self.frame.draft.code);
                let address = *self.frame.result.get_or_insert_with(|| code.register(Ty::U64));
                self.lower(span).initialise(Operand::Reg(address), &init);
            }
            Some(value) => {
                return self.convert(value, &result).map(|value| self.lower(span).give(&value));
            }
        }
        self.lower(span).push(Op::Return, Ty::Pred, &[], &[]);
        Ok(())
    }

    /// An expression, or a declaration of one variable, as in `if (int n = count())`.
    pub(super) fn condition(&mut self) -> Result<Expr> {
        if !self.at_declaration() {
            let (bracketed, test) = (self.is("("), self.expression()?);
            if matches!(*test.node, Node::Assign(..)) && !bracketed {
                self.notes.push(Diagnostic::note(
                    test.span,
                    "this condition assigns; `==` would compare",
                ));
            }
            return Ok(test);
        }
        let mut specifiers = self.specifiers()?;
        let declarator = self.declarator(&mut specifiers)?;
        let (Some(name), span) = (declarator.name.clone(), declarator.span) else {
            return self.expected("a name");
        };
        self.variable(&name, &specifiers, declarator)?;
        match self.own(self.scope, &name) {
            Some(Entity::Value(variable)) => Ok(variable.clone()),
            _ => fail(span, "this is not a variable"),
        }
    }

    /// The brackets of an `if` or `switch`, which may begin with a statement.
    pub(super) fn header<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.bracketed("(", |this| {
            let start = this.at;
            this.skip_until(";");
            let begins = this.is(";");
            this.at = start;
            if begins {
                this.declaration_or_expression()?;
            }
            read(this)
        })
    }

    /// An `if` and all its `else if`s, without recursion.
    fn if_chain(&mut self) -> Result<()> {
        let end = self.lower(Span::default()).label("end_if");
        loop {
            let span = self.bump();
            let declares = self.tables.scopes[self.scope].names.len();
            if self.eat("constexpr") {
                if self.header(Self::constant_condition)? {
                    self.substatement()?;
                    if self.eat("else") {
                        self.skip_statement();
                    }
                    break;
                }
                self.skip_statement();
            } else {
                let test = self.header(Self::condition)?;
                let (test, otherwise) = (self.truth(test)?, self.lower(span).label("else"));
                self.lower(span).branch(&test, false, otherwise);
                if self.is(";")
                    && self.span().start == self.last_span().end
                    && !self.ahead(1).is("else")
                {
                    self.notes.push(Diagnostic::note(
                        self.span(),
                        "this `;` ends the `if`, so what follows always runs",
                    ));
                }
                self.substatement()?;
                let last = self.last_span();
                self.lower(last).jump(end);
                self.lower(span).place(otherwise);
            }
            if !self.eat("else") {
                break;
            }
            if !self.is("if") || self.tables.scopes[self.scope].names.len() > declares {
                self.substatement()?;
                break;
            }
        }
        self.lower(Span::default()).place(end);
        Ok(())
    }
}
