//! The index and the folders agree, and each folder is complete.

use std::collections::BTreeSet;
use std::fs;

use ptxplay_kernels::{CUDA, Entry, LAUNCH, PTX, REPORT, entries, find};
use ptxplay_launch::LaunchFile;

use crate::{Checked, folder, job, launch_file};

pub fn course() -> Checked {
    let mut names: Vec<_> = entries().iter().map(|entry| entry.name).collect();
    let mut folders = Vec::new();
    for item in fs::read_dir(folder())? {
        folders.push(item?.file_name().to_string_lossy().into_owned());
    }
    folders.retain(|name| !name.starts_with('.'));
    folders.sort();
    names.sort_unstable();
    assert_eq!(names, folders);

    let runs: Vec<_> = entries().chunk_by(|a, b| a.group == b.group).collect();
    let groups: BTreeSet<_> = runs.iter().map(|run| run[0].group).collect();
    assert_eq!(runs.len(), groups.len(), "a group's entries must be neighbours");

    for entry in entries() {
        let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        assert!(entry.name.chars().all(plain), "{} is no name for a link", entry.name);
        for text in [entry.title, entry.notice, entry.exercise] {
            assert!(!text.is_empty() && text.matches('`').count() % 2 == 0, "{}", entry.name);
        }
        if let Some(partner) = entry.partner {
            assert_eq!(find(partner).and_then(|other| other.partner), Some(entry.name));
        }
    }
    Ok(())
}

pub fn files(entry: &Entry) -> Checked {
    let file = launch_file(entry)?;
    assert_eq!(LaunchFile::parse(LAUNCH, &file.to_toml()?)?, file, "saving it loses something");
    let wanted: BTreeSet<_> = file.paths().chain([LAUNCH, CUDA, PTX, REPORT]).collect();
    let held = entry.files().iter().map(|file| file.name).filter(|name| !name.ends_with(".wgsl"));
    assert_eq!(held.collect::<BTreeSet<_>>(), wanted);

    let text = |name| entry.text(name).ok_or(format!("{name} is not text"));
    let sources: Vec<_> = text(PTX)?.lines().filter(|line| line.contains(".file")).collect();
    assert!(sources.iter().any(|line| line.contains(CUDA)), "the PTX has no line info");
    assert!(!sources.iter().any(|line| line.contains(['/', '\\'])), "{sources:?} name folders");
    for step in job(entry, &file)?.steps() {
        assert!(text(CUDA)?.contains(&step.kernel.short_name), "the PTX is stale");
        assert!(text(REPORT)?.contains(&step.kernel.name), "the report is stale");
    }

    assert!(!file.views.is_empty(), "there is no view");
    for name in file.views.iter().flat_map(|view| view.with.iter().chain([&view.buffer])) {
        assert!(file.buffer(name).is_some(), "a view shows `{name}`, which is no buffer");
    }
    if let Some(fault) = &file.expect.fault {
        assert_eq!(entry.finding, Some(fault.as_str()));
    }
    Ok(())
}
