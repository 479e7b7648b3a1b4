//! Threads or elements as cells, coloured by how they were touched.

use std::collections::BTreeMap;

use egui::{Color32, Rect, RichText, Sense, StrokeKind, Ui, Vec2, vec2};
use ptxplay_simulator::AccessKind;

use crate::ui::theme::Palette;

/// Smaller cells are not drawn one by one, though a touched one still gets this much room.
const SMALLEST: f32 = 4.0;
/// Cells gain nothing by being larger, if other pictures pay for it.
const ROOMY: f32 = 10.0;
const TITLE: f32 = 19.0;
const BETWEEN: Vec2 = vec2(14.0, 8.0);
const LARGEST: f32 = 26.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Written,
    Both,
}

impl Use {
    pub const ALL: [Self; 3] = [Self::Read, Self::Written, Self::Both];

    pub fn of(kind: AccessKind) -> Self {
        match kind {
            AccessKind::Read => Self::Read,
            AccessKind::Write => Self::Written,
            _ => Self::Both,
        }
    }

    pub fn name(self) -> &'static str {
        ["read", "write", "both"][self as usize]
    }

    pub fn color(self, palette: &Palette) -> Color32 {
        palette.series([0, 1, 3][self as usize])
    }
}

/// How each cell that was touched was.
#[derive(Default)]
pub struct Marks(pub BTreeMap<u64, Use>);

impl Marks {
    pub fn add(&mut self, index: u64, how: Use) {
        let old = self.0.entry(index).or_insert(how);
        if *old != how {
            *old = Use::Both;
        }
    }
}

pub struct Cells<'a> {
    pub title: String,
    pub count: u64,
    /// The length of a row, if the cells have one by nature.
    pub columns: Option<u64>,
    pub marks: &'a Marks,
    pub chosen: Option<u64>,
    pub name: Box<dyn Fn(u64) -> String + 'a>,
}

impl Cells<'_> {
    /// The length of a row and the side of a cell, for a picture in `room`.
    fn fit(&self, room: Vec2) -> (u64, f32) {
        let side = |columns: u64| {
            let cells = vec2(columns as f32, self.count.div_ceil(columns) as f32);
            (room.max(Vec2::splat(8.0)) / cells).min_elem().min(LARGEST)
        };
        let powers = (0..32).map(|power| (1 << power).min(self.count));
        let roomiest = powers.max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(1);
        // Rows of 32 show a warp, or the banks, so those are kept while they are large enough.
        let natural = self.columns.unwrap_or(self.count.min(32));
        let is_kept = side(natural) >= (side(roomiest) / 2.5).min(7.0);
        let columns = if is_kept { natural } else { roomiest };
        (columns, if side(columns) >= SMALLEST { side(columns).floor() } else { side(columns) })
    }

    /// Fills the rest of `ui`, and gives the cell that was clicked.
    fn ui(&self, ui: &mut Ui) -> Option<u64> {
        let palette = Palette::of(ui);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.add(egui::Label::new(RichText::new(&self.title).small().color(palette.text)).truncate());
        let (columns, side) = self.fit(ui.available_size());
        let size = vec2(columns as f32, self.count.div_ceil(columns) as f32) * side;
        let (whole, response) = ui.allocate_exact_size(size, Sense::click());
        let label = format!("Picture of {}", self.title);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));

        let cell = |index: u64| {
            let place = vec2((index % columns) as f32 + 0.5, (index / columns) as f32 + 0.5);
            let gap = if side >= SMALLEST { 1.0 } else { 0.0 };
            let corner = whole.min + place * side - Vec2::splat(side.max(SMALLEST) / 2.0);
            Rect::from_min_size(corner, Vec2::splat(side.max(SMALLEST) - gap))
        };
        let painter = ui.painter();
        if side >= SMALLEST {
            (0..self.count).for_each(|it| _ = painter.rect_filled(cell(it), 0.0, palette.control));
        } else {
            painter.rect_filled(whole, 0.0, palette.control);
        }
        for (&index, how) in self.marks.0.range(..self.count) {
            painter.rect_filled(cell(index), 0.0, how.color(palette));
        }
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        let pointed = pointer.map(|at| (at - whole.min) / side).and_then(|at| {
            let index = at.y as u64 * columns + (at.x as u64).min(columns - 1);
            (index < self.count).then_some(index)
        });
        for (index, stroke) in
            [(pointed, (1.0, palette.weak)), (self.chosen, (2.0, palette.strong))]
        {
            index
                .inspect(|&it| _ = painter.rect_stroke(cell(it), 1.0, stroke, StrokeKind::Outside));
        }
        let index = pointed?;
        let response = response.on_hover_cursor(egui::CursorIcon::Crosshair);
        response.on_hover_text_at_pointer((self.name)(index)).clicked().then_some(index)
    }
}

/// Shares the rest of `ui` among the pictures, in the grid that makes their cells largest. Gives
/// the picture and the cell that were clicked.
pub fn gallery(ui: &mut Ui, pictures: &[Cells]) -> Option<(usize, u64)> {
    let (_, room) = ui.allocate_space(ui.available_size());
    let size = |columns: usize| {
        let counts = vec2(columns as f32, pictures.len().div_ceil(columns) as f32);
        ((room.size() + BETWEEN) / counts - BETWEEN).max(Vec2::ZERO)
    };
    let merit = |columns: usize| -> f32 {
        pictures.iter().map(|it| it.fit(size(columns) - vec2(0.0, TITLE)).1.min(ROOMY).ln()).sum()
    };
    let columns = (1..=pictures.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b)))?;
    let mut clicked = None;
    for (index, picture) in pictures.iter().enumerate() {
        let place = vec2((index % columns) as f32, (index / columns) as f32);
        let rect = Rect::from_min_size(room.min + place * (size(columns) + BETWEEN), size(columns));
        let tile = &mut ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(rect));
        clicked = picture.ui(tile).map(|cell| (index, cell)).or(clicked);
    }
    clicked
}

pub fn legend(ui: &mut Ui, keys: &[(Color32, &str)]) {
    for &(color, text) in keys {
        let (rect, _) = ui.allocate_exact_size(vec2(10.0, 8.0), Sense::hover());
        ui.painter().rect_filled(
            rect.translate(vec2(2.0, 0.0)).shrink2(vec2(1.0, 0.0)),
            1.0,
            color,
        );
        ui.label(RichText::new(text).small().weak());
    }
}
