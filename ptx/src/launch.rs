//! What a launch tells an engine beyond its sizes and argument bytes.

use serde::{Deserialize, Serialize};

use crate::{AllocationId, Type, VariableId};

/// The precision of `.vf32` instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Precision {
    /// 2 to 8.
    pub exponent_bits: u32,
    /// 1 to 23.
    pub fraction_bits: u32,
}

impl Precision {
    pub const F32: Self = Self { exponent_bits: 8, fraction_bits: 23 };
}

/// A buffer read as a texture: one channel, nearest, unnormalised coordinates, clamped.
/// The handle of a texture object is its buffer's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub allocation: AllocationId,
    /// The `.texref` that reads it, if one does.
    pub reference: Option<VariableId>,
    pub element: Type,
    pub width: u32,
    /// 1 for a 1-D texture.
    pub height: u32,
}
