//! The buffers: their types, shapes and first contents.

use egui::Ui;
use ptxplay_launch::{Argument, Array, Buffer, Decoded, Element, Fill, Number};

use super::field::{Field, join, sizes, whole};
use super::form::Form;
use crate::ui::icons::Icon;
use crate::ui::widgets::{self, Look, choice};
use ptxplay_session::workspace::Workspace;

/// A longer list would be no use in a text field.
const LISTED: usize = 4096;

type ShapedValues = (Vec<Number>, Vec<u64>);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Zeros,
    Value,
    Iota,
    Random,
    Values,
    Data,
}

const KINDS: [(Kind, &str, &str); 6] = [
    (Kind::Zeros, "Zeros", "Every element is 0"),
    (Kind::Value, "One value", "Every element is the same"),
    (Kind::Iota, "Count", "Element i is start + step × i"),
    (Kind::Random, "Random", "Evenly spread, and the same for the same seed"),
    (Kind::Values, "Typed values", "Type numbers, or paste them from a spreadsheet"),
    (Kind::Data, "From a file", "A .npy file, a CSV file or an image"),
];

impl Kind {
    fn of(fill: &Fill) -> Self {
        match fill {
            Fill::Zeros => Self::Zeros,
            Fill::Value(_) => Self::Value,
            Fill::Iota { .. } => Self::Iota,
            Fill::Random { .. } => Self::Random,
            Fill::Values(_) | Fill::Addresses(_) => Self::Values,
            _ => Self::Data,
        }
    }
}

enum Action {
    Rename(String),
    Convert(Element),
    Remove,
    Load,
}

pub fn ui(ui: &mut Ui, workspace: &mut Workspace, form: &mut Form) {
    let names =
        Vec::from_iter(workspace.work.file.buffers.iter().map(|buffer| buffer.name.clone()));
    let filled =
        workspace.runs.prepared.job.as_ref().map(|job| job.inputs.clone()).unwrap_or_default();
    let mut action = None;
    for (index, buffer) in workspace.work.file.buffers.iter_mut().enumerate() {
        let contents = filled.iter().find(|(name, _)| *name == buffer.name).map(|(_, array)| array);
        let asked =
            ui.push_id(index, |ui| buffer_ui(ui, form, buffer, index, &names, contents)).inner;
        action = asked.map(|asked| (index, asked)).or(action);
        ui.separator();
    }
    match action {
        Some((index, Action::Rename(name))) => workspace.work.rename_buffer(&names[index], &name),
        Some((index, Action::Convert(element))) => workspace.convert_buffer(&names[index], element),
        Some((index, Action::Remove)) => {
            workspace.work.remove_buffer(index);
            workspace.notify(format!("Removed {}. Undo brings it back.", names[index]));
            form.changed = true;
        }
        Some((index, Action::Load)) => workspace.pick(Some(names[index].clone())),
        None => {}
    }
    let add = widgets::icon_button(ui, Icon::Plus, "Add a buffer", Look::Labelled);
    if add
        .on_hover_text("You can also drop a .npy file, a CSV file or an image on the window")
        .clicked()
    {
        let name = (1..)
            .map(|n| format!("buffer{n}"))
            .find(|name| !names.contains(name))
            .unwrap_or_default();
        workspace.work.file.buffers.push(Buffer::new(&name, Element::F32, &[256], Fill::Zeros));
        form.changed = true;
    }
}

fn buffer_ui(
    ui: &mut Ui,
    form: &mut Form,
    buffer: &mut Buffer,
    index: usize,
    names: &[String],
    contents: Option<&Array>,
) -> Option<Action> {
    let mut action = None;
    let name = buffer.name.clone();
    let key = |key: &str| format!("buffers.{name}.{key}");
    ui.horizontal(|ui| {
        let mut typed = name.clone();
        let parse = |text: &str| match text {
            "" => Err("A buffer needs a name.".to_owned()),
            _ if text != name && names.iter().any(|other| other == text) => {
                Err(format!("Another buffer is called `{text}`."))
            }
            _ => Ok(text.to_owned()),
        };
        let label = format!("Name of buffer {}", index + 1);
        let field = form.field(&label, "The buffer's name").width(ui.available_width() - 102.0);
        form.take(field.edit(ui, &mut typed, String::clone, parse));
        if typed != name {
            action = Some(Action::Rename(typed));
        }
        let types =
            Vec::from_iter(Element::ALL.iter().map(|&element| (element, element.name(), "")));
        let mut element = buffer.element;
        if choice(ui, &format!("Type of {name}"), &mut element, &types) {
            action = Some(Action::Convert(element));
        }
        if widgets::remove_button(ui, &format!("Remove {name}")).clicked() {
            action = Some(Action::Remove);
        }
    });
    form.report(ui, &key("type"));
    if let Some(symbol) = &buffer.symbol {
        ui.weak(format!("This is the module's variable {symbol}."));
    }
    form.row(ui, "Shape", &key("shape"), |ui, form| {
        let label = format!("Shape of {name}");
        let field = form.field(&label, "1 to 4 sizes, rows first: 1024, or 480, 640, 3");
        form.take(field.edit(ui, &mut buffer.shape, |shape| join(shape), |text| sizes(text, 4)));
    });
    form.row(ui, "Starts as", &key("data"), |ui, form| {
        let mut kind = Kind::of(&buffer.fill);
        if choice(ui, &format!("Fill of {name}"), &mut kind, &KINDS) {
            match fill_of(kind, buffer, contents) {
                Some(fill) => (buffer.fill, form.changed) = (fill, true),
                None => action = Some(Action::Load),
            }
        }
        if Kind::of(&buffer.fill) == Kind::Data
            && ui.button("Load…").on_hover_text("Choose another file").clicked()
        {
            action = Some(Action::Load);
        }
    });
    fill_ui(ui, form, buffer);
    form.report(ui, &format!("buffers.{name}"));
    action
}

