//! A text with its lines indexed, so that drawing a screenful costs the same in any file.

use std::ops::Range;

const TAB_STOP: usize = 4;

#[derive(Clone, Debug)]
pub struct Text {
    text: String,
    /// The offset of each line. Never empty.
    starts: Vec<usize>,
    widest: usize,
}

impl Text {
    pub fn new(text: String) -> Self {
        let mut new = Self { text, starts: Vec::new(), widest: 0 };
        new.starts = std::iter::once(0).chain(line_starts(&new.text, 0)).collect();
        new.widen(0..new.line_count());
        new
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// At least the columns of the widest line.
    pub fn widest(&self) -> usize {
        self.widest
    }

    /// The bytes of a line, counted from 0, without its ending.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.starts[line];
        let end = self.starts.get(line + 1).map_or(self.text.len(), |next| next - 1);
        start..end - usize::from(self.text[start..end].ends_with('\r'))
    }

    pub fn line(&self, line: usize) -> &str {
        &self.text[self.line_range(line)]
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The column at which `offset` is drawn, or the line's nearer end if it lies outside.
    pub fn column(&self, line: usize, offset: usize) -> usize {
        let within = offset.saturating_sub(self.starts[line]);
        cells(self.line(line)).take_while(|cell| cell.offset < within).map(|cell| cell.width).sum()
    }

    /// The gap between characters that is nearest to `column`.
    pub fn offset_at(&self, line: usize, column: f32) -> usize {
        let range = self.line_range(line);
        cells(self.line(line))
            .find(|cell| column < cell.column as f32 + cell.width as f32 / 2.0)
            .map_or(range.end, |cell| range.start + cell.offset)
    }

    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        let (first, last) = (self.line_of(range.start), self.line_of(range.end));
        for start in &mut self.starts[last + 1..] {
            *start = *start - range.len() + with.len();
        }
        self.starts.splice(first + 1..=last, line_starts(with, range.start));
        self.text.replace_range(range.clone(), with);
        self.widen(first..self.line_of(range.start + with.len()) + 1);
    }

    fn widen(&mut self, lines: Range<usize>) {
        let widths = lines.map(|line| self.column(line, usize::MAX));
        self.widest = widths.fold(self.widest, usize::max);
    }
}

fn line_starts(text: &str, base: usize) -> impl Iterator<Item = usize> {
    text.match_indices('\n').map(move |(at, _)| base + at + 1)
}

/// A character of a line, and the columns that it covers.
pub struct Cell {
    pub offset: usize,
    pub character: char,
    pub column: usize,
    pub width: usize,
}

pub fn cells(line: &str) -> impl Iterator<Item = Cell> {
    let mut next = 0;
    line.char_indices().map(move |(offset, character)| {
        let column = next;
        let width = if character == '\t' { TAB_STOP - column % TAB_STOP } else { 1 };
        next += width;
        Cell { offset, character, column, width }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_the_index_of_a_fresh_text() {
        let original = "one\r\ntwo\n\nfour";
        for start in 0..=original.len() {
            for end in start..=original.len() {
                for with in ["", "x", "\n", "a\nb\n"] {
                    let mut text = Text::new(original.into());
                    text.replace(start..end, with);
                    assert_eq!(text.starts, Text::new(text.text.clone()).starts);
                }
            }
        }
    }

    #[test]
    fn columns_count_tab_stops_and_characters() {
        let text = Text::new("é\tb\r\nc".into());
        assert_eq!(text.line(0), "é\tb");
        assert_eq!(text.column(0, 3), 4);
        assert_eq!(text.offset_at(0, 3.9), 3);
        assert_eq!(text.offset_at(0, 99.0), 4);
    }
}
