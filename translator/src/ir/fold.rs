//! Local simplification of pure instructions.
//!
//! No integer operation on constants survives, nor a division by zero or too long a shift, since
//! WGSL compilers reject those. A constant ends up on the right of an operation that commutes.

use super::{Arg, Binary, Function, Intrinsic, Op, Ty, Unary, Value, evaluate};

impl Function {
    /// Something simpler than this instruction, built at the cursor.
    pub fn fold(&mut self, op: Op, ty: Ty, args: &[Value]) -> Option<Value> {
        match op {
            Op::Unary(op) => self.fold_unary(op, ty, args[0]),
            Op::Binary(op) => self.fold_binary(op, ty, args[0], args[1]),
            Op::Select => self.fold_select(ty, args[0], args[1], args[2]),
            Op::Pack => self.fold_pack(ty, args),
            Op::Word(index) => self.fold_word(index.into(), args[0]),
            // A driver would see this constant, so the guards must.
            Op::Call(Intrinsic::FromI32) => {
                let float = self.constant_of(args[0])? as i32 as f32;
                Some(self.constant(ty, float.to_bits().into()))
            }
            _ => None,
        }
    }

    fn fold_unary(&mut self, op: Unary, ty: Ty, a: Value) -> Option<Value> {
        if let Some(bits) = self.constant_of(a) {
            return Some(self.constant(ty, evaluate::unary(op, bits)));
        }
        let inner = self[a].args;
        match (op, self[a].op) {
            (Unary::Not, Op::Unary(Unary::Not))
            | (Unary::ToFloat, Op::Unary(Unary::ToBits))
            | (Unary::ToBits, Op::Unary(Unary::ToFloat)) => Some(inner[0]),
            (Unary::Not, Op::Binary(compare)) => {
                let (opposite, a, b) = match compare {
                    Binary::Eq => (Binary::Ne, inner[0], inner[1]),
                    Binary::Ne => (Binary::Eq, inner[0], inner[1]),
                    Binary::LtU => (Binary::LeU, inner[1], inner[0]),
                    Binary::LeU => (Binary::LtU, inner[1], inner[0]),
                    Binary::LtS => (Binary::LeS, inner[1], inner[0]),
                    Binary::LeS => (Binary::LtS, inner[1], inner[0]),
                    _ => return None,
                };
                Some(self.binary(opposite, a, b))
            }
            _ => None,
        }
    }

    fn fold_binary(&mut self, op: Binary, ty: Ty, a: Value, b: Value) -> Option<Value> {
        use Binary::*;
        match (self.constant_of(a), self.constant_of(b)) {
            (Some(x), Some(y)) => Some(self.constant(ty, evaluate::binary(op, self.ty(a), x, y))),
            (None, Some(y)) => self.fold_with_constant(op, ty, a, y),
            (Some(_), None) if op.commutes() => Some(self.binary(op, b, a)),
            (Some(0), None) if op.shifts() => Some(a),
            (Some(0), None) if op == LeU => Some(self.bool(true)),
            (None, None) if a == b => match op {
                And | Or | MinU | MinS | MaxU | MaxS => Some(a),
                Sub | Xor | Ne | LtU | LtS => Some(self.constant(ty, 0)),
                Eq | LeU | LeS => Some(self.bool(true)),
                _ => None,
            },
            _ => None,
        }
    }

    fn fold_with_constant(&mut self, op: Binary, ty: Ty, a: Value, c: u64) -> Option<Value> {
        use Binary::*;
        let (ones, bits) = (self.ty(a).ones(), u64::from(self.ty(a).bits()));
        let is_bool = self.ty(a) == Ty::Bool;
        let number = Arg::Number;
        Some(match op {
            Add | Sub | Or | Xor | Shl | ShrU | ShrS | MaxU if c == 0 => a,
            Mul | And | MinU | MulHiU | MulHiS | LtU if c == 0 => self.constant(ty, 0),
            DivU | DivS if c <= 1 => a,
            RemU | RemS if c <= 1 => self.constant(ty, 0),
            DivS if c == ones => self.mul(a, number(ones)),
            RemS if c == ones => self.constant(ty, 0),
            Mul if c == 1 => a,
            And | MinU if c == ones => a,
            Or | LeU if c == ones => self.constant(ty, ones),
            Xor if c == ones => self.not(a),
            Eq | Ne if is_bool && (c == 1) == (op == Eq) => a,
            Eq | Ne if is_bool => self.not(a),
            Sub => self.add(a, number(c.wrapping_neg())),
            Shl | ShrU | ShrS if c >= bits => self.binary(op, a, number(c % bits)),
            DivU if ty == Ty::U64 && c.is_power_of_two() => self.shr(a, c.ilog2()),
            RemU if ty == Ty::U64 && c.is_power_of_two() => self.and(a, number(c - 1)),
            _ => return self.fold_nested(op, ty, a, c),
        })
    }

