//! An exercise: its task, its checks and how the code did on them, and handing it in.

use egui::{Align, Color32, Label, Margin, RichText, Sense, Ui, Vec2, vec2};
use ptxplay_launch::{Check, Exercise, Marks, Problem, Verdict};

use crate::ui::code::Mark;
use crate::ui::commands;
use crate::ui::icons::Icon;
use crate::ui::theme::{Palette, RADIUS};
use crate::ui::widgets::{self, Look, callout, paragraph, section};
use crate::ui::wording::{counted, sentence};
use ptxplay_session::workspace::{Command, Work, Workspace};

/// The width of the column of ticks and crosses.
const INDENT: f32 = 20.0;

/// What a click asks for.
#[derive(Clone, Copy, Default)]
struct Clicked {
    input: Option<usize>,
    line: Option<u32>,
    hint: bool,
    next: bool,
    own_attempt: bool,
}

/// Says whether the user asked to see a line of the code.
pub fn ui(ui: &mut Ui, workspace: &mut Workspace) -> bool {
    let mut clicked = Clicked::default();
    widgets::card(ui, "exercise", 12.0, |ui| {
        let frame = egui::Frame::new().inner_margin(Margin { top: 10, ..Margin::ZERO });
        egui::Panel::bottom("exercise buttons").frame(frame).show(ui, |ui| buttons(ui, workspace));
        let is_news = std::mem::take(&mut workspace.marking.is_news);
        let Some(exercise) = &workspace.work.file.exercise else { return };
        let area = egui::ScrollArea::vertical().id_salt(("exercise", workspace.generation));
        let margin = Margin { right: 11, bottom: 8, ..Margin::ZERO };
        area.auto_shrink(false).content_margin(margin).show(ui, |ui| {
            task(ui, workspace, exercise, &mut clicked);
            ui.add_space(6.0);
            let shown = ui.scope(|ui| checks(ui, workspace, exercise, &mut clicked)).response.rect;
            if is_news {
                // Of marks that are taller than the panel, the top matters most.
                let height = shown.height().min(ui.clip_rect().height() - 8.0);
                ui.scroll_to_rect(shown.with_max_y(shown.top() + height), None);
            }
        });
    });
    workspace.marking.hints += usize::from(clicked.hint);
    workspace.marking.reveal = clicked.line.or(workspace.marking.reveal);
    workspace.marking.wants_cuda |= clicked.line.is_some();
    if let Some(input) = clicked.input {
        workspace.show_input(input);
    }
    if let Some(slot) = workspace.work.own_attempt.clone().filter(|_| clicked.own_attempt) {
        workspace.open_stored(&slot);
    }
    if clicked.next {
        workspace.execute(Command::NextEntry);
    }
    clicked.line.is_some()
}

/// What the latest marks say of lines of the CUDA.
pub fn marks(workspace: &Workspace) -> impl Iterator<Item = Mark> {
    let mark = |(line, problem): (u32, &Problem)| Mark {
        line,
        bytes: None,
        message: sentence(&problem.text),
        is_error: true,
    };
    workspace.marking.problems(&workspace.work).map(mark)
}

fn buttons(ui: &mut Ui, workspace: &mut Workspace) {
    if !workspace.work.file.sliders.is_empty() && super::sliders::ui(ui, &mut workspace.work.file) {
        workspace.edited(std::time::Duration::ZERO);
    }
    ui.spacing_mut().interact_size.y = 28.0;
    let left = |ui: &mut Ui, workspace: &mut Workspace| {
        if workspace.marking.progress().is_some() {
            if widgets::icon_button(ui, Icon::Stop, "Stop marking", Look::Labelled).clicked() {
                workspace.stop_marking();
            }
            return;
        }
        let mark = widgets::icon_button(ui, Icon::Check, "Mark", Look::Primary);
        if mark.on_hover_text("Run the CUDA on every input, and check the rules").clicked() {
            workspace.mark();
        }
        let hand_in = widgets::icon_button(ui, Icon::Share, "Hand in", Look::Labelled);
        if hand_in.on_hover_text("Get a link or a file for your teacher").clicked() {
            workspace.hand_in();
        }
    };
    widgets::sides(ui, workspace, left, |ui, workspace| {
        let button = egui::Button::new("Start over").frame_when_inactive(false);
        let button = ui.add_enabled(!workspace.work.is_at_starter(), button);
        if button.on_hover_text("Go back to the starter. Your code stays in the gallery").clicked()
        {
            workspace.start_over();
        }
    });
}

