//! The checker's findings, in the user's terms.

use ptxplay_ptx::{FaultKind, Space};
use ptxplay_simulator::{AccessKind, Checker, Issue, IssueKind, Region, Visit, limits};
use ptxplay_source::Diagnostic;
use ptxplay_source::wording::size;

use crate::{Job, fault};
use ptxplay_runtime::platform::Yielder;
use ptxplay_runtime::{Control, Message, Options, Result};

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Bugs, in the order in which they happened.
    pub findings: Vec<Finding>,
    /// What works on today's hardware, but is not promised to.
    pub notes: Vec<Finding>,
    /// Why some of the run went unchecked, if it did.
    pub gap: Option<Message>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// `race`, `uninitialised`, `divergent-barrier`, or a fault's [`ptxplay_runtime::fault_name`]. For a
    /// note, `lockstep` or `same-value`.
    pub kind: &'static str,
    /// What happened and, as its help, the CUDA lines and what to do.
    pub message: Message,
    /// What to do, in a sentence.
    pub advice: String,
    /// The thread to look at. The debugger goes there with `Command::Visit`.
    pub visit: Visit,
    /// The thread that it conflicts with.
    pub other: Option<Visit>,
    /// The element, in words.
    pub element: Option<String>,
    /// How many cases were seen on these lines.
    pub count: u64,
}

impl Job {
    /// Runs the job on the simulator with every check. In a browser it gives way to the event loop
    /// between slices; natively it blocks.
    ///
    /// # Errors
    /// What keeps the simulator from running a kernel, or that `control` was cancelled.
    pub async fn sanitize(&self, options: &Options, control: &Control) -> Result<Report> {
        const SLICE: u64 = 2000;
        let (mut checker, mut yielder) = (Checker::new(self.timeline(options)?), Yielder::new());
        while !checker.run(SLICE) {
            control.report(checker.timeline().progress())?;
            yielder.yield_if_due().await;
        }
        Ok(self.report(&checker, options))
    }

    /// What a checker of this job's timeline has found so far.
    pub fn report(&self, checker: &Checker, options: &Options) -> Report {
        let of_sort = |is_note: bool| -> Vec<Finding> {
            let issues = checker.issues().filter(|issue| issue.kind.is_note() == is_note);
            issues.map(|issue| self.finding(issue)).collect()
        };
        let (mut findings, notes) = (of_sort(false), of_sort(true));
        findings.extend(self.fault_finding(checker, options));
        let gap = checker.is_partial().then(|| {
            let limit = size(limits::CHECKED_BYTES);
            Message::note(format!(
                "races were sought in only the first {limit} that a launch touched"
            ))
            .help("check a smaller launch".to_owned())
        });
        Report { findings, notes, gap }
    }

    fn fault_finding(&self, checker: &Checker, options: &Options) -> Option<Finding> {
        let timeline = checker.timeline();
        let (kind, message) = (&timeline.fault()?.kind, self.fault_on(timeline, options)?);
        let element =
            match kind {
                FaultKind::OutOfBounds(access) | FaultKind::Misaligned(access) => Some(
                    fault::place(&self.plan, &self.steps()[timeline.stage()], access, &self.memory),
                ),
                _ => None,
            };
        Some(Finding {
            kind: if *kind == FaultKind::Deadlock {
                "divergent-barrier"
            } else {
                ptxplay_runtime::fault_name(kind)
            },
            advice: message
                .help
                .as_deref()
                .and_then(|help| help.lines().last())
                .unwrap_or_default()
                .to_owned(),
            message,
            visit: timeline.fault_visit()?,
            other: None,
            element,
            count: 1,
        })
    }

    /// The line of `other`, with its file if `shown` is in another.
    fn line_of(&self, other: &Visit, shown: &Visit) -> String {
        let program = self.program();
        let [own, shown] = [other, shown].map(|visit| program.cuda_span(visit.site.span));
        match own.zip(program.cuda_files()) {
            Some((own, files)) if shown.is_none_or(|shown| shown.file != own.file) => {
                format!("{} of {}", own.line, files[own.file].name)
            }
            _ => own.unwrap_or(other.site.span).line.to_string(),
        }
    }

