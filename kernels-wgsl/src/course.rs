//! The entries, in the order in which they are taught.

use crate::{Entry, OPENING};

pub(crate) static ENTRIES: &[Entry] = &[Entry {
    name: OPENING,
    title: "Mandelbrot set",
    group: "First kernels",
    notice: "Every pixel has a thread of its own, and all of them run the same few lines.",
    exercise: "Drag the zoom slider.",
    partner: None,
    finding: None,
}];