fn task(ui: &mut Ui, workspace: &Workspace, exercise: &Exercise, clicked: &mut Clicked) {
    let (palette, all) = (Palette::of(ui), ptxplay_kernels::exercises());
    match all.iter().position(|it| Some(it) == workspace.work.shipped) {
        Some(index) => section(ui, &format!("Exercise {} of {}", index + 1, all.len())),
        None => section(ui, "Exercise"),
    }
    whose_code(ui, &workspace.work, clicked);
    for block in blocks(&exercise.task) {
        match block {
            Block::Prose(text) => _ = paragraph(ui, &text, palette.text),
            Block::Code(code) => {
                let frame = egui::Frame::new().fill(palette.well).corner_radius(RADIUS);
                frame.inner_margin(8).show(ui, |ui| {
                    ui.take_available_width();
                    ui.add(Label::new(RichText::new(code.trim_end()).monospace()).wrap());
                });
            }
        }
    }
    let (shown, hints) = (workspace.marking.hints, exercise.hints.len());
    for hint in exercise.hints.iter().take(shown) {
        callout(ui, palette.accent, |ui| _ = paragraph(ui, hint, palette.text));
    }
    if shown < hints {
        clicked.hint = ui.link(format!("Show hint {} of {hints}", shown + 1)).clicked();
    }
}

/// Says so where the code on show could be taken for another's.
fn whose_code(ui: &mut Ui, work: &Work, clicked: &mut Clicked) {
    let palette = Palette::of(ui);
    let text = match work.is_received {
        true if work.is_at_starter() => "The code that came with this link or file is the starter.",
        true => "This is the code that came with the link or file.",
        false if work.is_resumed && !work.is_at_starter() => {
            "Resumed from your earlier code. Start over brings the starter back."
        }
        false => return,
    };
    callout(ui, palette.accent, |ui| {
        paragraph(ui, text, palette.text);
        if work.is_received && work.own_attempt.is_some() {
            clicked.own_attempt = ui.link("Open your own code").clicked();
        }
    });
}

#[derive(Debug, PartialEq)]
enum Block {
    Prose(String),
    Code(String),
}

/// Paragraphs, list items and fenced code, as in Markdown.
fn blocks(task: &str) -> Vec<Block> {
    let (mut blocks, mut is_open) = (Vec::new(), false);
    for line in task.lines() {
        let words = line.trim();
        let is_item = words.starts_with("- ")
            || words.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        match blocks.last_mut().filter(|_| is_open) {
            Some(Block::Code(_)) if words.starts_with("```") => is_open = false,
            Some(Block::Code(code)) => *code += &format!("{line}\n"),
            _ if words.is_empty() => is_open = false,
            Some(Block::Prose(text)) if !is_item && !words.starts_with("```") => {
                *text += &format!(" {words}")
            }
            _ => {
                is_open = true;
                blocks.push(match words.strip_prefix("- ") {
                    _ if words.starts_with("```") => Block::Code(String::new()),
                    Some(item) => Block::Prose(format!("• {item}")),
                    None => Block::Prose(words.to_owned()),
                });
            }
        }
    }
    blocks
}

/// The marks in a phrase, and its colour.
fn summary(marks: &Marks, palette: &Palette) -> (String, Color32) {
    let all = counted(marks.checks().count() as u64, "check");
    match marks.passed() {
        _ if marks.is_pass() => (format!("Passed: all {all}"), palette.success),
        _ if !marks.refusals.is_empty() => ("The code cannot run yet".to_owned(), palette.error),
        passed => (format!("Not yet: {passed} of {all} pass"), palette.warning),
    }
}

fn checks(ui: &mut Ui, workspace: &Workspace, exercise: &Exercise, clicked: &mut Clicked) {
    let palette = Palette::of(ui);
    let marked = workspace.marking.marks(&workspace.work);
    let is_current = marked.is_some_and(|(_, is_current)| is_current);
    if let Some(share) = workspace.marking.progress() {
        let bar = egui::ProgressBar::new(share).desired_height(6.0).fill(palette.accent);
        ui.add(bar).accessible_name("Marking");
    } else if let Some((marks, _)) = marked {
        let (text, color) = summary(marks, palette);
        let color = if is_current { color } else { palette.weak };
        callout(ui, color, |ui| {
            ui.label(RichText::new(text).size(16.0).color(color));
            if !is_current {
                paragraph(ui, "The code has changed since. Mark it again.", palette.text);
            } else if marks.is_pass() && workspace.is_available(Command::NextEntry) {
                clicked.next = ui.link("Go on to the next").clicked();
            }
            for refusal in marks.refusals.iter().filter(|_| is_current) {
                problem(ui, refusal, clicked);
            }
        });
    }

    let unmarked = exercise.refuse("");
    let marks = marked.map_or(&unmarked, |(marks, _)| marks);
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.add_space(3.0);
    section(ui, "Inputs");
    let first_failure = marks.inputs.iter().position(|check| check.problem().is_some());
    for (index, (check, input)) in marks.inputs.iter().zip(&exercise.inputs).enumerate() {
        let is_shown = input.is_in(&workspace.work.file);
        row(ui, check, is_current, |ui| {
            let color = if is_shown { palette.strong } else { palette.text };
            let title =
                egui::Button::selectable(is_shown, RichText::new(&check.title).color(color));
            let tooltip = "Run this input, to see its result or debug it";
            if ui.add(title.small().wrap()).on_hover_text(tooltip).clicked() {
                clicked.input = Some(index);
            }
            // One mistake tends to fail several inputs, and is best told once.
            let is_told = is_shown || first_failure == Some(index);
            if let Some(found) = check.problem().filter(|_| is_told) {
                failure(ui, found, is_current, clicked);
            }
        });
    }
    if !marks.rules.is_empty() {
        ui.add_space(6.0);
        section(ui, "Rules");
    }
    for check in &marks.rules {
        row(ui, check, is_current, |ui| {
            let margin = Margin::symmetric(ui.spacing().button_padding.x as i8, 0);
            let title = egui::Frame::new()
                .inner_margin(margin)
                .show(ui, |ui| ui.add(Label::new(&check.title).wrap()));
            if check.verdict == Verdict::Open {
                title.inner.on_hover_text("A rule counts once every input gives the right result");
            }
            if let Some(found) = check.problem() {
                failure(ui, found, is_current, clicked);
            }
        });
    }
}

