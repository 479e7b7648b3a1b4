//! Tries guesses on the simulator, the likeliest first, and grows buffers where they fault.
//!
//! Work is counted in warp instructions and not in time, so every machine proposes the same.

use ptxplay_ptx::{AllocationId, Fault, FaultKind, limits, window};
use ptxplay_simulator::{self as simulator, Simulation};

use super::guess::{Contents, Extent, Guess, Problem};
use crate::{Argument, Job, LaunchFile, MemoryFiles, Number};
use ptxplay_runtime::{ErrorKind, Options, Result};

const TOTAL_WORK: u64 = 4_000_000;
const TRIAL_WORK: u64 = 400_000;
const SLICE: u64 = 2_000;
const GUESSES: usize = 400;
/// How far a buffer may grow. An access further out comes of a bad guess.
const REACH: u64 = 4 << 20;

/// From worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Faulted,
    Unfinished,
    Idle,
    Changed,
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    /// Decoded for the first trial. Every guess has the same allocations.
    decoded: Option<simulator::Program>,
    work: u64,
}

pub(super) fn search(problem: &Problem) -> Result<LaunchFile> {
    let mut search = Search { problem, decoded: None, work: 0 };
    let (mut tried, mut best) = (Vec::new(), None::<(Verdict, Guess)>);
    for mut guess in guesses(problem).take(GUESSES) {
        if tried.contains(&guess) {
            continue;
        }
        tried.push(guess.clone());
        let verdict = match search.fit(&mut guess) {
            Ok(verdict) => verdict,
            Err(error) if best.is_none() => return Err(error),
            Err(_) => continue,
        };
        if best.as_ref().is_none_or(|(known, _)| verdict > *known) {
            best = Some((verdict, guess));
        }
        // A launch as large as the user asked for may never fit a trial.
        let is_settled = verdict == Verdict::Unfinished && scale(problem).is_some();
        if verdict == Verdict::Changed || is_settled || search.work > TOTAL_WORK {
            break;
        }
    }
    let (verdict, mut guess) = best.expect("there is a first guess");
    let clean = Guess { clean_outputs: true, ..guess.clone() };
    if verdict != Verdict::Changed || search.trial(&clean)?.0 == Verdict::Changed {
        guess = clean;
    }
    let about = match verdict {
        Verdict::Changed => "A proposed launch.",
        Verdict::Idle => "A proposed launch, which changed no buffer when tried.",
        Verdict::Unfinished => "A proposed launch, too long to try to its end.",
        Verdict::Faulted => "A proposed launch, which faults: none was found that does not.",
    };
    Ok(LaunchFile { about: Some(about.to_owned()), ..problem.launch_file(&guess) })
}

