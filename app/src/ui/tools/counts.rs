//! What the launches cost by the simulator's count, in all and line by line.

use std::collections::BTreeMap;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, FontId, Rect, RichText, Sense, Ui, pos2, vec2};
use ptxplay_kernels::Entry;
use ptxplay_session::client::JobHandle;
use ptxplay_session::protocol::JobSource;
use ptxplay_session::protocol::tools::{LineCounts, Lines, Profile};
use ptxplay_simulator::{self as simulator, Site};
use serde_json::{Value, json};

use super::replay::Replay;
use super::{Jump, Target};
use crate::ui::code::Language;
use crate::ui::theme::Palette;
use crate::ui::views::number;
use crate::ui::widgets::{self, paragraph};
use crate::ui::wording::{counted, grouped, sentence};
use ptxplay_session::workspace::{Download, Workspace};

const MOST_HINTS: usize = 12;

struct Measure {
    name: &'static str,
    tooltip: &'static str,
    of: fn(&simulator::Counts) -> Option<f64>,
    /// What a full bar stands for, if there is a most.
    full: Option<f64>,
}

const MEASURES: [Measure; 5] = [
    Measure {
        name: "Instructions run",
        tooltip: "PTX instructions, counted once for each warp that ran one. Fewer is better",
        of: |counts| Some(counts.runs as f64),
        full: None,
    },
    Measure {
        name: "Active lanes",
        tooltip: "How many of a warp's 32 lanes took part in an instruction, on average. More is better",
        of: simulator::Counts::lanes_per_run,
        full: Some(32.0),
    },
    Measure {
        name: "Divergent branches",
        tooltip: "Branches at which the lanes of a warp went different ways, one after the other. Fewer is better",
        of: |counts| Some(counts.divergent_branches as f64),
        full: None,
    },
    Measure {
        name: "Sectors a request",
        tooltip: "The 32-byte sectors of global memory that one warp's load or store touched. 32 floats side by side take 4",
        of: simulator::Counts::sectors_per_request,
        full: Some(32.0),
    },
    Measure {
        name: "Conflicts a request",
        tooltip: "The extra turns that one warp's access to shared memory took, because lanes wanted different words of one bank. 0 is best",
        of: simulator::Counts::conflicts_per_request,
        full: Some(31.0),
    },
];

#[derive(Default)]
pub struct Counts {
    replay: Option<Replay<LineCounts>>,
    /// What lines waste, the most first.
    hints: Vec<(Site, String)>,
    /// The other half of the lesson, as the gallery has it.
    rival: Option<(&'static Entry, Rival)>,
}

enum Rival {
    Loading(Download),
    Counting(Box<Replay<LineCounts>>),
    Failed(String),
}

/// The other half of a lesson that is about cost, and not about a mistake.
pub fn rival(entry: &Entry) -> Option<&'static Entry> {
    let partner = ptxplay_kernels::find(entry.partner?)?;
    entry.finding.or(partner.finding).is_none().then_some(partner)
}

/// To a tenth, without a needless `.0`.
pub fn figure(value: f64) -> String {
    if value >= 1000.0 { grouped(value as u64) } else { number((value * 10.0).round() / 10.0, 4) }
}

fn worst_hints(counts: &LineCounts) -> Vec<(Site, String)> {
    let mut hints = Vec::from_iter(counts.places.iter().flat_map(|&(site, counts)| {
        hints(&counts).into_iter().flatten().map(move |(waste, text)| (waste, site, text))
    }));
    hints.sort_by_key(|&(waste, site, _)| (std::cmp::Reverse(waste), site.span.line));
    hints.into_iter().take(MOST_HINTS).map(|(_, site, text)| (site, text)).collect()
}

/// Whether requests take at least half as many sectors again as their bytes need.
pub fn is_scattered(counts: &simulator::Counts) -> bool {
    counts.sectors > 0 && 2 * counts.sectors >= 3 * counts.ideal_sectors
}

