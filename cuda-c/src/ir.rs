//! A function as a list of instructions close to PTX's.
//!
//! Registers may be written many times, so that a C variable can stay one register with its own
//! name. Every pointer is generic until the code is written out.

use std::rc::Rc;

use ptxplay_source::Span;
use smallvec::SmallVec;

use crate::lex::Name;
use crate::tables::{FunctionId, GlobalId};
use crate::types::Type;

/// Bytes live in 16-bit registers, whose upper halves mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Pred,
    S8,
    U8,
    S16,
    U16,
    S32,
    U32,
    S64,
    U64,
    F32,
    F64,
}

impl Ty {
    pub fn size(self) -> u64 {
        match self {
            Self::Pred | Self::S8 | Self::U8 => 1,
            Self::S16 | Self::U16 => 2,
            Self::S32 | Self::U32 | Self::F32 => 4,
            Self::S64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The unsigned type of `size` bytes, or the widest.
    pub fn unsigned(size: u64) -> Self {
        match size {
            1 => Self::U8,
            2 => Self::U16,
            4 => Self::U32,
            _ => Self::U64,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16 | Self::S32 | Self::S64)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Pred
    }

    /// Whether a register of this type can stand for one of `other`.
    pub fn like(self, other: Self) -> bool {
        self == other || (self.is_integer() && other.is_integer() && self.size() == other.size())
    }

    /// Constants keep only the bits of their type.
    pub fn wrap(self, bits: u64) -> u64 {
        if self == Self::Pred { bits & 1 } else { bits & (u64::MAX >> (64 - 8 * self.size())) }
    }

    /// The number that an integer constant stands for.
    pub fn value(self, bits: u64) -> i128 {
        let spare = 64 - 8 * self.size();
        if self.is_signed() { ((bits << spare) as i64 >> spare).into() } else { bits.into() }
    }

    /// The type in which it is passed to and from a function.
    pub fn passed(self) -> Self {
        match self {
            Self::S8 | Self::S16 => Self::S32,
            Self::Pred | Self::U8 | Self::U16 => Self::U32,
            _ => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Global,
    Shared,
    Const,
    Local,
}

pub type Reg = usize;
pub type SlotId = usize;
pub type Label = usize;

/// The functions that the driver supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Service {
    Printf,
    Malloc,
    Free,
    AssertFail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Slot(SlotId),
    Global(GlobalId),
    Function(FunctionId),
    Service(Service),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    Const(u64),
    Address(Symbol, i64),
}

impl Operand {
    pub fn reg(self) -> Option<Reg> {
        if let Self::Reg(reg) = self { Some(reg) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
}

impl Binary {
    /// A shift's count is a `U32`, whatever is shifted.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    /// The same bits in another kind of register.
    Bitcast,
    /// A register such as `%tid.x`.
    Special(&'static str),
    Neg,
    Not,
    Binary(Binary),
    /// The instruction's type is that of its operands.
    Compare(Compare),
    /// From this type.
    Convert(Ty),
    /// The first operand if the third holds, else the second.
    Select,
    MulAdd,
    /// The 64-bit product of two operands of the instruction's type.
    MulWide,
    /// A pointer plus bytes.
    Offset,
    /// Joins a low and a high half.
    Pack,
    Low,
    High,
    /// With several results or values, a vector access. The first operand is the address.
    Load(Access),
    Store(Access),
    /// Reads the function's nth parameter, from this byte on.
    Parameter(usize, u64),
    /// The first operand is the function; the others have these types.
    Call(Rc<[Ty]>),
    Asm(Rc<Asm>),
    Label(Label),
    Jump(Label),
    /// Jumps if the operand has this value.
    Branch(Label, bool),
    Return,
    /// Made only as the code is written out.
    ToGeneric(Space),
    ToGlobal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: i64,
    pub volatile: bool,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Asm {
    /// `%0` is the first output, and the inputs follow the outputs.
    pub text: String,
    pub inputs: Vec<(Constraint, Ty)>,
    pub volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constraint {
    Any,
    Register,
    Constant,
    Address,
    /// The value that this output holds at the start.
    Tied(usize),
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Ty,
    pub outs: SmallVec<[Reg; 1]>,
    pub args: SmallVec<[Operand; 2]>,
    pub span: Span,
}

impl Inst {
    pub fn new(op: Op, ty: Ty, outs: &[Reg], args: &[Operand], span: Span) -> Self {
        Self { op, ty, outs: outs.into(), args: args.into(), span }
    }

    pub fn control(op: Op, span: Span) -> Self {
        Self::new(op, Ty::Pred, &[], &[], span)
    }

    pub fn reads(&self) -> impl Iterator<Item = Reg> {
        self.args.iter().filter_map(|arg| arg.reg())
    }

    /// Whether it must stay even if nothing reads its results.
    pub fn has_effect(&self) -> bool {
        match &self.op {
            Op::Load(access) => access.volatile,
            Op::Asm(asm) => asm.volatile,
            Op::Store(_) | Op::Call(_) => true,
            _ => self.is_control(),
        }
    }

    pub fn is_control(&self) -> bool {
        matches!(self.op, Op::Label(_) | Op::Jump(_) | Op::Branch(..) | Op::Return)
    }

    pub fn target(&self) -> Option<Label> {
        if let Op::Jump(label) | Op::Branch(label, _) = self.op { Some(label) } else { None }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self.op, Op::Jump(_) | Op::Return)
    }
}

#[derive(Clone, Debug)]
pub struct Register {
    pub ty: Ty,
    /// The C variable that it holds.
    pub name: Option<Name>,
}

/// A local variable or temporary, while it is in memory.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: Option<Name>,
    pub ty: Type,
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub insts: Vec<Inst>,
    pub registers: Vec<Register>,
    pub slots: Vec<Slot>,
    /// A word for each label's name.
    pub labels: Vec<Name>,
}

impl Code {
    pub fn register(&mut self, ty: Ty) -> Reg {
        self.registers.push(Register { ty, name: None });
        self.registers.len() - 1
    }

    pub fn label(&mut self, word: &str) -> Label {
        self.labels.push(word.into());
        self.labels.len() - 1
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.insts.iter().flat_map(|inst| &inst.args).filter_map(|arg| match arg {
            Operand::Address(symbol, _) => Some(*symbol),
            Operand::Reg(_) | Operand::Const(_) => None,
        })
    }

    /// Where each label stands.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![self.insts.len(); self.labels.len()];
        for (at, inst) in self.insts.iter().enumerate() {
            if let Op::Label(label) = inst.op {
                places[label] = at;
            }
        }
        places
    }
}
