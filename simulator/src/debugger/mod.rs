//! Moves back and forth along a timeline.
//!
//! There is one schedule, the same as in a plain run. To step a warp is to run that schedule until
//! the warp is about to run another instruction, and to step back is to replay from a saved state.

mod history;
mod seek;
mod view;

use std::collections::BTreeSet;

pub use view::{Activity, PathView, RegisterView, VariableView};

use crate::lanes::LANES;
use crate::launch::number;
use crate::timeline::Watched;
use crate::{Site, Timeline, Visit};
use history::History;
use seek::{Goal, Search, Seeker, Task, WarpGoal};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Breakpoint {
    /// Before each instruction on this line of the PTX.
    Ptx(u32),
    /// On entering a line of the CUDA source that `.file` gives this number.
    Source { file: u32, line: u32 },
}

/// The thread that is shown. Its warp is the one that steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Focus {
    pub block: [u32; 3],
    pub warp: usize,
    pub lane: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// To the focused warp's next instruction.
    Step,
    /// To its next line of CUDA source or, where there is no line information, next instruction.
    StepLine,
    /// To its next barrier.
    StepToBarrier,
    /// To the next breakpoint that any warp reaches.
    Continue,
    /// To the next breakpoint that the focused warp reaches.
    ContinueWarp,
    StepBack,
    StepBackLine,
    /// To the last breakpoint that any warp reached.
    ContinueBack,
    /// To the first instruction of the stage of this number.
    Stage(usize),
    /// Shows a thread of the launch under way. If its block has not started or has ended, this goes
    /// to its warp's first instruction.
    Focus(Focus),
    /// To an instruction that the checker or the tracer names.
    Visit(Visit),
}

/// Why the debugger is standing still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pause {
    /// It is where it was asked to go.
    Arrived,
    Breakpoint,
    /// The focused warp exited, and the focus moved on to the warp that runs next.
    WarpExited,
    /// Going back found nothing earlier.
    NothingEarlier,
    Interrupted,
    /// The timeline has the fault, and the focus is on its thread.
    Fault,
    Finished,
}

pub struct Debugger {
    pub breakpoints: BTreeSet<Breakpoint>,
    timeline: Timeline,
    history: History,
    focus: Focus,
    pause: Pause,
    task: Option<Task>,
}

