//! What a path or a name on the command line stands for.

use std::path::{Path, PathBuf};

use anyhow::Context;
use ptxplay_session::file::FileKind;
use ptxplay_session::protocol::commands::Input;
use walkdir::WalkDir;

/// A file, or else an entry of the gallery.
pub fn input(path: &Path) -> anyhow::Result<Input> {
    let name = path.to_string_lossy();
    match ptxplay_kernels::find(&name) {
        Some(entry) if !path.is_file() => Ok(Input::Gallery(entry.name.to_owned())),
        _ if is_launch_file(path) => Ok(Input::LaunchFile(path.to_owned())),
        _ if path.is_dir() => anyhow::bail!("`{name}` is a folder; name a file in it"),
        _ if path.exists() || name.contains(['.', '/', '\\']) => Ok(Input::Code(path.to_owned())),
        _ => anyhow::bail!("`{name}` is neither a file nor a name that `ptxplay list` shows"),
    }
}

/// The launch files and gallery entries that `paths` name, with folders searched in order. Links
/// to folders are not followed, since they may form a cycle.
pub fn launches(paths: &[PathBuf]) -> anyhow::Result<Vec<Input>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(input(path)?);
            continue;
        }
        let (before, shown) = (found.len(), path.display());
        let entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|it| !it.file_name().to_string_lossy().starts_with('.')) {
            let entry = entry.with_context(|| format!("cannot search `{shown}`"))?;
            if !entry.file_type().is_dir() && is_launch_file(entry.path()) {
                found.push(Input::LaunchFile(entry.into_path()));
            }
        }
        anyhow::ensure!(found.len() > before, "`{shown}` holds no launch file (*.toml)");
    }
    Ok(found)
}

fn is_launch_file(path: &Path) -> bool {
    FileKind::of_name(path) == FileKind::LaunchFile
}
