//! A fault in the user's terms: kernel, line, thread, buffer and element.

use std::ops::Range;

use ptxplay_ptx::{
    Access, Allocation, Fault, FaultKind, Instruction, Modifier, SourceLine, Space, limits, window,
};
use ptxplay_runtime::base_name;
use ptxplay_source::Diagnostic;
use ptxplay_source::wording::{count, size};

use crate::job::{Memory, Plan, Step};
use ptxplay_runtime::{Message, Options};

/// Whether the GPU engine may fault so where NVIDIA hardware would not.
pub(crate) fn is_gpu_limit(kind: &FaultKind) -> bool {
    use FaultKind::{HeapExhausted, LaneLayout, LoopCut, StackOverflow};
    matches!(kind, StackOverflow | HeapExhausted | LoopCut | LaneLayout)
}

pub(crate) fn describe(
    plan: &Plan,
    step: &Step,
    fault: &Fault,
    memory: &Memory,
    options: &Options,
) -> Message {
    const CHECK_INDEX: &str =
        "check the index, and that the grid and the size arguments suit the buffers";
    const USE_SIMULATOR: &str = "the simulator has no such limit";
    let (what, help) = match &fault.kind {
        FaultKind::OutOfBounds(access) => {
            let what = format!("out-of-bounds {}", describe_access(plan, access, memory));
            let instruction = instruction_at(plan, step, fault);
            match instruction.and_then(|it| trespass(plan, it, access, memory)) {
                Some((why, help)) => (format!("{what} ({why})"), help),
                None => (what, CHECK_INDEX.to_owned()),
            }
        }
        FaultKind::Misaligned(access) => (
            format!("misaligned {}", describe_access(plan, access, memory)),
            format!("the address must be a multiple of {}", access.bytes),
        ),
        FaultKind::Assert { message } => {
            let condition = memory.string(&plan.addresses, *message).unwrap_or_default();
            (
                format!("assertion `{}` failed", String::from_utf8_lossy(condition)),
                "find out why the condition is false for this thread".to_owned(),
            )
        }
        FaultKind::Trap => (
            "the kernel reached a trap".to_owned(),
            "look at the test that leads here: compilers use a trap for a failed check".to_owned(),
        ),
        FaultKind::Runaway => (
            format!("runaway loop: more than {} turns", options.loop_budget),
            "check that the loop can end or, if it is meant to be so long, raise --loop-budget"
                .to_owned(),
        ),
        FaultKind::Deadlock => (
            "deadlock: every thread waits for one that cannot come".to_owned(),
            "all threads that a barrier or a warp operation names must reach it".to_owned(),
        ),
        FaultKind::StackOverflow => (
            "stack overflow: calls nest too deeply".to_owned(),
            format!(
                "the GPU engine allows {} levels, and the simulator {}",
                limits::GPU_CALL_DEPTH,
                limits::SIMULATOR_CALL_DEPTH
            ),
        ),
        FaultKind::BadTarget => (
            "an indirect call or branch went to no target of it".to_owned(),
            "check the function pointer or the table's index".to_owned(),
        ),
        FaultKind::BadTexture => (
            "a fetch from something that is no texture".to_owned(),
            "pass { texture = \"NAME\" }, or give a buffer the `.texref` as its `symbol`"
                .to_owned(),
        ),
        FaultKind::HeapExhausted => (
            format!(
                "`malloc` used up its {}, which the GPU never reuses",
                size(limits::MALLOC_BYTES)
            ),
            USE_SIMULATOR.to_owned(),
        ),
        FaultKind::LoopCut => (
            "the graphics driver ended a long loop early, so the result would be wrong".to_owned(),
            format!("update the driver; {USE_SIMULATOR}"),
        ),
        FaultKind::LaneLayout => (
            "the device's subgroups are not 32 lanes in order".to_owned(),
            USE_SIMULATOR.to_owned(),
        ),
        other => (format!("{other:?}"), String::new()),
    };
    let triple = |[x, y, z]: [u32; 3]| format!("({x}, {y}, {z})");
    let (thread, block, kernel) =
        (triple(fault.thread), triple(fault.block), &step.kernel.short_name);
    let text = match fault.kind {
        // These are the device's doing, and no thread's.
        FaultKind::LoopCut | FaultKind::LaneLayout => format!("in `{kernel}`, {what}"),
        _ => format!("{what}, by thread {thread} of block {block} in `{kernel}`"),
    };
    let launch = (plan.steps.len() > 1)
        .then(|| format!("in launch {} of {}", step.number + 1, plan.steps.len()));
    let help = [cuda_line(plan, step, fault), launch, Some(help).filter(|help| !help.is_empty())];
    let help = help.into_iter().flatten().reduce(|all, line| format!("{all}\n{line}"));
    plan.program.message(Diagnostic::error(fault.span, text)).help(help)
}

