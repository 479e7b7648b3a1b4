//! Places in source files.

use serde::{Deserialize, Serialize};

/// A file's number among the [`crate::Sources`] of one compilation.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FileId(pub u32);

impl FileId {
    /// The file that the user named, or the only one.
    pub const MAIN: Self = Self(0);
}

/// A range of bytes in a file as the user gave it, and the line on which it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
    /// Counted from 1; 0 for no place.
    pub line: u32,
}

impl Span {
    /// A range of [`FileId::MAIN`].
    pub const fn new(start: u32, end: u32, line: u32) -> Self {
        Self { file: FileId::MAIN, start, end, line }
    }
}
