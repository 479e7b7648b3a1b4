//! The operands of inline PTX.
//!
//! Beside nvcc's constraints there are some for the library: `p` for a predicate, capitals for a
//! value that must be in a register, and `m` for a pointer, whose state space `%s` then prints.

use crate::error::{Result, advise, fail};
use crate::ir::{Constraint, Ty};
use crate::tree::{Expr, Unit};

pub fn asm_constraint(unit: &Unit, letter: &str, value: &Expr) -> Result<(Constraint, Ty)> {
    let own = value.ty.scalar();
    let ty = match letter.to_ascii_lowercase().as_str() {
        "n" | "i" if let Some(own) = own => return Ok((Constraint::Constant, own.passed())),
        "m" if value.ty.pointee().is_some() => return Ok((Constraint::Address, Ty::U64)),
        "p" => Ty::Pred,
        "h" => Ty::U16,
        "r" => Ty::U32,
        "l" => Ty::U64,
        "f" => Ty::F32,
        "d" => Ty::F64,
        _ => return fail(value.span, format!("`{letter}` is not a constraint for this value")),
    };
    let is_users = value.span.line != 0;
    if is_users && !matches!(letter, "h" | "r" | "l" | "f" | "d") {
        return fail(value.span, format!("`{letter}` is not a constraint that nvcc knows"));
    }
    if is_users && own.is_some_and(|own| own.is_float() != ty.is_float()) {
        let message = format!("the constraint `{letter}` is not for {}", unit.describe(&value.ty));
        return advise(
            value.span,
            message,
            "`f` and `d` are for floats; `h`, `r` and `l` for integers",
        );
    }
    let widens = |own: Ty| own.size() < ty.size() && ty.size() <= 4 && ty.is_integer() && !is_users;
    match own.filter(|&own| {
        own.size() == ty.size() && (own == Ty::Pred) == (ty == Ty::Pred) || widens(own)
    }) {
        Some(own) => {
            let constraint = if letter.starts_with(char::is_uppercase) {
                Constraint::Register
            } else {
                Constraint::Any
            };
            // A constant is printed with its own sign.
            Ok((constraint, if own.like(ty) { own } else { ty }))
        }
        None => {
            let ty = unit.describe(&value.ty);
            fail(
                value.span,
                format!("the constraint `{letter}` is for another size than that of {ty}"),
            )
        }
    }
}
