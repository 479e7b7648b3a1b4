//! What kernels ask of a GPU, as NVIDIA's tools report it, and the occupancy that follows.

mod assembler;
mod listing;
mod occupancy;

pub use occupancy::{Architecture, Limit, Occupancy, Usage};

use ptxplay_source::{Diagnostic, Span};
use serde::{Deserialize, Serialize};

use crate::{Content, FunctionId, Module, Opcode, Operand, Space, limits, names};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// In the order of the text. A kernel that was compiled several times has several rows.
    pub kernels: Vec<Resources>,
    /// The module's `.global` variables, if the text tells of just one module.
    pub global_bytes: Option<u64>,
    pub notes: Vec<Diagnostic>,
}

/// One kernel's needs. `None` stands for what the text does not say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resources {
    /// As the text has it: see [`Self::demangled`].
    pub name: String,
    /// Where the text first names the kernel, counted from 1.
    pub line: u32,
    /// Such as `sm_90`.
    pub architecture: Option<String>,
    /// For each thread.
    pub registers: Option<u32>,
    /// Static shared memory, for each block.
    pub shared_bytes: Option<u64>,
    /// In a report, all banks together, the one that holds the parameters included.
    pub constant_bytes: Option<u64>,
    /// Local memory, for each thread.
    pub stack_bytes: Option<u64>,
    pub spill_store_bytes: Option<u64>,
    pub spill_load_bytes: Option<u64>,
    pub barriers: Option<u32>,
    pub textures: Option<u32>,
}

/// Reads the output of `ptxas -v`, `nvlink -v` or `cuobjdump -res-usage`, alone or inside a build
/// log, or the headers of a SASS listing.
///
/// # Errors
/// If the text is none of these.
///
/// ```
/// use ptxplay_ptx::report::{self, Architecture};
///
/// let log = "ptxas info    : Compiling entry function 'k' for 'sm_80'
/// ptxas info    : Used 64 registers, 4096 bytes smem";
/// let kernel = &report::read(log)?.kernels[0];
/// let a100 = Architecture::named("sm_80").unwrap();
/// assert_eq!(a100.occupancy(kernel.usage(256).unwrap()).fraction, 0.5);
/// # Ok::<(), ptxplay_source::Diagnostic>(())
/// ```
pub fn read(text: &str) -> Result<Report, Diagnostic> {
    limits::check_text(text)?;
    let text = &crate::paste::with_line_feeds(text).replace('\u{a0}', " ");
    let content = Content::of(text);
    let error = |message| Diagnostic::error(Span::default(), message);
    let mut report = match content {
        Content::Binary | Content::Utf16 | Content::Amd => {
            return Err(content.objection(text).unwrap_or_else(|| error("this is not a report")));
        }
        Content::Sass => listing::read(text),
        _ => assembler::read(text),
    };
    if report.kernels.is_empty() && !matches!(content, Content::Report | Content::Sass) {
        return Err(error("this is not a resource report")
            .with_help("make one with `nvcc -Xptxas -v -c kernel.cu`"));
    }
    let mut note = |message| report.notes.push(Diagnostic::note(Span::default(), message));
    if content == Content::Sass {
        note("this is a SASS listing: it cannot be run, and only its headers were read");
    }
    if report.kernels.is_empty() {
        note("the report names no kernel");
    }
    Ok(report)
}

impl Report {
    /// The row for a kernel of the PTX: the one for `architecture` if there is one, or the first.
    pub fn find(&self, name: &str, architecture: &str) -> Option<&Resources> {
        let mut rows = self.kernels.iter().filter(|row| row.name == name);
        let exact = rows.clone().find(|row| row.architecture.as_deref() == Some(architecture));
        exact.or_else(|| rows.next())
    }
}

