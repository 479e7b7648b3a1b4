//! Programs, and the engines that run their kernels.

mod control;
mod error;
mod fault;
mod options;
mod origin;
pub mod platform;
mod program;
mod sizes;

pub use control::Control;
pub use error::{Error, ErrorKind, Message, Place, Result};
pub use fault::{FAULT_NAMES, fault_name};
pub use options::{Engine, Limits, Options, Specialise};
pub use program::{Kernel, Program, base_name};
pub use sizes::{check_axes, check_block};
