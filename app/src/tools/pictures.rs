//! Which threads touch an element, and which elements a thread touches.

use std::collections::BTreeMap;

use egui::{Rect, RichText, Ui};
use ptxplay_runtime::simulator::{AccessKind, Site, Subject, Touch, Tracer};
use serde_json::{Value, json};

use super::cells::{Cells, Marks, Use, gallery, legend};
use super::replay::{Replay, fault_note};
use super::storage::Storage;
use super::target::{choose_block, choose_index, coordinates, number, place_of};
use super::{Jump, Target};
use crate::theme::Palette;
use crate::widgets::grouped;

/// More arrays than this are shown a page at a time.
const PAGE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Choice {
    /// By its number in the block.
    Thread(u32),
    Element {
        storage: usize,
        index: u64,
    },
}

pub struct Pictures {
    /// `None` is the first launch that is not set-up.
    stage: Option<usize>,
    block: [u32; 3],
    choice: Choice,
    page: usize,
    storages: Vec<Storage>,
    /// `None` after a change, until the next frame.
    replay: Option<Replay<Tracer>>,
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
            choice: Choice::Thread(0),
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
        self.stage.or(main).unwrap_or(0).min(target.job.steps().len() - 1)
    }

    fn touches(&self) -> &[Touch] {
        self.replay.as_ref().and_then(Replay::tool).map_or(&[], Tracer::touches)
    }

    pub fn tick(&mut self, ctx: &egui::Context, target: &Target) {
        let Some(replay) = &mut self.replay else { return self.start(ctx, target) };
        if !replay.tick(ctx) {
            return;
        }
        // An element's threads may all be of other blocks, or of another launch.
        let (stage, touches) = (self.stage(target), self.touches());
        let is_here = |touch: &Touch| (touch.visit.stage, touch.visit.block) == (stage, self.block);
        let nearest = touches.iter().find(|it| it.visit.stage == stage);
        if let Some(touch) = nearest.filter(|_| !touches.iter().any(is_here)) {
            self.block = touch.visit.block;
        }
        self.mark(target);
    }

    fn start(&mut self, ctx: &egui::Context, target: &Target) {
        let stage = self.stage(target);
        let step = &target.job.steps()[stage];
        self.storages = Storage::all(target, stage);
        self.page = self.page.min(self.storages.len().saturating_sub(1) / PAGE);
        self.block = [0, 1, 2].map(|axis| self.block[axis].min(step.grid[axis].saturating_sub(1)));
        // An edit may have taken away what was chosen.
        let element = match self.choice {
            Choice::Element { storage, index } => (self.storages.get(storage))
                .filter(|storage| index < storage.len())
                .and_then(|storage| storage.subject(target, index, stage, self.block)),
            Choice::Thread(_) => None,
        };
        let subject = element.unwrap_or_else(|| {
            let threads: u32 = step.block().iter().product();
            let thread = if let Choice::Thread(it) = self.choice { it.min(threads - 1) } else { 0 };
            self.choice = Choice::Thread(thread);
            Subject::Thread { stage, block: self.block, thread: place_of(thread, step.block()) }
        });
        let make = move |timeline| Tracer::new(timeline, subject);
        self.replay = Some(Replay::start(ctx, &target.job, &target.options, make));
        self.mark(target);
    }

    fn mark(&mut self, target: &Target) {
        let stage = self.stage(target);
        let sizes = target.job.steps()[stage].block();
        let (mut threads, mut sites) = (Marks::default(), BTreeMap::new());
        let mut elements = Vec::from_iter(self.storages.iter().map(|_| Marks::default()));
        for touch in self.touches() {
            let (visit, how) = (touch.visit, Use::of(touch.kind));
            sites.insert(visit.site.span.start, (visit.site, how));
            if let Choice::Element { .. } = self.choice {
                if (visit.stage, visit.block) == (stage, self.block) {
                    threads.add(number(visit.thread, sizes).into(), how);
                }
                continue;
            }
            for (storage, marks) in self.storages.iter().zip(&mut elements) {
                storage
                    .touched(target, touch)
                    .into_iter()
                    .flatten()
                    .for_each(|it| marks.add(it, how));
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

        let is_global = matches!(self.choice, Choice::Element { storage, .. } if self.storages[storage].variable.is_none());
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
        let step = &target.job.steps()[stage];
        ui.horizontal_wrapped(|ui| {
            if target.choose_stage(ui, &mut stage) {
                (self.stage, self.choice) = (Some(stage), Choice::Thread(0));
            }
            choose_block(ui, &mut self.block, step.grid);
            match &mut self.choice {
                Choice::Thread(thread) => {
                    ui.weak("Thread");
                    choose_index(ui, "Thread", thread, step.block().iter().product::<u32>().into());
                }
                Choice::Element { storage, index } => {
                    ui.weak("Element");
                    choose_index(ui, "Element", index, self.storages[*storage].len());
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
        let step = &target.job.steps()[stage];
        let (sizes, first) = (step.block(), self.page * PAGE);
        let threads = Cells {
            title: format!("threads of block {}", coordinates(self.block, step.grid)),
            count: sizes.iter().product::<u32>().into(),
            columns: (sizes[1] * sizes[2] > 1).then_some(sizes[0].into()),
            marks: &self.threads,
            chosen: if let Choice::Thread(it) = self.choice { Some(it.into()) } else { None },
            name: Box::new(|it| {
                let thread = coordinates(place_of(it as u32, sizes), sizes);
                format!("Thread {thread}: warp {}, lane {}", it / 32, it % 32)
            }),
        };
        let arrays = self.storages.iter().enumerate().skip(first).take(PAGE);
        let arrays = arrays.map(|(storage, array)| Cells {
            title: array.title(),
            count: array.len(),
            columns: (array.shape.len() > 1).then(|| array.len() / array.shape[0]),
            marks: &self.elements[storage],
            chosen: match self.choice {
                Choice::Element { storage: it, index } if it == storage => Some(index),
                Choice::Element { .. } | Choice::Thread(_) => None,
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
            Some((0, thread)) => Choice::Thread(thread as u32),
            Some((tile, index)) => Choice::Element { storage: first + tile - 1, index },
        };
    }

    fn subject(&self, target: &Target) -> String {
        match self.choice {
            Choice::Thread(thread) => {
                let sizes = target.job.steps()[self.stage(target)].block();
                format!("Thread {}", coordinates(place_of(thread, sizes), sizes))
            }
            Choice::Element { storage, index } => {
                self.storages.get(storage).map(|it| it.subscripted(index)).unwrap_or_default()
            }
        }
    }

    fn describe(&self, target: &Target, touch: &Touch) -> String {
        let verb = match touch.kind {
            AccessKind::Read => "reads",
            AccessKind::Write => "writes",
            _ => "updates",
        };
        if let Choice::Element { .. } = self.choice {
            return format!("{} {verb}", target.thread(&touch.visit));
        }
        let named = self.storages.iter().find_map(|storage| {
            let range = storage.touched(target, touch)?;
            let more =
                (range.end - range.start > 1).then(|| format!(" +{}", range.end - range.start - 1));
            Some(storage.subscripted(range.start) + &more.unwrap_or_default())
        });
        let other = || target.job.describe(&touch.location).replace('`', "");
        format!("{verb} {}", named.unwrap_or_else(other))
    }

    fn list(&mut self, ui: &mut Ui, target: &Target) -> Option<Jump> {
        let (palette, subject) = (Palette::of(ui), self.subject(target));
        let count = self.replay.as_ref()?.tool().map(Tracer::count);
        let tail = match count {
            None => String::new(),
            Some(1) => ": 1 access".to_owned(),
            Some(count) => format!(": {} accesses", grouped(count)),
        };
        ui.add(egui::Label::new(RichText::new(subject + &tail).color(palette.strong)).truncate());
        self.replay.as_mut()?.ui(ui, "Tracing");
        let tracer = self.replay.as_ref()?.tool()?;
        fault_note(ui, tracer.timeline());
        let touches = tracer.touches();
        if tracer.count() > touches.len() as u64 {
            ui.weak(format!("Only the first {} are shown.", grouped(touches.len() as u64)));
        }
        let mut jump = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 22.0;
        ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, 22.0, touches.len(), |ui, rows| {
            for touch in &touches[rows] {
                let (visit, color) = (touch.visit, Use::of(touch.kind).color(palette));
                let text = RichText::new(self.describe(target, touch)).size(13.5).color(color);
                let place = RichText::new(target.short_place(visit.site)).small().weak();
                let button = egui::Button::new(text).right_text(place).frame_when_inactive(false);
                let button =
                    button.truncate().min_size(egui::vec2(ui.available_width() - 6.0, 22.0));
                let kernel = &target.job.steps()[visit.stage].kernel.short_name;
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
        let accesses = self.touches().iter().take(256).map(|touch| self.describe(target, touch));
        json!({
            "subject": self.subject(target),
            "block": self.block,
            "threads": marked(&self.threads),
            "elements": BTreeMap::from_iter(arrays.map(|(it, marks)| (it.title(), marked(marks)))),
            "accesses": Vec::from_iter(accesses),
        })
    }
}
