//! Gives each loop one entry. Every edge to an entry of a loop that has several goes to a new
//! block instead, which dispatches on a variable. Leaves the function loose if there was one.

use crate::analysis::{Cfg, Loops};
use crate::ir::{Edge, Function, Ty};

pub fn make_reducible(f: &mut Function) {
    let cfg = Cfg::new(f);
    let loops = Loops::new(f, &cfg);
    for each in loops.all.iter().filter(|each| each.entries.len() > 1) {
        f.loose = true;
        f.span = f[each.entries[0]].span;
        let (dispatch, target) = (f.block(), f.variable("target", Ty::U32));
        for (number, &entry) in (0..).zip(&each.entries) {
            let number = f.u32(number);
            for &from in cfg.predecessors(entry) {
                for edge in f[from].end.edges_mut().iter_mut().filter(|edge| edge.to == entry) {
                    edge.to = dispatch;
                    edge.moves.push((target, number));
                }
            }
        }
        f.cursor = dispatch;
        f.switch(target, each.entries.iter().copied().map(Edge::from).collect());
    }
}
