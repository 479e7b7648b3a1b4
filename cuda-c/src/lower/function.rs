//! The state of lowering one function. Every variable starts as a slot of memory.

use ptxplay_source::Span;
use rustc_hash::FxHashMap;

use super::cleanups::Cleanups;
use super::shapes::Shapes;
use super::statements::lower_statements;
use crate::error::{Result, too_much};
use crate::ir::{Builder, Code, Op, Operand, Slot, Symbol, Ty};
use crate::lex::Name;
use crate::limits;
use crate::tree::{Function, FunctionBody, Init, LocalId, Type, Unit};

pub struct Lowering<'a> {
    pub unit: &'a Unit,
    shapes: &'a mut Shapes,
    pub ir: Builder,
    /// Where each variable is. The slot of a `Node::Argument` holds the object's address.
    pub locals: FxHashMap<LocalId, Operand>,
    /// The slot that holds `this`.
    pub this: Option<Operand>,
    pub cleanups: Cleanups,
    /// What `Node::Old` and `Node::Right` stand for.
    pub update: [Operand; 2],
    /// Whether memory starts as zeros, as it does for a constant expression.
    pub zeroed: bool,
    /// Whether a variable from outside was used, as only a constant expression may try to.
    pub uses_outside: bool,
    /// The most instructions that there may be.
    room: usize,
}

/// A function's code, if it is no longer than `room`.
pub fn lower_function(
    unit: &Unit,
    shapes: &mut Shapes,
    function: &Function,
    body: &FunctionBody,
    room: usize,
) -> Result<Code> {
    let mut lowering = Lowering::new(unit, shapes, room);
    let result = lowering.take_parameters(function, &body.parameters);
    lower_statements(&mut lowering, body, result)?;
    lowering.ir.push(Op::Return, Ty::Pred, &[], &[]);
    lowering.check_room(function.span)?;
    Ok(lowering.ir.code)
}

/// Code that leaves an object of type `ty` in its first slot. None if `init` needs a local variable.
pub fn lower_initialiser(
    unit: &Unit,
    shapes: &mut Shapes,
    ty: &Type,
    init: &Init,
    span: Span,
) -> Result<Option<Code>> {
    let mut lowering =
        Lowering { zeroed: true, ..Lowering::new(unit, shapes, limits::INSTRUCTIONS) };
    lowering.ir.span = span;
    let object = lowering.slot(None, ty, 0);
    lowering.full_expression(|this| this.initialise(object, init));
    lowering.check_room(span)?;
    Ok((!lowering.uses_outside).then_some(lowering.ir.code))
}

impl<'a> Lowering<'a> {
    fn new(unit: &'a Unit, shapes: &'a mut Shapes, room: usize) -> Self {
        Self {
            unit,
            shapes,
            ir: Builder::default(),
            locals: FxHashMap::default(),
            this: None,
            cleanups: Cleanups::default(),
            update: [Operand::Const(0); 2],
            zeroed: false,
            uses_outside: false,
            room,
        }
    }

    /// Whether the code is past the limit. Nothing more is added, and the statement reports it.
    pub fn is_full(&self) -> bool {
        self.ir.code.insts.len() > self.room
    }

    pub fn check_room(&self, span: Span) -> Result<()> {
        if self.is_full() {
            return too_much(span, "the source makes more instructions than", limits::INSTRUCTIONS);
        }
        Ok(())
    }

    /// New memory for an object, aligned to at least `align`.
    pub fn slot(&mut self, name: Option<Name>, ty: &Type, align: u64) -> Operand {
        let (size, align) = (self.unit.size(ty), self.unit.align(ty).max(align));
        let slot = Slot { name, shape: self.shapes.of(self.unit, ty), size, align };
        Operand::Address(Symbol::Slot(self.ir.code.slots.push(slot)), 0)
    }

    pub fn local_slot(&mut self, id: LocalId) -> Operand {
        let local = &self.unit.locals[id];
        let address = self.slot(local.name.clone(), &local.ty, local.align);
        self.locals.insert(id, address);
        address
    }

    /// Lowers with another span.
    pub fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ir.span, span);
        let result = lower(self);
        self.ir.span = outer;
        result
    }

    /// Runs `body` with 0, `step`, 2 `step` and so on, below `end`.
    pub fn repeat(&mut self, end: Operand, step: u64, body: impl FnOnce(&mut Self, Operand)) {
        let count = self.ir.begin_count(end);
        body(self, count.counter);
        self.ir.end_count(count, step);
    }
}
