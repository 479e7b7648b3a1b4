//! Partial specialisations of struct templates.

use ptxplay_source::Span;

use super::Sema;
use super::unify::Deduction;
use crate::error::{Result, fail};
use crate::tree::{
    Argument, Kind, PartialSpecialisation, RecordId, ScopeId, Template, TemplateId, Unit,
};

impl Sema {
    /// `own` has the parameters and the text of the specialisation of `primary` for `pattern`.
    pub fn declare_partial(&mut self, primary: TemplateId, own: Template, pattern: &[Argument]) {
        let template = self.unit.templates.push(own);
        let partial = PartialSpecialisation { template, pattern: pattern.into() };
        self.unit.templates[primary].partials.push(partial);
    }

    /// The most specialised one that fits the instance `id`, and a scope with its parameters.
    pub fn choose_partial(
        &mut self,
        id: RecordId,
        span: Span,
    ) -> Result<Option<(TemplateId, ScopeId)>> {
        let Some((primary, arguments)) = self.unit.records[id].instance.clone() else {
            return Ok(None);
        };
        let mut fitting = Vec::new();
        for partial in self.unit.templates[primary].partials.clone() {
            if let Some(scope) = self.fit_partial(&partial, id, &arguments)? {
                fitting.push((partial, scope));
            }
        }
        let is_best = |own: &PartialSpecialisation| {
            let mut rivals =
                fitting.iter().map(|(it, _)| it).filter(|it| it.template != own.template);
            rivals.all(|rival| covers(&self.unit, rival, own) && !covers(&self.unit, own, rival))
        };
        match fitting.iter().find(|(partial, _)| is_best(partial)) {
            None if !fitting.is_empty() => {
                let described = self.unit.describe(&Kind::Record(id).into());
                fail(span, format!("more than one partial specialisation fits {described}"))
            }
            best => Ok(best.map(|(partial, scope)| (partial.template, *scope))),
        }
    }

    /// It fits if its heading, read again with the deduced arguments, names the instance `id`.
    fn fit_partial(
        &mut self,
        partial: &PartialSpecialisation,
        id: RecordId,
        arguments: &[Argument],
    ) -> Result<Option<ScopeId>> {
        let mut deduction = Deduction::new(&self.unit, partial.template, &[]);
        if !deduction.lists(&partial.pattern, arguments) {
            return Ok(None);
        }
        let deduced = deduction.arguments;
        let Some((scope, _)) = self.bind(partial.template, &deduced)? else { return Ok(None) };
        let start = self.unit.templates[partial.template].start;
        match self.read_at(start, scope, |reader, this| reader.specialised_type(this)) {
            Ok(named) => Ok((named.record() == Some(id)).then_some(scope)),
            Err(error) if self.budget.exhausted => Err(error),
            Err(_) => Ok(None),
        }
    }
}

/// Whether `general` fits whatever `special` does.
fn covers(unit: &Unit, general: &PartialSpecialisation, special: &PartialSpecialisation) -> bool {
    Deduction::new(unit, general.template, &[]).lists(&general.pattern, &special.pattern)
}