/// What a line wastes, and a measure of how much.
fn hints(counts: &simulator::Counts) -> [Option<(u64, String)>; 3] {
    let sectors = counts.sectors_per_request().filter(|_| is_scattered(counts)).map(|each| {
        let (each, ideal) = (figure(each), figure(counts.ideal_sectors as f64 / counts.global_requests as f64));
        let text = format!(
            "touches {each} sectors a request where {ideal} would do. Let neighbouring threads take neighbouring elements."
        );
        (counts.sectors - counts.ideal_sectors, text)
    });
    let conflicts = counts.conflicts_per_request().filter(|&each| each >= 0.5).map(|each| {
        let text = format!(
            "has {} bank conflicts a request. Pad the rows, or let a warp walk along one.",
            figure(each)
        );
        (counts.bank_conflicts, text)
    });
    let diverged = (counts.divergent_branches > 0).then(|| {
        let (times, of) = (counted(counts.divergent_branches, "time"), grouped(counts.branches));
        let text = format!("splits a warp {times} in {of}. Each side then runs in turn.");
        (counts.divergent_branches, text)
    });
    [sectors, conflicts, diverged]
}

impl Counts {
    pub fn outdate(&mut self) {
        (self.replay, self.hints) = (None, Vec::new());
    }

    pub fn is_busy(&self) -> bool {
        self.replay.as_ref().is_some_and(Replay::is_running)
            || self.rival.as_ref().is_some_and(|(_, rival)| match rival {
                Rival::Loading(_) => true,
                Rival::Counting(replay) => replay.is_running(),
                Rival::Failed(_) => false,
            })
    }

    pub fn costliest(&self) -> Option<Site> {
        Some(self.hints.first()?.0)
    }

    pub fn lines(&self, language: Language) -> Option<(&Lines, &simulator::Counts)> {
        let summary = self.seen()?;
        let lines = if language == Language::Cuda { &summary.cuda } else { &summary.ptx };
        Some((lines, &summary.total))
    }

    pub fn tick(&mut self, target: &Target, workspace: &mut Workspace) {
        let start = |job: &JobHandle| Replay::start((&target.client, job), u64::MAX, Profile);
        let replay = self.replay.get_or_insert_with(|| start(&target.job));
        if replay.tick() {
            self.hints = replay.seen().map(worst_hints).unwrap_or_default();
        }
        let Some(other) = workspace.work.entry.and_then(rival) else { return };
        let mut load =
            || Rival::Loading(Download::start(&target.client, &mut *workspace.host, other));
        let (_, rival) = self.rival.get_or_insert_with(|| (other, load()));
        match rival {
            Rival::Loading(download) => match download.poll() {
                None => {}
                Some(Err(why)) => *rival = Rival::Failed(why),
                Some(Ok(work)) => {
                    let options = target.job.source().options.clone();
                    let job = target.client.define(JobSource::of_file(work.file, options));
                    *rival = Rival::Counting(Box::new(start(&job)));
                }
            },
            Rival::Counting(replay) => _ = replay.tick(),
            Rival::Failed(_) => {}
        }
    }

    fn seen(&self) -> Option<&LineCounts> {
        self.replay.as_ref()?.seen()
    }

