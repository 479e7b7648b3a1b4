//! The three panes.

use egui::{Event, Key, Modifiers, vec2};
use serde_json::json;

use crate::window::{SCALE_PTX, Window, scale};

/// Puts the caret at the start of the PTX line that holds `text`.
fn go_to(window: &mut Window, text: &str) {
    window.click("PTX code");
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::Home);
    let shown = SCALE_PTX
        .lines()
        .filter(|line| !line.is_empty() && !line.contains(".loc ") && !line.contains(".file"));
    shown
        .take_while(|line| !line.contains(text))
        .for_each(|_| window.harness.key_press(Key::ArrowDown));
    window.harness.remove_cursor();
    window.settle();
}

fn line_of(text: &str) -> usize {
    SCALE_PTX.lines().position(|line| line.contains(text)).unwrap() + 1
}

#[test]
fn edited_ptx_runs_again_and_an_error_shows_on_its_line() {
    let mut window = Window::with(&scale());
    go_to(&mut window, "mul.f32");
    (0..4).for_each(|_| window.harness.key_press(Key::Delete));
    window.send(Event::Text("ad".into()));
    assert_eq!(window.state()["marked"][0][0], line_of("mul.f32"));
    window.assert_shows(&format!("PTX line {}", line_of("mul.f32")));
    window.send(Event::Text("d".into()));
    assert_eq!(window.state()["marked"], json!([]));
    assert_eq!(window.values("x"), [3.0, 4.0, 5.0, 6.0]);
    (0..6).for_each(|_| window.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z));
    window.settle();
    assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
}

#[test]
fn a_line_lights_its_counterparts_in_all_three_panes() {
    let mut window = Window::with(&scale());
    go_to(&mut window, "st.global");
    let lit = window.state()["lit"].clone();
    assert_eq!((&lit["CUDA"], &lit["PTX"]), (&json!([4]), &json!([line_of("st.global")])));
    window.choose("WGSL options", "Copy all");
    let mut lit_wgsl = lit["WGSL"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| window.clipboard.lines().nth(line.as_u64().unwrap() as usize - 1).unwrap());
    assert!(lit_wgsl.any(|line| line.contains("x[")), "{lit} in {}", window.clipboard);

    window.harness.hover_at(window.control("CUDA code").rect().min + vec2(90.0, 25.0));
    window.settle();
    let lit = window.state()["lit"].clone();
    assert_eq!(lit["CUDA"], json!([2]));
    assert_eq!(lit["PTX"], json!(Vec::from_iter(line_of("%ctaid")..=line_of("mad.lo"))));
}

#[test]
fn pointing_at_an_instruction_explains_it() {
    let mut window = Window::with(&scale());
    let first_move = vec2(80.0, 12.5 * 17.0);
    window.harness.hover_at(window.control("PTX code").rect().min + first_move);
    window.until(|window| window.shows("mov.u32"));
    window.assert_shows(&ptxplay_ptx::explain("mov.u32").unwrap().summary.replace('`', ""));
}

#[test]
fn a_long_file_costs_only_a_screenful_to_draw() {
    let long = SCALE_PTX.replace("DONE:", &("\tadd.s32 %r5, %r5, 1;\n".repeat(20_000) + "DONE:"));
    let mut window = Window::with(&scale().replace(SCALE_PTX, &long));
    window.click("PTX code");
    window.press(Modifiers::COMMAND, Key::End);
    window.harness.run_steps(2);
    let texts =
        Vec::from_iter(window.harness.output().shapes.iter().filter_map(|it| match &it.shape {
            egui::Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        }));
    assert!(texts.contains(&"20032") && texts.len() < 500, "{texts:?}");
}

#[test]
fn pasting_over_all_the_ptx_keeps_a_launch_that_fits_and_proposes_one_otherwise() {
    let mut window = Window::with(&scale());
    let mut paste = |text: String| {
        window.click("PTX code");
        window.press(Modifiers::COMMAND, Key::A);
        window.send(Event::Paste(text));
        window.state()
    };
    assert_eq!(paste(SCALE_PTX.replace("mul.f32", "sub.f32"))["buffers"]["x"]["values"][0], -1.0);
    let other = paste(SCALE_PTX.replace("5scale", "5other"));
    assert_eq!(
        (&other["name"], &other["step"], &other["error"]),
        (&json!("other"), &json!(1), &json!(null))
    );
    window.click("Gallery");
    window.click("Scale");
    assert_eq!(window.values("x")[0], -1.0);
}

#[test]
fn proposed_buffers_take_the_names_in_the_cuda_source() {
    let bare = scale();
    let window =
        Window::with(&format!("launches = []\n{}", &bare[..bare.find("[buffers").unwrap()]));
    assert!(window.state()["buffers"]["x"].is_object(), "{}", window.state()["buffers"]);
}

#[test]
fn single_keys_are_commands_in_a_pane_that_takes_no_typing() {
    let mut window = Window::with(&scale());
    for (pane, step) in [("PTX code", 1), ("WGSL code", 2)] {
        window.click(pane);
        window.press(Modifiers::NONE, Key::Period);
        assert_eq!(window.state()["step"], step);
    }
}
