//! Source files, places in them, and messages about those places. It knows no language.

mod diagnostic;
mod encoding;
mod excerpt;
mod file;
mod span;
mod suggest;
pub mod wording;
mod wrapping;

pub use diagnostic::{Diagnostic, Severity};
pub use encoding::decode;
pub use file::{SourceFile, Sources};
pub use span::{FileId, Span};
pub use suggest::{closest, did_you_mean, suggest};
pub use wrapping::blank_wrapping;
