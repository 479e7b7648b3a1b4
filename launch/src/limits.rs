//! The limits on launch files, data files and exercises.

/// A launch file, in bytes.
pub const LAUNCH_FILE_BYTES: u64 = 32 << 20;
/// A data file that a launch file names, in bytes.
pub const DATA_FILE_BYTES: u64 = 1 << 30;
/// A PNG or JPEG image once it is decoded, in bytes.
pub const IMAGE_BYTES: u64 = 512 << 20;
/// The longer side of a picture that is dropped on a kernel, in pixels. A larger one is scaled down.
pub const DROPPED_PICTURE_SIDE: u32 = 2048;
/// Buffers in a launch file.
pub const BUFFERS: usize = 1024;
/// Dispatches of one launch in an exported folder.
pub const EXPORTED_DISPATCHES: usize = 10_000;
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
