//! The playground's state as JSON, for tests that cannot see into a canvas.

use ptxplay_launch::Array;
use serde_json::{Map, Value, json};

use crate::ui::code::Language;
use crate::ui::panels::code::CodePanel;
use crate::ui::tools::Tools;
use ptxplay_session::workspace::{Dialog, SaveState, Workspace};

/// Of each buffer, only this many elements are listed.
const LISTED: usize = 4096;

pub fn state(workspace: &Workspace, tools: &Tools, code: &CodePanel) -> Value {
    let runs = &workspace.runs;
    let snapshot = runs.snapshot.as_deref();
    let outcome = snapshot.and_then(|snapshot| snapshot.outcome.as_ref());
    let buffer = |(name, array): &(String, Array)| {
        let values = Vec::from_iter((0..array.len().min(LISTED)).map(|index| array.get_f64(index)));
        (name.clone(), json!({ "type": array.element(), "shape": array.shape(), "values": values }))
    };
    let texts =
        |all: &[ptxplay_launch::Mismatch]| Vec::from_iter(all.iter().map(ToString::to_string));
    json!({
        "name": workspace.work.name,
        "entry": workspace.work.entry.map(|entry| entry.name),
        "edited": workspace.work.is_edited(),
        "saved": workspace.save_state() == SaveState::Saved,
        "busy": workspace.is_busy() || tools.is_busy(),
        "held": runs.is_held(),
        "compiling": runs.progress().is_some_and(|progress| progress.share.is_none()),
        "playing": runs.playing,
        "step": snapshot.map_or(0, |snapshot| snapshot.step),
        "engine": outcome.map(|outcome| outcome.engine),
        "device": outcome.map(|outcome| &outcome.device),
        "fallback": outcome.and_then(|outcome| outcome.fallback.as_ref()),
        "expectations": outcome.map_or(0, |outcome| outcome.expectations),
        "mismatches": texts(outcome.map_or(&[], |outcome| &outcome.mismatches)),
        "printed": outcome.map(|outcome| &outcome.printed[..outcome.printed.len().min(LISTED)]),
        "buffers": snapshot.map(|snapshot| Map::from_iter(snapshot.after().iter().map(buffer))),
        "error": runs.error().map(ToString::to_string),
        "marked": Vec::from_iter(code.marks().iter().map(|mark| (mark.line, &mark.message))),
        "cuda_marked": Vec::from_iter(code.problems().iter().map(|it| (it.line, &it.message))),
        "compiler": workspace.compiler(),
        "by_hand": workspace.work.by_hand,
        "stale": workspace.is_stale(),
        "lit": Map::from_iter(Language::ALL.map(|it| (it.name().to_owned(), json!(code.lit(it))))),
        "marks": workspace.marking.marks(&workspace.work).map(|(marks, is_current)| json!({
            "passed": marks.passed(),
            "checks": marks.checks().count(),
            "reasons": marks.reasons(),
            "current": is_current,
        })),
        "tools": tools.observe(),
        "dialog": workspace.dialog.as_ref().map(crate::ui::panels::dialogs::title),
        "link": match &workspace.dialog {
            Some(Dialog::Share(Ok(fragment)) | Dialog::HandIn(Ok(fragment))) => Some(workspace.shared_link(fragment)),
            _ => None,
        },
    })
}

/// The rectangle `[x, y, width, height]` of each labelled widget, in points at no zoom.
pub fn widgets(tree: &egui::accesskit::TreeUpdate, zoom: f32) -> Value {
    let mut named = Map::new();
    // A control wins over a caption with the same words.
    for controls in [false, true] {
        for (_, node) in &tree.nodes {
            let is_control = egui::accessibility::is_input(node.role());
            let name = node.label().or(node.value().filter(|_| node.role() == egui::Role::Label));
            if let Some((name, at)) = name.zip(node.bounds()).filter(|_| is_control == controls) {
                let rect = [at.x0, at.y0, at.width(), at.height()];
                named.insert(name.to_owned(), json!(rect.map(|v| (v * f64::from(zoom)).round())));
            }
        }
    }
    named.into()
}
