//! Runs a job on the simulator, in slices.

use std::collections::hash_map::{Entry, HashMap};
use std::time::Duration;

use ptxplay_simulator::{Program, Simulation};
use web_time::Instant;

use super::{Ending, Printed, Progress};
use crate::Job;
use crate::job::Memory;
use ptxplay_runtime::{Control, Engine, ErrorKind, Options, Result, platform};

/// Warp instructions between looks at the clock: a few milliseconds.
const SLICE: u64 = 50_000;
/// How long a page may go without handling events.
const BREATH: Duration = Duration::from_millis(12);

pub(crate) async fn run(mut job: Job, options: &Options, control: &Control) -> Result<Ending> {
    let mut memory = std::mem::take(&mut job.memory).into_simulator(&job.plan.addresses);
    let refuse = |errors| job.program().error(ErrorKind::Input, errors);
    let mut progress = Progress::new(&job, control);
    let mut programs = HashMap::new();
    let (mut printed, mut kernel_time, mut fault) = (Printed::default(), Duration::ZERO, None);
    let mut breathed = Instant::now();

    'steps: for step in job.steps() {
        let program = match programs.entry(step.kernel.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(
                Program::new(job.module(), step.kernel.id, &job.plan.addresses).map_err(refuse)?,
            ),
        };
        for repetition in 0..u64::from(job.repetitions(step)) {
            let mut simulation = Simulation::new(program, step.simulator_launch(options))
                .map_err(|error| refuse(vec![error]))?;
            let mut ended = false;
            while !ended {
                progress.report(step, repetition * step.blocks() + simulation.blocks_done())?;
                let start = Instant::now();
                let result = simulation.run(&mut memory, SLICE);
                kernel_time += start.elapsed();
                printed.push(&simulation.take_printed());
                match result {
                    Ok(done) => ended = done,
                    Err(found) => {
                        fault = Some((step.number, found));
                        break 'steps;
                    }
                }
                if breathed.elapsed() > BREATH {
                    platform::yield_to_event_loop().await;
                    breathed = Instant::now();
                }
            }
        }
        progress.finish(step, job.repetitions(step));
    }
    Ok(Ending {
        engine: Engine::Sim,
        device: "the simulator".to_owned(),
        memory: Memory::new(memory.into_allocations().0),
        printed,
        kernel_time,
        notes: Vec::new(),
        shaders: Vec::new(),
        fault,
    })
}
