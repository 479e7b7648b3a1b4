//! The command under the caps that `ulimit` sets.

use std::process::Command;

use crate::{Folder, Ran, names_in};

/// Runs `arguments` after the shell command `cap`.
fn run_under(cap: &str, folder: &Folder, arguments: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path("")).arg("-c");
    Ran::of(
        shell.args([&format!("{cap} && exec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_ptxplay")]),
    )
}

const GIGABYTE: &str = "ulimit -v 976562";

fn ptx(items: &str, body: &str) -> String {
    format!(".version 8.0\n.target sm_70\n.address_size 64\n{items}\n.entry k() {{ {body} ret; }}")
}

#[test]
fn absurd_ptx_costs_no_memory() {
    let folder = Folder::new();
    let doubling = (1..=60).map(|n| format!(".func f{n}() {{ call f{0}; call f{0}; }}", n - 1));
    let doubling = ".func f0() { ret; }".to_owned() + &doubling.collect::<String>();
    for (text, status, said) in [
        (ptx("", ".reg .b32 %r<2000000000>; mov.u32 %r1999999999, 1;"), 0, "ran on"),
        (ptx("", &"{".repeat(1 << 20)), 1, "128 deep"),
        (ptx(".global .b8 a[1 << 50];", ""), 1, "at most"),
        (ptx(".global .b8 a[1 << 30];", ""), 1, "no free memory for 1 GiB"),
        (ptx(&doubling, "call f60;"), 1, "nested calls"),
    ] {
        folder.write("k.ptx", &text);
        run_under(GIGABYTE, &folder, "run k.ptx --engine sim").expect(status, "", said);
    }
    run_under(GIGABYTE, &folder, "translate k.ptx").expect(1, "", "400000 instructions");
}

#[test]
fn an_absurd_launch_file_costs_no_memory() {
    let folder = Folder::new();
    folder.write("k.ptx", &ptx("", ""));
    std::fs::File::create(folder.path("large.npy")).unwrap().set_len(1 << 31).unwrap();
    let launch = "[[launches]]\nkernel = 'k'\ngrid = [1]\nblock = [1]\n";
    let buffer = |n: u32, key: &str| format!("buffers.b{n} = {{ type = 'u8', {key} }}\n");
    for (keys, said) in [
        (buffer(0, "shape = [1125899906842624]"), "limit for a buffer"),
        (buffer(0, "shape = [1073741824]"), "no free memory for 1 GiB"),
        ((0..9).map(|n| buffer(n, "shape = [1073741824]")).collect(), "limit is 8 GiB"),
        (buffer(0, "file = 'large.npy'"), "limit of 1 GiB"),
        (launch.repeat(600_000), "limit of 100000 launches"),
    ] {
        folder.write("large.toml", &format!("format = 1\nptx = 'k.ptx'\n{keys}{launch}"));
        run_under(GIGABYTE, &folder, "run large.toml").expect(1, "", said);
    }
}

#[test]
fn the_checker_says_so_when_memory_runs_short() {
    let folder = Folder::new();
    folder.write("k.cu", "__global__ void k(char* o) { o[1024 * blockIdx.x] = 1; }");
    let launch = "format = 1
        cuda = 'k.cu'
        buffers.o = { type = 'u8', shape = [100000, 1024] }
        launches = [{ kernel = 'k', grid = [100000], block = [1], args = ['o'] }]";
    folder.write("k.toml", launch);
    let ran = run_under(GIGABYTE, &folder, "sanitize k.toml");
    ran.expect(1, "no findings in the part that was checked", "no free memory for its records");
}

#[test]
fn large_local_arrays_get_a_message_when_memory_runs_short() {
    let folder = Folder::new();
    let code = "__global__ void k(int* o) { int a[100000]; a[99999 - *o] = 1; *o = a[99999]; }";
    folder.write("k.cu", code);
    let launch = "format = 1
        cuda = 'k.cu'
        buffers.o = { type = 'i32', shape = [1] }
        launches = [{ kernel = 'k', grid = [1], block = [1024], args = ['o'] }]";
    folder.write("k.toml", launch);
    for cap in [GIGABYTE, "ulimit -v 500000"] {
        run_under(cap, &folder, "sanitize k.toml").expect(1, "", "there is no free memory");
    }
}

/// Mesa's software driver would start threads, with stacks, for every core.
#[test]
fn the_gpu_engine_runs_in_a_gigabyte() {
    let cap = format!("export LP_NUM_THREADS=4 && {GIGABYTE}");
    run_under(&cap, &Folder::new(), "run row-sum --engine gpu").expect(0, "passed", "");
}

#[test]
fn a_save_that_fails_halfway_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("saxpy.toml", "old");
    let arguments = "run saxpy.ptx --engine sim --save-launch saxpy.toml";
    run_under("trap '' XFSZ && ulimit -f 1", &folder, arguments).expect(1, "", "cannot write");
    assert_eq!(std::fs::read_to_string(folder.path("saxpy.toml")).unwrap(), "old");
    assert_eq!(names_in(&folder.path("")), ["saxpy.ptx", "saxpy.toml"]);
}

#[test]
fn a_device_is_written_to_and_not_replaced() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("/proc/self/fd/1", folder.path("stdout")).unwrap();
    folder.run("run saxpy.ptx --engine sim --save-launch stdout").expect(0, "[[launches]]", "");
}
