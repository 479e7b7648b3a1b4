//! Takes the checker, the profiler and the tracer through a job's launches, in slices.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use ptxplay_launch::{self as launch, Job};
use ptxplay_runtime::platform::Yielder;
use ptxplay_runtime::{Control, Result};
use ptxplay_simulator::{Checker, Counts, Profiler, Site, Subject, Timeline, Tracer};

use super::jobs::DefinedJob;
use super::storage;
use crate::platform::lock;
use crate::protocol::tools::{
    Access, AccessPlace, Accesses, CheckReport, Finding, LineCounts, Replay, Replayed, Trace,
    Traced,
};

/// The steps between two looks at the clock.
pub(super) const SLICE_STEPS: u64 = 1000;

/// A job's tools, each where its last call left it.
#[derive(Default)]
pub(super) struct Replays {
    checker: Slot<(), Checker>,
    profiler: Slot<(), Profiler>,
    tracer: Slot<Subject, Tracer>,
}

/// A tool, and what it was made for.
type Slot<K, T> = Mutex<Option<(K, Arc<Mutex<T>>)>>;

trait Tool {
    /// Whether the launches have ended.
    fn advance(&mut self, steps: u64) -> bool;
    fn reached(&self) -> &Timeline;
}

macro_rules! tools {
    ($($tool:ty),*) => {$(
        impl Tool for $tool {
            fn advance(&mut self, steps: u64) -> bool {
                self.run(steps)
            }

            fn reached(&self) -> &Timeline {
                self.timeline()
            }
        }
    )*};
}
tools!(Checker, Profiler, Tracer);

fn tool_for<K: PartialEq, T>(
    slot: &Slot<K, T>,
    key: K,
    make: impl FnOnce() -> Result<T>,
) -> Result<Arc<Mutex<T>>> {
    let mut slot = lock(slot);
    let tool = match slot.take().filter(|(known, _)| *known == key) {
        Some((_, tool)) => tool,
        None => Arc::new(Mutex::new(make()?)),
    };
    *slot = Some((key, tool.clone()));
    Ok(tool)
}

/// The tool is locked for one slice at a time, so that a later call can take over from this one.
async fn replay<T: Tool, S>(
    tool: &Mutex<T>,
    until: u64,
    control: &Control,
    see: impl FnOnce(&T) -> S,
) -> Result<Replayed<S>> {
    let mut yielder = Yielder::new();
    loop {
        {
            let mut tool = lock(tool);
            let has_ended = tool.advance(SLICE_STEPS);
            let (timeline, progress) = (tool.reached(), tool.reached().progress());
            if has_ended || timeline.time() >= until {
                let has_faulted = timeline.fault().is_some();
                return Ok(Replayed { seen: see(&tool), has_ended, progress, has_faulted });
            }
            control.report(progress)?;
        }
        yielder.yield_if_due().await;
    }
}

impl Replays {
    pub async fn check(
        &self,
        defined: &DefinedJob,
        Replay { until, .. }: Replay,
        control: &Control,
    ) -> Result<Replayed<CheckReport>> {
        let (job, options) = (defined.job()?, &defined.source.options);
        let checker = tool_for(&self.checker, (), || Ok(Checker::new(job.timeline(options)?)))?;
        replay(&checker, until, control, |checker| {
            let report = job.report(checker, options);
            CheckReport {
                findings: report.findings.iter().map(finding).collect(),
                notes: report.notes.iter().map(finding).collect(),
                gap: report.gap.as_ref().map(Into::into),
            }
        })
        .await
    }

    pub async fn profile(
        &self,
        defined: &DefinedJob,
        Replay { until, .. }: Replay,
        control: &Control,
    ) -> Result<Replayed<LineCounts>> {
        let (job, options) = (defined.job()?, &defined.source.options);
        let profiler = tool_for(&self.profiler, (), || Ok(Profiler::new(job.timeline(options)?)))?;
        replay(&profiler, until, control, |profiler| line_counts(&job, profiler)).await
    }

    pub async fn trace(
        &self,
        defined: &DefinedJob,
        call: &Trace,
        control: &Control,
    ) -> Result<Replayed<Accesses>> {
        let (job, options) = (defined.job()?, &defined.source.options);
        let (stage, block) = (call.launch, call.block);
        let (storages, sizes) = (storage::all(&job, stage), job.steps()[stage].block());
        // An edit may have taken away what was chosen.
        let element = match call.traced {
            Traced::Element { storage, index } => (storages.get(storage))
                .filter(|storage| index < storage.elements())
                .and_then(|it| storage::subject(&job, it, index, stage, block)),
            Traced::Thread(_) => None,
        };
        let (traced, subject) =
            element.map(|subject| (call.traced, subject)).unwrap_or_else(|| {
                let last = sizes.iter().product::<u32>() - 1;
                let number = if let Traced::Thread(it) = call.traced { it.min(last) } else { 0 };
                let [width, height, _] = sizes;
                let thread = [number % width, number / width % height, number / width / height];
                (Traced::Thread(number), Subject::Thread { stage, block, thread })
            });
        let make = || Ok(Tracer::new(job.timeline(options)?, subject.clone()));
        let tracer = tool_for(&self.tracer, subject.clone(), make)?;
        replay(&tracer, call.replay.until, control, |tracer| {
            let listed = tracer.touches().iter().map(|touch| {
                let elements = storages.iter().enumerate().find_map(|(number, it)| {
                    Some(AccessPlace::Elements(number, storage::touched(&job, it, touch)?))
                });
                let place =
                    elements.unwrap_or_else(|| AccessPlace::Other(job.describe(&touch.location)));
                Access { visit: touch.visit, kind: touch.kind, place }
            });
            Accesses { traced, listed: listed.collect(), count: tracer.count(), storages }
        })
        .await
    }
}

fn finding(finding: &launch::Finding) -> Finding {
    Finding {
        kind: finding.kind.to_owned(),
        message: (&finding.message).into(),
        advice: finding.advice.clone(),
        visit: finding.visit,
        other: finding.other,
        element: finding.element.clone(),
        count: finding.count,
    }
}

fn line_counts(job: &Job, profiler: &Profiler) -> LineCounts {
    let file = job.source_file();
    let mut places = BTreeMap::<_, (Site, Counts)>::new();
    for (_, site, counts) in profiler.instructions() {
        let cuda_line = site.source.filter(|at| Some(at.file) == file && at.line != 0);
        let place = cuda_line.map(|at| at.line).ok_or(site.span.line);
        places.entry(place).or_insert((site, Counts::default())).1 += counts;
    }
    LineCounts {
        total: profiler.total(),
        cuda: file.map(|file| profiler.source_lines(file)).unwrap_or_default(),
        ptx: profiler.ptx_lines().into_iter().map(|(line, it)| (line, (it, it.runs))).collect(),
        places: places.into_values().collect(),
    }
}
