//! What the translator writes. Whether it computes the right results is for `conformance/`.

mod portability;
mod routes;
mod snapshots;

use ptxplay_source::Diagnostic;
use ptxplay_translator::{LaunchFacts, Options, Shader, Target};

fn try_translate(
    ptx: &str,
    block: [u32; 3],
    target: &Target,
    checked: bool,
) -> Result<Shader, Vec<Diagnostic>> {
    translate_with(ptx, block, target, |options| options.checked = checked)
}

fn translate_with(
    ptx: &str,
    block: [u32; 3],
    target: &Target,
    choose: impl FnOnce(&mut Options),
) -> Result<Shader, Vec<Diagnostic>> {
    let module = &ptxplay_ptx::parse(ptx)?[0];
    let kernel = module.kernels().next().expect("the module has a kernel");
    let mut options = Options::default();
    choose(&mut options);
    let facts = LaunchFacts::assumed(module, kernel, block)?;
    let shader = ptxplay_translator::translate(module, kernel, &facts, target, &options)?;

    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let parsed = naga::front::wgsl::parse_str(&shader.wgsl).expect("naga parses the WGSL");
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.subgroup_stages(naga::valid::ShaderStages::all());
    validator.subgroup_operations(naga::valid::SubgroupOperationSet::all());
    validator.validate(&parsed).expect("naga validates the WGSL");
    assert_eq!(shader.ptx_lines.len(), shader.wgsl.lines().count());
    Ok(shader)
}

/// A device like a desktop GPU's.
fn roomy() -> Target {
    let mut target = Target::default();
    target.max_invocations = 1024;
    target.max_workgroup_bytes = 48 << 10;
    target.warp_subgroups = true;
    target
}
