//! Typed expressions to instructions. Every variable starts as a slot of memory.

mod objects;
mod values;

use ptxplay_source::Span;

use crate::fold;
use crate::ir::{Access, Binary, Code, Compare, Inst, Label, Op, Operand, Slot, Symbol, Ty};
use crate::lex::Name;
use crate::limits;
use crate::tables::Tables;
use crate::types::Type;

/// A function's code while it is written.
#[derive(Default)]
pub struct Draft {
    pub code: Code,
    /// Tells this function's variables from those of one that encloses it.
    pub serial: usize,
    /// Where a variable of an enclosing function was used.
    pub foreign: Option<Span>,
    /// Whether memory starts as zeros, as it does for a constant expression.
    pub zeroed: bool,
}

pub struct Lower<'a> {
    tables: &'a Tables,
    draft: &'a mut Draft,
    span: Span,
    /// What `Node::Old` and `Node::Right` stand for.
    update: [Operand; 2],
}

impl<'a> Lower<'a> {
    pub fn new(tables: &'a Tables, draft: &'a mut Draft, span: Span) -> Self {
        Self { tables, draft, span, update: [Operand::Const(0); 2] }
    }

    pub fn code(&mut self) -> &mut Code {
        &mut self.draft.code
    }

    /// Whether the code is past the limit. Nothing more is added, and the parser reports it.
    fn is_full(&self) -> bool {
        self.draft.code.insts.len() > limits::INSTRUCTIONS
    }

    pub fn slot(&mut self, name: Option<Name>, ty: &Type) -> Operand {
        let (size, align) = (self.tables.size(ty), self.tables.align(ty));
        self.code().slots.push(Slot { name, ty: ty.clone(), size, align });
        Operand::Address(Symbol::Slot(self.code().slots.len() - 1), 0)
    }

    pub fn push(&mut self, op: Op, ty: Ty, outs: &[usize], args: &[Operand]) {
        self.draft.code.insts.push(Inst::new(op, ty, outs, args, self.span));
    }

    pub fn compute(&mut self, op: Op, ty: Ty, args: &[Operand]) -> Operand {
        if let Some(value) = fold::instruction(&op, ty, args) {
            return value;
        }
        let out = self.code().register(match op {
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
        self.compute(Op::Load(Access { offset: 0, volatile }), ty, &[address])
    }

    pub fn store(&mut self, ty: Ty, address: Operand, value: Operand, volatile: bool) {
        self.push(Op::Store(Access { offset: 0, volatile }), ty, &[], &[address, value]);
    }

    pub fn label(&mut self, word: &str) -> Label {
        self.code().label(word)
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

    /// Runs `body` with 0, `step`, 2 `step` and so on, below `end`.
    fn repeat(&mut self, end: Operand, step: u64, body: impl FnOnce(&mut Self, Operand)) {
        let (top, done) = (self.label("each"), self.label("each_end"));
        let counter = self.code().register(Ty::U64);
        self.push(Op::Copy, Ty::U64, &[counter], &[Operand::Const(0)]);
        self.place(top);
        let more = self.compute(Op::Compare(Compare::Lt), Ty::U64, &[Operand::Reg(counter), end]);
        self.branch_on(more, false, done);
        body(self, Operand::Reg(counter));
        let args = [Operand::Reg(counter), Operand::Const(step)];
        self.push(Op::Binary(Binary::Add), Ty::U64, &[counter], &args);
        self.jump(top);
        self.place(done);
    }
}
