//! Works, links and launch files.

use base64::Engine as _;
use egui::{Key, Modifiers};
use ptxplay_launch::{Array, Element, Job, MemoryFiles};
use ptxplay_session::saved::link::LINK_BYTES;

use crate::window::{Store, Window, scale};

fn pack(json: &str) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 1);
    format!("v1={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed))
}

fn record(launch: &str) -> String {
    serde_json::json!({ "version": 1, "name": "Sent", "launch": launch }).to_string()
}

#[test]
fn a_named_work_survives_a_reload_even_while_it_cannot_run() {
    let mut window = Window::with(&scale());
    window.press(Modifiers::COMMAND, Key::S);
    window.fill("Name", "Homework");
    window.click("Keep");
    window.fill("factor", "3");
    window.fill("Block", "4096");
    let mut reloaded = window.duplicate();
    assert_eq!(reloaded.state()["name"], "Homework");
    reloaded.fill("Block", "4");
    assert_eq!(reloaded.values("x")[0], 3.0);
    assert_eq!(window.outside.borrow().store.borrow().len(), 1);
}

#[test]
fn two_tabs_on_one_work_both_keep_their_edits() {
    let mut first = Window::with(&scale());
    let mut second = first.duplicate();
    first.fill("factor", "3");
    second.fill("factor", "5");
    second.assert_shows("Another tab changed this work");
    assert_eq!([first.duplicate().values("x")[0], second.duplicate().values("x")[0]], [3.0, 5.0]);
}

#[test]
fn edits_outlast_choosing_another_entry_until_they_are_deleted() {
    let mut window = Window::on_entry("vector-add");
    let name = format!("{} (edited)", ptxplay_kernels::find("vector-add").unwrap().title);
    window.fill("Grid", "7");
    window.click("Next kernel");
    window.assert_shows("Your edits are kept");
    window.choose("Gallery", &name);
    assert_eq!(window.control("Grid").value().as_deref(), Some("7"));
    window.choose("Menu", "Open the original");
    assert_eq!(window.state()["edited"], false);
    window.choose("Gallery", &format!("Delete {name}"));
    window.click("Delete for good");
    assert!(window.outside.borrow().store.borrow().is_empty());
}

#[test]
fn edits_that_cannot_be_stored_go_only_when_the_user_agrees() {
    let mut window = Window::on_entry("vector-add");
    window.outside.borrow_mut().store_is_full = true;
    window.fill("Grid", "7");
    window.assert_shows("Your edits are not saved");
    window.choose("Next kernel", "Go back");
    assert_eq!(window.state()["edited"], true);
    window.choose("Next kernel", "Throw them away");
    assert_ne!(window.state()["entry"], "vector-add");
}

#[test]
fn a_saved_launch_file_needs_no_other_and_opens_again() {
    let mut window = Window::on_entry("edges");
    window.choose("Menu", "Save as a launch file");
    let (name, bytes) = window.download();
    Job::from_toml(&name, str::from_utf8(&bytes).unwrap(), &MemoryFiles::default()).unwrap();
    let mut other = Window::on_entry("vector-add");
    other.pick(&name, bytes);
    other.click("Open a file…");
    assert_eq!(other.state()["buffers"], window.state()["buffers"]);
    other.assert_shows("As expected");
}

#[test]
fn a_link_holds_the_whole_state_and_waits_for_a_click() {
    let mut window = Window::on_entry("vector-add");
    assert_eq!(window.link_from("Share"), "gallery=vector-add");
    window.send(egui::Event::Paste(scale()));
    window.fill("factor", "3");
    window.choose("Kind of view", "Bars");
    window.click("Engine");
    window.choose("Run on", "Simulator");

    let mut stranger = Window::open(&Store::default(), &window.link_from("Share"));
    stranger.fill("n", "3");
    assert_eq!(stranger.duplicate().state()["step"], 0, "neither an edit nor a reload runs it");
    assert_eq!(stranger.values("x"), [1.0, 2.0, 3.0, 4.0]);
    stranger.click("Run it");
    assert_eq!(stranger.values("x"), [3.0, 6.0, 9.0, 4.0]);
    assert_eq!(stranger.state()["engine"], "sim");
    stranger.assert_shows("Bars of x");
}

#[test]
fn a_link_and_a_stored_work_of_version_1_still_open() {
    let mut window = Window::open(&Store::default(), include_str!("version-1/link.txt"));
    window.click("Run it");
    let store = Store::default();
    store.borrow_mut().insert("work-a-1-b".into(), include_str!("version-1/work.json").into());
    for window in [window, Window::open(&store, "work=a")] {
        assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
        assert_eq!(
            (&window.state()["name"], &window.state()["engine"]),
            (&"Doubling".into(), &"sim".into())
        );
        window.assert_shows("Bars of x");
    }
}

#[test]
fn a_bad_link_says_so_and_leaves_saved_work_alone() {
    let store = Window::with(&scale()).outside.borrow().store.clone();
    let stored = store.borrow().clone();
    let good = pack(&record(&scale()));
    let reads_a_file = scale().replace("iota = { start = 1.0, step = 1.0 }", "file = 'Cargo.toml'");
    for (fragment, why) in [
        (good[..good.len() - 8].to_owned(), "damaged"),
        (good.replacen("v1=", "v2=", 1), "newer ptxplay"),
        (pack(r#"{"version": 2}"#), "newer ptxplay"),
        (pack(&record(&reads_a_file)), "which it does not hold"),
        ("gallery=none".to_owned(), "no entry called"),
        ("work=none".to_owned(), "another browser"),
    ] {
        let window = Window::open(&store, &fragment);
        window.assert_shows(why);
        assert_eq!(*store.borrow(), stored);
    }
}

#[test]
fn a_link_may_unpack_to_the_limit_and_no_more() {
    let record = record(&scale());
    let padded = |length: u64| pack(&(" ".repeat(length as usize - record.len()) + &record));
    assert_eq!(Window::open(&Store::default(), &padded(LINK_BYTES)).state()["name"], "Sent");
    Window::open(&Store::default(), &padded(LINK_BYTES + 1)).assert_shows("at most 16 MiB");
}

#[test]
fn integers_of_any_size_are_kept_in_every_kind_of_key() {
    let more = "[buffers.big]\ntype = 'u64'\nshape = [1]\nvalue = 18446744073709551615\n\
                [buffers.dice]\ntype = 'i8'\nshape = [9]\nrandom = { min = -1, max = 6, seed = 1 }";
    let window = Window::with(&(scale().replace("2.0, 4]", "2.0, { i32 = 4 }]") + more));
    assert_eq!(window.values("big"), [u64::MAX as f64]);
    assert_eq!(window.duplicate().state()["buffers"], window.state()["buffers"]);
}

#[test]
fn a_work_too_large_to_store_or_link_to_still_runs_and_says_so() {
    let length = LINK_BYTES / 4 + 1;
    let array = Array::new(Element::F32, &[length], 1f32.to_le_bytes().repeat(length as usize));
    let mut window = Window::with(&scale());
    window.pick("x.npy", array.unwrap().to_npy());
    window.click("Buffers");
    window.choose("Fill of x", "From a file");
    assert_eq!(window.values("x")[3..5], [2.0, 1.0]);
    window.assert_shows("Your edits are not saved");
    window.click("Share");
    window.assert_shows("at most 16 MiB");
}
