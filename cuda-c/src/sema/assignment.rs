//! Assignment, `++` and `--`.

use ptxplay_source::Span;

use super::Sema;
use super::cost::standard;
use super::ranking::{First, Request};
use crate::error::{Result, fail, join};
use crate::ir::{Space, Symbol};
use crate::tree::{Basic, Category, Expr, Kind, Node, Operator};

impl Sema {
    pub fn assign(&mut self, sign: &str, place: Expr, value: Expr) -> Result<Expr> {
        let (span, ty) = (join(place.span, value.span), place.ty.clone());
        if ty.record().is_some() {
            self.complete(&ty, span)?;
        }
        let by_function = ty.record().is_some() && self.unit.special_members(&ty).assigns_copies;
        let copies =
            sign == "=" && !by_function && (ty.record().is_none() || ty.kind == value.ty.kind);
        let operands = [place, value];
        if !copies
            && !self.assigns_base_part(sign, &operands, span)?
            && let Some(call) = self.overloaded(sign, &operands, span)?
        {
            return Ok(call);
        }
        if sign != "=" || by_function {
            return self.update(sign, &sign[..sign.len() - 1], operands, false, span);
        }
        let [mut place, value] = operands;
        if ty.record().is_some() && !place.is_index() {
            // A struct's `operator=` can be called on a temporary too.
            place = place.materialised().with_category(Category::Lvalue);
        }
        self.changeable(&place)?;
        self.complete(&ty, span)?;
        self.check_not_volatile(&place)?;
        if self.unit.special_members(&ty).has_fixed_member {
            let message = format!(
                "{} has a `const` or reference member, so it cannot be assigned",
                self.unit.describe(&ty)
            );
            return fail(place.span, message);
        }
        if ty.record().is_some_and(|id| self.unit.records[id].closure) {
            return fail(place.span, "a lambda cannot be assigned");
        }
        if ty.kind == value.ty.kind {
            self.check_not_volatile(&value)?;
        }
        self.check_base_access(&value.ty, &ty, span)?;
        let mut value = self.base_part(value, &ty)?;
        if ty.record().is_none() || ty.kind != value.ty.kind {
            value = self.convert(value, &ty.bare())?;
        }
        let value = if ty.record().is_some() { value.materialised() } else { value };
        Ok(Expr::place(Node::Assign(place, value), ty, span))
    }

    /// Whether `base = derived` copies bytes, since no `operator=` suits the right side better.
    fn assigns_base_part(&mut self, sign: &str, operands: &[Expr; 2], span: Span) -> Result<bool> {
        let [place, value] = operands;
        let Some(id) = place.ty.record().filter(|_| sign == "=") else { return Ok(false) };
        if self.unit.records[id].special.assigns_copies
            || self.base_offset(&value.ty, &place.ty, span)?.is_none()
        {
            return Ok(false);
        }
        let candidates = &self.names.functions_in(self.unit.records[id].scope, "operator=");
        let request = Request {
            candidates,
            given: None,
            operands,
            first: First::Operand,
            converting: false,
            span,
        };
        let copying = standard(&self.unit, &value.ty, false, &place.ty);
        let best = self.choose(&request)?.zip(copying);
        Ok(best.is_none_or(|(best, copying)| best.costs[1].compare(copying).is_ge()))
    }

    /// `++` or `--`.
    pub fn step(&mut self, sign: &str, place: Expr, after: bool, span: Span) -> Result<Expr> {
        let operands = [place, Expr::constant(1, Basic::Int, span)];
        let marker = [operands[0].clone(), Expr::constant(0, Basic::Int, span)];
        if let Some(call) = self.overloaded(sign, &marker[..=usize::from(after)], span)? {
            return Ok(call);
        }
        if operands[0].ty.kind == Kind::Basic(Basic::Bool) {
            if sign == "--" {
                return self.no_operator(sign, &operands[..1], span);
            }
            self.messages.warn(span, "C++17 has no `++` on a `bool`", "write `= true`");
        }
        self.update(sign, &sign[..1], operands, after, span)
    }

    fn update(
        &mut self,
        sign: &str,
        plain: &str,
        operands: [Expr; 2],
        gives_old: bool,
        span: Span,
    ) -> Result<Expr> {
        let Some((operator, _)) = Operator::of(plain).filter(|_| operands[0].ty.record().is_none())
        else {
            return self.no_operator(sign, &operands, span);
        };
        let [place, right] = operands;
        self.changeable(&place)?;
        let (ty, right) = (place.ty.clone(), self.operand(right)?);
        let stand_ins = [
            Expr::value(Node::Old, ty.bare(), span),
            Expr::value(Node::Right, right.ty.clone(), span),
        ];
        let value = self.built_in_infix(sign, operator, stand_ins, span)?;
        let node =
            Node::Update { place, right, value: self.convert(value, &ty.bare())?, gives_old };
        Ok(if gives_old { Expr::value(node, ty.bare(), span) } else { Expr::place(node, ty, span) })
    }

    pub fn changeable(&self, place: &Expr) -> Result<()> {
        let constant = matches!(*place.node, Node::Symbol(Symbol::Global(id)) if self.unit.globals[id].space == Space::Const);
        match place.ty.kind {
            Kind::Array(..) => fail(place.span, "an array cannot be assigned as a whole"),
            _ if !place.is_lvalue() || matches!(place.ty.kind, Kind::Function(_)) => {
                fail(place.span, "this is not a variable or an element, so it cannot be changed")
            }
            _ if place.ty.constant || constant => {
                fail(place.span, "this is `const`, so it cannot be changed")
            }
            _ => Ok(()),
        }
    }
}
