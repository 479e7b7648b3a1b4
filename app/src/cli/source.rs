//! What a path or a name on the command line stands for.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use ptxplay_kernels::Entry;
use ptxplay_runtime::{Job, MemoryFiles, Program, compile_cuda};

pub enum Source {
    LaunchFile(PathBuf),
    Gallery(&'static Entry),
    /// Kernels with no launch.
    Code(PathBuf),
}

impl Source {
    /// A file, or else an entry of the gallery.
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let name = path.to_string_lossy();
        match ptxplay_kernels::find(&name) {
            Some(entry) if !path.is_file() => Ok(Self::Gallery(entry)),
            _ if has_extension(path, "toml") => Ok(Self::LaunchFile(path.to_owned())),
            _ if path.is_dir() => anyhow::bail!("`{name}` is a folder; name a file in it"),
            _ if path.exists() || name.contains(['.', '/', '\\']) => {
                Ok(Self::Code(path.to_owned()))
            }
            _ => anyhow::bail!("`{name}` is neither a file nor a name that `ptxplay list` shows"),
        }
    }

    /// The launch files and gallery entries that `paths` name, with folders searched in order.
    pub fn launches(paths: &[PathBuf]) -> anyhow::Result<Vec<Self>> {
        let mut found = Vec::new();
        for path in paths {
            if !path.is_dir() {
                found.push(Self::new(path)?);
                continue;
            }
            let before = found.len();
            let shown = path.display();
            search(path, &mut found).with_context(|| format!("cannot search `{shown}`"))?;
            anyhow::ensure!(found.len() > before, "`{shown}` holds no launch file (*.toml)");
        }
        Ok(found)
    }

    pub fn job(&self) -> anyhow::Result<Job> {
        match self {
            Self::LaunchFile(path) => Ok(Job::open(path)?),
            Self::Gallery(entry) => {
                let files = entry.files().iter().filter_map(|file| Some((file.name, file.bytes?)));
                let text = entry.text(ptxplay_kernels::LAUNCH).unwrap_or_default();
                Ok(Job::from_toml(entry.name, text, &files.collect::<MemoryFiles>())?)
            }
            Self::Code(_) => {
                anyhow::bail!("`{self}` is not a launch file, whose name ends in .toml")
            }
        }
    }

    pub fn program(&self) -> anyhow::Result<Program> {
        match self {
            Self::Code(path) if has_extension(path, "cu") => {
                Ok(Program::parse(&format!("PTX of {self}"), &compile_cuda(path)?)?)
            }
            Self::Code(path) => Ok(Program::open(path)?),
            Self::LaunchFile(_) | Self::Gallery(_) => Ok(self.job()?.program().clone()),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LaunchFile(path) | Self::Code(path) => path.display().fmt(f),
            Self::Gallery(entry) => entry.name.fmt(f),
        }
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Links to folders are not followed, since they may form a cycle.
fn search(folder: &Path, found: &mut Vec<Source>) -> std::io::Result<()> {
    let mut entries = folder.read_dir()?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in
        entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
    {
        if entry.file_type()?.is_dir() {
            search(&entry.path(), found)?;
        } else if has_extension(&entry.path(), "toml") {
            found.push(Source::LaunchFile(entry.path()));
        }
    }
    Ok(())
}
