//! Elements in order, as lines or bars.

use std::ops::Range;

use egui::Ui;
use egui_plot::{Bar, BarChart, GridInput, GridMark, HoverPosition, Line, PlotPoint, Points};
use ptxplay_launch::{View, ViewKind};

use super::{Series, describe, number};
use crate::ui::theme::Palette;

/// A longer stretch is drawn as the extremes of this many runs of elements.
const RUNS: usize = 1024;
/// The points that `GridInput::base_step_size` stands for.
const GRID_UNIT: f32 = 8.0;

pub struct Plot {
    series: Vec<Series>,
    bars: bool,
    log: bool,
    range: Option<[f64; 2]>,
    /// The elements that `points` stands for.
    stretch: Range<usize>,
    points: Vec<Vec<PlotPoint>>,
    /// How many elements have no place on the axis.
    left_out: usize,
}

/// A plot in the playground's style.
pub fn frame<'a>(ui: &Ui, id: impl egui::AsIdSalt) -> egui_plot::Plot<'a> {
    egui_plot::Plot::new(id)
        .allow_scroll(false)
        .show_background(false)
        .show_crosshair(false)
        .grid_color(Palette::of(ui).border)
        .grid_spacing(GRID_UNIT..=4.0 * GRID_UNIT)
        .x_grid_spacer(|input| round_marks(&input, 76.0))
        .y_grid_spacer(|input| round_marks(&input, 30.0))
        .set_margin_fraction(egui::vec2(0.04, 0.08))
        .y_axis_min_width(36.0)
}

/// Marks at 1, 2 or 5 times a power of ten, at least `points` apart.
fn round_marks(input: &GridInput, points: f32) -> Vec<GridMark> {
    let least = input.base_step_size * f64::from(points / GRID_UNIT);
    let power = 10f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
    let Some(step_size) = steps.into_iter().find(|&step| step >= least && step > 0.0) else {
        return Vec::new();
    };
    let first = (input.bounds.0 / step_size).ceil();
    let values = (0..200).map(|index| (first + f64::from(index)) * step_size);
    values
        .take_while(|&value| value <= input.bounds.1)
        .map(|value| GridMark { value, step_size })
        .collect()
}

/// Above the plot, where it covers no data.
fn legend(ui: &mut Ui, series: &[Series]) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.horizontal_wrapped(|ui| {
        ui.add_space(36.0);
        for (index, one) in series.iter().enumerate() {
            let (key, _) = ui.allocate_exact_size(egui::vec2(14.0, 4.0), egui::Sense::hover());
            ui.painter().rect_filled(key, 2.0, Palette::of(ui).series(index));
            ui.monospace(&one.name);
            ui.add_space(8.0);
        }
    });
}

fn height(value: f64, log: bool) -> f64 {
    if log { value.log10() } else { value }
}

/// The points of `stretch`, thinned so that no spike is lost.
fn thin(value: impl Fn(usize) -> f64, stretch: Range<usize>) -> Vec<PlotPoint> {
    let run = stretch.len().div_ceil(RUNS).max(1);
    let mut points = Vec::new();
    for start in stretch.clone().step_by(run) {
        let each =
            (start..stretch.end.min(start + run)).map(|i| PlotPoint::new(i as f64, value(i)));
        let extremes = each.filter(|point| point.y.is_finite()).map(|point| (point, point)).reduce(
            |(low, high), (point, _)| {
                (
                    if point.y < low.y { point } else { low },
                    if point.y > high.y { point } else { high },
                )
            },
        );
        if let Some((low, high)) = extremes {
            points.extend(if low.x < high.x { [low, high] } else { [high, low] });
        }
    }
    points.dedup();
    points
}

impl Plot {
    pub fn new(series: Vec<Series>, view: &View) -> Self {
        let log = view.log;
        let values = series.iter().flat_map(Series::values);
        let left_out = values.filter(|&value| !height(value, log).is_finite()).count();
        let (bars, range) = (view.kind == ViewKind::Bars, view.range);
        Self { series, bars, log, range, stretch: 0..0, points: Vec::new(), left_out }
    }

