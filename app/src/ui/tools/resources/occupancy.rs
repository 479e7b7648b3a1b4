//! One kernel's occupancy: what it is, what limits it, and how it goes with the block's size.

use egui::{Label, RichText, Slider, Ui};
use egui_plot::{GridMark, HoverPosition, Line, Points};
use ptxplay_ptx::limits::BLOCK_THREADS;
use ptxplay_ptx::report::{Architecture, Usage};

use super::rows::{Assumed, DEFAULT_REGISTERS, limits, percent};
use crate::ui::theme::Palette;
use crate::ui::views::plot_frame;
use crate::ui::widgets::{self, paragraph};
use crate::ui::wording::counted;
use ptxplay_session::protocol::tools::KernelResources;

/// The room that it would like.
pub const HEIGHT: f32 = 290.0;
const CONTROLS: f32 = 400.0;

pub fn ui(ui: &mut Ui, row: &KernelResources, assumed: &mut Assumed) {
    let name = String::from_iter(row.demangled.chars().take(400));
    ui.add(Label::new(RichText::new(name).monospace().color(Palette::of(ui).strong)).truncate());
    let height = (ui.available_height() - 4.0).clamp(200.0, 380.0);
    if ui.available_width() < 2.0 * CONTROLS {
        controls(ui, row, assumed);
        verdict(ui, row, assumed);
        return curve(ui, row, assumed, 200.0);
    }
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(CONTROLS);
            controls(ui, row, assumed);
            verdict(ui, row, assumed);
        });
        ui.add_space(12.0);
        curve(ui, row, assumed, height);
    });
}

fn controls(ui: &mut Ui, row: &KernelResources, assumed: &mut Assumed) {
    ui.spacing_mut().slider_width = (ui.available_width() - 210.0).clamp(60.0, 190.0);
    egui::Grid::new("assumed").num_columns(2).spacing([10.0, 4.0]).show(ui, |ui| {
        ui.label("GPU").on_hover_text("The registers stay those of the compiled kernel");
        let labels =
            Vec::from_iter(Architecture::ALL.iter().map(|it| format!("{it}, {}", it.example)));
        let options =
            Architecture::ALL.iter().zip(&labels).map(|(&it, label)| (it, &label[..], ""));
        let mut architecture = assumed.architecture(row);
        if widgets::choice(ui, "Architecture", &mut architecture, &Vec::from_iter(options)) {
            assumed.architecture = Some(architecture);
        }
        ui.end_row();

        let mut slider = |name: &str, tooltip: &str, mut value: u64, range, step: f64| {
            ui.label(name).on_hover_text(tooltip);
            let slider = Slider::new(&mut value, range).drag_value_speed(step);
            let slider = slider.clamping(egui::SliderClamping::Edits);
            let response = ui.add(slider).accessible_name(name).on_hover_text(tooltip);
            ui.end_row();
            // Dragging goes by whole steps, and typing by ones.
            let step = if response.dragged() { step as u64 } else { 1 };
            response.changed().then_some(value.next_multiple_of(step))
        };
        let tooltip = "The threads of a block. This changes no launch";
        let threads = slider(
            "Block size",
            tooltip,
            assumed.threads(row).into(),
            1..=BLOCK_THREADS.into(),
            32.0,
        );
        assumed.threads = threads.map(|it| it as u32).or(assumed.threads);
        if row.resources.registers.is_none() {
            let (now, tooltip) = (
                assumed.registers.unwrap_or(DEFAULT_REGISTERS),
                "A guess at each thread's registers, as no report gives them",
            );
            let registers = slider("Registers", tooltip, now.into(), 1..=255, 1.0);
            assumed.registers = registers.map(|it| it as u32).or(assumed.registers);
        }
        let tooltip = "Bytes of shared memory that the launch adds to the kernel's own";
        let (now, most) = (assumed.dynamic_bytes(row), architecture.block_shared_bytes);
        assumed.dynamic_bytes =
            slider("Dynamic shared", tooltip, now, 0..=most, 256.0).or(assumed.dynamic_bytes);
    });
}

