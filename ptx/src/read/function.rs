//! The headers of kernels and functions.

use ptxplay_source::Diagnostic;

use super::Parser;
use super::cursor::{Read, error};
use super::lexer::{Kind, Token};
use super::scope::Binding;
use super::variable::{Declared, twice};
use crate::{Function, FunctionId, Parameter, RegisterId, Space};

/// A function's results and parameters, as declared.
#[derive(Clone, Debug, Default)]
pub(super) struct Signature<'a> {
    pub results: Vec<Declared<'a>>,
    pub parameters: Vec<Declared<'a>>,
}

impl Signature<'_> {
    /// The bytes of each result and of each parameter. A vector register counts as its parts.
    pub fn sizes(&self) -> [Vec<u64>; 2] {
        let sizes = |declared: &Declared| match declared.storage.space {
            None => vec![declared.storage.ty.bytes().into(); declared.storage.lanes.into()],
            Some(_) => vec![declared.bytes()],
        };
        [&self.results, &self.parameters].map(|list| list.iter().flat_map(sizes).collect())
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn function(&mut self) -> Read<()> {
        let is_kernel = self.cursor.take().text == ".entry";
        if self.cursor.eat(".attribute") {
            self.skip_attribute()?;
        }
        let results = if is_kernel { Vec::new() } else { self.parameter_list()? };
        let name = self.cursor.expect_kind(Kind::Word, "a name")?;
        let lists_parameters = self.cursor.at("(");
        let signature = Signature { results, parameters: self.parameter_list()? };
        let in_register = signature.parameters.iter().find(|p| p.storage.space.is_none());
        if let Some(parameter) = in_register.filter(|_| is_kernel) {
            return error(parameter.name.span, "a kernel's parameters are `.param`, not `.reg`");
        }
        let mut function = Function {
            name: name.text.to_owned(),
            span: name.span,
            is_kernel,
            ..Function::default()
        };
        self.tuning(&mut function)?;
        let id = self.declare_function(name, &function, &signature)?;
        if !self.cursor.at("{") {
            self.cursor.eat(";");
            let ends = self.cursor.at_end() || self.cursor.token.kind == Kind::Directive;
            return if ends && !self.cursor.at(".reg") {
                Ok(())
            } else {
                self.cursor.expected("`{`")
            };
        }
        if !self.module[id].body.is_empty() {
            return error(name.span, format!("`{}` is defined twice", name.text));
        }
        self.links.signatures[id.0 as usize] = signature;
        self.enter(id, function);
        let outcome = self.body(is_kernel && !lists_parameters);
        self.leave(id);
        outcome
    }

    fn declare_function(
        &mut self,
        name: Token<'a>,
        function: &Function,
        signature: &Signature<'a>,
    ) -> Read<FunctionId> {
        match self.scopes.local(name.text) {
            Some(Binding::Function(id)) => {
                let same = self.links.sizes[id.0 as usize] == signature.sizes();
                if same && self.module[id].is_kernel == function.is_kernel {
                    return Ok(id);
                }
                let line = self.module[id].span.line;
                error(name.span, format!("`{}` was declared differently on line {line}", name.text))
            }
            Some(_) => twice(name),
            None => {
                let id = FunctionId(self.module.functions.len() as u32);
                self.module.functions.push(function.clone());
                self.links.sizes.push(signature.sizes());
                self.links.signatures.push(signature.clone());
                self.scopes.declare(name.text, Binding::Function(id));
                Ok(id)
            }
        }
    }

    /// Makes `function` the one being read, with its parameters in scope.
    pub(super) fn enter(&mut self, id: FunctionId, function: Function) {
        (self.function, self.function_id, self.source) = (function, Some(id), None);
        self.undeclared = Default::default();
        self.scopes.open();
        let signature = std::mem::take(&mut self.links.signatures[id.0 as usize]);
        self.function.results = self.declare_parameters(&signature.results);
        self.function.parameters = self.declare_parameters(&signature.parameters);
    }

    pub(super) fn leave(&mut self, id: FunctionId) {
        self.scopes.close_to(1);
        self.function_id = None;
        self.module.functions[id.0 as usize] = std::mem::take(&mut self.function);
    }

    fn declare_parameters(&mut self, list: &[Declared<'a>]) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for declared in list {
            let name = declared.name;
            match self
                .declare(declared, false)
                .map(|_| self.scopes.resolve(name.text, &mut self.function))
            {
                Ok(Some(Binding::Variable(id))) => parameters.push(Parameter::Variable(id)),
                Ok(Some(Binding::Register { lanes, first: Some(RegisterId(first)), .. })) => {
                    let ids = (first..first + u32::from(lanes)).map(RegisterId);
                    parameters.extend(ids.map(Parameter::Register));
                }
                Ok(_) => {
                    let feature = declared.storage.unsupported.unwrap_or_default();
                    let message =
                        format!("`{}` cannot be passed: {feature} are not supported", name.text);
                    self.function.refusals.push(Diagnostic::error(name.span, message));
                }
                Err(stop) => self.report(stop),
            }
        }
        parameters
    }

    /// A list in parentheses; empty if there is none.
    pub(super) fn parameter_list(&mut self) -> Read<Vec<Declared<'a>>> {
        let mut list = Vec::new();
        let mut more = self.cursor.eat("(") && !self.cursor.eat(")");
        while more {
            // `.hidden` only keeps a parameter out of the host's sight.
            self.cursor.eat(".hidden");
            let first = self.cursor.token.span;
            let storage = self.storage()?;
            if !matches!(storage.space, None | Some(Space::Param)) {
                return error(first, "a parameter is `.param` or `.reg`");
            }
            list.push(self.declarator(storage)?);
            more = self.cursor.more(")")?;
        }
        Ok(list)
    }

    /// The directives between a function's parameters and its body.
    pub(super) fn tuning(&mut self, function: &mut Function) -> Read<()> {
        loop {
            let Token { text, span, .. } = self.cursor.token;
            match text {
                ".reqntid" => function.required_block = Some(self.sizes()?),
                ".maxntid" => {
                    let threads = self.sizes()?.into_iter().fold(1, u32::saturating_mul);
                    function.max_threads = Some(threads);
                }
                ".maxnreg"
                | ".minnctapersm"
                | ".maxnctapersm"
                | ".maxclusterrank"
                | ".abi_preserve"
                | ".abi_preserve_control" => {
                    self.cursor.take();
                    self.cursor.count()?;
                }
                ".noreturn" => drop(self.cursor.take()),
                ".reqnctapercluster" | ".explicitcluster" | ".blocksareclusters" => {
                    // A cluster of one block is an ordinary launch.
                    let blocks = match text {
                        ".reqnctapercluster" => self.sizes()?,
                        _ => self.cursor.expect(text).map(|()| [1; 3])?,
                    };
                    if blocks != [1; 3] {
                        let message =
                            format!("`{text}` cannot run: thread block clusters are not supported");
                        function.refusals.push(Diagnostic::error(span, message));
                    }
                }
                ".pragma" | ".loc" => drop(self.annotation()?),
                _ => return Ok(()),
            }
        }
    }

    /// A directive and its one to three sizes.
    fn sizes(&mut self) -> Read<[u32; 3]> {
        self.cursor.take();
        let mut sizes = [self.cursor.count()?, 1, 1];
        for size in &mut sizes[1..] {
            if self.cursor.eat(",") {
                *size = self.cursor.count()?;
            }
        }
        Ok(sizes)
    }

    /// `.alias new, old;`
    pub(super) fn alias(&mut self) -> Read<()> {
        self.cursor.take();
        let alias = self.named_function()?;
        self.cursor.expect(",")?;
        let target = self.named_function()?;
        if self.links.sizes[alias.0 as usize] != self.links.sizes[target.0 as usize] {
            return error(
                self.cursor.previous,
                "an alias needs the same parameters as its function",
            );
        }
        self.links.aliases.insert(alias, target);
        self.end_statement()
    }

    pub(super) fn named_function(&mut self) -> Read<FunctionId> {
        let name = self.cursor.expect_kind(Kind::Word, "a function's name")?;
        match self.scopes.resolve(name.text, &mut self.function) {
            Some(Binding::Function(id)) if !self.module[id].is_kernel => Ok(id),
            Some(_) => error(name.span, format!("`{}` is not a device function", name.text)),
            None => self.undeclared(name),
        }
    }
}
