//! What a caller supplies beside the source: flags, and a way to read headers.

use std::sync::Arc;

use ptxplay_source::SourceFile;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Each `-I`, in the order of searching.
    pub include_dirs: Vec<String>,
    /// Each `-D`, as nvcc takes it: `NAME`, `NAME=VALUE` or `F(x)=BODY`, or several with commas.
    pub defines: Vec<String>,
}

/// Reads the user's headers, since the compiler does no I/O.
pub trait Headers {
    /// The text at `path`, or None if there is no such file. The path is the including file's
    /// folder or an include folder, joined with the written name: it has `/` between its parts,
    /// no `.`, and `..` only at its start. It is asked for once, and becomes the file's name.
    ///
    /// # Errors
    /// Why a file that is there cannot be read.
    fn read(&self, path: &str) -> Result<Option<String>, String>;
}

/// For a source that stands alone.
pub struct NoHeaders;

impl Headers for NoHeaders {
    fn read(&self, _: &str) -> Result<Option<String>, String> {
        Ok(None)
    }
}

/// Files in memory, each at the path that is its name.
impl Headers for Vec<Arc<SourceFile>> {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        let found = self.iter().find(|file| crate::paths::join_path("", &file.name) == path);
        Ok(found.map(|file| file.text.clone()))
    }
}
