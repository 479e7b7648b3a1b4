//! Finds what is wrong in a launch although it ran to its end: races, reads of memory that nothing
//! wrote, and barriers that threads reach at different instructions.

mod access;
mod clock;
mod shadow;
mod watch;

use std::collections::HashMap;

use ptxplay_ptx::SourceLine;
use ptxplay_source::Span;
use watch::Watch;

use crate::observe::AccessKind;
use crate::{Location, Region, Timeline, Visit};

/// How many different issues are kept.
const MOST_ISSUES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IssueKind {
    /// Two threads reach the same bytes, one of them writes, and nothing orders them.
    Race,
    /// A read of shared, local or `malloc` memory that nothing has written.
    Uninitialised,
    /// Threads are let through one barrier from different instructions.
    DivergentBarrier,
    /// Lanes of a warp talk through `volatile` memory, and rely on moving together.
    Lockstep,
    /// Threads store one same value without order.
    SameValue,
}

impl IssueKind {
    /// Whether it is only worth knowing, and no bug in itself.
    pub fn is_note(self) -> bool {
        matches!(self, Self::Lockstep | Self::SameValue)
    }
}

/// The first case of something that happened on some lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Issue {
    pub kind: IssueKind,
    /// The thread to look at: in a race, the one that reads, if one does.
    pub visit: Visit,
    /// The thread that it conflicts with.
    pub other: Option<Visit>,
    /// What `visit` and `other` do to memory.
    pub accesses: Vec<AccessKind>,
    pub location: Option<Location>,
    /// How many cases were seen.
    pub count: u64,
}

/// Runs a timeline and checks it. A fault is the timeline's to tell.
pub struct Checker {
    timeline: Timeline,
    watch: Watch,
}

impl Checker {
    pub fn new(timeline: Timeline) -> Self {
        Self { watch: Watch::new(timeline.memory.addresses().malloc_heap()), timeline }
    }

    /// Runs up to `steps`, and says whether all has run or a fault has ended it.
    pub fn run(&mut self, steps: u64) -> bool {
        self.timeline.advance(steps, &mut self.watch)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Those found so far, in the order of finding.
    pub fn issues(&self) -> impl Iterator<Item = &Issue> {
        let issues = &self.watch.issues.list;
        // A read that comes too early for its write, or two threads' storing the same stale sum, is
        // part of a race and no second mistake.
        let is_raced = move |symptom: &Issue| {
            let is_its = |race: &Issue| {
                line(&race.visit) == line(&symptom.visit) && region(race) == region(symptom)
            };
            issues.iter().any(|race| race.kind == IssueKind::Race && is_its(race))
        };
        let is_symptom = |kind| matches!(kind, IssueKind::Uninitialised | IssueKind::SameValue);
        issues.iter().filter(move |issue| !(is_symptom(issue.kind) && is_raced(issue)))
    }

    /// Whether a launch touched more global memory than [`crate::limits::CHECKED_BYTES`], so
    /// that races in the rest went unseen.
    pub fn is_partial(&self) -> bool {
        self.watch.is_partial
    }
}

/// A line of the CUDA source or, where that is unknown, an instruction.
type Line = Result<SourceLine, Span>;

fn line(visit: &Visit) -> Line {
    visit.site.source.ok_or(visit.site.span)
}

fn region(issue: &Issue) -> Option<&Region> {
    issue.location.as_ref().map(|location| &location.region)
}

/// The issues: one for each kind, region and pair of lines, but one note for each kind and region.
#[derive(Default)]
struct Issues {
    list: Vec<Issue>,
    /// In the launch under way, the issue of each kind, address of an extent and pair of ops.
    known: HashMap<(IssueKind, u64, [u32; 2]), Option<usize>>,
}

impl Issues {
    fn add(&mut self, key: (IssueKind, u64, [u32; 2]), make: impl FnOnce() -> Issue) {
        let list = &mut self.list;
        let index = self.known.entry(key).or_insert_with(|| {
            let new = make();
            let lines = |issue: &Issue| [Some(line(&issue.visit)), issue.other.as_ref().map(line)];
            let [a, b] = lines(&new);
            let is_same = |old: &Issue| {
                old.kind == new.kind
                    && region(old) == region(&new)
                    && (new.kind.is_note() || [[a, b], [b, a]].contains(&lines(old)))
            };
            // Notes must not crowd out findings.
            let peers = list.iter().filter(|old| old.kind.is_note() == new.kind.is_note()).count();
            list.iter().position(is_same).or_else(|| {
                list.extend((peers < MOST_ISSUES).then_some(new));
                (peers < MOST_ISSUES).then(|| list.len() - 1)
            })
        });
        if let Some(index) = *index {
            list[index].count += 1;
        }
    }
}
