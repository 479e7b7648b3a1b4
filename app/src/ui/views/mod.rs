//! Pictures of buffers. Each is prepared once for a result, and then cheap to draw.

mod colors;
mod histogram;
mod picture;
mod plot;
mod points;
mod series;
mod table;

use ptxplay_launch::{View, ViewKind};

pub use colors::ramp;
pub use picture::pixels;
pub use plot::frame as plot_frame;
pub use points::Camera;
pub use series::{Series, Span, number};

/// What a picture takes from the result before it, so that an animation holds still.
#[derive(Clone, Copy, Default)]
pub struct Framing {
    /// The values to cover, if the view names none.
    pub span: Option<Span>,
    pub bounds: Option<points::Bounds>,
    pub camera: Camera,
}

pub enum Drawing {
    Table(table::Table),
    Plot(plot::Plot),
    Histogram(histogram::Histogram),
    Pictures(Vec<picture::Picture>),
    Points(points::Cloud),
}

impl Drawing {
    /// `series` holds the view's buffer, then those drawn with it.
    ///
    /// # Errors
    /// Why the buffer does not suit the view.
    pub fn new(
        ctx: &egui::Context,
        view: &View,
        series: Vec<Series>,
        framing: &mut Framing,
    ) -> Result<Self, String> {
        let first = series.first().ok_or("This launch has no buffer to show.")?;
        let fixed = view.range.map(|[low, high]| Span { low, high });
        Ok(match view.kind {
            ViewKind::Plot | ViewKind::Bars => Self::Plot(plot::Plot::new(series, view)),
            ViewKind::Histogram => Self::Histogram(histogram::Histogram::new(first, view)),
            ViewKind::Heatmap | ViewKind::Image => {
                let spans = [fixed.or(framing.span)].into_iter().chain(std::iter::repeat(fixed));
                let each = series.into_iter().zip(spans);
                let pictures = each.map(|(one, span)| picture::Picture::new(ctx, one, view, span));
                let mut pictures = Vec::from_iter(pictures);
                // Inputs read from the left, to the result.
                pictures.rotate_left(1);
                Self::Pictures(pictures)
            }
            ViewKind::Points => {
                Self::Points(points::Cloud::new(first, fixed, &mut framing.bounds)?)
            }
            _ => Self::Table(table::Table::new(series)),
        })
    }

    pub fn ui(&mut self, ui: &mut egui::Ui, camera: &mut Camera) {
        match self {
            Self::Table(table) => table.ui(ui),
            Self::Plot(plot) => plot.ui(ui),
            Self::Histogram(histogram) => histogram.ui(ui),
            Self::Pictures(pictures) => {
                let titled = pictures.len() > 1;
                crate::ui::widgets::tiles(ui, pictures.len(), |ui, index| {
                    pictures[index].ui(ui, titled)
                });
            }
            Self::Points(cloud) => cloud.ui(ui, camera),
        }
    }
}

/// Names a painted picture for screen readers.
fn describe(response: &egui::Response, text: impl Fn() -> String) {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, text()));
}
