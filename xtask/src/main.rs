//! Sets up, builds and tests ptxplay.

mod files;
mod gallery;
mod package;
mod process;
mod site;
mod test;
mod tools;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::tools::Tools;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [TRUNK FLAG...]   build the page and serve it on localhost, e.g. serve --port 9000
  site                    build the page into dist/, for any file server
  package                 build the JavaScript module and pack it for npm, in target/package-js/
  test [STEP...]          run every check, or the named ones
  check PATH...           check launch files on the simulator and on a software GPU
  check-browser [PATH...] check launch files on WebGPU in Chromium; by default conformance/cases
  bench-page [FOLDER]     time the page's own thread while a long kernel compiles and runs
  gallery [NAME...]       compile the gallery's CUDA with nvcc, then do what `wgsl` does
  wgsl                    translate the gallery's PTX again

Each command first installs the tools that it lacks, into $PTXPLAY_TOOLS or ~/.cache/ptxplay.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (command, rest) = arguments.split_first().map_or(("", &[][..]), |(a, b)| (a, b));
    let result = match (command, rest) {
        ("serve", _) => with_tools(|tools| site::serve(tools, rest)),
        ("site", []) => with_tools(site::build),
        // Trunk.toml's hook.
        ("finish-site", []) => site::finish(),
        ("package", []) => with_tools(package::build),
        ("test", _) => with_tools(|tools| test::run(tools, rest)),
        ("check", [_, ..]) => with_tools(|tools| test::check(tools, rest)),
        ("check-browser", _) => with_tools(|tools| test::check_in_browser(tools, rest)),
        ("bench-page", [] | [_]) => with_tools(|tools| site::bench(tools, rest)),
        ("gallery", _) => with_tools(|tools| gallery::compile(tools, rest)),
        ("wgsl", []) => with_tools(gallery::translate),
        ("help" | "--help" | "-h", _) => {
            println!("{USAGE}\nThe steps of `test`: {}.", test::step_names());
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn with_tools(task: impl FnOnce(&mut Tools) -> Result<()>) -> Result<()> {
    task(&mut Tools::new()?)
}

/// The workspace's folder.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

/// Cargo's output folder.
fn target() -> std::path::PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}
