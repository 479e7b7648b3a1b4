//! Branches on what a shuffle got from a missing lane.
//!
//! The spare lanes of a warp's maximum run `if (other > best) best = other;` on such a value, and
//! then drop the result. A branch that only chooses between values is therefore no use: it passes
//! the doubt on to whatever either side may write.

use std::collections::BTreeSet;

use super::ValueCheck;
use super::shade::{Handling, Origin, Unset};
use crate::checker::Usage;
use crate::checker::control_flow::successors;
use crate::code::{Code, Flow, Pc, Step};
use crate::lanes::{Row, lanes};

/// The most ops that the two sides of a choice may have.
const LONGEST_CHOICE: usize = 256;

/// One lane's choice, until its sides meet again.
pub(super) struct Choice {
    lane: usize,
    join: Pc,
    written: Vec<Row>,
    cause: Unset,
}

impl ValueCheck<'_> {
    /// The instruction's guard is `row`.
    #[inline]
    pub(super) fn guard(&mut self, row: Row) {
        for lane in lanes(self.at.present & self.warp.file[row].unusual()) {
            let Some(unset) = self.unset(row, lane) else { continue };
            let is_shuffled = matches!(unset.origin, Origin::Lane { .. });
            match is_shuffled.then(|| choice_at(self.code, self.at.pc)).flatten() {
                Some((join, written)) => {
                    let cause = Unset { handling: Handling::Computed, ..unset };
                    self.warp.choices.push(Choice { lane, join, written, cause });
                }
                None => self.report(unset, lane, Usage::Branch),
            }
        }
    }

    /// Ends the choices whose sides meet at this instruction.
    #[cold]
    pub(super) fn join_choices(&mut self) {
        let at = self.at;
        let is_here = |it: &mut Choice| it.join == at.pc && at.present >> it.lane & 1 == 1;
        for Choice { lane, written, cause, .. } in
            Vec::from_iter(self.warp.choices.extract_if(.., is_here))
        {
            written.iter().for_each(|&row| self.assign(row, lane, cause.with_bits(u64::MAX)));
        }
    }
}

/// Where the ways from the guarded op at `start` meet, and the registers written on them. None if
/// they do more than that.
fn choice_at(code: &Code, start: Pc) -> Option<(Pc, Vec<Row>)> {
    let (mut ahead, mut written) = (BTreeSet::from([start]), Vec::new());
    for _ in 0..LONGEST_CHOICE {
        let mut pc = ahead.pop_first()?;
        if ahead.is_empty() && pc != start {
            // The end of a loop is no instruction.
            while matches!(code.ops[pc as usize].flow, Flow::LoopEnd) {
                pc = code.ops[pc as usize].next;
            }
            return Some((pc, written));
        }
        let op = &code.ops[pc as usize];
        let only_reads = |step: &Step| {
            matches!(step, Step::Compute(_) | Step::Divisor { .. } | Step::Load { .. })
        };
        if !matches!(op.flow, Flow::Next | Flow::Branch(_)) || !op.steps.iter().all(only_reads) {
            return None;
        }
        written.extend(&code.facts.ops[pc as usize].writes);
        ahead.extend(successors(op));
    }
    None
}
