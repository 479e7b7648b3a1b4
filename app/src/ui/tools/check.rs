//! The checker's findings.

use egui::{RichText, Ui};
use ptxplay_session::protocol::tools::{self, CheckReport, Finding, SMALL_STEPS, is_small};
use ptxplay_simulator::Visit;
use serde_json::{Value, json};

use super::replay::Replay;
use super::{Jump, Target, Tool, Tools};
use crate::ui::code::Language;
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::widgets::{self, Look, callout, paragraph};
use crate::ui::wording::{counted, sentence, sentences};
use ptxplay_session::workspace::Workspace;

const SOUGHT: &str = "The simulator looked for races, bad addresses and indices, values that are \
    used before they are set, barriers and warp operations that some threads miss, asynchronous \
    copies without a wait, division by zero, failed assertions and endless loops. Other inputs or \
    another grid may take other paths.";

#[derive(Default)]
pub struct Check {
    replay: Option<Replay<CheckReport>>,
    /// The last report's findings, and the first one's name. They outlast an edit until the next
    /// report, so that a dragged slider does not make the warning flicker.
    alarm: Option<(usize, &'static str)>,
}

/// A heading for a kind, and its name within a sentence.
fn names(kind: &str) -> (&'static str, &'static str) {
    match kind {
        "race" => ("Race", "a race"),
        "out-of-bounds" => ("Out of bounds", "an access out of bounds"),
        "misaligned" => ("Misaligned access", "a misaligned access"),
        "uninitialised" => ("Uninitialised value", "a use of an uninitialised value"),
        "divergent-barrier" => ("Divergent barrier", "a divergent barrier"),
        "warp-mask" => ("Wrong lanes", "a warp operation with the wrong lanes"),
        "missing-lane" => ("Missing lane", "a shuffle from a missing lane"),
        "missing-wait" => ("Missing wait", "an asynchronous copy without its wait"),
        "matrix-alignment" => ("Misaligned matrix", "a misaligned matrix"),
        "dangling-pointer" => ("Dangling pointer", "a dangling pointer"),
        "foreign-pointer" => ("Foreign pointer", "a pointer into another thread's memory"),
        "address-space" => ("Wrong state space", "an address of the wrong state space"),
        "past-row" => ("Index out of range", "an index out of range"),
        "division-by-zero" => ("Division by zero", "a division by zero"),
        "assert" => ("Failed assertion", "a failed assertion"),
        "runaway" => ("Runaway loop", "a runaway loop"),
        "lockstep" => ("Note: lanes in lockstep", "a note"),
        "same-value" => ("Note: one same value", "a note"),
        _ => ("Fault", "a fault"),
    }
}

impl Check {
    pub fn outdate(&mut self) {
        self.replay = None;
    }

    fn report(&self) -> Option<&CheckReport> {
        self.replay.as_ref()?.seen()
    }

    pub fn is_busy(&self) -> bool {
        self.replay.as_ref().is_some_and(Replay::is_running)
    }

    pub fn findings(&self) -> usize {
        self.alarm.map_or(0, |(count, _)| count)
    }

    /// Whether all was checked, and nothing found.
    pub fn is_clean(&self) -> bool {
        let is_clean = |report: &CheckReport| report.findings.is_empty() && report.gap.is_none();
        self.replay.as_ref().is_some_and(Replay::has_ended) && self.report().is_some_and(is_clean)
    }

    /// `is_idle` is whether the result is there, and a check may start unasked.
    pub fn tick(&mut self, target: &Target, is_shown: bool, is_idle: bool) {
        let start = |until| Replay::start((&target.client, &target.job), until, tools::Check);
        match &self.replay {
            None if is_shown => self.replay = Some(start(u64::MAX)),
            None if !is_small(target.launches()) => self.alarm = None,
            None if is_idle => self.replay = Some(start(SMALL_STEPS)),
            None | Some(_) => {}
        }
        if let Some(replay) = &mut self.replay
            && replay.tick()
        {
            let findings = self.report().map_or(&[][..], |it| &it.findings);
            self.alarm = findings.first().map(|first| (findings.len(), names(&first.kind).1));
        }
    }

