//! Watching and stopping a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use futures_channel::oneshot;

use crate::{Error, ErrorKind, Job, Options, Outcome, Result, Runner, platform};

/// A run's progress, and the means to cancel it. Clones are the same control.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<State>);

#[derive(Debug, Default)]
struct State {
    cancelled: AtomicBool,
    /// The bits of an `f32`.
    progress: AtomicU32,
}

impl Control {
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the run, with [`ErrorKind::Cancelled`], after its current slice.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    /// The share of all blocks that have run, from 0 to 1.
    pub fn progress(&self) -> f32 {
        f32::from_bits(self.0.progress.load(Ordering::Relaxed))
    }

    /// Engines call this between slices.
    pub(crate) fn report(&self, progress: f32) -> Result<()> {
        self.0.progress.store(progress.to_bits(), Ordering::Relaxed);
        match self.0.cancelled.load(Ordering::Relaxed) {
            true => Err(Error::plain(ErrorKind::Cancelled, "the run was stopped")),
            false => Ok(()),
        }
    }
}

/// A run in the background: on a thread natively, between the page's events in a browser.
/// Dropping it cancels it.
#[derive(Debug)]
pub struct Run {
    control: Control,
    result: Option<oneshot::Receiver<Result<Outcome>>>,
}

impl Run {
    pub(crate) fn start(runner: Runner, job: Job, options: Options) -> Self {
        let (sender, receiver) = oneshot::channel();
        let run = Self { control: Control::new(), result: Some(receiver) };
        let control = run.control.clone();
        platform::spawn(
            || async move { _ = sender.send(runner.run(job, &options, &control).await) },
        );
        run
    }

    /// The result, once, when the run has ended. It never blocks.
    pub fn poll(&mut self) -> Option<Result<Outcome>> {
        let result = self.result.as_mut()?.try_recv().unwrap_or_else(|_| {
            let text = "the run ended without a result, which is a bug in ptxplay";
            Some(Err(Error::plain(ErrorKind::Device, text)))
        })?;
        self.result = None;
        Some(result)
    }

    /// As [`Control::progress`].
    pub fn progress(&self) -> f32 {
        self.control.progress()
    }

    /// As [`Control::cancel`].
    pub fn cancel(&self) {
        self.control.cancel();
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.cancel();
    }
}
