//! Every element as text. Only the cells in view are laid out.

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};

use super::Series;
use crate::ui::theme::Palette;

const ROW: f32 = 20.0;
/// Positions are f32, so in a taller table a point of scrolling passes more than a point of rows.
const TALLEST: f64 = 4e6;

pub struct Table {
    series: Vec<Series>,
    /// The columns of a lone matrix. Otherwise each series is one column.
    matrix_width: Option<usize>,
    rows: usize,
    /// In characters.
    cell_width: usize,
    go_to: String,
}

impl Table {
    pub fn new(series: Vec<Series>) -> Self {
        let longest = series.iter().map(Series::len).max().unwrap_or(0);
        let matrix_width = match &series[..] {
            [only] if only.shape().len() > 1 => only.shape().last().map(|&width| width.max(1)),
            _ => None,
        };
        let sampled = series.iter().flat_map(|one| {
            let sample = (0..one.len()).step_by(one.len() / 4096 + 1);
            sample.map(|index| one.text(index).len()).chain([one.name.len()])
        });
        let cell_width = sampled.fold(5, usize::max) + 3;
        let rows = longest / matrix_width.unwrap_or(1);
        Self { series, matrix_width, rows, cell_width, go_to: String::new() }
    }

    fn cell(&self, row: usize, column: usize) -> Option<String> {
        let (series, index) = match self.matrix_width {
            Some(width) => (&self.series[0], row * width + column),
            None => (&self.series[column], row),
        };
        (index < series.len()).then(|| series.text(index))
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        let font = FontId::monospace(12.5);
        let character = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
        let (width, margin) = (self.cell_width as f32 * character, 12.0 * character);
        let columns = self.matrix_width.unwrap_or(self.series.len());

        let (_, header) = ui.allocate_space(vec2(ui.available_width(), 24.0));
        let field = egui::TextEdit::singleline(&mut self.go_to).hint_text("Go to row");
        let field = ui.place(header.with_max_x(header.left() + margin - 8.0), field);
        let field = field.accessible_name("Go to row").on_hover_text("Rows count from 0");
        let wanted = self.go_to.trim().parse::<usize>().ok().filter(|_| field.changed());

        let in_view = f64::from(ui.available_height() / ROW).floor().max(1.0);
        let hidden = (self.rows as f64 - in_view).max(0.0);
        let travel = (hidden * f64::from(ROW)).min(TALLEST);
        let mut area = egui::ScrollArea::both().id_salt(("table", self.rows)).auto_shrink(false);
        if let Some(row) = wanted.filter(|_| hidden > 0.0) {
            area = area.vertical_scroll_offset(((row as f64 / hidden).min(1.0) * travel) as f32);
        }
        let room = ui.available_rect_before_wrap();
        let shown = area.show_viewport(ui, |ui, viewport| {
            ui.allocate_space(vec2(margin + columns as f32 * width, travel as f32 + room.height()));
            let top = (f64::from(viewport.top()) / travel.max(1.0) * hidden).round() as usize;
            let left = (viewport.left() / width) as usize;
            let seen = left..columns.min(left + (room.width() / width) as usize + 2);
            let right_of = move |column: usize| {
                room.left() + margin + (column + 1) as f32 * width - viewport.left()
            };
            let painter = ui.painter_at(room);
            for (place, row) in (top..self.rows).take(in_view as usize + 1).enumerate() {
                let corner = room.min + vec2(0.0, place as f32 * ROW);
                let strip = Rect::from_min_size(corner, vec2(room.width(), ROW));
                let fill = if Some(row) == self.go_to.trim().parse().ok() {
                    ui.visuals().selection.bg_fill
                } else {
                    [palette.well, palette.card][row % 2]
                };
                painter.rect_filled(strip, 3.0, fill);
                let y = strip.center().y;
                let at = pos2(strip.left() + margin - 14.0, y);
                painter.text(at, Align2::RIGHT_CENTER, row, font.clone(), palette.weak);
                let body = ui.painter_at(strip.with_min_x(strip.left() + margin));
                let cells: Vec<_> =
                    seen.clone().map(|column| self.cell(row, column).unwrap_or_default()).collect();
                for (column, text) in seen.clone().zip(&cells) {
                    let at = pos2(right_of(column) - 8.0, y);
                    body.text(at, Align2::RIGHT_CENTER, text, font.clone(), palette.text);
                }
                let response = ui.interact(strip, ui.auto_id_with(place), Sense::hover());
                super::describe(&response, || format!("Row {row}: {}", cells.join(", ")));
            }
            (seen, right_of)
        });

        let (seen, right_of) = shown.inner;
        let painter = ui.painter_at(header.with_min_x(header.left() + margin));
        for column in seen {
            let title = match self.matrix_width {
                Some(_) => column.to_string(),
                None => self.series[column].name.clone(),
            };
            let at = pos2(right_of(column) - 8.0, header.center().y);
            painter.text(at, Align2::RIGHT_CENTER, title, font.clone(), palette.accent);
        }
    }
}
