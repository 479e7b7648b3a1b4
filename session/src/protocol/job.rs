//! What a job is made from.

use std::sync::Arc;

use ptxplay_launch::{CompileOptions, LaunchFile, Source};
use ptxplay_runtime::Options;
use serde::{Deserialize, Serialize};

/// Names a [`JobSource`] that the session has been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId(pub(crate) u64);

/// What to run, and how.
#[derive(Serialize, Deserialize)]
pub struct JobSource {
    pub input: JobInput,
    pub options: Options,
}

#[derive(Serialize, Deserialize)]
pub enum JobInput {
    /// A self-contained launch file.
    File(Arc<LaunchFile>),
    /// What the command line names, which the session reads.
    #[cfg(not(target_arch = "wasm32"))]
    Named(super::commands::Named),
}

impl JobSource {
    pub fn of_file(file: impl Into<Arc<LaunchFile>>, options: Options) -> Self {
        Self { input: JobInput::File(file.into()), options }
    }
}

/// A launch file's code, apart from its launches.
#[derive(Clone, PartialEq)]
pub struct Code {
    /// `None` if the CUDA is compiled here.
    ptx: Option<Source>,
    cuda: Option<Source>,
    compile: CompileOptions,
}

impl Code {
    pub fn of(file: &LaunchFile) -> Self {
        Self { ptx: file.ptx.clone(), cuda: file.cuda.clone(), compile: file.compile.clone() }
    }

    pub fn put_in(self, file: &mut LaunchFile) {
        (file.ptx, file.cuda, file.compile) = (self.ptx, self.cuda, self.compile);
    }
}

/// The code of a self-contained launch file.
pub fn text_of(source: &Source) -> &str {
    match source {
        Source::Text(text) => text,
        Source::File(_) => "",
    }
}
