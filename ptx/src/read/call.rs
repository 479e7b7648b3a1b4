//! The operands of `call`.

use ptxplay_source::Span;

use super::Parser;
use super::constant::Constant;
use super::cursor::{Read, error, refuse};
use super::lexer::Kind;
use crate::{Call, Callee, Operand, Space, Type, Variable, VariableId};

/// The size of a constant or of `_` is not known until the callee is.
enum Passed {
    Operand(Operand),
    Constant(Constant),
    /// `_`: a result that is not wanted.
    Sink,
}

impl Parser<'_, '_> {
    pub(super) fn call(&mut self, first: Span) -> Read<Operand> {
        let mut results = Vec::new();
        if self.cursor.at("(") {
            results = self.passed(true)?;
            self.cursor.expect(",")?;
        }
        let name = self.cursor.expect_kind(Kind::Word, "a function")?;
        let callee = match self.lookup(name)? {
            Operand::Function(id) if !self.module[id].is_kernel => Callee::Direct(id),
            Operand::Register(id) if self.function[id].ty.bits() >= 32 => Callee::Indirect(id),
            _ => return error(name.span, format!("`{}` is not a device function", name.text)),
        };
        let mut arguments = Vec::new();
        if self.cursor.next.text == "(" && self.cursor.eat(",") {
            arguments = self.passed(false)?;
        }
        if matches!(callee, Callee::Indirect(_)) && self.cursor.eat(",") {
            self.cursor.expect_kind(Kind::Word, "a prototype or a list of targets")?;
        }

        let span = self.cursor.since(first);
        let sizes = match callee {
            Callee::Direct(id) => Some(self.links.sizes[id.0 as usize].clone()),
            Callee::Indirect(_) => None,
        };
        let mut fit = |passed: Vec<(Passed, Span)>, list: usize, noun: &str| {
            let sizes = sizes.as_ref().map(|sizes| &sizes[list]);
            if let Some(count) = sizes.map(Vec::len).filter(|&count| count != passed.len()) {
                let (name, given, s) = (name.text, passed.len(), if count == 1 { "" } else { "s" });
                return error(
                    span,
                    format!("`{name}` has {count} {noun}{s}, but the call has {given}"),
                );
            }
            let fit = |(index, (value, span))| {
                self.fit(value, sizes.map(|sizes: &Vec<u64>| sizes[index]), span)
            };
            passed.into_iter().enumerate().map(fit).collect::<Read<Vec<_>>>()
        };
        let (results, arguments) = (fit(results, 0, "result")?, fit(arguments, 1, "parameter")?);
        Ok(Operand::Call(Box::new(Call { results, callee, arguments })))
    }

    fn passed(&mut self, written: bool) -> Read<Vec<(Passed, Span)>> {
        self.cursor.expect("(")?;
        let mut list = Vec::new();
        let mut more = !self.cursor.eat(")");
        while more {
            let span = self.cursor.token.span;
            if written && self.cursor.eat("_") {
                list.push((Passed::Sink, span));
            } else if written || self.at_name() {
                let name =
                    self.cursor.expect_kind(Kind::Word, "a register or a `.param` variable")?;
                let operand = self.lookup(name)?;
                list.extend(operand.elements().iter().map(|e| (Passed::Operand(e.clone()), span)));
            } else {
                list.push((Passed::Constant(self.cursor.constant()?), span));
            }
            more = self.cursor.more(")")?;
        }
        Ok(list)
    }

    /// A place for a result of `bytes` that nothing reads.
    fn scratch(&mut self, bytes: u64, span: Span) -> Operand {
        let mut types = [Type::B8, Type::B16, Type::B32, Type::B64].into_iter();
        if let Some(ty) = types.find(|ty| u64::from(ty.bytes()) == bytes) {
            return self.temporary(ty);
        }
        self.module.variables.push(Variable {
            name: "_".to_owned(),
            span,
            space: Space::Param,
            ty: Type::B8,
            bytes,
            align: 16,
            pointer: false,
            owner: self.function_id,
            initialiser: None,
        });
        Operand::Variable { id: VariableId(self.module.variables.len() as u32 - 1), offset: 0 }
    }

    /// `wanted` is the size of the callee's parameter, if the callee is known.
    fn fit(&mut self, passed: Passed, wanted: Option<u64>, span: Span) -> Read<Operand> {
        let (bytes, operand) = match passed {
            Passed::Operand(operand @ Operand::Register(id)) => {
                (self.function[id].ty.bytes().into(), operand)
            }
            Passed::Operand(operand @ Operand::Variable { id, .. })
                if self.module[id].space == Space::Param =>
            {
                (self.module[id].bytes, operand)
            }
            Passed::Sink => {
                let Some(bytes) = wanted else {
                    return refuse(span, "`_` as the result of an indirect call is not supported");
                };
                (bytes, self.scratch(bytes, span))
            }
            Passed::Operand(_) => {
                return error(span, "a call passes registers, constants and `.param` variables");
            }
            Passed::Constant(constant) => {
                let ty = match (wanted, constant) {
                    (Some(1), _) => Type::B8,
                    (Some(2), _) => Type::B16,
                    (Some(4), _) | (None, Constant::Single(_)) => Type::B32,
                    _ => Type::B64,
                };
                (ty.bytes().into(), Operand::Immediate(constant.bits(ty, span)?))
            }
        };
        match wanted.filter(|&wanted| wanted != bytes) {
            Some(wanted) => {
                error(span, format!("this has {bytes} bytes, but the function expects {wanted}"))
            }
            None => Ok(operand),
        }
    }
}
