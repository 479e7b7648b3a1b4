//! Finds the PTX in what people paste and in what `cuobjdump` prints.
//!
//! Everything else is overwritten with spaces, byte for byte, so spans and line numbers stay
//! true to the text as given.

use std::borrow::Cow;
use std::ops::Range;

use ptxplay_source::{Diagnostic, Span};

use crate::read::lexer::Tokens;

/// What may stand before every line: a list's bullet, a diff's sign, a quote's mark, a ruler.
const MARKS: &str = "-+>*|:•│";

/// `text` with all but its PTX blanked, and a note for each part that was.
pub(crate) fn clean(text: &str) -> (Cow<'_, str>, Vec<Diagnostic>) {
    let unix = with_line_feeds(text);
    let mut page = Page { text: &unix, blanks: Vec::new(), notes: Vec::new() };
    let mut starts: Vec<_> = banners(&unix).collect();
    if let Some(&first) = starts.first() {
        page.note(first..first + "Fatbin".len(), "ignored the banners of `cuobjdump`".to_owned());
    }
    let quiet = !starts.is_empty();
    starts.insert(0, 0);
    starts.push(unix.len());
    for section in starts.windows(2) {
        page.section(section[0]..section[1], quiet);
    }
    let Page { blanks, notes, .. } = page;
    if blanks.is_empty() {
        return (unix, notes);
    }
    let mut bytes = unix.into_owned().into_bytes();
    for range in blanks {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    (Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()), notes)
}

/// A text whose lines end in a bare carriage return, with line feeds in their place.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    match text.trim_end().contains('\n') || !text.contains('\r') {
        true => Cow::Borrowed(text),
        false => Cow::Owned(text.replace('\r', "\n")),
    }
}

fn banners(text: &str) -> impl Iterator<Item = usize> {
    let found = text.contains("Fatbin ").then(|| text.match_indices("Fatbin "));
    found.into_iter().flatten().map(|(at, _)| at).filter(|&at| {
        let before = text[..at].trim_end_matches([' ', '\u{feff}']);
        let kind = &text[at + "Fatbin ".len()..];
        (before.is_empty() || before.ends_with('\n'))
            && ["ptx", "elf", "nvvm"].iter().any(|name| kind.starts_with(name))
    })
}

/// The margin of the first `.version` line: from the start of the line to the directive.
pub(crate) fn find_version(text: &str) -> Option<Range<usize>> {
    let first = Tokens::new(text).next();
    if first.text == ".version" {
        return Some(first.span.start as usize..first.span.start as usize);
    }
    text.match_indices(".version").find_map(|(at, directive)| {
        let after = text[at + directive.len()..].trim_start();
        let in_margin = |c: char| c.is_ascii_digit() || MARKS.contains(c) || is_space(c);
        let before = text[..at].trim_end_matches(in_margin);
        let begins_line = before.is_empty() || before.ends_with(['\n', '\r']);
        let numbered = after.starts_with(|first: char| first.is_ascii_digit());
        (begins_line && numbered).then_some(before.len()..at)
    })
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '\u{feff}')
}

struct Page<'a> {
    text: &'a str,
    blanks: Vec<Range<usize>>,
    notes: Vec<Diagnostic>,
}

impl<'a> Page<'a> {
    /// Keeps the one module in `range`, if there is one.
    fn section(&mut self, range: Range<usize>, quiet: bool) {
        let Some(margin) = find_version(&self.text[range.clone()]) else {
            return self.blanks.push(range);
        };
        let (start, margin) = (range.start + margin.start, &self.text[range.clone()][margin]);
        let above = &self.text[range.start..start];
        let is_code = |line: &str| {
            [".target", ".visible", ".entry", ".func"].iter().any(|word| line.starts_with(word))
        };
        let has_tokens = !Tokens::new(above).next().text.is_empty();
        // Code that stands too early is a mistake to report, and no page text.
        if has_tokens && !above.lines().any(|line| is_code(line.trim_start())) {
            self.ignore(range.start..start, "above `.version`", quiet);
        }

        let mut lines: Vec<_> = self.lines(start..range.end).collect();
        if !margin.chars().all(is_space) {
            self.strip_margins(&mut lines, margin, quiet);
        } else if let Some(Ok(number)) =
            above.trim_end().lines().next_back().map(|l| l.trim().parse())
        {
            self.strip_line_numbers(&mut lines, number, quiet);
        }
        let end = lines.iter().rfind(|line| may_end_module(&self.text[(*line).clone()]));
        let below = end.map_or(range.end, |line| line.end)..range.end;
        let is_text =
            |line: &Range<usize>| !Tokens::new(&self.text[line.clone()]).next().text.is_empty();
        if lines.iter().rev().take_while(|line| line.start >= below.start).any(is_text) {
            self.ignore(below, "after the PTX", quiet);
        }
    }

