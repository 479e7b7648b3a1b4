//! Values that come later from the client's own side, such as a file that is being read.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use crate::platform::{self, Portable};

/// Asks whoever polls to do so again, after a delay. A window answers by drawing a frame.
#[derive(Clone)]
pub struct Waker(Arc<dyn Fn(Duration) + Send + Sync>);

impl Waker {
    pub fn new(wake_after: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake_after))
    }

    pub fn wake(&self) {
        self.wake_after(Duration::ZERO);
    }

    pub fn wake_after(&self, delay: Duration) {
        (self.0)(delay);
    }
}

impl Default for Waker {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

/// A value that is on its way.
pub struct Task<T>(Receiver<T>);

pub enum Poll<T> {
    Waiting,
    Ready(T),
    /// Whoever was to make the value is gone.
    Abandoned,
}

impl<T> Poll<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Poll<U> {
        match self {
            Self::Waiting => Poll::Waiting,
            Self::Ready(value) => Poll::Ready(change(value)),
            Self::Abandoned => Poll::Abandoned,
        }
    }
}

/// Wakes when dropped, even by a panic.
struct WakeOnDrop(Waker);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.0.wake();
    }
}

impl<T: Send + 'static> Task<T> {
    /// For waiting, not for computing: in a browser `work` runs on the page's thread.
    pub fn spawn(waker: &Waker, work: impl AsyncFnOnce() -> T + Portable) -> Self {
        let (task, reply) = Self::reply(waker);
        platform::spawn(async move || reply(work().await));
        task
    }

    /// A task, and the function that completes it.
    pub fn reply(waker: &Waker) -> (Self, Box<dyn FnOnce(T) + Send>) {
        let (sender, receiver) = channel();
        // The sender goes first, so that whoever is woken finds it gone.
        let ends = (sender, WakeOnDrop(waker.clone()));
        let reply = move |value| {
            let ends = ends;
            _ = ends.0.send(value);
        };
        (Self(receiver), Box::new(reply))
    }

    pub fn poll(&self) -> Poll<T> {
        match self.0.try_recv() {
            Ok(value) => Poll::Ready(value),
            Err(TryRecvError::Empty) => Poll::Waiting,
            Err(TryRecvError::Disconnected) => Poll::Abandoned,
        }
    }

    /// Empties `slot` once its task is over, and gives the value if there is one.
    pub fn finish(slot: &mut Option<Self>) -> Option<T> {
        let value = match slot.as_ref()?.poll() {
            Poll::Waiting => return None,
            Poll::Ready(value) => Some(value),
            Poll::Abandoned => None,
        };
        *slot = None;
        value
    }
}
