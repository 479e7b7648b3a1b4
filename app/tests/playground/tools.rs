//! The checker, the debugger, the memory pictures and the counts.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};

use crate::window::{Window, scale};

fn tool(window: &Window, name: &str) -> Value {
    window.state()["tools"][name].clone()
}

fn on_tool(entry: &str, tool: &str) -> Window {
    let mut window = Window::on_entry(entry);
    window.click(tool);
    window
}

/// The debugger's warp, lane and CUDA line.
fn stand(window: &Window) -> [u64; 3] {
    let debug = tool(window, "debug");
    ["warp", "lane", "cuda_line"]
        .map(|key| debug[key].as_u64().unwrap_or_else(|| panic!("{debug}")))
}

/// Clicks the first cell of a picture, or its last.
fn click_corner(window: &mut Window, picture: &str, last: bool) {
    let rect = window.harness.get_by_label(&format!("Picture of {picture}")).rect();
    let pos = if last { rect.max - vec2(2.0, 2.0) } else { rect.min + vec2(2.0, 2.0) };
    window.harness.event(Event::PointerMoved(pos));
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        window.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.settle();
}

#[test]
fn a_race_is_found_unasked_and_opens_the_debugger_on_either_thread() {
    let mut window = Window::on_entry("missing-barrier");
    window.assert_shows("The checker found a race");
    window.click("Show me");
    window.assert_shows("element 128 (byte 512) of shared slots");
    window.assert_shows("Put __syncthreads() between");
    window.click("Debug thread 127");
    assert_eq!(stand(&window), [3, 31, 8]);
    assert_eq!(tool(&window, "debug")["array"]["values"][128], "0", "it is not written yet");
    window.click("Check");
    window.click("Debug thread 128");
    assert_eq!(stand(&window), [4, 0, 7]);
}

#[test]
fn every_wrong_lesson_has_its_finding_and_its_partner_has_none() {
    let lessons = ptxplay_kernels::entries().iter().filter(|entry| entry.finding.is_some());
    for entry in lessons {
        let mut window = on_tool(entry.name, "Check");
        assert_eq!(tool(&window, "check")["findings"][0]["kind"], entry.finding.unwrap());
        let partner = ptxplay_kernels::find(entry.partner.unwrap()).unwrap();
        window.harness.get_by_label(&format!("Compare with: {}", partner.title)).click();
        window.settle();
        window.assert_shows("Nothing found");
        assert_eq!(tool(&window, "check"), json!({ "whole": true, "findings": [], "notes": [] }));
    }
}

#[test]
fn an_edit_is_checked_again() {
    let mut window = Window::on_entry("missing-barrier");
    window.fill("Block", "1");
    assert_eq!(tool(&window, "check")["findings"], json!([]));
    assert!(!window.shows("The checker found"));
}

#[test]
fn a_large_launch_is_checked_only_on_request() {
    let mut window = Window::with(&scale().replace("grid = [1]", "grid = [9000]"));
    assert_eq!(tool(&window, "check"), Value::Null);
    window.click("Check");
    assert_eq!(tool(&window, "check")["whole"], true);
}

#[test]
fn breakpoints_stop_each_warp_forwards_and_backwards() {
    let mut window = on_tool("missing-barrier", "Debug");
    window.click("Breakpoint on CUDA line 8");
    window.press(Modifiers::NONE, Key::G);
    assert_eq!(window.state()["edited"], false, "the editor did not take the key");
    assert_eq!(stand(&window), [0, 0, 8]);
    window.click("Continue");
    assert_eq!(stand(&window), [1, 0, 8]);
    window.click("Back to a breakpoint");
    assert_eq!(stand(&window), [0, 0, 8]);

    window.click("Breakpoint on CUDA line 8");
    window.click("Breakpoint on PTX line 40");
    window.click("Continue");
    let debug = tool(&window, "debug");
    assert_eq!((&debug["warp"], &debug["ptx_line"]), (&json!(1), &json!(40)));
    assert_eq!((&debug["pause"], &debug["registers"]["%r2"]), (&json!("Breakpoint"), &json!("33")));
    window.harness.get_by_label("Clear 1 breakpoint").click();
    window.click("Continue");
    window.assert_shows("All launches have ended.");
}

