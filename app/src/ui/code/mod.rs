//! A code editor that lays out only the lines in view, which `egui::TextEdit` cannot.

mod editor;
mod highlight;
mod keys;
mod links;
mod text;
mod typing;
mod view;

pub use editor::Editor;
pub use highlight::Language;
pub use links::{Links, Place};
pub use view::{CodeView, Mark, Reveal, Strip, Tie};
