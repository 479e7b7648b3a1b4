//! Drives a job's debugger, and gathers what a client shows of each pause.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;
use std::time::Duration;

use ptxplay_launch::{Element, Job};
use ptxplay_runtime::{Options, Result};
use ptxplay_simulator::{Breakpoint, Debugger, Pause, Subject};
use web_time::Instant;

use super::jobs::DefinedJob;
use super::replay::SLICE_STEPS;
use super::storage;
use crate::platform::lock;
use crate::protocol::tools::{
    ArrayPage, Debug, DebugAction, DebuggerState, PAGE_BYTES, Paused, Register,
};

/// How long a call runs before it says how far the command is.
const SLICE: Duration = Duration::from_millis(40);
const PRINTED_BYTES: usize = 8192;

#[derive(Default)]
pub(super) struct Debugging(Mutex<Option<Debugger>>);

impl Debugging {
    pub fn answer(&self, defined: &DefinedJob, call: &Debug) -> Result<DebuggerState> {
        let (job, options) = (defined.job()?, &defined.source.options);
        let debugger = match &mut *lock(&self.0) {
            Some(debugger) => return Ok(advance(debugger, &job, options, call)),
            None => Debugger::new(job.timeline(options)?),
        };
        Ok(advance(lock(&self.0).insert(debugger), &job, options, call))
    }
}

fn advance(debugger: &mut Debugger, job: &Job, options: &Options, call: &Debug) -> DebuggerState {
    debugger.breakpoints.clone_from(&call.breakpoints);
    match call.action {
        DebugAction::Continue => {}
        DebugAction::Command(command) => debugger.command(command),
        DebugAction::Interrupt => debugger.interrupt(),
    }
    let started = Instant::now();
    while !debugger.run(SLICE_STEPS) && started.elapsed() < SLICE {}
    DebuggerState {
        time: debugger.timeline().time(),
        stops: (!call.has_stops).then(|| stops(debugger, job)),
        paused: debugger.pause().map(|reason| paused(debugger, reason, job, options, call)),
    }
}

fn stops(debugger: &Debugger, job: &Job) -> BTreeSet<Breakpoint> {
    let file = job.source_file();
    let stops = debugger.sites().flat_map(|site| {
        let source = site.source.filter(|at| Some(at.file) == file && at.line != 0);
        let source = source.map(|at| Breakpoint::Source { file: at.file, line: at.line });
        [source, (site.span.line != 0).then_some(Breakpoint::Ptx(site.span.line))]
    });
    stops.flatten().collect()
}

fn paused(
    debugger: &Debugger,
    reason: Pause,
    job: &Job,
    options: &Options,
    call: &Debug,
) -> Paused {
    let (timeline, position) = (debugger.timeline(), debugger.position());
    let arrays = arrays(debugger, job);
    let (title, number) = &call.array;
    let chosen = arrays.iter().find(|array| array.title == *title).map(|array| (array, *number));
    let page = chosen.or(arrays.first().map(|first| (first, 0))).map(|(array, number)| ArrayPage {
        title: array.title.clone(),
        element: array.element,
        number,
        pages: array.bytes.len().div_ceil(PAGE_BYTES),
        owner: array.owner,
        bytes: array.bytes.chunks(PAGE_BYTES).nth(number).unwrap_or_default().to_vec(),
    });
    let printed = timeline.printed();
    let tail = printed.ceil_char_boundary(printed.len().saturating_sub(PRINTED_BYTES));
    Paused {
        reason,
        time: timeline.time(),
        launch: timeline.stage(),
        focus: debugger.focus(),
        function: position
            .as_ref()
            .map(|it| job.module()[it.function].short_name())
            .unwrap_or_default(),
        position,
        warps: debugger.warps(),
        fault: job.fault_on(timeline, options).as_ref().map(Into::into),
        registers: registers(debugger, job),
        arrays: arrays.iter().map(|array| array.title.clone()).collect(),
        page,
        printed: printed[tail..].to_owned(),
    }
}

fn registers(debugger: &Debugger, job: &Job) -> Vec<Register> {
    let span = debugger.position().map(|path| path.site.span).unwrap_or_default();
    let instruction = job.program().text().get(span.start as usize..span.end as usize);
    let is_break = |c: char| !c.is_alphanumeric() && !"%_$.".contains(c);
    let words: HashSet<&str> = instruction.unwrap_or_default().split(is_break).collect();
    let shared = debugger.shared();
    let is_shared = |bits: &u64| {
        shared.iter().any(|it| (it.address..=it.address + it.bytes.len() as u64).contains(bits))
    };
    let registers = debugger.registers().into_iter().map(|register| Register {
        name: register.name.to_owned(),
        type_name: register.ty.name().to_owned(),
        bits: register.ty.bits(),
        is_float: register.ty.is_float(),
        element: storage::element_of(register.ty),
        values: register.values,
        is_operand: words.contains(register.name),
        is_shared_address: !register.ty.is_float() && register.values.iter().any(is_shared),
    });
    registers.collect()
}

struct ShownArray<'a> {
    title: String,
    element: Element,
    owner: Option<(usize, [u32; 3], usize, usize)>,
    bytes: &'a [u8],
}

fn arrays<'a>(debugger: &'a Debugger, job: &Job) -> Vec<ShownArray<'a>> {
    let (shared, focus, launch) =
        (debugger.shared(), debugger.focus(), debugger.timeline().stage());
    let storages = storage::all(job, launch).into_iter().map(|storage| {
        let bytes = match (&storage.variable, job.element(&storage.name, 0)) {
            (Some(name), _) => shared.iter().find(|it| it.name == name).map(|it| it.bytes),
            (None, Some(Subject::Global { allocation, .. })) => {
                Some(debugger.timeline().memory().bytes(allocation))
            }
            (None, _) => None,
        };
        ShownArray {
            title: storage.title(),
            element: storage.element,
            owner: storage.variable.map(|_| (launch, focus.block, 0, 0)),
            bytes: bytes.unwrap_or_default(),
        }
    });
    let locals = debugger.locals().into_iter().map(|variable| ShownArray {
        title: format!("local {}", storage::source_name(variable.name)),
        element: if variable.bytes.len() < 4 { Element::U8 } else { Element::I32 },
        owner: Some((launch, focus.block, focus.warp, focus.lane)),
        bytes: variable.bytes,
    });
    storages.chain(locals).collect()
}
