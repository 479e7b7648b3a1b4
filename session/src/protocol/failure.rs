//! Errors and notes, without the files that they point into.

use std::fmt;

use ptxplay_runtime::{self as runtime, ErrorKind, Place};
use ptxplay_source::{FileId, Severity};
use serde::{Deserialize, Serialize};

/// A [`runtime::Error`] as a client sees it. It displays with file, line and excerpt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: ErrorKind,
    pub messages: Vec<Message>,
    rendered: String,
}

/// One error or note. It displays with file, line and excerpt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
    /// What the user can do about it.
    pub help: Option<String>,
    pub place: Place,
    /// The name of the header that it is about, if any, and the line.
    pub header: Option<(String, u32)>,
    /// The file, the line and the first line of the text.
    pub summary: String,
    rendered: String,
}

impl Failure {
    /// The first message on one line.
    pub fn summary(&self) -> &str {
        self.messages.first().map_or("", |message| &message.summary)
    }
}

impl From<&runtime::Error> for Failure {
    fn from(error: &runtime::Error) -> Self {
        Self {
            kind: error.kind(),
            messages: error.messages().iter().map(Message::from).collect(),
            rendered: error.to_string(),
        }
    }
}

impl From<runtime::Error> for Failure {
    fn from(error: runtime::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&runtime::Message> for Message {
    fn from(message: &runtime::Message) -> Self {
        Self {
            severity: message.severity,
            text: message.text.clone(),
            help: message.help.clone(),
            place: message.place.clone(),
            header: (message.excerpt.as_ref())
                .filter(|(_, span)| span.file != FileId::MAIN)
                .map(|(file, span)| (file.name.clone(), span.line)),
            summary: message.summary(),
            rendered: message.to_string(),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl std::error::Error for Failure {}
