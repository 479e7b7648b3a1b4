//! Choosing among functions of one name.

use std::cmp::Ordering;

use ptxplay_source::Span;

use super::Sema;
use super::cost::{Cost, Rank};
use crate::error::{Result, advise};
use crate::ir::FunctionId;
use crate::tree::{Argument, CONSTRUCTOR, Callable, Expr, Function, Kind, Overloads, Type};

/// What the first operand is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum First {
    Argument,
    /// The object before a `.`.
    Object,
    /// An operator's left side: the object of a member, and an argument of any other function.
    Operand,
}

pub struct Request<'a> {
    pub candidates: &'a [Callable],
    pub given: Option<&'a [Argument]>,
    pub operands: &'a [Expr],
    pub first: First,
    /// Whether this is an implicit conversion, which takes no `explicit` function and no second one.
    pub converting: bool,
    pub span: Span,
}

pub struct Viable {
    pub id: FunctionId,
    pub costs: Vec<Cost>,
}

impl First {
    /// How many operands are not arguments of `function`.
    pub fn skipped(self, function: &Function) -> usize {
        usize::from(self == Self::Object || self == Self::Operand && function.object.is_some())
    }
}

impl Sema {
    /// The function that a name means when there is no choice.
    pub fn only_overload(&mut self, overloads: &Overloads) -> Result<Option<FunctionId>> {
        match (&overloads.candidates[..], &overloads.arguments) {
            (&[Callable::Function(id)], None) => Ok(Some(id)),
            (&[Callable::Template(template)], Some(given)) => {
                self.deduce_call(template, given, &[])
            }
            _ => Ok(None),
        }
    }

    /// The function of this name that has the type `wanted`.
    pub fn overload_of_type(
        &mut self,
        overloads: &Overloads,
        wanted: &Type,
    ) -> Result<Option<FunctionId>> {
        let Kind::Function(signature) = &wanted.pointee().unwrap_or(wanted).kind else {
            return Ok(None);
        };
        let plain = overloads.candidates.iter().find_map(|candidate| match *candidate {
            Callable::Function(id) if self.unit.functions[id].signature == *signature => Some(id),
            _ => None,
        });
        let given = overloads.arguments.as_deref();
        let id = match plain.filter(|_| given.is_none()) {
            Some(id) => Some(id),
            None => {
                self.instance_with(&overloads.candidates, given.unwrap_or_default(), signature)?
            }
        };
        Ok(id.filter(|&id| self.unit.functions[id].signature == *signature))
    }

    /// The best function, if any fits.
    pub fn choose(&mut self, request: &Request) -> Result<Option<Viable>> {
        let mut viable: Vec<Viable> = Vec::new();
        for &candidate in request.candidates {
            let id = match candidate {
                Callable::Function(id) => Some(id).filter(|_| request.given.is_none()),
                Callable::Template(template) => {
                    let skipped = self
                        .unit
                        .pattern(template)
                        .map_or(0, |pattern| request.first.skipped(&pattern));
                    self.deduce_call(
                        template,
                        request.given.unwrap_or_default(),
                        &request.operands[skipped..],
                    )?
                }
            };
            if let Some(id) = id.filter(|&id| viable.iter().all(|known| known.id != id))
                && let Some(costs) = self.costs(id, request)?
            {
                viable.push(Viable { id, costs });
            }
        }
        // A name that the library only refuses is free for the user's own function.
        if viable.iter().any(|each| self.unit.functions[each.id].span.line != 0) {
            viable.retain(|each| !self.unit.functions[each.id].is_refusal);
        }
        let best = (0..viable.len()).reduce(|best, next| {
            if self.beats(&viable[next], &viable[best]) { next } else { best }
        });
        let Some(best) = best.map(|best| viable.swap_remove(best)) else { return Ok(None) };
        if let Some(rival) = viable.iter().find(|rival| !self.beats(&best, rival)) {
            let [a, b] =
                [best.id, rival.id].map(|id| self.unit.describe_function(&self.unit.functions[id]));
            let help = "cast the arguments to the types that you mean";
            return advise(request.span, format!("this could mean {a} or {b}"), help);
        }
        Ok(Some(best))
    }

