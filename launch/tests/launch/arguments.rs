//! Fills and arguments reach kernels with the bits that launch format 1 defines.

use ptxplay_launch::{Argument, Element, Job, LaunchFile};
use ptxplay_runtime::{Engine, Options};

use crate::{ENGINES, assert_refused, job, launch, run, values};

fn filled(keys: &str) -> Vec<f64> {
    values(
        &job(&format!("buffers.x = {{ {keys} }}{}", launch("idle", 1, ""))).unwrap().buffers()[0].1,
    )
}

#[test]
fn fills_follow_their_formulas() {
    assert_eq!(
        filled("type = 'i8', shape = [3], iota = { start = 126, step = 1 }"),
        [126.0, 127.0, -128.0]
    );
    assert_eq!(filled("type = 'f16', shape = [2], iota = { start = 0.5, step = -1 }"), [0.5, -0.5]);
    assert_eq!(filled("type = 'u8', shape = [2], value = -1"), [255.0; 2]);
    assert_eq!(filled("type = 'bf16', values = [1.00390625, 1.01171875]"), [1.0, 1.015625]);
    assert_eq!(filled("type = 'u16', data = 'AQACAA=='"), [1.0, 2.0]);
    // SplitMix64's first outputs from seed 0 are e220a8397b1dcdaf and 6e789e6aa1b965f4.
    let random = "shape = [2], random = { min = 0, max = 255, seed = 0 }";
    assert_eq!(filled(&format!("type = 'u8', {random}")), [175.0, 244.0]);
    let whole =
        "type = 'u64', shape = [1], random = { min = 0, max = 18446744073709551615, seed = 0 }";
    assert_eq!(filled(whole), [0xe220_a839_7b1d_cdaf_u64 as f64]);
}

#[test]
fn arguments_are_packed_at_their_alignment() {
    let keys = "buffers.out = { type = 'u64', shape = [4] }".to_owned()
        + &launch("echo", 1, "'out', 2.0, 3, [{ i8 = -1 }, { f16 = 1.0 }, { f64 = -2.0 }]");
    let want = [2f32.to_bits().into(), 3f64.to_bits(), 0x3c00_00ff, (-2f64).to_bits()];
    for engine in ENGINES {
        let outcome = run(job(&keys).unwrap(), &Options::on(engine)).unwrap();
        assert_eq!(outcome.buffer("out").unwrap().bytes(), want.map(u64::to_le_bytes).concat());
    }
}

#[test]
fn a_symbol_keeps_its_initialiser_unless_it_is_filled() {
    for (fill, want) in [("", 8.0), (", value = 0", 3.0)] {
        let keys = format!(
            "buffers.t = {{ type = 'u32', symbol = 'total'{fill} }}{}",
            launch("tally", 3, "")
        );
        let outcome = run(job(&keys).unwrap(), &Options::on(Engine::Sim)).unwrap();
        assert_eq!(values(outcome.buffer("t").unwrap()), [want]);
    }
}

#[test]
fn wrong_arguments_are_refused_where_they_stand() {
    for (args, cause) in [
        ("'x'", "takes 2 arguments, but the launch gives 1"),
        ("'xs', 1", "did you mean `x`?"),
        ("'x', 'x'", "an address takes 8 bytes, but the parameter has 4"),
        ("'x', 4294967296", "does not fit the parameter's 32 bits"),
        ("'x', [1]", "needs a type"),
        ("'x', { u8 = 256 }", "256 does not fit in u8"),
        ("{ buffer = 'x', ofset = 4 }, 1", "did you mean `offset`?"),
        ("{ buffer = 'x', offset = 1099511627776 }, 1", "far outside `x`"),
    ] {
        let keys =
            "buffers.x = { type = 'u32', shape = [1] }".to_owned() + &launch("count", 1, args);
        assert_refused(job(&keys), &["launch.toml:8:", "args = [", cause]);
    }
}

