//! Declaring variables.

use std::rc::Rc;

use ptxplay_source::Span;

use super::Sema;
use super::lifetimes::Extension;
use super::names::Entity;
use crate::error::{Result, advise, fail, too_much};
use crate::ir::{Data, GlobalId, Space, Symbol};
use crate::lex::Name;
use crate::tree::{
    Basic, Expr, Global, Home, Init, Kind, Length, Local, LocalId, Node, Owner, Side, Stmt,
    StmtKind, Type,
};

/// Where a variable outside any thread's own memory is.
pub struct Storage {
    pub space: Space,
    /// What `__align__` asks for, or 0.
    pub align: u64,
    /// `extern __shared__`.
    pub dynamic: bool,
    /// Whether it is marked `__device__` or `__constant__`.
    pub for_device: bool,
    pub constexpr: bool,
}

impl Sema {
    pub fn new_local(&mut self, name: Option<&Name>, ty: &Type, span: Span) -> LocalId {
        self.unit.locals.push(Local {
            name: name.filter(|_| span.line != 0).cloned(),
            ty: ty.clone(),
            align: 0,
            scope: self.context.scope,
            function: self.context.function,
            needs_cleanup: false,
            is_initialised: true,
            constant: None,
        })
    }

    pub fn local(&self, id: LocalId, span: Span) -> Expr {
        Expr::place(Node::Local(id), self.unit.locals[id].ty.clone(), span)
    }

    /// Declares a variable of which only the type matters.
    pub fn declare_unevaluated(&mut self, name: &Name, ty: &Type, span: Span) -> Result<()> {
        let variable = Expr::place(Node::Unevaluated, ty.clone(), span);
        self.declare(name, span, Entity::Value(variable.through_reference()))
    }

    pub fn declare_local(
        &mut self,
        name: &Name,
        ty: &Type,
        align: u64,
        span: Span,
    ) -> Result<LocalId> {
        self.complete(ty, span)?;
        if self.unit.size(ty) > ptxplay_ptx::limits::LOCAL_BYTES {
            return too_much(
                span,
                "the bytes of this local variable are past",
                ptxplay_ptx::limits::LOCAL_BYTES,
            );
        }
        // One that does nothing is never called, but must still be callable.
        if let Some(destructor) = ty.element().record().and_then(|id| self.declared_destructor(id))
            && self.unit.special_members(ty).destructor.is_none()
            && self.context.function.is_some()
        {
            self.function_address(destructor, span)?;
            self.check_function_access(destructor, None, span)?;
        }
        let id = self.new_local(Some(name), ty, span);
        self.unit.locals[id].align = align;
        self.declare(name, span, Entity::Value(self.local(id, span).through_reference()))?;
        Ok(id)
    }

    /// Lets constant expressions use a `const` variable whose `init` is one, as that of a `constexpr`
    /// variable must be. Gives what is left of `init` to do as the code runs.
    pub fn note_constant(
        &mut self,
        name: &Name,
        id: LocalId,
        init: Init,
        constexpr: bool,
        span: Span,
    ) -> Result<Init> {
        let variable = self.local(id, span);
        let ty = variable.ty.clone();
        let data = match &init {
            _ if constexpr => {
                self.constant_object(&ty, &init, span, &format!("the value of `{name}`"))?
            }
            Init::Value(value)
                if is_named_constant(&ty)
                    && let Some(bits) = self.try_constant(value)? =>
            {
                Data { bytes: bits.to_le_bytes().to_vec(), ..Data::default() }
            }
            _ => return Ok(init),
        };
        if !is_named_constant(&ty) || !data.addresses.is_empty() {
            let copy = self.constant_copy(name, &ty, data, Home::Scope(self.context.scope), span);
            self.unit.locals[id].constant = Some(copy);
            return Ok(init);
        }
        let bits = data.read(0, self.unit.size(&ty));
        let known = Expr::place(Node::Known(variable, bits), ty.clone(), span);
        self.names.redeclare(self.context.scope, name, Entity::Value(known));
        Ok(Init::Value(Expr::constant(bits, ty.bare(), span)))
    }

    /// A variable that holds the value of a function's constant.
    pub fn constant_copy(
        &mut self,
        name: &Name,
        ty: &Type,
        data: Data,
        home: Home,
        span: Span,
    ) -> GlobalId {
        self.unit.globals.push(Global {
            name: name.clone(),
            span,
            home,
            space: Space::Global,
            align: self.unit.align(ty),
            ty: ty.clone(),
            dynamic: false,
            fixed: true,
            is_host: false,
            constexpr: true,
            visible: false,
            data: Rc::new(data),
        })
    }

    /// `extern` in a block, which names the variable of the enclosing namespace.
    pub fn declare_extern(&mut self, name: &Name, ty: &Type, span: Span) -> Result<()> {
        let outer = self.names.own(self.unit.namespace_of(self.context.scope), name).cloned();
        match outer {
            Some(Entity::Value(known))
                if known.ty.element() != ty.referent().unwrap_or(ty).element() =>
            {
                fail(
                    span,
                    format!("`{name}` is declared elsewhere as {}", self.unit.describe(&known.ty)),
                )
            }
            Some(Entity::Value(known)) if matches!(self.names.own(self.context.scope, name), Some(Entity::Value(again)) if again.span == known.span) => {
                Ok(())
            }
            Some(entity @ (Entity::Value(_) | Entity::Refused(_))) => {
                self.declare(name, span, entity)
            }
            _ => {
                let why = format!("`{name}` is `extern`, but there is no other file to define it");
                self.declare(name, span, Entity::Refused(why.into()))
            }
        }
    }

