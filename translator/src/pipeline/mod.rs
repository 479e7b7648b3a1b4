//! The passes, in order, and the choice between fast and general routes.

#[cfg(test)]
mod tests;

use ptxplay_source::{Diagnostic, Span};

use crate::analysis::{
    Provenance, binds_only_named_buffers, is_relocatable, measures_between_regions,
};
use crate::emit::{emit, is_subgroup_operation};
use crate::fault::FaultTable;
use crate::ir::{Function, Op, RegionKind, verify};
use crate::layout::Layout;
use crate::lower::{Lanes, lower, uses_printed_count};
use crate::passes::*;
use crate::structure::{
    add_budgets, add_turns, collectives_are_uniform, estimate_work, gather_checks,
    lift_warp_barriers, structure,
};
use crate::{Options, Request, Shader, notes};

type Outcome<T> = Result<T, Vec<Diagnostic>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syncs {
    Direct,
    Machine,
}

/// A kernel in SSA form, with its sync points all explicit and its memory not yet placed.
#[derive(Clone)]
struct Prepared {
    f: Function,
    /// The instruction that makes blocks run one at a time, if any does.
    serial: Option<Span>,
    may_wait: bool,
    timed_wait: Option<Span>,
    layout: Layout,
    relocatable: bool,
}

/// Tries the routes from fastest to most general.
pub fn run(request: &Request) -> Outcome<Shader> {
    let force = request.options.force;
    let subgroups = request.target.warp_subgroups
        && Layout::new(request).fits_subgroups()
        && !(force.memory_warps || force.state_machine);
    let f = to_ssa(request, if subgroups { Lanes::Subgroup } else { Lanes::Memory })?;
    let mut needed = force;
    needed.far_offsets = force.far_offsets || measures_between_regions(&f);
    needed.copied_strings = force.copied_strings || uses_printed_count(&f);
    if needed != force {
        let options = &Options { force: needed, ..request.options.clone() };
        return run(&Request { options, ..*request });
    }
    let mut prepared = prepare(request, f);
    if prepared.f.placed().any(|value| is_subgroup_operation(prepared.f[value].op)) {
        if let Some(shader) = finish(request, prepared, Syncs::Direct)? {
            return Ok(shader);
        }
        prepared = prepare(request, to_ssa(request, Lanes::Memory)?);
    }
    // Only a kernel with sync points can need a second try, and so a copy.
    let meets = prepared.f.placed().any(|value| matches!(prepared.f[value].op, Op::Sync(_)));
    let needs_machine = force.state_machine || prepared.layout.is_padded();
    if meets
        && !needs_machine
        && let Some(shader) = finish(request, prepared.clone(), Syncs::Direct)?
    {
        return Ok(shader);
    }
    let last = if meets || needs_machine { Syncs::Machine } else { Syncs::Direct };
    let message = "this kernel's sync points could not be made uniform";
    let error = || vec![Diagnostic::error(request.module[request.kernel].span, message)];
    finish(request, prepared, last)?.ok_or_else(error)
}

/// Runs a pass and, in debug builds, the verifier.
fn pass<T>(f: &mut Function, name: &str, run: impl FnOnce(&mut Function) -> T) -> T {
    #[cfg(test)]
    let before = f.to_string();
    let result = run(f);
    #[cfg(test)]
    tests::record(name, before, f.to_string());
    if cfg!(debug_assertions)
        && let Err(problem) = verify(f)
    {
        panic!("after {name}: {problem}\n{f}");
    }
    result
}

/// The kernel in SSA form, with as much as possible of its local memory made values.
fn to_ssa(request: &Request, lanes: Lanes) -> Outcome<Function> {
    /// Each round follows pointers in local memory one step further.
    const SLOT_ROUNDS: usize = 8;
    let mut function = lower(request, lanes)?;
    let f = &mut function;
    pass(f, "lowering", tidy);
    for _ in 0..SLOT_ROUNDS {
        pass(f, "promote", promote);
        pass(f, "simplify", simplify);
        if !pass(f, "promote_slots", promote_slots) {
            return Ok(function);
        }
    }
    pass(f, "promote", promote);
    Ok(function)
}

