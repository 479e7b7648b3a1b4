//! The mistakes that the operands of one instruction show.

use super::report::Issues;
use super::{Detail, Issue, IssueKind};
use crate::code::{Collective, Exchange, Flow, Site, Step};
use crate::facts::{Build, Facts, Marker, MatrixAlignment, Rule};
use crate::lanes::{ALL, first, lanes, low_bits, select};
use crate::observe::At;

/// A `wmma` stride is a multiple of this many bytes.
const STRIDE_BYTES: u32 = 16;

pub(super) struct OperandCheck<'a> {
    pub at: &'a At<'a>,
    pub issues: &'a mut Issues,
}

impl OperandCheck<'_> {
    /// `unset` gives the lanes in which a row has no value, and so is no second mistake.
    #[inline]
    pub fn check(
        &mut self,
        facts: &Facts,
        build: Build,
        active: u32,
        unset: impl Fn(usize) -> u32,
    ) {
        let at = self.at;
        for (number, (site, marker)) in facts.markers.iter().enumerate() {
            self.marker(number, *site, marker, &unset);
        }
        if active == 0 {
            return;
        }
        if at.op.gathers && active != ALL {
            self.report(IssueKind::WarpMask, active, |_| Detail::PartialWarp(active.count_ones()));
        }
        match (facts.rule, &facts.reads[..], &at.op.flow) {
            (Rule::Divide, &[_, divisor], _) => {
                let is_zero = |lane: usize| at.file[divisor][lane] & facts.source_mask == 0;
                let zeros = select(active & !unset(divisor), is_zero);
                self.report(IssueKind::DivisionByZero, zeros, |_| Detail::None);
            }
            (Rule::MatrixTransfer(Some(alignment)), ..) => self.matrix(facts, alignment, active),
            (_, _, Flow::Collective(collective)) => {
                self.collective(collective, build, active, unset)
            }
            _ => {}
        }
    }

    fn report(&mut self, kind: IssueKind, mask: u32, detail: impl Fn(usize) -> Detail) {
        for lane in lanes(mask) {
            self.issues.report(kind, self.issues.now(self.at, lane), None, detail(lane));
        }
    }

    fn marker(&mut self, number: usize, site: Site, marker: &Marker, unset: impl Fn(usize) -> u32) {
        let at = self.at;
        let mut report = |kind, lane, detail: &dyn Fn() -> Detail| {
            let now = self.issues.now(at, lane);
            self.issues.add((kind, number as u64 + 1, [at.pc; 2]), |launches| {
                Issue::new(kind, crate::Visit { site, ..launches.visit(now) }, detail())
            });
        };
        match marker {
            &Marker::Index { index: row, bits, length, ref name } => {
                for lane in lanes(at.present & !unset(row)) {
                    let index = (at.file[row][lane] << (64 - bits)) as i64 >> (64 - bits);
                    if index as u64 >= length {
                        report(IssueKind::PastRow, lane, &|| Detail::Index {
                            array: name.clone(),
                            index,
                            length,
                        });
                    }
                }
            }
            Marker::Dangling(name) => {
                for lane in lanes(at.present) {
                    report(IssueKind::DanglingPointer, lane, &|| Detail::Variable(name.clone()));
                }
            }
            Marker::Unset(_) | Marker::Scope { .. } => {}
        }
    }

    fn matrix(&mut self, facts: &Facts, alignment: MatrixAlignment, active: u32) {
        let MatrixAlignment { stride, element_bytes, start_bytes } = alignment;
        let (file, lane) = (self.at.file, first(active));
        let offset = self.at.op.steps.iter().find_map(|step| match step {
            Step::Load { access, .. } | Step::Store(access) => Some(access.offset),
            _ => None,
        });
        // A variable's own address is aligned well enough.
        let base = facts.addresses.first().map_or(0, |address| file[address.base][lane]);
        let stride = stride.map_or(0, |row| i64::from(file[row][lane] as i32));
        let multiple = STRIDE_BYTES / element_bytes;
        if stride % i64::from(multiple) != 0 {
            self.report(IssueKind::MatrixAlignment, 1 << lane, |_| {
                Detail::Stride(stride, multiple)
            });
        } else if !base.wrapping_add(offset.unwrap_or(0)).is_multiple_of(start_bytes.into()) {
            self.report(IssueKind::MatrixAlignment, 1 << lane, |_| Detail::Start(start_bytes));
        }
    }

    fn collective(
        &mut self,
        collective: &Collective,
        build: Build,
        active: u32,
        unset: impl Fn(usize) -> u32,
    ) {
        let file = self.at.file;
        if let Some(members) = collective.members {
            let outsiders =
                select(active & !unset(members), |lane| file[members][lane] >> lane & 1 == 0);
            self.report(IssueKind::WarpMask, outsiders, |lane| {
                Detail::NotInMask(file[members][lane] as u32)
            });
        }
        // PTX takes any mask of segments, but CUDA makes it from a width.
        let shuffles = matches!(
            collective.kind,
            Exchange::Up | Exchange::Down | Exchange::Butterfly | Exchange::Index
        );
        if shuffles && build == Build::Marked {
            let width = 32 - (file[collective.sources[2]][first(active)] >> 8 & low_bits(5)) as u32;
            if !width.is_power_of_two() {
                self.report(IssueKind::WarpMask, 1 << first(active), |_| Detail::Width(width));
            }
        }
    }
}
