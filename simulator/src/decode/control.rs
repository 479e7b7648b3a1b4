//! Branches, calls, barriers and warp operations.

use ptxplay_ptx::{Builtin, Call, Callee, Instruction, Modifier, Opcode, Operand};

use super::{Decoded, Decoder, UNKNOWN_FORM, lookup};
use crate::code::{
    Barrier, CallSite, Cell, Collective, Exchange, Flow, Pc, Reduction, Step, Tally,
};
use crate::lanes::{Row, lanes};
use crate::layout::Home;

impl Decoder<'_> {
    pub(super) fn branch(
        &mut self,
        i: &Instruction,
        edge: &mut dyn FnMut(u32) -> Pc,
    ) -> Decoded<Flow> {
        match &i.operands[..] {
            [Operand::Label(target)] => Ok(Flow::Branch(edge(*target))),
            [index, Operand::Labels(targets)] => {
                let targets = targets.iter().map(|&target| edge(target)).collect();
                Ok(Flow::Table { index: self.source(index)?, targets })
            }
            _ => Err(UNKNOWN_FORM),
        }
    }

    pub(super) fn call(&mut self, i: &Instruction) -> Decoded<Flow> {
        let call = i.call().ok_or(UNKNOWN_FORM)?;
        let pointer = match call.callee {
            Callee::Direct(id) => match self.module[id].builtin {
                Some(builtin) => return self.builtin(builtin, call),
                None => None,
            },
            Callee::Indirect(register) => Some(self.register(register)),
        };
        let callees = self.module.callees(self.routine.id, call);
        let callees: Vec<_> =
            callees.iter().filter_map(|id| self.numbers.get(id)).copied().collect();
        if pointer.is_none() && callees.is_empty() {
            return Err("this calls a function that the module does not define");
        }
        let (arguments, results) = self.cells(call)?;
        Ok(Flow::Call(Box::new(CallSite { pointer, callees, arguments, results })))
    }

    /// Where a call's arguments and results lie.
    fn cells(&mut self, call: &Call) -> Decoded<(Vec<Cell>, Vec<Cell>)> {
        let mut cell = |operand: &Operand, is_result: bool| {
            if let Operand::Variable { id, .. } = *operand
                && self.module[id].space == ptxplay_ptx::Space::Param
            {
                return match &self.layout.homes[&id] {
                    Home::Frame(bytes, _) => Ok(Cell::Frame(bytes.clone())),
                    Home::Fixed(_) => {
                        Err("a kernel's parameter must be loaded before it is passed on")
                    }
                };
            }
            if is_result { self.destination(operand) } else { self.source(operand) }.map(Cell::Row)
        };
        let arguments = call.arguments.iter().map(|a| cell(a, false)).collect::<Decoded<_>>()?;
        Ok((arguments, call.results.iter().map(|r| cell(r, true)).collect::<Decoded<_>>()?))
    }

    fn builtin(&mut self, builtin: Builtin, call: &Call) -> Decoded<Flow> {
        let (arguments, results) = self.cells(call)?;
        let (arguments, loads): (Vec<_>, Vec<_>) =
            arguments.into_iter().map(|cell| self.through_row(cell, false)).unzip();
        let result = results.into_iter().next().unwrap_or(Cell::Row(self.sink));
        let (result, store) = self.through_row(result, true);
        self.steps.extend(loads.into_iter().flatten());
        self.steps.push(Step::Builtin { builtin, arguments, result });
        self.steps.extend(store);
        Ok(Flow::Next)
    }

    /// A row for a cell, and the step that copies between the two if the cell is in the frame.
    fn through_row(&mut self, cell: Cell, write: bool) -> (Row, Option<Step>) {
        match cell {
            Cell::Row(row) => (row, None),
            Cell::Frame(range) => {
                let (row, offset, bytes) = (self.temporary(), range.start, range.len().min(8));
                (row, Some(Step::Frame { write, offset, bytes, signed: false, row }))
            }
        }
    }

    pub(super) fn barrier(&mut self, i: &Instruction) -> Decoded<Flow> {
        let (operands, reduction) = match (i.opcode, &i.operands[..]) {
            (Opcode::BarRed, [result, operands @ .., predicate]) => {
                let tallies = [(Modifier::And, Tally::All), (Modifier::Or, Tally::Any)];
                let tally = lookup(i, &tallies).unwrap_or(Tally::Count);
                (operands, Some((tally, self.source(predicate)?, self.destination(result)?)))
            }
            (_, operands) => (operands, None),
        };
        let [id, threads] = self.sources(operands)?;
        Ok(Flow::Barrier(Box::new(Barrier {
            id,
            threads: (operands.len() > 1).then_some(threads),
            waits: i.opcode != Opcode::BarArrive,
            aligned: i.has(Modifier::Aligned),
            reduction,
        })))
    }

    pub(super) fn collective(&mut self, i: &Instruction) -> Decoded<Flow> {
        use Modifier as M;
        let (bits, signed) = i.types.first().map_or((32, false), |ty| (ty.bits(), ty.is_signed()));
        let (kind, sources) = match i.opcode {
            Opcode::Elect => (Some(Exchange::Elect), 0),
            Opcode::Shfl => {
                let modes = [
                    (M::Up, Exchange::Up),
                    (M::Down, Exchange::Down),
                    (M::Bfly, Exchange::Butterfly),
                    (M::Idx, Exchange::Index),
                ];
                (lookup(i, &modes), 3)
            }
            Opcode::Vote => {
                let modes = [
                    (M::Ballot, Exchange::Ballot),
                    (M::All, Exchange::All),
                    (M::Any, Exchange::Any),
                    (M::Uni, Exchange::Uniform),
                ];
                (lookup(i, &modes), 1)
            }
            Opcode::Match => {
                let modes =
                    [(M::Any, Exchange::MatchAny { bits }), (M::All, Exchange::MatchAll { bits })];
                (lookup(i, &modes), 1)
            }
            Opcode::Redux => {
                let operations = [
                    (M::Add, Reduction::Add),
                    (M::And, Reduction::And),
                    (M::Or, Reduction::Or),
                    (M::Xor, Reduction::Xor),
                    (M::Min, Reduction::Min { signed }),
                    (M::Max, Reduction::Max { signed }),
                ];
                (lookup(i, &operations).map(Exchange::Reduce), 1)
            }
            Opcode::BarWarp => (Some(Exchange::Sync), 0),
            _ => (None, 0),
        };
        let (results, operands) = match i.opcode {
            Opcode::BarWarp => ([self.sink; 2], &i.operands[..]),
            _ => (self.pair(&i.operands[0])?, &i.operands[1..]),
        };
        let (sources, members) = operands.split_at_checked(sources).ok_or(UNKNOWN_FORM)?;
        Ok(Flow::Collective(Box::new(Collective {
            kind: kind.ok_or(UNKNOWN_FORM)?,
            members: members.first().map(|mask| self.source(mask)).transpose()?,
            sources: self.sources(sources)?,
            results,
        })))
    }

    pub(super) fn active_mask(&mut self, i: &Instruction) -> Decoded {
        let d = self.destination(&i.operands[0])?;
        self.compute(move |file, mask| lanes(mask).for_each(|lane| file[d][lane] = mask.into()));
        Ok(())
    }
}
