//! The WGSL is shown to learners, so how it reads is tested.

use std::path::Path;

use ptxplay_translator::{Shader, Target};

use crate::{roomy, translate_with, try_translate};

fn read(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    std::fs::read_to_string(path).expect("the PTX is in the repository")
}

/// As the GPU engine translates it for a device that has a true `fma`.
fn as_run(ptx: &str, block: [u32; 3], mut target: Target, checked: bool) -> Shader {
    target.floats.fused_fma = true;
    translate_with(ptx, block, &target, |it| (it.checked, it.may_rerun) = (checked, true)).unwrap()
}

#[test]
fn vector_add() {
    let ptx = read("kernels-wgsl/gallery/vector-add/kernel.ptx");
    let shader = try_translate(&ptx, [1, 1, 1], &roomy(), false).unwrap();
    insta::assert_snapshot!(shader.wgsl);

    let (line, _) =
        shader.wgsl.lines().enumerate().find(|(_, line)| line.contains("] = ")).unwrap();
    let source = ptx.lines().nth(shader.ptx_lines[line] as usize - 1).unwrap();
    assert!(source.contains("st.global"), "the store maps to {source}");
}

#[test]
fn tiled_product() {
    let ptx = read("conformance/bench/matmul-tiled/kernel.ptx");
    insta::assert_snapshot!(as_run(&ptx, [32, 32, 1], roomy(), false).wgsl);
}

/// What the playground shows: with checks, on the weakest device.
#[test]
fn checked() {
    for (name, block) in [
        ("saxpy", [64, 1, 1]),
        ("sequential-reduction", [256, 1, 1]),
        ("atomic-update", [128, 1, 1]),
    ] {
        let ptx = read(&format!("kernels-wgsl/gallery/{name}/kernel.ptx"));
        let shader = as_run(&ptx, block, Target::default(), true);
        insta::assert_snapshot!(format!("checked_{name}"), shader.wgsl);
    }
}
