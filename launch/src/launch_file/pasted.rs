//! What editors, chats and web pages do to a launch file.

use std::borrow::Cow;
use std::ops::Range;

use ptxplay_runtime::Message;
use ptxplay_source::blank_wrapping;
use toml::de::DeTable;

/// `text` with line feeds if it has none, and with what a notebook or a chat put round it blanked.
/// Every byte keeps its place, and valid TOML is never changed.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\r') && !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    match blank_wrapping(&text) {
        Cow::Owned(blanked) if DeTable::parse(&text).is_err() => blanked.into(),
        _ => text,
    }
}

/// What [`clean`] made of `written`, without its byte order mark and the blanks that were its
/// wrapping.
pub(super) fn unwrapped<'a>(cleaned: &'a str, written: &str) -> &'a str {
    let text = cleaned.trim_start_matches('\u{feff}');
    if cleaned.trim().len() == written.trim().len() {
        return text;
    }
    let start = text[..text.len() - text.trim_start().len()].rfind('\n').map_or(0, |at| at + 1);
    let end = text.trim_end().len().max(start);
    &text[start..text[end..].find('\n').map_or(text.len(), |at| end + at + 1)]
}

/// The character at a syntax error, or just after it, that only looks like the one TOML wants.
pub(super) fn lookalike(text: &str, error: Range<usize>) -> Option<(Message, Range<usize>)> {
    let (start, end) = (error.start, text.ceil_char_boundary(error.end + 1));
    text.get(start..end)?.char_indices().find_map(|(at, found)| {
        let (name, advice) = match found {
            '\u{201c}' | '\u{201d}' | '\u{201e}' | '\u{2018}' | '\u{2019}' => {
                ("a curly quotation mark", "write a straight one, \"")
            }
            '\u{2212}' | '\u{2013}' => ("a typographic dash", "write a plain minus, -"),
            '\u{200b}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
            _ if found.is_whitespace() && !found.is_ascii() => {
                ("a no-break or other special space", "write a plain space")
            }
            _ => return None,
        };
        let message = Message::error(format!("this is {name} (U+{:04X})", u32::from(found)));
        Some((message.help(advice.to_owned()), start + at..start + at + found.len_utf8()))
    })
}
