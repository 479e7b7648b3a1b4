//! The tooltip that says what a line of PTX does.

use egui::{Response, RichText, Tooltip, Ui};
use ptxplay_ptx::{Explanation, explain};

use crate::ui::code::Editor;
use crate::ui::theme::Palette;
use crate::ui::widgets::paragraph;

/// The word at `offset` if it can be explained, or else the line's instruction.
pub fn at(editor: &Editor, offset: usize) -> Option<(String, Explanation)> {
    let text = editor.text();
    let range = text.line_range(text.line_of(offset));
    let line = text.as_str()[range.clone()].split("//").next()?;
    let (before, after) = line.split_at_checked(offset - range.start)?;
    let in_word = |c: char| c.is_alphanumeric() || "._%$".contains(c);
    let word = &line[before.trim_end_matches(in_word).len()
        ..line.len() - after.trim_start_matches(in_word).len()];
    let mut words = line.split([' ', '\t', ';', '{']).filter(|word| !word.is_empty());
    let mnemonic = words.find(|word| !word.starts_with('@') && !word.ends_with(':'));
    [Some(word), mnemonic]
        .into_iter()
        .flatten()
        .find_map(|word| Some((word.to_owned(), explain(word)?)))
}

pub fn ui(ui: &mut Ui, word: &str, explanation: &Explanation) {
    let palette = Palette::of(ui);
    ui.label(RichText::new(word).monospace().size(14.0).color(palette.strong));
    paragraph(ui, &explanation.summary, palette.text);
    ui.spacing_mut().item_spacing.y = 2.0;
    for (suffix, meaning) in &explanation.suffixes {
        paragraph(ui, &format!("`{suffix}`  {meaning}"), palette.weak);
    }
}

/// Above the pane if there is room, so that it hides none of the lines that are lit.
pub fn tooltip(pane: &Response) -> Tooltip<'static> {
    const ROOM: f32 = 240.0;
    let mut tooltip = Tooltip::for_enabled(pane);
    if pane.rect.top() < ROOM {
        return tooltip.at_pointer();
    }
    tooltip.popup = tooltip.popup.anchor(pane.rect).align(egui::RectAlign::TOP_START);
    tooltip
}
