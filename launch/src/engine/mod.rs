//! The engines, and what they have in common.

#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod cuda;
pub(crate) mod gpu;
pub(crate) mod sim;

use std::sync::Arc;
use std::time::Duration;

use ptxplay_ptx::{Fault, limits};
use ptxplay_translator::Shader;

use crate::job::Memory;
use crate::{Job, Step};
use ptxplay_runtime::{Control, Engine, Message, Result};

/// How a run ended, with a fault or without.
pub(crate) struct Ending {
    pub engine: Engine,
    pub device: String,
    pub memory: Memory,
    pub printed: Printed,
    pub kernel_time: Duration,
    pub notes: Vec<Message>,
    pub shaders: Vec<Arc<Shader>>,
    /// With the number of its step.
    pub fault: Option<(usize, Fault)>,
}

/// What `printf` wrote, up to the limit.
#[derive(Default)]
pub(crate) struct Printed {
    pub text: String,
    pub overflowed: bool,
}

impl Printed {
    pub fn push(&mut self, text: &str) {
        let fits = text.floor_char_boundary(limits::PRINTED_BYTES - self.text.len());
        self.text += &text[..fits];
        self.overflowed |= fits < text.len();
    }
}

/// Turns counts of blocks into a run's progress.
pub(crate) struct Progress<'a> {
    control: &'a Control,
    /// Threads, over all launches and repetitions.
    total: f64,
    before: f64,
}

impl<'a> Progress<'a> {
    pub fn new(job: &Job, control: &'a Control) -> Self {
        let threads = |step| threads(step, step.blocks() * u64::from(job.repetitions(step)));
        Self { control, total: job.steps().iter().map(threads).sum::<f64>().max(1.0), before: 0.0 }
    }

    /// Says that `blocks` of `step` have run, over its repetitions.
    ///
    /// # Errors
    /// If the run was cancelled.
    pub fn report(&self, step: &Step, blocks: u64) -> Result<()> {
        self.control.report(((self.before + threads(step, blocks)) / self.total) as f32)
    }

    pub fn finish(&mut self, step: &Step, repetitions: u32) {
        self.before += threads(step, step.blocks() * u64::from(repetitions));
    }
}

fn threads(step: &Step, blocks: u64) -> f64 {
    blocks as f64 * f64::from(step.block().iter().product::<u32>())
}

impl Job {
    /// How often this run launches `step`.
    pub(crate) fn repetitions(&self, step: &Step) -> u32 {
        if self.continued && step.once { 0 } else { step.repeat }
    }
}
