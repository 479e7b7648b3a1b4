//! Working out a function template's arguments, and what `auto` stands for.

use super::Sema;
use crate::error::{Result, fail};
use crate::ir::FunctionId;
use crate::tree::{
    Argument, Basic, Callable, Expr, Kind, Length, Node, RecordId, Signature, TemplateId, Type,
    Unit,
};

struct Deduction<'a> {
    unit: &'a Unit,
    arguments: Vec<Option<Argument>>,
    /// How many were written out. Those are not deduced.
    given: usize,
    conflict: bool,
}

impl<'a> Deduction<'a> {
    fn new(unit: &'a Unit, template: TemplateId, given: &[Argument]) -> Self {
        let mut arguments: Vec<_> = given.iter().cloned().map(Some).collect();
        arguments.resize(given.len().max(unit.templates[template].parameters.len()), None);
        Self { unit, arguments, given: given.len(), conflict: false }
    }

    fn set(&mut self, index: usize, argument: Argument) -> bool {
        let Some(slot) = self.arguments.get_mut(index).filter(|_| index >= self.given) else {
            return true;
        };
        let same = match (&*slot.get_or_insert_with(|| argument.clone()), &argument) {
            (Argument::Value(_, known), Argument::Value(_, new)) => known == new,
            (known, new) => known == new,
        };
        self.conflict |= !same;
        same
    }

    /// Whether `actual` has the shape of `pattern`.
    fn unify(&mut self, pattern: &Type, actual: &Type) -> bool {
        match (&pattern.kind, &actual.kind) {
            (Kind::Dependent | Kind::Nested(..), _) => true,
            (Kind::Parameter(index), _) => {
                let own = actual.element();
                let rest = actual.with_qualifiers(
                    own.constant && !pattern.constant,
                    own.volatile && !pattern.volatile,
                );
                self.set(*index, Argument::Type(rest)) && actual.covers(pattern)
            }
            (Kind::Pointer(a), Kind::Pointer(b)) => self.unify(a, b),
            (Kind::Reference(a, x), Kind::Reference(b, y)) => x == y && self.unify(a, b),
            (Kind::Array(a, wanted), Kind::Array(b, length)) => {
                self.unify(a, b)
                    & match (*wanted, *length) {
                        (Length::Parameter(index), Length::Known(n)) => {
                            self.set(index, Argument::Value(Basic::ULong.into(), n.into()))
                        }
                        (Length::Parameter(index), Length::Parameter(n)) => {
                            self.set(index, Argument::Parameter(n))
                        }
                        _ => wanted == length,
                    }
            }
            (Kind::Function(a), Kind::Function(b)) => self.signature(a, b),
            (Kind::Instance(id, wanted), Kind::Instance(other, arguments)) => {
                id == other && self.lists(wanted, arguments)
            }
            (Kind::Instance(id, wanted), Kind::Record(record)) => {
                self.instance_or_base(*id, wanted, *record)
            }
            (a, b) => a == b,
        }
    }

    /// Matches a struct, or else its nearest base that fits, with an instance of `template`.
    fn instance_or_base(
        &mut self,
        template: TemplateId,
        wanted: &[Argument],
        id: RecordId,
    ) -> bool {
        let unit = self.unit;
        let arguments = |id: RecordId| {
            unit.records[id].instance.as_ref().filter(|of| of.0 == template).map(|of| &of.1)
        };
        let mut bases: Vec<_> = unit.records[id]
            .ancestors
            .iter()
            .filter(|base| arguments(base.record).is_some())
            .collect();
        bases.sort_by_key(|base| base.distance);
        if !bases.is_empty() {
            for actual in
                [id].into_iter().chain(bases.iter().map(|base| base.record)).filter_map(arguments)
            {
                // Here the arguments that were written out must agree too, as they choose the base.
                let mut trial = Deduction {
                    unit,
                    arguments: self.arguments.clone(),
                    given: 0,
                    conflict: false,
                };
                if trial.lists(wanted, actual) {
                    self.arguments = trial.arguments;
                    return true;
                }
            }
        }
        arguments(id).is_some_and(|actual| self.lists(wanted, actual))
    }

    fn signature(&mut self, pattern: &Signature, actual: &Signature) -> bool {
        let mut pairs = pattern.parameters.iter().zip(&actual.parameters);
        pattern.parameters.len() == actual.parameters.len()
            && pairs.all(|(a, b)| self.unify(a, b))
            && (pattern.result.has_auto() || self.unify(&pattern.result, &actual.result))
    }

    fn lists(&mut self, patterns: &[Argument], arguments: &[Argument]) -> bool {
        patterns.iter().zip(arguments).all(|pair| match pair {
            (Argument::Parameter(index), actual) => self.set(*index, actual.clone()),
            (Argument::Type(pattern), Argument::Type(actual)) => self.unify(pattern, actual),
            (Argument::Type(pattern), _) => pattern.kind == Kind::Dependent,
            (Argument::Value(_, a), Argument::Value(_, b)) => a == b,
            (a @ (Argument::Value(..) | Argument::Function(_)), b) => a == b,
        })
    }
}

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
                && best.is_none_or(|(other, _)| self.more_specialised(template, other))
            {
                best = Some((template, id));
            }
        }
        Ok(best.map(|(_, id)| id))
    }

    /// Whether `b` would take whatever `a` takes, but not the other way round.
    pub fn more_specialised(&self, a: TemplateId, b: TemplateId) -> bool {
        let takes = |general: TemplateId, special: TemplateId| {
            let (Some(wide), Some(narrow)) =
                (self.unit.pattern(general), self.unit.pattern(special))
            else {
                return false;
            };
            let mut deduction = Deduction::new(&self.unit, general, &[]);
            let plain = |ty: &Type| ty.referent().unwrap_or(ty).bare();
            let mut pairs = wide.signature.parameters.iter().zip(&narrow.signature.parameters);
            pairs.all(|(wide, narrow)| deduction.unify(&plain(wide), &plain(narrow)))
        };
        match (takes(b, a), takes(a, b)) {
            (true, true) => {
                self.has_narrower_references(a, b) && !self.has_narrower_references(b, a)
            }
            (wider, narrower) => wider && !narrower,
        }
    }

    /// `T&` is more specialised than `T&&`, and `const T&` than `T&`.
    fn has_narrower_references(&self, a: TemplateId, b: TemplateId) -> bool {
        let (Some(a), Some(b)) = (self.unit.pattern(a), self.unit.pattern(b)) else { return false };
        let narrowness =
            |ty: &Type| Some((!ty.is_rvalue_reference(), ty.referent()?.element().constant));
        let mut pairs = a.signature.parameters.iter().zip(&b.signature.parameters);
        pairs.any(|(a, b)| narrowness(a).zip(narrowness(b)).is_some_and(|(a, b)| a > b))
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
