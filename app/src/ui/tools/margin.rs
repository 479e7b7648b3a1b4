//! What the tools draw beside and over the code: breakpoints, the next instruction, the lines of
//! findings and accesses, and each line's counts.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};
use ptxplay_simulator::{Counts, Site};

use super::counts::{figure, is_scattered};
use super::{Tool, Tools};
use crate::ui::code::{Language, Strip};
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::wording::counted;

/// For a breakpoint or a mark.
const NARROW: f32 = 18.0;
const COLUMN: f32 = 52.0;
const FONT: FontId = FontId::monospace(11.5);
/// It takes drags too, or the editor beneath would take the press, and with it the keyboard.
const GUTTER: Sense = Sense::CLICK.union(Sense::DRAG);

#[derive(Clone, Copy)]
enum Column {
    Runs,
    /// For CUDA, whose lines the compiler unrolls and scatters, so that they have no exact runs.
    Instructions,
    Lanes,
    Sectors,
    Conflicts,
}

/// One line's figure in one column.
struct Figure {
    text: String,
    /// How much of the cell its bar fills.
    share: f64,
    is_wasteful: bool,
}

impl Column {
    /// Those that have something to say.
    fn all(total: &Counts, language: Language) -> Vec<Self> {
        let first = if language == Language::Cuda { Self::Instructions } else { Self::Runs };
        let sectors = (total.global_requests > 0).then_some(Self::Sectors);
        let conflicts = (total.shared_requests > 0).then_some(Self::Conflicts);
        [first, Self::Lanes].into_iter().chain(sectors).chain(conflicts).collect()
    }

    fn heading(self) -> (&'static str, &'static str) {
        match self {
            Self::Runs => ("runs", "How many times a warp ran the line"),
            Self::Instructions => ("instrs", "How many PTX instructions warps ran for the line"),
            Self::Lanes => (
                "lanes",
                "How many of 32 lanes took part, on average. Amber where a warp had diverged",
            ),
            Self::Sectors => (
                "sectors",
                "The 32-byte sectors of global memory that a request touched. Amber where far fewer would hold its bytes",
            ),
            Self::Conflicts => {
                ("conflicts", "The extra turns that a request to shared memory took")
            }
        }
    }

    fn figure(self, counts: &Counts, most: u64) -> Option<Figure> {
        let (value, full, is_wasteful) = match self {
            Self::Runs | Self::Instructions => {
                let share = counts.runs as f64 / most as f64;
                return Some(Figure { text: short(counts.runs), share, is_wasteful: false });
            }
            Self::Lanes => {
                (counts.lanes_per_run()?, 32.0, counts.partial_runs + counts.divergent_branches > 0)
            }
            Self::Sectors => (counts.sectors_per_request()?, 32.0, is_scattered(counts)),
            Self::Conflicts => (counts.conflicts_per_request()?, 31.0, counts.bank_conflicts > 0),
        };
        Some(Figure { text: figure(value), share: value / full, is_wasteful })
    }
}

/// In at most five characters.
fn short(count: u64) -> String {
    match count {
        ..100_000 => count.to_string(),
        100_000..10_000_000 => format!("{}k", count / 1000),
        10_000_000..10_000_000_000 => format!("{}M", count / 1_000_000),
        _ => format!("{}G", count / 1_000_000_000),
    }
}

fn cell(strip: Rect, index: usize) -> Rect {
    let left = strip.left() + 6.0 + index as f32 * COLUMN;
    Rect::from_x_y_ranges(left..=left + COLUMN - 4.0, strip.y_range())
}

