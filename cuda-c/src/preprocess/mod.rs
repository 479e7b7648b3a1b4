//! Directives and macros: from files to one list of tokens, the built-in headers' first.

mod blame;
mod condition;
mod defines;
mod features;
mod files;
mod include;
mod macros;
mod optional;

use macros::Macros;
use optional::STDINT;
use ptxplay_source::{Diagnostic, FileId, SourceFile, Span};
use rustc_hash::FxHashSet;

use crate::error::{Result, fail, join, refuse};
use crate::lex::{Class, Token, explain_stray, lex};
use crate::options::NoHeaders;

pub use blame::blame_macros;
pub use files::Files;

/// Follows `struct` where a `#pragma pack` is in force.
pub const PACKED: &str = "#pragma pack";

struct Preprocessor<'a, 'b> {
    state: State,
    files: &'a mut Files<'b>,
}

#[derive(Clone, Default)]
struct State {
    macros: Macros,
    /// The built-in headers that were read.
    included: FxHashSet<&'static str>,
    tokens: Vec<Token>,
    notes: Vec<Diagnostic>,
    /// The first `<header>` that was not found.
    missing_header: Option<String>,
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

pub struct Preprocessed {
    /// Those of the built-in headers, and then of the main file.
    pub tokens: Vec<Token>,
    pub notes: Vec<Diagnostic>,
    /// Whether a header was included that gives nvcc `uint32_t` and its kin.
    pub has_stdint: bool,
}

pub fn preprocess(files: &mut Files, defines: &[String]) -> Result<Preprocessed> {
    thread_local! {
        /// The same for every source, and an editor compiles on every key.
        static PRELUDE: Result<State> = prelude();
    }
    let mut preprocessor = Preprocessor { state: PRELUDE.with(Clone::clone)?, files };
    preprocessor.state.macros.begin();
    for flag in defines {
        defines::define(&mut preprocessor.state.macros, flag)?;
    }
    if preprocessor.state.macros.is_defined("NDEBUG") {
        preprocessor.define_assert()?;
    }
    preprocessor.read_file(FileId::MAIN, Span::default())?;
    let State { tokens, mut notes, macros, .. } = preprocessor.state;
    let has_stdint = macros.is_included(STDINT);
    notes.extend(macros.warnings);
    Ok(Preprocessed { tokens, notes, has_stdint })
}

fn prelude() -> Result<State> {
    let files = &mut Files::new(SourceFile::new("", ""), &[], &NoHeaders);
    let mut preprocessor = Preprocessor { state: State::default(), files };
    for (header, text) in optional::HEADERS {
        preprocessor.state.macros.reading = Some(header);
        preprocessor.read(&lex(text, None))?;
    }
    preprocessor.state.macros.reading = None;

    preprocessor.read(&lex(include_str!("predefined.h"), None))?;

    Ok(preprocessor.state)
}

impl Preprocessor<'_, '_> {
    fn read(&mut self, mut rest: &[Token]) -> Result<()> {
        if let Some(last) = rest.last().filter(|last| last.text.starts_with("/*")) {
            return fail(Span { end: last.span.start + 2, ..last.span }, explain_stray(last));
        }
        let mut conditionals: Vec<Conditional> = Vec::new();
        loop {
            let open = conditionals.last().is_none_or(|last| last.open);
            let length = rest.iter().take_while(|t| !(t.starts_line && t.is("#"))).count();
            if open {
                let start = self.state.tokens.len();
                self.state.macros.expand(&rest[..length], &mut self.state.tokens)?;
                self.finish_tokens(start);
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
            let defined = self.state.macros.is_defined(&macro_name(word, operands)?.text);
            return Ok(defined != word.text.ends_with("ndef"));
        }
        condition::evaluate(self, operands, word.span)
    }

    fn directive(&mut self, word: &Token, operands: &[Token], span: Span) -> Result<()> {
        match &*word.text {
            "define" => self.state.macros.define(macro_name(word, operands)?, &operands[1..])?,
            "undef" => self.state.macros.undefine(&macro_name(word, operands)?.text),
            "include" => self.include(operands, span)?,
            "error" => return fail(span, format!("#error {}", spell(operands))),
            "warning" => self.state.notes.push(Diagnostic::note(span, spell(operands))),
            "pragma" if operands.first().is_some_and(|first| first.is("pack")) => {
                self.pack(operands)
            }
            "pragma"
                if span.line != 0 && operands.first().is_some_and(|first| first.is("once")) =>
            {
                self.files.include_only_once(span.file);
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
            self.state.pushed.push(self.state.packing);
        }
        self.state.packing = sized
            || if has("pop") {
                self.state.pushed.pop().unwrap_or(false)
            } else {
                has("push") && self.state.packing
            };
    }

    /// Makes the tokens from `start` on ready for the parser.
    fn finish_tokens(&mut self, start: usize) {
        let State { tokens, packing, .. } = &mut self.state;
        for token in tokens.split_off(start) {
            match &*token.text {
                ">>" => {
                    let half = Token { text: ">".into(), ..token };
                    tokens.extend([Token { glued: true, ..half.clone() }, half]);
                }
                // Packed structs are often the host's alone, so only using one is refused.
                "struct" | "class" | "union" if *packing => {
                    let mark = Token::new(Class::Word, PACKED, token.span);
                    tokens.extend([token, mark]);
                }
                _ => tokens.push(token.with_sign_for_word()),
            }
        }
    }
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
pub fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.after_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
