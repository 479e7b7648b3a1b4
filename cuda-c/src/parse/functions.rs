//! Declaring functions, and reading their bodies.

use std::rc::Rc;

use ptxplay_source::{Diagnostic, Span};

use super::declarators::Declarator;
use super::specifiers::Specifiers;
use super::{Frame, Parser};
use crate::error::{Result, advise, fail, refuse, too_much};
use crate::ir::{Inst, Op, Operand, Symbol, Ty};
use crate::limits;
use crate::optimise::reachable;
use crate::tables::{Body, CONSTRUCTOR, Callable, Entity, Function, FunctionId, Owner, Side};
use crate::tree::{Expr, Node};
use crate::types::{Kind, Signature, Type};

impl Function {
    pub fn is_root(&self) -> bool {
        self.side == Side::Kernel
            && self.wanted
            && !matches!(self.body, Body::Missing | Body::Deleted)
    }

    pub fn has_body(&self) -> bool {
        !matches!(self.body, Body::Missing)
    }

    pub fn is_const(&self) -> bool {
        self.object.as_ref().is_some_and(|object| object.constant)
    }
}

impl Parser {
    /// Declares a function. Whether it had a body, after which no `;` is needed.
    pub(super) fn function(
        &mut self,
        specifiers: &Specifiers,
        declarator: Declarator,
    ) -> Result<bool> {
        if self.tables.scopes[self.scope].owner == Owner::Block {
            let help = "define functions outside others; for a variable, leave out the `()`";
            return advise(declarator.span, "this declares a function inside a function", help);
        }
        let qualified = declarator.within.is_some();
        let function = self.function_head(specifiers, declarator)?;
        let braced = matches!(function.body, Body::Unread(_));
        self.note_special_member(&function);
        let known =
            self.functions_in(function.home, &function.name).into_iter().find_map(|callable| {
                let Callable::Function(id) = callable else { return None };
                let known = &self.tables.functions[id];
                let same = known.signature.parameters == function.signature.parameters
                    && known.is_const() == function.is_const()
                    && known.home == function.home;
                (same
                    && (known.signature.result == function.signature.result
                        || !known.name.contains(' ')))
                .then_some(id)
            });
        match known {
            Some(id) => self.redeclare_function(id, function)?,
            None if qualified => {
                return fail(
                    function.span,
                    format!("`{}` was not declared with these parameters", function.name),
                );
            }
            None => {
                self.declare_function(&function, Callable::Function(self.tables.functions.len()))?;
                self.tables.functions.push(function);
            }
        }
        Ok(braced)
    }

    /// Declares it from where its body starts, so that it can call itself.
    pub(super) fn declare_function(
        &mut self,
        function: &Function,
        callable: Callable,
    ) -> Result<()> {
        let start = if let Body::Unread(at) = function.body { at } else { self.at };
        let end = std::mem::replace(&mut self.at, start);
        let entity = Entity::Functions(vec![(callable, start)]);
        let declared = self.declare_in(function.home, &function.name, function.span, entity);
        self.at = end;
        declared
    }

    pub(super) fn redeclare_function(&mut self, id: FunctionId, mut new: Function) -> Result<()> {
        let known = &mut self.tables.functions[id];
        if known.signature.result != new.signature.result {
            return fail(new.span, format!("`{}` was declared with another result type", new.name));
        }
        if known.has_body() && new.has_body() {
            return fail(new.span, format!("`{}` is defined twice", new.name));
        }
        merge(known, &mut new);
        Ok(())
    }

    /// Makes a function of a declarator, and passes over its body.
    pub(super) fn function_head(
        &mut self,
        specifiers: &Specifiers,
        declarator: Declarator,
    ) -> Result<Function> {
        let (Some(name), Kind::Function(signature)) = (declarator.name, declarator.ty.kind) else {
            return refuse(declarator.span, "variable templates");
        };
        let home = declarator.within.unwrap_or(if specifiers.friend {
            self.namespace_of(self.scope)
        } else {
            self.home()
        });
        let record = self.record_of(home).filter(|_| !specifiers.is_static);
        if record.is_none() && name.contains(' ') {
            return fail(declarator.span, "this function needs a result type");
        }
        let side = match specifiers {
            Specifiers { kernel: true, .. } => Side::Kernel,
            Specifiers { device: true, .. } => Side::Device,
            _ => Side::Host,
        };
        if side == Side::Kernel && (!signature.result.is_void() || record.is_some()) {
            let help = "a kernel gives its results through pointers";
            return advise(
                declarator.span,
                "a `__global__` function returns `void`, and is no member",
                help,
            );
        }
        let plain = self
            .outwards(self.scope)
            .all(|scope| self.tables.scopes[scope].owner != Owner::Template);
        let body = self.skip_body()?;
        Ok(Function {
            span: declarator.span,
            home,
            scope: declarator.within.filter(|_| plain).unwrap_or(self.scope),
            signature,
            parameters: declarator.parameters,
            object: record
                .map(|id| Type::from(Kind::Record(id)).qualified(declarator.const_object, false)),
            side,
            constexpr: specifiers.constexpr,
            explicit: specifiers.explicit,
            noinline: specifiers.noinline,
            c_linkage: self.mode.c_linkage && self.record_of(home).is_none(),
            most_threads: specifiers.most_threads,
            instance: None,
            wanted: plain,
            checked: plain
                && !specifiers.host
                && declarator.span.line != 0
                && matches!(body, Body::Unread(_)),
            body,
            first_use: None,
            name,
        })
    }