impl Search<'_> {
    /// Tries `guess`, with more memory for as long as that is what it lacks.
    fn fit(&mut self, guess: &mut Guess) -> Result<Verdict> {
        loop {
            let (verdict, fault) = self.trial(guess)?;
            let has_grown =
                fault.is_some_and(|(job, fault)| self.grow(guess, &job, &fault).is_some());
            if !has_grown || self.work > TOTAL_WORK {
                return Ok(verdict);
            }
        }
    }

    fn trial(&mut self, guess: &Guess) -> Result<(Verdict, Option<(Job, Fault)>)> {
        let (program, kernel) = (self.problem.program, self.problem.kernel);
        let file = self.problem.launch_file(guess);
        let job = Job::with_program(&file, program.clone(), &MemoryFiles::default())?;
        let refuse = |errors| program.error(ErrorKind::Input, errors);
        let decoded = match self.decoded.take() {
            Some(decoded) => decoded,
            None => {
                simulator::Program::new(job.module(), job.steps()[0].kernel.id, &job.plan.addresses)
                    .map_err(refuse)?
            }
        };
        let launch = job.steps()[0].simulator_launch(&Options::default());
        let simulation = Simulation::new(self.decoded.insert(decoded), launch);
        let mut simulation = simulation.map_err(|error| refuse(vec![error]))?;
        let allocations = || job.plan.slots.iter().map(|slot| slot.allocation);
        // Filling 64 bytes, or checking an instruction, costs about as much as running one.
        self.work += allocations().map(|id| job.memory[id].len() as u64 / 64).sum::<u64>();
        self.work += self.problem.module()[kernel.id].body.len() as u64;

        let (mut memory, mut printed) = (job.simulator_memory(), false);
        for _ in 0..TRIAL_WORK / SLICE {
            self.work += SLICE;
            let result = simulation.run(&mut memory, SLICE);
            printed |= !simulation.take_printed().is_empty();
            match result {
                Ok(false) => {}
                Ok(true) => {
                    let differs = |id: AllocationId| memory.bytes(id) != job.memory[id].as_slice();
                    let changed = printed || allocations().any(differs);
                    return Ok((if changed { Verdict::Changed } else { Verdict::Idle }, None));
                }
                Err(fault) => return Ok((Verdict::Faulted, Some((job, fault)))),
            }
        }
        Ok((Verdict::Unfinished, None))
    }

    fn grow(&self, guess: &mut Guess, job: &Job, fault: &Fault) -> Option<()> {
        let FaultKind::OutOfBounds(access) = &fault.kind else { return None };
        if window::SHARED.contains(&access.address) {
            let room = limits::SHARED_BYTES
                .checked_sub(self.problem.program.shared_bytes(self.problem.kernel))?;
            let is_open = self.problem.sketch.shared_bytes.is_none() && guess.shared_bytes > 0;
            let larger = (2 * guess.shared_bytes).min(room as u32);
            return (is_open && larger > guess.shared_bytes).then(|| guess.shared_bytes = larger);
        }
        let (allocation, offset) = job.plan.addresses.nearest(access.address)?;
        let slot = job.plan.slots.iter().find(|slot| slot.allocation == allocation)?;
        let mut parts = self.problem.roles.parts.iter();
        let extent = &mut guess.extents
            [parts.position(|part| part.growing_name().as_ref() == Some(&slot.name))?];
        let offset = offset - extent.before as i64;
        let reach = (offset.unsigned_abs() + u64::from(access.bytes)).next_power_of_two();
        let length = job.memory[allocation].len() as u64;
        *extent = match offset {
            _ if reach > REACH.max(16 * guess.shape[0] * guess.shape[1]) => return None,
            // A multiple of 256 keeps the address aligned.
            ..0 => Extent { before: reach.max(256), after: length - extent.before },
            0.. => Extent { after: reach, ..*extent },
        };
        Some(())
    }
}

/// The rows and columns of the data that the user gave, or the size that they named.
fn scale(problem: &Problem) -> Option<[u64; 2]> {
    let sketch = problem.sketch;
    let of_buffers = sketch.buffers.iter().filter_map(|buffer| match *buffer.shape {
        [length] => Some([1, length]),
        [rows, columns, ..] => Some([rows, columns]),
        [] => None,
    });
    let of_integers = sketch.args.iter().filter_map(|argument| match argument {
        Some(Argument::Number(Number::Integer(n @ 32..=0x100_0000))) => Some([1, *n as u64]),
        _ => None,
    });
    let of_grid = sketch.grid.map(|grid| {
        let block = sketch.block.unwrap_or(blocks(problem)[0]);
        [1, 0].map(|axis| u64::from(grid[axis]) * u64::from(block[axis]))
    });
    let size = |&[rows, columns]: &[u64; 2]| rows.saturating_mul(columns);
    let found = of_buffers.max_by_key(size).or(of_integers.max_by_key(size)).or(of_grid);
    found.filter(|found| (1..=1 << 27).contains(&size(found)))
}

/// The blocks to try, the likeliest first. Never empty.
fn blocks(problem: &Problem) -> Vec<[u32; 3]> {
    let function = &problem.module()[problem.kernel.id];
    if let Some(block) = problem.sketch.block.or(function.required_block) {
        return vec![block];
    }
    let usual: &[[u32; 3]] = match problem.roles.flow.thread_axes {
        // Threads that cannot tell each other apart would only race.
        [false, false, false] => &[[1, 1, 1]],
        [_, false, false] => {
            &[[256, 1, 1], [128, 1, 1], [64, 1, 1], [32, 1, 1], [512, 1, 1], [1024, 1, 1]]
        }
        [_, true, false] => {
            &[[16, 16, 1], [32, 8, 1], [8, 8, 1], [32, 32, 1], [32, 4, 1], [32, 1, 1], [8, 4, 1]]
        }
        [_, _, true] => &[[8, 8, 4], [4, 4, 4], [16, 16, 1], [32, 2, 2], [32, 1, 1]],
    };
    let most = function.max_threads.unwrap_or(u32::MAX);
    let mut blocks: Vec<_> =
        usual.iter().copied().filter(|b| b.iter().product::<u32>() <= most).collect();
    // A shared array usually has a word for each thread, unless it has one for each warp.
    let arrays = problem.roles.flow.shared.iter().map(|&id| problem.module()[id].bytes / 4);
    let words = arrays.filter(|&words| words >= 64).min();
    blocks.sort_by_key(|block| Some(block.iter().product::<u32>().into()) != words);
    // `.maxntid` is usually the size that the kernel was written for.
    if blocks.is_empty() || most <= 1024 && problem.roles.flow.thread_axes == [true, false, false] {
        blocks.insert(0, [most.max(1), 1, 1]);
    }
    blocks
}

