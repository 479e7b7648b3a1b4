//! Reading what was put off, when [`Sema`] asks for it.

use std::cell::RefCell;

use ptxplay_source::Span;
use rustc_hash::FxHashMap;

use super::statements::BodyParser;
use super::tokens::TokenList;
use super::{Mode, Parser};
use crate::error::Result;
use crate::ir::FunctionId;
use crate::lex::Position;
use crate::sema::{DeferredReader, Entity, Initialiser, Sema};
use crate::tree::{Argument, Expr, Function, FunctionBody, RecordId, ScopeId, Type};

pub struct Reader {
    tokens: TokenList,
    /// Where the name of a template's instance ends, if it is a type. Trying twice at each level of
    /// nesting would take exponential time.
    pub tried: RefCell<FxHashMap<(Position, ScopeId), Option<Position>>>,
}

impl Reader {
    pub fn new(tokens: TokenList) -> Self {
        Self { tokens, tried: RefCell::default() }
    }

    pub fn parser<'a>(&'a self, sema: &'a mut Sema) -> Parser<'a> {
        self.parser_in(Mode::default(), sema)
    }

    pub fn parser_in<'a>(&'a self, mode: Mode, sema: &'a mut Sema) -> Parser<'a> {
        Parser { reader: self, tokens: &self.tokens, sema, mode }
    }
}

impl DeferredReader for Reader {
    fn span(&self, position: Position) -> Span {
        self.tokens[position].span
    }

    fn is_end(&self, position: Position) -> bool {
        position >= self.tokens.end()
    }

    fn default_argument(&self, sema: &mut Sema) -> Result<Expr> {
        self.parser(sema).assignment()
    }

    fn initialiser(&self, sema: &mut Sema) -> Result<Initialiser> {
        self.parser(sema).initialiser()
    }

    fn function_body(&self, sema: &mut Sema, id: FunctionId) -> Result<FunctionBody> {
        BodyParser::new(self.parser(sema), id).body()
    }

    fn default_template_argument(&self, sema: &mut Sema) -> Result<Argument> {
        self.parser_in(Mode { in_angles: true, ..Mode::default() }, sema).template_argument()
    }

    fn template_parameter_type(&self, sema: &mut Sema) -> Result<Type> {
        let mut parser = self.parser(sema);
        let ty = parser.specifiers()?.ty.unwrap_or(Type::VOID).bare();
        Ok(if parser.is("*") { ty.pointer() } else { ty })
    }

    fn alias_instance(&self, sema: &mut Sema, is_open: bool) -> Result<Type> {
        let mut parser = self.parser_in(Mode { pattern: is_open, ..Mode::default() }, sema);
        parser.expect("using")?;
        parser.name()?;
        parser.expect("=")?;
        parser.type_id()
    }

    fn record_instance(&self, sema: &mut Sema, id: RecordId, span: Span) -> Result<()> {
        let mut parser = self.parser(sema);
        let keyword = parser.record_keyword()?;
        parser.name()?;
        while parser.eat("::") {
            parser.name()?;
        }
        if parser.is("<") {
            parser.template_arguments()?;
        }
        parser.nested(|this| this.define_record(id, keyword, span))
    }

    fn specialised_type(&self, sema: &mut Sema) -> Result<Type> {
        let mut parser = self.parser(sema);
        parser.record_keyword()?;
        Ok(if let Some(Entity::Type(ty)) = parser.path()?.entity { ty } else { Type::VOID })
    }

    fn variable_instance(&self, sema: &mut Sema) -> Result<()> {
        self.parser(sema).declaration().map(drop)
    }

    fn function_instance(&self, sema: &mut Sema, for_host: bool) -> Result<Function> {
        self.parser_in(Mode { lenient: for_host, ..Mode::default() }, sema).template_function()
    }
}
