//! A grid of values whose headings stay in place. Only the cells in view are laid out.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};

use crate::ui::theme::Palette;

const RIGHT: Align2 = Align2::RIGHT_CENTER;
const ROW: f32 = 18.0;
const FONT: FontId = FontId::monospace(12.0);

pub struct Cell {
    pub text: String,
    pub ink: Color32,
    pub fill: Option<Color32>,
}

pub struct Sheet<'a> {
    pub name: &'a str,
    pub rows: usize,
    pub columns: usize,
    /// In characters.
    pub heading_width: usize,
    pub cell_width: usize,
    pub row_heading: &'a dyn Fn(usize) -> Cell,
    pub column_heading: &'a dyn Fn(usize) -> Cell,
    pub cell: &'a dyn Fn(usize, usize) -> Cell,
    /// What stands across a row in place of its cells, if anything does.
    pub whole_row: &'a dyn Fn(usize) -> Option<Cell>,
    pub tooltip: &'a dyn Fn(usize, usize) -> String,
    /// A row and a column to bring into view.
    pub reveal: Option<(usize, usize)>,
}

impl Cell {
    pub fn new(text: impl ToString, ink: Color32) -> Self {
        Self { text: text.to_string(), ink, fill: None }
    }

    /// A text that is too long ends in an ellipsis, since a clipped number reads as another.
    fn paint(self, painter: &egui::Painter, rect: Rect, align: Align2) {
        if let Some(fill) = self.fill {
            painter.rect_filled(rect.shrink(0.5), 2.0, fill);
        }
        let room = rect.shrink2(vec2(4.0, 0.0));
        let mut job = LayoutJob::simple_singleline(self.text, FONT, self.ink);
        job.wrap = TextWrapping::truncate_at_width(room.width());
        let galley = painter.layout_job(job);
        painter.galley(align.align_size_within_rect(galley.size(), room).min, galley, self.ink);
    }
}

/// The room for a cell of this many characters.
pub fn width(ui: &Ui, characters: usize) -> f32 {
    ui.fonts_mut(|fonts| fonts.glyph_width(&FONT, '0')) * characters as f32 + 11.0
}

impl Sheet<'_> {
    /// Gives the row and the column of a cell that was clicked.
    pub fn ui(&self, ui: &mut Ui) -> Option<(usize, usize)> {
        let palette = Palette::of(ui);
        let size = vec2(width(ui, self.cell_width), ROW);
        let headings = vec2(width(ui, self.heading_width), ROW);
        let area = egui::ScrollArea::both().id_salt(self.name).auto_shrink(false);
        let shown = area.show_viewport(ui, |ui, viewport| {
            let whole = headings + size * vec2(self.columns as f32, self.rows as f32);
            let (id, content) = ui.allocate_space(whole + vec2(6.0, 6.0));
            let (seen, origin) =
                (viewport.translate(content.min.to_vec2()), content.min + headings);
            let body = Rect::from_min_max(seen.min + headings, seen.max);
            let rect = |row: usize, column: usize| {
                Rect::from_min_size(origin + size * vec2(column as f32, row as f32), size)
            };
            if let Some((row, column)) = self.reveal {
                let wanted = rect(row, column);
                let wanted = Rect::from_min_max(wanted.min - headings, wanted.max);
                ui.scroll_to_rect_animation(wanted, None, egui::style::ScrollAnimation::none());
            }
            let at = |point: egui::Pos2| {
                let place = (point - origin) / size;
                (place.y as usize, place.x as usize)
            };
            let ((top, left), (bottom, right)) = (at(body.min), at(body.max));
            let columns = left..self.columns.min(right + 1);
            let (cells, side) = (ui.painter_at(body), ui.painter_at(seen.with_min_y(body.top())));
            for row in top..self.rows.min(bottom + 1) {
                let strip = Rect::from_x_y_ranges(seen.x_range(), rect(row, 0).y_range());
                side.rect_filled(strip, 2.0, [palette.well, palette.card][row % 2]);
                (self.row_heading)(row).paint(&side, strip.with_max_x(body.left()), RIGHT);
                if let Some(cell) = (self.whole_row)(row) {
                    cell.paint(&cells, strip.with_min_x(body.left()), Align2::LEFT_CENTER);
                    continue;
                }
                for column in columns.clone() {
                    (self.cell)(row, column).paint(&cells, rect(row, column), RIGHT);
                }
            }
            let above = ui.painter_at(seen.with_min_x(body.left()));
            for column in columns {
                let corner = pos2(rect(0, column).left(), seen.top());
                (self.column_heading)(column).paint(
                    &above,
                    Rect::from_min_size(corner, size),
                    RIGHT,
                );
            }
            let response = ui.interact(body, id, Sense::click());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, self.name));
            let pointed = response.hover_pos().or(response.interact_pointer_pos()).map(at);
            let (row, column) = pointed.filter(|it| it.0 < self.rows && it.1 < self.columns)?;
            let response = response.on_hover_text_at_pointer((self.tooltip)(row, column));
            response.clicked().then_some((row, column))
        });
        shown.inner
    }
}
