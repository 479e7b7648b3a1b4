//! Reads C++ and writes each function's code, in one pass.
//!
//! What cannot be understood yet is kept as a place in the token list and read when it is needed:
//! a function's body, a default argument, a template. So a template is simply read again for each
//! instance, with its parameters in scope, and host code is never read at all.

mod asm;
mod builtins;
mod calls;
mod constants;
mod convert;
mod cursor;
mod declarators;
mod deduce;
mod enums;
mod expressions;
mod functions;
mod host;
mod initialise;
mod instances;
mod lambdas;
mod launches;
mod loops;
mod names;
mod operators;
mod overloads;
mod primary;
mod records;
mod specifiers;
mod statements;
mod templates;
mod top;
mod variables;

use std::cell::Cell;
use std::rc::Rc;

use ptxplay_source::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result, advise, too_much};
use crate::ir::{Label, Reg, Symbol};
use crate::lex::{Name, Token};
use crate::limits;
use crate::lower::{Draft, Lower};
use crate::tables::{At, FunctionId, GLOBAL, Instance, LIBRARY, Owner, ScopeId, Side, Tables};
use crate::tree::Expr;
use crate::types::Type;

pub struct Parsed {
    pub tables: Tables,
    /// The kernels, and the functions whose addresses variables start with.
    pub roots: Vec<FunctionId>,
    pub notes: Vec<Diagnostic>,
}

struct Parser {
    tokens: Rc<[Token]>,
    /// For each opening bracket, the place of its closing one.
    partners: Vec<At>,
    at: At,
    scope: ScopeId,
    mode: Mode,
    frame: Frame,
    tables: Tables,
    /// The record or function that each use of a template gave.
    instances: FxHashMap<Instance, usize>,
    strings: FxHashMap<Vec<u8>, Expr>,
    skipped: Vec<host::Skipped>,
    /// The first of those that seems to declare each name.
    skipped_names: FxHashMap<Name, usize>,
    /// Where the name of a template's instance ends, if it is a type. Trying twice at each level of
    /// nesting would take exponential time.
    tried: FxHashMap<(At, ScopeId), Option<At>>,
    /// How often a misspelling was looked for, outside and inside functions.
    suggestions: [Cell<usize>; 2],
    /// The types of the host's global variables, which its launches may pass.
    host_variables: FxHashMap<Name, Type>,
    /// Words of declarations that failed. If one is unknown later, that is no news.
    suspects: FxHashSet<Name>,
    errors: Vec<Diagnostic>,
    notes: Vec<Diagnostic>,
    spent: Spent,
}

#[derive(Clone, Copy, Default)]
struct Mode {
    /// In a template's arguments, where `>` ends an expression.
    in_angles: bool,
    /// In a template's signature, whose parameters are not known yet.
    pattern: bool,
    c_linkage: bool,
    /// In a host function's heading, where an unknown name may be taken for a type.
    lenient: bool,
}

#[derive(Default)]
struct Spent {
    depth: usize,
    tokens: usize,
    steps: usize,
    instructions: usize,
    /// Of the user's own templates.
    instances: usize,
    drafts: usize,
    /// Whether a limit on the whole source is passed, so that there is no going on.
    exhausted: bool,
}

/// The function whose body is being read.
#[derive(Default)]
struct Frame {
    function: Option<FunctionId>,
    draft: Draft,
    /// `*this`.
    object: Option<Expr>,
    /// Holds the address at which a struct result is made.
    result: Option<Reg>,
    /// Each label, with its first use if it is not yet defined.
    labels: FxHashMap<Name, (Label, Option<Span>)>,
    break_to: Option<Label>,
    continue_to: Option<Label>,
    switch: Option<loops::Switch>,
}

pub fn parse(tokens: Vec<Token>) -> std::result::Result<Parsed, Vec<Diagnostic>> {
    let (tokens, partners) = cursor::prepare(tokens).map_err(|error| vec![*error])?;
    let mut parser = Parser {
        tokens,
        partners,
        at: 0,
        scope: GLOBAL,
        mode: Mode::default(),
        frame: Frame::default(),
        tables: Tables::default(),
        instances: FxHashMap::default(),
        strings: FxHashMap::default(),
        skipped: Vec::new(),
        skipped_names: FxHashMap::default(),
        tried: FxHashMap::default(),
        suggestions: Default::default(),
        host_variables: FxHashMap::default(),
        suspects: FxHashSet::default(),
        errors: Vec::new(),
        notes: Vec::new(),
        spent: Spent::default(),
    };
    let roots = parser.source().unwrap_or_else(|error| {
        parser.errors.push(*error);
        Vec::new()
    });
    let Parser { tables, mut errors, notes, .. } = parser;
    // An error with no message only follows from another.
    if errors.iter().any(|error| !error.message.is_empty()) {
        errors.retain(|error| !error.message.is_empty());
    }
    errors.sort_by_key(|error| (error.span.file, error.span.start));
    errors.dedup();
    errors.truncate(limits::ERRORS);
    if errors.is_empty() { Ok(Parsed { tables, roots, notes }) } else { Err(errors) }
}

