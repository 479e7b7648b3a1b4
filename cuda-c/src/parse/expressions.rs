//! The grammar of expressions, down to postfix operators.

use super::Parser;
use crate::error::{Result, fail, refuse, too_much};
use crate::limits;
use crate::tree::{Expr, Node, Operator};
use crate::types::{Basic, Type};

/// Operators in a row make a tall tree without any recursion of the parser.
fn bounded(expr: Expr) -> Result<Expr> {
    if expr.height > limits::CHAIN {
        return too_much(expr.span, "this expression has more steps in a row than", limits::CHAIN);
    }
    Ok(expr)
}

impl Parser {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let mut expr = self.assignment()?;
        while self.eat(",") {
            let next = self.assignment()?;
            expr = bounded(self.comma(expr, next)?)?;
        }
        Ok(expr)
    }

    /// An expression without commas, or a list in braces.
    pub(super) fn assignment(&mut self) -> Result<Expr> {
        self.nested(|this| {
            if this.is("{") {
                return this.braced_list();
            }
            let left = this.conditional()?;
            match this.text() {
                "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
                    this.assign_to(left)
                }
                _ => Ok(left),
            }
        })
    }

    fn assign_to(&mut self, place: Expr) -> Result<Expr> {
        let sign = self.token().text.clone();
        self.bump();
        let value = self.assignment()?;
        bounded(self.assign(&sign, place, value)?)
    }

    pub(super) fn braced_list(&mut self) -> Result<Expr> {
        let start = self.span();
        if self.ahead(1).is(".") {
            return refuse(start, "designated initialisers (`.name = value`)");
        }
        let items = self.list("{", Self::assignment)?;
        Ok(Expr::value(Node::List(items), Type::VOID, self.since(start)))
    }

    pub(super) fn conditional(&mut self) -> Result<Expr> {
        let test = self.binary(0)?;
        if self.eat("?") { self.arms(test) } else { Ok(test) }
    }

    fn arms(&mut self, test: Expr) -> Result<Expr> {
        let yes =
            self.with_mode(super::Mode { in_angles: false, ..self.mode }, Self::expression)?;
        self.expect(":")?;
        let no = self.assignment()?;
        bounded(self.choice(test, yes, no)?)
    }

    fn binary(&mut self, weakest: u8) -> Result<Expr> {
        let mut left = self.unary()?;
        loop {
            let sign = if self.token().glued { ">>" } else { self.text() };
            let found = Operator::of(sign).filter(|_| !(self.mode.in_angles && self.is(">")));
            let Some((operator, level)) = found.filter(|&(_, level)| level >= weakest) else {
                return Ok(left);
            };
            let sign = sign.to_owned();
            self.at += usize::from(self.token().glued) + 1;
            let right = self.nested(|this| this.binary(level + 1))?;
            left = bounded(self.infix(&sign, operator, left, right)?)?;
        }
    }

    fn unary(&mut self) -> Result<Expr> {
        let cast = self.at_bracketed_type();
        match self.text() {
            "+" | "-" | "!" | "~" | "*" | "&" | "++" | "--" => self.nested(Self::prefixed),
            "sizeof" | "alignof" | "__alignof__" => self.nested(Self::measure),
            _ if cast => self.nested(Self::c_cast),
            _ => self.primary().and_then(|operand| self.postfix(operand)),
        }
    }

    pub(super) fn at_bracketed_type(&mut self) -> bool {
        if !self.is("(") {
            return false;
        }
        self.at += 1;
        let found = self.at_type_id();
        self.at -= 1;
        found
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let (sign, start) = (self.token().text.clone(), self.bump());
        let operand = self.unary()?;
        self.prefix(&sign, operand, self.since(start))
    }

    fn c_cast(&mut self) -> Result<Expr> {
        let (start, ty) = (self.span(), self.bracketed("(", Self::type_id)?);
        if self.is("{") {
            return self.made_of(ty, start).and_then(|object| self.postfix(object));
        }
        let operand = self.unary()?;
        self.cast(operand, &ty, false, self.since(start))
    }

    fn measure(&mut self) -> Result<Expr> {
        let (size, start) = (self.is("sizeof"), self.bump());
        let ty = if self.at_bracketed_type() {
            self.bracketed("(", Self::type_id)?
        } else {
            self.unary()?.ty
        };
        let (ty, span) = (ty.referent().unwrap_or(&ty), self.since(start));
        self.complete(ty, span)?;
        Ok(Expr::constant(
            if size { self.tables.size(ty) } else { self.tables.align(ty) },
            Basic::ULong,
            span,
        ))
    }

    fn postfix(&mut self, mut operand: Expr) -> Result<Expr> {
        loop {
            operand = bounded(match self.text() {
                "(" => self.call(operand)?,
                "." | "->" => self.access(operand)?,
                "[" => {
                    let index = self.bracketed("[", Self::expression)?;
                    if matches!(*index.node, Node::Comma(..))
                        && self.tokens[self.at - 2].class != crate::lex::Class::Punctuator
                    {
                        let note = "a comma in `[ ]` throws away its left side; two dimensions are written `a[i][j]`";
                        self.notes.push(ptxplay_source::Diagnostic::note(index.span, note));
                    }
                    self.subscript(operand, index)?
                }
                "++" | "--" => {
                    let (sign, _) = (self.token().text.clone(), self.bump());
                    let span = self.since(operand.span);
                    self.step(&sign, operand, true, span)?
                }
                _ => return Ok(operand),
            })?;
        }
    }

    /// An expression whose value is not used.
    pub(super) fn discarded(&mut self, expr: Expr) -> Result<Expr> {
        match &*expr.node {
            Node::Overloads(overloads) => {
                let message = format!(
                    "`{0}` is a function, and is not called here: write `{0}()`",
                    overloads.name
                );
                fail(expr.span, message)
            }
            Node::List(_) => self.value(expr),
            _ => Ok(expr),
        }
    }
}
