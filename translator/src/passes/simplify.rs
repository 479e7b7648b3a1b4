//! Folds instructions, shares equal ones, and removes needless phis, branches and dead code. It
//! renumbers the values.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{dead::remove_dead, tidy::tidy};
use crate::analysis::Cfg;
use crate::ir::{Aliases, Block, Edit, Function, Inst, Intrinsic, Op, Ty, Value};

/// Each round can only uncover work by deciding a branch or removing a phi, so few are needed.
const ROUNDS: usize = 6;

pub fn simplify(f: &mut Function) {
    let mut unsettled = true;
    for _ in 0..ROUNDS {
        f.compact();
        let (made, aliases) = (f.insts.len(), trivial_phis(f));
        if !unsettled && aliases.is_empty() {
            break;
        }
        let replaced = fold_and_share(f, aliases);
        remove_dead(f);
        unsettled = tidy(f) || f.insts.len() > made;
        if !unsettled && !replaced {
            break;
        }
    }
    f.compact();
}

/// Removes the phis that only ever hold one value.
fn trivial_phis(f: &mut Function) -> Aliases {
    let sources = f.phi_sources();
    let mut aliases = Aliases::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in &mut f.blocks {
            block.phis.retain(|&mut phi| {
                let all = sources.of(phi).iter().map(|&source| aliases.resolve(source));
                let mut others = all.filter(|&source| source != phi);
                let only = others.next().filter(|&first| others.all(|other| other == first));
                only.inspect(|&only| aliases.insert(phi, only));
                changed |= only.is_some();
                only.is_none()
            });
        }
    }
    if !aliases.is_empty() {
        for edge in f.blocks.iter_mut().flat_map(|block| block.end.edges_mut()) {
            edge.moves.retain(|&mut (phi, _)| aliases.resolve(phi) == phi);
        }
    }
    aliases
}

/// Gives whether anything was replaced.
fn fold_and_share(f: &mut Function, aliases: Aliases) -> bool {
    let cfg = Cfg::new(f);
    // In this order, an instruction that does not dominate this block dominates no later one.
    let mut seen = Seen { by_operand: vec![None; f.insts.len()], others: HashTable::new() };
    let mut replaced = false;
    f.rewrite_blocks(&cfg.dominator_order, aliases, |f, value| {
        let Inst { op, ty, args } = f[value];
        if op == Op::Check && f.constant_of(args[0]) == Some(1) {
            return Edit::Drop;
        }
        if op == Op::Effect(Intrinsic::NoteZeroDivisor) && f.constant_of(args[0]) == Some(0) {
            return Edit::Drop;
        }
        // Who is present in a subgroup can change only from one block to the next.
        let is_local = op == Op::Effect(Intrinsic::SubgroupMembers);
        if !op.is_pure() && !is_local {
            return Edit::Keep;
        }
        let (here, folded) = (f.cursor, f.fold(op, ty, &args));
        let simpler = folded.or_else(|| {
            let entry = seen.entry(f, value);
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

/// An instruction of each meaning, with its block.
struct Seen {
    /// The first to have each value as its latest operand. Most values have one user, close by, so
    /// this spares most look-ups the cache miss of a large hash table.
    by_operand: Vec<Option<(Block, Value)>>,
    others: HashTable<(Block, Value)>,
}

impl Seen {
    /// The entry for what `value` means, which is `value` in the cursor's block if there was none.
    fn entry(&mut self, f: &Function, value: Value) -> &mut (Block, Value) {
        let is_same = |&(_, other): &(Block, Value)| meaning(f, other) == meaning(f, value);
        let latest = f[value].args.iter().max();
        if let Some(slot) = latest.and_then(|latest| self.by_operand.get_mut(latest.index()))
            && slot.as_ref().is_none_or(is_same)
        {
            return slot.get_or_insert((f.cursor, value));
        }
        let hash = |value: Value| FxBuildHasher.hash_one(meaning(f, value));
        let entry = self.others.entry(hash(value), is_same, |&(_, other)| hash(other));
        entry.or_insert((f.cursor, value)).into_mut()
    }
}

fn meaning(f: &Function, value: Value) -> (Op, Ty, &[Value]) {
    (f[value].op, f.ty(value), &f[value].args)
}
