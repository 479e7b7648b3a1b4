//! Marking the open exercise, and listing those that come with the playground.

use std::time::Duration;

use ptxplay_kernels::Exercise as Shipped;
use ptxplay_launch::{LaunchFile, Marks, Problem};

use super::{Command, Work, Workspace};
use crate::client::{Pending, Poll};
use crate::protocol::{Failure, Mark};
use crate::saved::Attempt;

/// Starts afresh with each work.
#[derive(Default)]
pub struct Marking {
    /// The marks that are on their way, and the source that they are for.
    pending: Option<(Pending<Result<Marks, Failure>>, String)>,
    /// The latest marks, and the source that got them.
    marked: Option<(Marks, String)>,
    /// How many hints are on show.
    pub hints: usize,
    /// Whether the latest marks are yet to be scrolled to.
    pub is_news: bool,
    /// Whether the CUDA pane is yet to be brought forward.
    pub wants_cuda: bool,
    /// The line that the CUDA pane is yet to scroll to.
    pub reveal: Option<u32>,
}

impl Marking {
    /// From 0 to 1, while marking.
    pub fn progress(&self) -> Option<f32> {
        self.pending.as_ref().map(|(pending, _)| pending.progress())
    }

    pub(super) fn cancel(&mut self) {
        self.pending = None;
    }

    /// The latest marks, and whether they are those of `work`'s code as it stands.
    pub fn marks(&self, work: &Work) -> Option<(&Marks, bool)> {
        self.marked.as_ref().map(|(marks, source)| (marks, work.cuda() == Some(source)))
    }

    /// What the marks say of lines of `work`'s code.
    pub fn problems(&self, work: &Work) -> impl Iterator<Item = (u32, &Problem)> {
        let marks = self.marks(work).filter(|&(_, is_current)| is_current);
        let problems = marks.into_iter().flat_map(|(marks, _)| marks.checks());
        problems.filter_map(|check| Some((check.problem()?.line?, check.problem()?)))
    }
}

impl Workspace {
    /// Follows up a change of work. Marks are not stored, since they can be had again.
    pub(super) fn start_marking(&mut self) {
        self.marking =
            Marking { wants_cuda: self.work.file.exercise.is_some(), ..Marking::default() };
        if self.work.score.is_some() && !self.work.waits {
            self.mark();
        }
        if self.work.is_resumed && !self.work.is_at_starter() {
            self.notify("Your earlier code for this exercise is back.");
        }
    }

    /// The exercise `offset` places after the open one, if that comes with the playground.
    pub(super) fn neighbouring_exercise(&self, offset: isize) -> Option<&'static Shipped> {
        let all = ptxplay_kernels::exercises();
        all.get(
            all.iter().position(|it| Some(it) == self.work.shipped)?.checked_add_signed(offset)?,
        )
    }

    pub fn mark(&mut self) {
        let Some(exercise) = self.work.file.exercise.clone() else { return };
        let answer = self.work.cuda().unwrap_or_default().to_owned();
        self.marking.pending =
            Some((self.client.call(Mark { exercise, answer: answer.clone() }), answer));
    }

    pub(super) fn receive_marks(&mut self) {
        let Some((pending, source)) = self.marking.pending.take() else { return };
        let result = match pending.poll() {
            Poll::Waiting => return self.marking.pending = Some((pending, source)),
            Poll::Ready(result) => result.map_err(|failure| failure.to_string()),
            Poll::Abandoned => Err(self.client.why_abandoned()),
        };
        match result {
            Ok(marks) => {
                let score = Some([marks.passed(), marks.checks().count()]);
                if std::mem::replace(&mut self.work.score, score) != score {
                    self.adjusted();
                }
                (self.marking.marked, self.marking.is_news) = (Some((marks, source)), true);
            }
            Err(why) => self.fail("This exercise cannot be marked", why),
        }
    }

    /// Runs the code on one of the exercise's inputs, for the result and the tools to show.
    pub fn show_input(&mut self, index: usize) {
        let exercise = self.work.file.exercise.as_ref();
        let Some(input) = exercise.and_then(|it| it.inputs.get(index)).cloned() else { return };
        if !self.work.shows_an_input() {
            self.keep_version();
            self.save_soon();
        }
        let Work { file, original, .. } = &mut self.work;
        input.put_in(file);
        input.put_in(original);
        self.runs.edited(Duration::ZERO);
        self.adjusted();
        self.execute(Command::Run);
    }
}

/// An exercise that comes with the playground, as the gallery lists it.
pub struct ListedExercise {
    pub shipped: &'static Shipped,
    pub title: String,
    pub about: String,
    /// The latest, if there is one.
    pub attempt: Option<Attempt>,
}

/// `attempts` are the stored ones, newest first.
pub fn list(attempts: &[Attempt]) -> Vec<ListedExercise> {
    let listed = ptxplay_kernels::exercises().iter().filter_map(|shipped| {
        let LaunchFile { title, about, .. } =
            LaunchFile::parse(shipped.name, shipped.launch).ok()?;
        let attempt = attempts.iter().find(|attempt| attempt.exercise == shipped.name).cloned();
        Some(ListedExercise { shipped, title: title?, about: about?, attempt })
    });
    listed.collect()
}
