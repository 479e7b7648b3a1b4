//! Every edit to the buffers and the launches can be taken back.

use egui::{Event, Key, Modifiers};

use crate::files::drop_files;
use crate::window::{Window, scale};

#[test]
fn each_destructive_edit_is_undone_and_redone() {
    let mut window = Window::with(&scale());
    drop_files(&mut window, &[("x.csv", b"5\n6\n7\n8\n")]);
    window.click("Add a launch");
    type Edit = fn(&mut Window);
    let edits: [(&str, Edit); 6] = [
        ("Launch", |window| window.choose("Options of launch 2", "Remove")),
        ("Launch", |window| window.choose("Options of launch 2", "Propose sizes and arguments")),
        ("Buffers", |window| window.choose("Fill of x", "Zeros")),
        ("Buffers", |window| window.choose("Type of x", "f64")),
        ("Buffers", |window| _ = drop_files(window, &[("x.csv", b"1\n1\n1\n1\n")])),
        ("Buffers", |window| window.click("Remove x")),
    ];
    for (tab, edit) in edits {
        window.click(tab);
        edit(&mut window);
        window.click("Undo");
        assert_eq!(window.values("x"), [20.0, 24.0, 28.0, 32.0]);
        assert!(window.state()["error"].is_null());
    }
    assert_eq!(window.duplicate().values("x")[0], 20.0, "what came back is stored");
    window.press(Modifiers::COMMAND, Key::Y);
    window.assert_shows("no buffer called");
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
}

#[test]
fn undo_in_the_code_leaves_the_launch_alone() {
    let mut window = Window::with(&scale());
    window.fill("factor", "3");
    window.click("CUDA code");
    window.send(Event::Text(" ".to_owned()));
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.values("x")[0], 3.0);
}
