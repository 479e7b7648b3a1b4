//! The committed WGSL is what the translator writes today.

use std::collections::BTreeMap;
use std::{env, fs};

use ptxplay_kernels::Entry;
use ptxplay_runtime::Options;
use ptxplay_translator::Target;

use crate::{Checked, folder, job, launch_file};

/// With `PTXPLAY_WRITE_WGSL` set, as `cargo xtask wgsl` does, this mends what it finds.
pub fn is_fresh(entry: &Entry) -> Checked {
    let job = job(entry, &launch_file(entry)?)?;
    let shaders = job.shaders(&Target::default(), &Options::default())?;
    let mut fresh = BTreeMap::new();
    for (step, shader) in job.steps().iter().zip(shaders) {
        fresh.entry(format!("{}.wgsl", step.kernel.short_name)).or_insert(shader.wgsl);
    }

    let committed = entry.files().iter().map(|file| file.name).filter(|n| n.ends_with(".wgsl"));
    for name in fresh.keys().map(String::as_str).chain(committed.collect::<Vec<_>>()) {
        let path = folder().join(entry.name).join(name);
        let wanted = fresh.get(name);
        if fs::read_to_string(&path).ok().as_ref() == wanted {
            continue;
        }
        if env::var_os("PTXPLAY_WRITE_WGSL").is_none() {
            return Err(format!("{name} is stale: run `cargo xtask wgsl`").into());
        }
        match wanted {
            Some(wgsl) => fs::write(path, wgsl)?,
            None => fs::remove_file(path)?,
        }
    }
    Ok(())
}
