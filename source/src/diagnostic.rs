//! Messages about places.

use serde::{Deserialize, Serialize};

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    Error,
    /// It works here, but another tool would refuse it or warn of it.
    Warning,
    Note,
}

/// A message about a place in a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("line {}: {message}", span.line)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// What the user can do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into(), help: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    pub fn note(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(span, message) }
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// The message with the file's name, the line and an excerpt of `text`.
    pub fn render(&self, file: &str, text: &str) -> String {
        use codespan_reporting::{diagnostic as report, term};
        let excerpt = crate::excerpt::Excerpt::new(file, text, self.span);
        let mut shown = match self.severity {
            Severity::Error => report::Diagnostic::error(),
            Severity::Warning => report::Diagnostic::warning(),
            Severity::Note => report::Diagnostic::note(),
        }
        .with_message(&self.message)
        .with_notes_iter(self.help.clone());
        if self.span.line != 0 {
            shown = shown.with_label(report::Label::primary((), excerpt.marked.clone()));
        }

        term::emit_into_string(&term::Config::default(), &excerpt, &shown)
            .unwrap_or_else(|_| format!("{file}: {self}\n"))
    }
}
