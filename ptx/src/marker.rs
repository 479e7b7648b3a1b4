//! What ptxplay's compiler tells the checker, in comments that start with `//@`.
//!
//! They hold what C knows and PTX cannot say. No engine's result depends on them.

use ptxplay_source::Span;

use crate::{Operand, RegisterId, SourceLine, VariableId};

/// What starts a marker.
pub const MARKER: &str = "//@";

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The index of the instruction that it stands before.
    pub before: u32,
    pub span: Span,
    pub source: Option<SourceLine>,
    pub kind: MarkerKind,
}

/// A `name` is the source's, and may be empty.
#[derive(Clone, Debug, PartialEq)]
pub enum MarkerKind {
    /// `unset %acc_0 acc[0]`: the register holds a variable that has just been declared.
    Unset { register: RegisterId, name: String },
    /// `declare a`: a local variable exists from here on, and has no value.
    Declare(VariableId),
    /// `alive a`: it exists here.
    Alive(VariableId),
    /// `dead a`: its scope has ended.
    Dead(VariableId),
    /// `dangling a`: the source uses a variable here whose scope has ended.
    Dangling { name: String },
    /// `index %r3 below 4 in tile[]`: a subscript of an array that lies inside a larger object.
    Index { index: Operand, length: u64, name: String },
    /// `copy`: the instruction before it stores a part of a struct, or of a `memcpy`.
    Copy,
}
