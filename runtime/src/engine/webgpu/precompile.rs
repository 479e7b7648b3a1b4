//! Has a browser compile a pipeline in the background.
//!
//! wgpu offers only `createComputePipeline`. Chromium does that on the one thread that also draws
//! every page, so even a worker's call would freeze the page for as long as the driver takes. Once
//! `createComputePipelineAsync` has made an equal pipeline, wgpu's call finds it in the cache.

use js_sys::{Array, Object, Promise, Reflect};
use ptxplay_translator::{Resource, Shader};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::device::Gpu;

/// `GPUShaderStage.COMPUTE`.
const COMPUTE_STAGE: u32 = 4;

#[wasm_bindgen]
extern "C" {
    type BrowserDevice;
    #[wasm_bindgen(method, js_name = createShaderModule)]
    fn create_shader_module(this: &BrowserDevice, descriptor: JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createBindGroupLayout)]
    fn create_bind_group_layout(this: &BrowserDevice, descriptor: JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createPipelineLayout)]
    fn create_pipeline_layout(this: &BrowserDevice, descriptor: JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = createComputePipelineAsync)]
    fn create_compute_pipeline_async(this: &BrowserDevice, descriptor: JsValue) -> Promise;
}

impl Gpu {
    /// The pipeline stays in the cache while the result lives. If there is none, wgpu's own call
    /// will say why.
    pub(super) async fn precompile(&self, shader: &Shader) -> Option<JsValue> {
        let device: &BrowserDevice = self.device.as_webgpu()?.unchecked_ref();
        let entries = (0u32..).zip(&shader.bindings).map(|(binding, bound)| {
            let is_uniform = bound.resource == Resource::Uniforms;
            let ty = match bound.writable {
                _ if is_uniform => "uniform",
                true => "storage",
                false => "read-only-storage",
            };
            let buffer = object([("type", ty.into()), ("hasDynamicOffset", is_uniform.into())]);
            let visibility = COMPUTE_STAGE.into();
            object([("binding", binding.into()), ("visibility", visibility), ("buffer", buffer)])
        });
        let entries: Array = entries.collect();
        let compiling = self.scoped(|| {
            let module = device.create_shader_module(object([("code", (&shader.wgsl).into())]));
            let group = device.create_bind_group_layout(object([("entries", entries.into())]));
            let groups = Array::of1(&group).into();
            let layout = device.create_pipeline_layout(object([("bindGroupLayouts", groups)]));
            let descriptor =
                object([("layout", layout), ("compute", object([("module", module)]))]);
            JsFuture::from(device.create_compute_pipeline_async(descriptor))
        });
        compiling.await.ok()?.await.ok()
    }
}

fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        // A new object takes any field.
        _ = Reflect::set(&object, &name.into(), &value);
    }
    object.into()
}
