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
/// Depth of recursive calls on the GPU engine.
pub const GPU_CALL_DEPTH: u32 = 64;
/// Turns of loops that one thread may take, unless the user sets another budget.
pub const DEFAULT_LOOP_BUDGET: u32 = 1 << 24;
