//! The paths of source files, as text.

use ptxplay_source::{FileId, Sources};

/// With its last separator.
pub fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}

/// `name` within `folder`, spelt in one way only, so that a file is known by its path.
pub fn join_path(folder: &str, name: &str) -> String {
    let absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
    let whole = if absolute || folder.is_empty() {
        name.to_owned()
    } else {
        format!("{}/{name}", folder.trim_end_matches(['/', '\\']))
    };
    let relative = whole.trim_start_matches(['/', '\\']);
    let mut parts = Vec::new();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    "/".repeat(whole.len() - relative.len()) + &parts.join("/")
}

/// What `.file` and `__FILE__` call a file: its path from the main file's folder, if it is in there.
pub fn short_name(sources: &Sources, id: FileId) -> String {
    let folder = join_path("", folder_of(&sources[FileId::MAIN].name));
    let path = join_path("", &sources[id].name);
    let within = path.strip_prefix(&format!("{}/", folder.trim_end_matches('/')));
    within.filter(|_| !folder.is_empty()).unwrap_or(&path).to_owned()
}
