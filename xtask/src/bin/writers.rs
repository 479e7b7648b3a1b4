//! Passes every WGSL file in the given folders through the writers that wgpu uses on macOS and
//! Windows, which no test on Linux reaches.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use naga::back::{hlsl, msl};
use naga::valid::{ValidationFlags, Validator};

fn main() -> Result<()> {
    let (mut passed, mut failed) = (0, 0);
    for folder in env::args().skip(1) {
        for entry in fs::read_dir(&folder).with_context(|| format!("reading {folder}"))? {
            let path = entry?.path();
            match write(&path) {
                Ok(()) => passed += 1,
                Err(error) => {
                    failed += 1;
                    println!("FAILED {}: {error:#}", path.display());
                }
            }
        }
    }
    println!("writers: {passed} passed, {failed} failed");
    ensure!(passed > 0 && failed == 0, "not every shader becomes Metal and HLSL");
    Ok(())
}

fn write(path: &Path) -> Result<()> {
    let wgsl = fs::read_to_string(path)?;
    let module =
        naga::front::wgsl::parse_str(&wgsl).map_err(|e| anyhow!(e.emit_to_string(&wgsl)))?;
    let capabilities = msl::supported_capabilities() & hlsl::supported_capabilities();
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;

    let options = msl::Options { lang_version: (3, 0), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    for entry_point in written.entry_point_names {
        entry_point.context("Metal")?;
    }

    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_2, ..Default::default() };
    let pipeline = hlsl::PipelineOptions::default();
    let written = hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None);
    for entry_point in written.context("HLSL")?.entry_point_names {
        entry_point.context("HLSL")?;
    }
    Ok(())
}
