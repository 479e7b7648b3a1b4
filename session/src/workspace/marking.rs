//! Opening, resuming and marking an exercise. A student's attempt is an ordinary stored work.

use std::time::Duration;

use ptxplay_kernels::Exercise as Shipped;
use ptxplay_launch::{Exercise, LaunchFile, Marks, Problem, Source};

use super::{Command, Dialog, Slot, Work, Workspace};
use crate::client::{Pending, Poll};
use crate::protocol::{Failure, MakeHandout, Mark, text_of};
use crate::saved::Attempt;
use crate::saved::link::Link;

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

/// The self-contained launch file of `shipped`, with its solution.
pub fn shipped_file(shipped: &Shipped) -> Result<LaunchFile, String> {
    // `self_contained` would bring the readers of all data files into the page's wasm.
    let mut file = LaunchFile::parse(shipped.name, shipped.launch).map_err(|it| it.to_string())?;
    let text = |code: &str| Source::Text(code.to_owned());
    file.set_cuda(text(shipped.starter));
    if let Some(exercise) = &mut file.exercise {
        (exercise.starter, exercise.solution) =
            (text(shipped.starter), Some(text(shipped.solution)));
    }
    Ok(file)
}

fn starter(exercise: &Exercise) -> &str {
    text_of(&exercise.starter)
}

impl Work {
    pub fn attempt(&self) -> Option<Attempt> {
        let starter = starter(self.file.exercise.as_ref()?);
        // A teacher may mend the task or the inputs, and students keep their code. Stored works
        // hold this FNV-1a hash, so it must not change.
        let bytes = self.file.title.iter().flat_map(|title| title.bytes()).chain(starter.bytes());
        let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
        let exercise = self.shipped.map_or_else(|| format!("{hash:016x}"), |it| it.name.to_owned());
        Some(Attempt { exercise, score: self.score })
    }

    /// Takes back what [`Self::attempt`] gave.
    pub fn with_attempt(mut self, attempt: Option<&Attempt>) -> Result<Self, String> {
        let Some(attempt) = attempt else { return Ok(self) };
        self.score = attempt.score;
        if self.file.exercise.is_none() {
            let shipped = ptxplay_kernels::find_exercise(&attempt.exercise)
                .ok_or(format!("This ptxplay has no exercise called `{}`.", attempt.exercise))?;
            (self.shipped, self.file.exercise) = (Some(shipped), shipped_file(shipped)?.exercise);
        }
        Ok(self)
    }

    pub fn is_at_starter(&self) -> bool {
        self.file.exercise.as_ref().is_some_and(|exercise| self.cuda() == Some(starter(exercise)))
    }

    /// The exercise, if it comes with the playground and nothing has been done to it.
    pub fn pristine_exercise(&self) -> Option<&'static Shipped> {
        self.shipped.filter(|_| self.slot.is_none() && !self.is_edited() && self.is_at_starter())
    }

    /// As students get it, so that no link or saved file gives the solution away.
    fn handed_out(mut self, handout: LaunchFile) -> Self {
        if self.shipped.is_none() {
            self.file = handout;
        } else {
            // The code and the launch may be a student's.
            let mut inputs = handout.exercise.iter().flat_map(|exercise| &exercise.inputs);
            if let Some(input) = inputs.find(|input| input.is_in(&self.file)) {
                input.put_in(&mut self.file);
            }
            self.file.exercise = handout.exercise;
        }
        Self { original: self.file.clone(), ..self }
    }
}

impl Workspace {
    pub fn open_exercise(&mut self, shipped: &'static Shipped) {
        match shipped_file(shipped) {
            Ok(file) => {
                let name = file.title.clone().unwrap_or_default();
                self.replace_work(Work { shipped: Some(shipped), ..Work::new(&name, file) });
            }
            Err(why) => self.fail(CANNOT_OPEN, why),
        }
    }

