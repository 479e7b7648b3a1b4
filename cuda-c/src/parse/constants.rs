//! Expressions whose values are needed while compiling.

use ptxplay_source::Span;

use super::Parser;
use crate::error::{Result, advise, fail, too_much};
use crate::evaluate;
use crate::evaluate::Stop;
use crate::ir::{Op, Operand, Symbol};
use crate::limits;
use crate::lower::{Draft, Lower};
use crate::tables::Data;
use crate::tree::{Expr, Init};
use crate::types::Type;

impl Parser {
    /// The bytes of an object after `init`. If they are not `needed`, only `constexpr` functions run.
    fn evaluate(
        &mut self,
        ty: &Type,
        init: &Init,
        span: Span,
        needed: bool,
    ) -> Result<Option<Data>> {
        let mut draft = Draft { zeroed: true, ..self.new_draft() };
        let mut lower = Lower::new(&self.tables, &mut draft, span);
        let object = lower.slot(None, ty);
        lower.initialise(object, init);
        if draft.code.insts.len() > limits::INSTRUCTIONS {
            return self.exhaust(span, "this makes more instructions than", limits::INSTRUCTIONS);
        }
        if draft.foreign.is_some() {
            return Ok(None);
        }
        let mut called = Vec::new();
        for inst in draft.code.insts.iter().filter(|inst| matches!(inst.op, Op::Call(_))) {
            if let Operand::Address(Symbol::Function(id), _) = inst.args[0] {
                self.tables.functions[id].first_use.get_or_insert(span);
                called.push(id);
            }
        }
        if !needed && called.iter().any(|&id| !self.tables.functions[id].constexpr) {
            return Ok(None);
        }
        let errors = self.read_functions(called, |function| needed || function.constexpr)?;
        if let Some(error) = errors.into_iter().next().filter(|_| needed) {
            return Err(Box::new(error));
        }
        match evaluate::run(&self.tables, &draft.code, &mut self.spent.steps) {
            Ok(data) => Ok(Some(data)),
            Err(Stop::TooLong) if needed => self.exhaust(
                span,
                "constant expressions take more steps than",
                limits::CONSTANT_STEPS,
            ),
            Err(Stop::TooLarge) if needed => too_much(
                span,
                "the bytes that this initialises are past",
                limits::INITIALISED_BYTES,
            ),
            Err(_) => Ok(None),
        }
    }

    pub(super) fn constant_object(
        &mut self,
        ty: &Type,
        init: &Init,
        span: Span,
        what: &str,
    ) -> Result<Data> {
        self.evaluate(ty, init, span, true)?.map_or_else(|| not_constant(span, what), Ok)
    }

    fn scalar_constant(&mut self, value: &Expr, needed: bool) -> Result<Option<u64>> {
        if value.bits().is_some() {
            return Ok(value.bits());
        }
        let data = self.evaluate(&value.ty, &Init::Value(value.clone()), value.span, needed)?;
        let size = self.tables.size(&value.ty);
        Ok(data.filter(|data| data.addresses.is_empty()).map(|data| data.read(0, size)))
    }

    pub(super) fn try_constant(&mut self, value: &Expr) -> Result<Option<u64>> {
        self.scalar_constant(value, false)
    }

    /// Reads an integer or an enumerator. `what` names it in errors.
    pub(super) fn constant_integer(&mut self, what: &str) -> Result<(Type, i128)> {
        let value = self.conditional()?;
        let value = self.operand(value)?;
        self.integer_value(value, what)
    }

    pub(super) fn integer_value(&mut self, value: Expr, what: &str) -> Result<(Type, i128)> {
        let Some(basic) = value.ty.whole() else {
            return fail(
                value.span,
                format!("{what} must be a whole number, not {}", self.tables.describe(&value.ty)),
            );
        };
        match self.scalar_constant(&value, true)? {
            Some(bits) => Ok((value.ty, basic.ty().value(bits))),
            None => not_constant(value.span, what),
        }
    }

    pub(super) fn count(&mut self, what: &str) -> Result<u64> {
        let span = self.span();
        let (_, value) = self.constant_integer(what)?;
        u64::try_from(value)
            .or_else(|_| fail(self.since(span), format!("{what} cannot be {value}")))
    }

    pub(super) fn constant_condition(&mut self) -> Result<bool> {
        let test = self.conditional()?;
        let test = self.truth(test)?;
        match self.scalar_constant(&test, true)? {
            Some(bits) => Ok(bits != 0),
            None => not_constant(test.span, "this condition"),
        }
    }
}

fn not_constant<T>(span: Span, what: &str) -> Result<T> {
    let message = format!("{what} must be known when the kernel is compiled");
    if what.contains("array") {
        let help = "use a `#define` or a `const`; shared memory may be `extern __shared__`, sized at launch";
        return advise(span, message, help);
    }
    fail(span, message)
}
