//! Where a kernel's values come from and go to, whichever way its threads take.

use ptxplay_ptx::Type;

use crate::code::{Code, Flow, Op, Preset, Step, Transfer};
use crate::facts::{Build, Facts, Rule};
use crate::lanes::Row;

/// How many ops on either side of a store are searched for the rest of its struct.
const NEIGHBOURS: usize = 64;
/// The most ops in the loop that a compiler makes of a `memcpy`.
const COPY_LOOP: usize = 16;

/// Each has an entry for each op.
pub(super) struct DataFlow {
    /// Whether its result may go into a shuffle or a vote.
    pub feeds_exchange: Vec<bool>,
    /// Whether the source may not compute it at all. Compilers compute both sides of a choice, and
    /// all but ours move arithmetic out of branches.
    pub is_speculative: Vec<bool>,
    /// Whether it takes a value that depends on the way by which control came.
    pub is_merged: Vec<bool>,
    pub copying: Vec<Copying>,
}

/// Whether a store is a part of a struct's copy, or of a `memcpy`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Copying {
    No,
    /// It looks just as the copy of a tile of numbers does.
    Perhaps,
    Yes,
}

impl DataFlow {
    pub fn new(code: &Code) -> Self {
        let facts = &code.facts.ops;
        let mut writers = vec![Vec::new(); code.rows];
        for (pc, facts) in facts.iter().enumerate() {
            facts.writes.iter().for_each(|&row| writers[row].push(pc));
        }
        // Debug builds call a function for each shuffle, and pass its operands in the frame.
        let is_exchange = |op: &Op| {
            matches!(op.flow, Flow::Collective(_) | Flow::Call(_))
                || op.steps.iter().any(|step| matches!(step, Step::Frame { write: true, .. }))
        };
        let exchanged = code.ops.iter().zip(facts).filter(|(op, _)| is_exchange(op));
        let chosen = facts.iter().flat_map(|facts| match (facts.rule, &facts.reads[..]) {
            (Rule::Select, [yes, no, _]) => vec![*yes, *no],
            (Rule::Bits { data: 2 }, &[_, right]) if is_predicate(code, facts.writes[0]) => {
                vec![right]
            }
            _ => Vec::new(),
        });
        Self {
            feeds_exchange: feeding(
                facts,
                &writers,
                exchanged.flat_map(|(_, it)| it.reads.to_vec()),
            ),
            is_speculative: match code.facts.build {
                Build::Marked => feeding(facts, &writers, chosen),
                Build::Debug | Build::Optimised => vec![true; facts.len()],
            },
            is_merged: merged(code, &writers),
            copying: (0..facts.len()).map(|pc| copying(code, &writers, pc)).collect(),
        }
    }
}

fn is_predicate(code: &Code, row: Row) -> bool {
    code.register(row).is_some_and(|register| register.ty == Type::Pred)
}

/// For each op, whether its result may go into one of `rows`.
fn feeding(facts: &[Facts], writers: &[Vec<usize>], rows: impl Iterator<Item = Row>) -> Vec<bool> {
    let (mut feeds, mut is_seen) = (vec![false; facts.len()], vec![false; writers.len()]);
    let mut work = Vec::from_iter(rows);
    while let Some(row) = work.pop() {
        if !std::mem::replace(&mut is_seen[row], true) {
            for &pc in &writers[row] {
                feeds[pc] = true;
                work.extend(&facts[pc].reads);
            }
        }
    }
    feeds
}

fn merged(code: &Code, writers: &[Vec<usize>]) -> Vec<bool> {
    let mut is_merged: Vec<_> = writers.iter().map(|writers| writers.len() > 1).collect();
    let takes_merged = |(op, facts): (&Op, &Facts)| {
        let (bases, guard) = (facts.addresses.iter().map(|it| it.base), op.guard.map(|it| it.0));
        let takes = facts.reads.iter().copied().chain(bases).chain(guard).any(|row| is_merged[row]);
        facts.writes.iter().for_each(|&row| is_merged[row] |= takes);
        takes
    };
    code.ops.iter().zip(&code.facts.ops).map(takes_merged).collect()
}

