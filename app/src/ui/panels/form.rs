//! Rows of a label and a control, each followed by what is wrong with it.

use egui::{Label, RichText, Ui, vec2};
use ptxplay_runtime::Place;
use ptxplay_session::protocol::Message;

use super::field::{Field, Typed};
use crate::ui::theme::Palette;
use crate::ui::widgets::{paragraph, problem};
use crate::ui::wording::{sentence, sentences};

const LABEL_WIDTH: f32 = 84.0;

pub struct Form {
    generation: u64,
    /// The runtime's complaints, each with the key of the launch file that it is about.
    complaints: Vec<(String, String)>,
    /// What the fields of the row being drawn cannot use.
    pending: Vec<String>,
    /// What they skipped or assumed.
    notes: Vec<String>,
    pub changed: bool,
    /// Whether any field holds text that cannot be used.
    pub invalid: bool,
}

impl Form {
    pub fn new(generation: u64, messages: &[Message]) -> Self {
        let keyed = messages.iter().filter_map(|message| match &message.place {
            Place::Key(key) => Some((key.clone(), sentences(message))),
            _ => None,
        });
        let complaints = keyed.collect();
        let (pending, notes) = Default::default();
        Self { generation, complaints, pending, notes, changed: false, invalid: false }
    }

    pub fn field<'a>(&self, name: &'a str, tooltip: &'a str) -> Field<'a> {
        Field::new(name, tooltip, self.generation)
    }

    pub fn take(&mut self, typed: Typed) {
        self.changed |= typed.changed;
        self.invalid |= typed.problem.is_some();
        self.pending.extend(typed.problem);
        self.notes.extend(typed.notes);
    }

    /// `key` is the row's key in the launch file.
    pub fn row(
        &mut self,
        ui: &mut Ui,
        label: impl Into<RichText>,
        key: &str,
        control: impl FnOnce(&mut Ui, &mut Self),
    ) {
        ui.horizontal(|ui| {
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 24.0), layout, |ui| {
                ui.set_min_width(LABEL_WIDTH);
                ui.add(Label::new(label.into()).truncate());
            });
            control(ui, self);
        });
        self.report(ui, key);
    }

    /// Shows the complaints about `key` and the keys under it that no row has shown yet.
    pub fn report(&mut self, ui: &mut Ui, key: &str) {
        let under = |(about, _): &mut (String, String)| {
            about.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let complaints = self.complaints.extract_if(.., under).map(|(_, text)| text);
        for text in self.pending.drain(..).map(|text| sentence(&text)).chain(complaints) {
            problem(ui, &text);
        }
        for note in self.notes.drain(..) {
            paragraph(ui, &sentence(&note), Palette::of(ui).warning);
        }
    }
}
