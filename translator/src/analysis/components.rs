//! Strongly connected components, by Tarjan's algorithm without recursion.

/// The components of the graph in which node `i` has edges to `successors[i]`. A component comes
/// after all those that it can reach.
pub fn components<S: AsRef<[usize]>>(successors: &[S]) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    let mut number = vec![UNSEEN; successors.len()];
    let mut lowest = number.clone();
    let (mut found, mut open, mut count) = (Vec::new(), Vec::new(), 0);
    for root in 0..successors.len() {
        let mut path = Vec::from_iter((number[root] == UNSEEN).then_some((root, 0)));
        while let Some((node, edge)) = path.pop() {
            if number[node] == UNSEEN {
                count += 1;
                (number[node], lowest[node]) = (count, count);
                open.push(node);
            }
            match successors[node].as_ref().get(edge) {
                Some(&next) if number[next] == UNSEEN => path.extend([(node, edge), (next, 0)]),
                Some(&next) => {
                    lowest[node] = lowest[node].min(lowest[next]);
                    path.push((node, edge + 1));
                }
                None if lowest[node] == number[node] => {
                    let start = open.iter().rposition(|&other| other == node).unwrap_or(0);
                    let component = open.split_off(start);
                    component.iter().for_each(|&member| lowest[member] = DONE);
                    found.push(component);
                }
                None => {}
            }
        }
    }
    found
}
