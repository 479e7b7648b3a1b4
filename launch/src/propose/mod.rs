//! Proposes a launch for a kernel that came without one.

mod guess;
mod roles;
mod search;

pub use roles::{Parameter, Role};

use ptxplay_source::wording::count;
use serde::{Deserialize, Serialize};

use crate::{Argument, Buffer, CompileOptions, LaunchFile, Source};
use ptxplay_runtime::{Error, Kernel, Program, Result};

/// What the user has already decided. [`propose`] fills in the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sketch {
    pub grid: Option<[u32; 3]>,
    pub block: Option<[u32; 3]>,
    pub shared_bytes: Option<u32>,
    /// For the first parameters, in order.
    pub args: Vec<Option<Argument>>,
    /// The buffers that `args` name, with their shapes. None may be filled from a file.
    pub buffers: Vec<Buffer>,
}

/// A self-contained launch of `kernel` with buffers, scalars, a grid and a block. Trial runs on
/// the simulator, of a few million warp instructions in all, look for one that stays in bounds and
/// changes some buffer; if they find none, the launch's `about` says so.
///
/// # Errors
/// If the kernel cannot run at all, or `sketch` does not suit it.
///
/// ```
/// use ptxplay_launch::{Job, MemoryFiles, Sketch, export, propose};
/// use ptxplay_runtime::{Options, Program};
///
/// let ptx = ".version 8.0\n.target sm_50\n.address_size 64
///     .entry one(.param .u64 p) { .reg .u64 %p; ld.param.u64 %p, [p]; st.global.f32 [%p], 1.0; }";
/// let program = Program::parse("one.ptx", ptx)?;
/// let file = propose(&program, program.kernel("one")?, &Sketch::default())?;
/// assert_eq!(file.buffers[0].element.to_string(), "f32");
///
/// let page = export(&Job::new(&file, &MemoryFiles::default())?, &Options::default())?;
/// assert!(page.iter().any(|(name, _)| name == "one.wgsl"));
/// # Ok::<(), ptxplay_runtime::Error>(())
/// ```
pub fn propose(program: &Program, kernel: &Kernel, sketch: &Sketch) -> Result<LaunchFile> {
    let roles = roles::Roles::of(program, kernel);
    if sketch.args.len() > roles.parameters.len() {
        let (name, wanted) = (&kernel.short_name, count(roles.parameters.len(), "argument"));
        let given = sketch.args.len();
        return Err(Error::input(format!("`{name}` takes {wanted}, but the launch gives {given}")));
    }
    let mut file = search::search(&guess::Problem::new(program, kernel, sketch, roles))?;
    match program.cuda() {
        Some(cuda) => {
            file.set_cuda(Source::Text(cuda.to_owned()));
            file.compile = CompileOptions::of(program);
        }
        None => file.set_ptx(Source::Text(program.text().to_owned())),
    }
    Ok(file)
}
