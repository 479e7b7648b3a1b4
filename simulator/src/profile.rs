//! Counts what each line does: how often it runs, how it diverges, and what its accesses cost.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use ptxplay_ptx::{Space, window};
use serde::{Deserialize, Serialize};

use crate::code::Flow;
use crate::lanes::{LANES, lanes, low_bits};
use crate::observe::{AccessKind, Accessed, At, Event, Observer, Storage};
use crate::{Site, Stage, Timeline};

const SECTOR_BYTES: usize = 32;
const BANKS: usize = 32;

/// A request is one warp's running of one memory instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Instructions run by warps.
    pub runs: u64,
    /// The lanes that took part in them.
    pub lanes: u64,
    /// The runs for which some of the warp's live lanes were elsewhere.
    pub partial_runs: u64,
    pub branches: u64,
    /// The branches whose lanes went different ways.
    pub divergent_branches: u64,
    pub global_requests: u64,
    /// The 32-byte sectors that the global requests touched.
    pub sectors: u64,
    /// The fewest sectors that their bytes would fit in.
    pub ideal_sectors: u64,
    pub shared_requests: u64,
    /// The extra passes that shared requests took because lanes wanted different words of a bank.
    pub bank_conflicts: u64,
}

impl Counts {
    pub fn sectors_per_request(&self) -> Option<f64> {
        ratio(self.sectors, self.global_requests)
    }

    pub fn conflicts_per_request(&self) -> Option<f64> {
        ratio(self.bank_conflicts, self.shared_requests)
    }

    /// From 0 to 32.
    pub fn lanes_per_run(&self) -> Option<f64> {
        ratio(self.lanes, self.runs)
    }
}

fn ratio(count: u64, of: u64) -> Option<f64> {
    (of != 0).then(|| count as f64 / of as f64)
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.runs += other.runs;
        self.lanes += other.lanes;
        self.partial_runs += other.partial_runs;
        self.branches += other.branches;
        self.divergent_branches += other.divergent_branches;
        self.global_requests += other.global_requests;
        self.sectors += other.sectors;
        self.ideal_sectors += other.ideal_sectors;
        self.shared_requests += other.shared_requests;
        self.bank_conflicts += other.bank_conflicts;
    }
}

/// Runs a timeline and counts.
#[derive(Clone, Debug)]
pub struct Profiler {
    timeline: Timeline,
    tally: Tally,
}

#[derive(Clone, Debug, Default)]
struct Tally {
    /// For each stage that has started, each op's.
    stages: Vec<Vec<Counts>>,
}

impl Profiler {
    pub fn new(timeline: Timeline) -> Self {
        Self { timeline, tally: Tally::default() }
    }

    /// Runs up to `steps`, and says whether all has run or a fault has ended it.
    pub fn run(&mut self, steps: u64) -> bool {
        self.timeline.advance(steps, &mut self.tally)
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The counts of each instruction that has run, for each stage in which it has.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, Site, Counts)> {
        let stages = self.tally.stages.iter().zip(self.timeline.stages.iter()).enumerate();
        stages.flat_map(|(number, (counts, stage))| {
            let ops = stage.simulation.program.0.ops.iter().zip(counts);
            ops.filter(|(_, counts)| counts.runs != 0).map(move |(op, &c)| (number, op.site, c))
        })
    }

    pub fn total(&self) -> Counts {
        self.sum_by(|_| Some(())).remove(&()).unwrap_or_default()
    }

    /// The sums for each line of the PTX.
    pub fn ptx_lines(&self) -> BTreeMap<u32, Counts> {
        self.sum_by(|site| Some(site.span.line))
    }

    /// The sums for each line of the CUDA source that `.file` gives this number, and how many
    /// times a warp ran the line's most frequent instruction.
    pub fn source_lines(&self, file: u32) -> BTreeMap<u32, (Counts, u64)> {
        let mut lines = BTreeMap::<_, (Counts, u64)>::new();
        let place =
            |site: Site| Some((site.source.filter(|s| s.file == file)?.line, site.span.start));
        for ((line, _), counts) in self.sum_by(place) {
            let (sum, times) = lines.entry(line).or_default();
            *sum += counts;
            *times = counts.runs.max(*times);
        }
        lines
    }

