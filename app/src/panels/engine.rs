//! What runs the kernels, and how exactly.

use egui::Ui;
use ptxplay_runtime::ptx::limits::DEFAULT_LOOP_BUDGET;
use ptxplay_runtime::translator::Math;

use super::field::whole;
use super::form::Form;
use crate::command::Command;
use crate::state::{EngineChoice, State};
use crate::widgets::{self, Look, choice};

const ENGINES: [(EngineChoice, &str, &str); 3] = [
    (EngineChoice::Auto, "Automatic", "The GPU if it can run the kernel, or else the simulator."),
    (
        EngineChoice::Gpu,
        "GPU only",
        "The PTX becomes WGSL and runs on this device's GPU, or not at all.",
    ),
    (EngineChoice::Sim, "Simulator", "The PTX runs as written on the CPU, warp by warp."),
];
const LIMITS: [(bool, &str, &str); 2] = [
    (false, "This adapter's", "All that this GPU offers."),
    (true, "WebGPU's minimum", "Only what every browser with WebGPU must offer."),
];
const MATH: [(Math, &str, &str); 2] = [
    (
        Math::Native,
        "Native",
        "The GPU's own floats. Tiny values may become 0, and division may be 3 ulp off.",
    ),
    (Math::Exact, "Exact", "The same bits as on NVIDIA hardware, at some cost in speed."),
];

/// A list, with what the present choice means written under it.
fn explained<T: PartialEq + Clone>(
    ui: &mut Ui,
    form: &mut Form,
    label: &str,
    value: &mut T,
    options: &[(T, &str, &str)],
) -> bool {
    let mut changed = false;
    form.row(ui, label, label, |ui, _| changed = choice(ui, label, value, options));
    if let Some((.., meaning)) = options.iter().find(|(option, ..)| option == value) {
        ui.add(egui::Label::new(egui::RichText::new(*meaning).small().weak()).wrap());
    }
    ui.add_space(2.0);
    changed
}

pub fn ui(ui: &mut Ui, state: &mut State, form: &mut Form) {
    let before = state.settings;
    explained(ui, form, "Run on", &mut state.settings.engine, &ENGINES);
    explained(ui, form, "Limits", &mut state.settings.baseline, &LIMITS);
    form.changed |= explained(ui, form, "Math", &mut state.work.file.math, &MATH);
    form.row(ui, "Loop budget", "loop_budget", |ui, form| {
        let mut budget = state.settings.loop_budget.unwrap_or(DEFAULT_LOOP_BUDGET);
        let field = form.field(
            "Loop budget",
            "How many turns of loops a thread may take before it counts as stuck",
        );
        let typed = field.edit(ui, &mut budget, u32::to_string, whole);
        // A setting is no edit to the work.
        form.take(super::field::Typed { changed: false, ..typed });
        state.settings.loop_budget = Some(budget).filter(|&budget| budget != DEFAULT_LOOP_BUDGET);
    });
    if state.settings != before {
        state.session.edited(std::time::Duration::ZERO);
        state.adjusted();
    }
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        widgets::command(ui, state, Command::Compare, Look::Labelled);
        widgets::command(ui, state, Command::TestDevice, Look::Labelled);
    });
}
