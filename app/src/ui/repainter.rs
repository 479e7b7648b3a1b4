//! Asks for a frame from any thread or task.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// An [`egui::Context`] that can be replaced, as a page's is when it has lost WebGL. Clones are the
/// same repainter.
#[derive(Clone)]
pub struct Repainter(Arc<Mutex<egui::Context>>);

impl Repainter {
    pub fn new(ctx: &egui::Context) -> Self {
        Self(Arc::new(Mutex::new(ctx.clone())))
    }

    pub fn move_to(&self, ctx: &egui::Context) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = ctx.clone();
    }

    pub fn request_repaint(&self) {
        self.request_repaint_after(Duration::ZERO);
    }

    pub fn request_repaint_after(&self, delay: Duration) {
        let ctx = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        ctx.request_repaint_after(delay);
    }
}
