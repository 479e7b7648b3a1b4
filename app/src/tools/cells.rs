//! Threads or elements as cells, coloured by how they were touched.

use std::collections::BTreeMap;

use egui::{Color32, Rect, RichText, Sense, StrokeKind, Ui, Vec2, vec2};
use ptxplay_runtime::simulator::AccessKind;

use crate::theme::Palette;

/// Smaller cells are not drawn one by one, though a touched one still gets this much room.
const SMALLEST: f32 = 3.0;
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
    pub title: &'a str,
    pub count: u64,
    /// The length of a row, if the cells have one by nature.
    pub columns: Option<u64>,
    pub marks: &'a Marks,
    pub chosen: Option<u64>,
    pub name: &'a dyn Fn(u64) -> String,
}

impl Cells<'_> {
    /// Fills the rest of `ui`, and gives the cell that was clicked.
    pub fn ui(&self, ui: &mut Ui) -> Option<u64> {
        let palette = Palette::of(ui);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.add(egui::Label::new(RichText::new(self.title).small().color(palette.text)).truncate());
        let room = ui.available_size().max(Vec2::splat(8.0));
        let side = |columns: u64| {
            (room / vec2(columns as f32, self.count.div_ceil(columns) as f32)).min_elem()
        };
        // Rows of 32 show a warp, or the banks, so those are kept while they are large enough.
        let powers = (0..32).map(|power| (1 << power).min(self.count));
        let roomiest = powers.max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or(1);
        let natural = self.columns.unwrap_or(self.count.min(32));
        let columns =
            if side(natural) >= (side(roomiest) / 2.0).min(7.0) { natural } else { roomiest };
        let side = side(columns).min(LARGEST);
        let side = if side >= SMALLEST { side.floor() } else { side };
        let size = vec2(columns as f32, self.count.div_ceil(columns) as f32) * side;
        let (whole, response) = ui.allocate_exact_size(size, Sense::click());
        let label = format!("Picture of {}", self.title);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));

        let cell = |index: u64| {
            let place = vec2((index % columns) as f32 + 0.5, (index / columns) as f32 + 0.5);
            let gap = if side >= 2.0 * SMALLEST { 1.0 } else { 0.0 };
            let corner = whole.min + place * side - Vec2::splat(side.max(SMALLEST) / 2.0);
            Rect::from_min_size(corner, Vec2::splat(side.max(SMALLEST) - gap))
        };
        let painter = ui.painter();
        if side >= 2.0 * SMALLEST {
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
