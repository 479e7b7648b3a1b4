//! Runs PTX on the CPU as NVIDIA hardware does.
//!
//! A [`Program`] is a kernel, decoded once. A [`Simulation`] is one launch of it, which runs in
//! slices on a [`Memory`].

mod code;
mod decode;
mod float;
mod heap;
mod lanes;
mod launch;
mod layout;
mod machine;
mod memory;
mod observe;
mod order;
mod printf;

pub use code::{Program, Site};
pub use lanes::LANES;
pub use launch::Launch;
pub use machine::Simulation;
pub use memory::Memory;
pub use printf::format_printf;
