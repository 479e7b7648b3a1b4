//! Checks many launch files, or marks many answers, on all cores.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use ptxplay_launch::Runner;
use ptxplay_runtime::{Control, Engine, Error, Options, Result};
use rayon::prelude::*;

use super::submissions::{self, Submission};
use crate::platform::STACK_BYTES;
use crate::protocol::Message;
use crate::protocol::commands::{CaseResult, CheckAll, CheckedCase, ClassMarks, MarkAll, Named};
use crate::server::named;

const PANICKED: &str = "a bug in ptxplay ended the run";

/// What `work` makes of each item, in order; `None` where it panicked.
fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: Option<NonZeroUsize>,
    control: &Control,
    work: impl Fn(&T) -> R + Sync,
) -> Result<Vec<Option<R>>> {
    let threads = threads.or_else(|| std::thread::available_parallelism().ok());
    let threads = threads.map_or(1, usize::from).min(items.len().max(1));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let pool = pool.build().map_err(|why| Error::input(format!("{why}; try fewer --jobs")))?;
    let done = AtomicUsize::new(0);
    let one = |item| {
        let result = catch_unwind(AssertUnwindSafe(|| work(item))).ok();
        control.report((done.fetch_add(1, Relaxed) + 1) as f32 / items.len() as f32)?;
        Ok(result)
    };
    pool.install(|| items.par_iter().with_max_len(1).map(one).collect())
}

pub fn check_all(runner: &Runner, call: &CheckAll, control: &Control) -> Result<Vec<CheckedCase>> {
    // A fault spoils a CUDA context for every thread, and `printf` goes to the whole process.
    let is_cuda = call.options.engine == Engine::Cuda;
    let threads = if is_cuda { Some(NonZeroUsize::MIN) } else { call.threads };
    let results =
        in_parallel(&call.cases, threads, control, |it| check(runner, it, &call.options))?;
    let panicked =
        || CheckedCase { result: CaseResult::Failed(PANICKED.to_owned()), notes: Vec::new() };
    Ok(results.into_iter().map(|result| result.unwrap_or_else(panicked)).collect())
}

fn check(runner: &Runner, case: &Named, options: &Options) -> CheckedCase {
    let mut notes = Vec::new();
    let run = async {
        let (job, _) = named::job(case)?;
        notes.extend(job.data_notes().map(Message::from));
        runner.run(job, options, &Control::new()).await
    };
    let result = match pollster::block_on(run) {
        Ok(outcome) if outcome.mismatches.is_empty() => {
            CaseResult::Passed { expects: outcome.expectations > 0, fallback: outcome.fallback }
        }
        Ok(outcome) => {
            let mismatches = Vec::from_iter(outcome.mismatches.iter().map(ToString::to_string));
            CaseResult::Failed(mismatches.join("\n"))
        }
        Err(error) if error.is_expected() => {
            let fallback = error.outcome().and_then(|outcome| outcome.fallback.clone());
            CaseResult::Passed { expects: true, fallback }
        }
        Err(error) => CaseResult::Failed(error.to_string()),
    };
    CheckedCase { result, notes }
}

pub async fn mark_all(call: &MarkAll, control: &Control) -> Result<ClassMarks> {
    let exercise = call.exercise.solved(&Control::new()).await?;
    let submissions = submissions::gather(&call.submissions, call.left_out.as_deref());
    let mark = |submission: &Submission| {
        let marks = pollster::block_on(exercise.mark(submission.source.as_ref()?, &Control::new()));
        marks.map_err(|error| error.summary())
    };
    let marks = in_parallel(&submissions, call.threads, control, mark)?;
    let rows = submissions.into_iter().zip(marks).map(|(submission, marks)| {
        let marks = marks.unwrap_or_else(|| Err(PANICKED.to_owned()));
        (submission.name, marks.unwrap_or_else(|why| exercise.refuse(&why)))
    });
    let checks = exercise.refuse("").checks().map(|check| check.title.clone()).collect();
    Ok(ClassMarks { checks, rows: rows.collect() })
}
