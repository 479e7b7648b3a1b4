//! A warp's registers: a row for each, and a column for each lane.

use std::collections::HashMap;

use egui::Ui;
use ptxplay_launch::Element;
use ptxplay_session::protocol::tools::{Paused, Register};
use ptxplay_simulator::{Focus, LANES};

use super::element_text;
use crate::ui::theme::Palette;
use crate::ui::tools::Target;
use crate::ui::tools::sheet::{Cell, Sheet};
use crate::ui::views::number;
use crate::ui::widgets;

#[derive(Clone, Copy, Default, PartialEq)]
enum Format {
    #[default]
    Declared,
    Unsigned,
    Float,
    Hex,
}

const FORMATS: [(Format, &str, &str); 4] = [
    (Format::Declared, "By type", "Floats as floats, integers as signed, addresses in hex"),
    (Format::Unsigned, "Unsigned", "Every register as an unsigned integer"),
    (Format::Float, "Float", "Every register as a float, since an untyped one may hold one"),
    (Format::Hex, "Hex", "Every register's bits"),
];

/// A launch, a block of it, and a warp of that.
type Warp = (usize, [u32; 3], usize);

struct Row {
    register: Register,
    /// The lanes in which it differs from the last pause.
    changed: u32,
}

#[derive(Default)]
pub struct Registers {
    /// The next instruction's operands, then those that changed, and last those that are all 0.
    rows: Vec<Row>,
    /// The warp of `rows`, and their time.
    seen: Option<(Warp, u64)>,
    lanes: usize,
    format: Format,
    filter: String,
    /// Whether the chosen lane is yet to be scrolled to.
    reveal: bool,
}

impl Row {
    fn text(&self, lane: usize, format: Format) -> String {
        let (bits, width) = (self.register.values[lane], self.register.bits);
        let element = match (format, width) {
            (_, 1) => return (bits != 0).to_string(),
            (Format::Unsigned, _) => return bits.to_string(),
            (Format::Hex, _) => None,
            (Format::Declared, _) if self.register.is_shared_address => None,
            (Format::Float, 16) => Some(Element::F16),
            (Format::Float, 32) => Some(Element::F32),
            (Format::Float, 64) => Some(Element::F64),
            (Format::Declared, 64)
                if !self.register.is_float && i32::try_from(bits as i64).is_err() =>
            {
                None
            }
            (Format::Declared | Format::Float, _) => self.register.element,
        };
        match element {
            Some(element) => element_text(element, &bits.to_le_bytes()[..element.bytes()]),
            None => format!("{bits:#x}"),
        }
    }

    fn is_uniform(&self, lanes: usize) -> bool {
        lanes > 1
            && self.register.values[..lanes].iter().all(|&bits| bits == self.register.values[0])
    }

    /// Short, so that many lanes are in view: a float to four digits, and of addresses only the
    /// end in which they differ.
    fn brief(&self, lane: usize, format: Format, lanes: usize) -> String {
        let text = self.text(lane, format);
        if format == Format::Declared && text.starts_with("0x") {
            let differing = self.register.values[..lanes]
                .iter()
                .fold(0, |all, it| all | (it ^ self.register.values[0]));
            let digits = (differing.checked_ilog2().unwrap_or(0) as usize / 4 + 1).max(3);
            if digits + 2 < text.len() {
                return format!("…{}", &text[text.len() - digits..]);
            }
        }
        let is_float =
            format == Format::Float || format == Format::Declared && self.register.is_float;
        text.parse().ok().filter(|_| is_float).map_or(text, |value| number(value, 4))
    }
}

impl Registers {
    pub fn forget(&mut self) {
        (self.rows, self.seen) = (Vec::new(), None);
    }

    /// Takes the registers out of `paused`.
    pub fn update(&mut self, target: &Target, paused: &mut Paused) {
        let focus = paused.focus;
        let warp = (paused.launch, focus.block, focus.warp);
        let last = self.seen.replace((warp, paused.time)).filter(|last| last.0 == warp);
        let old = std::mem::take(&mut self.rows).into_iter().filter(|_| last.is_some());
        let old: HashMap<String, Row> = old.map(|row| (row.register.name.clone(), row)).collect();
        self.rows.extend(paused.registers.drain(..).map(|register| {
            let changed = old.get(&register.name).map_or(0, |old| match last {
                Some((_, time)) if time == paused.time => old.changed,
                _ => (0..LANES)
                    .map(|n| u32::from(old.register.values[n] != register.values[n]) << n)
                    .sum(),
            });
            Row { register, changed }
        }));
        self.rows.sort_by_key(|row| {
            (!row.register.is_operand, row.changed == 0, row.register.values == [0; LANES])
        });
        let threads = target.launches()[warp.0].block.iter().product::<u32>() as usize;
        (self.lanes, self.reveal) = (threads.saturating_sub(focus.warp * LANES).min(LANES), true);
    }

