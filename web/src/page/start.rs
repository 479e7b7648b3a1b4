//! Starts the playground on the page's canvas, and tells site/start.js how that went.

use std::cell::OnceCell;
use std::rc::Rc;

use eframe::App;
use eframe::egui::Event;
use ptxplay::{Playground, Repainter};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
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
    let page = Page { runner, canvas, playground: Rc::default() };
    page.outlive_webgl();
    page.draw().await;
}

/// What outlives a WebGL context. eframe cannot go on without the one that it started with.
#[derive(Clone)]
struct Page {
    runner: eframe::WebRunner,
    canvas: HtmlCanvasElement,
    /// With its host's repainter.
    playground: Rc<OnceCell<(SharedPlayground, Repainter)>>,
}

impl Page {
    async fn draw(self) {
        let kept = self.playground;
        let create: eframe::AppCreator = Box::new(move |creation| {
            let ctx = &creation.egui_ctx;
            if let Some((playground, repainter)) = kept.get() {
                playground.0.borrow_mut().move_to(ctx);
                repainter.move_to(ctx);
            }
            let (playground, _) = kept.get_or_init(|| {
                let repainter = Repainter::new(ctx);
                let playground = Playground::new(ctx, Box::new(Browser::new(&repainter)));
                let playground = SharedPlayground::new(playground);
                store_on_leaving(&playground);
                (playground, repainter)
            });
            Ok(Box::new(playground.clone()))
        });
        match self.runner.start(self.canvas, options(), create).await {
            Ok(()) => announce("ptxplay-started", ""),
            Err(error) => announce("ptxplay-cannot-draw", &describe(&error)),
        }
    }

    /// A system that resets the GPU takes every page's WebGL with it.
    fn outlive_webgl(&self) {
        self.on_canvas("webglcontextlost", |page, event| {
            // Without this, the browser never gives it back.
            event.prevent_default();
            page.runner.destroy();
            if let Some((playground, _)) = page.playground.get() {
                playground.0.borrow_mut().on_exit(None);
            }
            announce("ptxplay-lost-webgl", "");
        });
        self.on_canvas("webglcontextrestored", |page, _| spawn_local(page.clone().draw()));
    }

    fn on_canvas(&self, name: &str, listener: fn(&Self, web_sys::Event)) {
        let page = self.clone();
        let listener = Closure::<dyn Fn(web_sys::Event)>::new(move |event| listener(&page, event));
        let listener = listener.into_js_value();
        let added = self.canvas.add_event_listener_with_callback(name, listener.unchecked_ref());
        added.expect("a canvas takes listeners");
    }
}

fn options() -> eframe::WebOptions {
    // Dithering is for gradients, and with no GPU takes a third of a frame's time.
    let mut options = eframe::WebOptions { dithering: false, ..Default::default() };
    if address().search_params().has("embed") {
        // A reader who scrolls past a frame must not be caught in it, until they click there.
        options.should_prevent_default = Box::new(|event| {
            let is_scroll = matches!(event, Event::MouseWheel { .. });
            !is_scroll || window().document().is_some_and(|page| page.has_focus() == Ok(true))
        });
    }
    options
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
