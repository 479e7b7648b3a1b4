//! Gathers what a file says of each kernel.

use std::path::Path;

use ptxplay_launch::read_text;
use ptxplay_ptx::report::{self, Report};
use ptxplay_ptx::{FunctionId, Module};
use ptxplay_runtime::{Error, Result};

use crate::file::FileKind;
use crate::protocol::commands::{
    CodeChoice, Input, Inspect, InspectedKernel, Inspection, KernelCode, PtxParameter,
};
use crate::server::{named, resources};

pub fn inspect(call: &Inspect) -> Result<Inspection> {
    let (input, mut found) = (&call.named.input, Inspection::default());
    let mut read = |path: &Path, text: &str| read_report(path, text, &mut found.notes);
    let mut report = call.report.as_deref().map(|it| read(it, &read_text(it)?)).transpose()?;
    let mut job = None;
    let program = match input {
        Input::Code(path) if call.named.code.code.is_none() => {
            let text = read_text(path)?;
            if FileKind::of(path, &text) != FileKind::Report {
                named::open_code(path, text, &call.named.code)?.program
            } else if report.is_some() {
                let text = format!("`--report` goes with PTX, and `{input}` is a report");
                return Err(Error::input(text));
            } else {
                let kernels = read(path, &text)?.kernels.into_iter();
                let bare = |resources| InspectedKernel { resources, code: None, launch: None };
                return Ok(Inspection { kernels: kernels.map(bare).collect(), ..found });
            }
        }
        Input::Code(_) => named::program(&call.named)?,
        Input::Gallery(_) | Input::LaunchFile(_) => {
            job.insert(named::job(&call.named)?.0).program().clone()
        }
    };
    if let (Input::Gallery(name), None) = (input, &report)
        && call.named.code == CodeChoice::default()
    {
        let text = ptxplay_kernels::find(name).and_then(|it| it.text(ptxplay_kernels::REPORT));
        report = text.and_then(|text| report::read(text).ok());
    }
    found.notes.extend(program.notes().iter().map(|note| format!("{note}\n")));

    for kernel in program.kernels() {
        let architecture = call.architecture.as_deref();
        let (resources, is_named) =
            resources::of_kernel(&program, kernel, report.as_ref(), architecture);
        if report.is_some() && !is_named {
            found.notes.push(format!("note: the report does not name `{}`", kernel.demangled));
        }
        let step = job.iter().flat_map(|job| job.steps()).find(|it| it.kernel.name == kernel.name);
        found.kernels.push(InspectedKernel {
            resources,
            code: Some(code(&program.modules()[kernel.module], kernel.id)),
            launch: step.map(|step| (step.block(), step.dynamic_shared_bytes())),
        });
    }
    Ok(found)
}

fn read_report(path: &Path, text: &str, notes: &mut Vec<String>) -> Result<Report> {
    let report = report::read(text).map_err(|error| {
        let help = error.help.map(|help| format!("; {help}")).unwrap_or_default();
        Error::input(format!("`{}`: {}{help}", path.display(), error.message))
    })?;
    notes.extend(report.notes.iter().map(|note| format!("note: {}", note.message)));
    Ok(report)
}

fn code(module: &Module, kernel: FunctionId) -> KernelCode {
    let function = &module[kernel];
    let types = function.source_types().unwrap_or_default();
    let parameters = module.kernel_parameters(kernel).enumerate().map(|(index, id)| PtxParameter {
        name: module[id].name.clone(),
        type_name: module[id].ty.name().to_owned(),
        bytes: module[id].bytes,
        count: module[id].bytes / u64::from(module[id].ty.bytes()),
        source_type: types.get(index).map(|ty| ty.text.clone()),
    });
    KernelCode {
        line: function.span.line,
        target: module.target.clone(),
        required_block: function.required_block,
        max_threads: function.max_threads,
        parameters: parameters.collect(),
        refusals: module.refusals(kernel).iter().map(ToString::to_string).collect(),
    }
}
