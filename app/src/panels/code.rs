//! CUDA, PTX and WGSL side by side, with the lines that belong together lit.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use egui::{Margin, RichText, Ui};
use ptxplay_runtime::ptx::Severity;
use ptxplay_runtime::translator::Shader;
use ptxplay_runtime::{ErrorKind, Message, Source};

use super::explain;
use super::form::{sentence, sentences};
use crate::code::{CodeView, Editor, Language, Links, Mark, Place, Reveal, Tie};
use crate::command::Command;
use crate::state::{Kernel, Outline, SHOWN_LAUNCHES, State};
use crate::theme::{GAP, Palette};
use crate::widgets::{self, Look, choice};

/// Long enough that a word is finished before it is called wrong.
const TYPING: Duration = Duration::from_millis(300);
const NARROWEST_PANE: f32 = 340.0;
/// The widths of the panes at first. Lines of PTX are the shortest.
const SHARES: [f32; 3] = [1.15, 0.85, 1.05];

pub struct CodePanel {
    /// In the order of [`Language::ALL`].
    editors: [Editor; 3],
    reveals: [Option<Reveal>; 3],
    /// The panes that the user wants, the most recently chosen first.
    wanted: Vec<Language>,
    tidy: bool,
    /// The launch whose WGSL is shown, once there is one to choose.
    launch: Option<usize>,
    /// What `links` was made from.
    outline: Option<Arc<Outline>>,
    shaders: Option<(Arc<[Shader]>, usize)>,
    links: Links,
    /// The CUDA lines that became PTX.
    compiled: BTreeSet<u32>,
    /// Whether the panes are yet to be scrolled to the kernel.
    unplaced: [bool; 3],
    /// Where the user last put a caret.
    chosen: Option<Place>,
    focus: Option<Place>,
    lit: BTreeSet<Place>,
    marks: Vec<Mark>,
}

impl Default for CodePanel {
    fn default() -> Self {
        Self {
            editors: Language::ALL.map(|language| Editor::new(language, "")),
            reveals: Default::default(),
            wanted: Language::ALL.to_vec(),
            tidy: true,
            launch: None,
            outline: None,
            shaders: None,
            links: Links::default(),
            compiled: BTreeSet::new(),
            unplaced: [true; 3],
            chosen: None,
            focus: None,
            lit: BTreeSet::new(),
            marks: Vec::new(),
        }
    }
}

fn marks<'a>(messages: impl Iterator<Item = &'a Message>) -> Vec<Mark> {
    let errors = messages.filter(|message| message.severity == Severity::Error);
    let placed = errors.filter_map(|message| match message.place {
        ptxplay_runtime::Place::Ptx(span) => Some(Mark {
            line: span.line,
            bytes: span.start as usize..span.end as usize,
            message: sentences(message),
        }),
        _ => None,
    });
    placed.collect()
}

impl CodePanel {
    /// Forgets the last work, but not how the user arranged the panes.
    pub fn start_afresh(&mut self) {
        *self =
            Self { wanted: std::mem::take(&mut self.wanted), tidy: self.tidy, ..Self::default() };
    }