    fn rival_total(&self) -> Option<(&'static str, simulator::Counts)> {
        match &self.rival {
            Some((entry, Rival::Counting(replay))) => Some((entry.title, replay.seen()?.total)),
            _ => None,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, target: &Target, name: &str) -> Option<Jump> {
        let replay = self.replay.as_mut()?;
        replay.ui(ui, "Counting");
        replay.fault_note(ui);
        if let Some((entry, Rival::Failed(why))) = &self.rival {
            widgets::problem(ui, &format!("“{}” cannot be loaded. {}", entry.title, sentence(why)));
        }
        let summary = self.seen()?;
        let columns = Vec::from_iter([(name, summary.total)].into_iter().chain(self.rival_total()));
        let area = egui::ScrollArea::vertical().auto_shrink(false);
        area.show(ui, |ui| {
            totals(ui, &columns);
            ui.add_space(10.0);
            advice(ui, target, &self.hints)
        })
        .inner
    }

    pub fn observe(&self) -> Value {
        let measures = |counts: &simulator::Counts| {
            BTreeMap::from_iter(MEASURES.iter().map(|it| (it.name, (it.of)(counts))))
        };
        json!(self.seen().map(|summary| json!({
            "total": measures(&summary.total),
            "rival": self.rival_total().map(|(_, counts)| measures(&counts)),
        })))
    }
}

/// A row for each measure, and a column of bars for each kernel.
fn totals(ui: &mut Ui, columns: &[(&str, simulator::Counts)]) {
    const NAMES: f32 = 144.0;
    let palette = Palette::of(ui);
    let width = ((ui.available_width() - NAMES) / columns.len() as f32).min(420.0);
    let slot = |row: Rect, column: usize| {
        let left = row.left() + NAMES + column as f32 * width;
        Rect::from_x_y_ranges(left..=left + width - 12.0, row.y_range())
    };
    ui.spacing_mut().item_spacing.y = 2.0;
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), 22.0));
    let write = |ui: &Ui, rect: Rect, text: &str, color| {
        let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(14.5), color);
        job.wrap = TextWrapping::truncate_at_width(rect.width());
        let galley = ui.painter().layout_job(job);
        let corner = Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect).min;
        ui.painter().galley(corner, galley, color);
    };
    for (column, (name, _)) in columns.iter().enumerate() {
        write(ui, slot(header, column), name, [palette.strong, palette.weak][column]);
    }
    for measure in &MEASURES {
        let values = Vec::from_iter(columns.iter().map(|(_, counts)| (measure.of)(counts)));
        let Some(most) = values.iter().flatten().copied().reduce(f64::max) else { continue };
        let (row, response) = ui.allocate_exact_size(vec2(header.width(), 22.0), Sense::hover());
        write(ui, row, measure.name, palette.text);
        let texts = Vec::from_iter(values.iter().map(|it| it.map_or("none".to_owned(), figure)));
        let longest = texts.iter().map(String::len).fold(7, usize::max) as f32 * 7.6;
        for (column, (value, text)) in values.iter().zip(&texts).enumerate() {
            let slot = slot(row, column);
            let (font, painter) = (FontId::monospace(12.5), ui.painter());
            painter.text(slot.left_center(), Align2::LEFT_CENTER, text, font, palette.strong);
            let rail = slot.with_min_x(slot.left() + longest + 8.0).shrink2(vec2(0.0, 6.0));
            // A bar needs something to be measured against.
            if rail.width() > 12.0 && (measure.full.is_some() || columns.len() > 1) {
                let share = value.unwrap_or(0.0) / measure.full.unwrap_or(1.0).max(most);
                let end = pos2(rail.left() + rail.width() * share as f32, rail.bottom());
                painter.rect_filled(rail, 2.0, palette.control);
                painter.rect_filled(Rect::from_min_max(rail.min, end), 2.0, palette.series(column));
            }
        }
        let label = format!("{}: {}", measure.name, texts.join(" against "));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &label));
        response.on_hover_text_at_pointer(measure.tooltip);
    }
}

fn advice(ui: &mut Ui, target: &Target, hints: &[(Site, String)]) -> Option<Jump> {
    let palette = Palette::of(ui);
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 18.0;
    widgets::section(ui, "Where to look");
    if hints.is_empty() {
        paragraph(
            ui,
            "No line scatters its accesses, conflicts on banks or splits a warp.",
            palette.text,
        );
    }
    let mut jump = None;
    for (site, text) in hints {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let place = sentence(&target.short_place(*site));
            if ui.link(place.trim_end_matches('.')).on_hover_text("Scroll the code there").clicked()
            {
                jump = Some(Jump::Code(*site));
            }
            ui.label(text);
        });
    }
    let note =
        "These are the simulator's counts for NVIDIA's warps and memory, not this device's time.";
    ui.label(RichText::new(note).small().weak());
    jump
}
