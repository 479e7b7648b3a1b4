//! Regenerates the gallery's PTX, resource reports and WGSL.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::process::Run;
use crate::tools::Tools;
use crate::{files, root, target};

/// The oldest architecture that current toolkits still support, so that any recent GPU runs the PTX.
const ARCHITECTURE: &str = "-arch=sm_75";

/// Compiles the entries called `names`, or all of them, and translates the result.
pub fn compile(tools: &mut Tools, names: &[String]) -> Result<()> {
    let gallery = root().join("kernels-wgsl/gallery");
    let mut sources: Vec<_> = names.iter().map(|n| gallery.join(n).join("kernel.cu")).collect();
    if sources.is_empty() {
        sources = files::below(&gallery)?;
        sources.retain(|file| file.ends_with("kernel.cu"));
    }
    for source in &sources {
        ensure!(source.is_file(), "there is no {}", source.display());
    }
    tools.nvcc()?;
    let scratch = target().join("gallery");
    files::make_empty(&scratch)?;
    for source in &sources {
        compile_one(tools, source, &scratch)
            .with_context(|| format!("compiling {}", source.display()))?;
    }
    translate(tools)
}

/// The test that finds stale WGSL also writes it, so the two cannot disagree.
pub fn translate(tools: &mut Tools) -> Result<()> {
    let mut cargo = tools.command("cargo");
    cargo.args(["test", "--workspace", "--test", "gallery", "--", "--quiet", "wgsl/"]);
    cargo.env("PTXPLAY_WRITE_WGSL", "1").run()
}

fn compile_one(tools: &Tools, source: &Path, scratch: &Path) -> Result<()> {
    let raw = scratch.join("kernel.ptx");
    let mut nvcc = tools.command("nvcc");
    nvcc.args(["-ptx", "-lineinfo", ARCHITECTURE]).arg(source).arg("-o").arg(&raw).run()?;
    let ptx: String = fs::read_to_string(&raw)?.lines().map(without_folders).collect();

    // NVIDIA's assembler does not know `.vf32`, which takes the same registers as `.f32`.
    fs::write(&raw, ptx.replace(".vf32", ".f32"))?;
    let mut ptxas = tools.command("ptxas");
    ptxas.args(["-v", ARCHITECTURE, "kernel.ptx"]).current_dir(scratch);
    let output = ptxas.output().context("cannot start ptxas")?;
    let report = String::from_utf8(output.stderr)?;
    ensure!(output.status.success(), "{report}");
    let steady = report.lines().filter(|line| !line.contains("Compile time"));

    fs::write(source.with_extension("ptx"), ptx)?;
    let report: String = steady.flat_map(|line| [line, "\n"]).collect();
    Ok(fs::write(source.with_file_name("ptxas.txt"), report)?)
}

/// A line of PTX and its line end. A `.file` line loses its folders, which differ between machines.
fn without_folders(line: &str) -> String {
    match (line.split_once('"'), line.rsplit_once(['/', '\\'])) {
        (Some((head, _)), Some((_, name))) if head.trim_start().starts_with(".file") => {
            format!("{head}\"{name}\n")
        }
        _ => format!("{line}\n"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_file_lines_lose_their_folders() {
        assert_eq!(without_folders("\t.file\t1 \"/a/b/kernel.cu\""), "\t.file\t1 \"kernel.cu\"\n");
        assert_eq!(without_folders(r#".file 2 "C:\\cuda\\math.h""#), ".file 2 \"math.h\"\n");
        assert_eq!(without_folders(".pragma \"nounroll\"; // a"), ".pragma \"nounroll\"; // a\n");
    }
}
