//! The result: which buffer to show and how, and saving it.

use egui::Ui;
use ptxplay_launch::{Array, Colors, Element, Show, View, ViewKind};

use super::snapshots::{self, Snapshots};
use super::verdict;
use crate::ui::commands;
use crate::ui::icons::Icon;
use crate::ui::tools::Tools;
use crate::ui::views::Series;
use crate::ui::widgets::{self, Look, choice};
use ptxplay_session::workspace::Command;
use ptxplay_session::workspace::{Part, Snapshot, Workspace};

const KINDS: [(ViewKind, &str, &str); 7] = [
    (ViewKind::Table, "Table", "Every element, as a number"),
    (
        ViewKind::Plot,
        "Plot",
        "The elements in order. Drag to pan, Ctrl and scroll to zoom, double-click to reset",
    ),
    (ViewKind::Bars, "Bars", "A bar for each element"),
    (ViewKind::Histogram, "Histogram", "How often each value occurs"),
    (ViewKind::Heatmap, "Heat map", "A colour for each element"),
    (ViewKind::Image, "Image", "Grey or colour pixels: integers to 255, floats to 1"),
    (ViewKind::Points, "Points", "Each row as a point in two or three dimensions"),
];
const MOMENTS: [(Show, &str, &str); 3] = [
    (Show::After, "After", "The buffer as the launches left it"),
    (Show::Before, "Before", "The buffer as the launches found it"),
    (Show::Difference, "Difference", "After, less before"),
];
const COLORS: [(Colors, &str); 4] = [
    (Colors::Viridis, "Viridis"),
    (Colors::Inferno, "Inferno"),
    (Colors::Gray, "Grey"),
    (Colors::Diverging, "Blue to red, around 0"),
];

#[derive(Default)]
pub struct ResultsPanel {
    /// Whether to show what was printed, if the user has said.
    printed: Option<bool>,
    /// What the first result suggested, kept so that later ones do not change the subject.
    suggested: Option<View>,
    snapshots: Snapshots,
}

impl ResultsPanel {
    pub fn ui(&mut self, ui: &mut Ui, workspace: &mut Workspace, tools: &mut Tools) {
        widgets::card(ui, "results", 8.0, |ui| {
            let Some(snapshot) = workspace.runs.snapshot.clone() else {
                verdict::banners(ui, workspace);
                return verdict::waiting(ui, workspace);
            };
            let mut view = self.view(workspace, &snapshot);
            if workspace.shows(Part::Views) {
                self.toolbar(ui, workspace, &snapshot, &mut view);
            }
            verdict::banners(ui, workspace);
            tools.banner(ui, workspace);
            let room = ui.available_size()
                - egui::vec2(0.0, verdict::FOOTER + ui.spacing().item_spacing.y);
            ui.allocate_ui(room.max(egui::Vec2::splat(1.0)), |ui| {
                // What is on show is not the result of the work as it stands.
                if (workspace.runs.failure.is_some() && !snapshot.faulted)
                    || workspace.runs.prepared.error.is_some()
                {
                    ui.multiply_opacity(0.3);
                }
                let mut shown = workspace.pins.clone();
                shown
                    .extend(Some(snapshot.clone()).filter(|_| {
                        workspace.pins.iter().all(|pin| pin.serial != snapshot.serial)
                    }));
                let (outline, pinned) = (&workspace.runs.prepared.outline, workspace.pins.len());
                // Zooming and scrolling belong to one view of one work.
                let id = (workspace.generation, format!("{view:?}"));
                let unpinned = ui
                    .push_id(id, |ui| self.snapshots.ui(ui, &shown, pinned, view.as_ref(), outline))
                    .inner;
                if let Some(index) = unpinned {
                    workspace.pins.remove(index);
                }
            });
            verdict::footer(ui, workspace, &snapshot);
        });
    }

