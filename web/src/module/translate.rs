//! `translate`.

use ptxplay_runtime::{Options, Program};
use ptxplay_translator::{Math, Target};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{bad_input, failure, list, notes, object};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TranslateOptions {
    kernel: Option<String>,
    block: Option<Vec<u32>>,
    math: Option<MathName>,
    checked: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum MathName {
    Native,
    Exact,
    Fast,
}

#[wasm_bindgen]
pub fn translate(ptx: &str, json: &str) -> Result<JsValue, JsValue> {
    let given: TranslateOptions = crate::options(json)?;
    let program = Program::parse("kernel.ptx", ptx).map_err(failure)?;
    let kernel = match (&given.kernel, program.kernels()) {
        (Some(name), _) => program.kernel(name).map_err(failure)?,
        (None, [only]) => only,
        (None, []) => return Err(bad_input("the PTX has no kernel")),
        (None, several) => {
            let names: Vec<_> = several.iter().map(|kernel| program.launch_name(kernel)).collect();
            return Err(bad_input(&format!("choose a `kernel`: {}", names.join(", "))));
        }
    };
    let block = match given.block.as_deref() {
        None => program.default_block(kernel),
        Some(&[x]) => [x, 1, 1],
        Some(&[x, y]) => [x, y, 1],
        Some(&[x, y, z]) => [x, y, z],
        Some(_) => return Err(bad_input("`block` has 1 to 3 sizes")),
    };
    let mut options = Options::default();
    options.checked = given.checked.unwrap_or(options.checked);
    options.math = given.math.map(|math| match math {
        MathName::Native => Math::Native,
        MathName::Exact => Math::Exact,
        MathName::Fast => Math::Fast,
    });
    let mut target = Target::default();
    target.browser = true;

    let shader = program.translate(kernel, block, &target, &options).map_err(failure)?;
    let mut all_notes = program.notes();
    all_notes.extend(shader.notes.into_iter().map(|note| program.message(note)));
    Ok(object([
        ("wgsl", shader.wgsl.into()),
        ("ptxLines", list(shader.ptx_lines)),
        ("notes", notes(&all_notes)),
    ]))
}
