//! The warps of one block: a row for each, and a cell for each lane.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, pos2, vec2};
use ptxplay_simulator::{Activity, Focus, LANES, PathView};

use crate::ui::theme::Palette;
use crate::ui::tools::Target;
use crate::ui::tools::cells::legend;
use crate::ui::tools::target::{coordinates, place_of};
use crate::ui::widgets;
use ptxplay_session::protocol::tools::Paused;

const ROW: f32 = 20.0;
const NUMBER: f32 = 24.0;
const STATUS: f32 = 112.0;

/// A lane's colour, and what it is doing.
fn state(palette: &Palette, path: Option<&PathView>, lane: usize) -> (Color32, String) {
    let Some(path) = path else { return (palette.control, "has exited".into()) };
    let idle = palette.tint(palette.accent, 0.3);
    match path.activity {
        Activity::Next if path.active >> lane & 1 == 1 => (palette.accent, "runs next".into()),
        Activity::Next => (idle, "fails the instruction's guard".into()),
        Activity::AtBarrier(number) => (palette.warning, format!("waits at barrier {number}")),
        Activity::AwaitingLanes => (palette.warning, "waits for other lanes of its warp".into()),
        Activity::Polling => (palette.warning, "waits for memory to change".into()),
        _ => (idle, "is on another branch, which runs later".into()),
    }
}

fn summary(target: &Target, paths: &[PathView]) -> String {
    let next = paths.iter().find(|path| path.activity == Activity::Next);
    match next.or(paths.first()) {
        None => "exited".to_owned(),
        Some(path @ PathView { activity: Activity::AtBarrier(_), .. }) => {
            format!("barrier, {}", target.short_place(path.site).replace("PTX line", "PTX"))
        }
        Some(path) => target.short_place(path.site),
    }
}

/// Gives the thread that was clicked.
pub(super) fn ui(
    ui: &mut Ui,
    target: &Target,
    paused: &Paused,
    title: impl FnOnce(&mut Ui),
) -> Option<Focus> {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        title(ui);
        let idle = palette.tint(palette.accent, 0.3);
        legend(ui, &[(palette.accent, "active"), (idle, "idle"), (palette.warning, "waiting")]);
    });
    if paused.warps.is_empty() {
        widgets::placeholder(ui, "This block has ended.");
        return None;
    }
    let block = target.launches()[paused.launch].block;
    let threads = block.iter().product::<u32>() as usize;
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    // Scrolls when the focus moves, and otherwise leaves that to the user.
    let last = ui.data_mut(|data| data.get_temp::<usize>(ui.make_persistent_id("shown")));
    ui.data_mut(|data| data.insert_temp(ui.make_persistent_id("shown"), paused.focus.warp));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (warp, paths) in paused.warps.iter().enumerate() {
            let (row, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            let (is_chosen, summary) = (warp == paused.focus.warp, summary(target, paths));
            let label = format!("Warp {warp}: {summary}");
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &label));
            if is_chosen && last != Some(warp) {
                response.scroll_to_me(None);
            }
            let (painter, y) = (ui.painter(), row.center().y);
            if is_chosen || response.hovered() {
                let share = if is_chosen { 0.16 } else { 0.07 };
                painter.rect_filled(row, 3.0, palette.tint(palette.accent, share));
            }
            let ink = if is_chosen { palette.strong } else { palette.weak };
            let left = row.left() + NUMBER;
            let width = ((row.width() - NUMBER - STATUS) / LANES as f32).clamp(3.0, 12.0).floor();
            let (number, status) =
                (pos2(left - 6.0, y), pos2(left + width * LANES as f32 + 8.0, y));
            painter.text(number, Align2::RIGHT_CENTER, warp, FontId::monospace(12.0), ink);
            painter.text(status, Align2::LEFT_CENTER, summary, FontId::proportional(12.5), ink);
            let lanes = (threads - warp * LANES).min(LANES);
            let path = |lane: usize| paths.iter().find(|path| path.lanes >> lane & 1 == 1);
            for lane in 0..lanes {
                let centre = pos2(left + (lane as f32 + 0.5) * width - 0.5, y);
                let cell = Rect::from_center_size(centre, vec2(width - 1.0, 11.0));
                painter.rect_filled(cell, 1.0, state(palette, path(lane), lane).0);
                if is_chosen && lane == paused.focus.lane {
                    painter.rect_stroke(
                        cell,
                        1.0,
                        (1.5, palette.strong),
                        egui::StrokeKind::Outside,
                    );
                }
            }
            let pointer = response.hover_pos().or(response.interact_pointer_pos());
            let pointed =
                pointer.filter(|at| at.x >= left).map(|at| ((at.x - left) / width) as usize);
            let lane = pointed.filter(|&lane| lane < lanes);
            let lane = lane.unwrap_or(paused.focus.lane.min(lanes - 1));
            let response = response.on_hover_ui_at_pointer(|ui| {
                let thread = coordinates(place_of((warp * LANES + lane) as u32, block), block);
                ui.label(format!(
                    "Lane {lane}, thread {thread}, {}",
                    state(palette, path(lane), lane).1
                ));
                path(lane).inspect(|path| _ = ui.weak(target.place(path.site)));
            });
            if response.clicked() {
                clicked = Some(Focus { warp, lane, ..paused.focus });
            }
        }
    });
    clicked
}
