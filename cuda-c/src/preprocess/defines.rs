//! Macros from the command line.

use ptxplay_source::{FileId, Span};

use super::macros::Macros;
use crate::error::{Result, advise, fail};
use crate::lex::{Class, lex};

/// Defines what one `-D` holds.
pub fn define(macros: &mut Macros, flag: &str) -> Result<()> {
    for definition in split(flag) {
        let (head, value) = definition.split_once('=').unwrap_or((&definition, "1"));
        // These spans are never shown: what a macro makes has the span of its use.
        let written = lex(head, Some(FileId::MAIN));
        let named = match &written[..] {
            [name] => name.class == Class::Word,
            [name, open, .., close] => {
                name.class == Class::Word && open.is("(") && !open.after_space && close.is(")")
            }
            _ => false,
        };
        if !named {
            let help = "write `-D NAME`, `-D NAME=VALUE` or `-D 'F(x)=BODY'`";
            return advise(Span::default(), format!("`-D {flag}` names no macro"), help);
        }
        let tokens = lex(&format!("{head} {value}"), Some(FileId::MAIN));
        if let Err(error) = macros.define(&tokens[0], &tokens[1..]) {
            return fail(Span::default(), format!("in `-D {flag}`: {}", error.message));
        }
    }
    Ok(())
}

/// nvcc takes `A,B=2` for two macros. A comma in brackets or quotes, or after a `\`, parts nothing.
fn split(flag: &str) -> Vec<String> {
    let (mut definitions, mut present) = (Vec::new(), String::new());
    let (mut depth, mut quote) = (0_usize, None);
    for character in flag.chars() {
        let escaped = present.ends_with('\\');
        match character {
            ',' if escaped => _ = present.pop(),
            '"' | '\'' if quote == Some(character) && !escaped => quote = None,
            _ if quote.is_some() => {}
            '"' => quote = Some(character),
            '\'' if !present.ends_with(|last: char| last.is_ascii_digit()) => {
                quote = Some(character)
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => {
                definitions.push(std::mem::take(&mut present));
                continue;
            }
            _ => {}
        }
        present.push(character);
    }
    definitions.push(present);
    definitions
}