    fn costs(&mut self, id: FunctionId, request: &Request) -> Result<Option<Vec<Cost>>> {
        let function = &self.unit.functions[id];
        let (before, arguments) = request.operands.split_at(request.first.skipped(function));
        let counted = function
            .parameters
            .get(arguments.len()..)
            .is_some_and(|rest| rest.iter().all(|each| each.default.is_some()));
        let copies = request.first != First::Object && self.is_trivial_copy(function);
        if !counted || copies || request.converting && function.explicit {
            return Ok(None);
        }
        let mut costs = Vec::new();
        if let [object] = before {
            let own = function.object.as_ref().filter(|_| &*function.name != CONSTRUCTOR);
            if own.is_some_and(|own| object.ty.constant && !own.constant) {
                return Ok(None);
            }
            costs.push(Cost {
                qualifiers: own.map(|own| own.constant.into()),
                ..Rank::Exact.into()
            });
        }
        for (argument, parameter) in arguments.iter().zip(&function.signature.clone().parameters) {
            let Some(cost) = self.cost(argument, parameter, !request.converting)? else {
                return Ok(None);
            };
            costs.push(cost);
        }
        Ok(Some(costs))
    }

    fn beats(&self, a: &Viable, b: &Viable) -> bool {
        let orders = || a.costs.iter().zip(&b.costs).map(|(a, b)| a.compare(*b));
        if orders().any(Ordering::is_ne) {
            return !orders().any(Ordering::is_gt);
        }
        let [a, b] = [a.id, b.id].map(|id| &self.unit.functions[id]);
        // A source may define what the library has, as old ones do for `atomicAdd` on doubles.
        let replaces = a.span.line != 0
            && b.span.line == 0
            && a.signature.parameters == b.signature.parameters;
        // A member hides the one of its base that a `using` brought in beside it.
        let owner = |function: &Function| {
            self.unit.record_of(function.home).map(|id| Type::from(Kind::Record(id)))
        };
        let hides = |a: &Function, b: &Function| {
            a.signature.parameters == b.signature.parameters
                && a.instance.is_some() == b.instance.is_some()
                && owner(a).zip(owner(b)).is_some_and(|(a, b)| self.unit.distance(&a, &b).is_some())
        };
        match (&a.instance, &b.instance) {
            _ if hides(a, b) || hides(b, a) => hides(a, b),
            (None, Some(_)) => true,
            (Some(_), None) => false,
            (Some((a, _)), Some((b, _))) => self.more_specialised(*a, *b),
            (None, None) => replaces,
        }
    }

    /// The error for a call that no function fits.
    pub fn none_fits<T>(&mut self, name: &str, request: &Request) -> Result<T> {
        let arguments = &request.operands[usize::from(request.first == First::Object)..];
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty.decayed()).collect();
        let mut known: Vec<_> = (request.candidates.iter())
            .filter_map(|candidate| match *candidate {
                Callable::Function(id) => {
                    Some(self.unit.describe_function(&self.unit.functions[id]))
                }
                Callable::Template(id) => {
                    self.unit.pattern(id).map(|pattern| self.unit.describe_function(&pattern))
                }
            })
            .take(7)
            .collect();
        if let Some(last) = known.get_mut(6) {
            "more".clone_into(last);
        }
        let message = format!("{name} cannot take the arguments `({})`", self.unit.list(&types, 0));
        let takes_pointer = |candidate: &Callable| match *candidate {
            Callable::Function(id) => self.unit.functions[id]
                .signature
                .parameters
                .first()
                .is_some_and(|ty| ty.pointee().is_some()),
            Callable::Template(_) => true,
        };
        let number = arguments
            .first()
            .is_some_and(|first| first.is_lvalue() && first.ty.arithmetic().is_some());
        if number && request.candidates.len() > 1 && request.candidates.iter().all(takes_pointer) {
            return advise(
                request.span,
                message,
                "the first argument is an address: put `&` before it",
            );
        }
        let constant = request.first == First::Object && request.operands[0].ty.constant;
        let help = format!(
            "there is {}{}",
            known.join(", "),
            if constant { "; and the object is `const`" } else { "" }
        );
        advise(request.span, message, help)
    }
}
