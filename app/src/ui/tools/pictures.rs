//! Which threads touch an element, and which elements a thread touches.

use std::collections::BTreeMap;

use egui::{Rect, RichText, Ui};
use ptxplay_session::protocol::tools::{Access, AccessPlace, Accesses, Storage, Trace, Traced};
use ptxplay_simulator::{AccessKind, Site};
use serde_json::{Value, json};

use super::cells::{Cells, Marks, Use, gallery, legend};
use super::replay::Replay;
use super::target::{choose_block, choose_index, coordinates, number, place_of};
use super::{Jump, Target};
use crate::ui::theme::Palette;
use crate::ui::wording::grouped;

/// More arrays than this are shown a page at a time.
const PAGE: usize = 5;

pub struct Pictures {
    /// `None` is the first launch that is not set-up.
    stage: Option<usize>,
    block: [u32; 3],
    choice: Traced,
    page: usize,
    storages: Vec<Storage>,
    /// `None` after a change, until the next frame.
    replay: Option<Replay<Accesses>>,
    /// Of the block's threads, and of each storage's elements.
    threads: Marks,
    elements: Vec<Marks>,
    /// Each instruction that made an access, and how.
    sites: BTreeMap<u32, (Site, Use)>,
}

impl Default for Pictures {
    fn default() -> Self {
        Self {
            stage: None,
            block: [0; 3],
            choice: Traced::Thread(0),
            page: 0,
            storages: Vec::new(),
            replay: None,
            threads: Marks::default(),
            elements: Vec::new(),
            sites: BTreeMap::new(),
        }
    }
}

impl Pictures {
    pub fn outdate(&mut self) {
        self.replay = None;
    }

    pub fn is_busy(&self) -> bool {
        self.replay.as_ref().is_none_or(Replay::is_running)
    }

    pub fn sites(&self) -> impl Iterator<Item = (Site, Use)> {
        self.sites.values().copied()
    }

    fn stage(&self, target: &Target) -> usize {
        let main = target.file.launches.iter().position(|launch| !launch.once);
        self.stage.or(main).unwrap_or(0).min(target.launches().len() - 1)
    }

    fn accesses(&self) -> &[Access] {
        self.replay.as_ref().and_then(Replay::seen).map_or(&[], |seen| &seen.listed)
    }

    pub fn tick(&mut self, target: &Target) {
        let Some(replay) = &mut self.replay else { return self.start(target) };
        if !replay.tick() {
            return;
        }
        if let Some(seen) = replay.seen() {
            (self.storages, self.choice) = (seen.storages.clone(), seen.traced);
            self.page = self.page.min(self.storages.len().saturating_sub(1) / PAGE);
        }
        // An element's threads may all be of other blocks, or of another launch.
        let (stage, accesses) = (self.stage(target), self.accesses());
        let is_here = |it: &Access| (it.visit.stage, it.visit.block) == (stage, self.block);
        let nearest = accesses.iter().find(|it| it.visit.stage == stage);
        if let Some(access) = nearest.filter(|_| !accesses.iter().any(is_here)) {
            self.block = access.visit.block;
        }
        self.mark(target);
    }

    fn start(&mut self, target: &Target) {
        let launch = self.stage(target);
        let grid = target.launches()[launch].grid;
        self.block = [0, 1, 2].map(|axis| self.block[axis].min(grid[axis].saturating_sub(1)));
        let (block, traced) = (self.block, self.choice);
        let trace = move |replay| Trace { replay, launch, block, traced };
        self.replay = Some(Replay::start((&target.client, &target.job), u64::MAX, trace));
        self.mark(target);
    }

    fn mark(&mut self, target: &Target) {
        let stage = self.stage(target);
        let sizes = target.launches()[stage].block;
        let (mut threads, mut sites) = (Marks::default(), BTreeMap::new());
        let mut elements = Vec::from_iter(self.storages.iter().map(|_| Marks::default()));
        for access in self.accesses() {
            let (visit, how) = (access.visit, Use::of(access.kind));
            sites.insert(visit.site.span.start, (visit.site, how));
            if let Traced::Element { .. } = self.choice {
                if (visit.stage, visit.block) == (stage, self.block) {
                    threads.add(number(visit.thread, sizes).into(), how);
                }
                continue;
            }
            if let AccessPlace::Elements(storage, range) = &access.place {
                range.clone().for_each(|index| elements[*storage].add(index, how));
            }
        }
        (self.threads, self.elements, self.sites) = (threads, elements, sites);
    }

