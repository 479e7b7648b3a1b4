//! Text to tokens.

use logos::{Lexer, Logos};
use ptxplay_source::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
// Web pages and editors add no-break spaces, zero-width spaces and byte-order marks.
#[logos(skip r"[ \t\r\x0B\x0C\x00\x1A\u{A0}\u{200B}\u{FEFF}]+")]
pub(crate) enum Kind {
    #[token("\n")]
    Newline,
    #[regex(r"//[^\n]*", allow_greedy = true)]
    #[regex(r"@@DWARF[^\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    Comment,
    /// A name, with any suffixes: `%tid.x`, `ld.global.f32`.
    #[regex(r"[A-Za-z_$%][A-Za-z0-9_$]*(\.[A-Za-z0-9_$]+(::[A-Za-z0-9_]+)*)*")]
    Word,
    #[regex(r"\.[A-Za-z_][A-Za-z0-9_]*(::[A-Za-z0-9_]+)*")]
    Directive,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    #[regex(r"[0-9]+[eE][+-][0-9]+")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    Text,
    #[regex(r"[-+*/&|^~!<>=?:;,@#(){}\[\]]|<<|>>|<=|>=|==|!=|&&|\|\|")]
    Mark,
    Invalid,
    End,
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    let end = lexer.remainder().find("*/").map(|at| at + 2);
    lexer.bump(end.unwrap_or(lexer.remainder().len()));
    end.is_some()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

/// The tokens of a text, less comments and line ends; then [`Kind::End`] for ever.
#[derive(Clone)]
pub(crate) struct Tokens<'a> {
    lexer: Lexer<'a, Kind>,
    line: u32,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lexer: Kind::lexer(text), line: 1 }
    }

    pub fn next(&mut self) -> Token<'a> {
        loop {
            let kind = self.lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Invalid));
            let (text, range) = (self.lexer.slice(), self.lexer.span());
            match kind {
                Kind::Newline => self.line += 1,
                Kind::Comment if text.starts_with("/*") => {
                    self.line += text.matches('\n').count() as u32;
                }
                Kind::Comment => {}
                _ => {
                    let (start, end) = (range.start as u32, range.end as u32);
                    return Token { kind, text, span: Span::new(start, end, self.line) };
                }
            }
        }
    }
}
