//! What differs between a native program, which has threads and may block, and a page.

pub use imp::*;

#[cfg(not(target_arch = "wasm32"))]
mod imp {
    /// wgpu's objects can be sent to other threads only natively.
    pub type Shared<T> = std::sync::Arc<T>;

    /// Runs `task` on a thread of its own. If that cannot start, `task` is dropped.
    pub fn spawn<F: Future<Output = ()>>(task: impl FnOnce() -> F + Send + 'static) {
        // Shader compilers recurse as deeply as the kernel nests.
        let thread = std::thread::Builder::new().stack_size(64 << 20);
        _ = thread.spawn(|| pollster::block_on(task()));
    }

    /// Lets the page handle events and paint.
    pub async fn breathe() {}
}

#[cfg(target_arch = "wasm32")]
mod imp {
    use wasm_bindgen::prelude::wasm_bindgen;

    pub type Shared<T> = std::rc::Rc<T>;

    pub fn spawn<F: Future<Output = ()> + 'static>(task: impl FnOnce() -> F) {
        wasm_bindgen_futures::spawn_local(task());
    }

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = setTimeout)]
        fn set_timeout(callback: &js_sys::Function);
    }

    pub async fn breathe() {
        let timer = js_sys::Promise::new(&mut |resolve, _| set_timeout(&resolve));
        _ = wasm_bindgen_futures::JsFuture::from(timer).await;
    }
}
