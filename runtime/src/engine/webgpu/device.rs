//! A wgpu device of our own, and waiting for it without losing an error.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use futures_channel::oneshot;
use ptxplay_translator::Target;
use wgpu::Features;

use super::pipeline::Caches;
use super::probe;
use crate::dispatch::padded;
use crate::{Error, ErrorKind, Limits, Message, Result};

/// Every buffer's size is a multiple of this, as `cudaMalloc`'s addresses are. wgpu packs buffers
/// end to end, so one small buffer would put the next off its cache lines: that cost a kernel on
/// bytes a fifth of its speed.
const BUFFER_GRAIN: u64 = 256;

/// An open GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// The adapter, its API and its driver.
    pub name: String,
    /// Whether the adapter computes on the CPU.
    pub is_software: bool,
    /// Its limits and features, and what a probe found of its behaviour.
    pub target: Target,
}

pub(crate) struct Gpu {
    pub info: Adapter,
    pub(crate) limits: Limits,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) caches: Mutex<Caches>,
    /// Written to the queue since the last wait.
    pub(crate) unsent_bytes: AtomicUsize,
    /// Why the device can no longer be trusted.
    lost: Arc<OnceLock<String>>,
}

impl Gpu {
    pub async fn open(limits: Limits) -> Result<Self> {
        let unavailable = |text: String| Error::plain(ErrorKind::Unavailable, text);
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // Debug builds would otherwise load validation layers, and behave unlike releases.
        descriptor.flags = wgpu::InstanceFlags::empty();
        let missing = match cfg!(target_arch = "wasm32") {
            true => "this browser offers no WebGPU adapter",
            false => "no GPU adapter was found",
        };
        #[cfg(target_arch = "wasm32")]
        if !wgpu::util::is_browser_webgpu_supported().await {
            return Err(unavailable(missing.to_owned()));
        }
        let instance = wgpu::Instance::new(descriptor.with_env());
        let power_preference =
            wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let request = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = instance.request_adapter(&request).await;
        let adapter = adapter.map_err(|_| unavailable(missing.to_owned()))?;
        let about = adapter.get_info();

        let (wanted, required_limits) = match limits {
            Limits::Adapter => (optional_features(&about), adapter.limits()),
            Limits::Baseline => (Features::empty(), wgpu::Limits::defaults()),
        };
        let required_features = adapter.features() & (wanted | Features::TIMESTAMP_QUERY);
        let request =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let name = name(&about);
        let opened = adapter.request_device(&request).await;
        let (device, queue) =
            opened.map_err(|error| unavailable(format!("cannot open {name}: {error}")))?;

        let lost = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (lost.clone(), lost.clone());
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(why));
        // No run can be told of an error outside every scope, so none may trust the device.
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        let is_software = about.device_type == wgpu::DeviceType::Cpu;
        let info = Adapter { name, is_software, target: target(&device) };
        let mut gpu = Self {
            info,
            limits,
            device,
            queue,
            caches: Mutex::default(),
            unsent_bytes: AtomicUsize::new(0),
            lost,
        };
        gpu.info.target = probe::run(&gpu).await?;
        Ok(gpu)
    }

    pub fn is_lost(&self) -> bool {
        self.lost.get().is_some()
    }

    /// Does `work` and catches its errors. The scopes are closed before anything is awaited, so
    /// runs that share the device never see each other's.
    pub(crate) async fn scoped<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [outer, middle, inner] =
            [Validation, Internal, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let value = work();
        for popped in [inner.pop(), middle.pop(), outer.pop()] {
            let Some(error) = popped.await else { continue };
            self.check_alive()?;
            let message = match error {
                wgpu::Error::OutOfMemory { .. } => Message::error("the GPU ran out of memory"),
                other => Message::error("the GPU refused the work").help(other.to_string()),
            };
            return Err(Error::new(ErrorKind::Device, [message]));
        }
        self.check_alive().map(|()| value)
    }

    /// Submits what `record` encodes, which must end by filling `staging`, and gives the first
    /// `length` bytes of that to `take`.
    pub(crate) async fn submit_and_read<T>(
        &self,
        staging: &wgpu::Buffer,
        length: u64,
        record: impl FnOnce(&mut wgpu::CommandEncoder),
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        self.unsent_bytes.store(0, Ordering::Relaxed);
        let (sender, mapped) = oneshot::channel();
        let submission = self.scoped(|| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record(&mut encoder);
            let submission = self.queue.submit([encoder.finish()]);
            staging.map_async(wgpu::MapMode::Read, ..length, |result| _ = sender.send(result));
            submission
        });
        let submission_index = submission.await?;
        // Natively waiting runs the callback. A browser does so itself, and refuses to wait.
        let poll = match cfg!(target_arch = "wasm32") {
            true => wgpu::PollType::Poll,
            false => wgpu::PollType::Wait { submission_index, timeout: None },
        };
        let wait = || self.device.poll(poll);
        let waited = std::panic::catch_unwind(std::panic::AssertUnwindSafe(wait));
        let failure = |why: String| {
            _ = self.lost.set(why);
            self.loss()
        };
        // wgpu panics when it finds the device lost while it waits.
        waited
            .map_err(|_| failure("it stopped answering".to_owned()))?
            .map_err(|e| failure(e.to_string()))?;
        mapped.await.map_err(|e| failure(e.to_string()))?.map_err(|e| failure(e.to_string()))?;
        let value = take(&staging.get_mapped_range(..length).map_err(|e| failure(e.to_string()))?);
        staging.unmap();
        self.check_alive().map(|()| value)
    }

    pub(crate) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = size.next_multiple_of(BUFFER_GRAIN);
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// Zeroed, and padded as shaders expect.
    pub(crate) fn storage(&self, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.buffer(padded(size), Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    pub(crate) fn staging(&self, size: u64) -> wgpu::Buffer {
        self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    /// The most bytes that one storage binding may have.
    pub fn largest_binding(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into())
            & !(BUFFER_GRAIN - 1)
    }

    fn check_alive(&self) -> Result<()> {
        if self.is_lost() { Err(self.loss()) } else { Ok(()) }
    }

    fn loss(&self) -> Error {
        let why = self.lost.get().and_then(|why| why.lines().next()).unwrap_or("no reason given");
        let help = "systems reset a GPU when one block runs for seconds; the next run reopens it";
        let message = Message::error(format!("the GPU device was lost ({why})"));
        Error::new(ErrorKind::Device, [message.help(help.to_owned())])
    }
}

fn optional_features(about: &wgpu::AdapterInfo) -> Features {
    let types = Features::SHADER_F64 | Features::SHADER_INT64;
    let atomics = Features::SHADER_FLOAT32_ATOMIC | Features::SHADER_INT64_ATOMIC_ALL_OPS;
    let has_warps = (about.subgroup_min_size, about.subgroup_max_size) == (32, 32);
    types | atomics | if has_warps { Features::SUBGROUP } else { Features::empty() }
}

fn target(device: &wgpu::Device) -> Target {
    let (limits, features) = (device.limits(), device.features());
    let mut target = Target::default();
    target.max_invocations =
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    target.max_workgroup_bytes = limits.max_compute_workgroup_storage_size;
    target.max_storage_buffers = limits.max_storage_buffers_per_shader_stage;
    target.browser = cfg!(target_arch = "wasm32");
    target.warp_subgroups = features.contains(Features::SUBGROUP);
    // Metal leaves that to wgpu's own checks, which a checked shader is compiled without.
    target.robust_buffers = !cfg!(target_vendor = "apple");
    target.f64 = features.contains(Features::SHADER_F64);
    target.i64 = features.contains(Features::SHADER_INT64);
    target.f32_atomics = features.contains(Features::SHADER_FLOAT32_ATOMIC);
    target.i64_atomics = features.contains(Features::SHADER_INT64_ATOMIC_ALL_OPS);
    target
}

fn name(about: &wgpu::AdapterInfo) -> String {
    // Browsers may keep the adapter's name to themselves.
    let adapter = if about.name.is_empty() { "the browser's adapter" } else { &about.name };
    let api = match about.backend {
        wgpu::Backend::BrowserWebGpu => "WebGPU".to_owned(),
        backend => format!("{backend:?}"),
    };
    format!("{adapter} on {api}")
}

#[cfg(test)]
mod tests {
    use crate::{GpuPool, Limits};

    #[test]
    fn a_lost_device_is_an_error_and_is_then_replaced() {
        pollster::block_on(async {
            let pool = GpuPool::new();
            let gpu = pool.gpu(Limits::Adapter).await.unwrap();
            let buffer = gpu.storage(4);
            gpu.device.destroy();
            let error = gpu.read(&buffer, 0..4).await.unwrap_err();
            assert!(error.to_string().contains("device was lost"), "{error}");

            let gpu = pool.gpu(Limits::Adapter).await.unwrap();
            assert_eq!(gpu.read(&gpu.storage(4), 0..4).await.unwrap(), [0; 4]);
        });
    }
}
