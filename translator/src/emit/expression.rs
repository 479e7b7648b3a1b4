//! Writes values as WGSL expressions.

use super::Emitter;
use super::plan::Form;
use crate::ir::{Binary, Float, Input, Intrinsic, Op, Ty, Unary, Value};

/// What an expression is at its top, which decides where it needs parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Level {
    Atom,
    Prefix,
    Product,
    Sum,
    /// WGSL gives these no precedence over any other binary operator.
    Bits,
    Comparison,
}

struct Expr(String, Level);

impl Expr {
    fn atom(text: String) -> Self {
        Expr(text, Level::Atom)
    }

    /// The text, in parentheses if it binds more loosely than `most`.
    fn within(self, most: Level) -> String {
        if self.1 > most { format!("({})", self.0) } else { self.0 }
    }
}

fn infix(a: Expr, symbol: &str, b: Expr) -> Expr {
    let (level, left, right) = match symbol {
        "*" | "/" | "%" => (Level::Product, Level::Product, Level::Prefix),
        "+" | "-" => (Level::Sum, Level::Sum, Level::Product),
        "&" | "|" | "^" | "<<" | ">>" => (Level::Bits, Level::Prefix, Level::Prefix),
        _ => (Level::Comparison, Level::Sum, Level::Sum),
    };
    let side = |side: Expr, most| match side.1 {
        Level::Bits => side.within(Level::Prefix),
        _ => side.within(most),
    };
    Expr(format!("{} {symbol} {}", side(a, left), side(b, right)), level)
}

fn call(name: &str, args: impl IntoIterator<Item = Expr>) -> Expr {
    let mut args: Vec<_> = args.into_iter().collect();
    let last = args.pop().map(|arg| arg.0);
    // `f(a < b, c > d)` would read as a template.
    let args = args.into_iter().map(|arg| arg.within(Level::Bits)).chain(last);
    Expr::atom(format!("{name}({})", args.collect::<Vec<_>>().join(", ")))
}

pub fn type_name(ty: Ty) -> &'static str {
    match ty {
        Ty::Bool => "bool",
        Ty::Unit | Ty::U32 => "u32",
        Ty::F32 => "f32",
        Ty::U64 => "vec2<u32>",
        Ty::Quad => "vec4<u32>",
    }
}

fn word(bits: u32) -> String {
    let is_mask = bits > 0xff && (bits.wrapping_add(1).is_power_of_two());
    if bits > 0xf_ffff || is_mask { format!("{bits:#x}u") } else { format!("{bits}u") }
}

/// Tint reads a literal as an f64 first. So it finds the shortest text of `f32::MAX` out of range,
/// and would round a few others to a neighbour.
fn float_literal(float: f32) -> String {
    let shortest = format!("{float:?}");
    let is_safe = |wide: f64| wide.abs() <= f32::MAX.into() && wide as f32 == float;
    match shortest.parse().is_ok_and(is_safe) {
        true => format!("{shortest}f"),
        false => format!("{:?}f", f64::from(float)),
    }
}

fn constant(ty: Ty, bits: u64) -> Expr {
    let (low, high) = (bits as u32, (bits >> 32) as u32);
    let float = f32::from_bits(low);
    Expr::atom(match ty {
        Ty::Bool => (bits == 1).to_string(),
        Ty::Unit | Ty::U32 => word(low),
        Ty::U64 => format!("vec2({}, {})", word(low), word(high)),
        Ty::Quad => format!("vec4({}, {}, 0u, 0u)", word(low), word(high)),
        Ty::F32 if float.is_normal() || low == 0 => {
            return Expr(
                float_literal(float),
                if float < 0.0 { Level::Prefix } else { Level::Atom },
            );
        }
        // WGSL has no literal for these, or may not keep it.
        Ty::F32 => format!("bitcast<f32>({low:#x}u ^ opaque_zero())"),
    })
}

