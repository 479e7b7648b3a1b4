//! Makes the code short enough to read: calls are inlined, variables become registers, and what is
//! known or repeated is folded. The order of memory accesses stays as written.

mod dead;
mod flow;
mod forward;
mod fuse;
mod inline;
mod markers;
mod promote;
mod simplify;
mod unroll;
mod unset;

use rustc_hash::FxHashSet;

pub use unset::unset;

use crate::ir::{Code, Module, Symbol};
use crate::limits;

/// A function longer than this is called, not inlined.
const INLINED: usize = 2000;
/// Each round frees the variables that the last one's pointers pointed to.
const ROUNDS: usize = 12;

/// Leaves only the roots, and the functions that they name.
pub fn optimise(module: &mut Module) {
    let mut waiting = std::mem::take(&mut module.functions);
    let done = &mut module.functions;
    let (mut begun, mut recursive) = (FxHashSet::default(), FxHashSet::default());
    let mut budget = limits::INSTRUCTIONS;
    let mut work: Vec<_> = module.roots.iter().map(|&root| (root, false)).collect();
    while let Some((id, callees_done)) = work.pop() {
        if callees_done {
            let Some(mut function) = waiting.remove(&id) else { continue };
            let code = &mut function.code;
            inline::inline(code, |callee| {
                let body = &done
                    .get(&callee)
                    .filter(|it| !it.noinline && !recursive.contains(&callee))?
                    .code;
                let length =
                    Some(body.length(0..body.insts.len())).filter(|&length| length <= INLINED)?;
                budget = budget.checked_sub(length)?;
                Some(body)
            });
            improve(code);
            for _ in 0..ROUNDS {
                if !unroll::unroll(code, &mut budget) {
                    break;
                }
                improve(code);
            }
            done.insert(id, function);
        } else if begun.insert(id) {
            work.push((id, true));
            let named = waiting.get(&id).into_iter().flat_map(|function| function.code.symbols());
            work.extend(named.filter_map(|symbol| match symbol {
                Symbol::Function(callee) => Some((callee, false)),
                _ => None,
            }));
        } else if !done.contains_key(&id) {
            recursive.insert(id);
        }
    }
    done.values_mut().for_each(|function| finish(&mut function.code));
}

fn improve(code: &mut Code) {
    for _ in 0..ROUNDS {
        let length = code.insts.len();
        flow::clean(code);
        let promoted = promote::promote(code);
        simplify::simplify(code, false);
        dead::remove(code);
        markers::drop_unused_slots(code);
        if !promoted && code.insts.len() == length {
            break;
        }
    }
    dead::compact(code);
}

/// The last steps, which would hinder the others if the code were still to be inlined.
fn finish(code: &mut Code) {
    forward::forward_products(code);
    dead::remove(code);
    simplify::add_constants_last(code);
    simplify::simplify(code, true);
    flow::clean(code);
    dead::remove(code);
    fuse::fuse(code);
    dead::remove(code);
    markers::finish(code);
    dead::coalesce(code);
}
