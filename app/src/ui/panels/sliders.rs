//! The sliders that a launch file asks for.

use egui::{Label, Ui, vec2};
use ptxplay_launch::{Argument, LaunchFile, Number, Slider, Vf32Field};
use ptxplay_ptx::Precision;

use crate::ui::views::number;

pub fn scalar(argument: &Argument) -> Option<Number> {
    match *argument {
        Argument::Number(number) | Argument::Typed(_, number) => Some(number),
        _ => None,
    }
}

/// Where a slider stands, if it names a number.
pub fn value(file: &LaunchFile, slider: &Slider) -> Option<Number> {
    let precision = file.vf32.unwrap_or(Precision::F32);
    match slider.vf32 {
        Some(Vf32Field::ExponentBits) => Some(Number::Integer(precision.exponent_bits.into())),
        Some(_) => Some(Number::Integer(precision.fraction_bits.into())),
        None => {
            let &[launch, argument] = slider.args.first()?;
            scalar(file.launches.get(launch)?.args.get(argument)?)
        }
    }
}

fn set(file: &mut LaunchFile, slider: &Slider, to: f64) {
    if let Some(field) = slider.vf32 {
        let precision = file.vf32.get_or_insert(Precision::F32);
        match field {
            Vf32Field::ExponentBits => precision.exponent_bits = to as u32,
            _ => precision.fraction_bits = to as u32,
        }
    }
    for &[launch, argument] in &slider.args {
        let argument =
            file.launches.get_mut(launch).and_then(|launch| launch.args.get_mut(argument));
        if let Some(Argument::Number(number) | Argument::Typed(_, number)) = argument {
            *number = match number {
                Number::Integer(_) => Number::Integer(to.round() as i128),
                Number::Float(_) => Number::Float(to),
            };
        }
    }
}

/// Whether one moved.
pub fn ui(ui: &mut Ui, file: &mut LaunchFile) -> bool {
    const VALUE_WIDTH: f32 = 66.0;
    let font = egui::TextStyle::Body.resolve(ui.style());
    let widths = file.sliders.iter().map(|slider| {
        ui.painter()
            .layout_no_wrap(slider.label.clone(), font.clone(), egui::Color32::WHITE)
            .size()
            .x
    });
    let label_width = widths.fold(0.0, f32::max).min(ui.available_width() * 0.4) + 1.0;
    let mut moved = false;
    for slider in file.sliders.clone() {
        let usable = slider.min < slider.max && (slider.max - slider.min).is_finite();
        let Some(current) = value(file, &slider).filter(|_| usable) else {
            let text = format!(
                "The slider “{}” needs a number to move, and a `min` below its `max`.",
                slider.label
            );
            crate::ui::widgets::problem(ui, &text);
            continue;
        };
        ui.horizontal(|ui| {
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            let label = ui.allocate_ui_with_layout(vec2(label_width, 22.0), layout, |ui| {
                ui.set_min_width(label_width);
                ui.add(Label::new(&slider.label).truncate())
            });
            let spacing = ui.spacing().item_spacing.x;
            ui.spacing_mut().slider_width =
                (ui.available_width() - VALUE_WIDTH - spacing).max(30.0);
            ui.spacing_mut().interact_size = vec2(VALUE_WIDTH, 20.0);
            ui.spacing_mut().button_padding = vec2(2.0, 1.0);
            ui.visuals_mut().selection.bg_fill = crate::ui::theme::Palette::of(ui).accent;
            let mut at = current.to_f64();
            let mut control = egui::Slider::new(&mut at, slider.min..=slider.max)
                .logarithmic(slider.log)
                .clamping(egui::SliderClamping::Edits)
                .custom_formatter(|value, _| number(value, 5));
            if matches!(current, Number::Integer(_)) {
                control = control.integer();
            }
            let response = ui.name_inputs(&slider.label, |ui| ui.add(control));
            if response.changed() && at.is_finite() {
                set(file, &slider, at);
                moved = true;
            }
            if let Some(about) = &slider.about {
                label.inner.on_hover_text(about);
                response.on_hover_text(about);
            }
        });
    }
    moved
}
