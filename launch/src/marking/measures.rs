//! What a run used and what it cost, in units that do not grow with the grid.

use std::collections::BTreeMap;

use ptxplay_ptx::Opcode;
use ptxplay_simulator::{Counts, LANES, Profiler};

use super::trial::Trial;
use crate::Job;
use crate::launch_file::{Feature, Measure};

pub(super) struct Profile {
    /// Each instruction that ran.
    rows: Vec<Row>,
    blocks: f64,
    warps: f64,
    threads: f64,
}

struct Row {
    opcode: Opcode,
    line: Option<u32>,
    counts: Counts,
}

/// A measure's value, and the line that adds most to it.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub value: f64,
    pub line: Option<u32>,
}

pub(super) struct Wording {
    pub key: &'static str,
    /// What is counted: one of it, and several.
    pub noun: [&'static str; 2],
    pub per: &'static str,
    pub advice: &'static str,
}

impl Measure {
    const ALL: [Self; 7] = [
        Self::SectorsPerRequest,
        Self::BankConflicts,
        Self::GlobalReadsPerThread,
        Self::SharedReadsPerThread,
        Self::AtomicsPerBlock,
        Self::GlobalAtomicsPerBlock,
        Self::DivergentBranchesPerWarp,
    ];

    pub(super) fn wording(self) -> Wording {
        let (key, noun, per, advice) = match self {
            Self::SectorsPerRequest => (
                "sectors_per_request",
                ["sector", "sectors"],
                "request",
                "let threads with neighbouring `threadIdx.x` touch neighbouring elements",
            ),
            Self::BankConflicts => (
                "bank_conflicts",
                ["bank conflict", "bank conflicts"],
                "request",
                "shared words that lie a multiple of 32 apart are in one bank, and a warp's \
                 threads take turns at it",
            ),
            Self::GlobalReadsPerThread => (
                "global_reads_per_thread",
                ["global read", "global reads"],
                "thread",
                "read each value once, and share the reading among the threads",
            ),
            Self::SharedReadsPerThread => (
                "shared_reads_per_thread",
                ["shared read", "shared reads"],
                "thread",
                "build on what other threads have already worked out",
            ),
            Self::AtomicsPerBlock => (
                "atomics_per_block",
                ["atomic", "atomics"],
                "block",
                "combine the block's values first, and let one thread add the result",
            ),
            Self::GlobalAtomicsPerBlock => (
                "global_atomics_per_block",
                ["global atomic", "global atomics"],
                "block",
                "gather the block's updates in shared memory first",
            ),
            Self::DivergentBranchesPerWarp => (
                "divergent_branches_per_warp",
                ["divergent branch", "divergent branches"],
                "warp",
                "give the work to neighbouring threads, so that a whole warp goes one way",
            ),
        };
        Wording { key, noun, per, advice }
    }
}

impl Profile {
    pub fn new(job: &Job, profiler: &Profiler) -> Self {
        let instructions = job.module().functions.iter().flat_map(|function| &function.body);
        let opcodes = BTreeMap::from_iter(instructions.map(|it| (it.span.start, it.opcode)));
        let rows = profiler.instructions().filter_map(|(_, site, counts)| {
            let line = job.program().cuda_line(site.span);
            Some(Row { opcode: *opcodes.get(&site.span.start)?, line, counts })
        });
        let sum = |each: fn(u32) -> u32| {
            let steps = job.steps().iter().map(|step| {
                let of_block = f64::from(each(step.block().iter().product()));
                step.blocks() as f64 * f64::from(step.repeat) * of_block
            });
            steps.sum::<f64>().max(1.0)
        };
        Self {
            rows: rows.collect(),
            blocks: sum(|_| 1),
            warps: sum(|threads| threads.div_ceil(LANES as u32)),
            threads: sum(|threads| threads),
        }
    }

    /// The line of the branch that ran most often.
    pub fn busiest_branch(&self) -> Option<u32> {
        // Of those that tie, the first is the loop's own test.
        self.rows.iter().rev().max_by_key(|row| row.counts.branches)?.line
    }

    /// The line that first uses `feature`, if any thread does.
    pub fn use_of(&self, feature: Feature) -> Option<Option<u32>> {
        let uses = |row: &&Row| match feature {
            Feature::SharedMemory => row.counts.shared_requests > 0,
            Feature::Barrier => matches!(row.opcode, Opcode::BarSync | Opcode::BarRed),
            Feature::Atomic => row.is_atomic(),
            Feature::Shuffle => row.opcode == Opcode::Shfl,
            Feature::Vote => row.opcode == Opcode::Vote,
        };
        self.rows.iter().filter(|row| row.counts.lanes > 0).find(uses).map(|row| row.line)
    }

    pub fn read(&self, measure: Measure) -> Reading {
        let lanes = |row: &Row, counts: bool| if counts { row.counts.lanes } else { 0 };
        let is_global = |row: &Row| row.counts.global_requests > 0;
        let is_shared = |row: &Row| row.counts.shared_requests > 0;
        let is_load = |row: &Row| row.opcode == Opcode::Ld;
        match measure {
            Measure::SectorsPerRequest => self.worst(Counts::sectors_per_request),
            Measure::BankConflicts => self.worst(Counts::conflicts_per_request),
            Measure::GlobalReadsPerThread => {
                self.mean(self.threads, &|row| lanes(row, is_load(row) && is_global(row)))
            }
            Measure::SharedReadsPerThread => {
                self.mean(self.threads, &|row| lanes(row, is_load(row) && is_shared(row)))
            }
            Measure::AtomicsPerBlock => self.mean(self.blocks, &|row| lanes(row, row.is_atomic())),
            Measure::GlobalAtomicsPerBlock => {
                self.mean(self.blocks, &|row| lanes(row, row.is_atomic() && is_global(row)))
            }
            Measure::DivergentBranchesPerWarp => {
                self.mean(self.warps, &|row| row.counts.divergent_branches)
            }
        }
    }

    /// Of the worst instruction, so that many cheap accesses cannot hide a dear one.
    fn worst(&self, ratio: fn(&Counts) -> Option<f64>) -> Reading {
        let readings = self.rows.iter().rev();
        let readings =
            readings.filter_map(|row| Some(Reading { value: ratio(&row.counts)?, line: row.line }));
        readings.max_by(|a, b| a.value.total_cmp(&b.value)).unwrap_or_default()
    }

    fn mean(&self, among: f64, count: &dyn Fn(&Row) -> u64) -> Reading {
        let total: u64 = self.rows.iter().map(count).sum();
        let line = self.rows.iter().rev().max_by_key(|row| count(row)).and_then(|row| row.line);
        Reading { value: total as f64 / among, line }
    }
}

impl Row {
    fn is_atomic(&self) -> bool {
        matches!(self.opcode, Opcode::Atom | Opcode::Red)
    }
}

/// Rounded up to hundredths, so that a value just past a bound does not read as the bound.
pub(super) fn rounded(value: f64) -> f64 {
    let nearest = (value * 100.0).round() / 100.0;
    if nearest >= value { nearest } else { (value * 100.0).ceil() / 100.0 }
}

pub(super) fn highest(trials: &[Trial]) -> Vec<(String, f64)> {
    let profiles = || trials.iter().filter_map(|trial| trial.profile.as_ref());
    let highest = Measure::ALL.into_iter().filter_map(|measure| {
        let value = profiles().map(|profile| profile.read(measure).value).reduce(f64::max)?;
        Some((measure.wording().key.to_owned(), rounded(value)))
    });
    highest.collect()
}
