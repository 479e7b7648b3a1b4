//! What a job's kernels ask of an NVIDIA GPU.

use ptxplay_ptx::report::{self, Report, Resources};
use ptxplay_ptx::short_name;
use ptxplay_runtime::{Kernel, Program};

use super::jobs::DefinedJob;
use crate::protocol::tools::{KernelResources, ListResources, ResourceList};

pub(super) fn list(defined: &DefinedJob, call: &ListResources) -> ResourceList {
    let Ok(program) = defined.program() else {
        return ResourceList { kernels: Vec::new(), reported: 0, has_gallery_report: false };
    };
    let rows = call.report.iter().flat_map(|report| &report.kernels);
    let reported =
        rows.filter(|row| program.kernels().iter().any(|it| it.name == row.name)).count();
    let gallery_report = call.gallery_report.as_ref().and_then(|text| report::read(text).ok());
    let report = call.report.as_deref().filter(|_| reported > 0).or(gallery_report.as_ref());
    let job = defined.job().ok();
    let kernels = program.kernels().iter().map(|kernel| {
        let (resources, _) = of_kernel(&program, kernel, report, call.architecture.as_deref());
        let mut steps = job.iter().flat_map(|job| job.steps());
        let step = steps.find(|step| step.kernel.name == kernel.name);
        let block = step.map_or_else(|| program.default_block(kernel), |step| step.block());
        let threads = block.into_iter().fold(1, u32::saturating_mul);
        row(resources, Some((threads, step.map_or(0, |it| it.dynamic_shared_bytes()).into())))
    });
    ResourceList {
        kernels: kernels.collect(),
        reported,
        has_gallery_report: gallery_report.is_some(),
    }
}

/// With what `report` says of it, and whether that names it.
pub(super) fn of_kernel(
    program: &Program,
    kernel: &Kernel,
    report: Option<&Report>,
    architecture: Option<&str>,
) -> (Resources, bool) {
    let module = &program.modules()[kernel.module];
    let resources = Resources::of_kernel(module, kernel.id);
    match report.and_then(|it| it.find(&kernel.name, architecture.unwrap_or(&module.target))) {
        Some(reported) => (resources.annotated(reported), true),
        None => (resources, false),
    }
}

pub(super) fn row(resources: Resources, launch: Option<(u32, u64)>) -> KernelResources {
    let (demangled, template) = (resources.demangled(), resources.template());
    KernelResources {
        short_name: short_name(&resources.name),
        demangled,
        template,
        launch,
        resources,
    }
}
