//! Directives, and the built-in headers.

mod blame;
mod condition;
mod macros;

use macros::Macros;
use ptxplay_source::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::error::{Result, advise, fail, join, refuse};
use crate::lex::{Class, Token, explain_stray, lex};

pub use blame::blame_macros;

const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// Follows `struct` where a `#pragma pack` is in force.
pub const PACKED: &str = "#pragma pack";

/// Headers whose device side is always present, or which have none.
const EMPTY: &str = "array bits/stdc++.h cctype cerrno cfloat chrono cinttypes climits cmath conio.h \
    cstddef cstdint cstdio cstdlib cstring ctime ctype.h cuda.h cuda_device_runtime_api.h \
    cuda_profiler_api.h cuda_runtime.h cuda_runtime_api.h device_atomic_functions.h \
    device_functions.h device_launch_parameters.h driver_types.h errno.h float.h fstream \
    inttypes.h iomanip iostream limits.h malloc.h map math.h math_functions.h memory memory.h \
    numeric random sstream stdbool.h stddef.h stdexcept stdint.h stdio.h stdlib.h string string.h \
    sys/time.h time.h unistd.h vector vector_functions.h vector_types.h windows.h";

#[derive(Clone, Default)]
struct Preprocessor {
    macros: Macros,
    included: FxHashSet<&'static str>,
    tokens: Vec<Token>,
    notes: Vec<Diagnostic>,
    /// Whether a `#pragma pack` is in force, and was at each `push`.
    packing: bool,
    pushed: Vec<bool>,
}

/// An `#if` that has not ended.
struct Conditional {
    span: Span,
    /// Whether its present part is read.
    open: bool,
    /// Whether no later part may be.
    done: bool,
    had_else: bool,
}

/// The tokens of the built-in headers and then of `source`, and notes.
pub fn preprocess(source: &str, file: &str) -> Result<(Vec<Token>, Vec<Diagnostic>)> {
    thread_local! {
        /// The same for every source, and an editor compiles on every key.
        static PRELUDE: Result<Preprocessor> = {
            let mut state = Preprocessor::default();
            state.read(&lex(include_str!("predefined.h"), false)).map(|()| state)
        };
    }
    let mut state = PRELUDE.with(Clone::clone)?;
    state.macros.begin(file);
    state.read(&lex(source, true))?;
    Ok((state.tokens, state.notes))
}

impl Preprocessor {
    fn read(&mut self, mut rest: &[Token]) -> Result<()> {
        if let Some(last) = rest.last().filter(|last| last.text.starts_with("/*")) {
            return fail(Span { end: last.span.start + 2, ..last.span }, explain_stray(last));
        }
        let mut conditionals: Vec<Conditional> = Vec::new();
        loop {
            let open = conditionals.last().is_none_or(|last| last.open);
            let length = rest.iter().take_while(|t| !(t.starts_line && t.is("#"))).count();
            if open {
                let start = self.tokens.len();
                self.macros.expand(&rest[..length], &mut self.tokens)?;
                self.mark_packed(start);
            }
            let Some((hash, after)) = rest[length..].split_first() else { break };
            let line;
            (line, rest) = after.split_at(after.iter().take_while(|t| !t.starts_line).count());
            let Some((word, operands)) = line.split_first() else { continue };
            let span = join(hash.span, word.span);
            match &*word.text {
                "if" | "ifdef" | "ifndef" => {
                    let holds = open && self.holds(word, operands)?;
                    let done = holds || !open;
                    conditionals.push(Conditional { span, open: holds, done, had_else: false });
                }
                "elif" | "else" | "elifdef" | "elifndef" => {
                    let Some(last) = conditionals.last_mut().filter(|last| !last.had_else) else {
                        return fail(span, format!("this `#{}` has no `#if`", word.text));
                    };
                    last.had_else = word.is("else");
                    last.open = !last.done && (last.had_else || self.holds(word, operands)?);
                    last.done |= last.open;
                }
                "endif" if conditionals.pop().is_none() => {
                    return fail(span, "this `#endif` has no `#if`");
                }
                "endif" => {}
                _ if open => self.directive(word, operands, span)?,
                _ => {}
            }
        }
        conditionals.pop().map_or(Ok(()), |last| fail(last.span, "this `#if` has no `#endif`"))
    }