impl Emitter<'_> {
    pub(super) fn value(&mut self, value: Value) -> String {
        self.operand(value).0
    }

    pub(super) fn condition(&mut self, value: Value, negated: bool) -> String {
        if negated { self.negation(value).0 } else { self.value(value) }
    }

    /// `value` with `text`, which binds like a product, applied to it.
    pub(super) fn scaled(&mut self, value: Value, text: &str) -> String {
        format!("{} {text}", self.operand(value).within(Level::Product))
    }

    pub(super) fn call(&mut self, name: &str, args: &[Value]) -> String {
        call(name, args.iter().map(|&arg| self.operand(arg))).0
    }

    /// The expression that computes an instruction.
    pub(super) fn definition(&mut self, value: Value) -> String {
        self.compute(value).0
    }

    fn operand(&mut self, value: Value) -> Expr {
        if self.f[value].op.is_leaf() || self.plan.forms[value.index()] == Form::Folded {
            return self.compute(value);
        }
        Expr::atom(self.variable(value))
    }

    fn negation(&mut self, value: Value) -> Expr {
        let inst = &self.f[value];
        let is_folded = self.plan.forms[value.index()] == Form::Folded;
        match inst.op {
            Op::Binary(op) if is_folded && op.compares() => {
                self.comparison(op, inst.args[0], inst.args[1], true)
            }
            _ => Expr(format!("!{}", self.operand(value).within(Level::Atom)), Level::Prefix),
        }
    }

    fn compute(&mut self, value: Value) -> Expr {
        let inst = &self.f[value];
        let args = inst.args.as_slice();
        match inst.op {
            Op::Const(bits) => constant(inst.ty, bits),
            Op::Input(input) => Expr::atom(self.input(input, inst.ty)),
            Op::Unary(op) => self.unary(op, args[0]),
            Op::Binary(op) => self.binary(op, args[0], args[1]),
            Op::Float(op) => self.float(op, args),
            Op::Select => match [args[1], args[2]].map(|arg| self.f.constant_of(arg)) {
                [Some(1), Some(0)] if inst.ty == Ty::U32 => call("u32", [self.operand(args[0])]),
                _ => call("select", [args[2], args[1], args[0]].map(|arg| self.operand(arg))),
            },
            Op::Pack => call(&format!("vec{}", args.len()), args.iter().map(|&a| self.operand(a))),
            Op::Word(index) => {
                let whole = self.operand(args[0]).within(Level::Atom);
                Expr::atom(format!("{whole}.{}", ["x", "y", "z", "w"][usize::from(index)]))
            }
            Op::Builtin(name) => call(name.name(), self.at_run_time(args)),
            Op::Effect(name @ Intrinsic::Runaway) => {
                call(name.name(), [Expr::atom(self.site(args[0]))])
            }
            Op::Call(name) | Op::Effect(name) | Op::Collective(name) => {
                Expr::atom(self.call(name.name(), args))
            }
            Op::Check => {
                let [fine, low, high] = [0, 2, 3].map(|at| self.operand(args[at]));
                call(Intrinsic::Check.name(), [fine, Expr::atom(self.site(args[1])), low, high])
            }
            Op::Read(cell) => Expr::atom(self.read(cell, args[0], inst.ty)),
            Op::Update(cell, op) => Expr::atom(self.update(cell, op, args)),
            Op::HeapEntry => {
                self.interface.uses_heap_table = true;
                Expr::atom(format!("args.heap_table[{}].xy", self.value(args[0])))
            }
            Op::Base(_)
            | Op::Ieee(_)
            | Op::Phi
            | Op::Get(_)
            | Op::Set(_)
            | Op::Load(_)
            | Op::Store(_)
            | Op::Atomic(..)
            | Op::Write(_)
            | Op::Sync(_)
            | Op::WarpAccess
            | Op::Fence { .. } => {
                unreachable!("{:?} is no expression, or has been lowered", inst.op)
            }
        }
    }

    /// A site's number, with the turn in its top bits.
    fn site(&mut self, site: Value) -> String {
        let site = self.operand(site);
        if !self.in_turns {
            return site.0;
        }
        let turn = Expr(format!("turn << {}u", crate::fault::TURN_SHIFT), Level::Bits);
        infix(site, "|", turn).0
    }

    fn input(&mut self, input: Input, ty: Ty) -> String {
        self.inputs.insert(input);
        match input {
            Input::Uniform(uniform) => format!("args.{}", self.interface.uniform(uniform, ty)),
            Input::Thread if self.layout.turns > 1 && self.in_turns => {
                format!("(turn * {}u + invocation)", self.layout.invocations)
            }
            Input::Thread if self.layout.turns > 1 => "invocation".into(),
            Input::Thread => "thread".into(),
            Input::Block(axis) => ["block_x", "block_y", "block_z"][axis as usize].into(),
            Input::Workgroup => "workgroup_number".into(),
            Input::Invocation => "invocation".into(),
            Input::Turn => if self.in_turns { "turn" } else { "0u" }.into(),
        }
    }

    /// Operands of which one at least is no constant to the compiler, which would otherwise
    /// evaluate the operation by rules of its own, and reject an infinite result.
    fn at_run_time(&mut self, args: &[Value]) -> Vec<Expr> {
        let mut operands: Vec<_> = args.iter().map(|&arg| self.operand(arg)).collect();
        if args.iter().all(|&arg| self.is_constant(arg)) && !args.is_empty() {
            let first = operands.remove(0);
            let zero = call(Intrinsic::OpaqueZero.name(), []);
            operands.insert(
                0,
                match self.f.ty(args[0]) {
                    Ty::F32 => call(Intrinsic::Keep.name(), [first]),
                    Ty::Bool => infix(first, "!=", call("bool", [zero])),
                    ty @ (Ty::U64 | Ty::Quad) => infix(first, "^", call(type_name(ty), [zero])),
                    Ty::U32 | Ty::Unit => infix(first, "^", zero),
                },
            );
        }
        operands
    }

    fn is_constant(&self, value: Value) -> bool {
        let inst = &self.f[value];
        matches!(inst.op, Op::Const(_))
            || (inst.op == Op::Pack && inst.args.iter().all(|&arg| self.is_constant(arg)))
    }

    fn unary(&mut self, op: Unary, a: Value) -> Expr {
        let name = match op {
            Unary::Not if self.f.ty(a) == Ty::Bool => return self.negation(a),
            Unary::Not => {
                return Expr(format!("~{}", self.operand(a).within(Level::Atom)), Level::Prefix);
            }
            Unary::LeadingZeros => "countLeadingZeros",
            Unary::CountOnes => "countOneBits",
            Unary::ReverseBits => "reverseBits",
            Unary::ToFloat => "bitcast<f32>",
            Unary::ToBits => "bitcast<u32>",
            Unary::ZeroExtend | Unary::SignExtend => unreachable!("extensions have been split"),
        };
        call(name, [self.operand(a)])
    }

    fn signed(&mut self, value: Value) -> Expr {
        match self.f.constant_of(value).map(|bits| bits as i32) {
            Some(i32::MIN) => Expr::atom(format!("i32({})", i32::MIN)),
            Some(number) => Expr(format!("{number}i"), Level::Prefix),
            None => call("i32", [self.operand(value)]),
        }
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Expr {
        use Binary::*;
        let is_bool = self.f.ty(a) == Ty::Bool;
        let symbol = match op {
            Eq | Ne | LtU | LeU | LtS | LeS => return self.comparison(op, a, b, false),
            Add => match self.f.constant_of(b).map(|bits| bits as i32) {
                Some(less @ -0xf_ffff..0) => {
                    return infix(self.operand(a), "-", Expr::atom(word(less.unsigned_abs())));
                }
                _ => "+",
            },
            MinU => return call("min", [a, b].map(|arg| self.operand(arg))),
            MaxU => return call("max", [a, b].map(|arg| self.operand(arg))),
            MinS => return call("u32", [call("min", [a, b].map(|arg| self.signed(arg)))]),
            MaxS => return call("u32", [call("max", [a, b].map(|arg| self.signed(arg)))]),
            DivS => return call("u32", [infix(self.signed(a), "/", self.signed(b))]),
            ShrS => return call("u32", [infix(self.signed(a), ">>", self.operand(b))]),
            Xor if is_bool => "!=",
            Sub => "-",
            Mul => "*",
            DivU => "/",
            RemU => "%",
            // On `bool`s too: `&&` is a branch, and a run of those takes SwiftShader minutes.
            And => "&",
            Or => "|",
            Xor => "^",
            Shl => "<<",
            ShrU => ">>",
            MulHiU | MulHiS | RemS => unreachable!("{op:?} has become a call"),
        };
        infix(self.operand(a), symbol, self.operand(b))
    }

    fn comparison(&mut self, op: Binary, a: Value, b: Value, negated: bool) -> Expr {
        // As it is, negated, and each of those with its sides swapped.
        let symbols = match op {
            Binary::Eq => ["==", "!=", "==", "!="],
            Binary::Ne => ["!=", "==", "!=", "=="],
            Binary::LtU | Binary::LtS => ["<", ">=", ">", "<="],
            _ => ["<=", ">", ">=", "<"],
        };
        let is_fixed =
            |value: Value| matches!(self.f[value].op, Op::Const(_) | Op::Input(Input::Uniform(_)));
        let swapped = is_fixed(a) && !is_fixed(b);
        let sides = if swapped { [b, a] } else { [a, b] };
        let is_signed = matches!(op, Binary::LtS | Binary::LeS);
        let [a, b] =
            sides.map(|side| if is_signed { self.signed(side) } else { self.operand(side) });
        infix(a, symbols[usize::from(negated) + 2 * usize::from(swapped)], b)
    }

    fn float(&mut self, op: Float, args: &[Value]) -> Expr {
        let mut operands = self.at_run_time(args);
        let symbol = match op {
            Float::Fma => return call("fma", operands),
            Float::Neg => {
                return Expr(format!("-{}", operands.remove(0).within(Level::Atom)), Level::Prefix);
            }
            Float::Add { .. } => "+",
            Float::Sub { .. } => "-",
            Float::Mul { .. } => "*",
            Float::Div => "/",
            Float::Eq => "==",
            Float::Lt => "<",
            Float::Le => "<=",
        };
        infix(operands.remove(0), symbol, operands.remove(0))
    }
}
