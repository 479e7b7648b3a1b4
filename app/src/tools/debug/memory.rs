//! One array at a time, with the elements that have just changed.

use egui::Ui;
use ptxplay_runtime::Element;
use ptxplay_runtime::simulator::{Debugger, Subject};
use serde_json::{Value, json};

use crate::theme::Palette;
use crate::tools::Target;
use crate::tools::sheet::{self, Cell, Sheet};
use crate::tools::storage::{self, Storage};
use crate::tools::target::choose_index;
use crate::widgets;

/// A longer array is shown, and watched for changes, this many bytes at a time.
const WINDOW: usize = 1 << 18;
const PRINTED: &str = "Printed";

#[derive(Default)]
pub struct MemoryView {
    /// The shared variables and buffers of the launch of this number.
    storages: Option<(usize, Vec<Storage>)>,
    /// The title of what is shown.
    chosen: String,
    /// The type that the user reads it as, if not its own.
    element: Option<Element>,
    page: usize,
    /// Its window at the last pause, and at the one before.
    now: Option<Snapshot>,
    before: Option<Snapshot>,
    reveal: bool,
}

struct Snapshot {
    time: u64,
    /// For shared or local memory, the launch, block, warp and lane that it belongs to.
    owner: Option<(usize, [u32; 3], usize, usize)>,
    bytes: Vec<u8>,
}

struct Shown<'a> {
    title: String,
    element: Element,
    bytes: &'a [u8],
}

impl MemoryView {
    pub fn forget(&mut self) {
        (self.storages, self.now, self.before) = (None, None, None);
    }

    fn arrays<'a>(&self, target: &Target, debugger: &'a Debugger) -> Vec<Shown<'a>> {
        let shared = debugger.shared();
        let storages = self.storages.iter().flat_map(|it| &it.1).map(|storage| {
            let bytes = match (&storage.variable, target.job.element(&storage.name, 0)) {
                (Some(name), _) => shared.iter().find(|it| it.name == name).map(|it| it.bytes),
                (None, Some(Subject::Global { allocation, .. })) => {
                    Some(debugger.timeline().memory().bytes(allocation))
                }
                (None, _) => None,
            };
            Shown { title: storage.title(), element: storage.element, bytes: bytes.unwrap_or(&[]) }
        });
        let locals = debugger.locals().into_iter().map(|variable| Shown {
            title: format!("local {}", storage::source_name(variable.name)),
            element: if variable.bytes.len() < 4 { Element::U8 } else { Element::I32 },
            bytes: variable.bytes,
        });
        storages.chain(locals).collect()
    }

    fn window<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        bytes.chunks(WINDOW).nth(self.page).unwrap_or(&[])
    }

    fn choose(&mut self, title: &str) {
        title.clone_into(&mut self.chosen);
        (self.element, self.page, self.now, self.before) = (None, 0, None, None);
    }

    pub fn update(&mut self, target: &Target, debugger: &Debugger) {
        let (stage, time) = (debugger.timeline().stage(), debugger.timeline().time());
        if self.storages.as_ref().is_none_or(|it| it.0 != stage) {
            self.storages = Some((stage, Storage::all(target, stage)));
        }
        let arrays = self.arrays(target, debugger);
        if self.chosen != PRINTED && arrays.iter().all(|it| it.title != self.chosen) {
            self.choose(arrays.first().map_or(PRINTED, |it| &it.title));
        }
        let Some(shown) = arrays.iter().find(|it| it.title == self.chosen) else { return };
        let focus = debugger.focus();
        let owner = match shown.title.split_once(' ') {
            Some(("shared", _)) => Some((stage, focus.block, 0, 0)),
            Some(("local", _)) => Some((stage, focus.block, focus.warp, focus.lane)),
            _ => None,
        };
        let last =
            self.now.replace(Snapshot { time, owner, bytes: self.window(shown.bytes).to_vec() });
        match last.filter(|last| last.owner == owner) {
            Some(last) if last.time == time => {}
            last => (self.before, self.reveal) = (last, true),
        }
    }

    fn has_changed(&self, index: usize, size: usize) -> bool {
        let range = index * size..(index + 1) * size;
        let pair = self.now.as_ref().zip(self.before.as_ref());
        pair.is_some_and(|(now, before)| {
            before.bytes.get(range.clone()).is_some_and(|old| Some(old) != now.bytes.get(range))
        })
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        target: &Target,
        debugger: &Debugger,
        title: impl FnOnce(&mut Ui),
    ) {
        let arrays = self.arrays(target, debugger);
        let shown = arrays.iter().find(|it| it.title == self.chosen);
        let (mut chosen, mut page) = (self.chosen.clone(), self.page);
        let mut element = shown.map(|shown| self.element.unwrap_or(shown.element));
        let right = |ui: &mut Ui, (): &mut ()| {
            if let Some(element) = &mut element {
                let types = Vec::from_iter(Element::ALL.iter().map(|&it| (it, it.name(), "")));
                if widgets::choice(ui, "Read the bytes as", element, &types) {
                    self.element = Some(*element);
                }
            }
            let pages = shown.map_or(0, |shown| shown.bytes.len().div_ceil(WINDOW));
            if pages > 1 {
                choose_index(ui, "Page of the array", &mut page, pages as u64);
            }
            let titles = arrays.iter().map(|it| &it.title[..]).chain([PRINTED]);
            let options = Vec::from_iter(titles.map(|it| (it.to_owned(), it, "")));
            widgets::choice(ui, "Array to watch", &mut chosen, &options);
        };
        widgets::sides(ui, &mut (), |ui, ()| title(ui), right);
        if chosen != self.chosen || page != self.page {
            if chosen != self.chosen {
                self.choose(&chosen);
            } else {
                (self.page, self.now, self.before) = (page, None, None);
            }
            self.update(target, debugger);
            return ui.ctx().request_repaint();
        }
        match element.zip(self.now.as_ref()) {
            None => printed(ui, debugger.timeline().printed()),
            Some((_, now)) if now.bytes.is_empty() => {
                widgets::placeholder(ui, "Shared memory lasts only as long as its block.");
            }
            Some((element, now)) => self.values(ui, element, &now.bytes),
        }
        self.reveal = false;
    }

    fn values(&self, ui: &mut Ui, element: Element, bytes: &[u8]) {
        let (palette, size) = (Palette::of(ui), element.bytes());
        let (count, first) = (bytes.len() / size, self.page * WINDOW / size);
        let text = |from: &[u8], index: usize| {
            from.get(index * size..(index + 1) * size).map(|it| storage::text(element, it))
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
    pub fn observe(&self, target: &Target, debugger: &Debugger) -> Value {
        let arrays = self.arrays(target, debugger);
        let Some(shown) = arrays.iter().find(|it| it.title == self.chosen) else {
            return json!(null);
        };
        let element = self.element.unwrap_or(shown.element);
        let values = self.window(shown.bytes).chunks_exact(element.bytes()).take(256);
        let values = Vec::from_iter(values.map(|bytes| storage::text(element, bytes)));
        let changed = (0..values.len()).filter(|&index| self.has_changed(index, element.bytes()));
        json!({ "title": shown.title, "changed": Vec::from_iter(changed), "values": values })
    }
}

fn printed(ui: &mut Ui, text: &str) {
    const SHOWN_BYTES: usize = 8192;
    if text.is_empty() {
        return widgets::placeholder(ui, "Nothing has been printed yet.");
    }
    let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(SHOWN_BYTES))..];
    egui::ScrollArea::both().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        ui.add(egui::Label::new(egui::RichText::new(tail).monospace()).extend());
    });
}
