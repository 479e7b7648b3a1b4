//! Makes the entries from `course.toml` and the folders under `gallery/`, and embeds the files that
//! the target carries.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml_edit::{DocumentMut, Item};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const LESSON: &str = "lesson.md";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=course.toml");
    println!("cargo::rerun-if-changed=gallery");
    let is_web = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let course = course(&root).map_err(|error| format!("course.toml: {error}"))?;
    let mut code = "static ENTRIES: &[Entry] = &[\n".to_owned();
    for (index, (group, name)) in course.iter().enumerate() {
        let folder = root.join("gallery").join(name);
        let lesson = lesson_fields(&folder).map_err(|error| format!("{name}/{LESSON}: {error}"))?;
        writeln!(code, "Entry {{ name: {name:?}, group: {group:?}, {lesson}, files: &[")?;
        for file in file_names(&folder)? {
            // The page shows the first entry before it has fetched anything.
            let bytes = if !is_web || (index == 0 && !file.ends_with(".wgsl")) {
                format!("Some(include_bytes!({:?}))", folder.join(&file))
            } else {
                "None".to_owned()
            };
            writeln!(code, "File {{ name: {file:?}, bytes: {bytes} }},")?;
        }
        code.push_str("] },\n");
    }
    code.push_str("];\n");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("entries.rs"), code)?)
}

/// Each entry's group and name.
fn course(root: &Path) -> Result<Vec<(String, String)>> {
    let course: DocumentMut = fs::read_to_string(root.join("course.toml"))?.parse()?;
    let mut entries = Vec::new();
    for group in course.get("groups").and_then(Item::as_array_of_tables).ok_or("no [[groups]]")? {
        let title = group.get("title").and_then(Item::as_str).ok_or("a group needs a `title`")?;
        for name in group.get("entries").and_then(Item::as_array).ok_or("no `entries`")? {
            let name = name.as_str().ok_or("an entry is a folder's name, in quotes")?;
            entries.push((title.to_owned(), name.to_owned()));
        }
    }
    Ok(entries)
}

/// The fields of `Entry` that the lesson gives, as Rust.
fn lesson_fields(folder: &Path) -> Result<String> {
    let text = fs::read_to_string(folder.join(LESSON))?;
    let parts = text.strip_prefix("+++").and_then(|rest| rest.split_once("+++"));
    let (keys, body) = parts.ok_or("it must begin with its keys, between two lines of `+++`")?;
    let keys: DocumentMut = keys.parse()?;
    for (key, value) in keys.iter() {
        if !["title", "partner", "finding"].contains(&key) || !value.is_str() {
            return Err(format!("`{key}` is unknown, or not a text").into());
        }
    }
    let key = |key| keys.get(key).and_then(Item::as_str);
    let (notice, exercise) = body.split_once("## Try").ok_or("it has no heading `## Try`")?;
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(format!(
        "title: {:?}, partner: {:?}, finding: {:?}, notice: {:?}, exercise: {:?}",
        key("title").ok_or("it has no `title`")?,
        key("partner"),
        key("finding"),
        one_line(notice),
        one_line(exercise),
    ))
}

/// Sorted, without the lesson and the hidden files that editors and file managers leave.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = fs::read_dir(folder)?
        .map(|item| Ok(item?.file_name().to_string_lossy().into_owned()))
        .collect::<Result<Vec<_>>>()?;
    names.retain(|name| !name.starts_with('.') && name != LESSON);
    names.sort();
    Ok(names)
}
