//! Opens a GPU in browsers that are older than wgpu.
//!
//! wgpu names every limit that it knows when it asks for a device, and a browser rejects the request
//! if one of them is new to it. wgpu offers no way to leave one out, so the browser's method is
//! wrapped for the length of that one call.

use js_sys::{Array, Function, Object, Proxy, Reflect};
use wasm_bindgen::prelude::*;

/// The limits that compute shaders depend on start so. Every WebGPU has had them.
const NEEDED: [&str; 5] = [
    "maxBufferSize",
    "maxCompute",
    "maxStorageBufferB",
    "maxStorageBuffersPer",
    "maxUniformBufferB",
];

/// Runs `request`, whose call of `requestDevice` then names only the limits that are needed.
pub(super) fn with_needed_limits<T>(request: impl FnOnce() -> T) -> Result<T, JsValue> {
    let (prototype, name) = (adapter_prototype()?, JsValue::from("requestDevice"));
    let method = Reflect::get(&prototype, &name)?;
    let apply = Closure::<dyn Fn(Function, JsValue, Array) -> Result<JsValue, JsValue>>::new(
        |method: Function, adapter: JsValue, arguments: Array| {
            let limits = Object::from(Reflect::get(&arguments.get(0), &"requiredLimits".into())?);
            for key in Object::keys(&limits) {
                let text = key.as_string().unwrap_or_default();
                if !NEEDED.iter().any(|start| text.starts_with(start)) {
                    Reflect::delete_property(&limits, &key)?;
                }
            }
            method.apply(&adapter, &arguments)
        },
    );
    let handler = Object::new();
    Reflect::set(&handler, &"apply".into(), apply.as_ref())?;
    Reflect::set(&prototype, &name, &Proxy::new(&method, &handler))?;
    let requested = request();
    Reflect::set(&prototype, &name, &method)?;
    Ok(requested)
}

/// wgpu reads `GPUAdapter.info`, which Chrome has had only since version 127.
pub(super) fn supply_adapter_info() -> Result<(), JsValue> {
    let (prototype, name) = (adapter_prototype()?, JsValue::from("info"));
    if !Reflect::has(&prototype, &name)? {
        Reflect::set(&prototype, &name, &js_sys::JSON::parse(r#"{ "description": "" }"#)?)?;
    }
    Ok(())
}

fn adapter_prototype() -> Result<JsValue, JsValue> {
    Reflect::get(&Reflect::get(&js_sys::global(), &"GPUAdapter".into())?, &"prototype".into())
}