#[test]
fn stepping_back_restores_registers_and_shared_memory() {
    let mut window = on_tool("missing-barrier", "Debug");
    window.click("Breakpoint on PTX line 40");
    window.click("Continue");
    let before = tool(&window, "debug");
    assert_eq!(before["array"]["values"][31], "0");
    window.click("Instruction");
    let array = tool(&window, "debug")["array"].clone();
    assert_eq!((&array["title"], &array["values"][31]), (&json!("shared slots"), &json!("32")));
    assert_eq!(array["changed"], json!(Vec::from_iter(0..32)));
    window.click("Instruction");
    assert_eq!(tool(&window, "debug")["registers"]["%r6"], "256");

    window.click("Back an instruction");
    window.press(Modifiers::SHIFT, Key::I);
    let after = tool(&window, "debug");
    for key in ["time", "ptx_line", "registers"] {
        assert_eq!(after[key], before[key], "{key}");
    }
    assert_eq!(after["array"]["values"], before["array"]["values"]);
}

#[test]
fn lines_are_stepped_and_warps_are_seen_to_wait_at_a_barrier() {
    let mut window = on_tool("barrier", "Debug");
    window.click("Line");
    window.click("Line");
    assert_eq!(stand(&window), [0, 0, 7]);
    window.click("Back a line");
    assert_eq!(stand(&window), [0, 0, 5]);
    window.fill("Warp", "2");
    window.press(Modifiers::NONE, Key::Enter);
    window.click("To barrier");
    assert_eq!(stand(&window), [2, 0, 8]);
    window.assert_shows("Warp 1: barrier, line 8");
    window.assert_shows("Warp 3: line 3");
    window.fill("Lane", "5");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(tool(&window, "debug")["registers"]["%r1"], "69");
}

#[test]
fn the_debugger_stops_at_a_fault() {
    let mut window = on_tool("missing-bounds-check", "Debug");
    window.click("Continue");
    let (debug, finding) = (tool(&window, "debug"), &tool(&window, "check")["findings"][0]);
    assert_eq!((&debug["pause"], &debug["ptx_line"]), (&json!("Fault"), &finding["ptx_line"]));
}

#[test]
fn pictures_go_from_a_thread_to_its_elements_and_back() {
    let mut window = on_tool("barrier", "Memory");
    click_corner(&mut window, "threads of block 0", true);
    let expected = json!({
        "input": [[255, "read"]],
        "output": [[255, "write"]],
        "shared slots": [[0, "read"], [255, "write"]],
    });
    assert_eq!(tool(&window, "memory")["elements"], expected);
    click_corner(&mut window, "shared slots", false);
    assert_eq!(tool(&window, "memory")["threads"], json!([[0, "write"], [255, "read"]]));
    window.harness.get_by_label_contains("thread 255 reads").click();
    window.settle();
    assert_eq!(stand(&window), [7, 31, 9]);
}

#[test]
fn an_element_brings_up_the_block_that_touched_it() {
    let mut window = on_tool("bank-conflicts", "Memory");
    click_corner(&mut window, "output", true);
    let memory = tool(&window, "memory");
    assert_eq!(
        (&memory["subject"], &memory["block"]),
        (&json!("output[63][63]"), &json!([1, 1, 0]))
    );
    assert_eq!(memory["accesses"], json!(["thread (31, 7) of block (1, 1) writes"]));
}

#[test]
fn lessons_on_speed_compare_the_counts_of_both_halves() {
    let mut window = Window::on_entry("strided");
    window.harness.get_by_label("Compare their counts").click();
    window.settle();
    window.assert_shows("Sectors a request: 32 against 4");
    window.assert_shows("touches 32 sectors a request where 4 would do");

    let mut window = on_tool("bank-conflicts", "Counts");
    window.assert_shows("Conflicts a request: 15.5 against 0");
    window.assert_shows("instrs, 32 lanes, 4 sectors, 31 conflicts");
    // The pane takes some frames to scroll to that line.
    window.until(|window| window.shows("128 runs, 32 lanes, 31 conflicts"));

    let counts = tool(&on_tool("divergent-reduction", "Counts"), "counts");
    let lanes = ["total", "rival"].map(|half| counts[half]["Active lanes"].as_f64().unwrap());
    assert!(lanes[0] < lanes[1], "{counts}");
}
