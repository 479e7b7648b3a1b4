//! No edit is lost, and the status line tells the truth about it.

use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use crate::window::{Store, Window, scale};

const FILL: &str = "__global__ void fill(int *out) {\n    out[threadIdx.x] = 7;\n}\n";

fn homework() -> Window {
    let mut window = Window::with(FILL);
    window.press(Modifiers::COMMAND, Key::S);
    window.fill("Name", "Homework");
    window.click("Keep");
    window.click("CUDA code");
    window.press(Modifiers::COMMAND, Key::End);
    window
}

impl Window {
    fn stores(&self, text: &str) -> bool {
        self.works().iter().any(|(_, launch)| launch.contains(text))
    }

    fn names(&self) -> Vec<String> {
        self.works().into_iter().map(|(name, _)| name).collect()
    }

    /// One frame with `text` typed in it, and the frame that follows any input.
    fn key_in(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.step();
        self.step();
    }

    fn is_called_saved(&self) -> bool {
        assert_eq!(self.shows("Saved"), self.state()["saved"] == true);
        self.shows("Saved")
    }
}

#[test]
fn steady_typing_is_stored_and_called_saved_only_then() {
    let mut without_launch = Window::with("__global__ void k(int *out) { ?\n");
    without_launch.click("CUDA code");
    without_launch.press(Modifiers::COMMAND, Key::End);
    for mut window in [homework(), without_launch] {
        let mut typed = "// ".to_owned();
        window.key_in(&typed);
        while !window.stores("// x") {
            assert!(typed.len() < 2000, "nothing was stored");
            typed.push('x');
            window.key_in("x");
            assert!(window.stores(&typed) || !window.shows("Saved"));
        }
        window.settle();
        assert!(window.stores(&typed) && window.is_called_saved());
    }
}

#[test]
fn closing_right_after_a_key_stores_it() {
    let mut window = homework();
    window.key_in("// last");
    assert!(window.prepare_to_close());
    assert!(window.duplicate().cuda().ends_with("// last"));
}

