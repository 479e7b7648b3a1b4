//! A stranger's launch file cannot have the user send off their other files unseen.

use std::fs;
use std::path::PathBuf;

use ptxplay_session::saved::link::{Link, launch_file_in_link};

use crate::files::drop_file;
use crate::window::Window;

const ASKS: &str = "Include files from elsewhere?";
const KERNEL: &str = "__global__ void k(int *x) { *x += 1; }";

/// A home folder with private files, and the folder `lab` in it.
struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(home.path("lab/.private")).unwrap();
        fs::create_dir(home.path("lab2")).unwrap();
        for name in ["marks.csv", "lab/own.csv", "lab/.private/marks.csv", "lab2/marks.csv"] {
            fs::write(home.path(name), "41\n").unwrap();
        }
        fs::write(home.path("notes.h"), "// private\n").unwrap();
        fs::write(home.path("lab/own.h"), "#include \"../notes.h\"\n").unwrap();
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn open(&self, include: &str, fill: &str, more: &str) -> Window {
        let text = format!(
            "format = 1\ncuda_text = '''{include}\n{KERNEL}'''\n{more}\n\
             buffers.x = {{ type = 'i32', shape = [1], {fill} }}\n\
             launches = [{{ kernel = 'k', grid = [1], block = [1], args = ['x'] }}]"
        );
        let mut window = Window::on_entry("vector-add");
        drop_file(&mut window, &self.path("lab/launch.toml"), &text);
        assert_eq!(window.values("x"), [42.0]);
        window
    }
}

fn assert_asks(window: &mut Window, home: &Home, name: &str) {
    assert_eq!(window.state()["dialog"], ASKS, "{name}");
    window.assert_shows(&home.path(name).display().to_string());
    assert!(window.state()["link"].is_null() && window.outside.borrow().downloads.is_empty());
    window.click("Go back");
}

#[test]
fn every_way_to_name_a_file_elsewhere_shows_where_it_really_lies() {
    let home = Home::new();
    let absolute = format!("file = '{}'", home.path("marks.csv").display());
    let mut cases = vec![
        ("", "file = '../marks.csv'", "", "marks.csv"),
        ("", "file = '..\\marks.csv'", "", "marks.csv"),
        ("", &absolute, "", "marks.csv"),
        ("", "file = '../lab2/marks.csv'", "", "lab2/marks.csv"),
        ("", "file = '.private/marks.csv'", "", "lab/.private/marks.csv"),
        ("", "value = 41", "expect.buffers.x.file = '../marks.csv'", "marks.csv"),
        ("#include \"own.h\"", "value = 41", "", "notes.h"),
        ("#include <notes.h>", "value = 41", "compile.include_dirs = ['..']", "notes.h"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(home.path("marks.csv"), home.path("lab/data.csv")).unwrap();
        std::os::unix::fs::symlink("..", home.path("lab/data")).unwrap();
        cases.push(("", "file = 'data.csv'", "", "marks.csv"));
        cases.push(("", "file = 'data/marks.csv'", "", "marks.csv"));
    }
    for (include, fill, more, name) in cases {
        let mut window = home.open(include, fill, more);
        window.click("Share");
        assert_asks(&mut window, &home, name);
    }
    let mut window = home.open("", "file = '../lab/own.csv'", "");
    window.click("Share");
    assert!(window.state()["link"].is_string());
}

#[test]
fn every_way_out_asks_even_after_a_restart_and_agreeing_lets_the_file_go() {
    let home = Home::new();
    let mut window = home.open("", "file = '../marks.csv'", "");
    window.fill("Grid", "1, 1, 2");
    let mut window = window.duplicate();
    for (menu, item) in [
        ("Menu", "Save as a launch file"),
        ("Menu", "Download all works"),
        ("CUDA options", "Save as .cu"),
    ] {
        window.choose(menu, item);
        assert_asks(&mut window, &home, "marks.csv");
    }
    window.choose("Share", "Include them");
    window.click("Close");
    let fragment = window.link_from("Share");
    assert!(launch_file_in_link(&fragment).unwrap().paths().next().is_none());
    let Ok(Link::Whole(saved)) = Link::parse(&fragment) else { panic!("{fragment}") };
    assert!(!saved.to_json().contains("marks.csv"), "the link tells where the file lies");
}

#[test]
fn an_exercise_asks_before_it_is_handed_in_also_after_starting_over() {
    let home = Home::new();
    let exercise = "expect.buffers.x.values = [7]\nexercise.task = 'Store 7.'";
    let mut window = home.open("", "file = '../marks.csv'", exercise);
    window.paste_over(&KERNEL.replace("+= 1", "= 7"));
    window.click("Start over");
    for button in ["Hand in", "Share"] {
        window.click(button);
        assert_asks(&mut window, &home, "marks.csv");
    }
}

#[test]
fn a_source_asks_for_its_headers_after_a_reload_and_as_another_kernel() {
    let home = Home::new();
    let (mut window, path) = (Window::on_entry("vector-add"), home.path("lab/k.cu"));
    drop_file(&mut window, &path, KERNEL);
    fs::write(&path, "#include \"own.h\"\n__global__ void k(int *x) { *x = 555; }").unwrap();
    window.until(|window| window.state()["buffers"]["x"]["values"][0] == 555.0);
    window.click("Share");
    assert_asks(&mut window, &home, "notes.h");
    window.paste_over("__global__ void other(float *y, int n) { y[0] = n; }");
    window.click("Share");
    assert_asks(&mut window, &home, "notes.h");
}
