//! Work done away from the frame: on a thread on the desktop, between frames in a browser.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use crate::host::Reply;

/// A value that is on its way. The window repaints when it comes.
pub struct Task<T>(Receiver<T>);

pub enum Poll<T> {
    Waiting,
    Ready(T),
    /// Whoever was to make the value is gone.
    Abandoned,
}

/// What a closure needs to go to the place where tasks run.
#[cfg(not(target_arch = "wasm32"))]
pub trait Portable: Send + 'static {}
#[cfg(not(target_arch = "wasm32"))]
impl<T: Send + 'static> Portable for T {}
#[cfg(target_arch = "wasm32")]
pub trait Portable: 'static {}
#[cfg(target_arch = "wasm32")]
impl<T: 'static> Portable for T {}

/// Wakes the window when dropped, even by a panic.
struct Wake(egui::Context);

impl Drop for Wake {
    fn drop(&mut self) {
        self.0.request_repaint();
    }
}

impl<T: Portable> Task<T> {
    pub fn spawn(ctx: &egui::Context, work: impl AsyncFnOnce() -> T + Portable) -> Self {
        let (sender, receiver) = channel();
        let wake = Wake(ctx.clone());
        let run = async move || {
            let (_wake, sender) = (wake, sender);
            sender.send(work().await).ok();
        };
        #[cfg(target_arch = "wasm32")]
        wasm_bindgen_futures::spawn_local(run());
        #[cfg(not(target_arch = "wasm32"))]
        {
            // The translator and shader compilers recurse on nested control flow.
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            thread.spawn(move || pollster::block_on(run())).ok();
        }
        Self(receiver)
    }
}

impl<T: Send + 'static> Task<T> {
    /// A task that the host completes.
    pub fn reply(ctx: &egui::Context) -> (Self, Reply<T>) {
        let (sender, receiver) = channel();
        let wake = Wake(ctx.clone());
        let reply = move |value| {
            sender.send(value).ok();
            drop(wake);
        };
        (Self(receiver), Box::new(reply))
    }
}

impl<T> Task<T> {
    pub fn poll(&self) -> Poll<T> {
        match self.0.try_recv() {
            Ok(value) => Poll::Ready(value),
            Err(TryRecvError::Empty) => Poll::Waiting,
            Err(TryRecvError::Disconnected) => Poll::Abandoned,
        }
    }
}

/// Empties `slot` once its task is over, and gives the value if there is one.
pub fn finish<T>(slot: &mut Option<Task<T>>) -> Option<T> {
    let value = match slot.as_ref()?.poll() {
        Poll::Waiting => return None,
        Poll::Ready(value) => Some(value),
        Poll::Abandoned => None,
    };
    *slot = None;
    value
}
