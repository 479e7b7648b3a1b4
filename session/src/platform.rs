//! What differs between a program with threads and a page or its worker.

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
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
