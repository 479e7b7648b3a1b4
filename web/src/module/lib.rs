//! The wasm behind the JavaScript module. It has no user interface.
//!
//! Only package/index.js calls this, and package/core.d.ts states the shapes that pass between them.

#![cfg(target_arch = "wasm32")]

mod compile;
mod run;
mod translate;

use js_sys::{Array, Function, Object, Reflect};
use ptxplay_launch::RunError;
use ptxplay_runtime::{ErrorKind, Message, Place};
use ptxplay_source::FileId;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    thread_local!(static LISTENER: std::cell::OnceCell<Function> = const { std::cell::OnceCell::new() });
    LISTENER.with(|cell| _ = cell.set(listener));
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string().into();
        LISTENER.with(|cell| cell.get().map(|listener| listener.call1(&JsValue::NULL, &text)));
    }));
}

fn options<T: DeserializeOwned>(json: &str) -> Result<T, JsValue> {
    // By way of a value, so that a message does not point into JSON that the user never saw.
    let value = serde_json::from_str::<serde_json::Value>(json).and_then(serde_json::from_value);
    value.map_err(|error| bad_input(&format!("in the options: {error}")))
}

fn bad_input(message: &str) -> JsValue {
    describe(message, "input", None, false)
}

fn failure(error: impl Into<RunError>) -> JsValue {
    let error: RunError = error.into();
    let kind = match error.kind() {
        ErrorKind::Input => "input",
        ErrorKind::Unavailable => "unavailable",
        ErrorKind::Untranslatable => "untranslatable",
        ErrorKind::Fault => "fault",
        // A cancelled run rejects with its signal's reason instead.
        _ => "device",
    };
    let line = error.messages().iter().find_map(|message| match message.place {
        Place::Ptx(span) | Place::Cuda(span) if span.file == FileId::MAIN => Some(span.line),
        _ => None,
    });
    describe(&error.to_string(), kind, line, error.is_expected())
}

fn describe(message: &str, kind: &str, line: Option<u32>, expected: bool) -> JsValue {
    object([
        ("isFailure", true.into()),
        ("message", message.into()),
        ("kind", kind.into()),
        ("line", line.into()),
        ("expected", expected.into()),
    ])
}

fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &name.into(), &value).expect("a new object takes fields");
    }
    object.into()
}

fn list(items: impl IntoIterator<Item = impl Into<JsValue>>) -> JsValue {
    items.into_iter().map(Into::<JsValue>::into).collect::<Array>().into()
}

fn notes(notes: &[Message]) -> JsValue {
    list(notes.iter().map(Message::summary))
}
