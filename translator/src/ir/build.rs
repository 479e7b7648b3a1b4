//! Appending instructions at the cursor. Pure ones are folded as they are made.

use super::{
    Access, Args, Binary, Block, BlockData, Builtin, Edge, End, Float, Function, Ieee, Input, Inst,
    Intrinsic, Op, Operands, Site, SiteKind, Ty, Unary, Value, Var, VarData,
};
use crate::{Uniform, library};

/// A value, or a number that stands for a constant of the type that its place calls for.
#[derive(Clone, Copy)]
pub enum Arg {
    Value(Value),
    Number(u64),
}

impl From<Value> for Arg {
    fn from(value: Value) -> Self {
        Arg::Value(value)
    }
}

impl From<u32> for Arg {
    fn from(number: u32) -> Self {
        Arg::Number(number.into())
    }
}

macro_rules! binary_methods {
    ($($name:ident $op:ident)*) => {$(
        pub fn $name(&mut self, a: Value, b: impl Into<Arg>) -> Value {
            self.binary(Binary::$op, a, b)
        }
    )*};
}

impl Function {
    /// Makes a value that is in no block yet.
    pub fn create(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        self.insts.push(Inst { op, args: Operands::new(args), ty });
        self.spans.push(self.span);
        self.names.push(None);
        Value(self.insts.len() as u32 - 1)
    }

    /// Appends an instruction as it is.
    pub fn append(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        let value = self.create(op, ty, args);
        self.blocks[self.cursor.index()].insts.push(value);
        value
    }

    /// Appends a pure instruction, unless it folds to something simpler.
    pub fn pure(&mut self, op: Op, ty: Ty, args: &[Value]) -> Value {
        self.fold(op, ty, args).unwrap_or_else(|| self.append(op, ty, args))
    }

    /// Any leaf but a constant.
    pub fn leaf(&mut self, op: Op, ty: Ty) -> Value {
        if let Some(&value) = self.leaves.get(&(op, ty)) {
            return value;
        }
        let value = self.create(op, ty, &[]);
        self.leaves.insert((op, ty), value);
        value
    }

    pub fn constant(&mut self, ty: Ty, bits: u64) -> Value {
        let bits = bits & ty.ones();
        if let Some(&value) = self.constants.get(&(bits, ty)) {
            return value;
        }
        let value = self.create(Op::Const(bits), ty, &[]);
        self.constants.insert((bits, ty), value);
        value
    }

    pub fn u32(&mut self, number: u32) -> Value {
        self.constant(Ty::U32, number.into())
    }

    pub fn u64(&mut self, number: u64) -> Value {
        self.constant(Ty::U64, number)
    }

    pub fn bool(&mut self, truth: bool) -> Value {
        self.constant(Ty::Bool, truth.into())
    }

    pub fn input(&mut self, input: Input) -> Value {
        self.leaf(Op::Input(input), Ty::U32)
    }

    pub fn uniform(&mut self, uniform: Uniform) -> Value {
        self.input(Input::Uniform(uniform))
    }

    fn arg(&mut self, arg: impl Into<Arg>, ty: Ty) -> Value {
        match arg.into() {
            Arg::Value(value) => value,
            Arg::Number(number) => self.constant(ty, number),
        }
    }

    pub fn unary(&mut self, op: Unary, a: Value) -> Value {
        let ty = match op {
            Unary::Not => self.ty(a),
            Unary::LeadingZeros | Unary::CountOnes | Unary::ReverseBits | Unary::ToBits => Ty::U32,
            Unary::ZeroExtend | Unary::SignExtend => Ty::U64,
            Unary::ToFloat => Ty::F32,
        };
        self.pure(Op::Unary(op), ty, &[a])
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.unary(Unary::Not, a)
    }

    pub fn binary(&mut self, op: Binary, a: Value, b: impl Into<Arg>) -> Value {
        let ty = self.ty(a);
        let b = self.arg(b, if op.shifts() { Ty::U32 } else { ty });
        self.pure(Op::Binary(op), if op.compares() { Ty::Bool } else { ty }, &[a, b])
    }

