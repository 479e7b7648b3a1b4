//! `?embed`: the playground cut down to a result and a few controls, for an iframe.

use super::Workspace;
use super::command::Command;

/// What an embedded playground can show beside the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Run,
    Sliders,
    Views,
    About,
    Code,
    Setup,
}

impl Part {
    /// Each with its name in an address, which never changes, and its label.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Run, "run", "Run buttons"),
        (Self::Sliders, "sliders", "Sliders"),
        (Self::Views, "views", "Choice of view"),
        (Self::About, "about", "Description"),
        (Self::Code, "code", "Code"),
        (Self::Setup, "setup", "Launch and buffers"),
    ];
    pub const USUAL: [Self; 2] = [Self::Run, Self::Sliders];
}

/// The result is always shown. Its name is for asking for nothing else.
const RESULT: &str = "result";

/// The value of `embed` that asks for `parts`.
pub fn embed_value(parts: &[Part]) -> String {
    let names =
        Part::ALL.iter().filter(|(part, ..)| parts.contains(part)).map(|(_, name, _)| *name);
    Vec::from_iter([RESULT].into_iter().chain(names)).join(",")
}

fn read_parts(value: &str) -> Result<Vec<Part>, String> {
    if ["", "1", "true"].contains(&value) {
        return Ok(Part::USUAL.to_vec());
    }
    let names = value.split(',').map(str::trim).filter(|name| !["", RESULT].contains(name));
    let part = |name: &str| {
        let known = Part::ALL.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name));
        known.map(|(part, ..)| *part).ok_or_else(|| {
            let all = embed_value(&Part::ALL.map(|(part, ..)| part)).replace(',', ", ");
            format!("`embed` has no part called `{name}`. It takes {all}")
        })
    };
    names.map(part).collect()
}

impl Workspace {
    pub(super) fn start_embedded(&mut self) {
        const TITLE: &str = "This address has a mistake";
        let Some(value) = self.host.query("embed") else { return };
        self.embedded = Some(read_parts(&value).unwrap_or_else(|why| {
            self.fail(TITLE, why);
            Part::USUAL.to_vec()
        }));
        // The page around the frame decides its look, not the visitor's last lecture.
        self.preferences = Default::default();
        match self.host.query("theme").as_deref() {
            None => {}
            Some(theme @ ("light" | "dark")) => self.preferences.dark = Some(theme == "dark"),
            Some(other) => self.fail(TITLE, format!("`theme` is light or dark, not `{other}`")),
        }
    }

    pub fn shows(&self, part: Part) -> bool {
        self.embedded.as_ref().is_none_or(|parts| parts.contains(&part))
    }

    /// Whether an embedded playground, if this is one, has a control for `command`.
    pub(super) fn offers(&self, command: Command) -> bool {
        use Command::{Compare, Pause, Pin, Play, Redo, Reset, Run, Step, Stop, Undo};
        match command {
            // A link's own kernel needs a way to start, and every run a way to stop.
            Run | Stop => true,
            Play | Pause | Step | Reset => self.shows(Part::Run),
            Undo | Redo => self.shows(Part::Setup),
            Pin | Compare => self.shows(Part::Views),
            _ => self.embedded.is_none(),
        }
    }

    /// The address of the work, as it stands, in a whole playground. A dialog says why there is none.
    pub fn address_in_full(&mut self) -> Option<String> {
        let link = self.link().and_then(|link| link.fragment()).map(|it| self.shared_link(&it));
        link.map_err(|why| self.fail("This work is too large for a link", why)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_survive_an_address() {
        for parts in [&[][..], &[Part::Code], &Part::ALL.map(|(part, ..)| part)] {
            assert_eq!(read_parts(&embed_value(parts)).unwrap(), parts);
        }
        assert_eq!(read_parts("").unwrap(), Part::USUAL);
        assert_eq!(read_parts("Code, run,").unwrap(), [Part::Code, Part::Run]);
        assert!(read_parts("slider").unwrap_err().contains("`slider`"));
    }
}
