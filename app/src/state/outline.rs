//! What the panels say about a program: its kernels, their parameters, and where lines came from.

use ptxplay_runtime::ptx::{self, Module};
use ptxplay_runtime::{LaunchFile, Program};

#[derive(Clone, Default)]
pub struct Outline {
    pub kernels: Vec<Kernel>,
    /// For each PTX line from the first, its CUDA line or 0.
    pub cuda_lines: Vec<u32>,
    program: Option<Program>,
}

#[derive(Clone)]
pub struct Kernel {
    /// As the PTX spells it.
    pub name: String,
    pub short_name: String,
    pub signature: String,
    pub parameters: Vec<Parameter>,
    /// Whether it uses nothing that every engine refuses.
    pub can_run: bool,
    /// The PTX lines of its first instruction, and of the first after those that load arguments.
    pub first_instruction: u32,
    pub first_statement: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
}

impl Outline {
    pub fn new(program: &Program, cuda: Option<&str>) -> Self {
        let mut outline = Self { program: Some(program.clone()), ..Self::default() };
        outline.kernels.extend(program.kernels().iter().map(|it| Kernel::new(program, it, cuda)));
        program.modules().iter().for_each(|module| outline.trace(module));
        outline
    }

    /// Code inlined from a header counts as the line that was last seen in the user's own file.
    fn trace(&mut self, module: &Module) {
        let own = module.files.iter().find(|(_, path)| path.ends_with(".cu"));
        let own = own.or(module.files.first_key_value()).map_or(1, |(&number, _)| number);
        for function in &module.functions {
            let mut line = 0;
            for instruction in &function.body {
                line = instruction.source.filter(|at| at.file == own).map_or(line, |at| at.line);
                if let Some(index) = (instruction.span.line as usize).checked_sub(1) {
                    self.cuda_lines.resize(self.cuda_lines.len().max(index + 1), 0);
                    self.cuda_lines[index] = line;
                }
            }
        }
    }

    pub fn program(&self) -> Option<&Program> {
        self.program.as_ref()
    }

    /// By either name that a launch may use.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        let exact = self.kernels.iter().find(|kernel| kernel.name == name);
        exact.or_else(|| self.kernels.iter().find(|kernel| kernel.short_name == name))
    }

    /// Whether `file` launches these kernels, each with its number of arguments.
    pub fn fits(&self, file: &LaunchFile) -> bool {
        !file.launches.is_empty()
            && file.launches.iter().all(|launch| {
                self.kernel(&launch.kernel)
                    .is_some_and(|it| it.parameters.len() == launch.args.len())
            })
    }
}

impl Kernel {
    fn new(program: &Program, kernel: &ptxplay_runtime::Kernel, cuda: Option<&str>) -> Self {
        let (module, id) = (&program.modules()[kernel.module], kernel.id);
        let function = &module[id];
        let (short_name, signature) = (kernel.short_name.clone(), kernel.demangled.clone());
        let variables = Vec::from_iter(module.kernel_parameters(id).map(|id| &module[id]));
        let complete = |list: &Vec<&str>| list.len() == variables.len();
        let types = parameter_list(&signature, &short_name).filter(complete);
        let declared = cuda.and_then(|cuda| declaration(cuda, &short_name)).filter(complete);
        let parameters = variables.iter().enumerate().map(|(index, variable)| {
            let declared = declared.as_ref().and_then(|list| split_declarator(list[index]));
            let name = match declared {
                Some((_, name)) => name.to_owned(),
                None if variable.name.contains("param_") => format!("arg {index}"),
                None => variable.name.clone(),
            };
            let known = types.as_ref().map(|list| list[index]).or(declared.map(|(ty, _)| ty));
            let type_name = match known {
                Some(type_name) => type_name.to_owned(),
                None if variable.bytes == u64::from(variable.ty.bytes()) => {
                    format!(".{}", variable.ty.name())
                }
                None => format!("{} bytes", variable.bytes),
            };
            Parameter { name, type_name }
        });
        let statement = function.body.iter().find(|it| it.space() != Some(ptx::Space::Param));
        Self {
            name: function.name.clone(),
            parameters: parameters.collect(),
            can_run: module.refusals(id).is_empty(),
            first_instruction: function.body.first().map_or(0, |it| it.span.line),
            first_statement: statement.map_or(function.span.line, |it| it.span.line),
            short_name,
            signature,
        }
    }
}

/// The parameters of the kernel called `name`, as the CUDA source writes them.
fn declaration<'a>(cuda: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let plain = name.split('<').next()?.rsplit("::").next()?;
    let heads = cuda.split("__global__").skip(1).filter_map(|rest| rest.split(['{', ';']).next());
    heads.into_iter().find_map(|head| parameter_list(head, &format!(" {plain}")))
}

/// What stands between the commas of the brackets after `name`.
fn parameter_list<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let (_, list) = text.split_once(&format!("{name}("))?;
    let (mut depth, mut start, mut parts) = (0, 0, Vec::new());
    for (at, character) in list.char_indices() {
        match (character, depth) {
            (',' | ')', 0) => {
                parts.push(list[start..at].trim());
                start = at + 1;
                if character == ')' {
                    return Some(parts);
                }
            }
            ('(' | '<', _) => depth += 1,
            (')' | '>', _) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// `float *x` as `float *` and `x`.
fn split_declarator(declarator: &str) -> Option<(&str, &str)> {
    let head = declarator.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    let name = &declarator[head.len()..];
    (!head.is_empty() && !name.is_empty()).then(|| (head.trim(), name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_are_found_in_the_right_kernel() {
        let cuda = "__global__ void rescale(int) {}\n\
            template <int N> __global__ void __launch_bounds__(64) scale(Pair<int, 2> p,\n float *x) {}";
        let list = declaration(cuda, "maths::scale<4>").unwrap();
        let split = Vec::from_iter(list.into_iter().map(split_declarator));
        assert_eq!(split, [Some(("Pair<int, 2>", "p")), Some(("float *", "x"))]);
        assert_eq!(split_declarator("int"), None);
    }
}
