//! How many blocks of a kernel one multiprocessor holds at once.

use std::fmt;

use crate::limits::BLOCK_THREADS;

const WARP: u32 = 32;
/// The registers of a multiprocessor, on every architecture here.
const REGISTERS: u32 = 64 << 10;
const THREAD_REGISTERS: u32 = 255;
/// A warp's registers are granted in units of this many.
const REGISTER_UNIT: u32 = 256;

/// The figures of one compute capability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Architecture {
    /// 86 for `sm_86`.
    pub number: u32,
    /// A well-known GPU of this kind.
    pub example: &'static str,
    /// The most that a multiprocessor holds.
    pub warps: u32,
    pub blocks: u32,
    pub shared_bytes: u64,
    /// The most that a block may ask for.
    pub block_shared_bytes: u64,
    block_registers: u32,
}

/// What one block of a kernel uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    pub threads: u32,
    /// For each thread.
    pub registers: u32,
    /// Static and dynamic together.
    pub shared_bytes: u64,
    pub barriers: u32,
}

impl Usage {
    pub fn new(threads: u32, registers: u32, shared_bytes: u64) -> Self {
        Self { threads, registers, shared_bytes, barriers: 0 }
    }
}

/// A resource that runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    Warps,
    Registers,
    SharedMemory,
    Blocks,
    Barriers,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occupancy {
    /// On one multiprocessor; 0 if the kernel cannot be launched so.
    pub blocks: u32,
    pub warps: u32,
    /// `warps` as a share of the most, from 0 to 1.
    pub fraction: f64,
    /// Each resource that allows no further block.
    pub limits: Vec<Limit>,
}

const fn architecture(
    number: u32,
    example: &'static str,
    warps: u32,
    blocks: u32,
    shared_kib: [u64; 2],
) -> Architecture {
    Architecture {
        number,
        example,
        warps,
        blocks,
        shared_bytes: shared_kib[0] << 10,
        block_shared_bytes: shared_kib[1] << 10,
        block_registers: if matches!(number, 53 | 62) { REGISTERS / 2 } else { REGISTERS },
    }
}

impl Architecture {
    /// Oldest first.
    pub const ALL: &[Self] = &[
        architecture(35, "Tesla K40", 64, 16, [48, 48]),
        architecture(50, "GTX 750", 64, 32, [64, 48]),
        architecture(52, "GTX 980", 64, 32, [96, 48]),
        architecture(53, "Jetson Nano", 64, 32, [64, 48]),
        architecture(60, "P100", 64, 32, [64, 48]),
        architecture(61, "GTX 1080", 64, 32, [96, 48]),
        architecture(62, "Jetson TX2", 64, 32, [64, 48]),
        architecture(70, "V100", 64, 32, [96, 96]),
        architecture(72, "Jetson Xavier", 64, 32, [96, 96]),
        architecture(75, "T4", 32, 16, [64, 64]),
        architecture(80, "A100", 64, 32, [164, 163]),
        architecture(86, "RTX 3090", 48, 16, [100, 99]),
        architecture(87, "Jetson Orin", 48, 16, [164, 163]),
        architecture(89, "RTX 4090", 48, 24, [100, 99]),
        architecture(90, "H100", 64, 32, [228, 227]),
        architecture(100, "B200", 64, 32, [228, 227]),
        architecture(103, "B300", 64, 32, [228, 227]),
        architecture(120, "RTX 5090", 48, 24, [100, 99]),
        architecture(121, "DGX Spark", 48, 24, [100, 99]),
    ];

    /// By a name such as `sm_90`, `sm_90a`, `compute_90`, `90` or `9.0`.
    pub fn named(name: &str) -> Option<Self> {
        let digits = name.trim_start_matches("sm_").trim_start_matches("compute_");
        let number: u32 = digits.trim_end_matches(['a', 'f']).replacen('.', "", 1).parse().ok()?;
        Self::ALL.iter().find(|architecture| architecture.number == number).copied()
    }

    /// Assumes that the kernel has opted in to as much shared memory as the GPU allows.
    pub fn occupancy(self, usage: Usage) -> Occupancy {
        let block_warps = usage.threads.div_ceil(WARP).max(1);
        let launchable = (1..=BLOCK_THREADS).contains(&usage.threads);
        let allowed = [
            (Limit::Warps, Some(if launchable { self.warps / block_warps } else { 0 })),
            (Limit::Registers, self.blocks_by_registers(usage.registers, block_warps)),
            (Limit::SharedMemory, self.blocks_by_shared_memory(usage.shared_bytes)),
            (Limit::Blocks, Some(self.blocks)),
            (Limit::Barriers, self.barriers().and_then(|total| total.checked_div(usage.barriers))),
        ];
        let blocks = allowed.iter().filter_map(|&(_, blocks)| blocks).min().unwrap_or(0);
        let warps = blocks * block_warps;
        let limits =
            allowed.iter().filter(|(_, most)| *most == Some(blocks)).map(|&(limit, _)| limit);
        Occupancy {
            blocks,
            warps,
            fraction: f64::from(warps) / f64::from(self.warps),
            limits: limits.collect(),
        }
    }

    /// The occupancy at each block size that is a whole number of warps.
    pub fn curve(self, usage: Usage) -> impl Iterator<Item = (u32, Occupancy)> {
        let sizes = (1..=BLOCK_THREADS / WARP).map(|warps| warps * WARP);
        sizes.map(move |threads| (threads, self.occupancy(Usage { threads, ..usage })))
    }

    fn blocks_by_registers(self, registers: u32, block_warps: u32) -> Option<u32> {
        if registers > THREAD_REGISTERS {
            return Some(0);
        }
        let granted = (registers * WARP).next_multiple_of(REGISTER_UNIT);
        // A launch is checked as if the block filled all four schedulers equally.
        if granted.saturating_mul(block_warps.next_multiple_of(4)) > self.block_registers {
            return Some(0);
        }
        // Each scheduler has its own share of the registers, and a warp cannot span two.
        let schedulers = if self.number == 60 { 2 } else { 4 };
        Some((REGISTERS / schedulers).checked_div(granted)? * schedulers / block_warps)
    }

    fn blocks_by_shared_memory(self, bytes: u64) -> Option<u32> {
        if bytes > self.block_shared_bytes {
            return Some(0);
        }
        // From sm_80 the driver keeps 1 KiB of each block for itself.
        let (reserved, unit) = if self.number >= 80 { (1024, 128) } else { (0, 256) };
        let granted = (bytes + reserved).next_multiple_of(unit);
        self.shared_bytes.checked_div(granted).map(|blocks| blocks as u32)
    }

    /// The barriers of a multiprocessor, where blocks compete for them.
    fn barriers(self) -> Option<u32> {
        match self.number {
            ..90 => None,
            90..120 => Some(2 * self.blocks),
            120.. => Some(self.blocks),
        }
    }
}

impl fmt::Display for Architecture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "sm_{}", self.number)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Limit::Warps => "warps",
            Limit::Registers => "registers",
            Limit::SharedMemory => "shared memory",
            Limit::Blocks => "blocks",
            Limit::Barriers => "barriers",
        })
    }
}
