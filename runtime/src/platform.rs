//! What differs between a native program, which has threads and may block, and a browser.

use std::time::Duration;

use web_time::Instant;

pub use imp::*;

/// Lets a long computation give way to the browser's event loop now and then.
#[derive(Debug)]
pub struct Yielder {
    last: Instant,
}

impl Yielder {
    /// How long messages may go unanswered.
    const INTERVAL: Duration = Duration::from_millis(12);

    pub fn new() -> Self {
        Self { last: Instant::now() }
    }

    /// Calls [`yield_to_event_loop`], unless that was done a moment ago.
    pub async fn yield_if_due(&mut self) {
        if self.last.elapsed() > Self::INTERVAL {
            yield_to_event_loop().await;
            self.last = Instant::now();
        }
    }
}

impl Default for Yielder {
    fn default() -> Self {
        Self::new()
    }
}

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

    /// Lets a page or a worker handle its messages. Natively it does nothing.
    pub async fn yield_to_event_loop() {}
}

#[cfg(target_arch = "wasm32")]
mod imp {
    use wasm_bindgen::prelude::wasm_bindgen;

    pub type Shared<T> = std::rc::Rc<T>;

    pub fn spawn<F: Future<Output = ()> + 'static>(task: impl FnOnce() -> F) {
        wasm_bindgen_futures::spawn_local(task());
    }

    /// Waits for a message to itself. A timer would take 4 ms, or a second in a hidden tab.
    pub async fn yield_to_event_loop() {
        let channel = MessageChannel::new();
        let delivered = js_sys::Promise::new(&mut |resolve, _| {
            channel.port1().set_onmessage(&resolve);
            channel.port2().post_message(0);
        });
        _ = wasm_bindgen_futures::JsFuture::from(delivered).await;
        // An open port would keep Node.js from ending.
        channel.port1().close();
    }

    #[wasm_bindgen]
    extern "C" {
        type MessageChannel;
        #[wasm_bindgen(constructor)]
        fn new() -> MessageChannel;
        #[wasm_bindgen(method, getter)]
        fn port1(this: &MessageChannel) -> MessagePort;
        #[wasm_bindgen(method, getter)]
        fn port2(this: &MessageChannel) -> MessagePort;

        type MessagePort;
        #[wasm_bindgen(method, setter)]
        fn set_onmessage(this: &MessagePort, callback: &js_sys::Function);
        #[wasm_bindgen(method, js_name = postMessage)]
        fn post_message(this: &MessagePort, value: u32);
        #[wasm_bindgen(method)]
        fn close(this: &MessagePort);
    }
}