/// A tick, a cross or a dot, with `contents` beside it.
fn row(ui: &mut Ui, check: &Check, is_current: bool, contents: impl FnOnce(&mut Ui)) {
    let palette = Palette::of(ui);
    ui.with_layout(egui::Layout::left_to_right(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (rect, response) = ui.allocate_exact_size(vec2(INDENT, 18.0), Sense::hover());
        let (icon, color, word) = match check.verdict {
            Verdict::Passed => (Some(Icon::Check), palette.success, "passed"),
            Verdict::Failed(_) => (Some(Icon::Close), palette.error, "failed"),
            _ => (None, palette.weak, "open"),
        };
        let label = format!("{}: {word}", check.title);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &label));
        let place = egui::Rect::from_center_size(rect.center(), Vec2::splat(12.0));
        match icon {
            Some(icon) => {
                icon.paint(ui.painter(), place, if is_current { color } else { palette.weak })
            }
            None => _ = ui.painter().circle_filled(place.center(), 2.0, color),
        }
        ui.vertical(contents);
    });
}

/// It stays to be read while the code is mended, but its line may have moved.
fn failure(ui: &mut Ui, found: &Problem, is_current: bool, clicked: &mut Clicked) {
    let (palette, mut found) = (Palette::of(ui), found.clone());
    found.line.take_if(|_| !is_current);
    let color = if is_current { palette.error } else { palette.weak };
    callout(ui, color, |ui| problem(ui, &found, clicked));
}

fn problem(ui: &mut Ui, problem: &Problem, clicked: &mut Clicked) {
    let palette = Palette::of(ui);
    paragraph(ui, &sentence(&problem.text), palette.strong);
    if let Some(advice) = &problem.advice {
        paragraph(ui, &sentence(advice), palette.text);
    }
    let (label, tooltip) = match (problem.line, problem.input) {
        (Some(line), _) => {
            (format!("Go to line {line}"), "Show the line, and run the input that fails")
        }
        (None, Some(_)) => ("Run this input".to_owned(), "See its result, or debug it"),
        (None, None) => return,
    };
    if ui.link(label).on_hover_text(tooltip).clicked() {
        (clicked.line, clicked.input) = (problem.line, problem.input);
    }
}

/// `fragment` is the link's, or why there is none.
pub fn hand_in(ui: &mut Ui, workspace: &mut Workspace, fragment: &Result<String, String>) {
    let palette = Palette::of(ui);
    let (text, color) = match workspace.marking.marks(&workspace.work) {
        Some((marks, true)) => summary(marks, palette),
        _ if workspace.marking.progress().is_some() => ("Marking…".to_owned(), palette.weak),
        _ => ("Not marked".to_owned(), palette.weak),
    };
    callout(ui, color, |ui| _ = ui.label(RichText::new(text).size(16.0).color(color)));
    let text = "Nothing is sent from here. Give your teacher the link or the file: each holds \
                your code as it is now, and is marked again.";
    paragraph(ui, text, palette.text);
    match fragment {
        Ok(fragment) => super::sharing::long_link_warning(ui, &workspace.shared_link(fragment)),
        Err(why) => widgets::problem(ui, why),
    }
    ui.horizontal_wrapped(|ui| {
        if let Ok(fragment) = fragment
            && widgets::icon_button(ui, Icon::Share, "Copy the link", Look::Primary).clicked()
        {
            let link = workspace.shared_link(fragment);
            commands::copy(ui, workspace, "The link", link);
        }
        if ui.button("Save the code as .cu").clicked() {
            let (name, code) =
                (workspace.work.name.clone(), workspace.work.cuda().unwrap_or_default());
            workspace.save_file(&name, "cu", code.as_bytes().to_vec());
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_has_paragraphs_items_and_code() {
        let task = "One\r\n  two.\n\n- a\n  b\n2. c\n```c\n  x;\n\ny;\n```\nEnd";
        let prose = |text: &str| Block::Prose(text.to_owned());
        let code = Block::Code("  x;\n\ny;\n".to_owned());
        assert_eq!(
            blocks(task),
            [prose("One two."), prose("• a b"), prose("2. c"), code, prose("End")]
        );
    }
}
