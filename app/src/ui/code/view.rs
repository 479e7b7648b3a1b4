//! Draws the rows of an editor that are in view, and takes the pointer's input.

use std::ops::Range;

use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Align2, Color32, FontId, Pos2, Rect, Response, Sense, Ui, pos2, vec2};

use super::editor::Editor;
use super::highlight::{Token, tokens};
use super::keys::{self, Effect};
use super::text::cells;
use crate::ui::theme::Palette;

/// How a line is tied to lines of the other panes.
#[derive(Clone, Copy, Default)]
pub struct Tie {
    /// Lines from one CUDA line share a colour.
    pub band: Option<usize>,
    pub lit: bool,
}

/// An error, a fault or a note, shown on its line.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Counted from 1.
    pub line: u32,
    /// The bytes of the text to underline.
    pub bytes: Option<Range<usize>>,
    pub message: String,
    pub is_error: bool,
}

impl Mark {
    pub fn color(&self, palette: &Palette) -> Color32 {
        if self.is_error { palette.error } else { palette.weak }
    }
}

/// Where to scroll. Lines count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Reveal {
    Top(u32),
    /// To the first of these, unless one is in view already.
    AnyOf(Vec<u32>),
    /// To the caret, which also takes the keyboard.
    Caret,
}

pub struct CodeView<'a> {
    pub editor: &'a mut Editor,
    pub editable: bool,
    pub tie: &'a dyn Fn(u32) -> Tie,
    pub marks: &'a [Mark],
    pub reveal: Option<Reveal>,
    /// Room to leave left of the lines' numbers.
    pub margin: f32,
}

/// A line in view, on the screen.
pub struct Strip {
    /// Counted from 1.
    pub line: u32,
    pub rect: Rect,
    /// Where its margin and its number end.
    pub text_left: f32,
}

pub struct CodeResponse {
    pub response: Response,
    pub edited: bool,
    /// The line under the pointer, and the offset of the character there, if there is one.
    pub hovered: Option<(u32, Option<usize>)>,
    /// The caret's line, if the user has just put it there.
    pub chosen: Option<u32>,
    pub strips: Vec<Strip>,
}

struct Metrics {
    font: FontId,
    column: f32,
    row: f32,
    gutter: f32,
    /// The top left corner of the first row's first column, on the screen.
    origin: Pos2,
}

impl Metrics {
    fn at(&self, row: usize, column: usize) -> Pos2 {
        self.origin + vec2(column as f32 * self.column, row as f32 * self.row)
    }

    fn span(&self, row: usize, columns: Range<usize>) -> Rect {
        Rect::from_min_max(self.at(row, columns.start), self.at(row + 1, columns.end))
    }

    fn row_at(&self, y: f32) -> usize {
        ((y - self.origin.y) / self.row) as usize
    }

    fn column_at(&self, x: f32) -> f32 {
        (x - self.origin.x) / self.column
    }
}

/// A wavy line along the bottom of `rect`.
fn squiggle(rect: Rect, color: Color32) -> egui::Shape {
    const STEP: f32 = 2.0;
    let point = |n: usize| pos2(rect.left() + n as f32 * STEP, rect.bottom() - [0.5, 2.5][n % 2]);
    egui::Shape::line(
        (0..=(rect.width() / STEP).ceil() as usize).map(point).collect(),
        (1.1, color),
    )
}

