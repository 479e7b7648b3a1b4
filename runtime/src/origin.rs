//! Which lines of the CUDA that a program was compiled from became what.

use std::collections::BTreeMap;

use ptxplay_ptx::{Module, SourceLine};
use ptxplay_source::{FileId, Sources, Span};

use crate::Message;

#[derive(Debug)]
pub(crate) struct Origin {
    /// The compiler's.
    pub notes: Vec<Message>,
    /// By the PTX line of an instruction, a marker or a function's head, the code on its source line.
    spans: BTreeMap<u32, Span>,
}

impl Origin {
    pub fn new(sources: &Sources, notes: Vec<Message>, modules: &[Module]) -> Self {
        let files = Vec::from_iter(sources.iter().map(|(id, file)| lines(id, &file.text)));
        // `.file` and `.loc` count from 1.
        let source = |source: Option<SourceLine>| {
            let source = source?;
            let lines = files.get(source.file.checked_sub(1)? as usize)?;
            lines.get(source.line.checked_sub(1)? as usize).copied()
        };
        let mut spans = BTreeMap::new();
        for function in modules.iter().flat_map(|module| &module.functions) {
            let Some(mut last) = function.body.iter().find_map(|it| source(it.source)) else {
                continue;
            };
            spans.insert(function.span.line, last);
            for instruction in &function.body {
                // Code inlined from the built-in library counts as the line that led there.
                last = source(instruction.source).unwrap_or(last);
                spans.insert(instruction.span.line, last);
            }
            let markers = function.markers.iter();
            spans.extend(markers.filter_map(|it| Some((it.span.line, source(it.source)?))));
        }
        Self { notes, spans }
    }

    /// The code that a span of the PTX came from.
    pub fn span(&self, ptx: Span) -> Option<Span> {
        // What is about all of the PTX is about all of the source.
        self.spans.get(&ptx.line).copied().or((ptx.line == 0).then(Span::default))
    }
}

/// The code on each line, without the spaces round it.
fn lines(file: FileId, text: &str) -> Vec<Span> {
    let mut offset = 0;
    Vec::from_iter(text.split_inclusive('\n').zip(1..).map(|(code, line)| {
        let start = offset + (code.len() - code.trim_start().len()) as u32;
        offset += code.len() as u32;
        Span { file, start, end: start + code.trim().len() as u32, line }
    }))
}
