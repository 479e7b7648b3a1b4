//! Typed expressions, with every conversion spelt out.

use std::rc::Rc;

use ptxplay_source::Span;

use crate::ir::{Binary, Compare, SlotId, Symbol};
use crate::lex::Name;
use crate::tables::{Callable, FunctionId};
use crate::types::{Argument, Basic, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Binary(Binary),
    Compare(Compare),
    And,
    Or,
}

impl Operator {
    /// The operator, and how tightly it binds.
    pub fn of(text: &str) -> Option<(Self, u8)> {
        Some(match text {
            "*" => (Self::Binary(Binary::Mul), 9),
            "/" => (Self::Binary(Binary::Div), 9),
            "%" => (Self::Binary(Binary::Rem), 9),
            "+" => (Self::Binary(Binary::Add), 8),
            "-" => (Self::Binary(Binary::Sub), 8),
            "<<" => (Self::Binary(Binary::Shl), 7),
            ">>" => (Self::Binary(Binary::Shr), 7),
            "<" => (Self::Compare(Compare::Lt), 6),
            "<=" => (Self::Compare(Compare::Le), 6),
            ">" => (Self::Compare(Compare::Gt), 6),
            ">=" => (Self::Compare(Compare::Ge), 6),
            "==" => (Self::Compare(Compare::Eq), 5),
            "!=" => (Self::Compare(Compare::Ne), 5),
            "&" => (Self::Binary(Binary::And), 4),
            "^" => (Self::Binary(Binary::Xor), 3),
            "|" => (Self::Binary(Binary::Or), 2),
            "&&" => (Self::And, 1),
            "||" => (Self::Or, 0),
            _ => return None,
        })
    }
}

/// Lvalues, and all expressions of struct type, stand for places in memory. The others are values.
#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Rc<Node>,
    pub ty: Type,
    pub lvalue: bool,
    pub span: Span,
    /// The height of the tree, which bounds the recursion of whatever walks it.
    pub height: u32,
}

#[derive(Debug)]
pub enum Node {
    Const(u64),
    Special(&'static str),
    /// A slot of the function body with this serial number.
    Local(SlotId, usize),
    Symbol(Symbol),
    /// A `const` variable, and its value.
    Known(Expr, u64),
    Deref(Expr),
    AddressOf(Expr),
    /// The part of an object at this byte.
    Part(Expr, u64),
    Load(Expr),
    Convert(Expr),
    Neg(Expr),
    Not(Expr),
    Infix(Operator, Expr, Expr),
    /// A pointer, plus an index times a size.
    Offset(Expr, Expr, i64),
    Conditional(Expr, Expr, Expr),
    Comma(Expr, Expr),
    /// Stores `value`, in which `Old` is what the place held and `Right` is `right`.
    Update {
        place: Expr,
        right: Expr,
        value: Expr,
        gives_old: bool,
    },
    Old,
    Right,
    Assign(Expr, Expr),
    /// A function's address, and its arguments. A struct is passed as the address of a copy.
    Call(Expr, Vec<Expr>),
    Temporary(Init),
    /// Copies or sets bytes, in pieces of at most `align`.
    Bytes {
        to: Expr,
        from: Expr,
        count: Expr,
        align: u64,
    },
    /// The last two mean something only once it is known what is wanted of them.
    List(Vec<Expr>),
    Overloads(Overloads),
}

#[derive(Clone, Debug)]
pub struct Overloads {
    pub name: Name,
    pub candidates: Vec<Callable>,
    pub arguments: Option<Vec<Argument>>,
    pub object: Option<Expr>,
    /// Whether the namespaces of the arguments' types are searched too.
    pub unqualified: bool,
}

/// How an object gets its first value.
#[derive(Clone, Debug)]
pub enum Init {
    Value(Expr),
    Zero(Type),
    /// In order, each at its byte.
    Parts(Vec<(u64, Init)>),
    Repeat {
        count: u64,
        stride: u64,
        each: Box<Init>,
    },
    Construct(FunctionId, Vec<Expr>),
}

impl Init {
    pub const NOTHING: Self = Self::Parts(Vec::new());

