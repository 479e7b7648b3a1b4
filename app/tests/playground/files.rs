//! Opening, dropping and pasting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::Event;

use crate::window::{SCALE_PTX, Window, scale};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_file(window: &mut Window, path: &Path, text: &str) {
    std::fs::write(path, text).unwrap();
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    window.settle();
}

/// Drops these names and contents together. They are on disk for as long as the result lives.
pub fn drop_files(window: &mut Window, files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    }
    window.settle();
    folder
}

#[test]
fn pasted_ptx_runs_at_once_on_a_proposed_launch() {
    let mut window = Window::on_entry("vector-add");
    window.choose("Menu", "Paste code…");
    window.send(Event::Paste(format!("\u{feff}{}", SCALE_PTX.replace('\n', "\r\n"))));
    window.assert_shows("scale(float*, float, int)");
    let state = window.state();
    let buffer = state["buffers"].as_object().unwrap().keys().next().unwrap();
    let after = window.values(buffer);
    assert_eq!(window.duplicate().values(buffer), after, "a reload keeps what was pasted");
    window.click("Reset");
    assert_ne!(window.values(buffer), after);
}

#[test]
fn choosing_another_kernel_of_the_file_proposes_its_launch() {
    let second = SCALE_PTX[SCALE_PTX.find(".visible").unwrap()..].replace("5scale", "5other");
    let mut window = Window::with(&format!("{SCALE_PTX}{second}"));
    window.choose("Kernel", "other(float*, float, int)");
    assert_eq!(window.control("Kernel").value().as_deref(), Some("other"));
    assert_eq!(window.state()["step"], 1);
}

#[test]
fn broken_ptx_opens_with_its_error_and_runs_once_mended() {
    let mut window = Window::with(&SCALE_PTX[..SCALE_PTX.rfind('}').unwrap()]);
    window.assert_shows("PTX line");
    window.click("PTX code");
    window.press(egui::Modifiers::COMMAND, egui::Key::End);
    window.send(Event::Text("}".into()));
    assert_eq!(window.state()["step"], 1);
}

#[test]
fn what_cannot_be_opened_is_explained_and_changes_nothing() {
    let mut window = Window::with(&scale());
    for (name, text, why) in [
        ("a.toml", scale().replace("grid", "gird"), "did you mean `grid`"),
        ("a.toml", "format = 1\nptx = 'k.ptx'\nlaunches = []".to_owned(), "k.ptx"),
        ("a.ptx", "\u{7f}ELF\0\0".to_owned(), "binary"),
        ("a.gif", "GIF89a\u{1}\0\u{1}\0\0\0".to_owned(), "PNG or JPEG"),
    ] {
        window.pick(name, text);
        window.click("Open a file…");
        window.assert_shows(why);
        window.click("Close");
        assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
    }
}

#[test]
fn a_dropped_launch_file_is_reloaded_when_a_file_that_it_names_changes() {
    let folder = tempfile::tempdir().unwrap();
    let ptx = folder.path().join("scale.ptx");
    std::fs::write(&ptx, SCALE_PTX).unwrap();
    let mut window = Window::on_entry("vector-add");
    let launch = scale().replace(&format!("ptx_text = '''\n{SCALE_PTX}'''"), "ptx = 'scale.ptx'");
    drop_file(&mut window, &folder.path().join("launch.toml"), &launch);
    assert_eq!(window.values("x")[3], 8.0);
    std::fs::write(&ptx, SCALE_PTX.replace("mul.f32", "add.rn.f32")).unwrap();
    window.until(|window| window.state()["buffers"]["x"]["values"][3] == 6.0);

    drop_file(&mut window, &folder.path().join("x.csv"), "10\n20\n30\n40\n");
    assert_eq!(window.values("x")[3], 42.0);
}

#[test]
fn reloaded_ptx_keeps_the_launch_that_the_user_set() {
    let folder = tempfile::tempdir().unwrap();
    let ptx = folder.path().join("scale.ptx");
    let mut window = Window::on_entry("vector-add");
    drop_file(&mut window, &ptx, SCALE_PTX);
    window.fill("arg 1", "7.5");
    let buffer = window.state()["buffers"].as_object().unwrap().keys().next().unwrap().clone();
    std::fs::write(&ptx, SCALE_PTX.replace("[%rd4], %f3", "[%rd4],  %f1")).unwrap();
    window.until(|window| window.state()["buffers"][&buffer]["values"][0] == 7.5);
}

#[test]
fn reloaded_cuda_keeps_the_launch_as_its_parameters_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fill.cu");
    let mut window = Window::on_entry("vector-add");
    drop_file(&mut window, &path, "__global__ void fill(float *x, float a) { x[0] = a; }");
    window.fill("a", "7.5");
    std::fs::write(&path, "__global__ void fill(float b, float *x, float a) { x[0] = a + b; }")
        .unwrap();
    window.until(|window| window.state()["buffers"]["x"]["values"][0] == 8.5);
}

#[test]
fn a_kernel_that_is_refused_shows_why_on_its_line_and_does_not_hide_the_others() {
    let refused = SCALE_PTX.replace("\tret;", "\tfrobnicate;\n\tret;");
    let window = Window::with(&refused);
    assert!(window.state()["dialog"].is_null());
    assert!(window.state()["marked"][0][1].as_str().unwrap().contains("frobnicate"));

    let second = SCALE_PTX[SCALE_PTX.find(".visible").unwrap()..].replace("5scale", "5other");
    let window = Window::with(&(refused + &second));
    assert_eq!(window.control("Kernel").value().as_deref(), Some("other"));
    assert_eq!(window.state()["step"], 1);
}