#[test]
fn wrong_buffers_are_refused_where_they_stand() {
    for (keys, cause) in [
        ("type = 'f32'", "needs a `shape`"),
        ("type = 'i32', values = [1.5]", "1.5 is not a whole number"),
        ("type = 'u8', shape = [3], values = [1, 2]", "it has 2 values, but the shape [3] holds 3"),
        ("type = 'u8', shape = [1], value = 1, values = [1]", "not both"),
        ("type = 'u8', shape = [1], random = { min = 2, max = 1, seed = 0 }", "is above `max`"),
        ("type = 'u8', shape = [1], symbol = 'total'", "`total` has 4 bytes"),
        ("type = 'u8', symbol = 'totl'", "did you mean `total`?"),
        ("type = 'u8', file = 'absent.npy'", "cannot read `absent.npy`"),
    ] {
        let keys = format!("buffers.x = {{ {keys} }}{}", launch("idle", 1, ""));
        assert_refused(job(&keys), &["launch.toml:3:", cause]);
    }
}

#[test]
fn a_float_for_an_integer_parameter_gets_a_note() {
    let keys =
        "buffers.x = { type = 'u32', shape = [1] }".to_owned() + &launch("count", 1, "'x', 1e3");
    assert!(job(&keys).unwrap().notes()[0].text.contains("float's bits"));
}

#[test]
fn an_integer_for_a_float_that_only_the_name_shows_is_that_float() {
    let job = |argument: &str| {
        let ptx = ".version 9.0\n.target sm_90\n.address_size 64
            .entry _Z1kPff(.param .b64 p, .param .b32 x) { .reg .b64 a; .reg .b32 r;
            ld.param.b64 a, [p]; ld.param.b32 r, [x]; st.global.b32 [a], r; ret; }";
        let launch = launch("k", 1, &format!("'y', {argument}"));
        let text = format!(
            "format = 1\nptx_text = {ptx:?}\nbuffers.y = {{ type = 'f32', shape = [1] }}{launch}"
        );
        Job::from_toml("launch.toml", &text, &crate::files()).unwrap()
    };
    let outcome = run(job("2"), &Options::on(Engine::Sim)).unwrap();
    assert_eq!((values(outcome.buffer("y").unwrap()), outcome.notes), (vec![2.0], vec![]));
    assert!(job("{ i32 = 2 }").notes()[0].text.contains("the bits of i32 to a parameter of f32"));
}

#[test]
fn a_number_for_an_untyped_parameter_is_checked_against_its_use() {
    let (float, integer) = ("add.f32 r, r, r;", "add.s32 r, r, r;");
    for (body, held, argument, said) in [
        (float, "f32", "2", "an integer's bits to a parameter of f32"),
        ("", "f32", "2", "an integer's bits to a parameter of f32"),
        (integer, "i32", "2.0", "a float's bits to an integer"),
        ("", "i32", "2.0", "a float's bits to an integer"),
        (float, "f32", "2.0", ""),
        (float, "f32", "0", ""),
        (float, "f32", "{ i32 = 2 }", ""),
        (integer, "i32", "2", ""),
        ("", "i32", "2", ""),
    ] {
        let ptx = format!(
            ".version 9.0\n.target sm_90\n.address_size 64
            .entry k(.param .b64 p, .param .b32 x) {{ .reg .b64 a; .reg .b32 r;
            ld.param.b64 a, [p]; ld.param.b32 r, [x]; {body} st.global.b32 [a], r; ret; }}"
        );
        let launch = launch("k", 1, &format!("'y', {argument}"));
        let text = format!(
            "format = 1\nptx_text = {ptx:?}\nbuffers.y = {{ type = '{held}', shape = [1] }}{launch}"
        );
        let job = Job::from_toml("launch.toml", &text, &crate::files()).unwrap();
        let notes = String::from_iter(job.notes().iter().map(|note| note.text.as_str()));
        let is_right = notes.contains(said) && notes.is_empty() == said.is_empty();
        assert!(is_right, "{body} {held} {argument}: {notes}");

        let mut file = LaunchFile::parse("launch.toml", &text).unwrap();
        let program = file.program(&crate::files()).unwrap();
        file.launches[0].type_floats(&program, program.kernel("k").unwrap(), &file.buffers);
        let is_float = matches!(file.launches[0].args[1], Argument::Typed(Element::F32, _));
        assert_eq!(is_float, held == "f32" && !argument.contains("i32"), "{body} {argument}");
    }
}
