//! Undo and redo for the buffers and the launches. The code panes have their own.

use std::collections::VecDeque;
use std::mem::discriminant;
use std::sync::Arc;
use std::time::Duration;

use ptxplay_launch::{Buffer, Expect, Fill, Launch, LaunchFile, Slider, View};
use web_time::Instant;

use super::Workspace;

const MOST_STEPS: usize = 100;
/// Of data that only the steps hold. The latest step is kept whatever its size.
const MOST_BYTES: usize = 256 << 20;
/// Keys and slider moves that follow each other within this time are one step.
const PAUSE: Duration = Duration::from_millis(1500);

#[derive(Clone, Default)]
pub struct UndoHistory {
    /// The set-up after the last edit. `None` until the work has been opened.
    present: Option<SetUp>,
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// When the last step was made, if it was typed or dragged.
    typed_at: Option<Instant>,
}

/// The set-up on the other side of an edit.
#[derive(Clone)]
struct Step {
    set_up: SetUp,
    /// Such as "the removal of x".
    edit: String,
    bytes: usize,
}

/// What is large is shared with the neighbouring steps.
#[derive(Clone, PartialEq)]
struct SetUp {
    buffers: Vec<Arc<Buffer>>,
    expect: Arc<Expect>,
    launches: Arc<Vec<Launch>>,
    sliders: Vec<Slider>,
    views: Vec<View>,
}

fn shared<T: Clone + PartialEq>(value: &T, known: Option<&Arc<T>>) -> Arc<T> {
    known.filter(|known| ***known == *value).cloned().unwrap_or_else(|| Arc::new(value.clone()))
}

impl SetUp {
    fn of(file: &LaunchFile, last: Option<&Self>) -> Self {
        let buffer = |buffer: &Buffer| {
            shared(buffer, last.and_then(|it| it.buffers.iter().find(|it| it.name == buffer.name)))
        };
        Self {
            buffers: file.buffers.iter().map(buffer).collect(),
            expect: shared(&file.expect, last.map(|it| &it.expect)),
            launches: shared(&file.launches, last.map(|it| &it.launches)),
            sliders: file.sliders.clone(),
            views: file.views.clone(),
        }
    }

    fn put_in(&self, file: &mut LaunchFile) {
        file.buffers = self.buffers.iter().map(|buffer| Buffer::clone(buffer)).collect();
        (file.expect, file.launches) = (Expect::clone(&self.expect), self.launches.to_vec());
        (file.sliders, file.views) = (self.sliders.clone(), self.views.clone());
    }

    /// The buffers that `other` does not have just so.
    fn buffers_apart_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Buffer> {
        let is_shared = |own: &Arc<Buffer>| other.buffers.iter().any(|it| Arc::ptr_eq(it, own));
        self.buffers.iter().filter(move |own| !is_shared(own)).map(|own| &**own)
    }

    /// What leads from here to `next`, and whether typing or dragging could have done that.
    fn edit_to(&self, next: &Self) -> (String, bool) {
        let is_same_length = self.launches.len() == next.launches.len();
        match (self.buffers_apart_from(next).next(), next.buffers_apart_from(self).next()) {
            (Some(old), None) => (format!("the removal of {}", old.name), false),
            (None, Some(new)) => (format!("the new buffer {}", new.name), false),
            (Some(old), Some(new)) if old.name != new.name => ("the new name".to_owned(), true),
            (Some(old), Some(new)) => {
                let is_typed = (old.element, discriminant(&old.fill))
                    == (new.element, discriminant(&new.fill))
                    && !matches!(new.fill, Fill::Data(_));
                (format!("the change to {}", new.name), is_typed && is_same_length)
            }
            (None, None) if self.launches.len() > next.launches.len() => {
                ("the removal of a launch".to_owned(), false)
            }
            (None, None) if !is_same_length => ("the new launch".to_owned(), false),
            (None, None) => {
                match self.launches.iter().zip(&*next.launches).position(|(a, b)| a != b) {
                    Some(index) => (format!("the change to launch {}", index + 1), true),
                    None => ("the change to the sliders".to_owned(), false),
                }
            }
        }
    }
}

impl UndoHistory {
    /// Makes a step of whatever has changed in `file` since the last call.
    pub(super) fn record(&mut self, file: &LaunchFile) {
        let now = SetUp::of(file, self.present.as_ref());
        let before = self.present.replace(now.clone());
        // Code that has had no launch yet has nothing to go back to.
        let Some(before) = before.filter(|it| *it != now && !it.launches.is_empty()) else {
            return;
        };
        let (edit, is_typed) = before.edit_to(&now);
        let was_typing = self.typed_at.is_some_and(|at| at.elapsed() < PAUSE);
        self.typed_at = is_typed.then(Instant::now);
        self.future.clear();
        if is_typed && was_typing && self.past.back().is_some_and(|last| last.edit == edit) {
            return;
        }
        let data = before.buffers_apart_from(&now).map(|buffer| match &buffer.fill {
            Fill::Data(bytes) => bytes.len(),
            _ => 0,
        });
        let bytes = data.sum();
        self.past.push_back(Step { set_up: before, edit, bytes });
        while self.past.len() > MOST_STEPS
            || self.past.len() > 1
                && self.past.iter().map(|it| it.bytes).sum::<usize>() > MOST_BYTES
        {
            self.past.pop_front();
        }
    }

    /// Takes `file` as the start, unless there is one.
    pub(super) fn begin(&mut self, file: &LaunchFile) {
        self.present.get_or_insert_with(|| SetUp::of(file, None));
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}

impl Workspace {
    pub(super) fn undo(&mut self) {
        if let Some(step) = self.work.undo.past.pop_back() {
            self.notify(format!("Undid {}.", step.edit));
            let back = self.go_to(step);
            self.work.undo.future.push(back);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(step) = self.work.undo.future.pop() {
            self.notify(format!("Redid {}.", step.edit));
            let back = self.go_to(step);
            self.work.undo.past.push_back(back);
        }
    }

    /// Gives the step that leads back.
    fn go_to(&mut self, step: Step) -> Step {
        let history = &mut self.work.undo;
        let left = SetUp::of(&self.work.file, history.present.as_ref());
        step.set_up.put_in(&mut self.work.file);
        (history.present, history.typed_at) = (Some(step.set_up), None);
        self.work.data.notes.clear();
        self.edited(Duration::ZERO);
        Step { set_up: left, ..step }
    }
}
