//! A wgpu device of our own, and waiting for it without losing an error.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures_channel::oneshot;
use ptxplay_translator::Target;
use wgpu::Features;

use super::pace::LONGEST_BLOCK;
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
    /// About how many instructions it runs in a second, over all threads.
    pub(crate) speed: u64,
    /// What the wait for any work takes, if there are no timestamps to tell the two apart.
    pub(crate) latency: Duration,
    /// How long a block may run, if a watchdog may reset the device.
    pub(crate) longest_block: Option<Duration>,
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
        let adapter = find_adapter().await?;
        Self::open_as(&adapter, &adapter.get_info(), limits).await
    }

    /// `about` is what the adapter says of itself.
    pub async fn open_as(
        adapter: &wgpu::Adapter,
        about: &wgpu::AdapterInfo,
        limits: Limits,
    ) -> Result<Self> {
        let (wanted, required_limits) = match limits {
            Limits::Adapter => (optional_features(about), adapter.limits()),
            Limits::Baseline => (Features::empty(), wgpu::Limits::defaults()),
        };
        let required_features = adapter.features() & (wanted | Features::TIMESTAMP_QUERY);
        let request =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let name = name(about);
        let refusal = |why: String| unavailable(format!("cannot open {name}: {why}"));
        #[cfg(not(target_arch = "wasm32"))]
        let opened = adapter.request_device(&request);
        #[cfg(target_arch = "wasm32")]
        let opened = super::older_browsers::with_needed_limits(|| adapter.request_device(&request))
            .map_err(|error| refusal(format!("{error:?}")))?;
        let (device, queue) = opened.await.map_err(|error| refusal(error.to_string()))?;

        let lost = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (lost.clone(), lost.clone());
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(why));
        // No run can be told of an error outside every scope, so none may trust the device.
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        let is_software = about.device_type == wgpu::DeviceType::Cpu;
        let info = Adapter { name, is_software, target: target(&device, about, limits) };
        let has_watchdog = !is_software || cfg!(target_arch = "wasm32");
        let mut gpu = Self {
            info,
            limits,
            speed: 0,
            latency: Duration::ZERO,
            longest_block: has_watchdog.then_some(LONGEST_BLOCK),
            device,
            queue,
            caches: Mutex::default(),
            unsent_bytes: AtomicUsize::new(0),
            lost,
        };
        gpu.info.target = probe::run(&gpu).await?;
        gpu.speed = probe::speed(&gpu).await?;
        if !required_features.contains(Features::TIMESTAMP_QUERY) {
            gpu.latency = probe::latency(&gpu).await?;
        }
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

pub(crate) async fn find_adapter() -> Result<wgpu::Adapter> {
    let missing = || {
        unavailable(match () {
            () if cfg!(target_arch = "wasm32") => "this browser offers no WebGPU adapter",
            () if cfg!(windows) => {
                "no GPU adapter was found: Vulkan has no driver here, and DirectX 12 needs \
                 dxcompiler.dll beside the program"
            }
            () => "no GPU adapter was found",
        })
    };
    #[cfg(target_arch = "wasm32")]
    if !wgpu::util::is_browser_webgpu_supported().await
        || super::older_browsers::supply_adapter_info().is_err()
    {
        return Err(missing());
    }
    let instance = wgpu::Instance::new(instance_descriptor());
    let power_preference =
        wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let request = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance.request_adapter(&request).await.map_err(|_| missing())
}

fn instance_descriptor() -> wgpu::InstanceDescriptor {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    // Debug builds would otherwise load validation layers, and behave unlike releases.
    descriptor.flags = wgpu::InstanceFlags::empty();
    // Without DXC, wgpu would fall back to FXC, on which our shaders have never been tried. This
    // way DirectX offers no adapter, and Vulkan or the simulator does the work.
    descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::default_dynamic_dxc();
    descriptor.with_env()
}

fn unavailable(text: impl Into<String>) -> Error {
    Error::plain(ErrorKind::Unavailable, text)
}

fn optional_features(about: &wgpu::AdapterInfo) -> Features {
    let types = Features::SHADER_F64 | Features::SHADER_INT64;
    let atomics = Features::SHADER_FLOAT32_ATOMIC | Features::SHADER_INT64_ATOMIC_ALL_OPS;
    // Metal reports 4 to 64 lanes whatever the GPU, so there a probe decides.
    let has_warps = !subgroups_vary(about) || about.backend == wgpu::Backend::Metal;
    types | atomics | if has_warps { Features::SUBGROUP } else { Features::empty() }
}

fn subgroups_vary(about: &wgpu::AdapterInfo) -> bool {
    (about.subgroup_min_size, about.subgroup_max_size) != (32, 32)
}

fn target(device: &wgpu::Device, about: &wgpu::AdapterInfo, asked: Limits) -> Target {
    let (limits, features) = (device.limits(), device.features());
    let mut target = Target::default();
    target.max_invocations =
        limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
    target.max_workgroup_bytes = limits.max_compute_workgroup_storage_size;
    target.max_storage_buffers = limits.max_storage_buffers_per_shader_stage;
    target.browser = cfg!(target_arch = "wasm32");
    target.warp_subgroups = features.contains(Features::SUBGROUP);
    target.subgroups_vary = target.warp_subgroups && subgroups_vary(about);
    // A browser may have any version of naga.
    target.uniform_atomic_loads = !target.browser && asked == Limits::Adapter;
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
    fn directx_never_falls_back_to_fxc() {
        let compiler = super::instance_descriptor().backend_options.dx12.shader_compiler;
        assert!(matches!(compiler, wgpu::Dx12Compiler::DynamicDxc { .. }), "{compiler:?}");
    }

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
