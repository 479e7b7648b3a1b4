//! The control-flow graph: order, predecessors and dominators.

use ptxplay_ptx::Dominators;
use smallvec::SmallVec;

use crate::ir::{Block, Function};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg {
    /// The reachable blocks, in reverse postorder.
    pub order: Vec<Block>,
    /// The same, in a preorder of the dominator tree.
    pub dominator_order: Vec<Block>,
    position: Vec<u32>,
    predecessors: Vec<SmallVec<[Block; 2]>>,
    dominators: Dominators,
}

impl Cfg {
    pub fn new(f: &Function) -> Self {
        let count = f.blocks.len();
        let order = reverse_postorder(f);
        let mut position = vec![UNREACHED; count];
        let mut predecessors = vec![SmallVec::<[Block; 2]>::new(); count];
        for (at, &block) in order.iter().enumerate() {
            position[block.index()] = at as u32;
            f[block].end.edges().iter().for_each(|edge| predecessors[edge.to.index()].push(block));
        }
        let numbers: Vec<_> = order.iter().map(|block| block.index()).collect();
        let dominators = Dominators::from_reverse_postorder(count, &numbers, |block| {
            predecessors[block].iter().map(|from| from.index())
        });
        let dominator_order = dominators.preorder().map(|block| Block(block as u32)).collect();
        Self { order, dominator_order, position, predecessors, dominators }
    }

    /// The block's index in `order`.
    pub fn position(&self, block: Block) -> u32 {
        self.position[block.index()]
    }

    /// One for each edge from a reachable block.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// The immediate dominator; the entry's is itself.
    pub fn parent(&self, block: Block) -> Block {
        self.dominators.parent(block.index()).map_or(block, |parent| Block(parent as u32))
    }

    pub fn dominates(&self, a: Block, b: Block) -> bool {
        self.dominators.dominates(a.index(), b.index())
    }
}

/// Of a branch's two targets, the one with the lower number comes first where it can, which keeps
/// the order of the source.
pub fn reverse_postorder(f: &Function) -> Vec<Block> {
    let mut seen = vec![false; f.blocks.len()];
    let mut order = Vec::with_capacity(f.blocks.len());
    let mut stack = vec![Block::ENTRY];
    seen[0] = true;
    while let Some(&block) = stack.last() {
        let targets = f[block].end.edges().iter().map(|edge| edge.to);
        match targets.filter(|to| !seen[to.index()]).max() {
            Some(next) => {
                seen[next.index()] = true;
                stack.push(next);
            }
            None => order.extend(stack.pop()),
        }
    }
    order.reverse();
    order
}
