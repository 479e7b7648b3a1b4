//! Turns the control-flow graph into WGSL's statements, which have no `goto` and no labelled
//! `break`.

mod budget;
mod build;
mod checks;
mod lift;
mod turns;
mod uniformity;
mod work;

use ptxplay_source::Span;

use crate::ir::{Block, Function, Moves, Op, Value};

pub use budget::{SYNC_TURN_COST, add_budgets};
pub use build::structure;
pub use checks::gather_checks;
pub use lift::lift_warp_barriers;
pub use turns::add_turns;
pub use uniformity::collectives_are_uniform;
pub use work::estimate_work;

#[derive(Debug)]
pub enum Stmt {
    Inst(Value),
    /// Assigns each phi its value, all at once.
    Moves(Moves, Span),
    If(Box<If>),
    Loop(Vec<Stmt>, Block),
    Break,
    Continue,
    /// Runs once for each of the invocation's threads.
    Turns(Vec<Stmt>),
}

#[derive(Debug)]
pub struct If {
    pub condition: Value,
    /// Whether `yes` runs where the condition is false.
    pub negated: bool,
    pub yes: Vec<Stmt>,
    pub no: Vec<Stmt>,
    pub span: Span,
}

pub struct Structured {
    pub body: Vec<Stmt>,
    /// The phis that say where control is going. Each is false whenever its scope is entered.
    pub flags: rustc_hash::FxHashSet<Value>,
}

impl Stmt {
    pub fn when(condition: Value, yes: Vec<Stmt>, span: Span) -> Self {
        Stmt::If(Box::new(If { condition, negated: false, yes, no: Vec::new(), span }))
    }

    /// The lists of statements directly inside this one.
    pub fn bodies(&self) -> impl Iterator<Item = &Vec<Stmt>> {
        let bodies = match self {
            Stmt::If(branch) => [Some(&branch.yes), Some(&branch.no)],
            Stmt::Loop(body, _) | Stmt::Turns(body) => [Some(body), None],
            Stmt::Inst(_) | Stmt::Moves(..) | Stmt::Break | Stmt::Continue => [None, None],
        };
        bodies.into_iter().flatten()
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Stmt>> {
        let bodies = match self {
            Stmt::If(branch) => [Some(&mut branch.yes), Some(&mut branch.no)],
            Stmt::Loop(body, _) | Stmt::Turns(body) => [Some(body), None],
            Stmt::Inst(_) | Stmt::Moves(..) | Stmt::Break | Stmt::Continue => [None, None],
        };
        bodies.into_iter().flatten()
    }

    /// The values that the statement itself reads.
    pub fn uses(&self, f: &Function) -> crate::ir::Args {
        match self {
            Stmt::Inst(value) => crate::ir::Args::from_slice(&f[*value].args),
            Stmt::Moves(moves, _) => moves.iter().map(|&(_, source)| source).collect(),
            Stmt::If(branch) => [branch.condition].into_iter().collect(),
            Stmt::Loop(..) | Stmt::Turns(_) | Stmt::Break | Stmt::Continue => <_>::default(),
        }
    }

    pub fn holds_collective(&self, f: &Function) -> bool {
        matches!(self, Stmt::Inst(value) if matches!(f[*value].op, Op::Collective(_)))
            || self.bodies().flatten().any(|inner| inner.holds_collective(f))
    }

    /// Whether it holds a `break` or `continue` of a loop around it.
    pub fn escapes(&self) -> bool {
        match self {
            Stmt::Break | Stmt::Continue => true,
            Stmt::If(_) => self.bodies().flatten().any(Stmt::escapes),
            _ => false,
        }
    }
}

/// How deep statements nest.
pub fn depth(body: &[Stmt]) -> u32 {
    body.iter().flat_map(Stmt::bodies).map(|inner| 1 + depth(inner)).max().unwrap_or(0)
}
