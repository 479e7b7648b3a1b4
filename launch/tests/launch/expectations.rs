//! What `[expect]` lets pass.

use ptxplay_runtime::{Engine, Options};

use crate::{assert_refused, job, launch, run};

fn mismatches(keys: &str) -> Vec<String> {
    let outcome = run(job(keys).unwrap(), &Options::on(Engine::Sim)).unwrap();
    outcome.mismatches.iter().map(ToString::to_string).collect()
}

#[test]
fn elements_pass_by_bits_or_within_the_tolerance() {
    for (element, got, rule, passes) in [
        ("f32", "nan", "values = [-nan]", true),
        ("f32", "0.0", "values = [-0.0]", false),
        ("f32", "0.0", "values = [-0.0], atol = 0", true),
        ("f32", "101", "values = [100], rtol = 0.01", true),
        ("f32", "101.01", "values = [100], rtol = 0.01", false),
        ("f32", "102", "values = [100], rtol = 0.01, atol = 1", true),
        ("f32", "1", "values = [inf], rtol = 1", false),
        ("f32", "nan", "values = [1], atol = inf", false),
        ("u64", "18446744073709551615", "values = [18446744073709551613], atol = 1", false),
        ("f16", "nan, 2, -1", "values = [-1, nan, 2], sorted = true", true),
        ("i8", "1, 1, 2", "values = [2, 2, 1], sorted = true", false),
    ] {
        let buffer = format!("buffers.x = {{ type = '{element}', values = [{got}] }}");
        let keys = format!("{buffer}\nexpect.buffers.x = {{ {rule} }}{}", launch("idle", 1, ""));
        assert_eq!(mismatches(&keys).is_empty(), passes, "{got} against {rule}");
    }
}

#[test]
fn a_mismatch_names_the_first_element() {
    let keys =
        "buffers.x = { type = 'f32', values = [1, 0.1, 3] }\nexpect.buffers.x.values = [1, 2, 4]";
    let want = "buffer `x`: 2 of 3 differ, first at [1]: got 0.1, want 2.0";
    assert_eq!(mismatches(&(keys.to_owned() + &launch("idle", 1, ""))), [want]);
}

#[test]
fn printed_lines_may_come_in_any_order_but_all_count() {
    let with =
        |lines: &str| mismatches(&format!("expect.printed = [{lines}]{}", launch("greet", 2, "")));
    assert!(with("'1 of 3', '0 of 3'").is_empty());
    assert!(with("'1 of 3', '1 of 3'")[0].ends_with("missing \"1 of 3\"; unexpected \"0 of 3\""));
}

#[test]
fn only_the_named_fault_is_expected() {
    let keys = |fault: &str, threads| {
        let keys = format!("expect.fault = '{fault}'\nbuffers.x = {{ type = 'u32', shape = [1] }}");
        keys + &launch("count", threads, "'x', 1")
    };
    let fault = |name| run(job(&keys(name, 2)).unwrap(), &Options::on(Engine::Sim)).unwrap_err();
    assert!(fault("out-of-bounds").is_expected());
    assert!(!fault("trap").is_expected());
    assert!(mismatches(&keys("out-of-bounds", 1))[0].contains("should have ended"));
    assert_refused(job(&keys("out_of_bounds", 1)), &["did you mean `out-of-bounds`?"]);
}
