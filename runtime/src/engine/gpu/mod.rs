//! Runs one launch as WGSL, through wgpu.

mod bindings;
mod printf;
mod slices;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use ptxplay_ptx::{AllocationId, Fault, FaultKind};
use ptxplay_translator::{Resource, Shader, Target};

use super::memory::Memory;
use super::progress::Progress;
use super::webgpu::{Compiled, Gpu, GpuPool, Relocation, ShaderKey, ShaderRequest, Translation};
use crate::call::QueuedLaunch;
use crate::dispatch::{bound_allocations, uniform_words};
use crate::platform::{Shared, yield_to_event_loop};
use crate::{Engine, Error, ErrorKind, Options, Output, Printed, Result, Specialise};
use bindings::Bindings;
use slices::{Slices, Status};

/// One device's use of a GPU.
pub(super) struct GpuEngine {
    pub gpu: Shared<Gpu>,
    pool: GpuPool,
    options: Options,
    status: Status,
    /// All that it has run, which the pool's caches may have dropped.
    kernels: HashMap<ShaderKey, (Translation, Compiled)>,
    /// A driver may lay out each pipeline's subgroups differently, which only a run can show.
    right_lanes: HashSet<wgpu::ComputePipeline>,
    wrong_lanes: HashSet<wgpu::ComputePipeline>,
}

pub(super) enum GpuResult {
    /// To its end or to a fault.
    Ran { shader: Arc<Shader>, time: Duration, fault: Option<Fault> },
    /// Memory is as it was before the launch.
    NotRun(Error),
    /// It met a limit that only the GPU has, and memory is as it was before the launch.
    Undone(Fault),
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
    has_subgroups: bool,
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
            right_lanes: HashSet::new(),
            wrong_lanes: HashSet::new(),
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
            let pipeline = prepared.kernel.pipeline.clone();
            if self.wrong_lanes.contains(&pipeline) && std::mem::take(&mut target.warp_subgroups) {
                continue;
            }
            match self.attempt(queued, position, prepared, memory, progress, output).await {
                GpuResult::Undone(fault)
                    if fault.kind == FaultKind::LaneLayout && target.warp_subgroups =>
                {
                    self.wrong_lanes.insert(pipeline);
                    target.warp_subgroups = false;
                }
                result => return result,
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
        let request = ShaderRequest::new(layout, launch, target, &self.options);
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
        let (general, has_subgroups) = (general.shader, target.warp_subgroups);
        Ok(Prepared { general, kernel, relocation, bindings, uniforms, written, has_subgroups })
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

    /// Runs it, and takes it back if another shader or the simulator should have a try.
    async fn attempt(
        &mut self,
        queued: &QueuedLaunch,
        position: usize,
        prepared: Prepared,
        memory: &mut Memory,
        progress: &Progress<'_>,
        output: &mut Output,
    ) -> GpuResult {
        let Prepared { kernel, written, .. } = &prepared;
        let falls_back = self.options.engine == Engine::Auto;
        let doubts_lanes = prepared.has_subgroups && !self.right_lanes.contains(&kernel.pipeline);
        let may_undo = doubts_lanes || (falls_back && self.may_meet_limit(&kernel.shader));
        let backup = match memory.back_up(written, may_undo).await {
            Ok(backup) => backup,
            Err(error) => return GpuResult::NotRun(error),
        };

        let result = self.run(queued, &prepared, memory, progress, &output.printed).await;
        let wants_undo = match &result {
            Err(error) => falls_back && error.kind() != ErrorKind::Cancelled,
            Ok((_, None, _)) => false,
            Ok((_, Some(fault), _)) if fault.kind == FaultKind::LaneLayout => {
                falls_back || prepared.has_subgroups
            }
            Ok((_, Some(fault), _)) => falls_back && is_limit(&fault.kind, &kernel.shader),
        };
        let is_undone = wants_undo && backup.is_complete;
        if is_undone {
            memory.restore(backup);
        } else {
            memory.written_on_gpu(written);
        }
        match result {
            Err(error) if is_undone => GpuResult::NotRun(error),
            Err(error) => GpuResult::Failed(error),
            Ok((_, Some(fault), _)) if is_undone => GpuResult::Undone(fault),
            Ok((time, fault, printed)) => {
                if doubts_lanes && fault.is_none() {
                    self.right_lanes.insert(kernel.pipeline.clone());
                }
                if self.options.specialise == Specialise::WhenSteady {
                    let once = time / queued.launch.repeat;
                    self.gpu.caches().variants.record(kernel, position, once);
                }
                output.printed.append(&printed);
                let fault = fault.map(|fault| prepared.relocation.fault(fault));
                GpuResult::Ran { shader: prepared.general, time, fault }
            }
        }
    }

    /// Gives the GPU's time, the fault if one ended the launch, and what it printed.
    async fn run(
        &self,
        queued: &QueuedLaunch,
        Prepared { kernel, bindings, uniforms, .. }: &Prepared,
        memory: &mut Memory,
        progress: &Progress<'_>,
        earlier: &Printed,
    ) -> Result<(Duration, Option<Fault>, Printed)> {
        let (gpu, launch) = (&*self.gpu, &*queued.launch);
        let slices = Slices { gpu, kernel, launch, bindings, uniforms, status: &self.status };
        let (time, fault) = slices.run(progress).await?;
        let printed = match &bindings.report {
            Some(report) if prints(&kernel.shader) => {
                printf::read(gpu, report, &kernel.shader, queued, memory, earlier).await?
            }
            _ => Printed::default(),
        };
        Ok((time, fault, printed))
    }

    /// Whether a run may show that only the simulator can do this launch.
    fn may_meet_limit(&self, shader: &Shader) -> bool {
        shader.tests_for(&FaultKind::StackOverflow)
            || shader.tests_for(&FaultKind::HeapExhausted)
            || shader.serial
            || prints(shader)
            || self.gpu.info.target.cuts_loops
    }
}

/// Whether the GPU engine may fault so where NVIDIA hardware would not. Where blocks run one at a
/// time, one that waits for a later one runs away.
fn is_limit(kind: &FaultKind, shader: &Shader) -> bool {
    use FaultKind::{HeapExhausted, LoopCut, Runaway, StackOverflow};
    matches!(kind, StackOverflow | HeapExhausted | LoopCut) || (*kind == Runaway && shader.serial)
}

fn prints(shader: &Shader) -> bool {
    shader.bindings.iter().any(|binding| binding.resource == Resource::Report { prints: true })
}