#[test]
fn replacing_all_the_code_keeps_a_copy_of_it() {
    let similar = FILL.replace('7', "8");
    let backspace = Event::Key {
        key: Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let pastes = [&similar[..], "a shopping list"].map(|text| Event::Paste(text.to_owned()));
    for event in pastes.into_iter().chain([Event::Text("v".into()), Event::Cut, backspace]) {
        let mut window = homework();
        // With no frame between them.
        let all = Event::Key {
            key: Key::A,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        };
        window.harness.input_mut().events.extend([all, event]);
        window.until(|window| window.shows("is kept in the gallery as “Homework (earlier)”"));
        window.settle();
        assert_eq!(window.names(), ["Homework", "Homework (earlier)"]);
        let mut reloaded = window.duplicate();
        assert_ne!(reloaded.cuda(), FILL);
        reloaded.choose("Gallery", "Homework (earlier)");
        assert_eq!(reloaded.cuda(), FILL);
    }
}

#[test]
fn another_kernel_leaves_the_work_its_name_and_no_spare_copy() {
    let mut window = homework();
    window.paste_over("__global__ void other(float *y, int n) { y[0] = n; }");
    assert_eq!(window.names(), ["Homework", "other"]);
    assert!(window.works()[0].1.contains("= 7;"));

    let mut window = Window::on_entry("saxpy");
    window.paste_over(FILL);
    assert_eq!(window.names(), ["fill"]);
}

#[test]
fn code_that_cannot_be_copied_is_not_overwritten_later() {
    let mut window = homework();
    window.outside.borrow_mut().store_is_full = true;
    window.paste_over(&FILL.replace('7', "8"));
    window.outside.borrow_mut().store_is_full = false;
    assert!(window.prepare_to_close());
    assert!(window.stores("= 7;") && window.stores("= 8;"));
}

#[test]
fn a_work_that_another_tab_deletes_is_not_called_saved() {
    let mut window = homework();
    let mut other = window.duplicate();
    other.choose("Gallery", "Delete Homework");
    other.click("Delete for good");
    window.settle();
    assert!(!window.is_called_saved() && !window.prepare_to_close());
    window.choose("Menu", "New kernel");
    window.click("Go back");
    assert!(window.works().is_empty());
    window.click("Store it again");
    assert!(window.is_called_saved());
    assert_eq!(window.duplicate().cuda(), FILL);
}

#[test]
fn a_work_that_another_tab_changes_says_so_and_looking_makes_no_copy() {
    let mut window = Window::with(&scale());
    window.duplicate().fill("factor", "3");
    window.choose("Kind of view", "Bars");
    window.assert_shows("Changed in another tab");
    assert!(!window.is_called_saved() && window.prepare_to_close());
    assert_eq!(window.names(), ["Scale"]);
}

#[test]
fn a_window_with_edits_that_are_not_stored_asks_before_it_closes() {
    fn sent(window: &Window, command: &ViewportCommand) -> bool {
        window.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
    }
    let is_kept_open = |window: &mut Window| {
        let root = window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default();
        root.events.push(ViewportEvent::Close);
        window.step();
        sent(window, &ViewportCommand::CancelClose)
    };
    let mut window = homework();
    assert!(!is_kept_open(&mut window));
    window.outside.borrow_mut().store_is_full = true;
    window.key_in("// more");
    assert!(is_kept_open(&mut window));
    window.settle();
    window.click("Save as a launch file");
    assert!(String::from_utf8(window.download().1).unwrap().contains("// more"));
    window.click("Throw them away");
    assert!(!is_kept_open(&mut window));
}

#[test]
fn a_slow_write_is_waited_for_and_one_that_fails_leaves_the_last_save() {
    for succeeds in [true, false] {
        let mut window = homework();
        window.outside.borrow_mut().store_is_slow = true;
        window.key_in("// more");
        assert!(!window.prepare_to_close());
        window.harness.key_press(Key::Escape);
        window.step();
        window.harness.key_press(Key::N);
        (0..3).for_each(|_| window.step());
        window.assert_shows("Saving…");
        assert_eq!(window.state()["name"], "Homework");

        window.outside.borrow_mut().finish_writes(succeeds);
        window.outside.borrow_mut().store_is_slow = false;
        window.settle();
        assert_eq!(window.stores("// more"), succeeds);
        if succeeds {
            assert_eq!(window.state()["name"], "New kernel");
        } else {
            window.click("Go back");
            window.assert_shows("Your edits are not saved");
            assert!(window.prepare_to_close() && window.stores("// more"));
            assert_eq!(window.names(), ["Homework"]);
        }
    }
}

#[test]
fn a_field_that_cannot_be_used_is_not_called_saved() {
    let mut window = Window::with(&scale());
    window.fill("Grid", "many");
    assert!(!window.shows("Saved"));
    window.assert_shows("The field in red is not saved");
    assert!(!window.prepare_to_close());
    window.fill("Grid", "2");
    assert!(window.prepare_to_close());
}

#[test]
fn what_is_typed_under_paste_outlasts_the_dialog() {
    let mut window = Window::on_entry("vector-add");
    window.choose("Menu", "Paste code…");
    window.fill("Text to open", FILL);
    assert!(!window.prepare_to_close());
    window.click("Close");
    window.choose("Menu", "Paste code…");
    window.click("Open");
    assert_eq!(window.values("out")[0], 7.0);
    window.choose("Menu", "Paste code…");
    assert_eq!(window.control("Text to open").value().unwrap_or_default(), "");
}

#[test]
fn a_frame_says_that_it_keeps_no_code() {
    let stored = homework();
    let address = stored.outside.borrow().fragment.clone();
    let mut frame = Window::embedded(&stored.store(), &address);
    assert!(!frame.is_called_saved() && frame.prepare_to_close());
    frame.paste_over(&FILL.replace('7', "8"));
    frame.assert_shows("Edits are not saved here");
    assert!(!frame.prepare_to_close() && !frame.stores("= 8;"));
}

#[test]
fn what_the_clipboard_refuses_is_not_called_copied() {
    let mut window = Window::with(FILL);
    window.outside.borrow_mut().refuses_to_copy = true;
    window.choose("CUDA options", "Copy all");
    assert!(!window.shows("is copied"));
    window.click("Close");
    window.choose("Share", "Copy the link");
    assert!(!window.shows("is copied"));
    window.assert_shows("The clipboard is locked.");
    window.click("Save it as a text file");
    assert!(window.download().1.starts_with(b"https://example.org/#v1="));
}

#[test]
fn all_works_come_back_from_one_download() {
    let mut window = homework();
    window.click("Gallery");
    assert!(!window.shows("may clear your works"));
    window.click("Close");
    window.send(Event::Paste(scale()));
    window.outside.borrow_mut().may_clear_store = true;
    window.outside.borrow_mut().store_is_full = true;
    window.fill("factor", "3");
    window.click("Gallery");
    window.assert_shows("may clear your works");
    window.click("Download all works");
    let (name, bytes) = window.download();

    let mut fresh = Window::open(&Store::default(), "gallery=vector-add");
    let text = String::from_utf8(bytes).unwrap();
    let as_notepad_saves = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (name, text, said) in [
        (&name[..], &text[..], "Works added: 3 of 3."),
        ("works (1).txt", &as_notepad_saves, "Works added: 0 of 3. Here already: 3."),
        (&name, &text[..text.len() / 2], "damaged"),
        (&name, &text.replacen(": 1", ": 2", 1), "newer ptxplay"),
    ] {
        fresh.pick(name, text);
        fresh.control("Open a file…").click();
        fresh.until(|window| window.shows(said));
        fresh.settle();
        fresh.click("Close");
        assert_eq!(fresh.names(), ["Homework", "Scale", "Scale 2"]);
    }
    assert!(window.works().iter().all(|(_, launch)| fresh.stores(launch)));
    fresh.choose("Gallery", "Scale");
    assert_eq!(fresh.values("x")[0], 3.0, "the edit that could not be stored is in the file too");

    let mut full = Window::on_entry("vector-add");
    full.outside.borrow_mut().store_is_full = true;
    full.send(Event::Paste(text));
    full.assert_shows("Works added: 0 of 3. Keep the file");
}

#[test]
fn choosing_another_kernel_keeps_a_copy_of_the_set_up_that_it_replaces() {
    let mut window = Window::with(&format!("{FILL}__global__ void other(float *y) {{ *y = 1; }}"));
    window.fill("Grid", "3");
    let mut window = window.duplicate();
    window.choose("Kernel", "other(float*)");
    assert_eq!(window.values("y")[0], 1.0);
    assert!(window.stores("grid = [3]"));
}
