//! One array at a time, with the elements that have just changed.

use egui::Ui;
use ptxplay_launch::Element;
use ptxplay_session::protocol::tools::{ArrayPage, PAGE_BYTES, Paused};
use serde_json::{Value, json};

use super::element_text;
use crate::ui::theme::Palette;
use crate::ui::tools::sheet::{self, Cell, Sheet};
use crate::ui::tools::target::choose_index;
use crate::ui::widgets;

const PRINTED: &str = "Printed";

#[derive(Default)]
pub struct MemoryView {
    /// The title of what is shown.
    chosen: String,
    /// The type that the user reads it as, if not its own.
    element: Option<Element>,
    page: usize,
    /// Its page at the last pause, and at the one before.
    now: Option<ArrayPage>,
    before: Option<ArrayPage>,
    /// The time of `now`.
    time: u64,
    reveal: bool,
}

impl MemoryView {
    pub fn forget(&mut self) {
        (self.now, self.before) = (None, None);
    }

    /// The title and the page to ask for.
    pub fn wanted(&self) -> (String, usize) {
        (self.chosen.clone(), self.page)
    }

    fn choose(&mut self, title: &str) {
        title.clone_into(&mut self.chosen);
        (self.element, self.page, self.now, self.before) = (None, 0, None, None);
    }

    /// Takes the page out of `paused`.
    pub fn update(&mut self, paused: &mut Paused) {
        if self.chosen != PRINTED && !paused.arrays.contains(&self.chosen) {
            self.choose(paused.arrays.first().map_or(PRINTED, |title| title));
        }
        let is_wanted = |page: &ArrayPage| page.title == self.chosen && page.number == self.page;
        let Some(page) = paused.page.take().filter(is_wanted) else { return };
        let owner = page.owner;
        let last =
            self.now.replace(page).filter(|last| (last.owner, last.number) == (owner, self.page));
        if std::mem::replace(&mut self.time, paused.time) != paused.time || last.is_none() {
            (self.before, self.reveal) = (last, true);
        }
    }

    fn has_changed(&self, index: usize, size: usize) -> bool {
        let range = index * size..(index + 1) * size;
        let pair = self.now.as_ref().zip(self.before.as_ref());
        pair.is_some_and(|(now, before)| {
            before.bytes.get(range.clone()).is_some_and(|old| Some(old) != now.bytes.get(range))
        })
    }

    /// Whether another array or page has been chosen, and is to be asked for.
    pub fn ui(&mut self, ui: &mut Ui, paused: &Paused, title: impl FnOnce(&mut Ui)) -> bool {
        let (mut chosen, mut page) = self.wanted();
        let mut element = self.now.as_ref().map(|now| self.element.unwrap_or(now.element));
        let right = |ui: &mut Ui, (): &mut ()| {
            if let Some(element) = &mut element {
                let types = Vec::from_iter(Element::ALL.iter().map(|&it| (it, it.name(), "")));
                if widgets::choice(ui, "Read the bytes as", element, &types) {
                    self.element = Some(*element);
                }
            }
            let pages = self.now.as_ref().map_or(0, |now| now.pages);
            if pages > 1 {
                choose_index(ui, "Page of the array", &mut page, pages as u64);
            }
            let titles = paused.arrays.iter().map(String::as_str).chain([PRINTED]);
            let options = Vec::from_iter(titles.map(|it| (it.to_owned(), it, "")));
            widgets::choice(ui, "Array to watch", &mut chosen, &options);
        };
        widgets::sides(ui, &mut (), |ui, ()| title(ui), right);
        if chosen != self.chosen {
            self.choose(&chosen);
            return true;
        }
        match element.zip(self.now.as_ref()) {
            None if self.chosen == PRINTED => printed(ui, &paused.printed),
            None => {}
            Some((_, now)) if now.bytes.is_empty() => {
                widgets::placeholder(ui, "Shared memory lasts only as long as its block.");
            }
            Some((element, now)) => self.values(ui, element, now),
        }
        self.reveal = false;
        std::mem::replace(&mut self.page, page) != page
    }

    fn values(&self, ui: &mut Ui, element: Element, page: &ArrayPage) {
        let (palette, size, bytes) = (Palette::of(ui), element.bytes(), &page.bytes);
        let (count, first) = (bytes.len() / size, page.number * PAGE_BYTES / size);
        let text = |from: &[u8], index: usize| {
            from.get(index * size..(index + 1) * size).map(|it| element_text(element, it))
        };
        let heading_width = (first + count).to_string().len().max(3);
        // In steps, so that the columns seldom move as values come and go.
        let sample = (0..count.min(128)).chain((0..count).step_by(count / 128 + 1));
        let longest = sample.filter_map(|index| text(bytes, index)).map(|it| it.len()).max();
        let cell_width = longest.unwrap_or(1).next_multiple_of(4);
        let room = ui.available_width() - sheet::width(ui, heading_width) - 8.0;
        let columns = 1 << ((room / sheet::width(ui, cell_width)) as usize).max(1).ilog2();
        let changed = self.reveal.then(|| (0..count).find(|&it| self.has_changed(it, size)));
        Sheet {
            name: "Array values",
            rows: count.div_ceil(columns),
            columns,
            heading_width,
            cell_width,
            row_heading: &|row| Cell::new(first + row * columns, palette.weak),
            column_heading: &|column| Cell::new(format!("+{column}"), palette.weak),
            cell: &|row, column| {
                let index = row * columns + column;
                let fill =
                    self.has_changed(index, size).then(|| palette.tint(palette.warning, 0.28));
                Cell { fill, ..Cell::new(text(bytes, index).unwrap_or_default(), palette.text) }
            },
            whole_row: &|_| None,
            tooltip: &|row, column| {
                let index = row * columns + column;
                let Some(value) = text(bytes, index) else { return "Past the end".to_owned() };
                let before = self.before.as_ref().filter(|_| self.has_changed(index, size));
                let old = before.and_then(|before| text(&before.bytes, index));
                let old = old.map(|old| format!("\nAt the last pause it was {old}."));
                format!("{}[{}] = {value}{}", self.chosen, first + index, old.unwrap_or_default())
            },
            reveal: changed.flatten().map(|index| (index / columns, 0)),
        }
        .ui(ui);
    }

    /// The title of the array on show, its first values, and which of them have just changed.
    pub fn observe(&self) -> Value {
        let Some(shown) = &self.now else { return Value::Null };
        let element = self.element.unwrap_or(shown.element);
        let values = shown.bytes.chunks_exact(element.bytes()).take(256);
        let values = Vec::from_iter(values.map(|bytes| element_text(element, bytes)));
        let changed = (0..values.len()).filter(|&index| self.has_changed(index, element.bytes()));
        json!({ "title": shown.title, "changed": Vec::from_iter(changed), "values": values })
    }
}

fn printed(ui: &mut Ui, text: &str) {
    if text.is_empty() {
        return widgets::placeholder(ui, "Nothing has been printed yet.");
    }
    egui::ScrollArea::both().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(text).monospace()).extend());
    });
}
