//! All that a back end needs of a source.

use std::collections::BTreeMap;
use std::rc::Rc;

use index_vec::IndexVec;
use ptxplay_source::Span;

use super::{Code, FunctionId, GlobalId, Shape, Space, Symbol, Ty};

pub struct Module {
    pub functions: BTreeMap<FunctionId, Function>,
    pub globals: IndexVec<GlobalId, Global>,
    /// The kernels, and the functions whose addresses variables start with. Every function that
    /// they name, at any depth, is in `functions`.
    pub roots: Vec<FunctionId>,
}

pub struct Function {
    /// Its mangled name.
    pub symbol: String,
    pub span: Span,
    /// The user's line that takes the blame for an instruction with no line of its own.
    pub first_use: Span,
    pub is_kernel: bool,
    pub noinline: bool,
    pub most_threads: Option<u64>,
    /// What `Op::Parameter` numbers. Only a kernel has any that is not a scalar.
    pub parameters: Vec<Parameter>,
    pub result: Option<Ty>,
    pub code: Code,
}

pub struct Parameter {
    pub name: Option<Rc<str>>,
    pub shape: Rc<Shape>,
    pub align: u64,
    /// Whether it is known to point into global memory.
    pub is_global_pointer: bool,
}

/// A variable outside any thread's own memory, or a string.
pub struct Global {
    pub name: Rc<str>,
    /// Its mangled name.
    pub symbol: String,
    pub span: Span,
    pub space: Space,
    pub shape: Rc<Shape>,
    pub align: u64,
    /// Whether it is shared memory whose size the launch gives.
    pub dynamic: bool,
    /// Whether the host can name it.
    pub visible: bool,
    pub is_string: bool,
    pub data: Rc<Data>,
}

/// An object's first bytes, of which the rest are zero, and the addresses among them.
#[derive(Clone, Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    pub addresses: BTreeMap<u64, (Symbol, i64)>,
}

impl Data {
    pub fn read(&self, at: u64, size: u64) -> u64 {
        let byte = |n: u64| u64::from(self.bytes.get((at + n) as usize).copied().unwrap_or(0));
        (0..size).map(|n| byte(n) << (8 * n)).sum()
    }
}
