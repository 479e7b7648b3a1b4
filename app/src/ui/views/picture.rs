//! Heat maps and images: a pixel an element.

use std::cell::RefCell;

use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Sense, TextureOptions, Ui, Vec2, pos2, vec2,
};
use ptxplay_launch::{Colors, Element, Show, View, ViewKind};

use super::colors::{NOT_FINITE, Scale, ramp};
use super::{Series, Span, describe, number};
use crate::ui::theme::Palette;

/// Every WebGL 2 takes a texture with sides of this length.
const LONGEST_SIDE: usize = 2048;
const LEGEND_WIDTH: f32 = 64.0;

pub struct Picture {
    series: Series,
    raster: Raster,
    /// With the context that holds it.
    texture: RefCell<(egui::Context, egui::TextureHandle)>,
    title: String,
}

/// How elements become pixels.
struct Raster {
    width: usize,
    height: usize,
    /// Elements a pixel.
    channels: usize,
    paint: Paint,
}

enum Paint {
    Heat(Scale),
    /// Grey, or red, green and blue, each over this span.
    Channels(Span),
    /// Red, green and blue in an element's three lowest bytes.
    Packed,
}

impl Raster {
    fn new(series: &Series, view: &View, span: Option<Span>) -> Self {
        let mut shape = series.shape();
        let image = view.kind == ViewKind::Image;
        let coloured = image && shape.len() >= 3 && matches!(shape.last(), Some(3 | 4));
        let channels = if coloured { shape.pop().unwrap_or(1) } else { 1 };
        let count = series.len() / channels;
        let width = match shape[..] {
            [_, .., width] => width,
            _ if count.isqrt().pow(2) == count => count.isqrt(),
            _ => count.isqrt().next_power_of_two(),
        };
        let width = width.max(1);
        let paint = match series.element() {
            _ if !image => Paint::Heat(scale(series, view, span)),
            _ if series.is_difference() => Paint::Channels(balanced(series.span())),
            Element::U32 if !coloured => Paint::Packed,
            element => {
                let most = if series.has_16_bit_samples() { 65535.0 } else { 255.0 };
                let high = if element.is_float() { 1.0 } else { most };
                let [low, high] = view.range.unwrap_or([0.0, high]);
                Paint::Channels(Span { low, high })
            }
        };
        Self { width, height: count.div_ceil(width).max(1), channels, paint }
    }

    /// The first element of a pixel. A folded buffer may not fill the last row.
    fn index(&self, series: &Series, x: usize, y: usize) -> Option<usize> {
        Some((y * self.width + x) * self.channels).filter(|&index| index < series.len())
    }

    fn color(&self, series: &Series, index: usize) -> Color32 {
        match self.paint {
            Paint::Heat(scale) => scale.color(series.value(index)),
            Paint::Packed => {
                let [red, green, blue, _] = (series.value(index) as u32).to_le_bytes();
                Color32::from_rgb(red, green, blue)
            }
            Paint::Channels(span) => {
                let values = [0, 1, 2].map(|channel| series.value(index + channel % self.channels));
                let [red, green, blue] = values.map(|v| (span.share(v) * 255.0).round() as u8);
                let finite = values.iter().all(|value| value.is_finite());
                if finite { Color32::from_rgb(red, green, blue) } else { NOT_FINITE }
            }
        }
    }

    fn load(&self, ctx: &egui::Context, series: &Series) -> (egui::Context, egui::TextureHandle) {
        let options = TextureOptions {
            magnification: egui::TextureFilter::Nearest,
            ..TextureOptions::LINEAR
        };
        (ctx.clone(), ctx.load_texture("picture", self.image(series, LONGEST_SIDE), options))
    }

    fn image(&self, series: &Series, longest_side: usize) -> ColorImage {
        let [width, height] = [self.width, self.height].map(|side| side.min(longest_side));
        let pick =
            |at: usize, from: usize, to: usize| (at as u64 * to as u64 / from as u64) as usize;
        let colors = (0..width * height).map(|at| {
            let (x, y) =
                (pick(at % width, width, self.width), pick(at / width, height, self.height));
            self.index(series, x, y).map_or(Color32::TRANSPARENT, |index| self.color(series, index))
        });
        ColorImage::new([width, height], colors.collect())
    }
}

/// A span with 0 in its middle.
fn balanced(span: Option<Span>) -> Span {
    let reach = span.map(|span| span.high.max(-span.low)).filter(|&reach| reach > 0.0);
    let reach = reach.unwrap_or(1.0);
    Span { low: -reach, high: reach }
}

fn scale(series: &Series, view: &View, span: Option<Span>) -> Scale {
    let span = span.or_else(|| series.span());
    if view.show == Show::Difference || (view.colors == Colors::Diverging && view.range.is_none()) {
        return Scale { colors: Colors::Diverging, span: balanced(span), log: false };
    }
    Scale { colors: view.colors, span: span.unwrap_or(Span { low: 0.0, high: 1.0 }), log: view.log }
}

/// The picture that `view` draws of `series`, at full size.
pub fn pixels(series: &Series, view: &View) -> ColorImage {
    let span = view.range.map(|[low, high]| Span { low, high });
    Raster::new(series, view, span).image(series, usize::MAX)
}

