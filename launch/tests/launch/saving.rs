//! Saving a file that was read, and sending one to another thread.

use proptest::prelude::*;
use ptxplay_launch::{
    Argument, Buffer, Element, ExpectedBuffer, Fill, Launch, LaunchFile, Number, Source,
};

use crate::assert_refused;

const COMMENTED: &str = r#"# About the file.
format = 1
cuda = 'k.cu'   # the code
math = "native" # a default, spelt out
about = """
Two
lines."""

# The first launch.
[[launches]]
kernel = "first"
block = [32, 1] # a warp
grid = [1]
args = [
    # the data
    "x",
    0xFFFF_FFFF_FFFF_FFFF, # all ones
]

# The second launch.
[[launches]]
kernel = "second"
grid = [2]
block = [64]

# The input.
[buffers.x]
shape = [4]
type = "u64"
# Its fill.
value = 0x10 # sixteen

# The output.
[buffers.y]
type = "f32"
shape = [4]

[exercise]
task = "Do it."

# As above.
[[exercise.inputs]]
name = "plain"

# A longer one.
[[exercise.inputs]]
name = "long"
buffers.x.shape = [8] # twice
launches = [{ grid = [3] }]
# The end.
"#;

fn parse(text: &str) -> LaunchFile {
    LaunchFile::parse("launch.toml", text).unwrap()
}

/// The text after `change`, which must read back as the changed file.
#[track_caller]
fn saved(text: &str, change: impl FnOnce(&mut LaunchFile)) -> String {
    let mut file = parse(text);
    change(&mut file);
    let saved = file.to_toml().unwrap();
    assert_eq!(parse(&saved), file, "{saved}");
    saved
}

fn comments(text: &str) -> Vec<&str> {
    let mut comments: Vec<_> =
        text.lines().filter_map(|line| Some(line.split_once('#')?.1)).collect();
    comments.sort_unstable();
    comments
}

fn through_cbor<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).unwrap();
    ciborium::from_reader(&bytes[..]).unwrap()
}

#[test]
fn only_what_changed_is_rewritten() {
    let text = COMMENTED.split("[exercise]").next().unwrap();
    let check = |change: fn(&mut LaunchFile), from: &str, to: &str| {
        assert!(text.contains(from));
        assert_eq!(saved(text, change), text.replace(from, to));
    };
    check(|_| (), "", "");
    check(|file| file.launches[0].block[0] = 64, "[32, 1] #", "[64] #");
    check(|file| file.launches[0].args[0] = Argument::buffer("y"), "\"x\",", "\"y\",");
    check(|file| file.launches[1].repeat = 2, "block = [64]\n", "block = [64]\nrepeat = 2\n");
    check(|file| file.buffers[0].name = "z".into(), "[buffers.x]", "[buffers.z]");
    check(|file| file.buffers[0].fill = Fill::Data(vec![0]), "value = 0x10", "data = \"AA==\"");
    check(|file| file.set_cuda(Source::Text("k".into())), "cuda = 'k.cu'", "cuda_text = \"k\"");
    let second = &text[text.find("\n# The second").unwrap()..text.find("\n# The input").unwrap()];
    check(|file| drop(file.launches.pop()), second, "");
}

#[test]
fn a_comment_moves_with_its_table() {
    let text = saved(COMMENTED, |file| {
        file.launches.reverse();
        file.buffers.reverse();
    });
    assert!(text.contains("# The second launch.\n[[launches]]\nkernel = \"second\""), "{text}");
    assert!(text.contains("# The output.\n[buffers.y]"), "{text}");
    assert_eq!(comments(&text), comments(COMMENTED));
}

#[test]
fn inputs_keep_their_text_while_it_keeps_its_meaning() {
    let titled = saved(COMMENTED, |file| file.title = Some("T".into()));
    assert_eq!(titled.replace("title = \"T\"\n", ""), COMMENTED);
}

#[test]
fn comments_outlive_other_line_endings_and_a_fence() {
    let (crlf, cr) = (COMMENTED.replace('\n', "\r\n"), COMMENTED.replace('\n', "\r"));
    for text in [crlf, cr, format!("\u{feff}{COMMENTED}"), format!("```toml\n{COMMENTED}```\n")] {
        assert_eq!(comments(&saved(&text, |file| file.play = true)), comments(COMMENTED));
    }
}

