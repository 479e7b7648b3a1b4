//! Constant expressions, which follow C's rules in 64 bits.

use Constant::{Double, Signed, Single, Unsigned};
use ptxplay_source::Span;

use super::cursor::{Cursor, Read, error};
use super::lexer::Kind;
use crate::Type;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Constant {
    Signed(i64),
    Unsigned(u64),
    Double(f64),
    /// A `0f` literal, which keeps its bits even if it is a NaN.
    Single(u32),
}

impl Constant {
    pub fn integer(self) -> Option<u64> {
        match self {
            Signed(value) => Some(value as u64),
            Unsigned(value) => Some(value),
            Double(_) | Single(_) => None,
        }
    }

    fn float(self) -> f64 {
        match self {
            Signed(value) => value as f64,
            Unsigned(value) => value as f64,
            Double(value) => value,
            Single(bits) => f32::from_bits(bits).into(),
        }
    }

    /// The bits of the constant as a value of type `ty`.
    pub fn bits(self, ty: Type, span: Span) -> Read<u64> {
        use Type::{B32, B64, F32, F64, Pred, Tf32, Vf32};
        Ok(match (ty, self.integer(), self) {
            (Pred, Some(value), _) => u64::from(value != 0),
            (_, Some(value), _) if !ty.is_float() => value & u64::MAX >> (64 - ty.bits()),
            (F32 | Vf32 | Tf32 | B32, _, Single(bits)) => bits.into(),
            (F32 | Vf32 | Tf32 | B32, ..) => (self.float() as f32).to_bits().into(),
            (F64 | B64, ..) => self.float().to_bits(),
            _ if ty.is_float() => {
                let name = ty.name();
                return error(
                    span,
                    format!("`.{name}` has no constants: move its bits into a register"),
                );
            }
            _ => return error(span, format!("a `.{}` constant must be a whole number", ty.name())),
        })
    }

    fn literal(text: &str) -> Option<Self> {
        let digits = text.strip_suffix('U').unwrap_or(text);
        let (radix, body) = match digits.as_bytes() {
            [b'0', b'f' | b'F', rest @ ..] if rest.len() == 8 => {
                return u32::from_str_radix(&text[2..], 16).ok().map(Single);
            }
            [b'0', b'd' | b'D', rest @ ..] if rest.len() == 16 => {
                return u64::from_str_radix(&text[2..], 16).ok().map(f64::from_bits).map(Double);
            }
            [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
            [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
            bytes if !bytes.iter().all(u8::is_ascii_digit) => return text.parse().ok().map(Double),
            [b'0', ..] => (8, digits),
            _ => (10, digits),
        };
        let value = u64::from_str_radix(body, radix).ok()?;
        let signed = i64::try_from(value).ok().filter(|_| digits.len() == text.len());
        Some(signed.map_or(Unsigned(value), Signed))
    }
}

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

fn apply(operator: &str, left: Constant, right: Constant) -> Result<Constant, &'static str> {
    let truth = |holds: bool| Ok(Signed(holds.into()));
    let integers = left.integer().zip(right.integer());
    let signed = matches!((left, right), (Signed(_), Signed(_)));
    let order = match integers {
        Some((a, b)) if signed => Some((a as i64).cmp(&(b as i64))),
        Some((a, b)) => Some(a.cmp(&b)),
        None => left.float().partial_cmp(&right.float()),
    };
    let usual = |value: u64| Ok(if signed { Signed(value as i64) } else { Unsigned(value) });
    match (operator, integers) {
        ("==", _) => truth(order.is_some_and(|order| order.is_eq())),
        ("!=", _) => truth(order.is_none_or(|order| order.is_ne())),
        ("<", _) => truth(order.is_some_and(|order| order.is_lt())),
        (">", _) => truth(order.is_some_and(|order| order.is_gt())),
        ("<=", _) => truth(order.is_some_and(|order| order.is_le())),
        (">=", _) => truth(order.is_some_and(|order| order.is_ge())),
        ("+", None) => Ok(Double(left.float() + right.float())),
        ("-", None) => Ok(Double(left.float() - right.float())),
        ("*", None) => Ok(Double(left.float() * right.float())),
        ("/", None) => Ok(Double(left.float() / right.float())),
        (_, None) => Err("this operator needs whole numbers"),
        ("+", Some((a, b))) => usual(a.wrapping_add(b)),
        ("-", Some((a, b))) => usual(a.wrapping_sub(b)),
        ("*", Some((a, b))) => usual(a.wrapping_mul(b)),
        ("/" | "%", Some((_, 0))) => Err("division by zero"),
        ("/", Some((a, b))) if signed => Ok(Signed((a as i64).wrapping_div(b as i64))),
        ("/", Some((a, b))) => Ok(Unsigned(a / b)),
        ("%", Some((a, b))) => Ok(Unsigned(a % b)),
        ("<<" | ">>", Some((_, b))) => {
            // As in `ptxas`, the count is taken modulo 64.
            let count = b as u32;
            Ok(match (operator, left) {
                ("<<", Signed(a)) => Signed(a.wrapping_shl(count)),
                (_, Signed(a)) => Signed(a.wrapping_shr(count)),
                ("<<", Unsigned(a)) => Unsigned(a.wrapping_shl(count)),
                (_, Unsigned(a)) => Unsigned(a.wrapping_shr(count)),
                (_, float) => float,
            })
        }
        ("&", Some((a, b))) => usual(a & b),
        ("|", Some((a, b))) => usual(a | b),
        ("^", Some((a, b))) => usual(a ^ b),
        ("&&", Some((a, b))) => truth(a != 0 && b != 0),
        (_, Some((a, b))) => truth(a != 0 || b != 0),
    }
}

impl Cursor<'_> {
    pub fn constant(&mut self) -> Read<Constant> {
        self.conditional(0)
    }