    /// `None` stands for the printed lines.
    fn view(&mut self, workspace: &Workspace, snapshot: &Snapshot) -> Option<View> {
        let exists = |view: &&View| snapshot.after().iter().any(|(name, _)| *name == view.buffer);
        let asked = workspace.work.view.iter().chain(&workspace.work.file.views).find(exists);
        if self.printed.unwrap_or(workspace.work.view.is_none() && has_printed(snapshot)) {
            return None;
        }
        if asked.is_none()
            && snapshot.outcome.is_some()
            && self.suggested.as_ref().filter(exists).is_none()
        {
            self.suggested = snapshots::first_view(snapshot);
        }
        asked
            .or(self.suggested.as_ref().filter(exists))
            .cloned()
            .or_else(|| snapshots::first_view(snapshot))
    }

    fn toolbar(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        snapshot: &Snapshot,
        view: &mut Option<View>,
    ) {
        let before = view.clone();
        let tabs = workspace.work.file.views.clone();
        let labels = Vec::from_iter(
            tabs.iter().map(|tab| tab.title.clone().unwrap_or_else(|| tab.buffer.clone())),
        );
        let characters: usize = labels.iter().map(|label| label.chars().count() + 2).sum();
        let one_row = ui.available_width()
            > 370.0 + 7.0 * characters as f32 + if has_printed(snapshot) { 70.0 } else { 0.0 };
        let mut asked_printed = false;
        let left = |ui: &mut Ui, (_, view): &mut (&mut Workspace, &mut Option<View>)| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let area = egui::ScrollArea::horizontal()
                .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            area.show(ui, |ui| {
                for (tab, label) in tabs.iter().zip(&labels) {
                    if widgets::tab(ui, view.as_ref() == Some(tab), label).clicked() {
                        **view = Some(tab.clone());
                    }
                }
                if tabs.is_empty()
                    && !snapshot.before.is_empty()
                    && widgets::tab(ui, view.is_some(), "Result").clicked()
                    && view.is_none()
                {
                    **view = snapshots::first_view(snapshot);
                }
                if has_printed(snapshot) || view.is_none() {
                    asked_printed = widgets::tab(ui, view.is_none(), "Printed")
                        .on_hover_text("What printf wrote")
                        .clicked();
                }
            });
        };
        let right = |ui: &mut Ui, (workspace, view): &mut (&mut Workspace, &mut Option<View>)| {
            ui.spacing_mut().item_spacing.x = 2.0;
            widgets::menu(ui, Icon::Menu, "Result options", "Save, compare, and colours", |ui| {
                menu(ui, workspace, snapshot, view.as_mut())
            });
            commands::button(ui, workspace, Command::Pin, Look::IconOnly);
            if let Some(view) = view.as_mut().filter(|_| one_row) {
                ui.spacing_mut().item_spacing.x = 4.0;
                (0..3).rev().for_each(|which| chooser(ui, which, snapshot, view));
            }
        };
        widgets::sides(ui, &mut (&mut *workspace, &mut *view), left, right);
        if let Some(view) = view.as_mut().filter(|_| !one_row) {
            ui.horizontal(|ui| (0..3).for_each(|which| chooser(ui, which, snapshot, view)));
        }
        if asked_printed {
            self.printed = Some(true);
        } else if *view != before {
            self.printed = Some(false);
            workspace.work.view =
                view.clone().filter(|view| Some(view) != tabs.first() || has_printed(snapshot));
            workspace.adjusted();
        }
    }
}

fn has_printed(snapshot: &Snapshot) -> bool {
    snapshot.outcome.as_ref().is_some_and(|outcome| !outcome.printed.is_empty())
}

/// The list for the buffer, the kind of picture or the moment: 0, 1 or 2.
fn chooser(ui: &mut Ui, which: usize, snapshot: &Snapshot, view: &mut View) {
    match which {
        0 => {
            let names = Vec::from_iter(
                snapshot
                    .after()
                    .iter()
                    .enumerate()
                    .map(|(index, (name, _))| (index, name.as_str(), "")),
            );
            let mut index = names.iter().position(|(_, name, _)| *name == view.buffer).unwrap_or(0);
            if choice(ui, "Buffer to show", &mut index, &names) {
                let (name, array) = &snapshot.after()[index];
                let prepared = snapshot
                    .file
                    .views
                    .iter()
                    .find(|it| it.buffer == *name && it.show == view.show);
                let mut new = prepared
                    .filter(|_| view.kind != ViewKind::Table)
                    .cloned()
                    .unwrap_or_else(|| snapshots::suited(name, array));
                new.show = view.show;
                new.kind = if view.kind == ViewKind::Table { view.kind } else { new.kind };
                *view = new;
            }
        }
        1 => {
            if choice(ui, "Kind of view", &mut view.kind, &KINDS) {
                (view.range, view.log, view.title) = (None, false, None);
            }
        }
        _ => {
            if choice(ui, "Moment to show", &mut view.show, &MOMENTS) {
                (view.range, view.title) = (None, None);
            }
        }
    }
}

