//! Views of a result, pins, and saving buffers.

use ptxplay_launch::Array;

use crate::window::{Window, scale};

#[test]
fn every_kind_of_view_draws_before_after_and_difference() {
    let mut window = Window::with(
        &scale().replace("shape = [4]", "shape = [2, 2]").replace("2.0, 4]", "3.0, 4]"),
    );
    for (moment, row) in [
        ("Before", "Row 1: 3.0, 4.0"),
        ("Difference", "Row 1: 6, 8"),
        ("After", "Row 1: 9.0, 12.0"),
    ] {
        window.choose("Moment to show", moment);
        for (kind, drawn) in [
            ("Plot", "Plot of x"),
            ("Bars", "Bars of x"),
            ("Histogram", "Histogram of x"),
            ("Heat map", "Heat map of x, 2 × 2"),
            ("Image", "Image of x, 2 × 2"),
            ("Points", "Point cloud of x, 2 points"),
            ("Table", row),
        ] {
            window.choose("Kind of view", kind);
            window.assert_shows(drawn);
        }
    }
}

#[test]
fn values_that_are_not_finite_or_do_not_suit_a_view_are_named() {
    let mut window = Window::with(
        &scale().replace("iota = { start = 1.0, step = 1.0 }", "values = [nan, inf, -1e38, 1e38]"),
    );
    for (kind, said) in [
        ("Plot", "Not drawn: 2"),
        ("Histogram", "Not counted: 2"),
        ("Heat map", "Heat map of x"),
        ("Points", "needs a shape that ends in 2, 3 or 4"),
    ] {
        window.choose("Kind of view", kind);
        window.assert_shows(said);
    }
}

#[test]
fn a_huge_constant_can_be_plotted() {
    let mut window =
        Window::with(&scale().replace("iota = { start = 1.0, step = 1.0 }", "value = 1e30"));
    for (kind, said) in [("Plot", "Plot of x"), ("Histogram", "Histogram of x")] {
        window.choose("Kind of view", kind);
        window.assert_shows(said);
    }
}

#[test]
fn the_table_reaches_any_of_a_million_rows() {
    let mut window = Window::with(&scale().replace("shape = [4]", "shape = [1000000]"));
    window.choose("Kind of view", "Table");
    window.fill("Go to row", "654321");
    window.assert_shows("Row 654321: 654322");
    window.fill("Go to row", "999999");
    window.assert_shows("Row 999999: 1000000");
}

#[test]
fn pointing_at_a_picture_gives_the_element() {
    let mut window = Window::with(&scale().replace("shape = [4]", "shape = [3, 3]"));
    window.choose("Kind of view", "Heat map");
    egui_kittest::kittest::Queryable::get_by_label_contains(&window.harness, "Heat map of x")
        .hover();
    window.until(|window| window.shows("x[1][1] = 5"));
}

#[test]
fn printed_lines_are_shown() {
    let window = Window::on_entry("hello");
    window.assert_shows(window.state()["printed"][0].as_str().unwrap());
}

#[test]
fn a_pinned_result_stays_beside_the_next_and_says_what_differs() {
    let mut window = Window::with(&scale());
    window.click("Pin");
    window.fill("factor", "5");
    for text in ["Pinned · factor 2.0", "Row 3: 8", "Now · factor 5", "Row 3: 20"] {
        window.assert_shows(text);
    }
    window.click("Unpin result 1");
    assert!(!window.shows("Row 3: 8"));
}

#[test]
fn a_buffer_saves_as_npy_csv_and_png() {
    let mut window = Window::with(&scale());
    for format in [".npy", "CSV"] {
        window.choose("Result options", &format!("Save x as {format}"));
        let (name, bytes) = window.download();
        let array = Array::decode(&name, &bytes).unwrap();
        assert_eq!([0, 1, 2, 3].map(|index| array.get_f64(index)), [2.0, 4.0, 6.0, 8.0]);
    }
    window.choose("Result options", "Save x as PNG");
    let (name, bytes) = window.download();
    let picture = Array::decode(&name, &bytes).unwrap();
    assert_eq!((name.as_str(), &picture.shape()[..2]), ("x.png", &[2, 2][..]));
    assert_eq!(
        picture.bytes()[..3],
        [0x44, 0x01, 0x54],
        "the least value is the scale's first colour"
    );
}
