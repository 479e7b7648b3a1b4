//! What a kernel teaches, and its sliders.

use std::time::Duration;

use egui::Ui;

use super::sliders;
use crate::ui::theme::Palette;
use crate::ui::tools::{Tools, rail};
use crate::ui::widgets::{paragraph, section};
use ptxplay_session::workspace::{Part, Workspace};

const OWN_KERNEL: &str = "Change the grid, the block and the arguments under Launch, and the data \
    under Buffers. Edit the code, and it runs again as you type.";

pub fn ui(ui: &mut Ui, workspace: &mut Workspace, tools: &mut Tools) {
    let palette = Palette::of(ui);
    egui::ScrollArea::vertical().id_salt(("about", workspace.generation)).auto_shrink(false).show(
        ui,
        |ui| {
            let work = &workspace.work;
            let entry = work.entry;
            let launch = work.file.launches.first();
            let kernel =
                launch.and_then(|launch| workspace.runs.prepared.outline.kernel(&launch.kernel));
            if let Some(entry) = entry {
                section(ui, entry.group);
                paragraph(ui, entry.notice, palette.text);
            } else if workspace.generation > 0 {
                section(ui, if work.is_served { "This kernel" } else { "Your own kernel" });
                if let Some(kernel) = kernel {
                    paragraph(ui, &format!("`{}`", kernel.signature), palette.text);
                }
                if let Some(about) = &work.file.about {
                    paragraph(ui, about, palette.text);
                }
                if work.file.sliders.is_empty() {
                    paragraph(ui, OWN_KERNEL, palette.weak);
                }
            }
            if !work.file.sliders.is_empty() && workspace.shows(Part::Sliders) {
                ui.add_space(2.0);
                if sliders::ui(ui, &mut workspace.work.file) {
                    workspace.edited(Duration::ZERO);
                }
            }
            let Some(entry) = entry else { return };
            ui.add_space(2.0);
            section(ui, "Try");
            paragraph(ui, entry.exercise, palette.text);
            if let Some(partner) = entry.partner.and_then(ptxplay_kernels::find) {
                let link = ui.link(format!("Compare with: {}", partner.title));
                if link
                    .on_hover_text("The other half of this lesson. Pin a result first to see both")
                    .clicked()
                {
                    workspace.open_entry(partner);
                }
                rail::invitation(ui, workspace, tools);
            }
        },
    );
}
