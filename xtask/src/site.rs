//! The playground as a folder of static files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use lzma_rust2::{LzmaOptions, LzmaWriter};

use crate::process::Run;
use crate::tools::Tools;
use crate::{files, root};

pub fn build(tools: &mut Tools) -> Result<()> {
    trunk(tools, "build", &[])
}

pub fn serve(tools: &mut Tools, flags: &[String]) -> Result<()> {
    trunk(tools, "serve", flags)
}

/// Measures the page in `folder`, or else a fresh build.
pub fn bench(tools: &mut Tools, folder: &[String]) -> Result<()> {
    tools.chromium()?;
    if folder.is_empty() {
        build(tools)?;
    }
    let mut node = tools.command("node");
    node.arg(root().join("web/tests/bench-page.js")).args(folder).current_dir(".").run()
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

/// Packs the wasm in the folder that trunk has filled, and adds the service worker with the list of
/// files to keep for offline use. That worker's text changes with any file, which makes browsers update it.
pub fn finish() -> Result<()> {
    let site = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").context("trunk runs this command")?);
    name_worker(&site, "session")?;
    name_worker(&site, "unpack")?;
    for path in files::below(&site)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.ends_with(".wasm") && !name.starts_with("unpack") {
            pack(&path)?;
        }
    }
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

/// Trunk puts no hash in the names of a worker's files, so a cache could pair them with the page
/// of another release.
fn name_worker(site: &Path, worker: &str) -> Result<()> {
    const ENDINGS: [&str; 2] = [".js", "_bg.wasm"];
    let paths = ENDINGS.map(|ending| site.join(format!("{worker}{ending}")));
    let name = format!("{worker}-{}", files::digest(&paths)?);
    for (path, ending) in paths.iter().zip(ENDINGS) {
        fs::rename(path, site.join(format!("{name}{ending}")))?;
    }
    let page = fs::read_to_string(site.join("index.html"))?;
    let blank = page.split_once(&format!("{worker}-HASH"));
    let (before, after) = blank.context("wasm.js lacks a blank")?;
    Ok(fs::write(site.join("index.html"), [before, &name, after].concat())?)
}

/// Replaces a wasm file with its LZMA form, which web/src/unpack reads.
fn pack(path: &Path) -> Result<()> {
    let (bytes, mut options) = (fs::read(path)?, LzmaOptions::with_preset(6));
    // wasm has no alignment for the coder to learn.
    (options.pb, options.nice_len) = (0, 273);
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(&bytes)?;
    fs::write(path.with_extension("lzma"), writer.finish()?)?;
    Ok(fs::remove_file(path)?)
}
