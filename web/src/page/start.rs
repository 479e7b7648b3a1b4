//! Starts the playground on the page's canvas, and tells site/start.js how that went.

use eframe::egui::Event;
use ptxplay::Playground;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::browser::{Browser, address, describe, window};
use crate::leaving::store_on_leaving;
use crate::shared::SharedPlayground;

pub async fn start() {
    // The runner installs a panic hook, which ours must wrap.
    let runner = eframe::WebRunner::new();
    let log = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log(panic);
        announce("ptxplay-panicked", &panic.to_string());
    }));

    let canvas = window().document().and_then(|page| page.get_element_by_id("playground"));
    let canvas: HtmlCanvasElement = canvas.expect("index.html has the canvas").unchecked_into();
    // The first to ask for the context sets its options. egui smooths its own edges, and with no
    // GPU, multisampling is much of a frame's time. eframe says so if there is no context.
    let attributes = js_sys::JSON::parse(r#"{ "antialias": false, "depth": false }"#);
    _ = attributes.and_then(|it| canvas.get_context_with_context_options("webgl2", &it));
    let create: eframe::AppCreator = Box::new(|creation| {
        let host = Browser::new(&creation.egui_ctx);
        let playground = SharedPlayground::new(Playground::new(&creation.egui_ctx, Box::new(host)));
        store_on_leaving(&playground);
        Ok(Box::new(playground))
    });
    // Dithering is for gradients, and with no GPU takes a third of a frame's time.
    let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
    if address().search_params().has("embed") {
        // A reader who scrolls past a frame must not be caught in it, until they click there.
        options.should_prevent_default = Box::new(|event| {
            let is_scroll = matches!(event, Event::MouseWheel { .. });
            !is_scroll || window().document().is_some_and(|page| page.has_focus() == Ok(true))
        });
    }
    match runner.start(canvas, options, create).await {
        Ok(()) => announce("ptxplay-started", ""),
        Err(error) => announce("ptxplay-cannot-draw", &describe(&error)),
    }
}

fn announce(event: &str, detail: &str) {
    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(extends = web_sys::Event)]
        type CustomEvent;
        #[wasm_bindgen(constructor)]
        fn new(name: &str, options: &JsValue) -> CustomEvent;
    }
    let options = js_sys::Object::new();
    // Neither fails on a plain object and a new event.
    let _ = js_sys::Reflect::set(&options, &"detail".into(), &detail.into());
    let _ = window().dispatch_event(&CustomEvent::new(event, &options));
}