    pub fn ui(&mut self, ui: &mut Ui, target: &Target) -> Option<Jump> {
        self.replay.as_ref()?;
        let (before, block) = ((self.stage(target), self.choice), self.block);
        self.toolbar(ui, target);
        let (_, room) = ui.allocate_space(ui.available_size());
        let (pictures, list) = match room.width() >= 620.0 {
            true => room.split_left_right_at_x(room.right() - (room.width() * 0.3).max(240.0)),
            false => room.split_top_bottom_at_fraction(0.6),
        };
        let child = |ui: &mut Ui, id: &str, rect: Rect| {
            ui.new_child(egui::UiBuilder::new().id_salt(id).max_rect(rect))
        };
        // The list is of the choice as it was traced, so it is drawn before a click changes that.
        let is_current = before == (self.stage(target), self.choice);
        let jump = is_current.then(|| self.list(&mut child(ui, "list", list), target)).flatten();
        let pictures = pictures.with_max_x(pictures.right() - 10.0);
        self.pictures(&mut child(ui, "pictures", pictures), target, before.0);

        let is_global = matches!(self.choice, Traced::Element { storage, .. } if self.storages[storage].variable.is_none());
        if before != (self.stage(target), self.choice) || block != self.block && !is_global {
            self.replay = None;
            ui.ctx().request_repaint();
        } else if block != self.block {
            self.mark(target);
        }
        jump
    }

    fn toolbar(&mut self, ui: &mut Ui, target: &Target) {
        let (palette, mut stage) = (Palette::of(ui), self.stage(target));
        let step = &target.launches()[stage];
        ui.horizontal_wrapped(|ui| {
            if target.choose_stage(ui, &mut stage) {
                (self.stage, self.choice) = (Some(stage), Traced::Thread(0));
            }
            choose_block(ui, &mut self.block, step.grid);
            match &mut self.choice {
                Traced::Thread(thread) => {
                    ui.weak("Thread");
                    choose_index(ui, "Thread", thread, step.block.iter().product::<u32>().into());
                }
                Traced::Element { storage, index } => {
                    ui.weak("Element");
                    choose_index(ui, "Element", index, self.storages[*storage].elements());
                }
            }
            if self.storages.len() > PAGE {
                ui.weak("Page");
                let pages = self.storages.len().div_ceil(PAGE) as u64;
                choose_index(ui, "Page of arrays", &mut self.page, pages);
            }
            ui.add_space(8.0);
            legend(ui, &Use::ALL.map(|how| (how.color(palette), how.name())));
            ui.add_space(8.0);
            let hint = RichText::new("Click a thread or an element.").small().weak();
            ui.add(egui::Label::new(hint).extend());
        });
    }

    fn pictures(&mut self, ui: &mut Ui, target: &Target, stage: usize) {
        let step = &target.launches()[stage];
        let (sizes, first) = (step.block, self.page * PAGE);
        let threads = Cells {
            title: format!("threads of block {}", coordinates(self.block, step.grid)),
            count: sizes.iter().product::<u32>().into(),
            columns: (sizes[1] * sizes[2] > 1).then_some(sizes[0].into()),
            marks: &self.threads,
            chosen: if let Traced::Thread(it) = self.choice { Some(it.into()) } else { None },
            name: Box::new(|it| {
                let thread = coordinates(place_of(it as u32, sizes), sizes);
                format!("Thread {thread}: warp {}, lane {}", it / 32, it % 32)
            }),
        };
        let arrays = self.storages.iter().enumerate().skip(first).take(PAGE);
        let arrays = arrays.map(|(storage, array)| Cells {
            title: array.title(),
            count: array.elements(),
            columns: (array.shape.len() > 1).then(|| array.elements() / array.shape[0]),
            marks: &self.elements[storage],
            chosen: match self.choice {
                Traced::Element { storage: it, index } if it == storage => Some(index),
                Traced::Element { .. } | Traced::Thread(_) => None,
            },
            name: Box::new(|index| match array.variable {
                Some(_) => {
                    let word = index * array.element.bytes() as u64 / 4;
                    format!("{}, bank {} from its start", array.subscripted(index), word % 32)
                }
                None => array.subscripted(index),
            }),
        });
        let clicked = gallery(ui, &Vec::from_iter([threads].into_iter().chain(arrays)));
        self.choice = match clicked {
            None => self.choice,
            Some((0, thread)) => Traced::Thread(thread as u32),
            Some((tile, index)) => Traced::Element { storage: first + tile - 1, index },
        };
    }

