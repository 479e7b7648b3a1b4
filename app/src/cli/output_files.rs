//! The only way in which a command writes files.

use std::path::{Path, PathBuf};

use anyhow::Context;
use ptxplay_session::client::Client;
use ptxplay_session::protocol::commands::CheckOutputs;

use super::session::ask;

/// A path that leads to none of the command's inputs.
pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Call it once the command has read its inputs, with every path that it will write, so that
    /// a refusal leaves nothing half done.
    pub fn all(client: &Client, paths: Vec<PathBuf>) -> anyhow::Result<Vec<Self>> {
        ask(client, CheckOutputs(paths.clone()))??;
        Ok(paths.into_iter().map(Self).collect())
    }

    /// As [`Self::all`], for a command's only file.
    pub fn only(client: &Client, path: &Path) -> anyhow::Result<Self> {
        ask(client, CheckOutputs(vec![path.to_owned()]))??;
        Ok(Self(path.to_owned()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Writes `parts` as one file, and makes its folder. A failure leaves an older file as it was.
    pub fn write(&self, parts: &[&[u8]]) -> anyhow::Result<()> {
        let written = crate::save::replace(&self.0, parts);
        written.with_context(|| format!("cannot write `{}`", self.0.display()))
    }
}