fn verdict(ui: &mut Ui, row: &KernelResources, assumed: &Assumed) {
    let (palette, architecture) = (Palette::of(ui), assumed.architecture(row));
    let Some(occupancy) = assumed.occupancy(row, true) else { return };
    let (title, color, text) = match occupancy.blocks {
        0 => (
            "Cannot be launched".to_owned(),
            palette.error,
            format!("One block needs more {} than this GPU allows.", limits(&occupancy)),
        ),
        blocks => (
            format!("{} occupancy", percent(&occupancy)),
            palette.strong,
            format!(
                "Limited by {}. A multiprocessor holds {}: {} warps, of at most {}.",
                limits(&occupancy),
                counted(blocks.into(), "block"),
                occupancy.warps,
                architecture.warps,
            ),
        ),
    };
    ui.add_space(2.0);
    ui.label(RichText::new(title).heading().color(color))
        .on_hover_text("With more warps at hand, a GPU has more to do while some wait for memory");
    paragraph(ui, &text, palette.text);
    let (text, color) = match assumed.webgpu_excesses(row).as_deref() {
        None => ("Its shared memory is unknown, and taken as none.".to_owned(), palette.weak),
        Some([]) => ("Fits the limits of every WebGPU device.".to_owned(), palette.success),
        Some(all) => {
            (format!("Over WebGPU's minimum limits: {}.", all.join("; ")), palette.warning)
        }
    };
    paragraph(ui, &text, color);
}

fn curve(ui: &mut Ui, row: &KernelResources, assumed: &mut Assumed, height: f32) {
    let (palette, architecture) = (Palette::of(ui), assumed.architecture(row));
    let Some(usage) = assumed.usage(row, true) else { return };
    let at = move |threads: u32| {
        let mut usage: Usage = usage;
        usage.threads = threads;
        architecture.occupancy(usage)
    };
    let point = |threads: u32| [f64::from(threads), at(threads).fraction * 100.0];
    let points = Vec::from_iter(architecture.curve(usage).map(|(threads, _)| point(threads)));
    let marks = |step: f64, count: u32| {
        move |_| {
            Vec::from_iter(
                (0..=count).map(|n| GridMark { value: f64::from(n) * step, step_size: step }),
            )
        }
    };
    let plot = plot_frame(ui, "curve")
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .default_x_bounds(0.0, 1060.0)
        .default_y_bounds(-4.0, 108.0)
        .grid_spacing(8.0..=60.0)
        .x_grid_spacer(marks(if ui.available_width() > 520.0 { 128.0 } else { 256.0 }, 8))
        .y_grid_spacer(marks(25.0, 4))
        .x_axis_label(RichText::new("Threads in a block. Click to choose").small().weak())
        .x_axis_formatter(|mark, _| mark.value.to_string())
        .y_axis_formatter(|mark, _| format!("{}%", mark.value))
        .label_formatter(move |hover| {
            let HoverPosition::NearDataPoint { position, .. } = hover else { return None };
            let (threads, it) = (position.x as u32, at(position.x as u32));
            Some(format!("{threads} threads: {}, limited by {}", percent(&it), limits(&it)))
        });
    let shown = plot.show(ui, |plot| {
        plot.line(Line::new("", points.clone()).color(palette.accent).width(2.0));
        plot.points(Points::new("", points).color(palette.accent).radius(2.5));
        plot.points(
            Points::new("", vec![point(usage.threads)]).color(palette.series(1)).radius(6.0),
        );
        plot.pointer_coordinate()
    });
    let label = "Occupancy by block size";
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, label));
    if let Some(pointer) = shown.inner.filter(|_| shown.response.clicked()) {
        assumed.threads = Some(((pointer.x / 32.0).round() as u32 * 32).clamp(32, BLOCK_THREADS));
    }
}
