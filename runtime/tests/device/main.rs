//! `Device`, on the simulator and on the GPU.

mod fallback;
mod launches;
mod memory;
mod record;
mod shaders;

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use ptxplay_runtime::{
    Address, Control, Device, DeviceDescriptor, Engine, GpuPool, KernelArgument, KernelLaunch,
    Options, Program, Result,
};

const ENGINES: [Engine; 2] = [Engine::Sim, Engine::Gpu];

static PROGRAM: LazyLock<Program> =
    LazyLock::new(|| Program::compile("kernels.cu", include_str!("kernels.cu")).unwrap());

/// A device that has loaded `kernels.cu`, with calls that block.
struct Host(Device);

impl Host {
    fn on(engine: Engine) -> Self {
        static POOL: LazyLock<GpuPool> = LazyLock::new(GpuPool::new);
        Self::in_pool(&POOL, &Options::on(engine))
    }

    fn in_pool(pool: &GpuPool, options: &Options) -> Self {
        let descriptor =
            DeviceDescriptor { record: true, ..DeviceDescriptor::new(&PROGRAM, options) };
        Self(Device::load(pool, descriptor).unwrap())
    }

    /// A new allocation that holds `values`.
    fn ints(&mut self, values: &[i32]) -> Address {
        let address = self.allocate(4 * values.len()).unwrap();
        self.write(address, bytes(values)).unwrap();
        address
    }

    fn get(&mut self, address: Address, count: usize) -> Vec<i32> {
        let bytes = pollster::block_on(self.read(address, 4 * count)).unwrap();
        bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
    }

    fn symbol(&self, name: &str) -> Address {
        let module = &PROGRAM.modules()[0];
        let id = module.variable_ids().find(|&id| module[id].name == name);
        self.variable(id.unwrap()).unwrap()
    }

    /// Queues one block of a kernel that takes pointers, and then integers.
    fn start(&mut self, kernel: &str, threads: u32, pointers: &[Address], integers: &[i32]) {
        self.launch(launch(kernel, threads, pointers, integers)).unwrap();
    }

    fn finish(&mut self) -> Result<()> {
        pollster::block_on(self.wait(&Control::new()))
    }

    /// What ran each launch since this was last asked.
    fn engines(&mut self) -> Vec<Engine> {
        self.take_output().launches.iter().map(|report| report.engine).collect()
    }
}

impl Deref for Host {
    type Target = Device;
    fn deref(&self) -> &Device {
        &self.0
    }
}

impl DerefMut for Host {
    fn deref_mut(&mut self) -> &mut Device {
        &mut self.0
    }
}

fn launch(kernel: &str, threads: u32, pointers: &[Address], integers: &[i32]) -> KernelLaunch {
    let pointers = pointers.iter().copied().map(KernelArgument::pointer);
    let integers = integers.iter().map(|value| KernelArgument::scalar(value.to_le_bytes()));
    let arguments = pointers.chain(integers).collect();
    KernelLaunch::new(PROGRAM.kernel(kernel).unwrap(), [1; 3], [threads, 1, 1], arguments)
}

fn bytes(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, part: &str) {
    let Err(error) = result else { panic!("accepted; expected an error with {part:?}") };
    assert!(error.to_string().contains(part), "expected {part:?} in:\n{error}");
}
