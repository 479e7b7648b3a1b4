//! Literals, names and named casts.

use ptxplay_source::Span;

use super::Parser;
use super::convert::temporary;
use super::names::Found;
use crate::error::{Result, fail, refuse};
use crate::ir::{Space, Symbol};
use crate::lex::Class;
use crate::literal;
use crate::tables::{Callable, Data, Entity, Global, Home};
use crate::tree::{Expr, Node};
use crate::types::{Basic, Kind, Length, Type};

impl Parser {
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let span = self.span();
        let (bits, ty): (u64, Type) = match (self.token().class, self.text()) {
            (Class::Number, _) => {
                literal::number(self.token()).map(|(basic, bits)| (bits, basic.into()))?
            }
            (Class::Character, _) => (literal::character(self.token())?.into(), Basic::Char.into()),
            (Class::String, _) => {
                return self.string_literal().map(|bytes| self.string(bytes, self.since(span)));
            }
            (_, word @ ("true" | "false")) => ((word == "true").into(), Basic::Bool.into()),
            (_, "nullptr") => (0, Kind::Null.into()),
            (_, "(") if self.ahead(1).is("{") => {
                return refuse(span, "statements inside expressions");
            }
            (_, "(") => {
                return self
                    .bracketed("(", Self::expression)
                    .map(|inner| Expr { span: self.since(span), ..inner });
            }
            _ => return self.named(),
        };
        self.bump();
        Ok(Expr::constant(bits, ty, span))
    }

    fn named(&mut self) -> Result<Expr> {
        let span = self.span();
        match self.text() {
            "[" if self.frame.function.is_some() => self.nested(Self::lambda),
            "[" => refuse(span, "lambdas outside functions"),
            word @ ("new" | "delete" | "throw" | "dynamic_cast" | "typeid") => {
                refuse(span, format_args!("`{word}`"))
            }
            "static_cast" | "reinterpret_cast" | "const_cast" => self.named_cast(),
            "this" => match self.frame.object.clone() {
                Some(object)
                    if object.ty.record().is_some_and(|id| self.tables.records[id].closure) =>
                {
                    refuse(span, "`this` in a lambda")
                }
                Some(object) => Ok(Expr { span: self.bump(), ..object }.address()),
                None => fail(span, "`this` is only for member functions"),
            },
            _ if self.at_path() => self.path().and_then(|found| self.meaning(found)),
            word if crate::lex::is_type_word(word) => match self.specifiers()?.ty {
                Some(ty) if matches!(self.text(), "(" | "{") => self.made_of(ty, span),
                _ => fail(self.since(span), "expected a value, not a type"),
            },
            _ => self.expected("a value"),
        }
    }

    fn named_cast(&mut self) -> Result<Expr> {
        let (reinterprets, start) = (!self.is("static_cast"), self.bump());
        self.expect("<")?;
        let ty = self.nested(Self::type_id)?;
        self.expect(">")?;
        let operand = self.bracketed("(", Self::expression)?;
        self.cast(operand, &ty, reinterprets, self.since(start))
    }

    /// Reads the `(a, b)` or `{a, b}` after a type.
    pub(super) fn made_of(&mut self, ty: Type, start: Span) -> Result<Expr> {
        let init = if self.is("{") {
            let list = self.nested(Self::braced_list)?;
            self.initialise(&ty, list)?
        } else {
            let mut arguments = self.list("(", Self::assignment)?;
            if arguments.len() == 1 {
                return self.cast(arguments.remove(0), &ty, false, self.since(start));
            }
            self.construct(&ty, arguments, self.since(start))?
        };
        Ok(temporary(init, &ty, self.since(start)).through_reference())
    }

    fn meaning(&mut self, found: Found) -> Result<Expr> {
        let span = found.span;
        match &found.entity {
            Some(Entity::Value(value)) => Ok(value.at(span)),
            Some(Entity::Field(id, ty, offset)) => match &self.frame.object {
                Some(object) if object.ty.record() == Some(*id) => {
                    Ok(object.at(span).part(ty, *offset, span).through_reference())
                }
                _ => fail(span, format!("the member `{}` needs an object here", found.name)),
            },
            Some(Entity::Functions(all)) => {
                let home = all.first().and_then(|(callable, _)| match *callable {
                    Callable::Function(id) => self.record_of(self.tables.functions[id].home),
                    Callable::Template(id) => self.record_of(self.pattern(id)?.home),
                });
                let object = self
                    .frame
                    .object
                    .as_ref()
                    .filter(|object| object.ty.record() == home)
                    .map(|object| object.at(span));
                self.overloads(
                    found.name,
                    all,
                    object,
                    found.within.is_none() && home.is_none(),
                    span,
                )
            }
            Some(Entity::Type(ty)) if matches!(self.text(), "(" | "{") => {
                self.made_of(ty.clone(), span)
            }
            Some(
                Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_) | Entity::Parameter(_),
            ) => fail(span, format!("`{}` is not a value", found.name)),
            None if super::builtins::is_built_in(&found.name)
                && found.within.is_none_or(|scope| self.record_of(scope).is_none()) =>
            {
                self.built_in(&found.name, span)
            }
            // A function may yet be found beside its arguments' types.
            None if self.is("(") && found.within.is_none() => {
                self.overloads(found.name, &[], None, true, span)
            }
            Some(Entity::Refused(_))
                if self.frame.function.is_none()
                    && let Some(ty) = self.host_variables.get(&found.name) =>
            {
                Ok(Expr::place(Node::Local(0, usize::MAX), ty.clone(), span))
            }
            Some(Entity::Refused(_)) | None => self.unknown(&found),
        }
    }

    /// Strings in a row, joined.
    fn string_literal(&mut self) -> Result<Vec<u8>> {
        if self.token().class != Class::String {
            return self.expected("a string");
        }
        let mut bytes = Vec::new();
        while self.token().class == Class::String {
            bytes.extend(literal::bytes(self.token())?);
            self.bump();
        }
        Ok(bytes)
    }

    pub(super) fn text_literal(&mut self) -> Result<String> {
        self.string_literal().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    pub(super) fn string(&mut self, mut bytes: Vec<u8>, span: Span) -> Expr {
        bytes.push(0);
        let globals = &mut self.tables.globals;
        let known = self.strings.entry(bytes).or_insert_with_key(|bytes| {
            let ty = Type::from(Basic::Char)
                .qualified(true, false)
                .array(Length::Known(bytes.len() as u64));
            globals.push(Global {
                name: "$string".into(),
                span,
                home: Home::Literal,
                space: Space::Global,
                ty: ty.clone(),
                align: 1,
                dynamic: false,
                fixed: true,
                visible: false,
                data: Data { bytes: bytes.clone(), ..Data::default() },
            });
            Expr::place(Node::Symbol(Symbol::Global(globals.len() - 1)), ty, span)
        });
        known.at(span)
    }
}
