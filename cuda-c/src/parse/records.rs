//! Structs and unions.

use std::rc::Rc;

use ptxplay_source::Span;

use super::Parser;
use super::specifiers::Specifiers;
use crate::error::{Result, fail, refuse, too_much};
use crate::lex::is_keyword;
use crate::lex::{Class, Name};
use crate::limits;
use crate::tables::{
    At, Body, CONSTRUCTOR, Callable, Definition, Entity, Field, Function, Owner, Record, RecordId,
    ScopeId, Side,
};
use crate::types::{Kind, Length, Signature, Type};

impl Parser {
    pub(super) fn new_record(&mut self, name: Option<Name>, parent: ScopeId) -> RecordId {
        let id = self.tables.records.len();
        let scope = self.new_scope(Some(parent), Owner::Record(id));
        self.tables.records.push(Record { name, scope, align: 1, ..Record::default() });
        id
    }

    /// `struct` and its attributes: whether it is a union, and its alignment.
    pub(super) fn record_keyword(&mut self) -> Result<(bool, u64)> {
        let (union, mut attributes) = (self.is("union"), Specifiers::default());
        self.bump();
        self.attributes(&mut attributes)?;
        Ok((union, attributes.align))
    }

    pub(super) fn record_specifier(&mut self) -> Result<Type> {
        let (keyword, span) = (self.record_keyword()?, self.span());
        let declares = matches!(&*self.ahead(1).text, "{" | ":" | ";" | "final") || self.is("{");
        if !declares && (self.is("::") || self.lookup(self.text()).is_some()) {
            let found = self.path()?;
            return match found.entity {
                Some(Entity::Type(ty)) => Ok(ty),
                _ => self.unknown(&found),
            };
        }
        let name = if self.is("{") { None } else { Some(self.name()?) };
        // `struct Node* next` declares `Node` outside the struct that it stands in.
        let scope = if declares { self.home() } else { self.namespace_of(self.scope) };
        let known = name.as_ref().and_then(|name| match self.own(scope, name)? {
            Entity::Type(ty) => ty.record(),
            _ => None,
        });
        let id = known.unwrap_or_else(|| self.new_record(name.clone(), scope));
        let ty = Type::from(Kind::Record(id));
        if let Some(name) = &name {
            self.declare_in(scope, name, span, Entity::Type(ty.clone()))?;
        }
        self.tables.records[id].align = self.tables.records[id].align.max(keyword.1);
        if declares && !self.is(";") {
            self.define_record(id, keyword, span)?;
            let (next, last) = (self.token(), self.last_span());
            if (next.span.line > last.line || next.span.file != last.file && next.span.line != 0)
                && (next.class == Class::End || is_keyword(&next.text) && !next.is("const"))
            {
                return fail(last, "a `;` is missing after this struct");
            }
        }
        Ok(ty)
    }

    /// Reads what follows a struct's name.
    pub(super) fn define_record(
        &mut self,
        id: RecordId,
        (union, align): (bool, u64),
        span: Span,
    ) -> Result<()> {
        let record = &mut self.tables.records[id];
        if !matches!(record.state, Definition::Missing) {
            return fail(span, "this struct is defined twice, or after its first use");
        }
        (record.state, record.union, record.align) =
            (Definition::Begun, union, align.max(record.align));
        let scope = record.scope;
        let functions = self.tables.functions.len();
        let read = self.inside(scope, |this| this.members(id, span));
        for function in self.tables.functions[functions..].iter_mut().filter(|_| read.is_err()) {
            function.checked = false;
        }
        self.tables.records[id].state =
            read.clone().map_or_else(Definition::Failed, |()| Definition::Complete);
        read
    }

