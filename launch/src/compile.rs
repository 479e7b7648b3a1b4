//! CUDA source to PTX, with a compiler that is installed.

use std::io::ErrorKind::NotFound;
use std::path::Path;
use std::process::{Command, Stdio};

use ptxplay_runtime::{Error, ErrorKind, Message, Result};

/// A compiler other than ptxplay's own, found on the `PATH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compiler {
    Nvcc,
    Clang,
}

impl Compiler {
    /// Compiles a .cu file. The PTX has line information.
    ///
    /// # Errors
    /// The compiler's messages, or [`ErrorKind::Unavailable`] if it is not installed.
    pub fn compile(self, path: &Path) -> Result<String> {
        let missing = || unavailable(format!("{} is not installed", self.command().0));
        run(self, path)?.ok_or_else(missing)
    }

    /// The program, and its arguments before the output's path.
    fn command(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Nvcc => ("nvcc", &["--ptx", "-x", "cu", "-arch=compute_80", "-lineinfo", "-o"]),
            Self::Clang => (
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
        }
    }
}

fn unavailable(text: String) -> Error {
    let help = "make PTX elsewhere with `nvcc --ptx -lineinfo FILE.cu`, and open that".to_owned();
    Error::new(ErrorKind::Unavailable, [Message::error(text).help(help)])
}

/// The PTX from `compiler`, if it is installed.
fn run(compiler: Compiler, path: &Path) -> Result<Option<String>> {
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
    let (compiler, arguments) = compiler.command();
    let mut command = Command::new(compiler);
    command.args(arguments).arg(&output).arg(&source).stdin(Stdio::null());
    match command.output() {
        Err(error) if error.kind() == NotFound => Ok(None),
        Err(error) => Err(failed(error)),
        Ok(ran) if ran.status.success() => crate::read_text(&output).map(Some),
        Ok(ran) => {
            let said = String::from_utf8_lossy(&[ran.stderr, ran.stdout].concat()).into_owned();
            let message =
                Message::error(format!("{compiler} could not compile `{}`", path.display()));
            Err(message.help(said.trim().to_owned()).into())
        }
    }
}