impl CodeView<'_> {
    pub fn ui(mut self, ui: &mut Ui) -> CodeResponse {
        let font = egui::TextStyle::Monospace.resolve(ui.style());
        let sample = ui.painter().layout_no_wrap("0".repeat(64), font.clone(), Color32::WHITE);
        let column = sample.size().x / 64.0;
        let digits = self.editor.text().line_count().ilog10().max(1) + 1;
        let row = (sample.size().y * 1.16).round();
        let gutter = digits as f32 * column + 20.0 + self.margin;
        let mut metrics = Metrics { font, column, row, gutter, origin: Pos2::ZERO };

        let name = self.editor.language().name();
        let mut area = egui::ScrollArea::both().id_salt(name).auto_shrink(false);
        if let Some(Reveal::Top(line)) = self.reveal {
            let top = self.editor.row_of(line.saturating_sub(1) as usize) as f32 * row;
            area = area.scroll_offset(vec2(0.0, top));
        }
        let shown = area.show_viewport(ui, |ui, viewport| {
            let width = gutter + (self.editor.text().widest() + 2) as f32 * column;
            let height = (self.editor.rows().len() + 1) as f32 * row;
            let (_, content) = ui.allocate_space(vec2(width, height).max(viewport.size()));
            metrics.origin = content.min + vec2(gutter, 0.0);
            let visible = viewport.translate(content.min.to_vec2());
            let response = self.interact(ui, &metrics, visible);
            self.paint(ui, &metrics, visible, response.response.has_focus());
            response
        });
        shown.inner
    }

    fn interact(&mut self, ui: &mut Ui, metrics: &Metrics, visible: Rect) -> CodeResponse {
        // A finger scrolls; only a mouse selects by dragging.
        let touch = ui.input(|input| input.has_touch_screen());
        let sense = if touch { Sense::click() } else { Sense::click_and_drag() };
        let label = format!("{} code", self.editor.language().name());
        let response = ui.interact(visible, ui.make_persistent_id(&label), sense);
        let role = egui::Role::MultilineTextInput;
        response.widget_info(|| egui::WidgetInfo::labeled(role, true, &label));

        let mut effect = self.point(ui, metrics, &response);
        if self.reveal == Some(Reveal::Caret) {
            response.request_focus();
            effect = Effect::Moved;
        }
        if response.has_focus() {
            if !self.editable {
                crate::ui::widgets::leave_keyboard_free(ui.ctx(), response.id);
            }
            let filter = egui::EventFilter {
                tab: self.editable,
                horizontal_arrows: true,
                vertical_arrows: true,
                ..Default::default()
            };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
            let page = (visible.height() / metrics.row) as isize - 1;
            effect = effect.max(keys::handle(ui, self.editor, self.editable, page));
        }

        let editor = &*self.editor;
        let caret_line = editor.text().line_of(editor.caret());
        if effect != Effect::None {
            // The gutter covers the text's left edge.
            let caret = self.caret(metrics).expand2(vec2(metrics.column, 0.0));
            let room = caret.with_min_x(caret.left() - metrics.gutter);
            let instant = egui::style::ScrollAnimation::none();
            ui.scroll_to_rect_animation(room, None, instant);
        } else if let Some(Reveal::AnyOf(lines)) = &self.reveal {
            let y = |line: &u32| metrics.at(editor.row_of(line.saturating_sub(1) as usize), 0).y;
            let in_view = |y: f32| visible.top() <= y && y + metrics.row <= visible.bottom();
            if let Some(first) = lines.first().filter(|_| !lines.iter().map(y).any(in_view)) {
                ui.scroll_with_delta(vec2(0.0, visible.top() + visible.height() / 3.0 - y(first)));
            }
        }
        let hovered = response.hover_pos().and_then(|pointer| {
            let line = *editor.rows().get(metrics.row_at(pointer.y))?;
            let width = editor.text().column(line, usize::MAX) as f32;
            let column = metrics.column_at(pointer.x);
            let offset = (0.0..width)
                .contains(&column)
                .then(|| editor.text().offset_at(line, column.floor()));
            Some((line as u32 + 1, offset))
        });
        let rows = editor.rows().iter().enumerate().take(metrics.row_at(visible.bottom()) + 1);
        let strips = rows.skip(metrics.row_at(visible.top())).map(|(row, &line)| Strip {
            line: line as u32 + 1,
            rect: Rect::from_x_y_ranges(visible.x_range(), metrics.span(row, 0..0).y_range()),
            text_left: visible.left() + metrics.gutter - 2.0,
        });
        CodeResponse {
            strips: strips.collect(),
            response: response.on_hover_cursor(egui::CursorIcon::Text),
            edited: effect == Effect::Edited,
            hovered,
            chosen: (effect != Effect::None).then_some(caret_line as u32 + 1),
        }
    }

    fn point(&mut self, ui: &Ui, metrics: &Metrics, response: &Response) -> Effect {
        let Some(pointer) = response.interact_pointer_pos() else { return Effect::None };
        let editor = &mut *self.editor;
        let line = editor.rows()[metrics.row_at(pointer.y).min(editor.rows().len() - 1)];
        let offset = editor.text().offset_at(line, metrics.column_at(pointer.x));
        let (pressed, shift) =
            ui.input(|input| (input.pointer.any_pressed(), input.modifiers.shift));
        if response.triple_clicked() {
            editor.select(editor.text().line_range(line));
        } else if response.double_clicked() {
            editor.select_word();
        } else if response.clicked() || (pressed && response.sense.senses_drag()) {
            editor.place(offset, shift);
        } else if response.dragged() {
            editor.place(offset, true);
        } else {
            return Effect::None;
        }
        response.request_focus();
        Effect::Moved
    }

    fn caret(&self, metrics: &Metrics) -> Rect {
        let (text, caret) = (self.editor.text(), self.editor.caret());
        let line = text.line_of(caret);
        let column = text.column(line, caret);
        metrics.span(self.editor.row_of(line), column..column).expand2(vec2(1.0, 0.0))
    }

    fn paint(&self, ui: &Ui, metrics: &Metrics, visible: Rect, focused: bool) {
        let palette = Palette::of(ui);
        let (text, rows) = (self.editor.text(), self.editor.rows());
        let painter = ui.painter_at(visible);
        // The gutter stays put while the text scrolls sideways under it.
        let body = visible.with_min_x(visible.left() + metrics.gutter - 2.0);
        let body_painter = ui.painter_at(body);
        let columns =
            metrics.column_at(body.left()) as usize..metrics.column_at(body.right()) as usize + 1;
        let selection = self.editor.selection();
        let shown = rows.iter().enumerate().take(metrics.row_at(visible.bottom()) + 1);
        for (row, &line) in shown.skip(metrics.row_at(visible.top())) {
            let number = line as u32 + 1;
            let strip = Rect::from_x_y_ranges(visible.x_range(), metrics.span(row, 0..0).y_range());
            let mark = self.marks.iter().find(|mark| mark.line == number);
            let tie = (self.tie)(number);
            let error = mark.filter(|mark| mark.is_error);
            let color = match (error, tie.band) {
                (Some(_), _) => Some(palette.error),
                (None, Some(band)) => Some(palette.series(band)),
                (None, None) => tie.lit.then_some(palette.accent),
            };
            let lit = tie.lit || error.is_some();
            if let Some(color) = color {
                painter.rect_filled(strip, 0.0, palette.tint(color, if lit { 0.26 } else { 0.06 }));
                let edge = palette.tint(color, if lit { 1.0 } else { 0.55 });
                painter.rect_filled(strip.with_max_x(strip.left() + 3.0), 0.0, edge);
            }
            let ink = if lit { palette.strong } else { palette.tint(palette.weak, 0.75) };
            let right = pos2(body.left() - 8.0, strip.center().y);
            painter.text(right, Align2::RIGHT_CENTER, number, metrics.font.clone(), ink);

            let range = text.line_range(line);
            let span = |bytes: &Range<usize>| {
                let end = text.column(line, bytes.end) + usize::from(bytes.end > range.end);
                metrics.span(row, text.column(line, bytes.start)..end)
            };
            if focused && selection.start <= range.end && selection.end > range.start {
                body_painter.rect_filled(
                    span(&selection),
                    0.0,
                    palette.accent.gamma_multiply(0.35),
                );
            }
            let galley = painter.layout_job(self.layout(line, &columns, &metrics.font, palette));
            let corner = metrics.at(row, columns.start);
            let corner = corner + vec2(0.0, (metrics.row - galley.size().y) / 2.0);
            body_painter.galley(corner, galley, palette.text);

            let errors = self.marks.iter().filter(|mark| mark.line == number && mark.is_error);
            for bytes in errors.filter_map(|mark| mark.bytes.as_ref()) {
                let under = span(bytes);
                let under = under.with_max_x(under.right().max(under.left() + metrics.column));
                body_painter.add(squiggle(under.intersect(body), palette.error));
            }
            if let Some(mark) = mark {
                let end = metrics.at(row, text.column(line, usize::MAX) + 2).x;
                let first = mark.message.lines().next().unwrap_or_default().replace('`', "");
                let color = mark.color(palette);
                let mut job =
                    LayoutJob::simple_singleline(first, FontId::proportional(13.0), color);
                job.wrap = TextWrapping::truncate_at_width(body.right() - end - 12.0);
                // A few letters would say nothing, and the tooltip has it all.
                if job.wrap.max_width > 60.0 {
                    let galley = painter.layout_job(job);
                    let corner = pos2(end, strip.center().y - galley.size().y / 2.0);
                    body_painter.galley(corner, galley, color);
                }
            }
        }
        if focused && self.editable {
            let cursor_rect = self.caret(metrics);
            body_painter.rect_filled(cursor_rect, 0.0, palette.accent);
            // This is what brings up a phone's keyboard.
            ui.output_mut(|output| {
                output.ime = Some(egui::output::IMEOutput {
                    purpose: egui::IMEPurpose::Normal,
                    rect: visible,
                    cursor_rect,
                    should_interrupt_composition: false,
                });
            });
        }
    }

    /// The part of a line within `columns`. An initialiser can fill a line of megabytes.
    fn layout(
        &self,
        line: usize,
        columns: &Range<usize>,
        font: &FontId,
        palette: &Palette,
    ) -> LayoutJob {
        let mut expanded = String::new();
        for cell in
            cells(self.editor.text().line(line)).take_while(|c| c.column <= columns.end + 32)
        {
            let blank = cell.character.is_control() || cell.character == '\u{feff}';
            let character = if blank { ' ' } else { cell.character };
            expanded.extend(std::iter::repeat_n(character, cell.width));
        }
        let start = expanded.char_indices().nth(columns.start).map_or(expanded.len(), |(at, _)| at);
        let mut job = LayoutJob::default();
        let mut in_comment = self.editor.starts_in_comment(line);
        for (range, token) in tokens(self.editor.language(), &expanded, &mut in_comment) {
            let color = match token {
                Token::Plain => palette.text,
                Token::Keyword => palette.keyword,
                Token::Type => palette.type_name,
                Token::Function => palette.function,
                Token::Builtin => palette.builtin,
                Token::Number => palette.number,
                Token::String => palette.string,
                Token::Comment => palette.comment,
            };
            if range.end > start {
                let format =
                    TextFormat { valign: Align::Center, ..TextFormat::simple(font.clone(), color) };
                job.append(&expanded[range.start.max(start)..range.end], 0.0, format);
            }
        }
        job
    }
}