    fn members(&mut self, id: RecordId, span: Span) -> Result<()> {
        if let Some(name) = self.tables.records[id].name.clone() {
            self.declare(&name, span, Entity::Type(Kind::Record(id).into()))?;
        }
        self.eat("final");
        if self.is(":") {
            return refuse(self.span(), "inheritance");
        }
        self.bracketed("{", |this| {
            while !this.at_close() {
                this.member()?;
            }
            Ok(())
        })?;
        let mut after = Specifiers::default();
        self.attributes(&mut after)?;
        let record = &mut self.tables.records[id];
        record.align = record.align.max(after.align);
        record.size = record.size.max(1).next_multiple_of(record.align);
        if record.needs_construction && self.own(self.scope, CONSTRUCTOR).is_none() {
            self.supply_constructor(id, span)?;
        }
        Ok(())
    }

    fn member(&mut self) -> Result<()> {
        if matches!(self.text(), "public" | "private" | "protected") {
            self.bump();
            return self.expect(":").map(drop);
        }
        let start = self.at;
        let Err(error) = self.declaration() else { return Ok(()) };
        // A host function changes nothing for the device, nor does an empty destructor, unless it is
        // virtual.
        let extent = self.extent(start);
        let virtual_ = extent
            .function
            .is_some_and(|name| self.tokens[start..name].iter().any(|t| t.is("virtual")));
        let words: Vec<_> =
            self.tokens[start..extent.end].iter().rev().take(7).map(|token| &*token.text).collect();
        let idle = matches!(
            words[..],
            ["}", "{", ")", "(", _, "~", ..] | [";", "default", "=", ")", "(", _, "~"]
        );
        if extent.function.is_none()
            || extent.for_device && !idle
            || virtual_
            || self.spent.exhausted
            || self.span().line == 0
        {
            return Err(error);
        }
        self.at = extent.end;
        Ok(())
    }

    pub(super) fn field(
        &mut self,
        id: RecordId,
        name: &Name,
        ty: Type,
        align: u64,
        span: Span,
    ) -> Result<()> {
        if self.is(":") {
            return refuse(self.span(), "bit-fields");
        }
        let default = matches!(self.text(), "=" | "{").then_some(self.at);
        if default.is_some() {
            self.skip_argument();
        }
        self.add_field(id, name, ty, default, align, span).map(drop)
    }

    /// Gives its offset.
    pub(super) fn add_field(
        &mut self,
        id: RecordId,
        name: &Name,
        ty: Type,
        default: Option<At>,
        align: u64,
        span: Span,
    ) -> Result<u64> {
        let field = Field { name: Some(name.clone()), ty: ty.clone(), offset: 0, default };
        let offset = self.lay_out(id, field, align, span)?;
        self.declare(name, span, Entity::Field(id, ty, offset)).map(|()| offset)
    }

    fn lay_out(&mut self, id: RecordId, mut field: Field, align: u64, span: Span) -> Result<u64> {
        self.complete(&field.ty, span)?;
        let (size, align) = (self.tables.size(&field.ty), self.tables.align(&field.ty).max(align));
        let inner = field.ty.element().record().map(|inner| &self.tables.records[inner]);
        let mut depth = inner.map_or(0, |inner| inner.depth);
        field.ty.any(&mut |kind| (depth += 1, !matches!(kind, Kind::Array(..))).1);
        let constructed = inner.is_some_and(|inner| inner.needs_construction);
        let copied =
            inner.is_some_and(|inner| inner.own_copy || inner.own_assignment || inner.member_copy);
        let record = &mut self.tables.records[id];
        field.offset = if record.union { 0 } else { record.size.next_multiple_of(align) };
        record.size = record.size.max(field.offset + size);
        (record.align, record.depth) = (record.align.max(align), record.depth.max(depth));
        record.needs_construction |= constructed || field.default.is_some();
        record.member_copy |= copied;
        if record.depth > limits::NESTING {
            return too_much(span, "this struct is nested deeper than", limits::NESTING);
        }
        let offset = field.offset;
        record.fields.push(field);
        Ok(offset)
    }

