//! Conversions in braces that can lose a value. nvcc allows them in device code, with a warning.

use super::Sema;
use crate::ir::fold;
use crate::tree::{Basic, Expr, Node, Type};

/// `bits` is the value, if it is a constant.
fn narrows(from: Basic, to: Basic, bits: Option<u64>) -> bool {
    let (own, wanted) = (from.ty(), to.ty());
    match (own.is_float(), wanted.is_float(), bits) {
        (true, false, _) => true,
        (true, true, _) => to < from && bits.is_none(),
        (false, true, None) => true,
        (false, true, Some(bits)) => {
            let converted = fold::convert(wanted, own, bits);
            converted.is_none_or(|real| fold::real(wanted, real) as i128 != own.value(bits))
        }
        (false, false, Some(bits)) => !to.holds(own.value(bits)),
        (false, false, None) => {
            let extremes = [u64::MAX, u64::MAX >> 1, 1 << (8 * own.size() - 1)];
            from != Basic::Bool
                && extremes.into_iter().any(|bits| !to.holds(own.value(own.wrap(bits))))
        }
    }
}

impl Sema {
    pub fn check_narrowing(&mut self, item: &Expr, to: &Type) {
        let Some((from, wanted)) = item.ty.arithmetic().zip(to.arithmetic()) else { return };
        let bits = if let Node::Known(_, bits) = *item.node { Some(bits) } else { item.bits() };
        if item.span.line != 0 && from != wanted && narrows(from, wanted, bits) {
            let [own, wanted] = [from, wanted].map(Basic::name);
            let message = format!("braces do not allow `{own}` to be narrowed to `{wanted}`");
            self.messages.warn(item.span, message, format!("write `({wanted})` before it"));
        }
    }
}
