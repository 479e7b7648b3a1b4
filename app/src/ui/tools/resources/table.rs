//! The table of kernels: filtered, sorted, and grouped by template.

use std::collections::{BTreeSet, HashMap};

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, vec2};

use super::rows::{Assumed, percent};
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::wording::grouped;
use ptxplay_session::protocol::tools::KernelResources;

const ROW: f32 = 22.0;
const FONT: FontId = FontId::monospace(12.5);
const NARROWEST_NAME: f32 = 190.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Kernel,
    Target,
    Registers,
    Shared,
    Constant,
    Stack,
    Spills,
    Barriers,
    Textures,
    Occupancy,
    WebGpu,
}

/// Each column after the name, with its width, heading and tooltip.
#[rustfmt::skip]
const COLUMNS: [(Column, f32, &str, &str); 10] = [
    (Column::Target, 66.0, "Target", "The architecture that it was compiled for"),
    (Column::Registers, 86.0, "Registers", "For each thread"),
    (Column::Shared, 70.0, "Shared", "Bytes of static shared memory for each block"),
    (Column::Constant, 84.0, "Constant", "Bytes of constant memory. A report counts the parameters too"),
    (Column::Stack, 58.0, "Stack", "Bytes of local memory for each thread"),
    (Column::Spills, 84.0, "Spills", "Bytes stored / bytes loaded because registers ran out"),
    (Column::Barriers, 78.0, "Barriers", "The named barriers that a block uses"),
    (Column::Textures, 82.0, "Textures", "The texture references that it uses"),
    (Column::Occupancy, 96.0, "Occupancy", "The share of a multiprocessor's warp slots that it fills, on the GPU and with the block chosen below"),
    (Column::WebGpu, 78.0, "WebGPU", "Whether that block is within the limits that every WebGPU device offers"),
];

enum Line {
    Group { template: String, count: usize },
    Kernel { index: usize, is_member: bool },
}

#[derive(Default)]
pub struct Table {
    filter: String,
    /// The column, and whether the largest come first.
    sort: Option<(Column, bool)>,
    folded: BTreeSet<String>,
    chosen: Option<usize>,
    /// `None` after a change.
    lines: Option<Vec<Line>>,
}

/// What a column sorts by and shows, unless the figure is unknown, and whether it is bad news.
fn cell(column: Column, row: &KernelResources, assumed: &Assumed) -> Option<(u64, String, bool)> {
    let resources = &row.resources;
    let plain = |count: Option<u64>| count.map(|count| (count, grouped(count), false));
    match column {
        Column::Kernel => None,
        Column::Target => resources.architecture.clone().map(|name| {
            (name.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0), name, false)
        }),
        Column::Registers => plain(resources.registers.map(u64::from)),
        Column::Shared => plain(resources.shared_bytes),
        Column::Constant => plain(resources.constant_bytes),
        Column::Stack => plain(resources.stack_bytes),
        Column::Spills => match (resources.spill_store_bytes?, resources.spill_load_bytes?) {
            (0, 0) => plain(Some(0)),
            (stores, loads) => {
                Some((stores.saturating_add(loads), format!("{stores}/{loads}"), true))
            }
        },
        Column::Barriers => plain(resources.barriers.map(u64::from)),
        Column::Textures => plain(resources.textures.map(u64::from)),
        Column::Occupancy => (assumed.occupancy(row, false))
            .map(|it| ((it.fraction * 1e6) as u64, percent(&it), it.blocks == 0)),
        Column::WebGpu => assumed.webgpu_excesses(row).map(|excesses| match excesses.len() {
            0 => (0, "fits".to_owned(), false),
            _ => (1, "over".to_owned(), true),
        }),
    }
}

/// The name's rectangle, and that of each of [`COLUMNS`].
fn split(row: Rect) -> (Rect, [Rect; 10]) {
    let mut left = row.right() - 8.0 - COLUMNS.iter().map(|it| it.1).sum::<f32>();
    let name = row.with_max_x(left).with_min_x(row.left() + 6.0);
    let next = |(_, width, ..): (Column, f32, &str, &str)| {
        left += width;
        Rect::from_x_y_ranges(left - width..=left, row.y_range())
    };
    (name, COLUMNS.map(next))
}

