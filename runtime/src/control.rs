//! Watching and stopping a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::{Error, ErrorKind, Result};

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

    /// What runs in slices calls this between them.
    ///
    /// # Errors
    /// If it has been cancelled.
    pub fn report(&self, progress: f32) -> Result<()> {
        self.0.progress.store(progress.to_bits(), Ordering::Relaxed);
        match self.0.cancelled.load(Ordering::Relaxed) {
            true => Err(Error::plain(ErrorKind::Cancelled, "the run was stopped")),
            false => Ok(()),
        }
    }
}
