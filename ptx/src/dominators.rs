//! Which nodes of a graph lie on every path to another.

const UNREACHED: u32 = u32::MAX;

/// The dominator tree of a graph whose nodes are numbered from 0. For post-dominators, give the
/// reversed graph with the exit as its entry.
///
/// ```
/// let diamond = [vec![1, 2], vec![3], vec![3], vec![]];
/// let tree = ptxplay_ptx::Dominators::new(4, 0, |node| diamond[node].iter().copied());
/// assert_eq!(tree.parent(3), Some(0));
/// assert!(!tree.dominates(1, 3));
/// ```
#[derive(Clone, Debug)]
pub struct Dominators {
    parents: Vec<u32>,
    preorder: Vec<u32>,
    /// The start and length of the part of `preorder` that each node dominates.
    subtrees: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new<I>(count: usize, entry: usize, successors: impl Fn(usize) -> I) -> Self
    where
        I: IntoIterator<Item = usize>,
    {
        let mut predecessors = vec![Vec::new(); count];
        let mut order = Vec::with_capacity(count);
        let mut path = vec![(entry, successors(entry).into_iter())];
        while let Some((node, rest)) = path.last_mut() {
            let Some(next) = rest.next() else {
                order.push(*node);
                path.pop();
                continue;
            };
            predecessors[next].push(*node);
            if next != entry && predecessors[next].len() == 1 {
                path.push((next, successors(next).into_iter()));
            }
        }
        order.reverse();
        Self::from_reverse_postorder(count, &order, |node| predecessors[node].iter().copied())
    }

    /// For a caller that has walked the graph already. `order` has the reachable nodes, the entry
    /// first. A node's children in the tree keep that order.
    pub fn from_reverse_postorder<I>(
        count: usize,
        order: &[usize],
        predecessors: impl Fn(usize) -> I,
    ) -> Self
    where
        I: IntoIterator<Item = usize>,
    {
        let parents = immediate_dominators(count, order, predecessors);
        let mut subtrees = vec![(UNREACHED, 0); count];
        order.iter().for_each(|&node| subtrees[node].1 = 1);
        for &node in order[1..].iter().rev() {
            subtrees[parents[node] as usize].1 += subtrees[node].1;
        }
        let mut preorder = vec![order[0] as u32; order.len()];
        let mut next_free = vec![1; count];
        subtrees[order[0]].0 = 0;
        for &node in &order[1..] {
            let start = next_free[parents[node] as usize];
            next_free[parents[node] as usize] += subtrees[node].1;
            next_free[node] = start + 1;
            subtrees[node].0 = start;
            preorder[start as usize] = node as u32;
        }
        Self { parents, preorder, subtrees }
    }

    /// The immediate dominator. The entry has none, nor has a node that cannot be reached.
    pub fn parent(&self, node: usize) -> Option<usize> {
        let parent = self.parents[node];
        (parent != UNREACHED && parent as usize != node).then_some(parent as usize)
    }

    /// Whether `b` can be reached, and only through `a`. A reachable node dominates itself.
    pub fn dominates(&self, a: usize, b: usize) -> bool {
        let (start, length) = self.subtrees[a];
        self.subtrees[b].0.wrapping_sub(start) < length
    }

    /// The reachable nodes, each directly followed by those that it dominates.
    pub fn preorder(&self) -> impl Iterator<Item = usize> {
        self.preorder.iter().map(|&node| node as usize)
    }
}

/// Iterates to a fixed point, as Cooper, Harvey and Kennedy do. The entry is its own parent.
fn immediate_dominators<I>(
    count: usize,
    order: &[usize],
    predecessors: impl Fn(usize) -> I,
) -> Vec<u32>
where
    I: IntoIterator<Item = usize>,
{
    let mut position = vec![UNREACHED; count];
    (0..).zip(order).for_each(|(at, &node)| position[node] = at);
    let mut parents = vec![UNREACHED; count];
    parents[order[0]] = order[0] as u32;
    let mut known = Vec::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &node in &order[1..] {
            known.extend(predecessors(node).into_iter().filter(|&from| parents[from] != UNREACHED));
            // The latest predecessor first, so that a chain of early exits costs one walk.
            known.sort_unstable_by_key(|&from| std::cmp::Reverse(position[from]));
            let common = known.drain(..).reduce(|mut a, mut b| {
                while a != b {
                    let later = if position[a] > position[b] { &mut a } else { &mut b };
                    *later = parents[*later] as usize;
                }
                a
            });
            let parent = common.unwrap_or(order[0]) as u32;
            changed |= std::mem::replace(&mut parents[node], parent) != parent;
        }
    }
    parents
}

#[cfg(test)]
mod tests {
    use super::*;

    const NODES: usize = 4;

    fn successors(edges: u32, node: usize) -> impl Iterator<Item = usize> {
        (0..NODES).filter(move |to| edges >> (node * NODES + to) & 1 == 1)
    }

    fn reaches(edges: u32, entry: usize, goal: usize, avoiding: Option<usize>) -> bool {
        let (mut seen, mut work) = ([false; NODES], vec![entry]);
        while let Some(node) = work.pop() {
            if Some(node) != avoiding && !std::mem::replace(&mut seen[node], true) {
                work.extend(successors(edges, node));
            }
        }
        seen[goal]
    }

    #[test]
    fn every_graph_of_four_nodes_meets_the_definition() {
        let entry = 1;
        for edges in 0..1 << (NODES * NODES) {
            let tree = Dominators::new(NODES, entry, |node| successors(edges, node));
            for (a, b) in (0..NODES * NODES).map(|pair| (pair / NODES, pair % NODES)) {
                let wanted = reaches(edges, entry, b, None) && !reaches(edges, entry, b, Some(a));
                assert_eq!(tree.dominates(a, b), wanted, "{a} over {b} in {edges:#x}");
                let above_parent = tree.parent(b).is_some_and(|parent| tree.dominates(a, parent));
                assert_eq!(above_parent, wanted && a != b, "{a} over {b} in {edges:#x}");
            }
        }
    }
}
