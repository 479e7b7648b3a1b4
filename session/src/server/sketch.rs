//! A launch written as flags, for a kernel that has no launch file.

use std::path::Path;

use ptxplay_launch::{
    Argument, Array, Buffer, Element, Files, Fill, Folder, LaunchFile, Number, Parameter, Role,
    Sketch, Wanted, propose,
};
use ptxplay_runtime::{Error, Kernel, Place, Program};
use ptxplay_source::Diagnostic;

use crate::protocol::commands::LaunchChoice;

/// Adds to `notes` what was skipped or assumed in reading data files.
pub fn launch_file(
    choice: &LaunchChoice,
    program: &Program,
    notes: &mut Vec<String>,
) -> Result<LaunchFile, Error> {
    let kernel = kernel(choice, program)?;
    let parameters = Parameter::all_of(program, kernel);
    let (wanted, given) = (parameters.len(), choice.args.len());
    // Flags have no file of their own, so what is wrong with them is shown at the kernel.
    let at_kernel = |text: String| {
        let span = program.modules()[kernel.module][kernel.id].span;
        Error::from(program.message(Diagnostic::error(span, text)))
    };
    if given > wanted {
        let text = format!("`{}` takes {wanted} of --arg, not {given}", kernel.demangled);
        return Err(at_kernel(text));
    }
    let mut sketch = Sketch::default();
    (sketch.grid, sketch.block, sketch.shared_bytes) =
        (choice.grid, choice.block, choice.shared_bytes);
    for (seed, (text, parameter)) in (1..).zip(choice.args.iter().zip(&parameters)) {
        let argument = argument(text.trim(), parameter, seed, &mut sketch.buffers, notes);
        sketch.args.push(argument.map_err(|why| Error::input(format!("--arg {text}: {why}")))?);
    }
    let proposed = propose(program, kernel, &sketch);
    proposed.map_err(|error| match error.messages() {
        [message] if matches!(message.place, Place::Key(_)) => at_kernel(message.text.clone()),
        _ => error,
    })
}

fn kernel<'a>(choice: &LaunchChoice, program: &'a Program) -> Result<&'a Kernel, Error> {
    const LISTED: usize = 20;
    let (file, kernels) = (program.name(), program.kernels());
    match (&choice.kernel, kernels) {
        (Some(name), _) => program.kernel(name),
        (None, []) => Err(no_kernel(program)),
        (None, [first, rest @ ..]) if rest.iter().all(|other| other.name == first.name) => {
            program.kernel(&first.name)
        }
        (None, _) => {
            let names = kernels.iter().take(LISTED).map(|kernel| program.launch_name(kernel));
            let names = names.collect::<Vec<_>>().join("\n  ");
            let more =
                if kernels.len() > LISTED { "\n  (`ptxplay inspect` lists all)" } else { "" };
            Err(Error::input(format!(
                "`{file}` has {} kernels; choose one with --kernel:\n  {names}{more}",
                kernels.len()
            )))
        }
    }
}

pub fn no_kernel(program: &Program) -> Error {
    let file = program.name();
    Error::input(format!("`{file}` has no kernel; in CUDA, one is marked `__global__`"))
}

