//! `compile`.

use std::collections::BTreeMap;

use ptxplay_launch::MemoryFiles;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{failure, notes, object};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct CompileOptions {
    file: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    #[serde(default)]
    include_dirs: Vec<String>,
    #[serde(default)]
    defines: Vec<String>,
}

#[wasm_bindgen]
pub fn compile(cuda: &str, json: &str) -> Result<JsValue, JsValue> {
    let given: CompileOptions = crate::options(json)?;
    let file = given.file.as_deref().unwrap_or("kernel.cu");
    let mut options = ptxplay_launch::CompileOptions::default();
    (options.include_dirs, options.defines) = (given.include_dirs, given.defines);
    let program =
        options.compile(file, cuda, &MemoryFiles::from_iter(given.headers)).map_err(failure)?;
    Ok(object([("ptx", program.text().into()), ("notes", notes(&program.notes()))]))
}