    /// All `extern __shared__` arrays of one name are one variable, so they have one type.
    fn check_dynamic_shared(&mut self, name: &Name, ty: &Type, span: Span) -> Result<()> {
        let key = (self.unit.namespace_of(self.context.scope), name.clone());
        let known = self.dynamic_shared.entry(key).or_insert_with(|| ty.clone());
        if known == ty {
            return Ok(());
        }
        let [now, before] = [ty, known].map(|ty| self.unit.describe(ty));
        let help = format!(
            "declare `extern __shared__ char {name}[];` everywhere, and cast it to the pointer that you need"
        );
        advise(
            span,
            format!("`{name}` is {now} here, but {before} in another declaration or instance"),
            help,
        )
    }

    /// The statement that begins a variable's life.
    pub fn declaration_statement(&mut self, id: LocalId, init: Init, span: Span) -> Stmt {
        let mut extension = Extension { unit: &self.unit, extended: false };
        let init = extension.init(&init).unwrap_or(init);
        let destructor = self.unit.special_members(&self.unit.locals[id].ty).destructor;
        self.unit.locals[id].needs_cleanup = extension.extended || destructor.is_some();
        StmtKind::Declare(id, init).at(span)
    }

    /// `init` is None for shared memory. It is `written` if the source has an initialiser.
    pub fn declare_global(
        &mut self,
        name: &Name,
        ty: Type,
        storage: Storage,
        init: Option<Init>,
        written: bool,
        span: Span,
    ) -> Result<()> {
        if storage.dynamic {
            self.check_dynamic_shared(name, &ty, span)?;
        } else {
            self.complete(&ty, span)?;
        }
        let destructor = self.unit.special_members(&ty).destructor;
        if destructor.is_some_and(|id| self.unit.functions[id].side != Side::Host)
            && !storage.dynamic
        {
            let message = format!("`{name}` outlives a thread, so its destructor could never run");
            return advise(
                span,
                message,
                "make it a plain local variable, or leave the destructor empty",
            );
        }
        let data = match init {
            Some(init) => {
                self.constant_object(&ty, &init, span, &format!("the initial value of `{name}`"))?
            }
            None => Data::default(),
        };
        let is_hosts =
            |symbol| matches!(symbol, Symbol::Global(id) if self.unit.globals[id].is_host);
        if storage.for_device && data.addresses.values().any(|&(symbol, _)| is_hosts(symbol)) {
            let message =
                format!("`{name}` points to a host variable, which device code cannot reach");
            return advise(span, message, "declare that `__constant__` or `__device__`");
        }
        let fixed = ty.element().constant && !ty.element().volatile && written;
        let known = (fixed && is_named_constant(&ty) && data.addresses.is_empty())
            .then(|| data.read(0, self.unit.size(&ty)));
        let scope = self.context.scope;
        let inner = self.context.function.filter(|_| self.unit.scopes[scope].owner == Owner::Block);
        let id = self.unit.globals.push(Global {
            name: name.clone(),
            span,
            home: inner.map_or(Home::Scope(scope), Home::Function),
            space: storage.space,
            ty: ty.clone(),
            align: self.unit.align(&ty).max(storage.align),
            dynamic: storage.dynamic,
            fixed,
            is_host: inner.is_none()
                && span.line != 0
                && storage.space == Space::Global
                && !storage.for_device,
            constexpr: storage.constexpr,
            visible: inner.is_none()
                && span.line != 0
                && storage.space != Space::Shared
                && storage.for_device,
            data: Rc::new(data),
        });
        let variable = Expr::place(Node::Symbol(Symbol::Global(id)), ty.clone(), span);
        let variable = match known {
            Some(bits) => Expr::place(Node::Known(variable, bits), ty, span),
            None => variable.through_reference(),
        };
        self.declare(name, span, Entity::Value(variable))
    }

    /// The variable of a string literal. Equal strings share one.
    pub fn string(&mut self, mut bytes: Vec<u8>, span: Span) -> Expr {
        bytes.push(0);
        let ty =
            Type::from(Basic::Char).qualified(true, false).array(Length::Known(bytes.len() as u64));
        let id = self.strings.entry(bytes).or_insert_with_key(|bytes| {
            self.unit.globals.push(Global {
                name: "$string".into(),
                span,
                home: Home::Literal,
                space: Space::Global,
                ty: ty.clone(),
                align: 1,
                dynamic: false,
                fixed: true,
                is_host: false,
                constexpr: true,
                visible: false,
                data: Rc::new(Data { bytes: bytes.clone(), ..Data::default() }),
            })
        });
        Expr::place(Node::Symbol(Symbol::Global(*id)), ty, span)
    }
}

fn is_named_constant(ty: &Type) -> bool {
    ty.constant && !ty.volatile && matches!(ty.kind, Kind::Basic(_) | Kind::Enum { .. })
}