    binary_methods!(add Add sub Sub mul Mul and And or Or xor Xor shl Shl shr ShrU sar ShrS);
    binary_methods!(eq Eq ne Ne lt LtU le LeU);

    pub fn float(&mut self, op: Float, args: &[Value]) -> Value {
        self.pure(Op::Float(op), op.result_type(), args)
    }

    pub fn ieee(&mut self, op: Ieee, args: &[Value]) -> Value {
        let ty = if let Ieee::Float(op) = op { op.result_type() } else { Ty::F32 };
        self.pure(Op::Ieee(op), ty, args)
    }

    /// The device's own operation, which may flush.
    pub fn on_device(&mut self, op: Ieee, args: &[Value]) -> Value {
        let builtin = match op {
            Ieee::Float(op) => return self.float(op, args),
            Ieee::Min => return self.call(Intrinsic::DeviceMin, args),
            Ieee::Max => return self.call(Intrinsic::DeviceMax, args),
            Ieee::Abs => Builtin::Abs,
            Ieee::Floor => Builtin::Floor,
            Ieee::Ceil => Builtin::Ceil,
            Ieee::Log2 => Builtin::Log2,
            Ieee::InverseSqrt => Builtin::InverseSqrt,
        };
        self.builtin(builtin, Ty::F32, args)
    }

    /// Two numbers are `U32`s.
    pub fn select(&mut self, condition: Value, yes: impl Into<Arg>, no: impl Into<Arg>) -> Value {
        let (yes, no) = (yes.into(), no.into());
        let ty = match (yes, no) {
            (Arg::Value(value), _) | (_, Arg::Value(value)) => self.ty(value),
            _ => Ty::U32,
        };
        let args = [condition, self.arg(yes, ty), self.arg(no, ty)];
        self.pure(Op::Select, ty, &args)
    }

    /// One word as it is, two as a `U64`, four as a `Quad`.
    pub fn pack(&mut self, words: &[Value]) -> Value {
        match words {
            [word] => *word,
            _ => self.pure(Op::Pack, Ty::of_bytes(4 * words.len() as u32), words),
        }
    }

    pub fn word(&mut self, value: Value, index: u32) -> Value {
        match self.ty(value) {
            Ty::U32 => value,
            _ => self.pure(Op::Word(index as u8), Ty::U32, &[value]),
        }
    }

    /// The words of a `U32`, `U64` or `Quad`, the low one first.
    pub fn words(&mut self, value: Value) -> Args {
        (0..self.ty(value).bits() / 32).map(|index| self.word(value, index)).collect()
    }

    pub fn low(&mut self, value: Value) -> Value {
        self.word(value, 0)
    }

    pub fn high(&mut self, value: Value) -> Value {
        self.word(value, 1)
    }

    /// A `U32` or `U64` cut or extended to `ty`.
    pub fn resize(&mut self, value: Value, ty: Ty, signed: bool) -> Value {
        match (self.ty(value), ty) {
            (Ty::U64, Ty::U32) => self.low(value),
            (Ty::U32, Ty::U64) if signed => self.unary(Unary::SignExtend, value),
            (Ty::U32, Ty::U64) => self.unary(Unary::ZeroExtend, value),
            _ => value,
        }
    }

    /// The low `bits` of `value`, extended to its type's width.
    pub fn extend(&mut self, value: Value, bits: u32, signed: bool) -> Value {
        let ty = self.ty(value);
        let spare = ty.bits().saturating_sub(bits);
        if signed {
            let raised = self.shl(value, spare);
            self.sar(raised, spare)
        } else {
            self.and(value, Arg::Number(ty.ones() >> spare))
        }
    }

    /// Calls a pure function of the WGSL library.
    pub fn call(&mut self, name: Intrinsic, args: &[Value]) -> Value {
        self.pure(Op::Call(name), library::result_type(name.name()), args)
    }

