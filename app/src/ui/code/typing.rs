//! Indentation and comments: what keys do beyond putting their character in.

use std::ops::Range;

use super::editor::{Editor, Motion};
use super::highlight::Language;

const SPACES: &str = "    ";

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

impl Editor {
    /// One level of indentation, as the text already writes it.
    fn unit(&self) -> &'static str {
        let lines = self.text().as_str().lines().take(500);
        // A block comment's stars stand one column in.
        let mut indents = lines.filter(|line| !line.trim_start().starts_with('*')).map(indent_of);
        match indents.find(|indent| !indent.is_empty()) {
            _ if self.language() == Language::Ptx => "\t",
            Some(indent) if indent.starts_with('\t') => "\t",
            Some("  ") => "  ",
            _ => SPACES,
        }
    }

    /// The text of the selection's first line that stands before it.
    fn head(&self) -> &str {
        let (text, start) = (self.text(), self.selection().start);
        &text.as_str()[text.line_range(text.line_of(start)).start..start]
    }

    /// A closing brace at the start of a line goes under the line that opened its block.
    pub fn type_text(&mut self, typed: &str) {
        let (head, selection) = (self.head(), self.selection());
        if typed == "}" && selection.is_empty() && indent_of(head) == head {
            let start = selection.start - head.len();
            if let Some(opening) = opening(&self.text().as_str()[..start]) {
                let indent = indent_of(self.text().line(self.text().line_of(opening))).to_owned();
                self.select(start..selection.end);
                return self.insert(&(indent + "}"));
            }
        }
        self.insert(typed);
    }

    pub fn break_line(&mut self) {
        let (head, unit) = (self.head(), self.unit());
        let indent = format!("\n{}", indent_of(head));
        if !head.trim_end().ends_with('{') {
            return self.insert(&indent);
        }
        let closes = self.text().as_str()[self.selection().end..].starts_with('}');
        let tail = if closes { indent.as_str() } else { "" };
        self.insert(&format!("{indent}{unit}{tail}"));
        self.place(self.caret() - tail.len(), false);
    }

    /// Indents the selected lines, or moves on to the next level within a line.
    pub fn tab(&mut self) {
        let unit = self.unit();
        if self.selected().contains('\n') {
            let indented = |line: &str| match line.trim() {
                "" => line.to_owned(),
                _ => format!("{unit}{line}"),
            };
            return self.change_lines(indented);
        }
        self.insert(&unit[self.head().chars().count() % unit.len()..]);
    }

    pub fn outdent(&mut self) {
        let width = self.unit().len().max(2);
        self.change_lines(|line| {
            let spaces = line.len() - line.trim_start_matches(' ').len();
            line.strip_prefix('\t').unwrap_or(&line[spaces.min(width)..]).to_owned()
        });
    }

    /// Within an indentation of spaces, it takes a whole level.
    pub fn backspace(&mut self) {
        let (head, caret) = (self.head(), self.caret());
        if self.selection().is_empty() && !head.is_empty() && head.bytes().all(|it| it == b' ') {
            self.select(caret - 1 - (head.len() - 1) % self.unit().len()..caret);
        }
        self.delete(Motion::Left);
    }

    /// Comments the selected lines out or, if they all are, back in.
    pub fn toggle_comment(&mut self) {
        let lines = &self.text().as_str()[self.selected_lines()];
        let code = || lines.lines().filter(|line| !line.trim().is_empty());
        let is_out = code().all(|line| line[indent_of(line).len()..].starts_with("//"));
        let margin = code().map(|line| indent_of(line).len()).min().unwrap_or(0);
        self.change_lines(|line| match line.split_once("//") {
            _ if line.trim().is_empty() => line.to_owned(),
            Some((indent, rest)) if is_out => {
                format!("{indent}{}", rest.strip_prefix(' ').unwrap_or(rest))
            }
            _ => format!("{}// {}", &line[..margin], &line[margin..]),
        });
    }

    /// The whole of each line that the selection touches.
    fn selected_lines(&self) -> Range<usize> {
        let (text, selection) = (self.text(), self.selection());
        let last = selection.end - usize::from(self.selected().ends_with('\n'));
        text.line_range(text.line_of(selection.start)).start
            ..text.line_range(text.line_of(last)).end
    }

    /// Changes the starts of the selected lines, in one step of the history.
    fn change_lines(&mut self, change: impl Fn(&str) -> String) {
        let (range, selection) = (self.selected_lines(), self.selection());
        let old = &self.text().as_str()[range.clone()];
        let new = Vec::from_iter(old.split('\n').map(change)).join("\n");
        if new == old {
            return;
        }
        self.select(range.clone());
        self.insert(&new);
        let end = range.start + new.len();
        if selection.is_empty() {
            let caret = end.saturating_sub(range.end.saturating_sub(selection.end));
            self.place(caret.max(range.start), false);
        } else {
            self.select(range.start..end);
        }
    }
}

/// Where the block that is open at the end of `text` began.
fn opening(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.rmatch_indices(['{', '}']).find_map(|(at, brace)| {
        depth += if brace == "}" { 1 } else { -1 };
        (depth < 0).then_some(at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` marks the caret with `|`, or the selection with two.
    fn after(text: &str, keys: impl FnOnce(&mut Editor)) -> String {
        let mut editor = Editor::new(Language::Cuda, &text.replace('|', ""));
        let (start, end) = (text.find('|').unwrap(), text.rfind('|').unwrap());
        editor.select(start..end - usize::from(end > start));
        keys(&mut editor);
        let mut text = editor.text().as_str().to_owned();
        text.insert(editor.caret(), '|');
        text
    }

    #[test]
    fn a_block_is_indented_as_the_text_does_it() {
        assert_eq!(after("f() {|", Editor::break_line), "f() {\n    |");
        assert_eq!(after("\tif (a) {|}", Editor::break_line), "\tif (a) {\n\t\t|\n\t}");
        assert_eq!(after("{\n  a;|", Editor::break_line), "{\n  a;\n  |");
        assert_eq!(after("  |  a;", Editor::break_line), "  \n  |  a;");
        assert_eq!(after(" {\n  {}\n     |", |it| it.type_text("}")), " {\n  {}\n }|");
        assert_eq!(after("{ a |", |it| it.type_text("}")), "{ a }|");
    }

    #[test]
    fn tab_and_backspace_move_by_levels() {
        assert_eq!(after("é|", Editor::tab), "é   |");
        assert_eq!(after("a|\r\n\r\nb\r\n|c", Editor::tab), "    a\r\n\r\n    b|\r\nc");
        assert_eq!(after("    a\n      b|c", Editor::outdent), "    a\n  b|c");
        assert_eq!(after("    a\n        |b", Editor::backspace), "    a\n    |b");
        assert_eq!(after("    a |b", Editor::backspace), "    a|b");
    }

    #[test]
    fn lines_are_commented_out_and_in_and_undone_in_one_step() {
        assert_eq!(after("  |a\n\n    b|", Editor::toggle_comment), "  // a\n\n  //   b|");
        assert_eq!(after("  // é|x", Editor::toggle_comment), "  é|x");
        let undone = |editor: &mut Editor| {
            editor.toggle_comment();
            editor.undo();
        };
        assert_eq!(after("|a\nb|", undone), "a\nb|");
    }
}
