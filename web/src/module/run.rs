//! `run`.

use js_sys::{Array, Promise, Uint8Array};
use ptxplay_launch::{
    Argument, Buffer, Fill, Job, Launch, LaunchFile, MemoryFiles, Number, Outcome, Parameter, Role,
    Runner,
};
use ptxplay_runtime::{Control, Engine, Limits, Options, Program};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{bad_input, failure, list, notes, object};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct RunOptions {
    #[serde(default)]
    engine: Engine,
    #[serde(default)]
    limits: Limits,
    checked: Option<bool>,
    loop_budget: Option<u32>,
}

thread_local! {
    static RUNNER: Runner = Runner::new();
    /// The last PTX. A runner keeps a program's pipelines, so a job that is run again and again
    /// is compiled once.
    static PROGRAM: std::cell::Cell<Option<Program>> = const { std::cell::Cell::new(None) };
}

#[wasm_bindgen]
pub struct Run {
    options: Options,
    control: Control,
}

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<Self, JsValue> {
        let given: RunOptions = crate::options(json)?;
        let mut options = Options::on(given.engine);
        options.limits = given.limits;
        options.checked = given.checked.unwrap_or(options.checked);
        options.loop_budget = given.loop_budget.unwrap_or(options.loop_budget);
        Ok(Self { options, control: Control::new() })
    }

    #[wasm_bindgen(js_name = launchFile)]
    pub fn launch_file(&self, text: &str, files: &Array) -> Result<Promise, JsValue> {
        let files: MemoryFiles = named_bytes(files).collect();
        Ok(self.start(Job::from_toml("launch.toml", text, &files).map_err(failure)?))
    }

    /// `text` is the launch file that package/job.js wrote, and `data` fills its buffers.
    pub fn object(&self, text: &str, ptx: &str, data: &Array) -> Result<Promise, JsValue> {
        // The user never saw that text, so errors show none of it.
        let mut file = LaunchFile::parse("", text).map_err(|error| {
            let parts = error.messages().iter().flat_map(|m| [Some(&m.text), m.help.as_ref()]);
            let parts: Vec<_> = parts.flatten().map(String::as_str).collect();
            bad_input(&format!("in the job: {}", parts.join("; ")))
        })?;
        for (name, bytes) in named_bytes(data) {
            if let Some(buffer) = file.buffers.iter_mut().find(|buffer| buffer.name == name) {
                buffer.fill = Fill::Data(bytes);
            }
        }
        let program = match PROGRAM.take().filter(|program| program.text() == ptx) {
            Some(program) => program,
            None => Program::parse("kernel.ptx", ptx).map_err(failure)?,
        };
        PROGRAM.set(Some(program.clone()));
        for launch in &mut file.launches {
            type_numbers(launch, &program, &file.buffers)?;
        }
        Ok(self.start(Job::with_program(&file, program, &MemoryFiles::default()).map_err(failure)?))
    }

    pub fn cancel(&self) {
        self.control.cancel();
    }

    fn start(&self, job: Job) -> Promise {
        let (options, control) = (self.options.clone(), self.control.clone());
        wasm_bindgen_futures::future_to_promise(async move {
            let runner = RUNNER.with(Runner::clone);
            runner.run(job, &options, &control).await.map(describe).map_err(failure)
        })
    }
}

/// A launch file tells an integer from a float by how it is written, since newer compilers declare
/// both as `.b32`. JavaScript cannot tell 2 from 2.0, so the parameter's use must decide.
fn type_numbers(launch: &mut Launch, program: &Program, buffers: &[Buffer]) -> Result<(), JsValue> {
    let kernel = program.kernel(&launch.kernel).map_err(failure)?;
    launch.type_floats(program, kernel, buffers);
    let parameters = Parameter::all_of(program, kernel);
    for (index, (argument, parameter)) in launch.args.iter_mut().zip(parameters).enumerate() {
        match (&*argument, parameter.role) {
            (&Argument::Number(number), Role::Scalar(element)) if element.is_float() => {
                *argument = Argument::Typed(element, number);
            }
            // JavaScript's -0.
            (&Argument::Number(Number::Float(0.0)), Role::Scalar(_)) => {
                *argument = Argument::Number(Number::Integer(0));
            }
            (&Argument::Number(Number::Float(x)), Role::Scalar(element)) => {
                return Err(bad_input(&format!(
                    "argument {index} of `{}` is {x}, but the kernel takes it as {element}; pass a \
                     whole number or a bigint, or insist with {{ f32: {x} }}",
                    launch.kernel
                )));
            }
            _ => {}
        }
    }
    Ok(())
}

fn named_bytes(pairs: &Array) -> impl Iterator<Item = (String, Vec<u8>)> {
    pairs.iter().map(|pair| {
        let pair: Array = pair.unchecked_into();
        let bytes: Uint8Array = pair.get(1).unchecked_into();
        (pair.get(0).as_string().unwrap_or_default(), bytes.to_vec())
    })
}

fn describe(outcome: Outcome) -> JsValue {
    let buffers = outcome.buffers.iter().map(|(name, array)| {
        let bytes = Uint8Array::from(array.bytes());
        Array::of3(&name.into(), &array.element().name().into(), &bytes)
    });
    object([
        ("buffers", list(buffers)),
        ("printed", list(outcome.printed)),
        ("engine", outcome.engine.to_string().into()),
        ("device", outcome.device.into()),
        ("fallback", outcome.fallback.into()),
        ("kernelMilliseconds", (outcome.kernel_time.as_secs_f64() * 1e3).into()),
        ("notes", notes(&outcome.notes)),
        ("mismatches", list(outcome.mismatches.iter().map(ToString::to_string))),
    ])
}
