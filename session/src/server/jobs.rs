//! The jobs that the client has defined. Each is compiled and filled once, when first needed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use ptxplay_launch::{Job, LaunchFile, MemoryFiles};
use ptxplay_runtime::{Program, Result};

use crate::platform::{Shared, lock};
use crate::protocol::{Code, JobId, JobInput, JobSource};

#[derive(Default)]
pub(super) struct Jobs {
    defined: Mutex<HashMap<JobId, Shared<DefinedJob>>>,
}

/// All that the session keeps for a job, until the client forgets it.
pub(super) struct DefinedJob {
    pub source: Arc<JobSource>,
    /// Shared by the jobs that have the same code, so that a slider compiles nothing.
    program: Arc<OnceLock<Result<Program>>>,
    job: Mutex<Option<Result<Job>>>,
    /// The launch that was proposed for the bare kernels that a command line named.
    #[cfg(not(target_arch = "wasm32"))]
    pub proposed: Mutex<Option<LaunchFile>>,
}

impl Jobs {
    pub fn define(&self, id: JobId, source: Arc<JobSource>) {
        let mut defined = lock(&self.defined);
        let mut new = DefinedJob {
            source,
            program: Arc::default(),
            job: Mutex::default(),
            #[cfg(not(target_arch = "wasm32"))]
            proposed: Mutex::default(),
        };
        if let Some(code) = new.file().map(Code::of)
            && let Some(twin) =
                defined.values().find(|it| it.file().is_some_and(|it| Code::of(it) == code))
        {
            new.program = twin.program.clone();
        }
        defined.insert(id, Shared::new(new));
    }

    pub fn forget(&self, id: JobId) {
        lock(&self.defined).remove(&id);
    }

    pub fn get(&self, id: JobId) -> Option<Shared<DefinedJob>> {
        lock(&self.defined).get(&id).cloned()
    }
}

impl DefinedJob {
    /// Its launch file, if the client sent that.
    pub fn file(&self) -> Option<&LaunchFile> {
        match &self.source.input {
            JobInput::File(file) => Some(file),
            #[cfg(not(target_arch = "wasm32"))]
            JobInput::Named(_) => None,
        }
    }

    pub fn program(&self) -> Result<Program> {
        let compile = || match &self.source.input {
            JobInput::File(file) => file.program(&MemoryFiles::default()),
            #[cfg(not(target_arch = "wasm32"))]
            JobInput::Named(named) => super::named::program(named),
        };
        self.program.get_or_init(compile).clone()
    }

    pub fn job(&self) -> Result<Job> {
        lock(&self.job).get_or_insert_with(|| self.make_job()).clone()
    }

    /// The job, which is then no longer kept.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn take_job(&self) -> Result<Job> {
        lock(&self.job).take().unwrap_or_else(|| self.make_job())
    }

    fn make_job(&self) -> Result<Job> {
        match &self.source.input {
            JobInput::File(file) => {
                Job::with_program(file, self.program()?, &MemoryFiles::default())
            }
            #[cfg(not(target_arch = "wasm32"))]
            JobInput::Named(named) => {
                let (job, proposed) = super::named::job(named)?;
                *lock(&self.proposed) = proposed;
                Ok(job)
            }
        }
    }
}
