//! A warp's state: its registers, and the paths that its lanes have taken.

use std::cmp::Ordering;

use ptxplay_ptx::{Axis, Special};

use crate::Launch;
use crate::code::{Code, Pc, Preset};
use crate::lanes::{LANES, Values, lanes, low_bits};
use crate::launch::coordinates;

#[derive(Clone)]
pub(crate) struct Warp {
    pub file: Vec<Values>,
    /// Between instructions, these are in the order of their positions, and no two that could run
    /// together are apart.
    pub paths: Vec<Path>,
    /// The lanes that have not exited.
    pub live: u32,
    /// How many iterations of loops each lane has taken.
    pub iterations: [u32; LANES],
    /// Each lane's frames.
    pub private: [Vec<u8>; LANES],
    /// Each lane's registers of the calls that recursion has entered again.
    pub saved: [Vec<u64>; LANES],
}

/// Lanes that are at one instruction, by way of the same calls.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Path {
    pub lanes: u32,
    pub pc: Pc,
    /// Outermost first, without the kernel's own.
    pub frames: Vec<Frame>,
    pub state: State,
    pub polling: Polling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    Ready,
    /// It polls memory, and has given way until the block's next turn.
    Yielded,
    /// It waits before an instruction that needs the whole warp.
    Gathering,
    /// It waits at a warp operation for its partners.
    Meeting,
    /// It is `counted` once the rest of its warp has come too.
    AtBarrier {
        id: usize,
        counted: bool,
    },
}

/// A call under way.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    /// The call instruction.
    pub site: Pc,
    pub routine: u32,
    /// Where its bytes start among the lane's private ones.
    pub start: usize,
    pub first_slot: u32,
    /// Whether the routine was already under way, so that its registers were saved.
    pub recursive: bool,
}

/// Tells a loop that waits for another thread from one that does work.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Polling {
    /// A digest of what this iteration has read that another thread may change.
    pub current: Option<u64>,
    pub previous: Option<u64>,
    pub idle_iterations: u32,
    pub busy_iterations: u32,
}

impl Path {
    pub fn frame(&self) -> Frame {
        self.frames.last().copied().unwrap_or_default()
    }

    /// Its place in each function under way. A callee's instructions come after the call and
    /// before whatever follows it.
    pub fn position(&self) -> impl Iterator<Item = Pc> {
        self.frames.iter().map(|frame| frame.site).chain([self.pc])
    }

    fn compare(&self, other: &Self) -> Ordering {
        if self.frames.is_empty() && other.frames.is_empty() {
            return self.pc.cmp(&other.pc);
        }
        self.position().cmp(other.position())
    }
}

impl Warp {
    /// Warp `number` of any block of the launch. It has no lanes until [`Self::start`].
    pub fn new(code: &Code, launch: &Launch, number: usize) -> Self {
        let mut file = vec![[0; LANES]; code.rows];
        for &(row, preset) in &code.presets {
            file[row] = match preset {
                Preset::Constant(value) => [value; LANES],
                Preset::Precision => {
                    [(launch.vf32.exponent_bits << 8 | launch.vf32.fraction_bits).into(); LANES]
                }
                Preset::Special(special) => std::array::from_fn(|lane| {
                    fixed_special(special, code, launch, (number * LANES + lane) as u64)
                }),
            };
        }
        let (private, saved) = Default::default();
        Self { file, paths: Vec::new(), live: 0, iterations: [0; LANES], private, saved }
    }

    /// Puts the first `threads` lanes at the kernel's entry, in the block at `place`.
    pub fn start(&mut self, code: &Code, place: [u32; 3], threads: usize) {
        let kernel = &code.routines[0];
        self.file[kernel.rows.clone()].fill([0; LANES]);
        self.file[kernel.frame_row()] = [code.layout.local_slots.address(0); LANES];
        for &(row, preset) in &code.presets {
            if let Preset::Special(Special::Ctaid(axis)) = preset {
                self.file[row] = [along(place, axis); LANES];
            }
        }
        self.live = low_bits(threads.min(LANES) as u32) as u32;
        self.iterations = [0; LANES];
        for lane in lanes(self.live) {
            self.private[lane].clear();
            self.private[lane].resize(kernel.frame.bytes, 0);
            self.saved[lane].clear();
        }
        self.paths.push(Path {
            lanes: self.live,
            pc: kernel.entry,
            frames: Vec::new(),
            state: State::Ready,
            polling: Polling::default(),
        });
    }

    /// The path that runs next.
    pub fn ready(&self) -> Option<usize> {
        self.paths.iter().position(|path| path.state == State::Ready)
    }

    /// The index of a path of just these lanes of path `index`, which keeps any others.
    pub fn split(&mut self, index: usize, lanes: u32) -> usize {
        if self.paths[index].lanes == lanes {
            return index;
        }
        self.paths[index].lanes &= !lanes;
        self.paths.push(Path { lanes, ..self.paths[index].clone() });
        self.paths.len() - 1
    }

    /// Puts the paths in order, and joins those that have met.
    pub fn tidy(&mut self) {
        if self.paths.len() > 1 {
            self.paths.sort_by(|a, b| a.compare(b).then(a.state.cmp(&b.state)));
            self.paths.dedup_by(|later, earlier| {
                let joins = (later.state <= State::Gathering || later.state == earlier.state)
                    && later.compare(earlier).is_eq();
                earlier.lanes |= if joins { later.lanes } else { 0 };
                joins
            });
        }
        if let [only @ Path { state: State::Gathering, .. }] = &mut self.paths[..] {
            only.state = State::Ready;
        }
    }

    /// The first instruction of its function at which path `index` may meet or pass another.
    pub fn horizon(&self, index: usize) -> Pc {
        let (path, depth) = (&self.paths[index], self.paths[index].frames.len());
        let Some(next) = self.paths.get(index + 1) else { return Pc::MAX };
        let same_calls = next.position().take(depth).eq(path.position().take(depth));
        next.position().nth(depth).filter(|_| same_calls).unwrap_or(Pc::MAX)
    }
}

fn along(sizes: [u32; 3], axis: Axis) -> u64 {
    sizes[axis as usize].into()
}

/// The value that a special register has throughout the launch, on a GPU of one multiprocessor.
fn fixed_special(special: Special, code: &Code, launch: &Launch, thread: u64) -> u64 {
    let lane = thread % LANES as u64;
    match special {
        Special::Tid(axis) => along(coordinates(thread, launch.block), axis),
        Special::Ntid(axis) => along(launch.block, axis),
        Special::Nctaid(axis) => along(launch.grid, axis),
        Special::Laneid => lane,
        Special::Warpid => thread / LANES as u64,
        Special::Nwarpid => 64,
        Special::Smid => 0,
        Special::Nsmid | Special::Gridid => 1,
        Special::LanemaskEq => 1 << lane,
        Special::LanemaskLt => (1 << lane) - 1,
        Special::LanemaskLe => (2 << lane) - 1,
        Special::LanemaskGe => (u32::MAX << lane).into(),
        Special::LanemaskGt => (u32::MAX << lane << 1).into(),
        Special::DynamicSmemSize => launch.dynamic_shared_bytes.into(),
        Special::TotalSmemSize => launch.shared_bytes(code),
        // These are set as a block starts, or as they are read.
        Special::Ctaid(_)
        | Special::Clock
        | Special::ClockHi
        | Special::Clock64
        | Special::Globaltimer
        | Special::GlobaltimerLo
        | Special::GlobaltimerHi => 0,
    }
}