    fn height(&self) -> u32 {
        1 + match self {
            Self::Value(value) => value.height,
            Self::Zero(_) => 0,
            Self::Parts(parts) => parts.iter().map(|(_, part)| part.height()).max().unwrap_or(0),
            Self::Repeat { each, .. } => each.height(),
            Self::Construct(_, arguments) => tallest(arguments),
        }
    }
}

fn tallest(exprs: &[Expr]) -> u32 {
    exprs.iter().map(|expr| expr.height).max().unwrap_or(0)
}

impl Expr {
    pub fn value(node: Node, ty: impl Into<Type>, span: Span) -> Self {
        let below = match &node {
            Node::Const(_) | Node::Special(_) | Node::Local(..) | Node::Symbol(_) => 0,
            Node::Old | Node::Right => 0,
            Node::Known(a, _) | Node::Deref(a) | Node::AddressOf(a) | Node::Part(a, _) => a.height,
            Node::Load(a) | Node::Convert(a) | Node::Neg(a) | Node::Not(a) => a.height,
            Node::Infix(_, a, b) | Node::Offset(a, b, _) => a.height.max(b.height),
            Node::Comma(a, b) | Node::Assign(a, b) => a.height.max(b.height),
            Node::Conditional(a, b, c)
            | Node::Update { place: a, right: b, value: c, .. }
            | Node::Bytes { to: a, from: b, count: c, .. } => a.height.max(b.height).max(c.height),
            Node::Call(callee, arguments) => callee.height.max(tallest(arguments)),
            Node::Temporary(init) => init.height(),
            Node::List(items) => tallest(items),
            Node::Overloads(of) => of.object.as_ref().map_or(0, |object| object.height),
        };
        Self { node: Rc::new(node), ty: ty.into(), lvalue: false, span, height: below + 1 }
    }

    pub fn place(node: Node, ty: Type, span: Span) -> Self {
        Self { lvalue: true, ..Self::value(node, ty, span) }
    }

    pub fn constant(bits: u64, ty: impl Into<Type>, span: Span) -> Self {
        Self::value(Node::Const(bits), ty, span)
    }

    /// A variable as it is used at `span`. A reference is loaded there, not where it was declared.
    pub fn at(&self, span: Span) -> Self {
        let node = match &*self.node {
            Node::Deref(pointer) => Rc::new(Node::Deref(pointer.at(span))),
            Node::Load(place) => Rc::new(Node::Load(place.at(span))),
            _ => self.node.clone(),
        };
        Self { node, span, ..self.clone() }
    }

    pub fn bits(&self) -> Option<u64> {
        if let Node::Const(bits) = *self.node { Some(bits) } else { None }
    }

    pub fn is_null(&self) -> bool {
        let zero = self.bits() == Some(0) && self.ty.integer().is_some_and(|b| b >= Basic::Int);
        zero || self.ty.kind == crate::types::Kind::Null
    }

    /// Whether it is `threadIdx` or one of its like.
    pub fn is_index(&self) -> bool {
        let Node::Temporary(Init::Parts(parts)) = &*self.node else { return false };
        let special = |(_, part): &(u64, Init)| matches!(part, Init::Value(value) if matches!(*value.node, Node::Special(_)));
        self.ty.constant && parts.iter().all(special)
    }

    pub fn address(self) -> Self {
        let (ty, span) = (self.ty.clone().pointer(), self.span);
        Self::value(Node::AddressOf(self), ty, span)
    }

    /// What a reference refers to; any other expression is itself.
    pub fn through_reference(self) -> Self {
        let Some(to) = self.ty.referent().cloned() else { return self };
        let (ty, span) = (self.ty.clone(), self.span);
        let stored = self.lvalue || matches!(*self.node, Node::Part(..));
        let pointer = if stored { Self::value(Node::Load(self), ty, span) } else { self };
        Self::place(Node::Deref(pointer), to, span)
    }

    /// A member of this object.
    pub fn part(self, ty: &Type, offset: u64, span: Span) -> Self {
        let ty = ty.qualified(self.ty.constant, self.ty.volatile);
        let lvalue = self.lvalue;
        Self { lvalue, ..Self::value(Node::Part(self, offset), ty, span) }
    }

    /// Whether it costs little and cannot fault, so that it may be computed when C would not.
    pub fn is_harmless(&self) -> bool {
        self.height < 8
            && match &*self.node {
                Node::Const(_) | Node::Special(_) | Node::Local(..) | Node::Symbol(_) => true,
                Node::Load(place) => matches!(*place.node, Node::Local(..)),
                Node::AddressOf(a) | Node::Convert(a) | Node::Neg(a) | Node::Not(a) => {
                    a.is_harmless()
                }
                Node::Infix(Operator::Binary(Binary::Div | Binary::Rem), ..) => false,
                Node::Infix(_, a, b) | Node::Offset(a, b, _) => a.is_harmless() && b.is_harmless(),
                Node::Conditional(a, b, c) => a.is_harmless() && b.is_harmless() && c.is_harmless(),
                _ => false,
            }
    }
}
