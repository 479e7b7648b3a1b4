//! A text being read or edited: its selection, its history, and which lines are shown.

use std::ops::Range;

use super::highlight::{Language, tokens};
use super::text::Text;

pub struct Editor {
    language: Language,
    text: Text,
    /// The selection's moving end, and its fixed one.
    caret: usize,
    anchor: usize,
    /// The column that moving up and down aims for.
    goal: Option<usize>,
    undo: Vec<Edit>,
    redo: Vec<Edit>,
    /// Counts the changes to the text.
    revision: u64,
    /// For each line, whether tidying hides it. A line that the user touched is never hidden.
    clutter: Vec<bool>,
    tidy: bool,
    /// The lines shown, in order. Never empty, and always holds the caret's.
    rows: Vec<usize>,
    /// For each line, whether it starts inside a block comment.
    in_comment: Vec<bool>,
}

/// Putting `text` in place of `range` takes an edit back.
struct Edit {
    range: Range<usize>,
    text: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Motion {
    Left,
    Right,
    WordLeft,
    WordRight,
    /// Down, or up if negative.
    Rows(isize),
    /// To where the code starts or, from there, to the margin.
    LineStart,
    LineEnd,
    Start,
    End,
}

impl Editor {
    pub fn new(language: Language, text: &str) -> Self {
        let text = Text::new(text.to_owned());
        let clutter: Vec<bool> = (0..text.line_count())
            .map(|line| language == Language::Ptx && is_clutter(text.line(line)))
            .collect();
        let first = clutter.iter().position(|hidden| !hidden).unwrap_or(0);
        let caret = text.line_range(first).start;
        let mut editor = Self {
            language,
            text,
            caret,
            anchor: caret,
            goal: None,
            undo: Vec::new(),
            redo: Vec::new(),
            revision: 0,
            clutter,
            tidy: true,
            rows: Vec::new(),
            in_comment: Vec::new(),
        };
        editor.find_comments();
        editor.list_rows();
        editor
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// The row that shows `line`, or the nearest after it.
    pub fn row_of(&self, line: usize) -> usize {
        self.rows.partition_point(|&shown| shown < line).min(self.rows.len() - 1)
    }

    pub fn starts_in_comment(&self, line: usize) -> bool {
        self.in_comment[line]
    }

    pub fn set_tidy(&mut self, tidy: bool) {
        if std::mem::replace(&mut self.tidy, tidy) != tidy {
            self.list_rows();
        }
    }

    /// Shows `line` even when tidy.
    pub fn unhide(&mut self, line: usize) {
        if self.clutter.get_mut(line).is_some_and(std::mem::take) {
            self.list_rows();
        }
    }

    pub fn caret(&self) -> usize {
        self.caret
    }

    pub fn selection(&self) -> Range<usize> {
        self.caret.min(self.anchor)..self.caret.max(self.anchor)
    }

    pub fn selected(&self) -> &str {
        &self.text.as_str()[self.selection()]
    }

    /// Puts the caret at `offset`; with `extend`, the selection's other end stays.
    pub fn place(&mut self, offset: usize, extend: bool) {
        self.caret = offset;
        self.goal = None;
        if !extend {
            self.anchor = offset;
        }
        self.unhide(self.text.line_of(offset));
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.anchor = range.start;
        self.place(range.end, true);
    }

    pub fn select_word(&mut self) {
        let (before, after) = self.text.as_str().split_at(self.caret);
        let start = before.trim_end_matches(is_word).len();
        self.select(start..self.caret + after.len() - after.trim_start_matches(is_word).len());
    }

    pub fn travel(&mut self, motion: Motion, extend: bool) {
        let selection = self.selection();
        let collapses = !extend && !selection.is_empty();
        let target = match motion {
            Motion::Left if collapses => selection.start,
            Motion::Right if collapses => selection.end,
            _ => self.target(motion),
        };
        let goal = matches!(motion, Motion::Rows(_)).then(|| self.goal_column());
        self.place(target, extend);
        self.goal = goal;
    }

    fn goal_column(&self) -> usize {
        self.goal.unwrap_or_else(|| self.text.column(self.text.line_of(self.caret), self.caret))
    }

    fn target(&self, motion: Motion) -> usize {
        let line = self.text.line_of(self.caret);
        let (row, range) = (self.row_of(line), self.text.line_range(line));
        let caret = self.caret.min(range.end);
        let text = self.text.as_str();
        let (before, after) = (&text[range.start..caret], &text[caret..range.end]);
        match motion {
            Motion::Left | Motion::WordLeft if before.is_empty() => {
                row.checked_sub(1).map_or(caret, |row| self.text.line_range(self.rows[row]).end)
            }
            Motion::Right | Motion::WordRight if after.is_empty() => {
                self.rows.get(row + 1).map_or(caret, |&line| self.text.line_range(line).start)
            }
            Motion::Left => text.floor_char_boundary(caret - 1),
            Motion::Right => text.ceil_char_boundary(caret + 1),
            Motion::WordLeft => {
                let kept = before.trim_end_matches(|c| !is_word(c)).trim_end_matches(is_word);
                range.start + kept.len()
            }
            Motion::WordRight => {
                let kept = after.trim_start_matches(|c| !is_word(c)).trim_start_matches(is_word);
                range.end - kept.len()
            }
            Motion::Rows(count) => {
                let row = row.saturating_add_signed(count).min(self.rows.len() - 1);
                self.text.offset_at(self.rows[row], self.goal_column() as f32)
            }
            Motion::LineStart => {
                let code = range.end - text[range.clone()].trim_start().len();
                if caret == code { range.start } else { code }
            }
            Motion::LineEnd => range.end,
            Motion::Start => 0,
            Motion::End => text.len(),
        }
    }

    /// Replaces the selection.
    pub fn insert(&mut self, text: &str) {
        let range = self.selection();
        if range.is_empty() && text.is_empty() {
            return;
        }
        let typing = range.is_empty() && text.chars().count() == 1 && text.chars().all(is_word);
        let back = self.apply(Edit { range, text: text.to_owned() });
        self.redo.clear();
        // A word is taken back in one step.
        match self.undo.last_mut() {
            Some(last) if typing && last.range.end == back.range.start => {
                last.range.end = back.range.end;
            }
            _ => self.undo.push(back),
        }
    }

    /// Removes the selection, or else what `motion` passes over.
    pub fn delete(&mut self, motion: Motion) {
        if self.selection().is_empty() {
            self.travel(motion, true);
        }
        self.insert("");
    }

    /// Removes so many characters round the caret, as a phone's keyboard does to correct a word. It
    /// knows nothing of a selection, so that goes in their place, as with Backspace.
    pub fn delete_surrounding(&mut self, before: usize, after: usize) {
        if self.selection().is_empty() {
            let (head, tail) = self.text.as_str().split_at(self.caret);
            let before: usize = head.chars().rev().take(before).map(char::len_utf8).sum();
            let after: usize = tail.chars().take(after).map(char::len_utf8).sum();
            self.select(self.caret - before..self.caret + after);
        }
        self.insert("");
    }

    pub fn undo(&mut self) {
        if let Some(edit) = self.undo.pop() {
            let back = self.apply(edit);
            self.redo.push(back);
        }
    }

    pub fn redo(&mut self) {
        if let Some(edit) = self.redo.pop() {
            let back = self.apply(edit);
            self.undo.push(back);
        }
    }

    fn apply(&mut self, Edit { range, text }: Edit) -> Edit {
        let inserted = range.start..range.start + text.len();
        let removed = self.text.as_str()[range.clone()].to_owned();
        let lines = self.text.line_of(range.start)..=self.text.line_of(range.end);
        self.clutter.splice(lines, text.split('\n').map(|_| false));
        self.text.replace(range, &text);
        self.revision += 1;
        self.find_comments();
        self.list_rows();
        self.place(inserted.end, false);
        Edit { range: inserted, text: removed }
    }

    fn find_comments(&mut self) {
        let mut open = false;
        let starts = (0..self.text.line_count()).map(|line| {
            let (line, was_open) = (self.text.line(line), open);
            if line.contains('*') {
                tokens(self.language, line, &mut open);
            }
            was_open
        });
        self.in_comment = starts.collect();
    }

    fn list_rows(&mut self) {
        let caret = self.text.line_of(self.caret.min(self.text.as_str().len()));
        let shown = |&line: &usize| !self.tidy || !self.clutter[line] || line == caret;
        self.rows = (0..self.text.line_count()).filter(shown).collect();
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '%' | '$')
}

/// Blank lines and line information, which make up half of what nvcc writes.
fn is_clutter(line: &str) -> bool {
    matches!(line.split_whitespace().next(), None | Some(".loc" | ".file"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_is_undone_a_word_at_a_time() {
        let mut editor = Editor::new(Language::Ptx, "\tret;");
        editor.travel(Motion::LineEnd, false);
        editor.break_line();
        "exit; é".chars().for_each(|c| editor.insert(&c.to_string()));
        editor.delete(Motion::Left);
        assert_eq!(editor.text().as_str(), "\tret;\n\texit; ");
        (0..3).for_each(|_| editor.undo());
        assert_eq!(editor.text().as_str(), "\tret;\n\texit");
        editor.redo();
        assert_eq!(editor.text().as_str(), "\tret;\n\texit;");
    }

    #[test]
    fn the_caret_steps_over_hidden_lines_and_new_blank_lines_stay() {
        let mut editor = Editor::new(Language::Ptx, "a\n.loc 1 2 3\n\nb");
        assert_eq!(editor.rows(), [0, 3]);
        editor.travel(Motion::Rows(1), false);
        editor.break_line();
        editor.break_line();
        assert_eq!(editor.rows(), [0, 3, 4, 5]);
        editor.set_tidy(false);
        assert_eq!(editor.rows().len(), 6);
    }

    #[test]
    fn a_correction_counts_characters_and_stops_at_the_ends() {
        let mut editor = Editor::new(Language::Cuda, "a = thé€;");
        editor.place("a = thé".len(), false);
        editor.delete_surrounding(2, 1);
        assert_eq!(editor.text().as_str(), "a = t;");
        editor.delete_surrounding(99, 99);
        assert_eq!(editor.text().as_str(), "");
        (0..2).for_each(|_| editor.undo());
        assert_eq!(editor.text().as_str(), "a = thé€;");
    }

    #[test]
    fn a_windows_line_ending_is_deleted_whole() {
        let mut editor = Editor::new(Language::Cuda, "a\r\nb");
        editor.travel(Motion::LineEnd, false);
        editor.delete(Motion::Right);
        assert_eq!(editor.text().as_str(), "ab");
    }
}
