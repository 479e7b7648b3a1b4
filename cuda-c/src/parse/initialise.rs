//! Initialisers, braces and constructors.

use std::iter::Peekable;
use std::vec::IntoIter;

use ptxplay_source::Span;

use super::Parser;
use super::convert::temporary;
use super::overloads::{First, Request};
use crate::error::{Result, fail, refuse};
use crate::ir::Symbol;
use crate::layout::UNROLLED_BYTES;
use crate::tables::{CONSTRUCTOR, Field, FunctionId, Home, RecordId};
use crate::tree::{Expr, Init, Node};
use crate::types::{Kind, Length, Type};

type Items = Peekable<IntoIter<Expr>>;

impl Parser {
    /// Reads what follows a declarator. It settles `auto`, and an array's missing size.
    pub(super) fn initialiser(&mut self, ty: &mut Type, span: Span) -> Result<Init> {
        let (direct, braced) = (self.is("("), self.is("{"));
        let mut given = match self.text() {
            "=" => vec![(self.bump(), self.assignment()?).1],
            "{" => vec![self.assignment()?],
            "(" => self.list("(", Self::assignment)?,
            _ if ty.has_auto() || ty.referent().is_some() => {
                return fail(span, "this needs an initial value");
            }
            _ => return self.default_init(ty, span),
        };
        if let Some(first) = given.first().filter(|_| ty.has_auto()) {
            let first = match &*first.node {
                Node::List(items) if braced && items.len() == 1 => &items[0],
                _ => first,
            };
            *ty = self.deduce_auto(ty, first)?;
        }
        if let (Kind::Array(of, Length::Unknown), [value]) = (ty.kind.clone(), &given[..]) {
            let (init, length) = match (self.string_for(ty, value), &*value.node) {
                (Some(bytes), _) => (characters(&bytes, &of, span), bytes.len() as u64),
                (None, Node::List(items)) if !items.is_empty() => {
                    let (parts, length) =
                        self.elements(&of, u64::MAX, &mut items.clone().into_iter().peekable())?;
                    (Init::Parts(parts), length)
                }
                _ => return fail(span, "this array needs a size, or a list of values"),
            };
            *ty = Type::clone(&of).array(Length::Known(length));
            return Ok(init);
        }
        match given.pop() {
            Some(value) if !direct => self.initialise(ty, value),
            last => self.construct(ty, given.into_iter().chain(last).collect(), span),
        }
    }

    /// As in `T x = value`.
    pub(super) fn initialise(&mut self, ty: &Type, value: Expr) -> Result<Init> {
        let span = value.span;
        self.complete(ty, span)?;
        if let (Some(bytes), Kind::Array(of, Length::Known(length))) =
            (self.string_for(ty, &value), &ty.kind)
        {
            if bytes.len() as u64 > *length {
                return fail(span, "this string is longer than its array");
            }
            return Ok(Init::Parts(vec![
                (0, Init::Zero(ty.clone())),
                (0, characters(&bytes, of, span)),
            ]));
        }
        match &*value.node {
            Node::List(items) => self.nested(|this| this.braces(ty, items, span)),
            _ if matches!(ty.kind, Kind::Array(..)) => fail(span, "an array's values go in braces"),
            _ => self.convert(value, ty).map(Init::Value),
        }
    }

    /// The bytes of `value`, if it is a string and `ty` an array of characters.
    fn string_for(&self, ty: &Type, value: &Expr) -> Option<Vec<u8>> {
        let Kind::Array(of, _) = &ty.kind else { return None };
        match &*value.node {
            Node::List(items) if items.len() == 1 && !matches!(*items[0].node, Node::List(_)) => {
                self.string_for(ty, &items[0])
            }
            &Node::Symbol(Symbol::Global(id))
                if of.integer().is_some() && self.tables.size(of) == 1 =>
            {
                let global = &self.tables.globals[id];
                (global.home == Home::Literal).then(|| global.data.bytes.clone())
            }
            _ => None,
        }
    }

    fn is_aggregate(&self, ty: &Type) -> bool {
        matches!(ty.kind, Kind::Array(..))
            || ty.record().is_some_and(|id| !self.tables.records[id].has_constructor)
    }

    fn braces(&mut self, ty: &Type, items: &[Expr], span: Span) -> Result<Init> {
        match items {
            [item] if ty.scalar().is_some() || ty.record().is_some() && item.ty.kind == ty.kind => {
                return self.initialise(ty, item.clone());
            }
            [] if ty.scalar().is_some() => return self.value_init(ty, span),
            _ if ty.scalar().is_some() => return fail(span, "a number or pointer takes one value"),
            _ if !self.is_aggregate(ty) => return self.construct(ty, items.to_vec(), span),
            _ => {}
        }
        let mut items = Vec::from(items).into_iter().peekable();
        let init = self.aggregate(ty, &mut items, span)?;
        match items.next() {
            Some(extra) => fail(
                extra.span,
                format!("there are too many values for {}", self.tables.describe(ty)),
            ),
            None => Ok(init),
        }
    }

