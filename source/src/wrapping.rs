//! What notebooks and chats put round a file's text.

use std::borrow::Cow;
use std::ops::Range;

/// The marks round comments and strings of several lines, in which a fence is only text.
const QUOTES: [(&str, &str); 4] =
    [("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''"), ("R\"(", ")\"")];
/// What a fence calls the commands that a chat puts beside its code.
const SHELLS: [&str; 7] = ["bash", "sh", "shell", "console", "powershell", "bat", "cmd"];

/// `text` with spaces in place of a notebook's first line, such as `%%writefile k.cu`, of Markdown
/// fences, and of the prose round those. Every byte keeps its place, so spans stay true to `text`.
pub fn blank_wrapping(text: &str) -> Cow<'_, str> {
    if !["```", "~~~", "%%"].iter().any(|sign| text.contains(sign)) {
        return Cow::Borrowed(text);
    }
    let blanks = wrapping(text);
    if blanks.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut blanked, mut done) = (String::with_capacity(text.len()), 0);
    for range in blanks {
        blanked.push_str(&text[done..range.start]);
        done = range.end;
        let blank = |byte: u8| if b"\r\n".contains(&byte) { char::from(byte) } else { ' ' };
        blanked.extend(text[range].bytes().map(blank));
    }
    Cow::Owned(blanked + &text[done..])
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    /// Between fences.
    Code,
    /// Between fences that name a shell.
    Commands,
}

/// The lines to blank, in order.
fn wrapping(text: &str) -> Vec<Range<usize>> {
    let (mut blanks, mut prose) = (Vec::new(), Vec::new());
    let (mut place, mut closer, mut end) = (Place::Outside, None, 0);
    // Nothing outside the fences is dropped if any of it might be meant.
    let (mut has_code_inside, mut has_code_outside) = (false, false);
    let mut is_first = true;
    for whole in text.split_inclusive(['\n', '\r']) {
        let range = end..end + whole.len();
        end = range.end;
        let line = whole.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        if let Some(language) = fence(line).filter(|_| closer.is_none()) {
            place = match place {
                Place::Outside if SHELLS.contains(&language) => Place::Commands,
                Place::Outside => Place::Code,
                Place::Code | Place::Commands => Place::Outside,
            };
            blanks.push(range);
            is_first = true;
        } else if std::mem::take(&mut is_first) && is_cell_magic(line) {
            blanks.push(range);
        } else if place == Place::Commands {
            prose.push(range);
        } else if place == Place::Code {
            has_code_inside = true;
            closer = open_quote(line, closer);
        } else {
            closer = open_quote(line, closer);
            has_code_outside |= closer.is_some() || could_be_code(line);
            // Once there is code, no more is gathered: a long file would only fill memory.
            prose.extend((!has_code_outside).then_some(range));
        }
    }
    if has_code_inside && !has_code_outside {
        blanks.append(&mut prose);
        blanks.sort_by_key(|range| range.start);
    }
    blanks
}

/// The language that a fence names, if `line` is one.
fn fence(line: &str) -> Option<&str> {
    let mark = ['`', '~'].into_iter().find(|&mark| line.chars().take(3).eq([mark; 3]))?;
    let label = line.trim_start_matches(mark).trim_start();
    let is_code = label.contains(['`', ';', '(']) || label.contains("*/");
    (!is_code).then(|| label.split(' ').next().unwrap_or_default())
}

fn is_cell_magic(line: &str) -> bool {
    line.strip_prefix("%%").is_some_and(|name| name.starts_with(|c: char| c.is_ascii_lowercase()))
}

/// The mark that is awaited after `line`, where `closer` was awaited before it.
fn open_quote(mut line: &str, mut closer: Option<&'static str>) -> Option<&'static str> {
    while let Some(first) = line.chars().next() {
        let opened = QUOTES.iter().find(|(opener, _)| line.starts_with(opener));
        let length;
        (closer, length) = match (closer, opened) {
            (Some(mark), _) if line.starts_with(mark) => (None, mark.len()),
            (None, _) if line.starts_with("//") => return None,
            (None, Some(&(opener, mark))) => (Some(mark), opener.len()),
            _ => (closer, first.len_utf8()),
        };
        line = &line[length..];
    }
    closer
}

/// Whether `line` might be C, PTX, TOML or numbers, and not a sentence.
fn could_be_code(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default().split("/*").next().unwrap_or_default();
    let is_key = |key: &str| !key.trim().contains([' ', '`']);
    let is_directive = |name: &str| name.trim_start().starts_with(|c: char| c.is_ascii_lowercase());
    let is_word = |c: char| c.is_alphabetic() && !"eE".contains(c);
    code.trim_end().ends_with([';', '{', '}'])
        || code.starts_with(['.', '[', '_'])
        || code.strip_prefix('#').is_some_and(is_directive)
        || code.split_once('=').is_some_and(|(key, _)| is_key(key))
        || code.contains(|c: char| c.is_ascii_digit()) && !code.contains(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lines that are left, with their numbers.
    fn left(text: &str) -> Vec<String> {
        let blanked = blank_wrapping(text);
        assert_eq!(blanked.len(), text.len());
        let lines = (1..).zip(blanked.lines()).filter(|(_, line)| !line.trim().is_empty());
        lines.map(|(number, line)| format!("{number} {line}")).collect()
    }

    #[test]
    fn the_code_keeps_its_lines() {
        for text in [
            "%%writefile é.cu\nint x;",
            "\u{feff}%%cuda\r\nint x;\r\n",
            "```cuda\nint x;\n```",
            "~~~ c++\nint x;\n~~~\n",
            "````\nint x;\n````\nThat’s all: `x = 0`.\n```bash\nnvcc k.cu\n```\n",
            "```\nint x;",
        ] {
            assert_eq!(left(text), ["2 int x;"], "{text}");
        }
        assert_eq!(left("## Answer\nTry:\n```python\n%%cuda\nint x;\n```"), ["5 int x;"]);
    }

    #[test]
    fn code_outside_a_fence_stays() {
        assert_eq!(left("#define N 4\n```c\nint x;\n```"), ["1 #define N 4", "3 int x;"]);
        assert_eq!(left("```c\nint x;\n```\nint y; // more"), ["2 int x;", "4 int y; // more"]);
        assert_eq!(left("a,b\n1,2\n```"), ["1 a,b", "2 1,2"]);
    }

    #[test]
    fn a_fence_or_a_percent_sign_in_the_code_is_its_own() {
        for text in
            ["/* Use:\n```\nf();\n```\n*/", "task = \"\"\"\n```c\nx\n```\n\"\"\"", "asm(\n%%tid"]
        {
            assert_eq!(blank_wrapping(text), text);
            let lines = text.lines().count();
            assert_eq!(left(&format!("```\n{text}\n```")).len(), lines, "{text}");
        }
    }
}
