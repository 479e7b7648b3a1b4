//! Translates a job's launches, or its bare kernels.

use std::collections::HashSet;

use ptxplay_launch::{Job, Runner};
use ptxplay_runtime::{Error, Kernel, Limits, Program, Result};
use ptxplay_translator::Target;

use crate::protocol::commands::{Input, Translate, Translated, TranslatedKernel};
use crate::protocol::{JobInput, Message};
use crate::server::jobs::DefinedJob;

pub async fn translate(
    runner: &Runner,
    defined: &DefinedJob,
    call: &Translate,
) -> Result<Translated> {
    let is_bare =
        matches!(&defined.source.input, JobInput::Named(it) if matches!(it.input, Input::Code(_)));
    let job = (!is_bare).then(|| defined.job()).transpose()?;
    let program = job.as_ref().map_or_else(|| defined.program(), |it| Ok(it.program().clone()))?;
    let mut target = match call.limits {
        Limits::Baseline => Target::default(),
        limits => runner.adapter(limits).await?.target,
    };
    target.browser = call.for_browser;

    let (options, mut seen) = (&defined.source.options, HashSet::new());
    let mut shaders = Vec::new();
    for (kernel, launch) in choose(&program, job.as_ref(), call.kernel.as_deref())? {
        let block = call.block.unwrap_or(program.default_block(kernel));
        let shader = match job.as_ref().zip(launch) {
            Some((job, launch)) => job.shader(launch, &target, options),
            None => program.translate(kernel, block, &target, options),
        };
        if launch.is_some() && shader.as_ref().is_ok_and(|it| !seen.insert(it.wgsl.clone())) {
            continue;
        }
        let translated = shader.map_err(Into::into).map(|shader| TranslatedKernel {
            notes: shader.notes.iter().map(|it| (&program.message(it.clone())).into()).collect(),
            wgsl: shader.wgsl,
        });
        shaders.push((kernel.name.clone(), translated));
    }
    Ok(Translated { notes: program.notes().iter().map(Message::from).collect(), shaders })
}

/// Each kernel, and the number of its launch if it has one.
fn choose<'a>(
    program: &'a Program,
    job: Option<&'a Job>,
    name: Option<&str>,
) -> Result<Vec<(&'a Kernel, Option<usize>)>> {
    let wanted = name.map(|name| program.kernel(name)).transpose()?;
    let mut chosen: Vec<_> = match (job, wanted) {
        (Some(job), _) => job.steps().iter().map(|it| (&it.kernel, Some(it.number))).collect(),
        (None, Some(kernel)) => vec![(kernel, None)],
        (None, None) => program.kernels().iter().map(|kernel| (kernel, None)).collect(),
    };
    chosen.retain(|(kernel, _)| wanted.is_none_or(|wanted| wanted.name == kernel.name));
    match name {
        _ if !chosen.is_empty() => Ok(chosen),
        Some(name) => Err(Error::input(format!("the launch file does not launch `{name}`"))),
        None => Err(crate::server::sketch::no_kernel(program)),
    }
}
