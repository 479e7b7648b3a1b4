//! Lambdas. Each is a struct of what it captures, with an `operator()`.

use ptxplay_source::Span;

use super::Sema;
use super::convert::temporary;
use super::names::Entity;
use crate::error::{Result, advise};
use crate::lex::Name;
use crate::tree::{Expr, Function, Init, Kind, Node, RecordId};

/// What stands in the square brackets. Each `bool` is whether the capture is by reference.
#[derive(Default)]
pub struct Captures {
    pub default: Option<bool>,
    pub named: Vec<(Name, bool)>,
}

/// A word of a lambda's body, which is not read until the lambda is called.
pub struct Mention {
    pub name: Name,
    /// Whether it may first stand in a declaration or in `sizeof`, and so need no capture.
    pub is_doubtful: bool,
}

impl Sema {
    /// The object of the struct `id`, for a lambda whose body has these `words`.
    pub fn closure(
        &mut self,
        id: RecordId,
        function: Function,
        captures: &Captures,
        words: &[Mention],
        span: Span,
    ) -> Result<Expr> {
        let (mut parts, scope) = (Vec::new(), self.unit.records[id].scope);
        for Mention { name, is_doubtful } in words {
            let Some((variable, by_reference)) = self.captured(name, captures, span)? else {
                continue;
            };
            let is_named = captures.named.iter().any(|(named, _)| named == name);
            let has_destructor = self.unit.special_members(&variable.ty).destructor.is_some();
            if *is_doubtful && has_destructor && !by_reference && !is_named {
                let help = "list what it captures, in place of `=`";
                return advise(
                    span,
                    format!("ptxplay's compiler cannot tell whether this lambda copies `{name}`"),
                    help,
                );
            }
            let member =
                if by_reference { variable.ty.clone().reference() } else { variable.ty.clone() };
            let outer = std::mem::replace(&mut self.context.scope, scope);
            let offset = self.add_field(id, name, member.clone(), None, 1, span);
            self.context.scope = outer;
            let is_array = matches!(member.kind, Kind::Array(..));
            parts.push((
                offset?,
                if is_array {
                    self.copy_init(variable)?
                } else {
                    self.initialise(&member, variable)?
                },
            ));
        }
        self.finish_record(id, span)?;
        self.add_function(function)?;
        Ok(temporary(Init::Parts(parts), &Kind::Record(id).into(), span))
    }

    /// The variable that a word of the body may mean, and whether it is captured by reference.
    fn captured(
        &mut self,
        name: &Name,
        captures: &Captures,
        span: Span,
    ) -> Result<Option<(Expr, bool)>> {
        let named = captures.named.iter().find(|(own, _)| own == name).map(|(_, by)| *by);
        let asked = named.or(captures.default);
        Ok(match self.lookup(name) {
            Some(Entity::Value(variable)) if is_local(&variable) => {
                asked.map(|by_reference| (variable.at(span), by_reference))
            }
            Some(Entity::Field(owner, ty, offset))
                if let Some(object) = self.implicit_object(owner, span) =>
            {
                // A struct's members are reached through `this`, so they are never copied.
                let asked = if self.unit.records[owner].closure { asked } else { Some(true) };
                let member = self.field(object, owner, &ty, offset, span)?;
                asked.map(|by_reference| (member, by_reference))
            }
            _ => None,
        })
    }
}

fn is_local(variable: &Expr) -> bool {
    match &*variable.node {
        Node::Deref(inner) | Node::Load(inner) => is_local(inner),
        node => matches!(node, Node::Local(_) | Node::Argument(_)),
    }
}
