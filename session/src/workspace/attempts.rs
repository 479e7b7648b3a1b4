//! Whose code an exercise opens with. A student's attempt is an ordinary stored work.

use ptxplay_kernels::Exercise as Shipped;
use ptxplay_launch::{Exercise, LaunchFile, Source};

use super::{Dialog, Slot, Work, Workspace};
use crate::protocol::{MakeHandout, text_of};
use crate::saved::{Attempt, Saved};

const CANNOT_OPEN: &str = "This exercise cannot be opened";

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
        Some(Attempt { exercise, score: self.score, is_received: self.is_received })
    }

    /// Takes back what [`Self::attempt`] gave.
    pub fn with_attempt(mut self, attempt: Option<&Attempt>) -> Result<Self, String> {
        let Some(attempt) = attempt else { return Ok(self) };
        (self.score, self.is_received) = (attempt.score, attempt.is_received);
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
        let is_pristine = self.slot.is_none() && !self.is_edited() && !self.is_received;
        self.shipped.filter(|_| is_pristine && self.is_at_starter())
    }

    /// Whether its buffers and launches are those of one of its exercise's inputs.
    pub(super) fn shows_an_input(&self) -> bool {
        self.file.exercise.iter().flat_map(|it| &it.inputs).any(|input| input.is_in(&self.file))
    }

    /// Whether it is an exercise that holds nothing of the user's.
    pub(super) fn is_as_handed_out(&self) -> bool {
        self.is_at_starter() && !self.by_hand && self.shows_an_input()
    }

    pub(super) fn has_secrets(&self) -> bool {
        self.file.exercise.as_ref().is_some_and(|exercise| {
            exercise.solution.is_some() || exercise.inputs.iter().any(|input| input.hidden)
        })
    }

    /// Its exercise, without the user's code, data, name for it and marks.
    pub(super) fn as_handed_out(&self) -> Option<Self> {
        let exercise = self.file.exercise.as_ref()?;
        let mut file = self.file.clone();
        file.forget_comments();
        file.set_cuda(exercise.starter.clone());
        file.compile.clone_from(&exercise.compile);
        let shown = exercise.inputs.iter().find(|input| input.is_in(&self.file));
        shown.or(exercise.inputs.first())?.put_in(&mut file);
        let view = self.view.clone().filter(|_| shown.is_some());
        if shown.is_none() {
            // These may name buffers and arguments that the user added.
            let LaunchFile { buffers, launches, views, sliders, .. } = &mut file;
            let exists = |name: &String| buffers.iter().any(|buffer| buffer.name == *name);
            views.retain(|view| view.with.iter().chain([&view.buffer]).all(exists));
            let fits = |&[launch, argument]: &[usize; 2]| {
                launches.get(launch).is_some_and(|launch| argument < launch.args.len())
            };
            sliders.retain(|slider| slider.args.iter().all(fits));
        }
        let name = file.title.clone().unwrap_or_else(|| self.name.clone());
        Some(Self { shipped: self.shipped, view, ..Self::new(&name, file) })
    }

    /// Takes over all that the user made of an earlier attempt, since it takes over its record.
    fn resume(&mut self, slot: Slot, saved: &Saved) {
        let Ok(earlier) = Self::from_saved(saved) else { return };
        for file in [&mut self.file, &mut self.original] {
            (file.cuda, file.ptx) = (earlier.file.cuda.clone(), earlier.file.ptx.clone());
            if !earlier.shows_an_input() {
                file.buffers.clone_from(&earlier.file.buffers);
                file.launches.clone_from(&earlier.file.launches);
                file.expect.clone_from(&earlier.file.expect);
                file.views.clone_from(&earlier.file.views);
                file.sliders.clone_from(&earlier.file.sliders);
                self.view = None;
            }
        }
        (self.slot, self.name, self.score) = (Some(slot), earlier.name, earlier.score);
        (self.by_hand, self.is_resumed) = (earlier.by_hand, true);
        self.waits |= earlier.waits;
        self.add_outside(earlier.outside);
    }

    /// As students get it, so that no link or saved file gives the solution away.
    fn handed_out(mut self, handout: LaunchFile) -> Self {
        if self.shipped.is_none() && self.slot.is_none() {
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
        // Code that a stranger's link brings does not run unasked.
        if work.has_secrets() && (work.shipped.is_some() || !work.waits) {
            self.ask(CANNOT_OPEN, MakeHandout(work.file.clone()), |this, handout| {
                this.replace_work(work.handed_out(handout))
            });
            return None;
        }
        let Some(exercise) = &mut work.file.exercise else { return Some(work) };
        let is_answer = std::mem::take(&mut exercise.is_answer);
        work.original.exercise.iter_mut().for_each(|exercise| exercise.is_answer = false);
        if work.slot.is_none() {
            // Only a mark made here counts.
            work.score = None;
            work.is_received |= is_answer || !work.is_at_starter();
        }
        // A frame may be on a projector, and what is typed in it is not stored.
        if self.embedded.is_none() {
            match self.latest_attempt(&work) {
                Some((slot, _)) if work.is_received => work.own_attempt = Some(slot),
                Some((slot, saved)) if work.slot.is_none() => work.resume(slot, &saved),
                Some(_) | None => {}
            }
        }
        Some(work)
    }

    /// The user's own attempt at the exercise of `work` that was edited last.
    fn latest_attempt(&self, work: &Work) -> Option<(Slot, Saved)> {
        let exercise = work.attempt()?.exercise;
        Slot::all(&*self.host).into_iter().find_map(|slot| {
            let saved = slot.load(&*self.host).ok()?;
            let attempt = saved.attempt.as_ref()?;
            (attempt.exercise == exercise && !attempt.is_received).then_some((slot, saved))
        })
    }

    /// Begins a new attempt, and leaves the last one among the works.
    pub fn start_over(&mut self) {
        let Some(handout) = self.work.as_handed_out() else { return };
        let new = Work { view: None, ..handout.with_files_of(&self.work) };
        if self.store_now().is_err() {
            return self.dialog = Some(Dialog::Discard(Box::new(new)));
        }
        let kept = self.work.name.clone();
        self.discard_for(new);
        // Stored at once, it is the attempt that the exercise resumes.
        self.save();
        self.notify(format!("Your earlier code is kept in the gallery as “{kept}”."));
    }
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
