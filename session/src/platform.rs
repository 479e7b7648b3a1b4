//! What differs between a program with threads and a page or its worker.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

pub use imp::*;

#[cfg(not(target_arch = "wasm32"))]
mod imp {
    /// wgpu's objects can be sent to other threads only natively.
    pub type Shared<T> = std::sync::Arc<T>;

    /// What a closure needs to go to the place where tasks run.
    pub trait Portable: Send + 'static {}
    impl<T: Send + 'static> Portable for T {}

    /// The compilers recurse as deeply as the code nests.
    pub const STACK_BYTES: usize = 64 << 20;

    /// Runs `task` on a thread of its own. If that cannot start, `task` is dropped.
    pub fn spawn(task: impl AsyncFnOnce() + Portable) {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        _ = thread.spawn(move || pollster::block_on(task()));
    }
}

#[cfg(target_arch = "wasm32")]
mod imp {
    pub type Shared<T> = std::rc::Rc<T>;

    pub trait Portable: 'static {}
    impl<T: 'static> Portable for T {}

    pub fn spawn(task: impl AsyncFnOnce() + Portable) {
        wasm_bindgen_futures::spawn_local(async move { task().await });
    }
}

/// Locks `mutex`. A call that panics fails alone, and leaves what it shared to the others.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts tasks, and counts those that have not ended. Clones share the count.
#[derive(Clone, Default)]
pub struct Tasks(Arc<(Mutex<usize>, Condvar)>);

/// Counts for as long as it lives.
struct Running(Tasks);

impl Tasks {
    pub fn spawn(&self, task: impl AsyncFnOnce() + Portable) {
        *lock(&self.0.0) += 1;
        let running = Running(self.clone());
        spawn(async move || {
            let _running = running;
            task().await;
        });
    }

    /// Blocks until all have ended and dropped what they held, or for `most`.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn wait(&self, most: std::time::Duration) {
        let (count, ended) = &*self.0;
        drop(ended.wait_timeout_while(lock(count), most, |count| *count > 0));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let (count, ended) = &*self.0.0;
        *lock(count) -= 1;
        ended.notify_all();
    }
}
