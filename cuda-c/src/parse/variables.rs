//! Declaring variables.

use ptxplay_source::Span;

use super::Parser;
use super::declarators::Declarator;
use super::specifiers::Specifiers;
use crate::error::{Result, advise, fail, too_much};
use crate::ir::{Operand, Space, Symbol};
use crate::lex::Name;
use crate::tables::{Data, Entity, Global, Home, Owner};
use crate::tree::{Expr, Init, Node};
use crate::types::{Kind, Length, Type};

impl Parser {
    pub(super) fn variable(
        &mut self,
        name: &Name,
        specifiers: &Specifiers,
        declarator: Declarator,
    ) -> Result<()> {
        let (ty, span) = (declarator.ty.qualified(specifiers.constexpr, false), declarator.span);
        let placed = specifiers.shared || specifiers.constant || specifiers.device;
        if specifiers.kernel {
            return fail(
                span,
                "`__global__` is for functions; a variable in global memory is `__device__`",
            );
        }
        match self.tables.scopes[self.scope].owner {
            Owner::Record(id) if !specifiers.is_static && !placed => {
                self.field(id, name, ty, specifiers.align, span)
            }
            Owner::Block
                if specifiers.constant && !specifiers.is_static && !specifiers.is_extern =>
            {
                fail(span, "a `__constant__` variable is declared outside any function")
            }
            // Of the host's variables, launches need only the types and the constants.
            Owner::Block if self.frame.function.is_none() && !(ty.constant || ty.has_auto()) => {
                self.skip_argument();
                let (variable, _) = self.local(None, &ty, span);
                self.declare(name, span, Entity::Value(variable.through_reference()))
            }
            Owner::Block if !(placed || specifiers.is_static || specifiers.is_extern) => {
                self.local_variable(name, ty, specifiers.align, span)
            }
            Owner::Block => self.global_variable(name, ty, specifiers, span),
            _ if placed || ty.element().constant && !self.is(";") => {
                self.global_variable(name, ty, specifiers, span)
            }
            _ => {
                self.skip_argument();
                self.host_variables.insert(name.clone(), ty);
                let why = format!(
                    "`{name}` is a host variable: pass it as a parameter, or make it `const` or `__device__`"
                );
                self.declare(name, span, Entity::Refused(why.into()))
            }
        }
    }

    /// A new slot, as an expression and as an address. The library's variables go unnamed.
    pub(super) fn local(&mut self, name: Option<&Name>, ty: &Type, span: Span) -> (Expr, Operand) {
        let address = self.lower(span).slot(name.filter(|_| span.line != 0).cloned(), ty);
        let node = Node::Local(self.frame.draft.code.slots.len() - 1, self.frame.draft.serial);
        (Expr::place(node, ty.clone(), span), address)
    }

    fn local_variable(&mut self, name: &Name, mut ty: Type, align: u64, span: Span) -> Result<()> {
        // A variable is in scope in its own initialiser, as in `p = malloc(sizeof *p)`.
        let open = ty.has_auto() || matches!(ty.kind, Kind::Array(_, Length::Unknown));
        let early = if open { Some(self.initialiser(&mut ty, span)?) } else { None };
        self.complete(&ty, span)?;
        if self.tables.size(&ty) > ptxplay_ptx::limits::LOCAL_BYTES {
            return too_much(
                span,
                "the bytes of this local variable are past",
                ptxplay_ptx::limits::LOCAL_BYTES,
            );
        }
        let (variable, address) = self.local(Some(name), &ty, span);
        if let Some(slot) = self.frame.draft.code.slots.last_mut() {
            slot.align = slot.align.max(align);
        }
        self.declare(name, span, Entity::Value(variable.clone().through_reference()))?;
        let init = early.map_or_else(|| self.initialiser(&mut ty, span), Ok)?;
        if let Init::Value(value) = &init
            && is_named_constant(&ty)
            && let Some(bits) = self.try_constant(value)?
        {
            let known = Expr::place(Node::Known(variable, bits), ty, span);
            self.redeclare(self.scope, name, Entity::Value(known));
        }
        let span = self.since(span);
        self.lower(span).initialise(address, &init);
        Ok(())
    }

    fn global_variable(
        &mut self,
        name: &Name,
        mut ty: Type,
        specifiers: &Specifiers,
        span: Span,
    ) -> Result<()> {
        let space = match specifiers {
            Specifiers { shared: true, .. } => Space::Shared,
            Specifiers { constant: true, .. } => Space::Const,
            _ => Space::Global,
        };
        let dynamic = specifiers.shared && specifiers.is_extern;
        let initialised = matches!(self.text(), "=" | "(" | "{");
        let mut data = Data::default();
        if specifiers.shared && initialised {
            let help = "have threads set it, then call `__syncthreads()`";
            return advise(self.span(), "a `__shared__` variable cannot have an initialiser", help);
        } else if dynamic != matches!(ty.kind, Kind::Array(_, Length::Unknown)) && specifiers.shared
        {
            let help =
                "write `extern __shared__ float name[];`, or give a size and leave out `extern`";
            return advise(span, "shared memory has either a size here or `extern` and `[]`", help);
        } else if specifiers.is_extern && !initialised && !dynamic {
            if self.own(self.scope, name).is_some()
                || self.lookup(name).is_some() && self.frame.function.is_some()
            {
                return Ok(());
            }
            let why = format!("`{name}` is `extern`, but there is no other file to define it");
            return self.declare(name, span, Entity::Refused(why.into()));
        } else if dynamic
            && matches!(self.own(self.scope, name), Some(Entity::Value(known)) if known.ty == ty)
        {
            return Ok(());
        } else if !specifiers.shared {
            let init = self.initialiser(&mut ty, span)?;
            self.complete(&ty, span)?;
            data =
                self.constant_object(&ty, &init, span, &format!("the initial value of `{name}`"))?;
        } else if !dynamic {
            self.complete(&ty, span)?;
        }

        let fixed = ty.element().constant && !ty.element().volatile && initialised;
        let known = (fixed && is_named_constant(&ty) && data.addresses.is_empty())
            .then(|| data.read(0, self.tables.size(&ty)));
        let inner =
            self.frame.function.filter(|_| self.tables.scopes[self.scope].owner == Owner::Block);
        let symbol = Node::Symbol(Symbol::Global(self.tables.globals.len()));
        self.tables.globals.push(Global {
            name: name.clone(),
            span,
            home: inner.map_or(Home::Scope(self.scope), Home::Function),
            space,
            ty: ty.clone(),
            align: self.tables.align(&ty).max(specifiers.align),
            dynamic,
            fixed,
            visible: inner.is_none()
                && span.line != 0
                && !specifiers.shared
                && (specifiers.device || specifiers.constant),
            data,
        });
        let variable = Expr::place(symbol, ty.clone(), span);
        let variable = match known {
            Some(bits) => Expr::place(Node::Known(variable, bits), ty, span),
            None => variable.through_reference(),
        };
        self.declare(name, span, Entity::Value(variable))
    }
}

fn is_named_constant(ty: &Type) -> bool {
    ty.constant && !ty.volatile && matches!(ty.kind, Kind::Basic(_) | Kind::Enum { .. })
}
