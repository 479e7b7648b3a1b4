//! Makes a failing case as small as will still fail.

use crate::Case;
use crate::case::Node;

/// Tries smaller cases in turn, and goes on from each that `still_fails`, until none does.
pub fn shrink(mut case: Case, mut still_fails: impl FnMut(&Case) -> bool) -> Case {
    loop {
        let before = case.clone();
        let mut attempt = |case: &mut Case, change: &dyn Fn(&mut Case)| {
            let mut smaller = case.clone();
            change(&mut smaller);
            // A change to a function that nothing calls needs no run.
            let view = |case: &Case| (case.ptx(), case.launch_file(), case.flags());
            let is_kept =
                smaller != *case && (view(&smaller) == view(case) || still_fails(&smaller));
            if is_kept {
                *case = smaller;
            }
            is_kept
        };
        for function in 0..case.functions.len() {
            shrink_body(&mut case, &[(function, 0)], &mut attempt);
        }
        for route in case.routes.clone() {
            attempt(&mut case, &|case| case.routes.retain(|&other| other != route));
        }
        attempt(&mut case, &|case| case.grid = [1; 3]);
        attempt(&mut case, &|case| case.ballast = 0);
        attempt(&mut case, &|case| case.dynamic_shared = false);
        attempt(&mut case, &|case| case.baseline = false);
        attempt(&mut case, &|case| case.checked = true);
        // Whole warps stay whole, since some shuffles count on that.
        let threads = case.threads();
        for smaller in [32, 64, 288, threads].into_iter().filter(|&smaller| smaller <= threads) {
            if attempt(&mut case, &|case| case.block = [smaller, 1, 1]) {
                break;
            }
        }
        if case == before {
            return case;
        }
    }
}

/// The path to a body: its function's number and then, for each level, a node's and a body's.
type BodyPath = [(usize, usize)];

type Attempt<'a> = dyn FnMut(&mut Case, &dyn Fn(&mut Case)) -> bool + 'a;

fn body<'a>(case: &'a mut Case, path: &BodyPath) -> &'a mut Vec<Node> {
    path[1..]
        .iter()
        .fold(&mut case.functions[path[0].0], |nodes, &(node, body)| &mut nodes[node].bodies[body])
}

/// Drops runs of nodes, longest first, and then opens up those that are left.
fn shrink_body(case: &mut Case, path: &BodyPath, attempt: &mut Attempt) {
    let mut run = body(case, path).len();
    while run > 0 {
        let mut end = body(case, path).len();
        while end > 0 {
            let start = end.saturating_sub(run);
            attempt(case, &|case| _ = body(case, path).drain(start..end));
            end = start;
        }
        run /= 2;
    }
    for index in (0..body(case, path).len()).rev() {
        for inner in 0..body(case, path)[index].bodies.len() {
            shrink_body(case, &[path, &[(index, inner)]].concat(), attempt);
        }
        let Node { text, bodies } = body(case, path)[index].clone();
        // A body that uses its node's mask or counter cannot stand without it.
        let inlined = bodies.concat();
        if text.contains('#') && !["%m", "%c"].iter().any(|name| mentions(&inlined, name)) {
            attempt(case, &|case| _ = body(case, path).splice(index..=index, inlined.clone()));
        }
    }
}

/// Whether a numbered register of this name appears.
fn mentions(nodes: &[Node], name: &str) -> bool {
    nodes.iter().any(|node| {
        node.text.split(name).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            || node.bodies.iter().any(|body| mentions(body, name))
    })
}
