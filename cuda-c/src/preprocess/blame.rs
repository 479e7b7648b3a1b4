//! Says when a macro is behind a message, as after `#define N 16;`.

use ptxplay_source::{Diagnostic, Sources};

use super::spell;
use crate::lex::{Class, lex};

/// Adds help to each message that points at a macro, or at a line with one that looks mistaken.
pub fn blame_macros(sources: &Sources, messages: &mut [Diagnostic]) {
    if messages.iter().all(|message| message.help.is_some() || message.span.line == 0) {
        return;
    }
    let files: Vec<_> = sources.iter().map(|(id, file)| lex(&file.text, Some(id))).collect();
    let definitions: Vec<_> = (files.iter().rev())
        .flat_map(|tokens| tokens.chunk_by(|_, next| !next.starts_line))
        .filter_map(|line| match line {
            [hash, word, name, body @ ..]
                if hash.is("#") && word.is("define") && body.first()?.after_space =>
            {
                Some((name, body))
            }
            _ => None,
        })
        .collect();
    for message in messages.iter_mut().filter(|message| message.help.is_none()) {
        let (span, tokens) = (message.span, &files[message.span.file.0 as usize]);
        let first = tokens.partition_point(|token| token.span.line < span.line);
        let line =
            tokens[first..].iter().take_while(|token| token.span.line == span.line).take(200);
        message.help = line.filter(|token| token.class == Class::Word).find_map(|word| {
            let (name, body) = definitions.iter().rfind(|(name, _)| {
                name.text == word.text
                    && (name.span.file != span.file || name.span.line < span.line)
            })?;
            let mistaken =
                body[0].is("=") || body[0].class == Class::Number && body[body.len() - 1].is(";");
            let advice = if mistaken { ": a `#define` takes no `=` or `;`" } else { "" };
            (mistaken || word.span == span)
                .then(|| format!("`{}` is a macro for `{:.60}`{advice}", name.text, spell(body)))
        });
    }
}
