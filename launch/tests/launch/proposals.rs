//! Launches proposed for bare kernels.

use std::path::Path;

use ptxplay_launch::{
    Argument, Buffer, Element, Fill, Job, LaunchFile, MemoryFiles, Role, Sketch, propose,
};
use ptxplay_runtime::{Engine, Options, Program};

use crate::{KERNELS, assert_refused, run, values};

fn case(path: &str) -> Program {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance").join(path);
    Program::parse(path, &ptxplay_launch::read_text(&file).unwrap()).unwrap()
}

#[test]
fn roles_come_from_use_in_optimised_and_debug_builds() {
    for build in ["nvcc12", "nvcc13", "debug", "clang"] {
        let program = case(&format!("cases/programs/saxpy/{build}.ptx"));
        let roles: Vec<_> = ptxplay_launch::Parameter::all_of(&program, &program.kernels()[0])
            .iter()
            .map(|p| p.role)
            .collect();
        let (int, float) = (Element::I32, Element::F32);
        assert_eq!(
            roles,
            [Role::Scalar(int), Role::Scalar(float), Role::Input(float), Role::InOut(float)],
            "{build}"
        );
    }
}

#[test]
fn proposals_stay_in_bounds_and_change_a_buffer_once_saved_and_opened() {
    for path in [
        "bench/matmul-tiled/kernel.ptx",
        "bench/stencil-double/kernel.ptx",
        "bench/sobel-bytes/kernel.ptx",
        "faulty/left-neighbour/kernel.ptx",
        "cases/programs/convolution-constant/nvcc12.ptx",
        "cases/programs/feature-texture-2d/debug.ptx",
        "cases/programs/feature-dynamic-shared-carved/nvcc13.ptx",
    ] {
        let program = case(path);
        let saved = propose(&program, &program.kernels()[0], &Sketch::default())
            .unwrap()
            .to_toml()
            .unwrap();
        let job =
            Job::new(&LaunchFile::parse(path, &saved).unwrap(), &MemoryFiles::default()).unwrap();
        assert!(job.steps()[0].block().iter().product::<u32>() >= 32, "{path}");
        let before = job.buffers();
        assert_ne!(run(job, &Options::on(Engine::Sim)).unwrap().buffers, before, "{path}");
    }
}

#[test]
fn the_grid_covers_a_given_buffer() {
    let program = Program::parse("kernels.ptx", KERNELS).unwrap();
    let mut sketch = Sketch::default();
    sketch.buffers.push(Buffer::new("mine", Element::U32, &[64, 64], Fill::Zeros));
    sketch.args = vec![Some(Argument::buffer("mine")), Some(Argument::Number(7.into()))];
    let kernel = program.kernel("count").unwrap();
    let job =
        Job::new(&propose(&program, kernel, &sketch).unwrap(), &MemoryFiles::default()).unwrap();
    let outcome = run(job, &Options::on(Engine::Sim)).unwrap();
    assert_eq!(values(outcome.buffer("mine").unwrap()), [7.0; 4096]);

    sketch.block = Some([2048, 1, 1]);
    assert_refused(propose(&program, kernel, &sketch), &["limit of 1024"]);
}

#[test]
fn a_proposal_says_when_it_found_nothing() {
    let program = case("faulty/failed-assert/kernel.ptx");
    let file = propose(&program, &program.kernels()[0], &Sketch::default()).unwrap();
    assert!(file.about.unwrap().contains("faults"));
}
