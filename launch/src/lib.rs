//! Launch files, their buffers, and running them.
//!
//! A [`LaunchFile`] is what the user edits. A [`Job`] is one that has been checked against its
//! PTX, with its buffers filled. A [`Runner`] runs jobs on the GPU, the simulator or CUDA, and
//! gives an [`Outcome`] or an error that names the line at fault.
//!
//! ```
//! use ptxplay_launch::{Job, MemoryFiles, Runner};
//! use ptxplay_runtime::{Control, Options};
//!
//! let launch = r#"
//!     format = 1
//!     ptx_text = """
//!         .version 8.0
//!         .target sm_50
//!         .address_size 64
//!         .entry answer(.param .u64 out) {
//!             .reg .u64 %out;
//!             ld.param.u64 %out, [out];
//!             st.global.u32 [%out], 42;
//!         }"""
//!     buffers.out = { type = "u32", shape = [1] }
//!     launches = [{ kernel = "answer", grid = [1], block = [1], args = ["out"] }]
//! "#;
//! let job = Job::from_toml("answer.toml", launch, &MemoryFiles::default())?;
//! let outcome = pollster::block_on(Runner::new().run(job, &Options::default(), &Control::new()))?;
//! assert_eq!(outcome.buffer("out").unwrap().get_f64(0), 42.0);
//! # Ok::<(), ptxplay_runtime::Error>(())
//! ```

mod array;
#[cfg(not(target_arch = "wasm32"))]
mod bench;
mod compare;
#[cfg(not(target_arch = "wasm32"))]
mod compile;
mod element;
mod execution;
mod export;
mod fault;
mod files;
pub mod inputs;
mod job;
mod launch_file;
pub mod limits;
mod marking;
mod outcome;
mod pointers;
mod propose;
mod runner;
mod sanitize;
mod tools;

pub use array::{Array, DataFormat, Decoded, PictureSlot, Wanted};
#[cfg(not(target_arch = "wasm32"))]
pub use bench::{Benchmark, Timing};
pub use compare::Mismatch;
#[cfg(not(target_arch = "wasm32"))]
pub use compile::Compiler;
pub use element::{Element, Number};
pub use execution::Execution;
pub use export::export;
pub use files::{Files, Folder, MemoryFiles, file_stems, read_text};
pub use job::{Job, PassedBuffer, Step};
pub use launch_file::*;
pub use marking::{Check, Marks, Problem, Verdict};
pub use outcome::{Outcome, RunError};
pub use propose::{Parameter, Role, Sketch, propose};
pub use runner::Runner;
pub use sanitize::{Finding, Report};
