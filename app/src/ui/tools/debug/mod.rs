//! The debugger: its commands, and what is kept of each pause.

mod controls;
mod memory;
mod registers;
mod warps;

use std::collections::{BTreeSet, VecDeque};

use egui::{Rect, Ui};
use ptxplay_launch::{Array, Element};
use ptxplay_session::client::{Pending, Poll};
use ptxplay_session::protocol::Failure;
use ptxplay_session::protocol::tools::{self, DebugAction, DebuggerState, Paused};
use ptxplay_simulator::{Breakpoint, Command, Site, Visit};
use serde_json::{Map, Value, json};

use self::memory::MemoryView;
use self::registers::Registers;
use super::{Jump, Target};
use crate::ui::code::Language;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use crate::ui::wording::sentence;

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
    /// Where a breakpoint can stand, once the session has said.
    stops: Option<BTreeSet<Breakpoint>>,
    /// The last pause, which stays on show while a command is under way.
    paused: Option<Paused>,
    /// How many instructions have run, while a command is under way.
    moving: Option<u64>,
    /// The session is asked one thing at a time, so that none is lost or done twice.
    pending: Option<Pending<Result<DebuggerState, Failure>>>,
    queued: VecDeque<DebugAction>,
    /// The session whose debugger this shows.
    session_number: u64,
    failure: Option<String>,
    registers: Registers,
    memory: MemoryView,
    /// Which of [`PARTS`] a narrow window shows.
    part: usize,
}

/// One element's bytes as text.
fn element_text(element: Element, bytes: &[u8]) -> String {
    Array::new(element, &[], bytes.to_vec()).map(|array| array.text(0)).unwrap_or_default()
}

fn breakpoint(target: &Target, language: Language, line: u32) -> Option<Breakpoint> {
    match language {
        Language::Cuda => Some(Breakpoint::Source { file: target.summary.source_file?, line }),
        Language::Ptx => Some(Breakpoint::Ptx(line)),
        Language::Wgsl => None,
    }
}

impl Debug {
    pub fn outdate(&mut self) {
        (self.stops, self.paused, self.moving, self.pending, self.failure) = Default::default();
        self.queued.clear();
        self.registers.forget();
        self.memory.forget();
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some() || !self.queued.is_empty()
    }

    pub fn visit(&mut self, visit: Visit) {
        self.queued.push_back(DebugAction::Command(Command::Visit(visit)));
    }

    /// The instruction that the chosen warp runs next.
    pub fn site(&self) -> Option<Site> {
        Some(self.paused.as_ref()?.position.as_ref()?.site)
    }

    pub fn has_faulted(&self) -> bool {
        self.paused.as_ref().is_some_and(|paused| paused.fault.is_some())
    }

    /// Whether a line has a breakpoint; `None` if it can have none.
    pub fn is_stop(&self, target: &Target, language: Language, line: u32) -> Option<bool> {
        let stop = breakpoint(target, language, line)?;
        self.stops.as_ref()?.contains(&stop).then(|| self.breakpoints.contains(&stop))
    }

    pub fn toggle(&mut self, target: &Target, language: Language, line: u32) {
        let Some(stop) = breakpoint(target, language, line) else { return };
        if !self.breakpoints.remove(&stop) {
            self.breakpoints.insert(stop);
        }
    }

    /// Takes in the session's answer, and asks the next thing. Gives the instruction at which the
    /// debugger has just paused.
    pub fn tick(&mut self, target: &Target) -> Option<Site> {
        // A new session's debugger is at the start.
        let session_number = target.client.session_number();
        if std::mem::replace(&mut self.session_number, session_number) != session_number
            && self.stops.is_some()
        {
            self.outdate();
        }
        let answer = match self.pending.as_ref().map(Pending::poll) {
            Some(Poll::Waiting) => return None,
            None => None,
            Some(Poll::Ready(answer)) => Some(answer.map_err(|it| sentence(it.summary()))),
            Some(Poll::Abandoned) => Some(Err(target.client.why_abandoned())),
        };
        self.pending = None;
        let has_moved = match answer {
            None => false,
            Some(Ok(state)) => self.take(state, target),
            Some(Err(why)) => {
                self.failure = Some(why);
                false
            }
        };
        if self.failure.is_some() {
            self.queued.clear();
            return None;
        }
        let goes_on = self.paused.is_none() || self.moving.is_some();
        let action = self.queued.pop_front().or(goes_on.then_some(DebugAction::Continue));
        self.pending = action.map(|action| {
            target.client.call(tools::Debug {
                job: target.job.id(),
                action,
                breakpoints: self.breakpoints.clone(),
                array: self.memory.wanted(),
                has_stops: self.stops.is_some(),
            })
        });
        self.site().filter(|_| has_moved)
    }

