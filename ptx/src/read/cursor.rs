//! Steps through tokens, and finds its feet again after an error.

use ptxplay_source::{Diagnostic, Span};

use super::lexer::{Kind, Token, Tokens};
use crate::limits;

/// Why a statement was given up.
pub(super) enum Stop {
    /// The text is not PTX.
    Error(Box<Diagnostic>),
    /// It may be, but the function that holds it cannot run.
    Refusal(Box<Diagnostic>),
    /// The same fault has been reported already.
    Repeat,
}

pub(super) type Read<T> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Stop::Error(Box::new(diagnostic))
    }
}

pub(super) fn error<T>(span: Span, message: impl Into<String>) -> Read<T> {
    Err(Diagnostic::error(span, message).into())
}

pub(super) fn refuse<T>(span: Span, message: impl Into<String>) -> Read<T> {
    Err(Stop::Refusal(Box::new(Diagnostic::error(span, message))))
}

pub(super) struct Cursor<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    pub token: Token<'a>,
    pub next: Token<'a>,
    /// The last token taken.
    pub previous: Span,
    /// How many `{` are open.
    pub braces: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut tokens = Tokens::new(text);
        let (token, next) = (tokens.next(), tokens.next());
        Self { text, tokens, token, next, previous: Span::default(), braces: 0 }
    }

    pub fn take(&mut self) -> Token<'a> {
        let taken = self.token;
        match taken.text {
            "{" => self.braces += 1,
            "}" => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
        self.token = std::mem::replace(&mut self.next, self.tokens.next());
        if taken.kind != Kind::End {
            self.previous = taken.span;
        }
        taken
    }

    #[inline]
    pub fn at(&self, text: &str) -> bool {
        self.token.text == text
    }

    /// The spaces and comments between the last token taken and the next.
    pub fn gap(&self) -> &'a str {
        self.text.get(self.previous.end as usize..self.token.span.start as usize).unwrap_or("")
    }

    pub fn at_end(&self) -> bool {
        self.token.kind == Kind::End
    }

    pub fn at_line_start(&self) -> bool {
        self.token.span.line != self.previous.line || self.at_end()
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.take();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, text: &str) -> Read<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Read<Token<'a>> {
        if self.token.kind == kind { Ok(self.take()) } else { self.expected(what) }
    }

    pub fn expected<T>(&self, what: &str) -> Read<T> {
        let Token { kind, text, span } = self.token;
        match kind {
            Kind::End => error(self.previous, format!("expected {what}, but the text ends here")),
            Kind::Invalid if text.starts_with("/*") => {
                error(Span { end: span.start + 2, ..span }, "this comment is never closed")
            }
            Kind::Invalid if text.starts_with('"') => error(span, "this string is never closed"),
            Kind::Invalid => {
                let character = text.chars().next().unwrap_or_default();
                let (shown, code) = (character.escape_debug(), u32::from(character));
                error(span, format!("`{shown}` (U+{code:04X}) is not a character of PTX"))
            }
            _ => error(span, format!("expected {what}, found `{text}`")),
        }
    }

    /// From the start of `first` to the end of the last token taken.
    pub fn since(&self, first: Span) -> Span {
        Span { end: self.previous.end.max(first.end), ..first }
    }

    /// Takes the `,` or the `close` after an item of a list, and returns whether another follows.
    pub fn more(&mut self, close: &str) -> Read<bool> {
        match (self.eat(close), self.at(",")) {
            (true, _) => Ok(false),
            (false, true) => Ok(self.eat(",")),
            (false, false) => self.expected(&format!("`,` or `{close}`")),
        }
    }

    /// How many elements the vector that opens here has.
    pub fn count_elements(&self) -> usize {
        let mut tokens = self.tokens.clone();
        let rest = std::iter::successors(Some(self.next), |_| Some(tokens.next()));
        let inside = rest.take_while(|token| !matches!(token.text, "}" | ";" | ""));
        1 + inside.filter(|token| token.text == ",").count()
    }

    pub fn check_depth(&self, depth: usize) -> Read<()> {
        if depth > limits::NESTING {
            return error(self.token.span, format!("nested more than {} deep", limits::NESTING));
        }
        Ok(())
    }

    pub fn skip_line(&mut self) {
        while !self.at_line_start() {
            self.take();
        }
    }

    /// Skips the rest of a statement that began with `braces` open.
    pub fn skip_statement(&mut self, braces: usize) {
        while !(self.at_end() || self.at("}") && self.braces <= braces) {
            if self.take().text == ";" {
                break;
            }
        }
        self.braces = braces;
    }

    /// Skips a `{`, and everything up to its `}`.
    pub fn skip_block(&mut self) -> Read<()> {
        let (braces, open) = (self.braces, self.token.span);
        self.expect("{")?;
        while self.braces > braces {
            if self.take().kind == Kind::End {
                return error(open, "this `{` is never closed");
            }
        }
        Ok(())
    }
}
