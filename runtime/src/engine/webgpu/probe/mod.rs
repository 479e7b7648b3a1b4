//! Finds, when a device opens, where it departs from what shaders would like to assume.

mod doubles;
mod floats;

use std::time::Duration;

use ptxplay_translator::Target;
use web_time::Instant;

use super::device::Gpu;
use crate::Result;

/// How many invocations a float probe has, each with a row of operands.
const ROWS: usize = 256;
/// A little more than the tick of Firefox's timer.
const LONGEST_LATENCY: Duration = Duration::from_millis(125);

/// The device's target, with what the probes found.
pub(super) async fn run(gpu: &Gpu) -> Result<Target> {
    let mut target = gpu.info.target.clone();
    target.cuts_loops = cuts_loops(gpu).await?;
    if target.subgroups_vary && !has_warps(gpu).await? {
        (target.warp_subgroups, target.subgroups_vary) = (false, false);
    }
    let results = execute(gpu, floats::SHADER, &floats::operands(), ROWS * floats::RESULTS).await?;
    target.floats = floats::judge(&results);
    // A sample can miss the rare quotient that a GPU rounds wrongly. A processor rounds all rightly.
    target.floats.rounded_division &= gpu.info.is_software;
    if gpu.info.is_software {
        // Its functions are polynomials too, no faster than ours, and lavapipe's `exp2` leaves the
        // bounds so seldom that a sample misses it.
        let floats = &mut target.floats;
        (floats.close_exp2, floats.close_log2, floats.close_sines) = (false, false, false);
    }
    if target.f64 {
        let (operands, words) = (doubles::operands(), ROWS * doubles::RESULTS);
        // Drivers may offer f64 and lack its square root. Soft floats then stand in.
        if let Ok(results) = execute(gpu, doubles::SHADER, &operands, words).await {
            doubles::judge(&results, &mut target.floats);
        }
    }
    Ok(target)
}

/// At least how many instructions the device runs in a second, over all threads.
pub(super) async fn speed(gpu: &Gpu) -> Result<u64> {
    /// Those of one workgroup of `speed.wgsl`.
    const INSTRUCTIONS: u64 = 256 * 256 * 8;
    let mut speed = 1 << 30;
    for workgroups in [64, 512, 4096].into_iter().filter(|_| !gpu.info.is_software) {
        let (_, time) = dispatch(gpu, include_str!("speed.wgsl"), &[256], 1, workgroups).await?;
        let instructions = INSTRUCTIONS * u64::from(workgroups);
        speed = (instructions as f64 / time.as_secs_f64().max(1e-4)) as u64;
        if time > LONGEST_LATENCY {
            break;
        }
    }
    Ok(speed)
}

/// How long the device takes to answer. Right after another wait, that is a whole tick of a timer.
pub(super) async fn latency(gpu: &Gpu) -> Result<Duration> {
    let (staging, start) = (gpu.scoped(|| gpu.staging(4)).await?, Instant::now());
    gpu.submit_and_read(&staging, 4, |_| {}, |_| {}).await?;
    Ok(start.elapsed().min(LONGEST_LATENCY))
}

/// Whether a plain shader gets subgroups of 32 lanes in order.
async fn has_warps(gpu: &Gpu) -> Result<bool> {
    let lanes = execute(gpu, include_str!("lanes.wgsl"), &[32], 128).await?;
    Ok((0..).zip(lanes).all(|(invocation, lane)| lane == invocation % 32))
}

/// Fixed, well-mixed bits.
fn noise(index: usize) -> u64 {
    let spread = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (spread ^ spread >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

async fn cuts_loops(gpu: &Gpu) -> Result<bool> {
    const TURNS: u32 = 140_000;
    let turn = |state: u32, i| (state ^ state >> 7).wrapping_mul(0x9e37_79b1).wrapping_add(i);
    let found = execute(gpu, include_str!("loops.wgsl"), &[TURNS], 1).await?;
    Ok(found != [(0..TURNS).fold(1, turn)])
}

/// Runs one workgroup of a shader that reads `input` at binding 0 and writes `output_words` at
/// binding 1. Both are padded to a multiple of four words.
async fn execute(gpu: &Gpu, wgsl: &str, input: &[u32], output_words: usize) -> Result<Vec<u32>> {
    Ok(dispatch(gpu, wgsl, input, output_words, 1).await?.0)
}

/// As [`execute`], for some workgroups. Also gives how long it waited for them.
async fn dispatch(
    gpu: &Gpu,
    wgsl: &str,
    input: &[u32],
    output_words: usize,
    workgroups: u32,
) -> Result<(Vec<u32>, Duration)> {
    let device = &gpu.device;
    let bytes: Vec<_> = input.iter().flat_map(|word| word.to_le_bytes()).collect();
    let length = 4 * output_words as u64;
    let prepared = gpu.scoped(|| {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let (input, output) = (gpu.storage(bytes.len() as u64), gpu.storage(length));
        gpu.queue.write_buffer(&input, 0, &bytes);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: input.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: output.as_entire_binding() },
            ],
        });
        (pipeline, output, group, gpu.staging(length))
    });
    let (pipeline, output, group, staging) = prepared.await?;
    let record = |encoder: &mut wgpu::CommandEncoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&output, 0, &staging, 0, length);
    };
    let start = Instant::now();
    let words = gpu.submit_and_read(&staging, length, record, super::transfer::words).await?;
    Ok((words, start.elapsed()))
}
