//! Point clouds and meshes, in two dimensions or three.

use egui::{Align2, FontId, Pos2, Sense, Ui, Vec2, vec2};
use ptxplay_launch::Colors;

use super::colors::ramp;
use super::{Series, Span, describe};
use crate::ui::theme::Palette;

/// More would only slow the frame.
const MOST_POINTS: usize = 30_000;

#[derive(Clone, Copy)]
pub struct Camera {
    /// Yaw and pitch, in radians.
    angles: Vec2,
    zoom: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { angles: vec2(0.5, 0.4), zoom: 1.0 }
    }
}

/// The cube that fills the picture.
#[derive(Clone, Copy)]
pub struct Bounds {
    centre: [f64; 3],
    reach: f64,
}

pub struct Cloud {
    name: String,
    /// Within the bounds, each coordinate lies between -1 and 1.
    points: Vec<[f32; 3]>,
    total: usize,
    solid: bool,
    /// The points in a row, if neighbours are joined.
    mesh_width: Option<usize>,
}

impl Cloud {
    /// # Errors
    /// If the buffer's rows are no coordinates.
    pub fn new(
        series: &Series,
        fixed: Option<Span>,
        bounds: &mut Option<Bounds>,
    ) -> Result<Self, String> {
        let shape = series.shape();
        let [_, .., stride @ 2..=4] = shape[..] else {
            return Err(format!(
                "A point cloud needs a shape that ends in 2, 3 or 4 coordinates; {} has the shape {shape:?}.",
                series.name
            ));
        };
        let total = series.len() / stride;
        let step = total.div_ceil(MOST_POINTS).max(1);
        let coordinate =
            |point, axis| if axis < stride { series.value(point * stride + axis) } else { 0.0 };
        let raw: Vec<[f64; 3]> = (0..total)
            .step_by(step)
            .map(|point| [0, 1, 2].map(|axis| coordinate(point, axis)))
            .collect();
        let spans = [0, 1, 2].map(|axis| {
            Span::of(raw.iter().map(|point| point[axis])).unwrap_or(Span { low: 0.0, high: 0.0 })
        });
        let Bounds { centre, reach } = *bounds.get_or_insert_with(|| {
            let spans = fixed.map_or(spans, |span| [span; 3]);
            let reach =
                spans.iter().map(|span| span.high / 2.0 - span.low / 2.0).fold(1e-30, f64::max);
            Bounds { centre: spans.map(|span| span.low / 2.0 + span.high / 2.0), reach }
        });
        let scaled =
            raw.iter().map(|at| [0, 1, 2].map(|axis| ((at[axis] - centre[axis]) / reach) as f32));
        Ok(Self {
            name: series.name.clone(),
            points: scaled.collect(),
            total,
            solid: stride > 2,
            mesh_width: (shape.len() == 3 && step == 1).then(|| shape[1]),
        })
    }

    pub fn ui(&self, ui: &mut Ui, camera: &mut Camera) {
        let palette = Palette::of(ui);
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        describe(&response, || format!("Point cloud of {}, {} points", self.name, self.total));
        camera.angles += response.drag_delta() * 0.01;
        camera.angles.y = camera.angles.y.clamp(-1.57, 1.57);
        if response.hovered() {
            let factor = ui.input(|i| i.zoom_delta() * (i.smooth_scroll_delta().y * 0.003).exp());
            camera.zoom = (camera.zoom * factor).clamp(0.05, 50.0);
        }
        if response.double_clicked() {
            *camera = Camera::default();
        }
        let rect = response.rect;
        painter.rect_filled(rect, crate::ui::theme::RADIUS, palette.well);

        let angles = if self.solid { camera.angles } else { Vec2::ZERO };
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (angles.x.sin_cos(), angles.y.sin_cos());
        let scale = rect.size().min_elem() * if self.solid { 0.56 } else { 0.46 } * camera.zoom;
        let project = |&[x, y, z]: &[f32; 3]| -> Pos2 {
            let (x, z) = (x * cos_yaw + z * sin_yaw, z * cos_yaw - x * sin_yaw);
            rect.center() + vec2(x, z * sin_pitch - y * cos_pitch) * scale
        };
        let screen: Vec<Pos2> = self.points.iter().map(project).collect();
        // Each end of the scale would vanish on one of the two grounds.
        let darkest = if ui.visuals().dark_mode { 0.35 } else { 0.1 };
        let color =
            |index| ramp(Colors::Viridis, darkest + 0.62 * index as f32 / screen.len() as f32);
        let radius = (60.0 / (screen.len() as f32).sqrt()).clamp(1.0, 3.5);
        for (index, &at) in screen.iter().enumerate().filter(|(_, at)| at.is_finite()) {
            let Some(width) = self.mesh_width else {
                painter.circle_filled(at, radius, color(index));
                continue;
            };
            let right = screen.get(index + 1).filter(|_| (index + 1) % width != 0);
            for &to in
                right.into_iter().chain(screen.get(index + width)).filter(|to| to.is_finite())
            {
                painter.line_segment([at, to], (1.1, color(index)));
            }
        }

        let mut hint = String::from(if self.solid {
            "Drag to turn, scroll to zoom"
        } else {
            "Scroll to zoom"
        });
        let drawn = screen.iter().filter(|at| at.is_finite()).count();
        if drawn < self.total {
            hint += &format!(" · {drawn} of {} points drawn", self.total);
        }
        let corner = rect.left_bottom() + vec2(8.0, -6.0);
        painter.text(corner, Align2::LEFT_BOTTOM, hint, FontId::proportional(12.0), palette.weak);
    }
}
