//! The order in which a function's instructions are laid out.
//!
//! Of a diverged warp's paths, the one that is earliest in this order runs, so lanes rejoin at the
//! first instruction that they have in common. For that the order is topological, but for loops:
//! each loop is contiguous and has an end, where its lanes meet before they go round again.
//! An irreducible loop is headed by one of its entries.

/// What lies at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Instruction(u32),
    /// The end of the loop that this instruction heads.
    LoopEnd(u32),
}

/// The instructions that can be reached from the first, given each one's successors.
pub(crate) fn order(successors: &[Vec<u32>]) -> Vec<Item> {
    let mut search = Search {
        successors,
        number: vec![UNSEEN; successors.len()],
        low: vec![0; successors.len()],
    };
    let mut items = Vec::new();
    let mut work: Vec<Work> = search.components(&[0]).into_iter().map(Work::Component).collect();
    while let Some(next) = work.pop() {
        let members = match next {
            Work::Component(members) => members,
            Work::LoopEnd(head) => {
                items.push(Item::LoopEnd(head));
                continue;
            }
        };
        let head = members[0];
        items.push(Item::Instruction(head));
        if members.len() > 1 || successors[head as usize].contains(&head) {
            work.push(Work::LoopEnd(head));
            for &member in &members[1..] {
                search.number[member as usize] = UNSEEN;
            }
            let inner = search.components(&successors[head as usize]);
            work.extend(inner.into_iter().map(Work::Component));
        }
    }
    items
}

enum Work {
    Component(Vec<u32>),
    LoopEnd(u32),
}

const UNSEEN: u32 = 0;
const PLACED: u32 = u32::MAX;

/// Tarjan's search, with its own stack since functions can be long.
struct Search<'a> {
    successors: &'a [Vec<u32>],
    number: Vec<u32>,
    low: Vec<u32>,
}

impl Search<'_> {
    /// The strongly connected components of the unseen nodes below `roots`, last first. Each
    /// starts with the node at which it was entered. Of two that could come in either order, the
    /// earlier successor comes first.
    fn components(&mut self, roots: &[u32]) -> Vec<Vec<u32>> {
        let (mut found, mut open) = (Vec::new(), Vec::new());
        let mut trail = vec![(None, roots.iter().rev())];
        while let Some((node, rest)) = trail.last_mut() {
            let node: Option<usize> = *node;
            let reached = match rest.next() {
                Some(&next) if self.number[next as usize] == UNSEEN => {
                    open.push(next);
                    let next = next as usize;
                    (self.number[next], self.low[next]) = (open.len() as u32, open.len() as u32);
                    trail.push((Some(next), self.successors[next].iter().rev()));
                    continue;
                }
                Some(&next) => self.number[next as usize],
                None => {
                    trail.pop();
                    let Some(node) = node else { break };
                    if self.low[node] == self.number[node] {
                        let members = open.split_off(self.number[node] as usize - 1);
                        members.iter().for_each(|&member| self.number[member as usize] = PLACED);
                        found.push(members);
                        continue;
                    }
                    self.low[node]
                }
            };
            if let Some(&(Some(parent), _)) = trail.last() {
                self.low[parent] = self.low[parent].min(reached);
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::Item::{Instruction as I, LoopEnd};
    use super::*;

    #[test]
    fn a_side_written_after_the_join_comes_before_it() {
        let successors = [vec![1, 3], vec![2], vec![], vec![2]];
        assert_eq!(order(&successors), [I(0), I(1), I(3), I(2)]);
    }

    #[test]
    fn a_loop_is_contiguous_and_has_its_end_last() {
        let successors = [vec![1, 2], vec![], vec![3], vec![3, 0]];
        assert_eq!(order(&successors), [I(0), I(2), I(3), LoopEnd(3), LoopEnd(0), I(1)]);
    }

    #[test]
    fn an_irreducible_loop_has_one_end() {
        let successors = [vec![1, 2], vec![2], vec![1, 3], vec![]];
        assert_eq!(order(&successors), [I(0), I(2), I(1), LoopEnd(2), I(3)]);
    }
}
