//! Runs a tool through the launches in slices, away from the frame.

use std::time::Duration;

use egui::{RichText, Ui};
use ptxplay_runtime::simulator::{Checker, Profiler, Timeline, Tracer};
use ptxplay_runtime::{Job, Options};
use web_time::Instant;

use crate::panels::form::sentence;
use crate::task::{Poll, Task};
use crate::theme::Palette;
use crate::widgets;

/// In a browser a slice holds up the page; elsewhere it has a thread.
const SLICE: Duration = Duration::from_millis(if cfg!(target_arch = "wasm32") { 12 } else { 100 });
/// The steps between two looks at the clock.
pub const STEPS: u64 = 1000;

pub trait Replayer: Send + 'static {
    fn advance(&mut self, steps: u64) -> bool;
    fn reached(&self) -> &Timeline;
}

macro_rules! replayers {
    ($($tool:ty),*) => {$(
        impl Replayer for $tool {
            fn advance(&mut self, steps: u64) -> bool {
                self.run(steps)
            }

            fn reached(&self) -> &Timeline {
                self.timeline()
            }
        }
    )*};
}
replayers!(Checker, Profiler, Tracer);

pub struct Replay<T> {
    phase: Phase<T>,
    progress: f32,
    /// The simulated time after which it pauses.
    limit: u64,
}

enum Phase<T> {
    Running(Task<Phase<T>>),
    Paused(T),
    Ended(T),
    Failed(String),
}

fn slice<T: Replayer>(mut tool: T) -> Phase<T> {
    let started = Instant::now();
    while !tool.advance(STEPS) {
        if started.elapsed() > SLICE {
            return Phase::Paused(tool);
        }
    }
    Phase::Ended(tool)
}

impl<T: Replayer> Replay<T> {
    pub fn start(
        ctx: &egui::Context,
        job: &Job,
        options: &Options,
        make: impl FnOnce(Timeline) -> T + Send + 'static,
    ) -> Self {
        let (job, options) = (job.clone(), options.clone());
        let task = Task::spawn(ctx, async move || match job.timeline(&options) {
            Ok(timeline) => slice(make(timeline)),
            Err(error) => Phase::Failed(sentence(&error.summary())),
        });
        Self { phase: Phase::Running(task), progress: 0.0, limit: u64::MAX }
    }

    /// Pauses at the end of the first slice that passes `steps`.
    pub fn limited(self, steps: u64) -> Self {
        Self { limit: steps, ..self }
    }

    /// True in the frame in which it stops running.
    pub fn tick(&mut self, ctx: &egui::Context) -> bool {
        let Phase::Running(task) = &self.phase else { return false };
        self.phase = match task.poll() {
            Poll::Waiting => return false,
            Poll::Ready(phase) => phase,
            Poll::Abandoned => Phase::Failed("The simulator failed here, which is a bug.".into()),
        };
        if let Phase::Paused(tool) = &self.phase {
            self.progress = tool.reached().progress();
            if tool.reached().time() < self.limit {
                self.resume(ctx);
            }
        }
        !self.is_running()
    }

    fn resume(&mut self, ctx: &egui::Context) {
        self.phase = match std::mem::replace(&mut self.phase, Phase::Failed(String::new())) {
            Phase::Paused(tool) => Phase::Running(Task::spawn(ctx, async move || slice(tool))),
            other => other,
        };
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running(_))
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Ended(_))
    }

    /// The tool, while it is not running. It has seen all only if [`Self::has_ended`].
    pub fn tool(&self) -> Option<&T> {
        match &self.phase {
            Phase::Paused(tool) | Phase::Ended(tool) => Some(tool),
            Phase::Running(_) | Phase::Failed(_) => None,
        }
    }

    /// Says how far it is, unless it has ended. `doing` is such as `Checking`.
    pub fn ui(&mut self, ui: &mut Ui, doing: &str) {
        let (palette, share) = (Palette::of(ui), self.progress);
        let percent = (share * 100.0).floor();
        let (text, button, tooltip) = match &self.phase {
            Phase::Ended(_) => return,
            Phase::Failed(why) => return widgets::problem(ui, why),
            Phase::Running(_) => {
                (format!("{doing}… {percent}%"), "Enough", "Stop here, and show what has been seen")
            }
            Phase::Paused(_) => {
                (format!("Paused at {percent}% of the blocks"), "Go on", "Simulate the rest too")
            }
        };
        let left = |ui: &mut Ui, _: &mut Self| {
            ui.label(RichText::new(text).color(palette.weak));
            ui.add(egui::ProgressBar::new(share).desired_height(6.0).fill(palette.accent))
                .accessible_name(doing);
        };
        widgets::sides(ui, self, left, |ui, this| {
            if ui.button(button).on_hover_text(tooltip).clicked() {
                this.limit = if this.is_running() { 0 } else { u64::MAX };
                this.resume(ui.ctx());
            }
        });
    }
}

/// Says that a fault cut a replay short, if one did.
pub fn fault_note(ui: &mut Ui, timeline: &Timeline) {
    if timeline.fault().is_some() {
        let text = "A fault ended the launch, so this is only what came before it.";
        widgets::paragraph(ui, text, Palette::of(ui).warning);
    }
}
