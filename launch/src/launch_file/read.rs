//! A launch file from TOML.

use std::ops::Range;

use crate::limits;
use ptxplay_source::wording::size;
use ptxplay_source::{SourceFile, suggest};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::keys::FileKeys;
use super::{LaunchFile, OriginalText, pasted};
use ptxplay_runtime::{Error, Message, Place, Result};

pub(super) fn parse(name: &str, text: &str) -> Result<LaunchFile> {
    if text.len() as u64 > limits::LAUNCH_FILE_BYTES {
        let limit = size(limits::LAUNCH_FILE_BYTES);
        return Err(Error::input(format!("`{name}` is larger than the limit of {limit}")));
    }
    // Reading so many would take seconds and gigabytes before they could be counted.
    if text.matches("[[launches]]").nth(ptxplay_runtime::limits::LAUNCHES as usize).is_some() {
        return Err(Error::input(format!(
            "`{name}` is past the limit of {} launches",
            ptxplay_runtime::limits::LAUNCHES
        )));
    }
    let (written, text) = (text, &*pasted::clean(text));
    let place = |message: Message, range: Option<Range<usize>>| {
        let file = SourceFile::new(name, text);
        let span = range.map(|range| file.span(range)).unwrap_or_default();
        Message { place: Place::Text(span), excerpt: Some((file, span)), ..message }
    };
    if text.contains('\0') {
        let message = Message::error("this is not text, or it is UTF-16 without a byte order mark");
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
    let keys = FileKeys::deserialize(toml::de::Deserializer::from(table)).map_err(explain)?;
    let file = LaunchFile::try_from(keys).map_err(|why| place(reword(&why), None))?;
    Ok(LaunchFile { original: OriginalText(Some(pasted::unwrapped(text, written).into())), ..file })
}

/// Whether a file's keys, as one inline table, would be read without an error.
pub(super) fn is_valid_inline(keys: &str) -> bool {
    let keys = toml::de::ValueDeserializer::parse(keys).and_then(FileKeys::deserialize);
    keys.is_ok_and(|keys| LaunchFile::try_from(keys).is_ok())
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
