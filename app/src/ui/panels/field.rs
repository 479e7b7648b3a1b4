//! A text field over a value. What cannot be used stays as typed, and the field says why.

use egui::{Id, TextEdit, Ui};

use crate::ui::theme::Palette;

/// What was typed, for as long as the value is the one that the field last saw or set.
#[derive(Clone)]
struct Draft {
    typed: String,
    value: String,
    problem: Option<String>,
    notes: Vec<String>,
}

pub struct Field<'a> {
    /// Names the field for screen readers, and keeps its draft apart from the others.
    pub name: &'a str,
    pub tooltip: &'a str,
    pub width: f32,
    /// Of the work on show, so that no draft outlives its work.
    pub generation: u64,
    pub multiline: bool,
}

/// What a field found in this frame.
pub struct Typed {
    pub changed: bool,
    pub problem: Option<String>,
    /// What was skipped or assumed in reading the text.
    pub notes: Vec<String>,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, tooltip: &'a str, generation: u64) -> Self {
        Self { name, tooltip, width: f32::INFINITY, generation, multiline: false }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub fn edit<T: PartialEq>(
        self,
        ui: &mut Ui,
        value: &mut T,
        show: impl Fn(&T) -> String,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Typed {
        self.edit_noting(ui, value, show, |text| Ok((parse(text)?, Vec::new())))
    }

    /// As [`Self::edit`], where `parse` also gives notes.
    pub fn edit_noting<T: PartialEq>(
        self,
        ui: &mut Ui,
        value: &mut T,
        show: impl Fn(&T) -> String,
        parse: impl Fn(&str) -> Result<(T, Vec<String>), String>,
    ) -> Typed {
        let id = Id::unique(("field", self.name, self.generation));
        let shown = show(value);
        let kept = ui.data(|data| data.get_temp::<Draft>(id)).filter(|draft| draft.value == shown);
        let mut draft = kept.unwrap_or_else(|| Draft {
            typed: shown.clone(),
            value: shown,
            problem: None,
            notes: Vec::new(),
        });
        let editor = match self.multiline {
            true => TextEdit::multiline(&mut draft.typed).desired_rows(2),
            false => TextEdit::singleline(&mut draft.typed),
        };
        let editor = editor.id(id).font(egui::TextStyle::Monospace).margin(egui::vec2(6.0, 4.0));
        let response = ui.add(editor.desired_width(self.width));
        let mut changed = false;
        if response.changed() {
            let parsed = parse(draft.typed.trim());
            draft.problem = parsed.as_ref().err().cloned();
            draft.notes.clear();
            if let Ok((new, notes)) = parsed {
                draft.notes = notes;
                changed = new != *value;
                draft.value = show(&new);
                *value = new;
            }
        }
        if draft.problem.is_some() {
            let stroke = (1.5, Palette::of(ui).error);
            ui.painter().rect_stroke(
                response.rect,
                crate::ui::theme::RADIUS,
                stroke,
                egui::StrokeKind::Inside,
            );
        }
        response.accessible_name(self.name).on_hover_text(self.tooltip);
        let (problem, notes) = (draft.problem.clone(), draft.notes.clone());
        ui.data_mut(|data| data.insert_temp(id, draft));
        Typed { changed, problem, notes }
    }
}

/// Sizes as people write them: `16, 16`, `16 x 16`, `(16, 16)` or `[16 16]`.
pub fn sizes(text: &str, most: usize) -> Result<Vec<u64>, String> {
    let parts = text.split(|c: char| c.is_whitespace() || ",xX×*()[]".contains(c));
    let size = |part: &str| match part.parse::<u64>() {
        Ok(0) if part.len() == 1 => Err("A size must be 1 or more.".to_owned()),
        _ if part.starts_with('0') => {
            Err("Write sizes without separators: 1000, not 1,000.".to_owned())
        }
        Ok(size) => Ok(size),
        Err(_) => Err(format!("`{part}` is not a whole number of 1 or more.")),
    };
    let sizes = parts.filter(|part| !part.is_empty()).map(size).collect::<Result<Vec<_>, _>>()?;
    match sizes.len() {
        count if (1..=most).contains(&count) => Ok(sizes),
        _ => Err(format!("Give 1 to {most} sizes, such as `256` or `16, 16`.")),
    }
}

pub fn join(items: &[impl ToString]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(", ")
}

pub fn whole<T: TryFrom<u64>>(text: &str) -> Result<T, String> {
    let number: u64 = text.parse().map_err(|_| "Give a whole number, 0 or more.")?;
    T::try_from(number).map_err(|_| "That number is too large.".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for text in ["16, 8", "16x8", "(16,8)", "16 × 8", "[16 8]"] {
            assert_eq!(sizes(text, 3), Ok(vec![16, 8]));
        }
        for text in ["", "0", "-4", "1.5", "1,024", "0x10", "1, 2, 3, 4"] {
            assert!(sizes(text, 3).is_err(), "{text}");
        }
    }
}
