//! Arrays made from other arrays.

use super::Array;
use crate::{Element, Number};

impl Array {
    /// The same values as `element`, to its precision.
    ///
    /// # Errors
    /// A clause on the first that is outside its range, or is not whole for an integer.
    pub fn converted(&self, element: Element) -> Result<Self, String> {
        let numbers = || (0..self.len()).map(|index| self.get(index));
        for (index, number) in numbers().enumerate() {
            element.check_holds(number).map_err(|why| format!("element {index}: {why}"))?;
        }
        Self::collect(element, numbers())?.reshaped(&self.shape)
    }

    /// Each element less that of `other`, as `f64` for floats and as `i64` for integers.
    ///
    /// # Errors
    /// If their lengths differ, or the result is too large.
    pub fn minus(&self, other: &Self) -> Result<Self, String> {
        if self.len() != other.len() {
            return Err(format!("{self:?} and {other:?} have different lengths"));
        }
        let differences = || (0..self.len()).map(|index| self.get(index).minus(other.get(index)));
        let is_whole = |number| {
            matches!(number, Number::Integer(_)) && Element::I64.check_holds(number).is_ok()
        };
        let element = if differences().all(is_whole) { Element::I64 } else { Element::F64 };
        Self::collect(element, differences())?.reshaped(&self.shape)
    }
}
