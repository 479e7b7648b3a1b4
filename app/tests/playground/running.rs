//! Choosing, running, playing and stopping.

use egui::{Key, Modifiers};

use crate::window::{SCALE_PTX, Store, Window, scale};

#[test]
fn a_visitor_sees_a_picture_with_no_click_and_then_nothing_repaints() {
    let mut window = Window::open(&Store::default(), "");
    window.assert_shows("Image of");
    window.assert_shows("As expected");
    window.assert_shows("Ran on the");
    assert_eq!(window.outside.borrow().fragment, "gallery=mandelbrot");
    window.harness.run_steps(4);
    let delay = window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay;
    assert_eq!(delay, std::time::Duration::MAX);
}

#[test]
fn every_entry_opens_and_draws_each_of_its_views() {
    let mut window = Window::on_entry(ptxplay_kernels::entries()[0].name);
    for entry in ptxplay_kernels::entries() {
        window.until(|window| window.state()["entry"] == entry.name);
        window.settle();
        let state = window.state();
        assert_eq!(state["mismatches"], serde_json::json!([]), "{}", entry.name);
        assert!(state["error"].is_null() || entry.finding.is_some(), "{}", state["error"]);
        let launch = entry.text(ptxplay_kernels::LAUNCH).unwrap();
        for view in ptxplay_launch::LaunchFile::parse(entry.name, launch).unwrap().views {
            window.click(view.title.as_ref().unwrap_or(&view.buffer));
            let drawn = format!(" of {}", view.buffer);
            assert!(window.shows(&drawn) || window.shows("Row 0:"), "{}: {view:?}", entry.name);
        }
        assert!(!window.shows("The slider"), "{}", entry.name);
        window.click("Next kernel");
    }
    assert!(window.outside.borrow().store.borrow().is_empty(), "looking made a work");
}

#[test]
fn the_gallery_is_searched_and_chosen_from() {
    let mut window = Window::on_entry("vector-add");
    let saxpy = ptxplay_kernels::find("saxpy").unwrap();
    window.click("Gallery");
    window.assert_shows("Mandelbrot set");
    window.fill("Search", "SAXPY");
    assert!(!window.shows("Mandelbrot set"));
    window.click(saxpy.title);
    assert_eq!(window.state()["entry"], "saxpy");

    window.press(Modifiers::COMMAND, Key::K);
    window.fill("Search", "hello");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.state()["entry"], "hello");
    window.click("Previous kernel");
    assert_eq!(window.state()["entry"], "mandelbrot");
}

#[test]
fn play_repeats_on_its_own_output_and_pauses_steps_and_resets() {
    let mut window = Window::with(&scale().replace("2.0, 4]", "-1.0, 4]"));
    window.click("Play");
    window.until(|window| window.state()["step"].as_u64() > Some(4));
    window.click("Pause");
    let step = window.state()["step"].as_i64().unwrap();
    let sign = if step % 2 == 0 { 1.0 } else { -1.0 };
    assert_eq!(window.values("x")[1], 2.0 * sign);
    window.click("Step");
    assert_eq!(window.state()["step"], step + 1);
    assert_eq!(window.values("x")[1], -2.0 * sign);

    window.fill("factor", "10");
    window.click("Step");
    assert_eq!(window.values("x")[1], -20.0 * sign, "an edit goes on from the present buffers");
    window.click("Reset");
    assert_eq!(window.values("x"), [1.0, 2.0, 3.0, 4.0]);
    window.click("Run");
    assert_eq!(window.values("x"), [10.0, 20.0, 30.0, 40.0]);
}

#[test]
fn reset_runs_the_set_up_launch_again_and_step_does_not() {
    let launches = "once = true\n[[launches]]\nkernel = 'scale'\ngrid = [1]\nblock = [8]\nargs = ['x', 3.0, 4]";
    let mut window = Window::with(&(scale() + launches));
    window.click("Step");
    assert_eq!(window.values("x")[0], 18.0);
    window.click("Reset");
    assert_eq!(window.values("x")[0], 2.0);
    window.click("Step");
    assert_eq!(window.values("x")[0], 6.0);
}

#[test]
fn a_long_run_shows_progress_and_can_be_stopped() {
    let mut window = Window::with(&scale());
    window.click("Engine");
    window.choose("Run on", "Simulator");
    window.click("Launch");
    window.control("Grid").focus();
    // Hours of blocks, none of which can fault.
    window.harness.event(egui::Event::Text("000, 10000, 10000".into()));
    window.until(|window| window.shows("Running for"));
    window.click("Stop");
    window.assert_shows("Stopped.");
    window.fill("Grid", "1");
    window.click("Run it");
    assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
}

#[test]
fn a_fault_names_its_lines_and_thread() {
    let mut window = Window::with(&scale());
    window.fill("n", "5");
    let line = SCALE_PTX.lines().position(|line| line.contains("ld.global")).unwrap() + 1;
    window.assert_shows(&format!("Fault at PTX line {line}, CUDA line 4"));
    let marked = window.state()["marked"].clone();
    assert_eq!(marked[0][0], line);
    assert!(marked[0][1].as_str().unwrap().contains("thread (4, 0, 0)"), "{marked}");
    window.fill("n", "4");
    assert_eq!(window.state()["marked"], serde_json::json!([]));
}

#[test]
fn engines_are_chosen_and_compared() {
    let mut window = Window::with(&scale());
    window.click("Engine");
    window.choose("Run on", "Simulator");
    window.assert_shows("Ran on the simulator, as chosen");
    window.choose("Run on", "GPU only");
    window.choose("Limits", "WebGPU's minimum");
    window.choose("Math", "Exact");
    assert_eq!(window.state()["engine"], "gpu");
    assert_eq!(window.values("x"), [2.0, 4.0, 6.0, 8.0]);
    window.click("Compare engines");
    window.assert_shows("The GPU and the simulator agree");
}

#[test]
fn theme_and_zoom_are_remembered() {
    let mut window = Window::on_entry("vector-add");
    window.click("Light or dark");
    window.click("Zoom in");
    let again = window.duplicate();
    assert_eq!(again.harness.ctx.theme(), egui::Theme::Light);
    assert_eq!(again.harness.ctx.zoom_factor(), 1.15);
}

#[test]
fn a_phone_reaches_every_panel() {
    let mut window = Window::with(&scale());
    window.harness.set_size(egui::vec2(375.0, 700.0));
    window.settle();
    window.click("Set-up");
    window.fill("factor", "3");
    window.click("Code");
    window.click("WGSL");
    assert!(window.control("WGSL code").rect().right() <= 375.0);
    window.click("Result");
    window.assert_shows("Row 3: 12");
}
