//! Working out a function template's arguments, and what `auto` stands for.

use super::Sema;
use super::unify::{Deduction, more_specialised};
use crate::error::{Result, fail};
use crate::ir::FunctionId;
use crate::tree::{Argument, Callable, Expr, Kind, Node, Signature, TemplateId, Type};

impl Sema {
    /// The instance that a call would use. Whether the arguments convert is left to the caller.
    pub fn deduce_call(
        &mut self,
        template: TemplateId,
        given: &[Argument],
        arguments: &[Expr],
    ) -> Result<Option<FunctionId>> {
        let Some(pattern) = self.unit.pattern(template) else { return Ok(None) };
        let mut types = Vec::new();
        for (parameter, argument) in pattern.signature.parameters.iter().zip(arguments) {
            let taken = parameter.referent().unwrap_or(parameter);
            let (wanted, actual) =
                taken.pointee().zip(argument.ty.pointee()).unwrap_or((taken, &argument.ty));
            if let (Kind::Instance(wanted, _), Some(id)) = (&wanted.kind, actual.record())
                && self.unit.records[id].instance.as_ref().is_some_and(|of| of.0 != *wanted)
            {
                // It may derive from an instance of the template.
                self.instantiate_record(id, argument.span)?;
            }
            types.push(match &*argument.node {
                Node::List(_) => None,
                Node::Overloads(overloads) => {
                    self.only_overload(overloads)?.map(|id| self.unit.function_type(id))
                }
                _ if argument.is_lvalue() && is_forwarding(parameter) => {
                    Some(argument.ty.clone().reference())
                }
                _ => Some(argument.ty.clone()),
            });
        }
        let mut deduction = Deduction::new(&self.unit, template, given);
        for (parameter, actual) in pattern.signature.parameters.iter().zip(types) {
            match (parameter.referent(), actual) {
                (Some(referent), Some(actual)) => deduction.unify(referent, &actual),
                (None, Some(actual)) => deduction.unify(parameter, &actual.decayed()),
                (_, None) => true,
            };
        }
        let Deduction { arguments, conflict, .. } = deduction;
        if conflict { Ok(None) } else { self.instantiate_function(template, &arguments) }
    }

    /// The instance of one of `candidates` that has this signature.
    pub fn instance_with(
        &mut self,
        candidates: &[Callable],
        given: &[Argument],
        signature: &Signature,
    ) -> Result<Option<FunctionId>> {
        let mut best: Option<(TemplateId, FunctionId)> = None;
        for &candidate in candidates {
            let Callable::Template(template) = candidate else { continue };
            let Some(pattern) = self.unit.pattern(template) else { continue };
            let mut deduction = Deduction::new(&self.unit, template, given);
            deduction.signature(&pattern.signature, signature);
            let arguments = deduction.arguments;
            if let Some(id) = self.instantiate_function(template, &arguments)?
                && self.unit.functions[id].signature.parameters == signature.parameters
                && best.is_none_or(|(other, _)| more_specialised(&self.unit, template, other))
            {
                best = Some((template, id));
            }
        }
        Ok(best.map(|(_, id)| id))
    }

    /// The type that `written`, which has `auto` in it, takes from `value`.
    pub fn deduce_auto(&mut self, written: &Type, value: &Expr) -> Result<Type> {
        fn fill(written: &Type, actual: &Type) -> Option<Type> {
            let filled = match &written.kind {
                Kind::Auto => actual.clone(),
                Kind::Pointer(to) => fill(to, actual.pointee()?)?.pointer(),
                Kind::Reference(to, kind) => fill(to, actual)?.reference_of(*kind),
                _ => return None,
            };
            Some(filled.qualified(written.constant, written.volatile))
        }
        let actual = match written.referent() {
            Some(_) if value.is_lvalue() && is_forwarding(written) => value.ty.clone().reference(),
            Some(_) if !value.ty.is_void() => value.ty.clone(),
            _ => self.value(value.clone())?.ty.bare(),
        };
        match fill(written, &actual) {
            Some(ty) => self.limit_type(&ty, value.span).map(|()| ty),
            None => {
                let [written, actual] = [written, &actual].map(|ty| self.unit.describe(ty));
                fail(value.span, format!("{written} cannot stand for {actual}"))
            }
        }
    }
}

/// Whether it is `T&&` or `auto&&`, which becomes an lvalue reference for an lvalue.
fn is_forwarding(ty: &Type) -> bool {
    let is_open = |to: &Type| {
        matches!(to.kind, Kind::Parameter(_) | Kind::Auto) && !to.constant && !to.volatile
    };
    ty.is_rvalue_reference() && ty.referent().is_some_and(is_open)
}