impl Debugger {
    /// It stands before the first instruction.
    pub fn new(timeline: Timeline) -> Self {
        let (history, focus) = (History::new(&timeline), Focus::default());
        let breakpoints = BTreeSet::new();
        let mut debugger =
            Self { breakpoints, timeline, history, focus, pause: Pause::Arrived, task: None };
        debugger.command(Command::Stage(0));
        debugger.run(1);
        debugger
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn focus(&self) -> Focus {
        self.focus
    }

    /// `None` while a command is under way.
    pub fn pause(&self) -> Option<Pause> {
        self.task.is_none().then_some(self.pause)
    }

    /// Starts a command, in place of any that is under way. [`Self::run`] carries it out.
    pub fn command(&mut self, command: Command) {
        use WarpGoal::{Barrier, Breakpoint, Instruction, Line};
        let now = self.timeline.time();
        let (goal, from) = match command {
            Command::Step | Command::StepBack => (Goal::Warp(Instruction), now + 1),
            Command::StepLine | Command::StepBackLine => (Goal::Warp(Line), now + 1),
            Command::StepToBarrier => (Goal::Warp(Barrier), now + 1),
            Command::ContinueWarp => (Goal::Warp(Breakpoint), now + 1),
            Command::Continue | Command::ContinueBack => (Goal::AnyBreakpoint, now + 1),
            Command::Stage(stage) => {
                (Goal::Stage(stage), if stage > self.timeline.stage { now } else { 0 })
            }
            Command::Visit(visit) => (Goal::Anything, visit.time),
            Command::Focus(focus) => {
                let Some(block) = self.block_number(focus) else { return };
                self.focus = focus;
                if self.block().is_some() {
                    self.task = None;
                    return;
                }
                let is_past =
                    self.timeline.simulation.as_ref().is_some_and(|s| block < s.blocks_started);
                let is_over = is_past || self.timeline.fault.is_some();
                (Goal::Warp(Instruction), if is_over { self.timeline.launch_time } else { now })
            }
        };
        let block = self.block_number(self.focus).unwrap_or(0);
        let mut task = Task {
            goal,
            from,
            warp: (self.timeline.launch_time, block, self.focus.warp),
            has_exited: false,
            search: None,
            pause: Pause::Arrived,
            thread: None,
            lane: None,
        };
        match command {
            Command::StepBack | Command::StepBackLine | Command::ContinueBack => {
                return self.search_before(task, Search { until: now, found: None, origin: now });
            }
            Command::Visit(visit) => task.thread = Some(visit.thread),
            Command::Focus(focus) => task.lane = Some(focus.lane),
            _ => task.has_exited = from > now && self.warp().is_none_or(|warp| warp.live == 0),
        }
        self.travel(task);
    }

    /// Ends the command under way at the next instruction.
    pub fn interrupt(&mut self) {
        if let Some(task) = self.task {
            self.travel(Task { pause: Pause::Interrupted, ..task.at(self.timeline.time()) });
        }
    }

    /// Works on the command for up to `steps`, and says whether the debugger has paused.
    pub fn run(&mut self, mut steps: u64) -> bool {
        while let Some(task) = self.task.filter(|_| steps > 0) {
            let (before, slice) =
                (self.timeline.time(), steps.min(self.history.steps_to_next(&self.timeline)));
            let mut seeker = Seeker {
                task,
                breakpoints: &self.breakpoints,
                watched: self.watched(),
                launch_time: self.timeline.launch_time,
                is_new_launch: false,
                reached: None,
            };
            let ended = self.timeline.advance(slice, &mut seeker);
            let Seeker { task, reached, .. } = seeker;
            steps -= (self.timeline.time() - before).clamp(1, steps);
            self.task = Some(task);
            match task.search {
                _ if !ended && reached.is_none() => self.history.save(&self.timeline),
                Some(Search { found: Some(time), .. }) => {
                    let pause = if task.goal == Goal::AnyBreakpoint {
                        Pause::Breakpoint
                    } else {
                        Pause::Arrived
                    };
                    self.travel(Task { pause, ..task.at(time) });
                }
                Some(search) => self.search_before(task, Search { until: task.from, ..search }),
                None => self.arrive(task, reached),
            }
        }
        self.task.is_none()
    }

    /// Takes up a task, from a saved state if its time has passed or one is nearer.
    fn travel(&mut self, task: Task) {
        let (now, saved) = (self.timeline.time(), self.history.latest(task.from));
        let is_spoilt = task.from == now && self.timeline.fault.is_some();
        if task.from < now || is_spoilt || saved.time() > now + 1 {
            self.timeline = saved.clone();
        }
        self.task = Some(task);
    }

    /// Searches the stretch between the last saved state and `search.until`.
    fn search_before(&mut self, task: Task, search: Search) {
        // A warp did nothing before its launch.
        let earliest = if task.goal == Goal::AnyBreakpoint { 0 } else { task.warp.0 };
        if search.until <= earliest {
            return self.travel(Task { pause: Pause::NothingEarlier, ..task.at(search.origin) });
        }
        let from = self.history.latest(search.until - 1).time();
        self.travel(Task { from, search: Some(search), ..task });
    }

    fn arrive(&mut self, task: Task, reached: Option<(Focus, u32, Pause)>) {
        self.task = None;
        let sizes = self.watched().map_or([1; 3], |watched| watched.block);
        let thread = |place| number(place, sizes).unwrap_or(0) as usize;
        if let Some((focus, present, pause)) = reached {
            self.pause = pause;
            let is_here = |lane: &usize| present >> lane & 1 == 1;
            let stays = (focus.block, focus.warp) == (self.focus.block, self.focus.warp);
            let kept = Some(self.focus.lane).filter(|lane| stays || is_here(lane));
            let lane = task.thread.map(|place| thread(place) % LANES).or(task.lane).or(kept);
            if pause != Pause::NothingEarlier {
                self.focus = Focus { lane: lane.unwrap_or(focus.lane), ..focus };
            }
        } else if let Some(fault) = &self.timeline.fault {
            let thread = thread(fault.thread);
            self.focus = Focus { block: fault.block, warp: thread / LANES, lane: thread % LANES };
            self.pause = Pause::Fault;
        } else {
            self.pause = Pause::Finished;
        }
    }

    fn watched(&self) -> Option<Watched> {
        let stage = self.timeline.stage;
        self.timeline.simulation.as_ref().map(|_| Watched::new(stage, &self.timeline.stages[stage]))
    }

    /// The number of the focus's block, if the launch has its thread.
    fn block_number(&self, focus: Focus) -> Option<u64> {
        let launch = &self.timeline.simulation.as_ref()?.launch;
        let exists = focus.lane < LANES && focus.warp < launch.threads().div_ceil(LANES);
        number(focus.block, launch.grid).filter(|_| exists)
    }

    /// Every instruction of the timeline's kernels, for telling where a breakpoint can stand.
    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.timeline
            .stages
            .iter()
            .flat_map(|stage| &stage.simulation.program.0.ops)
            .map(|op| op.site)
    }
}
