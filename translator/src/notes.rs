//! Tells the user which general routes a kernel took, since each costs time.

use ptxplay_ptx::{Diagnostic, Span};

use crate::ir::{Function, Home, Op, Sync};
use crate::layout::Layout;
use crate::pipeline::Syncs;
use crate::{Request, Resource};

/// `before` is the kernel with its sync points, and `after` with its stores.
pub fn of(
    request: &Request,
    before: &Function,
    after: &Function,
    layout: Layout,
    syncs: Syncs,
    serial: Option<Span>,
) -> Vec<Diagnostic> {
    let find = |wanted: &dyn Fn(Op) -> bool| {
        before.placed().find(|&value| wanted(before[value].op)).map(|value| before[value].span)
    };
    let binds = |wanted: fn(&Resource) -> bool| {
        after
            .stores
            .iter()
            .any(|store| matches!(&store.home, Home::Binding(bound) if wanted(bound)))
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
        (
            whole(find(&|op| matches!(op, Op::Sync(Sync::Warp | Sync::Converge))).is_some()),
            "warps are emulated through workgroup memory".into(),
        ),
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
            find(&|op| op == Op::Effect("clock_tick")),
            "WebGPU has no clock: this one only counts how often it is read".into(),
        ),
    ];
    notes.into_iter().filter_map(|(span, text)| Some(Diagnostic::note(span?, text))).collect()
}
