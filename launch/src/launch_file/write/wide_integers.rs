//! A launch file may hold any `u64`, and `toml_edit` only an `i64`. So while a text is edited, each
//! wider integer stands in it as a marked string.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_edit::{DocumentMut, Value};

pub(super) struct WideIntegers {
    open: String,
    close: String,
}

impl WideIntegers {
    /// Chooses a mark that none of `texts` holds.
    pub fn new(texts: &[&str]) -> Self {
        let mut mark = "~wide~".to_owned();
        while texts.iter().any(|text| text.contains(&mark)) {
            mark = mark.repeat(2);
        }
        Self { open: format!("'{mark}"), close: format!("{mark}'") }
    }

    pub fn parse_value(&self, text: &str) -> Result<Value, String> {
        let root = DeValue::parse(text).map_err(|error| error.message().to_owned())?;
        let marked = self.mark(text, [&root]);
        marked.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())
    }

    pub fn parse_document(&self, text: &str) -> Option<DocumentMut> {
        self.mark(text, DeTable::parse(text).ok()?.get_ref().values()).parse().ok()
    }

    pub fn restore(&self, text: &str) -> String {
        text.replace(&self.open, "").replace(&self.close, "")
    }

    fn mark<'a>(
        &self,
        text: &str,
        roots: impl IntoIterator<Item = &'a Spanned<DeValue<'a>>>,
    ) -> String {
        let mut ranges = Vec::new();
        roots.into_iter().for_each(|root| find(root, &mut ranges));
        ranges.sort_unstable_by_key(|range| range.start);
        let (mut marked, mut done) = (String::with_capacity(text.len()), 0);
        for Range { start, end } in ranges {
            marked.extend([&text[done..start], &self.open, &text[start..end], &self.close]);
            done = end;
        }
        marked + &text[done..]
    }
}

fn find(value: &Spanned<DeValue<'_>>, ranges: &mut Vec<Range<usize>>) {
    match value.get_ref() {
        DeValue::Integer(n) if i64::from_str_radix(n.as_str(), n.radix()).is_err() => {
            ranges.push(value.span());
        }
        DeValue::Array(values) => values.iter().for_each(|value| find(value, ranges)),
        DeValue::Table(table) => table.values().for_each(|value| find(value, ranges)),
        _ => {}
    }
}
