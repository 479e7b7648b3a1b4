//! Data files and buffers' types on the command line.

use std::time::{Duration, UNIX_EPOCH};

use ptxplay_launch::{Array, Element};

use crate::Folder;

const ADD: &str = "extern \"C\" __global__ void add(float *x) { x[threadIdx.x] += 1; }";
const ONE_BLOCK: &str = "--engine sim --grid 1 --block 2";

#[test]
fn a_data_file_takes_its_pointers_type_and_says_what_it_skipped() {
    let folder = Folder::new();
    folder.write("add.cu", &format!("%%writefile add.cu\n{ADD}"));
    let utf16 = "\u{feff}height\r\n1\r\n2\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    std::fs::write(folder.path("x.csv"), Vec::from_iter(utf16)).unwrap();
    let ran = folder.run(&format!("run add.cu {ONE_BLOCK} --arg x.csv"));
    ran.expect(0, "f32[2] = [2.0, 3.0]", "in `x.csv`, line 1 was skipped");

    folder.write("red.cu", "__global__ void red(uchar4 *p) { p[threadIdx.x].x = 0; }");
    let picture = Array::new(Element::U8, &[1, 2, 3], vec![1, 2, 3, 4, 5, 6]).unwrap();
    std::fs::write(folder.path("p.png"), picture.to_png().unwrap()).unwrap();
    let ran = folder.run(&format!("run red.cu {ONE_BLOCK} --arg p.png"));
    ran.expect(0, "u8[1, 2, 4] = [0, 2, 3, 255, 0, 5, 6, 255]", "");
}

#[test]
fn every_command_that_runs_reports_a_buffer_of_another_type() {
    let folder = Folder::new();
    folder.write("add.cu", ADD);
    let run = format!("run add.cu {ONE_BLOCK} --arg i32[2]=1,2 --save-launch add.toml");
    for command in [
        &run,
        "check add.toml --engine sim",
        "sanitize add.toml",
        "bench add.toml --engine sim",
        "export add.toml --out site",
    ] {
        folder.run(command).expect(0, "", "holds i32, but `add` takes its bytes for f32");
    }
}

#[test]
fn ptx_that_is_older_than_its_cuda_is_reported() {
    let folder = Folder::new();
    folder.write("add.cu", ADD);
    folder.run("compile add.cu --out add.ptx").expect(0, "", "");
    folder.write(
        "add.toml",
        "format = 1\nptx = 'add.ptx'\ncuda = 'add.cu'\nbuffers.x = { type = 'f32', shape = [1] }
        launches = [{ kernel = 'add', grid = [1], block = [1], args = ['x'] }]",
    );
    let is_reported = |command| folder.run(command).expect(0, "", "").err.contains("is what runs");
    let date = |name, days: u64| {
        let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_hours(24 * days)).unwrap();
    };
    date("add.ptx", 9001);
    date("add.cu", 9000);
    assert!(!is_reported("run add.toml --engine sim"));
    date("add.cu", 9002);
    assert!(is_reported("run add.toml --engine sim") && is_reported("check add.toml --engine sim"));
    assert!(!is_reported("run add.toml --engine sim --compiler ptxplay"));
}
