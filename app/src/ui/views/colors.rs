//! From values to colours.

use egui::Color32;
use ptxplay_launch::Colors;

use super::Span;

/// NaN and infinity, in a colour that no scale has.
pub const NOT_FINITE: Color32 = Color32::from_rgb(255, 0, 255);

#[derive(Clone, Copy)]
pub struct Scale {
    pub colors: Colors,
    pub span: Span,
    pub log: bool,
}

impl Scale {
    pub fn color(&self, value: f64) -> Color32 {
        if !value.is_finite() {
            return NOT_FINITE;
        }
        let Span { low, high } = self.span;
        let share = match self.log {
            false => self.span.share(value),
            true if low > 0.0 => Span { low: low.ln(), high: high.ln() }.share(value.max(low).ln()),
            // Counts start at 0, which has no logarithm.
            true => {
                Span { low: 0.0, high: (high - low).ln_1p() }.share((value - low).max(0.0).ln_1p())
            }
        };
        ramp(self.colors, share as f32)
    }
}

/// The colour at `share`, from 0 to 1, of a scale.
pub fn ramp(colors: Colors, share: f32) -> Color32 {
    let stops: &[u32] = match colors {
        Colors::Inferno => &[
            0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35,
            0xfcffa4,
        ],
        Colors::Gray => &[0x000000, 0xffffff],
        Colors::Diverging => &[0x2166ac, 0x67a9cf, 0xf7f7f7, 0xef8a62, 0xb2182b],
        _ => &[
            0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30,
            0xfde725,
        ],
    };
    let position = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let index = (position as usize).min(stops.len() - 2);
    let stop = |index: usize| {
        let [_, red, green, blue] = stops[index].to_be_bytes();
        Color32::from_rgb(red, green, blue)
    };
    stop(index).lerp_to_gamma(stop(index + 1), position - index as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logarithmic_scale_takes_zero_and_puts_the_geometric_mean_halfway() {
        let scale =
            |low| Scale { colors: Colors::Gray, span: Span { low, high: 100.0 }, log: true };
        assert_eq!(scale(1.0).color(10.0), Color32::from_gray(128));
        assert_eq!(scale(0.0).color(0.0), Color32::BLACK);
        assert_eq!(scale(0.0).color(100.0), Color32::WHITE);
        assert_eq!(scale(0.0).color(f64::NAN), NOT_FINITE);
    }
}