    fn holds(&mut self, word: &Token, operands: &[Token]) -> Result<bool> {
        if word.text.ends_with("def") {
            let defined = self.macros.is_defined(&macro_name(word, operands)?.text);
            return Ok(defined != word.text.ends_with("ndef"));
        }
        condition::evaluate(&mut self.macros, operands, word.span)
    }

    fn directive(&mut self, word: &Token, operands: &[Token], span: Span) -> Result<()> {
        match &*word.text {
            "define" => self.macros.define(macro_name(word, operands)?, &operands[1..])?,
            "undef" => self.macros.undefine(&macro_name(word, operands)?.text),
            "include" => self.include(operands, span)?,
            "error" => return fail(span, format!("#error {}", spell(operands))),
            "warning" => self.notes.push(Diagnostic::note(span, spell(operands))),
            "pragma" if operands.first().is_some_and(|first| first.is("pack")) => {
                self.pack(operands)
            }
            "pragma" => check_pragma(operands.first().map_or("", |first| &first.text), span)?,
            "line" => return refuse(span, "`#line`"),
            other => return fail(span, format!("`#{other}` is no preprocessor directive")),
        }
        Ok(())
    }

    fn pack(&mut self, operands: &[Token]) {
        let has = |word| operands.iter().any(|token| token.is(word));
        let sized = operands
            .iter()
            .skip(1)
            .any(|token| token.class != Class::Punctuator && !token.is("push") && !token.is("pop"));
        if has("push") {
            self.pushed.push(self.packing);
        }
        self.packing = sized
            || if has("pop") {
                self.pushed.pop().unwrap_or(false)
            } else {
                has("push") && self.packing
            };
    }

    /// Packed structs are often the host's alone, so only using one is refused.
    fn mark_packed(&mut self, start: usize) {
        for token in self.tokens.split_off(if self.packing { start } else { self.tokens.len() }) {
            let mark = matches!(&*token.text, "struct" | "class" | "union")
                .then(|| Token::new(Class::Word, PACKED, token.span));
            self.tokens.extend([token].into_iter().chain(mark));
        }
    }

    fn include(&mut self, operands: &[Token], span: Span) -> Result<()> {
        let written = spell(operands);
        let span = operands.last().map_or(span, |last| join(span, last.span));
        let angled = written.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let Some(name) = angled.or_else(|| written.strip_prefix('"')?.strip_suffix('"')) else {
            return fail(span, "`#include` needs a name in <angle brackets> or \"quotes\"");
        };
        if matches!(name, "assert.h" | "cassert") {
            self.read(&lex(include_str!("assert.h"), false))?;
        } else if let Some(&(name, text)) = HEADERS.iter().find(|(known, _)| *known == name) {
            if !text.contains("#pragma once") || self.included.insert(name) {
                let outer = std::mem::replace(&mut self.macros.in_header, true);
                self.read(&lex(text, false))?;
                self.macros.in_header = outer;
            }
        } else if !is_built_in(name) {
            // A header of the user's own may define macros, without which the rest would mean
            // something else.
            if angled.is_none() {
                let help = "paste its text here, or remove the line if only host code needs it";
                return advise(span, format!("the compiler reads one file, not `{name}`"), help);
            }
            let message = format!("<{name}> is not built in, so device code cannot use it");
            self.notes.push(Diagnostic::note(span, message));
        }
        Ok(())
    }
}

fn is_built_in(header: &str) -> bool {
    let with_text = HEADERS.iter().map(|(name, _)| *name).chain(["assert.h", "cassert"]);
    with_text.chain(EMPTY.split(' ')).any(|known| known == header)
}

/// Refuses the pragmas that change what code means. The others are hints.
fn check_pragma(word: &str, span: Span) -> Result<()> {
    match word {
        "pack" | "push_macro" | "pop_macro" => refuse(span, format_args!("`#pragma {word}`")),
        _ => Ok(()),
    }
}

fn macro_name<'a>(word: &Token, operands: &'a [Token]) -> Result<&'a Token> {
    match operands.first() {
        Some(name) if name.class == Class::Word => Ok(name),
        _ => fail(word.span, format!("`#{}` needs a macro's name", word.text)),
    }
}

/// Tokens as text, with one space wherever there was any.
fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.after_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