fn elided(ui: &Ui, rect: Rect, text: &str, color: Color32) {
    let mut job = LayoutJob::simple_singleline(text.chars().take(300).collect(), FONT, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(rect.left_center() - vec2(0.0, galley.size().y / 2.0), galley, color);
}

impl Table {
    pub fn outdate(&mut self) {
        self.lines = None;
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().flatten().filter_map(|line| match line {
            Line::Kernel { index, .. } => Some(*index),
            Line::Group { .. } => None,
        })
    }

    pub fn listed<'a>(&'a self, rows: &'a [KernelResources]) -> impl Iterator<Item = &'a str> {
        self.indices().filter_map(|index| Some(&rows.get(index)?.short_name[..]))
    }

    /// The kernel that was clicked, or else the first.
    pub fn chosen<'a>(&self, rows: &'a [KernelResources]) -> Option<&'a KernelResources> {
        self.chosen.into_iter().chain(self.indices()).chain([0]).find_map(|index| rows.get(index))
    }

    pub fn search(&mut self, ui: &mut Ui) {
        let field = egui::TextEdit::singleline(&mut self.filter).hint_text("Filter by name");
        let field = ui.add(field.desired_width(220.0)).accessible_name("Filter kernels");
        if field.on_hover_text("Show only the kernels whose name has all these words").changed() {
            (self.lines, self.chosen) = (None, None);
        }
    }

    /// A group stands where its first member sorts.
    fn arrange(&self, rows: &[KernelResources], assumed: &Assumed) -> Vec<Line> {
        let filter = self.filter.to_lowercase();
        let mut order = Vec::from_iter((0..rows.len()).filter(|&index| {
            let names = format!("{} {}", rows[index].demangled, rows[index].resources.name);
            let names = names.to_lowercase();
            filter.split_whitespace().all(|word| names.contains(word))
        }));
        if let Some((column, descending)) = self.sort {
            let sign = if descending { -1 } else { 1 };
            order.sort_by_cached_key(|&index| {
                let key = cell(column, &rows[index], assumed).map(|it| i128::from(it.0) * sign);
                (key.is_none(), key, rows[index].demangled.to_lowercase())
            });
            if column == Column::Kernel && descending {
                order.reverse();
            }
        }
        let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for index in order {
            let place = *places.entry(&rows[index].template).or_insert(groups.len());
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups[place].push(index);
        }
        let mut lines = Vec::new();
        for group in groups {
            let (template, count) = (&rows[group[0]].template, group.len());
            let is_member = count > 1;
            if is_member {
                lines.push(Line::Group { template: template.clone(), count });
            }
            if !is_member || !self.folded.contains(template) {
                lines.extend(group.into_iter().map(|index| Line::Kernel { index, is_member }));
            }
        }
        lines
    }

    /// Takes no more than `most` of the height.
    pub fn ui(&mut self, ui: &mut Ui, rows: &[KernelResources], assumed: &Assumed, most: f32) {
        let lines = self.lines.take().unwrap_or_else(|| self.arrange(rows, assumed));
        let least = NARROWEST_NAME + COLUMNS.iter().map(|it| it.1).sum::<f32>();
        let width = ui.available_width().max(least);
        // Filtering does not move what is below.
        let height = ((rows.len() * 3 / 2) as f32 * ROW).min(most - ROW - 12.0).max(ROW);
        let (sort, folded) = (self.sort, self.folded.len());
        egui::ScrollArea::horizontal().id_salt("columns").show(ui, |ui| {
            ui.vertical(|ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = 0.0;
                self.headings(ui, width);
                let area = egui::ScrollArea::vertical().id_salt("kernels").auto_shrink(false);
                let area = area.min_scrolled_height(height).max_height(height);
                area.show_rows(ui, ROW, lines.len().max(1), |ui, range| match lines.get(range) {
                    Some(lines) => lines.iter().for_each(|it| self.line(ui, it, rows, assumed)),
                    None => _ = ui.weak("No kernel has such a name."),
                });
            });
        });
        match (sort, folded) == (self.sort, self.folded.len()) {
            true => self.lines = Some(lines),
            false => ui.ctx().request_repaint(),
        }
    }

    fn headings(&mut self, ui: &mut Ui, width: f32) {
        let palette = Palette::of(ui);
        let (id, row) = ui.allocate_space(vec2(width, ROW));
        let (name, cells) = split(row);
        let first =
            ((Column::Kernel, 0.0, "Kernel", "Instances of a template stand together"), name);
        for ((column, _, heading, tooltip), rect) in
            [first].into_iter().chain(COLUMNS.into_iter().zip(cells))
        {
            let response = ui.interact(rect, id.with(heading), Sense::click());
            let label = format!("Sort by {heading}");
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));
            let descending = self.sort.filter(|it| it.0 == column).map(|it| it.1);
            let text = match descending {
                Some(descending) => format!("{} {heading}", if descending { "↓" } else { "↑" }),
                None => heading.to_owned(),
            };
            let lit = descending.is_some() || response.hovered() || response.has_focus();
            let ink = if lit { palette.strong } else { palette.weak };
            let align =
                if column == Column::Kernel { Align2::LEFT_CENTER } else { Align2::RIGHT_CENTER };
            ui.painter().text(
                align.pos_in_rect(&rect),
                align,
                text,
                FontId::proportional(13.5),
                ink,
            );
            if response.on_hover_text(format!("{tooltip}. Click to sort")).clicked() {
                // The costliest come first.
                let first = !matches!(column, Column::Kernel | Column::Target | Column::Occupancy);
                self.sort = Some((column, descending.map_or(first, |it| !it)));
            }
        }
    }

    fn line(&mut self, ui: &mut Ui, line: &Line, rows: &[KernelResources], assumed: &Assumed) {
        let palette = Palette::of(ui);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        let (name, cells) = split(rect);
        let describe = |label: &str| {
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label));
        };
        let rest = if response.hovered() { palette.control } else { Color32::TRANSPARENT };
        match line {
            Line::Group { template, count } => {
                let (is_folded, label) =
                    (self.folded.contains(template), format!("{template} ({count})"));
                ui.painter().rect_filled(
                    rect,
                    3.0,
                    if response.hovered() { rest } else { palette.well },
                );
                let slot =
                    Rect::from_center_size(name.left_center() + vec2(5.0, 0.0), Vec2::splat(10.0));
                (if is_folded { Icon::Next } else { Icon::Down }).paint(
                    ui.painter(),
                    slot,
                    palette.weak,
                );
                elided(ui, rect.with_min_x(name.left() + 16.0), &label, palette.function);
                describe(&label);
                if response
                    .on_hover_text_at_pointer("Fold or unfold this template's kernels")
                    .clicked()
                    && !self.folded.remove(template)
                {
                    self.folded.insert(template.clone());
                }
            }
            &Line::Kernel { index, is_member } => {
                let Some(row) = rows.get(index) else { return };
                // The first is chosen until another is clicked.
                let is_chosen = *self.chosen.get_or_insert(index) == index && rows.len() > 1;
                let fill = if is_chosen { palette.tint(palette.accent, 0.18) } else { rest };
                ui.painter().rect_filled(rect, 3.0, fill);
                // Overloads differ only in their parameters.
                let whole =
                    if row.short_name == row.template { &row.demangled } else { &row.short_name };
                let own =
                    whole.split_once(&row.template).filter(|it| is_member && !it.1.is_empty());
                let name = name.with_min_x(name.left() + if is_member { 16.0 } else { 0.0 });
                elided(ui, name, own.map_or(whole, |it| it.1), palette.text);
                for ((column, ..), rect) in COLUMNS.into_iter().zip(cells) {
                    let faint = palette.tint(palette.weak, 0.7);
                    let (text, ink) = match cell(column, row, assumed) {
                        None => ("–".to_owned(), faint),
                        Some((_, text, true)) => (text, palette.warning),
                        Some((_, text, false)) if text == "0" => (text, faint),
                        Some((_, text, false)) => (text, palette.text),
                    };
                    ui.painter_at(rect).text(
                        rect.right_center(),
                        Align2::RIGHT_CENTER,
                        text,
                        FONT,
                        ink,
                    );
                }
                describe(&row.short_name);
                let tooltip = String::from_iter(row.demangled.chars().take(1000));
                if response.on_hover_text_at_pointer(tooltip).clicked() {
                    self.chosen = Some(index);
                }
            }
        }
    }
}
