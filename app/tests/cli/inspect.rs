//! `ptxplay inspect`, run as a user runs it.

use std::process::{Command, Output};

use serde_json::{Value, json};

const PTX: &str = ".version 8.0\n.target sm_75\n.address_size 64
.entry _Z3sumILi1EEvPKf(.param .u64 data) .reqntid 512 {
    .shared .align 4 .b8 tile[20000];
    st.shared.u32 [tile], 0;
    bar.sync 0;
}
.entry hopper() { wgmma.fence.sync.aligned; }";

const LOG: &str = "make: entering directory
ptxas info    : Compiling entry function '_Z3sumILi1EEvPKf' for 'sm_86'
ptxas info    : Used 24 registers, 20000 bytes smem
ptxas info    : Compiling entry function 'other' for 'sm_86'
ptxas info    : Used 40 registers
ptxas info    : Compiling entry function '_Z3sumILi2EEvPKf' for 'sm_86'
ptxas info    : Used 128 registers";

fn inspect(arguments: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("k.ptx", PTX), ("build.log", LOG), ("notes.txt", "hello")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_ptxplay"));
    command.current_dir(&folder).arg("inspect").args(arguments.split(' ')).output().unwrap()
}

/// The value at `pointer` in each kernel.
fn column(arguments: &str, pointer: &str) -> Value {
    let output: Value =
        serde_json::from_slice(&inspect(&format!("{arguments} --json")).stdout).unwrap();
    let kernels = output["kernels"].as_array().unwrap();
    kernels.iter().map(|kernel| kernel.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[test]
fn ptx_lists_every_kernel_with_what_it_says() {
    assert_eq!(column("k.ptx", "/demangled"), json!(["sum<1>(float const*)", "hopper"]));
    assert_eq!(column("k.ptx", "/registers"), json!([null, null]));
    assert_eq!(column("k.ptx", "/shared_bytes"), json!([20000, 0]));
    assert_eq!(column("k.ptx", "/fits_webgpu"), json!([false, true]));
    assert_eq!(column("k.ptx", "/parameters/0/source_type"), json!(["float const*", null]));
    assert!(column("k.ptx", "/refusals/0")[1].as_str().unwrap().starts_with("line 9: `wgmma"));
}

#[test]
fn a_report_or_a_flag_gives_ptx_its_occupancy() {
    assert_eq!(column("k.ptx --report build.log", "/occupancy/blocks"), json!([3, null]));
    assert_eq!(column("k.ptx --registers 128", "/occupancy/fraction"), json!([0.5, 0.5]));
    assert!(column("row-sum", "/registers")[0].is_u64());
    assert_eq!(column("row-sum", "/occupancy/threads"), json!([1024]));
}

#[test]
fn a_report_is_sorted_and_filtered() {
    assert_eq!(column("build.log", "/registers"), json!([24, 40, 128]));
    assert_eq!(column("build.log --sort registers --filter SUM", "/registers"), json!([128, 24]));
    let limits =
        column("build.log --arch sm_80 --block 16,8 --shared-bytes 1024", "/occupancy/limited_by");
    assert_eq!(limits, json!([["shared memory"], ["registers"], ["registers"]]));
    assert_eq!(
        column("build.log --curve --filter other", "/occupancy/curve/31/threads"),
        json!([1024])
    );
}

#[test]
fn a_table_is_grouped_by_template() {
    let table = String::from_utf8(inspect("build.log").stdout).unwrap();
    let names: Vec<_> =
        table.lines().filter_map(|line| line.rsplit_once("  ")).map(|(_, name)| name).collect();
    assert_eq!(names, ["kernel", "sum (2)", "<1>", "<2>", "other"]);
}

#[test]
fn bad_input_and_bad_usage_are_told_apart() {
    for (arguments, status, phrase) in [
        ("notes.txt", 1, "not PTX"),
        ("k.ptx --report notes.txt", 1, "not a resource report"),
        ("build.log --report build.log", 1, "goes with PTX"),
        ("build.log --arch sm_99", 2, "sm_90"),
        ("build.log --block 2048", 2, "1 to 1024"),
    ] {
        let output = inspect(arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(phrase), "{output:?}");
    }
}
