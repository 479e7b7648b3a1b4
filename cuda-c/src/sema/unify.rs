//! Matching types with a template's signature, to find its arguments.

use crate::tree::{Argument, Basic, Kind, Length, RecordId, Signature, TemplateId, Type, Unit};

pub struct Deduction<'a> {
    unit: &'a Unit,
    pub arguments: Vec<Option<Argument>>,
    /// How many were written out. Those are not deduced.
    given: usize,
    pub conflict: bool,
}

impl<'a> Deduction<'a> {
    pub fn new(unit: &'a Unit, template: TemplateId, given: &[Argument]) -> Self {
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
    pub fn unify(&mut self, pattern: &Type, actual: &Type) -> bool {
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

    pub fn signature(&mut self, pattern: &Signature, actual: &Signature) -> bool {
        let mut pairs = pattern.parameters.iter().zip(&actual.parameters);
        pattern.parameters.len() == actual.parameters.len()
            && pairs.all(|(a, b)| self.unify(a, b))
            && (pattern.result.has_auto() || self.unify(&pattern.result, &actual.result))
    }

    pub fn lists(&mut self, patterns: &[Argument], arguments: &[Argument]) -> bool {
        patterns.iter().zip(arguments).all(|pair| match pair {
            (Argument::Parameter(index), actual) => self.set(*index, actual.clone()),
            (Argument::Type(pattern), Argument::Type(actual)) => self.unify(pattern, actual),
            (Argument::Type(pattern), _) => pattern.kind == Kind::Dependent,
            (Argument::Value(_, a), Argument::Value(_, b)) => a == b,
            (a @ (Argument::Value(..) | Argument::Function(_)), b) => a == b,
        })
    }
}

/// Whether `b` would take whatever `a` takes, but not the other way round.
pub fn more_specialised(unit: &Unit, a: TemplateId, b: TemplateId) -> bool {
    let takes = |general: TemplateId, special: TemplateId| {
        let (Some(wide), Some(narrow)) = (unit.pattern(general), unit.pattern(special)) else {
            return false;
        };
        let mut deduction = Deduction::new(unit, general, &[]);
        let plain = |ty: &Type| ty.referent().unwrap_or(ty).bare();
        let mut pairs = wide.signature.parameters.iter().zip(&narrow.signature.parameters);
        pairs.all(|(wide, narrow)| deduction.unify(&plain(wide), &plain(narrow)))
    };
    match (takes(b, a), takes(a, b)) {
        (true, true) => has_narrower_references(unit, a, b) && !has_narrower_references(unit, b, a),
        (wider, narrower) => wider && !narrower,
    }
}

/// `T&` is more specialised than `T&&`, and `const T&` than `T&`.
fn has_narrower_references(unit: &Unit, a: TemplateId, b: TemplateId) -> bool {
    let (Some(a), Some(b)) = (unit.pattern(a), unit.pattern(b)) else { return false };
    let narrowness =
        |ty: &Type| Some((!ty.is_rvalue_reference(), ty.referent()?.element().constant));
    let mut pairs = a.signature.parameters.iter().zip(&b.signature.parameters);
    pairs.any(|(a, b)| narrowness(a).zip(narrowness(b)).is_some_and(|(a, b)| a > b))
}
