//! Removes instructions and phis that nothing observable depends on.

use crate::ir::{Function, Value};

pub fn remove_dead(f: &mut Function) {
    let live = live_values(f, |value| f.is_observable(value), |_, _| {});
    keep_only(f, &live);
}

/// Marks what the branches and the instructions that are `is_root` depend on. `also` may add more
/// for each value that is found live.
pub fn live_values(
    f: &Function,
    is_root: impl Fn(Value) -> bool,
    mut also: impl FnMut(Value, &mut Vec<Value>),
) -> Vec<bool> {
    let sources = f.phi_sources();
    let mut live = vec![false; f.insts.len()];
    let conditions = f.blocks.iter().filter_map(|block| block.end.condition());
    conditions.for_each(|condition| live[condition.index()] = true);
    // One sweep backward meets most uses before their definitions. Only the rest are gone back to.
    let (mut passed, mut needed) = (vec![false; live.len()], Vec::new());
    for block in f.blocks.iter().rev() {
        for &value in block.phis.iter().chain(&block.insts).rev() {
            passed[value.index()] = true;
            if std::mem::take(&mut live[value.index()]) || is_root(value) {
                needed.push(value);
            }
            while let Some(value) = needed.pop() {
                if !std::mem::replace(&mut live[value.index()], true) && passed[value.index()] {
                    needed.extend(f[value].args.iter().chain(sources.of(value)));
                    also(value, &mut needed);
                }
            }
        }
    }
    live
}

pub fn keep_only(f: &mut Function, live: &[bool]) {
    for block in &mut f.blocks {
        block.insts.retain(|value| live[value.index()]);
        if block.insts.len() <= block.insts.inline_size() {
            block.insts.shrink_to_fit();
        }
        block.phis.retain(|phi| live[phi.index()]);
        for edge in block.end.edges_mut() {
            edge.moves.retain(|(phi, _)| live[phi.index()]);
        }
    }
}
