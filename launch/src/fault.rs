//! A fault in a launch file's terms: buffer, element, launch and line of CUDA.

use ptxplay_ptx::{Access, AllocationId, Fault, SourceLine};
use ptxplay_runtime::{FaultContext, MemoryView, Message, Options, base_name};
use ptxplay_source::wording::count;

use crate::job::{Memory, Plan, Step};

struct Buffers<'a> {
    plan: &'a Plan,
    memory: &'a Memory,
}

pub(crate) fn describe(
    plan: &Plan,
    step: &Step,
    fault: &Fault,
    memory: &Memory,
    options: &Options,
) -> Message {
    let buffers = Buffers { plan, memory };
    let context = buffers.context(step);
    let mut message = context.describe(fault, options.loop_budget);
    // The excerpt of a compiled program is the source's line already.
    let source = context.instruction(fault).and_then(|instruction| instruction.source);
    let source = source.filter(|_| plan.program.cuda_span(fault.span).is_none());
    let from = source.and_then(|it| quote_source(plan, it)).map(|line| format!("from {line}"));
    let launch = (plan.steps.len() > 1)
        .then(|| format!("in launch {} of {}", step.number + 1, plan.steps.len()));
    let help = [from, launch, message.help.take()];
    message.help(help.into_iter().flatten().reduce(|all, line| format!("{all}\n{line}")))
}

pub(crate) fn place(plan: &Plan, step: &Step, access: &Access, memory: &Memory) -> String {
    Buffers { plan, memory }.context(step).place(access)
}

impl Buffers<'_> {
    fn context<'a>(&'a self, step: &'a Step) -> FaultContext<'a> {
        let Plan { program, addresses, .. } = self.plan;
        FaultContext { program, kernel: &step.kernel, addresses, memory: self }
    }
}

impl MemoryView for Buffers<'_> {
    fn length(&self, id: AllocationId) -> u64 {
        self.memory[id].len() as u64
    }

    fn bytes(&self, id: AllocationId) -> &[u8] {
        &self.memory[id]
    }

    fn place(&self, id: AllocationId, offset: i64) -> Option<String> {
        let slot = self.plan.slots.iter().find(|slot| slot.allocation == id)?;
        let (unit, width) = match slot.element.bytes() as i64 {
            width if offset % width == 0 => ("element", width),
            _ => ("byte", 1),
        };
        let (index, length) = (offset / width, count(self.length(id) / width as u64, unit));
        Some(format!("{unit} {index} of buffer `{}`, which has {length}", slot.name))
    }
}

/// The file, the line and, if the launch file gives that source, its code.
pub(crate) fn quote_source(plan: &Plan, source: SourceLine) -> Option<String> {
    let path = plan.module().files.get(&source.file)?;
    let file = base_name(path);
    let main = plan.cuda.as_ref().filter(|_| source_file(plan) == Some(source.file));
    let cuda = main.or_else(|| plan.program.cuda_header(source.file, path));
    let code = cuda.and_then(|cuda| cuda.text.lines().nth(source.line.checked_sub(1)? as usize));
    let code = code.map(|code| format!(": {}", code.trim())).unwrap_or_default();
    Some(format!("{file}:{}{code}", source.line))
}

/// The number that `.file` gives the launch file's CUDA source.
pub(crate) fn source_file(plan: &Plan) -> Option<u32> {
    let name = base_name(&plan.cuda.as_ref()?.name);
    // Inline source has no name; compilers number the main file first.
    let mut files = plan.module().files.iter();
    files.find(|(_, path)| name.is_empty() || base_name(path) == name).map(|(&number, _)| number)
}
