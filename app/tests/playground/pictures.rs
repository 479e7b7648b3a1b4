//! A picture of one's own, dropped on a kernel that takes one.

use ptxplay_launch::{Array, Element};

use crate::files::drop_files;
use crate::window::{Store, Window};

/// White on the left and black on the right.
fn halves(element: Element, shape: &[u64]) -> Vec<u8> {
    let (width, pixel) =
        (shape[1] as usize, element.bytes() * shape.get(2).map_or(1, |&n| n as usize));
    let row = (0..width * pixel).map(|at| if at / pixel < width / 2 { 255 } else { 0 });
    let bytes = Vec::from_iter(row).repeat(shape[0] as usize);
    Array::new(element, shape, bytes).unwrap().to_png().unwrap()
}

#[test]
fn the_edge_filter_follows_a_picture_of_any_size_and_colour_type() {
    let mut window = Window::on_entry("edges");
    for (name, element, shape) in [
        ("holiday.png", Element::U8, &[20, 20, 3][..]),
        ("output.png", Element::U16, &[6, 40]),
        ("input.png", Element::U8, &[35, 18]),
    ] {
        drop_files(&mut window, &[(name, &halves(element, shape))]);
        let (height, width) = (shape[0] as usize, shape[1] as usize);
        let is_edge = |at: usize| {
            (1..height - 1).contains(&(at / width))
                && (at % width).abs_diff(width / 2) + (at % width + 1).abs_diff(width / 2) == 1
        };
        let want = (0..height * width).map(|at| if is_edge(at) { 255.0 } else { 0.0 });
        let red = window.values("output").into_iter().step_by(4);
        assert_eq!(Vec::from_iter(red), Vec::from_iter(want), "{name}");
    }
    assert_eq!(window.duplicate().values("output"), window.values("output"));
    (0..3).for_each(|_| window.click("Undo"));
    window.assert_shows("As expected");
}

#[test]
fn the_convolution_blurs_it() {
    let mut window = Window::on_entry("convolution");
    drop_files(&mut window, &[("me.png", &halves(Element::U8, &[2, 10]))]);
    window.assert_shows("launch of draw was removed");
    let row = [255, 239, 239, 175, 175, 79, 79, 15, 15, 0].map(f64::from);
    assert_eq!(window.values("output"), row.repeat(2));
}

#[test]
fn an_animation_and_an_exercise_take_it_too() {
    let picture = halves(Element::U8, &[30, 40, 3]);
    for (fragment, buffer, width, white) in [
        ("gallery=heat", "plate", 128, 1.0),
        ("gallery=life", "cells", 128, 1.0),
        ("exercise=mirror-image", "in", 40, 255.0),
    ] {
        let mut window = Window::open(&Store::default(), fragment);
        drop_files(&mut window, &[("me.png", &picture)]);
        window.until(|window| window.shows(&format!("Loaded me.png into {buffer}")));
        window.click("Reset");
        let values = window.values(buffer);
        assert_eq!(
            [1, width - 2, width + 1].map(|at| values[at]),
            [white, 0.0, white],
            "{fragment}"
        );
    }
}

#[test]
fn a_set_up_that_fills_other_buffers_too_goes_on_doing_that() {
    let mut window = Window::with(
        "format = 1
        cuda_text = '__global__ void fill(int *a, int *b) { *a = 1; *b = 2; } \
            __global__ void add(int *a, int *b) { *b += *a; }'
        buffers = { a = { type = 'i32', shape = [1] }, b = { type = 'i32', shape = [1] } }
        launches = [{ kernel = 'fill', grid = [1], block = [1], args = ['a', 'b'] },
            { kernel = 'add', grid = [1], block = [1], args = ['a', 'b'] }]",
    );
    drop_files(&mut window, &[("a.csv", b"40")]);
    assert_eq!(window.values("b"), [42.0]);
}
