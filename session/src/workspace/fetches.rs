//! Files on their way from the page's site.

use crate::client::{Poll, Task, Waker};
use crate::file::File;
use crate::host::Host;

type Fetch = Task<Result<Vec<u8>, String>>;

#[derive(Default)]
pub struct Fetches {
    /// Whether a file that cannot be fetched is only left out.
    pub(super) are_optional: bool,
    arrived: Vec<File>,
    pending: Vec<(String, Fetch)>,
}

impl Fetches {
    /// Asks for the file at `path`, to be kept under `name`.
    pub fn add(&mut self, waker: &Waker, host: &mut dyn Host, name: &str, path: &str) {
        let (task, reply) = Task::reply(waker);
        host.fetch(path, reply);
        self.pending.push((name.to_owned(), task));
    }

    /// Adds a file that needs no fetching.
    pub fn insert(&mut self, name: &str, bytes: Vec<u8>) {
        self.arrived.push(File::new(name, bytes));
    }

    /// `None` until every file is there, or one has failed. Gives them once: those that were
    /// inserted first.
    pub fn poll(&mut self) -> Option<Result<Vec<File>, String>> {
        while let Some((name, task)) = self.pending.last() {
            match task.poll() {
                Poll::Waiting => return None,
                Poll::Ready(Ok(bytes)) => self.arrived.push(File::new(name, bytes)),
                Poll::Ready(Err(_)) if self.are_optional => {}
                Poll::Ready(Err(why)) => return Some(Err(why)),
                Poll::Abandoned => return Some(Err(format!("{name} never arrived"))),
            }
            self.pending.pop();
        }
        Some(Ok(std::mem::take(&mut self.arrived)))
    }
}
