//! A row for each kernel, and the launch that its occupancy is worked out for.

use ptxplay_runtime::ptx::report::{self, Architecture, Occupancy, Report, Resources, Usage};
use ptxplay_runtime::ptx::{Content, short_name};

use crate::host::File;
use crate::state::Prepared;

const DEFAULT_THREADS: u32 = 256;
/// The slider's first guess.
pub const DEFAULT_REGISTERS: u32 = 32;

/// A report that the user brought.
pub struct Opened {
    pub name: String,
    pub(super) report: Report,
    pub(super) rows: Vec<Row>,
}

pub struct Row {
    pub resources: Resources,
    pub demangled: String,
    pub short_name: String,
    pub template: String,
    /// Its block and its dynamic shared memory, if the work launches it.
    launch: Option<(u32, u64)>,
}

/// What the user has chosen in place of each kernel's own.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Assumed {
    pub architecture: Option<Architecture>,
    pub threads: Option<u32>,
    pub dynamic_bytes: Option<u64>,
    /// For kernels whose registers are unknown.
    pub registers: Option<u32>,
}

impl Opened {
    /// Takes the first report out of `files`.
    ///
    /// # Errors
    /// Why a file that looks like a report cannot be read.
    pub fn take(files: &mut Vec<File>) -> Result<Option<Self>, String> {
        let is_report = |file: &File| {
            let text = String::from_utf8_lossy(&file.bytes);
            // Source and launch files may quote a report in their comments.
            !matches!(&*file.extension(), "cu" | "toml")
                && matches!(Content::of(&text), Content::Report | Content::Sass)
        };
        let Some(index) = files.iter().position(is_report) else { return Ok(None) };
        let file = files.remove(index);
        let report =
            report::read(&String::from_utf8_lossy(&file.bytes)).map_err(|it| it.message)?;
        let rows = report.kernels.iter().map(|it| Row::new(it.clone(), None)).collect();
        Ok(Some(Self { name: file.name.replace("Pasted kernel", "Pasted report"), report, rows }))
    }
}

impl Row {
    fn new(resources: Resources, launch: Option<(u32, u64)>) -> Self {
        let (demangled, template) = (resources.demangled(), resources.template());
        Self { short_name: short_name(&resources.name), demangled, template, launch, resources }
    }
}

/// The kernels of the open PTX, with what `report` says of them.
pub fn of_work(
    prepared: &Prepared,
    report: Option<&Report>,
    architecture: Option<Architecture>,
) -> Vec<Row> {
    let Some(program) = prepared.outline.program() else { return Vec::new() };
    let steps = prepared.job.as_ref().map_or(&[][..], |job| job.steps());
    let rows = program.kernels().iter().map(|kernel| {
        let module = &program.modules()[kernel.module];
        let wanted = architecture.map_or_else(|| module.target.clone(), |it| it.to_string());
        let mut resources = Resources::of_kernel(module, kernel.id);
        if let Some(reported) = report.and_then(|report| report.find(&kernel.name, &wanted)) {
            resources = resources.annotated(reported);
        }
        let step = steps.iter().find(|step| step.kernel.name == kernel.name);
        let block = step.map_or_else(|| program.default_block(kernel), |step| step.block());
        let dynamic = step.map(|it| it.simulator_launch(&Default::default()).dynamic_shared_bytes);
        let threads = block.into_iter().fold(1, u32::saturating_mul);
        Row::new(resources, Some((threads, dynamic.unwrap_or(0).into())))
    });
    rows.collect()
}

impl Assumed {
    pub fn architecture(&self, row: &Row) -> Architecture {
        let own = row.resources.architecture.as_deref().and_then(Architecture::named);
        let chosen = self.architecture.or(own).or(Architecture::named("sm_90"));
        chosen.unwrap_or(Architecture::ALL[0])
    }

    pub fn threads(&self, row: &Row) -> u32 {
        self.threads.or(row.launch.map(|it| it.0)).unwrap_or(DEFAULT_THREADS)
    }

    pub fn dynamic_bytes(&self, row: &Row) -> u64 {
        self.dynamic_bytes.or(row.launch.map(|it| it.1)).unwrap_or(0)
    }

    /// The kernel's needs, with the launch's shared memory added.
    fn launched(&self, row: &Row) -> Resources {
        let (mut resources, dynamic) = (row.resources.clone(), self.dynamic_bytes(row));
        if dynamic > 0 {
            resources.shared_bytes =
                Some(resources.shared_bytes.unwrap_or(0).saturating_add(dynamic));
        }
        resources
    }

    /// With `guess`, the slider stands in for registers that are unknown.
    pub fn usage(&self, row: &Row, guess: bool) -> Option<Usage> {
        let mut resources = self.launched(row);
        let guessed = guess.then(|| self.registers.unwrap_or(DEFAULT_REGISTERS));
        resources.registers = resources.registers.or(guessed);
        resources.usage(self.threads(row))
    }

    pub fn occupancy(&self, row: &Row, guess: bool) -> Option<Occupancy> {
        self.usage(row, guess).map(|usage| self.architecture(row).occupancy(usage))
    }

    /// Empty if it fits, and `None` if its shared memory is unknown.
    pub fn webgpu_excesses(&self, row: &Row) -> Option<Vec<String>> {
        self.launched(row).webgpu_excesses(self.threads(row))
    }
}

pub fn limits(occupancy: &Occupancy) -> String {
    Vec::from_iter(occupancy.limits.iter().map(ToString::to_string)).join(" and ")
}

pub fn percent(occupancy: &Occupancy) -> String {
    format!("{:.0}%", occupancy.fraction * 100.0)
}
