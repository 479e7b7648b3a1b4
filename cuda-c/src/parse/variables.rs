//! Variables and their initialisers.

use ptxplay_source::Span;

use super::Parser;
use super::declarators::Declarator;
use super::specifiers::Specifiers;
use crate::error::{Result, advise, fail};
use crate::ir::Space;
use crate::lex::Name;
use crate::sema::{Entity, Initialiser, Storage};
use crate::tree::{Init, Kind, Length, Owner, Stmt, Type};

impl Parser<'_> {
    /// Gives the statement of a local one.
    pub fn variable(
        &mut self,
        name: &Name,
        specifiers: &Specifiers,
        declarator: Declarator,
    ) -> Result<Option<Stmt>> {
        let (ty, span) = (declarator.ty.qualified(specifiers.constexpr, false), declarator.span);
        let placed = specifiers.shared || specifiers.constant || specifiers.device;
        if specifiers.kernel {
            return fail(
                span,
                "`__global__` is for functions; a variable in global memory is `__device__`",
            );
        }
        let declared = match self.sema.unit.scopes[self.sema.context.scope].owner {
            Owner::Record(id) if !specifiers.is_static && !placed => {
                self.field(id, name, ty, specifiers.align, span)
            }
            Owner::Block
                if specifiers.constant && !specifiers.is_static && !specifiers.is_extern =>
            {
                fail(span, "a `__constant__` variable is declared outside any function")
            }
            // Of the host's variables, launches need only the types and the constants.
            Owner::Block
                if self.sema.context.function.is_none() && !(ty.constant || ty.has_auto()) =>
            {
                self.skip_argument();
                self.sema.declare_unevaluated(name, &ty, span)
            }
            Owner::Block if !(placed || specifiers.is_static || specifiers.is_extern) => {
                return self.local_variable(name, ty, specifiers.align, span).map(Some);
            }
            Owner::Block => self.global_variable(name, ty, specifiers, span),
            _ if placed || ty.element().constant && !self.is(";") => {
                self.global_variable(name, ty, specifiers, span)
            }
            _ => {
                self.skip_argument();
                self.sema.host.variables.insert(name.clone(), ty);
                let why = format!(
                    "`{name}` is a host variable: pass it as a parameter, or make it `const` or `__device__`"
                );
                self.sema.declare(name, span, Entity::Refused(why.into()))
            }
        };
        declared.map(|()| None)
    }

    fn local_variable(
        &mut self,
        name: &Name,
        mut ty: Type,
        align: u64,
        span: Span,
    ) -> Result<Stmt> {
        // A variable is in scope in its own initialiser, as in `p = malloc(sizeof *p)`.
        let open = ty.has_auto() || matches!(ty.kind, Kind::Array(_, Length::Unknown));
        let early = if open { Some(self.initial_value(&mut ty, span)?) } else { None };
        let id = self.sema.declare_local(name, &ty, align, span)?;
        let init = early.map_or_else(|| self.initial_value(&mut ty, span), Ok)?;
        self.sema.note_constant(name, id, &init, span)?;
        Ok(self.sema.declaration_statement(id, init, self.since(span)))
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

        if specifiers.shared && initialised {
            let help = "have threads set it, then call `__syncthreads()`";
            return advise(self.span(), "a `__shared__` variable cannot have an initialiser", help);
        } else if dynamic != matches!(ty.kind, Kind::Array(_, Length::Unknown)) && specifiers.shared
        {
            let help =
                "write `extern __shared__ float name[];`, or give a size and leave out `extern`";
            return advise(span, "shared memory has either a size here or `extern` and `[]`", help);
        } else if specifiers.is_extern && !initialised && !dynamic {
            if self.sema.names.own(self.sema.context.scope, name).is_some()
                || self.sema.lookup(name).is_some() && self.sema.context.function.is_some()
            {
                return Ok(());
            }
            let why = format!("`{name}` is `extern`, but there is no other file to define it");
            return self.sema.declare(name, span, Entity::Refused(why.into()));
        } else if dynamic
            && matches!(self.sema.names.own(self.sema.context.scope, name), Some(Entity::Value(known)) if known.ty == ty)
        {
            return Ok(());
        }
        let init = if specifiers.shared { None } else { Some(self.initial_value(&mut ty, span)?) };
        let for_device = specifiers.device || specifiers.constant;
        let storage = Storage { space, align: specifiers.align, dynamic, for_device };
        self.sema.declare_global(name, ty, storage, init, initialised, span)
    }

    fn initial_value(&mut self, ty: &mut Type, span: Span) -> Result<Init> {
        let written = self.initialiser()?;
        self.sema.initialiser(ty, written, span)
    }

    pub fn initialiser(&mut self) -> Result<Initialiser> {
        Ok(match self.text() {
            _ if self.eat("=") => Initialiser::Equals(self.assignment()?),
            "{" => Initialiser::Braces(self.assignment()?),
            "(" => Initialiser::Arguments(self.list("(", Self::assignment)?),
            _ => Initialiser::None,
        })
    }
}
