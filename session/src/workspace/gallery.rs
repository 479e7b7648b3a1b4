//! Fetches a gallery entry's files, and has the session read them.

use ptxplay_kernels::Entry;

use super::fetches::Fetches;
use super::work::Work;
use crate::client::{Client, Pending, Poll};
use crate::host::Host;
use crate::protocol::{Open, Opened};

/// A gallery entry that is on its way.
pub struct Download {
    pub entry: &'static Entry,
    client: Client,
    fetches: Fetches,
    opening: Option<Pending<Result<Opened, String>>>,
}

impl Download {
    pub fn start(client: &Client, host: &mut dyn Host, entry: &'static Entry) -> Self {
        let mut fetches = Fetches::default();
        let needed = |name: &str| !name.ends_with(".wgsl") && name != ptxplay_kernels::REPORT;
        for file in entry.files().iter().filter(|file| needed(file.name)) {
            match file.bytes {
                Some(bytes) => fetches.insert(file.name, bytes.to_vec()),
                None => fetches.add(&client.waker(), host, file.name, &entry.url(file.name)),
            }
        }
        client.waker().wake();
        Self { entry, client: client.clone(), fetches, opening: None }
    }

    /// The work, once every file is there and has been read.
    pub fn poll(&mut self) -> Option<Result<Work, String>> {
        if self.opening.is_none() {
            match self.fetches.poll()? {
                Ok(files) => self.opening = Some(self.client.call(Open(files))),
                Err(why) => return Some(Err(why)),
            }
        }
        let opened = match self.opening.as_ref()?.poll() {
            Poll::Waiting => return None,
            Poll::Ready(opened) => opened,
            Poll::Abandoned => Err(self.client.why_abandoned()),
        };
        let file = opened.and_then(|opened| Ok(opened.work.ok_or("it has no launch file")?.file));
        let (entry, title) = (Some(self.entry), self.entry.title);
        Some(file.map(|file| Work { entry, is_from_gallery: true, ..Work::new(title, file) }))
    }
}
