//! Names as their authors wrote them, and finding a kernel by one.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};
use ptxplay_source::{Diagnostic, Span, closest};

use crate::{Function, FunctionId, Module, limits};

/// `_Z4kAddPfS_i` as `kAdd(float*, float*, int)`. A name that is not mangled is left as it is.
pub fn demangle(name: &str) -> String {
    demangle_with(name, &DemangleOptions::new().no_return_type())
}

/// `_Z4kAddPfS_i` as `kAdd`. Namespaces and template arguments are kept.
pub fn short_name(name: &str) -> String {
    demangle_with(name, &DemangleOptions::new().no_return_type().no_params())
}

fn demangle_with(name: &str, options: &DemangleOptions) -> String {
    // Without the prefix, a name such as `f` would be read as a type.
    let symbol = name.starts_with("_Z").then(|| Symbol::new(name).ok()).flatten();
    let mut text = Bounded(String::new());
    match symbol.map(|symbol| symbol.structured_demangle(&mut text, options)) {
        Some(Ok(())) => without_rust_hash(&text.0).to_owned(),
        Some(Err(_)) | None => name.to_owned(),
    }
}

/// A mangled name can refer back to its own parts, so a short one can stand for gigabytes.
struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > limits::DEMANGLED_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Rust's legacy mangling is C++'s, with a hash as the last part of the path.
fn without_rust_hash(path: &str) -> &str {
    let is_hash = |hash: &str| hash.len() == 16 && hash.bytes().all(|b| b.is_ascii_hexdigit());
    path.rsplit_once("::h").filter(|(_, hash)| is_hash(hash)).map_or(path, |(path, _)| path)
}

impl Function {
    /// See [`demangle`].
    pub fn demangled(&self) -> String {
        demangle(&self.name)
    }

    /// See [`short_name`].
    pub fn short_name(&self) -> String {
        short_name(&self.name)
    }
}

impl Module {
    /// The kernel with this `.entry` name, or the only one with this demangled name, whose
    /// parameters, template arguments and namespaces may be left out.
    ///
    /// # Errors
    /// If no kernel has the name, or several do. The message has no span.
    pub fn find_kernel(&self, name: &str) -> Result<FunctionId, Diagnostic> {
        find_kernel(std::slice::from_ref(self), name).map(|(_, kernel)| kernel)
    }
}

/// As [`Module::find_kernel`], with the index of the module. `cuobjdump` prints a kernel once for
/// each architecture; the last that can run is chosen.
///
/// # Errors
/// If no kernel has the name, or several do. The message has no span.
pub fn find_kernel(modules: &[Module], name: &str) -> Result<(usize, FunctionId), Diagnostic> {
    let kernels: Vec<_> = (modules.iter().enumerate())
        .flat_map(|(index, module)| module.kernels().map(move |id| (index, id, &module[id])))
        .collect();
    let spellings: [fn(&Function) -> String; 5] = [
        |kernel| kernel.name.clone(),
        Function::short_name,
        Function::demangled,
        |kernel| template_name(&kernel.short_name()).to_owned(),
        |kernel| template_name(&kernel.short_name()).rsplit("::").next().unwrap_or("").to_owned(),
    ];
    let squeeze = |text: &str| text.replace(' ', "");
    let error = |message: String| Diagnostic::error(Span::default(), message);
    for spelling in spellings {
        let found: Vec<_> =
            kernels.iter().filter(|k| squeeze(&spelling(k.2)) == squeeze(name)).collect();
        let runs =
            |&&&(index, id, _): &&&(usize, FunctionId, _)| modules[index].refusals(id).is_empty();
        let Some(&&(index, id, kernel)) =
            found.iter().rfind(|k| found.len() == 1 || runs(k)).or(found.last())
        else {
            continue;
        };
        if found.iter().all(|other| other.2.name == kernel.name) {
            return Ok((index, id));
        }
        let choices = listing(found.iter().map(|kernel| kernel.2.demangled()));
        return Err(error(format!("more than one kernel is named `{name}`"))
            .with_help(format!("name one of {choices}")));
    }
    let names: Vec<_> = kernels.iter().map(|kernel| kernel.2.short_name()).collect();
    let missing = error(format!("there is no kernel named `{name}`"));
    Err(match closest(name, names.iter().map(String::as_str)) {
        None if names.is_empty() => {
            missing.with_help("the PTX has no `.entry`; in CUDA, a kernel is marked `__global__`")
        }
        None => missing.with_help(format!("the kernels are {}", listing(names.into_iter()))),
        near => missing.suggesting("", near),
    })
}

/// A short name without its template arguments.
pub(crate) fn template_name(short: &str) -> &str {
    // A name that `c++filt` has demangled still has its result type.
    let name = short.strip_prefix("void ").unwrap_or(short);
    name.split('<').next().unwrap_or(name)
}

fn listing(names: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
