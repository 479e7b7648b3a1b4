//! Stores the last keystroke when the page is hidden or left, and has the browser ask the user before
//! it closes a page whose edits are not stored.

use wasm_bindgen::prelude::*;

use crate::browser::listen;
use crate::shared::SharedPlayground;

// site/leaving.js defines this.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = ptxplayDrawNow)]
    fn draw_now();
}

pub fn store_on_leaving(playground: &SharedPlayground) {
    // Phones close a page with no `beforeunload`, but hide it first.
    for name in ["beforeunload", "pagehide", "blur", "visibilitychange"] {
        let SharedPlayground(playground) = playground.clone();
        listen(name, move |event| {
            // It is in use if the event comes from within a frame, or after a panic.
            if playground.try_borrow_mut().is_err() {
                return;
            }
            // After a click, eframe's next frame only paints.
            draw_now();
            draw_now();
            if !playground.borrow_mut().prepare_to_close() && name == "beforeunload" {
                event.prevent_default();
            }
        });
    }
}
