//! A picture of how a launch's threads lie over a buffer, at one thread an element.

use egui::{Rect, Sense, Ui, Vec2, vec2};
use ptxplay_launch::Launch;

use crate::ui::theme::Palette;
use crate::ui::wording::{counted, grouped};

/// Threads and elements as two rectangles with a common corner.
#[derive(Debug, PartialEq)]
struct Cover {
    block: [f64; 2],
    threads: [f64; 2],
    data: [f64; 2],
}

impl Cover {
    fn new(launch: &Launch, shape: &[u64]) -> Self {
        let [block, grid] = [launch.block, launch.grid].map(|sizes| sizes.map(f64::from));
        let threads = [0, 1, 2].map(|axis| block[axis] * grid[axis]);
        let sizes: Vec<f64> = shape.iter().map(|&size| size as f64).collect();
        match sizes[..] {
            // A short last size holds channels or coordinates, which one thread handles.
            [height, width] | [height, width, ..=4.0] if threads[1] > 1.0 && threads[2] == 1.0 => {
                Self {
                    block: [block[0], block[1]],
                    threads: [threads[0], threads[1]],
                    data: [width, height],
                }
            }
            _ => Self {
                block: [block.iter().product(), 1.0],
                threads: [threads.iter().product(), 1.0],
                data: [sizes.iter().product(), 1.0],
            },
        }
    }

    fn verdict(&self, buffer: &str) -> String {
        let area = |[width, height]: [f64; 2]| width * height;
        let shared = area([0, 1].map(|axis| self.threads[axis].min(self.data[axis])));
        let (threads, elements) = (area(self.threads), area(self.data));
        let (spare, missed) = ((threads - shared) as u64, (elements - shared) as u64);
        let all = counted(threads as u64, "thread");
        match (spare, missed) {
            (0, 0) => format!("{all}, one for each element of {buffer}."),
            (_, 0) => format!("{all}: {} past the end of {buffer}.", grouped(spare)),
            (0, _) => format!("{all} for {} of {buffer}.", counted(elements as u64, "element")),
            _ => format!("{all}: some lie outside {buffer}, and part of it has none."),
        }
    }
}

pub fn ui(ui: &mut Ui, launch: &Launch, buffer: &str, shape: &[u64]) {
    let palette = Palette::of(ui);
    let cover = Cover::new(launch, shape);
    let extent = |[x, y]: [f64; 2]| vec2(x as f32, y as f32);
    let whole = extent(cover.threads).max(extent(cover.data));
    let flat = whole.y <= 1.0;
    let size = match flat {
        true => vec2(ui.available_width(), 16.0),
        false => vec2((56.0 * whole.x / whole.y).clamp(24.0, 84.0), 56.0),
    };
    let layout = match flat {
        true => egui::Layout::top_down(egui::Align::Min),
        false => egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(false),
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), size.y), layout, |ui| {
        let (response, painter) = ui.allocate_painter(size + Vec2::splat(if flat { 0.0 } else { 2.0 }), Sense::hover());
        let area = response.rect.shrink(1.0);
        let scale = area.size() / whole;
        let place = |sizes| Rect::from_min_size(area.min, extent(sizes) * scale);
        let (threads, data) = (place(cover.threads), place(cover.data));
        painter.rect_filled(threads, 0.0, palette.tint(palette.warning, 0.7));
        painter.rect_filled(data, 0.0, palette.control);
        painter.rect_filled(threads.intersect(data), 0.0, palette.tint(palette.accent, 0.6));
        // Where blocks are too small to see, lines fall between groups of them.
        let block = extent(cover.block) * scale;
        let step = block * (Vec2::splat(4.0) / block).ceil();
        let cuts = |step: f32, length: f32| (1..100).map(move |n| n as f32 * step).take_while(move |&at| at < length - 0.5);
        for x in cuts(step.x, threads.width()) {
            painter.vline(area.left() + x, threads.y_range(), (1.0, palette.card));
        }
        for y in cuts(step.y, threads.height()) {
            painter.hline(threads.x_range(), area.top() + y, (1.0, palette.card));
        }
        painter.rect_stroke(data, 0.0, (1.0, palette.weak), egui::StrokeKind::Outside);
        response.on_hover_text(format!(
            "The blocks laid over {buffer}, one thread to an element. Blue: covered. Amber: threads \
             with no element, which need a bounds check. Grey: elements with no thread, which need a \
             loop. The kernel's own indexing may differ."
        ));
        let verdict = cover.verdict(&format!("“{buffer}”"));
        ui.add(egui::Label::new(egui::RichText::new(verdict).small().weak()).wrap());
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(grid: [u32; 3], block: [u32; 3], shape: &[u64]) -> String {
        Cover::new(&Launch::new("k", grid, block, Vec::new()), shape).verdict("x")
    }

    #[test]
    fn spare_threads_and_missed_elements_are_counted() {
        assert_eq!(
            verdict([4, 1, 1], [256, 1, 1], &[1000]),
            "1,024 threads: 24 past the end of x."
        );
        assert_eq!(verdict([1, 1, 1], [32, 1, 1], &[8, 8]), "32 threads for 64 elements of x.");
        assert_eq!(
            verdict([2, 1, 1], [4, 4, 1], &[4, 8, 3]),
            "32 threads, one for each element of x."
        );
        assert!(verdict([2, 1, 1], [4, 4, 1], &[8, 4]).contains("some lie outside"));
    }
}
