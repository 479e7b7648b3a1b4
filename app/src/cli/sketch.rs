//! A launch written as flags, for a kernel that has no launch file.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use ptxplay_runtime::{
    Argument, Array, Buffer, Element, Error, Files, Fill, Folder, Kernel, LaunchFile, Number,
    Parameter, Place, Program, Role, Sketch, propose,
};
use ptxplay_source::Diagnostic;

use super::flags::sizes;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Launch of a bare kernel (what is left out is proposed)")]
pub struct SketchFlags {
    /// The kernel, if there are several
    #[arg(long, value_name = "K")]
    kernel: Option<String>,
    /// Blocks in the grid
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes)]
    grid: Option<[u32; 3]>,
    /// Threads in a block
    #[arg(long, value_name = "X,Y,Z", value_parser = sizes)]
    block: Option<[u32; 3]>,
    /// Dynamic shared memory of a block
    #[arg(long, value_name = "N")]
    shared_bytes: Option<u32>,
    /// One for each parameter, in order: a number, a data file, a buffer such as
    /// f32[1024]=random, or _ to have it proposed
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    args: Vec<String>,
}

impl SketchFlags {
    pub fn launch_file(&self, program: &Program) -> anyhow::Result<LaunchFile> {
        let kernel = self.kernel(program)?;
        let parameters = program.parameters(kernel);
        let (wanted, given) = (parameters.len(), self.args.len());
        // Flags have no file of their own, so what is wrong with them is shown at the kernel.
        let at_kernel = |text: String| {
            let span = program.modules()[kernel.module][kernel.id].span;
            Error::from(program.message(Diagnostic::error(span, text)))
        };
        if given > wanted {
            let text = format!("`{}` takes {wanted} of --arg, not {given}", kernel.demangled);
            return Err(at_kernel(text).into());
        }
        let mut sketch = Sketch::default();
        (sketch.grid, sketch.block, sketch.shared_bytes) =
            (self.grid, self.block, self.shared_bytes);
        for (seed, (text, parameter)) in (1..).zip(self.args.iter().zip(&parameters)) {
            let argument = argument(text.trim(), parameter, seed, &mut sketch.buffers);
            sketch.args.push(argument.map_err(|why| anyhow!("--arg {text}: {why:#}"))?);
        }
        let proposed = propose(program, kernel, &sketch);
        Ok(proposed.map_err(|error| match error.messages() {
            [message] if matches!(message.place, Place::Key(_)) => at_kernel(message.text.clone()),
            _ => error,
        })?)
    }

    fn kernel<'a>(&self, program: &'a Program) -> anyhow::Result<&'a Kernel> {
        const LISTED: usize = 20;
        let (file, kernels) = (program.name(), program.kernels());
        match (&self.kernel, kernels) {
            (Some(name), _) => Ok(program.kernel(name)?),
            (None, []) => bail!("`{file}` has no kernel; in CUDA, one is marked `__global__`"),
            (None, [first, rest @ ..]) if rest.iter().all(|other| other.name == first.name) => {
                Ok(program.kernel(&first.name)?)
            }
            (None, _) => {
                let names = kernels.iter().take(LISTED).map(|kernel| program.launch_name(kernel));
                let names = names.collect::<Vec<_>>().join("\n  ");
                let more =
                    if kernels.len() > LISTED { "\n  (`ptxplay inspect` lists all)" } else { "" };
                bail!(
                    "`{file}` has {} kernels; choose one with --kernel:\n  {names}{more}",
                    kernels.len()
                )
            }
        }
    }
}

fn argument(
    text: &str,
    parameter: &Parameter,
    seed: u64,
    buffers: &mut Vec<Buffer>,
) -> anyhow::Result<Option<Argument>> {
    let typed = text
        .split_once('[')
        .and_then(|(name, rest)| Some((Element::from_name(name.trim())?, rest)));
    let (element, shape, fill) = match (typed, text.parse::<Argument>()) {
        _ if text == "_" => return Ok(None),
        (Some((element, rest)), _) => {
            let (shape, fill) = rest.split_once(']').context("a shape ends in `]`")?;
            let shape = shape.split([',', 'x']).map(str::trim).filter(|size| !size.is_empty());
            let shape: Vec<u64> = shape
                .map(str::parse)
                .collect::<Result<_, _>>()
                .context("a shape is whole numbers")?;
            let fill = fill.trim().strip_prefix('=').or(fill.is_empty().then_some("zeros"));
            let (shape, fill) =
                contents(fill.context("a fill follows `=`")?.trim(), element, shape, seed)?;
            (element, shape, fill)
        }
        (None, Ok(Argument::Number(number))) => return scalar(number, parameter).map(Some),
        (None, Ok(argument)) => return Ok(Some(argument)),
        (None, Err(_)) if buffers.iter().any(|buffer| buffer.name == text) => {
            return Ok(Some(Argument::buffer(text)));
        }
        (None, Err(why)) if text.starts_with(['{', '[']) => bail!(why),
        (None, Err(_)) => {
            ensure!(
                Path::new(text).exists(),
                "it is no number, file, or buffer such as f32[1024]=random"
            );
            let element = parameter.role.element().unwrap_or_default();
            let (shape, fill) = contents(text, element, Vec::new(), seed)?;
            (element, shape, fill)
        }
    };
    let name = &parameter.name;
    buffers.push(Buffer::new(name, element, &shape, fill));
    let is_texture = matches!(parameter.role, Role::Texture(_));
    Ok(Some(if is_texture { Argument::Texture(name.clone()) } else { Argument::buffer(name) }))
}

/// Unlike a launch file, the command line may write 2 for a float and 1e6 for an integer.
fn scalar(number: Number, parameter: &Parameter) -> anyhow::Result<Argument> {
    let Parameter { name, type_name, .. } = parameter;
    Ok(match parameter.role {
        Role::Scalar(Element::Bf16) => Argument::Typed(Element::Bf16, number),
        Role::Scalar(element) if element.is_float() => Argument::Number(number.to_f64().into()),
        Role::Scalar(_) => {
            let whole = number.to_integer();
            Argument::Number(Number::Integer(whole.with_context(|| {
                format!("`{name}` is `{type_name}`, so it takes a whole number")
            })?))
        }
        role if role.is_buffer() && number != 0.into() => {
            bail!("`{name}` is `{type_name}`, so it takes a buffer such as f32[1024]={number}")
        }
        _ => Argument::Number(number),
    })
}

fn contents(
    text: &str,
    element: Element,
    shape: Vec<u64>,
    seed: u64,
) -> anyhow::Result<(Vec<u64>, Fill)> {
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
            let bytes = bytes.with_context(|| {
                format!("`{path}` is not zeros, ones, iota, random, numbers or a file")
            })?;
            let array = Array::decode_as(path, &bytes, element, &shape)
                .map_err(|e| anyhow!(e.summary()))?;
            return Ok((array.shape().to_vec(), Fill::Data(array.bytes().to_vec())));
        }
    };
    Ok((shape, fill))
}
