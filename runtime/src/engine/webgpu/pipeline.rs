//! From a shader to a compute pipeline.

use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use ptxplay_translator::{Resource, Shader};
use web_time::Instant;

use super::cache::Cache;
use super::device::Gpu;
use super::pace::Pace;
use super::variants::Variants;
use crate::{Error, Limits, Result};

/// A kernel that is ready to dispatch.
#[derive(Clone)]
pub(crate) struct Compiled {
    pub shader: Arc<Shader>,
    pub pipeline: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

#[derive(Default)]
pub(crate) struct Caches {
    /// By text, so that an edit which leaves the WGSL as it was compiles nothing.
    pipelines: Cache<(String, HostChecks), (wgpu::ComputePipeline, wgpu::BindGroupLayout)>,
    /// By a hash of the launch.
    pub(crate) paces: Cache<u64, Pace>,
    pub(crate) variants: Variants,
}

/// Which of wgpu's own checks a shader is compiled with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HostChecks {
    bounds: bool,
    loops: bool,
}

impl Gpu {
    pub(crate) fn caches(&self) -> MutexGuard<'_, Caches> {
        self.caches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds to `time`, unless the pipeline is known.
    pub(crate) async fn compile(
        &self,
        shader: &Arc<Shader>,
        checked: bool,
        time: &mut Duration,
    ) -> Result<Compiled> {
        let key = (shader.wgsl.clone(), self.host_checks(shader, checked));
        let known = self.caches().pipelines.get(&key);
        let (pipeline, layout) = match known {
            Some(built) => built,
            None => {
                let start = Instant::now();
                let built = self.build(shader, key.1).await?;
                *time += start.elapsed();
                self.caches().pipelines.insert(key, built.clone());
                built
            }
        };
        Ok(Compiled { shader: shader.clone(), pipeline, layout })
    }

    /// A software adapter runs shaders in this process, so there a stray index, or the licence
    /// that an endless loop gives its compiler, could reach the host's memory.
    pub(crate) fn host_checks(&self, shader: &Shader, checked: bool) -> HostChecks {
        let may_drop = self.limits == Limits::Adapter && !cfg!(target_arch = "wasm32");
        let is_apart = !self.info.is_software;
        HostChecks {
            bounds: !(may_drop && is_apart && (shader.self_checked || !checked)),
            loops: !(may_drop && (if checked { shader.self_checked } else { is_apart })),
        }
    }

    pub(crate) async fn build(
        &self,
        shader: &Shader,
        checks: HostChecks,
    ) -> Result<(wgpu::ComputePipeline, wgpu::BindGroupLayout)> {
        #[cfg(target_arch = "wasm32")]
        let _cached = self.precompile(shader).await;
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
    mut error: Error,
    module: &wgpu::ShaderModule,
    shader: &Shader,
) -> Error {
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