    fn sum_by<K: Ord>(&self, key: impl Fn(Site) -> Option<K>) -> BTreeMap<K, Counts> {
        let mut sums = BTreeMap::<K, Counts>::new();
        for (key, counts) in self.instructions().filter_map(|(_, site, c)| Some((key(site)?, c))) {
            *sums.entry(key).or_default() += counts;
        }
        sums
    }
}

impl Observer for Tally {
    fn launch(&mut self, number: usize, stage: &Stage, _: u64) {
        self.stages.resize(number + 1, Vec::new());
        self.stages[number].resize(stage.simulation.program.0.ops.len(), Counts::default());
    }

    fn event(&mut self, at: &At, event: &Event) {
        let Some(counts) = self.stages.last_mut().map(|ops| &mut ops[at.pc as usize]) else {
            return;
        };
        match event {
            Event::Executes(active) => {
                let branches = matches!(at.op.flow, Flow::Branch(_) | Flow::Table { .. });
                counts.runs += 1;
                counts.lanes += u64::from(if branches { at.present } else { *active }.count_ones());
                counts.partial_runs += u64::from(at.present != at.live);
                counts.branches += u64::from(branches);
            }
            Event::Diverges if matches!(at.op.flow, Flow::Branch(_) | Flow::Table { .. }) => {
                counts.divergent_branches += 1;
            }
            Event::Access(access) if access.extent.storage == Storage::Shared => {
                counts.shared_requests += 1;
                counts.bank_conflicts += bank_conflicts(access);
            }
            Event::Access(access)
                if access.extent.address >= window::GLOBAL_START
                    && access.transfer.space != Some(Space::Const) =>
            {
                let bytes = distinct(access, access.lanes, 1).count() * access.bytes;
                counts.global_requests += 1;
                counts.sectors += distinct(access, access.lanes, SECTOR_BYTES).count() as u64;
                counts.ideal_sectors += bytes.div_ceil(SECTOR_BYTES) as u64;
            }
            _ => {}
        }
    }
}

/// The units of `bytes` in which these lanes' accesses start, each once.
fn distinct(access: &Accessed, mask: u32, bytes: usize) -> impl Iterator<Item = usize> {
    let mut units = [usize::MAX; LANES];
    lanes(mask).for_each(|lane| units[lane] = access.offsets[lane] / bytes);
    units.sort_unstable();
    (0..mask.count_ones() as usize)
        .filter(move |&n| n == 0 || units[n] != units[n - 1])
        .map(move |n| units[n])
}

/// One pass serves 128 bytes, so a warp's wide accesses go by halves or quarters. Loads take twice
/// as many lanes at once if each has the address of its neighbour, or of its neighbour but one.
fn bank_conflicts(access: &Accessed) -> u64 {
    let width = access.transfer.total_bytes().max(4);
    let pairs_up = |distance: usize| {
        lanes(access.lanes).all(|lane| {
            let other = lane ^ distance;
            access.lanes >> other & 1 == 0 || access.offsets[other] == access.offsets[lane]
        })
    };
    let doubles = width > 4 && access.kind == AccessKind::Read && (pairs_up(1) || pairs_up(2));
    let (banks, together) = (4 * BANKS / width, (4 * BANKS / width) << u32::from(doubles));
    let extra_passes = |first: usize| {
        let mut wanted = [0u64; BANKS];
        let phase = access.lanes & (low_bits(together as u32) << first) as u32;
        distinct(access, phase, width).for_each(|unit| wanted[unit % banks] += 1);
        wanted.into_iter().max().unwrap_or(0).saturating_sub(1)
    };
    (0..LANES).step_by(together).map(extra_passes).sum()
}
