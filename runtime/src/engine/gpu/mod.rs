//! Runs one launch as WGSL, through wgpu.

mod attempt;
mod bindings;
mod printf;
mod slices;
#[cfg(test)]
mod tests;
mod timing;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ptxplay_ptx::{AllocationId, Fault, FunctionId};
use ptxplay_translator::{Routes, Shader, Target};

use super::memory::Memory;
use super::progress::Progress;
use super::webgpu::{Compiled, Gpu, GpuPool, Relocation, ShaderKey, ShaderRequest, Translation};
use crate::call::QueuedLaunch;
use crate::dispatch::{bound_allocations, uniform_words};
use crate::platform::{Shared, yield_to_event_loop};
use crate::{Error, ErrorKind, Options, Output, Result, Specialise};
use bindings::Bindings;
use slices::Status;
pub(super) use timing::Timing;

/// One device's use of a GPU.
pub(super) struct GpuEngine {
    pub gpu: Shared<Gpu>,
    pool: GpuPool,
    options: Options,
    status: Status,
    /// All that it has run, which the pool's caches may have dropped.
    kernels: HashMap<ShaderKey, (Translation, Compiled)>,
    /// A driver may lay out each pipeline's subgroups differently, which only a run can show.
    wrong_lanes: HashSet<wgpu::ComputePipeline>,
    /// The kernels that a run has shown to need more general routes than the options force.
    routes: HashMap<FunctionId, Routes>,
    /// The kernels whose watching shader has met a tiny float. They run carefully from then on.
    met_tiny_floats: HashSet<FunctionId>,
}

pub(super) enum GpuResult {
    /// To its end or to a fault.
    Ran { shader: Arc<Shader>, time: Timing, fault: Option<Fault>, has_divided_by_zero: bool },
    /// Memory is as it was before the launch.
    NotRun(Error),
    /// It met a limit that only the GPU has, and memory is as it was before the launch.
    Undone(Fault),
    /// It had to be taken back, and with it so many of the launches before it.
    Rewound(usize),
    /// It was cancelled, or its input is gone.
    Failed(Error),
}

/// A launch whose memory is on the GPU, with all that it binds.
struct Prepared {
    /// The shader for any arguments, which is shown even where a variant runs.
    general: Arc<Shader>,
    kernel: Compiled,
    relocation: Relocation,
    bindings: Bindings,
    uniforms: Vec<u32>,
    written: Vec<AllocationId>,
}

impl GpuEngine {
    pub async fn open(pool: &GpuPool, options: &Options) -> Result<Self> {
        let gpu = pool.gpu(options.limits).await?;
        Ok(Self {
            status: gpu.scoped(|| Status::new(&gpu)).await?,
            gpu,
            pool: pool.clone(),
            options: options.clone(),
            kernels: HashMap::new(),
            wrong_lanes: HashSet::new(),
            routes: HashMap::new(),
            met_tiny_floats: HashSet::new(),
        })
    }

    /// `position` tells the launch from the others of its wait. It is not run if its shader binds
    /// `barred`, a heap that has become the simulator's.
    pub async fn launch(
        &mut self,
        queued: &QueuedLaunch,
        position: usize,
        barred: Option<AllocationId>,
        memory: &mut Memory,
        progress: &Progress<'_>,
        output: &mut Output,
    ) -> GpuResult {
        let mut target = self.gpu.info.target.clone();
        loop {
            let prepared = self.prepare(queued, position, &target, barred, memory, output).await;
            let prepared = match prepared {
                Ok(prepared) => prepared,
                Err(error) => return GpuResult::NotRun(error),
            };
            let has_wrong_lanes = self.wrong_lanes.contains(&prepared.kernel.pipeline);
            if has_wrong_lanes && std::mem::take(&mut target.warp_subgroups) {
                continue;
            }
            let attempt = self.attempt(queued, position, prepared, memory, progress, output);
            if let Some(result) = attempt.await {
                return result;
            }
        }
    }

    async fn prepare(
        &mut self,
        QueuedLaunch { launch, layout, .. }: &QueuedLaunch,
        position: usize,
        target: &Target,
        barred: Option<AllocationId>,
        memory: &mut Memory,
        output: &mut Output,
    ) -> Result<Prepared> {
        let mut request = ShaderRequest::new(layout, launch, target, &self.options);
        request.options.force = *self.routes.get(&launch.kernel.id).unwrap_or(&self.options.force);
        request.options.may_rerun &= !self.met_tiny_floats.contains(&launch.kernel.id);
        let (translation, general) = self.compile(&request, output).await?;
        let relocation = Relocation::new(&translation, &request);
        let arguments = relocation.arguments(launch);

        let (gpu, when) = (&self.gpu, self.options.specialise);
        let specialises = match when {
            Specialise::Never => false,
            Specialise::WhenSteady => gpu.compiles_aside(),
            Specialise::Always => true,
        };
        let mut kernel = general.clone();
        if specialises {
            let request = request.with_facts(&translation.facts);
            let variant = gpu.variant(&general, request, &arguments, position, when).await?;
            let suits = |it: &Compiled| it.shader.relocatable || !general.shader.relocatable;
            kernel = variant.filter(suits).unwrap_or(kernel);
        }

        let (mut bound, mut written) = (Vec::new(), Vec::new());
        for binding in &kernel.shader.bindings {
            let ids = bound_allocations(binding).iter().map(|&id| relocation.allocation(id));
            let ids = Vec::from_iter(ids);
            bindings::check_size(gpu, layout, memory, &ids)?;
            written.extend(ids.iter().filter(|_| binding.writable));
            bound.extend(ids);
        }
        if barred.is_some_and(|heap| bound.contains(&heap)) {
            let text = "an earlier launch left the memory of `malloc` with the simulator";
            return Err(Error::plain(ErrorKind::Untranslatable, text));
        }
        memory.upload(&bound).await?;

        let buffer = |id| memory.buffer(relocation.allocation(id)).clone();
        let length = |id| memory.length(relocation.allocation(id)) as u64;
        let bindings = Bindings::new(gpu, &kernel, launch.grid, buffer, length).await?;
        let budget = self.options.loop_budget;
        let uniforms = uniform_words(&kernel.shader, launch.grid, &arguments, length, budget)?;
        Ok(Prepared { general: general.shader, kernel, relocation, bindings, uniforms, written })
    }

    async fn compile(
        &mut self,
        request: &ShaderRequest,
        output: &mut Output,
    ) -> Result<(Translation, Compiled)> {
        if let Some(known) = request.find(|key| self.kernels.get(key).cloned()) {
            return Ok(known);
        }
        let times = &mut output.build_times;
        let before = times.translate;
        let translation = self.pool.translate(request, &mut times.translate)?;
        if times.translate > before {
            yield_to_event_loop().await;
        }
        let (shader, checked) = (&translation.shader, self.options.checked);
        let compiled = self.gpu.compile(shader, checked, &mut times.compile).await?;
        let key = request.key(shader.relocatable);
        Ok(self.kernels.entry(key).or_insert((translation, compiled)).clone())
    }
}
