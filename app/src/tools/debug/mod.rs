//! The debugger: its commands, and what is kept of each pause.

mod controls;
mod memory;
mod registers;
mod warps;

use std::collections::BTreeSet;
use std::time::Duration;

use egui::{Rect, Ui};
use ptxplay_runtime::simulator::{Breakpoint, Command, Debugger, Focus, PathView, Site, Visit};
use serde_json::{Map, Value, json};
use web_time::Instant;

use self::memory::MemoryView;
use self::registers::Registers;
use super::replay::STEPS;
use super::{Jump, Target};
use crate::code::Language;
use crate::panels::form::sentence;
use crate::theme::Palette;
use crate::widgets;

/// How much of a frame a command may take.
const SLICE: Duration = Duration::from_millis(10);
/// Below this width, one part shows at a time.
const SIDE_BY_SIDE: f32 = 860.0;
/// Each part's name, tooltip, and share of the width.
const PARTS: [(&str, &str, f32); 3] = [
    ("Warps", "Where each warp of the block is, and which of its lanes take part", 0.27),
    ("Registers", "The registers of the chosen warp, in all its lanes", 0.47),
    ("Arrays", "Shared, global and local memory, and what has been printed", 0.26),
];

#[derive(Default)]
pub struct Debug {
    breakpoints: BTreeSet<Breakpoint>,
    /// `None` until the view is opened, and again after an edit.
    session: Option<Result<Session, String>>,
    /// A command that waits for the next frame.
    wish: Option<Command>,
    registers: Registers,
    memory: MemoryView,
    /// Which of [`PARTS`] a narrow window shows.
    part: usize,
}

struct Session {
    debugger: Debugger,
    /// Where a breakpoint can stand.
    stops: BTreeSet<Breakpoint>,
    /// Whether `stand` is of an earlier pause.
    is_moving: bool,
    stand: Stand,
}

/// The last pause, which stays on show while a command is under way.
#[derive(Default)]
struct Stand {
    stage: usize,
    focus: Focus,
    position: Option<PathView>,
    warps: Vec<Vec<PathView>>,
}

fn breakpoint(target: &Target, language: Language, line: u32) -> Option<Breakpoint> {
    match language {
        Language::Cuda => Some(Breakpoint::Source { file: target.source_file?, line }),
        Language::Ptx => Some(Breakpoint::Ptx(line)),
        Language::Wgsl => None,
    }
}

impl Session {
    fn new(target: &Target) -> Result<Self, String> {
        let timeline = target.job.timeline(&target.options);
        let debugger = Debugger::new(timeline.map_err(|error| sentence(&error.summary()))?);
        let stops = debugger.sites().flat_map(|site| {
            Language::ALL.map(|language| breakpoint(target, language, target.line(site, language)?))
        });
        let stops = stops.flatten().collect();
        Ok(Self { debugger, stops, is_moving: true, stand: Stand::default() })
    }
}

impl Debug {
    pub fn outdate(&mut self) {
        (self.session, self.wish) = (None, None);
        self.registers.forget();
        self.memory.forget();
    }

    fn session(&self) -> Option<&Session> {
        self.session.as_ref()?.as_ref().ok()
    }

    pub fn is_busy(&self) -> bool {
        self.wish.is_some() || self.session().is_some_and(|session| session.is_moving)
    }

    pub fn visit(&mut self, visit: Visit) {
        self.wish = Some(Command::Visit(visit));
    }

    /// The instruction that the chosen warp runs next.
    pub fn site(&self) -> Option<Site> {
        Some(self.session()?.stand.position.as_ref()?.site)
    }

    pub fn has_faulted(&self) -> bool {
        self.session().is_some_and(|session| session.debugger.timeline().fault().is_some())
    }

    /// Whether a line has a breakpoint; `None` if it can have none.
    pub fn is_stop(&self, target: &Target, language: Language, line: u32) -> Option<bool> {
        let stop = breakpoint(target, language, line)?;
        self.session()?.stops.contains(&stop).then(|| self.breakpoints.contains(&stop))
    }

    pub fn toggle(&mut self, target: &Target, language: Language, line: u32) {
        let Some(stop) = breakpoint(target, language, line) else { return };
        if !self.breakpoints.remove(&stop) {
            self.breakpoints.insert(stop);
        }
    }

