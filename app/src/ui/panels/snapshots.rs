//! The present result and the pinned ones, side by side.

use std::rc::Rc;

use egui::{Label, RichText, Ui};
use ptxplay_launch::{Array, Element, Show, View, ViewKind};

use super::field::join;
use super::launches::show_argument;
use super::{sliders, status};
use crate::ui::theme::Palette;
use crate::ui::views::{Drawing, Framing, Series, Span};
use crate::ui::widgets;
use ptxplay_session::protocol::Outline;
use ptxplay_session::workspace::Snapshot;

fn find<'a>(buffers: &'a [(String, Array)], name: &str) -> Option<&'a Array> {
    buffers.iter().find(|(known, _)| known == name).map(|(_, array)| array)
}

/// What `view` draws of `snapshot`: its buffer, then those that go with it.
pub fn series(snapshot: &Snapshot, view: &View) -> Vec<Series> {
    let one = |name: &String| {
        let (before, after) =
            (find(&snapshot.before, name)?.clone(), find(snapshot.after(), name)?.clone());
        Some(match view.show {
            Show::Before => Series::new(name, before),
            Show::Difference => Series::new(name, after).minus(before),
            _ => Series::new(name, after),
        })
    };
    one(&view.buffer)
        .map(|first| [first].into_iter().chain(view.with.iter().filter_map(one)).collect())
        .unwrap_or_default()
}

/// The kind of picture that suits a buffer's type and shape.
pub fn suited(name: &str, array: &Array) -> View {
    let kind = match (array.element(), array.shape()) {
        _ if array.len() <= 16 => ViewKind::Table,
        (Element::Ptr, _) => ViewKind::Table,
        (Element::U8 | Element::U16, [_, _, 3 | 4]) => ViewKind::Image,
        (_, [_, .., (5..)]) => ViewKind::Heatmap,
        (_, [_, _, ..]) => ViewKind::Table,
        _ => ViewKind::Plot,
    };
    View::new(kind, name)
}

/// What to show when neither the user nor the launch file has said: the first buffer that changed.
pub fn first_view(snapshot: &Snapshot) -> Option<View> {
    let changed =
        snapshot.after().iter().zip(&snapshot.before).find(|(after, before)| after != before);
    let (name, array) = changed.map(|(after, _)| after).or(snapshot.after().first())?;
    Some(suited(name, array))
}

#[derive(Default)]
pub struct Snapshots {
    /// The view and the snapshots that `drawings` were made for.
    drawn: Option<(View, Vec<u64>)>,
    drawings: Vec<Result<Drawing, String>>,
    framing: Framing,
}

impl Snapshots {
    fn prepare(&mut self, ctx: &egui::Context, snapshots: &[Rc<Snapshot>], view: &View) {
        let wanted = (view.clone(), snapshots.iter().map(|snapshot| snapshot.serial).collect());
        if self.drawn.as_ref() == Some(&wanted) {
            return;
        }
        let same_view = self.drawn.as_ref().is_some_and(|(old, _)| old == view);
        let animated = same_view && snapshots.last().is_some_and(|snapshot| snapshot.step > 1);
        if !animated {
            self.framing = Framing { camera: self.framing.camera, ..Framing::default() };
        }
        let all = Vec::from_iter(snapshots.iter().map(|snapshot| series(snapshot, view)));
        if view.kind == ViewKind::Heatmap && view.range.is_none() {
            // One scale for all, or equal colours would stand for different values.
            self.framing.span =
                all.iter().filter_map(|series| series.first()?.span()).reduce(Span::union);
        }
        let draw = |series: Vec<Series>| match series.is_empty() {
            true => Err(format!("This run has no buffer called `{}`.", view.buffer)),
            false => Drawing::new(ctx, view, series, &mut self.framing),
        };
        self.drawings = all.into_iter().map(draw).collect();
        self.drawn = Some(wanted);
    }