    /// Takes as many items as the members or elements of `ty` need.
    fn aggregate(&mut self, ty: &Type, items: &mut Items, span: Span) -> Result<Init> {
        let mut parts = Vec::new();
        if let Kind::Array(of, Length::Known(length)) = &ty.kind {
            let given;
            (parts, given) = self.elements(of, *length, items)?;
            if given < *length {
                let rest = Type::clone(of).array(Length::Known(length - given));
                parts.push((given * self.tables.size(of), self.value_init(&rest, span)?));
            }
        } else if let Some(id) = ty.record() {
            let (mut fields, union) =
                (self.tables.records[id].fields.clone(), self.tables.records[id].union);
            if union {
                let default = fields.iter().position(|field| field.default.is_some());
                fields.drain(..default.filter(|_| items.peek().is_none()).unwrap_or(0));
                fields.truncate(1);
                parts.push((0, Init::Zero(ty.clone())));
            }
            for field in fields {
                let init = match (items.peek(), field.default) {
                    (Some(_), _) => self.one_of(&field.ty, items)?,
                    (None, None) => self.value_init(&field.ty, span)?,
                    (None, Some(_)) => {
                        let outer = self.frame.object.take();
                        let init = self.field_default(id, &field, span);
                        self.frame.object = outer;
                        init?
                    }
                };
                parts.push((field.offset, init));
            }
        }
        Ok(Init::Parts(parts))
    }

    /// The elements that `items` set, and how many they are.
    fn elements(
        &mut self,
        of: &Type,
        most: u64,
        items: &mut Items,
    ) -> Result<(Vec<(u64, Init)>, u64)> {
        let (mut parts, mut count) = (Vec::new(), 0);
        while count < most && items.peek().is_some() {
            parts.push((count * self.tables.size(of), self.one_of(of, items)?));
            count += 1;
        }
        Ok((parts, count))
    }

    /// One member or element. If it is an aggregate, its own braces may be left out.
    fn one_of(&mut self, ty: &Type, items: &mut Items) -> Result<Init> {
        let Some(item) = items.peek().cloned() else { return Ok(Init::NOTHING) };
        let whole = !self.is_aggregate(ty)
            || matches!(*item.node, Node::List(_))
            || self.string_for(ty, &item).is_some()
            || ty.record().is_some() && self.cost(&item, ty, true)?.is_some();
        let left = items.len();
        let init = if whole {
            None
        } else {
            Some(self.nested(|this| this.aggregate(ty, items, item.span))?)
        };
        match init.filter(|_| items.len() < left) {
            Some(init) => Ok(init),
            None => (items.next(), self.initialise(ty, item)).1,
        }
    }

    fn field_default(&mut self, id: RecordId, field: &Field, span: Span) -> Result<Init> {
        match field.default {
            Some(at) => self.read_at(at, self.tables.records[id].scope, |this| {
                this.initialiser(&mut field.ty.clone(), span)
            }),
            None => self.default_init(&field.ty, span),
        }
    }

    /// As in `T x;`.
    fn default_init(&mut self, ty: &Type, span: Span) -> Result<Init> {
        let Some(id) = ty.element().record() else { return Ok(Init::NOTHING) };
        self.complete(ty, span)?;
        let (element, record) = (ty.element(), &self.tables.records[id]);
        if !record.needs_construction {
            if record.has_constructor {
                // One must exist, though it does nothing.
                self.chosen_constructor(element, &[], span)?;
            }
            return Ok(Init::NOTHING);
        }
        let (stride, each) = (record.size, self.chosen_constructor(element, &[], span)?);
        let (size, count) = (self.tables.size(ty), self.tables.size(ty) / stride);
        Ok(match count == 1 || size <= UNROLLED_BYTES {
            true => Init::Parts((0..count).map(|n| (n * stride, each.clone())).collect()),
            false => Init::Repeat { count, stride, each: Box::new(each) },
        })
    }

    /// As in `T()`.
    fn value_init(&mut self, ty: &Type, span: Span) -> Result<Init> {
        if ty.referent().is_some() {
            return fail(span, "a reference needs something to refer to");
        }
        Ok(Init::Parts(vec![(0, Init::Zero(ty.clone())), (0, self.default_init(ty, span)?)]))
    }