impl Resources {
    /// What PTX says of `kernel` and all that it calls. Registers, spills and the stack are
    /// decided by the assembler, so they are `None`.
    pub fn of_kernel(module: &Module, kernel: FunctionId) -> Self {
        let functions = module.reachable(kernel);
        let instructions = functions.iter().flat_map(|&id| &module[id].body);
        let mut variables = std::collections::BTreeSet::new();
        let mut barriers = 0;
        for instruction in instructions {
            for operand in &instruction.operands {
                let inner = match operand {
                    Operand::Address { base: inner, .. }
                    | Operand::Texture { handle: inner, .. } => inner.as_ref(),
                    other => other,
                };
                variables.extend(inner.elements().iter().filter_map(|element| match element {
                    Operand::Variable { id, .. } => Some(*id),
                    _ => None,
                }));
            }
            let number = match instruction.opcode {
                Opcode::BarSync | Opcode::BarArrive => &instruction.operands[0],
                Opcode::BarRed => &instruction.operands[1],
                _ => continue,
            };
            barriers =
                barriers.max(if let Operand::Immediate(n) = *number { n as u32 + 1 } else { 16 });
        }
        let used =
            |space| variables.iter().map(|&id| &module[id]).filter(move |v| v.space == space);
        let bytes = |space| {
            let sized = used(space).filter(|variable| variable.bytes > 0);
            sized.fold(0u64, |end, variable| {
                end.next_multiple_of(variable.align.into()) + variable.bytes
            })
        };
        Self {
            name: module[kernel].name.clone(),
            line: module[kernel].span.line,
            architecture: Some(module.target.clone()).filter(|target| !target.is_empty()),
            shared_bytes: Some(bytes(Space::Shared)),
            constant_bytes: Some(bytes(Space::Const)),
            barriers: Some(barriers),
            textures: Some(used(Space::Texture).count() as u32),
            ..Self::default()
        }
    }

    /// These figures, overridden by those that the assembler reported.
    #[must_use]
    pub fn annotated(self, reported: &Self) -> Self {
        Self {
            architecture: reported.architecture.clone().or(self.architecture),
            registers: reported.registers.or(self.registers),
            shared_bytes: reported.shared_bytes.or(self.shared_bytes),
            constant_bytes: reported.constant_bytes.or(self.constant_bytes),
            stack_bytes: reported.stack_bytes.or(self.stack_bytes),
            spill_store_bytes: reported.spill_store_bytes.or(self.spill_store_bytes),
            spill_load_bytes: reported.spill_load_bytes.or(self.spill_load_bytes),
            barriers: reported.barriers.or(self.barriers),
            textures: reported.textures.or(self.textures),
            ..self
        }
    }

    pub fn demangled(&self) -> String {
        names::demangle(&self.name)
    }

    /// The name without template arguments or parameters, which all instances of a template share.
    pub fn template(&self) -> String {
        names::template_name(&names::short_name(&self.name)).to_owned()
    }

    /// What a block of `threads` uses, with 0 for whatever is unknown but the registers.
    pub fn usage(&self, threads: u32) -> Option<Usage> {
        let usage = Usage::new(threads, self.registers?, self.shared_bytes.unwrap_or(0));
        Some(Usage { barriers: self.barriers.unwrap_or(0), ..usage })
    }

    /// How a block of `threads` exceeds the limits that every WebGPU device offers: empty if it
    /// fits, and `None` if it may, but its shared memory is unknown.
    pub fn webgpu_excesses(&self, threads: u32) -> Option<Vec<String>> {
        let mut excesses = Vec::new();
        if threads > limits::WEBGPU_THREADS {
            excesses.push(format!("{threads} threads, over {}", limits::WEBGPU_THREADS));
        }
        if let Some(bytes) = self.shared_bytes.filter(|&bytes| bytes > limits::WEBGPU_SHARED_BYTES)
        {
            excesses.push(format!(
                "{bytes} bytes of shared memory, over {}",
                limits::WEBGPU_SHARED_BYTES
            ));
        }
        (self.shared_bytes.is_some() || !excesses.is_empty()).then_some(excesses)
    }
}

/// What follows the first `phrase` in `line`.
fn after<'a>(line: &'a str, phrase: &str) -> Option<&'a str> {
    line.split_once(phrase).map(|(_, rest)| rest)
}

/// The number that `text` begins with.
fn leading<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The `sm_90a` that `text` begins with.
fn architecture(text: &str) -> Option<String> {
    let word = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    word.starts_with("sm_").then(|| word.to_owned())
}