    fn finding(&self, issue: &Issue) -> Finding {
        let Issue { visit, other, count, .. } = *issue;
        let element = issue.location.as_ref().map(|location| self.describe(location));
        let (who, what) = (thread(&visit, true), element.as_deref().unwrap_or_default());
        let (partner, line) = other.map_or_else(Default::default, |other| {
            let line = self.line_of(&other, &visit);
            (thread(&other, other.block != visit.block), line)
        });
        let [does, other_does] = [0, 1].map(|n| verb(issue.accesses.get(n)));
        let clash = format!("{who} {does} {what}, and {partner} {other_does} it on line {line}");
        let (kind, text) = match issue.kind {
            IssueKind::Uninitialised => (
                "uninitialised",
                format!("uninitialised memory: {who} {does} {what}, which nothing has written"),
            ),
            IssueKind::DivergentBarrier => (
                "divergent-barrier",
                format!("divergent barrier: {who} waits here, but {partner} waits on line {line}"),
            ),
            IssueKind::Lockstep => ("lockstep", format!("lanes rely on moving together: {clash}")),
            IssueKind::SameValue => {
                ("same-value", format!("threads store one same value: {clash}"))
            }
            _ => ("race", format!("race: {clash}, with nothing to order them")),
        };
        let advice = advice(issue).to_owned();
        let quote = |visit: Option<Visit>| fault::quote_source(&self.plan, visit?.site.source?);
        let (own, others) = (quote(Some(visit)), quote(other));
        let (kernel, launches) = (&self.steps()[visit.stage].kernel.short_name, self.steps().len());
        // The excerpt of a compiled program is the source's line already.
        let is_shown = self.program().cuda_span(visit.site.span).is_some();
        let and = if is_shown { "the other thread is at" } else { "and" };
        let help = [
            own.as_ref().filter(|_| !is_shown).map(|line| format!("from {line}")),
            others.filter(|line| Some(line) != own.as_ref()).map(|line| format!("{and} {line}")),
            (launches > 1)
                .then(|| format!("in `{kernel}`, launch {} of {launches}", visit.stage + 1)),
            Some(advice.clone()),
        ];
        let make = if issue.kind.is_note() { Diagnostic::note } else { Diagnostic::error };
        let help = help.into_iter().flatten().collect::<Vec<_>>().join("\n");
        let message = self.program().message(make(visit.site.span, text)).help(help);
        Finding { kind, message, advice, visit, other, element, count }
    }
}

fn thread(visit: &Visit, with_block: bool) -> String {
    let triple = |[x, y, z]: [u32; 3]| format!("({x}, {y}, {z})");
    let block =
        if with_block { format!(" of block {}", triple(visit.block)) } else { String::new() };
    format!("thread {}{block}", triple(visit.thread))
}

fn verb(access: Option<&AccessKind>) -> &'static str {
    match access {
        Some(AccessKind::Read) => "reads",
        Some(AccessKind::Write) => "writes",
        _ => "atomically updates",
    }
}

fn advice(issue: &Issue) -> &'static str {
    let other = issue.other.unwrap_or(issue.visit);
    let is_shared = issue.location.as_ref().is_some_and(|location| {
        matches!(location.region, Region::Variable { space: Space::Shared, .. })
    });
    match issue.kind {
        IssueKind::Uninitialised if is_shared => {
            "shared memory starts with leftovers, so write every element before any thread reads it"
        }
        IssueKind::Uninitialised => {
            "this memory starts with leftovers, so write it before reading it"
        }
        IssueKind::DivergentBarrier => {
            "move the barrier out of the branch, so that all threads reach the same `__syncthreads()`"
        }
        IssueKind::Lockstep => {
            "since Volta a warp's lanes may drift apart, so put `__syncwarp()` between the accesses"
        }
        IssueKind::SameValue => "the result is right in any order, but one thread would do",
        _ if issue.visit.block != other.block => {
            "blocks run in no order, so use an atomic such as `atomicAdd`, or split the work into two launches"
        }
        _ if issue.visit.site == other.site => {
            "give each thread an element of its own, or use an atomic such as `atomicAdd`"
        }
        _ => {
            "put `__syncthreads()` between the two accesses or, if the threads add to one total, use an atomic"
        }
    }
}
