//! Makes every loop end: a checked launch counts iterations against a budget, and WGSL demands an exit
//! even of a loop that has none.

use ptxplay_ptx::FaultKind;
use ptxplay_source::Span;
use smallvec::smallvec;

use super::Stmt;
use crate::Uniform;
use crate::ir::{Binary, Function, Intrinsic, Op, SiteKind, Ty, Value};

/// What an iteration costs in a loop that holds a sync point, which takes far longer than a plain one.
pub const SYNC_TURN_COST: u32 = 16;

struct Budgets<'a> {
    f: &'a mut Function,
    checked: bool,
    /// What is left for loops that hold sync points. All of a block's threads leave such a loop
    /// together, so this count must be uniform, and so is kept apart from each thread's own.
    shared: Option<Value>,
}

pub fn add_budgets(f: &mut Function, body: &mut Vec<Stmt>, checked: bool) {
    let mut budgets = Budgets { f, checked, shared: None };
    budgets.visit(body);
    if let Some(left) = budgets.shared {
        let budget = budgets.f.uniform(Uniform::LoopBudget);
        body.insert(0, Stmt::Moves(smallvec![(left, budget)], Span::default()));
    }
}

impl Budgets<'_> {
    fn visit(&mut self, body: &mut [Stmt]) {
        for stmt in body {
            let is_shared = matches!(stmt, Stmt::Loop(..)) && stmt.holds_collective(self.f);
            stmt.bodies_mut().for_each(|inner| self.visit(inner));
            let Stmt::Loop(inner, head) = stmt else { continue };
            self.f.span = self.f[*head].span;
            let counted = self.checked && self.f[*head].bound.is_none();
            let start = match (counted, is_shared) {
                (true, true) => self.count_together(),
                (true, false) => self.count_alone(),
                (false, _) if breaks(inner) => continue,
                (false, _) => self.never_leave(),
            };
            inner.splice(..0, start);
        }
    }

    fn site(&mut self) -> Value {
        let site = self.f.site(SiteKind::Plain(FaultKind::Runaway));
        self.f.u32(site)
    }

    fn leave_if(&mut self, op: Op, args: &[Value], mut first: Vec<Stmt>) -> Vec<Stmt> {
        let condition = self.f.create(op, Ty::Bool, args);
        first.push(Stmt::Break);
        vec![Stmt::Inst(condition), Stmt::when(condition, first, self.f.span)]
    }

    fn count_alone(&mut self) -> Vec<Stmt> {
        let site = self.site();
        self.leave_if(Op::Effect(Intrinsic::Runaway), &[site], Vec::new())
    }

    fn count_together(&mut self) -> Vec<Stmt> {
        let left = *self.shared.get_or_insert_with(|| self.f.variable("budget_left", Ty::U32));
        let (never, site, zero) = (self.f.bool(false), self.site(), self.f.u32(0));
        let fault = self.f.create(Op::Check, Ty::Unit, &[never, site, zero, zero]);
        let cost = self.f.u32(SYNC_TURN_COST);
        let mut start =
            self.leave_if(Op::Binary(Binary::LtU), &[left, cost], vec![Stmt::Inst(fault)]);
        let less = self.f.create(Op::Binary(Binary::Sub), Ty::U32, &[left, cost]);
        start.extend([Stmt::Inst(less), Stmt::Moves(smallvec![(left, less)], self.f.span)]);
        start
    }

    fn never_leave(&mut self) -> Vec<Stmt> {
        let args = [self.f.uniform(Uniform::Zero), self.f.u32(0)];
        self.leave_if(Op::Binary(Binary::Ne), &args, Vec::new())
    }
}

fn breaks(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| match stmt {
        Stmt::Break => true,
        Stmt::If(branch) => breaks(&branch.yes) || breaks(&branch.no),
        _ => false,
    })
}
