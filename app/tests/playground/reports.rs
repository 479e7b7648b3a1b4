//! Resource reports and occupancy.

use egui::{Event, Key, Modifiers};
use serde_json::{Value, json};

use crate::window::{Window, scale};

/// What `ptxas -v` says of a kernel.
fn entry(name: &str, registers: u32, shared: u32) -> String {
    format!(
        "ptxas info    : Compiling entry function '{name}' for 'sm_80'\n\
         ptxas info    : Function properties for {name}\n    \
         0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n\
         ptxas info    : Used {registers} registers, {shared} bytes smem, 368 bytes cmem[0]\n"
    )
}

fn build_log() -> String {
    let kernels =
        [("_Z4tileILi16EEvPf", 32, 1024), ("_Z4copyPf", 64, 0), ("_Z4tileILi64EEvPf", 128, 20000)];
    let entries = kernels.map(|(name, registers, shared)| entry(name, registers, shared));
    format!("[1/2] Building tile.cu\r\n{}[2/2] Linking\r\n", entries.concat())
}

fn resources(window: &Window) -> Value {
    window.state()["tools"]["resources"].clone()
}

fn set(window: &mut Window, label: &str, value: &str) {
    window.fill(label, value);
    window.press(Modifiers::NONE, Key::Enter);
}

#[test]
fn a_pasted_log_is_grouped_sorted_and_filtered() {
    let mut window = Window::with(&build_log());
    assert_eq!(window.state()["entry"], "vector-add", "the work stays open");
    assert_eq!(resources(&window)["listed"], json!(["tile<16>", "tile<64>", "copy"]));
    window.click("Sort by Registers");
    assert_eq!(resources(&window)["listed"], json!(["tile<64>", "tile<16>", "copy"]));
    window.click("Sort by Kernel");
    assert_eq!(resources(&window)["listed"], json!(["copy", "tile<16>", "tile<64>"]));
    window.click("tile (2)");
    assert_eq!(resources(&window)["listed"], json!(["copy"]));
    window.click("tile (2)");
    window.fill("Filter kernels", "TILE 64");
    assert_eq!(resources(&window)["listed"], json!(["tile<64>"]));
    window.fill("Filter kernels", "nothing");
    window.assert_shows("No kernel has such a name.");
}

#[test]
fn occupancy_follows_the_kernel_the_architecture_and_the_block() {
    let mut window = Window::with(&build_log());
    window.assert_shows("100% occupancy");
    window.assert_shows("Fits the limits of every WebGPU device.");
    window.click("tile<64>");
    window.assert_shows("25% occupancy");
    window.assert_shows("Limited by registers.");
    window.assert_shows("20000 bytes of shared memory, over 16384");
    window.choose("Architecture", "sm_75, T4");
    window.assert_shows("50% occupancy");
    set(&mut window, "Block size", "1024");
    window.assert_shows("One block needs more registers than this GPU allows.");
}

#[test]
fn registers_are_a_slider_until_a_report_names_the_kernel() {
    let mut window = Window::with(&scale());
    window.click("Resources");
    assert_eq!(resources(&window)["chosen"]["registers"], Value::Null);
    set(&mut window, "Block size", "256");
    set(&mut window, "Registers", "255");
    assert_eq!(resources(&window)["chosen"]["limits"], "registers");

    window.pick("build.log", entry("_Z5scalePffi", 40, 0));
    window.click("Open a report…");
    window.assert_shows("with registers from build.log");
    assert_eq!(resources(&window)["chosen"]["registers"], 40);
    window.click("Close the report");
    assert_eq!(resources(&window)["chosen"]["registers"], Value::Null);
}

#[test]
fn a_gallery_entry_brings_a_report_that_holds_until_its_ptx_is_edited() {
    let mut window = Window::on_entry("missing-barrier");
    window.click("Resources");
    assert_eq!(resources(&window)["chosen"]["registers"], 12);
    window.click("Output");
    window.click("PTX code");
    window.press(Modifiers::COMMAND, Key::End);
    window.send(Event::Text(" ".into()));
    window.click("Resources");
    assert_eq!(resources(&window)["chosen"]["registers"], Value::Null);
}

#[test]
fn a_sass_listing_is_tabled_and_said_not_to_run() {
    let listing = "\t.headerflags @\"EF_CUDA_SM80\"\n\t.section .text._Z4copyPf,\"ax\",@progbits\n\
        \t.sectioninfo @\"SHI_REGISTERS=24\"\n_Z4copyPf:\n        /*0000*/ EXIT ;\n";
    let window = Window::with(listing);
    window.assert_shows("it cannot be run");
    assert_eq!(resources(&window)["chosen"]["registers"], 24);
}
