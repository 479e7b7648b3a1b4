//! Calls to the checker, profiler, tracer and debugger, which replay a job on the simulator.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use ptxplay_launch::Element;
use ptxplay_ptx::report::{Report, Resources};
use ptxplay_simulator::{
    AccessKind, Breakpoint, Command, Counts, Focus, LANES, PathView, Pause, Site, Visit,
};
use serde::{Deserialize, Serialize};

use super::failure::Message;
use super::job::JobId;
use super::run::LaunchSummary;

/// Launches of up to this many threads in all are checked without asking, for this many steps.
pub const SMALL_THREADS: u64 = 1 << 16;
pub const SMALL_STEPS: u64 = 1_000_000;

pub fn is_small(launches: &[LaunchSummary]) -> bool {
    let threads = launches.iter().map(|launch| {
        let block = launch.block_threads().into();
        launch.blocks().saturating_mul(block).saturating_mul(launch.repeat.into())
    });
    threads.fold(0, u64::saturating_add) <= SMALL_THREADS
}

/// How far to take a tool. It goes on from where its last call on this job ended.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Replay {
    pub job: JobId,
    /// The simulated time at which to pause. With 0 the answer is what has been seen so far.
    pub until: u64,
}

/// What a tool has seen.
#[derive(Serialize, Deserialize)]
pub struct Replayed<T> {
    pub seen: T,
    /// Whether that is all there is.
    pub has_ended: bool,
    /// The share of the blocks that have run.
    pub progress: f32,
    /// Whether a fault cut the launches short.
    pub has_faulted: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Check(pub Replay);

/// A [`ptxplay_launch::Report`] as a client sees it.
#[derive(Serialize, Deserialize)]
pub struct CheckReport {
    pub findings: Vec<Finding>,
    pub notes: Vec<Finding>,
    /// What could not be checked.
    pub gap: Option<Message>,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub message: Message,
    pub advice: String,
    pub visit: Visit,
    pub other: Option<Visit>,
    pub element: Option<String>,
    pub count: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Profile(pub Replay);

/// For each line, its sums and how many times a warp ran it.
pub type Lines = BTreeMap<u32, (Counts, u64)>;

#[derive(Serialize, Deserialize)]
pub struct LineCounts {
    pub total: Counts,
    pub cuda: Lines,
    pub ptx: Lines,
    /// The sums of each CUDA line or, where that is unknown, PTX line, with its first instruction.
    pub places: Vec<(Site, Counts)>,
}

/// A buffer or a shared variable, as an array of elements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    /// As the source has it.
    pub name: String,
    pub element: Element,
    pub shape: Vec<u64>,
    /// For a shared variable, its name in the PTX.
    pub variable: Option<String>,
}

impl Storage {
    pub fn elements(&self) -> u64 {
        self.shape.iter().product()
    }

    pub fn title(&self) -> String {
        match self.variable {
            Some(_) => format!("shared {}", self.name),
            None => self.name.clone(),
        }
    }

    /// Such as `tile[3][4]`.
    pub fn subscripted(&self, mut index: u64) -> String {
        let mut text = String::new();
        for &size in self.shape.iter().rev() {
            text = format!("[{}]{text}", index % size);
            index /= size;
        }
        format!("{}{text}", self.name)
    }
}

/// Lists the accesses of a thread, or to an element.
#[derive(Serialize, Deserialize)]
pub struct Trace {
    pub replay: Replay,
    /// The launch and the block whose thread or shared memory it is.
    pub launch: usize,
    pub block: [u32; 3],
    pub traced: Traced,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Traced {
    /// By its number in the block.
    Thread(u32),
    /// Of one of [`Accesses::storages`].
    Element { storage: usize, index: u64 },
}

#[derive(Serialize, Deserialize)]
pub struct Accesses {
    /// What was asked for or, if the job has no such thing, a thread.
    pub traced: Traced,
    /// The shared variables of the launch's kernel, then all buffers.
    pub storages: Vec<Storage>,
    /// The first of `count`.
    pub listed: Vec<Access>,
    pub count: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Access {
    pub visit: Visit,
    pub kind: AccessKind,
    pub place: AccessPlace,
}

#[derive(Serialize, Deserialize)]
pub enum AccessPlace {
    /// Of one of [`Accesses::storages`].
    Elements(usize, Range<u64>),
    /// In words.
    Other(String),
}

/// Gives the job's debugger a command, if there is one, and lets it run for a moment.
#[derive(Serialize, Deserialize)]
pub struct Debug {
    pub job: JobId,
    pub action: DebugAction,
    pub breakpoints: BTreeSet<Breakpoint>,
    /// The title of the array to show, and which page of it. Failing that, the first is shown.
    pub array: (String, usize),
    pub has_stops: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum DebugAction {
    /// Goes on with the command under way, if any.
    Continue,
    Command(Command),
    Interrupt,
}

#[derive(Serialize, Deserialize)]
pub struct DebuggerState {
    /// How many instructions have run.
    pub time: u64,
    /// Where a breakpoint can stand, unless the client has that.
    pub stops: Option<BTreeSet<Breakpoint>>,
    /// `None` while a command is under way.
    pub paused: Option<Paused>,
}

#[derive(Serialize, Deserialize)]
pub struct Paused {
    pub reason: Pause,
    pub time: u64,
    pub launch: usize,
    pub focus: Focus,
    /// Where the chosen warp is, unless it has exited, and the function that that is in.
    pub position: Option<PathView>,
    pub function: String,
    pub warps: Vec<Vec<PathView>>,
    pub fault: Option<Message>,
    pub registers: Vec<Register>,
    /// The titles of the shared, global and local arrays.
    pub arrays: Vec<String>,
    pub page: Option<ArrayPage>,
    /// The end of what has been printed.
    pub printed: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Register {
    pub name: String,
    pub type_name: String,
    pub bits: u32,
    pub is_float: bool,
    /// How its values read best.
    pub element: Option<Element>,
    pub values: [u64; LANES],
    /// Whether the next instruction names it.
    pub is_operand: bool,
    /// Whether some lane's value points into a shared variable.
    pub is_shared_address: bool,
}

/// A longer array is shown, and watched for changes, this many bytes at a time.
pub const PAGE_BYTES: usize = 1 << 18;

#[derive(Clone, Serialize, Deserialize)]
pub struct ArrayPage {
    pub title: String,
    pub element: Element,
    pub number: usize,
    pub pages: usize,
    /// For shared or local memory, the launch, block, warp and lane that it belongs to.
    pub owner: Option<(usize, [u32; 3], usize, usize)>,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// Lists a job's kernels, with what a report says of them.
#[derive(Serialize, Deserialize)]
pub struct ListResources {
    pub job: JobId,
    /// The user's. It is used if it names any of the kernels.
    pub report: Option<Arc<Report>>,
    /// The text of the gallery's, which is used otherwise.
    pub gallery_report: Option<String>,
    /// Such as `sm_90`, if not each kernel's own.
    pub architecture: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ResourceList {
    pub kernels: Vec<KernelResources>,
    /// How many of the rows of the user's report are about these kernels.
    pub reported: usize,
    pub has_gallery_report: bool,
}

#[derive(Serialize, Deserialize)]
pub struct KernelResources {
    pub resources: Resources,
    pub demangled: String,
    pub short_name: String,
    pub template: String,
    /// Its block's threads and its dynamic shared memory, if its code is open.
    pub launch: Option<(u32, u64)>,
}