/// What is wrong, and what to do, if the memory exists but this instruction may not reach it.
fn trespass(
    plan: &Plan,
    instruction: &Instruction,
    access: &Access,
    memory: &Memory,
) -> Option<(String, String)> {
    const WINDOWS: [(Range<u64>, Space); 4] = [
        (window::CONST, Space::Const),
        (window::SHARED, Space::Shared),
        (window::LOCAL, Space::Local),
        (window::PARAM, Space::Param),
    ];
    let mut spaces = instruction.modifiers.iter().filter_map(|modifier| match modifier {
        Modifier::Space(space) => Some(*space),
        _ => None,
    });
    // A copy names the space that it writes first.
    let named = if access.write { spaces.next() } else { spaces.next_back() };
    let name = |space: Space| format!("`.{space:?}`").to_lowercase();
    // Addresses in the small spaces have 32 bits, so of a buffer's only its offset is left.
    if let Some(space @ (Space::Shared | Space::Local | Space::Const)) = named
        && access.address < window::CONST.start
    {
        let help = "if it points to a buffer, name `.global` in the instruction, or no space";
        return Some((
            format!("the wrong state space: that is not {} memory", name(space)),
            help.to_owned(),
        ));
    }
    // A wild index can land in any window, but hardly inside a variable there.
    let (offset, length) = match access.variable {
        Some((_, start, length)) => (access.address.wrapping_sub(start), length),
        None => {
            plan.addresses.locate(access.address).map(|(id, at)| (at, memory[id].len() as u64))?
        }
    };
    let window = WINDOWS.into_iter().find(|(window, _)| window.contains(&access.address));
    let actual = window.map_or(Space::Global, |(_, space)| space);
    match (named, actual) {
        _ if offset >= length => None,
        (_, Space::Const | Space::Param) if access.write => Some((
            format!("{} memory is read-only", name(actual)),
            "write to a copy of it instead".to_owned(),
        )),
        (Some(Space::Global), Space::Const | Space::Param) | (Some(Space::Param), Space::Local) => {
            None
        }
        (Some(named), _) if named != actual => Some((
            format!("the wrong state space: that is {} memory, not {}", name(actual), name(named)),
            format!("name {} in the instruction, or no space for a generic address", name(actual)),
        )),
        _ => None,
    }
}

fn instruction_at<'a>(plan: &'a Plan, step: &Step, fault: &Fault) -> Option<&'a Instruction> {
    let module = plan.module();
    let mut all = module.reachable(step.kernel.id).into_iter().flat_map(|id| &module[id].body);
    all.find(|instruction| instruction.span == fault.span)
}

fn describe_access(plan: &Plan, access: &Access, memory: &Memory) -> String {
    let verb = if access.write { "write" } else { "read" };
    format!("{verb} of {} at {}", count(access.bytes, "byte"), place(plan, access, memory))
}

pub(crate) fn place(plan: &Plan, access: &Access, memory: &Memory) -> String {
    let address = access.address;
    let in_bytes = |offset: i64, what: &str, length: u64| {
        format!("byte {offset} of {what}, which has {}", count(length, "byte"))
    };
    let variable = |name: &str| format!("`{}`", ptxplay_ptx::short_name(name));
    if let Some((name, start, length)) = &access.variable {
        return in_bytes(address.wrapping_sub(*start) as i64, &variable(name), *length);
    }
    let Some((allocation, offset)) = plan.addresses.nearest(address) else {
        let region = match address {
            _ if address < window::CONST.start => "a null pointer, or a number used as one",
            _ if window::SHARED.contains(&address) => "outside the block's shared memory",
            _ if window::LOCAL.contains(&address) => "outside the thread's local memory",
            _ => "in no buffer",
        };
        return format!("address {address:#x} ({region})");
    };
    let length = memory[allocation].len() as u64;
    if let Some(slot) = plan.slots.iter().find(|slot| slot.allocation == allocation) {
        let (buffer, width) = (format!("buffer `{}`", slot.name), slot.element.bytes() as i64);
        if offset % width != 0 {
            return in_bytes(offset, &buffer, length);
        }
        let elements = count(length / width as u64, "element");
        return format!("element {} of {buffer}, which has {elements}", offset / width);
    }
    match plan.addresses.allocations()[allocation.0 as usize] {
        Allocation::Variable(id) => in_bytes(offset, &variable(&plan.module()[id].name), length),
        Allocation::MallocHeap | Allocation::Buffer(_) => in_bytes(offset, "the heap", length),
    }
}

/// The line of the CUDA source, if the PTX has line information and the excerpt does not show it.
fn cuda_line(plan: &Plan, step: &Step, fault: &Fault) -> Option<String> {
    if plan.program.cuda_span(fault.span).is_some() {
        return None;
    }
    let source = instruction_at(plan, step, fault)?.source?;
    Some(format!("from {}", quote_source(plan, source)?))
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
