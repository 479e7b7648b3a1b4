//! Links, stored works, launch files and handouts that releases wrote open whole.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Event, Key, Modifiers};
use ptxplay_launch::LaunchFile;
use serde_json::Value;

use crate::window::{Store, Window};

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn releases() -> Vec<PathBuf> {
    let all = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"));
    all.into_iter().filter(|path| path.is_dir()).collect()
}

fn works() -> Vec<PathBuf> {
    let all = releases().into_iter().flat_map(|release| entries(&release));
    let works = Vec::from_iter(all.filter(|path| path.is_dir()));
    assert!(works.len() >= 6);
    works
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

/// The window shows what the release showed, but for `keys`, and saves the same launch file.
fn assert_whole(window: &mut Window, work: &Path, keys: &[&str]) {
    let shown: Value = serde_json::from_str(&read(work, "shown.json")).unwrap();
    let state = window.state();
    for (key, value) in shown.as_object().unwrap().iter().filter(|it| !keys.contains(&&**it.0)) {
        assert_eq!(&state[key], value, "`{key}` of {}", work.display());
    }
    window.choose("Menu", "Save as a launch file");
    let [now, then] = [String::from_utf8(window.download().1).unwrap(), read(work, "launch.toml")]
        .map(|text| LaunchFile::parse("launch.toml", &text).unwrap());
    assert_eq!(now, then, "{}", work.display());
}

#[test]
fn stored_works_open_whole_and_stay_as_they_are() {
    for work in works() {
        let stem = |path: &PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
        let key = entries(&work).iter().map(stem).find(|key| key.starts_with("work-")).unwrap();
        let store = Store::default();
        store.borrow_mut().insert(key.clone(), read(&work, &format!("{key}.txt")));
        let before = store.borrow().clone();
        let mut window = Window::open(&store, &format!("work={}", key.split('-').nth(1).unwrap()));
        assert_whole(&mut window, &work, &[]);
        assert_eq!(*store.borrow(), before);
    }
}

#[test]
fn links_open_whole() {
    for work in works() {
        let mut window = Window::open(&Store::default(), &read(&work, "link.txt"));
        assert_eq!(window.state()["held"], true);
        window.press(Modifiers::COMMAND, Key::Enter);
        if window.shows("Hand in") {
            window.click("Mark");
        }
        assert_whole(&mut window, &work, &[]);
    }
}

#[test]
fn launch_files_open_whole() {
    for work in works() {
        let mut window = Window::open(&Store::default(), "gallery=hello");
        window.pick("launch.toml", read(&work, "launch.toml"));
        window.choose("Menu", "Open a file…");
        // A launch file does not say where its code came from, or how it was last marked.
        assert_whole(&mut window, &work, &["entry", "by_hand", "marks"]);
    }
}

#[test]
fn handouts_open_and_mark() {
    for release in releases() {
        let mut window = Window::with(&read(&release, "handout.toml"));
        window.assert_shows("Choose the pairs with care.");
        window.click("Mark");
        assert_eq!(window.state()["marks"]["passed"], 0);
        window.click("CUDA code");
        window.press(Modifiers::COMMAND, Key::A);
        window.send(Event::Paste(read(&release, "handout-answer.cu")));
        window.click("Mark");
        let marks = &window.state()["marks"];
        assert_eq!((&marks["passed"], &marks["checks"]), (&8.into(), &8.into()));
    }
}
