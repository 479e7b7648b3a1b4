//! The CUDA source that a program was compiled from, and which of its lines became what.

use std::collections::BTreeMap;
use std::sync::Arc;

use ptxplay_ptx::{Instruction, Module};
use ptxplay_source::{SourceFile, Span};

use crate::Message;

/// The number that the compiler's `.file` gives the source.
const SOURCE_FILE: u32 = 1;

#[derive(Debug)]
pub(crate) struct Origin {
    pub text: Arc<SourceFile>,
    /// The compiler's.
    pub notes: Vec<Message>,
    /// By the PTX line of an instruction or of a function's head, the code on its source line.
    spans: BTreeMap<u32, Span>,
}

impl Origin {
    pub fn new(text: Arc<SourceFile>, notes: Vec<Message>, modules: &[Module]) -> Self {
        let mut offset = 0;
        let lines = Vec::from_iter(text.text.split_inclusive('\n').zip(1..).map(|(code, line)| {
            let start = offset + (code.len() - code.trim_start().len()) as u32;
            offset += code.len() as u32;
            Span::new(start, start + code.trim().len() as u32, line)
        }));
        let source = |instruction: &Instruction| {
            let source = instruction.source.filter(|source| source.file == SOURCE_FILE)?;
            lines.get(source.line.checked_sub(1)? as usize).copied()
        };
        let mut spans = BTreeMap::new();
        for function in modules.iter().flat_map(|module| &module.functions) {
            let Some(mut last) = function.body.iter().find_map(source) else { continue };
            spans.insert(function.span.line, last);
            for instruction in &function.body {
                // Code inlined from a header counts as the line that led there.
                last = source(instruction).unwrap_or(last);
                spans.insert(instruction.span.line, last);
            }
        }
        Self { text, notes, spans }
    }

    /// The code that a span of the PTX came from.
    pub fn span(&self, ptx: Span) -> Option<Span> {
        // What is about all of the PTX is about all of the source.
        self.spans.get(&ptx.line).copied().or((ptx.line == 0).then(Span::default))
    }
}
