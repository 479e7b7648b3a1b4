//! Templates' arguments and instances.

use std::rc::Rc;

use ptxplay_source::Span;

use super::{Mode, Parser};
use crate::error::{Result, fail};
use crate::ir::Symbol;
use crate::lex::Name;
use crate::limits;
use crate::tables::{
    Definition, Entity, Form, FunctionId, Instance, Owner, RecordId, ScopeId, Side, Template,
    TemplateId,
};
use crate::tree::{Expr, Node};
use crate::types::{Argument, Kind, Type};

impl Parser {
    /// The struct or alias template that a name before `<` means.
    pub(super) fn template_named(
        &self,
        entity: Option<&Entity>,
        name: &Name,
    ) -> Option<TemplateId> {
        match entity? {
            Entity::Template(id) => Some(*id),
            // Inside a struct template, its name is both the instance and the template.
            Entity::Type(ty) => {
                let record = &self.tables.records[ty.record()?];
                record
                    .instance
                    .as_ref()
                    .filter(|_| record.name.as_ref() == Some(name))
                    .map(|of| of.0)
            }
            _ => None,
        }
    }

    pub(super) fn template_arguments(&mut self) -> Result<Vec<Argument>> {
        self.expect("<")?;
        let mut arguments = Vec::new();
        self.with_mode(Mode { in_angles: true, ..self.mode }, |this| {
            while !this.is(">") && (arguments.is_empty() || this.eat(",")) {
                arguments.push(this.nested(Self::template_argument)?);
            }
            this.expect(">")
        })?;
        Ok(arguments)
    }

    fn template_argument(&mut self) -> Result<Argument> {
        let start = self.at;
        // A template's name is taken for a type without a trial, which would double at each level.
        let instance =
            self.ahead(1).is("<") && matches!(self.lookup(self.text()), Some(Entity::Template(_)));
        if instance {
            self.skip_argument();
        }
        let plain = instance
            && !self.tokens[start..self.at].iter().any(|token| token.is("::") || token.is("("));
        self.at = start;
        if plain || self.at_type_id() {
            let ty = self.type_id();
            if !self.mode.pattern || ty.is_ok() && matches!(self.text(), "," | ">") {
                return ty.map(Argument::Type);
            }
            self.at = start;
        }
        if self.mode.pattern {
            self.skip_argument();
            match self.lookup(&self.tokens[start].text) {
                Some(Entity::Parameter(index)) if self.at == start + 1 => {
                    return Ok(Argument::Parameter(index));
                }
                _ if self.mentions_parameter(start, self.at) => {
                    return Ok(Argument::Type(Kind::Dependent.into()));
                }
                _ => self.at = start,
            }
        }
        let value = self.conditional()?;
        let value = self.value(value)?;
        if let Node::Symbol(Symbol::Function(id)) = *value.node {
            return Ok(Argument::Function(id));
        }
        let (ty, value) = self.integer_value(value, "a template's argument")?;
        Ok(Argument::Value(ty, value))
    }