    fn skip_body(&mut self) -> Result<Body> {
        if self.eat("=") {
            return match self.text() {
                "default" => Ok((self.bump(), Body::Default).1),
                "delete" => Ok((self.bump(), Body::Deleted).1),
                _ => self.expected("`default` or `delete`"),
            };
        }
        let start = self.at;
        if self.eat(":") {
            while self.word().is_some() && matches!(self.text(), "(" | "{") {
                self.skip();
                self.eat(",");
            }
            if !self.is("{") {
                return self.expected("a member's initialiser or the constructor's body");
            }
        }
        if !self.is("{") {
            return Ok(Body::Missing);
        }
        self.skip();
        Ok(Body::Unread(start))
    }

    /// Reads the bodies of `work`, and of what they name, as far as `follow` lets it. Gives their
    /// errors.
    pub(super) fn read_functions(
        &mut self,
        mut work: Vec<FunctionId>,
        follow: impl Fn(&Function) -> bool,
    ) -> Result<Vec<Diagnostic>> {
        let mut errors = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        work.reverse();
        while let Some(id) = work.pop() {
            if !seen.insert(id) || !follow(&self.tables.functions[id]) {
                continue;
            }
            self.read_function(id)?;
            let function = &self.tables.functions[id];
            if let Body::Failed(own) = &function.body {
                errors.extend_from_slice(own);
            }
            let (Body::Read(code), blamed) = (function.body.clone(), function.first_use) else {
                continue;
            };
            self.spent.tokens += code.insts.len() / 16;
            for (span, arg) in
                code.insts.iter().flat_map(|inst| inst.args.iter().map(|arg| (inst.span, arg)))
            {
                if let Operand::Address(Symbol::Function(callee), _) = *arg {
                    let first_use = &mut self.tables.functions[callee].first_use;
                    *first_use = first_use.or(Some(span).filter(|span| span.line != 0)).or(blamed);
                    work.push(callee);
                }
            }
        }
        Ok(errors)
    }