    fn lines(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.text[range.clone()].split_inclusive('\n').scan(range.start, |start, line| {
            let begin = std::mem::replace(start, *start + line.len());
            Some(begin..*start)
        })
    }

    /// Takes a margin shaped like `model` off each line that has one.
    fn strip_margins(&mut self, lines: &mut [Range<usize>], model: &str, quiet: bool) {
        let what = match model.contains(|c: char| c.is_ascii_digit()) {
            true => "the number".to_owned(),
            false => format!("the `{}`", model.trim_matches(is_space)),
        };
        if let Some(first) = lines.first().filter(|_| !quiet) {
            self.note(
                first.start..first.start + model.len(),
                format!("ignored {what} before each line"),
            );
        }
        // One digit stands for any number, and spaces do not count.
        let mut shape: Vec<_> = model
            .chars()
            .filter(|&c| !is_space(c))
            .map(|c| if c.is_ascii_digit() { '0' } else { c })
            .collect();
        shape.dedup_by(|a, b| *a == '0' && *b == '0');
        for line in lines {
            let rest = shape.iter().try_fold(&self.text[line.clone()], |rest, &part| {
                let rest = rest.trim_start_matches(is_space);
                let after = match part {
                    '0' => rest.trim_start_matches(|c: char| c.is_ascii_digit()),
                    mark => rest.strip_prefix(mark)?,
                };
                (after.len() < rest.len()).then_some(after)
            });
            if let Some(rest) = rest {
                self.blanks.push(line.start..line.end - rest.len());
                line.start = line.end - rest.len();
            }
        }
    }

    /// Drops line numbers that have lines of their own, between the lines of code. The `.version`
    /// line had the number `first`.
    fn strip_line_numbers(&mut self, lines: &mut [Range<usize>], first: u32, quiet: bool) {
        let mut next = u64::from(first) + 1;
        for (index, line) in lines.iter_mut().enumerate() {
            let is_next = self.text[line.clone()].trim().parse() == Ok(next);
            if index == 1 && !is_next {
                return;
            }
            if index == 1 && !quiet {
                self.note(line.clone(), "ignored the numbers between the lines".to_owned());
            }
            if is_next {
                self.blanks.push(line.clone());
                (line.start, next) = (line.end, next + 1);
            }
        }
    }

    fn ignore(&mut self, range: Range<usize>, place: &str, quiet: bool) {
        if !quiet {
            let text = &self.text[range.clone()];
            let count = text.trim().lines().count();
            let start = range.end - text.trim_start().len();
            let first = self.text[start..range.end].lines().next().unwrap_or_default();
            let lines = if count == 1 { "line" } else { "lines" };
            self.note(start..start + first.len(), format!("ignored {count} {lines} {place}"));
        }
        self.blanks.push(range);
    }

    fn note(&mut self, range: Range<usize>, message: String) {
        let line = 1 + self.text[..range.start].matches('\n').count() as u32;
        let end = range.start + self.text[range.clone()].trim_end().len();
        let span = Span::new(range.start as u32, end as u32, line);
        self.notes.push(Diagnostic::note(span, message));
    }
}

/// Whether `line` looks like code, so that what follows the last such line is page text.
fn may_end_module(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default().trim().trim_end_matches('\0');
    let directive =
        code.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    directive || code.starts_with('}') || code.ends_with([';', '{', '}']) || line.contains("*/")
}
