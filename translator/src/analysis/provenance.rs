//! Which regions each address may point into.
//!
//! An address that comes from a region's base, by sums and choices, points into that region, unless
//! [offsets may be far](Function::far_offsets). Any other may point into every allocation, and into
//! each variable whose address has got out of sight: stored, or computed with.

use ptxplay_ptx::{FunctionId, Space, window};
use smallvec::SmallVec;

use super::reverse_postorder;
use crate::ir::{Binary, Function, Op, RegionId, RegionKind, Ty, Unary, Value};

pub type RegionSet = SmallVec<[RegionId; 2]>;

#[derive(Clone, Debug, Default, PartialEq)]
enum Origin {
    /// A constant, or a phi whose sources are not yet known. It adds nothing to a choice.
    #[default]
    Nothing,
    Regions(RegionSet),
    Unknown,
    /// The distance between a known address and an unknown one. Adding an address to it may lead anywhere.
    Stray,
}

pub struct Provenance {
    origins: Vec<Origin>,
    escaped: Vec<bool>,
}

impl Origin {
    fn is_lost(&self) -> bool {
        matches!(self, Origin::Unknown | Origin::Stray)
    }

    fn is_cut_by(&self, f: &Function, mask: u64) -> bool {
        matches!(self, Origin::Regions(regions) if regions.iter().any(|&id| f[id].address & !mask != 0))
    }

    fn either(&self, other: &Self) -> Self {
        match (self, other) {
            (Origin::Stray, _) | (_, Origin::Stray) => Origin::Stray,
            (Origin::Nothing, one) | (one, Origin::Nothing) => one.clone(),
            (Origin::Regions(a), Origin::Regions(b)) => {
                let mut both: RegionSet = a.iter().chain(b).copied().collect();
                both.sort_unstable();
                both.dedup();
                Origin::Regions(both)
            }
            _ => Origin::Unknown,
        }
    }

    /// An address plus an index is an address in the same region.
    fn plus(&self, other: &Self) -> Self {
        match (self, other) {
            (address @ Origin::Regions(_), Origin::Unknown)
            | (Origin::Unknown, address @ Origin::Regions(_)) => address.clone(),
            _ => self.either(other),
        }
    }
}

impl Provenance {
    pub fn new(f: &Function) -> Self {
        let mut origins = vec![Origin::Nothing; f.insts.len()];
        for leaf in f.leaves() {
            origins[leaf.index()] = match f[leaf].op {
                Op::Base(region) => Origin::Regions([region].into_iter().collect()),
                _ => Origin::Unknown,
            };
        }
        let mut this = Self { origins, escaped: vec![false; f.regions.len()] };
        let order = reverse_postorder(f);
        let mut visited = vec![false; f.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order {
                for &value in &f[block].insts {
                    this.origins[value.index()] = this.derive(f, value);
                }
                visited[block.index()] = true;
                for edge in f[block].end.edges() {
                    for &(phi, source) in &edge.moves {
                        let joined =
                            this.origins[phi.index()].either(&this.origins[source.index()]);
                        changed |= visited[edge.to.index()] && joined != this.origins[phi.index()];
                        this.origins[phi.index()] = joined;
                    }
                }
            }
            visited.fill(false);
        }
        this.find_escapes(f);
        this
    }

    fn derive(&self, f: &Function, value: Value) -> Origin {
        let args = &f[value].args;
        let of = |index: usize| &self.origins[args[index].index()];
        match f[value].op {
            _ if f.ty(value) == Ty::Bool => Origin::Unknown,
            Op::Binary(Binary::Sub) if is_difference(of(0), of(1)) => Origin::Unknown,
            Op::Binary(Binary::Sub) if of(0).is_lost() && matches!(of(1), Origin::Regions(_)) => {
                Origin::Stray
            }
            Op::Binary(Binary::Sub) if of(1).is_lost() && may_be_loaded_address(f, args[1]) => {
                if matches!(of(0), Origin::Regions(_)) { Origin::Stray } else { of(0).plus(of(1)) }
            }
            // A mask that clears bits of the base gives an offset; any other aligns.
            Op::Binary(Binary::And)
                if f.constant_of(args[1]).is_some_and(|mask| of(0).is_cut_by(f, mask)) =>
            {
                Origin::Unknown
            }
            Op::Binary(Binary::Add | Binary::Sub | Binary::And | Binary::Or | Binary::Xor) => {
                of(0).plus(of(1))
            }
            Op::Pack if args.len() == 2 => of(0).plus(of(1)),
            Op::Binary(Binary::MinU | Binary::MinS | Binary::MaxU | Binary::MaxS) => {
                of(0).either(of(1))
            }
            Op::Select => of(1).either(of(2)),
            Op::Word(_) | Op::Unary(Unary::ZeroExtend | Unary::SignExtend | Unary::Not) => {
                of(0).clone()
            }
            _ => Origin::Unknown,
        }
    }

