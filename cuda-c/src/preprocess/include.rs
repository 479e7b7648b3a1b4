//! `#include`, and the built-in headers.

use ptxplay_source::{Diagnostic, FileId, Span};

use super::{Preprocessor, optional, spell};
use crate::error::{Result, advise, fail, join};
use crate::lex::{Class, Token, lex};
use crate::paths::short_name;

const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// Headers whose device side is always present, or which have none.
const EMPTY: &str = "algorithm array bits/stdc++.h cctype cerrno cfloat chrono cinttypes climits cmath conio.h \
    cstddef cstdint cstdio cstdlib cstring ctime ctype.h cuda.h cuda_device_runtime_api.h \
    cuda_profiler_api.h cuda_runtime.h cuda_runtime_api.h device_atomic_functions.h \
    device_functions.h device_launch_parameters.h driver_types.h errno.h float.h fstream \
    inttypes.h iomanip iostream limits limits.h malloc.h map math.h math_functions.h memory memory.h \
    numeric random sstream stdbool.h stddef.h stdexcept stdint.h stdio.h stdlib.h string string.h \
    sys/time.h time.h type_traits unistd.h utility vector vector_functions.h vector_types.h windows.h";

impl Preprocessor<'_, '_> {
    pub(super) fn include(&mut self, operands: &[Token], span: Span) -> Result<()> {
        let span = operands.last().map_or(span, |last| join(span, last.span));
        let (name, quoted) = self.header_name(operands, span)?;
        // A built-in header includes only others of its kind.
        if span.line != 0
            && let Some(id) = self.files.find(&name, quoted, span)?
        {
            return self.read_file(id, span);
        }
        if span.line != 0 {
            let brought = if is_built_in(&name) {
                optional::brought_by(&name)
            } else {
                optional::BROUGHT_BY_OTHERS
            };
            self.state.macros.include(brought);
        }
        if matches!(&*name, "assert.h" | "cassert") {
            self.define_assert()?;
        } else if let Some(&(name, text)) = HEADERS.iter().find(|(known, _)| *known == name) {
            if !text.contains("#pragma once") || self.state.included.insert(name) {
                let outer = std::mem::replace(&mut self.state.macros.in_header, true);
                self.read(&lex(text, None))?;
                self.state.macros.in_header = outer;
            }
        } else if !is_built_in(&name) {
            // A header of the user's own may define macros, without which the rest would mean
            // something else.
            if quoted {
                let help = "put it beside this file or in an include folder, or remove the line if \
                            only host code needs it";
                return advise(span, format!("cannot find the header `{name}`"), help);
            }
            let message = format!("<{name}> is not built in, so device code cannot use it");
            self.state.notes.push(Diagnostic::note(span, message));
            self.state.missing_header.get_or_insert(name);
        }
        Ok(())
    }

    /// `__has_include`.
    pub(super) fn has_include(&mut self, operands: &[Token], span: Span) -> Result<bool> {
        let (name, quoted) = self.header_name(operands, span)?;
        Ok(is_built_in(&name) || self.files.find(&name, quoted, span)?.is_some())
    }

    pub(super) fn define_assert(&mut self) -> Result<()> {
        self.read(&lex(include_str!("assert.h"), None))
    }

    /// Reads one of the user's files, which is included at `span`.
    pub(super) fn read_file(&mut self, id: FileId, span: Span) -> Result<()> {
        if self.files.is_finished(id, |guard| self.state.macros.is_defined(guard)) {
            return Ok(());
        }
        let tokens = self.files.open(id, span)?;
        self.state.macros.name_file(id, &short_name(&self.files.sources, id));
        self.read(&tokens)?;
        self.files.close();
        Ok(())
    }

    /// The name, and whether it is in quotes.
    fn header_name(&mut self, operands: &[Token], span: Span) -> Result<(String, bool)> {
        let mut written = spell(operands);
        if operands.first().is_some_and(|first| first.class == Class::Word) {
            let mut expanded = Vec::new();
            self.state.macros.expand(operands, &mut expanded)?;
            written = spell(&expanded);
        }
        let between = |open, close| written.strip_prefix(open)?.strip_suffix(close);
        match (between('<', '>'), between('"', '"')) {
            (Some(name), _) => Ok((name.trim().to_owned(), false)),
            (_, Some(name)) => Ok((name.to_owned(), true)),
            _ => fail(span, "`#include` needs a name in <angle brackets> or \"quotes\""),
        }
    }
}

fn is_built_in(header: &str) -> bool {
    let with_text = HEADERS.iter().map(|(name, _)| *name).chain(["assert.h", "cassert"]);
    with_text.chain(EMPTY.split(' ')).any(|known| known == header)
}
