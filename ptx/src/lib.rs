//! Reads PTX into typed instructions with spans, and states what every engine must agree on:
//! addresses, faults and limits.

mod address;
mod content;
mod diagnostic;
mod excerpt;
mod explain;
mod fault;
mod forms;
mod instruction;
mod launch;
pub mod limits;
mod module;
mod names;
mod paste;
mod read;
pub mod report;
mod signature;
mod suggest;
mod vocabulary;

pub use address::{AddressMap, Allocation, AllocationId, window};
pub use content::Content;
pub use diagnostic::{Diagnostic, Severity, Span};
pub use explain::{Explanation, explain};
pub use fault::{Access, Fault, FaultKind};
pub use instruction::{Call, Callee, Guard, Instruction, Operand, Selector, SourceLine};
pub use launch::{Precision, Texture};
pub use module::{
    Builtin, Function, FunctionId, Initialiser, Module, Parameter, Register, RegisterId,
    Relocation, Symbol, Variable, VariableId,
};
pub use names::{demangle, find_kernel, short_name};
pub use signature::SourceType;
pub use vocabulary::{Axis, Compare, Modifier, Opcode, Rounding, Space, Special, Type};

/// Reads the modules in `text`: one, or several in `cuobjdump` output. Never empty.
///
/// Page text round the PTX and marks before its lines are ignored, with a note in the first module.
///
/// # Errors
/// Every error in the text.
pub fn parse(text: &str) -> Result<Vec<Module>, Vec<Diagnostic>> {
    limits::check_text(text).map_err(|error| vec![error])?;
    if let Some(objection) = Content::of(text).objection(text) {
        return Err(vec![objection]);
    }
    let (clean, notes) = paste::clean(text);
    let mut modules = read::modules(&clean)?;
    modules[0].notes.splice(..0, notes);
    Ok(modules)
}
