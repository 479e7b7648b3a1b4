//! Reading and writing launch files.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use ptxplay_launch::{
    Argument, Buffer, Element, Fill, Job, LaunchFile, MemoryFiles, Number, Source,
};
use ptxplay_runtime::{Engine, Options, Place};

use crate::{assert_refused, job, launch, run};

const FORMAT_1: &str = include_str!("format-1.toml");

fn files() -> MemoryFiles {
    let mut files = crate::files();
    files.insert("sheet.csv", "1;2;3\n");
    files
}

fn parse(text: &str) -> ptxplay_runtime::Result<LaunchFile> {
    LaunchFile::parse("launch.toml", text)
}

pub fn seeded() -> ProptestConfig {
    // `PROPTEST_CASES` makes a longer run.
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

#[test]
fn format_1_opens_whole_and_runs() {
    let file = parse(FORMAT_1).unwrap();
    assert_eq!(file.to_toml().unwrap(), FORMAT_1);
    let mut as_new = file.clone();
    as_new.forget_comments();
    assert_eq!(
        as_new.to_toml().unwrap(),
        FORMAT_1.replace("rtol = 1e-6", "rtol = 0.000001").replace(CUDA.0, CUDA.1)
    );
    let alone = parse(&file.self_contained(&files()).unwrap().to_toml().unwrap()).unwrap();
    assert_eq!(alone.paths().count(), 0);
    for job in [Job::new(&file, &files()), Job::new(&alone, &MemoryFiles::default())] {
        let outcome = run(job.unwrap(), &Options::on(Engine::Sim)).unwrap();
        assert_eq!((outcome.expectations, outcome.mismatches), (3, Vec::new()));
    }
}

/// The sample's inline source as it is written there, and as it is saved.
const CUDA: (&str, &str) = (
    "\"\"\"\n// A second line, with \"quotes\" and a \\\\.\n\"\"\"",
    "'''\n// A second line, with \"quotes\" and a \\.\n'''",
);

#[test]
fn saved_variants_read_the_same() {
    let clean = LaunchFile::default().to_toml().unwrap() + &launch("k", 2, "1, 'x'");
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        format!("\n```toml\n{clean}```\n"),
        clean.replace('\n', " \t\n\n  "),
    ] {
        assert_eq!(parse(&text).unwrap(), parse(&clean).unwrap(), "{text:?}");
    }
    assert_refused(parse(&clean.replace("", "\0")), &["UTF-8"]);
    assert_refused(parse("\n"), &["launch.toml: this is empty"]);
    let fenced = format!("```\nformat = 1\nptx = 'kernels.ptx'{}```", launch("idle", 2000, ""));
    assert_refused(Job::from_toml("launch.toml", &fenced, &files()), &["launch.toml:7:"]);
}

#[test]
fn a_character_that_only_looks_right_is_named() {
    for (line, name) in [
        ("title =\u{a0}'a'", "no-break"),
        ("title\u{a0}= 'a'", "no-break"),
        ("play = true\u{a0}", "no-break"),
        ("\u{a0}\u{a0}play = true", "no-break"),
        ("title = \u{201c}a b\u{201d}", "curly"),
        ("buffers.x.value = \u{2212}1", "dash"),
        ("\u{200b}play = true", "invisible"),
    ] {
        assert_refused(parse(&format!("format = 1\n{line}\n")), &[name, "launch.toml:2:"]);
    }
    let title = "\u{201c}a\u{a0}\u{2013}";
    let file = parse(&format!("format = 1\nptx = ''\ntitle = '{title}'")).unwrap();
    assert_eq!(file.title.as_deref(), Some(title));
}

#[test]
fn a_misspelt_key_is_named_with_a_suggestion() {
    for (right, wrong, line) in [
        ("about", "abuot", 3),
        ("shape", "shap", 14),
        ("shared_bytes", "sharedBytes", 47),
        ("exact", "Exact", 4),
    ] {
        let place = format!("launch.toml:{line}:");
        let parts = [&format!("`{wrong}`"), &format!("did you mean `{right}`?"), &place];
        assert_refused(parse(&FORMAT_1.replacen(right, wrong, 1)), &parts.map(String::as_str));
    }
}

#[test]
fn a_later_format_is_refused_as_such() {
    assert_refused(parse("format = 2\nnew_key = 1"), &["reads format 1, not 2"]);
    assert_refused(parse("ptx = 'k.ptx'"), &["missing key `format`"]);
}

#[test]
fn every_wrong_launch_is_reported_with_its_key() {
    let error = job(&(launch("idle", 2000, "") + &launch("idle", 1, "1"))).unwrap_err();
    let places: Vec<_> = error.messages().iter().map(|message| message.place.clone()).collect();
    assert_eq!(places, ["launches.0.block", "launches.1.args"].map(|key| Place::Key(key.into())));
}

fn number() -> impl Strategy<Value = Number> {
    prop_oneof![
        any::<i64>().prop_map(Number::from),
        any::<u64>().prop_map(|n| Number::Integer(n.into())),
        proptest::num::f64::ANY.prop_map(Number::from)
    ]
}

fn argument() -> impl Strategy<Value = Argument> {
    let leaf = prop_oneof![
        number().prop_map(Argument::Number),
        (any::<String>(), any::<i64>())
            .prop_map(|(name, offset)| Argument::Buffer { name, offset }),
        (select(Element::ALL), number()).prop_map(|(element, n)| Argument::Typed(element, n)),
    ];
    leaf.prop_recursive(1, 4, 4, |leaf| {
        prop::collection::vec(leaf, 0..4).prop_map(Argument::Struct)
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_saved_reads_back(
        name in prop_oneof!["buffers|launches|expect", "(?s).{0,8}"],
        code in "[ -~\t\r\n]{0,30}",
        value in number(),
        args in prop::collection::vec(argument(), 0..4),
    ) {
        let mut file = parse(FORMAT_1).unwrap();
        prop_assume!(file.buffer(&name).is_none());
        file.buffers.push(Buffer::new(&name, Element::F64, &[1], Fill::Value(value)));
        file.expect.buffers[0].name = name;
        (file.ptx, file.launches[0].args) = (Some(Source::Text(code)), args);
        prop_assert_eq!(parse(&file.to_toml().unwrap()).unwrap(), file);
    }

    /// Each word in turn may become another that is valid somewhere.
    #[test]
    fn a_damaged_file_is_refused_with_a_message_or_prepared(
        edits in prop::collection::vec((any::<prop::sample::Index>(), select(&[
            "", "0", "-1", "3", "1e400", "nan", "4294967295", "18446744073709551616", "[]", "{}", "[[1]]",
            "\"ptr\"", "\"f16\"", "\"table\"", "\"total\"", "\"format\"", "[0, 0]", "[1, 1, 1, 1, 1]", "é", "\n",
        ][..])), 1..4),
    ) {
        let mut words: Vec<_> = FORMAT_1.split_inclusive([' ', '\n']).map(str::to_owned).collect();
        for (index, new) in edits {
            let word = index.get_mut(&mut words);
            *word = format!("{new}{}", &word[word.trim_end_matches([' ', '\n', ',']).len()..]);
        }
        match Job::from_toml("launch.toml", &words.concat(), &files()) {
            Ok(job) => prop_assert!(!job.steps().is_empty()),
            Err(error) => prop_assert!(error.to_string().starts_with("error: ")),
        }
    }
}
