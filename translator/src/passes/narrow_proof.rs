//! Proves that a checked 64-bit address may be cut to a 32-bit index.
//!
//! Ranges alone prove it for `base + 4 * i`, but not for a pointer that a loop advances. But a
//! launch's first fault is the only one reported, so an access that has been checked may be taken
//! to have been in bounds, and an address near it cannot wrap round into bounds. At a loop's head
//! the same is shown for each edge that enters it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{Cfg, Range, Ranges};
use crate::ir::{Binary, Block, Function, RegionId, Ty, Value};

/// No buffer on the GPU is longer.
const LONGEST: i128 = 1 << 31;
/// How many earlier accesses, terms of a sum, and phis behind each other are looked at.
const NEIGHBOURS: usize = 12;
const TERMS: usize = 12;
const PHIS: u32 = 3;

/// An offset, as a constant plus multiples of values.
#[derive(Clone, Default)]
struct Sum {
    terms: SmallVec<[(Value, i64); 4]>,
    constant: u64,
}

impl Sum {
    fn add(&mut self, f: &Function, value: Value, factor: i64, mut budget: usize) {
        let mut pending: SmallVec<[_; 8]> = [(value, factor)].into_iter().collect();
        while let Some((value, factor)) = pending.pop() {
            budget = budget.saturating_sub(1);
            let parts = [(Binary::Add, factor), (Binary::Sub, -factor)]
                .into_iter()
                .find_map(|(op, second)| Some((f.binary_of(value, op)?, second)));
            if let Some(bits) = f.constant_of(value) {
                self.constant = self.constant.wrapping_add(bits.wrapping_mul(factor as u64));
            } else if let Some(((a, b), second)) = parts.filter(|_| budget > 0) {
                pending.extend([(a, factor), (b, second)]);
            } else if let Some(term) = self.terms.iter_mut().find(|term| term.0 == value) {
                term.1 += factor;
            } else {
                self.terms.push((value, factor));
            }
        }
        self.terms.retain(|term| term.1 != 0);
    }

    fn minus(&self, f: &Function, other: &Sum) -> Sum {
        let mut difference = self.clone();
        difference.constant = self.constant.wrapping_sub(other.constant);
        other.terms.iter().for_each(|&(value, factor)| difference.add(f, value, -factor, 0));
        difference
    }

    fn range(&self, f: &Function, ranges: &Ranges) -> Range {
        let start = Range::new(self.constant as i64, self.constant as i64);
        self.terms.iter().fold(start, |sum, &(value, factor)| {
            let range = ranges.range(f, value).signed(Ty::U64);
            let [a, b] = [range.min, range.max].map(|end| end * i128::from(factor));
            Range::new(sum.min + a.min(b), sum.max + a.max(b))
        })
    }
}

/// A checked access with a 64-bit address into one region.
pub struct Candidate {
    pub access: Value,
    pub region: RegionId,
    pub shift: u32,
}

struct Prover<'a> {
    f: &'a Function,
    ranges: &'a Ranges,
    cfg: Cfg,
    homes: Vec<Block>,
    /// The offsets that each block checks in each region, in order.
    checked: FxHashMap<(Block, RegionId), Vec<Sum>>,
}

/// The accesses among `candidates`, which are in order, whose index fits 32 bits.
pub fn narrow_accesses(f: &Function, ranges: &Ranges, candidates: &[Candidate]) -> Vec<Value> {
    let mut homes = vec![Block::ENTRY; f.insts.len()];
    for block in f.block_ids() {
        f[block].phis.iter().chain(&f[block].insts).for_each(|value| homes[value.index()] = block);
    }
    let mut prover = Prover { f, ranges, cfg: Cfg::new(f), homes, checked: FxHashMap::default() };
    let mut places = Vec::new();
    for candidate in candidates {
        let mut offset =
            Sum { constant: f[candidate.region].address.wrapping_neg(), ..Sum::default() };
        offset.add(f, f[candidate.access].args[0], 1, 4 * TERMS);
        let block = prover.homes[candidate.access.index()];
        let list = prover.checked.entry((block, candidate.region)).or_default();
        places.push((block, list.len()));
        list.push(offset);
    }
    let is_narrow = |&(candidate, &(block, at)): &(&Candidate, &(Block, usize))| {
        let offset = &prover.checked[&(block, candidate.region)][at];
        prover.fits(candidate, offset, block, at, PHIS)
    };
    candidates
        .iter()
        .zip(&places)
        .filter(is_narrow)
        .map(|(candidate, _)| candidate.access)
        .collect()
}

impl Prover<'_> {
    /// Whether `offset` is safe to cut, in `block` after `earlier` of its accesses to the region.
    fn fits(
        &self,
        what: &Candidate,
        offset: &Sum,
        block: Block,
        earlier: usize,
        phis: u32,
    ) -> bool {
        let safe = Range::new(LONGEST - (1 << (32 + what.shift)), (1i128 << (32 + what.shift)) - 1);
        if offset.range(self.f, self.ranges).within(safe) {
            return true;
        }
        let above = std::iter::successors(Some(block), |&block| {
            (block != Block::ENTRY).then(|| self.cfg.parent(block))
        });
        let before = above.take(NEIGHBOURS).flat_map(|other| {
            let all = self.checked.get(&(other, what.region)).map_or(&[][..], Vec::as_slice);
            all[..if other == block { earlier.min(all.len()) } else { all.len() }].iter().rev()
        });
        let is_near = |checked: &Sum| {
            let distance = offset.minus(self.f, checked).range(self.f, self.ranges);
            Range::new(distance.min, distance.max + LONGEST - 1).within(safe)
        };
        before.take(NEIGHBOURS).any(is_near)
            || (phis > 0 && self.fits_on_entry(what, offset, phis - 1))
    }

    /// Looks at the edges into the block that defines the latest terms, if those are all phis.
    fn fits_on_entry(&self, what: &Candidate, offset: &Sum, phis: u32) -> bool {
        let homes = offset.terms.iter().map(|&(value, _)| self.homes[value.index()]);
        let Some(head) = homes.max_by_key(|&home| self.cfg.position(home)) else { return false };
        let is_plain = |&(value, _): &(Value, i64)| {
            self.homes[value.index()] != head || self.f[head].phis.contains(&value)
        };
        let from = self.cfg.predecessors(head);
        let is_small = (1..=4).contains(&from.len()) && offset.terms.len() <= TERMS;
        is_small
            && offset.terms.iter().all(is_plain)
            && from.iter().all(|&from| {
                self.f[from].end.edges().iter().filter(|edge| edge.to == head).all(|edge| {
                    let mut entering = Sum { constant: offset.constant, ..Sum::default() };
                    for &(value, factor) in &offset.terms {
                        let moved = edge.moves.iter().find(|&&(phi, _)| phi == value);
                        let (value, budget) =
                            moved.map_or((value, 0), |&(_, source)| (source, 4 * TERMS));
                        entering.add(self.f, value, factor, budget);
                    }
                    self.fits(what, &entering, from, usize::MAX, phis)
                })
            })
    }
}
