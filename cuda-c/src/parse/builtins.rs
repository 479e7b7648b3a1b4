//! The names that the headers could not define.

use ptxplay_source::Span;

use super::Parser;
use super::convert::{materialise, retype};
use crate::error::{Result, fail};
use crate::ir::{Service, Symbol};
use crate::tables::{Entity, LIBRARY};
use crate::tree::{Expr, Init, Node};
use crate::types::{Basic, Length, Type};

pub const NAMES: &str = "threadIdx blockIdx blockDim gridDim warpSize printf malloc free memcpy memset \
    __func__ __FUNCTION__ __assert_fail __builtin_bit_cast __builtin_expect __builtin_assume __refuse";

pub fn is_built_in(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}

fn service(service: Service, arguments: Vec<Expr>, result: Type, span: Span) -> Expr {
    let callee = Expr::value(Node::Symbol(Symbol::Service(service)), Type::VOID.pointer(), span);
    Expr::value(Node::Call(callee, arguments), result, span)
}

impl Parser {
    pub(super) fn built_in(&mut self, name: &str, start: Span) -> Result<Expr> {
        match name {
            "threadIdx" => self.indices("uint3", ["%tid.x", "%tid.y", "%tid.z"], start),
            "blockIdx" => self.indices("uint3", ["%ctaid.x", "%ctaid.y", "%ctaid.z"], start),
            "blockDim" => self.indices("dim3", ["%ntid.x", "%ntid.y", "%ntid.z"], start),
            "gridDim" => self.indices("dim3", ["%nctaid.x", "%nctaid.y", "%nctaid.z"], start),
            "warpSize" => Ok(Expr::constant(32, Basic::Int, start)),
            "__func__" | "__FUNCTION__" => Ok(self.function_name(start)),
            "__refuse" => fail(start, self.bracketed("(", Self::text_literal)?),
            "__builtin_bit_cast" => self.bracketed("(", |this| this.bit_cast(start)),
            _ => {
                let arguments = self.list("(", Self::assignment)?;
                self.built_in_call(name, arguments, self.since(start))
            }
        }
    }

