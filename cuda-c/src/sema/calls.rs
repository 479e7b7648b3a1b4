//! Calls.

use ptxplay_source::Span;

use super::Sema;

use super::members::Found;
use super::ranking::{First, Request, none_fits};
use crate::error::{Result, advise, fail};
use crate::ir::{FunctionId, Symbol};
use crate::tree::{Body, Callable, Expr, Kind, Node, Overloads, Side, Type};

impl Sema {
    pub fn call(&mut self, callee: Expr, mut operands: Vec<Expr>, span: Span) -> Result<Expr> {
        if let Node::Overloads(overloads) = &*callee.node {
            return self.call_by_name(overloads, operands, callee.span, span);
        }
        if callee.ty.record().is_some() {
            operands.insert(0, callee);
            return self
                .overloaded("()", &operands, span)?
                .map_or_else(|| self.no_operator("()", &operands, span), Ok);
        }
        let callee = self.value(callee)?;
        let Some(Kind::Function(signature)) = callee.ty.pointee().map(|to| to.kind.clone()) else {
            return fail(
                callee.span,
                format!("this is {}, not a function", self.unit.describe(&callee.ty)),
            );
        };
        if operands.len() != signature.parameters.len() {
            return fail(
                span,
                format!(
                    "this function takes {} arguments, not {}",
                    signature.parameters.len(),
                    operands.len()
                ),
            );
        }
        let pairs = operands.into_iter().zip(&signature.parameters);
        let arguments =
            pairs.map(|(operand, ty)| self.convert(operand, ty)).collect::<Result<_>>()?;
        self.call_node(callee, arguments, &signature.result, span)
    }

    fn call_by_name(
        &mut self,
        overloads: &Overloads,
        mut operands: Vec<Expr>,
        at: Span,
        span: Span,
    ) -> Result<Expr> {
        let mut candidates = overloads.candidates.clone();
        if overloads.unqualified {
            self.add_neighbours(&mut candidates, &overloads.name, &operands);
        }
        if candidates.is_empty() {
            return self.unknown(&Found {
                name: overloads.name.clone(),
                span: at,
                within: None,
                entity: None,
            });
        }
        let first = if overloads.object.is_some() { First::Object } else { First::Argument };
        operands.splice(..0, overloads.object.clone());
        let given = overloads.arguments.as_deref();
        let request = Request {
            candidates: &candidates,
            given,
            operands: &operands,
            first,
            converting: false,
            span,
        };
        match self.choose(&request)? {
            Some(best) => self.call_function(best.id, &operands, first, span),
            None if self.messages.suspects.contains(&overloads.name) => fail(span, ""),
            None => {
                // With one function, the argument at fault gives the better message.
                if let [Callable::Function(id)] = candidates[..]
                    && self.unit.functions[id].parameters.len()
                        + usize::from(first == First::Object)
                        == operands.len()
                {
                    self.arguments(id, &operands[usize::from(first == First::Object)..], span)?;
                }
                none_fits(&self.unit, &format!("`{}`", overloads.name), &request)
            }
        }
    }

    pub fn call_function(
        &mut self,
        id: FunctionId,
        operands: &[Expr],
        first: First,
        span: Span,
    ) -> Result<Expr> {
        let function = &self.unit.functions[id];
        let (before, given) = operands.split_at(first.skipped(function));
        let (owner, member) = (function.object.clone(), function.object.is_some());
        if member && before.is_empty() {
            return fail(span, format!("`{}` needs an object to be called on", function.name));
        }
        self.check_function_access(id, before.first(), span)?;
        let (callee, mut arguments) =
            (self.function_address(id, span)?, self.arguments(id, given, span)?);
        if let ([object], Some(owner)) = (before, &owner) {
            arguments.insert(0, self.object_as(object.clone(), owner)?.address());
        }
        let result = self.unit.functions[id].signature.result.clone();
        let call = self.call_node(callee, arguments, &result, span)?;
        match before {
            [object] if !member => self.comma(object.clone(), call),
            _ => Ok(call),
        }
    }

    fn call_node(
        &mut self,
        callee: Expr,
        arguments: Vec<Expr>,
        result: &Type,
        span: Span,
    ) -> Result<Expr> {
        if !result.is_void() {
            self.complete(result, span)?;
        }
        Ok(Expr::value(Node::Call(callee, arguments), result.clone(), span).through_reference())
    }

    /// The arguments as a function takes them, with its defaults.
    pub fn arguments(&mut self, id: FunctionId, given: &[Expr], span: Span) -> Result<Vec<Expr>> {
        let mut arguments = Vec::new();
        for (index, parameter) in self.unit.functions[id].parameters.clone().iter().enumerate() {
            let ty = parameter.ty.bare();
            arguments.push(match (given.get(index), parameter.default) {
                (Some(argument), _) => self.convert(argument.clone(), &ty)?,
                (None, Some((at, scope))) => {
                    // Defaults that call functions with defaults can double, and each is a tree.
                    self.budget.tokens += 64;
                    let value =
                        self.read_at(at, scope, |reader, this| reader.default_argument(this))?;
                    self.convert(Expr { span, ..value }, &ty)?
                }
                (None, None) => return fail(span, "an argument is missing"),
            });
        }
        Ok(arguments)
    }

    /// A pointer to a function, if device code may use it.
    pub fn function_address(&mut self, id: FunctionId, span: Span) -> Result<Expr> {
        let function = &self.unit.functions[id];
        match (function.side, &function.body) {
            (_, Body::Deleted) => {
                return fail(span, format!("{} is deleted", self.unit.describe_function(function)));
            }
            (Side::Kernel, _) => {
                let message =
                    format!("`{}` is a kernel, which only the host can launch", function.name);
                return advise(
                    span,
                    message,
                    "put the work in a `__device__` function, and call that",
                );
            }
            (Side::Device, _) => {}
            (Side::Host, _) => self.check_host_function(id, span)?,
        }
        let function = &mut self.unit.functions[id];
        if function.signature.result.has_auto() {
            function.first_use = function.first_use.or(Some(span).filter(|span| span.line != 0));
            self.read_function(id)?;
            match &self.unit.functions[id] {
                function if let Body::Failed(errors) = &function.body => {
                    return Err(Box::new(errors[0].clone()));
                }
                function if function.signature.result.has_auto() => {
                    return fail(
                        span,
                        format!("the result type of `{}` is not known yet", function.name),
                    );
                }
                _ => {}
            }
        }
        Ok(Expr::value(
            Node::Symbol(Symbol::Function(id)),
            self.unit.function_type(id).pointer(),
            span,
        ))
    }
}