impl Tools {
    /// Draws what stands above a pane's code, and gives the room to leave left of its numbers.
    pub fn above_code(&self, ui: &mut Ui, language: Language) -> f32 {
        let total = match self.tool {
            Tool::Output | Tool::Resources => return 0.0,
            Tool::Check | Tool::Debug | Tool::Memory => return NARROW,
            Tool::Counts => self.counts.lines(language).map(|(_, total)| *total),
        };
        let columns = Column::all(&total.unwrap_or_default(), language);
        let (id, strip) = ui.allocate_space(vec2(ui.available_width(), 18.0));
        for (index, column) in columns.iter().enumerate() {
            let (rect, (heading, tooltip)) = (cell(strip, index), column.heading());
            let (font, ink) = (FontId::proportional(11.5), Palette::of(ui).weak);
            ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, heading, font, ink);
            ui.interact(rect, id.with(index), Sense::hover()).on_hover_text(tooltip);
        }
        columns.len() as f32 * COLUMN
    }

    /// `strips` are the lines in view, and `ui` is clipped to them.
    pub fn over_code(&mut self, ui: &mut Ui, language: Language, strips: &[Strip]) {
        let Some(target) = &self.target else { return };
        let palette = Palette::of(ui);
        let strip_of = |site: Site| {
            let line = target.line(site, language)?;
            strips.iter().find(|strip| strip.line == line).map(|strip| strip.rect)
        };
        let slot = |strip: Rect| {
            Rect::from_center_size(strip.left_center() + vec2(12.0, 0.0), egui::Vec2::splat(10.0))
        };
        let flag = |ui: &Ui, marks: Vec<(Site, Color32)>| {
            let mut lit: Vec<Rect> = Vec::new();
            for (strip, color) in marks.into_iter().filter_map(|it| Some((strip_of(it.0)?, it.1))) {
                // A line of CUDA can both read and write, and then has half a dot for each.
                let is_first = !lit.contains(&strip);
                let clip = if is_first { strip } else { strip.with_min_x(slot(strip).center().x) };
                if is_first {
                    ui.painter().rect_filled(strip, 0.0, color.gamma_multiply(0.16));
                    lit.push(strip);
                }
                ui.painter_at(clip).circle_filled(slot(strip).center(), 4.0, color);
            }
        };
        match self.tool {
            Tool::Output | Tool::Resources => {}
            Tool::Check => {
                let color = |is_bug| if is_bug { palette.error } else { palette.warning };
                flag(
                    ui,
                    self.check.visits().map(|(it, is_bug)| (it.site, color(is_bug))).collect(),
                );
            }
            Tool::Memory => {
                flag(ui, self.pictures.sites().map(|(it, how)| (it, how.color(palette))).collect());
            }
            Tool::Counts => self.count_lines(ui, language, strips),
            Tool::Debug => {
                let next = self.debug.site().and_then(strip_of);
                let color = if self.debug.has_faulted() { palette.error } else { palette.warning };
                if let Some(strip) = next {
                    let (fill, edge) = (color.gamma_multiply(0.18), (1.0, color));
                    ui.painter().rect(strip, 0.0, fill, edge, egui::StrokeKind::Inside);
                }
                for strip in strips {
                    let Some(is_set) = self.debug.is_stop(target, language, strip.line) else {
                        continue;
                    };
                    let label = format!("Breakpoint on {} line {}", language.name(), strip.line);
                    let gutter = strip.rect.with_max_x(strip.text_left);
                    let response = ui.interact(gutter, egui::Id::unique(&label), GUTTER);
                    response.widget_info(|| {
                        egui::WidgetInfo::selected(egui::Role::CheckBox, true, is_set, &label)
                    });
                    if is_set || response.hovered() {
                        let color = palette.error.gamma_multiply(if is_set { 1.0 } else { 0.4 });
                        ui.painter().circle_filled(slot(strip.rect).center(), 5.5, color);
                    }
                    let tooltip = if is_set { "Remove the breakpoint" } else { "Set a breakpoint" };
                    let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
                    if response.on_hover_text(tooltip).clicked() {
                        self.debug.toggle(target, language, strip.line);
                        ui.ctx().request_repaint();
                    }
                }
                if let Some(strip) = next {
                    Icon::Run.paint(
                        ui.painter(),
                        slot(strip).translate(vec2(10.0, 0.0)).shrink(1.0),
                        color,
                    );
                }
            }
        }
    }

    fn count_lines(&self, ui: &Ui, language: Language, strips: &[Strip]) {
        let Some((lines, total)) = self.counts.lines(language) else { return };
        let (palette, columns) = (Palette::of(ui), Column::all(total, language));
        let most = lines.values().map(|(counts, _)| counts.runs).fold(1, u64::max);
        for strip in strips {
            let Some((counts, times)) = lines.get(&strip.line) else { continue };
            let mut words = Vec::new();
            for (index, column) in columns.iter().enumerate() {
                let Some(figure) = column.figure(counts, most) else { continue };
                let rect = cell(strip.rect, index).shrink2(vec2(0.0, 2.0));
                let bar =
                    rect.with_min_x(rect.right() - rect.width() * figure.share.min(1.0) as f32);
                let (fill, ink) = match figure.is_wasteful {
                    true => (palette.warning.gamma_multiply(0.3), palette.warning),
                    false => (palette.weak.gamma_multiply(0.2), palette.text),
                };
                ui.painter().rect_filled(bar, 2.0, fill);
                let end = rect.right_center() - vec2(3.0, 0.0);
                ui.painter().text(end, Align2::RIGHT_CENTER, &figure.text, FONT, ink);
                words.push(format!("{} {}", figure.text, column.heading().0));
            }
            let label = format!("{} line {}: {}", language.name(), strip.line, words.join(", "));
            let gutter = strip.rect.with_max_x(strip.text_left);
            let id = egui::Id::unique(("counts", language, strip.line));
            let response = ui.interact(gutter, id, Sense::CLICK);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &label));
            response.on_hover_ui_at_pointer(|ui| _ = ui.label(explanation(counts, *times)));
        }
    }
}

fn explanation(counts: &Counts, times: u64) -> String {
    let lanes = figure(counts.lanes_per_run().unwrap_or(0.0));
    let mut lines = vec![match (counts.runs == times, counted(times, "time")) {
        (true, times) => format!("Warps ran it {times}, with {lanes} of 32 lanes."),
        (false, times) => format!(
            "Warps ran {} for it, with {lanes} of 32 lanes. The most frequent ran {times}.",
            counted(counts.runs, "instruction")
        ),
    }];
    if counts.branches > 0 {
        let (split, all) = (counts.divergent_branches, counts.branches);
        lines.push(format!("Of its {all} branchings, {split} split the warp."));
    }
    if counts.global_requests > 0 {
        let (requests, sectors) =
            (counted(counts.global_requests, "request"), counted(counts.sectors, "sector"));
        let ideal = crate::ui::wording::grouped(counts.ideal_sectors);
        lines.push(format!(
            "{requests} to global memory touched {sectors}; the bytes fit in {ideal}."
        ));
    }
    if counts.shared_requests > 0 {
        let (requests, conflicts) = (
            counted(counts.shared_requests, "request"),
            counted(counts.bank_conflicts, "bank conflict"),
        );
        lines.push(format!("{requests} to shared memory had {conflicts}."));
    }
    lines.join("\n")
}
