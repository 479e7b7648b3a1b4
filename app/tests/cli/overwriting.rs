//! No command writes over a file that it read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Folder;

fn lab() -> Folder {
    let folder = Folder::new();
    folder.write("k.h", "#define STEP 1");
    folder.write("k.cu", "#include \"k.h\"\n__global__ void k(float *a, float *x) { *x += STEP; }");
    folder.write("x.csv", "9\n");
    folder.write(
        "launch.toml",
        "format = 1\ncuda = 'k.cu'\nexpect.buffers.x.file = 'x.csv'
        buffers = { a = { type = 'f32', shape = [1] }, x = { type = 'f32', shape = [1] } }
        launches = [{ kernel = 'k', grid = [1], block = [1], args = ['a', 'x'] }]",
    );
    folder
}

fn contents(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths =
        walkdir::WalkDir::new(folder.path("")).into_iter().map(|it| it.unwrap().into_path());
    paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, command: &str) {
    let before = contents(folder);
    folder.run(command).expect(1, "", "would overwrite");
    assert!(contents(folder) == before, "`{command}` wrote something");
}

#[test]
fn every_output_flag_is_refused_before_anything_is_written() {
    let folder = lab();
    folder.write("k.wgsl", "extern \"C\" __global__ void k() {}");
    std::fs::copy(folder.path("saxpy.ptx"), folder.path("run.js")).unwrap();
    for command in [
        "run launch.toml --engine sim --format csv --out .",
        "run k.cu --engine sim --save-launch k.cu",
        "run k.cu --engine sim --save-launch k.h",
        "run k.cu --engine sim --arg x.csv --save-launch ./x.csv --out results",
        "compile k.cu --out k.h",
        "compile k.cu --out new/../k.cu",
        "translate k.wgsl --out .",
        "export saxpy --code run.js --out .",
        "mark add-vectors k.cu --out k.cu",
        "mark add-vectors . --out k.cu",
    ] {
        assert_refused(&folder, command);
    }
    // Earlier results are no input.
    for _ in 0..2 {
        folder.run("run launch.toml --engine sim --out .").expect(1, "", "want 9.0");
    }
}

#[test]
fn an_exercise_keeps_the_files_that_it_names() {
    let folder = lab();
    folder.write("starter.cu", "__global__ void k(float *a, float *x) {}");
    folder.write("a.csv", "1\n");
    let launch = std::fs::read_to_string(folder.path("launch.toml")).unwrap();
    let exercise = "\n[exercise]\ntask = 'Add 1.'\nsolution = 'k.cu'\nstarter = 'starter.cu'
        inputs = [{ name = 'one', expect.buffers.x.file = 'a.csv' }]";
    folder.write("lab.toml", &(launch.replace("expect.buffers.x.file = 'x.csv'", "") + exercise));
    assert_refused(&folder, "run lab.toml --engine sim --format csv --out .");
    assert_refused(&folder, "handout lab.toml --out k.h");
    assert_refused(&folder, "mark lab.toml starter.cu --out a.csv");
}

#[cfg(unix)]
#[test]
fn no_link_or_spelling_hides_an_input() {
    let folder = lab();
    std::fs::hard_link(folder.path("k.h"), folder.path("hard")).unwrap();
    std::os::unix::fs::symlink("k.cu", folder.path("soft.cu")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    for command in [
        "compile k.cu --out hard",
        "compile k.cu --out soft.cu",
        "compile soft.cu --out k.cu",
        "run launch.toml --engine sim --format csv --out here",
    ] {
        assert_refused(&folder, command);
    }
    if folder.path("K.CU").exists() {
        assert_refused(&folder, "compile k.cu --out K.CU");
    }
}