fn menu(ui: &mut Ui, workspace: &mut Workspace, snapshot: &Snapshot, view: Option<&mut View>) {
    commands::button(ui, workspace, Command::Compare, Look::MenuItem);
    commands::button(ui, workspace, Command::EnlargeResult, Look::MenuItem);
    ui.separator();
    let Some(view) = view else {
        if ui.button("Copy the printed lines").clicked() {
            let printed = snapshot.outcome.as_ref().map(|it| it.printed.join("\n"));
            commands::copy(ui, workspace, "What was printed", printed.unwrap_or_default());
        }
        return;
    };
    save_items(ui, workspace, snapshot, view);
    let buffers = snapshot.after();
    if matches!(
        view.kind,
        ViewKind::Plot | ViewKind::Bars | ViewKind::Histogram | ViewKind::Heatmap
    ) {
        ui.separator();
        ui.checkbox(&mut view.log, "Logarithmic scale");
    }
    if view.kind == ViewKind::Heatmap {
        COLORS
            .into_iter()
            .for_each(|(colors, label)| _ = ui.radio_value(&mut view.colors, colors, label));
    }
    if !matches!(view.kind, ViewKind::Histogram | ViewKind::Points) && buffers.len() > 1 {
        ui.separator();
        for (name, _) in buffers.iter().filter(|(name, _)| *name != view.buffer).take(12) {
            let mut shown = view.with.contains(name);
            if ui.checkbox(&mut shown, format!("Also show {name}")).changed() {
                view.with.retain(|other| other != name);
                view.with.extend(shown.then(|| name.clone()));
            }
        }
    }
}

/// Each saves the moment that is on show, and names its file for that.
fn save_items(ui: &mut Ui, workspace: &mut Workspace, snapshot: &Snapshot, view: &View) {
    let Some(series) = snapshots::series(snapshot, view).into_iter().next() else { return };
    let name = &series.name;
    let stem = match view.show {
        Show::Before => format!("{name}-before"),
        Show::Difference => format!("{name}-difference"),
        _ => name.clone(),
    };
    let mut item =
        |format: &str, extension, tooltip: &str, bytes: &dyn Fn() -> Result<_, String>| {
            if ui.button(format!("Save {name} as {format}")).on_hover_text(tooltip).clicked() {
                match bytes() {
                    Ok(bytes) => workspace.save_file(&stem, extension, bytes),
                    Err(why) => workspace.fail(format!("This cannot be saved as {format}"), why),
                }
            }
        };
    let numbers = "The numbers on show: before, after, or their difference";
    item(".npy", "npy", numbers, &|| Ok(series.to_array()?.to_npy()));
    item("CSV", "csv", numbers, &|| Ok(series.to_array()?.to_csv().into_bytes()));
    let pixels = "A pixel for each element, as an image or a heat map";
    item("PNG", "png", pixels, &|| png(&series, view));
}

fn png(series: &Series, view: &View) -> Result<Vec<u8>, String> {
    // The screen has 8 bits a sample, and the file need not.
    let is_plain = view.kind == ViewKind::Image && view.range.is_none();
    if is_plain && series.has_16_bit_samples() && matches!(series.shape()[..], [_, _] | [_, _, 3]) {
        return series.to_array()?.to_png().map_err(|error| error.summary());
    }
    let image = crate::ui::views::pixels(series, view);
    let shape = [image.height() as u64, image.width() as u64, 4];
    let bytes = image.as_raw().to_vec();
    Array::new(Element::U8, &shape, bytes)
        .and_then(|array| array.to_png())
        .map_err(|error| error.summary())
}
