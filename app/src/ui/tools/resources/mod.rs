//! What kernels ask of an NVIDIA GPU: those of the open PTX, or those of a report.

mod occupancy;
mod rows;
mod table;

use egui::{RichText, Ui};
use ptxplay_kernels::{Entry, PTX, REPORT};
use ptxplay_session::client::{JobHandle, Pending, Poll};
use ptxplay_session::protocol::tools::{KernelResources, ListResources, ResourceList};
use ptxplay_session::protocol::{JobId, OpenedReport};
use ptxplay_session::workspace::{Command, Dialog, Fetches, Workspace};
use serde_json::{Value, json};

use self::rows::Assumed;
use self::table::Table;
use crate::ui::theme::Palette;
use crate::ui::widgets::{self, callout, paragraph};
use crate::ui::wording::{counted, sentence};

const MAKE_ONE: &str = "PTX does not say how many registers a kernel needs. Open or paste what \
    `nvcc -Xptxas -v -c kernel.cu` prints, or try numbers with the slider.";

#[derive(Default)]
pub struct Resources {
    opened: Option<OpenedReport>,
    /// Whether the table is of all that `opened` names, and not of the PTX's kernels.
    shows_report: bool,
    gallery: Option<GalleryReport>,
    /// The PTX's kernels, and what they were made from.
    rows: Vec<KernelResources>,
    job: Option<JobId>,
    listing: Option<(Pending<ResourceList>, JobHandle)>,
    has_listed: bool,
    /// Where their registers came from.
    origin: Option<String>,
    assumed: Assumed,
    table: Table,
}

/// The gallery's report for an entry, and the PTX that it is true of.
struct GalleryReport {
    entry: &'static Entry,
    fetches: Option<Fetches>,
    report_and_ptx: Option<(String, String)>,
}

impl GalleryReport {
    fn fetch(workspace: &mut Workspace, entry: &'static Entry) -> Self {
        let mut fetches = Fetches::default();
        for name in [REPORT, PTX] {
            match entry.text(name) {
                Some(text) => fetches.insert(name, text.into()),
                None => fetches.add(
                    &workspace.client.waker(),
                    &mut *workspace.host,
                    name,
                    &entry.url(name),
                ),
            }
        }
        Self { entry, fetches: Some(fetches), report_and_ptx: None }
    }

    /// True when it has just arrived.
    fn poll(&mut self) -> bool {
        let Some(files) = self.fetches.as_mut().and_then(Fetches::poll) else { return false };
        let text = |name| {
            String::from_utf8(files.iter().flatten().find(|it| it.name == name)?.bytes.clone()).ok()
        };
        (self.fetches, self.report_and_ptx) = (None, text(REPORT).zip(text(PTX)));
        true
    }
}

impl Resources {
    pub fn open(&mut self, report: OpenedReport) {
        *self = Self { opened: Some(report), shows_report: true, ..Self::default() };
    }

    /// Turns to a new work's kernels. True if a report's were on show.
    pub fn leave_report(&mut self) -> bool {
        let shown = self.shows_report;
        *self = Self { opened: self.opened.take(), ..Self::default() };
        shown
    }

    pub fn is_busy(&self) -> bool {
        self.listing.is_some() || self.gallery.as_ref().is_some_and(|it| it.fetches.is_some())
    }

    pub fn tick(&mut self, workspace: &mut Workspace) {
        if self.gallery.as_ref().map(|it| it.entry) != workspace.work.entry {
            self.gallery = workspace.work.entry.map(|it| GalleryReport::fetch(workspace, it));
        }
        let has_arrived = self.gallery.as_mut().is_some_and(GalleryReport::poll);
        if let Some(job) = &workspace.runs.prepared.readable
            && (self.job.replace(job.id()) != Some(job.id()) || has_arrived)
        {
            // An edit changes what the assembler would make of the kernel.
            let gallery = self.gallery.as_ref().and_then(|it| it.report_and_ptx.as_ref());
            let gallery = gallery.filter(|(_, ptx)| ptx == workspace.work.ptx());
            let pending = workspace.client.call(ListResources {
                job: job.id(),
                report: self.opened.as_ref().map(|opened| opened.report.clone()),
                gallery_report: gallery.map(|(report, _)| report.clone()),
                architecture: self.assumed.architecture.map(|it| it.to_string()),
            });
            self.listing = Some((pending, job.clone()));
        }
        match self.listing.as_ref().map(|(pending, _)| pending.poll()) {
            None | Some(Poll::Waiting) => return,
            Some(Poll::Abandoned) => {}
            Some(Poll::Ready(list)) => self.take(list),
        }
        self.listing = None;
    }

    fn take(&mut self, list: ResourceList) {
        let opened = self.opened.as_ref().filter(|_| list.reported > 0);
        // A report that is about this PTX alone says more beside its launches.
        let is_first = !std::mem::replace(&mut self.has_listed, true);
        if is_first && opened.is_some_and(|it| list.reported == it.kernels.len()) {
            self.shows_report = false;
        }
        self.origin = match opened {
            Some(opened) => Some(opened.name.clone()),
            None => list.has_gallery_report.then(|| "the gallery's report".to_owned()),
        };
        self.rows = list.kernels;
        self.table.outdate();
    }

    fn shown(&self) -> &[KernelResources] {
        self.opened.as_ref().filter(|_| self.shows_report).map_or(&self.rows, |it| &it.kernels)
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
                (self.opened, self.job, shows_report) = (None, None, false);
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

    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let is_roomy = ui.available_width() > 620.0;
        let buttons = |ui: &mut Ui, workspace: &mut Workspace| {
            let tooltip = "The output of ptxas -v, alone or in a build log, or a SASS listing";
            if ui.button("Paste a report…").on_hover_text(tooltip).clicked() {
                workspace.dialog = Some(Dialog::Paste);
            }
            if ui.button("Open a report…").on_hover_text(tooltip).clicked() {
                workspace.execute(Command::Open);
            }
        };
        if is_roomy {
            widgets::sides(ui, workspace, |ui, _| self.tabs(ui), buttons);
        } else {
            ui.horizontal(|ui| self.tabs(ui));
            ui.horizontal(|ui| buttons(ui, workspace));
        }
        self.notes(ui);
        let opened = self.opened.as_ref().filter(|_| self.shows_report);
        let rows = opened.map_or(&self.rows, |opened| &opened.kernels);
        if rows.is_empty() {
            return widgets::placeholder(ui, "There is no kernel to show.");
        }
        let before = self.assumed;
        ui.horizontal_wrapped(|ui| {
            if rows.len() > 1 {
                self.table.search(ui);
            }
            let origin = self.origin.as_ref().filter(|_| opened.is_none());
            let origin =
                origin.map(|name| format!(", with registers from {name}")).unwrap_or_default();
            let text =
                format!("{}{origin}. Memory is in bytes.", counted(rows.len() as u64, "kernel"));
            ui.label(RichText::new(text).small().weak());
        });
        let height = ui.available_height();
        self.table.ui(ui, rows, &self.assumed, (height - occupancy::HEIGHT).max(height * 0.4));
        ui.separator();
        if let Some(row) = self.table.chosen(rows) {
            let area = egui::ScrollArea::vertical().id_salt("occupancy").auto_shrink(false);
            area.show(ui, |ui| occupancy::ui(ui, row, &mut self.assumed));
        }
        if self.assumed != before {
            // A report may have a row for the architecture that is now chosen.
            self.job.take_if(|_| {
                !self.shows_report && self.assumed.architecture != before.architecture
            });
            self.table.outdate();
            ui.ctx().request_repaint();
        }
    }
}
