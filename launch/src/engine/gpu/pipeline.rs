//! From a launch to a compute pipeline, with both halves cached.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use ptxplay_ptx::FunctionId;
use ptxplay_translator::{self as translator, LaunchFacts, Resource, Shader, Target};
use web_time::Instant;

use super::device::Gpu;
use super::variants::Variants;
use crate::Step;
use crate::job::Plan;
use ptxplay_runtime::{Limits, Result};

/// A kernel that is ready to dispatch.
#[derive(Clone)]
pub(super) struct Compiled {
    pub shader: Arc<Shader>,
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

/// Time spent on what was not in the caches.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuildTimes {
    pub translate: Duration,
    pub compile: Duration,
}

#[derive(Default)]
pub(crate) struct Caches {
    pub times: BuildTimes,
    shaders: Cache<Request, Arc<Shader>>,
    /// By text, so that an edit which leaves the WGSL as it was compiles nothing.
    pipelines: Cache<(String, HostChecks), (wgpu::ComputePipeline, wgpu::BindGroupLayout)>,
    /// How many workgroups one submission ran, by a hash of the launch.
    pub(super) paces: Cache<u64, u64>,
    pub(super) variants: Variants,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Request {
    program: u64,
    kernel: (usize, FunctionId),
    facts: LaunchFacts,
    target: Target,
    options: translator::Options,
}

impl Request {
    pub fn new(plan: &Plan, step: &Step, target: &Target, options: &translator::Options) -> Self {
        Self {
            program: plan.program.id(),
            kernel: (step.kernel.module, step.kernel.id),
            facts: step.facts.clone(),
            target: target.clone(),
            options: options.clone(),
        }
    }
}

/// Which of wgpu's own checks a shader is compiled with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HostChecks {
    bounds: bool,
    loops: bool,
}

/// Keeps what was used lately: when the young generation is full, the old one is dropped.
pub(super) struct Cache<K, V> {
    young: HashMap<K, V>,
    old: HashMap<K, V>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { young: HashMap::new(), old: HashMap::new() }
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    const GENERATION: usize = 32;

    pub fn get(&mut self, key: &K) -> Option<V> {
        if let Some((key, value)) = self.old.remove_entry(key) {
            self.insert(key, value);
        }
        self.young.get(key).cloned()
    }

    pub fn insert(&mut self, key: K, value: V) {
        if self.young.len() >= Self::GENERATION {
            self.old = std::mem::take(&mut self.young);
        }
        self.old.remove(&key);
        self.young.insert(key, value);
    }
}

impl Gpu {
    pub fn caches(&self) -> MutexGuard<'_, Caches> {
        self.caches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn compile(
        &self,
        plan: &Plan,
        step: &Step,
        target: &Target,
        options: &translator::Options,
    ) -> Result<Compiled> {
        let request = Request::new(plan, step, target, options);
        let known = self.caches().shaders.get(&request);
        let shader = match known {
            Some(shader) => shader,
            None => {
                let start = Instant::now();
                let shader = Arc::new(plan.translate(step, target, options)?);
                self.caches().times.translate += start.elapsed();
                self.caches().shaders.insert(request, shader.clone());
                ptxplay_runtime::platform::yield_to_event_loop().await;
                shader
            }
        };

        let key = (shader.wgsl.clone(), self.host_checks(&shader, options.checked));
        let known = self.caches().pipelines.get(&key);
        let (pipeline, layout) = match known {
            Some(built) => built,
            None => {
                let start = Instant::now();
                let built = self.build(&shader, key.1).await?;
                self.caches().times.compile += start.elapsed();
                self.caches().pipelines.insert(key, built.clone());
                built
            }
        };
        Ok(Compiled { shader, pipeline, layout })
    }

    /// A software adapter runs shaders in this process, so there a stray index, or the licence
    /// that an endless loop gives its compiler, could reach the host's memory.
    pub(super) fn host_checks(&self, shader: &Shader, checked: bool) -> HostChecks {
        let may_drop = self.limits == Limits::Adapter && !cfg!(target_arch = "wasm32");
        let is_apart = !self.info.is_software;
        HostChecks {
            bounds: !(may_drop && is_apart && (shader.self_checked || !checked)),
            loops: !(may_drop && (if checked { shader.self_checked } else { is_apart })),
        }
    }

    pub(super) async fn build(
        &self,
        shader: &Shader,
        checks: HostChecks,
    ) -> Result<(wgpu::ComputePipeline, wgpu::BindGroupLayout)> {
        let entries = (0..).zip(&shader.bindings).map(|(binding, bound)| {
            let is_uniform = bound.resource == Resource::Uniforms;
            let ty = match is_uniform {
                true => wgpu::BufferBindingType::Uniform,
                false => wgpu::BufferBindingType::Storage { read_only: !bound.writable },
            };
            wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty,
                    has_dynamic_offset: is_uniform,
                    min_binding_size: None,
                },
                count: None,
            }
        });
        let entries: Vec<_> = entries.collect();
        let device = &self.device;
        let mut module = None;
        let built = self.scoped(|| {
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            let group = device.create_bind_group_layout(&descriptor);
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&group)],
                immediate_size: 0,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: module.insert(self.module(&shader.wgsl, checks)),
                entry_point: None,
                // Shared memory starts undefined in CUDA too.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            });
            (pipeline, group)
        });
        match (built.await, module) {
            (Err(error), Some(module)) => Err(with_compiler_messages(error, &module, shader).await),
            (result, _) => result,
        }
    }

    #[allow(unsafe_code)]
    fn module(&self, wgsl: &str, checks: HostChecks) -> wgpu::ShaderModule {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        };
        let checks = wgpu::ShaderRuntimeChecks {
            bounds_checks: checks.bounds,
            force_loop_bounding: checks.loops,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: `host_checks` drops a check only where the shader makes its own, or where the
        // user asked for that and the shader runs outside this process's address space.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }
}

/// Error scopes leave out what the shader compiler said.
async fn with_compiler_messages(
    mut error: ptxplay_runtime::Error,
    module: &wgpu::ShaderModule,
    shader: &Shader,
) -> ptxplay_runtime::Error {
    let said = module.get_compilation_info().await.messages;
    let said = said.iter().find(|said| said.message_type == wgpu::CompilationMessageType::Error);
    if let (Some(said), [message, ..]) = (said, error.messages_mut()) {
        let line = said
            .location
            .and_then(|at| shader.ptx_lines.get(at.line_number.checked_sub(1)? as usize));
        let from = line.filter(|&&line| line != 0).map(|line| format!(" for PTX line {line}"));
        message.text = format!("the GPU's compiler refused the WGSL{}", from.unwrap_or_default());
        message.help = Some(said.message.trim().to_owned());
    }
    error
}
