//! A launch file to TOML.
//!
//! Serde gives the keys as one inline table. A new file is that table, laid out. For a file that
//! was read, what has changed in that table since then is changed in its text.

mod layout;
mod merge;
mod wide_integers;

use ptxplay_runtime::{Error, Result};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Value};

use self::layout::Level;
use self::wide_integers::WideIntegers;
use super::keys::FileKeys;
use super::{Expect, LaunchFile, read};

pub(super) fn write(file: &LaunchFile) -> Result<String> {
    check_names(file)?;
    let keys = inline_keys(file)?;
    let original = file.original.0.as_deref();
    let wide = WideIntegers::new(&[&keys, original.unwrap_or_default()]);
    let new = wide.parse_value(&keys).map_err(unwritable)?;
    if let Some(text) = original.and_then(|original| edit(original, file, &keys, &new, &wide)) {
        return Ok(text);
    }
    let table = layout::item(&new, Level::Keys).into_table();
    let table = table.map_err(|_| unwritable("its keys are not a table"))?;
    Ok(wide.restore(&DocumentMut::from(table).to_string()))
}

/// A value as TOML on one line, but for strings that hold line breaks.
pub(super) fn inline(value: &impl Serialize) -> Result<String, toml::ser::Error> {
    let mut text = String::new();
    value.serialize(toml::ser::ValueSerializer::new(&mut text))?;
    Ok(text)
}

fn inline_keys(file: &LaunchFile) -> Result<String> {
    inline(&FileKeys::from(file.clone())).map_err(unwritable)
}

/// `original`, changed to say what `file` does. `keys` and `new` are the file's inline table, as
/// text and parsed. `None` if the comments may not be kept, or the result would read otherwise.
fn edit(
    original: &str,
    file: &LaunchFile,
    keys: &str,
    new: &Value,
    wide: &WideIntegers,
) -> Option<String> {
    let reread = |text: &str| read::parse("", text).ok();
    let before = reread(original)?;
    if secrets(file) < secrets(&before) {
        return None;
    }
    let old_keys = inline_keys(&before).ok()?;
    if old_keys == keys {
        return Some(original.to_owned());
    }
    let old = wide.parse_value(&old_keys).ok()?;
    let mut document = wide.parse_document(original)?;
    let root = document.as_item_mut();
    forget_stale_starter(root, &before, file);
    merge::merge(root, Some(&labels_only(&old)), &labels_only(new), Level::Keys);

    // An input is written as its difference from the top level, so its own text stays only where
    // it still has the right meaning.
    if let Some(exercise) = &file.exercise {
        let found = reread(&wide.restore(&document.to_string())).and_then(|file| file.exercise);
        let found = found.map(|exercise| exercise.inputs).unwrap_or_default();
        let wanted = new.as_inline_table()?.get("exercise")?.as_inline_table()?.get("inputs")?;
        let stale = |&index: &usize| found.get(index) != exercise.inputs.get(index);
        let table = document.get_mut("exercise")?;
        for index in (0..exercise.inputs.len()).filter(stale) {
            if table.get("inputs").is_none() {
                merge::insert(table, "inputs", wanted, Level::Keys);
            }
            let input = table.get_mut("inputs")?.get_mut(index)?;
            merge::merge(input, None, wanted.as_array()?.get(index)?, Level::Keys);
        }
    }
    let text = wide.restore(&document.to_string());
    // Comments are kept too in a file with a mistake, such as a negative tolerance.
    let is_faithful = match reread(&text) {
        Some(again) => inline_keys(&again).is_ok_and(|again| again == keys),
        None => toml::de::DeTable::parse(&text).is_ok() && !read::is_valid_inline(keys),
    };
    is_faithful.then_some(text)
}

/// How many solutions and hidden inputs it has. Any comment may speak of one that was taken out.
fn secrets(file: &LaunchFile) -> usize {
    file.exercise.as_ref().map_or(0, |exercise| {
        exercise.solution.iter().count() + exercise.inputs.iter().filter(|it| it.hidden).count()
    })
}

/// A starter that is the file's `cuda` is in neither inline table, though the text may name it.
fn forget_stale_starter(root: &mut Item, before: &LaunchFile, file: &LaunchFile) {
    let (Some(old), Some(new)) = (&before.exercise, &file.exercise) else { return };
    if old.starter != new.starter
        && before.cuda.as_ref() == Some(&old.starter)
        && let Some(table) = root.get_mut("exercise").and_then(Item::as_table_like_mut)
    {
        table.remove("starter");
        table.remove("starter_text");
    }
}

/// The file's keys with only those of each input that owe nothing to the top level.
fn labels_only(keys: &Value) -> Value {
    let mut keys = keys.clone();
    let exercise = keys.as_inline_table_mut().and_then(|keys| keys.get_mut("exercise"));
    let inputs =
        exercise.and_then(|it| it.as_inline_table_mut()?.get_mut("inputs")?.as_array_mut());
    for input in inputs.into_iter().flat_map(|inputs| inputs.iter_mut()) {
        if let Some(input) = input.as_inline_table_mut() {
            input.retain(|key, _| matches!(key, "name" | "hidden"));
            input.fmt();
        }
    }
    keys
}

/// A name is a table's key, so TOML cannot hold it twice.
fn check_names(file: &LaunchFile) -> Result<()> {
    fn unique<'a>(mut names: impl Iterator<Item = &'a String>, what: &str) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        let twice = names.find(|&name| !seen.insert(name));
        twice.map_or(Ok(()), |name| Err(unwritable(format!("two {what} are called `{name}`"))))
    }
    let inputs = file.exercise.iter().flat_map(|exercise| &exercise.inputs);
    let inputs = inputs.map(|input| (&input.buffers, &input.expect));
    for (buffers, Expect { buffers: expected, .. }) in
        [(&file.buffers, &file.expect)].into_iter().chain(inputs)
    {
        unique(buffers.iter().map(|buffer| &buffer.name), "buffers")?;
        unique(expected.iter().map(|buffer| &buffer.name), "expected buffers")?;
    }
    Ok(())
}

fn unwritable(why: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot write the launch file: {why}"))
}
