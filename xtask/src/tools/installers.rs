//! The package managers that tools come from.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Tools;
use crate::process::Run;

/// Where these installers put programs, inside the folder that they are given.
pub const PROGRAM_FOLDERS: [&str; 4] = ["bin", "Library/bin", "node_modules/.bin", ""];

impl Tools {
    /// A program that can install from conda-forge, if the user has one.
    pub(super) fn conda(&self) -> Option<&'static str> {
        ["micromamba", "mamba", "conda"].into_iter().find(|name| self.find(name).is_some())
    }

    pub(super) fn conda_install(&self, conda: &str, folder: &Path, package: &str) -> Result<()> {
        crate::files::remove(folder)?;
        let mut create = self.command(conda);
        create.args(["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"]);
        create.arg("--prefix").arg(folder).arg(package).run()
    }

    /// Builds without optimisation, which takes a fraction of the time.
    pub(super) fn cargo_install(&self, folder: &Path, package: &str, flags: &[&str]) -> Result<()> {
        let mut install = self.command("cargo");
        install.args(["install", "--debug", package]).args(flags).arg("--root").arg(folder);
        install.env_remove("CARGO_TARGET_DIR").env("CARGO_PROFILE_DEV_DEBUG", "false").run()
    }

    pub(super) fn npm_install(&self, folder: &Path, package: &str) -> Result<()> {
        let installed =
            self.command("npm").args(["install", package, "--prefix"]).arg(folder).run();
        installed.with_context(|| format!("install {package}, or npm or micromamba to fetch it"))
    }

    /// Installs a Debian package as root. Anyone else is told its name.
    pub(super) fn system_install(&self, package: &str) -> Result<()> {
        let root = self.command("id").arg("-u").answer().is_some_and(|id| id == "0");
        ensure!(
            root && self.find("apt-get").is_some(),
            "install the system package {package}; on Debian: sudo apt-get install {package}"
        );
        self.command("apt-get").args(["update", "--quiet"]).run()?;
        let mut install = self.command("apt-get");
        install.args(["install", "--yes", "--quiet", "--no-install-recommends", package]);
        install.env("DEBIAN_FRONTEND", "noninteractive").run()
    }
}
