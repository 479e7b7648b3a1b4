//! What each of the named casts may do.

use ptxplay_source::Span;

use super::Sema;
use super::cost::{standard, takes_temporary};
use crate::error::{Result, advise};
use crate::tree::{Expr, Kind, Node, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CastKind {
    /// `(T)x` or `T(x)`, which may do what any of the others may.
    C,
    Static,
    Reinterpret,
    Const,
}

impl CastKind {
    /// Whether it keeps the bits, and never calls a function.
    pub fn reinterprets(self) -> bool {
        matches!(self, Self::Reinterpret | Self::Const)
    }
}

/// Whether going from what one pointer points to, to what another does, loses a qualifier.
fn drops_qualifiers(from: &Type, to: &Type) -> bool {
    !to.covers(from)
        || from.pointee().zip(to.pointee()).is_some_and(|(a, b)| drops_qualifiers(a, b))
}

fn differs_only_in_qualifiers(from: &Type, to: &Type) -> bool {
    match from.pointee().zip(to.pointee()) {
        Some((a, b)) => differs_only_in_qualifiers(a, b),
        None => from.bare() == to.bare(),
    }
}

impl Sema {
    pub fn check_cast(&mut self, expr: &Expr, to: &Type, kind: CastKind, span: Span) -> Result<()> {
        let from = match (&*expr.node, to.referent()) {
            _ if kind == CastKind::C || to.is_void() => return Ok(()),
            (Node::Overloads(overloads), _) => match self.only_overload(overloads)? {
                Some(id) if to.referent().is_none() => self.unit.function_type(id).pointer(),
                _ => return Ok(()),
            },
            (_, Some(_)) => expr.ty.clone(),
            (_, None) => expr.ty.decayed(),
        };
        let viewed = match to.referent() {
            Some(target) => Some((&from, target)),
            None => from.pointee().zip(to.pointee()),
        };
        let is_possible = match (kind, viewed) {
            (CastKind::C, _) => true,
            (CastKind::Static, _) => self.is_static_cast(expr, &from, to, viewed)?,
            (CastKind::Const, _) => viewed.is_some_and(|(a, b)| differs_only_in_qualifiers(a, b)),
            (CastKind::Reinterpret, Some(_)) => to.referent().is_none() || !expr.is_prvalue(),
            (CastKind::Reinterpret, None) => from.kind != Kind::Null || to.pointee().is_none(),
        };
        let copies = kind == CastKind::Static && to.referent().is_some() && takes_temporary(to);
        let drops = viewed
            .is_some_and(|(a, b)| drops_qualifiers(a, b) && (!copies || a.bare() == b.bare()));
        let [own, wanted] = [&from, to].map(|ty| self.unit.describe(ty));
        let word = match kind {
            CastKind::C | CastKind::Static => "static_cast",
            CastKind::Reinterpret => "reinterpret_cast",
            CastKind::Const => "const_cast",
        };
        let message = format!("`{word}` cannot turn {own} into {wanted}");
        match kind {
            CastKind::Const if !is_possible => advise(
                span,
                message,
                "it changes only the qualifiers of what is pointed or referred to",
            ),
            CastKind::Static | CastKind::Reinterpret if drops => advise(
                span,
                message,
                "it cannot drop `const` or `volatile`: keep them in the new type",
            ),
            CastKind::Static if !is_possible => advise(
                span,
                message,
                "use `reinterpret_cast` to read the same bytes as another type",
            ),
            _ if !is_possible => advise(span, message, "use `static_cast`"),
            _ => Ok(()),
        }
    }

    /// `viewed` is what the two types point or refer to. Qualifiers are left to the caller.
    fn is_static_cast(
        &mut self,
        expr: &Expr,
        from: &Type,
        to: &Type,
        viewed: Option<(&Type, &Type)>,
    ) -> Result<bool> {
        let span = expr.span;
        if let Some((a, b)) = viewed {
            for (derived, base) in [(a, b), (b, a)] {
                if self.base_offset(derived, base, span)?.is_some() {
                    return self.check_base_access(derived, base, span).map(|()| true);
                }
            }
            let through_void = to.pointee().is_some() && (a.is_void() || b.is_void());
            if through_void || differs_only_in_qualifiers(a, b) {
                return Ok(true);
            }
        }
        let is_number = |ty: &Type| matches!(ty.kind, Kind::Basic(_) | Kind::Enum { .. });
        Ok(match to.referent() {
            _ if from.record().is_some() && to.referent().is_none() || to.record().is_some() => {
                true
            }
            Some(target) => {
                self.cost(expr, to, true)?.is_some()
                    || self.conversion(from, &target.bare(), true, span)?.is_some()
            }
            None => {
                is_number(from) && is_number(to)
                    || standard(&self.unit, from, expr.is_null(), to).is_some()
            }
        })
    }
}
