//! Barriers and warp operations.
//!
//! Every warp operation is built on one exchange: the lanes publish some words, read each other's,
//! and finish. With subgroups that is a shuffle, and a test that all the lanes named are present;
//! if they are not, the host runs the launch again without subgroups. Otherwise it is shared
//! memory between two sync points.

use ptxplay_ptx::{Instruction, Modifier, Opcode, Operand, Space, Type};

use super::{Lanes, Lowered, Lowerer};
use crate::ir::{Access, Binary, Intrinsic, Op, Sync, Ty, Unary, Value};

pub struct Exchange {
    /// The lanes that take part.
    pub members: Value,
    mask: Value,
    words: Vec<Value>,
}

impl Lowerer<'_> {
    /// Offers `words`, all `U32`, to the lanes of `mask`, which must all do the same.
    pub(super) fn publish(&mut self, mask: Value, words: &[Value]) -> Exchange {
        if self.lanes == Lanes::Memory {
            let thread = self.thread();
            for (slot, &word) in words.iter().enumerate() {
                let address = self.exchange_address(slot, thread);
                self.f.store(Self::exchange_access(), address, word);
            }
        }
        let members = match self.lanes {
            Lanes::Subgroup => {
                let thread = self.thread();
                self.f.effect(Intrinsic::SubgroupMembers, &[mask, thread])
            }
            Lanes::Memory => self.f.append(Op::Sync(Sync::Warp), Ty::U32, &[mask]),
        };
        Exchange { members, mask, words: words.to_vec() }
    }

    /// The word number `slot` that `lane` (below 32) published. All members must peek together.
    pub(super) fn peek(&mut self, exchange: &Exchange, slot: usize, lane: Value) -> Value {
        if self.lanes == Lanes::Subgroup {
            return self.f.effect(Intrinsic::SubgroupWord, &[exchange.words[slot], lane]);
        }
        let thread = self.thread();
        let first = self.f.and(thread, !31);
        let source = self.f.add(first, lane);
        let address = self.exchange_address(slot, source);
        self.f.load(Self::exchange_access(), address)
    }

    /// Must follow the last peek, and precede the next `publish`.
    pub(super) fn finish(&mut self, exchange: Exchange) {
        if self.lanes == Lanes::Memory {
            self.f.append(Op::Sync(Sync::Warp), Ty::U32, &[exchange.mask]);
        }
    }

    fn exchange_access() -> Access {
        Access { quiet: true, ..Access::new(Some(Space::Shared), 4) }
    }

    fn exchange_address(&mut self, slot: usize, thread: Value) -> Value {
        let stride = 4 * self.request.threads().next_multiple_of(32);
        let base = self.exchange_base(stride * (slot as u32 + 1));
        let offset = self.f.mul(thread, 4);
        let address = self.f.add(base, offset);
        self.f.add(address, stride * slot as u32)
    }

    pub(super) fn barrier(&mut self, inst: &Instruction) -> Lowered {
        let reduces = inst.opcode == Opcode::BarRed;
        let (operands, vote) = match inst.operands.as_slice() {
            [_, operands @ .., vote] if reduces => (operands, self.read(vote, Type::Pred)),
            operands => (operands, self.f.bool(false)),
        };
        let barrier = self.read(&operands[0], Type::U32);
        let threads = self.read(operands.get(1).unwrap_or(&Operand::Immediate(0)), Type::U32);
        let sync = Sync::Named { wait: inst.opcode != Opcode::BarArrive };
        let tally = self.f.append(Op::Sync(sync), Ty::U32, &[vote, barrier, threads]);
        if reduces {
            let (ayes, noes) = (self.f.and(tally, 0xffff), self.f.shr(tally, 16));
            let result = match () {
                () if inst.has(Modifier::Popc) => ayes,
                () if inst.has(Modifier::And) => self.f.eq(noes, 0),
                () => self.f.ne(ayes, 0),
            };
            self.write(&inst.operands[0], inst.types[0], result);
        }
        Ok(())
    }

    pub(super) fn warp(&mut self, inst: &Instruction) -> Lowered {
        let names_lanes = inst.opcode == Opcode::BarWarp || inst.has(Modifier::Sync);
        let mask = match inst.operands.last() {
            Some(mask) if names_lanes => self.read(mask, Type::U32),
            _ if self.lanes == Lanes::Subgroup => {
                let all = self.f.bool(true);
                self.f.effect(Intrinsic::SubgroupBallot, &[all])
            }
            _ => self.f.append(Op::Sync(Sync::Converge), Ty::U32, &[]),
        };
        let (result, flag) = match inst.opcode {
            Opcode::BarWarp => {
                self.f.append(Op::Sync(Sync::Warp), Ty::U32, &[mask]);
                return Ok(());
            }
            Opcode::Shfl => self.shuffle(inst, mask),
            Opcode::Match => self.match_lanes(inst, mask),
            Opcode::Elect => self.elect(mask),
            Opcode::Vote => (self.vote(inst, mask), None),
            Opcode::Redux => (self.reduce(inst, mask)?, None),
            _ => (mask, None),
        };
        match (&inst.operands[0], flag) {
            (Operand::Pair(pair), Some(flag)) => {
                self.write(&pair[0], Type::B32, result);
                self.write(&pair[1], Type::Pred, flag);
            }
            (destination, _) => self.write(destination, Type::B32, result),
        }
        Ok(())
    }

    fn shuffle(&mut self, inst: &Instruction, mask: Value) -> (Value, Option<Value>) {
        let [word, b, c] = [1, 2, 3].map(|index| self.read(&inst.operands[index], Type::B32));
        let lane = self.lane();
        let f = &mut self.f;
        let b = f.and(b, 31);
        let segment = f.shr(c, 8);
        let segment = f.and(segment, 31);
        let within = f.xor(segment, 31);
        let (first, clamp) = (f.and(lane, segment), f.and(c, within));
        let bound = f.or(first, clamp);
        let source = match () {
            () if inst.has(Modifier::Up) => f.sub(lane, b),
            () if inst.has(Modifier::Down) => f.add(lane, b),
            () if inst.has(Modifier::Bfly) => f.xor(lane, b),
            () => {
                let index = f.and(b, within);
                f.or(first, index)
            }
        };
        let valid = if inst.has(Modifier::Up) {
            f.binary(Binary::LeS, bound, source)
        } else {
            f.le(source, bound)
        };
        let source = f.select(valid, source, lane);
        let exchange = self.publish(mask, &[word]);
        let result = self.peek(&exchange, 0, source);
        self.finish(exchange);
        (result, Some(valid))
    }

    /// The members whose words `test` accepts, and all the members.
    fn lanes_where(
        &mut self,
        mask: Value,
        words: &[Value],
        test: impl FnOnce(&mut Self, Value) -> Value,
    ) -> (Value, Value) {
        let exchange = self.publish(mask, words);
        let none = self.f.u32(0);
        let found = self.repeat(32, &[none], |this, lane, found| {
            let theirs: Vec<_> =
                (0..words.len()).map(|at| this.peek(&exchange, at, lane)).collect();
            let theirs = this.f.pack(&theirs);
            let accepted = test(this, theirs);
            let bit = this.f.select(accepted, 1, 0);
            let bit = this.f.shl(bit, lane);
            vec![this.f.or(found[0], bit)]
        });
        let members = exchange.members;
        self.finish(exchange);
        (self.f.and(found[0], members), members)
    }

    fn vote(&mut self, inst: &Instruction, mask: Value) -> Value {
        let vote = self.read(&inst.operands[1], Type::Pred);
        let (ayes, members) = if self.lanes == Lanes::Subgroup {
            let members = self.publish(mask, &[]).members;
            let ballot = self.f.effect(Intrinsic::SubgroupBallot, &[vote]);
            (self.f.and(ballot, members), members)
        } else {
            let word = self.f.select(vote, 1, 0);
            self.lanes_where(mask, &[word], |this, theirs| this.f.ne(theirs, 0))
        };
        let (all, none) = (self.f.eq(ayes, members), self.f.eq(ayes, 0));
        match () {
            () if inst.has(Modifier::Ballot) => ayes,
            () if inst.has(Modifier::All) => all,
            () if inst.has(Modifier::Any) => self.f.not(none),
            () => self.f.or(all, none),
        }
    }

    fn match_lanes(&mut self, inst: &Instruction, mask: Value) -> (Value, Option<Value>) {
        let mine = self.read(&inst.operands[1], inst.types[0]);
        let words = self.f.words(mine);
        let (same, members) =
            self.lanes_where(mask, &words, |this, theirs| this.f.eq(theirs, mine));
        if inst.has(Modifier::Any) {
            return (same, None);
        }
        let all = self.f.eq(same, members);
        (self.f.select(all, members, 0), Some(all))
    }

    fn elect(&mut self, mask: Value) -> (Value, Option<Value>) {
        let members = self.publish(mask, &[]).members;
        let reversed = self.f.unary(Unary::ReverseBits, members);
        let (leader, lane) = (self.f.unary(Unary::LeadingZeros, reversed), self.lane());
        (leader, Some(self.f.eq(lane, leader)))
    }

    fn reduce(&mut self, inst: &Instruction, mask: Value) -> Lowered<Value> {
        let ty = inst.types[0];
        if ty.is_float() {
            return Err(self.refuse(inst, "`redux` on floats is not translated"));
        }
        let (op, identity) = match () {
            () if inst.has(Modifier::Add) => (Binary::Add, 0),
            () if inst.has(Modifier::And) => (Binary::And, !0),
            () if inst.has(Modifier::Or) => (Binary::Or, 0),
            () if inst.has(Modifier::Xor) => (Binary::Xor, 0),
            () if inst.has(Modifier::Min) && ty.is_signed() => (Binary::MinS, !0 >> 1),
            () if inst.has(Modifier::Min) => (Binary::MinU, !0),
            () if ty.is_signed() => (Binary::MaxS, 1 << 31),
            () => (Binary::MaxU, 0),
        };
        let word = self.read(&inst.operands[1], ty);
        let exchange = self.publish(mask, &[word]);
        let identity = self.f.u32(identity);
        let total = self.repeat(32, &[identity], |this, lane, total| {
            let theirs = this.peek(&exchange, 0, lane);
            let bit = this.f.shr(exchange.members, lane);
            let bit = this.f.and(bit, 1);
            let present = this.f.ne(bit, 0);
            let theirs = this.f.select(present, theirs, identity);
            vec![this.f.binary(op, total[0], theirs)]
        });
        self.finish(exchange);
        Ok(total[0])
    }
}
