//! The debugger's buttons, and the sentence that says where it is.

use std::collections::BTreeSet;

use egui::{Key, KeyboardShortcut, Modifiers, RichText, Ui};
use ptxplay_simulator::{Breakpoint, Command, LANES, Pause};

use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::tools::target::{choose_block, choose_index, coordinates, place_of};
use crate::ui::tools::{Jump, Target};
use crate::ui::widgets::{self, Look, paragraph};
use crate::ui::wording::{counted, grouped, sentence};
use ptxplay_session::protocol::tools::Paused;

struct Action {
    command: Command,
    label: &'static str,
    icon: Icon,
    look: Look,
    keys: KeyboardShortcut,
    tooltip: &'static str,
}

/// A way back is an icon to the left of its way forward, and has its key with Shift. That also
/// puts it first, as a key matches whether or not Shift is held.
#[rustfmt::skip]
const ACTIONS: [Action; 8] = {
    const fn back(command: Command, label: &'static str, key: Key, tooltip: &'static str) -> Action {
        let keys = KeyboardShortcut::new(Modifiers::SHIFT, key);
        Action { command, label, icon: Icon::Previous, look: Look::IconOnly, keys, tooltip }
    }
    const fn on(command: Command, label: &'static str, icon: Icon, key: Key, tooltip: &'static str) -> Action {
        let keys = KeyboardShortcut::new(Modifiers::NONE, key);
        Action { command, label, icon, look: Look::Labelled, keys, tooltip }
    }
    [
        back(Command::StepBack, "Back an instruction", Key::I, "Take back this warp's last instruction"),
        on(Command::Step, "Instruction", Icon::Next, Key::I, "Run this warp's next instruction"),
        back(Command::StepBackLine, "Back a line", Key::L, "Go back to the CUDA line that this warp ran last"),
        on(Command::StepLine, "Line", Icon::Next, Key::L, "Run this warp to its next line of CUDA"),
        back(Command::ContinueBack, "Back to a breakpoint", Key::G, "Go back to the last breakpoint that any warp reached"),
        on(Command::Continue, "Continue", Icon::Run, Key::G, "Run until any warp reaches a breakpoint, or to the end"),
        on(Command::ContinueWarp, "This warp", Icon::Run, Key::W, "Run until this warp reaches a breakpoint, passing those of the others"),
        on(Command::StepToBarrier, "To barrier", Icon::Step, Key::B, "Run this warp to its next barrier"),
    ]
};

/// Gives the command that was asked for.
pub(super) fn bar(
    ui: &mut Ui,
    target: &Target,
    paused: Option<&Paused>,
    is_moving: bool,
    breakpoints: &mut BTreeSet<Breakpoint>,
    has_keys: bool,
) -> Option<Command> {
    let has_keys = has_keys && ui.memory(|memory| memory.focused().is_none());
    let (mut command, is_narrow) = (None, ui.available_width() < super::SIDE_BY_SIDE);
    let is_phone = ui.available_width() < 620.0;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let restart = widgets::icon_button(ui, Icon::Reset, "Restart", Look::IconOnly);
        if restart.on_hover_text("Go back to the first instruction of the first launch").clicked() {
            command = Some(Command::Stage(0));
        }
        for action in &ACTIONS {
            if is_phone && action.command == Command::ContinueBack {
                ui.end_row();
            } else if action.look == Look::IconOnly || action.command == Command::StepToBarrier {
                ui.add_space(6.0);
            }
            let button = widgets::icon_button(ui, action.icon, action.label, action.look);
            let button = button.on_hover_ui(|ui| {
                ui.label(action.tooltip);
                ui.label(RichText::new(ui.ctx().format_shortcut(&action.keys)).monospace().weak());
            });
            if button.clicked() || has_keys && ui.input_mut(|it| it.consume_shortcut(&action.keys))
            {
                command = Some(action.command);
            }
        }
        ui.spacing_mut().item_spacing.x = 5.0;
        if is_narrow {
            ui.end_row()
        } else {
            ui.add_space(14.0)
        }
        command = paused.and_then(|paused| focus(ui, target, paused, is_moving)).or(command);
        ui.add_space(10.0);
        if !breakpoints.is_empty() {
            let label = format!("Clear {}", counted(breakpoints.len() as u64, "breakpoint"));
            if ui.link(label).on_hover_text("Remove them all").clicked() {
                breakpoints.clear();
            }
        }
    });
    command
}