fn argument(
    text: &str,
    parameter: &Parameter,
    seed: u64,
    buffers: &mut Vec<Buffer>,
    notes: &mut Vec<String>,
) -> Result<Option<Argument>, String> {
    let typed = text
        .split_once('[')
        .and_then(|(name, rest)| Some((Element::from_name(name.trim())?, rest)));
    let (element, shape, fill) = match (typed, text.parse::<Argument>()) {
        _ if text == "_" => return Ok(None),
        (Some((element, rest)), _) => {
            let (shape, fill) = rest.split_once(']').ok_or("a shape ends in `]`")?;
            let shape = shape.split([',', 'x']).map(str::trim).filter(|size| !size.is_empty());
            let shape: Vec<u64> = shape
                .map(str::parse)
                .collect::<Result<_, _>>()
                .map_err(|_| "a shape is whole numbers")?;
            let fill = fill.trim().strip_prefix('=').or(fill.is_empty().then_some("zeros"));
            let fill = fill.ok_or("a fill follows `=`")?.trim();
            let (shape, fill) = contents(fill, (element, parameter.lanes), shape, seed, notes)?;
            (element, shape, fill)
        }
        (None, Ok(Argument::Number(number))) => return scalar(number, parameter).map(Some),
        (None, Ok(argument)) => return Ok(Some(argument)),
        (None, Err(_)) if buffers.iter().any(|buffer| buffer.name == text) => {
            return Ok(Some(Argument::buffer(text)));
        }
        (None, Err(why)) if text.starts_with(['{', '[']) => return Err(why.to_string()),
        (None, Err(_)) => {
            if !Path::new(text).exists() {
                return Err("it is no number, file, or buffer such as f32[1024]=random".into());
            }
            let element = parameter.role.element().unwrap_or_default();
            let (shape, fill) =
                contents(text, (element, parameter.lanes), Vec::new(), seed, notes)?;
            (element, shape, fill)
        }
    };
    let name = &parameter.name;
    buffers.push(Buffer::new(name, element, &shape, fill));
    let is_texture = matches!(parameter.role, Role::Texture(_));
    Ok(Some(if is_texture { Argument::Texture(name.clone()) } else { Argument::buffer(name) }))
}

/// Unlike a launch file, the command line may write 2 for a float and 1e6 for an integer.
fn scalar(number: Number, parameter: &Parameter) -> Result<Argument, String> {
    let Parameter { name, type_name, .. } = parameter;
    Ok(match parameter.role {
        Role::Scalar(Element::Bf16) => Argument::Typed(Element::Bf16, number),
        Role::Scalar(element) if element.is_float() => Argument::Number(number.to_f64().into()),
        Role::Scalar(_) => {
            let whole = number.to_integer();
            Argument::Number(Number::Integer(
                whole.ok_or_else(|| {
                    format!("`{name}` is `{type_name}`, so it takes a whole number")
                })?,
            ))
        }
        role if role.is_buffer() && number != 0.into() => {
            return Err(format!(
                "`{name}` is `{type_name}`, so it takes a buffer such as f32[1024]={number}"
            ));
        }
        _ => Argument::Number(number),
    })
}

fn contents(
    text: &str,
    (element, lanes): (Element, u32),
    shape: Vec<u64>,
    seed: u64,
    notes: &mut Vec<String>,
) -> Result<(Vec<u64>, Fill), String> {
    let numbers: Result<Vec<Number>, _> = text.split(',').map(str::parse).collect();
    let fill = match (text, numbers.as_deref()) {
        ("zeros" | "zero", _) => Fill::Zeros,
        ("ones", _) => Fill::Value(1.into()),
        ("iota", _) => Fill::Iota { start: 0.into(), step: 1.into() },
        ("random", _) if element.is_float() => {
            Fill::Random { min: 0.0.into(), max: 1.0.into(), seed }
        }
        ("random", _) => Fill::Random { min: 0.into(), max: 100.into(), seed },
        (_, Ok(&[value])) if !shape.is_empty() => Fill::Value(value),
        (_, Ok(values)) if shape.is_empty() => {
            return Ok((vec![values.len() as u64], Fill::Values(values.to_vec())));
        }
        (_, Ok(values)) => Fill::Values(values.to_vec()),
        (path, Err(_)) => {
            let bytes = Folder(".".into()).read(path);
            let bytes = bytes.map_err(|why| {
                format!("`{path}` is not zeros, ones, iota, random, numbers or a file: {why}")
            })?;
            let mut wanted = Wanted::for_pointer(element, lanes);
            wanted.shape = shape;
            let decoded = Array::read(path, &bytes, &wanted).map_err(|error| error.summary())?;
            notes.extend(decoded.notes);
            let array = decoded.array;
            return Ok((array.shape().to_vec(), Fill::Data(array.bytes().to_vec())));
        }
    };
    Ok((shape, fill))
}
