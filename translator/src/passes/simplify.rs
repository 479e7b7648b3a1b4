//! Folds instructions, shares equal ones, and removes needless phis, branches and dead code.

use rustc_hash::FxHashMap;

use super::{dead::remove_dead, tidy::tidy};
use crate::analysis::Cfg;
use crate::ir::{Aliases, Args, Block, Edit, Function, Op, Ty, Value};

/// Each round can only uncover work by deciding a branch or removing a phi, so few are needed.
const ROUNDS: usize = 6;

pub fn simplify(f: &mut Function) {
    for _ in 0..ROUNDS {
        let made = f.insts.len();
        let cfg = Cfg::new(f);
        let aliases = trivial_phis(f, &cfg);
        let replaced = fold_and_share(f, &cfg, aliases);
        remove_dead(f);
        let has_phis = f.blocks.iter().any(|block| !block.phis.is_empty());
        if !(tidy(f) || f.insts.len() > made || (replaced && has_phis)) {
            break;
        }
    }
}

/// Removes the phis that only ever hold one value.
fn trivial_phis(f: &mut Function, cfg: &Cfg) -> Aliases {
    let sources = f.phi_sources();
    let mut aliases = Aliases::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            f[block].phis.retain(|&phi| {
                let all = sources[&phi].iter().map(|&source| aliases.resolve(source));
                let mut others = all.filter(|&source| source != phi);
                let only = others.next().filter(|&first| others.all(|other| other == first));
                only.inspect(|&only| aliases.insert(phi, only));
                changed |= only.is_some();
                only.is_none()
            });
        }
    }
    for edge in f.blocks.iter_mut().flat_map(|block| block.end.edges_mut()) {
        edge.moves.retain(|&(phi, _)| aliases.resolve(phi) == phi);
    }
    aliases
}

/// Gives whether anything was replaced.
fn fold_and_share(f: &mut Function, cfg: &Cfg, aliases: Aliases) -> bool {
    // In this order, an instruction that does not dominate this block dominates no later one.
    let mut seen = FxHashMap::<(Op, Ty, Args), (Block, Value)>::default();
    let mut replaced = false;
    f.rewrite_blocks(&cfg.dominator_order, aliases, |f, value| {
        let (op, ty, args) = (f[value].op, f.ty(value), f[value].args.clone());
        if op == Op::Check && f.constant_of(args[0]) == Some(1) {
            return Edit::Drop;
        }
        // Who is present in a subgroup can change only from one block to the next.
        let is_local = op == Op::Effect("subgroup_members");
        if !op.is_pure() && !is_local {
            return Edit::Keep;
        }
        let (here, folded) = (f.cursor, f.fold(op, ty, &args));
        let simpler = folded.or_else(|| {
            let entry = seen.entry((op, ty, args)).or_insert((here, value));
            if !cfg.dominates(entry.0, here) || (is_local && entry.0 != here) {
                *entry = (here, value);
            }
            (entry.1 != value).then_some(entry.1)
        });
        replaced |= simpler.is_some();
        simpler.into()
    });
    replaced
}
