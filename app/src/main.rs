//! The `ptxplay` command.

#[cfg(not(target_arch = "wasm32"))]
mod cli;
#[cfg(not(target_arch = "wasm32"))]
mod save;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    cli::main(ptxplay::open_window)
}

/// The page starts from `ptxplay-web`.
#[cfg(target_arch = "wasm32")]
fn main() {}
