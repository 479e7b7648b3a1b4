//! A launch that the GPU cannot do goes to the simulator alone.

use ptxplay_runtime::Engine::{Auto, Gpu, Sim};

use crate::{Host, assert_refused};

#[test]
fn only_that_launch_falls_back_and_on_its_own_input() {
    let mut host = Host::on(Auto);
    let x = host.ints(&[0, 0]);
    // The host has the input of the first deep launch, and only the GPU that of the second.
    for levels in [500, 3, 500, 3] {
        host.start("recurse", 1, &[x], &[levels]);
        host.start("add", 2, &[x, x], &[10]);
    }
    assert_eq!(host.get(x, 2), [44, 1046]);
    let launches = host.take_output().launches;
    let engines = Vec::from_iter(launches.iter().map(|report| report.engine));
    assert_eq!(engines, [Sim, Gpu, Gpu, Gpu, Sim, Gpu, Gpu, Gpu]);
    assert!(launches[4].fallback.as_ref().unwrap().contains("stack overflow"));
    assert_eq!(launches[5].fallback, None);
}

#[test]
fn the_gpu_engine_never_falls_back() {
    let mut host = Host::on(Gpu);
    let x = host.ints(&[0, 0]);
    host.start("recurse", 1, &[x], &[500]);
    assert_refused(host.finish(), "stack overflow");
}

#[test]
fn the_simulator_knows_the_bounds_of_what_malloc_gave_on_the_gpu() {
    let mut host = Host::on(Auto);
    host.start("keep", 1, &[], &[7000]);
    host.start("overrun", 1, &[], &[500]);
    assert_refused(host.finish(), "write of 4 bytes at byte 4 of the heap");
    assert_eq!(host.engines(), [Gpu, Sim]);
}

#[test]
fn the_simulator_takes_over_what_malloc_gave_on_the_gpu() {
    let mut host = Host::on(Auto);
    let out = host.ints(&[0]);
    host.start("keep", 1, &[], &[7000]);
    host.start("fetch", 1, &[out], &[500]);
    host.start("add", 1, &[out, out], &[1]);
    host.start("fetch", 1, &[out], &[3]);
    assert_eq!(host.get(out, 1), [7500 + 1 + 7003]);
    assert_eq!(host.engines(), [Gpu, Sim, Gpu, Sim]);
}