impl Parser {
    fn source(&mut self) -> Result<Vec<FunctionId>> {
        for _ in [LIBRARY, GLOBAL] {
            self.new_scope(None, Owner::Namespace(None));
        }
        self.tables.scopes[GLOBAL].usings.push((LIBRARY, 0));
        self.declarations(self.tokens.len() - 1)?;

        let functions = self.tables.functions.iter().enumerate();
        let mut roots: Vec<_> =
            functions.filter(|(_, each)| each.is_root()).map(|(id, _)| id).collect();
        let no_kernel = roots.is_empty();
        for global in &self.tables.globals {
            roots.extend(global.data.addresses.values().filter_map(|to| match to.0 {
                Symbol::Function(id) => Some(id),
                _ => None,
            }));
        }
        // Errors are reported in every device function, even one that nothing calls yet.
        let functions = self.tables.functions.iter().enumerate();
        let checked = functions.filter(|(_, each)| each.checked && each.side != Side::Host);
        let work = roots.iter().copied().chain(checked.map(|(id, _)| id)).collect();
        let errors = self.read_functions(work, |_| true)?;
        self.errors.extend(errors);
        let uninstantiated = self.note_what_is_left();
        if no_kernel && self.errors.is_empty() {
            let help = "a kernel begins with `__global__ void`, with two underscores on each side";
            let span = self.tokens.iter().map(|token| token.span).find(|span| span.line != 0);
            return uninstantiated.map_or_else(
                || advise(span.unwrap_or_default(), "there is no kernel here", help),
                Err,
            );
        }
        Ok(roots)
    }

    /// Records an error so that reading can go on, unless it cannot.
    fn recover(&mut self, mut error: Error) -> Result<()> {
        // An error in a header is shown where the user's code needed it.
        if error.span.line == 0
            && let Some(span) =
                self.frame.function.and_then(|id| self.tables.functions[id].first_use)
        {
            error.span = span;
        }
        if self.spent.exhausted || self.errors.len() + 1 >= limits::ERRORS {
            self.spent.exhausted = true;
            return Err(error);
        }
        self.errors.push(*error);
        Ok(())
    }

    /// Gives up on the whole source.
    fn exhaust<T>(&mut self, span: Span, what: &str, limit: usize) -> Result<T> {
        self.spent.exhausted = true;
        too_much(span, what, limit)
    }

    /// Every recursion of the parser passes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = read(self);
        self.spent.depth -= 1;
        result
    }

    fn descend(&mut self) -> Result<()> {
        self.spent.tokens += 1;
        if self.spent.tokens > limits::READ_TOKENS {
            let what = "the tokens read, with those of each template's instances, are past";
            return self.exhaust(self.span(), what, limits::READ_TOKENS);
        }
        if self.spent.depth >= limits::NESTING {
            return too_much(self.span(), "this is nested deeper than", limits::NESTING);
        }
        self.spent.depth += 1;
        Ok(())
    }

    /// Reads tokens elsewhere, and comes back. An error in a header is moved to here.
    fn read_at<T>(
        &mut self,
        at: At,
        scope: ScopeId,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (here, saved) = (self.last_span(), (self.at, self.scope, self.mode));
        (self.at, self.scope, self.mode) = (at, scope, Mode::default());
        let result = self.nested(read);
        (self.at, self.scope, self.mode) = saved;
        result.map_err(|mut error| {
            if error.span.line == 0 {
                error.span = here;
            }
            error
        })
    }

    /// Reads in a new scope within the present one.
    fn scoped<T>(&mut self, owner: Owner, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let inner = self.new_scope(Some(self.scope), owner);
        self.inside(inner, read)
    }

    fn inside<T>(
        &mut self,
        scope: ScopeId,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = read(self);
        self.scope = outer;
        result
    }

    fn with_mode<T>(&mut self, mode: Mode, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = read(self);
        self.mode = outer;
        result
    }

    fn new_draft(&mut self) -> Draft {
        self.spent.drafts += 1;
        Draft { serial: self.spent.drafts, ..Draft::default() }
    }

    fn lower(&mut self, span: Span) -> Lower<'_> {
        Lower::new(&self.tables, &mut self.frame.draft, span)
    }
}
