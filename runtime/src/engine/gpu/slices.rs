//! Sends one launch to the device in slices of whole blocks.
//!
//! A slice is one submission, sized by the launch's [`Pace`]. So a quick kernel soon goes out in one
//! piece, while a slow one shows progress, can be cancelled, and stops soon after a fault.

use ptxplay_ptx::Fault;
use ptxplay_translator::{Dispatch, Shader, Uniform};
use web_time::Instant;

use super::Timing;
use super::bindings::{Bindings, DISPATCHES};
use crate::dispatch::workgroups;
use crate::engine::progress::Progress;
use crate::engine::webgpu::{Compiled, Gpu, Pace, Slice, words};
use crate::{KernelLaunch, Result};

/// Two timestamps, then the fault record.
const STAMP_BYTES: u64 = 16;
const STATUS_BYTES: u64 = STAMP_BYTES + 4 * Shader::FAULT_WORDS as u64;

/// The means to learn how a slice went.
pub(super) struct Status {
    staging: wgpu::Buffer,
    /// With the buffer that they resolve to.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

pub(super) struct Slices<'a> {
    pub gpu: &'a Gpu,
    pub kernel: &'a Compiled,
    pub launch: &'a KernelLaunch,
    pub bindings: &'a Bindings,
    pub uniforms: &'a [u32],
    /// It takes the place of the one in `uniforms`.
    pub loop_budget: u32,
    pub status: &'a Status,
}

/// What a launch tells, however it ends.
#[derive(Default)]
pub(super) struct Spent {
    pub time: Timing,
    pub has_divided_by_zero: bool,
}

/// How a launch ended early.
pub(super) struct Faulted {
    pub fault: Fault,
    /// As [`Shader::has_spent_budget`].
    pub has_spent_budget: bool,
    pub slice: Slice,
}

/// How far a launch has come.
#[derive(Clone, Copy, Default, PartialEq)]
struct Position {
    repetition: u32,
    block: [u32; 3],
}

impl Status {
    pub fn new(gpu: &Gpu) -> Self {
        use wgpu::BufferUsages as Usage;
        let timestamps =
            gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
                let queries = wgpu::QuerySetDescriptor {
                    label: None,
                    ty: wgpu::QueryType::Timestamp,
                    count: 2,
                };
                let resolved = gpu.buffer(STAMP_BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC);
                (gpu.device.create_query_set(&queries), resolved)
            });
        Self { staging: gpu.staging(STATUS_BYTES), timestamps }
    }

    /// Begins a pass that may write the first timestamp as it starts and the second as it ends.
    fn pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        first: bool,
        second: bool,
    ) -> wgpu::ComputePass<'e> {
        let timestamps = self.timestamps.as_ref().filter(|_| first || second);
        let timestamp_writes = timestamps.map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: first.then_some(0),
            end_of_pass_write_index: second.then_some(1),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes })
    }
}

