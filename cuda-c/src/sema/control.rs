//! What `switch` and `for (x : array)` mean.

use ptxplay_source::Span;

use super::Sema;
use super::convert::retype;
use crate::error::{Result, fail, refuse};
use crate::ir::{Binary, Compare, Ty};
use crate::lex::Name;
use crate::tree::{Basic, Expr, Init, Kind, Length, Node, Operator, Stmt, Type};

/// `for (x : array)` as a counted loop.
pub struct RangeLoop {
    pub setup: Vec<Stmt>,
    pub test: Expr,
    pub element: Expr,
    pub step: Expr,
}

impl Sema {
    /// The value that the cases are compared with, and the type that they are compared in.
    pub fn switch_value(&mut self, value: Expr) -> Result<(Ty, Expr)> {
        let value = self.operand(value)?;
        match value.ty.whole().map(Basic::promoted) {
            Some(basic) => Ok((basic.ty(), retype(value, basic))),
            None => fail(
                value.span,
                format!("`switch` needs a whole number, not {}", self.unit.describe(&value.ty)),
            ),
        }
    }

    pub fn range_loop(&mut self, array: Expr, span: Span) -> Result<RangeLoop> {
        let Kind::Array(_, Length::Known(length)) = array.ty.kind else {
            return refuse(array.span, "`for (x : range)` over anything but an array");
        };
        // As a reference, it keeps a temporary array alive.
        let (reference, first) = (array.ty.clone().reference(), array.ty.decayed());
        let array = Expr { ty: reference, ..array.address() };
        let mut setup = Vec::new();
        let [array, index] = [array, Expr::constant(0, Basic::Int, span)].map(|value| {
            let id = self.new_local(None, &value.ty, span);
            setup.push(self.declaration_statement(id, Init::Value(value), span));
            self.local(id, span)
        });
        let length = Expr::constant(length, Basic::Int, span);
        let test = self.infix("<", Operator::Compare(Compare::Lt), index.clone(), length)?;
        let first = Expr::value(Node::Load(array), first, span);
        let address = self.infix("+", Operator::Binary(Binary::Add), first, index.clone())?;
        let (element, step) =
            (self.dereference(address, span)?, self.step("++", index, false, span)?);
        Ok(RangeLoop { setup, test, element, step })
    }

    /// Declares the `x` of the loop at `span`.
    pub fn range_variable(
        &mut self,
        name: &Name,
        ty: Type,
        element: Expr,
        name_span: Span,
        span: Span,
    ) -> Result<Stmt> {
        let ty = if ty.has_auto() { self.deduce_auto(&ty, &element)? } else { ty };
        let init = self.initialise(&ty, element)?;
        let id = self.declare_local(name, &ty, 0, name_span)?;
        Ok(self.declaration_statement(id, init, span))
    }
}
