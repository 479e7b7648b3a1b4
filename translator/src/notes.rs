//! Tells the user which general routes a kernel took, since each costs time.

use ptxplay_source::{Diagnostic, Span};

use crate::ir::{Function, Home, Intrinsic, Op, Sync};
use crate::layout::Layout;
use crate::pipeline::Syncs;
use crate::{Request, Resource};

/// What a kernel uses that WebGPU lacks, found while it still has its sync points.
pub struct Emulated {
    warps: bool,
    clock: Option<Span>,
}

impl Emulated {
    pub fn new(f: &Function) -> Self {
        let mut found = Self { warps: false, clock: None };
        for value in f.placed() {
            match f[value].op {
                Op::Sync(Sync::Warp | Sync::Converge) => found.warps = true,
                Op::Effect(Intrinsic::ClockTick) => _ = found.clock.get_or_insert(f.span_of(value)),
                _ => {}
            }
        }
        found
    }
}

pub fn of(
    request: &Request,
    emulated: Emulated,
    f: &Function,
    layout: Layout,
    syncs: Syncs,
    serial: Option<Span>,
    timed_wait: Option<Span>,
) -> Vec<Diagnostic> {
    let binds = |wanted: fn(&Resource) -> bool| {
        f.stores.iter().any(|store| matches!(&store.home, Home::Binding(bound) if wanted(bound)))
    };
    let whole = |holds: bool| holds.then(Span::default);
    let Layout { blocks, turns, threads, .. } = layout;
    let limit = request.target.max_invocations;
    let notes = [
        (whole(blocks > 1), format!("{blocks} blocks are packed into each workgroup")),
        (
            whole(turns > 1 && threads > limit),
            format!(
                "a workgroup here has at most {limit} invocations, so each runs {turns} threads"
            ),
        ),
        (
            whole(syncs == Syncs::Machine),
            "threads may wait for each other at different places, so a state machine runs them"
                .into(),
        ),
        (whole(emulated.warps), "warps are emulated through workgroup memory".into()),
        (serial, "WebGPU orders nothing between workgroups, so blocks run one at a time".into()),
        (
            whole(binds(|bound| matches!(bound, Resource::Heap(_)))),
            "several buffers share one binding, and are copied in and out of it".into(),
        ),
        (
            whole(binds(|bound| matches!(bound, Resource::Spill { .. }))),
            "shared or local memory does not fit, and is kept in a storage buffer".into(),
        ),
        (
            whole(f.far_offsets),
            "an offset may lead from one buffer to another, so each access looks for its buffer"
                .into(),
        ),
        (timed_wait, "this wait has a time limit, so the shader is for a grid of one block".into()),
        (
            first(f, |op| {
                matches!(op, Op::Call(Intrinsic::FmaWatched | Intrinsic::IeeeFmaUnfused))
            }),
            "each `fma` is built from some 50 operations, since the device's own may round twice"
                .into(),
        ),
        (emulated.clock, "WebGPU has no clock: this one only counts how often it is read".into()),
    ];
    notes.into_iter().filter_map(|(span, text)| Some(Diagnostic::note(span?, text))).collect()
}

fn first(f: &Function, wanted: fn(Op) -> bool) -> Option<Span> {
    f.placed().find(|&value| wanted(f[value].op)).map(|value| f.span_of(value))
}
