//! Files from outside a launch file's folder get into what is handed out only when they are allowed.

use crate::Folder;

const LAUNCH: &str = "format = 1\ncuda = 'k.cu'
    buffers.x = { type = 'i32', shape = [1], file = '../marks.csv' }
    launches = [{ kernel = 'k', grid = [1], block = [1], args = ['x'] }]
    expect.buffers.x.values = [7]
    exercise.task = 'Store 7.'";

#[test]
fn what_is_handed_out_holds_a_file_from_elsewhere_only_when_it_is_allowed() {
    let folder = Folder::new();
    for name in ["lab", "private"] {
        std::fs::create_dir(folder.path(name)).unwrap();
    }
    folder.write("marks.csv", "41\n");
    folder.write("private/notes.h", "// private\n");
    folder.write(
        "lab/k.cu",
        "#include \"../private/notes.h\"\n__global__ void k(int *x) { *x += 1; }",
    );
    folder.write("lab/launch.toml", LAUNCH);
    for (command, out) in [("handout", "handout.toml"), ("export", "site")] {
        let run =
            |flags: &str| folder.run(&format!("{command} lab/launch.toml --out {out}{flags}"));
        run("").expect(1, "", "notes.h").expect(1, "", "marks.csv");
        let ran = run(" --allow-outside marks.csv").expect(1, "", "notes.h");
        assert!(!ran.err.contains("marks.csv") && !folder.path(out).exists());
        run(" --allow-outside marks.csv --allow-outside private").expect(0, "", "");
        assert!(folder.path(out).exists());
    }
    // A folder that the user names is one that they have seen.
    folder
        .run("export lab/launch.toml --out other -I private --allow-outside marks.csv")
        .expect(0, "", "");
    folder.run("run lab/k.cu --engine sim --save-launch saved.toml").expect(0, "", "notes.h");
}

#[cfg(unix)]
#[test]
fn a_header_that_only_an_installed_compiler_reads_counts_too() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    std::fs::create_dir(folder.path("lab")).unwrap();
    folder.write("my marks.csv", "41\n");
    folder.write("lab/k.cu", "__global__ void k(int *x) { *x += 1; }");
    folder.write("lab/launch.toml", &LAUNCH.replace("file = '../marks.csv'", "value = 1"));
    folder.run("compile lab/k.cu --out k.ptx").expect(0, "", "");
    // A stand-in, which says that it read the file for any source but an empty one.
    let script = r#"#!/bin/sh
        for last; do :; done
        if [ -s "$last" ]; then read='my\ marks.csv'; fi
        while [ "$1" != -o ]; do if [ "$1" = -MF ]; then echo "k.ptx : $last $read" >"$2"; fi; shift; done
        /bin/cp k.ptx "$2""#;
    folder.write("nvcc", script);
    std::fs::set_permissions(folder.path("nvcc"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut export = folder.command("export lab/launch.toml --compiler nvcc --out site");
    crate::Ran::of(export.env("PATH", folder.path("."))).expect(1, "", "my marks.csv");
}
