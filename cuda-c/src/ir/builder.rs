//! Appends instructions to a function, folding those whose operands decide them.

use ptxplay_source::Span;

use super::{Access, Binary, Code, Compare, Inst, Label, Op, Operand, Reg, Ty, fold};

#[derive(Default)]
pub struct Builder {
    pub code: Code,
    /// Given to each new instruction.
    pub span: Span,
}

/// A loop between [`Builder::begin_count`] and [`Builder::end_count`].
pub struct Count {
    pub counter: Operand,
    register: Reg,
    top: Label,
    done: Label,
}

impl Builder {
    pub fn push(&mut self, op: Op, ty: Ty, outs: &[Reg], args: &[Operand]) {
        self.code.insts.push(Inst::new(op, ty, outs, args, self.span));
    }

    pub fn compute(&mut self, op: Op, ty: Ty, args: &[Operand]) -> Operand {
        if let Some(value) = fold::instruction(&op, ty, args) {
            return value;
        }
        let out = self.code.register(match op {
            Op::Compare(_) => Ty::Pred,
            Op::MulWide => Ty::S64,
            _ => ty,
        });
        self.push(op, ty, &[out], args);
        Operand::Reg(out)
    }

    pub fn convert(&mut self, value: Operand, from: Ty, to: Ty) -> Operand {
        use Operand::Const;
        if from.like(to) {
            return value;
        }
        if from == Ty::Pred {
            let one = fold::convert(to, from, 1).unwrap_or(1);
            return self.compute(Op::Select, to, &[Const(one), Const(0), value]);
        }
        if to == Ty::Pred {
            let wide = self.convert(value, from, from.passed());
            return self.compute(Op::Compare(Compare::Ne), from.passed(), &[wide, Const(0)]);
        }
        // A float becomes a `char` or `short` by way of an `int`, so it wraps and does not saturate.
        if from.is_float() && to != to.passed() {
            let wide = self.convert(value, from, to.passed());
            return self.convert(wide, to.passed(), to);
        }
        self.compute(Op::Convert(from), to, &[value])
    }

    /// Keeps the bits if the sizes agree, and else the value.
    pub fn reinterpret(&mut self, value: Operand, from: Ty, to: Ty) -> Operand {
        if from.size() == to.size() && !from.like(to) {
            return self.compute(Op::Bitcast, to, &[value]);
        }
        self.convert(value, from, to)
    }

    pub fn offset(&mut self, address: Operand, bytes: u64) -> Operand {
        if bytes == 0 {
            return address;
        }
        self.compute(Op::Offset, Ty::U64, &[address, Operand::Const(bytes)])
    }

    pub fn load(&mut self, ty: Ty, address: Operand, volatile: bool) -> Operand {
        self.compute(Op::Load(Access::new(volatile)), ty, &[address])
    }

    pub fn store(&mut self, ty: Ty, address: Operand, value: Operand, volatile: bool) {
        self.push(Op::Store(Access::new(volatile)), ty, &[], &[address, value]);
    }

    pub fn label(&mut self, word: &str) -> Label {
        self.code.label(word)
    }

    pub fn place(&mut self, label: Label) {
        self.push(Op::Label(label), Ty::Pred, &[], &[]);
    }

    pub fn jump(&mut self, label: Label) {
        self.push(Op::Jump(label), Ty::Pred, &[], &[]);
    }

    pub fn branch_on(&mut self, test: Operand, when: bool, label: Label) {
        match test {
            Operand::Const(bits) if (bits != 0) == when => self.jump(label),
            Operand::Const(_) => {}
            _ => self.push(Op::Branch(label, when), Ty::Pred, &[], &[test]),
        }
    }

    /// Begins a loop whose counter goes from 0 to below `end`.
    pub fn begin_count(&mut self, end: Operand) -> Count {
        let (top, done) = (self.label("each"), self.label("each_end"));
        let register = self.code.register(Ty::U64);
        let counter = Operand::Reg(register);
        self.push(Op::Copy, Ty::U64, &[register], &[Operand::Const(0)]);
        self.place(top);
        let more = self.compute(Op::Compare(Compare::Lt), Ty::U64, &[counter, end]);
        self.branch_on(more, false, done);
        Count { counter, register, top, done }
    }

    pub fn end_count(&mut self, count: Count, step: u64) {
        let args = [count.counter, Operand::Const(step)];
        self.push(Op::Binary(Binary::Add), Ty::U64, &[count.register], &args);
        self.jump(count.top);
        self.place(count.done);
    }
}
