//! Subcommands on launch files and the gallery.

use ptxplay_launch::Array;
use serde_json::Value;

use crate::{Folder, Ran, names_in};

/// Leaves 12 and 24 in a buffer whose name would climb out of a folder.
fn launch_file(expected: &str) -> String {
    format!(
        "format = 1\nptx = 'saxpy.ptx'
        buffers.x = {{ type = 'f32', values = [1, 2] }}
        buffers.'../y' = {{ type = 'f32', values = [10, 20] }}
        launches = [{{ kernel = 'saxpy', grid = [1], block = [32], args = [2, 2.0, 'x', '../y'] }}]
        expect.buffers.'../y'.values = [{expected}]"
    )
}

fn with_launch_files() -> Folder {
    let folder = Folder::new();
    folder.write("right.toml", &launch_file("12, 24"));
    folder.write("wrong.toml", &launch_file("12, 25"));
    folder
}

#[test]
fn run_prints_and_saves_buffers_inside_the_folder() {
    let folder = with_launch_files();
    folder.run("run right.toml --engine gpu --out a/b").expect(
        0,
        "../y: f32[2] = [12.0, 24.0]",
        "(engine gpu)",
    );
    assert_eq!(names_in(&folder.path("a")), ["b"]);
    assert_eq!(names_in(&folder.path("a/b")), ["___y.npy", "x.npy"]);
    let saved = Array::decode("y", &std::fs::read(folder.path("a/b/___y.npy")).unwrap()).unwrap();
    assert_eq!(saved.to_csv(), "12.0\n24.0\n");
    folder.run("run wrong.toml --engine sim").expect(1, "", "first at [1]: got 24.0, want 25.0");
}

#[test]
fn check_counts_and_names_failures() {
    let folder = with_launch_files();
    folder.write("broken.toml", "format = ");
    let ran = folder.run("check . hello --engine sim").expect(1, "broken.toml:1:", "");
    assert!(
        ran.out.contains("wrong.toml") && ran.out.ends_with("2 passed, 2 failed\n"),
        "{}",
        ran.out
    );
    folder.run("check right.toml --engine gpu --limits baseline").expect(
        0,
        "1 passed, 0 failed",
        "",
    );
}

#[test]
fn without_an_adapter_auto_says_why_and_gpu_fails() {
    let run = |arguments| Ran::of(Folder::new().command(arguments).env("WGPU_BACKEND", "noop"));
    run("run row-sum").expect(0, "passed", "using the simulator: no GPU adapter");
    run("run row-sum --engine gpu").expect(1, "", "no GPU adapter");
}

#[test]
fn list_names_what_run_takes() {
    let list = Folder::new().run("list").expect(0, "", "").out;
    let names = list.lines().map(|line| line.split(' ').next().unwrap());
    assert!(names.eq(ptxplay_kernels::entries().iter().map(|entry| entry.name)));
}

#[test]
fn bench_gives_no_time_for_a_wrong_result() {
    let ran = with_launch_files()
        .run("bench right.toml wrong.toml --engine sim --json")
        .expect(1, "", "");
    let launches = &serde_json::from_str::<Value>(&ran.out).unwrap()["launches"];
    assert!(launches[0]["timing"]["kernel_ms"].is_f64() && launches[0]["verified"] == true);
    assert!(launches[1]["timing"].is_null() && launches[1]["error"].is_string());
}

#[test]
fn export_writes_a_page_with_no_wasm() {
    let folder = with_launch_files();
    folder.run("export right.toml --out site").expect(0, "", "");
    let names = [
        "data",
        "fma.probe.wgsl",
        "index.html",
        "manifest.json",
        "page.js",
        "run.js",
        "saxpy.quick.wgsl",
        "saxpy.wgsl",
    ];
    assert_eq!(names_in(&folder.path("site")), names);
    assert_eq!(names_in(&folder.path("site/data")), ["___y.bin", "x.bin"]);
}

#[test]
fn bad_usage_is_2_and_bad_input_is_1() {
    let folder = Folder::new();
    folder.run("chek").expect(2, "", "'check'");
    folder.run("run saxpy.ptx --grid 1,2,3,4").expect(2, "", "one to three");
    folder.run("run absent.toml").expect(1, "", "cannot read `absent.toml`");
    folder.run("run no-such-entry").expect(1, "", "ptxplay list");
    folder.run("completions bash").expect(0, "translate", "");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Ran::of(Folder::new().command("list").stdout(writer)).expect(0, "", "").err, "");
}

#[test]
fn csv_holds_numbers_and_no_name() {
    let folder = Folder::new();
    folder.write("formula.toml", &launch_file("12, 24").replace("../y", "=1+1"));
    folder.run("run formula.toml --engine sim --out . --format csv").expect(0, "", "");
    assert_eq!(std::fs::read_to_string(folder.path("_1_1.csv")).unwrap(), "12.0\n24.0\n");
}

#[test]
fn every_subcommand_with_arguments_has_an_example() {
    let folder = Folder::new();
    let help = folder.run("--help").expect(0, "Examples:", "").out;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|it| !it.is_empty());
    let names = Vec::from_iter(listed.filter_map(|line| line.split_whitespace().next()));
    assert!(names.contains(&"run"), "{help}");
    for name in names.iter().filter(|name| !["list", "help"].contains(name)) {
        let help = folder.run(&format!("{name} --help")).expect(0, "Example", "").out;
        assert!(
            help.split("Example").nth(1).unwrap().contains(&format!("ptxplay {name} ")),
            "{help}"
        );
    }
}
