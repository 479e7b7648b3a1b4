//! Finds whether all invocations reach each collective operation together, by WGSL's rules, so
//! that what passes here passes Tint. It is coarser only in giving a variable one verdict for the
//! whole function.

use rustc_hash::FxHashSet;

use super::Stmt;
use crate::ir::{Block, Function, Home, Input, Op, Value};

struct Divergence<'a> {
    f: &'a Function,
    values: Vec<bool>,
    /// The loops that invocations may leave, or go round, at different times.
    loops: FxHashSet<Block>,
    changed: bool,
    at_collective: bool,
}

pub fn collectives_are_uniform(f: &Function, body: &[Stmt]) -> bool {
    let differs = |op: Op| matches!(op, Op::Input(Input::Thread | Input::Invocation | Input::Turn));
    let values = f.insts.iter().map(|inst| differs(inst.op)).collect();
    let loops = FxHashSet::default();
    let mut divergence = Divergence { f, values, loops, changed: true, at_collective: false };
    while std::mem::take(&mut divergence.changed) && !divergence.at_collective {
        divergence.visit(body, false);
    }
    !divergence.at_collective
}

impl Divergence<'_> {
    fn mark(&mut self, value: Value, diverges: bool) {
        self.changed |= diverges && !std::mem::replace(&mut self.values[value.index()], true);
    }

    /// Takes and gives whether control has diverged.
    fn visit(&mut self, body: &[Stmt], mut diverged: bool) -> bool {
        for stmt in body {
            match stmt {
                Stmt::Inst(value) => {
                    let inst = &self.f[*value];
                    let differs = match inst.op {
                        Op::Collective(_) => {
                            self.at_collective |= diverged;
                            false
                        }
                        Op::Read(cell) => {
                            let store = &self.f[cell.store];
                            store.written || !matches!(store.home, Home::Binding(_))
                        }
                        op => !op.is_pure(),
                    };
                    let inherits = inst.args.iter().any(|arg| self.values[arg.index()]);
                    self.mark(*value, diverged || differs || inherits);
                }
                Stmt::Moves(moves, _) => {
                    for &(phi, source) in moves {
                        self.mark(phi, diverged || self.values[source.index()]);
                    }
                }
                Stmt::If(branch) => {
                    let inside = diverged || self.values[branch.condition.index()];
                    let after = self.visit(&branch.yes, inside) | self.visit(&branch.no, inside);
                    diverged |= after && stmt.escapes();
                }
                Stmt::Loop(inner, head) => {
                    if self.visit(inner, diverged || self.loops.contains(head)) {
                        self.changed |= self.loops.insert(*head);
                    }
                }
                Stmt::Turns(inner) => diverged = self.visit(inner, diverged),
                Stmt::Break | Stmt::Continue => {}
            }
        }
        diverged
    }
}
