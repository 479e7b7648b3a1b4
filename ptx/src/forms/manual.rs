//! Writes the tables of docs/ptx-support.md from the forms, so that the page cannot go stale.

use std::fmt::Write;

use super::scope::OUT_OF_SCOPE;
use super::{FAMILIES, Form, GROUPS};
use crate::explain::summary;
use crate::read::special::{SCALARS, UNSUPPORTED, VECTORS};

const MARK: &str = "<!-- Generated below: UPDATE_DOCS=1 cargo test -p ptxplay-ptx --lib -->\n";

fn code(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words = words.into_iter().map(|word| format!("`{}`", word.as_ref()));
    words.collect::<Vec<_>>().join(" ")
}

fn spelling(form: &Form) -> String {
    let choices = form.modifiers.split_whitespace().chain(form.types.split_whitespace());
    choices.fold(form.name.to_owned(), |text, choice| {
        let words = choice.trim_end_matches('?').replace('|', "/");
        if choice.ends_with('?') {
            format!("{text}{{.{words}}}")
        } else {
            format!("{text}.{words}")
        }
    })
}

fn tables() -> Result<String, std::fmt::Error> {
    let mut page = String::from("\n| group | stands for |\n| --- | --- |\n");
    for (name, words) in GROUPS {
        writeln!(page, "| `{name}` | {} |", code(words.split('|')))?;
    }
    for (title, forms) in FAMILIES {
        writeln!(page, "\n### {title}\n\n| forms | what it does |\n| --- | --- |")?;
        for run in forms.chunk_by(|a, b| a.opcode == b.opcode) {
            let spellings: Vec<_> = run.iter().map(|form| code([spelling(form)])).collect();
            writeln!(page, "| {} | {} |", spellings.join("<br>"), summary(run[0].opcode))?;
        }
    }
    let specials =
        VECTORS.iter().map(|vector| vector.0).chain(SCALARS.iter().map(|scalar| scalar.0));
    writeln!(page, "\n## Special registers\n\n{} `WARP_SZ`", code(specials))?;
    page.push_str("\n## Refused by name\n\n| feature | instructions, suffixes and registers |\n| --- | --- |\n");
    for (feature, words) in OUT_OF_SCOPE {
        writeln!(page, "| {feature} | {} |", code(*words))?;
    }
    for run in UNSUPPORTED.chunk_by(|a, b| a.1 == b.1) {
        writeln!(
            page,
            "| {} | {} |",
            run[0].1,
            code(run.iter().map(|(start, _)| format!("{start}*")))
        )?;
    }
    Ok(page)
}

#[test]
fn the_page_on_ptx_support_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/ptx-support.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, _) = page.split_once(MARK).unwrap();
    let current = format!("{prose}{MARK}{}", tables().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(page == current, "docs/ptx-support.md is stale. {MARK}");
    }
}
