//! Finding which instances of kernel templates the host code launches.
//!
//! Only declarations, launches and calls of host templates are read. Whatever fails is passed over.

use ptxplay_source::Span;

use super::{Frame, Mode, Parser};
use crate::error::Result;
use crate::tables::{At, Body, Callable, Entity, FunctionId, Owner, Side};
use crate::tree::{Expr, Node};
use crate::types::{Kind, Type};

impl Parser {
    fn has_kernel_templates(&self) -> bool {
        let mut patterns = (0..self.tables.templates.len()).filter_map(|id| self.pattern(id));
        patterns.any(|pattern| pattern.side == Side::Kernel)
    }

    /// For the host function that was declared at `start`, when there were `functions` before it.
    pub(super) fn launches_in(
        &mut self,
        start: At,
        body: At,
        functions: usize,
        failed: bool,
    ) -> Result<()> {
        if !self.has_kernel_templates() {
            return Ok(());
        }
        if failed {
            // Its parameters may yet tell the types of a launch's arguments.
            _ = self.read_at(start, self.scope, |this| {
                this.mode.lenient = true;
                this.declaration()
            });
        }
        let read = (functions..self.tables.functions.len())
            .find(|&id| matches!(self.tables.functions[id].body, Body::Unread(at) if at == body));
        self.find_launches(body, read)
    }

    /// Passes over the name of a type that only the host knows.
    pub(super) fn host_type(&mut self) -> Type {
        while self.eat("::") || self.word().is_some() && self.is("::") {}
        if self.eat("<") {
            let mode = Mode { in_angles: true, ..self.mode };
            _ = self.with_mode(mode, |this| {
                while (this.skip_argument(), this.eat(",")).1 {}
                this.expect(">")
            });
        }
        Kind::Record(self.new_record(None, self.scope)).into()
    }

    /// If `id` is an instance of a host template, finds the launches in it, once.
    pub(super) fn want(&mut self, id: FunctionId, span: Span) -> Result<()> {
        let function = &mut self.tables.functions[id];
        function.first_use.get_or_insert(span);
        let fresh = !std::mem::replace(&mut function.wanted, true);
        match (function.side, &function.body) {
            (Side::Host, &Body::Unread(body)) if fresh => self.find_launches(body, Some(id)),
            _ => Ok(()),
        }
    }

    /// `function` is the one that `body` belongs to, if its heading could be read.
    fn find_launches(&mut self, body: At, function: Option<FunctionId>) -> Result<()> {
        if !self.tokens[body].is("{") {
            return Ok(());
        }
        let function = function.map(|id| self.tables.functions[id].clone());
        let scope = function.as_ref().map_or(self.scope, |function| function.scope);
        let scope = self.new_scope(Some(scope), Owner::Block);
        let scratch = Frame { draft: self.new_draft(), ..Frame::default() };
        let frame = std::mem::replace(&mut self.frame, scratch);
        let read = self.read_at(body, scope, |this| {
            for parameter in function.iter().flat_map(|function| &function.parameters) {
                let Some(name) = &parameter.name else { continue };
                let (variable, _) = this.local(None, &parameter.ty, parameter.span);
                this.declare(name, parameter.span, Entity::Value(variable.through_reference()))?;
            }
            this.host_block()
        });
        self.frame = frame;
        read.or_else(|error| if self.spent.exhausted { Err(error) } else { Ok(()) })
    }

    fn host_block(&mut self) -> Result<()> {
        let end = self.partners[self.at];
        self.bump();
        self.scoped(Owner::Block, |this| {
            while this.at < end {
                let start = this.at;
                let begins = matches!(&*this.tokens[start - 1].text, ";" | "{" | "}");
                let read = if this.is("{") {
                    this.nested(Self::host_block)
                } else if begins && this.at_type_id() {
                    this.declaration()
                } else if this.at_word() && this.lookup(this.text()).is_some() {
                    this.host_call()
                } else {
                    Ok(())
                };
                match read {
                    Err(error) if this.spent.exhausted => return Err(error),
                    _ if this.tokens[start].is("{") => this.at = this.past(start),
                    _ => this.at = start + 1,
                }
            }
            Ok(())
        })
    }

    fn host_call(&mut self) -> Result<()> {
        let callee = self.primary()?;
        let Node::Overloads(overloads) = &*callee.node else { return Ok(()) };
        if self.eat("<<") && self.eat("<") {
            while !(self.at_close() || self.token().glued && self.ahead(3).is("(")) {
                self.skip();
            }
            (0..3).for_each(|_| _ = self.bump());
        }
        let arguments = self.list("(", Self::host_argument)?;
        for &candidate in &overloads.candidates {
            let Callable::Template(template) = candidate else { continue };
            let given = overloads.arguments.as_deref().unwrap_or_default();
            let Some(id) = self.deduce_call(template, given, &arguments)? else { continue };
            self.want(id, callee.span)?;
        }
        Ok(())
    }

    /// An argument that cannot be read becomes `{}`, from which nothing is deduced.
    fn host_argument(&mut self) -> Result<Expr> {
        let (start, span) = (self.at, self.span());
        self.assignment().or_else(|_| {
            self.at = start;
            self.skip_until(",");
            Ok(Expr::value(Node::List(Vec::new()), Type::VOID, span))
        })
    }
}