impl Slices<'_> {
    /// Runs every repetition. Gives the device's time, and the fault if one ended it.
    pub async fn run(
        &self,
        pace: &mut Pace,
        progress: &Progress<'_>,
    ) -> Result<(Spent, Option<Faulted>)> {
        let (launch, repetitions) = (self.launch, self.launch.repeat);
        if !pace.has_finished && self.gpu.info.is_software {
            // Software drivers finish compiling at the first dispatch, which would be timed.
            let mut empty = self.kernel.shader.dispatch(launch.grid, [0; 3], 1).0;
            empty.workgroups[0] = 0;
            self.submit(&[empty], false, false).await?;
        }
        let (mut position, mut start, mut total) = (Position::default(), 0, Spent::default());
        while position.repetition < repetitions {
            let [x, y, z] = position.block.map(u64::from);
            let done = (z * u64::from(launch.grid[1]) + y) * u64::from(launch.grid[0]) + x;
            progress.report(launch, u64::from(position.repetition) * launch.blocks() + done)?;

            let (dispatches, workgroups) =
                self.cut(&mut position, repetitions, pace.slice_at(start));
            let is_last = position.repetition == repetitions;
            let (time, record) = self.submit(&dispatches, start == 0, is_last).await?;
            let slice = Slice { start, workgroups, time: time.read };
            start += workgroups;
            total.time += time;
            total.has_divided_by_zero |= Shader::has_divided_by_zero(&record);
            if let Some(fault) = self.kernel.shader.fault(&record) {
                if !is_last && !self.bindings.heaps.is_empty() {
                    self.submit(&[], false, true).await?;
                }
                let has_spent_budget = Shader::has_spent_budget(&record);
                return Ok((total, Some(Faulted { fault, has_spent_budget, slice })));
            }
            pace.record(slice);
        }
        pace.finish(start, total.time.read);
        Ok((total, None))
    }

    /// The next slice's dispatches and their number of workgroups, which is at most `pace`.
    fn cut(&self, position: &mut Position, repetitions: u32, pace: u64) -> (Vec<Dispatch>, u64) {
        let (shader, grid) = (&self.kernel.shader, self.launch.grid);
        let whole = workgroups(shader, grid);
        let (mut dispatches, mut sent) = (Vec::new(), 0);
        while position.repetition < repetitions && sent < pace && dispatches.len() < DISPATCHES {
            // A repetition that the next slice can take whole is not split.
            if sent > 0 && position.block == [0; 3] && pace - sent < whole {
                break;
            }
            let most = (pace - sent).min(self.bindings.max_workgroups.into()) as u32;
            let (dispatch, next) = shader.dispatch(grid, position.block, most);
            sent += dispatch.workgroups.iter().map(|&n| u64::from(n)).product::<u64>();
            dispatches.push(dispatch);
            position.block = next.unwrap_or_default();
            position.repetition += u32::from(next.is_none());
        }
        (dispatches, sent)
    }

    /// Gives the device's time, and the fault record.
    async fn submit(
        &self,
        dispatches: &[Dispatch],
        is_first: bool,
        is_last: bool,
    ) -> Result<(Timing, [u32; Shader::FAULT_WORDS])> {
        let Self { gpu, kernel, bindings, status, .. } = *self;
        let has_heap = !bindings.heaps.is_empty();
        let (copies_in, copies_out) = (has_heap && is_first, has_heap && is_last);
        let record = |encoder: &mut wgpu::CommandEncoder| {
            self.write_uniforms(dispatches);
            if copies_in {
                drop(status.pass(encoder, true, false));
                bindings.heaps.iter().for_each(|heap| heap.copy_in(encoder));
            }
            let mut pass = status.pass(encoder, !copies_in, !copies_out);
            pass.set_pipeline(&kernel.pipeline);
            for (index, Dispatch { workgroups: [x, y, z], .. }) in dispatches.iter().enumerate() {
                let offset = bindings.uniforms.as_ref().map(|_| (index * bindings.stride) as u32);
                pass.set_bind_group(0, &bindings.group, offset.as_slice());
                pass.dispatch_workgroups(*x, *y, *z);
            }
            drop(pass);
            if copies_out {
                bindings.heaps.iter().for_each(|heap| heap.copy_out(encoder));
                drop(status.pass(encoder, false, true));
            }
            if let Some((queries, resolved)) = &status.timestamps {
                encoder.resolve_query_set(queries, 0..2, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, &status.staging, 0, STAMP_BYTES);
            }
            if let Some(report) = &bindings.report {
                let bytes = STATUS_BYTES - STAMP_BYTES;
                encoder.copy_buffer_to_buffer(report, 0, &status.staging, STAMP_BYTES, bytes);
            }
        };
        let start = Instant::now();
        let words = gpu.submit_and_read(&status.staging, STATUS_BYTES, record, words).await?;
        let waited = start.elapsed();

        let stamp = |at: usize| u64::from(words[at]) | u64::from(words[at + 1]) << 32;
        let stamps = status.timestamps.as_ref().map(|_| [stamp(0), stamp(2)]);
        let time = Timing::new(stamps, gpu.queue.get_timestamp_period(), waited, gpu.latency);
        let record = words.last_chunk().filter(|_| bindings.report.is_some());
        Ok((time, record.copied().unwrap_or_default()))
    }

    fn write_uniforms(&self, dispatches: &[Dispatch]) {
        let Some(buffer) = &self.bindings.uniforms else { return };
        let mut bytes = vec![0; self.bindings.stride * dispatches.len()];
        for (block, dispatch) in bytes.chunks_mut(self.bindings.stride).zip(dispatches) {
            let words = self.kernel.shader.uniforms.iter().zip(self.uniforms);
            for (cell, (uniform, &word)) in block.as_chunks_mut().0.iter_mut().zip(words) {
                *cell = match *uniform {
                    Uniform::FirstBlock(axis) => dispatch.first_block[axis as usize],
                    Uniform::LoopBudget => self.loop_budget,
                    _ => word,
                }
                .to_le_bytes();
            }
        }
        self.gpu.queue.write_buffer(buffer, 0, &bytes);
    }
}
