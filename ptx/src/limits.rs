//! Every limit on input, in one place. Each is set above real use.

/// Threads in a block, as on NVIDIA hardware.
pub const BLOCK_THREADS: u32 = 1024;
/// Static and dynamic shared memory of a block, in bytes, as on an H100.
pub const SHARED_BYTES: u64 = 227 << 10;
/// Local memory of a thread, in bytes, as on NVIDIA hardware.
pub const LOCAL_BYTES: u64 = 512 << 10;
/// The heap that `malloc` draws on, in bytes: CUDA's default.
pub const MALLOC_BYTES: u64 = 8 << 20;
/// Instructions of a kernel once the translator has inlined its calls.
pub const INLINED_INSTRUCTIONS: u64 = 400_000;
/// Calls that a thread must make whichever way it branches, outside loops, on the simulator.
pub const UNAVOIDABLE_CALLS: u64 = 1 << 24;
/// Depth of recursive calls on the GPU engine.
pub const GPU_CALL_DEPTH: u32 = 64;
/// Depth of calls on the simulator.
pub const SIMULATOR_CALL_DEPTH: u32 = 2048;
/// The simulator's registers and local memory for the blocks that are under way, in bytes.
pub const SIMULATOR_STATE_BYTES: u64 = 1 << 30;
/// Global memory that the checker watches for races in one launch, in bytes. Its records take
/// about 20 to 60 times as much.
pub const CHECKED_BYTES: u64 = 32 << 20;
/// The saved states from which the debugger replays to step back, in bytes.
pub const DEBUGGER_HISTORY_BYTES: u64 = 256 << 20;
/// Iterations of loops that one thread may run, unless the user sets another budget.
pub const DEFAULT_LOOP_BUDGET: u32 = 1 << 24;

/// A text of PTX, or a report, in bytes.
pub const TEXT_BYTES: usize = 64 << 20;
/// Depth of `{ }` blocks, of constant expressions and of arrays.
pub const NESTING: usize = 128;
/// Errors reported for one text.
pub const ERRORS: usize = 200;
/// One `.global` variable, in bytes.
pub const GLOBAL_VARIABLE_BYTES: u64 = 1 << 30;
/// One `.const` variable, in bytes, as on NVIDIA hardware.
pub const CONST_BYTES: u64 = 64 << 10;

/// The `.align` of a variable, in bytes.
pub const ALIGNMENT: u32 = 1 << 16;
/// The labels of all of a module's `brx` instructions.
pub const JUMP_TARGETS: usize = 1 << 22;
/// A demangled name, in bytes. A longer one is shown mangled.
pub const DEMANGLED_BYTES: usize = 64 << 10;
/// Names compared with a misspelt one.
pub(crate) const SUGGESTIONS: usize = 2000;

/// A launch file, in bytes.
pub const LAUNCH_FILE_BYTES: u64 = 32 << 20;
/// A data file that a launch file names, in bytes.
pub const DATA_FILE_BYTES: u64 = 1 << 30;
/// A PNG or JPEG image once it is decoded, in bytes.
pub const IMAGE_BYTES: u64 = 512 << 20;
/// One buffer, in bytes.
pub const BUFFER_BYTES: u64 = 1 << 30;
/// A launch file's buffers and its module's variables together, in bytes.
pub const TOTAL_BYTES: u64 = 8 << 30;
/// Buffers in a launch file.
pub const BUFFERS: usize = 1024;
/// Launches in a launch file, and the `repeat` of each.
pub const LAUNCHES: u32 = 100_000;
/// A block's size along each axis, as on NVIDIA hardware.
pub const BLOCK: [u32; 3] = [1024, 1024, 64];
/// A grid's size along each axis, as on NVIDIA hardware.
pub const GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];
/// Threads in a grid.
pub const GRID_THREADS: u64 = 1 << 40;
/// What `printf` may write in one run, in bytes. The rest is dropped, with a note.
pub const PRINTED_BYTES: usize = 8 << 20;
/// Dispatches of one launch in an exported folder.
pub const EXPORTED_DISPATCHES: usize = 10_000;
/// What a share link holds once it is unpacked, in bytes.
pub const LINK_BYTES: u64 = 16 << 20;

/// The inputs of an exercise.
pub const EXERCISE_INPUTS: usize = 100;
/// What an exercise's inputs take from the top level of its file, all together, in bytes.
pub const EXERCISE_BYTES: u64 = 256 << 20;
/// The source of an answer to an exercise, in bytes.
pub const ANSWER_BYTES: u64 = 256 << 10;
/// The variables of an answer, with each local one counted for the largest block, in bytes.
pub const ANSWER_VARIABLE_BYTES: u64 = 64 << 20;
/// Instructions that an answer's warps may run on one input, unless the exercise sets `steps`.
pub const DEFAULT_MARKING_STEPS: u64 = 1_000_000;
/// The most that an exercise may set as `steps`.
pub const MARKING_STEPS: u64 = 1_000_000_000;

/// Threads in a workgroup, on every WebGPU device.
pub const WEBGPU_THREADS: u32 = 256;
/// Workgroup memory, in bytes, on every WebGPU device.
pub const WEBGPU_SHARED_BYTES: u64 = 16 << 10;

pub(crate) fn check_text(text: &str) -> Result<(), ptxplay_source::Diagnostic> {
    if text.len() <= TEXT_BYTES {
        return Ok(());
    }
    let message = format!("this text is larger than the limit of {} MiB", TEXT_BYTES >> 20);
    Err(ptxplay_source::Diagnostic::error(ptxplay_source::Span::default(), message))
}
