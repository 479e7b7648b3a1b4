//! Which functions are recursive together, and how large a kernel is once inlined.

use ptxplay_ptx::{FunctionId, Instruction, Module, limits};
use ptxplay_source::Diagnostic;
use rustc_hash::FxHashMap;

use crate::analysis::components;

pub struct CallGraph {
    /// Each set of functions that can call each other, or the one that calls itself.
    cycles: Vec<Vec<FunctionId>>,
    cycle_of: FxHashMap<FunctionId, usize>,
}

impl CallGraph {
    /// # Errors
    /// If the inlined kernel would be too large.
    pub fn new(module: &Module, kernel: FunctionId) -> Result<Self, Diagnostic> {
        let functions = module.reachable(kernel);
        let numbers: FxHashMap<_, _> = functions.iter().copied().zip(0..).collect();
        let calls: Vec<Vec<usize>> = (functions.iter())
            .map(|&caller| {
                let calls = module[caller].body.iter().filter_map(Instruction::call);
                calls.flat_map(|call| module.callees(caller, call)).map(|id| numbers[&id]).collect()
            })
            .collect();

        let mut graph = Self { cycles: Vec::new(), cycle_of: FxHashMap::default() };
        let mut sizes = vec![0u64; functions.len()];
        for component in components(&calls) {
            // Callees come first, and the sizes of this component's own members are still 0.
            let size = component.iter().fold(0u64, |size, &member| {
                let own = size.saturating_add(module[functions[member]].body.len() as u64);
                calls[member].iter().fold(own, |size, &callee| size.saturating_add(sizes[callee]))
            });
            component.iter().for_each(|&member| sizes[member] = size);
            if component.len() > 1 || calls[component[0]].contains(&component[0]) {
                let members: Vec<_> = component.iter().map(|&member| functions[member]).collect();
                graph.cycle_of.extend(members.iter().map(|&id| (id, graph.cycles.len())));
                graph.cycles.push(members);
            }
        }
        if sizes[0] > limits::INLINED_INSTRUCTIONS {
            let message = format!(
                "with its calls inlined this kernel has more than {} instructions, the GPU's limit",
                limits::INLINED_INSTRUCTIONS
            );
            return Err(Diagnostic::error(module[kernel].span, message));
        }
        Ok(graph)
    }

    /// The functions that are recursive together with `function`, itself included.
    pub fn cycle(&self, function: FunctionId) -> Option<&[FunctionId]> {
        self.cycle_of.get(&function).map(|&index| self.cycles[index].as_slice())
    }
}
