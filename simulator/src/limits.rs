//! The limits of the simulator and its tools.

/// Calls that a thread must make whichever way it branches, outside loops, on the simulator.
pub const UNAVOIDABLE_CALLS: u64 = 1 << 24;
/// Depth of calls on the simulator.
pub const SIMULATOR_CALL_DEPTH: u32 = 2048;
/// The simulator's registers and local memory for the blocks that are under way, in bytes.
pub const SIMULATOR_STATE_BYTES: u64 = 1 << 30;
/// Global memory that the checker watches for races in one launch, in bytes. Its records take
/// about 20 to 60 times as much.
pub const CHECKED_BYTES: u64 = 32 << 20;
/// The saved states from which the debugger replays to step back, in bytes.
pub const DEBUGGER_HISTORY_BYTES: u64 = 256 << 20;
