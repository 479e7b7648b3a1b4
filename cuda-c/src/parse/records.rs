//! Structs and unions.

use ptxplay_source::Span;

use super::Parser;
use super::specifiers::Specifiers;
use crate::error::{Result, fail, refuse};
use crate::lex::{Class, Name, is_keyword};
use crate::sema::Entity;
use crate::tree::{Definition, GLOBAL, Kind, RecordId, Type};

/// `struct`, `class` or `union`, with its attributes.
#[derive(Clone, Copy)]
pub struct RecordKeyword {
    union: bool,
    /// Whether members are private until it says otherwise.
    private: bool,
    align: u64,
}

impl Parser<'_> {
    pub fn record_keyword(&mut self) -> Result<RecordKeyword> {
        let (union, private, mut attributes) =
            (self.is("union"), self.is("class"), Specifiers::default());
        self.bump();
        self.attributes(&mut attributes)?;
        Ok(RecordKeyword { union, private, align: attributes.align })
    }

    pub fn record_specifier(&mut self) -> Result<Type> {
        let (keyword, span) = (self.record_keyword()?, self.span());
        let declares = matches!(&*self.ahead(1).text, "{" | ":" | ";" | "final") || self.is("{");
        if !declares && (self.is("::") || self.sema.lookup(self.text()).is_some()) {
            let found = self.path()?;
            return match found.entity {
                Some(Entity::Type(ty)) => Ok(ty),
                _ => self.sema.unknown(&found),
            };
        }
        let name = if self.is("{") { None } else { Some(self.name()?) };
        // `struct Node* next` declares `Node` outside the struct that it stands in.
        let scope = if declares {
            self.sema.home()
        } else {
            self.sema.unit.namespace_of(self.sema.context.scope)
        };
        let id = self.sema.declare_record(name.as_ref(), scope, span)?;
        let layout = &mut self.sema.unit.records[id].layout;
        layout.align = layout.align.max(keyword.align);
        if declares && !self.is(";") {
            self.define_record(id, keyword, span)?;
            let (next, last) = (self.token(), self.last_span());
            if (next.span.line > last.line || next.span.file != last.file && next.span.line != 0)
                && (next.class == Class::End || is_keyword(&next.text) && !next.is("const"))
            {
                return fail(last, "a `;` is missing after this struct");
            }
        }
        Ok(Kind::Record(id).into())
    }

    /// Reads what follows a struct's name.
    pub fn define_record(
        &mut self,
        id: RecordId,
        keyword: RecordKeyword,
        span: Span,
    ) -> Result<()> {
        let record = &mut self.sema.unit.records[id];
        if !matches!(record.state, Definition::Missing) {
            return fail(span, "this struct is defined twice, or after its first use");
        }
        (record.state, record.union) = (Definition::Begun, keyword.union);
        record.layout.align = record.layout.align.max(keyword.align);
        let (scope, first) = (record.scope, self.sema.unit.functions.next_idx());
        let read = self.inside(scope, |this| this.record_body(id, keyword.private, span));
        if let Err(error) = &read {
            self.sema.unit.functions[first..]
                .iter_mut()
                .for_each(|function| function.checked = false);
            self.sema.unit.records[id].state = Definition::Failed(error.clone());
        }
        read
    }

    fn record_body(&mut self, id: RecordId, mut private: bool, span: Span) -> Result<()> {
        self.eat("final");
        if self.eat(":") {
            self.bases(id)?;
        }
        if let Some(name) = self.sema.unit.records[id].name.clone() {
            self.sema.declare(&name, span, Entity::Type(Kind::Record(id).into()))?;
        }
        self.bracketed("{", |this| {
            while !this.at_close() {
                if matches!(this.text(), "public" | "private" | "protected") {
                    private = !this.is("public");
                    this.bump();
                    this.expect(":")?;
                    continue;
                }
                let fields = this.sema.unit.records[id].fields.len();
                this.member(id)?;
                let record = &mut this.sema.unit.records[id];
                record.layout.is_non_pod |= private && record.fields.len() > fields;
            }
            Ok(())
        })?;
        let mut after = Specifiers::default();
        self.attributes(&mut after)?;
        let layout = &mut self.sema.unit.records[id].layout;
        layout.align = layout.align.max(after.align);
        self.sema.finish_record(id, span)
    }

    /// The names of all are looked up outside the struct, before any is added to it.
    fn bases(&mut self, id: RecordId) -> Result<()> {
        let outside = self.sema.unit.scopes[self.sema.context.scope].parent.unwrap_or(GLOBAL);
        let mut bases = vec![self.inside(outside, Self::base)?];
        while self.eat(",") {
            bases.push(self.inside(outside, Self::base)?);
        }
        bases
            .iter()
            .try_for_each(|(ty, dependent, span)| self.sema.add_base(id, ty, *dependent, *span))
    }

    /// Its type, and whether that depends on a template's parameter.
    fn base(&mut self) -> Result<(Type, bool, Span)> {
        while self.eat("public") || self.eat("protected") || self.eat("private") {}
        if self.is("virtual") {
            return refuse(self.span(), "`virtual` bases");
        }
        let (start, span) = (self.at(), self.span());
        let Some(ty) = self.specifiers()?.ty else { return self.expected("a base") };
        if self.is("...") {
            return refuse(self.span(), "parameter packs");
        }
        let mut words =
            self.tokens.between(start, self.at()).iter().filter(|token| token.class == Class::Word);
        let dependent = words.any(|word| self.sema.is_from_template(&word.text));
        Ok((ty.bare(), dependent, self.since(span)))
    }

    fn member(&mut self, id: RecordId) -> Result<()> {
        let start = self.at();
        let Err(error) = self.declaration() else { return Ok(()) };
        // A host function changes nothing for the device, unless it is virtual.
        let extent = self.tokens.extent(start);
        let Some(name) = extent.function else { return Err(error) };
        let is_virtual = self.tokens.between(start, name).iter().any(|token| token.is("virtual"));
        if extent.for_device || is_virtual || self.sema.budget.exhausted || self.span().line == 0 {
            return Err(error);
        }
        // But a constructor or destructor lets what derives from the struct use its padding.
        let (name, record) = (&self.tokens[name].text, &mut self.sema.unit.records[id]);
        record.layout.is_non_pod |= record.name.as_ref() == Some(name);
        self.sema.host.members.insert(name.clone());
        self.seek(extent.end);
        Ok(())
    }

    pub fn field(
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
        let default = matches!(self.text(), "=" | "{").then_some(self.at());
        if default.is_some() {
            self.skip_argument();
        }
        self.sema.add_field(id, name, ty, default, align, span).map(drop)
    }
}