    /// `work` as it should open, unless it has to be prepared first and will arrive again.
    pub(super) fn admit(&mut self, mut work: Work) -> Option<Work> {
        let Some(exercise) = &work.file.exercise else { return Some(work) };
        let is_teachers =
            exercise.solution.is_some() || exercise.inputs.iter().any(|input| input.hidden);
        // Code that a stranger's link brings does not run unasked.
        if is_teachers && (work.shipped.is_some() || !work.waits) {
            self.ask(CANNOT_OPEN, MakeHandout(work.file.clone()), |this, handout| {
                this.replace_work(work.handed_out(handout))
            });
            return None;
        }
        if work.slot.is_none() {
            // Only a mark made here counts.
            work.score = None;
            self.flush();
            self.resume(&mut work);
        }
        Some(work)
    }

    /// Puts the code of the latest attempt in place of the starter.
    fn resume(&mut self, work: &mut Work) -> Option<()> {
        let exercise = work.attempt().filter(|_| work.is_at_starter())?.exercise;
        let (slot, saved) = Slot::all(&*self.host).into_iter().find_map(|slot| {
            let saved = slot.load(&*self.host).ok()?;
            (saved.attempt.as_ref()?.exercise == exercise).then_some((slot, saved))
        })?;
        let earlier = Work::from_saved(&saved).ok()?;
        let code = Source::Text(earlier.cuda()?.to_owned());
        work.original.set_cuda(code.clone());
        work.file.set_cuda(code);
        (work.slot, work.name, work.score) = (Some(slot), earlier.name, earlier.score);
        work.waits |= earlier.waits;
        Some(())
    }

    /// Follows up a change of work. Marks are not stored, since they can be had again.
    pub(super) fn start_marking(&mut self) {
        self.marking =
            Marking { wants_cuda: self.work.file.exercise.is_some(), ..Marking::default() };
        if self.work.score.is_some() && !self.work.waits {
            self.mark();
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
        let Work { file, original, .. } = &mut self.work;
        let exercise = file.exercise.as_ref();
        let Some(input) = exercise.and_then(|it| it.inputs.get(index)).cloned() else { return };
        input.put_in(file);
        input.put_in(original);
        self.runs.edited(Duration::ZERO);
        self.adjusted();
        self.execute(Command::Run);
    }

    /// Begins a new attempt, and leaves the last one among the works.
    pub fn start_over(&mut self) {
        let mut file = self.work.file.clone();
        let Some(exercise) = file.exercise.clone() else { return };
        self.flush();
        if let Some(why) = &self.unsaved {
            let detail = format!("Starting over would lose it: {why}. Save it as a file first.");
            return self.fail("Your code is not kept on this device", detail);
        }
        exercise.inputs.iter().take(1).for_each(|input| input.put_in(&mut file));
        file.set_cuda(exercise.starter);
        let old = &self.work;
        let kept = old.slot.as_ref().map(|_| old.name.clone());
        let new = Work::new(file.title.as_ref().unwrap_or(&old.name), file.clone());
        let (path, watched) = (old.path.clone(), old.watched.clone());
        self.discard_for(Work { shipped: old.shipped, path, watched, ..new });
        // Stored at once, it is the attempt that the exercise resumes.
        self.save();
        if let Some(name) = kept {
            self.notify(format!("Your earlier code is kept in the gallery as “{name}”."));
        }
    }

    pub fn hand_in(&mut self) {
        let link = self.work.to_saved(self.settings).map(|saved| Link::Whole(Box::new(saved)));
        self.dialog = Some(Dialog::HandIn(link.and_then(|link| link.fragment())));
        if !self.marking.marks(&self.work).is_some_and(|(_, is_current)| is_current) {
            self.mark();
        }
    }
}

const CANNOT_OPEN: &str = "This exercise cannot be opened";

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

#[cfg(test)]
mod tests {
    use ptxplay_launch::MemoryFiles;

    use super::*;

    #[test]
    fn a_shipped_exercise_needs_only_its_starter_and_solution() {
        for shipped in ptxplay_kernels::exercises() {
            let file = LaunchFile::parse(shipped.name, shipped.launch).unwrap();
            let whole = file.self_contained(&MemoryFiles::from_iter(shipped.files())).unwrap();
            assert_eq!(shipped_file(shipped).unwrap(), whole, "{}", shipped.name);
        }
    }
}
