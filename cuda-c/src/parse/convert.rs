//! Implicit conversions and casts.

use std::cmp::Ordering;

use ptxplay_source::Span;

use super::Parser;
use super::overloads::{First, Request};
use crate::error::{Result, advise, fail, refuse};
use crate::fold;
use crate::ir::Ty;
use crate::tables::{CONSTRUCTOR, CONVERSION, Callable, FunctionId};
use crate::tree::{Expr, Init, Node};
use crate::types::{Basic, Kind, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    AddsConst,
    Promotion,
    Conversion,
    PointerToBool,
    User,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub rank: Rank,
    /// For a reference, how many qualifiers it has. Only two references are told apart by this.
    pub qualifiers: Option<u8>,
}

impl Cost {
    pub fn compare(self, other: Self) -> Ordering {
        let qualifiers = self.qualifiers.zip(other.qualifiers).map(|(a, b)| a.cmp(&b));
        self.rank.cmp(&other.rank).then(qualifiers.unwrap_or(Ordering::Equal))
    }
}

/// The conversion between two types that needs no function. `null` is whether the value is `0`.
fn standard(from: &Type, null: bool, to: &Type) -> Option<Rank> {
    Some(match (&from.kind, &to.kind) {
        (a, b) if a == b => Rank::Exact,
        (_, Kind::Basic(to)) if let Some(own) = from.arithmetic() => {
            let fixed = matches!(from.kind, Kind::Enum { .. }) && own == *to;
            let promotes =
                fixed || own.promoted() == *to || (own, *to) == (Basic::Float, Basic::Double);
            if promotes { Rank::Promotion } else { Rank::Conversion }
        }
        (Kind::Pointer(_) | Kind::Null, Kind::Basic(Basic::Bool)) => Rank::PointerToBool,
        (_, Kind::Pointer(_) | Kind::Null) if null => Rank::Conversion,
        (Kind::Pointer(a), Kind::Pointer(b)) if adds_qualifiers(a, b) => Rank::AddsConst,
        (Kind::Pointer(a), Kind::Pointer(b)) if b.is_void() && b.covers(a) => Rank::Conversion,
        _ => return None,
    })
}

fn adds_qualifiers(from: &Type, to: &Type) -> bool {
    to.covers(from)
        && match (from.pointee(), to.pointee()) {
            (Some(a), Some(b)) => a == b || to.constant && adds_qualifiers(a, b),
            _ => from.bare() == to.bare(),
        }
}

/// A value as another scalar type.
pub fn retype(value: Expr, to: impl Into<Type>) -> Expr {
    let (to, span): (Type, _) = (to.into().bare(), value.span);
    let folded = match (value.bits(), value.ty.scalar(), to.scalar()) {
        _ if value.ty == to => return value,
        (Some(bits), Some(from), Some(to)) if from == to => Some(bits),
        (Some(bits), Some(from), Some(to)) => fold::convert(to, from, bits),
        _ => None,
    };
    Expr::value(folded.map_or(Node::Convert(value), Node::Const), to, span)
}

/// `value` in memory, so that it has an address.
pub fn materialise(value: Expr) -> Expr {
    let (ty, span) = (value.ty.clone(), value.span);
    if value.lvalue || ty.scalar().is_none() || matches!(*value.node, Node::Part(..)) {
        return value;
    }
    Expr::place(Node::Temporary(Init::Value(value)), ty, span)
}

impl Parser {
    /// What an expression is as an operand: a scalar is loaded, and an array or function becomes a pointer.
    pub(super) fn value(&mut self, expr: Expr) -> Result<Expr> {
        let (ty, span) = (expr.ty.decayed(), expr.span);
        let node = match &*expr.node {
            Node::List(_) => return fail(span, "braces make a value only where its type is known"),
            Node::Overloads(overloads) => {
                return match self.only_overload(overloads)? {
                    Some(id) if self.tables.functions[id].object.is_none() => {
                        self.function_address(id, span)
                    }
                    _ => advise(
                        span,
                        format!("`{}` is a function", overloads.name),
                        "call it with `()`",
                    ),
                };
            }
            _ if matches!(expr.ty.kind, Kind::Array(..) | Kind::Function(_)) => {
                Node::AddressOf(expr)
            }
            _ if ty.scalar().is_none() => return Ok(expr),
            Node::Part(..) => Node::Load(expr),
            _ if !expr.lvalue => return Ok(Expr { ty, ..expr }),
            Node::Known(_, bits) => Node::Const(*bits),
            Node::Conditional(test, yes, no) => {
                Node::Conditional(test.clone(), self.value(yes.clone())?, self.value(no.clone())?)
            }
            Node::Comma(first, second) => Node::Comma(first.clone(), self.value(second.clone())?),
            _ => Node::Load(expr),
        };
        Ok(Expr::value(node, ty, span))
    }

    pub(super) fn truth(&mut self, expr: Expr) -> Result<Expr> {
        if expr.ty.record().is_some()
            && let Some(converted) = self.call_conversion(&expr, &Basic::Bool.into(), true)?
        {
            return Ok(converted);
        }
        self.convert(expr, &Basic::Bool.into())
    }

