//! Declaring names and looking them up.

use ptxplay_source::Span;
use rustc_hash::FxHashMap;

use super::Parser;
use crate::error::{Result, advise, fail, refuse};
use crate::lex::{Class, Name};
use crate::limits;
use crate::tables::{At, CONSTRUCTOR, Callable, Entity, GLOBAL, Owner, RecordId, Scope, ScopeId};
use crate::types::Kind;

/// A name as it was written, perhaps after `a::b::`.
pub struct Found {
    pub name: Name,
    pub span: Span,
    pub within: Option<ScopeId>,
    pub entity: Option<Entity>,
}

impl Parser {
    pub(super) fn new_scope(&mut self, parent: Option<ScopeId>, owner: Owner) -> ScopeId {
        self.tables.scopes.push(Scope {
            parent,
            owner,
            names: FxHashMap::default(),
            usings: Vec::new(),
        });
        self.tables.scopes.len() - 1
    }

    pub(super) fn outwards(&self, from: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(from), |&scope| self.tables.scopes[scope].parent)
    }

    /// The scope that a declaration here belongs to.
    pub(super) fn home(&self) -> ScopeId {
        let mut scopes = self.outwards(self.scope);
        scopes.find(|&scope| self.tables.scopes[scope].owner != Owner::Template).unwrap_or(GLOBAL)
    }

    pub(super) fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        let mut scopes = self.outwards(scope);
        scopes
            .find(|&scope| matches!(self.tables.scopes[scope].owner, Owner::Namespace(_)))
            .unwrap_or(GLOBAL)
    }

    pub(super) fn record_of(&self, scope: ScopeId) -> Option<RecordId> {
        if let Owner::Record(id) = self.tables.scopes[scope].owner { Some(id) } else { None }
    }

    pub(super) fn own(&self, scope: ScopeId, name: &str) -> Option<&Entity> {
        self.tables.scopes[scope].names.get(name).map(|(entity, _)| entity)
    }

    pub(super) fn declare(&mut self, name: &Name, span: Span, entity: Entity) -> Result<()> {
        self.declare_in(self.scope, name, span, entity)
    }

    pub(super) fn declare_in(
        &mut self,
        scope: ScopeId,
        name: &Name,
        span: Span,
        entity: Entity,
    ) -> Result<()> {
        let (at, of_record) = (self.at, self.record_of(scope).is_some());
        let names = &mut self.tables.scopes[scope].names;
        match (names.get_mut(name), entity) {
            (Some((Entity::Functions(known), _)), Entity::Functions(more)) => known.extend(more),
            (Some((Entity::Type(known), _)), Entity::Type(again)) if *known == again => {}
            (Some((Entity::Refused(_), _)), Entity::Refused(_)) => {}
            // A definition follows `extern`.
            (Some((known @ Entity::Refused(_), _)), value @ Entity::Value(_)) => *known = value,
            // A member may have the name of its struct.
            (Some((Entity::Type(_), _)), field @ Entity::Field(..)) if of_record => {
                names.insert(name.clone(), (field, at));
            }
            (Some(_), _) => return fail(span, format!("`{name}` is already declared here")),
            (None, entity) => _ = names.insert(name.clone(), (entity, at)),
        }
        Ok(())
    }

    /// Gives a declared name a new meaning.
    pub(super) fn redeclare(&mut self, scope: ScopeId, name: &str, entity: Entity) {
        if let Some((known, _)) = self.tables.scopes[scope].names.get_mut(name) {
            *known = entity;
        }
    }

    /// Bodies are read after the whole source, but must not see what is declared after them.
    fn visible(&self, scope: ScopeId, name: &str, horizon: At) -> Option<Entity> {
        let scope = &self.tables.scopes[scope];
        let ordered = matches!(scope.owner, Owner::Namespace(_) | Owner::Block);
        let horizon = if ordered { horizon } else { At::MAX };
        match scope.names.get(name).filter(|(_, at)| *at <= horizon)? {
            (Entity::Functions(all), _) => Some(Entity::Functions(
                all.iter().copied().filter(|(_, at)| *at <= horizon).collect(),
            )),
            (entity, _) => Some(entity.clone()),
        }
    }

    /// Looks in `scopes`, and in the namespaces that all but the first `closed` of them use.
    /// Functions gather from everywhere.
    fn search(&self, mut scopes: Vec<ScopeId>, name: &str, closed: usize) -> Option<Entity> {
        let horizon = self.at;
        let (mut functions, mut next) = (None::<Vec<_>>, 0);
        while let Some(&scope) = scopes.get(next) {
            next += 1;
            match self.visible(scope, name, horizon) {
                Some(Entity::Functions(found)) => functions.get_or_insert_default().extend(found),
                Some(entity) if functions.is_none() => return Some(entity),
                _ => {}
            }
            for used in self.usings(scope, horizon).filter(|_| next > closed) {
                if !scopes.contains(&used) {
                    scopes.push(used);
                }
            }
        }
        functions.map(Entity::Functions)
    }

    fn usings(&self, scope: ScopeId, horizon: At) -> impl Iterator<Item = ScopeId> {
        self.tables.scopes[scope]
            .usings
            .iter()
            .filter(move |(_, at)| *at <= horizon)
            .map(|(used, _)| *used)
    }

    /// A used namespace's names appear in the nearest namespace round both it and the `using`.
    pub(super) fn lookup(&self, name: &str) -> Option<Entity> {
        let mut used = Vec::new();
        self.outwards(self.scope).find_map(|scope| {
            used.extend(self.usings(scope, self.at));
            let Scope { owner: Owner::Namespace(_), parent, .. } = self.tables.scopes[scope] else {
                return self.visible(scope, name, self.at);
            };
            let within = |&&inner: &&ScopeId| {
                parent.is_none() || self.outwards(inner).any(|outer| outer == scope)
            };
            self.search(
                [scope].iter().chain(used.iter().filter(within)).copied().collect(),
                name,
                1,
            )
        })
    }

    pub(super) fn lookup_in(&self, scope: ScopeId, name: &str) -> Option<Entity> {
        self.search(vec![scope], name, 0)
    }

    /// The functions of this name in `scope`, wherever they are declared.
    pub(super) fn functions_in(&self, scope: ScopeId, name: &str) -> Vec<Callable> {
        match self.own(scope, name) {
            Some(Entity::Functions(all)) => all.iter().map(|(callable, _)| *callable).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn at_path(&self) -> bool {
        self.at_word() || self.is("::") || self.is("operator")
    }

    /// Reads a name with its qualifiers, and the arguments of any struct template in it.
    pub(super) fn path(&mut self) -> Result<Found> {
        let start = self.span();
        let mut within = self.eat("::").then_some(GLOBAL);
        loop {
            if within.is_some() {
                self.eat("template");
            }
            let name = self.last_name()?;
            let mut entity = match within {
                Some(scope) => self.lookup_in(scope, &name),
                None => self.lookup(&name),
            };
            if self.is("<")
                && let Some(template) = self.template_named(entity.as_ref(), &name)
            {
                entity = Some(Entity::Type(self.template_type(template)?));
            }
            let found = Found { name, span: self.since(start), within, entity };
            if !self.is("::") {
                return Ok(found);
            }
            within = Some(match &found.entity {
                Some(Entity::Namespace(scope)) => *scope,
                Some(Entity::Type(ty)) if ty.is_dependent() => {
                    while self.eat("::") {
                        self.name()?;
                    }
                    let name = CONSTRUCTOR.into();
                    return Ok(Found {
                        name,
                        entity: Some(Entity::Type(Kind::Dependent.into())),
                        ..found
                    });
                }
                Some(Entity::Type(ty))
                    if let Kind::Record(id) | Kind::Enum { id, .. } = ty.kind =>
                {
                    self.instantiate_record(id, found.span)?;
                    self.tables.records[id].scope
                }
                Some(Entity::Refused(_)) | None => return self.unknown(&found),
                Some(_) => return fail(found.span, format!("`{}` has no members", found.name)),
            });
            self.bump();
        }
    }

    /// A word, or `operator` and its sign.
    pub(super) fn last_name(&mut self) -> Result<Name> {
        if self.is("*") {
            return refuse(self.span(), "pointers to members");
        }
        if self.is("~") {
            return refuse(self.span(), "destructors");
        }
        if !self.eat("operator") {
            return self.name();
        }
        let sign = match self.text() {
            "(" => "()",
            "[" => "[]",
            ">" if self.token().glued => ">>",
            sign @ ("new" | "delete" | "," | "\"\"") => {
                return refuse(self.span(), format_args!("`operator {sign}`"));
            }
            sign if self.token().class == Class::Punctuator => sign,
            _ => return refuse(self.span(), "naming a conversion operator here"),
        };
        let (name, double) = (format!("operator{sign}"), matches!(sign, "()" | "[]" | ">>"));
        self.at += usize::from(double);
        self.bump();
        Ok(name.into())
    }

    /// The error for a name that means nothing to device code.
    pub(super) fn unknown<T>(&self, found: &Found) -> Result<T> {
        let (name, span) = (&found.name, found.span);
        if let Some(Entity::Refused(why)) = &found.entity {
            return fail(span, &**why);
        }
        if self.suspects.contains(name) {
            return fail(span, "");
        }
        if let Some(error) = self.blame_host(name, span) {
            return Err(error);
        }
        let later =
            self.outwards(self.scope).find_map(|scope| self.tables.scopes[scope].names.get(name));
        if let Some(&(_, at)) = later.filter(|(_, at)| *at > self.at && found.within.is_none()) {
            let message = match self.tokens[at - 1].span {
                later if later.file == span.file => {
                    format!("`{name}` is not declared until line {}", later.line)
                }
                _ => format!("`{name}` is not declared until later, in another file"),
            };
            return advise(span, message, "move that above its first use");
        }
        let message = match found.within.and_then(|scope| self.record_of(scope)) {
            Some(id) => {
                format!("{} has no member `{name}`", self.tables.describe(&Kind::Record(id).into()))
            }
            None => format!("`{name}` is not declared"),
        };
        match super::host::advice(name).or_else(|| self.suggest(name, found.within)) {
            Some(help) => advise(span, message, help),
            None => fail(span, message),
        }
    }

    fn suggest(&self, name: &str, within: Option<ScopeId>) -> Option<String> {
        // Outside functions, most errors are in host code and will never be shown.
        let asked = &self.suggestions[usize::from(self.frame.function.is_some())];
        if asked.replace(asked.get() + 1) > 2 * limits::ERRORS {
            return None;
        }
        let scopes: Vec<_> = match within {
            Some(scope) => vec![scope],
            None => self.outwards(self.scope).chain([crate::tables::LIBRARY]).collect(),
        };
        let declared = scopes
            .iter()
            .flat_map(|&scope| self.tables.scopes[scope].names.keys())
            .map(|key| &**key);
        let built_in = super::builtins::NAMES.split(' ').filter(|_| within.is_none());
        ptxplay_source::did_you_mean(name, declared.chain(built_in))
    }
}
