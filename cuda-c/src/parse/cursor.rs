//! Moving through the tokens.

use std::rc::Rc;

use ptxplay_source::Span;

use super::{Mode, Parser};
use crate::error::{Result, fail, join};
use crate::lex::{Class, Name, Token, explain_stray};
use crate::tables::At;

/// Splits each `>>`, adds the end, and pairs the brackets.
pub fn prepare(raw: Vec<Token>) -> Result<(Rc<[Token]>, Vec<At>)> {
    let mut tokens = Vec::with_capacity(raw.len() + 1);
    for token in raw {
        if token.is(">>") {
            let half = Token { text: ">".into(), ..token };
            tokens.extend([Token { glued: true, ..half.clone() }, half]);
        } else {
            tokens.push(token.with_sign_for_word());
        }
    }
    tokens.push(Token::new(
        Class::End,
        "",
        tokens.last().map_or(Span::default(), |last| last.span),
    ));

    let (mut partners, mut open) = (vec![0; tokens.len()], Vec::new());
    let unpaired = |at: At, problem: &str| {
        // An unclosed quote swallows brackets, and is the better thing to point at.
        match tokens
            .iter()
            .find(|token| token.class == Class::Stray && token.text.starts_with(['"', '\'']))
        {
            Some(stray) => fail(stray.span, explain_stray(stray)),
            None => fail(tokens[at].span, format!("this `{}` {problem}", tokens[at].text)),
        }
    };
    for (at, token) in tokens.iter().enumerate() {
        let opener = match &*token.text {
            "(" | "[" | "{" => {
                open.push(at);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        match open.pop() {
            Some(start) if tokens[start].is(opener) => partners[start] = at,
            Some(start) if !tokens[start].is("{") => return unpaired(start, "is never closed"),
            _ => return unpaired(at, &format!("has no `{opener}`")),
        }
    }
    match open.pop() {
        Some(start) => unpaired(start, "is never closed"),
        None => Ok((tokens.into(), partners)),
    }
}

impl Parser {
    pub(super) fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    pub(super) fn token(&self) -> &Token {
        self.ahead(0)
    }

    pub(super) fn text(&self) -> &str {
        &self.token().text
    }

    pub(super) fn span(&self) -> Span {
        self.token().span
    }

    pub(super) fn last_span(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// From `start` to the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        join(start, self.last_span())
    }

    pub(super) fn is(&self, text: &str) -> bool {
        self.token().is(text)
    }

    pub(super) fn bump(&mut self) -> Span {
        let span = self.span();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        self.spent.tokens += 1;
        span
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.is(text).then(|| self.bump()).is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<Span> {
        if self.is(text) {
            return Ok(self.bump());
        }
        if text == ";" && self.token().class != Class::Stray {
            return fail(self.last_span(), "a `;` is missing after this");
        }
        self.expected(&format!("`{text}`"))
    }

    pub(super) fn expected<T>(&self, what: &str) -> Result<T> {
        let token = self.token();
        let message = match token.class {
            Class::Stray => explain_stray(token),
            Class::End => format!("expected {what}, but the source ends"),
            _ => format!("expected {what}, not `{}`", token.text),
        };
        fail(token.span, message)
    }

    /// Takes a name, if one comes next.
    pub(super) fn word(&mut self) -> Option<Name> {
        let name = self.at_word().then(|| self.token().text.clone())?;
        self.bump();
        Some(name)
    }

    pub(super) fn at_word(&self) -> bool {
        self.token().class == Class::Word && !crate::lex::is_keyword(self.text())
    }

    pub(super) fn name(&mut self) -> Result<Name> {
        self.word().map_or_else(|| self.expected("a name"), Ok)
    }

    /// The place after the token at `at`, or after all that it brackets.
    pub(super) fn past(&self, at: At) -> At {
        (self.partners[at].max(at) + 1).min(self.tokens.len() - 1)
    }

    /// The places from `start` and before `end`, passing over what brackets hold.
    pub(super) fn outside_brackets(&self, start: At, end: At) -> impl Iterator<Item = At> {
        std::iter::successors(Some(start), |&at| Some(self.past(at)))
            .take_while(move |&at| at < end)
    }

    pub(super) fn skip(&mut self) {
        self.at = self.past(self.at);
        self.spent.tokens += 1;
    }

    /// Whether the brackets round the present place, or the source, end here.
    pub(super) fn at_close(&self) -> bool {
        matches!(self.text(), ")" | "]" | "}" | "")
    }

    pub(super) fn skip_until(&mut self, text: &str) {
        while !self.is(text) && !self.at_close() {
            self.skip();
        }
    }

    /// Reads between `open` and its partner.
    pub(super) fn bracketed<T>(
        &mut self,
        open: &str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let close = self.partners[self.at];
        self.expect(open)?;
        let value = self.with_mode(Mode { in_angles: false, ..self.mode }, read)?;
        if self.at != close {
            return self.expected(&format!("`{}`", self.tokens[close].text));
        }
        self.bump();
        Ok(value)
    }

    /// Reads items with commas between them, between `open` and its partner.
    pub(super) fn list<T>(
        &mut self,
        open: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.bracketed(open, |this| {
            let mut items = Vec::new();
            let mut more = !this.at_close();
            while more {
                items.push(item(this)?);
                more = this.eat(",") && !this.is("}");
            }
            Ok(items)
        })
    }
}
