//! The limits of the simulator and its tools.

/// Calls that a thread must make whichever way it branches, outside loops, on the simulator.
pub const UNAVOIDABLE_CALLS: u64 = 1 << 24;
/// Depth of calls on the simulator.
pub const SIMULATOR_CALL_DEPTH: u32 = 2048;
/// The simulator's registers and local memory for the blocks that are under way, in bytes.
pub const SIMULATOR_STATE_BYTES: u64 = 1 << 30;
/// The checker's records, in bytes. They take about four times the global memory that one launch
/// touches. All of a web page has 4 GiB at most.
pub const CHECKER_BYTES: u64 = if cfg!(target_pointer_width = "64") { 8 << 30 } else { 2 << 30 };
/// The saved states from which the debugger replays to step back, in bytes.
pub const DEBUGGER_HISTORY_BYTES: u64 = 256 << 20;
