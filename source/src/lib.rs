//! Source files, places in them, and messages about those places. It knows no language.

mod diagnostic;
mod excerpt;
mod file;
mod span;
mod suggest;
pub mod wording;

pub use diagnostic::{Diagnostic, Severity};
pub use file::{SourceFile, Sources, decode};
pub use span::{FileId, Span};
pub use suggest::{closest, did_you_mean, suggest};
