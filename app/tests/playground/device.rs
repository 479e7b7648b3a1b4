//! "Test this device", and the cases that it carries.

use std::path::Path;

use ptxplay_launch::{Folder, LaunchFile};

use crate::window::Window;

/// Between them they reach each part of the translator that leans on a driver.
const PROGRAMS: &str = "saxpy game-of-life histogram-bytes reduce-sequential reduce-shuffle \
    reduce-volatile-warp reduce-last-block gemv-half feature-kahan-summation \
    feature-nan-and-infinity feature-float-to-int-saturation feature-long-loop \
    feature-exit-before-barrier feature-named-barriers feature-votes-in-divergent-branches \
    feature-partial-last-warp feature-atomics-float-and-double feature-atomics-64-bit \
    feature-pointer-table feature-shared-48k-static feature-grid-70000-blocks \
    feature-irreducible-goto feature-recursion feature-printf-formats feature-texture-1d";
const INSTRUCTIONS: &str =
    "f32/fma_f32 f32/sqrt_f32 half/mul_f16 integer/rem_u64 convert/cvt_f64_from_f32";

/// Set `UPDATE_DEVICE_CASES` to write the file afresh.
#[test]
fn the_carried_cases_are_those_of_the_conformance_suite() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let programs = PROGRAMS.split(' ').map(|name| (name, format!("programs/{name}/nvcc12.toml")));
    let instructions =
        INSTRUCTIONS.split(' ').map(|name| (name, format!("instructions/{name}.toml")));
    let cases = Vec::from_iter(programs.chain(instructions).map(|(name, path)| {
        let path = root.join("../conformance/cases").join(path);
        let file = LaunchFile::parse(name, &std::fs::read_to_string(&path).unwrap()).unwrap();
        (name, file.self_contained(&Folder::of(&path)).unwrap().to_toml().unwrap())
    }));
    let (path, fresh) = (
        root.join("../session/src/workspace/device_cases.json"),
        serde_json::to_string_pretty(&cases).unwrap(),
    );
    if std::env::var_os("UPDATE_DEVICE_CASES").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    assert!(std::fs::read_to_string(&path).unwrap() == fresh, "stale: set UPDATE_DEVICE_CASES");
}

#[test]
fn this_device_passes_and_the_report_is_copied() {
    let mut window = Window::on_entry("vector-add");
    window.choose("Menu", "Test this device…");
    window.click("Copy the report");
    assert!(window.clipboard.contains("30 of 30 cases passed"), "{}", window.clipboard);
    assert!(window.clipboard.contains(window.state()["device"].as_str().unwrap()));
}