/// First every size alike, for each block; then one size apart; then seeded draws.
fn guesses<'a>(problem: &'a Problem) -> impl Iterator<Item = Guess> + 'a {
    let blocks = blocks(problem);
    let parts = &problem.roles.parts;
    let sizes: Vec<_> = (0..parts.len()).filter(|&i| problem.is_size(&parts[i])).collect();
    let first = covering(problem, blocks[0]);
    let alike = |guess: &Guess, size| Guess { integers: vec![size; parts.len()], ..guess.clone() };
    let mut early = vec![first.clone()];
    if let [width, height, ..] = *sizes
        && first.shape[0] > 1
    {
        let [rows, columns] = first.shape.map(|size| size as i64);
        early[0].integers[height] = rows;
        let mut transposed = alike(&first, columns);
        transposed.integers[width] = rows;
        early.push(transposed);
    } else if sizes.len() > 1 && scale(problem).is_none() {
        // Several sizes are usually multiplied.
        early.insert(0, alike(&first, 32));
    }
    let small = alike(&first, 32);
    early.extend([32, 4, 1, 256].map(|size| alike(&first, size)));
    early.extend(blocks.iter().map(|&block| alike(&covering(problem, block), 32)));
    let contents = [Contents::Random, Contents::Ascending, Contents::All(0), Contents::All(1)];
    early.extend(contents.map(|contents| Guess { contents, ..small.clone() }));
    for &size in sizes.iter().take(24) {
        early.extend([0, 1].map(|value| {
            let mut guess = small.clone();
            guess.integers[size] = value;
            guess
        }));
    }

    let drawn = (0..).map(move |round| {
        let mut draws = (0..).map(|index| crate::job::mix(round, index) as usize >> 8 & 0xffff);
        let mut pick = |choices: usize| draws.next().unwrap_or(0) % choices;
        let mut guess = covering(problem, blocks[pick(blocks.len())]);
        if problem.sketch.grid.is_none() && scale(problem).is_none() && pick(2) == 0 {
            guess.grid = [1; 3];
        }
        let usual = [2, 4, 8, 16, 32, 64, 128][pick(7)];
        for &size in &sizes {
            guess.integers[size] = [0, 1, 1, 2, 4, 32, 1024, usual, usual, usual, usual][pick(11)];
        }
        Guess { float: [2.0, 1.0, 0.5, 0.01][pick(4)], contents: contents[pick(4)], ..guess }
    });
    early.into_iter().chain(drawn)
}

/// A grid of such blocks with a thread for each element, and every size the data's width.
fn covering(problem: &Problem, block: [u32; 3]) -> Guess {
    let (sketch, flow) = (problem.sketch, &problem.roles.flow);
    let is_flat = !flow.block_axes[1] && block[1] == 1;
    let shape = match (scale(problem), is_flat) {
        (Some([rows, columns]), true) => [1, rows * columns],
        (Some([1, side @ ..=4096]), false)
            if sketch.buffers.is_empty() && sketch.grid.is_none() =>
        {
            [side, side]
        }
        (Some([1, length]), false) => [length.isqrt(); 2],
        (Some(shape), false) => shape,
        (None, true) => [1, 1024],
        (None, false) => [32, 32],
    };
    let along = |axis: usize, size: u64| match flow.block_axes[axis] {
        true => size.div_ceil(block[axis].max(1).into()) as u32,
        false => 1,
    };
    let threads = block.iter().fold(1, |threads: u32, &size| threads.saturating_mul(size));
    let is_dynamic = flow.shared.iter().any(|&id| problem.module()[id].is_dynamic_shared());
    let shared = if is_dynamic { threads.clamp(32, 1024) * 4 } else { 0 };
    let parts = problem.roles.parts.len();
    Guess {
        grid: sketch.grid.unwrap_or([along(0, shape[1]), along(1, shape[0]), 1]),
        block,
        shared_bytes: sketch.shared_bytes.unwrap_or(shared),
        integers: vec![shape[1] as i64; parts],
        float: 2.0,
        contents: Contents::Random,
        clean_outputs: false,
        shape,
        extents: vec![Extent::default(); parts],
    }
}
