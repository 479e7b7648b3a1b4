//! What editors, chats and web pages do to a launch file.

use std::borrow::Cow;
use std::ops::Range;

use ptxplay_runtime::Message;

/// `text` with line feeds if it has none, and with a Markdown fence round it made a comment. Every
/// byte keeps its place, and valid TOML is never changed.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\r') && !text.trim_end().contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    if text.trim_start_matches('\u{feff}').trim_start().starts_with("```") {
        let close = text.trim_end().strip_suffix("```").map(str::len);
        for at in [text.find("```"), close].into_iter().flatten() {
            text.to_mut().replace_range(at..=at, "#");
        }
    }
    text
}

/// A text from [`clean`], without its byte order mark and what was its fence.
pub(super) fn unfenced(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    let Some(fenced) = text.trim_start().strip_prefix("#``") else { return text };
    let inside = fenced.split_once('\n').map_or("", |(_, inside)| inside);
    inside.trim_end().strip_suffix("#``").unwrap_or(inside)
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
