//! Dropped, typed and saved data keeps its values.

use egui::{Event, Key, Modifiers};
use ptxplay_launch::Array;

use crate::files::drop_files;
use crate::window::{Window, scale};

const DOUBLED: [f64; 4] = [2.0, 4.0, 6.0, 8.0];

#[test]
fn a_dropped_file_takes_the_type_of_the_pointer_that_it_is_passed_to() {
    let mut window = Window::with(&scale());
    drop_files(&mut window, &[("mine.txt", b"height\n5\n6\n7\n8\n")]);
    window.assert_shows("line 1 was skipped");
    window.click("OK");
    assert!(!window.shows("line 1 was skipped"));
    window.fill("x", "mine");
    assert_eq!(window.values("mine"), [10.0, 12.0, 14.0, 16.0]);
}

#[test]
fn a_new_type_keeps_the_values_and_a_wrong_one_is_reported() {
    let mut window = Window::with(&scale());
    drop_files(&mut window, &[("x.csv", b"1\n2\n3\n4\n")]);
    window.click("Buffers");
    window.choose("Type of x", "i32");
    window.assert_shows("x holds i32, but scale takes its bytes for f32");
    window.click("Convert to f32");
    assert_eq!(window.values("x"), DOUBLED);

    drop_files(&mut window, &[("x.csv", b"1\n2.5\n3\n4\n")]);
    window.choose("Type of x", "i32");
    window.assert_shows("2.5 is not a whole number");
    assert_eq!(window.values("x")[1], 5.0);
}

#[test]
fn a_table_keeps_its_own_shape_and_says_so() {
    let mut window = Window::with(&scale().replace("shape = [4]", "shape = [3, 2]"));
    drop_files(&mut window, &[("x.csv", b"1,2,3\n4,5,6\n")]);
    window.assert_shows("now has the shape [2, 3], not [3, 2]");
}

#[test]
fn values_that_are_typed_key_by_key_stay_apart() {
    let mut window = Window::with(&scale().replace("2.0, 4]", "2.0, 1]"));
    window.click("Buffers");
    window.choose("Fill of x", "Typed values");
    window.fill("Values of x", "5");
    [",", "7"].into_iter().for_each(|key| window.send(Event::Text(key.to_owned())));
    assert_eq!(window.values("x"), [10.0, 7.0]);
    window.fill("Values of x", "a\tb\n1,5\t2");
    window.assert_shows("read as decimal marks");
    assert_eq!(window.values("x"), [3.0, 2.0]);
}

#[test]
fn a_number_typed_for_an_integer_is_an_integer() {
    let mut window = Window::with(&scale());
    window.fill("n", "2.0");
    assert_eq!(window.values("x"), [2.0, 4.0, 3.0, 4.0]);
    window.fill("n", "2.5");
    window.assert_shows("takes a whole number");
}

#[test]
fn the_moment_on_show_is_what_is_saved() {
    let mut window = Window::with(&scale().replace("2.0, 4]", "-2.0, 4]"));
    for (moment, stem, last) in
        [("Difference", "x-difference.", -12.0), ("Before", "x-before.", 4.0)]
    {
        window.choose("Moment to show", moment);
        for format in [".npy", "CSV"] {
            window.choose("Result options", &format!("Save x as {format}"));
            let (name, bytes) = window.download();
            assert!(name.starts_with(stem), "{name}");
            assert_eq!(Array::decode(&name, &bytes).unwrap().get_f64(3), last);
        }
    }
}

#[test]
fn code_from_a_notebook_a_chat_or_powershell_runs_with_the_data_beside_it() {
    const CUDA: &str = "__global__ void k(float *x) { if (blockIdx.x == 0 && threadIdx.x < 4) x[threadIdx.x] *= 2; }";
    let mut window = Window::with(&format!("Try this:\n```toml\n{}```\nEnjoy!", scale()));
    assert_eq!(window.values("x"), DOUBLED);
    window.click("CUDA code");
    window.press(Modifiers::COMMAND, Key::A);
    window.send(Event::Paste(
        "%%cuda\n__global__ void scale(float *x, float a, int n) { *x = y; }".into(),
    ));
    window.assert_shows("Line 2: ");

    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let files =
        [("k.cu", &utf16(&format!("```cuda\n{CUDA}\n```"))[..]), ("x.csv", &utf16("1\n2\n3\n4"))];
    let _folder = drop_files(&mut window, &files);
    assert_eq!(window.values("x"), DOUBLED);
}
