//! Moving through the tokens.

use ptxplay_source::Span;

use super::{Mode, Parser};
use crate::error::{Result, fail, join};
use crate::lex::{Class, Name, Position, Token, explain_stray, is_keyword};
use crate::sema::Entity;

impl<'a> Parser<'a> {
    pub fn at(&self) -> Position {
        self.sema.context.position
    }

    pub fn seek(&mut self, to: Position) {
        self.sema.context.position = to.min(self.tokens.end());
    }

    /// Goes to `to`, and gives where it was.
    pub fn seek_from(&mut self, to: Position) -> Position {
        std::mem::replace(&mut self.sema.context.position, to)
    }

    pub fn ahead(&self, count: usize) -> &'a Token {
        &self.tokens[self.at() + count]
    }

    pub fn token(&self) -> &'a Token {
        self.ahead(0)
    }

    pub fn bump(&mut self) -> Span {
        let span = self.span();
        self.seek(self.at() + 1);
        self.sema.budget.tokens += 1;
        span
    }

    /// Passes over a token, or over all that it brackets.
    pub fn skip(&mut self) {
        self.seek(self.tokens.past(self.at()));
        self.sema.budget.tokens += 1;
    }

    pub fn skip_past(&mut self, text: &str) {
        self.skip_until(text);
        self.eat(text);
    }

    pub fn text(&self) -> &'a str {
        &self.token().text
    }

    pub fn span(&self) -> Span {
        self.token().span
    }

    pub fn last_span(&self) -> Span {
        self.tokens[self.at().previous()].span
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        join(start, self.last_span())
    }

    pub fn is(&self, text: &str) -> bool {
        self.token().is(text)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        if found {
            self.bump();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<Span> {
        if self.is(text) {
            return Ok(self.bump());
        }
        if text == ";" && self.token().class != Class::Stray {
            return fail(self.last_span(), "a `;` is missing after this");
        }
        self.expected(&format!("`{text}`"))
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let token = self.token();
        let message = match token.class {
            Class::Stray => explain_stray(token),
            Class::End => format!("expected {what}, but the source ends"),
            _ => format!("expected {what}, not `{}`", token.text),
        };
        fail(token.span, message)
    }

    /// Takes a name, if one comes next.
    pub fn word(&mut self) -> Option<Name> {
        let name = self.at_word().then(|| self.token().text.clone())?;
        self.bump();
        Some(name)
    }

    pub fn at_word(&self) -> bool {
        self.token().class == Class::Word && !is_keyword(self.text())
    }

    pub fn name(&mut self) -> Result<Name> {
        self.word().map_or_else(|| self.expected("a name"), Ok)
    }

    /// Whether the brackets round the present place, or the source, end here.
    pub fn at_close(&self) -> bool {
        matches!(self.text(), ")" | "]" | "}" | "")
    }

    pub fn skip_until(&mut self, text: &str) {
        while !self.is(text) && !self.at_close() {
            self.skip();
        }
    }

    /// Reads between `open` and its partner.
    pub fn bracketed<T>(
        &mut self,
        open: &str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let close = self.open(open)?;
        let value = self.with_mode(Mode { in_angles: false, ..self.mode }, read)?;
        self.close(close).map(|()| value)
    }

    /// Takes an opening bracket, and gives its partner.
    pub fn open(&mut self, bracket: &str) -> Result<Position> {
        let close = self.tokens.partner(self.at());
        self.expect(bracket).map(|_| close)
    }

    pub fn close(&mut self, bracket: Position) -> Result<()> {
        if self.at() != bracket {
            return self.expected(&format!("`{}`", self.tokens.text(bracket)));
        }
        self.bump();
        Ok(())
    }

    /// Reads items with commas between them, between `open` and its partner.
    pub fn list<T>(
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

    /// Passes over a default or an argument, up to its `,`, `;` or closing bracket.
    pub fn skip_argument(&mut self) {
        let mut angles = 0;
        while !self.at_close() {
            let before = &self.tokens[self.at().previous()];
            match self.text() {
                ";" => break,
                "," if angles == 0 => break,
                ">" if angles > 0 => angles -= 1,
                ">" if self.mode.in_angles => break,
                "<" if before.class == Class::Word => {
                    let value = matches!(
                        self.sema.lookup(&before.text),
                        Some(Entity::Value(_) | Entity::Parameter(_) | Entity::Field(..))
                    );
                    angles += usize::from(!value);
                }
                _ => {}
            }
            self.skip();
        }
    }

    /// Passes over a statement by its brackets and keywords alone.
    pub fn skip_statement(&mut self) {
        // For each `if` or `do` whose end is still to come, whether it is an `if`.
        let mut open = Vec::new();
        loop {
            match self.text() {
                word @ ("if" | "for" | "while" | "switch" | "do") => {
                    let headed = word != "do";
                    open.extend(matches!(word, "if" | "do").then_some(headed));
                    self.bump();
                    self.eat("constexpr");
                    if headed && self.is("(") {
                        self.skip();
                    }
                    continue;
                }
                "[" if self.ahead(1).is("[") => {
                    self.skip();
                    continue;
                }
                word if word == "case"
                    || self.token().class == Class::Word && self.ahead(1).is(":") =>
                {
                    self.skip_until(":");
                    if self.eat(":") {
                        continue;
                    }
                }
                "{" => self.skip(),
                _ => self.skip_past(";"),
            }
            loop {
                match open.pop() {
                    None => return,
                    Some(true) if self.eat("else") => break,
                    Some(true) => {}
                    Some(false) => self.skip_past(";"),
                }
            }
        }
    }
}
