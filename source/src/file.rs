//! Texts with names.

use std::fmt;
use std::ops::{Index, Range};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{FileId, Span};

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl SourceFile {
    pub fn new(name: &str, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), text: text.to_owned() })
    }

    /// A range of this file, taken as the main one.
    pub fn span(&self, range: Range<usize>) -> Span {
        let before = &self.text.as_bytes()[..range.start.min(self.text.len())];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count() as u32;
        Span::new(range.start as u32, range.end as u32, line)
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// The files of one compilation, which its spans number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sources(Vec<Arc<SourceFile>>);

impl Sources {
    pub fn new(main: Arc<SourceFile>) -> Self {
        Self(vec![main])
    }

    pub fn add(&mut self, file: Arc<SourceFile>) -> FileId {
        self.0.push(file);
        FileId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, id: FileId) -> Option<&Arc<SourceFile>> {
        self.0.get(id.0 as usize)
    }

    /// The main file first.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<SourceFile>)> {
        (0..).map(FileId).zip(&self.0)
    }
}

impl Index<FileId> for Sources {
    type Output = Arc<SourceFile>;

    fn index(&self, id: FileId) -> &Self::Output {
        &self.0[id.0 as usize]
    }
}
