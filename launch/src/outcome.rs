//! What a run gives.

use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use ptxplay_runtime::{BuildTimes, Engine, Error, LaunchReport, Message};
use ptxplay_source::Severity;

use crate::job::Memory;
use crate::{Array, Mismatch};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// By name, in the launch file's order.
    pub buffers: Vec<(String, Array)>,
    /// The lines that `printf` wrote.
    pub printed: Vec<String>,
    /// The time that the launches took on this device, without compiling or transfers.
    pub kernel_time: Duration,
    /// If the GPU's clock is too coarse for `kernel_time` to mean much, a time that they stayed under.
    pub time_limit: Option<Duration>,
    pub notes: Vec<Message>,
    /// Never [`Engine::Auto`]. The simulator, if any launch ran there.
    pub engine: Engine,
    /// The adapter's name, or the simulator's, or both.
    pub device: String,
    /// Why [`Engine::Auto`] did not use the GPU, for the first launch of which that is so.
    pub fallback: Option<String>,
    /// One for each launch that ran.
    pub launches: Vec<LaunchReport>,
    /// Where the result differs from the launch file's `[expect]`.
    pub mismatches: Vec<Mismatch>,
    /// How many things `[expect]` states, met or not.
    pub expectations: usize,
    /// The buffers that `[expect]` gives contents for.
    pub expected_buffers: Vec<String>,
    pub(crate) memory: Memory,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub(crate) build_times: BuildTimes,
}

impl Outcome {
    /// It is among the notes if a kernel divided an integer by zero.
    pub fn division_warning() -> Message {
        let text = "an integer was divided by 0, which sets every bit of the result; \
                    Check, or `ptxplay sanitize`, names the line";
        Message { severity: Severity::Warning, ..Message::note(text) }
    }

    pub fn buffer(&self, name: &str) -> Option<&Array> {
        self.buffers.iter().find(|(known, _)| known == name).map(|(_, array)| array)
    }
}

/// Why a run did not reach its end and, after a fault, what it left.
#[derive(Clone)]
pub struct RunError {
    error: Error,
    outcome: Option<Box<Outcome>>,
    expected: bool,
}

impl RunError {
    pub(crate) fn faulted(error: Error, outcome: Outcome, expected: bool) -> Self {
        Self { error, outcome: Some(Box::new(outcome)), expected }
    }

    /// Whether this is the fault that the launch file's `[expect]` names.
    pub fn is_expected(&self) -> bool {
        self.expected
    }

    /// The buffers and printed lines as a fault left them.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_deref()
    }
}

impl Deref for RunError {
    type Target = Error;
    fn deref(&self) -> &Error {
        &self.error
    }
}

impl From<Error> for RunError {
    fn from(error: Error) -> Self {
        Self { error, outcome: None, expected: false }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        error.error
    }
}

impl std::error::Error for RunError {}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl fmt::Debug for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
