//! Has nvcc or clang compile a launch file's CUDA, which may be nowhere on disk.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use ptxplay_launch::{CompileOptions, Compiler, Files, Folder, LaunchFile, Source};
use ptxplay_runtime::{Error, Result};
use ptxplay_source::{blank_wrapping, decode};

use super::outside::{is_inside, real};
use crate::protocol::text_of;

/// Has `compiler` make PTX of `text`, which is that of the file at `path`.
pub(super) fn compile_text(
    compiler: Compiler,
    path: &Path,
    text: &str,
    options: &CompileOptions,
) -> Result<String> {
    let (mut file, here) = (LaunchFile::default(), Folder("".into()));
    file.set_cuda(Source::Text(text.to_owned()));
    file.compile.clone_from(options);
    file.compile.path = Some(path.display().to_string());
    let file = file.self_contained(&here)?;
    match options.headers.is_empty() && is_plain_on_disk(&file, path, &here.0) {
        true => compiler.compile(path, options, &here.0),
        false => compile_copy(&file, Some(&here.0), |path, options, folder| {
            compiler.compile(path, options, folder)
        }),
    }
}

/// Has `compiler` make PTX of the CUDA of `file`, which lies in `folder` if it is on disk.
pub(super) fn compile(
    compiler: Compiler,
    file: &LaunchFile,
    files: &dyn Files,
    folder: Option<&Path>,
) -> Result<String> {
    on_disk(file, files, folder, |path, options, folder| compiler.compile(path, options, folder))
}

/// As [`compile`], and also gives the user's files that the compiler read outside `folder`.
pub(super) fn compile_and_list_outside(
    compiler: Compiler,
    file: &LaunchFile,
    files: &dyn Files,
    folder: Option<&Path>,
) -> Result<(String, Vec<PathBuf>)> {
    let (ptx, mut read) = on_disk(file, files, folder, |path, options, folder| {
        compiler.compile_and_list(path, options, folder)
    })?;
    // The copies that were made for the compiler are gone by now.
    let root = folder.map(real);
    read.retain(|path| path.is_file() && !root.iter().any(|root| is_inside(path, root)));
    Ok((ptx, read))
}

/// Gives `compile` the path of the CUDA of `file`, its options, and the folder that they start from.
fn on_disk<T>(
    file: &LaunchFile,
    files: &dyn Files,
    folder: Option<&Path>,
    compile: impl FnOnce(&Path, &CompileOptions, &Path) -> Result<T>,
) -> Result<T> {
    let mut code = LaunchFile::default();
    (code.cuda, code.compile) = (file.cuda.clone(), file.compile.clone());
    let whole = code.self_contained(files)?;
    // In its place, it finds its own headers.
    if let Some((folder, path)) = folder.zip(file.cuda.as_ref().and_then(Source::path))
        && file.compile.headers.is_empty()
        && is_plain_on_disk(&whole, &folder.join(path), folder)
    {
        return compile(&folder.join(path), &file.compile, folder);
    }
    compile_copy(&whole, folder, compile)
}

/// Whether another compiler can read the source at `main` and the headers of `file` as they lie:
/// none is UTF-16, or has a notebook's line or a fence.
fn is_plain_on_disk(file: &LaunchFile, main: &Path, folder: &Path) -> bool {
    let headers = file.compile.headers.keys().map(|path| folder.join(path));
    let paths = headers.chain([main.to_owned()]).filter(|path| path.is_file());
    paths.flat_map(std::fs::read).all(|bytes| {
        !bytes.contains(&0) && matches!(blank_wrapping(&decode(&bytes)), Cow::Borrowed(_))
    })
}

/// `file` is self-contained.
fn compile_copy<T>(
    file: &LaunchFile,
    folder: Option<&Path>,
    compile: impl FnOnce(&Path, &CompileOptions, &Path) -> Result<T>,
) -> Result<T> {
    let failed = |why: std::io::Error| Error::input(format!("cannot copy the source: {why}"));
    let scratch = tempfile::tempdir().map_err(failed)?;
    let (main, mut options) =
        (file.compile.path.as_deref().unwrap_or("kernel.cu"), file.compile.clone());
    let mut texts = std::mem::take(&mut options.headers);
    texts.insert(main.to_owned(), file.cuda.as_ref().map_or("", text_of).to_owned());
    // The paths may be a stranger's, so they start from so deep that no `..` leads out.
    let ups = |path: &String| path.matches("..").count();
    let depth = texts.keys().chain(&options.include_dirs).map(ups).max().unwrap_or(0);
    let place = |path: &str| {
        let parts = Path::new(path).components();
        let parts = parts.filter(|it| matches!(it, Component::Normal(_) | Component::ParentDir));
        scratch.path().join("in/".repeat(depth)).join(PathBuf::from_iter(parts))
    };
    for (path, text) in &texts {
        place(path).parent().map(std::fs::create_dir_all).transpose().map_err(failed)?;
        std::fs::write(place(path), &*blank_wrapping(text)).map_err(failed)?;
    }
    // Headers that only this compiler's branches include were not copied.
    let copied = options.include_dirs.iter().map(|dir| place(dir));
    let real = folder.into_iter().flat_map(|folder| {
        options.include_dirs.iter().map(|dir| folder.join(dir)).chain([folder.join(".")])
    });
    options.include_dirs = copied.chain(real).map(|dir| dir.display().to_string()).collect();
    compile(&place(main), &options, Path::new(""))
}
