//! NVIDIA's driver.

use super::Ending;
use crate::{Control, Error, ErrorKind, Job, Result};

pub(crate) fn run(_: Job, _: &Control) -> Result<Ending> {
    Err(Error::plain(ErrorKind::Unavailable, "this build has no CUDA engine"))
}