    /// Whether it has paused somewhere new.
    fn take(&mut self, state: DebuggerState, target: &Target) -> bool {
        if let Some(stops) = state.stops {
            self.breakpoints.retain(|stop| stops.contains(stop));
            self.stops = Some(stops);
        }
        self.moving = state.paused.is_none().then_some(state.time);
        let Some(mut paused) = state.paused else { return false };
        self.registers.update(target, &mut paused);
        self.memory.update(&mut paused);
        let place = |paused: &Paused| (paused.time, paused.focus, paused.reason);
        let has_moved = self.paused.as_ref().map(place) != Some(place(&paused));
        self.paused = Some(paused);
        has_moved
    }

    fn queue(&mut self, action: DebugAction) {
        // A dragged field asks in every frame, and only its latest value matters.
        let is_focus = |it: &DebugAction| matches!(it, DebugAction::Command(Command::Focus(_)));
        self.queued.pop_back_if(|last| is_focus(last) && is_focus(&action));
        self.queued.push_back(action);
    }

    pub fn ui(&mut self, ui: &mut Ui, target: &Target, has_keys: bool) -> Option<Jump> {
        if let Some(why) = &self.failure {
            widgets::problem(ui, why);
            return None;
        }
        let is_moving = self.moving.is_some();
        let paused = self.paused.as_ref();
        let command = controls::bar(ui, target, paused, is_moving, &mut self.breakpoints, has_keys);
        let mut action = command.map(DebugAction::Command);
        let mut jump = None;
        match (self.moving, paused) {
            (Some(time), _) => {
                action = controls::running(ui, time).then_some(DebugAction::Interrupt).or(action)
            }
            (None, Some(paused)) => jump = controls::status(ui, target, paused, &self.breakpoints),
            (None, None) => {}
        }
        if let Some(action) = self.parts(ui, target).or(action) {
            self.queue(action);
            ui.ctx().request_repaint();
        }
        jump
    }

    /// The warps, the registers and the arrays.
    fn parts(&mut self, ui: &mut Ui, target: &Target) -> Option<DebugAction> {
        let (paused, mut action) = (self.paused.as_ref()?, None);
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
            if self.moving.is_some() {
                ui.disable();
            }
            let title = |ui: &mut Ui| {
                if is_wide {
                    ui.scope(|ui| widgets::section(ui, label)).response.on_hover_text(tooltip);
                }
            };
            let focus = |focus| DebugAction::Command(Command::Focus(focus));
            let asked = match index {
                0 => warps::ui(ui, target, paused, title).map(focus),
                1 => self.registers.ui(ui, paused, title).map(focus),
                _ => self.memory.ui(ui, paused, title).then_some(DebugAction::Continue),
            };
            action = asked.or(action);
        }
        action
    }

    pub fn observe(&self, target: &Target) -> Value {
        let Some(paused) = &self.paused else { return Value::Null };
        let line = |language| self.site().and_then(|site| target.line(site, language));
        let registers = self.registers.lane(paused.focus.lane).map(|(name, it)| (name, it.into()));
        json!({
            "pause": self.moving.is_none().then(|| format!("{:?}", paused.reason)),
            "time": self.moving.unwrap_or(paused.time),
            "block": paused.focus.block,
            "warp": paused.focus.warp,
            "lane": paused.focus.lane,
            "ptx_line": line(Language::Ptx),
            "cuda_line": line(Language::Cuda),
            "active": paused.position.as_ref().map(|path| path.active),
            "registers": Map::from_iter(registers),
            "array": self.memory.observe(),
        })
    }
}