    fn find_escapes(&mut self, f: &Function) {
        let origins = &self.origins;
        let mut escape = |value: Value| {
            if let Origin::Regions(regions) = &origins[value.index()] {
                regions.iter().for_each(|region| self.escaped[region.0 as usize] = true);
            }
        };
        for value in f.placed() {
            let inst = &f[value];
            let harmless = match inst.op {
                Op::Load(_) | Op::Store(_) | Op::Atomic(..) => 1,
                Op::Check | Op::Sync(_) | Op::WarpAccess => inst.args.len(),
                _ if inst.ty == Ty::Bool || !origins[value.index()].is_lost() => continue,
                _ => 0,
            };
            inst.args[harmless..].iter().copied().for_each(&mut escape);
        }
        let moves = f.blocks.iter().flat_map(|block| block.end.moves());
        moves.filter(|(phi, _)| origins[phi.index()].is_lost()).for_each(|m| escape(m.1));
    }

    /// The regions that `value` is an address in. None, if it is not known to be an address.
    pub fn regions(&self, value: Value) -> &[RegionId] {
        match &self.origins[value.index()] {
            Origin::Regions(regions) => regions,
            _ => &[],
        }
    }

    /// The regions that a `Load`, `Store` or `Atomic` may reach without a fault.
    pub fn targets(&self, f: &Function, value: Value) -> RegionSet {
        let Some(access) = f[value].op.access() else { return RegionSet::new() };
        let address = f[value].args[0];
        let possible = |id: &RegionId| {
            let region = &f[*id];
            let is_constant = window::CONST.contains(&region.address);
            let writes = !matches!(f[value].op, Op::Load(_));
            let is_parameter = window::PARAM.contains(&region.address);
            let scope = region.scope.as_ref().zip(access.function);
            match (region.kind, access.space) {
                _ if scope.is_some_and(|(scope, at)| !scope.contains(&FunctionId(at.into()))) => {
                    false
                }
                _ if is_parameter && writes && access.function.is_some() => false,
                (RegionKind::Local, Some(Space::Global)) => is_parameter && !writes,
                (RegionKind::Allocation(_), _) if is_constant && writes => false,
                (RegionKind::Allocation(_), Some(Space::Const)) if !is_constant => false,
                (RegionKind::Allocation(_), None | Some(Space::Global | Space::Const)) => {
                    f.ty(address) == Ty::U64 || region.address <= u32::MAX.into()
                }
                (RegionKind::Shared, None | Some(Space::Shared)) => true,
                (RegionKind::Local, None | Some(Space::Local | Space::Param)) => {
                    !matches!(f[value].op, Op::Atomic(..))
                }
                _ => false,
            }
        };
        let all = (0..f.regions.len() as u32).map(RegionId);
        match (&self.origins[address.index()], f.constant_of(address)) {
            (Origin::Regions(regions), _)
                if !f.far_offsets || access.quiet || constant_offset(f, address).is_some() =>
            {
                regions.iter().copied().filter(possible).collect()
            }
            (_, Some(known)) => {
                let holds = |id: &RegionId| known.wrapping_sub(f[*id].address) < 1 << 32;
                all.filter(holds)
                    .filter(possible)
                    .max_by_key(|&id| f[id].address)
                    .into_iter()
                    .collect()
            }
            _ => {
                let visible = |id: &RegionId| {
                    self.escaped[id.0 as usize]
                        || matches!(f[*id].kind, RegionKind::Allocation(_))
                        || self.regions(address).contains(id)
                };
                all.filter(visible).filter(possible).collect()
            }
        }
    }
}

/// Whether a value of unknown origin could be an address, and not only an index.
fn may_be_loaded_address(f: &Function, mut value: Value) -> bool {
    while let Some((rest, _)) = f.with_constant(value, Binary::Add) {
        value = rest;
    }
    let is_index = matches!(f[value].op, Op::Unary(_) | Op::Binary(Binary::Mul | Binary::Shl))
        || (f[value].op == Op::Pack && f[f[value].args[0]].op.is_leaf());
    f.ty(value) == Ty::U64 && !is_index
}

/// Whether `a - b` is a distance within one region.
fn is_difference(a: &Origin, b: &Origin) -> bool {
    matches!(a, Origin::Regions(regions) if regions.len() == 1) && a == b
}

/// The region and offset of an address that is a base plus constants.
pub fn constant_offset(f: &Function, mut address: Value) -> Option<(RegionId, i64)> {
    // Every base is aligned to more than this, so setting lower bits of one adds them.
    const ALIGNED: u64 = 4096;
    let mut steps = SmallVec::<[(Binary, i64); 4]>::new();
    let region = loop {
        let inst = &f[address];
        match inst.op {
            Op::Base(region) => break region,
            Op::Word(0) | Op::Unary(Unary::ZeroExtend) => {}
            Op::Binary(op @ (Binary::Add | Binary::Or)) => {
                let bits = f.constant_of(inst.args[1])?;
                (op == Binary::Add || bits < ALIGNED).then_some(())?;
                steps.push((op, inst.ty.signed(bits)));
            }
            _ => return None,
        }
        address = inst.args[0];
    };
    let apply = |offset: i64, &(op, number): &(Binary, i64)| match op {
        Binary::Add => offset.wrapping_add(number),
        _ => offset | number,
    };
    Some((region, steps.iter().rev().fold(0, apply)))
}