impl Picture {
    pub fn new(ctx: &egui::Context, series: Series, view: &View, span: Option<Span>) -> Self {
        let raster = Raster::new(&series, view, span);
        let texture = RefCell::new(raster.load(ctx, &series));
        let kind = if view.kind == ViewKind::Image { "Image" } else { "Heat map" };
        let title = format!("{kind} of {}, {} × {}", series.name, raster.height, raster.width);
        Self { series, raster, texture, title }
    }

    pub fn ui(&self, ui: &mut Ui, titled: bool) {
        let palette = Palette::of(ui);
        let (_, room) = ui.allocate_space(ui.available_size());
        let legend = if matches!(self.raster.paint, Paint::Heat(_)) { LEGEND_WIDTH } else { 0.0 };
        let extra = vec2(legend, if titled { 20.0 } else { 0.0 });
        let cells = vec2(self.raster.width as f32, self.raster.height as f32);
        let inner = (room.size() - extra).max(Vec2::splat(8.0));
        let least =
            Vec2::splat(40.0).max(vec2(0.0, if cells.y <= 8.0 { cells.y * 28.0 } else { 0.0 }));
        // Pixels are square, unless that would leave a sliver.
        let size = (cells * (inner / cells).min_elem()).max(inner.min(least));
        let corner = room.center() - (size + extra) / 2.0 + vec2(0.0, extra.y);
        let rect = Rect::from_min_size(corner.round(), size.floor());

        let painter = ui.painter();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let mut texture = self.texture.borrow_mut();
        if texture.0 != *ui.ctx() {
            *texture = self.raster.load(ui.ctx(), &self.series);
        }
        painter.image(texture.1.id(), rect, whole, Color32::WHITE);
        painter.rect_stroke(rect, 0.0, (1.0, palette.border), egui::StrokeKind::Outside);
        if titled {
            let (at, font) = (rect.center_top() - vec2(0.0, 4.0), FontId::monospace(12.5));
            painter.text(at, Align2::CENTER_BOTTOM, &self.series.name, font, palette.text);
        }
        let cell = rect.size() / cells;
        let cell_at = |x, y| Rect::from_min_size(rect.min + vec2(x as f32, y as f32) * cell, cell);
        if let Paint::Heat(scale) = self.raster.paint {
            legend_ui(ui, rect, scale);
            if cell.x >= 16.0 && cell.y >= 16.0 {
                self.write_values(ui, cell_at);
            }
        }

        let response = ui.interact(rect, ui.auto_id_with("picture"), Sense::hover());
        describe(&response, || self.title.clone());
        let Some(at) = response.hover_pos().map(|pointer| (pointer - rect.min) / cell) else {
            return;
        };
        let x = (at.x as usize).min(self.raster.width - 1);
        if let Some(index) = self.raster.index(&self.series, x, at.y as usize) {
            let outline = cell_at(x, at.y as usize);
            painter.rect_stroke(outline, 0.0, (1.5, Color32::WHITE), egui::StrokeKind::Outside);
            let lines = (index..index + self.raster.channels).map(|index| {
                let series = &self.series;
                format!("{}{} = {}", series.name, series.subscript(index), series.text(index))
            });
            let text = egui::RichText::new(Vec::from_iter(lines).join("\n")).monospace();
            response.on_hover_text_at_pointer(text);
        }
    }

    /// Only if all of them fit their cells.
    fn write_values(&self, ui: &Ui, cell_at: impl Fn(usize, usize) -> Rect) {
        let texts = Vec::from_iter(self.series.values().map(|value| number(value, 2)));
        if texts.iter().any(|text| 5.5 * text.len() as f32 > cell_at(0, 0).width()) {
            return;
        }
        let longest = texts.iter().map(String::len).max().unwrap_or(1) as f32;
        let font = FontId::monospace((1.5 * cell_at(0, 0).width() / longest).min(11.0));
        for (index, text) in texts.into_iter().enumerate() {
            let cell = cell_at(index % self.raster.width, index / self.raster.width);
            let bright = self.raster.color(&self.series, index).intensity() > 0.55;
            let ink = if bright { Color32::BLACK } else { Color32::WHITE };

            ui.painter_at(cell).text(cell.center(), Align2::CENTER_CENTER, text, font.clone(), ink);
        }
    }
}

fn legend_ui(ui: &Ui, picture: Rect, scale: Scale) {
    const STEPS: u32 = 32;
    let bar =
        Rect::from_min_size(picture.right_top() + vec2(8.0, 0.0), vec2(8.0, picture.height()));
    let mut mesh = egui::Mesh::default();
    for step in 0..=STEPS {
        let share = step as f32 / STEPS as f32;
        for x in [bar.left(), bar.right()] {
            mesh.colored_vertex(
                pos2(x, bar.bottom() - share * bar.height()),
                ramp(scale.colors, share),
            );
        }
    }
    (0..2 * STEPS).for_each(|first| mesh.add_triangle(first, first + 1, first + 2));
    ui.painter().add(mesh);
    let label = |at: egui::Pos2, align, text: String| {
        let font = FontId::proportional(12.0);
        ui.painter().text(at + vec2(4.0, 0.0), align, text, font, Palette::of(ui).weak);
    };
    label(bar.right_top(), Align2::LEFT_TOP, number(scale.span.high, 3));
    label(bar.right_bottom(), Align2::LEFT_BOTTOM, number(scale.span.low, 3));
    if scale.log {
        label(bar.right_center(), Align2::LEFT_CENTER, "log".into());
    }
}
