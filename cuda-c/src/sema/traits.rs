//! The questions about types that `<type_traits>` cannot answer with templates alone.

use ptxplay_source::Span;

use super::Sema;
use crate::error::{Result, fail};
use crate::tree::{Basic, Category, Expr, Kind, Node, Type};

pub fn is_trait(name: &str) -> bool {
    const TRAITS: &str = "__is_integral __is_floating_point __is_signed __is_enum __is_class __is_union __is_function __is_empty __is_base_of \
        __is_convertible __is_trivially_copyable __is_trivial __is_trivially_destructible __underlying_value";
    name.starts_with("__") && TRAITS.split(' ').any(|known| known == name)
}

impl Sema {
    /// A `bool`, but for `__underlying_value`, which is a zero of an enum's underlying type.
    pub fn type_trait(&mut self, name: &str, types: &[Type], span: Span) -> Result<Expr> {
        if !matches!(name, "__is_integral" | "__is_floating_point" | "__is_signed" | "__is_enum") {
            for id in types.iter().filter_map(|ty| ty.element().record()) {
                self.instantiate_record(id, span)?;
            }
        }
        let basic = |ty: &Type| if let Kind::Basic(basic) = ty.kind { Some(basic) } else { None };
        let record = |ty: &Type| ty.record().map(|id| &self.unit.records[id]);
        let is_copied_as_bytes = |ty: &Type| {
            let special = self.unit.special_members(ty);
            let is_object = ty.element().record().is_some() || ty.element().scalar().is_some();
            is_object
                && ty.referent().is_none()
                && !special.constructs_copies
                && !special.assigns_copies
                && !special.provides_destructor
        };
        let holds = match (name, types) {
            ("__is_integral", [ty]) => basic(ty).is_some_and(|basic| basic < Basic::Float),
            ("__is_floating_point", [ty]) => basic(ty) >= Some(Basic::Float),
            ("__is_signed", [ty]) => {
                basic(ty).map(Basic::ty).is_some_and(|ty| ty.is_signed() || ty.is_float())
            }
            ("__is_enum", [ty]) => matches!(ty.kind, Kind::Enum { .. }),
            ("__is_class", [ty]) => record(ty).is_some_and(|record| !record.union),
            ("__is_union", [ty]) => record(ty).is_some_and(|record| record.union),
            ("__is_function", [ty]) => matches!(ty.kind, Kind::Function(_)),
            ("__is_empty", [ty]) => {
                ty.record().is_some_and(|id| self.unit.is_empty(id) && !self.unit.records[id].union)
            }
            ("__is_trivially_copyable", [ty]) => is_copied_as_bytes(ty),
            ("__is_trivially_destructible", [ty]) => {
                !ty.is_void() && !self.unit.special_members(ty).provides_destructor
            }
            ("__is_trivial", [ty]) => {
                let special = self.unit.special_members(ty);
                is_copied_as_bytes(ty) && !special.needs_construction && !special.provides_default
            }
            ("__is_base_of", [base, derived]) => {
                record(base).is_some_and(|record| !record.union) && base.kind == derived.kind
                    || self.unit.distance(derived, base).is_some()
            }
            ("__is_convertible", [from, to]) => self.is_convertible(from, to, span)?,
            ("__underlying_value", [Type { kind: Kind::Enum { id, basic, .. }, .. }]) => {
                return Ok(Expr::constant(
                    0,
                    self.unit.records[*id].underlying.unwrap_or(*basic),
                    span,
                ));
            }
            _ => return fail(span, format!("`{name}` cannot take these types")),
        };
        Ok(Expr::constant(holds.into(), Basic::Bool, span))
    }

    fn is_convertible(&mut self, from: &Type, to: &Type, span: Span) -> Result<bool> {
        if from.is_void() || to.is_void() {
            return Ok(from.is_void() && to.is_void());
        }
        let moves = from.referent().is_none() || from.is_rvalue_reference();
        let object = Expr::place(Node::Unevaluated, from.referent().unwrap_or(from).clone(), span);
        let value = if moves { object.with_category(Category::Xvalue) } else { object };
        match self.on_trial(|this| this.convert(value, to)) {
            Err(error) if self.budget.exhausted => Err(error),
            converted => Ok(converted.is_ok()),
        }
    }
}