/// A first fill of that kind; `None` if it takes a file.
fn fill_of(kind: Kind, buffer: &Buffer, contents: Option<&Array>) -> Option<Fill> {
    let float = buffer.element.is_float();
    let number = |n: i64| if float { Number::from(n as f64) } else { Number::from(n) };
    let count = contents.map(Array::len).filter(|&count| count <= LISTED).unwrap_or(0);
    Some(match kind {
        Kind::Zeros => Fill::Zeros,
        Kind::Value => Fill::Value(number(1)),
        Kind::Iota => Fill::Iota { start: number(0), step: number(1) },
        Kind::Random => {
            Fill::Random { min: number(0), max: number(if float { 1 } else { 99 }), seed: 1 }
        }
        Kind::Values if buffer.element == Element::Ptr => {
            Fill::Addresses(vec![Argument::Number(number(0)); count])
        }
        Kind::Values => {
            let listed = contents.into_iter();
            Fill::Values(
                listed
                    .flat_map(|array| (0..count).filter_map(|index| array.text(index).parse().ok()))
                    .collect(),
            )
        }
        Kind::Data => return None,
    })
}

fn fill_ui(ui: &mut Ui, form: &mut Form, buffer: &mut Buffer) {
    let Buffer { name, fill, shape, element, .. } = buffer;
    let mut number = |ui: &mut Ui, label: &str, key: &str, value: &mut Number| {
        form.row(ui, label, &format!("buffers.{name}.{key}"), |ui, form| {
            let parse = |text: &str| {
                text.parse().map_err(|_| "Give a number, such as 3 or -0.5.".to_owned())
            };
            form.take(form.field(&format!("{label} of {name}"), "A number").edit(
                ui,
                value,
                Number::to_string,
                parse,
            ));
        });
    };
    let values = format!("Values of {name}");
    match fill {
        Fill::Value(value) => number(ui, "Value", "value", value),
        Fill::Iota { start, step } => {
            number(ui, "Start", "iota.start", start);
            number(ui, "Step", "iota.step", step);
        }
        Fill::Random { min, max, seed } => {
            number(ui, "Least", "random.min", min);
            number(ui, "Most", "random.max", max);
            form.row(ui, "Seed", &format!("buffers.{name}.random.seed"), |ui, form| {
                let label = format!("Seed of {name}");
                form.take(form.field(&label, "Another seed gives other numbers").edit(
                    ui,
                    seed,
                    u64::to_string,
                    whole,
                ));
            });
        }
        Fill::Values(list) if list.len() > LISTED => {
            ui.weak(format!(
                "{}, too many to edit here.",
                crate::ui::wording::counted(list.len() as u64, "value")
            ));
        }
        Fill::Values(list) => {
            let tooltip = "Numbers with commas or spaces between them, or rows from a spreadsheet. The shape follows";
            let field = Field { multiline: true, ..form.field(&values, tooltip) };
            let mut both = (list.clone(), shape.clone());
            let parse = |text: &str| typed_values(text, *element, shape);
            let area = egui::ScrollArea::vertical().id_salt("values").max_height(96.0);
            form.take(
                area.show(ui, |ui| field.edit_noting(ui, &mut both, |(list, _)| join(list), parse))
                    .inner,
            );
            (*list, *shape) = both;
        }
        Fill::Addresses(list) => {
            let field = Field {
                multiline: true,
                ..form.field(&values, "Addresses, such as \"x\", \"y\", 0")
            };
            let parse = |text: &str| match format!("[{text}]").parse()? {
                Argument::Struct(list) => Ok(list),
                other => Ok(vec![other]),
            };
            form.take(field.edit(ui, list, |list| join(list), parse));
        }
        _ => {}
    }
}

/// The numbers in `text`, `shape` if they fill it or else their own, and what was assumed.
fn typed_values(
    text: &str,
    element: Element,
    shape: &[u64],
) -> Result<(ShapedValues, Vec<String>), String> {
    let Decoded { array, notes, .. } = Array::read_typed(text, element, shape)?;
    let numbers =
        (0..array.len()).map(|index| array.text(index).parse().unwrap_or(array.get(index)));
    Ok(((numbers.collect(), array.shape().to_vec()), notes))
}
