//! Compiles device-side CUDA C++ to readable PTX, with no I/O.
//!
//! ```
//! let source = "__global__ void twice(float* x) { x[threadIdx.x] *= 2; }";
//! let compiled = ptxplay_cuda_c::compile(source, "twice.cu").unwrap();
//! assert!(compiled.ptx.contains(".entry _Z5twicePf("));
//!
//! let errors = ptxplay_cuda_c::compile("__global__ void f() { y = 1; }", "f.cu").unwrap_err();
//! assert_eq!(errors[0].message, "`y` is not declared");
//! ```
//!
//! What is outside the supported subset is refused by name. Host code is skipped, with a note.

mod describe;
mod emit;
mod error;
mod evaluate;
mod fold;
mod ir;
mod layout;
mod lex;
mod literal;
mod lower;
mod mangle;
mod optimise;
mod parse;
mod preprocess;
mod tables;
mod tree;
mod types;

use ptxplay_ptx::limits;
use ptxplay_source::{Diagnostic, Span};

/// The first line of all PTX that this compiler writes.
pub const BANNER: &str = "// Compiled by ptxplay from CUDA C";

/// What a source compiles to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compiled {
    /// A module whose `.file 1` is the source, with a `.loc` for each statement.
    pub ptx: String,
    /// Remarks on the source, such as which host code was skipped.
    pub notes: Vec<Diagnostic>,
}

/// Compiles `source`. `file` is the name that `.file` and `assert` show.
///
/// # Errors
/// The errors in the source, with spans into it.
pub fn compile(source: &str, file: &str) -> Result<Compiled, Vec<Diagnostic>> {
    if source.len() > limits::CUDA_SOURCE_BYTES {
        let limit = format!("{} MiB", limits::CUDA_SOURCE_BYTES >> 20);
        return error::too_much(Span::default(), "this source is larger than", limit)
            .map_err(|error| vec![*error]);
    }
    let mut result = stages(source, file);
    let (Ok(Compiled { notes: messages, .. }) | Err(messages)) = &mut result;
    preprocess::blame_macros(source, messages);
    result
}

fn stages(source: &str, file: &str) -> Result<Compiled, Vec<Diagnostic>> {
    let alone = |error: error::Error| vec![*error];
    let (tokens, mut notes) = preprocess::preprocess(source, file).map_err(alone)?;
    let parsed = parse::parse(tokens)?;
    notes.extend(parsed.notes);
    let mut codes = optimise::optimise(&parsed.tables, &parsed.roots);
    codes.values_mut().for_each(optimise::finish);
    notes.extend(codes.values().flat_map(optimise::unset));
    let listing = emit::emit(&parsed.tables, codes, source, file).map_err(alone)?;
    check(&listing)?;
    notes.sort_by_key(|note| note.span.start);
    notes.dedup();
    notes.retain(|note| note.span.line != 0);
    notes.truncate(limits::ERRORS);
    Ok(Compiled { ptx: listing.text, notes })
}

/// Reads the PTX back, so that a mistake in inline PTX is shown at its line of the source.
fn check(listing: &emit::Listing) -> Result<(), Vec<Diagnostic>> {
    let in_source = |error: Diagnostic| {
        let origin = listing.origins.get((error.span.line as usize).wrapping_sub(1));
        let mut moved = error.clone();
        moved.span = origin.copied().unwrap_or_default();
        moved.message = format!("in the PTX for this line: {}", error.message);
        moved
    };
    let errors = ptxplay_ptx::parse(&listing.text).map_or_else(
        |errors| errors,
        |modules| {
            modules
                .iter()
                .flat_map(|module| &module.functions)
                .flat_map(|function| function.refusals.clone())
                .collect()
        },
    );
    let mut errors: Vec<_> = errors.into_iter().map(in_source).collect();
    errors.dedup();
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
