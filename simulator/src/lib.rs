//! Runs PTX on the CPU as NVIDIA hardware does.
//!
//! A [`Program`] is a kernel, decoded once. A [`Simulation`] is one launch of it, which runs in
//! slices on a [`Memory`].
//!
//! A [`Timeline`] is a series of launches that can be replayed. The tools take one: [`Checker`],
//! [`Debugger`], [`Profiler`] and [`Tracer`]. Each runs in slices too, and all see the same
//! schedule, so a time that one of them reports is a time that the debugger can go to.

mod checker;
mod code;
mod debugger;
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
mod profile;
mod timeline;
mod trace;

pub use checker::{Checker, Issue, IssueKind};
pub use code::{Program, Site};
pub use debugger::{
    Activity, Breakpoint, Command, Debugger, Focus, PathView, Pause, RegisterView, VariableView,
};
pub use lanes::LANES;
pub use launch::Launch;
pub use machine::Simulation;
pub use memory::Memory;
pub use observe::AccessKind;
pub use printf::format_printf;
pub use profile::{Counts, Profiler};
pub use timeline::{Location, Region, Stage, Timeline, Visit};
pub use trace::{Subject, Touch, Tracer};
