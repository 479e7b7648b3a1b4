//! Finds the files that a launch file or a source reaches outside its own folder.
//!
//! It may be a stranger's, and so may the symbolic links beside it. What it reads is embedded in
//! links and saved files, so the user has to see these paths first.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use ptxplay_launch::{Files, Folder};

/// A folder that notes where the files that are read through it really lie.
pub(super) struct WatchedFolder {
    folder: Folder,
    read: RefCell<BTreeSet<PathBuf>>,
}

impl WatchedFolder {
    pub fn new(folder: Folder) -> Self {
        Self { folder, read: RefCell::default() }
    }

    /// Counts `path`, written as in a launch file, as read.
    pub fn note(&self, path: &str) {
        let path = self.folder.0.join(path.replace('\\', "/"));
        self.read.borrow_mut().insert(real(&path));
    }

    pub fn outside(self) -> impl Iterator<Item = PathBuf> {
        let root = real(&self.folder.0);
        self.read.into_inner().into_iter().filter(move |path| !is_inside(path, &root))
    }
}

impl Files for WatchedFolder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.folder.read(path).inspect(|_| self.note(path))
    }

    fn read_at_most(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        self.folder.read_at_most(path, limit).inspect(|_| self.note(path))
    }
}

/// With no `..` and no symbolic link.
pub(super) fn real(path: &Path) -> PathBuf {
    Path::new(".").join(path).canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Hidden files count as outside: a launch file that was saved in the home folder has `.ssh` beside it.
pub(super) fn is_inside(path: &Path, root: &Path) -> bool {
    let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
    path.strip_prefix(root).is_ok_and(|rest| !rest.iter().any(is_hidden))
}