    fn subject(&self, target: &Target) -> String {
        match self.choice {
            Traced::Thread(thread) => {
                let sizes = target.launches()[self.stage(target)].block;
                format!("Thread {}", coordinates(place_of(thread, sizes), sizes))
            }
            Traced::Element { storage, index } => {
                self.storages.get(storage).map(|it| it.subscripted(index)).unwrap_or_default()
            }
        }
    }

    fn describe(&self, target: &Target, access: &Access) -> String {
        let verb = match access.kind {
            AccessKind::Read => "reads",
            AccessKind::Write => "writes",
            _ => "updates",
        };
        if let Traced::Element { .. } = self.choice {
            return format!("{} {verb}", target.thread(&access.visit));
        }
        match &access.place {
            AccessPlace::Other(place) => format!("{verb} {}", place.replace('`', "")),
            AccessPlace::Elements(storage, range) => {
                let first = self.storages[*storage].subscripted(range.start);
                match range.end - range.start {
                    ..=1 => format!("{verb} {first}"),
                    count => format!("{verb} {first} +{}", count - 1),
                }
            }
        }
    }

    fn list(&mut self, ui: &mut Ui, target: &Target) -> Option<Jump> {
        let (palette, subject) = (Palette::of(ui), self.subject(target));
        let count = self.replay.as_ref()?.seen().map(|seen| seen.count);
        let tail = match count {
            None => String::new(),
            Some(1) => ": 1 access".to_owned(),
            Some(count) => format!(": {} accesses", grouped(count)),
        };
        ui.add(egui::Label::new(RichText::new(subject + &tail).color(palette.strong)).truncate());
        self.replay.as_mut()?.ui(ui, "Tracing");
        let replay = self.replay.as_ref()?;
        replay.fault_note(ui);
        let (accesses, count) = replay.seen().map(|seen| (&seen.listed, seen.count))?;
        if count > accesses.len() as u64 {
            ui.weak(format!("Only the first {} are shown.", grouped(accesses.len() as u64)));
        }
        let mut jump = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 22.0;
        ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, 22.0, accesses.len(), |ui, rows| {
            for access in &accesses[rows] {
                let (visit, color) = (access.visit, Use::of(access.kind).color(palette));
                let text = RichText::new(self.describe(target, access)).size(13.5).color(color);
                let place = RichText::new(target.short_place(visit.site)).small().weak();
                let button = egui::Button::new(text).right_text(place).frame_when_inactive(false);
                let button =
                    button.truncate().min_size(egui::vec2(ui.available_width() - 6.0, 22.0));
                let kernel = &target.launches()[visit.stage].kernel;
                let tooltip = format!(
                    "{}, in launch {} ({kernel}). Click to open the debugger here",
                    target.place(visit.site),
                    visit.stage + 1
                );
                if ui.add(button).on_hover_text(tooltip).clicked() {
                    jump = Some(Jump::Debug(visit));
                }
            }
        });
        jump
    }

    pub fn observe(&self, target: &Target) -> Value {
        if self.is_busy() {
            return Value::Null;
        }
        let marked = |marks: &Marks| {
            Vec::from_iter(marks.0.iter().take(256).map(|(index, how)| json!([index, how.name()])))
        };
        let arrays = self.storages.iter().zip(&self.elements);
        let accesses = self.accesses().iter().take(256).map(|access| self.describe(target, access));
        json!({
            "subject": self.subject(target),
            "block": self.block,
            "threads": marked(&self.threads),
            "elements": BTreeMap::from_iter(arrays.map(|(it, marks)| (it.title(), marked(marks)))),
            "accesses": Vec::from_iter(accesses),
        })
    }
}
