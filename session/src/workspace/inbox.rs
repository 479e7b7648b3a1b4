//! Answers that the workspace waits for, each with what to do when it comes.

use super::Workspace;
use crate::client::{Poll, Task};
use crate::protocol::Question;

pub(super) type Action = Box<dyn FnOnce(&mut Workspace)>;

pub(super) struct Awaited {
    /// The title of the dialog that says why it failed.
    title: &'static str,
    poll: Box<dyn FnMut() -> Poll<Action>>,
}

impl Awaited {
    fn new<T: 'static, E: ToString + 'static>(
        title: &'static str,
        poll: impl Fn() -> Poll<Result<T, E>> + 'static,
        then: impl FnOnce(&mut Workspace, T) + 'static,
    ) -> Self {
        let mut then = Some(then);
        let poll = move || {
            poll().map(|result| -> Action {
                let then = then.take();
                Box::new(move |workspace| match result {
                    Ok(value) => {
                        then.into_iter().zip([value]).for_each(|(then, it)| then(workspace, it))
                    }
                    Err(why) => workspace.fail(title, why.to_string()),
                })
            })
        };
        Self { title, poll: Box::new(poll) }
    }
}

impl Workspace {
    /// Puts `question` to the session. An error opens a dialog under `title`.
    pub(super) fn ask<T: 'static, E: ToString + 'static>(
        &mut self,
        title: &'static str,
        question: impl Question<Answer = Result<T, E>>,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let pending = self.client.call(question);
        self.inbox.push(Awaited::new(title, move || pending.poll(), then));
    }

    /// As [`Self::ask`], for a task of the workspace's own side.
    pub(super) fn wait_for<T: Send + 'static>(
        &mut self,
        title: &'static str,
        task: Task<Result<T, String>>,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.inbox.push(Awaited::new(title, move || task.poll(), then));
    }

    pub(super) fn receive_answers(&mut self) {
        for mut awaited in std::mem::take(&mut self.inbox) {
            match (awaited.poll)() {
                Poll::Waiting => self.inbox.push(awaited),
                Poll::Ready(action) => action(self),
                Poll::Abandoned => self.fail(awaited.title, self.client.why_abandoned()),
            }
        }
    }
}
