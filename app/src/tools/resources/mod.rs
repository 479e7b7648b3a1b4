//! What kernels ask of an NVIDIA GPU: those of the open PTX, or those of a report.

mod occupancy;
mod rows;
mod table;

use std::sync::Arc;

use egui::{RichText, Ui};
use ptxplay_kernels::{Entry, PTX, REPORT};
use ptxplay_runtime::LaunchFile;
use ptxplay_runtime::ptx::report::{self, Report};
use serde_json::{Value, json};

pub use self::rows::Opened;
use self::rows::{Assumed, Row};
use self::table::Table;
use crate::Host;
use crate::command::Command;
use crate::panels::form::sentence;
use crate::state::{Dialog, Prepared, State, Work};
use crate::task::{self, Task};
use crate::theme::Palette;
use crate::widgets::{self, callout, counted, paragraph};

const MAKE_ONE: &str = "PTX does not say how many registers a kernel needs. Open or paste what \
    `nvcc -Xptxas -v -c kernel.cu` prints, or try numbers with the slider.";

#[derive(Default)]
pub struct Resources {
    opened: Option<Opened>,
    /// Whether the table is of all that `opened` names, and not of the PTX's kernels.
    shows_report: bool,
    /// The gallery's report for the open entry, and the PTX that it is true of.
    shipped: Option<(&'static Entry, [Fetch; 2])>,
    /// The PTX's kernels, and what they were made from.
    rows: Vec<Row>,
    file: Option<Arc<LaunchFile>>,
    /// Where their registers came from.
    origin: Option<String>,
    assumed: Assumed,
    table: Table,
}

/// A file of the gallery.
struct Fetch {
    task: Option<Task<Result<Vec<u8>, String>>>,
    text: Option<String>,
}

impl Fetch {
    fn start(ctx: &egui::Context, host: &mut dyn Host, entry: &Entry, name: &str) -> Self {
        let text = entry.text(name).map(str::to_owned);
        let task = text.is_none().then(|| {
            let (task, reply) = Task::reply(ctx);
            host.fetch(&entry.url(name), reply);
            task
        });
        Self { task, text }
    }

    /// True when it has just arrived.
    fn poll(&mut self) -> bool {
        let Some(Ok(bytes)) = task::finish(&mut self.task) else { return false };
        self.text = Some(String::from_utf8_lossy(&bytes).into_owned());
        true
    }
}

impl Resources {
    pub fn open(&mut self, report: Opened) {
        *self = Self { opened: Some(report), shows_report: true, ..Self::default() };
    }

    /// Turns to a new work's kernels. True if a report's were on show.
    pub fn leave_report(&mut self) -> bool {
        let shown = self.shows_report;
        *self = Self { opened: self.opened.take(), ..Self::default() };
        shown
    }

    pub fn is_busy(&self) -> bool {
        self.shipped.iter().flat_map(|it| &it.1).any(|fetch| fetch.task.is_some())
    }

    pub fn tick(
        &mut self,
        ctx: &egui::Context,
        host: &mut dyn Host,
        work: &Work,
        prepared: &Prepared,
    ) {
        if self.shipped.as_ref().map(|it| it.0) != work.entry {
            let mut fetch = |entry| [REPORT, PTX].map(|name| Fetch::start(ctx, host, entry, name));
            self.shipped = work.entry.map(|entry| (entry, fetch(entry)));
        }
        let fetches = self.shipped.iter_mut().flat_map(|it| &mut it.1);
        let has_arrived = fetches.fold(false, |any, fetch| fetch.poll() | any);
        if !has_arrived && self.file.as_ref().is_some_and(|it| Arc::ptr_eq(it, &prepared.file)) {
            return;
        }
        let is_first = self.file.replace(prepared.file.clone()).is_none();
        let kernels = prepared.outline.program().map_or(&[][..], |program| program.kernels());
        let named = |report: &Report| {
            let names = report.kernels.iter();
            names.filter(|row| kernels.iter().any(|kernel| kernel.name == row.name)).count()
        };
        let opened = self.opened.as_ref().filter(|opened| named(&opened.report) > 0);
        let shipped = self.shipped.as_ref().and_then(|(_, [report, ptx])| {
            // An edit changes what the assembler would make of the kernel.
            let text = report.text.as_ref().filter(|_| ptx.text.as_deref() == Some(work.ptx()))?;
            report::read(text).ok()
        });
        // A report that is about this PTX alone says more beside its launches.
        if is_first && opened.is_some_and(|it| named(&it.report) == it.report.kernels.len()) {
            self.shows_report = false;
        }
        self.origin = match opened {
            Some(opened) => Some(opened.name.clone()),
            None => shipped.as_ref().map(|_| "the gallery's report".to_owned()),
        };
        let report = opened.map(|opened| &opened.report).or(shipped.as_ref());
        self.rows = rows::of_work(prepared, report, self.assumed.architecture);
        self.table.outdate();
    }

