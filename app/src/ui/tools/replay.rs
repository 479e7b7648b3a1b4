//! Follows a tool that the session takes through the launches.

use egui::{RichText, Ui};
use ptxplay_session::client::{Client, JobHandle, Pending, Poll};
use ptxplay_session::protocol::tools::{self, Replayed};
use ptxplay_session::protocol::{Failure, Question};

use crate::ui::theme::Palette;
use crate::ui::widgets;
use crate::ui::wording::sentence;

type Answer<T> = Result<Replayed<T>, Failure>;

pub struct Replay<T> {
    /// Asks for the tool to go on until a simulated time.
    ask: Box<dyn Fn(u64) -> Pending<Answer<T>>>,
    phase: Phase<T>,
}

enum Phase<T> {
    Running(Pending<Answer<T>>),
    /// At the end, or paused before it.
    Stopped(Replayed<T>),
    Failed(String),
}

impl<T> Replay<T> {
    /// Pauses at the simulated time `until`.
    pub fn start<Q: Question<Answer = Answer<T>>>(
        (client, job): (&Client, &JobHandle),
        until: u64,
        question: impl Fn(tools::Replay) -> Q + 'static,
    ) -> Self {
        let (client, job) = (client.clone(), job.clone());
        let ask = move |until| client.call(question(tools::Replay { job: job.id(), until }));
        Self { phase: Phase::Running(ask(until)), ask: Box::new(ask) }
    }

    /// True in the frame in which it stops running.
    pub fn tick(&mut self) -> bool {
        let Phase::Running(pending) = &self.phase else { return false };
        self.phase = match pending.poll() {
            Poll::Waiting => return false,
            Poll::Ready(Ok(replayed)) => Phase::Stopped(replayed),
            Poll::Ready(Err(failure)) => Phase::Failed(sentence(failure.summary())),
            Poll::Abandoned => Phase::Failed("The simulator failed here, which is a bug.".into()),
        };
        true
    }

    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running(_))
    }

    pub fn has_ended(&self) -> bool {
        matches!(&self.phase, Phase::Stopped(replayed) if replayed.has_ended)
    }

    /// What the tool has seen, while it is not running. That is all only if [`Self::has_ended`].
    pub fn seen(&self) -> Option<&T> {
        match &self.phase {
            Phase::Stopped(replayed) => Some(&replayed.seen),
            Phase::Running(_) | Phase::Failed(_) => None,
        }
    }

    /// Says how far it is, unless it has ended. `doing` is such as `Checking`.
    pub fn ui(&mut self, ui: &mut Ui, doing: &str) {
        let palette = Palette::of(ui);
        let share = match &self.phase {
            Phase::Failed(why) => return widgets::problem(ui, why),
            Phase::Stopped(replayed) if replayed.has_ended => return,
            Phase::Stopped(replayed) => replayed.progress,
            Phase::Running(pending) => pending.progress(),
        };
        let percent = (share * 100.0).floor();
        let (text, button, tooltip) = match self.is_running() {
            true => {
                (format!("{doing}… {percent}%"), "Enough", "Stop here, and show what has been seen")
            }
            false => {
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
                let until = if this.is_running() { 0 } else { u64::MAX };
                this.phase = Phase::Running((this.ask)(until));
            }
        });
    }

    /// Says that a fault cut it short, if one did.
    pub fn fault_note(&self, ui: &mut Ui) {
        if matches!(&self.phase, Phase::Stopped(replayed) if replayed.has_faulted) {
            let text = "A fault ended the launch, so this is only what came before it.";
            widgets::paragraph(ui, text, Palette::of(ui).warning);
        }
    }
}
