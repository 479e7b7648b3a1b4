//! The numbers that a view draws: a buffer, or the difference of two.

use ptxplay_launch::{Array, Element, Number};

#[derive(Clone)]
pub struct Series {
    pub name: String,
    array: Array,
    /// Of the same length.
    subtrahend: Option<Array>,
}

/// An interval of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub low: f64,
    pub high: f64,
}

impl Span {
    /// The least span that holds the finite `values`, if there are any.
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        values.filter(|v| v.is_finite()).map(|v| Self { low: v, high: v }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// How far along `value` lies, from 0 to 1 if it is inside.
    pub fn share(self, value: f64) -> f64 {
        // Halved, so that the width of a span of any two doubles is finite.
        let width = self.high / 2.0 - self.low / 2.0;
        if width > 0.0 { (value / 2.0 - self.low / 2.0) / width } else { 0.0 }
    }
}

impl Series {
    pub fn new(name: &str, array: Array) -> Self {
        Self { name: name.to_owned(), array, subtrahend: None }
    }

    pub fn minus(self, other: Array) -> Self {
        Self { subtrahend: Some(other).filter(|other| other.len() == self.len()), ..self }
    }

    pub fn len(&self) -> usize {
        self.array.len()
    }

    pub fn shape(&self) -> Vec<usize> {
        self.array.shape().iter().map(|&size| size as usize).collect()
    }

    pub fn element(&self) -> Element {
        self.array.element()
    }

    pub fn is_difference(&self) -> bool {
        self.subtrahend.is_some()
    }

    pub fn value(&self, index: usize) -> f64 {
        self.number(index).to_f64()
    }

    fn number(&self, index: usize) -> Number {
        let number = self.array.get(index);
        self.subtrahend.as_ref().map_or(number, |other| number.minus(other.get(index)))
    }

    pub fn has_16_bit_samples(&self) -> bool {
        !self.is_difference() && self.array.has_16_bit_samples()
    }

    /// The numbers, to be saved.
    pub fn to_array(&self) -> Result<Array, String> {
        self.subtrahend.as_ref().map_or(Ok(self.array.clone()), |other| self.array.minus(other))
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|index| self.value(index))
    }

    pub fn span(&self) -> Option<Span> {
        Span::of(self.values())
    }

    /// An element with every digit that tells it from its neighbours.
    pub fn text(&self, index: usize) -> String {
        match self.number(index) {
            _ if !self.is_difference() => self.array.text(index),
            Number::Integer(whole) => whole.to_string(),
            Number::Float(value) => number(value, 8),
        }
    }

    /// As `[row][column]`.
    pub fn subscript(&self, mut index: usize) -> String {
        let mut text = String::new();
        for size in self.shape().into_iter().rev() {
            text = format!("[{}]{text}", index % size.max(1));
            index /= size.max(1);
        }
        text
    }
}

/// `value` to at most this many significant digits; short integers in full.
pub fn number(value: f64, digits: usize) -> String {
    if !value.is_finite() || (value.fract() == 0.0 && value.abs() < 1e7) {
        return format!("{}", value + 0.0);
    }
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if (1e-3..1e7).contains(&rounded.abs()) { format!("{rounded}") } else { format!("{rounded:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short() {
        let shown = [-0.0, 65536.0, 0.123_456, 1.5e-9, 3e12, f64::NAN].map(|v| number(v, 3));
        assert_eq!(shown, ["0", "65536", "0.123", "1.5e-9", "3e12", "NaN"]);
    }

    #[test]
    fn a_span_passes_over_what_is_not_finite() {
        let span = Span::of([f64::NAN, f64::MAX, f64::MIN, f64::INFINITY].into_iter());
        assert_eq!(span.map(|span| span.share(0.0)), Some(0.5));
    }
}