fn focus(ui: &mut Ui, target: &Target, paused: &Paused, is_moving: bool) -> Option<Command> {
    let (mut stage, mut focus) = (paused.launch, paused.focus);
    let step = &target.launches()[stage];
    let threads: u64 = step.block.into_iter().map(u64::from).product();
    let other_stage = target.choose_stage(ui, &mut stage);
    choose_block(ui, &mut focus.block, step.grid);
    ui.weak("Warp");
    choose_index(ui, "Warp", &mut focus.warp, threads.div_ceil(LANES as u64));
    ui.weak("Lane");
    let lanes = threads.saturating_sub((focus.warp * LANES) as u64).min(LANES as u64);
    choose_index(ui, "Lane", &mut focus.lane, lanes);
    match other_stage {
        true => Some(Command::Stage(stage)),
        false => (focus != paused.focus && !is_moving).then_some(Command::Focus(focus)),
    }
}

/// Whether the user has asked to interrupt the command under way.
pub(super) fn running(ui: &mut Ui, time: u64) -> bool {
    let row = ui.horizontal_wrapped(|ui| {
        let button = ui.button("Interrupt").on_hover_text("Pause at the next instruction");
        ui.weak(format!("Running… {} instructions", grouped(time)));
        button.clicked()
    });
    row.inner
}

pub(super) fn status(
    ui: &mut Ui,
    target: &Target,
    paused: &Paused,
    breakpoints: &BTreeSet<Breakpoint>,
) -> Option<Jump> {
    let (palette, pause) = (Palette::of(ui), paused.reason);
    let mut jump = None;
    ui.horizontal_wrapped(|ui| {
        let (text, color) = match pause {
            Pause::Breakpoint => ("Breakpoint.".to_owned(), palette.warning),
            Pause::WarpExited => {
                ("That warp has exited; this one runs next.".into(), palette.warning)
            }
            Pause::NothingEarlier => ("There is nothing earlier to go to.".into(), palette.warning),
            Pause::Finished => ("All launches have ended.".into(), palette.success),
            Pause::Fault => {
                let fault = paused.fault.as_ref();
                (fault.map(|message| sentence(&message.text)).unwrap_or_default(), palette.error)
            }
            _ => (String::new(), palette.text),
        };
        if !text.is_empty() {
            paragraph(ui, &text, color);
        }
        let Some(path) = &paused.position else {
            if pause != Pause::Finished {
                ui.weak("This warp has exited. Step back to see what it did.");
            }
            return;
        };
        let block = target.launches()[paused.launch].block;
        let thread = place_of((paused.focus.warp * LANES + paused.focus.lane) as u32, block);
        let takes_part = path.active >> paused.focus.lane & 1 == 1;
        if pause != Pause::Fault {
            ui.label("Next:");
        }
        if ui.link(target.place(path.site)).on_hover_text("Scroll the code there").clicked() {
            jump = Some(Jump::Code(path.site));
        }
        if pause == Pause::Fault {
            return;
        }
        ui.label(format!(
            "in {}, {} thread {}.",
            counted(path.active.count_ones().into(), "lane"),
            if takes_part { "including" } else { "but not in" },
            coordinates(thread, block),
        ));
        if let Some(&call) = path.calls.last() {
            let name = &paused.function;
            let text = format!("In `{name}`, called from {}.", target.short_place(call));
            paragraph(ui, &text, palette.text);
        }
        if breakpoints.is_empty() {
            ui.weak("Click a line's number to set a breakpoint.");
        }
    });
    jump
}
