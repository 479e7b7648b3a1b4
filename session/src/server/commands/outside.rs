//! Which files from elsewhere a command's output would hold.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ptxplay_launch::{Folder, LaunchFile, Source, read_text};
use ptxplay_runtime::Result;

use crate::protocol::commands::{CompilerChoice, FindOutside, Input, Named};
use crate::server::installed;
use crate::server::outside::{WatchedFolder, is_inside, real};

pub(in crate::server) fn find_outside(question: &FindOutside) -> Result<Vec<PathBuf>> {
    let Named { input, code, .. } = &question.named;
    let absolute = |path: &Path| real(path).display().to_string();
    let (mut file, path) = match input {
        Input::LaunchFile(path) => {
            (LaunchFile::parse(&input.to_string(), &read_text(path)?)?, path)
        }
        Input::Code(path) => (LaunchFile::default(), path),
        Input::Gallery(_) if let Some(path) = &code.code => (LaunchFile::default(), path),
        Input::Gallery(_) => return Ok(Vec::new()),
    };
    let folder = WatchedFolder::new(Folder::of(path));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    folder.note(&name);
    match &code.code {
        Some(other) => {
            file.set_cuda(Source::File(absolute(other)));
            file.compile.include_dirs.push(".".to_owned());
        }
        None if matches!(input, Input::Code(_)) => file.set_cuda(Source::File(name.into_owned())),
        None => {}
    }
    file.compile.include_dirs.splice(..0, code.include_dirs.iter().map(|it| absolute(it)));
    file.compile.defines.extend(code.defines.iter().cloned());
    if question.is_export {
        (file.ptx, file.expect, file.exercise) = Default::default();
    }
    // Reading stops at a file that is missing, which the command itself may not need.
    file.paths().for_each(|path| folder.note(path));
    (file.buffers, file.expect) = Default::default();
    _ = file.self_contained(&folder);
    if let (true, Some(CompilerChoice::Installed(compiler))) = (question.is_export, code.compiler) {
        let root = Folder::of(path);
        let (_, read) = installed::compile_and_list_outside(compiler, &file, &root, Some(&root.0))?;
        read.iter().for_each(|path| folder.note(&path.to_string_lossy()));
    }

    // What the user named on the command line, they have seen.
    let beside_code = code.code.iter().map(|path| Folder::of(path).0);
    let seen =
        BTreeSet::from_iter(beside_code.chain(code.include_dirs.clone()).map(|it| real(&it)));
    let is_seen = |path: &PathBuf| seen.iter().any(|folder| is_inside(path, folder));
    Ok(folder.outside().filter(|path| path.is_file() && !is_seen(path)).collect())
}