    /// A scope in which a template's parameters stand for `given` or their defaults, and all the
    /// arguments. None if they do not fit.
    pub(super) fn bind(
        &mut self,
        id: TemplateId,
        given: &[Option<Argument>],
    ) -> Result<Option<(ScopeId, Rc<[Argument]>)>> {
        let Template { parameters, scope, .. } = self.tables.templates[id].clone();
        if given.len() > parameters.len() {
            return Ok(None);
        }
        let (scope, mut arguments) = (self.new_scope(Some(scope), Owner::Template), Vec::new());
        for (index, parameter) in parameters.iter().enumerate() {
            let argument = match (given.get(index).cloned().flatten(), parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(at)) => self.read_at(at, scope, |this| {
                    this.mode.in_angles = true;
                    this.template_argument()
                })?,
                (None, None) => return Ok(None),
            };
            let (argument, entity) = match (argument, parameter.value_type) {
                (Argument::Type(ty), None) => (Argument::Type(ty.clone()), Entity::Type(ty)),
                (Argument::Value(_, value), Some(at)) => {
                    let ty =
                        self.read_at(at, scope, Self::specifiers)?.ty.unwrap_or(Type::VOID).bare();
                    let Some(basic) = ty.whole().filter(|basic| basic.holds(value)) else {
                        return Ok(None);
                    };
                    let constant =
                        Expr::constant(basic.ty().wrap(value as u64), ty.clone(), Span::default());
                    (Argument::Value(ty, value), Entity::Value(constant))
                }
                (Argument::Function(id), Some(_)) => {
                    let address = self.function_address(id, Span::default())?;
                    (Argument::Function(id), Entity::Value(address))
                }
                _ => return Ok(None),
            };
            if let Some(name) = &parameter.name {
                self.declare_in(scope, name, self.span(), entity)?;
            }
            arguments.push(argument);
        }
        Ok(Some((scope, arguments.into())))
    }

    fn remember(&mut self, instance: Instance, made: usize) -> Result<()> {
        self.spent.instances += usize::from(self.tables.templates[instance.0].span.line != 0);
        if self.spent.instances > limits::INSTANCES {
            return self.exhaust(
                self.last_span(),
                "templates have more instances than",
                limits::INSTANCES,
            );
        }
        self.instances.insert(instance, made);
        Ok(())
    }

    /// Reads the arguments of a struct or alias template, and gives the type.
    pub(super) fn template_type(&mut self, id: TemplateId) -> Result<Type> {
        let (span, arguments) = (self.last_span(), self.template_arguments()?);
        let Template { name, start, form, .. } = self.tables.templates[id].clone();
        let open = |argument: &Argument| match argument {
            Argument::Type(ty) => ty.is_dependent(),
            Argument::Value(..) | Argument::Function(_) => false,
            Argument::Parameter(_) => true,
        };
        if arguments.iter().any(open) {
            return Ok(if let Form::Alias = form {
                Kind::Dependent
            } else {
                Kind::Instance(id, arguments.into())
            }
            .into());
        }
        let given: Vec<_> = arguments.into_iter().map(Some).collect();
        let Some((scope, arguments)) = self.bind(id, &given)? else {
            return fail(
                self.since(span),
                format!("these arguments do not fit the template `{name}`"),
            );
        };
        if let Form::Alias = form {
            return self
                .read_at(start + 2, scope, |this| this.expect("=").and_then(|_| this.type_id()));
        }
        let instance = (id, arguments);
        if let Some(&record) = self.instances.get(&instance) {
            return Ok(Kind::Record(record).into());
        }
        let record = self.new_record(Some(name), scope);
        self.tables.records[record].instance = Some(instance.clone());
        self.remember(instance, record)?;
        Ok(Kind::Record(record).into())
    }

    /// Reads the members of a struct template's instance, if that is not yet done.
    pub(super) fn instantiate_record(&mut self, id: RecordId, span: Span) -> Result<()> {
        let record = &self.tables.records[id];
        match (&record.state, &record.instance) {
            (Definition::Failed(error), _) if error.span.line == 0 => fail(span, &error.message),
            (Definition::Failed(error), _) => Err(error.clone()),
            (Definition::Missing, Some((template, _))) => {
                let Template { start, form: Form::Record { defined: true }, .. } =
                    self.tables.templates[*template]
                else {
                    return Ok(());
                };
                let scope = self.tables.scopes[record.scope].parent.unwrap_or(record.scope);
                self.read_at(start, scope, |this| {
                    let keyword = this.record_keyword()?;
                    this.bump();
                    this.nested(|this| this.define_record(id, keyword, span))
                })
            }
            _ => Ok(()),
        }
    }

    pub(super) fn instantiate_function(
        &mut self,
        id: TemplateId,
        given: &[Option<Argument>],
    ) -> Result<Option<FunctionId>> {
        let Some((scope, arguments)) = self.bind(id, given)? else { return Ok(None) };
        let instance = (id, arguments);
        if let Some(&function) = self.instances.get(&instance) {
            return Ok(Some(function));
        }
        let lenient = self
            .pattern(id)
            .is_some_and(|pattern| pattern.side == Side::Host && !pattern.constexpr);
        let mut function = self.read_at(self.tables.templates[id].start, scope, |this| {
            this.mode.lenient = lenient;
            this.template_function()
        })?;
        if let Form::Function(pattern) = &self.tables.templates[id].form {
            for (own, declared) in function.parameters.iter_mut().zip(&pattern.parameters) {
                own.default = own.default.or(declared.default.map(|(at, _)| (at, scope)));
            }
        }
        function.instance = Some(instance.clone());
        self.remember(instance, self.tables.functions.len())?;
        self.tables.functions.push(function);
        Ok(Some(self.tables.functions.len() - 1))
    }
}
