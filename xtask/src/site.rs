//! The playground as a folder of static files.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::process::Run;
use crate::tools::Tools;
use crate::{files, root};

pub fn build(tools: &mut Tools) -> Result<()> {
    trunk(tools, "build", &[])
}

pub fn serve(tools: &mut Tools, flags: &[String]) -> Result<()> {
    trunk(tools, "serve", flags)
}

fn trunk(tools: &mut Tools, command: &str, flags: &[String]) -> Result<()> {
    tools.wasm_toolchain()?;
    tools.trunk()?;
    // Offline, trunk uses the tools on the path and downloads none, but it cannot get crates.
    tools.command("cargo").arg("fetch").run()?;
    // Trunk refuses the usual value of NO_COLOR, which is 1.
    let mut trunk = tools.command("trunk");
    trunk.envs(env::var_os("NO_COLOR").map(|_| ("NO_COLOR", "true")));
    trunk.args([command, "--release", "--offline"]).args(flags).run()
}

/// Adds the service worker to the folder that trunk has filled, with the list of files to keep
/// for offline use. The worker's text changes with any file, which makes browsers update it.
pub fn finish() -> Result<()> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("trunk runs this command")?);
    let mut paths = files::below(&site)?;
    // The page translates kernels itself.
    paths.retain(|path| path.extension().is_none_or(|extension| extension != "wgsl"));
    let mut urls = Vec::new();
    for path in &paths {
        urls.push(path.strip_prefix(&site)?.to_string_lossy().replace('\\', "/"));
    }
    let release = format!("{{ version: {:?}, files: {urls:?} }}", files::digest(&paths)?);
    let worker = fs::read_to_string(root().join("web/site/offline.js"))?;
    let (before, after) =
        worker.split_once("{ version: '', files: [''] }").context("offline.js lacks its blank")?;
    Ok(fs::write(site.join("offline.js"), [before, &release, after].concat())?)
}
