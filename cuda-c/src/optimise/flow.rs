//! Jumps, and which code dominates which.

use index_vec::{IndexVec, index_vec};
use ptxplay_ptx::Dominators;

use crate::ir::{Code, Label, Op, Reg};

/// Removes needless jumps and labels, and code that nothing reaches.
pub fn clean(code: &mut Code) {
    for _ in 0..8 {
        let length = code.insts.len();
        thread(code);
        let mut reached = code.reachable().into_iter();
        code.insts.retain(|_| reached.next() == Some(true));
        drop_unused_labels(code);
        shorten(code);
        if code.insts.len() == length {
            break;
        }
    }
    drop_unused_labels(code);
}

/// Sends a jump to a jump straight on, and a jump to one of several labels in a row to the last.
fn thread(code: &mut Code) {
    let mut onward: IndexVec<Label, _> = code.labels.indices().collect();
    for pair in code.insts.windows(2).rev() {
        if let (Op::Label(label), Op::Label(next) | Op::Jump(next)) = (&pair[0].op, &pair[1].op) {
            onward[*label] = onward[*next];
        }
    }
    for inst in &mut code.insts {
        if let Op::Jump(label) | Op::Branch(label, _) = &mut inst.op {
            *label = onward[*label];
        }
    }
}

fn drop_unused_labels(code: &mut Code) {
    let mut used = index_vec![false; code.labels.len()];
    code.insts.iter().filter_map(|inst| inst.target()).for_each(|label| used[label] = true);
    code.insts.retain(|inst| !matches!(inst.op, Op::Label(label) if !used[label]));
}

/// Drops a jump to the next line, and turns round a branch that only skips a jump.
fn shorten(code: &mut Code) {
    for inst in std::mem::take(&mut code.insts) {
        if let Op::Label(label) = inst.op {
            while code.insts.last().is_some_and(|last| last.target() == Some(label)) {
                code.insts.pop();
            }
            if let [.., branch, jump] = &mut code.insts[..]
                && let (&Op::Branch(past, when), &Op::Jump(target)) = (&branch.op, &jump.op)
                && past == label
            {
                branch.op = Op::Branch(target, !when);
                code.insts.pop();
            }
        }
        code.insts.push(inst);
    }
}

/// For each register, whether one instruction writes it and dominates its every use.
pub fn stable(code: &Code, dominators: &Dominance) -> IndexVec<Reg, bool> {
    let (mut stable, mut written) =
        (index_vec![false; code.registers.len()], index_vec![None; code.registers.len()]);
    for (at, inst) in code.insts.iter().enumerate().filter(|(_, inst)| !inst.is_marker()) {
        inst.outs.iter().for_each(|&out| stable[out] = written[out].replace(at).is_none());
    }
    for (at, inst) in code.insts.iter().enumerate() {
        for reg in inst.reads() {
            stable[reg] &= written[reg].is_some_and(|def| dominators.dominates(def, at));
        }
    }
    stable
}

/// Which instructions dominate which.
pub struct Dominance {
    /// Each instruction's basic block.
    block: Vec<usize>,
    blocks: Dominators,
}

impl Dominance {
    pub fn new(code: &Code) -> Self {
        let mut block = Vec::with_capacity(code.insts.len());
        let mut successors: Vec<Vec<usize>> = vec![Vec::new()];
        let mut ended = false;
        for inst in &code.insts {
            if ended || matches!(inst.op, Op::Label(_)) {
                successors.push(Vec::new());
            }
            block.push(successors.len() - 1);
            ended = inst.is_control() && !matches!(inst.op, Op::Label(_));
        }
        let places = code.places();
        successors[0].extend(block.first().filter(|&&first| first != 0));
        for (at, inst) in code.insts.iter().enumerate() {
            let next = block.get(at + 1).filter(|&&next| next != block[at] && inst.falls_through());
            let target = inst.target().and_then(|label| block.get(places[label]));
            successors[block[at]].extend(next.into_iter().chain(target));
        }

        let blocks = Dominators::new(successors.len(), 0, |at| successors[at].iter().copied());
        Self { block, blocks }
    }

    /// Whether every path to the instruction `later` passes `earlier` first.
    pub fn dominates(&self, earlier: usize, later: usize) -> bool {
        let (a, b) = (self.block[earlier], self.block[later]);
        if a == b { earlier < later } else { self.blocks.dominates(a, b) }
    }
}
