//! A launch file to and from TOML.

use std::fmt::Write;
use std::ops::Range;

use ptxplay_ptx::limits;
use ptxplay_source::wording::size;
use ptxplay_source::{SourceFile, suggest};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{LaunchFile, pasted};
use ptxplay_runtime::{Error, Message, Place, Result};

pub(super) fn parse(name: &str, text: &str) -> Result<LaunchFile> {
    if text.len() as u64 > limits::LAUNCH_FILE_BYTES {
        let limit = size(limits::LAUNCH_FILE_BYTES);
        return Err(Error::input(format!("`{name}` is larger than the limit of {limit}")));
    }
    // Reading so many would take seconds and gigabytes before they could be counted.
    if text.matches("[[launches]]").nth(limits::LAUNCHES as usize).is_some() {
        return Err(Error::input(format!(
            "`{name}` is past the limit of {} launches",
            limits::LAUNCHES
        )));
    }
    let text = &*pasted::clean(text);
    let place = |message: Message, range: Option<Range<usize>>| {
        let file = SourceFile::new(name, text);
        let span = range.map(|range| file.span(range)).unwrap_or_default();
        Message { place: Place::Text(span), excerpt: Some((file, span)), ..message }
    };
    if text.contains('\0') {
        let message = Message::error("this is not text in UTF-8");
        return Err(place(message.help("save it as UTF-8".to_owned()), None).into());
    }
    let explain = |error: toml::de::Error| place(reword(error.message()), error.span());
    let table = DeTable::parse(text).map_err(|error| {
        let lookalike = error.span().and_then(|range| pasted::lookalike(text, range));
        lookalike.map_or_else(|| explain(error), |(message, range)| place(message, Some(range)))
    })?;
    if table.get_ref().is_empty() {
        return Err(place(Message::error("this is empty"), None).into());
    }
    // Checked first, since a later format's keys would only be reported as unknown.
    if let Some(format) = table.get_ref().get("format")
        && let DeValue::Integer(number) = format.get_ref()
        && u32::from_str_radix(number.as_str(), number.radix()) != Ok(LaunchFile::FORMAT)
    {
        let message = format!("this release reads format {}, not {number}", LaunchFile::FORMAT);
        return Err(place(Message::error(message), Some(format.span())).into());
    }
    Ok(LaunchFile::deserialize(toml::de::Deserializer::from(table)).map_err(explain)?)
}

/// Puts serde's messages in a launch file's terms.
fn reword(message: &str) -> Message {
    for (start, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        let parts = message.strip_prefix(start).and_then(|rest| rest.rsplit_once("`, expected "));
        if let Some((wrong, known)) = parts {
            let help = suggest(wrong, known.split('`').skip(1).step_by(2));
            return Message::error(format!("unknown {noun} `{wrong}`")).help(help);
        }
    }
    const TERMS: [(&str, &str); 6] = [
        ("missing field", "missing key"),
        ("expected a sequence", "expected a list in brackets"),
        ("expected u32", "expected a whole number from 0 to 4294967295"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected i64", "expected a whole number"),
        ("expected f64", "expected a number"),
    ];
    Message::error(TERMS.iter().fold(message.to_owned(), |text, (from, to)| text.replace(from, to)))
}

/// Gives each message about a key the excerpt of `file` that holds the key, or its nearest table.
pub(crate) fn locate(messages: &mut [Message], file: &SourceFile) {
    if !messages.iter().any(|message| matches!(message.place, Place::Key(_))) {
        return;
    }
    let file = &SourceFile::new(&file.name, &pasted::clean(&file.text));
    let Ok(table) = DeTable::parse(&file.text) else { return };
    let root = DeValue::Table(table.into_inner());
    for message in messages {
        if let Place::Key(key) = &message.place {
            let span = find(&root, key).map(|range| file.span(range));
            message.excerpt = span.map(|span| (file.clone(), span));
        }
    }
}

fn find(value: &DeValue, key: &str) -> Option<Range<usize>> {
    // A buffer's name may hold dots, so every cut is tried.
    let cuts = key.rmatch_indices('.').map(|(dot, _)| (&key[..dot], &key[dot + 1..]));
    std::iter::once((key, "")).chain(cuts).find_map(|(first, rest)| {
        let child = match value {
            DeValue::Array(items) => items.get(first.parse::<usize>().ok()?),
            _ => value.get(first),
        }?;
        Some(find(child.get_ref(), rest).unwrap_or(child.span()))
    })
}

/// A value as TOML on one line, but for strings that hold line breaks.
pub(super) fn inline(value: &impl Serialize) -> String {
    let mut text = String::new();
    let written = value.serialize(toml::ser::ValueSerializer::new(&mut text));
    written.expect("the model holds only what TOML can");
    text
}

/// `toml` gives every table a header or none. People give one to buffers and launches, and write
/// fills and arguments inline, so the inline form is cut up and laid out again.
pub(super) fn write(file: &LaunchFile) -> String {
    let source = inline(file);
    let mut text = String::new();
    // The only error is a name that two buffers share, which reading the result reports.
    match DeValue::parse(&source) {
        Ok(root) => section(&mut text, &source, "", root.get_ref()),
        Err(_) => text = toml::to_string(file).unwrap_or_default(),
    }
    text
}

fn section(text: &mut String, source: &str, path: &str, table: &DeValue) {
    const HEADERS: [&str; 8] =
        ["buffers", "expect", "launches", "views", "sliders", "exercise", "rules", "inputs"];
    let holds_buffers = |path: &str| {
        matches!(path.trim_start_matches("exercise.inputs."), "buffers." | "expect.buffers.")
    };
    let Some(table) = table.as_table() else { return };
    let has_header = |key: &Spanned<_>| {
        let key = &source[key.span()];
        holds_buffers(path) || HEADERS.contains(&key)
    };
    for (key, value) in table.iter().filter(|(key, _)| !has_header(key)) {
        _ = writeln!(text, "{} = {}", &source[key.span()], &source[value.span()]);
    }
    for (key, value) in table.iter().filter(|(key, _)| has_header(key)) {
        let name = format!("{path}{}", &source[key.span()]);
        let inner = format!("{name}.");
        if let DeValue::Array(items) = value.get_ref() {
            for item in items.iter() {
                _ = writeln!(text, "\n[[{name}]]");
                section(text, source, &inner, item.get_ref());
            }
            continue;
        }
        let only_buffers = value.get_ref().as_table().is_some_and(|table| table.len() == 1)
            && value.get_ref().get("buffers").is_some();
        if !(holds_buffers(&inner) || only_buffers) {
            _ = writeln!(text, "\n[{name}]");
        }
        section(text, source, &inner, value.get_ref());
    }
}
