//! Finds who touched an element, or what a thread touched, by running the launches again.

use std::ops::Range;

use ptxplay_ptx::AllocationId;

use crate::lanes::lanes;
use crate::lanes::{LANES, select};
use crate::launch::number;
use crate::observe::{AccessKind, Accessed, At, Event, Observer, Storage};
use crate::timeline::Watched;
use crate::{Location, Stage, Timeline, Visit};

/// How many accesses are listed. The rest are only counted.
const LISTED: usize = 100_000;

/// Whose accesses to list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// Those to any of these bytes.
    Global { allocation: AllocationId, bytes: Range<u64> },
    /// Those to these bytes of one block's variable, by its name in the PTX.
    Shared { stage: usize, block: [u32; 3], variable: String, bytes: Range<u64> },
    /// One thread's, to all but its own local memory and the kernel's parameters.
    Thread { stage: usize, block: [u32; 3], thread: [u32; 3] },
}

/// One thread's access.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touch {
    pub visit: Visit,
    pub kind: AccessKind,
    pub location: Location,
    pub bytes: u32,
}

/// Runs a timeline and lists the accesses of a [`Subject`].
#[derive(Clone)]
pub struct Tracer {
    timeline: Timeline,
    list: List,
}

#[derive(Clone)]
struct List {
    subject: Subject,
    watched: Option<Watched>,
    /// In the launch under way, the number of the subject's block, and of its thread.
    block: Option<u64>,
    thread: Option<u64>,
    touches: Vec<Touch>,
    count: u64,
}

impl Tracer {
    pub fn new(timeline: Timeline, subject: Subject) -> Self {
        let (watched, block, thread) = (None, None, None);
        Self {
            timeline,
            list: List { subject, watched, block, thread, touches: Vec::new(), count: 0 },
        }
    }

    /// Runs up to `steps`, and says whether the list is complete.
    pub fn run(&mut self, steps: u64) -> bool {
        self.timeline.advance(steps, &mut self.list)
            || match self.list.subject {
                Subject::Global { .. } => false,
                Subject::Shared { stage, .. } | Subject::Thread { stage, .. } => {
                    self.timeline.stage > stage
                }
            }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// In the order of time, up to the first 100,000.
    pub fn touches(&self) -> &[Touch] {
        &self.list.touches
    }

    /// How many there were in all.
    pub fn count(&self) -> u64 {
        self.list.count
    }
}

impl List {
    fn chosen_lanes(&self, at: &At, access: &Accessed) -> u32 {
        let overlapping = |bytes: &Range<u64>, origin: usize| {
            select(access.lanes, |lane| {
                let start = (access.offsets[lane] - origin) as u64;
                start < bytes.end && bytes.start < start + access.bytes as u64
            })
        };
        match (&self.subject, access.extent.storage) {
            (Subject::Global { allocation, bytes }, Storage::Allocation(id))
                if id == *allocation =>
            {
                overlapping(bytes, 0)
            }
            _ if self.block != Some(at.block) => 0,
            (Subject::Shared { variable, bytes, .. }, Storage::Shared)
                if access.extent.variable.is_some_and(|placed| placed.name == *variable) =>
            {
                overlapping(bytes, access.extent.start)
            }
            (Subject::Thread { .. }, Storage::Allocation(_) | Storage::Shared) => {
                select(access.lanes, |lane| self.thread == Some((at.warp * LANES + lane) as u64))
            }
            _ => 0,
        }
    }
}

impl Observer for List {
    fn launch(&mut self, current: usize, stage: &Stage, _: u64) {
        let watched = self.watched.insert(Watched::new(current, stage));
        (self.block, self.thread) = match self.subject {
            Subject::Shared { stage, block, .. } if stage == current => {
                (number(block, watched.grid), None)
            }
            Subject::Thread { stage, block, thread } if stage == current => {
                (number(block, watched.grid), number(thread, watched.block))
            }
            _ => (None, None),
        };
    }

    fn event(&mut self, at: &At, event: &Event) {
        let (Event::Access(access), Some(watched)) = (event, &self.watched) else { return };
        let chosen = self.chosen_lanes(at, access);
        self.count += u64::from(chosen.count_ones());
        let touches = lanes(chosen).take(LISTED - self.touches.len()).filter_map(|lane| {
            let (visit, location) =
                (watched.visit_by(at, lane), access.location(access.offsets[lane])?);
            Some(Touch { visit, kind: access.kind, location, bytes: access.bytes as u32 })
        });
        self.touches.extend(touches);
    }
}
