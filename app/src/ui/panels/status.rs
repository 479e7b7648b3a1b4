//! The line along the bottom, which says what ran where, and what floats over the window.

use std::time::Duration;

use egui::{Align2, Label, RichText, Ui};
use ptxplay_runtime::Engine;
use ptxplay_session::protocol::Outcome;

use crate::ui::theme::{CARD_RADIUS, Palette};
use crate::ui::views::number;
use crate::ui::widgets;
use crate::ui::wording::sentence;
use ptxplay_session::saved::EngineChoice;
use ptxplay_session::workspace::Workspace;

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds >= 1.0 => format!("{} s", number(seconds, 3)),
        seconds if seconds >= 1e-3 => format!("{} ms", number(seconds * 1e3, 3)),
        seconds => format!("{} µs", number(seconds * 1e6, 3)),
    }
}

fn engine_line(outcome: &Outcome, choice: EngineChoice) -> String {
    match (outcome.engine, &outcome.fallback) {
        (Engine::Sim, Some(why)) => format!("Ran on the simulator, not the GPU. {}", sentence(why)),
        (Engine::Sim, None) => "Ran on the simulator, as chosen under Engine.".to_owned(),
        _ if choice == EngineChoice::Gpu => {
            format!("Ran on the GPU, as chosen under Engine: {}", outcome.device)
        }
        _ => format!("Ran on the GPU, as WGSL: {}", outcome.device),
    }
}

pub fn ui(ui: &mut Ui, workspace: &Workspace) {
    let palette = Palette::of(ui);
    ui.spacing_mut().interact_size.y = 20.0;
    let line = |ui: &mut Ui, text: &str, color| {
        ui.add(Label::new(RichText::new(text).small().color(color)).truncate())
    };
    let left = |ui: &mut Ui, (): &mut ()| {
        let outcome =
            workspace.runs.snapshot.as_ref().and_then(|snapshot| snapshot.outcome.as_ref());
        if let Some(outcome) = outcome {
            line(ui, &engine_line(outcome, workspace.settings.engine), palette.weak);
        }
    };
    let right = |ui: &mut Ui, (): &mut ()| {
        if let Some(why) = &workspace.unsaved {
            line(ui, "Your edits are not saved", palette.error).on_hover_text(format!(
                "{} Save them as a launch file from the menu.",
                sentence(why)
            ));
        } else if workspace.work.slot.is_some() {
            line(ui, "Saved", palette.weak)
                .on_hover_text("Kept on this device, and listed in the gallery");
        }
    };
    widgets::sides(ui, &mut (), left, right);
}

pub fn overlays(ui: &Ui, workspace: &Workspace) {
    let palette = Palette::of(ui);
    let dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
    let text = match &workspace.notice {
        _ if dropping => {
            "Drop CUDA, PTX or a launch file to open it, or data to make a buffer of it."
        }
        Some(notice) => &notice.text,
        None => return,
    };
    let area =
        egui::Area::new(egui::Id::unique("notice")).order(egui::Order::Tooltip).interactable(false);
    area.anchor(Align2::CENTER_BOTTOM, [0.0, -40.0]).show(ui.ctx(), |ui| {
        let frame = egui::Frame::popup(ui.style())
            .corner_radius(CARD_RADIUS)
            .inner_margin(egui::vec2(14.0, 9.0));
        frame.fill(palette.tint(palette.accent, 0.2)).stroke((1.0, palette.accent)).show(
            ui,
            |ui| {
                ui.set_max_width((ui.ctx().content_rect().width() - 60.0).min(620.0));
                ui.add(Label::new(RichText::new(text).color(palette.strong)).wrap());
            },
        );
    });
}
