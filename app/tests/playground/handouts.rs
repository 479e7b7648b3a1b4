//! Whose code an exercise opens with, and whose code leaves with it.

use egui::{Event, Key, Modifiers};
use ptxplay_session::saved::link::{Link, launch_file_in_link};

use crate::window::{Store, Window};

const STARTER: &str = "__global__ void set(int *x) {}";
const SOLUTION: &str = "__global__ void set(int *x) { *x = 7; /* secret */ }";
const HANDOUT: &str = "format = 1\ntitle = 'Set'\ncuda_text = '__global__ void set(int *x) {}'
    buffers.x = { type = 'i32', shape = [1] }
    launches = [{ kernel = 'set', grid = [1], block = [1], args = ['x'] }]
    expect.buffers.x.values = [7]
    exercise.task = 'Store 7.'";

fn open(store: &Store, text: &str) -> Window {
    let mut window = Window::open(store, "gallery=vector-add");
    window.send(Event::Paste(text.to_owned()));
    window
}

/// The store of a teacher who has solved the handout.
fn solved() -> Store {
    let mut teacher = Window::with(HANDOUT);
    teacher.paste_over(SOLUTION);
    teacher.click("Mark");
    assert_eq!(teacher.passed(), Some(2));
    teacher.store()
}

fn downloaded(window: &Window) -> String {
    String::from_utf8(window.download().1).unwrap()
}

#[test]
fn a_solved_handout_resumes_and_says_so_but_is_shared_with_its_starter() {
    let store = solved();
    let mut teacher = open(&store, HANDOUT);
    teacher.assert_shows("Resumed from your earlier code");
    assert_eq!(teacher.cuda(), SOLUTION);
    teacher.fill("Grid", "9");
    teacher.press(Modifiers::COMMAND, Key::S);
    teacher.fill("Name", "My secret");
    teacher.click("Keep");

    for mut window in [teacher.duplicate(), teacher] {
        let fragment = window.link_from("Share");
        let Ok(Link::Whole(saved)) = Link::parse(&fragment) else { panic!("{fragment}") };
        assert!(!saved.to_json().contains("secret") && saved.attempt.unwrap().score.is_none());
        assert_eq!(launch_file_in_link(&fragment).unwrap().launches[0].grid, [1; 3]);
        assert_eq!(Window::open(&Store::default(), &fragment).cuda(), STARTER);
        assert_eq!(Window::open(&store, &fragment).cuda(), SOLUTION, "the link resumes too");

        window.click("Share");
        window.click("Save the handout");
        assert!(!downloaded(&window).contains("secret"));
        window.click("Embed in slides or notes");
        window.click("Copy the iframe");
        assert!(window.clipboard.contains(&fragment));
    }
}

#[test]
fn saving_a_resumed_handout_asks_whose_code_to_save() {
    let mut teacher = open(&solved(), HANDOUT);
    for (button, has_solution) in [("Save with the starter", false), ("Save with my code", true)] {
        teacher.choose("Menu", "Save as a launch file");
        assert!(teacher.outside.borrow().downloads.is_empty());
        teacher.click(button);
        assert_eq!(downloaded(&teacher).contains("secret"), has_solution);
    }
}

#[test]
fn a_solved_exercise_of_the_playground_is_shared_by_its_name_and_framed_with_its_starter() {
    let shipped = ptxplay_kernels::find_exercise("add-vectors").unwrap();
    let mut teacher = Window::open(&Store::default(), "exercise=add-vectors");
    teacher.paste_over(shipped.solution);
    assert_eq!(teacher.link_from("Share"), "exercise=add-vectors");
    assert_eq!(Window::embedded(&teacher.store(), "exercise=add-vectors").cuda(), shipped.starter);

    let blank = Window::open(&Store::default(), "exercise=add-vectors").link_from("Hand in");
    assert_eq!(Window::open(&teacher.store(), &blank).duplicate().cuda(), shipped.starter);
}

#[test]
fn a_hand_in_shows_its_own_code_and_does_not_become_the_teachers() {
    let store = solved();
    for code in [STARTER, "__global__ void set(int *x) { *x = 6; }"] {
        let mut student = Window::with(HANDOUT);
        student.paste_over(code);
        let link = format!("https://example.org/#{}", student.link_from("Hand in"));
        student.choose("Menu", "Save as a launch file");
        for handed_in in [link, downloaded(&student)] {
            let mut teacher = open(&store, &handed_in);
            teacher.click("Mark");
            assert_eq!((teacher.cuda(), teacher.passed()), (code.to_owned(), Some(0)));
            assert_eq!(teacher.duplicate().cuda(), code);
            teacher.fill("Grid", "2");
            assert_eq!(open(&store, HANDOUT).cuda(), SOLUTION);
            teacher.click("Open your own code");
            assert_eq!(teacher.cuda(), SOLUTION);
        }
    }
}

#[test]
fn looking_at_an_old_attempt_does_not_make_it_the_one_that_resumes() {
    let newer = "__global__ void set(int *x) { *x = 5; }";
    let mut window = Window::with(HANDOUT);
    window.paste_over(SOLUTION);
    window.click("Start over");
    window.paste_over(newer);
    window.choose("Gallery", "Set");
    window.click("Mark");
    assert_eq!(window.passed(), Some(2));
    window.click("Input 1");
    window.choose("Kind of view", "Bars");
    window.fill("Grid", "2");
    window.click("Input 1");
    assert_eq!(open(&window.store(), HANDOUT).cuda(), newer);

    window.click("CUDA code");
    window.press(Modifiers::COMMAND, Key::End);
    window.send(Event::Text(" ".into()));
    assert_eq!(open(&window.store(), HANDOUT).cuda().trim_end(), SOLUTION);
}

#[test]
fn a_launch_of_the_students_own_outlasts_reopening_and_showing_an_input() {
    let mut window = Window::with(HANDOUT);
    window.fill("Grid", "9");
    let mut window = open(&window.store(), HANDOUT);
    assert_eq!(window.control("Grid").value().as_deref(), Some("9"));
    window.click("Input 1");
    window.choose("Gallery", "Set (earlier)");
    assert_eq!(window.control("Grid").value().as_deref(), Some("9"));
}