    /// How well `expr` fits `to`, if it does. `user` is whether a function may convert it.
    pub(super) fn cost(&mut self, expr: &Expr, to: &Type, user: bool) -> Result<Option<Cost>> {
        let (target, reference) = (to.referent().unwrap_or(to), to.referent().is_some());
        let own = target.element();
        let qualifiers = reference.then(|| u8::from(own.constant) + u8::from(own.volatile));
        let takes_temporary = !reference || own.constant && !own.volatile;
        let same = expr.ty.bare() == target.bare() && !expr.ty.is_void();
        let rank = match &*expr.node {
            _ if same && reference => {
                (target.covers(&expr.ty) && (expr.lvalue || takes_temporary)).then_some(Rank::Exact)
            }
            Node::Overloads(overloads) => {
                self.overload_of_type(overloads, target)?.map(|_| Rank::Exact)
            }
            _ if !takes_temporary => None,
            Node::List(items) => match &items[..] {
                [item] if target.scalar().is_some() => {
                    return self.nested(|this| this.cost(item, to, user));
                }
                _ => match self.initialise(target, expr.clone()) {
                    Err(error) if self.spent.exhausted => return Err(error),
                    made => made
                        .ok()
                        .map(|_| if target.record().is_some() { Rank::User } else { Rank::Exact }),
                },
            },
            _ => match standard(&expr.ty.decayed(), expr.is_null(), target) {
                None if user => {
                    let found = self.converting_constructor(expr, target)?.is_some()
                        || self.conversion(&expr.ty, target, false, expr.span)?.is_some();
                    found.then_some(Rank::User)
                }
                rank => rank,
            },
        };
        Ok(rank.map(|rank| Cost { rank, qualifiers }))
    }

    fn converting_constructor(&mut self, expr: &Expr, to: &Type) -> Result<Option<FunctionId>> {
        let Some(id) = to.record() else { return Ok(None) };
        self.instantiate_record(id, expr.span)?;
        let candidates = &self.functions_in(self.tables.records[id].scope, CONSTRUCTOR);
        let operands = std::slice::from_ref(expr);
        let request = Request {
            candidates,
            given: None,
            operands,
            first: First::Argument,
            converting: true,
            span: expr.span,
        };
        Ok(self.nested(|this| this.choose(&request))?.map(|best| best.id))
    }

    /// A struct's conversion operators, with the types that they give.
    pub(super) fn conversions(
        &mut self,
        from: &Type,
        explicit: bool,
        span: Span,
    ) -> Result<Vec<(FunctionId, Type)>> {
        let Some(id) = from.record() else { return Ok(Vec::new()) };
        self.instantiate_record(id, span)?;
        let mut found = Vec::new();
        for callable in self.functions_in(self.tables.records[id].scope, CONVERSION) {
            let Callable::Function(id) = callable else {
                return refuse(span, "conversion operator templates");
            };
            let function = &self.tables.functions[id];
            if (explicit || !function.explicit) && (function.is_const() || !from.constant) {
                let result = &function.signature.result;
                found.push((id, result.referent().unwrap_or(result).decayed()));
            }
        }
        Ok(found)
    }

    fn conversion(
        &mut self,
        from: &Type,
        to: &Type,
        explicit: bool,
        span: Span,
    ) -> Result<Option<FunctionId>> {
        let mut ranked = Vec::new();
        for (id, result) in self.conversions(from, explicit, span)? {
            let function = &self.tables.functions[id];
            let rank = standard(&result, false, to)
                .filter(|&rank| !function.explicit || rank <= Rank::AddsConst);
            ranked.extend(rank.map(|rank| ((function.is_const(), rank), id)));
        }
        ranked.sort_unstable();
        match ranked[..] {
            [(a, _), (b, _), ..] if a == b => {
                let [from, to] = [from, to].map(|ty| self.tables.describe(ty));
                advise(
                    span,
                    format!("{from} can become {to} in more than one way"),
                    "cast it to `float` or `int` first",
                )
            }
            _ => Ok(ranked.first().map(|&(_, id)| id)),
        }
    }

    fn call_conversion(&mut self, expr: &Expr, to: &Type, explicit: bool) -> Result<Option<Expr>> {
        let Some(id) = self.conversion(&expr.ty, to, explicit, expr.span)? else { return Ok(None) };
        let result =
            self.call_function(id, std::slice::from_ref(expr), First::Object, expr.span)?;
        self.convert(result, to).map(Some)
    }