    /// As in `T x(arguments)`.
    pub(super) fn construct(
        &mut self,
        ty: &Type,
        mut arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Init> {
        self.complete(ty, span)?;
        let constructed = ty.record().is_some_and(|id| self.tables.records[id].has_constructor);
        match &arguments[..] {
            [] => self.value_init(ty, span),
            [one]
                if one.ty.record().is_some()
                    && ty.scalar().is_some()
                    && ty.referent().is_none() =>
            {
                self.cast(arguments.remove(0), ty, false, span).map(Init::Value)
            }
            [one] if !constructed || one.ty.kind == ty.kind => {
                self.initialise(ty, arguments.remove(0))
            }
            _ if constructed => self.chosen_constructor(ty, &arguments, span),
            _ => fail(
                span,
                format!(
                    "{} has no constructor: put its values in braces",
                    self.tables.describe(ty)
                ),
            ),
        }
    }

    fn chosen_constructor(&mut self, ty: &Type, operands: &[Expr], span: Span) -> Result<Init> {
        let scope = ty.record().map_or(self.scope, |id| self.tables.records[id].scope);
        let candidates = &self.functions_in(scope, CONSTRUCTOR);
        let request = Request {
            candidates,
            given: None,
            operands,
            first: First::Argument,
            converting: false,
            span,
        };
        match self.nested(|this| this.choose(&request))? {
            Some(best) => self.constructor_call(best.id, operands, span),
            None if operands.len() == 1
                && self.cost(&operands[0], ty, true)?.is_some()
                && operands[0].ty.kind != ty.kind =>
            {
                self.initialise(ty, operands[0].clone())
            }
            None => self.none_fits(
                &format!("a constructor of {}", self.tables.describe(&ty.bare())),
                &request,
            ),
        }
    }

    pub(super) fn constructor_call(
        &mut self,
        id: FunctionId,
        operands: &[Expr],
        span: Span,
    ) -> Result<Init> {
        self.function_address(id, span)?;
        Ok(Init::Construct(id, self.nested(|this| this.arguments(id, operands, span))?))
    }

    /// A struct as a new object.
    pub(super) fn copy(&mut self, value: Expr) -> Result<Expr> {
        let (ty, span) = (value.ty.bare(), value.span);
        self.complete(&ty, span)?;
        if !value.lvalue
            && matches!(*value.node, Node::Temporary(_) | Node::Call(..) | Node::Conditional(..))
        {
            return Ok(value);
        }
        let init = match ty.record().map(|id| &self.tables.records[id]) {
            Some(record) if record.own_copy => self.chosen_constructor(&ty, &[value], span)?,
            Some(record) if record.member_copy => return refuse_member_copy(span),
            _ => Init::Value(value),
        };
        Ok(temporary(init, &ty, span))
    }

    /// The start of a constructor: its `: a(1), b(2)` if it is `written`, and the other members.
    pub(super) fn construct_members(&mut self, written: bool, span: Span) -> Result<()> {
        let Some((id, object)) =
            self.frame.object.clone().and_then(|object| Some((object.ty.record()?, object)))
        else {
            return Ok(());
        };
        let mut given = Vec::new();
        if written && self.eat(":") {
            while let (span, Some(name)) = (self.span(), self.word()) {
                given.push((name, self.at, span));
                self.skip();
                self.eat(",");
            }
        }
        let (mut members, record) = (Vec::new(), &self.tables.records[id]);
        for (name, at, span) in &given {
            members.push(match self.own(record.scope, name) {
                Some(crate::tables::Entity::Field(_, ty, offset)) => {
                    (*offset, ty.clone(), Some(*at), None)
                }
                Some(crate::tables::Entity::Type(ty)) if ty.record() == Some(id) => {
                    (0, ty.clone(), Some(*at), None)
                }
                _ => return fail(*span, format!("there is no member `{name}` to initialise")),
            });
        }
        let delegates = members.iter().any(|(_, ty, ..)| ty.record() == Some(id));
        if !(delegates || record.union && !given.is_empty()) {
            let rest = record
                .fields
                .iter()
                .filter(|field| given.iter().all(|(name, ..)| Some(name) != field.name.as_ref()));
            members.extend(
                rest.map(|field| (field.offset, field.ty.clone(), None, Some(field.clone()))),
            );
        }
        // Members are made in the order of their declarations, not of the list.
        members.sort_by_key(|&(offset, _, at, _)| (offset, at));
        for (offset, mut ty, at, field) in members {
            let init = match (at, field) {
                (_, Some(field)) => self.field_default(id, &field, span)?,
                (Some(at), None) => {
                    self.read_at(at, self.scope, |this| this.initialiser(&mut ty, span))?
                }
                (None, None) => continue,
            };
            let mut lower = self.lower(span);
            let base = lower.expr(&object);
            let address = lower.offset(base, offset);
            lower.initialise(address, &init);
        }
        Ok(())
    }
}

pub fn refuse_member_copy<T>(span: Span) -> Result<T> {
    refuse(span, "copying a struct that has a member or a template with its own way to copy")
}

fn characters(bytes: &[u8], of: &Type, span: Span) -> Init {
    let each = bytes.iter().map(|&byte| Init::Value(Expr::constant(byte.into(), of.bare(), span)));
    Init::Parts((0..).zip(each).collect())
}
