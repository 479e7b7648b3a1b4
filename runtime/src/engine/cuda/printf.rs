//! The driver writes a kernel's `printf` to the process's standard output, through C's stdio.

use crate::{Error, ErrorKind, Result};

/// Does `work`, and gives what C code wrote to standard output meanwhile.
#[cfg(unix)]
pub(super) fn capture<T>(work: impl FnOnce() -> T) -> Result<(T, String)> {
    use std::io::{Read, Seek, Write};
    use std::os::fd::{AsFd, AsRawFd};

    let redirect = |to: &dyn AsRawFd| {
        // SAFETY: both descriptors are open, and `fflush` takes null for every stream.
        let status = unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::dup2(to.as_raw_fd(), libc::STDOUT_FILENO)
        };
        if status < 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
    };
    let captured = || {
        // The lock keeps this program's own output out of the file.
        let mut stdout = std::io::stdout().lock();
        _ = stdout.flush();
        let (saved, mut sink) = (stdout.as_fd().try_clone_to_owned()?, tempfile::tempfile()?);
        redirect(&sink)?;
        let value = work();
        redirect(&saved)?;
        let mut bytes = Vec::new();
        sink.rewind()?;
        sink.read_to_end(&mut bytes)?;
        std::io::Result::Ok((value, String::from_utf8_lossy(&bytes).into_owned()))
    };
    captured().map_err(|error| {
        Error::plain(ErrorKind::Device, format!("cannot capture `printf`: {error}"))
    })
}

#[cfg(not(unix))]
pub(super) fn capture<T>(_: impl FnOnce() -> T) -> Result<(T, String)> {
    Err(Error::plain(ErrorKind::Untranslatable, "the CUDA engine runs `printf` only on Unix"))
}
