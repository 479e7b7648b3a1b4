//! Entries give their expected results, and their controls work.

use libtest_mimic::Failed;
use ptxplay_kernels::Entry;
use ptxplay_launch::{
    Argument, Expect, Job, LaunchFile, Number, Outcome, Runner, Slider, Vf32Field,
};
use ptxplay_runtime::{Control, Engine, Limits, Options};

use crate::{Checked, job, launch_file};

pub fn expectation(entry: &Entry, runner: &Runner, engine: Engine) -> Checked {
    let all = [Limits::Adapter, Limits::Baseline];
    let limits = if engine == Engine::Gpu { &all[..] } else { &all[..1] };
    meets(entry, &launch_file(entry)?, runner, engine, limits)
}

/// The entry's CUDA, through our compiler, in place of nvcc's PTX.
pub fn compiled(entry: &Entry, runner: &Runner, engine: Engine) -> Checked {
    let mut file = launch_file(entry)?;
    file.set_cuda(file.cuda.clone().ok_or("there is no CUDA")?);
    assert!(file.compiles_cuda());
    meets(entry, &file, runner, engine, &[Limits::Adapter])
}

fn meets(
    entry: &Entry,
    file: &LaunchFile,
    runner: &Runner,
    engine: Engine,
    all: &[Limits],
) -> Checked {
    let mut options = Options::on(engine);
    for &limits in all {
        options.limits = limits;
        let job = job(entry, file)?;
        let outcome = match pollster::block_on(runner.run(job, &options, &Control::new())) {
            Err(error) if error.is_expected() => continue,
            result => result?,
        };
        assert!(outcome.expectations > 0, "nothing is expected");
        if let Some(mismatch) = outcome.mismatches.first() {
            return Err(format!("with {limits:?} limits: {mismatch}").into());
        }
    }
    Ok(())
}

/// Each slider starts within its range, and gives two different results at its ends.
pub fn sliders(entry: &Entry, runner: &Runner) -> Checked {
    let mut file = launch_file(entry)?;
    file.expect = Expect::default();
    for slider in &file.sliders {
        let at = |value| -> Result<Outcome, Failed> {
            let mut moved = file.clone();
            for start in set(&mut moved, slider, value)? {
                assert!((slider.min..=slider.max).contains(&start), "{}", slider.label);
            }
            let job = job(entry, &moved)?;
            let outcome = run(runner, job.clone(), &Options::on(Engine::Sim))?;
            if file.play {
                return run(runner, job.continued(&outcome), &Options::on(Engine::Sim));
            }
            Ok(outcome)
        };
        let (low, high) = (at(slider.min)?, at(slider.max)?);
        assert!(shown(&file, &low) != shown(&file, &high), "`{}` does nothing", slider.label);
    }
    Ok(())
}

/// The picture changes on every step, and stays finite.
pub fn play(entry: &Entry, runner: &Runner) -> Checked {
    let file = launch_file(entry)?;
    let (job, options) = (job(entry, &file)?, Options::on(Engine::Sim));
    let mut last = run(runner, job.clone(), &options)?;
    for step in 1..10 {
        let next = run(runner, job.continued(&last), &options)?;
        assert!(shown(&file, &next) != shown(&file, &last), "step {step} changes nothing");
        for (name, array) in &next.buffers {
            let finite = (0..array.len()).all(|i| array.get_f64(i).is_finite());
            assert!(finite, "{name} blows up in step {step}");
        }
        last = next;
    }
    Ok(())
}

fn run(runner: &Runner, job: Job, options: &Options) -> Result<Outcome, Failed> {
    Ok(pollster::block_on(runner.run(job, options, &Control::new()))?)
}

/// The bytes of the buffer in the first view.
fn shown<'a>(file: &LaunchFile, outcome: &'a Outcome) -> Option<&'a [u8]> {
    Some(outcome.buffer(&file.views.first()?.buffer)?.bytes())
}

/// Moves a slider, and gives the values that it replaced.
fn set(file: &mut LaunchFile, slider: &Slider, value: f64) -> Result<Vec<f64>, Failed> {
    let mut before = Vec::new();
    if let Some(field) = slider.vf32 {
        let vf32 = file.vf32.as_mut().ok_or("there is no `vf32` key")?;
        let bits = match field {
            Vf32Field::FractionBits => &mut vf32.fraction_bits,
            _ => &mut vf32.exponent_bits,
        };
        before.push(std::mem::replace(bits, value as u32).into());
    }
    for &[launch, argument] in &slider.args {
        let Argument::Number(number) = &mut file.launches[launch].args[argument] else {
            return Err(format!("`{}` moves something that is no number", slider.label).into());
        };
        before.push(number.to_f64());
        *number = match number {
            Number::Integer(_) => Number::Integer(value as i128),
            Number::Float(_) => Number::Float(value),
        };
    }
    Ok(before)
}
