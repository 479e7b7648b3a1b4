//! Keeps a command from writing over its own input.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use ptxplay_launch::inputs;
use ptxplay_runtime::{Error, Result};

use crate::protocol::commands::CheckOutputs;

/// Files are compared by their identity on disk, so no link or spelling hides one.
pub fn check_outputs(CheckOutputs(outputs): &CheckOutputs) -> Result<()> {
    let mut by_stamp = HashMap::<_, Vec<_>>::new();
    for input in inputs::all() {
        by_stamp.entry(stamp(&input)).or_default().push(input);
    }
    by_stamp.remove(&None);
    for output in outputs {
        let target = once_folders_are_made(output);
        let mut alike = by_stamp.get(&stamp(&target)).into_iter().flatten();
        if let Some(input) = alike.find(|it| same_file::is_same_file(it, &target).unwrap_or(true)) {
            let (output, input) = (output.display(), input.display());
            return Err(Error::input(format!(
                "writing `{output}` would overwrite `{input}`, an input of this command; nothing \
                 was written, so choose another place"
            )));
        }
    }
    Ok(())
}

/// What two names of one regular file have in common, and is quick to compare.
fn stamp(path: &Path) -> Option<(u64, Option<SystemTime>)> {
    let about = path.metadata().ok().filter(|about| about.is_file())?;
    Some((about.len(), about.modified().ok()))
}

/// `new/../x` names nothing now, but is `x` once writing has made the folder `new`.
fn once_folders_are_made(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::from(".");
    for part in path.components() {
        match part {
            Component::ParentDir if !resolved.exists() => _ = resolved.pop(),
            _ => resolved.push(part),
        }
    }
    resolved
}
