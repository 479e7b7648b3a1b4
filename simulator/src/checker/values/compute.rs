//! The shades of what an instruction computes.

use smallvec::SmallVec;

use super::ValueCheck;
use super::shade::{Handling, Origin, Shade, Unset};
use crate::checker::Usage;
use crate::code::Step;
use crate::facts::Rule;
use crate::lanes::{ALL, LANES, Row, Values, lanes, truths};

impl ValueCheck<'_> {
    #[inline]
    pub(super) fn compute(&mut self, active: u32) {
        let (facts, file) = (self.facts, &self.warp.file);
        let unusual = active & facts.reads.iter().fold(0, |mask, &row| mask | file[row].unusual());
        let shades = if unusual == 0 { Vec::new() } else { self.unusual_results(unusual) };
        let [relative, generic] = self.address_forms();
        for &row in &facts.writes {
            self.warp.file[row].clear(active);
        }
        if let Some(&row) = facts.writes.first() {
            self.warp.file[row].relative |= relative & active;
            self.warp.file[row].generic |= generic & active;
        }
        for (row, lane, shade) in shades {
            self.assign(row, lane, shade);
        }
    }

    /// The sources that the first result may stay beside, if they are addresses.
    fn address_sources(&self) -> &[Row] {
        let reads = &self.facts.reads[..];
        match self.facts.rule {
            Rule::Move { .. } | Rule::Address { .. } => &reads[..1],
            // A conversion, and no shift.
            Rule::Bits { data: 1 } if reads.len() == 1 => reads,
            Rule::Carry { addends } => reads.get(addends..).unwrap_or_default(),
            _ => &[],
        }
    }

    /// The lanes in which the first result is an address within a space, and a generic one.
    #[inline]
    fn address_forms(&self) -> [u32; 2] {
        let forms = |row: Row| [self.warp.file[row].relative, self.warp.file[row].generic];
        match (self.facts.rule, &self.facts.reads[..], self.address_sources()) {
            (Rule::Address { is_generic }, ..) => {
                if is_generic {
                    [0, ALL]
                } else {
                    [ALL, 0]
                }
            }
            (Rule::Select, &[yes, no, test], _) if forms(yes) != [0; 2] || forms(no) != [0; 2] => {
                let chosen = truths(&self.at.file[test]);
                [0, 1].map(|form| forms(yes)[form] & chosen | forms(no)[form] & !chosen)
            }
            (_, _, &[only]) => forms(only),
            (_, _, &[left, right]) => {
                let ([a, b], [c, d]) = (forms(left), forms(right));
                let one = (a | b) ^ (c | d);
                [(a | c) & one, (b | d) & one]
            }
            _ => [0; 2],
        }
    }

    /// The results that are unset or have an owner, given the lanes in which a source is or has.
    #[cold]
    fn unusual_results(&mut self, unusual: u32) -> Vec<(Row, usize, Shade)> {
        let (facts, mut shades) = (self.facts, Vec::new());
        let moved = match facts.rule {
            Rule::Move { .. } | Rule::Bits { .. } => self.moved_bits(unusual),
            _ => SmallVec::new(),
        };
        for lane in lanes(unusual) {
            let unset =
                |row: Row| self.unset(row, lane).filter(|it| it.bits & facts.source_mask != 0);
            let worst = |rows: &[Row]| rows.iter().filter_map(|&row| unset(row)).reduce(worse);
            let all_bits =
                facts.reads.iter().filter_map(|&row| unset(row)).fold(0, |bits, it| bits | it.bits);
            let Some(cause) = worst(&facts.reads) else {
                let owned = self.carried_owner(lane).zip(facts.writes.first());
                shades.extend(owned.map(|(shade, &row)| (row, lane, shade)));
                continue;
            };
            let (cause, handling, bits) = match (facts.rule, &facts.reads[..]) {
                (Rule::Move { data } | Rule::Bits { data }, reads)
                    if worst(reads.get(data..).unwrap_or_default()).is_none() =>
                {
                    let is_move = matches!(facts.rule, Rule::Move { .. });
                    let is_whole =
                        cause.is_whole && reads.iter().take(data).all(|&row| unset(row).is_some());
                    (
                        Unset { is_whole, ..cause },
                        if is_move { Handling::Moved } else { Handling::Reshaped },
                        None,
                    )
                }
                (Rule::Address { .. }, _) => (cause, Handling::Moved, Some(u64::MAX)),
                (Rule::Select, &[yes, no, test]) if unset(test).is_none() => {
                    let chosen = if self.at.file[test][lane] & 1 == 1 { yes } else { no };
                    shades.push((facts.writes[0], lane, self.shade(chosen, lane)));
                    continue;
                }
                (Rule::Select, &[yes, no, _])
                    if [yes, no].iter().all(|&row| self.code.register(row).is_none()) =>
                {
                    (cause, Handling::Reshaped, Some(u64::MAX))
                }
                (Rule::Xor, _) => (cause, Handling::Reshaped, Some(all_bits)),
                (Rule::Truth, _) => (cause, Handling::Reshaped, Some(1)),
                (Rule::Carry { .. }, _) => {
                    (cause, Handling::Computed, Some(all_bits | all_bits.wrapping_neg()))
                }
                (Rule::Halves, _) => {
                    let half = |mask: u64| if all_bits & mask == 0 { 0 } else { mask };
                    (cause, Handling::Computed, Some(half(0xffff) | half(0xffff_0000)))
                }
                _ => (cause, Handling::Computed, Some(u64::MAX)),
            };
            let Some(result) = self.handle(cause, handling, lane) else { continue };
            // An element of a product takes its row and its column from many lanes.
            let reached = if facts.rule == Rule::MatrixProduct { ALL } else { 1 << lane };
            for (number, &row) in facts.writes.iter().enumerate() {
                let bits = bits.unwrap_or_else(|| moved[number][lane]);
                shades.extend(
                    lanes(reached)
                        .map(|lane| (row, lane, result.with_bits(bits)))
                        .filter(|it| !matches!(it.2, Shade::Set)),
                );
            }
            if reached == ALL {
                break;
            }
        }
        shades
    }

    /// What becomes of an unset value that this instruction handles: nothing, if that is a use.
    pub(super) fn handle(
        &mut self,
        unset: Unset,
        handling: Handling,
        lane: usize,
    ) -> Option<Unset> {
        let mut result = Unset { handling: handling.max(unset.handling), ..unset };
        if handling > unset.handling {
            result.used = Some(self.now(lane));
        }
        // Lanes that will drop their result may compute with whatever a shuffle gave them.
        let is_use = handling == Handling::Computed
            && !self.data_flow.is_speculative[self.at.pc as usize]
            && !matches!(unset.origin, Origin::Lane { .. });
        if is_use {
            self.report(result, lane, Usage::Arithmetic);
        }
        (!is_use).then_some(result)
    }

    fn carried_owner(&self, lane: usize) -> Option<Shade> {
        let chosen = match (self.facts.rule, &self.facts.reads[..]) {
            (Rule::Select, [yes, no, test]) => {
                std::slice::from_ref(if self.at.file[*test][lane] & 1 == 1 { yes } else { no })
            }
            // An address is shuffled in halves, which are then joined again.
            (Rule::Bits { data: 2 }, both @ [_, _]) => both,
            _ => self.address_sources(),
        };
        chosen
            .iter()
            .map(|&row| self.shade(row, lane))
            .find(|shade| matches!(shade, Shade::Owned(_)))
    }

    /// For each result, the bits that differ when the sources' unset bits are all 0 and all 1.
    fn moved_bits(&mut self, mask: u32) -> SmallVec<[Values; 1]> {
        let (at, facts) = (self.at, self.facts);
        let mut scratch = std::mem::take(&mut self.lasting.scratch);
        scratch.resize(scratch.len().max(self.code.rows), [0; LANES]);
        let mut differences = SmallVec::<[Values; 1]>::from_elem([0; LANES], facts.writes.len());
        for filling in [0, u64::MAX] {
            for &row in &facts.reads {
                scratch[row] = at.file[row];
                for lane in lanes(mask) {
                    let bits = self.unset(row, lane).map_or(0, |unset| unset.bits);
                    scratch[row][lane] = scratch[row][lane] & !bits | filling & bits;
                }
            }
            for step in &at.op.steps {
                if let Step::Compute(compute) = step {
                    compute(&mut scratch, mask);
                }
            }
            for (difference, &row) in differences.iter_mut().zip(&facts.writes) {
                lanes(mask).for_each(|lane| difference[lane] ^= scratch[row][lane]);
            }
        }
        self.lasting.scratch = scratch;
        differences
    }
}

/// Of two unset sources, the one to blame.
pub(super) fn worse(first: Unset, second: Unset) -> Unset {
    if second.handling > first.handling { second } else { first }
}