    /// The instructions that findings and notes name, and for each whether it is a finding's.
    pub fn visits(&self) -> impl Iterator<Item = (Visit, bool)> {
        let all = self.report().into_iter().flat_map(|report| {
            let notes = report.notes.iter().map(|note| (note, false));
            report.findings.iter().map(|finding| (finding, true)).chain(notes)
        });
        all.flat_map(|(it, is_bug)| {
            [Some(it.visit), it.other].into_iter().flatten().map(move |visit| (visit, is_bug))
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, target: &Target) -> Option<Jump> {
        let (palette, replay) = (Palette::of(ui), self.replay.as_mut()?);
        replay.ui(ui, "Checking");
        let report = replay.seen()?;
        let is_whole = replay.has_ended() && report.gap.is_none();
        let (title, color) = match report.findings.len() {
            0 if is_whole => ("Nothing found".to_owned(), palette.success),
            0 => ("Nothing found so far".to_owned(), palette.text),
            count => (counted(count as u64, "finding"), palette.strong),
        };
        ui.label(RichText::new(title).size(17.0).color(color)).on_hover_text(SOUGHT);
        let mut jump = None;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(gap) = &report.gap {
                paragraph(ui, &sentences(gap), palette.warning);
            }
            if report.findings.is_empty() {
                paragraph(ui, SOUGHT, palette.weak);
            }
            for (all, color) in
                [(&report.findings, palette.error), (&report.notes, palette.warning)]
            {
                for finding in all {
                    callout(ui, color, |ui| jump = finding_ui(ui, target, finding, color).or(jump));
                }
            }
        });
        jump
    }

    pub fn observe(&self, target: &Target) -> Value {
        let finding = |it: &Finding| {
            json!({
                "kind": it.kind,
                "text": it.message.text,
                "ptx_line": it.visit.site.span.line,
                "cuda_line": target.line(it.visit.site, Language::Cuda),
                "thread": it.visit.thread,
            })
        };
        json!(self.report().map(|report| json!({
            "whole": self.replay.as_ref().is_some_and(Replay::has_ended),
            "findings": Vec::from_iter(report.findings.iter().map(finding)),
            "notes": Vec::from_iter(report.notes.iter().map(finding)),
        })))
    }
}

fn finding_ui(
    ui: &mut Ui,
    target: &Target,
    finding: &Finding,
    color: egui::Color32,
) -> Option<Jump> {
    let palette = Palette::of(ui);
    let heading = names(&finding.kind).0;
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(heading).size(16.0).color(color));
        if finding.count > 1 {
            let text = format!("the first of {}", counted(finding.count, "case"));
            ui.label(RichText::new(text).small().weak());
        }
    });
    // The heading has said what the message begins with.
    let text = &finding.message.text;
    let text = text
        .split_once(": ")
        .filter(|(lead, _)| heading.eq_ignore_ascii_case(lead) || finding.kind == "uninitialised")
        .map_or(&text[..], |it| it.1);
    let language = if target.file.compiles_cuda() { "CUDA" } else { "PTX" };
    let name_language = |text: String, word| {
        text.replace(&format!("{word} line"), &format!("{word} {language} line"))
    };
    paragraph(
        ui,
        &sentence(&["on", "to"].into_iter().fold(text.to_owned(), name_language)),
        palette.text,
    );
    if !finding.advice.is_empty() {
        paragraph(ui, &sentence(&finding.advice), palette.strong);
    }
    let mut jump = None;
    for visit in [Some(finding.visit), finding.other].into_iter().flatten() {
        ui.horizontal_wrapped(|ui| {
            let label = format!("Debug {}", target.thread(&visit));
            let tooltip = "Open the debugger just before this thread runs the instruction";
            let button = widgets::icon_button(ui, Icon::Bug, &label, Look::Labelled);
            if button.on_hover_text(tooltip).clicked() {
                jump = Some(Jump::Debug(visit));
            }
            if ui.link(target.place(visit.site)).on_hover_text("Scroll the code there").clicked() {
                jump = Some(Jump::Code(visit.site));
            }
            if let steps @ [_, _, ..] = target.launches() {
                let kernel = &steps[visit.stage].kernel;
                ui.weak(format!("launch {}, {kernel}", visit.stage + 1));
            }
        });
    }
    jump
}

impl Tools {
    /// Above a result that may look right, and is not.
    pub fn banner(&mut self, ui: &mut Ui, workspace: &Workspace) {
        let alarm = self.check.alarm.filter(|_| workspace.runs.error().is_none());
        let Some((count, name)) = alarm else { return };
        let palette = Palette::of(ui);
        let more = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
        let text = format!("The checker found {name}{more}, so this result cannot be trusted.");
        callout(ui, palette.error, |ui| {
            let left = |ui: &mut Ui, _: &mut Self| _ = paragraph(ui, &text, palette.text);
            widgets::sides(ui, self, left, |ui, tools| {
                let tooltip = "See the lines, the threads and the element";
                if ui.button("Show me").on_hover_text(tooltip).clicked() {
                    tools.tool = Tool::Check;
                }
            });
        });
    }
}