    /// Works on the command under way. Gives the instruction at which it has just paused.
    pub fn tick(&mut self, ctx: &egui::Context, target: &Target) -> Option<Site> {
        let session = self.session.get_or_insert_with(|| Session::new(target));
        let (wish, session) = (self.wish.take(), session.as_mut().ok()?);
        let debugger = &mut session.debugger;
        self.breakpoints.retain(|stop| session.stops.contains(stop));
        debugger.breakpoints.clone_from(&self.breakpoints);
        if let Some(command) = wish {
            debugger.command(command);
        } else if !session.is_moving {
            return None;
        }
        let started = Instant::now();
        while !debugger.run(STEPS) && started.elapsed() < SLICE {}
        session.is_moving = debugger.pause().is_none();
        if session.is_moving {
            ctx.request_repaint();
            return None;
        }
        session.stand = Stand {
            stage: debugger.timeline().stage(),
            focus: debugger.focus(),
            position: debugger.position(),
            warps: debugger.warps(),
        };
        self.registers.update(target, debugger);
        self.memory.update(target, debugger);
        self.site()
    }

    pub fn ui(&mut self, ui: &mut Ui, target: &Target, has_keys: bool) -> Option<Jump> {
        let session = match self.session.as_mut()? {
            Ok(session) => session,
            Err(why) => {
                widgets::problem(ui, why);
                return None;
            }
        };
        let mut wish = controls::bar(ui, target, session, &mut self.breakpoints, has_keys);
        let jump = controls::status(ui, target, session, &self.breakpoints);
        let is_wide = ui.available_width() >= SIDE_BY_SIDE;
        if !is_wide {
            ui.horizontal(|ui| {
                for (index, (label, tooltip, _)) in PARTS.into_iter().enumerate() {
                    if widgets::tab(ui, self.part == index, label).on_hover_text(tooltip).clicked()
                    {
                        self.part = index;
                    }
                }
            });
        }
        let (_, room) = ui.allocate_space(ui.available_size());
        let border = egui::Stroke::new(1.0, Palette::of(ui).border);
        ui.painter().hline(room.x_range(), room.top(), border);
        let mut left = room.left();
        for (index, (label, tooltip, share)) in PARTS.into_iter().enumerate() {
            if !is_wide && index != self.part {
                continue;
            }
            let width = if is_wide { (room.width() - 40.0) * share } else { room.width() };
            let rect = Rect::from_x_y_ranges(left..=left + width, room.top() + 6.0..=room.bottom());
            if left > room.left() {
                ui.painter().vline(left - 10.0, room.y_range(), border);
            }
            left += width + 20.0;
            let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(label).max_rect(rect));
            if session.is_moving {
                ui.disable();
            }
            let title = |ui: &mut Ui| {
                if is_wide {
                    ui.scope(|ui| widgets::section(ui, label)).response.on_hover_text(tooltip);
                }
            };
            let focus = match index {
                0 => warps::ui(ui, target, &session.stand, title),
                1 => self.registers.ui(ui, &session.stand, title),
                _ => {
                    self.memory.ui(ui, target, &session.debugger, title);
                    None
                }
            };
            wish = focus.map(Command::Focus).or(wish);
        }
        if wish.is_some() {
            self.wish = wish;
            ui.ctx().request_repaint();
        }
        jump
    }

    pub fn observe(&self, target: &Target) -> Value {
        let Some(session @ Session { debugger, stand, .. }) = self.session() else {
            return Value::Null;
        };
        let line = |language| self.site().and_then(|site| target.line(site, language));
        let registers = self.registers.lane(stand.focus.lane).map(|(name, it)| (name, it.into()));
        json!({
            "pause": debugger.pause().filter(|_| !session.is_moving).map(|it| format!("{it:?}")),
            "time": debugger.timeline().time(),
            "block": stand.focus.block,
            "warp": stand.focus.warp,
            "lane": stand.focus.lane,
            "ptx_line": line(Language::Ptx),
            "cuda_line": line(Language::Cuda),
            "active": stand.position.as_ref().map(|path| path.active),
            "registers": Map::from_iter(registers),
            "array": self.memory.observe(target, debugger),
        })
    }
}