    /// Folds `a op c` by what `a` is made of.
    fn fold_nested(&mut self, op: Binary, ty: Ty, a: Value, c: u64) -> Option<Value> {
        use Binary::*;
        if let Some((x, inner)) = self.with_constant(a, op) {
            match op {
                Add | Mul | And | Or | Xor | MinU => {
                    let both = evaluate::binary(op, ty, inner, c);
                    return Some(self.binary(op, x, Arg::Number(both)));
                }
                Shl | ShrU | ShrS if inner + c < ty.bits().into() => {
                    return Some(self.binary(op, x, Arg::Number(inner + c)));
                }
                _ => {}
            }
        }
        if op == And && self.possible_bits(a, 4) & !c == 0 {
            return Some(a);
        }
        if let (Op::Select, &[condition, yes, no]) = (self[a].op, self[a].args.as_slice())
            && self.constant_of(yes).and(self.constant_of(no)).is_some()
        {
            let [yes, no] = [yes, no].map(|side| self.binary(op, side, Arg::Number(c)));
            return Some(self.select(condition, yes, no));
        }
        None
    }

    /// The bits that may be set in `value`, by a look at most `depth` instructions deep.
    fn possible_bits(&self, value: Value, depth: u32) -> u64 {
        let inst = &self[value];
        let of = |index: usize| self.possible_bits(inst.args[index], depth - 1);
        let count = || inst.args.get(1).and_then(|&count| self.constant_of(count));
        let bits = match inst.op {
            Op::Const(bits) => bits,
            _ if depth == 0 => u64::MAX,
            Op::Binary(Binary::And) => of(0) & of(1),
            Op::Binary(Binary::Or | Binary::Xor) => of(0) | of(1),
            Op::Binary(Binary::ShrU) => count().map_or(u64::MAX, |count| of(0) >> (count % 64)),
            Op::Binary(Binary::Shl) => count().map_or(u64::MAX, |count| of(0) << (count % 64)),
            Op::Select => of(1) | of(2),
            Op::Unary(Unary::ZeroExtend) => of(0),
            Op::Load(access) if access.bytes < 4 => (1 << (8 * access.bytes)) - 1,
            _ => u64::MAX,
        };
        bits & inst.ty.ones()
    }

    fn fold_select(&mut self, ty: Ty, condition: Value, yes: Value, no: Value) -> Option<Value> {
        if let Some(truth) = self.constant_of(condition) {
            return Some(if truth == 1 { yes } else { no });
        }
        if yes == no {
            return Some(yes);
        }
        if let Some(opposite) = self.unary_of(condition, Unary::Not) {
            return Some(self.select(opposite, no, yes));
        }
        match (ty, self.constant_of(yes), self.constant_of(no)) {
            (Ty::Bool, Some(1), _) => Some(self.or(condition, no)),
            (Ty::Bool, _, Some(0)) => Some(self.and(condition, yes)),
            (Ty::Bool, Some(0), Some(1)) => Some(self.not(condition)),
            _ => None,
        }
    }

    fn fold_pack(&mut self, ty: Ty, words: &[Value]) -> Option<Value> {
        if let &[low, high] = words
            && let (Some(low), Some(high)) = (self.constant_of(low), self.constant_of(high))
        {
            return Some(self.u64(high << 32 | low));
        }
        let &whole = self[words[0]].args.first()?;
        let is_part = |(index, &word): (usize, &Value)| {
            self[word].op == Op::Word(index as u8) && self[word].args[0] == whole
        };
        (self.ty(whole) == ty && words.iter().enumerate().all(is_part)).then_some(whole)
    }

    fn fold_word(&mut self, index: usize, whole: Value) -> Option<Value> {
        let args = self[whole].args;
        match (self[whole].op, index) {
            (Op::Const(bits), _) => Some(self.u32(bits.unbounded_shr(32 * index as u32) as u32)),
            (Op::Pack, _) => Some(args[index]),
            (Op::Unary(Unary::ZeroExtend | Unary::SignExtend), 0) => Some(args[0]),
            (Op::Unary(Unary::ZeroExtend), _) => Some(self.u32(0)),
            (Op::Unary(Unary::SignExtend), _) => Some(self.sar(args[0], 31)),
            _ => None,
        }
    }
}