    fn cover(&mut self, stretch: Range<usize>) {
        if self.stretch != stretch || self.points.is_empty() {
            let each = self.series.iter().map(|series| {
                let within = stretch.start.min(series.len())..stretch.end.min(series.len());
                thin(|index| height(series.value(index), self.log), within)
            });
            self.points = each.collect();
            self.stretch = stretch;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        if self.left_out > 0 {
            let why = if self.log { "not positive and finite" } else { "NaN or infinite" };
            ui.colored_label(
                palette.warning,
                format!("Not drawn: {} that are {why}.", self.left_out),
            );
        }
        if self.series.len() > 1 {
            legend(ui, &self.series);
        }
        let (series, log) = (self.series.clone(), self.log);
        let names = Vec::from_iter(series.iter().map(|series| series.name.as_str())).join(", ");
        let longest = series.iter().map(Series::len).max().unwrap_or(0);
        let mut plot = frame(ui, (&names, longest, log))
            .include_x(-0.5)
            .include_x(longest as f64 - 0.5)
            .x_axis_formatter(|mark, _| {
                if mark.value.fract() == 0.0 { number(mark.value, 9) } else { String::new() }
            })
            .y_axis_formatter(move |mark, _| match log {
                true => number(10f64.powf(mark.value), 2),
                false => number(mark.value, 7),
            })
            .label_formatter(move |hover| {
                let HoverPosition::NearDataPoint { plot_name, position, .. } = hover else {
                    return None;
                };
                let index = position.x as usize;
                let near = series.iter().find(|one| one.name == *plot_name && index < one.len())?;
                Some(format!("{plot_name}{} = {}", near.subscript(index), near.text(index)))
            });
        // egui_plot widens a flat line's axis by a few units, which a huge value would swallow.
        let first = self.series.iter().flat_map(Series::values).take(RUNS).find(|y| y.is_finite());
        if let Some(y) = first.filter(|y| y.abs() > 1e12 && !log) {
            plot = plot.include_y(y * (1.0 - 1e-9)).include_y(y);
        }
        if let Some([low, high]) = self.range.map(|ends| ends.map(|end| height(end, log)))
            && low < high
            && (high - low).is_finite()
        {
            plot = plot.default_y_bounds(low, high);
        }
        let kind = if self.bars { "Bars" } else { "Plot" };
        let shown = plot.show(ui, |plot| {
            let bounds = plot.plot_bounds();
            let seen = bounds.min()[0] as usize..(bounds.max()[0] as usize).saturating_add(2);
            self.cover(if plot.auto_bounds().x { 0..longest } else { seen });
            for (index, (series, points)) in self.series.iter().zip(&self.points).enumerate().rev()
            {
                let color = palette.series(index);
                if self.bars {
                    plot.bar_chart(self.bar_chart(index, color));
                    continue;
                }
                let width = if points.len() > RUNS / 2 { 1.2 } else { 2.0 };
                plot.line(Line::new(&series.name, &points[..]).color(color).width(width));
                if points.len() <= 64 {
                    plot.points(Points::new(&series.name, &points[..]).color(color).radius(3.0));
                }
            }
        });
        describe(&shown.response, || format!("{kind} of {names}"));
    }

    fn bar_chart(&self, index: usize, color: egui::Color32) -> BarChart {
        let (series, count) = (self.series[index].clone(), self.series.len() as f64);
        let run = self.stretch.len().div_ceil(RUNS).max(1) as f64;
        // Gaps thinner than a pixel would only shimmer.
        let width = if self.stretch.len() > 100 { 1.0 } else { 0.85 } * run / count;
        let shift = (index as f64 - (count - 1.0) / 2.0) * width;
        let bars = self.points[index].iter().map(|point| {
            let label = format!("{}{}", series.name, series.subscript(point.x as usize));
            let bar = Bar::new(point.x + shift, point.y).width(width).fill(color);
            bar.name(format!("{label} = {}", series.text(point.x as usize))).stroke((0.1, color))
        });
        BarChart::new(&series.name, bars.collect())
            .color(color)
            .element_formatter(Box::new(|bar, _| bar.name.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_a_lone_spike_and_drops_nan() {
        let value = |index| match index {
            777_777 => 9.0,
            5 => f64::NAN,
            _ => 0.0,
        };
        let points = thin(value, 0..1_000_000);
        assert!(points.len() <= 2 * RUNS);
        assert!(points.contains(&PlotPoint::new(777_777.0, 9.0)));
        assert_eq!(thin(value, 4..7), [PlotPoint::new(4.0, 0.0), PlotPoint::new(6.0, 0.0)]);
    }
}