    /// Each register's name, and its value in one lane.
    pub fn lane(&self, lane: usize) -> impl Iterator<Item = (String, String)> {
        self.rows.iter().map(move |row| (row.register.name.clone(), row.text(lane, self.format)))
    }

    /// Gives the thread whose column was clicked.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        paused: &Paused,
        title: impl FnOnce(&mut Ui),
    ) -> Option<Focus> {
        let palette = Palette::of(ui);
        let right = |ui: &mut Ui, this: &mut Self| {
            widgets::choice(ui, "Register format", &mut this.format, &FORMATS);
            let field = egui::TextEdit::singleline(&mut this.filter).hint_text("Filter");
            ui.add(field.desired_width(80.0))
                .accessible_name("Filter registers")
                .on_hover_text("Show only the registers whose name contains this");
        };
        widgets::sides(ui, self, |ui, _| title(ui), right);
        let rows = Vec::from_iter(
            self.rows.iter().filter(|it| it.register.name.contains(self.filter.trim())),
        );
        if rows.is_empty() {
            let text =
                if self.rows.is_empty() { "No registers." } else { "No register is called so." };
            widgets::placeholder(ui, text);
            return None;
        }
        let (format, chosen) = (self.format, paused.focus.lane);
        let active = paused.position.as_ref().map_or(0, |path| path.active);
        let ink = |lane: usize| match active >> lane & 1 {
            1 => palette.text,
            _ => palette.tint(palette.weak, 0.65),
        };
        let column = |lane| (lane == chosen).then(|| palette.accent.gamma_multiply(0.16));
        let lanes = self.lanes;
        let varied = rows.iter().filter(|row| !row.is_uniform(lanes)).take(32);
        let sample = varied.flat_map(|row| {
            (0..lanes).map(move |lane| row.brief(lane, format, lanes).chars().count())
        });
        let sheet = Sheet {
            name: "Register values",
            rows: rows.len(),
            columns: lanes,
            heading_width: rows
                .iter()
                .map(|row| row.register.name.len())
                .fold(4, usize::max)
                .min(20),
            cell_width: sample.fold(3, usize::max),
            row_heading: &|row| {
                let Register { name, is_operand, .. } = &rows[row].register;
                Cell::new(name, if *is_operand { palette.accent } else { palette.weak })
            },
            column_heading: &|lane| {
                let ink = if lane == chosen { palette.strong } else { palette.weak };
                Cell { fill: column(lane), ..Cell::new(format!("#{lane}"), ink) }
            },
            cell: &|row, lane| {
                let changed = rows[row].changed >> lane & 1 == 1;
                let fill = changed.then(|| palette.tint(palette.warning, 0.28)).or(column(lane));
                Cell { fill, ..Cell::new(rows[row].brief(lane, format, lanes), ink(lane)) }
            },
            whole_row: &|row| {
                let row = Some(rows[row]).filter(|row| row.is_uniform(lanes))?;
                let fill = (row.changed != 0).then(|| palette.tint(palette.warning, 0.28));
                let is_news = row.changed != 0 || row.register.values[0] != 0;
                let text = format!("{} in every lane", row.text(0, format));
                Some(Cell {
                    fill,
                    ..Cell::new(text, if is_news { palette.text } else { palette.weak })
                })
            },
            tooltip: &|row, lane| {
                let row = rows[row];
                let (value, bits) = (row.text(lane, format), row.register.values[lane]);
                let notes = [
                    (row.register.is_operand, "\nThe next instruction uses it."),
                    (row.changed >> lane & 1 == 1, "\nIt has changed since the last pause."),
                    (active >> lane & 1 == 0, "\nThis lane sits out the next instruction."),
                ];
                let notes = String::from_iter(notes.iter().filter(|it| it.0).map(|it| it.1));
                format!(
                    ".{} {} in lane {lane}: {value} ({bits:#x}){notes}",
                    row.register.type_name, row.register.name
                )
            },
            reveal: std::mem::take(&mut self.reveal).then_some((0, chosen)),
        };
        sheet.ui(ui).map(|(_, lane)| Focus { lane, ..paused.focus })
    }
}
