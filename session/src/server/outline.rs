//! Gathers the outline of a program.

use ptxplay_launch::LaunchFile;
use ptxplay_ptx::Space;
use ptxplay_runtime::{self as runtime, Program};

use crate::protocol::{Kernel, Message, Outline, Parameter};

pub(super) fn outline(program: &Program, file: &LaunchFile) -> Outline {
    let kernels = program.kernels().iter();
    Outline {
        kernels: kernels.map(|it| kernel(program, it, file.cuda.is_some())).collect(),
        ptx: if file.compiles_cuda() { program.text().to_owned() } else { String::new() },
        cuda_lines: cuda_lines(program),
        notes: program.notes().iter().map(Message::from).collect(),
    }
}

/// Code inlined from a header counts as the line that was last seen in the user's own file.
fn cuda_lines(program: &Program) -> Vec<u32> {
    let mut lines = Vec::new();
    for module in program.modules() {
        let own = module.files.iter().find(|(_, path)| path.ends_with(".cu"));
        let own = own.or(module.files.first_key_value()).map_or(1, |(&number, _)| number);
        for function in &module.functions {
            let mut line = 0;
            for instruction in &function.body {
                line = instruction.source.filter(|at| at.file == own).map_or(line, |at| at.line);
                if let Some(index) = (instruction.span.line as usize).checked_sub(1) {
                    lines.resize(lines.len().max(index + 1), 0);
                    lines[index] = line;
                }
            }
        }
    }
    lines
}

fn kernel(program: &Program, kernel: &runtime::Kernel, has_cuda: bool) -> Kernel {
    let (module, id) = (&program.modules()[kernel.module], kernel.id);
    let function = &module[id];
    let types = function.source_types().unwrap_or_default();
    let roles =
        if has_cuda { ptxplay_launch::Parameter::all_of(program, kernel) } else { Vec::new() };
    let parameters = module.kernel_parameters(id).enumerate().map(|(index, id)| {
        let variable = &module[id];
        let declared = kernel.declaration.as_ref().and_then(|it| it.parameters.get(index));
        let name = match declared.and_then(|declared| declared.name.clone()) {
            Some(name) => name,
            None if variable.name.contains("param_") => format!("arg {index}"),
            None => variable.name.clone(),
        };
        let known = types.get(index).map(|ty| &ty.text).or(declared.map(|it| &it.type_name));
        let type_name = match known {
            Some(type_name) => type_name.clone(),
            None if variable.bytes == u64::from(variable.ty.bytes()) => {
                format!(".{}", variable.ty.name())
            }
            None => format!("{} bytes", variable.bytes),
        };
        Parameter { name, type_name, role: roles.get(index).map(|it| it.role) }
    });
    let statement = function.body.iter().find(|it| it.space() != Some(Space::Param));
    Kernel {
        name: function.name.clone(),
        short_name: kernel.short_name.clone(),
        signature: kernel.demangled.clone(),
        parameters: parameters.collect(),
        can_run: module.refusals(id).is_empty(),
        first_instruction: function.body.first().map_or(0, |it| it.span.line),
        first_statement: statement.map_or(function.span.line, |it| it.span.line),
    }
}