fn store_of(op: &Op) -> Option<&Transfer> {
    if let [Step::Store(transfer)] = &op.steps[..] { Some(transfer) } else { None }
}

/// Other compilers do not say, so their copies are known by their looks: stores side by side from
/// one line, or a short loop that stores what it has just loaded.
fn copying(code: &Code, writers: &[Vec<usize>], pc: usize) -> Copying {
    let (ops, facts) = (&code.ops, &code.facts);
    if facts.ops[pc].is_copy || facts.ops[pc].rule == Rule::AsyncCopy {
        return Copying::Yes;
    }
    let Some(store) = store_of(&ops[pc]).filter(|_| facts.build != Build::Marked) else {
        return Copying::No;
    };
    let is_straight = |op: &&Op| matches!(op.flow, Flow::Next);
    let before = ops[..pc].iter().rev().take(NEIGHBOURS).take_while(is_straight);
    let after = ops[pc + 1..].iter().take(NEIGHBOURS).take_while(is_straight);
    // A debug build gives a part of a struct a base of its own.
    let object = |base: Row| match writers[base][..] {
        [writer]
            if facts.build == Build::Debug
                && facts.ops[writer].rule == (Rule::Carry { addends: 0 })
                && let [whole, offset] = facts.ops[writer].reads[..]
                && code.register(offset).is_none() =>
        {
            whole
        }
        _ => base,
    };
    let is_near = |other: &Transfer| match other.base == store.base {
        true => (1..=16).contains(&(other.offset as i64).abs_diff(store.offset as i64)),
        false => object(other.base) == store.base || object(store.base) == other.base,
    };
    let is_beside =
        |op: &Op| op.site.source == ops[pc].site.source && store_of(op).is_some_and(is_near);
    let load = match writers[store.rows[0]][..] {
        [] if store.rows.len() == 1 && facts.build == Build::Optimised => return Copying::No,
        [writer] if matches!(ops[writer].steps[..], [Step::Load { .. }]) => Some(writer),
        _ => None,
    };
    let loop_end =
        (pc..ops.len()).take(COPY_LOOP).find(|&end| matches!(ops[end].flow, Flow::LoopEnd));
    let copy_loop = loop_end.zip(load).and_then(|(end, load)| {
        let head = ops[end].next as usize;
        let is_copy = (head..pc).contains(&load)
            && end - head <= COPY_LOOP
            && ops[load].site.source == ops[pc].site.source;
        is_copy.then(|| &facts.ops[pc..end])
    });
    let is_whole_object = |rest| store.total_bytes() == 1 || counts_to_a_constant(code, rest);
    if store.rows.len() > 1 || before.chain(after).any(is_beside) {
        return Copying::Yes;
    }
    match copy_loop {
        Some(rest) if is_whole_object(rest) => Copying::Yes,
        Some(_) => Copying::Perhaps,
        None => Copying::No,
    }
}

/// Whether these ops add 1 to a counter and compare it with a constant. The loop in which a thread
/// copies its share of a tile takes longer steps.
fn counts_to_a_constant(code: &Code, ops: &[Facts]) -> bool {
    let constant = |row: Row| match code.presets.iter().find(|(known, _)| *known == row)? {
        (_, Preset::Constant(value)) => Some(*value),
        _ => None,
    };
    let is_tested = |counter: &Row| {
        ops.iter().any(|op| match (&op.reads[..], &op.writes[..]) {
            ([left, right], &[test]) => {
                left == counter && is_predicate(code, test) && constant(*right).is_some()
            }
            _ => false,
        })
    };
    ops.iter().any(|op| match (op.rule, &op.reads[..]) {
        (Rule::Carry { addends: 0 }, &[_, step]) => {
            constant(step) == Some(1) && op.writes.iter().any(is_tested)
        }
        _ => false,
    })
}