    pub fn integer(&mut self) -> Read<u64> {
        let first = self.token.span;
        let value = self.constant()?.integer();
        value.map_or_else(|| error(self.since(first), "expected a whole number"), Ok)
    }

    /// One literal, where an operator after it would mean something else.
    pub fn count(&mut self) -> Read<u32> {
        let token = self.expect_kind(Kind::Number, "a number")?;
        let value = Constant::literal(token.text).and_then(Constant::integer);
        let value = value.and_then(|value| u32::try_from(value).ok());
        value.map_or_else(|| error(token.span, "expected a whole number below 2^32"), Ok)
    }

    /// The `+ 4` or `- 4` after a name; 0 if there is none.
    pub fn offset(&mut self) -> Read<i64> {
        Ok(if self.at("+") || self.at("-") { self.integer()? as i64 } else { 0 })
    }

    fn conditional(&mut self, depth: usize) -> Read<Constant> {
        let condition = self.binary(1, depth)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let yes = self.conditional(depth + 1)?;
        self.expect(":")?;
        let no = self.conditional(depth + 1)?;
        Ok(if condition.float() != 0.0 { yes } else { no })
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Read<Constant> {
        let mut left = self.unary(depth)?;
        while let Some(strength) = precedence(self.token.text).filter(|&p| p >= weakest) {
            let operator = self.take();
            let right = self.binary(strength + 1, depth + 1)?;
            left = apply(operator.text, left, right).or_else(|why| error(operator.span, why))?;
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Read<Constant> {
        self.check_depth(depth)?;
        let token = self.token;
        if token.kind == Kind::Number {
            self.take();
            let invalid = || error(token.span, format!("`{}` is not a valid number", token.text));
            return Constant::literal(token.text).map_or_else(invalid, Ok);
        }
        if self.eat("WARP_SZ") {
            return Ok(Signed(32));
        }
        if !matches!(token.text, "(" | "+" | "-" | "!" | "~") {
            return self.expected("a number");
        }
        let mut operator = self.take().text;
        if operator == "(" {
            if !matches!(self.token.text, ".s64" | ".u64") {
                let inner = self.conditional(depth + 1)?;
                self.expect(")")?;
                return Ok(inner);
            }
            operator = self.take().text;
            self.expect(")")?;
        }
        let value = self.unary(depth + 1)?;
        Ok(match (operator, value, value.integer()) {
            ("+", ..) => value,
            ("-", Signed(value), _) => Signed(value.wrapping_neg()),
            ("-", Unsigned(value), _) => Unsigned(value.wrapping_neg()),
            ("-", Double(value), _) => Double(-value),
            ("-", Single(bits), _) => Single(bits ^ 1 << 31),
            ("!", _, Some(value)) => Signed((value == 0).into()),
            ("~", _, Some(value)) => Unsigned(!value),
            (".s64", _, Some(value)) => Signed(value as i64),
            (_, _, Some(value)) => Unsigned(value),
            (_, _, None) => return error(token.span, "this operator needs a whole number"),
        })
    }
}