    /// `snapshots` holds the `pinned` ones first. Gives the one to unpin, if any.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        snapshots: &[Rc<Snapshot>],
        pinned: usize,
        view: Option<&View>,
        outline: &Outline,
    ) -> Option<usize> {
        if let Some(view) = view {
            self.prepare(ui.ctx(), snapshots, view);
        }
        let facts = Vec::from_iter(
            snapshots.iter().filter(|_| pinned > 0).map(|snapshot| facts(snapshot, outline)),
        );
        let mut unpinned = None;
        widgets::tiles(ui, snapshots.len(), |ui, index| {
            if pinned > 0 {
                let differing = facts[index]
                    .iter()
                    .filter(|fact| facts.iter().any(|other| !other.contains(fact)));
                let time = snapshots[index].outcome.as_ref().map(status::kernel_time);
                let place = if index < pinned { "Pinned" } else { "Now" }.to_owned();
                let title =
                    Vec::from_iter([place].into_iter().chain(differing.cloned()).chain(time))
                        .join(" · ");
                let color =
                    if index < pinned { Palette::of(ui).weak } else { Palette::of(ui).accent };
                let left = |ui: &mut Ui, (): &mut ()| {
                    _ = ui.add(Label::new(RichText::new(title).small().color(color)).truncate())
                };
                widgets::sides(ui, &mut (), left, |ui, ()| {
                    if index < pinned
                        && widgets::remove_button(ui, &format!("Unpin result {}", index + 1))
                            .clicked()
                    {
                        unpinned = Some(index);
                    }
                });
            }
            match view.and(self.drawings.get_mut(index)) {
                Some(Ok(drawing)) => drawing.ui(ui, &mut self.framing.camera),
                Some(Err(why)) => widgets::placeholder(ui, why),
                None => printed(ui, &snapshots[index]),
            }
        });
        unpinned
    }
}

/// All that might tell one snapshot from another.
fn facts(snapshot: &Snapshot, outline: &Outline) -> Vec<String> {
    let file = &snapshot.file;
    let mut facts = vec![snapshot.title.replace(" (edited)", "")];
    facts.extend(
        file.sliders
            .iter()
            .filter_map(|it| Some(format!("{} {}", it.label, sliders::value(file, it)?))),
    );
    for (index, launch) in file.launches.iter().enumerate() {
        facts.extend([
            format!("grid {}", join(&launch.grid)),
            format!("block {}", join(&launch.block)),
        ]);
        let parameters =
            outline.kernel(&launch.kernel).map_or(&[][..], |kernel| &kernel.parameters);
        let slid =
            |position| file.sliders.iter().any(|slider| slider.args.contains(&[index, position]));
        let named = parameters
            .iter()
            .zip(&launch.args)
            .enumerate()
            .filter(|&(position, _)| !slid(position));
        facts.extend(named.map(|(_, (parameter, argument))| {
            format!("{} {}", parameter.name, show_argument(argument))
        }));
    }
    facts.extend(snapshot.outcome.as_ref().map(|outcome| outcome.engine.to_string()));
    facts.extend([
        format!("{:?} math", file.math).to_lowercase(),
        format!("step {}", snapshot.step),
    ]);
    facts
}

fn printed(ui: &mut Ui, snapshot: &Snapshot) {
    let lines = snapshot.outcome.as_ref().map_or(&[][..], |outcome| &outcome.printed);
    if lines.is_empty() {
        return widgets::placeholder(ui, "Nothing has been printed.");
    }
    let frame =
        egui::Frame::new().fill(Palette::of(ui).well).corner_radius(crate::ui::theme::RADIUS);
    frame.inner_margin(8).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        egui::ScrollArea::both().auto_shrink(false).show_rows(
            ui,
            height,
            lines.len(),
            |ui, rows| {
                for line in &lines[rows] {
                    let start = &line[..line.floor_char_boundary(2000)];
                    ui.add(Label::new(RichText::new(start).monospace()).extend().selectable(true));
                }
            },
        );
    });
}
