//! How often each value occurs.

use egui::Ui;
use egui_plot::{Bar, BarChart};
use ptxplay_launch::View;

use super::{Series, Span, describe, number, plot};
use crate::ui::theme::Palette;

const BINS: usize = 64;

pub struct Histogram {
    name: String,
    bins: Bins,
    left_out: usize,
    log: bool,
}

#[derive(Debug, PartialEq)]
struct Bins {
    start: f64,
    width: f64,
    counts: Vec<usize>,
}

impl Bins {
    /// Integers get bins of a whole width, or some would catch one value more than others.
    fn new(values: impl Iterator<Item = f64>, span: Span, integers: bool) -> Self {
        let step = span.high / BINS as f64 - span.low / BINS as f64;
        // A narrower bar would have both its sides at one number.
        let finest = span.low.abs().max(span.high.abs()) * 1e-12;
        let (start, width, count) = if integers || step <= 0.0 {
            let width = (step + 1.0 / BINS as f64).max(finest).ceil().max(1.0);
            let count = ((span.high - span.low) / width) as usize + 1;
            (span.low - 0.5, width, count.min(BINS))
        } else {
            (span.low, step.max(finest), BINS)
        };
        let mut counts = vec![0; count];
        for value in values.filter(|value| (span.low..=span.high).contains(value)) {
            counts[(((value - start) / width) as usize).min(count - 1)] += 1;
        }
        Self { start, width, counts }
    }
}

impl Histogram {
    pub fn new(series: &Series, view: &View) -> Self {
        let span = view.range.map(|[low, high]| Span { low, high }).or_else(|| series.span());
        let span = span.unwrap_or(Span { low: 0.0, high: 0.0 });
        let bins = Bins::new(series.values(), span, !series.element().is_float());
        let left_out = series.len() - bins.counts.iter().sum::<usize>();
        Self { name: series.name.clone(), bins, left_out, log: view.log }
    }

    pub fn ui(&self, ui: &mut Ui) {
        let palette = Palette::of(ui);
        if self.left_out > 0 {
            let text = format!("Not counted: {} that are NaN or out of range.", self.left_out);
            ui.colored_label(palette.warning, text);
        }
        let (Bins { start, width, counts }, log) = (&self.bins, self.log);
        let bars = counts.iter().enumerate().map(|(bin, &count)| {
            let low = start + bin as f64 * width;
            let height = if log { (count as f64 + 1.0).log10() } else { count as f64 };
            Bar::new(low + width / 2.0, height)
                .width(width * 0.9)
                .fill(palette.accent)
                .name(format!("{count} from {} to {}", number(low, 4), number(low + width, 4)))
        });
        let chart = BarChart::new(&self.name, bars.collect())
            .element_formatter(Box::new(|bar, _| bar.name.clone()));
        let shown = plot::frame(ui, ("histogram", &self.name))
            .x_axis_label(format!("value of {}", self.name))
            .y_axis_label("elements")
            .x_axis_formatter(|mark, _| number(mark.value, 7))
            .y_axis_formatter(move |mark, _| {
                number(if log { 10f64.powf(mark.value) - 1.0 } else { mark.value }, 3)
            })
            .show(ui, |plot| plot.bar_chart(chart));
        describe(&shown.response, || format!("Histogram of {}", self.name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bin_of_integers_spans_as_many_values() {
        let bins = Bins::new((0..256).map(f64::from), Span { low: 0.0, high: 255.0 }, true);
        assert_eq!(bins, Bins { start: -0.5, width: 4.0, counts: vec![4; 64] });
    }

    #[test]
    fn the_bin_of_a_huge_constant_has_a_width() {
        for (value, integers) in [(i64::MAX as f64, true), (-1e300, false)] {
            let bins = Bins::new([value].into_iter(), Span { low: value, high: value }, integers);
            assert!(bins.counts == [1] && bins.start + bins.width / 2.0 > bins.start, "{bins:?}");
        }
    }

    #[test]
    fn a_constant_fills_one_bin() {
        let bins = Bins::new([2.5, 2.5, f64::NAN].into_iter(), Span { low: 2.5, high: 2.5 }, false);
        assert_eq!(bins.counts, [2]);
    }
}
