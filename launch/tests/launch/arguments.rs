//! Fills and arguments reach kernels with the bits that launch format 1 defines.

use ptxplay_launch::Job;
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
fn an_integer_for_a_float_that_only_the_name_shows_gets_a_note() {
    let notes = |argument: &str| {
        let ptx =
            ".version 9.0\n.target sm_90\n.address_size 64\n.entry _Z1kf(.param .b32 x) { ret; }";
        let text = format!("format = 1\nptx_text = {ptx:?}{}", launch("k", 1, argument));
        Job::from_toml("launch.toml", &text, &crate::files()).unwrap().notes().to_vec()
    };
    assert!(notes("2")[0].text.contains("integer's bits to a float"));
    assert_eq!(notes("2.0"), []);
}
