//! Whether a result is the expected one.

use std::fmt;

use ptxplay_source::wording::count;
use serde::{Deserialize, Serialize};

use crate::{Array, Number};

/// One way in which a result is not the expected one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The buffer, unless this is about printed lines or a fault.
    pub buffer: Option<String>,
    /// The first element that differs, unless both sides were sorted.
    pub index: Option<usize>,
    pub text: String,
    /// How many elements differ.
    pub(crate) count: usize,
}

/// How two arrays are compared. By default, bits must be equal or both NaN.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rule {
    /// Absolute and relative.
    pub tolerance: Option<(f64, f64)>,
    pub sorted: bool,
}

impl Mismatch {
    pub(crate) fn new(text: String) -> Self {
        Self { buffer: None, index: None, text, count: 0 }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.buffer {
            Some(buffer) => write!(f, "buffer `{buffer}`: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

pub(crate) fn arrays(name: &str, got: &Array, want: &Array, rule: Rule) -> Option<Mismatch> {
    let mismatch =
        |index, text, count| Some(Mismatch { buffer: Some(name.to_owned()), index, text, count });
    if (got.element(), got.len()) != (want.element(), want.len()) {
        return mismatch(None, format!("got {got:?}, want {want:?}"), got.len());
    }
    if got.bytes() == want.bytes() {
        return None;
    }
    let orders = rule.sorted.then(|| (ascending(got), ascending(want)));
    let pairs = (0..got.len()).map(|i| match &orders {
        Some((got, want)) => (i, got[i] as usize, want[i] as usize),
        None => (i, i, i),
    });
    let mut wrong = pairs
        .filter(|&(_, g, w)| got.bits(g) != want.bits(w) && !rule.allows(got.get(g), want.get(w)));
    let (first, g, w) = wrong.next()?;
    let order = if rule.sorted { " once sorted" } else { "" };
    let (differ, all, got, want) = (1 + wrong.count(), got.len(), got.text(g), want.text(w));
    let text =
        format!("{differ} of {all} differ{order}, first at [{first}]: got {got}, want {want}");
    mismatch((!rule.sorted).then_some(first), text, differ)
}

impl Rule {
    fn allows(self, got: Number, want: Number) -> bool {
        let distance = match (got, want) {
            // An f64 would hide the low bits of 64-bit integers.
            (Number::Integer(got), Number::Integer(want)) => got.abs_diff(want) as f64,
            _ => (got.to_f64() - want.to_f64()).abs(),
        };
        let (got, want) = (got.to_f64(), want.to_f64());
        let near = |(atol, rtol): (f64, f64)| distance <= atol + rtol * want.abs();
        got.is_nan() && want.is_nan() || want.is_finite() && self.tolerance.is_some_and(near)
    }
}

/// The indices of the elements by value, with every NaN last.
fn ascending(array: &Array) -> Vec<u32> {
    let mut order: Vec<_> = (0..array.len() as u32).collect();
    order.sort_unstable_by(|&a, &b| match (array.get(a as usize), array.get(b as usize)) {
        (Number::Integer(a), Number::Integer(b)) => a.cmp(&b),
        (a, b) => {
            let (a, b) = (a.to_f64(), b.to_f64());
            a.is_nan().cmp(&b.is_nan()).then(a.total_cmp(&b))
        }
    });
    order
}

/// Compares lines in any order.
pub(crate) fn lines(got: &[String], want: &[String]) -> Option<Mismatch> {
    let mut surplus = std::collections::BTreeMap::<&str, i64>::new();
    got.iter().for_each(|line| *surplus.entry(line).or_default() += 1);
    want.iter().for_each(|line| *surplus.entry(line).or_default() -= 1);
    let first = |sign: i64, what: &str| {
        let line = surplus.iter().find(|(_, n)| n.signum() == sign)?.0;
        Some(format!("; {what} {line:?}"))
    };
    let details: String = first(-1, "missing").into_iter().chain(first(1, "unexpected")).collect();
    let (got, want) = (count(got.len(), "line"), want.len());
    (!details.is_empty()).then(|| Mismatch::new(format!("printed {got}, want {want}{details}")))
}
