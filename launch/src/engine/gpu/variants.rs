//! Variants of a shader that have scalar arguments as constants, once those have stopped changing.
//!
//! A variant is compiled on a thread of its own, one at a time, and runs use the general shader
//! until it is ready. Variants have a cache to themselves, so they never push a general shader out.
//! Now and then a driver makes a variant slower, and then it is passed over.

use std::sync::{Arc, Weak};
use std::time::Duration;

use ptxplay_translator::{self as translator, Target, Uniform};

use super::bindings::argument_word;
use super::device::Gpu;
use super::pipeline::{Cache, Compiled, Request};
use crate::Step;
use crate::job::Plan;
use ptxplay_runtime::platform::{self, Shared};
use ptxplay_runtime::{Result, Specialise};

/// Runs in which a variant may prove itself. Its first goes out in small slices, and so is slow.
const TRIALS: u32 = 3;

#[derive(Default)]
pub(super) struct Variants {
    /// The fixable words of each launch when it last ran, by its number in its job.
    last: Cache<(Request, usize), Vec<(Uniform, u32)>>,
    /// `None` for one that could not be built.
    built: Cache<Request, Option<Compiled>>,
    /// Alive while a thread compiles.
    compiling: Weak<()>,
    /// For a pipeline, and a launch's number.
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
    pub fn record(&mut self, kernel: &Compiled, launch: usize, latest: Duration) {
        let key = (kernel.pipeline.clone(), launch);
        let (runs, best) = self.times.get(&key).map_or((0, latest), |old| (old.runs, old.best));
        self.times
            .insert(key, Times { runs: runs.saturating_add(1), best: best.min(latest), latest });
    }

    fn is_slower(&mut self, variant: &Compiled, general: &Compiled, launch: usize) -> bool {
        let times =
            [variant, general].map(|kernel| self.times.get(&(kernel.pipeline.clone(), launch)));
        matches!(times, [Some(variant), Some(general)] if variant.runs >= TRIALS && variant.best > general.latest)
    }
}

/// A launch, with all that its shader depends on.
#[derive(Clone)]
pub(super) struct Subject {
    pub plan: Arc<Plan>,
    pub step: Step,
    pub target: Target,
    pub options: translator::Options,
}

impl Subject {
    fn request(&self) -> Request {
        Request::new(&self.plan, &self.step, &self.target, &self.options)
    }
}

impl Gpu {
    /// What to run in place of `general`, if anything.
    pub(super) async fn variant(
        self: &Shared<Self>,
        general: &Compiled,
        mut subject: Subject,
        when: Specialise,
    ) -> Result<Option<Compiled>> {
        let with_bits = |&word: &Uniform| Some((word, argument_word(&subject.step, word)?));
        let mut fixed: Vec<_> = general.shader.fixable.iter().filter_map(with_bits).collect();
        if when == Specialise::WhenSteady {
            let (key, last) =
                ((subject.request(), subject.step.number), &mut self.caches().variants.last);
            let before = last.get(&key).unwrap_or_default();
            last.insert(key, fixed.clone());
            fixed.retain(|word| before.contains(word));
        }
        if fixed.is_empty() {
            return Ok(None);
        }
        subject.step.facts.fixed = fixed;
        let known = self.caches().variants.built.get(&subject.request());
        if let Some(known) = known {
            let is_slower = |variant: &Compiled| {
                self.caches().variants.is_slower(variant, general, subject.step.number)
            };
            return Ok(known.filter(|variant| when == Specialise::Always || !is_slower(variant)));
        }
        if when == Specialise::Always {
            return self.build_variant(&subject).await.map(Some);
        }
        let (gpu, alive) = (self.clone(), Arc::new(()));
        let compiling = &mut self.caches().variants.compiling;
        if compiling.strong_count() == 0 {
            *compiling = Arc::downgrade(&alive);
            platform::spawn(|| async move {
                if gpu.build_variant(&subject).await.is_err() {
                    gpu.caches().variants.built.insert(subject.request(), None);
                }
                drop(alive);
            });
        }
        Ok(None)
    }

    /// Whether compiling can go on beside runs. A page's pipelines are compiled in turn with its
    /// dispatches, and a software driver finishes compiling at the first of those.
    pub(super) fn compiles_aside(&self) -> bool {
        !cfg!(target_arch = "wasm32") && !self.info.is_software
    }

    async fn build_variant(&self, subject: &Subject) -> Result<Compiled> {
        let Subject { plan, step, target, options } = subject;
        let shader = Arc::new(plan.translate(step, target, options)?);
        let checks = self.host_checks(&shader, options.checked);
        let (pipeline, layout) = self.build(&shader, checks).await?;
        let compiled = Compiled { shader, pipeline, layout };
        self.caches().variants.built.insert(subject.request(), Some(compiled.clone()));
        Ok(compiled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Job, MemoryFiles, Runner};
    use ptxplay_runtime::{Limits, Options};

    const PTX: &str = ".version 8.0\n.target sm_75\n.address_size 64
        .entry k(.param .u64 out, .param .u32 a, .param .u32 b) {
        .reg .b32 %a, %b; .reg .b64 %out;
        ld.param.u64 %out, [out]; ld.param.u32 %a, [a]; ld.param.u32 %b, [b];
        st.global.v2.u32 [%out], {%a, %b}; ret; }";
    const LAUNCH: &str = "format = 1\nptx = 'k.ptx'\nbuffers.out = { type = 'u32', shape = [2] }
        [[launches]]\nkernel = 'k'\ngrid = [1]\nblock = [1]\nargs = ['out', 0, 0]";

    #[test]
    fn only_arguments_that_stay_the_same_are_fixed_and_no_run_waits() {
        let mut files = MemoryFiles::default();
        files.insert("k.ptx", PTX.as_bytes().to_vec());
        let plan = Job::from_toml("launch.toml", LAUNCH, &files).unwrap().plan;
        let gpu = pollster::block_on(Runner::new().gpu(Limits::Adapter)).unwrap();
        // Gives how many arguments are still uniforms in the variant, if one is ready. The
        // general shader is said to take 2 ms, and a variant this long.
        let milliseconds = std::cell::Cell::new(1);
        let run = |a: u32, b: u32| {
            let (mut step, target) = (plan.steps[0].clone(), gpu.info.target.clone());
            (step.arguments[1], step.arguments[2]) =
                (a.to_le_bytes().into(), b.to_le_bytes().into());
            let options = plan.translator_options(&Options::default());
            let general = pollster::block_on(gpu.compile(&plan, &step, &target, &options)).unwrap();
            let subject = Subject { plan: plan.clone(), step, target, options };
            let variant =
                pollster::block_on(gpu.variant(&general, subject, Specialise::WhenSteady));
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
