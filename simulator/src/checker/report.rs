//! Collects the issues, each once.

use std::collections::HashMap;

use ptxplay_ptx::SourceLine;
use ptxplay_source::Span;

use super::{Detail, Issue, IssueKind};
use crate::Visit;
use crate::code::{Code, Pc};
use crate::lanes::LANES;
use crate::observe::At;
use crate::timeline::Watched;

/// How many different issues are kept.
const MOST_ISSUES: usize = 100;

/// A line of the CUDA source or, where that is unknown, an instruction.
pub(super) type Line = Result<SourceLine, Span>;

pub(super) fn line(visit: &Visit) -> Line {
    visit.site.source.ok_or(visit.site.span)
}

/// A [`Visit`] that is cheap to keep.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub time: u64,
    pub block: u64,
    pub stage: u32,
    pub pc: Pc,
    pub thread: u16,
}

/// The launch of each stage that has started.
#[derive(Default)]
pub(super) struct Launches(Vec<Watched>);

impl Launches {
    fn of(&self, stage: u32) -> &Watched {
        &self.0[self.0.partition_point(|watched| watched.stage < stage as usize)]
    }

    pub fn code(&self, stage: u32) -> &Code {
        &self.of(stage).program.0
    }

    pub fn visit(&self, Moment { time, block, stage, pc, thread }: Moment) -> Visit {
        self.of(stage).visit(time, block, thread.into(), pc)
    }
}

/// An issue's kind, a number for its variable, and its ops.
pub(super) type Key = (IssueKind, u64, [Pc; 2]);

/// The issues: one for each kind, region and pair of lines, but one note for each kind and region.
#[derive(Default)]
pub(super) struct Issues {
    pub list: Vec<Issue>,
    launches: Launches,
    /// The stage under way.
    stage: u32,
    /// When its launch started.
    pub launch_time: u64,
    /// The issue of each key, in the launch under way.
    known: HashMap<Key, Option<usize>>,
}

impl Issues {
    pub fn start(&mut self, watched: Watched, time: u64) {
        self.launch_time = time;
        self.known.clear();
        self.stage = watched.stage as u32;
        if self.launches.0.last().is_none_or(|last| last.stage != watched.stage) {
            self.launches.0.push(watched);
        }
    }

    pub fn moment(&self, time: u64, block: u64, thread: usize, pc: Pc) -> Moment {
        Moment { time, block, stage: self.stage, pc, thread: thread as u16 }
    }

    /// A lane of the warp that is running.
    pub fn now(&self, at: &At, lane: usize) -> Moment {
        self.moment(at.time, at.block, at.warp * LANES + lane, at.pc)
    }

    /// Counts a case of an issue of one thread, or of two.
    #[cold]
    pub fn report(&mut self, kind: IssueKind, own: Moment, other: Option<Moment>, detail: Detail) {
        self.add((kind, 0, [own.pc, other.unwrap_or(own).pc]), |launches| Issue {
            other: other.map(|other| launches.visit(other)),
            ..Issue::new(kind, launches.visit(own), detail)
        });
    }

    pub fn add(&mut self, key: Key, make: impl FnOnce(&Launches) -> Issue) {
        let Self { list, launches, known, .. } = self;
        let index = known.entry(key).or_insert_with(|| {
            let new = make(launches);
            let lines = |issue: &Issue| [Some(line(&issue.visit)), issue.other.as_ref().map(line)];
            let [a, b] = lines(&new);
            let is_same = |old: &Issue| {
                let is_in_same_place = match new.kind {
                    kind if kind.is_note() => true,
                    IssueKind::Race => [[a, b], [b, a]].contains(&lines(old)),
                    _ => lines(old)[0] == a,
                };
                old.kind == new.kind && old.region() == new.region() && is_in_same_place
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
