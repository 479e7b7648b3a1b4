//! Function bodies, branches and traps.

use ptxplay_ptx::{FaultKind, Instruction, Opcode, Operand, Type};
use ptxplay_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::call::Job;
use super::{Lowered, Lowerer};
use crate::ir::{Block, Edge, SiteKind, Value};

/// The block that starts at each instruction that is branched to.
pub type Labels = FxHashMap<u32, Block>;

impl Lowerer<'_> {
    pub(super) fn body(&mut self, job: Job, errors: &mut Vec<Diagnostic>) {
        self.frame = match job {
            Job::Body(frame) => frame,
            Job::Returns(frame) => return self.end_returns(&frame),
        };
        let function = &self.module[self.frame.function];
        let mut targets: Vec<u32> = (function.body.iter())
            .flat_map(|inst| match inst.operands.last() {
                Some(Operand::Label(target)) => std::slice::from_ref(target),
                Some(Operand::Labels(targets)) => targets,
                _ => &[],
            })
            .copied()
            .collect();
        targets.sort_unstable();
        targets.dedup();
        self.labels = targets.into_iter().map(|target| (target, self.f.block())).collect();

        self.f.cursor = self.frame.entry();
        for (index, inst) in (0..).zip(&function.body) {
            if let Some(&block) = self.labels.get(&index) {
                self.f.jump(block);
                self.f.cursor = block;
            }
            errors.extend(self.instruction(inst).err());
        }
        self.f.jump(self.frame.returns);
        if !self.regions.fit() {
            let message = "this function has too many shared and local variables for the GPU";
            errors.push(Diagnostic::error(function.span, message));
            self.jobs.clear();
        }
    }

    fn label(&self, target: u32) -> Block {
        self.labels[&target]
    }

    /// `bra`, `ret` and `exit`.
    pub(super) fn leave(&mut self, inst: &Instruction, guard: Option<Value>) -> Lowered {
        let target = match (inst.opcode, inst.operands.first()) {
            (Opcode::Ret, _) => self.frame.returns,
            (Opcode::Exit, _) => self.exit,
            (_, Some(&Operand::Label(target))) => self.label(target),
            _ => return Err(self.refuse(inst, "it branches to no label")),
        };
        let next = self.f.block();
        match guard {
            Some(guard) => self.f.branch(guard, target, next),
            None => self.f.jump(target),
        }
        self.f.cursor = next;
        Ok(())
    }

    pub(super) fn branch_by_index(&mut self, inst: &Instruction) -> Lowered {
        let targets = match &inst.operands[1] {
            Operand::Labels(targets) if !targets.is_empty() => targets,
            _ => return Err(self.refuse(inst, "it has no targets")),
        };
        let index = self.read(&inst.operands[0], Type::U32);
        if self.request.options.checked {
            let listed = self.f.lt(index, targets.len() as u32);
            self.f.check(listed, SiteKind::Plain(FaultKind::BadTarget), 0);
        }
        let edges = targets.iter().map(|&target| Edge::from(self.label(target))).collect();
        self.f.switch(index, edges);
        self.f.cursor = self.f.block();
        Ok(())
    }

    /// The thread goes on, as after any fault, since others may wait for it.
    pub(super) fn trap(&mut self, _: &Instruction) -> Lowered {
        let never = self.f.bool(false);
        self.f.check(never, SiteKind::Plain(FaultKind::Trap), 0);
        Ok(())
    }
}
