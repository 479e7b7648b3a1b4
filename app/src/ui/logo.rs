//! The logo: nine threads, each a step further along a colour scale.

use egui::{Color32, Painter, Rect, vec2};
use ptxplay_launch::Colors;

use super::views::ramp;

fn color(column: usize, row: usize) -> Color32 {
    ramp(Colors::Viridis, 0.28 + 0.17 * (column + row) as f32)
}

pub fn paint(painter: &Painter, rect: Rect) {
    let step = rect.size() / 3.0;
    for (column, row) in (0..9).map(|cell| (cell % 3, cell / 3)) {
        let cell = Rect::from_min_size(rect.min + step * vec2(column as f32, row as f32), step);
        painter.rect_filled(cell.shrink(0.6), 1.0, color(column, row));
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub fn window_icon() -> egui::IconData {
    const CELL: usize = 16;
    const SIDE: usize = 3 * CELL;
    let pixels = (0..SIDE * SIDE).map(|at| (at % SIDE, at / SIDE)).flat_map(|(x, y)| {
        let inside = [x, y].iter().all(|at| (1..CELL - 1).contains(&(at % CELL)));
        if inside { color(x / CELL, y / CELL).to_array() } else { [0; 4] }
    });
    egui::IconData { rgba: pixels.collect(), width: SIDE as u32, height: SIDE as u32 }
}
