//! The files on disk that this process has taken as input, so that no command writes over one.
//!
//! Every read of a user's file records it here, so a new kind of input is covered unasked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Only a file that is an input without being read needs this call.
pub fn record(path: &Path) {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
}

/// As they were spelt.
pub fn all() -> Vec<PathBuf> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
}
