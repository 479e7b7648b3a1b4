//! Every kind of input to a launch.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use ptxplay_launch::{Array, Element};

use crate::window::{Window, scale};

#[test]
fn grid_block_arguments_and_repeat_take_effect() {
    let mut window = Window::with(&scale());
    window.assert_shows("8 threads: 4 past the end of “x”");
    window.fill("Block", "1");
    window.fill("Grid", "3");
    window.fill("factor", "-0.5");
    assert_eq!(window.values("x"), [-0.5, -1.0, -1.5, 4.0]);
    window.fill("Repeat", "2");
    window.fill("x", "{ buffer = \"x\", offset = 4 }");
    assert_eq!(window.values("x"), [1.0, 0.5, 0.75, 1.0]);
}

#[test]
fn a_field_that_cannot_be_used_says_why_and_keeps_its_text() {
    let mut window = Window::with(&scale());
    for (field, typed, why, good) in [
        ("Grid", "four", "is not a whole number", "1"),
        ("Block", "2048", "1024", "8"),
        ("Shared bytes", "999999", "hared memory", "0"),
        ("factor", "1,5", "decimal point", "2"),
        ("x", "y", "neither a number nor the name of a buffer", "x"),
    ] {
        window.fill(field, typed);
        window.press(Modifiers::NONE, Key::Escape);
        window.assert_shows(why);
        assert_eq!(window.control(field).value().as_deref(), Some(typed));
        window.fill(field, good);
        assert!(!window.shows(why), "{field}");
    }
    assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
}

#[test]
fn a_slider_is_added_and_moves_its_argument() {
    let mut window = Window::with(&scale());
    window.click("Slider for n");
    let slider = window.harness.get_by_role_and_label(egui::Role::Slider, "n").rect();
    window.harness.drag_at(slider.center());
    window.harness.hover_at(slider.left_center());
    window.harness.drop_at(slider.left_center());
    window.settle();
    assert_eq!(window.values("x"), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn the_precision_slider_changes_the_error() {
    let mut window = Window::on_entry("precision");
    let worst =
        |window: &Window| window.values("error").into_iter().map(f64::abs).fold(0.0, f64::max);
    assert!(worst(&window) > 1e-2);
    window
        .harness
        .get_by_role_and_label(egui::Role::Slider, "fraction bits")
        .set_value_accesskit(23.0);
    window.settle();
    assert!(worst(&window) < 1e-5);
    assert!(!window.shows("expected"), "the recorded result is of another precision");
}

#[test]
fn launches_are_added_moved_and_removed() {
    let mut window = Window::with(&scale());
    window.click("Add a launch");
    window.fill("factor of launch 2", "10");
    assert_eq!(window.values("x")[0], 20.0);
    window.choose("Options of launch 2", "Move up");
    window.choose("Options of launch 2", "Remove");
    assert_eq!(window.values("x")[0], 10.0);
}

#[test]
fn every_fill_can_be_chosen() {
    let mut window = Window::with(&scale());
    window.click("Buffers");
    window.fill("Step of x", "10");
    assert_eq!(window.values("x"), [2.0, 22.0, 42.0, 62.0]);
    window.choose("Fill of x", "Zeros");
    assert_eq!(window.values("x"), [0.0; 4]);
    window.choose("Fill of x", "One value");
    window.fill("Value of x", "1.5");
    assert_eq!(window.values("x"), [3.0; 4]);
    window.choose("Fill of x", "Random");
    window.fill("Most of x", "6");
    window.fill("Least of x", "5");
    let first = window.values("x");
    assert!(first.iter().all(|value| (10.0..=12.0).contains(value)));
    window.fill("Seed of x", "2");
    assert_ne!(window.values("x"), first);

    window.choose("Fill of x", "Typed values");
    for text in ["1, 2, 3, 4.5", "[1 2 3 4.5]", "1\t2\r\n3\t4.5\r\n", "1, 2,\n3, 4.5"] {
        window.fill("Values of x", "0, 0, 0, 0");
        window.fill("Values of x", text);
        assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 9.0], "{text:?}");
    }
    for text in ["1, 2, three, 4", "one, 2, 3, 4"] {
        window.fill("Values of x", text);
        window.assert_shows("cannot be used");
    }
}

#[test]
fn data_comes_from_npy_csv_and_images() {
    let bytes = Array::new(Element::U8, &[2, 2], vec![0, 255, 255, 0]).unwrap();
    let mut window = Window::with(&scale());
    window.click("Buffers");
    window.pick("a.csv", "4\n3\n2\n1\n");
    window.choose("Fill of x", "From a file");
    assert_eq!(window.values("x"), [8.0, 6.0, 4.0, 2.0]);
    window.pick("a.npy", bytes.to_npy());
    window.click("Load…");
    assert_eq!(window.values("x"), [0.0, 510.0, 510.0, 0.0]);
    window.pick("a.png", bytes.to_png().unwrap());
    window.click("Load…");
    assert_eq!(window.values("x"), [0.0, 2.0, 2.0, 0.0]);

    window.pick("a.npy", "not an array");
    window.click("Load…");
    assert_eq!(window.state()["dialog"], "This data cannot be used");
    assert_eq!(window.values("x"), [0.0, 2.0, 2.0, 0.0]);
}

#[test]
fn buffers_are_added_renamed_retyped_and_removed() {
    let mut window = Window::with(&scale());
    window.click("Buffers");
    window.click("Add a buffer");
    window.fill("Name of buffer 2", "x");
    window.assert_shows("Another buffer is called");
    window.fill("Name of buffer 2", "y");
    window.fill("Shape of y", "2 x 3");
    window.fill("Name of buffer 1", "input");
    assert_eq!(window.values("input"), [2.0, 4.0, 6.0, 8.0]);
    window.choose("Fill of y", "One value");
    window.click("Launch");
    window.choose("Buffer for x", "y: f32 [2, 3]");
    assert_eq!(window.values("y"), [2.0, 2.0, 2.0, 2.0, 1.0, 1.0]);
    window.click("Buffers");
    window.choose("Type of input", "i16");
    assert_eq!(window.state()["buffers"]["input"]["type"], "i16");
    window.click("Remove input");
    assert!(window.state()["buffers"]["input"].is_null());
}

#[test]
fn a_whole_number_typed_for_a_float_is_a_float_however_the_ptx_declares_it() {
    let mut window = Window::with(&scale().replace(".param .f32", ".param .b32"));
    window.fill("factor", "3");
    assert_eq!(window.values("x"), [3.0, 6.0, 9.0, 12.0]);
}