#[test]
fn comments_go_with_a_solution_or_a_hidden_input() {
    let solved = COMMENTED.replace("task =", "solution = 's.cu'\ntask =");
    assert!(!saved(&solved, |file| file.exercise.as_mut().unwrap().solution = None).contains('#'));
    let hidden = COMMENTED.replace("name = \"long\"", "hidden = true");
    assert!(
        !saved(&hidden, |file| drop(file.exercise.as_mut().unwrap().inputs.pop())).contains('#')
    );
}

#[test]
fn a_name_used_twice_is_an_error() {
    let mut file = parse(COMMENTED);
    file.buffers[1].name = "x".into();
    assert_refused(file.to_toml(), &["two buffers are called `x`"]);
}

#[test]
fn a_half_edited_file_crosses_cbor_whole() {
    let mut file = parse(COMMENTED);
    let numbers = [u64::MAX.into(), i128::MAX, i128::MIN, -1 << 64].map(Number::Integer);
    let numbers = [numbers, [f64::NAN, f64::NEG_INFINITY, -0.0, 2.0].map(Number::Float)].concat();
    file.buffers.push(Buffer::new("x", Element::Ptr, &[], Fill::Values(numbers.clone())));
    file.buffers.push(Buffer::new("", Element::U8, &[0], Fill::Data(vec![7; 9000])));
    let args =
        numbers.iter().flat_map(|&n| [Argument::Number(n), Argument::Typed(Element::F16, n)]);
    file.launches.push(Launch::new("", [0; 3], [1, 1, 0], vec![Argument::Struct(args.collect())]));
    let mut expected = ExpectedBuffer::new("gone", Fill::Value(numbers[0]));
    expected.atol = Some(-1.0);
    file.expect.buffers.push(expected);
    file.exercise.as_mut().unwrap().inputs.clear();
    file.cuda = None;
    assert_eq!(through_cbor(&file), file);

    let every_key = parse(include_str!("format-1.toml"));
    assert_eq!(through_cbor(&every_key), every_key);
    assert_eq!(through_cbor(&parse(COMMENTED)).to_toml().unwrap(), COMMENTED);
}

fn change(file: &mut LaunchFile, kind: u8, step: usize) {
    let inputs = &mut file.exercise.as_mut().unwrap().inputs;
    match kind {
        0 => file.launches.rotate_left(1),
        1 => file.launches.insert(0, Launch::new("new", [step as u32; 3], [1; 3], vec![])),
        2 => file.launches[0].args.push(Argument::Number(Number::Integer(u64::MAX.into()))),
        3 => file.buffers.rotate_left(1),
        4 => {
            file.buffers.insert(0, Buffer::new(&format!("b{step}"), Element::I8, &[1], Fill::Zeros))
        }
        5 => file.buffers[0].fill = Fill::Values(vec![Number::Float(f64::NAN)]),
        6 => file.expect.buffers.push(ExpectedBuffer::new(&format!("b{step}"), Fill::Zeros)),
        7 => file.expect.printed = Some(vec!["line".into()]),
        8 => inputs.rotate_left(1),
        9 => inputs.push(inputs[0].clone()),
        10 => inputs[0].launches[0].repeat += 1,
        11 => file.set_ptx(Source::Text("ptx\n".into())),
        _ => file.set_cuda(Source::Text("mine\n".into())),
    }
}

proptest! {
    #![proptest_config(crate::launch_files::seeded())]

    #[test]
    fn no_edit_that_deletes_nothing_loses_a_comment(kinds in prop::collection::vec(0..13u8, 1..6)) {
        let text = saved(COMMENTED, |file| {
            kinds.iter().enumerate().for_each(|(step, &kind)| change(file, kind, step));
        });
        prop_assert_eq!(comments(&text), comments(COMMENTED), "{}", text);
    }
}

#[test]
fn every_case_and_entry_keeps_its_comments_and_crosses_cbor() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut paths = Vec::from(
        ["conformance/cases", "kernels-wgsl/gallery", "kernels-wgsl/exercises"]
            .map(|it| root.join(it)),
    );
    let mut count = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            let text = std::fs::read_to_string(&path).unwrap() + "# Kept.\n";
            let changed = saved(&text, |file| {
                *file = through_cbor(file);
                file.launches[0].grid[2] += 1;
                file.buffers.reverse();
            });
            assert_eq!(comments(&changed), comments(&text), "{}", path.display());
            count += 1;
        }
    }
    assert!(count > 100);
}