    /// Converts as an initialiser or an argument is. A struct comes out as a new object, and a
    /// reference as an address.
    pub(super) fn convert(&mut self, expr: Expr, to: &Type) -> Result<Expr> {
        let span = expr.span;
        if let Some(target) = to.referent() {
            return self
                .bind_reference(expr, target)
                .map(|object| Expr::value(Node::AddressOf(object), to.clone(), span));
        }
        match &*expr.node {
            Node::List(_) => {
                return self.initialise(to, expr).map(|init| temporary(init, to, span));
            }
            Node::Overloads(overloads)
                if let Some(id) = self.overload_of_type(overloads, to)? =>
            {
                return self.function_address(id, span);
            }
            _ => {}
        }
        let value = self.value(expr)?;
        if to.record().is_some() && value.ty.kind == to.kind {
            return self.copy(value);
        }
        if to.scalar().is_some() && standard(&value.ty, value.is_null(), to).is_some() {
            return Ok(retype(value, to.clone()));
        }
        if let Some(id) = self.converting_constructor(&value, to)? {
            return self.constructor_call(id, &[value], span).map(|init| temporary(init, to, span));
        }
        self.call_conversion(&value, to, false)?.map_or_else(|| self.mismatch(&value, to), Ok)
    }

    fn bind_reference(&mut self, expr: Expr, target: &Type) -> Result<Expr> {
        let same = expr.ty.bare() == target.bare();
        let constant = target.element().constant;
        if same && target.covers(&expr.ty) && (expr.lvalue || constant) {
            return Ok(materialise(expr));
        }
        if !same
            && let Some(id) = self.conversion(&expr.ty, &target.bare(), false, expr.span)?
            && self.tables.functions[id]
                .signature
                .result
                .referent()
                .is_some_and(|to| to.bare() == target.bare())
        {
            let referent =
                self.call_function(id, std::slice::from_ref(&expr), First::Object, expr.span)?;
            return self.bind_reference(referent, target);
        }
        if matches!(target.kind, Kind::Function(_)) {
            let pointer = self.convert(expr, &target.clone().pointer())?;
            return self.dereference(pointer.clone(), pointer.span);
        }
        if same && !expr.lvalue {
            return fail(expr.span, "a reference that is not `const` needs a variable to refer to");
        }
        if same || !constant {
            return self.mismatch(&expr, &target.clone().reference());
        }
        self.convert(expr, &target.bare()).map(materialise)
    }

    fn mismatch<T>(&self, value: &Expr, to: &Type) -> Result<T> {
        let [own, wanted] = [&value.ty, to].map(|ty| self.tables.describe(ty));
        let message = format!("this is {own}, where {wanted} is needed");
        let help = match (value.ty.pointee(), to.pointee()) {
            (Some(from), Some(to)) if from.is_void() || !to.covers(from) => {
                format!("cast it to {wanted} if you mean it")
            }
            (None, Some(to)) if to.bare() == value.ty.bare() => {
                "take its address with `&`".to_owned()
            }
            (Some(from), None) if from.scalar().is_some() == to.scalar().is_some() => {
                "pick an element with `[ ]`".to_owned()
            }
            _ if value.is_index() => "pick an axis, such as `.x`".to_owned(),
            _ => return fail(value.span, message),
        };
        advise(value.span, message, help)
    }

    /// `reinterprets` is for `reinterpret_cast` and `const_cast`, which never call a function.
    pub(super) fn cast(
        &mut self,
        expr: Expr,
        to: &Type,
        reinterprets: bool,
        span: Span,
    ) -> Result<Expr> {
        let cast = if to.is_void() {
            let expr = self.discarded(expr)?;
            Expr::value(Node::Convert(expr), Type::VOID, span)
        } else if let Some(target) = to.referent() {
            let converts =
                !reinterprets && target.constant && self.cost(&expr, to, true)?.is_some();
            if converts || !expr.lvalue {
                self.convert(expr, to)?.through_reference()
            } else {
                Expr::place(Node::Deref(expr.address()), target.clone(), span)
            }
        } else if to.record().is_some() && !reinterprets {
            temporary(self.construct(to, vec![expr], span)?, to, span)
        } else if let Some(converted) = self.call_conversion(&expr, to, true)? {
            converted
        } else if let Node::Overloads(overloads) = &*expr.node
            && let Some(id) = self.overload_of_type(overloads, to)?
        {
            self.function_address(id, span)?
        } else {
            let value = self.value(expr)?;
            let number = |ty: &Type| matches!(ty.kind, Kind::Basic(_) | Kind::Enum { .. });
            let real = [&value.ty, to].iter().any(|ty| ty.scalar().is_none_or(Ty::is_float));
            if real && !(number(&value.ty) && number(to))
                || reinterprets && number(&value.ty) && number(to) && value.ty != *to
            {
                let [own, wanted] = [&value.ty, to].map(|ty| self.tables.describe(ty));
                return fail(span, format!("{own} cannot be cast to {wanted} like this"));
            }
            retype(value, to.clone())
        };
        Ok(Expr { span, ..cast })
    }
}

/// A new object or value.
pub fn temporary(init: Init, ty: &Type, span: Span) -> Expr {
    match init {
        Init::Value(value) if ty.scalar().is_some() => value,
        _ if ty.scalar().is_some() => Expr::constant(0, ty.bare(), span),
        init => Expr::value(Node::Temporary(init), ty.bare(), span),
    }
}