    fn shown(&self) -> &[Row] {
        self.opened.as_ref().filter(|_| self.shows_report).map_or(&self.rows, |it| &it.rows)
    }

    pub fn observe(&self) -> Value {
        let rows = self.shown();
        let chosen = self.table.chosen(rows).map(|row| {
            let occupancy = self.assumed.occupancy(row, true);
            json!({
                "name": row.short_name,
                "registers": row.resources.registers,
                "occupancy": occupancy.as_ref().map(|it| it.fraction),
                "limits": occupancy.as_ref().map(rows::limits),
            })
        });
        let listed = self.table.listed(rows).take(256);
        json!({ "kernels": rows.len(), "listed": Vec::from_iter(listed), "chosen": chosen })
    }

    fn tabs(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut shows_report = self.shows_report;
        let own = widgets::tab(ui, !shows_report, "This PTX");
        shows_report &= !own.on_hover_text("The kernels of the code that is open").clicked();
        if let Some(opened) = &self.opened {
            let name = String::from_iter(opened.name.chars().take(32));
            let tab = widgets::tab(ui, self.shows_report, &name);
            shows_report |= tab.on_hover_text("Every kernel that the report names").clicked();
            if widgets::remove_button(ui, "Close the report").clicked() {
                (self.opened, self.file, shows_report) = (None, None, false);
            }
        }
        if std::mem::replace(&mut self.shows_report, shows_report) != shows_report {
            (self.table, self.assumed) = Default::default();
        }
    }

    fn notes(&self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        match (self.opened.as_ref().filter(|_| self.shows_report), &self.origin) {
            (Some(opened), _) => {
                for note in &opened.report.notes {
                    let text = sentence(&note.message);
                    callout(ui, palette.warning, |ui| _ = paragraph(ui, &text, palette.text));
                }
            }
            (None, None) if !self.is_busy() => _ = paragraph(ui, MAKE_ONE, palette.weak),
            (None, _) => {}
        }
    }
}

pub fn ui(ui: &mut Ui, state: &mut State) {
    let is_roomy = ui.available_width() > 620.0;
    let buttons = |ui: &mut Ui, state: &mut State| {
        let tooltip = "The output of ptxas -v, alone or in a build log, or a SASS listing";
        if ui.button("Paste a report…").on_hover_text(tooltip).clicked() {
            state.dialog = Some(Dialog::Paste(String::new()));
        }
        if ui.button("Open a report…").on_hover_text(tooltip).clicked() {
            state.execute(Command::Open);
        }
    };
    if is_roomy {
        widgets::sides(ui, state, |ui, state| state.tools.resources.tabs(ui), buttons);
    } else {
        ui.horizontal(|ui| state.tools.resources.tabs(ui));
        ui.horizontal(|ui| buttons(ui, state));
    }
    let this = &mut state.tools.resources;
    this.notes(ui);
    let opened = this.opened.as_ref().filter(|_| this.shows_report);
    let rows = opened.map_or(&this.rows, |opened| &opened.rows);
    if rows.is_empty() {
        return widgets::placeholder(ui, "There is no kernel to show.");
    }
    let before = this.assumed;
    ui.horizontal_wrapped(|ui| {
        if rows.len() > 1 {
            this.table.search(ui);
        }
        let origin = this.origin.as_ref().filter(|_| opened.is_none());
        let origin = origin.map(|name| format!(", with registers from {name}")).unwrap_or_default();
        let text = format!("{}{origin}. Memory is in bytes.", counted(rows.len() as u64, "kernel"));
        ui.label(RichText::new(text).small().weak());
    });
    let height = ui.available_height();
    this.table.ui(ui, rows, &this.assumed, (height - occupancy::HEIGHT).max(height * 0.4));
    ui.separator();
    if let Some(row) = this.table.chosen(rows) {
        let area = egui::ScrollArea::vertical().id_salt("occupancy").auto_shrink(false);
        area.show(ui, |ui| occupancy::ui(ui, row, &mut this.assumed));
    }
    if this.assumed != before {
        // A report may have a row for the architecture that is now chosen.
        this.file
            .take_if(|_| !this.shows_report && this.assumed.architecture != before.architecture);
        this.table.outdate();
        ui.ctx().request_repaint();
    }
}
