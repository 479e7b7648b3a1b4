//! The job that the tools look at, and the words and controls for places in it.

use std::sync::Arc;

use egui::{DragValue, Ui};
use ptxplay_launch::LaunchFile;
use ptxplay_session::client::{Client, JobHandle};
use ptxplay_session::protocol::{JobSummary, LaunchSummary};
use ptxplay_session::workspace::Workspace;
use ptxplay_simulator::{Site, Visit};

use crate::ui::code::Language;
use crate::ui::widgets;

pub struct Target {
    pub client: Client,
    pub job: JobHandle,
    pub file: Arc<LaunchFile>,
    pub summary: Arc<JobSummary>,
}

impl Target {
    pub fn new(workspace: &Workspace) -> Option<Self> {
        let (prepared, client) = (&workspace.runs.prepared, workspace.client.clone());
        let job = prepared.job.as_ref().filter(|job| !job.summary.launches.is_empty())?;
        let (file, summary) = (prepared.file.clone(), job.summary.clone());
        Some(Self { client, job: job.handle.clone(), file, summary })
    }

    pub fn launches(&self) -> &[LaunchSummary] {
        &self.summary.launches
    }

    pub fn line(&self, site: Site, language: Language) -> Option<u32> {
        match language {
            Language::Cuda => {
                site.source.filter(|at| Some(at.file) == self.summary.source_file).map(|at| at.line)
            }
            Language::Ptx => Some(site.span.line),
            Language::Wgsl => None,
        }
        .filter(|&line| line != 0)
    }

    /// Such as `line 8`, in the CUDA source if that is known.
    pub fn short_place(&self, site: Site) -> String {
        match self.line(site, Language::Cuda) {
            Some(line) => format!("line {line}"),
            None => format!("PTX line {}", site.span.line),
        }
    }

    /// Such as `CUDA line 8, PTX line 46`.
    pub fn place(&self, site: Site) -> String {
        let source = self.line(site, Language::Cuda).map(|line| format!("CUDA line {line}, "));
        format!("{}PTX line {}", source.unwrap_or_default(), site.span.line)
    }

    /// Such as `thread (3, 1) of block 2`, with only the dimensions that the launch has.
    pub fn thread(&self, visit: &Visit) -> String {
        let step = &self.launches()[visit.stage];
        let thread = coordinates(visit.thread, step.block);
        match step.blocks() {
            1 => format!("thread {thread}"),
            _ => format!("thread {thread} of block {}", coordinates(visit.block, step.grid)),
        }
    }

    /// A list of the launches, if there are several. True if another was chosen.
    pub fn choose_stage(&self, ui: &mut Ui, stage: &mut usize) -> bool {
        let steps = self.launches();
        if steps.len() < 2 {
            return false;
        }
        let labels = steps.iter().zip(1..).map(|(it, number)| format!("{number}. {}", it.kernel));
        let labels = Vec::from_iter(labels);
        let options = Vec::from_iter(labels.iter().enumerate().map(|(n, it)| (n, &it[..], "")));
        let size = egui::vec2(180.0, ui.spacing().interact_size.y);
        ui.allocate_ui(size, |ui| widgets::choice(ui, "Launch to look at", stage, &options)).inner
    }
}

fn dimensions(sizes: [u32; 3]) -> usize {
    sizes.iter().rposition(|&size| size > 1).map_or(1, |last| last + 1)
}

pub fn coordinates(place: [u32; 3], sizes: [u32; 3]) -> String {
    match (dimensions(sizes), place) {
        (1, [x, ..]) => x.to_string(),
        (2, [x, y, _]) => format!("({x}, {y})"),
        (_, [x, y, z]) => format!("({x}, {y}, {z})"),
    }
}

/// A thread's number in its block.
pub fn number([x, y, z]: [u32; 3], [width, height, _]: [u32; 3]) -> u32 {
    x + width * (y + height * z)
}

pub fn place_of(number: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [number % width, number / width % height, number / width / height]
}

/// A number below `count`, to drag or type. True if it changed.
pub fn choose_index<T: egui::emath::Numeric>(
    ui: &mut Ui,
    name: &str,
    index: &mut T,
    count: u64,
) -> bool {
    let last = count.saturating_sub(1);
    let field = DragValue::new(index).range(0..=last).speed(0.1).update_while_editing(false);
    let tooltip =
        format!("{name}, from 0 to {}. Drag, or click and type", crate::ui::wording::grouped(last));
    ui.add_enabled(count > 1, field)
        .accessible_name(name)
        .on_hover_text(tooltip)
        .on_disabled_hover_text("There is only one")
        .changed()
}

/// A field for each dimension of the grid.
pub fn choose_block(ui: &mut Ui, block: &mut [u32; 3], grid: [u32; 3]) -> bool {
    ui.weak("Block");
    let mut changed = false;
    for (axis, name) in ["Block x", "Block y", "Block z"][..dimensions(grid)].iter().enumerate() {
        changed |= choose_index(ui, name, &mut block[axis], grid[axis].into());
    }
    changed
}