    fn indices(
        &mut self,
        type_name: &str,
        registers: [&'static str; 3],
        span: Span,
    ) -> Result<Expr> {
        let Some(Entity::Type(ty)) = self.own(LIBRARY, type_name) else {
            return fail(span, format!("`{type_name}` is not declared"));
        };
        let each =
            registers.map(|name| Init::Value(Expr::value(Node::Special(name), Basic::UInt, span)));
        let parts = Init::Parts([0, 4, 8].into_iter().zip(each).collect());
        Ok(Expr::value(Node::Temporary(parts), ty.qualified(true, false), span))
    }

    fn function_name(&mut self, span: Span) -> Expr {
        let name = self.frame.function.map(|id| self.tables.functions[id].name.as_bytes().to_vec());
        self.string(name.unwrap_or_default(), span)
    }

    fn bit_cast(&mut self, span: Span) -> Result<Expr> {
        let to = self.type_id()?.bare();
        self.expect(",")?;
        let value = self.assignment()?;
        let value = self.value(value)?;
        self.complete(&to, span)?;
        if self.tables.size(&to) != self.tables.size(&value.ty) {
            return fail(span, "`__builtin_bit_cast` needs types of one size");
        }
        if let Some(bits) = value.bits().filter(|_| to.arithmetic() > Some(Basic::Bool)) {
            return Ok(Expr::constant(bits, to, span));
        }
        let stricter =
            if self.tables.align(&to) > self.tables.align(&value.ty) { &to } else { &value.ty };
        let copy = Expr::place(Node::Temporary(Init::Value(value.clone())), stricter.clone(), span);
        let viewed = Expr::place(Node::Deref(copy.address()), to.clone(), span);
        self.convert(viewed, &to)
    }

    fn built_in_call(&mut self, name: &str, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let (any, size) = (Type::VOID.pointer(), Type::from(Basic::ULong));
        let [text, source] =
            [Basic::Char.into(), Type::VOID].map(|to: Type| to.qualified(true, false).pointer());
        let wanted: Vec<Type> = match name {
            "printf" | "malloc" | "free" | "__builtin_assume" => {
                vec![match name {
                    "printf" => text.clone(),
                    "malloc" => size,
                    "free" => any.clone(),
                    _ => Basic::Bool.into(),
                }]
            }
            "memcpy" => vec![any.clone(), source, size],
            "memset" => vec![any.clone(), Basic::Int.into(), size],
            "__assert_fail" => vec![text.clone(), text.clone(), Basic::UInt.into()],
            _ => vec![Basic::Long.into(); 2],
        };
        if arguments.len() < wanted.len() || arguments.len() > wanted.len() && name != "printf" {
            return fail(
                span,
                format!("`{name}` takes {} arguments, not {}", wanted.len(), arguments.len()),
            );
        }
        let rest = arguments.split_off(wanted.len());
        // A pointer that was cast may be no better aligned than what it was cast from.
        let casts = arguments.iter().take(2).flat_map(|each| {
            std::iter::successors(Some(each), |cast| {
                if let Node::Convert(from) = &*cast.node { Some(from) } else { None }
            })
        });
        let pointees = casts.filter_map(|each| each.ty.decayed().pointee().cloned());
        let align = pointees.map(|to| self.tables.align(&to)).min().unwrap_or(1);
        let converted = arguments.into_iter().zip(&wanted).map(|(each, ty)| self.convert(each, ty));
        let mut arguments = converted.collect::<Result<Vec<_>>>()?;
        Ok(match (name, &arguments[..]) {
            ("printf", _) => {
                arguments.push(self.printed_values(&arguments[0].clone(), rest, span)?);
                service(Service::Printf, arguments, Basic::Int.into(), span)
            }
            ("malloc", _) => service(Service::Malloc, arguments, any, span),
            ("free", _) => service(Service::Free, arguments, Type::VOID, span),
            ("__assert_fail", _) => {
                let function = self.function_name(span);
                arguments.extend([self.value(function)?, Expr::constant(1, Basic::ULong, span)]);
                service(Service::AssertFail, arguments, Type::VOID, span)
            }
            (_, [to, from, count]) => Expr::value(
                Node::Bytes { to: to.clone(), from: from.clone(), count: count.clone(), align },
                any,
                span,
            ),
            (_, [value, likely]) if likely.bits().is_some() => value.clone(),
            (_, [value, likely]) => self.comma(likely.clone(), value.clone())?,
            _ => retype(Expr::constant(0, Basic::Int, span), Type::VOID),
        })
    }

    /// The address of `printf`'s values, promoted and laid out as a struct of them would be.
    fn printed_values(&mut self, format: &Expr, values: Vec<Expr>, span: Span) -> Result<Expr> {
        let (mut parts, mut types, mut end) = (Vec::new(), Vec::new(), 0_u64);
        for value in values {
            let value = match self.value(value)? {
                value if value.ty.arithmetic() >= Some(Basic::Float) => {
                    retype(value, Basic::Double)
                }
                value if let Some(basic) = value.ty.whole() => retype(value, basic.promoted()),
                value if value.ty.scalar().is_some() => value,
                value => {
                    return fail(
                        value.span,
                        format!("`printf` cannot print {}", self.tables.describe(&value.ty)),
                    );
                }
            };
            let size = self.tables.size(&value.ty);
            types.push((value.ty.clone(), value.span));
            parts.push((end.next_multiple_of(size), Init::Value(value)));
            end = end.next_multiple_of(size) + size;
        }
        self.check_format(format, &types, span);
        if parts.is_empty() {
            return Ok(Expr::constant(0, Type::VOID.pointer(), span));
        }
        let buffer = Type::from(Basic::ULong).array(Length::Known(end.div_ceil(8)));
        Ok(materialise(Expr::place(Node::Temporary(Init::Parts(parts)), buffer, span)).address())
    }

    /// Notes the first value that does not suit its `%`, since it would print as nonsense.
    fn check_format(&mut self, format: &Expr, values: &[(Type, Span)], span: Span) {
        let Node::AddressOf(string) = &*format.node else { return };
        let Node::Symbol(Symbol::Global(id)) = *string.node else { return };
        let global = &self.tables.globals[id];
        let text = String::from_utf8_lossy(if global.fixed { &global.data.bytes } else { &[] })
            .replace("%%", "");
        let mut values = values.iter();
        for rest in text.split('%').skip(1) {
            let Some(length) = rest.find(|c: char| c.is_ascii_alphabetic() && !"hlzjt".contains(c))
            else {
                return;
            };
            let (written, letter) = (&rest[..=length], rest.as_bytes()[length]);
            values.by_ref().take(written.matches('*').count()).count();
            let (message, span) = match values.next() {
                None => (format!("`%{written}` has no value to print"), span),
                Some((ty, span)) => {
                    let real = ty.arithmetic() == Some(Basic::Double);
                    let wide = b"sp".contains(&letter) || written.contains(['l', 'z', 'j', 't']);
                    if real == b"fFeEgGaA".contains(&letter)
                        && (real || wide == (self.tables.size(ty) == 8))
                    {
                        continue;
                    }
                    (
                        format!(
                            "`%{written}` is not for {}, so this may print nonsense",
                            self.tables.describe(ty)
                        ),
                        *span,
                    )
                }
            };
            self.notes.push(ptxplay_source::Diagnostic::note(span, message));
            return;
        }
    }
}
