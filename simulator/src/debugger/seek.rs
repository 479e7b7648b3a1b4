//! What a command looks for, and the observer that looks.

use std::collections::BTreeSet;

use super::{Breakpoint, Focus, Pause};
use crate::code::Flow;
use crate::lanes::first;
use crate::launch::coordinates;
use crate::observe::{At, Event, Observer};
use crate::timeline::Watched;
use crate::{Site, Stage};

/// A command under way.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub goal: Goal,
    /// The goal counts only from this time on.
    pub from: u64,
    /// The focused warp: its launch's starting time, its block and its number.
    pub warp: (u64, u64, usize),
    pub has_exited: bool,
    pub search: Option<Search>,
    /// Why it will have paused, and the thread to show then.
    pub pause: Pause,
    pub thread: Option<[u32; 3]>,
    pub lane: Option<usize>,
}

/// A look for the last time before `until` at which the goal holds.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub until: u64,
    pub found: Option<u64>,
    /// Where to return to if there is none.
    pub origin: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Anything,
    Stage(usize),
    AnyBreakpoint,
    Warp(WarpGoal),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WarpGoal {
    Instruction,
    Line,
    Barrier,
    Breakpoint,
}

impl Task {
    /// The task of going to the instruction at `time`.
    pub fn at(self, time: u64) -> Self {
        Self { goal: Goal::Anything, from: time, search: None, has_exited: false, ..self }
    }
}

/// Watches a stretch of the timeline for a task's goal.
pub(super) struct Seeker<'a> {
    pub task: Task,
    pub breakpoints: &'a BTreeSet<Breakpoint>,
    pub watched: Option<Watched>,
    pub launch_time: u64,
    pub is_new_launch: bool,
    /// The warp at which it paused, its lanes that are there, and why.
    pub reached: Option<(Focus, u32, Pause)>,
}

impl Seeker<'_> {
    fn is_focused(&self, at: &At) -> bool {
        self.task.warp == (self.launch_time, at.block, at.warp)
    }

    fn is_breakpoint(&self, at: &At) -> bool {
        let Site { span, source } = at.op.site;
        let line = source.filter(|_| at.op.starts_line);
        let line = line.map(|source| Breakpoint::Source { file: source.file, line: source.line });
        self.breakpoints.contains(&Breakpoint::Ptx(span.line))
            || line.is_some_and(|line| self.breakpoints.contains(&line))
    }

    fn meets_goal(&self, at: &At) -> Option<Pause> {
        let is_met = match self.task.goal {
            Goal::Anything => true,
            Goal::Stage(stage) => {
                self.watched.as_ref().is_some_and(|watched| watched.stage >= stage)
            }
            Goal::AnyBreakpoint => return self.is_breakpoint(at).then_some(Pause::Breakpoint),
            Goal::Warp(_) if self.task.has_exited => return Some(Pause::WarpExited),
            Goal::Warp(_) if !self.is_focused(at) => false,
            Goal::Warp(WarpGoal::Instruction) => true,
            Goal::Warp(WarpGoal::Line) => {
                let has_lines = self.watched.as_ref().is_some_and(|w| w.program.0.has_lines);
                !has_lines || at.op.starts_line && at.op.site.source.is_some()
            }
            Goal::Warp(WarpGoal::Barrier) => matches!(at.op.flow, Flow::Barrier(_)),
            Goal::Warp(WarpGoal::Breakpoint) => {
                return self.is_breakpoint(at).then_some(Pause::Breakpoint);
            }
        };
        is_met.then_some(self.task.pause)
    }
}

impl Observer for Seeker<'_> {
    fn launch(&mut self, number: usize, stage: &Stage, _: u64) {
        (self.watched, self.is_new_launch) = (Some(Watched::new(number, stage)), true);
    }

    fn pauses(&mut self, at: &At) -> bool {
        if std::mem::take(&mut self.is_new_launch) {
            self.launch_time = at.time;
        }
        let met = self.meets_goal(at).filter(|_| at.time >= self.task.from);
        let pause = match &mut self.task.search {
            Some(search) if at.time < search.until => {
                search.found = met.map(|_| at.time).or(search.found);
                None
            }
            Some(_) => Some(Pause::Arrived),
            None => met,
        };
        self.reached = pause.zip(self.watched.as_ref()).map(|(pause, watched)| {
            let block = coordinates(at.block, watched.grid);
            (Focus { block, warp: at.warp, lane: first(at.present) }, at.present, pause)
        });
        self.reached.is_some()
    }

    fn event(&mut self, at: &At, event: &Event) {
        if let Event::Exits(lanes) = *event {
            self.task.has_exited |=
                lanes == at.live && self.is_focused(at) && self.task.search.is_none();
        }
    }
}
