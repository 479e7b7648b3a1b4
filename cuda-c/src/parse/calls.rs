//! Calls, and access to members.

use ptxplay_source::Span;

use super::Parser;
use super::host::host_function;
use super::names::Found;
use super::overloads::{First, Request};
use crate::error::{Result, advise, fail, refuse};
use crate::ir::Symbol;
use crate::tables::{Body, Callable, Entity, FunctionId, Side};
use crate::tree::{Expr, Init, Node, Overloads};
use crate::types::{Kind, Type};

impl Parser {
    pub(super) fn call(&mut self, callee: Expr) -> Result<Expr> {
        let mut operands = self.list("(", Self::assignment)?;
        let span = self.since(callee.span);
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
                format!("this is {}, not a function", self.tables.describe(&callee.ty)),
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
            None if self.suspects.contains(&overloads.name) => fail(span, ""),
            None => {
                // With one function, the argument at fault gives the better message.
                if let [Callable::Function(id)] = candidates[..]
                    && self.tables.functions[id].parameters.len()
                        + usize::from(first == First::Object)
                        == operands.len()
                {
                    self.arguments(id, &operands[usize::from(first == First::Object)..], span)?;
                }
                self.none_fits(&format!("`{}`", overloads.name), &request)
            }
        }
    }

    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        operands: &[Expr],
        first: First,
        span: Span,
    ) -> Result<Expr> {
        let function = &self.tables.functions[id];
        let (before, given) = operands.split_at(first.skipped(function));
        let member = function.object.is_some();
        if member && before.is_empty() {
            return fail(span, format!("`{}` needs an object to be called on", function.name));
        }
        let (callee, mut arguments) =
            (self.function_address(id, span)?, self.arguments(id, given, span)?);
        arguments
            .splice(..0, before.iter().filter(|_| member).map(|object| object.clone().address()));
        let result = self.tables.functions[id].signature.result.clone();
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
    pub(super) fn arguments(
        &mut self,
        id: FunctionId,
        given: &[Expr],
        span: Span,
    ) -> Result<Vec<Expr>> {
        let mut arguments = Vec::new();
        for (index, parameter) in self.tables.functions[id].parameters.clone().iter().enumerate() {
            let ty = parameter.ty.bare();
            arguments.push(match (given.get(index), parameter.default) {
                (Some(argument), _) => self.convert(argument.clone(), &ty)?,
                (None, Some((at, scope))) => {
                    // Defaults that call functions with defaults can double, and each is a tree.
                    self.spent.tokens += 64;
                    let value = self.read_at(at, scope, Self::assignment)?;
                    self.convert(Expr { span, ..value }, &ty)?
                }
                (None, None) => return fail(span, "an argument is missing"),
            });
        }
        Ok(arguments)
    }

    /// A pointer to a function, if device code may use it.
    pub(super) fn function_address(&mut self, id: FunctionId, span: Span) -> Result<Expr> {
        let function = &mut self.tables.functions[id];
        match (function.side, &function.body) {
            (_, Body::Deleted) => {
                let function = &self.tables.functions[id];
                return fail(
                    span,
                    format!("{} is deleted", self.tables.describe_function(function)),
                );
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
            (Side::Host, Body::Default) | (Side::Device, _) => {}
            (Side::Host, _) if function.constexpr => {}
            (Side::Host, _) => return Err(host_function(&function.name, span)),
        }
        if function.signature.result.has_auto() {
            function.first_use = function.first_use.or(Some(span).filter(|span| span.line != 0));
            self.read_function(id)?;
            match &self.tables.functions[id] {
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
        Ok(Expr::value(Node::Symbol(Symbol::Function(id)), self.function_type(id).pointer(), span))
    }

    /// Reads `.name` or `->name`.
    pub(super) fn access(&mut self, mut object: Expr) -> Result<Expr> {
        let (arrow, start) = (self.is("->"), object.span);
        let sign = self.bump();
        if arrow {
            if object.ty.record().is_some() {
                let Some(pointer) = self.overloaded("->", std::slice::from_ref(&object), sign)?
                else {
                    return advise(
                        sign,
                        format!("{} is not a pointer", self.tables.describe(&object.ty)),
                        "use `.`",
                    );
                };
                object = pointer;
            }
            object = self.dereference(object, start)?;
        }
        let Some(id) = object.ty.record() else {
            let message = format!("{} has no members", self.tables.describe(&object.ty));
            let pointer = object.ty.pointee().is_some_and(|to| to.record().is_some());
            return if pointer { advise(sign, message, "use `->`") } else { fail(sign, message) };
        };
        self.complete(&object.ty, start)?;
        self.eat("template");
        let (at, name, scope) = (self.span(), self.last_name()?, self.tables.records[id].scope);
        let span = self.since(start);
        match self.lookup_in(scope, &name) {
            Some(Entity::Field(_, ty, offset)) => Ok(special(&object, offset, span)
                .unwrap_or_else(|| object.part(&ty, offset, span).through_reference())),
            Some(Entity::Value(value)) if object.is_harmless() => Ok(Expr { span, ..value }),
            Some(Entity::Value(value)) => self.comma(object, Expr { span, ..value }),
            Some(Entity::Functions(found)) => {
                self.overloads(name, &found, Some(object), false, span)
            }
            entity => self.unknown(&Found { name, span: at, within: Some(scope), entity }),
        }
    }

    /// Functions as an expression, with any template arguments that follow.
    pub(super) fn overloads(
        &mut self,
        name: crate::lex::Name,
        found: &[(Callable, usize)],
        object: Option<Expr>,
        unqualified: bool,
        span: Span,
    ) -> Result<Expr> {
        let candidates: Vec<_> = found.iter().map(|(callable, _)| *callable).collect();
        let templated =
            self.is("<") && candidates.iter().any(|each| matches!(each, Callable::Template(_)));
        let arguments = if templated { Some(self.template_arguments()?) } else { None };
        if self.is("<<") && self.ahead(1).is("<") && self.frame.function.is_some() {
            return refuse(self.span(), "launching a kernel from a kernel");
        }
        let overloads = Overloads { name, candidates, arguments, object, unqualified };
        Ok(Expr::value(Node::Overloads(overloads), Type::VOID, span))
    }
}

/// `threadIdx.x` and its like, without the struct.
fn special(object: &Expr, offset: u64, span: Span) -> Option<Expr> {
    let Node::Temporary(Init::Parts(parts)) = &*object.node else { return None };
    match parts.iter().find(|(at, _)| *at == offset && object.is_index())? {
        (_, Init::Value(value)) => Some(Expr { span, ..value.clone() }),
        _ => None,
    }
}
