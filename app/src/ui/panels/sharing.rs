//! The dialogs through which a work leaves the playground, or is left.

use egui::{Label, RichText, TextEdit, Ui};
use ptxplay_session::workspace::{Command, Consent, SaveState, Workspace};

use crate::ui::commands;
use crate::ui::theme::Palette;
use crate::ui::widgets::{self, Look, paragraph};
use crate::ui::wording::sentence;

/// Longer links break in some mail and chat programs.
const LONG_LINK: usize = 8000;

pub fn share(ui: &mut Ui, workspace: &mut Workspace, fragment: &str) {
    let palette = Palette::of(ui);
    let text = match fragment.split('=').next() {
        Some("gallery") => "This link opens the gallery entry.",
        _ if workspace.work.file.exercise.is_some() => {
            "This link opens the exercise with its starter, and without your code. To send your \
             code, use “Hand in”."
        }
        _ => {
            "The link itself holds the code, the data and the settings, so nothing is uploaded. \
                  Whoever opens it decides whether to run it."
        }
    };
    paragraph(ui, text, palette.weak);
    if workspace.host.page_url().is_none() {
        ui.horizontal(|ui| {
            ui.label("Page");
            let field = ui.add(TextEdit::singleline(&mut workspace.preferences.page).desired_width(f32::INFINITY));
            let tooltip = "Where ptxplay is served. The desktop program opens any link that is pasted onto it";
            if field.accessible_name("Page address").on_hover_text(tooltip).changed() {
                workspace.preferences.save(&mut *workspace.host);
            }
        });
    }
    let link = workspace.shared_link(fragment);
    widgets::callout(ui, palette.accent, |ui| {
        let start = RichText::new(&link[..link.floor_char_boundary(200)]).monospace();
        ui.add(Label::new(start).truncate().show_tooltip_when_elided(false));
    });
    long_link_warning(ui, &link);
    ui.horizontal_wrapped(|ui| {
        if widgets::icon_button(ui, crate::ui::icons::Icon::Share, "Copy the link", Look::Primary)
            .clicked()
        {
            commands::copy(ui, workspace, "The link", link.clone());
        }
        save_instead(ui, workspace);
    });
    super::embed::offer(ui, workspace, &link);
}

pub fn long_link_warning(ui: &mut Ui, link: &str) {
    if link.len() > LONG_LINK {
        let text = format!(
            "At {}, some mail and chat programs will cut the link short. A file is safer.",
            crate::ui::wording::counted(link.len() as u64, "character")
        );
        paragraph(ui, &text, Palette::of(ui).warning);
    }
}

/// The button that saves what Share would put in a link.
pub fn save_instead(ui: &mut Ui, workspace: &mut Workspace) {
    if workspace.work.file.exercise.is_none() {
        commands::button(ui, workspace, Command::Download, Look::Labelled);
    } else if ui
        .button("Save the handout")
        .on_hover_text("A launch file with the starter")
        .clicked()
    {
        workspace.download_handout();
    }
}

pub fn save_exercise(ui: &mut Ui, workspace: &mut Workspace) {
    let text = "The code on show is your earlier answer to this exercise, not the starter that you \
                opened. Whoever gets the file can read it.";
    paragraph(ui, text, Palette::of(ui).text);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Save with the starter").clicked() {
            workspace.download_handout();
            ui.close();
        }
        if ui.button("Save with my code").clicked() {
            workspace.download_work();
            ui.close();
        }
    });
}

pub fn consent(ui: &mut Ui, workspace: &mut Workspace, consent: &mut Consent) {
    let palette = Palette::of(ui);
    let text = "The file that you opened named these files, which are hidden or lie outside its \
                folder. Whoever gets the link or the saved file can read what they hold.";
    paragraph(ui, text, palette.text);
    widgets::callout(ui, palette.warning, |ui| {
        let height = ui.ctx().content_rect().height() * 0.4;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                for path in &consent.paths {
                    ui.add(
                        Label::new(RichText::new(path).monospace().color(palette.strong)).wrap(),
                    );
                }
            },
        );
    });
    ui.horizontal_wrapped(|ui| {
        if ui.button("Go back").clicked() {
            ui.close();
        }
        if ui.button("Include them").clicked() {
            consent.give(workspace);
            ui.close();
        }
    });
}

pub fn not_copied(ui: &mut Ui, workspace: &mut Workspace, why: &str, text: &str) {
    paragraph(ui, &sentence(why), Palette::of(ui).text);
    if ui.button("Save it as a text file").clicked() {
        let name = workspace.work.name.clone();
        workspace.save_file(&name, "txt", text.as_bytes().to_vec());
        ui.close();
    }
}

/// Says whether to go on: the user gives up what is not stored, or it has been stored meanwhile.
pub fn discard(ui: &mut Ui, workspace: &mut Workspace, is_closing: bool) -> bool {
    let state =
        if workspace.embedded.is_some() { SaveState::InFrame } else { workspace.save_state() };
    let text = match state.risk() {
        Some(why) => format!("They are not kept on this device. {}", sentence(why)),
        None if !is_closing => return true,
        None if workspace.invalid_field => {
            "What you typed in the red field is not saved.".to_owned()
        }
        None if workspace.draft.is_empty() => return true,
        None => "What you typed under Paste code has not been opened yet.".to_owned(),
    };
    paragraph(ui, &text, Palette::of(ui).text);
    let buttons = ui.horizontal_wrapped(|ui| {
        if state.risk().is_some() && ui.button("Save as a launch file").clicked() {
            workspace.download_work();
        }
        let is_given_up = ui.button("Throw them away").clicked();
        if ui.button("Go back").clicked() {
            ui.close();
        }
        is_given_up
    });
    buttons.inner
}
