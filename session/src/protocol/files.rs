//! Calls that read files, and that hand out and mark exercises.

use std::path::PathBuf;
use std::sync::Arc;

use ptxplay_launch::{Exercise, LaunchFile, PictureSlot, Wanted};
use ptxplay_ptx::report::Report;
use serde::{Deserialize, Serialize};

use super::tools::KernelResources;
use crate::file::File;

/// Reads the launch file among these files, or else the code. The rest are there for it to name.
#[derive(Serialize, Deserialize)]
pub struct Open(pub Vec<File>);

#[derive(Serialize, Deserialize)]
pub struct Opened {
    pub work: Option<OpenedWork>,
    pub report: Option<OpenedReport>,
    /// The data files, unless a launch file came with them.
    pub data: Vec<File>,
    /// A clause for each thing that was skipped or assumed in the data that a launch file names.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct OpenedWork {
    pub name: String,
    /// Self-contained.
    pub file: LaunchFile,
    /// The file that it was read from.
    pub path: Option<PathBuf>,
    /// `path`, and the files that it names.
    pub watched: Vec<PathBuf>,
    /// The files that it holds from outside the folder of `path`.
    pub outside: Vec<String>,
}

/// What `ptxas` or `cuobjdump` says of some kernels.
#[derive(Serialize, Deserialize)]
pub struct OpenedReport {
    pub name: String,
    pub report: Arc<Report>,
    pub kernels: Vec<KernelResources>,
}

/// Asks what else the first of these files needs, for a client that can fetch files only by name.
#[derive(Serialize, Deserialize)]
pub struct FindNeeds(pub Vec<File>);

#[derive(Serialize, Deserialize)]
pub enum Needs {
    /// It is no code and no launch file, but this text.
    Text(String),
    /// The files that a launch file names.
    Named(Vec<String>),
    /// The places where the compiler looked for a header and found none. There need be none there.
    Headers(Vec<String>),
}

/// Decodes a data file.
#[derive(Serialize, Deserialize)]
pub struct ReadData {
    pub file: Arc<File>,
    pub target: DataTarget,
}

#[derive(Serialize, Deserialize)]
pub enum DataTarget {
    /// Data that cannot take the shape keeps its own.
    Buffer(Wanted),
    Picture(PictureSlot),
}

/// An exercise as students get it.
#[derive(Serialize, Deserialize)]
pub struct MakeHandout(pub LaunchFile);

#[derive(Serialize, Deserialize)]
pub struct Mark {
    pub exercise: Exercise,
    /// The CUDA.
    pub answer: String,
}
