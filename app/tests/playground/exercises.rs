//! Solving, keeping and handing in an exercise.

use egui::Event;
use ptxplay_kernels::{Exercise, find_exercise};
use ptxplay_launch::{LaunchFile, MemoryFiles, Source};
use serde_json::json;

use crate::window::{Store, Window};

fn shipped() -> &'static Exercise {
    find_exercise("add-vectors").unwrap()
}

fn opened() -> Window {
    Window::open(&Store::default(), "exercise=add-vectors")
}

impl Window {
    pub fn passed(&self) -> Option<u64> {
        self.state()["marks"]["passed"].as_u64()
    }

    fn handed_in(&mut self) -> (String, LaunchFile) {
        self.click("Hand in");
        self.click("Copy the link");
        self.click("Close");
        let fragment = self.clipboard.split_once('#').unwrap().1;
        (fragment.to_owned(), ptxplay_session::saved::link::launch_file_in_link(fragment).unwrap())
    }
}

#[test]
fn a_failure_leads_to_its_input_and_line_and_the_mended_code_passes() {
    let mut window = Window::on_entry("hello");
    window.click("Gallery");
    window.click("Exercises");
    window.click("Add two vectors");
    window.assert_shows("The spare threads must touch nothing.");
    assert_eq!(window.outside.borrow().fragment, "exercise=add-vectors");
    assert!(!window.shows("blockIdx.x * blockDim.x"));
    window.click("Show hint 1 of 3");
    window.assert_shows("blockIdx.x * blockDim.x");

    window.paste_over(&shipped().solution.replace("i < n", "i <= 999"));
    assert_eq!(window.state()["mismatches"], json!([]));
    window.click("Mark");
    window.assert_shows("Not yet: 1 of 5 checks pass");
    window.assert_shows("100 elements: threads to spare: failed");
    window.click("Go to line 4");
    assert_eq!(window.values("a").len(), 100);
    assert!(window.state()["error"].as_str().unwrap().contains("out-of-bounds"));

    window.paste_over(shipped().solution);
    window.assert_shows("The code has changed since");
    assert_eq!(
        (&window.state()["expectations"], &window.state()["mismatches"]),
        (&json!(1), &json!([]))
    );
    window.click("Mark");
    window.assert_shows("Passed: all 5 checks");
    window.click("Go on to the next");
    assert_eq!(window.state()["name"], "More elements than threads");
}

#[test]
fn code_and_progress_outlast_a_reload_and_other_exercises() {
    let mut window = opened();
    window.paste_over(shipped().solution);
    window.click("Mark");
    let mut window = window.duplicate();
    assert_eq!(window.passed(), Some(5));
    window.click("Next kernel");
    assert_eq!(window.passed(), None);
    window.click("Gallery");
    window.assert_shows("Passed");
    window.click("Add two vectors");
    assert_eq!(window.passed(), Some(5));

    window.click("Start over");
    window.assert_shows("Your earlier code is kept");
    let store = window.outside.borrow().store.clone();
    let mut window = Window::open(&store, "exercise=add-vectors");
    window.click("Mark");
    assert_eq!(window.passed(), Some(0));
    window.click("Gallery");
    window.click("Kernels");
    window.click("Add two vectors");
    assert_eq!(window.passed(), Some(5));
}

#[test]
fn neither_another_launch_nor_another_kernel_changes_the_exercise() {
    let mut window = opened();
    window.paste_over(&shipped().solution.replace("i < n", "true"));
    window.fill("Grid", "1");
    let mut window = window.duplicate();
    window.click("Mark");
    assert_eq!(window.passed(), Some(1));
    window.paste_over("__global__ void other(int *x) {}");
    window.click("Mark");
    window.assert_shows("Keep the kernel's name and parameters");
}

#[test]
fn a_link_that_is_handed_in_is_short_and_opens_unmarked_with_its_exercise() {
    let mut window = opened();
    window.paste_over(shipped().solution);
    window.click("Mark");
    let (fragment, file) = window.handed_in();
    assert_eq!(file.cuda, Some(Source::Text(shipped().solution.to_owned())));
    assert!(fragment.len() < 1500, "{}", fragment.len());
    let mut teacher = Window::open(&Store::default(), &fragment);
    assert_eq!((teacher.passed(), &teacher.state()["held"]), (None, &json!(true)));
    teacher.click("Mark");
    assert_eq!(teacher.passed(), Some(5));

    window.click("Hand in");
    window.click("Save the code as .cu");
    assert_eq!(window.download(), ("Add_two_vectors.cu".to_owned(), shipped().solution.into()));
}

#[test]
fn a_teachers_file_is_shared_without_its_solution_and_resumed_after_a_correction() {
    let file = LaunchFile::parse("exercise", shipped().launch).unwrap();
    let text =
        file.self_contained(&MemoryFiles::from_iter(shipped().files())).unwrap().to_toml().unwrap();
    let mut window = Window::with(&text);
    let (fragment, file) = window.handed_in();
    assert!(!file.to_toml().unwrap().contains("a[i] + b[i]"));

    let mut student = Window::open(&Store::default(), &fragment);
    student.paste_over(shipped().solution);
    student.click("Mark");
    assert_eq!(student.passed(), Some(5));
    student.click("Gallery");
    student.click("Mandelbrot set");
    student.send(Event::Paste(text.replace("touch nothing", "stay idle")));
    student.assert_shows("stay idle");
    student.click("Mark");
    assert_eq!(student.passed(), Some(5));
}

#[test]
fn attempts_as_version_1_stores_them_are_resumed() {
    const SET: &str = "format = 1\ntitle = 'Set'\ncuda_text = '// starter'
        buffers.x = { type = 'i32', shape = [1] }
        launches = [{ kernel = 'set', grid = [1], block = [1], args = ['x'] }]
        expect.buffers.x.values = [7]
        exercise.task = 'Store 7.'";
    let own = SET.replace("// starter", "__global__ void set(int *x) { *x = 7; }");
    let added = format!("format = 1\ncuda_text = '''{}'''", shipped().solution);
    let store = Store::default();
    for (id, exercise, launch) in [("a", "add-vectors", added), ("b", "5d88ff32af69756a", own)] {
        let attempt = json!({ "exercise": exercise, "score": [0, 5] });
        let record = json!({ "version": 1, "name": id, "launch": launch, "attempt": attempt });
        store.borrow_mut().insert(format!("work-{id}-1-0"), record.to_string());
    }
    let mut window = Window::open(&store, "exercise=add-vectors");
    assert_eq!(window.passed(), Some(5));
    window.send(Event::Paste(SET.to_owned()));
    assert_eq!((window.passed(), window.values("x")), (Some(2), vec![7.0]));
}
