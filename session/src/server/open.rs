//! Turns files and pasted text into launch files, reports and arrays.

use std::cell::RefCell;
use std::sync::Arc;

use ptxplay_launch::{Array, Files, Folder, LaunchFile, MemoryFiles, Source};
use ptxplay_ptx::report;
use ptxplay_runtime::Program;

use super::outside::WatchedFolder;
use super::resources::row;
use crate::file::{File, FileKind};
use crate::protocol::{FindNeeds, Needs, Open, Opened, OpenedReport, OpenedWork, ReadData};

pub(super) fn open(Open(files): &Open) -> Result<Opened, String> {
    let mut kinds = Vec::from_iter(files.iter().map(|file| (file.kind(), file)));
    let report = kinds.iter().position(|(kind, _)| *kind == FileKind::Report);
    let report = report.map(|index| read_report(kinds.remove(index).1)).transpose()?;
    kinds.retain(|(kind, _)| *kind != FileKind::Data);
    let with = |wanted| kinds.iter().find(|(kind, _)| *kind == wanted);
    let main = [FileKind::LaunchFile, FileKind::Ptx, FileKind::Cuda].into_iter().find_map(with);
    let Some(&(kind, main)) = main.or(kinds.first()) else {
        let data = files.iter().filter(|file| file.kind() == FileKind::Data).cloned().collect();
        return Ok(Opened { work: None, report, data });
    };
    let work = read_work((kind, main), with(FileKind::Cuda).map(|it| it.1), files)?;
    Ok(Opened { work: Some(work), report, data: Vec::new() })
}

fn read_report(file: &File) -> Result<OpenedReport, String> {
    let report = report::read(&file.text()).map_err(|error| error.message)?;
    let kernels = report.kernels.iter().map(|resources| row(resources.clone(), None)).collect();
    Ok(OpenedReport {
        name: file.name.replace("Pasted kernel", "Pasted report"),
        report: Arc::new(report),
        kernels,
    })
}

/// `cuda` is the source that came with PTX.
fn read_work(
    (kind, main): (FileKind, &File),
    cuda: Option<&File>,
    files: &[File],
) -> Result<OpenedWork, String> {
    let text = main.text().into_owned();
    let mut file = LaunchFile::default();
    match kind {
        FileKind::LaunchFile => {
            file = LaunchFile::parse(&main.name, &text).map_err(|error| error.to_string())?;
        }
        FileKind::Cuda | FileKind::Header => file.set_cuda(Source::Text(text)),
        _ => {
            // PTX with mistakes opens, to be mended. Anything else is named for what it is.
            if FileKind::of_text(&text) != FileKind::Ptx {
                Program::parse(&main.name, &text).map_err(|error| error.to_string())?;
            }
            cuda.into_iter().for_each(|it| file.set_cuda(Source::Text(it.text().into_owned())));
            file.set_ptx(Source::Text(text));
        }
    }
    let folder = main.path.as_deref().map(Folder::of);
    let watched = folder.clone().map(WatchedFolder::new);
    let whole = match &watched {
        Some(folder) => {
            folder.note(&main.name);
            file.self_contained(folder)
        }
        None => file.self_contained(&in_memory(files)),
    };
    let whole = whole.map_err(|error| match main.path {
        Some(_) => error.to_string(),
        None => format!("{error}\nDrop the launch file and the files that it names together."),
    })?;
    let named = file.paths().chain(whole.compile.headers.keys().map(String::as_str));
    let named = named.filter_map(|path| Some(folder.as_ref()?.0.join(path)));
    Ok(OpenedWork {
        name: whole.title.clone().unwrap_or_else(|| main.name.clone()),
        path: main.path.clone(),
        watched: main.path.clone().into_iter().chain(named).collect(),
        outside: (watched.into_iter().flat_map(WatchedFolder::outside))
            .map(|path| path.display().to_string())
            .collect(),
        file: whole,
    })
}

pub(super) fn find_needs(FindNeeds(files): &FindNeeds) -> ptxplay_runtime::Result<Needs> {
    /// Notes each path that it lacks.
    struct Watched(MemoryFiles, RefCell<Vec<String>>);

    impl Files for Watched {
        fn read(&self, path: &str) -> std::io::Result<Vec<u8>> {
            self.0.read(path).inspect_err(|_| self.1.borrow_mut().push(path.to_owned()))
        }
    }

    let Some(main) = files.first() else { return Ok(Needs::Named(Vec::new())) };
    let (text, mut file) = (main.text().into_owned(), LaunchFile::default());
    match main.kind() {
        FileKind::LaunchFile => file = LaunchFile::parse(&main.name, &text)?,
        FileKind::Cuda => file.set_cuda(Source::Text(text)),
        FileKind::Unknown => return Ok(Needs::Text(text)),
        _ => {}
    }
    let files = Watched(in_memory(files), RefCell::default());
    let named = file.paths().filter(|path| files.0.read(path).is_err());
    let named = Vec::from_iter(named.map(str::to_owned));
    if !named.is_empty() {
        return Ok(Needs::Named(named));
    }
    // What is wrong with it is said when it is opened.
    _ = file.self_contained(&files);
    Ok(Needs::Headers(files.1.into_inner()))
}

fn in_memory(files: &[File]) -> MemoryFiles {
    files.iter().map(|file| (&file.name, &file.bytes[..])).collect()
}

pub(super) fn read_data(ReadData { file, like }: &ReadData) -> ptxplay_runtime::Result<Array> {
    let (name, bytes) = (&file.name, &file.bytes);
    Ok(match like {
        // The kernel reads one type, and the shape too if the data can take it.
        Some((element, shape)) => Array::decode_as(name, bytes, *element, shape)
            .or_else(|_| Array::decode_as(name, bytes, *element, &[]))?,
        None => Array::decode(name, bytes)?,
    })
}