fn prepare(request: &Request, mut function: Function) -> Prepared {
    let f = &mut function;
    let relocatable = is_relocatable(f, request);
    let mut layout = Layout::new(request);
    pass(f, "narrow", |f| narrow(f, request));
    pass(f, "simplify", simplify);
    let waits = pass(f, "find_waits", find_waits);
    let timed_wait = waits.timed.map(|value| f.span_of(value));
    let fence = pass(f, "order_memory", order_memory);
    let atomic = pass(f, "replace_wide_atomics", |f| replace_wide_atomics(f, request));
    pass(f, "simplify_barriers", |f| simplify_barriers(f, layout, false));

    let forced = request.options.force.serial_blocks.then_some(request.module[request.kernel].span);
    let serial = fence.or(atomic).map(|value| f.span_of(value)).or(forced);
    let meets = |op: Op| matches!(op, Op::Sync(_)) || is_subgroup_operation(op);
    let shares = f.regions.iter().any(|region| region.kind == RegionKind::Shared);
    let is_forced = request.options.force.state_machine;
    if serial.is_none() && !shares && !is_forced && !f.placed().any(|value| meets(f[value].op)) {
        layout = layout.packed(request);
    }
    let may_wait = waits.are_possible || fence.is_some();
    Prepared { f: function, serial, may_wait, timed_wait, layout, relocatable }
}

/// Gives `None` if the kernel's sync points cannot be run that way.
fn finish(request: &Request, prepared: Prepared, syncs: Syncs) -> Outcome<Option<Shader>> {
    let Prepared { f: mut function, serial, may_wait, timed_wait, layout, relocatable } = prepared;
    let (f, options) = (&mut function, request.options);
    let counted = options.checked || may_wait;
    if syncs == Syncs::Direct {
        pass(f, "simplify_barriers", |f| simplify_barriers(f, layout, true));
    }
    let reserved = match syncs {
        Syncs::Machine => scratch_bytes(f, layout),
        Syncs::Direct if !f.placed().all(|v| can_be_direct(f[v].op)) => {
            return Ok(None);
        }
        Syncs::Direct => VOTE_BYTES * u32::from(counts_votes(f)),
    };
    let emulated = notes::Emulated::new(f);
    let provenance = Provenance::new(f);
    let placement = place(f, request, &provenance, layout, reserved);
    pass(f, "resolve_accesses", |f| resolve_accesses(f, request, provenance, &placement, layout));
    pass(f, "simplify", simplify);
    pass(f, "split_wide", |f| split_wide(f, request.target.i64));
    pass(f, "simplify", simplify);
    pass(f, "read_bytes", read_bytes);
    let subnormals = pass(f, "keep_subnormals", |f| keep_subnormals(f, request));
    pass(f, "compare_bits", compare_bits);
    pass(f, "narrow", |f| narrow(f, request));
    if syncs == Syncs::Direct {
        pass(f, "syncs_to_barriers", |f| syncs_to_barriers(f, layout, request.target));
    }
    pass(f, "simplify", simplify);
    pass(f, "avoid_quirks", |f| avoid_quirks(f, request));
    pass(f, "retype", retype);
    pass(f, "settle_nans", |f| settle_nans(f, request));
    pass(f, "guards", |f| guards(f, request));
    pass(f, "remove_dead", remove_dead);
    let fixable = fixable_arguments(f);
    if syncs == Syncs::Machine {
        pass(f, "syncs_to_machine", |f| syncs_to_machine(f, request, layout, counted));
    }
    pass(f, "share_calls", share_calls);
    pass(f, "make_reducible", make_reducible);

    let mut structured = structure(f, options.force.flat_control).map_err(|error| vec![error])?;
    add_budgets(f, &mut structured.body, counted);
    lift_warp_barriers(f, &mut structured.body);
    if !collectives_are_uniform(f, &structured.body) {
        return Ok(None);
    }
    gather_checks(f, &mut structured.body);
    if layout.turns > 1 {
        add_turns(f, &mut structured.body);
    }
    let notes = notes::of(request, emulated, f, layout, syncs, serial, timed_wait);
    let emitted = emit(f, &structured, request, layout);
    let shader = Shader {
        wgsl: emitted.wgsl,
        bindings: emitted.bindings,
        uniforms: emitted.uniforms,
        ptx_lines: emitted.ptx_lines,
        fixable,
        notes,
        blocks_per_workgroup: layout.blocks,
        serial: serial.is_some(),
        may_wait,
        timed_wait,
        has_far_offsets: options.force.far_offsets,
        confirms_lanes: emitted.confirms_lanes,
        copies_strings: options.force.copied_strings,
        work: estimate_work(f, &structured.body, syncs == Syncs::Machine),
        self_checked: options.checked,
        relocatable: false,
        subnormals,
        faults: FaultTable::new(f, request, layout),
    };
    let relocatable = relocatable && binds_only_named_buffers(&shader, request);
    Ok(Some(Shader { relocatable, ..shader }))
}