    pub fn builtin(&mut self, name: Builtin, ty: Ty, args: &[Value]) -> Value {
        self.pure(Op::Builtin(name), ty, args)
    }

    /// Calls a function of the WGSL library that has effects.
    pub fn effect(&mut self, name: Intrinsic, args: &[Value]) -> Value {
        self.append(Op::Effect(name), library::result_type(name.name()), args)
    }

    pub fn load(&mut self, access: Access, address: Value) -> Value {
        self.append(Op::Load(access), Ty::of_bytes(access.bytes.into()), &[address])
    }

    /// Bits of `value` beyond the access's size are ignored.
    pub fn store(&mut self, access: Access, address: Value, value: Value) {
        self.append(Op::Store(access), Ty::Unit, &[address, value]);
    }

    /// Gives the number of a new site at the current span.
    pub fn site(&mut self, kind: SiteKind) -> u32 {
        self.sites.push(Site { span: self.span, kind });
        self.sites.len() as u32
    }

    /// Faults unless `fine`. `detail` is a `U32` or a `U64`.
    pub fn check(&mut self, fine: Value, kind: SiteKind, detail: impl Into<Arg>) {
        if self.constant_of(fine) == Some(1) {
            return;
        }
        let site = self.site(kind);
        let detail = self.arg(detail, Ty::U32);
        let detail = self.resize(detail, Ty::U64, false);
        let args = [fine, self.u32(site), self.low(detail), self.high(detail)];
        self.append(Op::Check, Ty::Unit, &args);
    }

    /// Checks the alignment of an access that is made in smaller pieces.
    pub fn check_alignment(&mut self, address: Value, bytes: u32, write: bool) {
        let low = self.low(address);
        let excess = self.and(low, bytes - 1);
        let aligned = self.eq(excess, 0);
        let kind = SiteKind::Access { bytes, write, origin: None, near: Vec::new() };
        self.check(aligned, kind, address);
    }

    pub fn var(&mut self, name: impl Into<String>, ty: Ty) -> Var {
        self.vars.push(VarData { name: name.into(), ty });
        Var(self.vars.len() as u32 - 1)
    }

    pub fn get(&mut self, var: Var) -> Value {
        self.append(Op::Get(var), self[var].ty, &[])
    }

    pub fn set(&mut self, var: Var, value: Value) {
        self.append(Op::Set(var), Ty::Unit, &[value]);
    }

    /// A phi of no block, for [loose](Function::loose) code.
    pub fn variable(&mut self, name: &str, ty: Ty) -> Value {
        let value = self.create(Op::Phi, ty, &[]);
        self.named(value, name)
    }

    pub fn named(&mut self, value: Value, name: &str) -> Value {
        self.names[value.index()] = Some(self.var(name, self.ty(value)));
        value
    }

    pub fn block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// Ends the block at the cursor.
    pub fn end(&mut self, end: End) {
        let block = &mut self.blocks[self.cursor.index()];
        (block.end, block.span) = (end, self.span);
    }

    pub fn jump(&mut self, to: impl Into<Edge>) {
        self.end(End::Jump(to.into()));
    }

    pub fn branch(&mut self, condition: Value, yes: impl Into<Edge>, no: impl Into<Edge>) {
        self.end(End::Branch(condition, [yes.into(), no.into()]));
    }

    /// Ends the block at the cursor with a jump along `edges[index]`, or the last if there is no
    /// such edge.
    pub fn switch(&mut self, index: Value, edges: Vec<Edge>) {
        let mut pending = vec![(self.cursor, 0, edges)];
        while let Some((block, first, mut low)) = pending.pop() {
            self.cursor = block;
            if low.len() == 1 {
                self.jump(low.remove(0));
                continue;
            }
            let high = low.split_off(low.len() / 2);
            let middle = first + low.len() as u32;
            let (below, above) = (self.block(), self.block());
            let condition = self.lt(index, middle);
            self.branch(condition, below, above);
            pending.extend([(below, first, low), (above, middle, high)]);
        }
    }
}
