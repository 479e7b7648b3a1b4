//! Reads PTX into typed instructions with spans, and states what every engine must agree on:
//! addresses, faults and limits.

mod address;
mod diagnostic;
mod fault;
mod forms;
mod instruction;
mod launch;
pub mod limits;
mod module;
mod names;
mod read;
mod suggest;
mod vocabulary;

pub use address::{AddressMap, Allocation, AllocationId, window};
pub use diagnostic::{Diagnostic, Severity, Span};
pub use fault::{Access, Fault, FaultKind};
pub use instruction::{Call, Callee, Guard, Instruction, Operand, Selector, SourceLine};
pub use launch::{Precision, Texture};
pub use module::{
    Builtin, Function, FunctionId, Initialiser, Module, Parameter, Register, RegisterId,
    Relocation, Symbol, Variable, VariableId,
};
pub use names::{demangle, find_kernel, short_name};
pub use vocabulary::{Axis, Compare, Modifier, Opcode, Rounding, Space, Special, Type};

/// Reads the modules in `text`: one, or several in `cuobjdump` output. Never empty.
///
/// # Errors
/// Every error in the text.
pub fn parse(text: &str) -> Result<Vec<Module>, Vec<Diagnostic>> {
    read::modules(text)
}
