//! Variants of a shader that have scalar arguments as constants, once those have stopped changing.
//!
//! A variant is compiled on a thread of its own, one at a time, and runs use the general shader
//! until it is ready. Variants have a cache to themselves, so they never push a general shader out.
//! Now and then a driver makes a variant slower, and then it is passed over.

use std::sync::{Arc, Weak};
use std::time::Duration;

use ptxplay_translator::Uniform;

use super::cache::Cache;
use super::device::Gpu;
use super::pipeline::Compiled;
use super::shaders::{ShaderKey, ShaderRequest};
use crate::dispatch::argument_word;
use crate::platform::{self, Shared};
use crate::{Result, Specialise};

/// Runs in which a variant may prove itself. Its first goes out in small slices, and so is slow.
const TRIALS: u32 = 3;

#[derive(Default)]
pub(crate) struct Variants {
    /// The fixable words of each launch when it last ran, by its position in its wait.
    last: Cache<(ShaderKey, usize), Vec<(Uniform, u32)>>,
    /// `None` for one that could not be built.
    built: Cache<ShaderKey, Option<Compiled>>,
    /// Alive while a thread compiles.
    compiling: Weak<()>,
    /// For a pipeline, and a launch's position.
    times: Cache<(wgpu::ComputePipeline, usize), Times>,
}

#[derive(Clone, Copy)]
struct Times {
    runs: u32,
    best: Duration,
    latest: Duration,
}

impl Variants {
    /// Notes how long one repetition of a launch took.
    pub fn record(&mut self, kernel: &Compiled, position: usize, latest: Duration) {
        let key = (kernel.pipeline.clone(), position);
        let (runs, best) = self.times.get(&key).map_or((0, latest), |old| (old.runs, old.best));
        self.times
            .insert(key, Times { runs: runs.saturating_add(1), best: best.min(latest), latest });
    }

    fn is_slower(&mut self, variant: &Compiled, general: &Compiled, position: usize) -> bool {
        let times =
            [variant, general].map(|kernel| self.times.get(&(kernel.pipeline.clone(), position)));
        matches!(times, [Some(variant), Some(general)] if variant.runs >= TRIALS && variant.best > general.latest)
    }
}

impl Gpu {
    /// What to run in place of `general`, if anything.
    pub(crate) async fn variant(
        self: &Shared<Self>,
        general: &Compiled,
        mut request: ShaderRequest,
        arguments: &[Vec<u8>],
        position: usize,
        when: Specialise,
    ) -> Result<Option<Compiled>> {
        let with_bits = |&word: &Uniform| Some((word, argument_word(arguments, word)?));
        let mut fixed: Vec<_> = general.shader.fixable.iter().filter_map(with_bits).collect();
        if when == Specialise::WhenSteady {
            let (key, last) = ((request.key(false), position), &mut self.caches().variants.last);
            let before = last.get(&key).unwrap_or_default();
            last.insert(key, fixed.clone());
            fixed.retain(|word| before.contains(word));
        }
        if fixed.is_empty() {
            return Ok(None);
        }
        request.facts.fixed = fixed;
        let known = self.caches().variants.built.get(&request.key(false));
        if let Some(known) = known {
            let is_slower =
                |variant: &Compiled| self.caches().variants.is_slower(variant, general, position);
            return Ok(known.filter(|variant| when == Specialise::Always || !is_slower(variant)));
        }
        if when == Specialise::Always {
            return self.build_variant(&request).await.map(Some);
        }
        let (gpu, alive) = (self.clone(), Arc::new(()));
        let compiling = &mut self.caches().variants.compiling;
        if compiling.strong_count() == 0 {
            *compiling = Arc::downgrade(&alive);
            platform::spawn(|| async move {
                if gpu.build_variant(&request).await.is_err() {
                    gpu.caches().variants.built.insert(request.key(false), None);
                }
                drop(alive);
            });
        }
        Ok(None)
    }

    /// Whether compiling can go on beside runs. A page's pipelines are compiled in turn with its
    /// dispatches, and a software driver finishes compiling at the first of those.
    pub(crate) fn compiles_aside(&self) -> bool {
        !cfg!(target_arch = "wasm32") && !self.info.is_software
    }

    async fn build_variant(&self, request: &ShaderRequest) -> Result<Compiled> {
        let shader = request.translate()?.shader;
        let checks = self.host_checks(&shader, request.options.checked);
        let (pipeline, layout) = self.build(&shader, checks).await?;
        let compiled = Compiled { shader, pipeline, layout };
        self.caches().variants.built.insert(request.key(false), Some(compiled.clone()));
        Ok(compiled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::call::Layout;
    use crate::{Address, GpuPool, KernelArgument, KernelLaunch, Limits, Options, Program};

    const PTX: &str = ".version 8.0\n.target sm_75\n.address_size 64
        .entry k(.param .u64 out, .param .u32 a, .param .u32 b) {
        .reg .b32 %a, %b; .reg .b64 %out;
        ld.param.u64 %out, [out]; ld.param.u32 %a, [a]; ld.param.u32 %b, [b];
        st.global.v2.u32 [%out], {%a, %b}; ret; }";

    #[test]
    fn only_arguments_that_stay_the_same_are_fixed_and_no_run_waits() {
        let program = Program::parse("k.ptx", PTX).unwrap();
        let addresses = ptxplay_ptx::AddressMap::new(&program.modules()[0], 1).unwrap();
        let out = KernelArgument::pointer(Address(addresses.address(addresses.buffer(0))));
        let layout = Layout { program, module: 0, addresses, labels: vec![String::new()] };
        let gpu = pollster::block_on(GpuPool::new().gpu(Limits::Adapter)).unwrap();
        // Gives how many arguments are still uniforms in the variant, if one is ready. The
        // general shader is said to take 2 ms, and a variant this long.
        let milliseconds = std::cell::Cell::new(1);
        let run = |a: u32, b: u32| {
            let [a, b] = [a, b].map(|word| KernelArgument::scalar(word.to_le_bytes()));
            let kernel = &layout.program.kernels()[0];
            let launch = KernelLaunch::new(kernel, [1; 3], [1; 3], vec![out.clone(), a, b]);
            let request =
                ShaderRequest::new(&layout, &launch, &gpu.info.target, &Options::default());
            let (shader, mut time) = (request.translate().unwrap().shader, Duration::ZERO);
            let general = pollster::block_on(gpu.compile(&shader, true, &mut time)).unwrap();
            let (arguments, when) = (launch.argument_bytes(), Specialise::WhenSteady);
            let variant = pollster::block_on(gpu.variant(&general, request, &arguments, 0, when));
            while gpu.caches().variants.compiling.strong_count() > 0 {
                std::thread::sleep(Duration::from_millis(1));
            }
            let variant = variant.unwrap();
            let (ran, time) = variant.as_ref().map_or((&general, 2), |it| (it, milliseconds.get()));
            gpu.caches().variants.record(ran, 0, Duration::from_millis(time));
            variant.map(|variant| variant.shader.fixable.len())
        };
        assert_eq!([run(1, 2), run(3, 4), run(5, 6)], [None; 3]);
        assert_eq!([run(5, 6), run(5, 6)], [None, Some(0)]);
        assert_eq!([run(5, 7), run(5, 8), run(5, 9)], [None, Some(1), Some(1)]);
        assert_eq!([run(5, 10), run(5, 11), run(6, 12)], [Some(1), Some(1), None]);

        milliseconds.set(3);
        let slower = [(); 6].map(|()| run(7, 13));
        assert_eq!(slower, [None, None, Some(0), Some(0), Some(0), None]);
    }
}
