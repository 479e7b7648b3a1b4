//! Files on their way from the page's site.

use ptxplay_runtime::MemoryFiles;

use crate::host::Host;
use crate::task::{Poll, Task};

type Fetch = Task<Result<Vec<u8>, String>>;

#[derive(Default)]
pub struct Fetches {
    /// Those that have arrived.
    pub files: MemoryFiles,
    pending: Vec<(String, Fetch)>,
}

impl Fetches {
    /// Asks for the file at `path`, to be kept under `name`.
    pub fn add(&mut self, ctx: &egui::Context, host: &mut dyn Host, name: &str, path: &str) {
        let (task, reply) = Task::reply(ctx);
        host.fetch(path, reply);
        self.pending.push((name.to_owned(), task));
    }

    /// `None` until every file is there, or one has failed.
    pub fn poll(&mut self) -> Option<Result<(), String>> {
        while let Some((name, task)) = self.pending.last() {
            match task.poll() {
                Poll::Waiting => return None,
                Poll::Ready(Ok(bytes)) => self.files.insert(name, bytes),
                Poll::Ready(Err(why)) => return Some(Err(why)),
                Poll::Abandoned => return Some(Err(format!("{name} never arrived"))),
            }
            self.pending.pop();
        }
        Some(Ok(()))
    }
}
