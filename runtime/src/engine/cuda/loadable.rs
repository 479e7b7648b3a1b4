//! PTX as this machine's driver accepts it.

use ptxplay_ptx::Module;

use crate::{Message, Program};

/// The text with `.vf32` as `.f32` and a header no newer than `isa` and `architecture`, and a note
/// on each change of the header. Lines keep their numbers.
pub(super) fn adapt(
    program: &Program,
    module: &Module,
    isa: (u32, u32),
    architecture: u32,
) -> (String, Vec<Message>) {
    let digits = module.target.trim_matches(|c: char| !c.is_ascii_digit());
    let lowered = [
        (module.version > isa).then(|| format!(".version {}.{}", isa.0, isa.1)),
        digits
            .parse()
            .is_ok_and(|target: u32| target > architecture)
            .then(|| format!(".target sm_{architecture}")),
    ];
    let mut notes = Vec::new();
    let line = |line: &str| {
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let (directive, value) = (words.next(), words.next().unwrap_or_default());
        match lowered.iter().flatten().find(|new| new.split(' ').next() == directive) {
            Some(new) => {
                notes.push(Message::note(format!(
                    "`{}` is too new for this driver or card, and is read as `{new}`",
                    line.trim()
                )));
                // `.target` may go on with options, such as `debug`.
                format!("{new}{}\n", line.split_once(value).unwrap_or_default().1)
            }
            None => line.replace(".vf32", ".f32") + "\n",
        }
    };
    let text = program.text().trim_start_matches('\u{feff}').lines().map(line).collect();
    (text, notes)
}

/// The newest PTX ISA that a driver of this CUDA version, such as 12090, reads.
pub(super) fn newest_isa(driver_version: u32) -> (u32, u32) {
    match (driver_version / 1000, driver_version % 1000 / 10) {
        // CUDA 12.6 brought no new ISA.
        (12, minor @ 6..) => (8, minor - 1),
        (major, minor) => (major.saturating_sub(4), minor),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PTX: &str = ".version 9.2\n.target sm_100, debug\n.address_size 64\n.entry k() {\n\
                       .reg .f32 f;\nadd.vf32 f, f, f;\n}\n";

    #[test]
    fn lowers_only_what_is_too_new() {
        let program = Program::parse("k.ptx", PTX).unwrap();
        let (text, notes) = adapt(&program, &program.modules()[0], newest_isa(13_000), 90);
        assert!(text.starts_with(".version 9.0\n.target sm_90, debug\n"), "{text}");
        assert_eq!(notes.len(), 2);
        let (text, notes) = adapt(&program, &program.modules()[0], newest_isa(13_020), 120);
        assert_eq!((text, notes), (PTX.replace(".vf32", ".f32"), Vec::new()));
    }

    #[test]
    fn knows_each_driver_s_isa() {
        assert_eq!(
            [11_080, 12_040, 12_060, 12_090].map(newest_isa),
            [(7, 8), (8, 4), (8, 5), (8, 8)]
        );
    }
}
