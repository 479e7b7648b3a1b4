//! Writes the WGSL of launch files for several kinds of device, for other compilers to check.
//!
//! Usage: `write_shaders OUT < LIST`, where the list has a launch file's path on each line. Each
//! kind of device gets a folder in `OUT`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ptxplay_launch::Job;
use ptxplay_runtime::Options;
use ptxplay_translator::Target;

fn targets() -> [(&'static str, Target); 3] {
    let baseline = Target::default();

    let mut browser = baseline.clone();
    (browser.browser, browser.warp_subgroups) = (true, true);

    // What both Metal and Direct3D offer.
    let mut desktop = baseline.clone();
    (desktop.max_invocations, desktop.max_workgroup_bytes) = (1024, 32 << 10);
    (desktop.warp_subgroups, desktop.i64) = (true, true);
    (desktop.floats.fused_fma, desktop.floats.other_nans) = (true, true);

    [("baseline", baseline), ("browser", browser), ("desktop", desktop)]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(env::args_os().nth(1).ok_or("usage: write_shaders OUT < LIST")?);
    let (mut written, mut passed, mut failed) = (HashSet::new(), 0, 0);
    for line in io::stdin().lines() {
        let case = PathBuf::from(line?);
        match write_case(&case, &out, &mut written) {
            Ok(()) => passed += 1,
            Err(error) => {
                failed += 1;
                println!("FAILED {}: {error}", case.display());
            }
        }
    }
    println!("translator: {passed} passed, {failed} failed");
    if failed == 0 { Ok(()) } else { Err("not every case translates".into()) }
}

/// Leaves out a shader that the same folder already has.
fn write_case(
    case: &Path,
    out: &Path,
    written: &mut HashSet<(&str, String)>,
) -> Result<(), Box<dyn std::error::Error>> {
    let job = Job::open(case)?;
    let name = case.with_extension("").to_string_lossy().replace(['/', '\\', ':'], "_");
    for (kind, target) in targets() {
        fs::create_dir_all(out.join(kind))?;
        // The baseline's are what `translate` writes; the others what a run tries first.
        let translate = if kind == "baseline" { Job::shaders } else { Job::watching_shaders };
        for (launch, shader) in
            translate(&job, &target, &Options::default())?.into_iter().enumerate()
        {
            if written.insert((kind, shader.wgsl.clone())) {
                fs::write(out.join(kind).join(format!("{name}.{launch}.wgsl")), shader.wgsl)?;
            }
        }
    }
    Ok(())
}
