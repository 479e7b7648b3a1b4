//! Makes the code short enough to read: calls are inlined, variables become registers, and what is
//! known or repeated is folded. The order of memory accesses stays as written.

mod dead;
mod flow;
mod inline;
mod promote;
mod simplify;
mod unroll;
mod unset;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use flow::reachable;
pub use unset::unset;

use crate::ir::{Code, Symbol};
use crate::limits;
use crate::tables::{Body, FunctionId, Tables};

/// A function longer than this is called, not inlined.
const INLINED: usize = 2000;
/// Each round frees the variables that the last one's pointers pointed to.
const ROUNDS: usize = 12;

/// The code of `roots`, and of every function that they name.
pub fn optimise(tables: &Tables, roots: &[FunctionId]) -> BTreeMap<FunctionId, Code> {
    let mut done = BTreeMap::new();
    let (mut begun, mut recursive) = (FxHashSet::default(), FxHashSet::default());
    let mut budget = limits::INSTRUCTIONS;
    let mut work: Vec<_> = roots.iter().map(|&root| (root, false)).collect();
    while let Some((id, callees_done)) = work.pop() {
        let Body::Read(code) = &tables.functions[id].body else { continue };
        if callees_done {
            let mut code = Code::clone(code);
            inline::inline(&mut code, |callee| {
                let wanted = !tables.functions[callee].noinline && !recursive.contains(&callee);
                let body: &Code = done.get(&callee).filter(|_| wanted)?;
                let length = Some(body.insts.len()).filter(|&length| length <= INLINED)?;
                budget = budget.checked_sub(length)?;
                Some(body)
            });
            improve(tables, &mut code);
            for _ in 0..ROUNDS {
                if !unroll::unroll(&mut code, &mut budget) {
                    break;
                }
                improve(tables, &mut code);
            }
            done.insert(id, code);
        } else if begun.insert(id) {
            work.push((id, true));
            work.extend(code.symbols().filter_map(|symbol| match symbol {
                Symbol::Function(callee) => Some((callee, false)),
                _ => None,
            }));
        } else if !done.contains_key(&id) {
            recursive.insert(id);
        }
    }
    done
}

fn improve(tables: &Tables, code: &mut Code) {
    for _ in 0..ROUNDS {
        let length = code.insts.len();
        flow::clean(code);
        let promoted = promote::promote(tables, code);
        simplify::simplify(code, false);
        dead::remove(code);
        if !promoted && code.insts.len() == length {
            break;
        }
    }
    dead::compact(code);
}

/// The last steps, which would hinder the others if the code were still to be inlined.
pub fn finish(code: &mut Code) {
    simplify::add_constants_last(code);
    simplify::simplify(code, true);
    flow::clean(code);
    dead::remove(code);
    dead::coalesce(code);
}
