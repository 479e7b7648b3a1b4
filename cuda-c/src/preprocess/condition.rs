//! The expressions of `#if`.

use ptxplay_source::{Diagnostic, Span};

use super::Preprocessor;
use crate::error::{Result, fail, too_much};
use crate::ir::Ty;
use crate::ir::fold;
use crate::lex::{Class, Token};
use crate::limits;
use crate::literal;
use crate::tree::Operator;

#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), unsigned: false }
    }
}

pub(super) fn evaluate(
    preprocessor: &mut Preprocessor,
    mut rest: &[Token],
    span: Span,
) -> Result<bool> {
    let mut written = Vec::new();
    while let Some((token, after)) = rest.split_first() {
        rest = after;
        if let ("__has_include", Some(end)) = (&*token.text, after.iter().position(|t| t.is(")"))) {
            let known = preprocessor.has_include(&after[end.min(1)..end], token.span)?;
            written.push(Token::new(Class::Number, if known { "1" } else { "0" }, token.span));
            rest = &after[end + 1..];
            continue;
        }
        written.push(token.clone());
    }
    let mut tokens = Vec::new();
    preprocessor.state.macros.in_condition = true;
    preprocessor.state.macros.expand(&written, &mut tokens)?;
    preprocessor.state.macros.in_condition = false;
    let tokens: Vec<_> = tokens.into_iter().map(Token::with_sign_for_word).collect();
    let mut reader = Reader { rest: &tokens, span, undefined: None };
    let value = reader.conditional(true, 0)?;
    if let Some((word, header)) = reader.undefined.zip(preprocessor.state.missing_header.as_ref()) {
        let name = &word.text;
        let message =
            format!("`{name}` counts as 0 here, but the missing <{header}> may define it");
        let help = format!("give the header's folder with `-I`, or the value with `-D {name}=0`");
        preprocessor.state.notes.push(Diagnostic::warning(word.span, message).with_help(help));
    }
    if reader.rest.is_empty() { Ok(value.bits != 0) } else { reader.unreadable() }
}

struct Reader<'a> {
    rest: &'a [Token],
    span: Span,
    /// The first word that is no macro, and whose value counts.
    undefined: Option<&'a Token>,
}

/// `live` is false in operands that `&&`, `||` and `?:` pass over.
impl Reader<'_> {
    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest.first().is_some_and(|token| token.is(text));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn unreadable<T>(&self) -> Result<T> {
        let span = self.rest.first().map_or(self.span, |token| token.span);
        fail(span, "`#if` needs an expression of whole numbers and macros")
    }

    fn conditional(&mut self, live: bool, depth: usize) -> Result<Value> {
        let test = self.binary(0, live, depth)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let yes = self.conditional(live && test.bits != 0, depth + 1)?;
        if !self.eat(":") {
            return self.unreadable();
        }
        let no = self.conditional(live && test.bits == 0, depth + 1)?;
        let bits = if test.bits != 0 { yes.bits } else { no.bits };
        Ok(Value { bits, unsigned: yes.unsigned || no.unsigned })
    }

    fn binary(&mut self, weakest: u8, live: bool, depth: usize) -> Result<Value> {
        let mut left = self.unary(live, depth)?;
        while let Some((operator, level)) = self.rest.first().and_then(|t| Operator::of(&t.text))
            && level >= weakest
        {
            self.rest = &self.rest[1..];
            let truth = left.bits != 0;
            let decided =
                matches!((operator, truth), (Operator::And, false) | (Operator::Or, true));
            let right = self.binary(level + 1, live && !decided, depth + 1)?;
            let shift = matches!(operator, Operator::Binary(binary) if binary.is_shift());
            let unsigned = left.unsigned || (right.unsigned && !shift);
            let ty = if unsigned { Ty::U64 } else { Ty::S64 };
            left = match operator {
                Operator::And => (truth && right.bits != 0).into(),
                Operator::Or => (truth || right.bits != 0).into(),
                Operator::Compare(test) => fold::compare(test, ty, left.bits, right.bits).into(),
                Operator::Binary(binary) => match fold::binary(binary, ty, left.bits, right.bits) {
                    None if live => return fail(self.span, "this `#if` divides by zero"),
                    bits => Value { bits: bits.unwrap_or(0), unsigned },
                },
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool, depth: usize) -> Result<Value> {
        if depth > limits::NESTING {
            return too_much(self.span, "this `#if` is nested deeper than", limits::NESTING);
        }
        let Some((token, rest)) = self.rest.split_first() else { return self.unreadable() };
        self.rest = rest;
        Ok(match (token.class, &*token.text) {
            (_, "(") => {
                let value = self.conditional(live, depth + 1)?;
                if self.eat(")") { value } else { return self.unreadable() }
            }
            (_, "+") => self.unary(live, depth + 1)?,
            (_, "!") => (self.unary(live, depth + 1)?.bits == 0).into(),
            (_, sign @ ("-" | "~")) => {
                let value = self.unary(live, depth + 1)?;
                Value { bits: (!value.bits).wrapping_add((sign == "-").into()), ..value }
            }
            (Class::Word, word @ ("true" | "false")) => (word == "true").into(),
            (Class::Word, _) => {
                self.undefined = self.undefined.or(live.then_some(token));
                false.into()
            }
            (Class::Character, _) => {
                Value { bits: literal::character(token)? as i8 as u64, unsigned: false }
            }
            (Class::Number, text) => match literal::number(token)? {
                (basic, _) if basic.ty().is_float() => return self.unreadable(),
                (_, bits) => Value { bits, unsigned: text.contains(['u', 'U']) || bits >> 63 == 1 },
            },
            _ => return self.unreadable(),
        })
    }
}
