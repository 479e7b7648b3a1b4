//! Finds the source in whatever students hand in. Nothing else is taken from a submission, and no
//! file that one names is opened.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ptxplay_launch::limits::ANSWER_BYTES;
use ptxplay_launch::{LaunchFile, Source, inputs, read_text};

use walkdir::WalkDir;

use crate::file::{FileKind, LINK_FRAGMENTS};
use crate::protocol::commands::MARKS_COLUMNS;
use crate::saved::link::launch_file_in_link;

pub struct Submission {
    pub name: String,
    /// The CUDA, or why there is none.
    pub source: Result<String, String>,
}

/// A submission for each link and file, in order. Earlier marks at `out` are no submission,
/// even in their folder.
pub fn gather(arguments: &[PathBuf], out: Option<&Path>) -> Vec<Submission> {
    let out = out.filter(|out| holds_marks(out)).and_then(|out| out.canonicalize().ok());
    let mut search = Search { out, found: Vec::new() };
    for (path, number) in arguments.iter().zip(1..) {
        let argument = path.to_string_lossy();
        match links(&argument).pop().filter(|_| !path.exists()) {
            Some(link) => search.add(format!("link {number}"), link.source),
            None if path.is_dir() => search.folder(path),
            None => search.file(path),
        }
    }
    search.found
}

/// Whether its first line is the header that `mark` writes, also as a spreadsheet saves that.
fn holds_marks(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = |file: File| file.take(256).read_to_end(&mut head);
    path.is_file() && File::open(path).and_then(read).is_ok() && {
        let head = ptxplay_source::decode(&head).replace('"', "");
        head.split([',', ';', '\t']).take(MARKS_COLUMNS.len()).eq(MARKS_COLUMNS)
    }
}

struct Search {
    out: Option<PathBuf>,
    found: Vec<Submission>,
}

impl Search {
    fn add(&mut self, name: String, source: Result<String, String>) {
        // All sources are held at once. Marking refuses this one by its length alone.
        let cut = |source: String| {
            source[..source.ceil_char_boundary(ANSWER_BYTES as usize + 1)].to_owned()
        };
        self.found.push(Submission { name, source: source.map(cut) });
    }

    fn refuse(&mut self, path: &Path, why: impl Into<String>) {
        inputs::record(path);
        self.add(path.display().to_string(), Err(why.into()));
    }

    fn folder(&mut self, folder: &Path) {
        let is_shown = |name: &OsStr| !name.to_string_lossy().starts_with('.');
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|it| it.depth() == 0 || is_shown(it.file_name())) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let why = format!("the folder cannot be read: {error}");
                    self.refuse(error.path().unwrap_or(folder), why);
                    continue;
                }
            };
            let path = entry.path();
            if entry.depth() > 0 && entry.path_is_symlink() {
                self.refuse(path, "it is a symbolic link, which could lead to another's answer");
            } else if !path.is_dir() {
                if self.out.is_none() || path.canonicalize().ok() != self.out {
                    self.file(path);
                }
            } else if path
                .read_dir()
                .is_ok_and(|all| !all.flatten().any(|it| is_shown(&it.file_name())))
            {
                self.refuse(path, "the folder is empty");
            }
        }
    }

    fn file(&mut self, path: &Path) {
        // Opening a pipe or a device could block for ever.
        if path.exists() && !path.is_file() {
            return self.refuse(path, "it is not a regular file");
        }
        let text = match read_text(path) {
            Ok(text) => text,
            Err(error) => return self.refuse(path, error.summary()),
        };
        let name = path.display().to_string();
        if text.contains('\0') {
            return self.refuse(path, "it is not text: unpack it, or save it as UTF-8");
        }
        let kind = FileKind::of(path, &text);
        if kind == FileKind::LaunchFile {
            let file = LaunchFile::parse(&name, &text).map_err(|error| error.summary());
            return self.add(name, file.and_then(source_of));
        }
        // A link in a comment is not the answer, but one in a mail that quotes code is.
        let is_source = FileKind::of_name(path) == FileKind::Cuda;
        let has_kernel = FileKind::Cuda.has_kernel(&text);
        let mut links = if is_source && has_kernel { Vec::new() } else { links(&text) };
        match links.len() {
            0 if is_source || has_kernel => self.add(name, Ok(text)),
            0 => self.refuse(path, "it holds no CUDA kernel, launch file or link"),
            1 => self.add(name, links.remove(0).source),
            _ => {
                for Found { line, label, source } in links {
                    self.add(format!("{name}:{line} {label}").trim_end().to_owned(), source);
                }
            }
        }
    }
}

fn source_of(file: LaunchFile) -> Result<String, String> {
    match file.cuda {
        Some(Source::Text(source)) => Ok(source),
        Some(Source::File(path)) => Err(format!("its code is in another file: hand in `{path}`")),
        None => Err("it holds no CUDA".to_owned()),
    }
}

/// A link in a text.
struct Found {
    line: usize,
    /// What stands before it on its line, such as a student's name.
    label: String,
    source: Result<String, String>,
}

fn links(text: &str) -> Vec<Found> {
    const LONGEST_LABEL: usize = 100;
    let is_payload = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let mut found = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        // HTML has a link twice: as the address, and as the text.
        let mut seen = HashSet::new();
        for (at, _) in line.match_indices('#') {
            let Some(start) = LINK_FRAGMENTS.iter().find(|start| line[at..].starts_with(**start))
            else {
                continue;
            };
            let rest = &line[at + start.len()..];
            let payload = rest.split(|c| !is_payload(c)).next().unwrap_or_default();
            if !seen.insert(payload) {
                continue;
            }
            let fragment = format!("{}{payload}", &start[1..]);
            let file = launch_file_in_link(&fragment).or_else(|why| {
                // Mail programs break a long link into lines.
                let more = lines[index + 1..].iter().copied();
                let more = more.take_while(|line| !line.is_empty() && line.chars().all(is_payload));
                match payload.len() == rest.len() {
                    true => launch_file_in_link(&(fragment + &more.collect::<String>())),
                    false => Err(why),
                }
            });
            let before = &line[..at];
            let label = &before[..before.rfind("http").unwrap_or(0)];
            let label = label.trim_matches([' ', '\t', ',', ';', ':', '"', '\u{feff}']);
            let label = label.chars().take(LONGEST_LABEL).collect();
            found.push(Found { line: index + 1, label, source: file.and_then(source_of) });
        }
    }
    found
}
