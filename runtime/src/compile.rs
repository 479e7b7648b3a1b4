//! CUDA source to PTX, with a compiler that is installed.

use std::io::ErrorKind::NotFound;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, ErrorKind, Message, Result};

/// Each compiler, with the arguments before the output's path.
const COMPILERS: [(&str, &[&str]); 2] = [
    ("nvcc", &["--ptx", "-x", "cu", "-arch=compute_80", "-lineinfo", "-o"]),
    (
        "clang",
        &[
            "-x",
            "cuda",
            "--cuda-device-only",
            "--cuda-gpu-arch=sm_80",
            "-O2",
            "-gline-tables-only",
            "-S",
            "-o",
        ],
    ),
];

/// Compiles a .cu file with `nvcc`, or else `clang`, from the `PATH`. The PTX has line information.
///
/// # Errors
/// The compiler's messages, or [`ErrorKind::Unavailable`] if there is none.
pub fn compile_cuda(path: &Path) -> Result<String> {
    let failed = |error: std::io::Error| {
        Error::input(format!("cannot compile `{}`: {error}", path.display()))
    };
    path.metadata().map_err(failed)?;
    let folder = tempfile::tempdir().map_err(failed)?;
    let output = folder.path().join("kernel.ptx");
    // nvcc hands its arguments to a shell, where `$` and backticks in a path would still act.
    let source = Path::new(".").join(path);
    if source.to_string_lossy().contains(['$', '`', '"', '\n']) {
        return Err(failed(std::io::Error::other(
            "its path holds a character that nvcc would run",
        )));
    }
    for (compiler, arguments) in COMPILERS {
        let mut command = Command::new(compiler);
        command.args(arguments).arg(&output).arg(&source).stdin(Stdio::null());
        match command.output() {
            Err(error) if error.kind() == NotFound => {}
            Err(error) => return Err(failed(error)),
            Ok(ran) if ran.status.success() => return crate::read_text(&output),
            Ok(ran) => {
                let said = String::from_utf8_lossy(&[ran.stderr, ran.stdout].concat()).into_owned();
                let message =
                    Message::error(format!("{compiler} could not compile `{}`", path.display()));
                return Err(message.help(said.trim().to_owned()).into());
            }
        }
    }
    let message = Message::error("compiling CUDA needs nvcc or clang, and neither is installed");
    let help = "make PTX elsewhere with `nvcc --ptx -lineinfo FILE.cu`, and open that".to_owned();
    Err(Error::new(ErrorKind::Unavailable, [message.help(help)]))
}
