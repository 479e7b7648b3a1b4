//! Whether a launch that went wrong by a flush can simply be run again, with no copy to go back to.

use ptxplay_ptx::Dominators;

use super::is_buffer;
use crate::ir::{Block, End, Function, Intrinsic, Lists, Op, Value};

/// True if the kernel reads no buffer that it writes, and no float decides where it writes. A
/// second run then has the same input, and writes over all that the first one did.
pub fn overwrites_own_results(f: &Function) -> bool {
    let buffer_of = |value: Value| f[value].op.cell().map(|cell| &f[cell.store]);
    let is_output = |value| buffer_of(value).is_some_and(|it| is_buffer(&it.home) && it.written);
    if f.placed().any(|value| is_output(value) && !matches!(f[value].op, Op::Write(_))) {
        return false;
    }
    let nodes = Nodes { values: f.insts.len() as u32, stores: f.stores.len() as u32 };
    let Some(influence) = influence(f, nodes) else { return false };
    let mut is_spoilt = vec![false; nodes.count(f)];
    let mut pending = Vec::from_iter(f.placed().filter(|&it| matches!(f[it].op, Op::Ieee(_))));
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_spoilt[node.index()], true) {
            pending.extend(influence.of(node));
        }
    }
    f.block_ids().all(|block| {
        let writes = f[block].insts.iter().filter(|&&value| is_output(value));
        // A write's first operands are its index, and whether it happens.
        let mut deciders =
            writes.flat_map(|&it| [nodes.block(block), f[it].args[0], f[it].args[1]]);
        deciders.all(|node| !is_spoilt[node.index()])
    })
}

/// Numbers the values, then the stores, then one node for what threads pass to each other at sync
/// points, then for each block whether it runs.
#[derive(Clone, Copy)]
struct Nodes {
    values: u32,
    stores: u32,
}

impl Nodes {
    fn exchange(self) -> Value {
        Value(self.values + self.stores)
    }

    fn block(self, block: Block) -> Value {
        Value(self.exchange().0 + 1 + block.0)
    }

    fn count(self, f: &Function) -> usize {
        self.block(Block::ENTRY).index() + f.blocks.len()
    }
}

/// For each node, those that it has a say in. `None` if some branch leads to no exit.
fn influence(f: &Function, nodes: Nodes) -> Option<Lists> {
    let exit = f.blocks.len();
    let mut predecessors = vec![Vec::new(); exit + 1];
    for block in f.block_ids() {
        let targets = f[block].end.edges().iter().map(|edge| edge.to.index());
        let exits = matches!(f[block].end, End::Exit).then_some(exit);
        targets.chain(exits).for_each(|to| predecessors[to].push(block.index()));
    }
    let later = Dominators::new(exit + 1, exit, |block| predecessors[block].iter().copied());

    let mut edges = Vec::new();
    for block in f.block_ids() {
        let runs = nodes.block(block);
        for &value in &f[block].insts {
            edges.extend(f[value].args.iter().chain([&runs]).map(|&cause| (cause, value)));
            let state = match f[value].op {
                Op::Effect(Intrinsic::NoteZeroDivisor) => continue,
                Op::Effect(_) | Op::Collective(_) | Op::Sync(_) => nodes.exchange(),
                op => match op.cell() {
                    Some(cell) => Value(nodes.values + cell.store.0),
                    None => continue,
                },
            };
            edges.push((state, value));
            edges.extend((!matches!(f[value].op, Op::Read(_))).then_some((value, state)));
        }
        for (phi, source) in f[block].end.moves() {
            let causes = [source, runs].into_iter().chain(f[block].end.condition());
            edges.extend(causes.map(|cause| (cause, phi)));
        }
        // A branch decides whether the blocks run that lie before its two ways meet again.
        if let End::Branch(condition, ways) = &f[block].end {
            let meeting = later.parent(block.index())?;
            for way in ways {
                let mut inner = way.to.index();
                while inner != meeting {
                    let decided = nodes.block(Block(inner as u32));
                    edges.extend([(*condition, decided), (runs, decided)]);
                    inner = later.parent(inner)?;
                }
            }
        }
    }
    Some(Lists::new(nodes.count(f), edges))
}