    /// Deals with a declaration that is only a type, such as `union { int i; float f; };`.
    pub(super) fn anonymous_member(&mut self, ty: &Type, span: Span) -> Result<()> {
        let Some(inner) = ty.record().filter(|&inner| self.tables.records[inner].name.is_none())
        else {
            return Ok(());
        };
        let Some(id) = self.record_of(self.scope) else {
            return refuse(span, "an unnamed struct or union outside a struct");
        };
        let base = self.lay_out(
            id,
            Field { name: None, ty: ty.clone(), offset: 0, default: None },
            1,
            span,
        )?;
        let names = self.tables.scopes[self.tables.records[inner].scope].names.clone();
        for (name, (entity, _)) in names {
            if let Entity::Field(_, ty, offset) = entity {
                self.declare(&name, span, Entity::Field(id, ty, base + offset))?;
            }
        }
        Ok(())
    }

    /// Records how a member function changes the making and copying of its struct.
    pub(super) fn note_special_member(&mut self, function: &Function) {
        let Some(id) = self.record_of(function.home) else { return };
        let written = !matches!(function.body, Body::Default);
        let empty = matches!(function.body, Body::Unread(at) if self.past(at) == at + 2);
        let (first, rest) = (
            function.parameters.first().map(|first| &first.ty),
            function.parameters.iter().skip(1),
        );
        let alone = rest.into_iter().all(|each| each.default.is_some());
        let copies =
            alone && first.is_some_and(|ty| ty.referent().unwrap_or(ty).record() == Some(id));
        // `template <class T> S(T&)` would be chosen to copy a variable.
        let greedy = alone
            && first
                .and_then(Type::referent)
                .is_some_and(|to| matches!(to.kind, Kind::Parameter(_)) && !to.constant);
        let record = &mut self.tables.records[id];
        match &*function.name {
            CONSTRUCTOR if written => {
                record.has_constructor = true;
                record.own_copy |= copies;
                record.member_copy |= greedy;
                record.needs_construction |=
                    !empty && function.parameters.iter().all(|each| each.default.is_some());
            }
            "operator=" => {
                record.own_assignment |= copies && written;
                record.member_copy |= greedy;
            }
            _ => {}
        }
    }

    fn supply_constructor(&mut self, id: RecordId, span: Span) -> Result<()> {
        let function = Function {
            name: CONSTRUCTOR.into(),
            span,
            home: self.scope,
            scope: self.scope,
            signature: Rc::new(Signature { result: Type::VOID, parameters: Vec::new() }),
            parameters: Vec::new(),
            object: Some(Kind::Record(id).into()),
            side: Side::Device,
            constexpr: true,
            explicit: false,
            noinline: false,
            c_linkage: false,
            most_threads: None,
            instance: None,
            wanted: false,
            checked: false,
            body: Body::Default,
            first_use: None,
        };
        self.declare_function(&function, Callable::Function(self.tables.functions.len()))?;
        self.tables.functions.push(function);
        Ok(())
    }

    /// Makes sure that objects of `ty` can exist, and so that it has a size.
    pub(super) fn complete(&mut self, ty: &Type, span: Span) -> Result<()> {
        let sized = match &ty.kind {
            Kind::Record(id) => {
                self.instantiate_record(*id, span)?;
                matches!(self.tables.records[*id].state, Definition::Complete)
            }
            Kind::Array(of, Length::Known(_)) => self.complete(of, span).map(|()| true)?,
            _ => ty.scalar().is_some(),
        };
        if !sized {
            return fail(
                span,
                format!("the size of {} is not known here", self.tables.describe(ty)),
            );
        }
        if self.tables.size(ty) > ptxplay_ptx::limits::GLOBAL_VARIABLE_BYTES {
            return too_much(
                span,
                "the bytes of this type are past",
                ptxplay_ptx::limits::GLOBAL_VARIABLE_BYTES,
            );
        }
        Ok(())
    }
}
