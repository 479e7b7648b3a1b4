//! What the hardware's recorded cases cannot show: scheduling, faults, and the tools.

mod checker;
mod debugger;
mod faults;
mod instructions;
mod matrices;
mod profile;
mod scheduling;
mod support;
