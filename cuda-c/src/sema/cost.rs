//! How well a value fits a type, by which overloads are ranked.

use std::cmp::Ordering;

use super::Sema;
use crate::error::Result;
use crate::limits;
use crate::tree::{Basic, Expr, Kind, Node, ReferenceKind, Type, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    AddsConst,
    Promotion,
    Conversion,
    PointerToBool,
    User,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub rank: Rank,
    /// Among conversions to a base or to `void*`, a nearer one has less.
    pub distance: u32,
    /// For a reference, its kind and how many qualifiers it has. Only two references are told apart
    /// by these.
    pub reference: Option<ReferenceKind>,
    pub qualifiers: Option<u8>,
}

impl From<Rank> for Cost {
    fn from(rank: Rank) -> Self {
        Self { rank, distance: 0, reference: None, qualifiers: None }
    }
}

impl Cost {
    /// The better is the less.
    pub fn compare(self, other: Self) -> Ordering {
        let copies = |cost: Self| cost.reference.map(|kind| kind == ReferenceKind::Lvalue);
        let references = copies(self).zip(copies(other)).map(|(a, b)| a.cmp(&b));
        let qualifiers = self.qualifiers.zip(other.qualifiers).map(|(a, b)| a.cmp(&b));
        ((self.rank, self.distance).cmp(&(other.rank, other.distance)))
            .then(references.unwrap_or(Ordering::Equal))
            .then(qualifiers.unwrap_or(Ordering::Equal))
    }
}

/// The conversion between two types that needs no function. `null` is whether the value is `0`.
pub fn standard(unit: &Unit, from: &Type, null: bool, to: &Type) -> Option<Cost> {
    let converted = |distance| Cost { distance, ..Rank::Conversion.into() };
    let rank = match (&from.kind, &to.kind) {
        (a, b) if a == b => Rank::Exact,
        (_, Kind::Basic(to)) if let Some(own) = from.arithmetic() => {
            let fixed = matches!(from.kind, Kind::Enum { .. }) && own == *to;
            let promotes =
                fixed || own.promoted() == *to || (own, *to) == (Basic::Float, Basic::Double);
            if promotes { Rank::Promotion } else { Rank::Conversion }
        }
        (Kind::Pointer(_) | Kind::Null, Kind::Basic(Basic::Bool)) => Rank::PointerToBool,
        (_, Kind::Pointer(_) | Kind::Null) if null => Rank::Conversion,
        (Kind::Pointer(a), Kind::Pointer(b)) if adds_qualifiers(a, b) => Rank::AddsConst,
        (Kind::Pointer(a), Kind::Pointer(b)) if b.covers(a) => {
            let steps = if b.is_void() { limits::BASES as u32 + 1 } else { unit.distance(a, b)? };
            return Some(converted(2 * steps + u32::from(!a.covers(b))));
        }
        _ => return unit.distance(from, to).map(converted),
    };
    Some(rank.into())
}

fn adds_qualifiers(from: &Type, to: &Type) -> bool {
    to.covers(from)
        && match (from.pointee(), to.pointee()) {
            (Some(a), Some(b)) => a == b || to.constant && adds_qualifiers(a, b),
            _ => from.bare() == to.bare(),
        }
}

/// Whether the reference `to` may be bound to a temporary.
pub fn takes_temporary(to: &Type) -> bool {
    let target = to.referent().unwrap_or(to).element();
    to.is_rvalue_reference() || target.constant && !target.volatile
}

/// Whether the reference `to` may be bound to `object`, which is of its type or derives from that.
pub fn binds_directly(object: &Expr, to: &Type) -> bool {
    let target = to.referent().unwrap_or(to);
    let is_function = matches!(target.kind, Kind::Function(_));
    target.covers(&object.ty)
        && if object.is_lvalue() {
            !to.is_rvalue_reference() || is_function
        } else {
            takes_temporary(to)
        }
}

impl Sema {
    /// How well `expr` fits `to`, if it does. `user` is whether a function may convert it.
    pub fn cost(&mut self, expr: &Expr, to: &Type, user: bool) -> Result<Option<Cost>> {
        let target = to.referent().unwrap_or(to);
        let reference = if let Kind::Reference(_, kind) = to.kind { Some(kind) } else { None };
        let own = target.element();
        let qualifiers = reference.map(|_| u8::from(own.constant) + u8::from(own.volatile));
        let from = expr.ty.decayed();
        self.find_bases(&from, target, expr.span)?;
        let same = expr.ty.bare() == target.bare() && !expr.ty.is_void();
        let cost = match &*expr.node {
            _ if same && reference.is_some() => {
                binds_directly(expr, to).then(|| Rank::Exact.into())
            }
            _ if reference.is_some() && self.unit.distance(&from, target).is_some() => {
                standard(&self.unit, &from, false, target).filter(|_| binds_directly(expr, to))
            }
            Node::Overloads(overloads) => {
                self.overload_of_type(overloads, target)?.map(|_| Rank::Exact.into())
            }
            _ if reference.is_some() && !takes_temporary(to) => None,
            Node::List(items) => match &items[..] {
                [item] if target.scalar().is_some() => {
                    return self.nested(|this| this.cost(item, to, user));
                }
                _ => match self.initialise(target, expr.clone()) {
                    Err(error) if self.budget.exhausted => return Err(error),
                    Err(_) => None,
                    Ok(_) if target.record().is_some() => Some(Rank::User.into()),
                    Ok(_) => Some(Rank::Exact.into()),
                },
            },
            _ => match standard(&self.unit, &from, expr.is_null(), target) {
                None if user => {
                    let found = self.converting_constructor(expr, target)?.is_some()
                        || self.conversion(&expr.ty, target, false, expr.span)?.is_some();
                    found.then(|| Rank::User.into())
                }
                cost => cost,
            },
        };
        Ok(cost.map(|cost| Cost { reference, qualifiers, ..cost }))
    }
}