    pub(super) fn read_function(&mut self, id: FunctionId) -> Result<()> {
        let function = &self.tables.functions[id];
        let (scope, at) = match function.body {
            Body::Unread(at) => (function.scope, Some(at)),
            Body::Default => (function.scope, None),
            Body::Missing if self.at + 1 >= self.tokens.len() => {
                let message = format!(
                    "{} is declared but never defined",
                    self.tables.describe_function(function)
                );
                let error = Diagnostic::error(function.first_use.unwrap_or(function.span), message);
                self.tables.functions[id].body = Body::Failed([error].into());
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.tables.functions[id].body = Body::Reading;
        let frame = Frame { function: Some(id), draft: self.new_draft(), ..Frame::default() };
        let (outer, errors) = (std::mem::replace(&mut self.frame, frame), self.errors.len());
        let read = self.read_at(at.unwrap_or(self.at), scope, |this| {
            let read = this.scoped(Owner::Block, |this| this.body(id, at.is_some(), errors));
            read.or_else(|error| this.recover(error))
        });
        let code = std::mem::replace(&mut self.frame, outer).draft.code;
        self.spent.instructions += code.insts.len();
        if let Err(error) = read {
            self.spent.exhausted = true;
            return Err(error);
        }
        self.tables.functions[id].body = match self.errors.split_off(errors) {
            own if own.is_empty() => Body::Read(Rc::new(code)),
            own => Body::Failed(own.into()),
        };
        Ok(())
    }

    fn body(&mut self, id: FunctionId, written: bool, errors: usize) -> Result<()> {
        let function = self.tables.functions[id].clone();
        self.take_parameters(&function)?;
        if &*function.name == CONSTRUCTOR {
            self.construct_members(written, function.span)?;
        }
        if written {
            self.statements()?;
        }
        let end = if written { self.last_span() } else { function.span };
        if let Some((name, (_, Some(span)))) =
            self.frame.labels.iter().find(|(_, (_, used))| used.is_some())
        {
            return fail(*span, format!("there is no label `{name}`"));
        }
        let mut result = self.tables.functions[id].signature.result.clone();
        if result.has_auto() {
            result = Type::VOID;
            self.set_result(id, result.clone());
        }
        let code = &mut self.frame.draft.code;
        code.insts.push(Inst::control(Op::Return, end));
        if !result.is_void()
            && self.errors.len() == errors
            && end.line != 0
            && reachable(code).last() == Some(&true)
        {
            let message =
                format!("`{}` can reach its end without returning a value", function.name);
            self.notes.push(Diagnostic::note(end, message));
        }
        if result.record().is_some() {
            // With `auto`, it is known only now that the first parameter is the result's address.
            for inst in &mut code.insts {
                if let Op::Parameter(index, _) = &mut inst.op {
                    *index += 1;
                }
            }
            let first = self
                .frame
                .result
                .map(|reg| Inst::new(Op::Parameter(0, 0), Ty::U64, &[reg], &[], function.span));
            code.insts.splice(..0, first);
        }
        Ok(())
    }

    pub(super) fn set_result(&mut self, id: FunctionId, result: Type) {
        let signature = &mut self.tables.functions[id].signature;
        *signature = Rc::new(Signature { result, parameters: signature.parameters.clone() });
    }

    /// Gives each parameter a variable.
    fn take_parameters(&mut self, function: &Function) -> Result<()> {
        let (kernel, span) = (function.side == Side::Kernel, function.span);
        if let Some(object) = &function.object {
            let address = self.lower(span).parameter(0, Ty::U64);
            self.frame.object = Some(self.referring(None, object, address, span));
        }
        let mut bytes = 0_u64;
        for (index, parameter) in function.parameters.iter().enumerate() {
            let (ty, span) = (&parameter.ty, parameter.span);
            self.complete(ty, span)?;
            let position = index + usize::from(function.object.is_some());
            let variable = if kernel {
                bytes = bytes.next_multiple_of(self.tables.align(ty)) + self.tables.size(ty);
                if bytes > limits::PARAMETER_BYTES {
                    return too_much(
                        span,
                        "the bytes of this kernel's parameters are past",
                        limits::PARAMETER_BYTES,
                    );
                }
                let (variable, address) = self.local(parameter.name.as_ref(), ty, span);
                self.lower(span).kernel_parameter(index, ty, address);
                variable
            } else if let Some(scalar) = ty.scalar() {
                let (variable, address) = self.local(parameter.name.as_ref(), ty, span);
                let value = self.lower(span).parameter(position, scalar);
                self.lower(span).store(scalar, address, value, false);
                variable
            } else {
                let address = self.lower(span).parameter(position, Ty::U64);
                self.referring(parameter.name.as_ref(), ty, address, span)
            };
            if let Some(name) = &parameter.name {
                self.declare(name, span, Entity::Value(variable.through_reference()))?;
            }
        }
        Ok(())
    }

    /// The object of type `ty` at `address`.
    fn referring(
        &mut self,
        name: Option<&crate::lex::Name>,
        ty: &Type,
        address: Operand,
        span: Span,
    ) -> Expr {
        let pointer = ty.clone().pointer();
        let (variable, slot) = self.local(name, &pointer, span);
        self.lower(span).store(Ty::U64, slot, address, false);
        Expr::place(Node::Deref(Expr::value(Node::Load(variable), pointer, span)), ty.clone(), span)
    }
}

/// Adds what a second declaration says to the first.
pub fn merge(known: &mut Function, new: &mut Function) {
    for (known, new) in known.parameters.iter_mut().zip(&mut new.parameters) {
        new.default = new.default.or(known.default);
        known.default = new.default;
    }
    if known.side == Side::Host {
        known.side = new.side;
    }
    known.noinline |= new.noinline;
    known.most_threads = new.most_threads.or(known.most_threads);
    if new.has_body() {
        (known.span, known.scope, known.checked) = (new.span, new.scope, new.checked);
        (known.parameters, known.body) = (new.parameters.clone(), new.body.clone());
    }
}