    pub fn ui(&mut self, ui: &mut Ui, state: &mut State) {
        self.follow(state);
        let has_cuda = state.work.cuda().is_some();
        let room = ((ui.available_width() / NARROWEST_PANE) as usize).max(1);
        let offered = Vec::from_iter(Language::ALL.into_iter().filter(|it| match it {
            Language::Cuda => has_cuda,
            Language::Ptx => true,
            Language::Wgsl => !state.tools.tool.follows_code(),
        }));
        let mut shown = Vec::from_iter(
            self.wanted.iter().copied().filter(|it| offered.contains(it)).take(room),
        );
        if shown.is_empty() {
            shown.push(Language::Ptx);
        }
        shown.sort();
        let hidden = Vec::from_iter(offered.into_iter().filter(|it| !shown.contains(it)));

        let mut hovered = None;
        let width = ui.available_width();
        let shares: f32 = shown.iter().map(|&it| SHARES[it as usize]).sum();
        for &language in &shown {
            let last = Some(&language) == shown.last();
            let mut card = |ui: &mut Ui| {
                widgets::card(ui, language.name(), 1.0, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let margin = Margin { left: 12, right: 4, top: 3, bottom: 3 };
                    egui::Frame::new().inner_margin(margin).show(ui, |ui| {
                        self.header(
                            ui,
                            state,
                            language,
                            if last { &hidden } else { &[] },
                            shown.len() > 1,
                        );
                    });
                    ui.painter().hline(
                        ui.max_rect().x_range(),
                        ui.cursor().top(),
                        (1.0, Palette::of(ui).border),
                    );
                    ui.add_space(1.0);
                    hovered = self.pane(ui, state, language).or(hovered);
                });
            };
            if last {
                card(ui);
                continue;
            }
            widgets::splitter(
                egui::Panel::left((language, &shown, width as u32 / 80)),
                Margin { right: GAP as i8, ..Margin::ZERO },
            )
            .default_size(width * SHARES[language as usize] / shares)
            .size_range(160.0..=(ui.available_width() - 200.0).max(160.0))
            .show(ui, card);
        }
        if self.focus != hovered.or(self.chosen) {
            self.light(hovered.or(self.chosen), hovered.is_some());
            ui.ctx().request_repaint();
        }
    }

    /// With `reveal`, the other panes scroll to what is lit.
    fn light(&mut self, focus: Option<Place>, reveal: bool) {
        self.focus = focus;
        self.lit = focus.map(|place| self.links.related(place)).unwrap_or_default();
        for language in
            Language::ALL.into_iter().filter(|&it| reveal && focus.is_some_and(|(at, _)| at != it))
        {
            self.reveals[language as usize] = Some(Reveal::AnyOf(self.lit(language)));
        }
    }

    pub fn lit(&self, language: Language) -> Vec<u32> {
        self.lit.iter().filter(|(at, _)| *at == language).map(|&(_, line)| line).collect()
    }

    /// The errors and faults on lines of the PTX.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Brings the texts, links and marks up to date with the state.
    fn follow(&mut self, state: &State) {
        let (work, prepared) = (&state.work, &state.session.prepared);
        self.set_text(Language::Cuda, work.cuda().unwrap_or_default());
        self.set_text(Language::Ptx, work.ptx());
        let launches = &work.file.launches;
        let main = launches.iter().position(|launch| !launch.once);
        let launch = self.launch.filter(|&index| index < launches.len()).or(main).unwrap_or(0);
        let kernel =
            launches.get(launch).and_then(|launch| prepared.outline.kernel(&launch.kernel));

        if prepared.parsed
            && !self.outline.as_ref().is_some_and(|old| Arc::ptr_eq(old, &prepared.outline))
        {
            self.outline = Some(prepared.outline.clone());
            self.links.cuda_of_ptx.clone_from(&prepared.outline.cuda_lines);
            self.compiled = self.links.compiled().collect();
            self.focus = None;
        }
        let translated = prepared.translation.as_ref().map(|translation| &translation.shaders);
        if let Some(Ok(shaders)) = translated
            && !self
                .shaders
                .as_ref()
                .is_some_and(|(old, index)| Arc::ptr_eq(old, shaders) && *index == launch)
            && let Some(shader) = shaders.get(launch)
        {
            self.set_text(Language::Wgsl, &shader.wgsl);
            self.links.ptx_of_wgsl.clone_from(&shader.ptx_lines);
            (self.shaders, self.focus) = (Some((shaders.clone(), launch)), None);
        }
        if let Some(kernel) = kernel {
            self.place(kernel);
        }

        if state.session.is_prepared() {
            let refusals = translated.and_then(|shaders| shaders.as_ref().err());
            let error = state.session.error().or(refusals);
            let found = marks(error.into_iter().flat_map(|error| error.messages()));
            if found != self.marks {
                let ptx = &mut self.editors[Language::Ptx as usize];
                found.iter().for_each(|mark| ptx.unhide(mark.line as usize - 1));
                if let Some(mark) = found.first() {
                    let source = self.links.source((Language::Ptx, mark.line));
                    self.reveals[Language::Ptx as usize] =
                        Some(Reveal::AnyOf(found.iter().map(|it| it.line).collect()));
                    if source != 0 && prepared.parsed {
                        self.reveals[Language::Cuda as usize] = Some(Reveal::AnyOf(vec![source]));
                    }
                }
                self.marks = found;
            }
        }
    }

    fn set_text(&mut self, language: Language, text: &str) {
        let editor = &mut self.editors[language as usize];
        if editor.text().as_str() != text {
            *editor = Editor::new(language, text);
        }
        editor.set_tidy(self.tidy);
    }

    /// Scrolls past what comes before the kernel's own statements, once for each pane.
    fn place(&mut self, kernel: &Kernel) {
        let text = |language: Language| self.editors[language as usize].text().as_str();
        let line_at = |text: &str, offset: usize| text[..offset].matches('\n').count() as u32 + 1;
        for language in Language::ALL {
            if !self.unplaced[language as usize] || text(language).is_empty() {
                continue;
            }
            let top = match language {
                Language::Cuda => {
                    let opening = self.links.source((Language::Ptx, kernel.first_instruction));
                    let heads = text(language)
                        .match_indices("__global__")
                        .map(|(at, _)| line_at(text(language), at));
                    heads.take_while(|&line| line <= opening).last().unwrap_or(1)
                }
                Language::Ptx => kernel.first_statement,
                Language::Wgsl => {
                    let entry = text(language)
                        .rfind("@compute")
                        .map_or(1, |at| line_at(text(language), at));
                    let mut body = (1..).zip(&self.links.ptx_of_wgsl).skip(entry as usize);
                    let first = body.find(|&(_, &ptx)| ptx >= kernel.first_statement);
                    first.map_or(entry, |(line, _): (u32, _)| line.saturating_sub(3).max(entry))
                }
            };
            self.reveals[language as usize] = Some(Reveal::Top(top));
            self.unplaced[language as usize] = false;
        }
    }

    fn header(
        &mut self,
        ui: &mut Ui,
        state: &mut State,
        language: Language,
        hidden: &[Language],
        closable: bool,
    ) {
        let (role, tooltip) = match language {
            Language::Cuda => {
                ("source", "What the PTX was compiled from. Point at a line to see what it became")
            }
            Language::Ptx => (
                "edit me",
                "NVIDIA's assembly language. Edit it and it runs again; point at an instruction to have it explained",
            ),
            Language::Wgsl => (
                "what the GPU runs",
                "The PTX, translated to WebGPU's shading language for this device and launch",
            ),
        };
        let left = |ui: &mut Ui, (this, state): &mut (&mut Self, &mut State)| {
            ui.label(RichText::new(language.name()).color(Palette::of(ui).strong))
                .on_hover_text(tooltip);
            let launches = &state.work.file.launches;
            if language == Language::Wgsl && launches.len() > 1 {
                let labels = Vec::from_iter(
                    launches
                        .iter()
                        .zip(1..=SHOWN_LAUNCHES)
                        .map(|(it, number)| format!("{number}. {}", it.kernel)),
                );
                let options = Vec::from_iter(
                    labels.iter().enumerate().map(|(index, label)| (index, label.as_str(), "")),
                );
                let mut launch = this.shaders.as_ref().map_or(0, |&(_, index)| index);
                if choice(ui, "Launch to show", &mut launch, &options) {
                    (this.launch, this.unplaced, this.chosen) = (Some(launch), [true; 3], None);
                }
            } else {
                ui.add(egui::Label::new(RichText::new(role).small().weak()).truncate())
                    .on_hover_text(tooltip);
            }
        };
        let right = |ui: &mut Ui, (this, state): &mut (&mut Self, &mut State)| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let name = language.name();
            widgets::menu(
                ui,
                crate::icons::Icon::Menu,
                &format!("{name} options"),
                "Copy, save or hide this code",
                |ui| {
                    this.menu(ui, state, language, closable);
                },
            );
            for &other in hidden.iter().rev() {
                if ui
                    .button(other.name())
                    .on_hover_text(format!("Show the {}", other.name()))
                    .clicked()
                {
                    this.wanted.retain(|&it| it != other);
                    this.wanted.insert(0, other);
                }
            }
        };
        widgets::sides(ui, &mut (self, state), left, right);
    }

    fn menu(&mut self, ui: &mut Ui, state: &mut State, language: Language, closable: bool) {
        let text = self.editors[language as usize].text().as_str();
        if ui.button("Copy all").clicked() {
            ui.ctx().copy_text(text.to_owned());
            state.notify(format!("The {} is copied.", language.name()));
        }
        let extension = ["cu", "ptx", "wgsl"][language as usize];
        if ui.button(format!("Save as .{extension}")).clicked() {
            state.save_file("kernel", extension, text.as_bytes().to_vec());
        }
        if language == Language::Ptx {
            ui.checkbox(&mut self.tidy, "Hide blank lines and .loc");
        }
        if ui.add_enabled(closable, egui::Button::new("Hide this pane")).clicked() {
            self.wanted.retain(|&it| it != language);
        }
        widgets::command(ui, state, Command::EnlargeCode, Look::MenuItem);
    }

    /// Gives the line under the pointer.
    fn pane(&mut self, ui: &mut Ui, state: &mut State, language: Language) -> Option<Place> {
        let prepared = &state.session.prepared;
        if language == Language::Wgsl {
            if let Some(Err(error)) = prepared.translation.as_ref().map(|it| &it.shaders) {
                let why = error.messages().first().map(|it| sentence(&it.text)).unwrap_or_default();
                widgets::placeholder(ui, &format!("This kernel cannot become WGSL. {why}"));
                return None;
            }
            // What is shown is of the last text that could be translated.
            if prepared.translation.is_none() {
                ui.multiply_opacity(0.4);
            }
        }
        let editor = &mut self.editors[language as usize];
        let replaces_all = editor.selection().len() == editor.text().as_str().len();

        let faulted = state.session.error().is_some_and(|error| error.kind() == ErrorKind::Fault);
        let on_source = |mark: &Mark| Mark {
            line: self.links.source((Language::Ptx, mark.line)),
            bytes: 0..0,
            ..mark.clone()
        };
        let marks = match language {
            Language::Ptx => self.marks.clone(),
            Language::Cuda if faulted => self.marks.iter().map(on_source).collect(),
            Language::Cuda | Language::Wgsl => Vec::new(),
        };
        let tie = |line| {
            let source = self.links.source((language, line));
            let band = self.compiled.contains(&source).then_some(source as usize);
            Tie { band, lit: self.lit.contains(&(language, line)) }
        };
        let reveal =
            state.tools.take_reveal(ui, language).or(self.reveals[language as usize].take());
        let margin = state.tools.above_code(ui, language);
        let shown = CodeView {
            editor,
            editable: language == Language::Ptx,
            tie: &tie,
            marks: &marks,
            reveal,
            margin,
        }
        .ui(ui);
        ui.shrink_clip_rect(shown.response.rect);
        state.tools.over_code(ui, language, &shown.strips);

        if shown.edited {
            let text = editor.text().as_str().to_owned();
            self.marks.clear();
            if replaces_all && text.contains(".entry") {
                state.replace_code(text, state.work.file.cuda.clone());
            } else {
                state.work.file.ptx = Source::Text(text);
                state.edited(TYPING);
            }
        }
        if let Some((line, offset)) = shown.hovered.filter(|_| !shown.response.dragged()) {
            let problem = marks.iter().find(|mark| mark.line == line);
            let offset = offset.filter(|_| language == Language::Ptx && !shown.edited);
            let explanation = offset.and_then(|offset| explain::at(editor, offset));
            if problem.is_some() || explanation.is_some() {
                explain::tooltip(&shown.response).show(|ui| {
                    ui.set_max_width(ui.spacing().tooltip_width);
                    problem.inspect(|mark| widgets::problem(ui, &mark.message));
                    explanation.inspect(|(word, explanation)| explain::ui(ui, word, explanation));
                });
            }
        }
        if let Some(line) = shown.chosen {
            self.chosen = Some((language, line));
            self.light(self.chosen, !shown.edited);
        }
        shown.hovered.map(|(line, _)| (language, line))
    }
}
