//! The few lines of a text that a message shows.

use std::ops::Range;

use codespan_reporting::files::{Error, Files, SimpleFile};

use crate::Span;

/// How many bytes are shown on either side of a span, and of the span itself.
const CONTEXT: usize = 100;
const MARKED: usize = 300;

/// A cut from a text that keeps the text's line and column numbers. Only this much is indexed
/// and printed, however long the text or its lines are.
pub(crate) struct Excerpt<'a> {
    file: SimpleFile<&'a str, String>,
    line: usize,
    column: usize,
    /// The span, within the excerpt.
    pub marked: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn new(name: &'a str, text: &str, span: Span) -> Self {
        let floor = |at: usize| text.floor_char_boundary(at);
        let start = floor(span.start as usize);
        let end = floor((span.end as usize).clamp(start, start + MARKED));
        let line_start = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let from = line_start.max(floor(start.saturating_sub(CONTEXT)));
        let after = &text[end..floor(end + CONTEXT)];
        let to = end + after.find(['\n', '\r']).unwrap_or(after.len());
        // Control characters would be obeyed by a terminal. Blanks keep the offsets.
        let shown = text[from..to].chars().map(|c| match c {
            '\n' | '\t' => c.to_string(),
            _ if c.is_control() => " ".repeat(c.len_utf8()),
            _ => c.to_string(),
        });
        Self {
            file: SimpleFile::new(name, shown.collect()),
            line: span.line as usize,
            column: 1 + text[line_start..start].chars().count(),
            marked: start - from..end - from,
        }
    }
}

impl<'a> Files<'a> for Excerpt<'a> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(self.file.name())
    }

    fn source(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(self.file.source())
    }

    fn line_index(&'a self, (): (), byte: usize) -> Result<usize, Error> {
        self.file.line_index((), byte)
    }

    fn line_range(&'a self, (): (), line: usize) -> Result<Range<usize>, Error> {
        self.file.line_range((), line)
    }

    fn line_number(&'a self, (): (), line: usize) -> Result<usize, Error> {
        Ok(self.line + line)
    }

    fn column_number(&'a self, (): (), _: usize, _: usize) -> Result<usize, Error> {
        Ok(self.column)
    }
}
